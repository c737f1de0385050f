// Plans on each device: reuse, independence, threads, cancelling, and what they report.
#include <omp.h>

#include <future>

#include "tests/conformance/spectra.hpp"

namespace {

using trifid::Conditions;
using trifid::Spectrum;
using trifid::SpectrumOptions;
using trifid::SpectrumPlan;

class Plans : public conformance::Spectra {
protected:
    Plans() { options.method = TRIFID_METHOD_MATRIX; }

    static trifid::Lines make(oracle::Kind kind, std::size_t count = 2000)
    {
        oracle::Random random(11);
        return oracle::load(oracle::random_lines(kind, count, 1950, 2060, random));
    }

    const trifid::Lines co2 = make(oracle::Kind::hot_co2);
    SpectrumOptions options{2000, 2010, 0.002};
    const Conditions gas{1000, 0.5, 0.1};
};

TEST_P(Plans, TwoPlansShareNoState)
{
    SpectrumPlan first(co2, options, device());
    const std::vector<double> before = values_of(Spectrum(first, {gas}));
    SpectrumPlan second(make(oracle::Kind::water), options, device());
    EXPECT_NE(values_of(Spectrum(second, {gas})), before);
    EXPECT_EQ(values_of(Spectrum(first, {gas})), before);
}

TEST_P(Plans, ASweptPlanEqualsAFreshOne)
{
    SpectrumPlan plan(co2, options, device());
    const std::vector<Conditions> sweep = {
        {300, 1e-3, 0.1}, {3000, 20, 0.1}, {700, 1, 1}, {3000, 1e-3, 0.5}, {300, 20, 0.1}};
    const Spectrum together(plan, sweep);
    for (std::size_t k = 0; k < sweep.size(); k++) {
        EXPECT_EQ(values_of(together, k), values_of(compute(co2, options, sweep[k], options.method))) << k;
        EXPECT_EQ(values_of(together, k), values_of(Spectrum(plan, {sweep[k]}))) << k;
    }
}

TEST_P(Plans, APlanWithNoStepChoosesOneForEachRun)
{
    options.step_cm1 = 0;
    SpectrumPlan plan(co2, options, device());
    const Spectrum broad(plan, {{300, 5, 0.1}}), narrow(plan, {{300, 0.01, 0.1}}),
        both(plan, {{300, 5, 0.1}, {300, 0.01, 0.1}});
    EXPECT_GT(narrow.size(), 50 * broad.size());
    EXPECT_EQ(values_of(both, 1), values_of(narrow));
}

TEST_P(Plans, TheThreadCountChangesNoBit)
{
    const int threads = omp_get_max_threads();
    for (const trifid_method method : conformance::every_method) {
        omp_set_num_threads(1);
        const std::vector<double> alone = values_of(compute(co2, options, gas, method));
        omp_set_num_threads(3);
        EXPECT_EQ(values_of(compute(co2, options, gas, method)), alone);
    }
    omp_set_num_threads(threads);
}

TEST_P(Plans, ThreadsWithTheirOwnPlansGetTheSameAnswer)
{
    const std::vector<double> expected = values_of(compute(co2, options, gas, options.method));
    const trifid::Device &shared = device();
    std::vector<std::future<std::vector<double>>> results(4);
    for (std::size_t k = 0; k < results.size(); k++)
        results[k] = std::async(std::launch::async, [&, k, name = GetParam()] {
            SpectrumPlan plan =
                k % 2 == 0 ? SpectrumPlan(co2, options, shared) : SpectrumPlan(co2, options, trifid::Device(name));
            const Spectrum other(plan, {{2000, 2, 1}});
            return values_of(Spectrum(plan, {gas}));
        });
    for (auto &result : results) EXPECT_EQ(result.get(), expected);
}

TEST_P(Plans, AThousandRoundsLeaveMemoryFlat)
{
    const auto rounds = [&](int count) {
        for (int round = 0; round < count; round++)
            ASSERT_EQ(compute(make(oracle::Kind::hot_co2, 40), {2000, 2001, 0.02}, gas,
                              round % 10 == 0 ? TRIFID_METHOD_MATRIX : TRIFID_METHOD_TREE)
                          .size(),
                      51U);
    };
    rounds(20);
    const std::size_t before = support::heap_bytes();
    rounds(1000);
    EXPECT_LT(support::heap_bytes(), before + 100'000);
}

TEST_P(Plans, ACallbackSeesProgressAndCanCancel)
{
    struct Watcher {
        std::vector<double> fractions;
        bool cancels = true;
    } watcher;
    options.progress_user = &watcher;
    options.progress = [](void *user, const char *, double fraction) {
        static_cast<Watcher *>(user)->fractions.push_back(fraction);
        return static_cast<Watcher *>(user)->cancels ? 1 : 0;
    };
    SpectrumPlan plan(co2, options, device());
    EXPECT_ERROR(Spectrum(plan, {gas, gas}), TRIFID_ERROR_CANCELLED, "cancelled");
    EXPECT_EQ(watcher.fractions.size(), 1U);

    watcher = {{}, false};
    const Spectrum spectrum(plan, {gas, gas});
    EXPECT_GE(watcher.fractions.size(), 3U);
    EXPECT_TRUE(std::ranges::is_sorted(watcher.fractions));
    EXPECT_EQ(watcher.fractions.back(), 1);
    EXPECT_EQ(values_of(spectrum), values_of(compute(co2, options, gas, options.method)));
}

TEST_P(Plans, AResultReportsItsStages)
{
    const Spectrum spectrum = compute(co2, options, gas, TRIFID_METHOD_MATRIX);
    const trifid_report &report = spectrum.report();
    EXPECT_STREQ(report.device, device().info()->id);
    std::string names;
    double transfers = 0;
    for (const trifid_stage &stage : trifid::collect(trifid_report_stage, &report)) {
        names += std::string(stage.name) + (stage.is_transfer != 0 ? "* " : " ");
        transfers += stage.is_transfer != 0 ? stage.seconds : 0;
    }
    EXPECT_TRUE(support::mentions(names, {"upload* ", "line state ", "spread ", "fft ", "download* "}));
    EXPECT_DOUBLE_EQ(report.transfer_seconds, transfers);
    EXPECT_GT(report.seconds, transfers);
}

TEST_P(Plans, TheDeviceAgreesWithTheCpu)
{
    const trifid::SpectrumComparison comparison({"cpu", GetParam()}, co2, options, {{300, 1, 0.1}, gas});
    const std::vector<trifid_comparison_row> rows = comparison.rows();
    ASSERT_EQ(rows.size(), 2U);
    const Spectrum own(co2, options, {{300, 1, 0.1}, gas}, device());
    double worst = 0;
    for (std::size_t k = 0; k < 2; k++)
        worst = std::max(worst, oracle::contract_error(values_of(own, k), values_of(comparison.reference(), k)));
    EXPECT_DOUBLE_EQ(rows[1].difference, worst);
    EXPECT_EQ(rows[1].value, own.values(rows[1].index / own.size())[rows[1].index % own.size()]);
    EXPECT_DOUBLE_EQ(rows[1].speedup, rows[0].report->seconds / rows[1].report->seconds);
    EXPECT_TRUE(rows[1].agrees);
}

ON_EVERY_DEVICE(Plans);

} // namespace
