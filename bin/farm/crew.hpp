// One rank's workers: a thread for each of its devices.
#pragma once

#include <atomic>
#include <future>

#include "bin/farm/farm.hpp"

namespace cli {

/// The ids of this rank's share of its node's devices.
std::vector<std::string> devices_for(const std::string &name, const Place &place);

class Crew {
public:
    Crew(Post &post, const Task &task, Seconds patience) : post_(post), task_(task), patience_(patience) {}
    Crew(const Crew &) = delete;
    Crew &operator=(const Crew &) = delete;
    ~Crew() { dismiss(); }

    void start(const std::vector<std::string> &devices, const std::string &brief);
    void assign(const Message &order);
    /// False if a worker is stuck, so that the process must not return from main.
    bool dismiss();

private:
    struct Hand {
        std::optional<std::int64_t> part;
        std::future<void> thread;
    };

    void serve(std::int64_t index, Hand &hand, const std::string &device, const std::string &brief);
    void work(std::int64_t index, Hand &hand, const std::string &id, const std::string &brief);

    Post &post_;
    const Task &task_;
    Seconds patience_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::atomic<bool> stops_ = false;
    std::deque<Hand> hands_;
};

} // namespace cli
