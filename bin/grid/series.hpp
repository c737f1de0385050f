// Reads the values along a grid's axis: numbers, and series written as FIRST:LAST:COUNT[:log].
#pragma once

#include <string>
#include <vector>

namespace cli {

constexpr int most_values = 1'000'000;

/// One of the readers in units.hpp.
using Read = double (*)(const std::string &, const char *);

// Each throws Misuse, naming `option`, if a value comes twice.
std::vector<double> ascending(std::vector<double> values, const char *option);
std::vector<double> values_of(const std::vector<std::string> &words, const char *option, Read read);

} // namespace cli
