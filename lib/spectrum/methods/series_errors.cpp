// What a line's profile loses when its cell keeps only a few of its moments. Profiles are summed from their Fourier
// series, over a period so long that its middle stands for the far wings.
#include "spectrum/methods/series_errors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace trifid {
namespace {

constexpr double period = 40, decay = 40;     // in widths; the e-foldings of the narrowest transform that are summed
constexpr int near_steps = 24, far_steps = 4; // of the distances that are tried, which end near the middle
constexpr double near_step = 0.25, far_ratio = 1.35;
constexpr double margin = 1.25;      // for the lines and distances between those tried
constexpr double least_wing = 1e-11; // over the peak; rounding hides a lower one
constexpr int most_frequencies = 2048;

/// The real and imaginary parts, at one frequency, of a line's transform and of what each series misses of it.
using Terms = std::array<double, 8>;

/// The class's transform at w is `shape`, and the line's `own`.
Terms terms_at(double w, double x, double y, double excess, double shape, double own, const SeriesOrders &orders)
{
    Terms terms = {own * std::cos(w * x), -own * std::sin(w * x)};
    double re = shape, im = 0, last_re = 0, last_im = 0, rest_re = terms[0], rest_im = terms[1];
    for (std::size_t k = 0, n = 1; k < orders.size(); n++) {
        rest_re -= re, rest_im -= im;
        if (std::cmp_equal(n, orders[k])) k++, terms[2 * k] = rest_re, terms[2 * k + 1] = rest_im;
        const double step = w / static_cast<double>(n), next_re = step * (y * re + x * im - w * excess * last_re),
                     next_im = step * (y * im - x * re - w * excess * last_im);
        last_re = std::exchange(re, next_re), last_im = std::exchange(im, next_im);
    }
    return terms;
}

} // namespace

SeriesErrors series_errors(const Widths &widths, double reach, double lorentz, double variance,
                           const SeriesOrders &orders)
{
    constexpr SeriesErrors unknown = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, HUGE_VAL};
    const double width = lorentz + std::sqrt(variance), spacing = 2 * std::numbers::pi / (period * width);
    const double highest =
        2 * decay / (widths.lorentz_min + std::sqrt(square(widths.lorentz_min) + 2 * decay * square(widths.gauss_min)));
    if (!(highest < most_frequencies * spacing)) return unknown;
    const auto count = static_cast<std::size_t>(highest / spacing) + 1;
    const auto transform = [](double w, double gamma, double of_gauss) {
        return (w > 0 ? 2 : 1) * std::exp(-w * (gamma + of_gauss * w / 2));
    };

    // The extremes are at the corners. A line on the cell's other side is the mirror image.
    constexpr std::size_t corners = 4;
    std::vector<std::array<Terms, corners>> lines(count);
    std::vector<double> shapes(count);
    for (std::size_t k = 0; k < count; k++) {
        const double w = spacing * static_cast<double>(k);
        shapes[k] = transform(w, lorentz, variance);
        for (std::size_t corner = 0; corner < corners; corner++) {
            const double gamma = corner % 2 == 0 ? widths.lorentz_min : widths.lorentz_max,
                         own = square(corner < 2 ? widths.gauss_min : widths.gauss_max);
            lines[k][corner] =
                terms_at(w, reach, lorentz - gamma, own - variance, shapes[k], transform(w, gamma, own), orders);
        }
    }
    SeriesErrors worst{};
    for (int step = 0; step <= near_steps + far_steps; step++) {
        const double distance =
            near_step * std::min(step, near_steps) * std::pow(far_ratio, std::max(step - near_steps, 0));
        const double turn_re = std::cos(spacing * distance * width), turn_im = std::sin(spacing * distance * width);
        std::array<Terms, corners> sums{};
        double shape = 0, re = 1, im = 0;
        for (std::size_t k = 0; k < count; k++) {
            for (std::size_t corner = 0; corner < corners; corner++)
                for (std::size_t part = 0; part < sums[0].size(); part += 2)
                    sums[corner][part] += re * lines[k][corner][part],
                        sums[corner][part + 1] += im * lines[k][corner][part + 1];
            shape += re * shapes[k];
            re = re * turn_re - std::exchange(im, im * turn_re + re * turn_im) * turn_im;
        }
        double least = HUGE_VAL;
        for (const Terms &sum : sums) least = std::min(least, sum[0] - std::abs(sum[1]));
        if (!(least > least_wing * period)) return unknown;
        worst.of_stray = std::max(worst.of_stray, margin * shape / least);
        for (const Terms &sum : sums)
            for (std::size_t k = 0; k < orders.size(); k++)
                worst.of_orders[k] = std::max(worst.of_orders[k],
                                              margin * (std::abs(sum[2 * k + 2]) + std::abs(sum[2 * k + 3])) / least);
    }
    return worst;
}

} // namespace trifid
