// A device made of two, which run each kernel and FFT on the same input so that their outputs can be set side by side.
#include "runtime/lockstep.hpp"

namespace trifid {
namespace {

/// One of something on each device, the reference's first.
template <class Base> struct Both : Base {
    using Base::Base;
    std::unique_ptr<Base> on[2];
};

struct BothMemories final : Both<Memory> {
    std::size_t bytes = 0;
};

struct BothPlans final : FftPlan {
    explicit BothPlans(const FftShape &of) : shape(of) {}
    FftShape shape;
};

const BothMemories &both(const Memory &memory)
{
    return static_cast<const BothMemories &>(memory);
}

class LockstepQueue final : public Queue {
public:
    LockstepQueue(const DeviceEntry &reference, const DeviceEntry &other,
                  std::function<void(const StepOutput &)> observe)
        : devices_{Device(reference), Device(other)}, observe_(std::move(observe))
    {
    }

    /// Zeros, so that what no kernel writes is alike on both.
    std::unique_ptr<Memory> allocate(std::size_t bytes) override
    {
        auto memory = std::make_unique<BothMemories>();
        memory->bytes = bytes;
        for (const int side : {0, 1}) memory->on[side] = queue(side).allocate(bytes);
        fill_zero(*memory, 0, bytes);
        return memory;
    }

    void upload(Memory &to, std::span<const std::byte> from) override
    {
        for (const int side : {0, 1}) queue(side).upload(*both(to).on[side], from);
    }

    void download(std::span<std::byte> to, const Memory &from) override { queue(0).download(to, *both(from).on[0]); }

    void fill_zero(Memory &memory, std::size_t offset, std::size_t bytes) override
    {
        for (const int side : {0, 1}) queue(side).fill_zero(*both(memory).on[side], offset, bytes);
    }

    std::unique_ptr<Program> compile(const ProgramSource &source) override
    {
        auto program = std::make_unique<Both<Program>>(source.signature);
        for (const int side : {0, 1}) program->on[side] = queue(side).compile(source);
        return program;
    }

    void launch(const Launch &launch) override
    {
        const Signature &kernel = signature_of(launch);
        std::vector<Watched> outputs;
        for (std::size_t at = 0; at < kernel.parameters.size(); at++) {
            const Parameter &parameter = kernel.parameters[at];
            const Argument &argument = launch.arguments[at];
            // Each kind of device lays out a built-in kernel's scratch in its own way, and no later step reads it.
            const bool is_scratch = launch.program == nullptr && parameter.name == "scratch";
            if (parameter.is_written() && !is_scratch &&
                std::ranges::find(outputs, argument.buffer, &Watched::memory) == outputs.end())
                outputs.push_back({argument.buffer,
                                   {0,
                                    kernel.name,
                                    parameter.name,
                                    argument.holds != nullptr ? argument.holds : parameter.type,
                                    launch.precision,
                                    0,
                                    {},
                                    {}}});
        }
        step(outputs, [&](int side) {
            std::vector<Argument> arguments(launch.arguments.begin(), launch.arguments.end());
            for (Argument &argument : arguments)
                if (argument.buffer != nullptr) argument.buffer = both(*argument.buffer).on[side].get();
            Launch own = launch;
            own.arguments = arguments;
            if (launch.program != nullptr)
                own.program = static_cast<const Both<Program> *>(launch.program)->on[side].get();
            queue(side).launch(own);
        });
    }

    /// Each side chooses and checks an FFT for itself.
    bool has_fft(const FftShape &shape) override
    {
        return devices_[0].ffts().can_run(shape) && devices_[1].ffts().can_run(shape);
    }
    std::unique_ptr<FftPlan> plan_fft(FftLibrary /*library*/, const FftShape &shape) override
    {
        return std::make_unique<BothPlans>(shape);
    }

    void run_fft(FftPlan &plan, Memory &data, FftDirection direction) override
    {
        const auto &plans = static_cast<const BothPlans &>(plan);
        const char *name = direction == FftDirection::forward ? "forward_fft" : "inverse_fft";
        std::vector<Watched> outputs = {
            {&data, {0, name, "data", "tf_complex", plans.shape.precision, plans.shape.cells(), {}, {}}}};
        step(outputs, [&](int side) { devices_[side].transform(plans.shape, *both(data).on[side], direction); });
    }

    std::unique_ptr<Event> record() override { return queue(0).record(); }
    double seconds_between(const Event &start, const Event &stop) override
    {
        return queue(0).seconds_between(start, stop);
    }

    void wait() override
    {
        for (const int side : {0, 1}) queue(side).wait();
    }

private:
    struct Watched {
        const Memory *memory;
        StepOutput output;
    };

    Queue &queue(int side) { return devices_[side].queue(); }

    std::vector<std::byte> contents(const Memory &memory, int side)
    {
        std::vector<std::byte> bytes(both(memory).bytes);
        queue(side).download(bytes, *both(memory).on[side]);
        return bytes;
    }

    template <class Run> void step(std::vector<Watched> &outputs, Run run)
    {
        steps_++;
        for (const int side : {0, 1}) run(side);
        for (auto &[memory, output] : outputs) {
            const std::vector<std::byte> reference = contents(*memory, 0), other = contents(*memory, 1);
            if (reference != other) queue(1).upload(*both(*memory).on[1], reference);
            output.step = steps_;
            output.reference = reference;
            output.other = other;
            observe_(output);
        }
    }

    Device devices_[2];
    std::function<void(const StepOutput &)> observe_;
    std::size_t steps_ = 0;
};

} // namespace

std::shared_ptr<Device> open_in_lockstep(const DeviceEntry &reference, const DeviceEntry &other,
                                         std::function<void(const StepOutput &)> observe)
{
    DeviceEntry entry = reference;
    DeviceInfo &info = entry.info;
    entry.id = reference.id + "+" + other.id;
    info.name += " and " + other.info.name;
    info.details = "each kernel and FFT runs on both";
    info.kind = DeviceKind::other;
    info.memory_bytes = std::min(info.memory_bytes, other.info.memory_bytes);
    info.largest_buffer_bytes = std::min(info.largest_buffer_bytes, other.info.largest_buffer_bytes);
    info.has_float64 = info.has_float64 && other.info.has_float64;
    entry.backend.has_driver = reference.backend.has_driver || other.backend.has_driver;
    info.division_ulps = std::max(info.division_ulps, other.info.division_ulps);
    // Work is planned as for a GPU, in separate kernels.
    info.has_group_cache = info.shares_host_memory = false;
    info.group_threads = DeviceInfo().group_threads;
    if (other.info.peak.bytes > 0) info.peak = other.info.peak;
    return std::make_shared<Device>(std::move(entry),
                                    std::make_unique<LockstepQueue>(reference, other, std::move(observe)));
}

} // namespace trifid
