// Batched FFTs through clFFT.
#pragma once

#include "backends/opencl/device.hpp"

namespace trifid::opencl {

class Fft final : public FftPlan {
public:
    Fft(const FftShape &shape, cl_context context, cl_command_queue queue);
    ~Fft() override;
    void run(cl_mem data, FftDirection direction);

private:
    cl_command_queue queue_;
    std::size_t plan_ = 0; ///< a clfftPlanHandle
};

} // namespace trifid::opencl
