// A loop over the host's threads whose body may throw.
#pragma once

#include <exception>
#include <vector>

#include "runtime/process.hpp"

namespace trifid {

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

} // namespace trifid
