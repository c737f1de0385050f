// Packed, streamed and prepared lists keep the contract, and take the short cuts that they are meant to.
#include "tests/conformance/spectra.hpp"

namespace conformance {
namespace {

using oracle::Kind;
using support::mentions;
using trifid::Conditions, trifid::Spectrum, trifid::SpectrumOptions, trifid::SpectrumPlan;

class LongLists : public Spectra {
protected:
    static oracle::Lines crowd(Kind kind, std::size_t count, double low, double high)
    {
        oracle::Random random(count);
        return oracle::as_printed(oracle::random_lines(kind, count, low, high, random));
    }

    static bool has_stage(const Spectrum &spectrum, const std::string &name)
    {
        return std::ranges::any_of(trifid::collect(trifid_report_stage, &spectrum.report()),
                                   [&](const trifid_stage &stage) { return stage.name == name; });
    }

    static bool is_prepared(const Spectrum &spectrum) { return mentions(spectrum.report().method, {"prepared"}); }

    /// At every point, against the lines one by one on the CPU, which other tests hold to the oracle.
    static double error_of(const Spectrum &spectrum, const trifid::Lines &columns, SpectrumOptions options,
                           const Conditions &gas, std::size_t condition = 0)
    {
        options.tolerance = 1e-6;
        options.memory_limit_bytes = 0;
        options.method = TRIFID_METHOD_AUTO;
        const Spectrum exact(columns, options, {gas}, trifid::Device("cpu"));
        return oracle::contract_error(values_of(spectrum, condition), values_of(exact));
    }
};

TEST_P(LongLists, EveryKernel)
{
    const Conditions gas(1500, 0.1, 0.1);
    const SpectrumOptions options(2299.9, 2300.2, 0.004);
    const oracle::Lines layered = crowd(Kind::hot_co2, 16200, 2300, 2300.03);
    const Spectrum gathered = compute(oracle::pack(layered), options, gas);
    EXPECT_TRUE(has_stage(gathered, "gather"));
    EXPECT_LE(oracle::sampled_error(gathered, layered, gas, 20), 1e-3);

    const oracle::Lines lines(layered.begin(), layered.begin() + 1500);
    SpectrumPlan plan(oracle::pack(lines), options, device());
    EXPECT_GT(plan.prepare({1490, 0.1, 0.1}, {1520, 0.1, 0.1}).merged_lines, 1490U);
    const Spectrum prepared(plan, {gas});
    EXPECT_TRUE(is_prepared(prepared));
    EXPECT_LE(oracle::sampled_error(prepared, lines, gas, 100), 1e-3);
}

TEST_P(LongLists, CrowdedPagesKeepTheContractInAnyGas)
{
    struct Case {
        Kind kind;
        Conditions gas;
        double tolerance, step;
        trifid_sampling sampling = TRIFID_SAMPLING_POINT;
    };
    for (const Case &each : {Case{Kind::hot_co2, {1500, 0.1, 0.1}, 1e-3, 0.002},
                             {Kind::hot_co2, {90, 1e-4, 1}, 1e-2, 0.0005},
                             {Kind::hot_co2, {3000, 0.5, 0.5}, 1e-6, 0.01},
                             {Kind::hot_co2, {700, 0.01, 0.5}, 1e-3, 0.05, TRIFID_SAMPLING_AVERAGE},
                             {Kind::water, {296, 0.03, 0.02}, 1e-3, 0.002},
                             {Kind::odd, {900, 0.02, 0.3}, 1e-4, 0.002}}) {
        SCOPED_TRACE(each.gas.temperature_k);
        const oracle::Lines lines = crowd(each.kind, 70'000, 2300, 2300.4);
        SpectrumOptions options(2298, 2303, each.step);
        options.tolerance = each.tolerance;
        options.sampling = each.sampling;
        const Spectrum spectrum = compute(oracle::pack(lines), options, each.gas);
        EXPECT_TRUE(has_stage(spectrum, "gather"));
        EXPECT_LE(error_of(spectrum, oracle::load(lines), options, each.gas), each.tolerance);
    }
}

/// The weak lines lie at the far side of their cells from the strong ones, and are wider: the worst place for them.
TEST_P(LongLists, WeakLinesCountHoweverWeakTheyAre)
{
    const Conditions gas(1000, 0.02, 1);
    const SpectrumOptions options(2299.95, 2300.05, 0.0002);
    for (const double share : {1e-2, 1e-3, 1e-4, 1e-5, 1e-6})
        for (const double apart : {0.0007, 0.0019}) {
            oracle::Lines lines(16200, {2, 1, 2300, 1e-22, 0, 0.05, 0.05, 0.7, 0.7, 0});
            for (std::size_t k = 0; k < lines.size(); k += 2)
                lines[k] = {2, 1, 2300 + apart, 1e-22 * share, 0, 0.1, 0.1, 0.7, 0.7, 0};
            const Spectrum spectrum = compute(oracle::pack(lines), options, gas);
            lines.resize(2);
            for (oracle::Line &line : lines) line.intensity *= 8100;
            EXPECT_TRUE(has_stage(spectrum, "gather"));
            EXPECT_LE(oracle::sampled_error(spectrum, lines, gas, 1000), 3e-4) << share << " " << apart;
        }
}

TEST_P(LongLists, LinesOfNoWidthHaveNoWingsAndAnOutlierSpoilsNoScale)
{
    const Conditions gas(350, 0.015, 0.1);
    oracle::Lines lines = crowd(Kind::hot_co2, 20'000, 2000, 2001);
    for (std::size_t k = 0; k < lines.size(); k += 3000) lines[k] = {2, 1, 2000.1, 1e-9, 0, 0, 0, 0.7, 0.7, 0};
    const Spectrum wings = compute(oracle::pack(lines), {2005, 2005.2, 0.004}, gas);
    EXPECT_TRUE(has_stage(wings, "gather"));
    EXPECT_LE(oracle::sampled_error(wings, lines, gas, 10), 1e-3);
    for (std::size_t k = 0; k < lines.size(); k += 3000) lines[k] = {2, 1, lines[k + 1].wavenumber, 1e-30, 2e5};
    const Conditions cool(296, 0.1, 0.1);
    EXPECT_LE(oracle::sampled_error(compute(oracle::pack(lines), {2000, 2001, 0.01}, cool), lines, cool, 10), 1e-3);
}

TEST_P(LongLists, FarPagesStillGiveTheirWings)
{
    oracle::Lines lines = crowd(Kind::hot_co2, 200'000, 2000, 2400);
    std::erase_if(lines, [](const oracle::Line &line) { return std::abs(line.wavenumber - 2200) < 30; });
    const trifid::Lines packed = oracle::pack(lines);
    for (const Conditions &gas : {Conditions(837, 0.1, 0.01), Conditions(296, 1, 0.5), Conditions(2500, 1, 1)})
        for (const double low : {2100.0, 2199.0, 2900.0}) {
            const Spectrum spectrum = compute(packed, {low, low + 1, 0.01}, gas);
            EXPECT_TRUE(has_stage(spectrum, "digests"));
            EXPECT_LE(oracle::sampled_error(spectrum, lines, gas, 4), 1e-3) << gas.temperature_k << " " << low;
        }
}

TEST_P(LongLists, AStrongLineJustOutsideTheRangeLeavesNoRipples)
{
    oracle::Lines lines = crowd(Kind::hot_co2, 20'000, 2300, 2302);
    lines.push_back({2, 1, 2300.4, 1e-12, 0, 0.07, 0.07, 0.7, 0.7, 0});
    const Conditions gas(1000, 1e-5, 0.1);
    const SpectrumOptions options(2300.5, 2301, 0.001);
    const Spectrum spectrum = compute(oracle::pack(lines), options, gas);
    EXPECT_TRUE(has_stage(spectrum, "gather") && has_stage(spectrum, "line state")); // the tree did it again
    EXPECT_LE(oracle::sampled_error(spectrum, lines, gas, 100), 1e-3);
}

TEST_P(LongLists, StreamingGivesTheSameSpectrum)
{
    oracle::Lines lines = crowd(Kind::hot_co2, 150'000, 2300, 2310);
    std::ranges::copy(crowd(Kind::hot_co2, 20'000, 2310, 2500), std::back_inserter(lines));
    const support::Scratch scratch;
    oracle::pack(lines, scratch.path("a.tfl"));
    const trifid::Lines columns = oracle::load(lines);
    const Conditions gas(1200, 0.05, 0.1);
    for (const trifid::Lines &list : {trifid::Lines(scratch.path("a.tfl")), oracle::load(lines)}) {
        SpectrumOptions options(2295, 2345, 0.004);
        const Spectrum whole = compute(list, options, gas);
        options.memory_limit_bytes = 3'000'000;
        SpectrumPlan plan(list, options, device());
        const Spectrum first(plan, {gas}), second(plan, {gas});
        EXPECT_LE(error_of(first, columns, options, gas), 1e-3);
        EXPECT_LE(oracle::contract_error(values_of(first), values_of(whole)), 3e-4);
        EXPECT_EQ(values_of(first), values_of(second));
    }
}

TEST_P(LongLists, APreparedListKeepsTheContractInsideItsRangeAndOutside)
{
    const oracle::Lines lines = crowd(Kind::hot_co2, 30'000, 2300, 2300.3);
    const trifid::Lines columns = oracle::load(lines);
    const SpectrumOptions options(2299.5, 2301, 0.001);
    SpectrumPlan plan(columns, options, device());
    const trifid::Preparation done = plan.prepare({1000, 0.05, 0}, {2000, 0.2, 0.2});
    EXPECT_GT(done.merged_lines, 29'900U);
    EXPECT_LT(done.merged_lines, lines.size()); // the strongest stay exact
    EXPECT_GT(done.bytes, 0U);
    oracle::Random random(1);
    std::vector<Conditions> inside = {{1000, 0.2, 0.2}, {2000, 0.05, 1e-6}};
    for (int k = 0; k < 4; k++)
        inside.emplace_back(random.uniform(1000, 2000), random.uniform(0.05, 0.2), random.uniform(0, 0.2));
    for (const Conditions &gas : inside) {
        const Spectrum spectrum(plan, {gas});
        EXPECT_TRUE(is_prepared(spectrum) && !has_stage(spectrum, "gather"));
        EXPECT_LE(error_of(spectrum, columns, options, gas), 3e-4) << gas.temperature_k;
    }
    for (const Conditions &gas : {Conditions(999, 0.1, 0.1), Conditions(1500, 0.21, 0.1), Conditions(1500, 0.1, 0.3)})
        EXPECT_EQ(values_of(Spectrum(plan, {gas})), values_of(compute(columns, options, gas)));
}

TEST_P(LongLists, UnlikeLinesAndWideRangesArePreparedInParts)
{
    struct Case {
        Kind kind;
        Conditions least, greatest;
        double tolerance;
    };
    for (const Case &each : {Case{Kind::water, {900, 0.3, 0.1}, {1000, 0.3, 0.1}, 1e-3},
                             {Kind::hot_co2, {600, 0.01, 1}, {2000, 0.01, 1}, 1e-2},
                             {Kind::hot_co2, {1200, 0, 1}, {1200, 0.1, 1}, 1e-3},
                             {Kind::hot_co2, {1100, 0.1, 1}, {1300, 0.1, 1}, 1e-4}}) {
        SCOPED_TRACE(each.least.temperature_k);
        const oracle::Lines lines = crowd(each.kind, 20'000, 2300, 2300.05);
        SpectrumOptions options(2299.8, 2300.3, 0.001);
        options.tolerance = each.tolerance;
        SpectrumPlan plan(oracle::pack(lines), options, device());
        EXPECT_GT(plan.prepare(each.least, each.greatest).merged_lines, 15'000U);
        for (const double along : {1e-4, 0.9}) {
            const Conditions gas(std::lerp(each.least.temperature_k, each.greatest.temperature_k, along),
                                 std::lerp(each.least.pressure_atm, each.greatest.pressure_atm, along),
                                 each.least.mole_fraction);
            const Spectrum spectrum(plan, {gas});
            EXPECT_TRUE(is_prepared(spectrum));
            EXPECT_LE(oracle::sampled_error(spectrum, lines, gas, 50), each.tolerance);
        }
    }
}

ON_EVERY_DEVICE(LongLists);

} // namespace
} // namespace conformance
