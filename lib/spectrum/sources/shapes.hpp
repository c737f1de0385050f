// Bounds on the profiles of a set of lines in one gas, from an index of its pages alone.
#pragma once

#include "lines/packed_list.hpp"
#include "spectrum/gas.hpp"

namespace trifid {

struct Shapes {
    void take(const Shapes &more);
    /// Adds what a further broadener does at its own pressure.
    void add_partner(const WidthBounds &bounds, double pressure, const Gas &gas);
    /// The farthest that a line's pressure shift is from this one.
    [[nodiscard]] double drift_from(double shift) const { return std::max(shift_max - shift, shift - shift_min); }
    [[nodiscard]] double middle_shift() const { return (shift_min + shift_max) / 2; }
    [[nodiscard]] double gauss_min() const { return low * doppler_min; }
    [[nodiscard]] double gauss_max() const { return high * doppler_max; }

    double low, high; ///< positions, without the shift
    double lorentz_min, lorentz_max, shift_min, shift_max;
    double doppler_min, doppler_max; ///< sigma / nu
};

Shapes shapes_of(double low, double high, const WidthBounds &bounds, const Gas &gas);
/// One for each page.
std::vector<Shapes> shapes_of(const PackedList &list, const Gas &gas);
Shapes merged(std::span<const Shapes> pages, PageRange range);

/// How much a unit of each moment about a line can change its profile anywhere, relative to the value there.
struct Sensitivity {
    static constexpr std::size_t orders = 24;

    /// Lengths are in any one unit. With no Lorentz width, the bounds are infinite.
    Sensitivity(double lorentz, double gauss);

    std::array<double, orders> real{}, imaginary{};
};

/// Each longest run of the pages in `ranges` for which `holds`, in order.
template <class Holds> std::vector<PageRange> runs_where(std::span<const PageRange> ranges, Holds holds)
{
    std::vector<PageRange> runs;
    for (const PageRange &range : ranges)
        for (std::size_t page = range.first; page < range.end; page++) {
            if (!holds(page)) continue;
            if (runs.empty() || runs.back().end != page) runs.push_back({page, page});
            runs.back().end++;
        }
    return runs;
}

} // namespace trifid
