// Runs a group's threads one at a time, as fibres that give way to each other at barriers.
#pragma once

#include <ucontext.h>

#include <functional>
#include <memory>
#include <vector>

namespace trifid::check {

class Threads {
public:
    Threads();
    ~Threads();

    /// Runs threads 0 to count - 1 in turn, each until it returns or pauses.
    void start(int count, const std::function<void(int)> &body);
    /// Runs those that paused, likewise. It calls `before` with each one's number.
    void resume(const std::function<void(int)> &before);
    /// In order.
    [[nodiscard]] const std::vector<int> &paused() const { return paused_; }

    /// For a running thread.
    void pause();
    /// For a running thread. It never continues and, given `all`, nor does any other.
    void abandon(bool all);

private:
    struct Fibre;

    static void enter();
    void switch_to(Fibre &fibre);

    std::vector<std::unique_ptr<Fibre>> fibres_; ///< the first hold the paused threads, in the same order
    std::vector<int> paused_;
    const std::function<void(int)> *body_ = nullptr;
    Fibre *running_ = nullptr;
    ucontext_t scheduler_{};
    int count_ = 0, next_ = 0;
    bool has_paused_ = false, abandoned_ = false;
};

} // namespace trifid::check
