// Runs a block's threads as fibres that switch at barriers.
// Only a fibre's first entry uses setcontext, which makes a system call.
#undef _FORTIFY_SOURCE // whose longjmp refuses to change stacks
#include <setjmp.h>
#include <ucontext.h>

#include <memory>
#include <utility>
#include <vector>

#include "tests/emulator/emulator.hpp"

emulator::Index threadIdx, blockIdx, blockDim;

namespace emulator {
namespace {

constexpr std::size_t stack_bytes = std::size_t{128} << 10;

struct Fibre {
    jmp_buf place{};
    std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(stack_bytes);
    bool finished = false, entered = false;
};

jmp_buf scheduler;
std::vector<std::unique_ptr<Fibre>> fibres;
Fibre *running = nullptr;
const std::function<void()> *thread_body = nullptr;
bool stray_barrier = false;

[[gnu::noinline]] void give_way()
{
    if (_setjmp(running->place) == 0) _longjmp(scheduler, 1);
}

void enter()
{
    for (;;) {
        (*thread_body)();
        running->finished = true;
        give_way();
    }
}

void start(unsigned thread)
{
    while (fibres.size() <= thread) fibres.push_back(std::make_unique<Fibre>());
    Fibre &fibre = *fibres[thread];
    fibre.entered = std::exchange(fibre.finished, false); // one that was left at a barrier begins anew
}

[[gnu::noinline]] void switch_to_running()
{
    if (_setjmp(scheduler) != 0) return;
    if (std::exchange(running->entered, true)) _longjmp(running->place, 1);
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {.ss_sp = running->stack.get(), .ss_flags = 0, .ss_size = stack_bytes};
    context.uc_link = nullptr;
    makecontext(&context, enter, 0);
    setcontext(&context);
}

/// True once the thread has finished.
bool resume(unsigned thread)
{
    threadIdx = {thread, 0, 0};
    running = fibres[thread].get();
    switch_to_running();
    running = nullptr;
    return fibres[thread]->finished;
}

} // namespace

void barrier()
{
    if (running != nullptr)
        give_way();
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
