// Reads numbers as Fortran programs write them.
#include "io/numbers.hpp"

#include <string>

double trifid::detail::parse_fortran_exponent(const char *first, const char *mark, const char *last)
{
    const bool has_letter = *mark == 'D' || *mark == 'd';
    if (!has_letter && *mark != '+' && *mark != '-') return NAN;
    const std::string spelled = std::string(first, mark) + 'E' + std::string(mark + (has_letter ? 1 : 0), last);
    const char *end = spelled.data() + spelled.size();
    double value = 0;
    const auto result = fast_float::from_chars(spelled.data(), end, value);
    return result.ec == std::errc() && result.ptr == end ? value : NAN;
}
