// Reads a text file in chunks of whole lines, however its lines end.
#include "io/text_file.hpp"

#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 19; // a chunk and its parsed lines fit in a core's cache

} // namespace

void TextFile::inspect(std::string_view start)
{
    is_inspected_ = true;
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") ||
        start.substr(0, 2).find('\0') != std::string_view::npos)
        throw Error(TRIFID_ERROR_FORMAT, text(name_, " is UTF-16 or binary; save it as plain ASCII or UTF-8 text"));
    ends_lines_with_cr_ = start.substr(0, start.size() - 1).find('\n') == std::string_view::npos &&
                          start.find('\r') != std::string_view::npos;
}

std::string_view TextFile::next_chunk(std::vector<char> &storage)
{
    storage.resize(chunk_bytes);
    const std::size_t kept = unfinished_line_.copy(storage.data(), chunk_bytes);
    const std::string_view chunk(storage.data(), kept + source_->read(storage.data() + kept, chunk_bytes - kept));
    if (!is_inspected_) inspect(chunk);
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
