// Compiles a user's kernel with NVRTC, or finds it in the cache, and runs it through the driver.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "backends/backend.hpp"

namespace trifid::cuda {

/// A cubin for a GPU of this architecture, such as 90, or PTX if NVRTC does not know it. It needs no GPU.
std::string compile_image(const ProgramSource &source, int architecture);

/// Its device is current for each call.
class Module final : public Program {
public:
    Module(const ProgramSource &source, int device, cudaStream_t stream);
    ~Module() override;

    void launch(dim3 groups, int items, void **arguments) const;

private:
    int device_;
    cudaStream_t stream_;
    CUmodule module_ = nullptr;
    CUfunction function_ = nullptr;
    int most_threads_ = 0;
};

} // namespace trifid::cuda
