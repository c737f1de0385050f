// The CPU backend: host memory, and OpenMP threads over a kernel's groups.
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "backends/cpu/clock.hpp"
#include "backends/cpu/compiler.hpp"
#include "backends/cpu/device.hpp"
#include "backends/cpu/fft.hpp"
#include "backends/cpu/subnormals.hpp"
#include "backends/pool.hpp"

namespace trifid::cpu {
namespace {

struct Free {
    void operator()(std::byte *address) const
    {
        if (is_owned) std::free(address);
    }
    bool is_owned;
};

using Block = std::unique_ptr<std::byte, Free>;
using HostMemory = Pool<Block>::Buffer;

Block new_block(std::size_t bytes, std::size_t alignment)
{
    void *address = nullptr;
    if (posix_memalign(&address, alignment, bytes) != 0)
        throw BackendError(BackendError::Kind::out_of_memory, "the host refused " + std::to_string(bytes) + " bytes");
    return {static_cast<std::byte *>(address), {true}};
}

/// The system clears new pages, which takes as long as a small convolution. So a process keeps some large blocks.
std::unique_ptr<Memory> allocate_on_host(std::size_t bytes)
{
    constexpr std::size_t cache_line = 64, huge_page = std::size_t{2} << 20, most_kept = std::size_t{256} << 20;
    if (bytes < 2 * huge_page) return std::make_unique<HostMemory>(new_block(bytes, cache_line));
    static Pool<Block> pool(most_kept, true);
    return pool.take(bytes, [&] {
        Block block = new_block(bytes, huge_page);
#ifdef MADV_HUGEPAGE
        madvise(block.get(), bytes, MADV_HUGEPAGE); // only advice: fewer page faults
#endif
        return block;
    });
}

std::byte *address_of(const Memory &memory)
{
    return static_cast<const HostMemory &>(memory).get();
}

class HostQueue final : public ClockedQueue {
public:
    std::unique_ptr<Memory> allocate(std::size_t bytes) override { return allocate_on_host(bytes); }

    std::unique_ptr<Memory> mirror(std::span<const std::byte> host) override
    {
        return share(const_cast<std::byte *>(host.data()));
    }

    std::unique_ptr<Memory> share(std::byte *host) override
    {
        return std::make_unique<HostMemory>(Block(host, {false}));
    }

    std::byte *host_address(const Memory &memory) override { return address_of(memory); }

    void upload(Memory &to, std::span<const std::byte> from) override
    {
        std::memcpy(address_of(to), from.data(), from.size());
    }

    void download(std::span<std::byte> to, const Memory &from) override
    {
        std::memcpy(to.data(), address_of(from), to.size());
    }

    void fill_zero(Memory &memory, std::size_t offset, std::size_t bytes) override
    {
        constexpr std::size_t share = std::size_t{2} << 20; // new pages take far longer to get than to fill
        std::byte *first = address_of(memory) + offset;
#pragma omp parallel for if (bytes >= 2 * share)
        for (std::size_t at = 0; at < bytes; at += share) std::memset(first + at, 0, std::min(share, bytes - at));
    }

    std::unique_ptr<Program> compile(const ProgramSource &source) override
    {
        std::vector<std::string> flags = isa_.flags;
        flags.insert(flags.end(), {"-O3", "-ffp-contract=fast", precision_flag(source.precision)});
        return std::make_unique<HostProgram>(source.signature, expanded_for_host(source), std::move(flags));
    }

    void launch(const Launch &launch) override
    {
        const CompiledKernel *table = launch.precision == Precision::float32 ? isa_.float32 : isa_.float64;
        const RunGroup run = launch.program != nullptr ? static_cast<const HostProgram *>(launch.program)->entry()
                                                       : table[static_cast<int>(launch.kernel)].run;
        std::vector<const void *> arguments(launch.arguments.size()), addresses(arguments.size());
        for (std::size_t at = 0; at < arguments.size(); at++) {
            const Argument &argument = launch.arguments[at];
            if (argument.buffer != nullptr) addresses[at] = address_of(*argument.buffer);
            arguments[at] = argument.buffer != nullptr ? static_cast<const void *>(&addresses[at]) : argument.value;
        }
        const std::int64_t width = launch.groups[0], height = launch.groups[1],
                           total = width * height * launch.groups[2];
#pragma omp parallel if (total > 1)
        {
            const FlushSubnormals flush;
#pragma omp for schedule(dynamic) nowait
            for (std::int64_t at = 0; at < total; at++) {
                const long long group[3] = {at % width, at / width % height, at / width / height};
                run(group, arguments.data());
            }
        }
    }

    std::unique_ptr<FftPlan> plan_fft(FftLibrary /*library*/, const FftShape &shape) override
    {
        return cpu::plan_fft(shape);
    }

    void run_fft(FftPlan &plan, Memory &data, FftDirection direction) override
    {
        static_cast<Fft &>(plan).run(address_of(data), direction);
    }

    std::unique_ptr<Queue> sibling() override
    {
        return std::make_unique<HostQueue>();
    }

private:
    InstructionSet isa_ = choose_instruction_set();
};

} // namespace
} // namespace trifid::cpu

void trifid::check_arguments(const Launch &launch)
{
    // Every instruction set's table has the same parameters.
    static const cpu::CompiledKernel *const float32 = cpu::choose_instruction_set().float32;
    static const cpu::CompiledKernel *const float64 = cpu::choose_instruction_set().float64;
    const cpu::CompiledKernel &kernel =
        (launch.precision == Precision::float32 ? float32 : float64)[static_cast<int>(launch.kernel)];
    if (!std::ranges::equal(launch.arguments, std::span(kernel.parameter_bytes, kernel.parameters), {},
                            &Argument::bytes))
        throw BackendError(BackendError::Kind::failed, std::string("the arguments given to kernel ") +
                                                           source_of(launch.kernel).name +
                                                           " do not fit its parameters");
}

trifid::Backend trifid::cpu_backend()
{
    return {"cpu", cpu::survey, [](int) -> std::unique_ptr<Queue> { return std::make_unique<cpu::HostQueue>(); }};
}
