// Input past a stated limit is refused before memory is spent on it.
#include <trifid/arrays.hpp>
#include <trifid/model.hpp>

#include "tests/hardening/allocator.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/testing.hpp"

namespace {

using namespace trifid;

class Limits : public testing::Test {
protected:
    /// With a message that has the phrase, having asked for at most this much memory in all.
    template <class Work> static testing::AssertionResult refused(const char *phrase, Work work, double bytes = 16e6)
    {
        const std::size_t before = allocator::bytes_asked();
        try {
            work();
        } catch (const Error &error) {
            const auto asked = static_cast<double>(allocator::bytes_asked() - before);
            if (asked > bytes) return testing::AssertionFailure() << "it asked for " << asked << ": " << error.what();
            return support::mentions(error.what(), {phrase});
        }
        return testing::AssertionFailure() << "there was no error";
    }

    /// One number, seen at every place.
    static View repeated(const std::vector<std::int64_t> &shape)
    {
        static const float one = 1;
        View view(&one, shape);
        std::ranges::fill(view.strides, 0);
        return view;
    }

    const Device cpu{"cpu"};
    const Lines line = oracle::load({{}});
};

TEST_F(Limits, OfSpectra)
{
    EXPECT_TRUE(refused("points", [&] { Spectrum(line, {0, 1e5, 1e-6}, {{296, 1, 1}}, cpu); }));
    EXPECT_TRUE(refused("points", [&] { Spectrum(line, {1, 1e7}, {{296, 1e-6, 1}}, cpu); }));
    const std::vector<Conditions> many(100'000, {296, 1, 1});
    EXPECT_TRUE(refused(
        "points",
        [&] {
            Spectrum(line, {2000, 3000, 1e-4}, many, cpu);
        },
        1.5e8));
}

TEST_F(Limits, OfModels)
{
    ModelOptions options(TRIFID_QUANTITY_TRANSMITTANCE, 2000, 2001, 0.1);
    Model model(line, options, cpu);
    const std::vector<Variable> variables(10'001, TRIFID_VARIABLE_TEMPERATURE);
    EXPECT_TRUE(refused("variables", [&] { model.run({{}}, variables); }));
    const Sight layers(100'001);
    EXPECT_TRUE(refused(
        "layers", [&] { model.run(layers); }, 1e8));
    options.step = 0;
    options.axis_max = 1e6;
    options.resolving_power = 1e12;
    EXPECT_TRUE(refused("points", [&] { Model(line, options, cpu).run({{}}); }));
    options.resolving_power = 10;
    options.slit = TRIFID_SLIT_GAUSSIAN;
    options.slit_width = 1e-6;
    EXPECT_TRUE(refused("points", [&] { Model(line, options, cpu).run({{296, 1e-6}}); }));
}

TEST_F(Limits, OfArraysAndKernels)
{
    EXPECT_TRUE(refused("2^48", [&] { Array(TRIFID_TYPE_INT8, {1 << 24, 1 << 24, 2}); }));
    EXPECT_TRUE(refused("no room", [&] { Array(TRIFID_TYPE_INT8, {1 << 24, 1 << 24}); }));
    EXPECT_TRUE(refused("no room", [&] { repeat(Array(TRIFID_TYPE_INT8, {2}), {1LL << 45}); }));
    EXPECT_TRUE(refused("taps", [&] { ConvolvePlan(repeated({9, 9}), repeated({8193, 8193}), {}, cpu); }));
    EXPECT_TRUE(refused("32767", [&] { ConvolvePlan(repeated({9, 9}), repeated({32769, 3}), {}, cpu); }));
    EXPECT_TRUE(refused("taps", [&] { Array::made_by(trifid_profile_create, "gaussian:3000", 3); }));
    EXPECT_TRUE(refused("32768", [&] { Array::made_by(trifid_example_field, 32769, 32768, 1); }));
    EXPECT_TRUE(refused("8192", [&] { Formula("x" + std::string(8192, ' ')); }));
    EXPECT_TRUE(refused("MiB", [&] { Kernel::load("/dev/zero"); }));
}

TEST_F(Limits, OfFilesThatNeverEnd)
{
    EXPECT_TRUE(refused(
        "/dev/zero", [&] { Lines("/dev/zero"); }, 1e8));
    EXPECT_TRUE(refused(
        "/dev/zero", [&] { Table("/dev/zero"); }, 1.2e9));
    EXPECT_TRUE(refused("/dev/zero", [&] { Fits("/dev/zero"); }));
    EXPECT_TRUE(refused(
        "/dev/zero", [&] { oracle::load({{}}).load_partition(0, 0, "/dev/zero"); }, 1.2e9));
}

} // namespace
