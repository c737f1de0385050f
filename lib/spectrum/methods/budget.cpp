// Shares the tolerance among the sources of error. doc/method.md derives each figure.
#include "spectrum/methods/budget.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/kernel_types.hpp"

namespace trifid {
namespace {

constexpr double truncation_share = 0.3; // for a series: a node's or a cell's

constexpr double smallest_opening = 2.5; // which the radius of a leaf counts on

// Over the tolerance and a tile's peak: what series and splines leave in Gaussian tails, and the band limit leaves.
constexpr double tail_error = 1e-4, band_error = 5e-5;

template <class Types> Budget budget_for(double tolerance, Precision precision, double gauss_reach)
{
    const double share = truncation_share * tolerance;
    // A node's remainder, for a line on its rim, is (order + 1) / opening^order of the wing, and at most twice that.
    const int order = Types::TREE_ORDER;
    const double opening = std::max(smallest_opening, std::pow(2 * (order + 1) / share, 1.0 / order));
    const int matrix_order = Types::MATRIX_ORDER;
    return {tolerance,    precision,
            matrix_order, opening,
            2 * opening,  0.98 * std::pow(share, 1.0 / matrix_order),
            gauss_reach,  -std::log(band_error * tolerance)};
}

} // namespace

Budget make_budget(double tolerance, Precision precision, bool with_slopes)
{
    Budget budget = precision == Precision::float32 ? budget_for<Float32>(tolerance, precision, 1.5)
                                                    : budget_for<Float64>(tolerance, precision, 1.88);
    if (!with_slopes) return budget;
    // The slope of a Lorentzian's remainder is order * q^(order - 1). A Gaussian's is small enough as it is. Slopes are
    // judged by their peak, beside which a tile's floor is nothing, so the series may have its share too.
    const double order = budget.matrix_order;
    const double convergence = std::pow((truncation_share + floor_share) * tolerance / order, 1 / (order - 1));
    budget.gauss_reach *= budget.convergence / convergence;
    budget.convergence = convergence;
    budget.has_slopes = true;
    return budget;
}

std::pair<double, double> tile_floor(const Budget &budget)
{
    const double rounding = budget.precision == Precision::float32 ? float_rounding : 0x1p-53;
    return {(tail_error + band_error) * budget.tolerance + 3 * rounding, 8 * rounding};
}

} // namespace trifid
