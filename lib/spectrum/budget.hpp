// Shares the tolerance among the sources of error. doc/method.md derives each figure.
#pragma once

#include "backends/kernel_table.hpp"

namespace trifid {

/// Below this fraction of a spectrum's peak, the contract bounds the absolute error and not the relative one.
constexpr double contract_floor = 1e-3;

/// Tighter tolerances than this are computed in double precision.
constexpr double tightest_float_tolerance = 5e-4;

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

/// The error in a tile that does not shrink with the local value, from the peak and RMS of its samples.
double tile_error(const Budget &budget, double peak, double rms);

/// How much of that a tile may have, given its least value and the spectrum's greatest.
double allowed_tile_error(const Budget &budget, double least, double spectrum_peak);

} // namespace trifid
