// Runs a job of independent parts on a machine's devices, or on those of many ranks. The first rank keeps the results.
#pragma once

#include <trifid/trifid.hpp>

#include "bin/command.hpp"
#include "bin/farm/messenger.hpp"

namespace cli {

using trifid::jobs::Part;

struct FarmArguments {
    void declare(Command &command);

    std::string device, patience = "60";
    bool resume = false, quiet = false, timing = false;
};

/// What a worker computes with.
struct WorkerContext {
    const trifid::Device &device;
    trifid_progress_fn progress; ///< it cancels once the job is over
    void *progress_user;
    std::function<void(const std::vector<std::string> &)> warn;
};

class Task {
public:
    /// Returns a part's result. It throws only if its device has failed, or the job cannot be done.
    using Worker = std::function<std::string(std::int64_t part)>;

    struct Opening {
        std::string brief;       ///< for every rank
        std::vector<Part> parts; ///< those still to do
        std::size_t part_count;  ///< with those done already
        int host_workers = 1;    ///< that share the CPU, if it is the only device
    };

    Task() = default;
    Task(const Task &) = delete;
    Task &operator=(const Task &) = delete;
    virtual ~Task() = default;

    /// On every rank.
    virtual void load(bool is_first) = 0;
    /// On each worker's own thread.
    [[nodiscard]] virtual Worker worker(const std::string &brief, const WorkerContext &context) const = 0;

    /// These are on the first rank. `finish` returns the exit status.
    virtual Opening open(const trifid::Device &device) = 0;
    virtual void keep(std::int64_t part, const std::string &result) = 0;
    virtual int finish() = 0;
};

int run_farm(const FarmArguments &arguments, Task &task);

} // namespace cli
