// Reads a small table of numbers as people save one: with blanks, tabs, commas or semicolons, titles, and gaps.
#pragma once

#include <string>
#include <vector>

namespace trifid {

struct NumberTable {
    std::vector<std::string> names;           ///< one for each column; printable, or empty if the file has none
    std::vector<std::vector<double>> columns; ///< NaN for a gap
    std::vector<std::size_t> lines;           ///< of each row in the file, from 1; there is at least one
};

NumberTable read_number_table(const std::string &path);

} // namespace trifid
