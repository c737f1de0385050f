// Packed lists: what they keep, how little is read of them, and what happens when they are damaged.
#include <csignal>

#include "tests/support/arrays.hpp"

namespace {

using namespace support;
using oracle::Kind;
using trifid::Lines;

class Packed : public testing::Test {
protected:
    static Numbers spectrum_of(const Lines &lines, double low, double tolerance = 1e-3)
    {
        trifid::SpectrumOptions grid(low, low + 1, 0.01);
        grid.tolerance = tolerance;
        const trifid::Spectrum spectrum(lines, grid, {{900, 0.1, 0.3}}, trifid::Device("cpu"));
        return {spectrum.values(), spectrum.values() + spectrum.size()};
    }

    static testing::AssertionResult holds(const Lines &list, oracle::Lines lines)
    {
        std::vector<trifid::Line> found = list.read(0, list.size());
        if (found.size() != lines.size()) return testing::AssertionFailure() << found.size() << " lines";
        if (!std::ranges::is_sorted(found, {},
                                    [](const auto &line) { return static_cast<float>(line.wavenumber_cm1); }))
            return testing::AssertionFailure() << "out of order";
        std::ranges::sort(found, {}, [](const auto &line) {
            return std::pair(std::rint(1e6 * line.wavenumber_cm1), line.lower_state_energy_cm1);
        });
        std::ranges::sort(lines, {},
                          [](const auto &line) { return std::pair(std::rint(1e6 * line.wavenumber), line.energy); });
        for (std::size_t at = 0; at < lines.size(); at++) {
            const trifid::Line &got = found[at];
            const oracle::Line &line = lines[at];
            const auto is_near = [](double a, double b, double share) {
                return std::abs(a - b) <= share * std::abs(b) + 1e-300;
            };
            if (got.isotopologue->molecule != line.molecule || got.isotopologue->isotopologue != line.isotopologue ||
                !is_near(got.wavenumber_cm1, line.wavenumber, 1e-13) ||
                !is_near(got.intensity_cm, line.intensity, 1e-7) ||
                std::abs(got.lower_state_energy_cm1 - line.energy) > 1e-9 ||
                std::abs(got.air_shift_cm1_atm - line.shift) > 1e-12 ||
                !is_near(got.air_hwhm_cm1_atm, line.air_hwhm, 1e-7) ||
                !is_near(got.self_hwhm_cm1_atm, line.self_hwhm, 1e-7) ||
                std::abs(got.air_exponent - line.air_exponent) > 1e-7 ||
                std::abs(got.self_exponent - line.self_exponent) > 1e-7)
                return testing::AssertionFailure() << "line " << at << " at " << line.wavenumber << " has changed";
        }
        return testing::AssertionSuccess();
    }

    oracle::Lines printed(Kind kind, std::size_t count, double low, double high)
    {
        return oracle::as_printed(oracle::random_lines(kind, count, low, high, random));
    }

    Scratch scratch;
    const std::string path = scratch.path("a.tfl");
    oracle::Random random{1};
};

TEST_F(Packed, EveryPrintedDigitSurvivesInAbout24BytesALine)
{
    oracle::Lines lines = printed(Kind::odd, 20'000, 1, 20'000);
    std::ranges::copy(printed(Kind::hot_co2, 40'000, 2300, 2300.1), std::back_inserter(lines));
    oracle::pack(lines, path);
    EXPECT_TRUE(holds(Lines(path), lines));
    EXPECT_TRUE(holds(oracle::load(lines), lines));
    EXPECT_LT(std::filesystem::file_size(path), 25 * lines.size());
    EXPECT_DOUBLE_EQ(Lines(path).read(33'333, 2)[1].wavenumber_cm1, Lines(path).read(0, 40'000)[33'334].wavenumber_cm1);
    EXPECT_ERROR(Lines(path).read(59'999, 2), TRIFID_ERROR_ARGUMENT, "60000 lines");
}

TEST_F(Packed, LinesThatDoNotFitInMemoryAreSortedInSeveralPasses)
{
    const oracle::Lines lines = printed(Kind::water, 90'000, 2000, 2100);
    trifid::PackOptions options;
    options.memory_limit_bytes = 100'000; // twelve runs, of which eight are merged at once
    trifid::Packer packer(path, options);
    packer.add(oracle::Arrays(lines));
    EXPECT_TRUE(holds(Lines(packer), lines));
    EXPECT_EQ(scratch.names(), std::vector<std::string>{"a.tfl"});
    EXPECT_ERROR(packer.add(oracle::Arrays(lines)), TRIFID_ERROR_ARGUMENT, "has finished");
}

TEST_F(Packed, TextPastTheMemoryLimitIsPackedOnTheWay)
{
    const std::string text = scratch.write("a.par", oracle::as_records(printed(Kind::hot_co2, 20'000, 2300, 2301)));
    trifid::LoadOptions options;
    options.memory_limit_bytes = 500'000;
    EXPECT_LE(oracle::contract_error(spectrum_of(Lines(text, options), 2300), spectrum_of(Lines(text), 2300, 1e-6)),
              1e-3);
    const support::Variable folder("TMPDIR", scratch.path("absent").c_str());
    EXPECT_ERROR(Lines(text, options), TRIFID_ERROR_FILE, "temporary file", "absent");
}

TEST_F(Packed, RoundingCountsAgainstTheTolerance)
{
    const oracle::Lines lines = oracle::random_lines(Kind::hot_co2, 3000, 2300, 2301, random);
    const Lines packed = oracle::pack(lines);
    EXPECT_LE(oracle::contract_error(spectrum_of(packed, 2300, 1e-4), spectrum_of(oracle::load(lines), 2300, 1e-6)),
              1e-4);
    EXPECT_ERROR(spectrum_of(packed, 2300, 1e-6), TRIFID_ERROR_DATA, "packing has rounded", "tolerances down to");
    // A shift's rounding is large beside the Doppler width here, but not beside the whole one.
    oracle::Lines low = printed(Kind::hot_co2, 3000, 1, 100);
    for (oracle::Line &line : low) line.shift = random.uniform(-0.01, 0.01);
    EXPECT_LE(oracle::contract_error(spectrum_of(oracle::pack(low), 50), spectrum_of(oracle::load(low), 50, 1e-6)),
              1e-3);
}

TEST_F(Packed, ANarrowRangeReadsOnlyThePagesNearIt)
{
    oracle::pack(printed(Kind::hot_co2, 200'000, 2000, 2400), path);
    const Numbers expected = spectrum_of(Lines(path), 2010);
    // The last section holds the widths, in order of wavenumber. Nearly three quarters of it go, short of the last
    // page.
    std::string bytes = read_file(path);
    std::fill(bytes.end() - 1'800'000, bytes.end() - 100'000, 'x');
    const Lines damaged(scratch.write("b.tfl", bytes));
    EXPECT_EQ(spectrum_of(damaged, 2010), expected);
    EXPECT_ERROR(spectrum_of(damaged, 2300), TRIFID_ERROR_FORMAT, "b.tfl is damaged", "checksum");
}

TEST_F(Packed, AFileCutOrChangedAnywhereGivesAnErrorOrTheRightSpectrum)
{
    oracle::pack(printed(Kind::hot_co2, 300, 2300, 2301), path);
    const std::string whole = read_file(path);
    const Numbers expected = spectrum_of(Lines(path), 2300);
    for (const std::size_t size : {std::size_t{9}, std::size_t{40}, std::size_t{500}, whole.size() - 1})
        EXPECT_ERROR(Lines(scratch.write("b.tfl", whole.substr(0, size))), TRIFID_ERROR_FORMAT, "b.tfl is cut short")
            << size;
    EXPECT_ERROR(Lines(scratch.write("b.tfl", "")), TRIFID_ERROR_FORMAT, "b.tfl does not begin");
    EXPECT_ERROR(Lines(scratch.write("b.tfl", whole + "x")), TRIFID_ERROR_FORMAT, "something added");
    std::size_t harmless = 0; // the gaps between sections
    for (std::size_t at = 0; at < whole.size(); at += at < 1500 ? 3 : 41) {
        std::string changed = whole;
        changed[at] = static_cast<char>(changed[at] ^ 1 << at % 8);
        try {
            EXPECT_EQ(spectrum_of(Lines(scratch.write("b.tfl", changed)), 2300), expected) << at;
            harmless++;
        } catch (const trifid::Error &error) {
            EXPECT_EQ(error.code(), TRIFID_ERROR_FORMAT) << at;
            EXPECT_TRUE(mentions(error.what(), {"b.tfl"})) << at;
        }
    }
    EXPECT_LT(harmless, 100U);
    std::string newer = whole;
    newer[8] = 2;
    EXPECT_ERROR(Lines(scratch.write("b.tfl", newer)), TRIFID_ERROR_FORMAT, "version 2", "newer Trifid");
    const Lines open(path);
    std::filesystem::resize_file(path, 2000);
    EXPECT_ERROR(spectrum_of(open, 2300), TRIFID_ERROR_FORMAT, "cut short since it was opened");
}

/// The child runs this test afresh, and finds the parent's file by a variable.
TEST(PackedDeathTest, AKillWhileSortingOrWritingLeavesTheOldFileAndNothingElse)
{
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const char *given = std::getenv("KILLED_LIST");
    std::optional<Scratch> scratch;
    const std::string path = given != nullptr ? given : scratch.emplace().write("a.tfl", "the old list");
    const support::Variable variable("KILLED_LIST", path.c_str());
    const auto pack_until = [&](double fraction) {
        trifid::PackOptions options;
        options.memory_limit_bytes = 100'000;
        options.progress = [](void *limit, const char *, double done) {
            return done >= *static_cast<double *>(limit) ? std::raise(SIGKILL) : 0;
        };
        options.progress_user = &fraction;
        oracle::Random random(1);
        trifid::Packer packer(path, options);
        packer.add(oracle::Arrays(oracle::random_lines(Kind::water, 20'000, 2000, 2100, random)));
        static_cast<void>(Lines(packer));
    };
    for (const double fraction : {0.1, 0.8, 0.9999})
        EXPECT_EXIT(pack_until(fraction), testing::KilledBySignal(SIGKILL), "");
    EXPECT_EQ(read_file(path), "the old list");
    EXPECT_TRUE(scratch && scratch->names() == std::vector<std::string>{"a.tfl"});
}

TEST_F(Packed, SelectionsAndOtherFilesApplyToAPackedListToo)
{
    oracle::Lines lines = printed(Kind::hot_co2, 1000, 2300, 2310);
    oracle::pack(lines, path);
    EXPECT_EQ(Lines({path, scratch.write("b.par", oracle::as_records({{}}))}, {}).size(), 1001U);
    const int second = 2;
    trifid::LoadOptions options;
    options.isotopologues = &second;
    options.isotopologue_count = 1;
    options.wavenumber_min_cm1 = 2305;
    std::erase_if(lines, [](const oracle::Line &line) { return line.isotopologue != 2 || line.wavenumber < 2305; });
    EXPECT_TRUE(holds(Lines(path, options), lines));
    oracle::pack({}, path);
    EXPECT_EQ(spectrum_of(Lines(path), 2300), Numbers(101, 0.0));
}

/// tests/fixtures/README.md says what is in it.
TEST_F(Packed, AFileOfVersion1StillOpensWhole)
{
    const std::string fixture = scratch.path("version-1.tfl");
    const std::string command = "gzip -dc \"$TOP_SOURCE/tests/fixtures/version-1.tfl.gz\" >'" + fixture + "'";
    ASSERT_EQ(std::system(command.c_str()), 0); // NOLINT(bugprone-command-processor)
    oracle::Lines lines;
    for (int k = 0; k < 16200; k++)
        lines.push_back({5, 1 + k % 2, 2000 + 1e-3 * (k % 50), (1 + k % 5) * 1e-22, 100.0 * (k % 10), 0.05, 0.06, 0.7,
                         0.5, -0.002});
    for (int k = 0; k < 40; k++)
        lines.push_back({5, 1 + k % 2, 2100 + 0.025 * k, (1 + k) * 1e-22, 10.0 * k, 0.05, 0.06, 0.7, 0.5, -0.002});
    const Lines in_air(fixture);
    EXPECT_TRUE(holds(in_air, lines));
    EXPECT_TRUE(mentions(in_air.read(16239, 1)[0].quanta, {"R 39"}));
    const trifid::Conditions gas(900, 0.1, 0.3);
    for (const double low : {1999.5, 2040.0, 2100.0}) // by its layers, its digest, and its sparse page
        EXPECT_LE(oracle::sampled_error({in_air, {low, low + 1, 0.01}, {gas}, trifid::Device("cpu")}, lines, gas, 200),
                  1e-3);
    for (oracle::Line &line : lines) line.air_hwhm = 0.03, line.air_exponent = 0.4, line.shift = 0;
    trifid::LoadOptions options;
    options.broadener = "H2";
    EXPECT_TRUE(holds(Lines(fixture, options), lines));
    options.broadener = "He";
    EXPECT_ERROR(Lines(fixture, options), TRIFID_ERROR_DATA, "no widths for he", "air, h2");
}

TEST_F(Packed, EveryRealListKeepsItsCountsSumsAndSpectrum)
{
    SKIP_WITHOUT_DATA();
    std::vector<std::string> names = {data_file("lines/exomol")};
    for (const auto &entry : std::filesystem::recursive_directory_iterator(data_file("lines"))) {
        const std::string name = entry.path().filename();
        const bool is_faulty = name == "geisa_H2O_fragment.par" || name == "ch4_0-24_truncated.par";
        if (!is_faulty &&
            (name.find(".par") != std::string::npos || name.ends_with(".data") || name.ends_with("_fragment.txt")))
            names.push_back(entry.path());
    }
    ASSERT_GT(names.size(), 8U);
    for (const std::string &name : names) {
        SCOPED_TRACE(name);
        const Lines text(name);
        trifid::Packer packer(path);
        packer.add({name});
        ASSERT_EQ(Lines(packer).size(), text.size());
        const Lines packed(path);
        const trifid_species first = text.species()[0];
        EXPECT_EQ(packed.species()[0].intensity_sum_cm, first.intensity_sum_cm);
        const double middle = text.read(text.size() / 2, 1)[0].wavenumber_cm1;
        EXPECT_LE(oracle::contract_error(spectrum_of(packed, middle, 1e-5), spectrum_of(text, middle, 1e-6)), 1e-5);
    }
}

class Preparing : public Packed {
protected:
    const oracle::Lines lines = printed(Kind::hot_co2, 60'000, 2300, 2300.1);
    const trifid::Lines packed = oracle::pack(lines);
    trifid::SpectrumOptions options{2299.9, 2300.2, 0.002};
    const trifid::Device cpu{"cpu"};
};

TEST_F(Preparing, ManyConditionsPrepareOnTheirOwnAndAFewDoNot)
{
    std::vector<trifid::Conditions> many = {{300, 1, 0.1}};
    for (int k = 0; k < 300; k++) many.emplace_back(1400 + k, 0.1, 0.1);
    const trifid::Spectrum spectrum(packed, options, many, cpu);
    EXPECT_TRUE(mentions(spectrum.report().method, {"prepared"}));
    for (const std::size_t k : {0, 1, 137, 300}) {
        const oracle::Sample sample(spectrum, 20, k);
        EXPECT_LE(oracle::contract_error(sample.values, oracle::absorption(lines, sample.points, many[k])), 1e-3) << k;
    }
    many.resize(10, many[0]);
    EXPECT_FALSE(mentions(trifid::Spectrum(packed, options, many, cpu).report().method, {"prepared"}));
}

TEST_F(Preparing, AWideRangeIsMergedWherePressureSetsTheWidths)
{
    trifid::SpectrumPlan plan(packed, options, cpu);
    EXPECT_GT(plan.prepare({1000, 0.5, 0}, {1500, 1, 0.2}).merged_lines, lines.size() * 9 / 10);
    for (const trifid::Conditions &gas :
         {trifid::Conditions(1490, 0.52, 0.01), {1430, 0.6, 0.03}, {1200, 0.83, 0.17}, {1010, 0.97, 0.2}}) {
        const trifid::Spectrum spectrum(plan, {gas});
        EXPECT_TRUE(mentions(spectrum.report().method, {"prepared"}));
        EXPECT_LE(oracle::sampled_error(spectrum, lines, gas, 40), 0.25e-3) << gas.pressure_atm;
    }
}

TEST_F(Preparing, WhatCannotBeMergedIsComputedTheFullWayWithAWarning)
{
    const trifid::Conditions gas(1234, 0.1, 0.1);
    Lines rough = oracle::pack(lines);
    Numbers temperatures, sums;
    for (int k = 1; k < 300; k++) temperatures.push_back(10 * k), sums.push_back(k * (1 + 0.01 * (k % 3)));
    trifid::call(trifid_lines_set_partition, rough.get(), 2, 2, temperatures.data(), sums.data(), sums.size());
    trifid::SpectrumPlan plan(rough, options, cpu);
    const trifid::Preparation done = plan.prepare({1200, 0.1, 0.1}, {1300, 0.1, 0.1});
    EXPECT_EQ(done.merged_lines, 0U);
    EXPECT_TRUE(mentions(all_of(done.warnings), {"could not be merged"}));
    EXPECT_EQ(trifid::Spectrum(plan, {gas}).values()[70], trifid::Spectrum(rough, options, {gas}, cpu).values()[70]);

    options.memory_limit_bytes = 20'000;
    EXPECT_TRUE(
        mentions(all_of(trifid::SpectrumPlan(packed, options, cpu).prepare({1000, 0.1, 0}, {2000, 0.1, 1}).warnings),
                 {"memory limit"}));
}

TEST_F(Preparing, EachPreparationReplacesTheLast)
{
    const trifid::Conditions gas(1250, 0.1, 0.1);
    trifid::SpectrumPlan plan(oracle::load(lines), options, cpu);
    for (const double fraction : {0.1, 0.0, 0.1}) {
        EXPECT_EQ(plan.prepare({1200, 0.1, fraction}, {1300, 0.1, fraction}).merged_lines > 0, fraction > 0);
        const trifid::Spectrum spectrum(plan, {gas});
        EXPECT_EQ(static_cast<bool>(mentions(spectrum.report().method, {"prepared"})), fraction > 0);
        EXPECT_LE(oracle::sampled_error(spectrum, lines, gas, 20), 1e-3);
    }
}

TEST_F(Preparing, ABadRangeIsRefusedAndCancellingLeavesAWorkingPlan)
{
    int calls_left = 5;
    options.progress = [](void *left, const char *, double) { return --*static_cast<int *>(left) == 0 ? 1 : 0; };
    options.progress_user = &calls_left;
    trifid::SpectrumPlan plan(packed, options, cpu);
    EXPECT_ERROR(plan.prepare({2000, 1, 1}, {1000, 1, 1}), TRIFID_ERROR_ARGUMENT, "least temperature", "swap");
    EXPECT_ERROR(plan.prepare({1, 0, 1}, {3000, 1e4, 1}), TRIFID_ERROR_ARGUMENT, "the most is 64");
    EXPECT_ERROR(plan.prepare({1000, 1, 1}, {1e5, 1, 1}), TRIFID_ERROR_DATA, "100000 K");
    EXPECT_ERROR(plan.prepare({1000, 0.1, 1}, {2000, 0.1, 1}), TRIFID_ERROR_CANCELLED, "preparing");
    const trifid::Conditions gas(1234, 0.1, 1);
    EXPECT_LE(oracle::sampled_error({plan, {gas}}, lines, gas, 20), 1e-3);
}

} // namespace
