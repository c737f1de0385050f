// The constant tables that the matrix method's kernels read.
#pragma once

#include <vector>

#include "runtime/kernel_types.hpp"

namespace trifid {

/// The rows that matrix_transform reads. Its filter undoes the smoothing of the B-spline of this order.
std::vector<double> transform_table(int spline_order);

/// [k][j]: Chebyshev polynomial k at node j of `nodes`.
std::vector<double> chebyshev_cosines(int nodes);

/// Terms whose weighted sum equals the sum of a wing over every whole number of periods but zero, to 1e-10.
std::vector<Float64::image_term> image_terms();

} // namespace trifid
