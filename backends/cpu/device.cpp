// The host processor: what it is, and which build of the kernels it runs.
#include "config.h"

#include "backends/cpu/device.hpp"

#include <omp.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace trifid::cpu {
namespace {

/// Narrowest first.
std::vector<InstructionSet> supported_instruction_sets()
{
    std::vector<InstructionSet> sets;
#ifdef __aarch64__
    sets.push_back({"neon", baseline_float32, baseline_float64});
#elif defined TRIFID_WITH_BASELINE
    sets.push_back({"baseline", baseline_float32, baseline_float64});
#endif
#ifdef TRIFID_WITH_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        sets.push_back({"avx2", avx2_float32, avx2_float64, {"-mavx2", "-mfma"}});
#endif
#ifdef TRIFID_WITH_AVX512
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        sets.push_back({"avx512",
                        avx512_float32,
                        avx512_float64,
                        {"-mavx2", "-mfma", "-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl"}});
#endif
    if (sets.empty())
        throw BackendError(
            BackendError::Kind::failed,
            "this Trifid was built for a newer processor only; build it again, and configure --with-cpu-arch=all");
    return sets;
}

std::string processor_name()
{
    std::ifstream cpuinfo("/proc/cpuinfo");
    for (std::string line; std::getline(cpuinfo, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
    }
    return "host processor";
}

} // namespace

InstructionSet choose_instruction_set()
{
    const std::vector<InstructionSet> sets = supported_instruction_sets();
    const char *wanted = std::getenv("TRIFID_CPU_ISA");
    if (wanted == nullptr || *wanted == '\0') return sets.back();
    std::string names;
    for (const InstructionSet &set : sets) {
        if (std::string_view(wanted) == set.name) return set;
        names += std::string(" ") + set.name;
    }
    throw BackendError(BackendError::Kind::failed,
                       std::string("TRIFID_CPU_ISA is '") + wanted +
                           "', which this processor or this build cannot run; unset it, or use one of:" + names);
}

Survey survey()
{
    static const std::string name = processor_name();
    DeviceInfo info;
    info.name = name;
    info.kind = DeviceKind::cpu;
    info.compute_units = omp_get_max_threads();
    info.details = std::string(choose_instruction_set().name) + ", " + std::to_string(info.compute_units) +
                   (info.compute_units == 1 ? " thread" : " threads");
    info.memory_bytes =
        static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
    info.largest_buffer_bytes = info.memory_bytes;
    info.has_float64 = info.has_group_cache = info.shares_host_memory = true;
    info.group_threads = 1;
    return {{info}, {}};
}

} // namespace trifid::cpu
