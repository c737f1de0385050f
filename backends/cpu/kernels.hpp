// The tables through which the CPU backend calls the kernels: one for each instruction set and precision.
#pragma once

#include <cstddef>

namespace trifid::cpu {

/// Each argument is the address of a value, or of a buffer's address; for the check device, of its tf_region.
using RunGroup = void (*)(const long long *group, const void *const *arguments);

struct CompiledKernel {
    RunGroup run;
    std::size_t parameters;
    const std::size_t *parameter_bytes; ///< zero for a buffer
};

// Only the tables that this architecture builds are defined.
extern const CompiledKernel baseline_float32[], baseline_float64[];
extern const CompiledKernel avx2_float32[], avx2_float64[];
extern const CompiledKernel avx512_float32[], avx512_float64[];
extern const CompiledKernel checked_float32[], checked_float64[];

} // namespace trifid::cpu
