// The bit patterns that stand in for an element that nothing wrote. As reals they are NaNs, whose marks survive sums.
#pragma once

#include "dialect_inspector.h"

namespace trifid::check {

/// Fills `value` with a pattern that differs from those with neighbouring serial numbers.
void poison(const tf_access &access, unsigned serial);

/// Whether `value` was evidently computed from the pattern in `before`, as by `+=`.
bool derives_from_poison(const tf_access &access);

/// Whether `value` holds a NaN other than these patterns.
bool holds_nan(const tf_access &access);

} // namespace trifid::check
