// A user's kernel, compiled for a device, and the check of its arguments against its signature.
#pragma once

#include "array/values.hpp"
#include "runtime/timing.hpp"

namespace trifid {

/// A Program, with the device that it needs.
class Compiled {
public:
    Compiled(std::shared_ptr<Device> device, const ProgramSource &source);
    Compiled(const Compiled &) = delete;
    Compiled &operator=(const Compiled &) = delete;
    ~Compiled();

    [[nodiscard]] Device &device() const { return *device_; }
    [[nodiscard]] const Program &program() const { return *program_; }

private:
    std::shared_ptr<Device> device_;
    std::unique_ptr<Program> program_;
};

/// The type of array or number that a kernel declares as `type`; TRIFID_TYPE_AUTO if there is none.
trifid_type declared_type(const std::string &type, Precision precision);

/// Throws unless the file can be read and is no longer than a kernel's source may be.
std::string read_source(const std::string &path);

class UserKernel {
public:
    /// `name` may be empty if the source has one kernel. `file` is what messages call the source.
    UserKernel(const std::shared_ptr<Device> &device, const std::string &source, const std::string &file,
               const std::string &name, trifid_type real);

    [[nodiscard]] const Signature &signature() const { return compiled_.program().signature; }
    [[nodiscard]] trifid_type type_of(const Parameter &parameter) const
    {
        return declared_type(parameter.type, precision_);
    }

    /// Given `timed`, it waits for the kernel.
    std::optional<Report> launch(const Groups &groups, int items, std::span<const Value> given, bool timed) const;

private:
    void check_argument(std::size_t at, std::span<const Value> values) const;

    Precision precision_;
    Compiled compiled_;
};

} // namespace trifid
