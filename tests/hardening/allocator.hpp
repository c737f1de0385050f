// This program's allocator, which can be made to refuse.
#pragma once

#include <cstddef>

namespace allocator {

/// As support::Saboteur has them. It counts `new`, and Trifid's own calls of the C library's and FFTW's allocators.
long fail_call(long after);
std::size_t live_objects();

/// The bytes that have been asked for, whether or not they were freed.
std::size_t bytes_asked();

} // namespace allocator
