// Chooses a tile's cell size and width classes, so that every line is close enough to its cell's and class's centre.
#pragma once

#include "spectrum/methods/block_bounds.hpp"
#include "spectrum/methods/budget.hpp"

namespace trifid {

using WidthClass = Float64::width_class;

/// As kernels of one precision take it.
template <class Types> typename Types::width_class narrowed(const WidthClass &widths, tf_index tile = 0)
{
    const auto real = [](double value) { return static_cast<typename Types::real>(value); };
    return {tile,
            real(widths.lorentz_from),
            real(widths.lorentz_to),
            real(widths.gauss_from),
            real(widths.gauss_to),
            real(widths.lorentz),
            real(widths.variance)};
}

/// The widest cell whose samples hold all that matters of a line this narrow.
double widest_cell(const Budget &budget, double lorentz, double gauss);

/// The nearest size below `cell` that has this many significant bits.
double round_cell(double cell, int bits = 8);

/// Classes that between them take every line. None if this cell is too wide, or the widths need too many.
std::vector<WidthClass> make_classes(const Budget &budget, const Widths &widths, double cell);

/// One class for all the lines.
WidthClass lone_class(const Widths &widths);

/// Whether that class keeps the budget for lines that lie up to `reach` from a cell's centre, if its variance may be
/// off by `variance_drift`.
bool one_class_serves(const Budget &budget, const Widths &widths, double reach, double variance_drift = 0);

} // namespace trifid
