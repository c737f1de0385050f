// Picks the one call, on any thread, that is to fail.
#pragma once

#include <atomic>

class Countdown {
public:
    bool strikes() { return left_-- == 0; }
    long restart(long after) { return left_.exchange(after); }

private:
    std::atomic<long> left_ = -1;
};
