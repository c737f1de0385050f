// Views of an array, which share its elements.
#pragma once

#include <span>

#include "array/array.hpp"

namespace trifid {

/// An axis's number from 0. A negative one counts from the end.
int axis_of(const Array &array, int axis);
/// For each of its axes, whether it is one of these. Throws if one is there twice.
std::vector<bool> mark_axes(const Array &array, std::span<const int> axes);

/// As Python's start:stop:step.
Array sliced(const Array &array, int axis, std::int64_t start, std::int64_t stop, std::int64_t step = 1);
/// Axis k of the view is axis order[k] of the array.
Array transposed(const Array &array, std::span<const int> order);
Array with_axes_swapped(const Array &array, int one, int other);
/// Throws if only a copy could have that shape.
Array reshaped(const Array &array, const Shape &shape);

/// For a complex array: the real parts, given 0, or the imaginary, given 1.
Array part_of(const Array &array, int part);
/// A complex array as real, with a last axis of 2.
Array parts_of(const Array &array);

} // namespace trifid
