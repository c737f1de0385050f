// Bytes that are appended once and then viewed in any order: in memory, in a nameless file, or in part of a named one.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "io/descriptor.hpp"
#include "runtime/column.hpp"

namespace trifid {

struct ByteView {
    std::span<const std::byte> bytes;
    std::shared_ptr<void> mapping; ///< null for a store in memory, which must then stay as it is
};

class ByteStore {
public:
    /// In memory if `folder` is empty, and else in a file there that not even a kill leaves behind.
    explicit ByteStore(const std::string &folder = {});
    /// The whole of a file, which is not to be appended to.
    static ByteStore of_file(const std::string &path);
    /// Part of a store in a file.
    [[nodiscard]] ByteStore part(std::uint64_t offset, std::uint64_t bytes) const;

    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] bool is_in_memory() const { return file_ == nullptr; }
    /// Safe to put in a message.
    [[nodiscard]] const std::string &name() const { return name_; }

    void append(std::span<const std::byte> bytes) { write(extend(bytes.size()), bytes); }
    /// Adds bytes that are left to write(), and returns their offset.
    std::uint64_t extend(std::uint64_t bytes);
    /// Lets it be extended by this many bytes while threads are writing.
    void reserve(std::uint64_t bytes);
    /// Threads may call it at once. New memory is so slow to get that they should.
    void write(std::uint64_t offset, std::span<const std::byte> bytes);
    /// Of a store in a file. Threads may call it at once.
    void read(std::uint64_t offset, std::span<std::byte> to) const;
    /// A file's bytes have been read by the time it returns. Threads may call it at once.
    [[nodiscard]] ByteView view(std::uint64_t offset, std::uint64_t bytes) const;

private:
    std::shared_ptr<const Descriptor> file_;
    std::string name_;
    Column<std::byte> memory_;
    std::uint64_t start_ = 0, size_ = 0;
};

/// TMPDIR, or /tmp.
std::string temporary_folder();

} // namespace trifid
