// The calls that Trifid makes to the CUDA runtime, against its real header.
#include <cuda_runtime_api.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "backends/cuda/kernels.hpp"
#include "backends/kernel_table.hpp"
#include "tests/emulator/emulator.hpp"

struct CUevent_st {
    std::optional<std::chrono::steady_clock::time_point> time;
    CUstream_st *stream = nullptr;
    std::size_t copies = 0; ///< that its stream had been given
};

/// A copy from or to pinned memory may happen at any time until it is waited for. So its source must not change until
/// then, and its bytes arrive only then.
struct CUstream_st {
    struct Copy {
        char *pinned;
        std::string bytes;
        bool is_download;
    };
    std::deque<Copy> unfinished;
    std::size_t finished = 0;
    bool is_busy = false;
};

namespace emulator {
namespace {

constexpr std::size_t device_bytes = std::size_t{2} << 30;

/// Its bytes end just before a page that is never readable.
struct Allocation {
    char *pages;
    std::size_t usable, bytes;
};

/// So that a test of the program can make its device fail.
long first_failure()
{
    const char *calls = std::getenv("TRIFID_EMULATOR_FAILS_AFTER");
    return calls != nullptr ? std::strtol(calls, nullptr, 10) : -1;
}

struct State {
    std::recursive_mutex mutex;
    std::map<const char *, Allocation> allocations;
    std::map<const char *, std::vector<char>> pinned;
    std::set<const void *> events, streams;
    std::map<const void *, Caller> callers;
    Counters counters{};
    long calls_before_failure = first_failure();
};

State &state()
{
    static State &only = *new State; // outlives every static that frees a buffer
    return only;
}

std::size_t page_bytes()
{
    return static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

const Allocation *allocation_holding(const void *address, std::size_t bytes)
{
    const char *first = static_cast<const char *>(address);
    auto after = state().allocations.upper_bound(first);
    if (after == state().allocations.begin()) return nullptr;
    --after;
    return first + bytes <= after->first + after->second.bytes ? &after->second : nullptr;
}

/// One call to the runtime, which fail_call may have doomed.
template <class Body> cudaError_t call(Body body, cudaError_t failure = cudaErrorUnknown)
{
    const std::lock_guard lock(state().mutex);
    if (call_fails()) return failure;
    return body();
}

template <class Work> cudaError_t touch(const void *address, std::size_t bytes, cudaStream_t stream, Work work)
{
    const Allocation *allocation = allocation_holding(address, bytes);
    if (allocation == nullptr) return cudaErrorInvalidValue;
    if (!is_stream(stream)) return cudaErrorInvalidResourceHandle;
    mprotect(allocation->pages, allocation->usable, PROT_READ | PROT_WRITE);
    work();
    mprotect(allocation->pages, allocation->usable, PROT_NONE);
    return cudaSuccess;
}

template <class Object> cudaError_t create(std::set<const void *> &live, Object **made)
{
    return call([&] {
        live.insert(*made = new Object);
        return cudaSuccess;
    });
}

template <class Object> cudaError_t destroy(std::set<const void *> &live, Object *object)
{
    const std::lock_guard lock(state().mutex);
    if (live.erase(object) == 0) return cudaErrorInvalidResourceHandle;
    delete object;
    return cudaSuccess;
}

bool is_pinned(const char *address)
{
    auto after = state().pinned.upper_bound(address);
    if (after == state().pinned.begin()) return false;
    --after;
    return address < after->first + after->second.size();
}

/// Until the stream has finished that many.
cudaError_t finish_copies(cudaStream_t stream, std::size_t count)
{
    for (; stream->finished < count; stream->finished++) {
        const CUstream_st::Copy copy = std::move(stream->unfinished.front());
        stream->unfinished.pop_front();
        if (copy.is_download && is_pinned(copy.pinned)) std::ranges::copy(copy.bytes, copy.pinned);
        if (!is_pinned(copy.pinned) || std::memcmp(copy.pinned, copy.bytes.data(), copy.bytes.size()) != 0)
            return cudaErrorIllegalAddress;
    }
    return cudaSuccess;
}

template <class Use> void for_each_stream(Use use)
{
    for (const void *stream : state().streams) use(*static_cast<CUstream_st *>(const_cast<void *>(stream)));
}

bool is_recorded(cudaEvent_t event)
{
    return state().events.contains(event) && event->time;
}

} // namespace

Counters counters()
{
    const std::lock_guard lock(state().mutex);
    Counters now = state().counters;
    now.live_allocations = state().allocations.size() + state().pinned.size();
    now.live_events = state().events.size();
    now.live_streams = state().streams.size();
    return now;
}

long fail_call(long after)
{
    const std::lock_guard lock(state().mutex);
    return std::exchange(state().calls_before_failure, after);
}

bool has_fault(const std::string &name)
{
    const char *fault = std::getenv("TRIFID_EMULATOR_FAULT");
    return fault != nullptr && fault == name;
}

bool call_fails()
{
    const std::lock_guard lock(state().mutex);
    if (state().calls_before_failure < 0) return false;
    return state().calls_before_failure-- == 0;
}

void on_device(const std::function<void()> &work)
{
    const std::lock_guard lock(state().mutex);
    for (const auto &[address, allocation] : state().allocations)
        mprotect(allocation.pages, allocation.usable, PROT_READ | PROT_WRITE);
    work();
    for (const auto &[address, allocation] : state().allocations)
        mprotect(allocation.pages, allocation.usable, PROT_NONE);
}

bool is_device_memory(const void *address, std::size_t bytes)
{
    return allocation_holding(address, bytes) != nullptr;
}

bool is_stream(const void *stream)
{
    const std::lock_guard lock(state().mutex);
    return state().streams.contains(stream);
}

Caller &caller_of(const void *kernel)
{
    return state().callers[kernel];
}

} // namespace emulator

using namespace emulator;

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version)
{
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device)
{
    *properties = {};
    std::strncpy(properties->name, "Emulated CUDA device", sizeof properties->name);
    properties->major = 9;
    properties->totalGlobalMem = device_bytes;
    const char *count = std::getenv("TRIFID_EMULATOR_MULTIPROCESSORS");
    properties->multiProcessorCount = count != nullptr ? std::stoi(count) : 132;
    return device == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device)
{
    // An H100's
    std::map<cudaDeviceAttr, int> known = {{cudaDevAttrComputeCapabilityMajor, 9},
                                           {cudaDevAttrClockRate, 1'980'000},
                                           {cudaDevAttrMemoryClockRate, 2'619'000},
                                           {cudaDevAttrGlobalMemoryBusWidth, 5120},
                                           {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2}};
    *value = known[attribute];
    return device == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaSetDevice(int device)
{
    return device == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaGetLastError()
{
    return cudaSuccess;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "cudaErrorMemoryAllocation" : "an emulated error";
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorLaunchFailure ? "the threads of a block reached different barriers"
                                           : "the emulated runtime refused";
}

cudaError_t cudaMalloc(void **address, size_t bytes)
{
    return call(
        [&] {
            if (bytes > device_bytes - state().counters.live_bytes || has_fault("full"))
                return cudaErrorMemoryAllocation;
            const std::size_t aligned = (bytes + 15) / 16 * 16,
                              usable = (aligned + page_bytes() - 1) / page_bytes() * page_bytes();
            auto *pages = static_cast<char *>(
                mmap(nullptr, usable + page_bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
            std::memset(pages, 0xFF, usable); // NaN, as new device memory may well hold
            mprotect(pages, usable + page_bytes(), PROT_NONE);
            *address = pages + usable - aligned;
            state().allocations[pages + usable - aligned] = {pages, usable, bytes};
            state().counters.live_bytes += bytes;
            state().counters.allocations++;
            return cudaSuccess;
        },
        cudaErrorMemoryAllocation);
}

cudaError_t cudaFree(void *address)
{
    const std::lock_guard lock(state().mutex);
    if (address == nullptr) return cudaSuccess;
    const auto freed = state().allocations.extract(static_cast<char *>(address));
    if (!freed) return cudaErrorInvalidValue;
    for_each_stream([](const CUstream_st &stream) { state().counters.early_frees += stream.is_busy ? 1 : 0; });
    munmap(freed.mapped().pages, freed.mapped().usable + page_bytes());
    state().counters.live_bytes -= freed.mapped().bytes;
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **address, size_t bytes)
{
    return call(
        [&] {
            std::vector<char> memory(bytes);
            char *first = memory.data();
            state().pinned[first] = std::move(memory);
            *address = first;
            return cudaSuccess;
        },
        cudaErrorMemoryAllocation);
}

cudaError_t cudaFreeHost(void *address)
{
    const std::lock_guard lock(state().mutex);
    return state().pinned.erase(static_cast<char *>(address)) == 1 ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *address)
{
    return call([&] {
        *attributes = {};
        for (const auto &[first, allocation] : state().allocations)
            if (address >= first && address < first + allocation.bytes) attributes->type = cudaMemoryTypeDevice;
        return cudaSuccess;
    });
}

cudaError_t cudaDeviceSynchronize()
{
    const std::lock_guard lock(state().mutex);
    for_each_stream([](CUstream_st &stream) { stream.is_busy = false; });
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream)
{
    return call([&] {
        if (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToHost) return cudaErrorInvalidMemcpyDirection;
        state().counters.uploaded_bytes += kind == cudaMemcpyHostToDevice ? bytes : 0;
        state().counters.downloaded_bytes += kind == cudaMemcpyDeviceToHost ? bytes : 0;
        state().counters.downloads += kind == cudaMemcpyDeviceToHost ? 1 : 0;
        return touch(kind == cudaMemcpyHostToDevice ? to : from, bytes, stream, [&] {
            const bool is_download = kind == cudaMemcpyDeviceToHost;
            char *host = static_cast<char *>(is_download ? to : const_cast<void *>(from));
            if (is_pinned(host))
                stream->unfinished.push_back({host, {static_cast<const char *>(from), bytes}, is_download});
            if (!is_pinned(host) || !is_download) std::memcpy(to, from, bytes);
            state().counters.pageable_bytes += is_pinned(host) ? 0 : bytes;
        });
    });
}

cudaError_t cudaMemsetAsync(void *address, int value, size_t bytes, cudaStream_t stream)
{
    return call([&] { return touch(address, bytes, stream, [&] { std::memset(address, value, bytes); }); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    if (flags != cudaStreamDefault) return cudaErrorNotSupported; // it would not wait for other libraries' arrays
    return create(state().streams, stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return destroy(state().streams, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return call([&] {
        if (!is_stream(stream)) return cudaErrorInvalidResourceHandle;
        state().counters.waits++;
        stream->is_busy = false;
        return finish_copies(stream, stream->finished + stream->unfinished.size());
    });
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return create(state().events, event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return destroy(state().events, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return call([&] {
        if (!state().events.contains(event) || !is_stream(stream)) return cudaErrorInvalidResourceHandle;
        *event = {std::chrono::steady_clock::now(), stream, stream->finished + stream->unfinished.size()};
        return cudaSuccess;
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return call([&] {
        return is_recorded(event) ? finish_copies(event->stream, event->copies) : cudaErrorInvalidResourceHandle;
    });
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t stop)
{
    return call([&] {
        if (!is_recorded(start) || !is_recorded(stop)) return cudaErrorInvalidResourceHandle;
        *milliseconds = std::chrono::duration<float, std::milli>(*stop->time - *start->time).count();
        return cudaSuccess;
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel)
{
    *attributes = {};
    return call([&] { return caller_of(kernel) != nullptr ? cudaSuccess : cudaErrorInvalidDeviceFunction; });
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t, cudaStream_t stream)
{
    return call([&] {
        const Caller caller = caller_of(kernel);
        if (caller == nullptr) return cudaErrorInvalidDeviceFunction;
        if (!is_stream(stream)) return cudaErrorInvalidResourceHandle;
        if (block.x == 0 || block.x > 1024 || block.y != 1 || block.z != 1 || grid.x == 0 || grid.x > 0x7FFFFFFF ||
            grid.y == 0 || grid.y > 65535 || grid.z == 0 || grid.z > 65535)
            return cudaErrorInvalidConfiguration;
        bool in_step = stream->is_busy = true;
        state().counters.launches++;
        state().counters.float64_launches +=
            std::count(trifid::cuda::float64_kernels(),
                       trifid::cuda::float64_kernels() + std::size(trifid::kernel_sources), kernel);
        blockDim = {block.x, 1, 1};
        on_device([&] {
            // Blocks run last to first, and threads in either order, so that nothing can lean on an order.
            for (std::size_t at = std::size_t{grid.x} * grid.y * grid.z; at-- > 0 && in_step;) {
                blockIdx = {static_cast<unsigned>(at % grid.x), static_cast<unsigned>(at / grid.x % grid.y),
                            static_cast<unsigned>(at / grid.x / grid.y)};
                in_step =
                    run_block(block.x, (at + state().counters.launches) % 2 == 0, [&] { caller(kernel, arguments); });
            }
        });
        return in_step ? cudaSuccess : cudaErrorLaunchFailure;
    });
}
