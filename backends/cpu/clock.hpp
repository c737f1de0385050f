// Events for a queue whose every call has finished when it returns.
#pragma once

#include <chrono>

#include "backends/backend.hpp"

namespace trifid::cpu {

class ClockedQueue : public Queue {
public:
    std::unique_ptr<Event> record() final { return std::make_unique<Moment>(); }

    double seconds_between(const Event &start, const Event &stop) final
    {
        const auto elapsed = static_cast<const Moment &>(stop).time - static_cast<const Moment &>(start).time;
        return std::chrono::duration<double>(elapsed).count();
    }

    void wait() override {}

private:
    struct Moment final : Event {
        std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
    };
};

} // namespace trifid::cpu
