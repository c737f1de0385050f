// Every job works on every kind of list, and keeps to the fast path there.
#include "tests/conformance/models.hpp"

namespace conformance {
namespace {

using trifid::Variable;

class Engines : public Models {
protected:
    static oracle::Lines dense(std::size_t count, double low, double high, oracle::Kind kind = oracle::Kind::hot_co2)
    {
        oracle::Random random(count);
        return oracle::as_printed(oracle::random_lines(kind, count, low, high, random));
    }

    static bool ran(const trifid::Spectrum &spectrum, const std::string &name)
    {
        return std::ranges::any_of(trifid::collect(trifid_report_stage, &spectrum.report()),
                                   [&](const trifid_stage &stage) { return stage.name == name; });
    }

    /// The lines one by one on the CPU, by the tree at the tightest tolerance, which other tests hold to the oracle.
    static trifid::Spectrum reference(const trifid::Lines &columns, ModelOptions options, const Sight &sight,
                                      const std::vector<Variable> &variables = {})
    {
        std::tie(options.tolerance, options.method, options.memory_limit_bytes) =
            std::tuple(1e-6, TRIFID_METHOD_TREE, 0U);
        return trifid::Model(columns, options, trifid::Device("cpu")).run(sight, variables);
    }

    static void expect_alike(const trifid::Spectrum &spectrum, const trifid::Spectrum &exact, std::size_t variables)
    {
        EXPECT_LE(oracle::contract_error(values_of(spectrum), values_of(exact)), 1e-3) << spectrum.report().method;
        for (std::size_t k = 0; k < variables; k++)
            EXPECT_LE(error_over_peak({spectrum.derivative(k), spectrum.size()}, {exact.derivative(k), exact.size()}),
                      1e-3)
                << "variable " << k;
    }

    const support::Scratch scratch;
    const std::vector<Variable> three = {TRIFID_VARIABLE_TEMPERATURE, TRIFID_VARIABLE_PRESSURE,
                                         TRIFID_VARIABLE_MOLE_FRACTION};
    const Sight hot = {{1505, 0.1, {0.1}}};
};

TEST_P(Engines, EveryKernel)
{
    const oracle::Lines lines = dense(1500, 2300, 2300.03);
    const trifid::Lines columns = oracle::load(lines), packed = oracle::pack(lines);
    ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2299.9, 2300.2, 0.01);
    expect_alike(run(packed, options, hot, {three[0]}), reference(columns, options, hot, {three[0]}), 1);

    const trifid::Lines few = oracle::load(both[0]);
    options = ModelOptions(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2300, 2301, 0.02);
    options.wing_cut_cm1 = 2;
    for (const trifid_method method : {TRIFID_METHOD_MATRIX, TRIFID_METHOD_TREE}) {
        options.method = method;
        expect_alike(run(few, options, {{900, 1, {0.1}}}), reference(few, options, {{900, 1, {0.1}}}), 0);
    }

    options = ModelOptions(TRIFID_QUANTITY_TRANSMITTANCE, 2300, 2301, 0.005);
    std::tie(options.slit, options.slit_width, options.tolerance) = std::tuple(TRIFID_SLIT_TRIANGULAR, 1.0, 1e-2);
    const trifid::Lines one = oracle::load({{2, 1, 2300.5}});
    EXPECT_LE(error_over_peak(values_of(run(one, options, {{900, 1, {0.1}}})),
                              values_of(reference(one, options, {{900, 1, {0.1}}})), 1),
              1e-2);

    trifid::Model model(packed, ModelOptions(TRIFID_QUANTITY_OPTICAL_DEPTH, 2299.9, 2300.2, 0.01), device());
    ASSERT_GT(model.prepare({{1490, 0.1, {0.1}}, {1520, 0.1, {0.1}}}).merged_lines, 1400U);
    const trifid::Spectrum start = model.run(hot), stepped = model.run({{1505.001, 0.1, {0.1}}});
    EXPECT_TRUE(support::mentions(stepped.report().method, {"prepared"}));
    Values slopes = values_of(stepped);
    for (std::size_t at = 0; at < slopes.size(); at++) slopes[at] = (slopes[at] - start.values()[at]) / 0.001;
    const trifid::Spectrum exact =
        reference(columns, ModelOptions(TRIFID_QUANTITY_OPTICAL_DEPTH, 2299.9, 2300.2, 0.01), hot, {three[0]});
    EXPECT_LE(error_over_peak(slopes, {exact.derivative(0), exact.size()}), 2e-2);
}

TEST_P(Engines, GapsBetweenDopplerLinesAreRight)
{
    const oracle::Lines lines = dense(400, 2300, 2320);
    for (const double pressure : {1e-9, 1e-6, 1e-3})
        by_every_method(lines, {2302, 2312, 0.002}, {1000, pressure, 0.01});
}

TEST_P(Engines, ADenseBandsEdgeIsRightOnEveryKindOfList)
{
    const oracle::Lines lines = dense(60'000, 2300, 2301);
    const trifid::Lines columns = oracle::load(lines);
    const ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2299, 2302, 0.002);
    for (const double pressure : {1e-6, 1e-2}) {
        const Sight thin = {{1000, pressure, {0.1}}};
        const trifid::Spectrum exact = reference(columns, options, thin);
        expect_alike(run(columns, options, thin), exact, 0);
        expect_alike(run(oracle::pack(lines), options, thin), exact, 0);
    }
}

TEST_P(Engines, ThreeDerivativesComeFromOneGatheringOfPackedLines)
{
    const ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2299.95, 2300.45, 0.002);
    // The shorter list has one layer a page, which a CPU takes through bins.
    for (const oracle::Lines &lines : {dense(70'000, 2300, 2300.4), dense(5000, 2300, 2300.4)})
        for (const Sight &gas : {hot, Sight{{705, 1, {0.5}}}}) {
            const trifid::Spectrum spectrum = run(oracle::pack(lines), options, gas, three);
            EXPECT_TRUE(ran(spectrum, "gather") && !ran(spectrum, "line state"));
            expect_alike(spectrum, reference(oracle::load(lines), options, gas, three), 3);
        }
}

/// A band with sparse lines on either side, and a head where thousands share a cell.
TEST_P(Engines, ALongListInColumnsIsReadOnceOnACpu)
{
    struct Case {
        oracle::Kind kind;
        Layer gas;
        double tolerance = 1e-3;
        std::size_t variables = 0;
    };
    for (const Case &each : {Case{oracle::Kind::hot_co2, {1505, 0.1, {0.1}}},
                             {oracle::Kind::hot_co2, {905, 2, {0.5}}, 1e-3, 3},
                             {oracle::Kind::hot_co2, {705, 1e-4, {0.5}}},
                             {oracle::Kind::water, {1005, 1, {0.1}}, 1e-3, 1},
                             {oracle::Kind::odd, {905, 0.05, {0.3}}, 1e-5}}) {
        SCOPED_TRACE(each.gas.pressure_atm);
        oracle::Lines lines = dense(110'000, 2300, 2330, each.kind);
        for (const oracle::Lines &more : {dense(9000, 2100, 2500, each.kind), dense(6000, 2310, 2310.004, each.kind)})
            lines.insert(lines.end(), more.begin(), more.end());
        const trifid::Lines columns = oracle::load(lines);
        ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2299, 2331, 0.002);
        options.tolerance = each.tolerance;
        const std::vector<Variable> along(three.begin(), three.begin() + static_cast<std::ptrdiff_t>(each.variables));
        const trifid::Spectrum spectrum = run(columns, options, {each.gas}, along);
        EXPECT_EQ(ran(spectrum, "gather"), GetParam() == "cpu");
        const trifid::Conditions gas(each.gas.temperature_k, each.gas.pressure_atm, each.gas.mole_fractions[0]);
        EXPECT_LE(oracle::sampled_error(spectrum, lines, gas, 30), each.tolerance);
        if (GetParam() == "cpu") expect_alike(spectrum, reference(columns, options, {each.gas}, along), along.size());
    }
}

TEST_P(Engines, ACpuFindsASlitsStepForALongListFromItsIndex)
{
    ModelOptions options(TRIFID_QUANTITY_TRANSMITTANCE, 2300.6, 2329.4, 0.02);
    std::tie(options.slit, options.slit_width) = std::pair(TRIFID_SLIT_GAUSSIAN, 0.1);
    const Sight sight = {{1505, 0.3, {0.1}, 30}};
    const trifid::Lines columns = oracle::load(dense(110'000, 2300, 2330));
    const trifid::Spectrum spectrum = run(columns, options, sight);
    EXPECT_EQ(ran(spectrum, "line state"), GetParam() != "cpu");
    const trifid::Spectrum exact = reference(columns, options, sight);
    EXPECT_LT(std::ranges::min(values_of(exact)), 0.9);
    EXPECT_LE(error_over_peak(values_of(spectrum), values_of(exact)), 1e-3);
}

TEST_P(Engines, ACpuSumsTheGapsInALongListAgainWithoutStoringItsLines)
{
    oracle::Lines lines = dense(110'000, 2300, 2330);
    for (std::size_t k = 0; k < lines.size(); k++)
        std::tie(lines[k].intensity, lines[k].energy) = std::pair(k % 9000 == 5000 ? 1e-18 : 1e-25, 100);
    const trifid::Lines columns = oracle::load(lines);
    const ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2300, 2330, 0.002);
    const Sight thin = {{500, 1e-3, {0.1}}};
    const trifid::Spectrum spectrum = run(columns, options, thin);
    EXPECT_LE(oracle::sampled_error(spectrum, lines, trifid::Conditions(500, 1e-3, 0.1), 30), 1e-3);
    if (GetParam() != "cpu") return;
    EXPECT_FALSE(ran(spectrum, "line state"));
    EXPECT_STREQ(spectrum.report().precision, "float32+float64");
    expect_alike(spectrum, reference(columns, options, thin), 0);
}

TEST_P(Engines, ALongListInColumnsStillWarnsOfACoarseStep)
{
    const trifid::Lines columns = oracle::load(dense(110'000, 2300, 2330));
    const auto warnings_at = [&](double step) {
        return run(columns, ModelOptions(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2300, 2330, step), {{296, 1, {0.1}}})
            .warnings();
    };
    EXPECT_TRUE(warnings_at(0.03).empty());
    EXPECT_EQ(warnings_at(0.3).size(), 1U);
}

TEST_P(Engines, ACutKeepsTheContractAtAnyPressure)
{
    const oracle::Lines lines = dense(40'000, 2296, 2304);
    const trifid::Lines columns = oracle::load(lines), packed = oracle::pack(lines);
    for (const double pressure : {1e-3, 0.1, 5.0})
        for (const trifid_sampling sampling : {TRIFID_SAMPLING_POINT, TRIFID_SAMPLING_AVERAGE}) {
            SCOPED_TRACE(pressure);
            ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2299.0000437, 2299.5000437, 0.002);
            std::tie(options.wing_cut_cm1, options.sampling) = std::tuple(3.0, sampling);
            const Sight gas = {{1505, pressure, {0.1}}};
            const std::vector<Variable> along(three.begin(),
                                              three.begin() + (sampling == TRIFID_SAMPLING_POINT ? 1 : 0));
            options.method = TRIFID_METHOD_DIRECT;
            const trifid::Spectrum exact = trifid::Model(columns, options, trifid::Device("cpu")).run(gas, along);
            options.method = TRIFID_METHOD_AUTO;
            for (const trifid::Lines *list : {&columns, &packed}) {
                const trifid::Spectrum spectrum = run(*list, options, gas, along);
                EXPECT_TRUE(ran(spectrum, "wing cut"));
                EXPECT_TRUE(list == &columns || pressure > 1 || ran(spectrum, "gather"));
                expect_alike(spectrum, exact, along.size());
            }
        }
}

TEST_P(Engines, OtherGasesWidthsAreGatheredAndReachFromFarPages)
{
    oracle::Random random(3);
    std::string records;
    for (const oracle::Line &line : dense(60'000, 2300, 2300.2)) {
        oracle::Line far = line;
        std::tie(far.wavenumber, far.intensity) = std::pair(line.wavenumber + 60, line.intensity * 100);
        for (const oracle::Line &one : {line, far})
            records += oracle::as_records({one}).substr(0, 160) + ",0." + std::to_string(100 + random.below(20)) +
                       ",0.6,-0.005,0.05" + std::to_string(random.below(9)) + ",0.3,0.001\n";
    }
    scratch.write("co2.header", R"({"extra": ["gamma_H2", "n_H2", "delta_H2", "gamma_He", "n_He", "delta_He"]})");
    const std::string text = scratch.write("co2.data", records);
    const char *const names[] = {"CO2", "H2", "He"}, *const kept[] = {"air", "He", "H2"};
    trifid::PackOptions packing;
    std::tie(packing.broadeners, packing.broadener_count) = std::tuple(kept, 3U);
    trifid::Packer packer(scratch.path("co2.tfl"), packing);
    packer.add({text});
    const trifid::Lines written(packer);
    trifid::LoadOptions loading;
    ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2300, 2300.2, 0.002);
    std::tie(loading.partners, loading.partner_count) = std::tie(options.gases, options.gas_count) =
        std::tuple(names, 3U);
    const Sight giant = {{1505, 0.1, {0.001, 0.85, 0.149}}};
    const std::vector<Variable> along = {three[0], three[1], {TRIFID_VARIABLE_MOLE_FRACTION, -1, 2}, three[2]};
    const trifid::Spectrum spectrum = run(trifid::Lines(scratch.path("co2.tfl"), loading), options, giant, along);
    EXPECT_TRUE(ran(spectrum, "gather") && ran(spectrum, "digests"));
    expect_alike(spectrum, reference(trifid::Lines(text, loading), options, giant, along), along.size());

    options = ModelOptions(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2300, 2360.2, 0.004);
    std::tie(options.gases, options.gas_count) = std::tuple(names, 3U);
    if (GetParam() != "cpu") return;
    const trifid::Lines columns(text, loading);
    const trifid::Spectrum loose = run(columns, options, giant, {along[2]});
    EXPECT_TRUE(ran(loose, "gather"));
    expect_alike(loose, reference(columns, options, giant, {along[2]}), 1);
}

TEST_P(Engines, WidelySpreadShiftsAreGatheredWhenTheLinesCannotStayUnpacked)
{
    oracle::Lines lines = dense(70'000, 2300, 2302);
    oracle::Random random(9);
    for (oracle::Line &line : lines) line.shift = std::round(1e6 * random.uniform(-0.03, 0.015)) / 1e6;
    ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2299.9, 2302.1, 0.005);
    options.memory_limit_bytes = 16'000'000;
    const Sight gas = {{1505, 1, {0.1}}};
    const trifid::Spectrum spectrum = run(oracle::pack(lines), options, gas, {three[1]});
    EXPECT_TRUE(ran(spectrum, "gather") && !ran(spectrum, "line state"));
    expect_alike(spectrum, reference(oracle::load(lines), options, gas, {three[1]}), 1);
}

TEST_P(Engines, WideSlitsAreTheOracles)
{
    const std::vector<oracle::Lines> gas = {some_lines(2, 12, 2295, 2305)};
    const Sight cell = {{900, 0.3, {0.01}, 5}};
    const std::pair<trifid_slit_shape, oracle::Slit> slits[] = {
        {TRIFID_SLIT_GAUSSIAN, {[](double offset) { return std::exp2(-offset * offset / 4); }, 12}},
        {TRIFID_SLIT_TRIANGULAR, {[](double offset) { return 4 - std::abs(offset); }, 4}}};
    for (const auto &[shape, slit] : slits)
        for (const double step : {0.002, 2.0}) {
            ModelOptions options(TRIFID_QUANTITY_TRANSMITTANCE, 2296, 2304, step);
            std::tie(options.slit, options.slit_width) = std::tuple(shape, 4.0);
            const trifid::Spectrum spectrum = run(oracle::load(gas[0]), options, cell);
            Values places, found;
            for (std::size_t at = 0; at < spectrum.size(); at += (spectrum.size() - 1) / 4) {
                places.push_back(spectrum.axis()[at]);
                found.push_back(spectrum.values()[at]);
            }
            const auto fine = [&](const Values &axis) { return oracle::transmittance(gas, cell, axis); };
            EXPECT_LE(error_over_peak(found, oracle::smoothed(fine, slit, places, 2e-3), 1), 1e-3)
                << shape << " " << step;
        }
}

TEST_P(Engines, AFitUsesAPreparedListAndFindsTheSameAnswer)
{
    const trifid::Lines packed = oracle::pack(dense(100'000, 2300, 2301));
    Values points(61);
    for (std::size_t at = 0; at < points.size(); at++) points[at] = 2300.2 + 0.01 * static_cast<double>(at);
    ModelOptions options(TRIFID_QUANTITY_TRANSMITTANCE, 0, 0, 0);
    std::tie(options.points, options.point_count, options.slit, options.slit_width) =
        std::tuple(points.data(), points.size(), TRIFID_SLIT_GAUSSIAN, 0.02);
    trifid::Model model(packed, options, device());
    const Values data = values_of(model.run({{1500, 0.1, {0.1}, 0.05}}));
    trifid::FitOptions wanted;
    const Variable free[] = {three[0], three[2]};
    std::tie(wanted.data, wanted.variables, wanted.variable_count, wanted.fits_shift) =
        std::tuple(data.data(), free, 2U, 1);
    const Sight start = {{1400, 0.1, {0.08}, 0.05}};
    const trifid::Fit before = model.fit(start, wanted);
    ASSERT_GT(model.prepare({{1200, 0.1, {0.02}}, {1800, 0.1, {0.2}}}).merged_lines, 90'000U);
    const trifid::Fit after = model.fit(start, wanted);
    const trifid_report &report = *trifid_spectrum_report(trifid_fit_spectrum(after.get()));
    EXPECT_TRUE(support::mentions(report.method, {"prepared"}));
    EXPECT_NEAR(trifid_fit_parameter_at(after.get(), 0)->value, 1500, 0.5);
    for (std::size_t k = 0; k < 3; k++) { // each error bar is the residual times a function of the slopes
        const auto per_residual = [&](const trifid::Fit &fit) {
            return trifid_fit_parameter_at(fit.get(), k)->uncertainty / trifid_fit_describe(fit.get())->residual_rms;
        };
        EXPECT_NEAR(per_residual(after) / per_residual(before), 1, 0.02) << k;
    }
}

ON_EVERY_DEVICE(Engines);

} // namespace
} // namespace conformance
