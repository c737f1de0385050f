// Work shared among devices and threads, with made-up work whose timing is fixed by a latch.
#include "runtime/team.hpp"

#include <atomic>
#include <latch>

#include "runtime/dispatcher.hpp"
#include "runtime/error.hpp"
#include "runtime/parallel.hpp"
#include "tests/support/testing.hpp"

namespace trifid {
namespace {

constexpr int units = 1000;

/// Both members start, and those in `failing` then throw. Returns how often each unit was done.
std::vector<int> share(std::vector<bool> failing, trifid_status code, Warnings &warnings)
{
    const std::shared_ptr<Device> lead = open_device("cpu", warnings);
    lead->add_partner(open_device("cpu", warnings));
    std::latch started(2);
    std::atomic<bool> has_started[2] = {};
    std::vector<int> done(units);
    Team(lead).run(
        units,
        [&](const Team::Share &given) {
            if (!has_started[given.member].exchange(true)) started.arrive_and_wait();
            if (failing[given.member]) throw Error(code, "a planted fault");
            for (std::int64_t unit = given.first; unit < given.first + given.count; unit++) done[unit]++;
        },
        {}, warnings);
    return done;
}

TEST(Team, DoesEachUnitOnceEvenIfADeviceFails)
{
    for (const bool first_fails : {false, true}) {
        Warnings warnings;
        EXPECT_EQ(share({first_fails, false}, TRIFID_ERROR_DEVICE, warnings), std::vector(units, 1));
        EXPECT_EQ(warnings.messages().size(), first_fails ? 1U : 0U);
    }
}

TEST(Team, CopiesOfADeviceShareItsThreadsAndItsName)
{
    const ThreadLimit restored;
    omp_set_num_threads(6);
    const Team team(open_host(), [](const Device &) { return std::size_t{3}; });
    std::latch started(3);
    std::vector<int> threads(3);
    const auto work = [&](const Team::Share &given) {
        if (std::exchange(threads[given.member], ThreadLimit::threads()) == 0) started.arrive_and_wait();
    };
    Warnings warnings;
    EXPECT_EQ(team.run(units, work, {}, warnings).device, "cpu");
    EXPECT_EQ(team.ids(), "cpu");
    EXPECT_EQ(threads, std::vector(3, 2));
}

TEST(ParallelInOrder, TakesInOrderAndThrowsTheFirstFailureOfAnyStep)
{
    for (const int failing_step : {0, 1, 2, 3}) {
        const auto fail_in = [&](int step, std::size_t at) {
            if (step == failing_step && at >= 40) throw std::runtime_error(std::to_string(at));
        };
        std::size_t taken = 0, thrown = 0;
        std::vector<std::size_t> places(units);
        try {
            parallel_in_order(
                units, [&](std::size_t at) { return fail_in(1, at), at; },
                [&](std::size_t at) { return fail_in(2, at), taken++; },
                [&](std::size_t at, std::size_t place) { fail_in(3, at), places[at] = place; });
        } catch (const std::runtime_error &error) {
            thrown = std::stoul(error.what());
        }
        EXPECT_EQ(thrown, failing_step > 0 ? 40U : 0U);
        for (std::size_t at = 0; at < (failing_step > 0 ? 40 : units); at++) EXPECT_EQ(places[at], at);
    }
}

TEST(Team, FailsIfAllDoOrTheFaultIsNotADevices)
{
    Warnings warnings;
    EXPECT_THROW(share({true, true}, TRIFID_ERROR_DEVICE, warnings), Error);
    EXPECT_THROW(share({false, true}, TRIFID_ERROR_FILE, warnings), Error);
}

} // namespace
} // namespace trifid
