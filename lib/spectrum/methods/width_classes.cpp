// Chooses a tile's cell size and width classes, so that every line is close enough to its cell's and class's centre.
//
// A line lies dx from its cell's centre, and d_gamma and d_variance from its class's. Its series meets the budget if
//     dx^2 + d_gamma^2 + (order - 1) |d_variance|  <=  convergence^2 (gamma^2 + gauss_reach^2 sigma^2)
// The left side bounds the moments that the series leaves out. One class is judged by those moments themselves.
#include "spectrum/methods/width_classes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace trifid {
namespace {

constexpr double most_classes = 48;
constexpr double lorentz_share = 0.4; // of the room that the cell leaves, when both widths need several classes
/// Where a lone class has its variance, from the lines' least to their greatest. A line that is narrower than its class
/// has the smaller moments.
constexpr double lone_class_variance = 0.75;

/// Adds the classes of one range of Lorentz widths. The outermost bounds are open, so that rounding loses no line.
void add_row(std::vector<WidthClass> &classes, const Widths &widths, double from, double to, int columns)
{
    const double least = square(widths.gauss_min), each = (square(widths.gauss_max) - least) / columns;
    for (int k = 0; k < columns; k++)
        classes.push_back({0, from > widths.lorentz_min ? from : -unbounded, to < widths.lorentz_max ? to : unbounded,
                           k > 0 ? std::sqrt(least + k * each) : -unbounded,
                           k + 1 < columns ? std::sqrt(least + (k + 1) * each) : unbounded, (from + to) / 2,
                           least + (k + 0.5) * each});
}

} // namespace

double widest_cell(const Budget &budget, double lorentz, double gauss)
{
    // Solves gamma w + sigma^2 w^2 / 2 = band_decay for w = 2 pi / cell.
    return std::numbers::pi * (lorentz + std::sqrt(square(lorentz) + 2 * budget.band_decay * square(gauss))) /
           budget.band_decay;
}

double round_cell(double cell, int bits)
{
    int exponent = 0;
    const double fraction = std::frexp(cell, &exponent);
    return std::ldexp(std::floor(std::ldexp(fraction, bits)), exponent - bits);
}

WidthClass lone_class(const Widths &widths)
{
    const double lorentz = (widths.lorentz_min + widths.lorentz_max) / 2,
                 variance = std::lerp(square(widths.gauss_min), square(widths.gauss_max), lone_class_variance);
    return {0, -unbounded, unbounded, -unbounded, unbounded, lorentz, variance};
}

/// A moment is greatest on the rim of the lines' offsets, whose four quarters are alike. Slopes need the two moments
/// before those that are left out.
bool one_class_serves(const Budget &budget, const Widths &widths, double reach, double variance_drift)
{
    const double radius = budget.convergence * std::hypot((widths.lorentz_min + widths.lorentz_max) / 2,
                                                          budget.gauss_reach * widths.gauss_min);
    const double x = reach / radius, y = (widths.lorentz_max - widths.lorentz_min) / 2 / radius,
                 spread = (square(widths.gauss_max) - square(widths.gauss_min)) / square(radius),
                 drift = variance_drift / square(radius);
    if (!(square(x) + square(y) <= 1)) return false;
    const std::array xs = {0.0, x / 2, x, x, x}, ys = {y, y, y, y / 2, 0.0};
    for (const double variance : {-lone_class_variance * spread - drift, (1 - lone_class_variance) * spread + drift}) {
        std::array<double, xs.size()> re = {1, 1, 1, 1, 1}, im{}, last_re{}, last_im{};
        for (int n = 0; n < budget.matrix_order + 3; n++)
            for (std::size_t k = 0; k < xs.size(); k++) {
                const double next_re = xs[k] * re[k] - ys[k] * im[k] + n * variance * last_re[k],
                             next_im = xs[k] * im[k] + ys[k] * re[k] + n * variance * last_im[k];
                last_re[k] = std::exchange(re[k], next_re);
                last_im[k] = std::exchange(im[k], next_im);
                if (n + 3 >= budget.matrix_order && !(square(next_re) + square(next_im) <= 1)) return false;
            }
    }
    return true;
}

std::vector<WidthClass> make_classes(const Budget &budget, const Widths &widths, double cell)
{
    const double q2 = square(budget.convergence);
    const double variance_need = (budget.matrix_order - 1) * (square(widths.gauss_max) - square(widths.gauss_min)) / 2;
    std::vector<WidthClass> classes;
    double from = widths.lorentz_min;
    do {
        const double room = q2 * (square(from) + square(budget.gauss_reach * widths.gauss_min)) - square(cell / 2);
        if (!(room > 0)) return {};
        const double for_lorentz = std::min(square((widths.lorentz_max - from) / 2), lorentz_share * room);
        const double columns = std::max(1.0, std::ceil(variance_need / (room - for_lorentz)));
        if (static_cast<double>(classes.size()) + columns > most_classes) return {};
        // The half-range d solves d^2 = rest + q2 ((from + d)^2 - from^2): a wider class also has a wider centre.
        const double rest = room - variance_need / columns;
        const double half = (q2 * from + std::sqrt(square(q2 * from) + (1 - q2) * rest)) / (1 - q2);
        const double to = std::min(from + 2 * half, widths.lorentz_max);
        add_row(classes, widths, from, to, static_cast<int>(columns));
        from = to;
    } while (from < widths.lorentz_max);
    return classes;
}

} // namespace trifid
