// The host processor: what it is, and which build of the kernels it runs.
#pragma once

#include "backends/backend.hpp"
#include "backends/cpu/kernels.hpp"

namespace trifid::cpu {

struct InstructionSet {
    const char *name;
    const CompiledKernel *float32, *float64;
    std::vector<std::string> flags = {}; ///< that make a compiler use it
};

/// The widest that the processor has, or the one that TRIFID_CPU_ISA names.
InstructionSet choose_instruction_set();

Survey survey();

} // namespace trifid::cpu
