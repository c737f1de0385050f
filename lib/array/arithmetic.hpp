// Copies, conversions and arithmetic with broadcasting, by the built-in kernels.
#pragma once

#include "array/values.hpp"

namespace trifid {

/// Broadcasts and converts. The two may overlap.
void assign(const Array &to, const Value &from);
/// A whole copy.
Array converted(const Array &array, trifid_type type);
/// The array itself if it is whole, and else a copy.
Array whole(const Array &array);

/// `operation` is one of array/walk_types.h. Types are promoted as in NumPy 2.
Array combined(int operation, const Value &a, const Value &b, const Array *into = nullptr);

/// For a comparison of complex numbers.
[[noreturn]] void refuse_unordered();

} // namespace trifid
