// A loop over the host's threads whose body may throw.
#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <optional>
#include <vector>

#include "runtime/process.hpp"

namespace trifid {

/// Lets this thread's parallel loops have fewer threads for a while.
class ThreadLimit {
public:
    ThreadLimit() = default;
    ThreadLimit(const ThreadLimit &) = delete;
    ThreadLimit &operator=(const ThreadLimit &) = delete;
    ~ThreadLimit() { omp_set_num_threads(all_); }

    [[nodiscard]] static int threads() { return omp_get_max_threads(); }
    /// `share` is from 0 to 1. One thread is always left.
    void keep(double share) const { omp_set_num_threads(std::max(static_cast<int>(std::lround(share * all_)), 1)); }

private:
    int all_ = threads();
};

inline void rethrow_first(const std::vector<std::exception_ptr> &failures)
{
    for (const std::exception_ptr &failure : failures)
        if (failure) std::rethrow_exception(failure);
}

/// Throws what the first failing index threw.
template <class Body> void parallel_for(std::size_t count, Body body)
{
    std::vector<std::exception_ptr> failures(count);
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (std::size_t at = 0; at < count; at++) {
        const StandardArithmetic arithmetic;
        try {
            body(at);
        } catch (...) { // no exception may leave a parallel region
            failures[at] = std::current_exception();
        }
    }
    rethrow_first(failures);
}

/// For each index, calls make(index), then take(what that made), then finish(the same, what take returned). The takes
/// run one at a time and in order, while other threads make and finish.
template <class Make, class Take, class Finish>
void parallel_in_order(std::size_t count, Make make, Take take, Finish finish)
{
    std::vector<std::exception_ptr> failures(count);
    std::atomic<std::size_t> failed = count; // an index that has, if any
#pragma omp parallel for ordered schedule(dynamic) if (count > 1)
    for (std::size_t at = 0; at < count; at++) {
        const StandardArithmetic arithmetic;
        std::optional<decltype(make(at))> made;
        std::optional<decltype(take(*made))> taken;
        const auto attempt = [&](auto step) {
            try {
                if (at < failed && !failures[at]) step();
            } catch (...) {
                failures[at] = std::current_exception();
                failed = at;
            }
        };
        attempt([&] { made.emplace(make(at)); });
#pragma omp ordered
        attempt([&] {
            if (made) taken.emplace(take(*made));
        });
        attempt([&] {
            if (made && taken) finish(*made, *taken);
        });
    }
    rethrow_first(failures);
}

} // namespace trifid
