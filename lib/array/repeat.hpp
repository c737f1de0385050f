// Repeats an array's elements and the array itself, and sums a gradient back over the copies.
#pragma once

#include "array/array.hpp"

namespace trifid {

/// On each axis, each element stands `inner` times in a row, and the whole of that `outer` times.
Array repeated(const Array &array, const Shape &inner, const Shape &outer);

/// The adjoint of that: each element gathers the sum of its copies.
Array repeat_gradient(const Array &gradient, const Shape &inner, const Shape &outer);

} // namespace trifid
