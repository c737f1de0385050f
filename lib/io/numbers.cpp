// Reads numbers as Fortran programs write them.
#include "io/numbers.hpp"

#include <fast_float/fast_float.h>

#include <cmath>
#include <string>

namespace trifid {

std::optional<double> parse_number(std::string_view field)
{
    const char *first = field.data(), *last = first + field.size();
    while (first < last && *first == ' ') first++;
    while (first < last && last[-1] == ' ') last--;
    if (last - first > 1 && first[0] == '+' && first[1] != '-') first++;
    double value = 0;
    auto result = fast_float::from_chars(first, last, value);
    if (result.ec != std::errc()) return std::nullopt;
    if (result.ptr != last) {
        const char mark = *result.ptr;
        if (mark != 'D' && mark != 'd' && mark != '+' && mark != '-') return std::nullopt;
        const std::string spelled =
            std::string(first, result.ptr) + 'E' + std::string(result.ptr + (mark == 'D' || mark == 'd'), last);
        result = fast_float::from_chars(spelled.data(), spelled.data() + spelled.size(), value);
        if (result.ec != std::errc() || result.ptr != spelled.data() + spelled.size()) return std::nullopt;
    }
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

} // namespace trifid
