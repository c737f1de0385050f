// Cuts a grid into parts: one band of its axis, at one pressure and temperature.
#include "bin/grid/layout.hpp"

#include <algorithm>
#include <cmath>

#include "bin/terminal.hpp"

namespace cli {
namespace {

constexpr std::int64_t band_points = 1 << 22, most_points = 1 << 28, most_parts = 1 << 22;

} // namespace

Layout::Layout(GridRequest request)
    : request_(std::move(request)), conditions_(static_cast<std::int64_t>(request_.condition_count())),
      element_bytes_(sizeof(double) * std::max<std::size_t>(request_.shares.size(), 1))
{
    if (request_.is_k_table())
        cut_bins();
    else
        cut_points();
    if (part_count() > most_parts)
        throw Misuse("this grid has " + std::to_string(part_count()) +
                     " parts, and the most is 2^22; make several grids of fewer conditions");
}

void Layout::cut_points()
{
    const double count =
        1 + (request_.step > 0 ? std::round((request_.high - request_.low) / request_.step)
                               : std::floor(std::log(request_.high / request_.low) * request_.resolving_power + 1e-6));
    if (!(count <= most_points))
        throw Misuse(
            "the axis would have " + significant(count, 3) +
            " points, and the most is 2^28; give a larger --step with --sampling average, or a narrower range");
    const auto points = static_cast<std::int64_t>(count);
    std::int64_t bands = (points + band_points - 1) / band_points;
    if (request_.resolving_power > 0) // an octave each, so that the high end is not computed as finely as the low
        bands = std::clamp(static_cast<std::int64_t>(std::log2(request_.high / request_.low)), bands, points);
    for (std::int64_t k = 0; k < bands; k++)
        bands_.push_back({points * k / bands, points * (k + 1) / bands - points * k / bands});
}

/// Each band gets the step that its own lines and bins need, so none spans more than an octave.
void Layout::cut_bins()
{
    const std::vector<double> &edges = request_.edges;
    double narrowest = 0;
    for (std::int64_t bin = 0; bin + 1 < std::ssize(edges); bin++) {
        const double width = edges[bin + 1] - edges[bin], start = bands_.empty() ? 0 : edges[bands_.back().first];
        if (width < request_.step)
            throw Misuse("the bin at " + significant(edges[bin], 10) +
                         " is narrower than the --step; give a finer one");
        narrowest = std::min(narrowest, width);
        const double step = request_.step > 0 ? request_.step : narrowest / points_in_a_bin;
        if (edges[bin + 1] > 2 * start || edges[bin + 1] - start > step * band_points) {
            bands_.push_back({bin, 0});
            narrowest = width;
        }
        bands_.back().count++;
    }
}

double Layout::wavenumber(std::int64_t index) const
{
    if (request_.is_k_table()) return request_.edges[index];
    const auto place = static_cast<double>(index);
    return request_.step > 0 ? request_.low + place * request_.step
                             : request_.low * std::exp(place / request_.resolving_power);
}

trifid::Conditions Layout::condition(std::size_t index) const
{
    const std::size_t row = request_.temperatures.size();
    return {request_.temperatures[index % row], request_.pressures[index / row], request_.fractions[0]};
}

std::uint64_t Layout::offset_of(std::int64_t part) const
{
    return (condition_of(part) * length() + bands_[band_of(part)].first) * element_bytes_;
}

} // namespace cli
