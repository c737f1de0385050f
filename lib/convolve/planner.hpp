// Chooses a convolution's method by cost, and the boxes and tiles that it works in.
#pragma once

#include "convolve/problem.hpp"
#include "runtime/device.hpp"

namespace trifid {

/// One-dimensional kernels whose product is the scaled taps. All but the last have magnitudes that sum to 1.
struct Factor {
    int axis;
    std::vector<double> values;
};

struct Strategy {
    trifid_convolve_method method; ///< direct, separable or FFT
    Size3 box;                     ///< the outputs that are computed together
    Size3 unit;                    ///< cutting the image at multiples of this wastes nothing
    std::vector<Factor> factors;   ///< if it is separable
    Size3 tile = {1, 1, 1};        ///< if it is by FFT
    /// Estimated seconds a pixel, on two CPU cores. Only their ratios are used on other devices.
    double direct_cost = 0, fourier_cost = 0;
};

/// Of a float64 FFT, against one in float32.
constexpr double wide_fourier_cost = 1.8;

Strategy choose_strategy(const ConvolveProblem &problem, Device &device);
double estimate_cpu_seconds(const ConvolveProblem &problem);

/// Limits on a box together with its margin, in pixels.
struct BoxBudget {
    std::int64_t preferred; ///< it is passed if a smaller box would be mostly margin
    std::int64_t limit;     ///< it is passed only by a box of one unit
    std::int64_t row_cost;  ///< of starting a row, in pixels
};

/// Halves `size`, in whole units, along whichever axis adds the least margin, until it fits.
Size3 fit_box(const Size3 &size, const Size3 &taps, const Size3 &unit, const BoxBudget &budget);

} // namespace trifid
