// What a line's profile loses when its cell keeps only a few of its moments.
#pragma once

#include <array>

#include "spectrum/methods/block_bounds.hpp"

namespace trifid {

using SeriesOrders = std::array<int, 3>; ///< the moments kept; they ascend

/// Each is the greatest at any distance, over the profile there of any line of the cell and class. It is infinite if
/// the lines' wings are too low to be measured.
struct SeriesErrors {
    std::array<double, 3> of_orders;
    double of_stray; ///< the profile of the class itself
};

/// For lines up to `reach` from a cell's centre, about a class's Lorentz width and variance.
SeriesErrors series_errors(const Widths &widths, double reach, double lorentz, double variance,
                           const SeriesOrders &orders);

} // namespace trifid
