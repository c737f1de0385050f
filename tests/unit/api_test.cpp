// The C API's conventions: null pointers, sized structs, limits, and the order of destruction.
#include <cmath>

#include "tests/support/oracle.hpp"
#include "tests/support/testing.hpp"

namespace {

using trifid::Conditions;
using trifid::Spectrum;
using trifid::SpectrumOptions;

class Api : public testing::Test {
protected:
    [[nodiscard]] Spectrum compute(const SpectrumOptions &wanted, const Conditions &gas = {296, 1, 0.01}) const
    {
        return {lines, wanted, {gas}, cpu};
    }

    const trifid::Device cpu{"cpu"};
    const trifid::Lines lines = oracle::load(oracle::Lines(1));
    SpectrumOptions options{2172, 2173, 0.01};
};

TEST_F(Api, NonsenseIsRefusedWithItsValueAndTheLimits)
{
    EXPECT_ERROR(compute(options, {296, -1, 0.5}), TRIFID_ERROR_ARGUMENT, "pressure is -1 atm", "from 0 to 10000");
    EXPECT_ERROR(compute(options, {296, 1, 1.5}), TRIFID_ERROR_ARGUMENT, "mole fraction is 1.5", "from 0 to 1");
    EXPECT_ERROR(compute(options, {NAN, 1, 1}), TRIFID_ERROR_ARGUMENT, "temperature is nan");
    EXPECT_ERROR(compute(SpectrumOptions(2300, 2000)), TRIFID_ERROR_ARGUMENT, "reversed");
    EXPECT_ERROR(compute(SpectrumOptions(-5, 2000)), TRIFID_ERROR_ARGUMENT, "range is -5");
    EXPECT_ERROR(compute(SpectrumOptions(2000, 2300, -1)), TRIFID_ERROR_ARGUMENT, "step is -1");
    EXPECT_ERROR(compute(SpectrumOptions(2000, 2300, 1e-300)), TRIFID_ERROR_MEMORY, "grid points");
    EXPECT_ERROR(compute(SpectrumOptions(2000, 2000 + 1e-9, 1e-11)), TRIFID_ERROR_ARGUMENT, "too fine");
    options.tolerance = 1e-7;
    EXPECT_ERROR(compute(options), TRIFID_ERROR_ARGUMENT, "tolerance is 1e-07");
    EXPECT_ERROR(oracle::load({{}, {.air_hwhm = NAN}}), TRIFID_ERROR_ARGUMENT, "element 1", "air width is nan");
    EXPECT_ERROR(oracle::load({{.isotopologue = 9}}), TRIFID_ERROR_ARGUMENT, "CO has no isotopologue 9");
}

TEST_F(Api, ARangeThatIsNoWholeNumberOfStepsWarns)
{
    const Spectrum spectrum = compute(SpectrumOptions(2172, 2173, 0.03));
    EXPECT_EQ(spectrum.size(), 34U);
    EXPECT_TRUE(support::mentions(spectrum.warnings().at(0), {"ends at 2172.99"}));
}

TEST_F(Api, NullPointersAreErrorsOrHarmless)
{
    const Conditions gas(296, 1, 1);
    const Spectrum other = compute(options);
    trifid_spectrum *spectrum = other.get();
    trifid_error error;
    EXPECT_EQ(trifid_spectrum_compute(cpu.get(), nullptr, &options, &gas, 1, &spectrum, &error), TRIFID_ERROR_ARGUMENT);
    EXPECT_TRUE(support::mentions(error.message, {"lines is NULL"}));
    EXPECT_EQ(spectrum, nullptr);
    EXPECT_EQ(trifid_spectrum_compute(cpu.get(), lines.get(), nullptr, &gas, 1, &spectrum, nullptr),
              TRIFID_ERROR_ARGUMENT);
    EXPECT_EQ(trifid_spectrum_compute(cpu.get(), lines.get(), &options, &gas, 0, &spectrum, nullptr),
              TRIFID_ERROR_ARGUMENT);
    EXPECT_EQ(trifid_spectrum_compute(cpu.get(), lines.get(), &options, &gas, 1, nullptr, nullptr),
              TRIFID_ERROR_ARGUMENT);
    EXPECT_EQ(trifid_spectrum_values(nullptr, 0), nullptr);
    EXPECT_EQ(other.values(1), nullptr);
    trifid_spectrum_destroy(nullptr);
    trifid::LineArrays arrays;
    arrays.count = 3;
    EXPECT_ERROR(trifid::Lines(arrays), TRIFID_ERROR_ARGUMENT, "molecule is NULL");
}

TEST_F(Api, StructsFromALaterHeaderWorkUnlessTheySetWhatIsNew)
{
    struct Later {
        trifid_conditions known;
        double added;
    } gases[2];
    for (Later &gas : gases) trifid_conditions_init(&gas.known, sizeof gas);
    gases[1].known.temperature_k = 900;
    const auto run = [&] {
        trifid_spectrum *made = nullptr;
        trifid::call(trifid_spectrum_compute, cpu.get(), lines.get(), &options, &gases[0].known, 2U, &made);
        return Spectrum(made);
    };
    EXPECT_EQ(run().values(1)[75], compute(options, {900, 1, 1}).values()[75]);
    gases[1].added = 1;
    EXPECT_ERROR(run(), TRIFID_ERROR_ARGUMENT, "upgrade");
    gases[0].known.size = 0;
    EXPECT_ERROR(run(), TRIFID_ERROR_ARGUMENT, "_init");
}

TEST_F(Api, APlanOutlivesItsLinesAndDeviceAndAResultItsPlan)
{
    auto plan = std::make_unique<trifid::SpectrumPlan>(oracle::load(oracle::Lines(1)), options, trifid::Device("cpu"));
    const Spectrum spectrum(*plan, {{296, 1, 0.01}});
    plan.reset();
    EXPECT_EQ(spectrum.values()[75], compute(options).values()[75]);
    EXPECT_EQ(spectrum.axis()[100], 2173);
}

TEST_F(Api, LongMessagesAndManyWarningsKeepTheirSense)
{
    EXPECT_ERROR(trifid::Lines(std::string(3000, 'x')), TRIFID_ERROR_FILE, "cannot read xxx", "...", "check the path");
    std::vector<Conditions> gases;
    gases.reserve(12);
    for (int k = 0; k < 12; k++) gases.emplace_back(200 + k, 1e-3, 1);
    const Spectrum spectrum(lines, options, gases, cpu);
    ASSERT_EQ(spectrum.warnings().size(), 1U);
    EXPECT_TRUE(support::mentions(spectrum.warnings()[0], {"at 200 K", "too coarse", " more"}));

    const support::Scratch folder;
    std::vector<std::string> paths; // whose names have different numbers of words, so that no two warnings are alike
    for (std::string name = "a"; paths.size() < 11; name += " a") paths.push_back(folder.write(name, ""));
    const trifid::Lines none(paths);
    ASSERT_EQ(none.warnings().size(), static_cast<std::size_t>(TRIFID_MAX_WARNINGS));
    EXPECT_EQ(none.warnings().back(), "5 more warnings are not shown");
}

} // namespace
