// Reads numbers as Fortran programs write them. Inline, since a large list has a billion of them.
#pragma once

#include <fast_float/fast_float.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace trifid {

namespace detail {
/// For a number whose exponent, from `mark` on, has a D or no letter.
double parse_fortran_exponent(const char *first, const char *mark, const char *last);
} // namespace detail

/// A finite number that fills `field` but for blanks, such as "-.002", "+3E-20", "2.35D-44" or "2.700-164"; else NaN.
inline double parse_number(std::string_view field)
{
    const char *first = field.data(), *last = first + field.size();
    while (first < last && *first == ' ') first++;
    while (first < last && last[-1] == ' ') last--;
    if (last - first > 1 && first[0] == '+' && first[1] != '-') first++;
    double value = 0;
    const auto result = fast_float::from_chars(first, last, value);
    if (result.ec != std::errc()) return NAN;
    if (result.ptr != last) value = detail::parse_fortran_exponent(first, result.ptr, last);
    return std::isfinite(value) ? value : NAN;
}

namespace detail {
constexpr std::uint64_t each_byte = 0x0101010101010101;

/// The number that up to eight bytes spell with leading blanks and digits, or -1. They are worked on side by side.
inline std::int64_t whole_number(const char *bytes, std::size_t length, bool may_lead_with_blanks)
{
    if (length == 0) return 0;
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    const std::size_t unused = 8 * (sizeof word - length);
    word = (word ^ '0' * each_byte) << unused;
    if (may_lead_with_blanks) {
        const std::uint64_t filled = word ^ (' ' ^ '0') * each_byte << unused;
        word &= filled == 0 ? 0 : ~std::uint64_t{0} << (std::countr_zero(filled) & 56);
    }
    if (((word | (word + 0x76 * each_byte)) & 0x80 * each_byte) != 0) return -1;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    return static_cast<std::int64_t>((word * 10000 + (word >> 32)) & 0xFFFFFFFF);
}
} // namespace detail

/// The same and sooner, if the field is in Fortran's F format with these decimals, and else NaN. It has at most 15
/// places, eight on either side of the point, and the eight bytes after it can be read.
inline double parse_fixed(std::string_view field, std::size_t decimals)
{
    constexpr std::int64_t powers[] = {1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
    const std::size_t point = field.size() - decimals - 1;
    if (std::endian::native != std::endian::little || field[point] != '.') return NAN;
    const bool is_negative = point == 1 && field[0] == '-';
    const std::int64_t whole = is_negative ? 0 : detail::whole_number(&field.front(), point, true);
    const std::int64_t part = detail::whole_number(field.data() + point + 1, decimals, false);
    if ((whole | part) < 0) return NAN;
    const double size = static_cast<double>(whole * powers[decimals] + part) / static_cast<double>(powers[decimals]);
    return is_negative ? -size : size;
}

inline bool is_number(std::string_view field)
{
    return !std::isnan(parse_number(field));
}

} // namespace trifid
