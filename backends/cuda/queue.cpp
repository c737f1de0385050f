// The CUDA backend: one stream on one GPU, through the statically linked runtime.
#include <algorithm>

#include "backends/cuda/compiler.hpp"
#include "backends/cuda/device.hpp"
#include "backends/cuda/fft.hpp"
#include "backends/cuda/kernels.hpp"
#include "backends/staging.hpp"

namespace trifid::cuda {
namespace {

struct DeviceMemory final : Memory {
    DeviceMemory(int on, std::size_t bytes) : device(on) { check(cudaMalloc(&address, bytes), "cudaMalloc"); }
    /// Another library's, which may reuse it as soon as this is gone.
    DeviceMemory(int on, void *borrowed) : device(on), address(borrowed), is_owned(false) {}
    ~DeviceMemory() override
    {
        release_on(device,
                   [this] { is_owned ? cudaFree(address) : cudaDeviceSynchronize(); }); // both wait for its work
    }
    int device;
    void *address = nullptr;
    bool is_owned = true;
};

void *const &address_of(const Memory &memory)
{
    return static_cast<const DeviceMemory &>(memory).address;
}

struct StreamEvent final : Event {
    explicit StreamEvent(int on) : device(on) { check(cudaEventCreate(&event), "cudaEventCreate"); }
    ~StreamEvent() override
    {
        release_on(device, [this] { cudaEventDestroy(event); });
    }
    int device;
    cudaEvent_t event = nullptr;
};

/// Host memory that a copy can read at any time. From other memory, the runtime may first wait for the stream.
struct PinnedMemory final : Resource {
    PinnedMemory(int on, std::size_t bytes) : device(on)
    {
        const CurrentDevice current(device);
        check(cudaMallocHost(&address, bytes), "cudaMallocHost");
    }
    ~PinnedMemory() override
    {
        release_on(device, [this] { cudaFreeHost(address); });
    }
    int device;
    void *address = nullptr;
};

class StreamQueue final : public Queue {
public:
    explicit StreamQueue(int device)
        : device_(device), pinned_(device, Staging::bytes), staging_(static_cast<std::byte *>(pinned_.address))
    {
        const CurrentDevice current(device_);
        cudaFuncAttributes attributes{}; // fails here, and not mid-run, if the build has no code for this GPU
        check(cudaFuncGetAttributes(&attributes, float32_kernels()[0]), "cudaFuncGetAttributes");
        check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
    }

    ~StreamQueue() override
    {
        release_on(device_, [this] {
            cudaStreamSynchronize(stream_); // a copy may still be reading the pinned memory
            cudaStreamDestroy(stream_);
        });
    }

    std::unique_ptr<Memory> allocate(std::size_t bytes) override
    {
        const CurrentDevice current(device_);
        return std::make_unique<DeviceMemory>(device_, bytes);
    }

    std::byte *address(const Memory &memory) override { return static_cast<std::byte *>(address_of(memory)); }

    /// Its owner may still be writing it on any stream.
    std::unique_ptr<Memory> adopt(std::byte *address) override
    {
        const CurrentDevice current(device_);
        cudaPointerAttributes attributes{};
        check(cudaPointerGetAttributes(&attributes, address), "cudaPointerGetAttributes");
        if (attributes.type != cudaMemoryTypeManaged &&
            (attributes.type != cudaMemoryTypeDevice || attributes.device != device_))
            return nullptr;
        check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
        return std::make_unique<DeviceMemory>(device_, address);
    }

    /// What is not staged is waited for, since a caller's memory may be pinned, and so be read after the call.
    void upload(Memory &to, std::span<const std::byte> from) override
    {
        const CurrentDevice current(device_);
        const std::byte *staged = staging_.hold(from);
        check(cudaMemcpyAsync(address_of(to), staged != nullptr ? staged : from.data(), from.size(),
                              cudaMemcpyHostToDevice, stream_),
              "cudaMemcpyAsync");
        if (staged == nullptr) wait();
    }

    void download(std::span<std::byte> to, const Memory &from) override
    {
        const CurrentDevice current(device_);
        check(cudaMemcpyAsync(to.data(), address_of(from), to.size(), cudaMemcpyDeviceToHost, stream_),
              "cudaMemcpyAsync");
        wait();
    }

    void fill_zero(Memory &memory, std::size_t offset, std::size_t bytes) override
    {
        const CurrentDevice current(device_);
        check(cudaMemsetAsync(static_cast<std::byte *>(address_of(memory)) + offset, 0, bytes, stream_),
              "cudaMemsetAsync");
    }

    std::unique_ptr<Program> compile(const ProgramSource &source) override
    {
        const CurrentDevice current(device_);
        return std::make_unique<Module>(source, device_, stream_);
    }

    void launch(const Launch &launch) override
    {
        check_gpu_limits(launch);
        std::vector<void *> arguments;
        for (const Argument &argument : launch.arguments)
            arguments.push_back(
                const_cast<void *>(argument.buffer != nullptr ? &address_of(*argument.buffer) : argument.value));
        const dim3 groups(static_cast<unsigned>(launch.groups[0]), static_cast<unsigned>(launch.groups[1]),
                          static_cast<unsigned>(launch.groups[2]));
        const CurrentDevice current(device_);
        if (launch.program != nullptr) {
            static_cast<const Module *>(launch.program)->launch(groups, launch.items, arguments.data());
            return;
        }
        const void *kernel =
            (launch.precision == Precision::float32 ? float32_kernels()
                                                    : float64_kernels())[static_cast<int>(launch.kernel)];
        const dim3 threads(static_cast<unsigned>(threads_for(launch)));
        check(cudaLaunchKernel(kernel, groups, threads, arguments.data(), 0, stream_), source_of(launch.kernel).name);
    }

    std::string fft_absence() override { return cuda::fft_absence(); }

    /// cufftPlanMany counts in ints.
    bool has_fft(const FftShape &shape) override { return shape.length <= INT32_MAX / shape.batch; }

    std::unique_ptr<FftPlan> plan_fft(const FftShape &shape) override
    {
        const CurrentDevice current(device_);
        return std::make_unique<Fft>(shape, device_, stream_);
    }

    void run_fft(FftPlan &plan, Memory &data, FftDirection direction) override
    {
        const CurrentDevice current(device_);
        static_cast<Fft &>(plan).run(address_of(data), direction);
    }

    std::unique_ptr<Event> record() override
    {
        const CurrentDevice current(device_);
        auto marker = std::make_unique<StreamEvent>(device_);
        check(cudaEventRecord(marker->event, stream_), "cudaEventRecord");
        return marker;
    }

    double seconds_between(const Event &start, const Event &stop) override
    {
        const CurrentDevice current(device_);
        cudaEvent_t from = static_cast<const StreamEvent &>(start).event,
                    to = static_cast<const StreamEvent &>(stop).event;
        float milliseconds = 0;
        check(cudaEventSynchronize(to), "cudaEventSynchronize");
        check(cudaEventElapsedTime(&milliseconds, from, to), "cudaEventElapsedTime");
        return 1e-3 * milliseconds;
    }

    void wait() override
    {
        const CurrentDevice current(device_);
        check(cudaStreamSynchronize(stream_), "cudaStreamSynchronize");
        staging_.clear();
    }

    std::unique_ptr<Queue> sibling() override { return std::make_unique<StreamQueue>(device_); }

private:
    int device_;
    PinnedMemory pinned_;
    Staging staging_;
    cudaStream_t stream_ = nullptr;
};

} // namespace
} // namespace trifid::cuda

trifid::Backend trifid::cuda_backend()
{
    return {"cuda", cuda::survey,
            [](int index) -> std::unique_ptr<Queue> { return std::make_unique<cuda::StreamQueue>(index); }, true};
}
