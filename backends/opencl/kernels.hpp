// Builds a kernel from its source, or from the binary that an earlier build left on disk.
#pragma once

#include "backends/opencl/device.hpp"

namespace trifid::opencl {

struct CompiledKernel final : Program {
    /// `source` includes no other file.
    CompiledKernel(const Context &context, const Signature &of, const std::string &source, Precision precision,
                   const std::string &prefix = "");

    Handle<cl_kernel, clReleaseKernel> kernel;
    std::size_t largest_group = 0;
};

} // namespace trifid::opencl
