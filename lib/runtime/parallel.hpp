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
    for (const std::exception_ptr &failure : failures)
        if (failure) std::rethrow_exception(failure);
}

/// Calls take(make(index)) for each index. The takes run one at a time and in order, while other threads make more.
template <class Make, class Take> void parallel_in_order(std::size_t count, Make make, Take take)
{
    std::exception_ptr first_failure;
    std::atomic<bool> has_failed = false;
#pragma omp parallel for ordered schedule(dynamic) if (count > 1)
    for (std::size_t at = 0; at < count; at++) {
        const StandardArithmetic arithmetic;
        std::optional<decltype(make(at))> made;
        std::exception_ptr failure;
        try {
            if (!has_failed) made.emplace(make(at));
        } catch (...) {
            failure = std::current_exception();
        }
#pragma omp ordered
        if (!has_failed) {
            try {
                if (made) take(*made);
            } catch (...) {
                failure = std::current_exception();
            }
            first_failure = failure;
            has_failed = failure != nullptr;
        }
    }
    if (first_failure) std::rethrow_exception(first_failure);
}

} // namespace trifid
