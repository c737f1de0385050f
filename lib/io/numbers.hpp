// Reads numbers as Fortran programs write them.
#pragma once

#include <optional>
#include <string_view>

namespace trifid {

/// A finite number that fills `field` but for blanks: "1.5", "-.002", "+3E-20", "2.35D-44" or "2.700-164".
std::optional<double> parse_number(std::string_view field);

} // namespace trifid
