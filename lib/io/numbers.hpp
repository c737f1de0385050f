// Reads numbers as Fortran programs write them. Inline, since a large list has a billion of them.
#pragma once

#include <fast_float/fast_float.h>

#include <cmath>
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

inline bool is_number(std::string_view field)
{
    return !std::isnan(parse_number(field));
}

} // namespace trifid
