// Many rounds, and many threads, of every kind of handle.
#include <future>

#include "tests/hardening/allocator.hpp"
#include "tests/support/jobs.hpp"

namespace {

using Answers = std::vector<std::vector<double>>;

std::vector<double> do_job(std::size_t number, const support::Scratch &folder)
{
    const trifid::Device device("cpu");
    return support::jobs()[number % support::jobs().size()].start(device, folder)();
}

/// In the jobs' order, whichever comes first.
Answers do_every_job(std::size_t first)
{
    const support::Scratch folder;
    Answers answers(support::jobs().size());
    for (std::size_t k = first; k < first + answers.size(); k++) answers[k % answers.size()] = do_job(k, folder);
    return answers;
}

TEST(Endurance, EightThreadsGetTheAnswersOfOne)
{
    std::vector<std::future<Answers>> threads(8);
    for (std::size_t k = 0; k < threads.size(); k++) threads[k] = std::async(std::launch::async, do_every_job, k / 2);
    for (const auto &thread : threads) thread.wait();
    const Answers expected = do_every_job(0);
    for (auto &thread : threads) EXPECT_EQ(thread.get(), expected);
}

TEST(Endurance, RoundsOfCreatingAndDestroyingLeaveMemoryFlat)
{
    const std::size_t rounds = support::case_count(1000);
    const support::Scratch folder;
    for (std::size_t round = 0; round < 100; round++) do_job(round, folder);
    const std::size_t objects = allocator::live_objects(), bytes = support::heap_bytes();
    for (std::size_t round = 0; round < rounds; round++) do_job(round, folder);
    EXPECT_EQ(allocator::live_objects(), objects);
    EXPECT_LT(support::heap_bytes(), bytes + 100'000);
}

} // namespace
