// One number for each box of a mesh: its gaps filled, its outliers filtered, and a spline laid through it.
#include "image/reduction/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace trifid::reduction {
namespace {

/// A sixth of the natural spline's second derivative at each node, along lines of `count` nodes `step` apart.
std::vector<double> curvatures(const std::vector<double> &values, std::int64_t count, std::int64_t step)
{
    std::vector<double> curves(values.size()), factors(count);
    for (std::int64_t k = 1; k + 1 < count; k++) factors[k] = 1 / (4 - factors[k - 1]);
    for (std::int64_t line = 0; line < std::ssize(values) / count; line++) {
        const std::int64_t first = step == 1 ? line * count : line;
        for (std::int64_t k = 1, at = first + step; k + 1 < count; k++, at += step)
            curves[at] = (values[at - step] - 2 * values[at] + values[at + step] - curves[at - step]) * factors[k];
        for (std::int64_t k = count - 2, at = first + k * step; k > 0; k--, at -= step)
            curves[at] -= factors[k] * curves[at + step];
    }
    return curves;
}

} // namespace

void Mesh::fill()
{
    const auto for_neighbours = [&](std::int64_t at, auto use) {
        if (at % columns > 0) use(at - 1);
        if (at % columns + 1 < columns) use(at + 1);
        if (at >= columns) use(at - columns);
        if (at + columns < std::ssize(values)) use(at + columns);
    };
    std::vector<std::int64_t> known, rim;
    std::vector<bool> is_reached(values.size());
    for (std::int64_t at = 0; at < std::ssize(values); at++)
        if (!std::isnan(values[at])) known.push_back(at), is_reached[at] = true;
    for (; !known.empty(); known = std::exchange(rim, {})) {
        for (const std::int64_t at : known)
            for_neighbours(at, [&](std::int64_t near) {
                if (!is_reached[near]) rim.push_back(near), is_reached[near] = true;
            });
        std::vector<double> means;
        means.reserve(rim.size());
        for (const std::int64_t at : rim) {
            double sum = 0, count = 0;
            for_neighbours(at, [&](std::int64_t near) {
                if (!std::isnan(values[near])) sum += values[near], count++;
            });
            means.push_back(sum / count);
        }
        for (std::size_t k = 0; k < rim.size(); k++) values[rim[k]] = means[k];
    }
}

void Mesh::filter(int width)
{
    if (std::isnan(values[0])) return;
    std::vector<double> medians(values.size()), window;
    for (std::int64_t at = 0; at < std::ssize(values); at++) {
        const std::int64_t x = at % columns, y = at / columns, half = width / 2;
        const std::int64_t across = std::min({half, x, columns - 1 - x}), up = std::min({half, y, rows - 1 - y});
        window.clear();
        for (std::int64_t j = -up; j <= up; j++)
            for (std::int64_t i = -across; i <= across; i++) window.push_back(values[at + j * columns + i]);
        std::ranges::nth_element(window, window.begin() + std::ssize(window) / 2);
        medians[at] = window[window.size() / 2];
    }
    values = medians;
}

void Mesh::add_spline(std::vector<double> &nodes) const
{
    const std::vector<double> in_x = curvatures(values, columns, 1), in_y = curvatures(values, rows, columns),
                              in_both = curvatures(in_x, rows, columns);
    for (std::size_t at = 0; at < values.size(); at++)
        nodes.insert(nodes.end(), {values[at], in_x[at], in_y[at], in_both[at]});
}

} // namespace trifid::reduction
