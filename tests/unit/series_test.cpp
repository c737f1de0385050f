// The rules for a cell's series, against its true remainder: Taylor's series of libcerf's Faddeeva function.
#include <complex>
#include <numbers>

#include "spectrum/methods/series_errors.hpp"
#include "spectrum/methods/width_classes.hpp"
#include "tests/support/random_lines.hpp"
#include "tests/support/testing.hpp"

extern "C" double voigt(double x, double sigma, double gamma); // cerf.h needs C's complex types
extern "C" double re_w_of_z(double x, double y);
extern "C" double im_w_of_z(double x, double y);

namespace trifid {
namespace {

struct Shape {
    double centre, gamma, sigma;

    [[nodiscard]] double at(double x) const { return voigt(x - centre, sigma, gamma); }
};

/// The line's profile at x from its first moments about `about`. The recurrence for the derivatives holds near the
/// core.
double series(const Shape &line, const Shape &about, int moments, double x)
{
    using Complex = std::complex<double>;
    const double unit = std::numbers::sqrt2 * about.sigma,
                 variance = (square(line.sigma) - square(about.sigma)) / square(unit);
    const Complex z(x / unit, about.gamma / unit), offset(-line.centre / unit, (line.gamma - about.gamma) / unit);
    Complex term(re_w_of_z(z.real(), z.imag()), im_w_of_z(z.real(), z.imag())), before(0, -std::numbers::inv_sqrtpi);
    Complex moment = 1, last = 0, sum = 0;
    for (int n = 0; n < moments; n++) {
        sum += moment * term;
        before = std::exchange(term, -2.0 * (z * term + before) / (n + 1.0));
        last = std::exchange(moment, offset * moment + n * variance * last);
    }
    return sum.real() * std::numbers::inv_sqrtpi / unit;
}

std::vector<Shape> lines_within(const Widths &widths, double reach)
{
    std::vector<Shape> lines;
    for (const double centre : {-1.0, -0.4, 0.0, 0.7, 1.0})
        for (const double lorentz : {0.0, 0.4, 1.0})
            for (const double gauss : {0.0, 0.6, 1.0})
                lines.push_back({centre * reach, std::lerp(widths.lorentz_min, widths.lorentz_max, lorentz),
                                 std::lerp(widths.gauss_min, widths.gauss_max, gauss)});
    return lines;
}

Shape shape_of(const WidthClass &widths)
{
    return {0, widths.lorentz, std::sqrt(widths.variance)};
}

TEST(Series, OneClassKeepsItsShareOfTheToleranceAtTheWidestCellThatItServes)
{
    oracle::Random random(1);
    int served = 0;
    for (int trial = 0; trial < 60; trial++) {
        const double tolerance = trial % 3 == 0   ? 1e-2
                                 : trial % 3 == 1 ? 3.5e-4
                                                  : 1e-6,
                     gamma = random.log_uniform(1e-5, 3);
        const Budget budget = make_budget(tolerance, trial % 3 == 2 ? Precision::float64 : Precision::float32);
        const Widths widths = {gamma, gamma * random.uniform(1, 2.5), 1, random.uniform(1, 1.04)};
        double reach = 5;
        while (reach > 0.01 && !one_class_serves(budget, widths, reach)) reach *= 0.98;
        if (reach <= 0.01) continue;
        served++;
        for (const Shape &line : lines_within(widths, reach))
            for (int step = -28; step <= 28; step++)
                ASSERT_NEAR(series(line, shape_of(lone_class(widths)), budget.matrix_order, step / 4.0),
                            line.at(step / 4.0), tolerance * (0.3 * line.at(step / 4.0) + 1e-4 * line.at(line.centre)))
                    << trial;
    }
    EXPECT_GT(served, 45);
}

TEST(Series, TheErrorOfAFewMomentsIsBoundedClosely)
{
    for (const double gamma : {1e-4, 0.04, 0.4, 2.0}) {
        const Widths widths = {gamma, 2 * gamma, 1, 1.02};
        const Shape about = shape_of(lone_class(widths));
        const SeriesOrders orders = {1, 4, 7};
        const std::vector<Shape> lines = lines_within(widths, 0.55);
        const SeriesErrors bounds = series_errors(widths, 0.55, about.gamma, square(about.sigma), orders);
        for (std::size_t k = 0; k < orders.size(); k++) {
            double worst = 0;
            for (int step = -90; step <= 90; step++) {
                const double x = step / 10.0;
                double least = HUGE_VAL, error = 0;
                for (const Shape &line : lines) {
                    least = std::min(least, line.at(x));
                    error = std::max(error, std::abs(series(line, about, orders[k], x) - line.at(x)));
                }
                worst = std::max(worst, error / least);
            }
            EXPECT_GE(bounds.of_orders[k], worst) << gamma << ", " << orders[k];
            EXPECT_LE(bounds.of_orders[k], 1.4 * worst) << gamma << ", " << orders[k];
        }
    }
    EXPECT_EQ(series_errors({0, 1e-3, 1, 1}, 0.5, 5e-4, 1, {1, 4, 7}).of_orders[2], HUGE_VAL);
}

} // namespace
} // namespace trifid
