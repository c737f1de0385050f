// Writes a picture as PNG.
#include "io/png.hpp"

#include <zlib.h>

#include "runtime/text.hpp"

namespace trifid {
namespace {

using namespace std::string_literals;

std::string big_endian(std::size_t number)
{
    return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
            static_cast<char>(number)};
}

std::string chunk(const char *type, const std::string &contents)
{
    const std::string checked = type + contents;
    return big_endian(contents.size()) + checked +
           big_endian(crc32_z(0, reinterpret_cast<const Bytef *>(checked.data()), checked.size()));
}

} // namespace

void write_png(const std::vector<Colour> &pixels, std::size_t width, const std::string &description, const Sink &sink)
{
    std::vector<Bytef> rows;
    for (std::size_t at = 0; at < pixels.size(); at++) {
        if (at % width == 0) rows.push_back(0); // the row is not filtered
        rows.insert(rows.end(), pixels[at].begin(), pixels[at].end());
    }
    uLongf size = compressBound(rows.size());
    std::string packed(size, '\0');
    if (compress2(reinterpret_cast<Bytef *>(packed.data()), &size, rows.data(), rows.size(), Z_BEST_SPEED) != Z_OK)
        throw std::bad_alloc();
    packed.resize(size);
    const std::string eight_bit_colour = "\x08\x02\0\0\0"s;
    sink("\x89PNG\r\n\x1A\n" + chunk("IHDR", big_endian(width) + big_endian(pixels.size() / width) + eight_bit_colour) +
         chunk("tEXt", "Description\0"s + printable(description)) + chunk("IDAT", packed) + chunk("IEND", ""));
}

} // namespace trifid
