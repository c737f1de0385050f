// The constant tables that the matrix method's kernels read.
#include "spectrum/methods/matrix_tables.hpp"

#include <cmath>
#include <numbers>

#include "spectrum/methods/block_bounds.hpp"

namespace trifid {
namespace {

constexpr double pi = std::numbers::pi;

} // namespace

std::vector<double> transform_table(int spline_order)
{
    constexpr int outer = Float64::OUTER_POINTS, inner = Float64::INNER_POINTS, leg = tile_cells / outer,
                  rows = tile_cells / inner;
    std::vector<double> table(Float64::TRANSFORM_TABLE);
    const auto set_turn = [&](int at, double circles) {
        table[at] = std::cos(2 * pi * circles);
        table[at + tile_cells] = std::sin(2 * pi * circles);
    };
    for (int at = 0; at < tile_cells; at++) {
        const int row = at % rows, cycles = row / inner + row % inner * outer + at / rows * rows;
        const double frequency = static_cast<double>(cycles) / tile_cells,
                     angle = pi * frequency / 2; // two samples a cell
        table[Float64::FREQUENCIES + at] = frequency;
        // Each frequency but the first stands for its negative too.
        table[Float64::SPLINE_FILTER + at] =
            (cycles > 0 ? 2 * std::pow(angle / std::sin(angle), spline_order) : 1) / tile_cells;
        set_turn(Float64::HALF_TURNS + at, frequency / 2);
        const int outer_turns = at / leg * (at % leg), middle_turns = at / inner * (at % inner);
        set_turn(Float64::OUTER_TWIDDLES + at, -static_cast<double>(outer_turns) / tile_cells);
        if (at < leg) set_turn(Float64::MIDDLE_TWIDDLES + at, -static_cast<double>(middle_turns) / leg);
    }
    return table;
}

std::vector<double> chebyshev_cosines(int nodes)
{
    std::vector<double> cosines;
    for (int k = 0; k < nodes; k++)
        for (int j = 0; j < nodes; j++) cosines.push_back(std::cos(pi * k * (j + 0.5) / nodes));
    return cosines;
}

std::vector<Float64::image_term> image_terms()
{
    // A wing k periods away is u^2 times a smooth function of u = 1 / k. After the first image, these are the
    // six-point Gaussian rule for the measure with weight u^2 at u = 1/2, 1/3, ..., whose moments are zeta(n + 2) - 1.
    constexpr Float64::image_term one_side[] = {{1, 1},
                                                {2.000002641794251, 1.0000270514273568},
                                                {3.0046294349057712, 1.0243404238250174},
                                                {4.2098658232050599, 1.5684603600601854},
                                                {6.7690590413226381, 4.0853693889047674},
                                                {15.092448621826401, 15.991702772940549},
                                                {75.456533783238009, 191.29061152919737}};
    static_assert(2 * std::size(one_side) == Float64::IMAGE_TERMS);
    std::vector<Float64::image_term> terms;
    for (const Float64::image_term &term : one_side) terms.insert(terms.end(), {term, {-term.periods, term.weight}});
    return terms;
}

} // namespace trifid
