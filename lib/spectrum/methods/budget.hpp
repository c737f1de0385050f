// Shares the tolerance among the sources of error. doc/method.md derives each figure.
#pragma once

#include <utility>

#include "backends/kernel_table.hpp"

namespace trifid {

/// Below this fraction of a spectrum's peak, the contract bounds the absolute error and not the relative one.
constexpr double contract_floor = 1e-15;

/// Tighter tolerances than this are computed in double precision.
constexpr double tightest_float_tolerance = 3.5e-4;
/// The tightest that the methods are calibrated for.
constexpr double finest_tolerance = 1e-6;
/// Of the tolerance: for the errors that do not shrink with the local value, and for rounding in a line's own values.
constexpr double floor_share = 0.6, rounding_share = 0.1;
constexpr double float_rounding = 0x1p-24;

struct Budget {
    double tolerance;
    Precision precision;
    int matrix_order;
    double opening;      ///< a tree node stands for its lines beyond this many radii
    double wing_opening; ///< the same for a tile's correction, whose images may be far above the spectrum
    double convergence;  ///< how far a line may lie from its cell and class, over the effective width
    double gauss_reach;  ///< sigma counts this much more than gamma in that width
    double band_decay;   ///< e-foldings of the narrowest line's transform at a tile's highest frequency
    bool has_slopes = false;
};

Budget make_budget(double tolerance, Precision precision, bool with_slopes = false);

/// The error in a tile that does not shrink with the local value, over the peak of its samples and over their RMS.
std::pair<double, double> tile_floor(const Budget &budget);

} // namespace trifid
