// A modelled star field, to try convolution on.
#pragma once

#include "array/array.hpp"

namespace trifid {

Array example_field(std::int64_t width, std::int64_t height, std::uint64_t seed);

} // namespace trifid
