// Reads a text file in chunks of whole lines, however its lines end.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/descriptor.hpp"

namespace trifid {

class TextFile {
public:
    /// Refuses compressed and UTF-16 files by name.
    explicit TextFile(const std::string &path);

    /// The path, safe to put in a message.
    [[nodiscard]] const std::string &name() const { return name_; }
    /// Of the file that has been read; zero if its size is unknown.
    [[nodiscard]] double fraction_read() const;

    /// About a megabyte of whole lines, held in `storage`; empty at the end of the file.
    std::string_view next_chunk(std::vector<char> &storage);

private:
    std::size_t read_into(char *to, std::size_t bytes);
    void inspect(std::string_view start);

    std::string name_;
    Descriptor file_;
    std::uint64_t size_ = 0, bytes_read_ = 0;
    std::string unfinished_line_;
    bool ends_lines_with_cr_ = false;
};

/// Removes the first line from `text`, and returns it without its line end or a byte-order mark.
inline std::string_view take_line(std::string_view &text)
{
    const std::size_t end = text.find('\n');
    std::string_view line = text.substr(0, end);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3); // also where files have been joined
    return line;
}

} // namespace trifid
