// Reads a text file in chunks of whole lines, however its lines end.
#include "io/text_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t chunk_bytes = std::size_t{1} << 19; // a chunk and its parsed lines fit in a core's cache

} // namespace

TextFile::TextFile(const std::string &path) : name_(printable(path)), file_(open(path.c_str(), O_RDONLY | O_CLOEXEC))
{
    struct stat status {};
    if (!file_.is_open() || fstat(file_.number(), &status) != 0) refuse_unreadable(name_, errno);
    if (S_ISREG(status.st_mode)) size_ = static_cast<std::uint64_t>(status.st_size);
}

double TextFile::fraction_read() const
{
    return size_ > 0 ? static_cast<double>(bytes_read_) / static_cast<double>(size_) : 0;
}

std::size_t TextFile::read_into(char *to, std::size_t bytes)
{
    std::size_t done = 0;
    while (done < bytes) {
        const ssize_t count = read(file_.number(), to + done, bytes - done);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) refuse_unreadable(name_, errno);
        if (count > 0) done += static_cast<std::size_t>(count);
    }
    bytes_read_ += done;
    return done;
}

void TextFile::inspect(std::string_view start)
{
    for (const std::string_view magic : {"\x1F\x8B"sv, "BZh"sv, "PK\x03\x04"sv,
                                         "\xFD"
                                         "7zXZ"sv})
        if (start.starts_with(magic)) throw Error(TRIFID_ERROR_FORMAT, text(name_, " is compressed; unpack it first"));
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") ||
        start.substr(0, 2).find('\0') != std::string_view::npos)
        throw Error(TRIFID_ERROR_FORMAT, text(name_, " is UTF-16 or binary; save it as plain ASCII or UTF-8 text"));
    ends_lines_with_cr_ = start.substr(0, start.size() - 1).find('\n') == std::string_view::npos &&
                          start.find('\r') != std::string_view::npos;
}

std::string_view TextFile::next_chunk(std::vector<char> &storage)
{
    const bool is_first = bytes_read_ == 0;
    storage.resize(chunk_bytes);
    const std::size_t kept = unfinished_line_.copy(storage.data(), chunk_bytes);
    const std::string_view chunk(storage.data(), kept + read_into(storage.data() + kept, chunk_bytes - kept));
    if (is_first) inspect(chunk);
    if (ends_lines_with_cr_) std::replace(storage.begin(), storage.end(), '\r', '\n');
    const std::size_t end = chunk.size() < chunk_bytes ? chunk.size() : chunk.rfind('\n') + 1;
    if (end == 0 && !chunk.empty())
        throw Error(TRIFID_ERROR_FORMAT,
                    text(name_, " has a line of more than ", chunk_bytes,
                         " characters, so it is not a text table; check that it is the right file"));
    unfinished_line_ = chunk.substr(end);
    return chunk.substr(0, end);
}

} // namespace trifid
