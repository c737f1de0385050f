// Builds a kernel from the source embedded in the library, or from the binary that an earlier build left on disk.
#pragma once

#include "backends/opencl/device.hpp"

namespace trifid::opencl {

struct CompiledKernel {
    Handle<cl_kernel, clReleaseKernel> kernel;
    std::size_t largest_group;
};

CompiledKernel build_kernel(const Context &context, Kernel kernel, Precision precision);

} // namespace trifid::opencl
