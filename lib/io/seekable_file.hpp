// An input as a plain file that can be read in any order. A pipe or a gzipped file is first copied to a temporary one.
#pragma once

#include <cstdint>
#include <string>

#include "io/descriptor.hpp"

namespace trifid {

class SeekableFile {
public:
    /// Stops copying as soon as the contents do not begin with `signature`. A copy is filled up with zeros to a
    /// multiple of `padding`, which size() leaves out.
    SeekableFile(const std::string &path, std::string_view signature, std::size_t padding, bool must_copy);
    SeekableFile(const SeekableFile &) = delete;
    SeekableFile &operator=(const SeekableFile &) = delete;
    ~SeekableFile();

    /// A name to open it by, which begins with "/" or "./". A temporary one lasts as long as this object,
    /// so destroy this once the file is open: then not even a kill leaves it behind.
    [[nodiscard]] const std::string &name() const { return name_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] bool is_copy() const { return temporary_; }
    [[nodiscard]] bool has_signature() const { return has_signature_; }

private:
    void forget_name();
    void spool(const Descriptor &input, const std::string &path, std::string_view signature, std::size_t padding);

    std::string name_;
    std::uint64_t size_ = 0;
    bool has_signature_ = false, temporary_ = false;
};

} // namespace trifid
