// Runs a block's threads as fibres that switch at barriers.
#include <ucontext.h>

#include <memory>
#include <vector>

#include "tests/emulator/emulator.hpp"

emulator::Index threadIdx, blockIdx, blockDim;

namespace emulator {
namespace {

constexpr std::size_t stack_bytes = std::size_t{128} << 10;

struct Fibre {
    ucontext_t context{};
    std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(stack_bytes);
    bool finished = false;
};

ucontext_t scheduler;
std::vector<std::unique_ptr<Fibre>> fibres;
Fibre *running = nullptr;
const std::function<void()> *thread_body = nullptr;
bool stray_barrier = false;

void enter()
{
    (*thread_body)();
    running->finished = true;
}

void start(unsigned thread)
{
    while (fibres.size() <= thread) fibres.push_back(std::make_unique<Fibre>());
    Fibre &fibre = *fibres[thread];
    fibre.finished = false;
    getcontext(&fibre.context);
    fibre.context.uc_stack = {.ss_sp = fibre.stack.get(), .ss_flags = 0, .ss_size = stack_bytes};
    fibre.context.uc_link = &scheduler;
    makecontext(&fibre.context, enter, 0);
}

/// True once the thread has finished.
bool resume(unsigned thread)
{
    threadIdx = {thread, 0, 0};
    running = fibres[thread].get();
    swapcontext(&scheduler, &running->context);
    running = nullptr;
    return fibres[thread]->finished;
}

} // namespace

void barrier()
{
    if (running != nullptr)
        swapcontext(&running->context, &scheduler);
    else
        stray_barrier = true;
}

bool run_block(unsigned threads, bool backwards, const std::function<void()> &body)
{
    const auto in_order = [&](unsigned turn) { return backwards ? threads - 1 - turn : turn; };
    thread_body = &body;
    stray_barrier = false;
    start(in_order(0));
    bool finished = resume(in_order(0));
    if (finished) { // the kernel has no barrier, so the rest need no fibres
        for (unsigned turn = 1; turn < threads; turn++) {
            threadIdx = {in_order(turn), 0, 0};
            body();
        }
        return !stray_barrier;
    }
    for (unsigned turn = 1; turn < threads; turn++) start(in_order(turn));
    for (;; finished = resume(in_order(0))) {
        for (unsigned turn = 1; turn < threads; turn++)
            if (resume(in_order(turn)) != finished) return false;
        if (finished) return true;
    }
}

} // namespace emulator
