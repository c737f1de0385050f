// The check device, and its variant that stops at a NaN.
#pragma once

#include "backends/backend.hpp"

namespace trifid::check {

enum { plain_device, nan_device }; ///< their indices

std::uint64_t memory_bytes();

Survey survey();

} // namespace trifid::check
