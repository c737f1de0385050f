// Builds line lists: from files, which it streams and parses in parallel, or from a caller's arrays.
#pragma once

#include <limits>

#include "lines/line_list.hpp"

namespace trifid {

struct LineSelection {
    int molecule = 0;               ///< zero for all
    std::vector<int> isotopologues; ///< none for all
    double wavenumber_min = 0, wavenumber_max = std::numeric_limits<double>::infinity();
    std::string broadener = {}; ///< in lower case; empty for air
};

/// Memory follows the lines that are kept, not the size of the files.
LineList read_lines(std::span<const std::string> paths, const LineSelection &selection, const Progress &progress,
                    Warnings &warnings);

LineList copy_lines(const trifid_line_arrays &arrays, Warnings &warnings);

} // namespace trifid
