// Encodes a grey picture as PNG.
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

std::string png_bytes(const std::vector<Shade> &pixels, std::size_t width, const std::string &description)
{
    std::vector<Bytef> rows;
    for (std::size_t at = 0; at < pixels.size(); at++) {
        if (at % width == 0) rows.push_back(0); // the row is not filtered
        rows.push_back(pixels[at]);
    }
    uLongf size = compressBound(rows.size());
    std::string packed(size, '\0');
    if (compress2(reinterpret_cast<Bytef *>(packed.data()), &size, rows.data(), rows.size(), Z_DEFAULT_COMPRESSION) !=
        Z_OK)
        throw std::bad_alloc();
    packed.resize(size);
    std::string palette;
    for (int shade = 0; shade <= white_shade; shade++) palette.append(3, static_cast<char>(shade * 255 / white_shade));
    palette += "\xBE\x3C\x3C";
    const std::string eight_bit_palette = "\x08\x03\0\0\0"s;
    return "\x89PNG\r\n\x1A\n" +
           chunk("IHDR", big_endian(width) + big_endian(pixels.size() / width) + eight_bit_palette) +
           chunk("PLTE", palette) + chunk("tEXt", "Description\0"s + printable(description)) + chunk("IDAT", packed) +
           chunk("IEND", "");
}

std::string png_address(const std::vector<Shade> &pixels, std::size_t width)
{
    constexpr std::string_view base64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const std::string bytes = png_bytes(pixels, width, "");
    std::string address = "data:image/png;base64,";
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(bytes.size() - at, 3);
        unsigned bits = 0;
        for (std::size_t k = 0; k < 3; k++) bits = bits << 8 | (k < count ? static_cast<Bytef>(bytes[at + k]) : 0);
        for (std::size_t k = 0; k < 4; k++) address += k <= count ? base64[bits >> (18 - 6 * k) & 63] : '=';
    }
    return address;
}

} // namespace trifid
