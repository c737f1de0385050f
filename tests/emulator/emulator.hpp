// A test double of a CUDA device. It runs the real host code and the kernels' CUDA spelling on the CPU, and is strict
// about what a GPU is strict about. It says nothing of nvcc's code, warps, real asynchrony, cuFFT itself or speed.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace emulator {

struct Counters {
    std::size_t live_allocations, live_bytes, live_events, live_streams, uploaded_bytes, downloaded_bytes;
    std::size_t allocations, downloads, launches, float64_launches, waits;
    std::size_t pageable_bytes, early_frees; ///< the second are those made while a stream may be at work
};

Counters counters();

/// Makes one later call to the runtime fail: the next, given 0. A negative number clears it. Returns the last
/// countdown, which is negative if it ran out.
long fail_call(long after);
/// Whether TRIFID_EMULATOR_FAULT is this. With "full", no memory is left. With "plan", cuFFT cannot plan; with "wrong",
/// its transforms are 1% too large; with "late", those after a plan's first two are; with "rough", floats keep 19 bits.
bool has_fault(const std::string &name);
/// Counts one call, and says whether it is that one.
bool call_fails();

/// Runs `work` with device memory readable. At all other times, touching it is a segmentation fault.
void on_device(const std::function<void()> &work);
/// Whether these bytes lie within one allocation. Only for use inside on_device.
bool is_device_memory(const void *address, std::size_t bytes);
bool is_stream(const void *stream);

struct Index {
    unsigned x, y, z;
};

/// Runs one block's threads, each up to its next barrier in turn. False if they do not all reach the same barriers.
bool run_block(unsigned threads, bool backwards, const std::function<void()> &body);
void barrier();

/// Null unless it is a kernel's address. Otherwise it calls the kernel with arguments as cudaLaunchKernel takes them.
using Caller = void (*)(const void *kernel, void **arguments);
Caller &caller_of(const void *kernel);

} // namespace emulator

// CUDA's own names.
extern emulator::Index threadIdx, blockIdx, blockDim;
