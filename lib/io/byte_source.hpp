// The bytes of a file, a pipe or a member of a zip archive, in order, and decompressed if they are gzip or bzip2.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace trifid {

struct FileRef {
    std::string path;        ///< "-" for the standard input
    std::string member = {}; ///< if the path is a zip archive's

    /// Safe to put in a message.
    [[nodiscard]] std::string name() const;
};

class ByteSource {
public:
    virtual ~ByteSource() = default;
    /// At least one byte, or none at the end.
    virtual std::size_t read_some(char *to, std::size_t bytes) = 0;
    /// Of the file that has been read; zero if its size is unknown.
    [[nodiscard]] virtual double fraction_read() const = 0;

    /// Fewer than `bytes` only at the end.
    std::size_t read(char *to, std::size_t bytes);
};

/// Compression is recognised by the contents.
std::unique_ptr<ByteSource> open_bytes(const FileRef &file);

/// Its members if the path is a zip archive's, and else the path itself.
std::vector<FileRef> members_of(const std::string &path);

// The parts of open_bytes that have files of their own.
std::unique_ptr<ByteSource> open_zip_member(const FileRef &file);
std::unique_ptr<ByteSource> decode_bzip2(std::unique_ptr<ByteSource> source, const std::string &name);
[[noreturn]] void refuse_damaged(const std::string &name, const std::string &problem);

} // namespace trifid
