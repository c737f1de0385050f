// Batched FFTs on the host, through FFTW.
#pragma once

#include "backends/backend.hpp"

namespace trifid::cpu {

class Fft : public FftPlan {
public:
    /// `data` is aligned to 64 bytes.
    virtual void run(void *data, FftDirection direction) const = 0;
};

std::unique_ptr<Fft> plan_fft(const FftShape &shape);

} // namespace trifid::cpu
