// Joins runs of significant pixels into sources, and adds up what was measured of each run.
#pragma once

#include "image/reduction/task.hpp"

namespace trifid::reduction {

struct PixelRun {
    std::int64_t row; ///< counted through all of the planes
    std::int64_t start, length, blanks;
    std::uint64_t flags;
    double flux, variance, weight, moment, peak; ///< the moment is about its first pixel
    int label = 0;
};

/// Sorts the runs, and numbers the sources from 1 in the order of their first pixels. The runs of sources under
/// `least_area` are dropped. Neighbours differ along at most `connectivity` axes.
void label_runs(std::vector<PixelRun> &runs, const Size3 &size, int connectivity, std::int64_t least_area);

/// Positions count from 0.
Catalog catalog_of(std::span<const PixelRun> runs, const InputImage &image, Warnings &warnings);

} // namespace trifid::reduction
