// An image with its mask, errors and flags, in a file or in arrays, that is brought to a device a region at a time.
#pragma once

#include "image/input_file.hpp"
#include "image/reduction/workspace.hpp"

namespace trifid::reduction {

/// Arrays of one shape, on any devices.
struct FrameArrays {
    Array image;
    std::optional<Array> mask = {}, uncertainty = {}, flags = {};
    trifid_uncertainty kind = TRIFID_UNCERTAINTY_STANDARD_DEVIATION;
    Cards cards = {};
};

/// A region on the device. Blanks are NaN or infinite, errors are standard deviations, and flags are uint64. If it has
/// either, all three are dense. Otherwise the values may be the caller's own, and must not be written.
struct Patch {
    [[nodiscard]] const Array &errors_or_values() const { return errors ? *errors : values; }
    [[nodiscard]] const Array &flags_or_values() const { return flags ? *flags : values; }

    Array values;
    std::optional<Array> errors = {}, flags = {};
};

class InputImage {
public:
    InputImage(const std::shared_ptr<const InputFile> &file, std::size_t group, const Blanking &blanking);
    InputImage(const FrameArrays &arrays, std::string its_label, std::uint64_t bad_bits);

    /// It has errors and flags if they are wanted and there.
    [[nodiscard]] Patch read(const Workspace &work, const Region &region, bool wants_errors = false,
                             bool wants_flags = false) const;
    /// For work that reads it twice: a copy on the device, if it is elsewhere and fits there.
    [[nodiscard]] InputImage kept_on(const Workspace &work, double reals, bool wants_errors, bool wants_flags) const;
    /// Up to about a thousand pixels, from all over it.
    [[nodiscard]] std::vector<double> sample() const;

    /// Null for arrays.
    [[nodiscard]] std::shared_ptr<const InputFile> file() const;
    /// Lets go of its file, which is then opened for each read.
    void close();

    [[nodiscard]] bool has_flags() const { return flags_type != TRIFID_TYPE_AUTO; }
    /// BUNIT.
    [[nodiscard]] std::string unit() const { return inherited_value(header, "BUNIT"); }

    std::string label;
    Shape shape;
    Size3 size;
    FitsHeader header;
    trifid_type type;                          ///< the real one that holds its values
    trifid_type flags_type = TRIFID_TYPE_AUTO; ///< unsigned
    bool has_errors = false;
    bool is_model = false;        ///< such as a background, which has another image's errors and flags
    double quantum = 0;           ///< the step between its values, if they are stored as integers
    int number = -1;              ///< of its HDU
    std::shared_ptr<Device> home; ///< of its array, or null

private:
    struct Readers;
    void describe(const Readers &readers);
    [[nodiscard]] std::shared_ptr<const Readers> readers() const { return open_ ? open_ : reopen_(); }

    std::shared_ptr<const Readers> open_;
    std::function<std::shared_ptr<const Readers>()> reopen_;
};

} // namespace trifid::reduction
