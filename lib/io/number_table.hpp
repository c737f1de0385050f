// Reads a small table of numbers as people save one: with blanks, tabs, commas or semicolons, and a title or none.
#pragma once

#include <string>
#include <vector>

namespace trifid {

struct NumberRow {
    std::size_t line; ///< in the file, from 1
    std::vector<double> values;
};

/// Every row has the same number of values, and at least `columns`. Lines before the first row are skipped.
std::vector<NumberRow> read_number_table(const std::string &path, std::size_t columns);

} // namespace trifid
