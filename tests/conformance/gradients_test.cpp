// Derivatives against central differences of the oracle, gases out of equilibrium, and partners' widths.
#include <utility>

#include "tests/conformance/models.hpp"

namespace conformance {
namespace {

using trifid::Variable;

double &value_in(Layer &layer, const Variable &variable)
{
    double *const members[] = {
        &layer.temperature_k, &layer.pressure_atm,  &layer.mole_fractions[static_cast<std::size_t>(variable.gas)],
        &layer.length_cm,     &layer.vibrational_k, &layer.rotational_k};
    return *members[variable.kind];
}

class Gradients : public Models {
protected:
    using Exact = std::function<Values(const Sight &, const Values &axis)>;

    static void check(const trifid::Lines &lines, const ModelOptions &options, const Sight &sight,
                      const std::vector<Variable> &variables, const Exact &exact, double limit = 1e-3)
    {
        const trifid::Spectrum spectrum = run(lines, options, sight, variables);
        SCOPED_TRACE(testing::Message() << "quantity " << options.quantity << " by " << spectrum.report().method);
        EXPECT_LE(error_over_peak(values_of(spectrum), exact(sight, axis_of(spectrum))), limit);
        for (std::size_t k = 0; k < variables.size(); k++) {
            Sight above = sight, below = sight;
            const double step = 1e-4 * value_in(above.back(), variables[k]);
            for (std::size_t at = 0; at < sight.size(); at++) {
                if (variables[k].layer >= 0 && std::cmp_not_equal(variables[k].layer, at)) continue;
                value_in(above[at], variables[k]) += step;
                value_in(below[at], variables[k]) -= step;
            }
            Values slopes = exact(above, axis_of(spectrum));
            const Values lower = exact(below, axis_of(spectrum));
            for (std::size_t at = 0; at < slopes.size(); at++) slopes[at] = (slopes[at] - lower[at]) / (2 * step);
            EXPECT_LE(error_over_peak({spectrum.derivative(k), spectrum.size()}, slopes), limit) << "variable " << k;
        }
    }

    static trifid::Lines with_levels(const std::string &path)
    {
        trifid::LoadOptions options;
        options.with_levels = 1;
        return trifid::Lines(path, options);
    }

    const std::vector<Variable> usual = {TRIFID_VARIABLE_TEMPERATURE, TRIFID_VARIABLE_PRESSURE,
                                         TRIFID_VARIABLE_MOLE_FRACTION, TRIFID_VARIABLE_LENGTH};
    support::Scratch scratch;
};

TEST_P(Gradients, EveryKernel)
{
    const std::vector<oracle::Lines> gas = {some_lines(2, 70, 2299, 2303)};
    ModelOptions options(TRIFID_QUANTITY_OPTICAL_DEPTH, 2300, 2301, 0.02);
    for (const trifid_method method : {TRIFID_METHOD_MATRIX, TRIFID_METHOD_TREE, TRIFID_METHOD_DIRECT}) {
        options.method = method;
        check(oracle::load(gas[0]), options, {{905, 0.5, {0.1}}}, {TRIFID_VARIABLE_TEMPERATURE},
              [&](const Sight &sight, const Values &axis) { return oracle::optical_depth(gas, sight[0], axis); });
    }
}

TEST_P(Gradients, HoldByEveryMethodFromDopplerToLorentzLines)
{
    const std::vector<oracle::Lines> gas = {some_lines(1, 250, 2290, 2310)};
    const trifid::Lines lists[] = {oracle::load(gas[0]), oracle::pack(gas[0])};
    for (const double pressure : {1e-3, 0.2, 20.0})
        for (const trifid_method method : every_method) {
            ModelOptions options(TRIFID_QUANTITY_OPTICAL_DEPTH, 2300, 2300 + std::max(pressure, 0.5),
                                 std::max(pressure, 0.5) / 100);
            options.method = method;
            options.tolerance = method == TRIFID_METHOD_TREE ? 1e-5 : 1e-3;
            check(
                lists[method == TRIFID_METHOD_AUTO ? 1 : 0], options, {{1005, pressure, {0.3}, 2}}, usual,
                [&](const Sight &sight, const Values &axis) { return oracle::optical_depth(gas, sight[0], axis); },
                options.tolerance);
        }
}

TEST_P(Gradients, PassThroughMixturesLayersAndASlit)
{
    const trifid::Lines lines = oracle::load(together());
    std::vector<Variable> variables = usual;
    variables.insert(variables.end(), {{TRIFID_VARIABLE_MOLE_FRACTION, 1, 1}, {TRIFID_VARIABLE_TEMPERATURE, 0}});
    Sight sight = flame;
    for (Layer &layer : sight) layer.temperature_k += 0.5; // between the partition sum's nodes
    ModelOptions options = of_both(TRIFID_QUANTITY_RADIANCE, 0.05);
    options.background_k = 1000;
    check(lines, options, sight, variables,
          [&](const Sight &at, const Values &axis) { return oracle::radiance(both, at, axis, 1000); });
    options = of_both(TRIFID_QUANTITY_EMISSIVITY, 0.05);
    options.axis_max = 2300.5;
    options.slit = TRIFID_SLIT_TRIANGULAR;
    options.slit_width = 0.1;
    check(lines, options, sight, variables, [&](const Sight &at, const Values &axis) {
        Values share = oracle::smoothed([&](const Values &fine) { return oracle::transmittance(both, at, fine); },
                                        {[](double offset) { return 0.1 - std::abs(offset); }, 0.1}, axis, 1e-3);
        for (double &value : share) value = 1 - value;
        return share;
    });
}

TEST_P(Gradients, AGasThatIsAbsentStillHasOne)
{
    const trifid::Spectrum spectrum =
        run(oracle::load(both[0]), ModelOptions(TRIFID_QUANTITY_TRANSMITTANCE, 2300, 2301, 0.02), {{500, 1, {0}, 3}},
            {TRIFID_VARIABLE_MOLE_FRACTION});
    Values exact = oracle::optical_depth({both[0]}, {500, 1, {1e-9}, 3}, axis_of(spectrum));
    for (double &value : exact) value *= -1e9;
    EXPECT_LE(error_over_peak({spectrum.derivative(0), spectrum.size()}, exact), 1e-3);
}

TEST_P(Gradients, PartnersBroadenAndShiftInProportion)
{
    const oracle::Lines lines = some_lines(5, 50);
    std::string records;
    for (const oracle::Line &line : lines)
        records += oracle::as_records({line}).substr(0, 160) + ",0.09,0.6,-0.005,0.04,0.3,#\n";
    scratch.write("co.header", R"({"extra": ["gamma_H2", "n_H2", "delta_H2", "gamma_He", "n_He", "delta_He"]})");
    const std::string text = scratch.write("co.data", records);
    const oracle::Lines printed = oracle::read_lines(scratch.write("co.par", oracle::as_records(lines)));
    const char *const names[] = {"CO", "H2", "He", "Ar"}, *const kept[] = {"air", "He", "H2"};
    trifid::PackOptions packing;
    std::tie(packing.broadeners, packing.broadener_count) = std::tuple(kept, 3U);
    trifid::Packer packer(scratch.path("co.tfl"), packing);
    packer.add({text});
    const trifid::Lines packed(packer);
    trifid::LoadOptions loading;
    ModelOptions options(TRIFID_QUANTITY_OPTICAL_DEPTH, 2300, 2303, 0.02);
    std::tie(loading.partners, loading.partner_count) = std::tie(options.gases, options.gas_count) =
        std::tuple(names, 4U);
    for (const std::string &path : {text, scratch.path("co.tfl")})
        for (const std::string fallback : {"air", "He", "self"}) {
            loading.fallback = fallback.c_str();
            const auto exact = [&](const Sight &sight, const Values &axis) {
                const Values &x = sight[0].mole_fractions;
                const auto at = [&](double hwhm, double exponent) {
                    return hwhm * std::pow(296 / sight[0].temperature_k, exponent);
                };
                oracle::Lines mixed = printed;
                for (oracle::Line &line : mixed) {
                    const double air = at(line.air_hwhm, line.air_exponent), helium = at(0.04, 0.3);
                    const double argon = fallback == "air"  ? air
                                         : fallback == "He" ? helium
                                                            : at(line.self_hwhm, line.self_exponent);
                    line.air_hwhm =
                        ((1 - x[0] - x[1] - x[2] - x[3]) * air + x[1] * at(0.09, 0.6) + x[2] * helium + x[3] * argon) /
                        (1 - x[0]);
                    line.air_exponent = 0;
                    line.shift = (1 - x[1] - x[2] - (fallback == "He" ? x[3] : 0)) * line.shift - 0.005 * x[1];
                }
                return oracle::optical_depth({mixed}, sight[0], axis);
            };
            check(trifid::Lines(path, loading), options, {{705, 1.5, {0.1, 0.4, 0.2, 0.15}}},
                  {TRIFID_VARIABLE_TEMPERATURE, TRIFID_VARIABLE_MOLE_FRACTION, {TRIFID_VARIABLE_MOLE_FRACTION, -1, 1}},
                  exact);
        }
    loading.fallback = nullptr;
    EXPECT_ERROR(trifid::Model(trifid::Lines(text, loading), options, device()), TRIFID_ERROR_DATA, "no widths for Ar",
                 "fallback");
}

TEST_P(Gradients, TwoTemperaturesGiveTheSumOverStates)
{
    const oracle::CarbonMonoxide co(4, 1900, 2300);
    const trifid::Lines lines = with_levels(scratch.write("co.par", co.records()));
    const Sight sight = {{805, 0.5, {0.05}, 20, 3005, 605}};
    std::vector<Variable> variables = usual;
    variables.insert(variables.end(), {TRIFID_VARIABLE_VIBRATIONAL, TRIFID_VARIABLE_ROTATIONAL});
    check(
        lines, ModelOptions(TRIFID_QUANTITY_OPTICAL_DEPTH, 2100, 2112, 0.04), sight, variables,
        [&](const Sight &at, const Values &axis) { return co.optical_depth(at[0], axis); }, 2e-3);
    // The oracle's emission has no slope of Planck's law across a line.
    check(
        lines, ModelOptions(TRIFID_QUANTITY_RADIANCE, 2100, 2112, 0.04), sight, variables,
        [&](const Sight &at, const Values &axis) { return co.radiance(at[0], axis); }, 2e-3);
}

TEST_P(Gradients, EqualTemperaturesAreEquilibrium)
{
    const oracle::CarbonMonoxide co(3, 2000, 2200);
    trifid::Model model(with_levels(scratch.write("co.par", co.records())),
                        ModelOptions(TRIFID_QUANTITY_RADIANCE, 2100, 2110, 0.02), device());
    const trifid::Spectrum spectrum = model.run({{1700, 1, {0.1}, 10, 1700, 1700}});
    EXPECT_LE(
        error_over_peak(values_of(spectrum), oracle::radiance({co.lines()}, {{1700, 1, {0.1}, 10}}, axis_of(spectrum))),
        1e-4);
}

TEST_P(Gradients, ACallersPopulationsMayBeInverted)
{
    const oracle::CarbonMonoxide co(3, 1900, 2300);
    const trifid::Lines lines = with_levels(scratch.write("co.par", co.records()));
    const Layer laser = {
        300, 0.1, {0.01}, 3, 0, 0, {{5, 1, {0}, 0.5}, {0, 0, {1}, 0.1}, {5, 0, {2}, 0.4}, {5, 1, {3}, 0}}};
    const trifid::Spectrum depth = run(lines, ModelOptions(TRIFID_QUANTITY_OPTICAL_DEPTH, 2080, 2100, 0.005), {laser});
    EXPECT_LT(std::ranges::min(values_of(depth)), -0.5);
    EXPECT_LE(error_over_peak(values_of(depth), co.optical_depth(laser, axis_of(depth))), 1e-3);
    const trifid::Spectrum light = run(lines, ModelOptions(TRIFID_QUANTITY_RADIANCE, 2080, 2100, 0.005), {laser});
    EXPECT_LE(error_over_peak(values_of(light), co.radiance(laser, axis_of(light))), 2e-3);
}

ON_EVERY_DEVICE(Gradients);

} // namespace
} // namespace conformance
