// Work shared between two devices, with made-up work whose timing is fixed by a latch.
#include "runtime/team.hpp"

#include <atomic>
#include <latch>

#include "runtime/dispatcher.hpp"
#include "runtime/error.hpp"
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

TEST(Team, FailsIfAllDoOrTheFaultIsNotADevices)
{
    Warnings warnings;
    EXPECT_THROW(share({true, true}, TRIFID_ERROR_DEVICE, warnings), Error);
    EXPECT_THROW(share({false, true}, TRIFID_ERROR_FILE, warnings), Error);
}

} // namespace
} // namespace trifid
