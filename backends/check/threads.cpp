// Runs a group's threads one at a time, as fibres that give way to each other at barriers.
#include "backends/check/threads.hpp"

#include <sys/mman.h>

#include "backends/backend.hpp"

namespace trifid::check {
namespace {

constexpr std::size_t stack_bytes = std::size_t{1} << 20; // twice what a CUDA thread may have
constexpr std::size_t guard_bytes = std::size_t{64} << 10;

thread_local Threads *entering = nullptr; // makecontext cannot portably pass a pointer

} // namespace

struct Threads::Fibre {
    Fibre()
        : stack(mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0))
    {
        if (stack == MAP_FAILED)
            throw BackendError(BackendError::Kind::out_of_memory, "the host refused a thread's stack");
        mprotect(stack, guard_bytes, PROT_NONE);
    }
    Fibre(const Fibre &) = delete;
    Fibre &operator=(const Fibre &) = delete;
    ~Fibre() { munmap(stack, stack_bytes); }

    void prepare(ucontext_t *successor)
    {
        getcontext(&context);
        context.uc_stack.ss_sp = stack;
        context.uc_stack.ss_size = stack_bytes;
        context.uc_link = successor;
        makecontext(&context, enter, 0);
    }

    void *stack;
    ucontext_t context{};
};

Threads::Threads() = default;
Threads::~Threads() = default;

/// A fibre takes one thread after another until one pauses, so a kernel with no barrier needs only one.
void Threads::enter()
{
    Threads &threads = *entering;
    while (threads.next_ < threads.count_) (*threads.body_)(threads.next_++);
}

void Threads::switch_to(Fibre &fibre)
{
    entering = this;
    running_ = &fibre;
    has_paused_ = false;
    swapcontext(&scheduler_, &fibre.context);
}

void Threads::start(int count, const std::function<void(int)> &body)
{
    body_ = &body;
    count_ = count;
    next_ = 0;
    abandoned_ = false;
    paused_.clear();
    while (next_ < count_ && !abandoned_) {
        if (fibres_.size() == paused_.size()) fibres_.push_back(std::make_unique<Fibre>());
        Fibre &fibre = *fibres_[paused_.size()];
        fibre.prepare(&scheduler_);
        switch_to(fibre);
        if (has_paused_) paused_.push_back(next_ - 1);
    }
}

void Threads::resume(const std::function<void(int)> &before)
{
    std::size_t kept = 0;
    for (std::size_t at = 0; at < paused_.size() && !abandoned_; at++) {
        before(paused_[at]);
        switch_to(*fibres_[at]);
        if (!has_paused_) continue;
        std::swap(fibres_[kept], fibres_[at]);
        paused_[kept++] = paused_[at];
    }
    paused_.resize(kept);
}

void Threads::pause()
{
    has_paused_ = true;
    swapcontext(&running_->context, &scheduler_);
}

void Threads::abandon(bool all)
{
    abandoned_ = all;
    has_paused_ = false;
    setcontext(&scheduler_);
}

} // namespace trifid::check
