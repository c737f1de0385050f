// The tables through which the CUDA backend launches the kernels: one for each precision.
#pragma once

#include "backends/signature.hpp"

namespace trifid::cuda {

struct CompiledKernel {
    const void *function; ///< as cudaLaunchKernel takes it
    Signature signature;
};

const CompiledKernel *float32_kernels();
const CompiledKernel *float64_kernels();

} // namespace trifid::cuda
