// Fourier transforms of an array's last axes, of any length, laid out and scaled as NumPy's are.
#pragma once

#include "array/array.hpp"

namespace trifid {

/// `length` is the last axis's after TRIFID_FFT_REAL_INVERSE, or 0 for the even one.
Array transformed(const Array &array, trifid_fft_kind kind, int axes, std::int64_t length);

} // namespace trifid
