// The host runs out of memory at each allocation in turn.
#include "tests/hardening/allocator.hpp"
#include "tests/support/jobs.hpp"

namespace {

class Allocations : public testing::TestWithParam<std::string> {};

TEST_P(Allocations, EachCanFail)
{
    support::expect_survival(support::job_named(GetParam()), {allocator::fail_call, allocator::live_objects}, 250,
                             "cpu");
}

INSTANTIATE_TEST_SUITE_P(Of, Allocations, testing::ValuesIn(support::job_names()),
                         [](const auto &job) { return job.param; });

} // namespace
