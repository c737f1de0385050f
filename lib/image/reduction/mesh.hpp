// One number for each box of a mesh: its gaps filled, its outliers filtered, and a spline laid through it.
#pragma once

#include <cstdint>
#include <vector>

namespace trifid::reduction {

struct Mesh {
    /// Each NaN gets the mean of its neighbours, from the rim of a gap inwards.
    void fill();
    /// A median. At the edges the window shrinks on both sides, so that a gradient is kept.
    void filter(int width);
    /// Appends, for each node of the natural bicubic spline, what sky_map reads.
    void add_spline(std::vector<double> &nodes) const;

    std::int64_t columns, rows;
    std::vector<double> values;
};

} // namespace trifid::reduction
