// The target for users' kernels. It is apart, since the backends' names clash with the public wrapper's.
#include "backends/backend.hpp"
#include "tests/fuzz/targets.hpp"

void fuzz::read_kernels(const std::string &source, const std::string &log)
{
    for (const trifid::Signature &kernel : trifid::find_kernels(source, "kernel")) {
        if (source.size() % 16 == 0) trifid::expanded_for_host({source, kernel, trifid::Precision::float32}); // slow
        try {
            trifid::reject_source(log, kernel, "c++");
        } catch (const trifid::BackendError &) { // NOLINT(bugprone-empty-catch): it always throws
        }
    }
}
