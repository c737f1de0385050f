// Checks a tile-compressed image for the damage that CFITSIO would crash on, or misread.
#include "io/fits_tiles.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/text.hpp"

namespace trifid {
namespace {

bool is_count(double number)
{
    return number >= 1 && number <= INT32_MAX && number == std::floor(number);
}

double tile_length(const Cards &cards, int axis)
{
    return card_number(cards, text("ZTILE", axis), axis == 1 ? card_number(cards, "ZNAXIS1", 1) : 1);
}

/// CFITSIO may take either of two like cards, and reads a garbled one in its own way.
std::string unclear_card(const Cards &cards)
{
    std::set<std::string> seen;
    for (const std::string &card : cards) {
        const std::string keyword = card.substr(0, card.find_first_of(" ="));
        if (!keyword.starts_with("ZNAXIS") && !keyword.starts_with("ZTILE") && !keyword.starts_with("ZVAL") &&
            keyword != "ZIMAGE" && keyword != "ZCMPTYPE")
            continue;
        const std::string value = card.substr(0, card.find('/'));
        if (!seen.insert(keyword).second) return text(printable(keyword), " is given twice");
        if (card.compare(8, 2, "= ") != 0 || printable(value) != value) return text(printable(keyword), " is garbled");
    }
    return {};
}

} // namespace

std::string fault_in_tile_header(const Cards &cards)
{
    if (std::ranges::none_of(cards, [](const std::string &card) { return card.starts_with("ZIMAGE "); })) return {};
    if (std::string fault = unclear_card(cards); !fault.empty()) return fault;
    if (card_value(cards, "ZIMAGE") != "T") return {};
    if (!is_count(card_number(cards, "ZNAXIS", 0) + 1)) return "ZNAXIS is not a count";
    double pixels = 1;
    for (int axis = 1; axis <= std::min<double>(card_number(cards, "ZNAXIS", 0), MAX_COMPRESS_DIM); axis++) {
        if (!is_count(card_number(cards, text("ZNAXIS", axis), 0))) return text("ZNAXIS", axis, " is not a length");
        pixels *= tile_length(cards, axis);
        if (!is_count(tile_length(cards, axis)) || !is_count(8 * pixels))
            return text("ZTILE", axis, " is not a length");
    }
    if (!card_value(cards, "ZCMPTYPE").starts_with("RICE")) return {};
    for (const char *keyword : {"ZVAL1", "ZVAL2"})
        if (!is_count(card_number(cards, keyword, 1))) return text(keyword, " is not a size");
    return {};
}

std::string fault_in_tiles(fitsfile *file, const Cards &cards, int &status)
{
    const bool is_hcompress = card_value(cards, "ZCMPTYPE").starts_with("HCOMPRESS");
    const auto rows = static_cast<LONGLONG>(card_number(cards, "NAXIS2", 0));
    const double heap = card_number(cards, "PCOUNT", 0), width = card_number(cards, "ZNAXIS1", 1),
                 height = card_number(cards, "ZNAXIS", 0) > 1 ? card_number(cards, "ZNAXIS2", 1) : 1;
    const double tile_width = tile_length(cards, 1), tile_height = tile_length(cards, 2),
                 across = std::ceil(width / tile_width);
    char name[] = "COMPRESSED_DATA";
    int column = 0;
    fits_get_colnum(file, CASEINSEN, name, &column, &status);
    for (LONGLONG row = 0; row < rows && status == 0; row++) {
        LONGLONG count = 0, offset = 0;
        fits_read_descriptll(file, column, row + 1, &count, &offset, &status);
        if (count < 0 || offset < 0 || static_cast<double>(count) + static_cast<double>(offset) > heap)
            return text("tile ", row + 1, " lies outside the file's data");
        if (!is_hcompress || count == 0) continue;
        unsigned char start[10] = {}; // a signature, then the height and the width that will be written
        fits_read_col_byt(file, column, row + 1, 1, std::min<LONGLONG>(count, sizeof start), 0, start, nullptr,
                          &status);
        const auto length_at = [&](int at) {
            return start[at] * 0x1p24 + start[at + 1] * 0x1p16 + start[at + 2] * 0x1p8 + start[at + 3];
        };
        const double x = std::fmod(row, across) * tile_width;
        const double y =
            std::fmod(std::floor(static_cast<double>(row) / across), std::ceil(height / tile_height)) * tile_height;
        if (length_at(2) * length_at(6) != std::min(tile_width, width - x) * std::min(tile_height, height - y))
            return text("tile ", row + 1, " has the wrong size");
    }
    return {};
}

} // namespace trifid
