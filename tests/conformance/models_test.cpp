// Quantities, axes, mixtures, layers and slits, against the oracle.
#include "tests/conformance/models.hpp"

#include <numbers>

namespace conformance {
namespace {

TEST_P(Models, EveryKernel)
{
    const trifid::Lines lines = oracle::load(together());
    const Sight sight = {flame[0], flame[1]};
    for (const trifid_quantity quantity : {TRIFID_QUANTITY_TRANSMITTANCE, TRIFID_QUANTITY_RADIANCE}) {
        ModelOptions options = of_both(quantity, 0.05);
        options.axis_max = 2300.9;
        options.tolerance = 1e-2;
        options.slit = TRIFID_SLIT_TRIANGULAR;
        options.slit_width = 0.1;
        const oracle::Slit slit = {[](double offset) { return 0.1 - std::abs(offset); }, 0.1};
        const auto exact = [&](const Sight &at, const Values &axis) {
            return oracle::smoothed(
                [&](const Values &fine) {
                    return quantity == TRIFID_QUANTITY_RADIANCE ? oracle::radiance(both, at, fine)
                                                                : oracle::transmittance(both, at, fine);
                },
                slit, axis, 5e-4);
        };
        const trifid::Spectrum spectrum = run(lines, options, sight, {{TRIFID_VARIABLE_LENGTH, 1}});
        const Values values = exact(sight, axis_of(spectrum));
        EXPECT_LE(error_over_peak(values_of(spectrum), values), 1e-3);
        Sight longer = sight;
        longer[1].length_cm += 1e-5;
        Values slopes = exact(longer, axis_of(spectrum));
        for (std::size_t at = 0; at < slopes.size(); at++) slopes[at] = (slopes[at] - values[at]) / 1e-5;
        EXPECT_LE(error_over_peak({spectrum.derivative(0), spectrum.size()}, slopes), 1e-3);
    }
}

TEST_P(Models, EachQuantityOfAMixtureIsTheOracles)
{
    const trifid::Lines lines = oracle::load(together());
    const Layer &layer = flame[1];
    for (const double tolerance : {1e-3, 1e-6}) {
        const auto compute = [&](trifid_quantity quantity, const char *unit) {
            ModelOptions options = of_both(quantity);
            options.tolerance = tolerance;
            trifid::Spectrum spectrum = run(lines, options, {layer});
            EXPECT_STREQ(trifid_spectrum_unit(spectrum.get()), unit);
            return spectrum;
        };
        const trifid::Spectrum depth = compute(TRIFID_QUANTITY_OPTICAL_DEPTH, "");
        const Values axis = axis_of(depth), exact = oracle::optical_depth(both, layer, axis);
        EXPECT_LE(oracle::contract_error(values_of(depth), exact), tolerance);
        Values k = exact, emissivity = exact;
        for (double &value : k) value /= layer.length_cm;
        for (double &value : emissivity) value = -std::expm1(-value);
        EXPECT_LE(oracle::contract_error(values_of(compute(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, "cm-1")), k),
                  tolerance);
        EXPECT_LE(error_over_peak(values_of(compute(TRIFID_QUANTITY_EMISSIVITY, "")), emissivity), tolerance);
        EXPECT_LE(error_over_peak(values_of(compute(TRIFID_QUANTITY_TRANSMITTANCE, "")),
                                  oracle::transmittance(both, {layer}, axis), 1),
                  tolerance);
        EXPECT_LE(error_over_peak(values_of(compute(TRIFID_QUANTITY_RADIANCE, "W.cm-2.sr-1.cm")),
                                  oracle::radiance(both, {layer}, axis)),
                  tolerance);
    }
}

TEST_P(Models, ACrossSectionNeedsNoGas)
{
    const trifid::Spectrum spectrum =
        run(oracle::load(both[0]), ModelOptions(TRIFID_QUANTITY_CROSS_SECTION, 2300, 2303, 0.02), {{700, 1, {0}}});
    Values exact = oracle::absorption(both[0], axis_of(spectrum), trifid::Conditions(700, 1, 1e-12));
    for (double &value : exact) value /= 1e-12 * 101325 / (1.380649e-23 * 700) * 1e-6;
    EXPECT_LE(oracle::contract_error(values_of(spectrum), exact), 1e-3);
}

TEST_P(Models, LayersCarryLightFromTheBackgroundOn)
{
    const trifid::Lines first = oracle::load(both[0]), second = oracle::pack(both[1]);
    ModelOptions options = of_both(TRIFID_QUANTITY_RADIANCE, 0.01);
    options.background_k = 1200;
    trifid::Model model({first.get(), second.get()}, options, device());
    const Sight reversed(flame.rbegin(), flame.rend());
    const trifid::Spectrum spectra = model.run_each({flame, reversed});
    EXPECT_LE(error_over_peak(values_of(spectra, 0), oracle::radiance(both, flame, axis_of(spectra), 1200)), 1e-3);
    EXPECT_LE(error_over_peak(values_of(spectra, 1), oracle::radiance(both, reversed, axis_of(spectra), 1200)), 1e-3);
    EXPECT_GT(error_over_peak(values_of(spectra, 0), values_of(spectra, 1)), 0.1);
    const trifid::Spectrum through = run(oracle::pack(together()), of_both(TRIFID_QUANTITY_TRANSMITTANCE), flame);
    EXPECT_LE(error_over_peak(values_of(through), oracle::transmittance(both, flame, axis_of(through)), 1), 1e-3);
}

TEST_P(Models, AnOpaqueSlabIsABlackBodyAndTwoHalvesAreOne)
{
    trifid::Model model(oracle::load(together()), of_both(TRIFID_QUANTITY_RADIANCE), device());
    const trifid::Spectrum opaque = model.run({{1500, 5, {0.5, 0.5}, 1e9}});
    for (std::size_t at = 0; at < opaque.size(); at++)
        ASSERT_NEAR(opaque.values()[at] / oracle::planck(opaque.axis()[at], 1500), 1, 1e-6);
    Layer half = flame[0];
    half.length_cm /= 2;
    EXPECT_LE(error_over_peak(values_of(model.run({half, half})), values_of(model.run({flame[0]}))), 1e-5);
}

/// The floor of the absorption's contract is far too high where the strongest line is very deep.
TEST_P(Models, WindowsBesideVeryDeepLinesAreRight)
{
    oracle::Lines lines = some_lines(2, 3000, 2299, 2304);
    for (oracle::Line &line : lines) line.intensity *= 1e-9;
    lines[0].intensity = 1e-17;
    lines[0].wavenumber = 2301;
    ModelOptions options(TRIFID_QUANTITY_TRANSMITTANCE, 2300, 2303, 0.004);
    options.method = TRIFID_METHOD_MATRIX;
    const Sight sight = {{400, 1e-4, {1}, 2e6}};
    const trifid::Spectrum spectrum = run(oracle::load(lines), options, sight);
    EXPECT_LE(error_over_peak(values_of(spectrum), oracle::transmittance({lines}, sight, axis_of(spectrum))), 1e-3);
}

TEST_P(Models, RadianceIsForEachUnitOfItsAxis)
{
    const trifid::Lines lines = oracle::load(together());
    for (const trifid_axis axis : {TRIFID_AXIS_NM, TRIFID_AXIS_UM, TRIFID_AXIS_NM_AIR, TRIFID_AXIS_UM_AIR}) {
        ModelOptions options = of_both(TRIFID_QUANTITY_RADIANCE, 0);
        options.axis = axis;
        options.axis_min = trifid::convert_axis(2303, TRIFID_AXIS_CM1, axis);
        options.axis_max = trifid::convert_axis(2300, TRIFID_AXIS_CM1, axis);
        options.resolving_power = axis == TRIFID_AXIS_UM ? 3e5 : 0;
        const trifid::Spectrum spectrum = run(lines, options, {flame[0]});
        const Values places = axis_of(spectrum);
        ASSERT_TRUE(std::ranges::is_sorted(places));
        EXPECT_TRUE(options.resolving_power == 0 || std::abs(std::log(places[9] / places[8]) * 3e5 - 1) < 1e-6);
        const auto wavenumber = [&](double place) { return trifid::convert_axis(place, axis, TRIFID_AXIS_CM1); };
        Values wavenumbers(places.size());
        std::ranges::transform(places, wavenumbers.begin(), wavenumber);
        Values exact = oracle::radiance(both, {flame[0]}, wavenumbers);
        for (std::size_t at = 0; at < exact.size(); at++)
            exact[at] *=
                (wavenumber(places[at] * (1 - 1e-6)) - wavenumber(places[at] * (1 + 1e-6))) / (2e-6 * places[at]);
        EXPECT_LE(error_over_peak(values_of(spectrum), exact), 1e-4) << axis;
    }
}

TEST_P(Models, ACallersPointsMayBeUnevenAndDescend)
{
    const oracle::Lines lines = some_lines(2, 4000);
    oracle::Random random(5);
    Values points = {2302.5};
    while (points.size() < 700) points.push_back(points.back() - random.log_uniform(1e-5, 0.02));
    const Values exact = oracle::absorption(lines, points, trifid::Conditions(1000, 0.2, 0.1));
    for (const trifid_method method : every_method) {
        ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT);
        options.points = points.data();
        options.point_count = points.size();
        options.method = method;
        for (const trifid::Lines &list : {oracle::load(lines), oracle::pack(lines)}) {
            const trifid::Spectrum spectrum = run(list, options, {{1000, 0.2, {0.1}}});
            EXPECT_EQ(axis_of(spectrum), points);
            EXPECT_LE(oracle::contract_error(values_of(spectrum), exact), 1e-3) << method;
        }
    }
}

TEST_P(Models, AnAbsorbanceUnderASlitWarnsOnlyPastItsLimit)
{
    ModelOptions options(TRIFID_QUANTITY_ABSORBANCE, 2150, 2200, 0.05);
    std::tie(options.slit, options.slit_width) = std::pair(TRIFID_SLIT_GAUSSIAN, 0.1);
    oracle::Line line;
    line.wavenumber = 2175;
    for (const double length : {0.1, 1e3}) {
        const trifid::Spectrum spectrum = run(oracle::load({line}), options, {{296, 1, {0.01}, length}});
        EXPECT_EQ(std::ranges::max(values_of(spectrum)) > 6, length > 1);
        EXPECT_EQ(spectrum.warnings().size(), length > 1 ? 1U : 0U);
    }
}

/// A float's step is 2e-6 cm-1 at these distances. The line's wing is even across a cell.
TEST_P(Models, AWingCutFallsOnTheRightSideOfAPointThatIsNearlyOnIt)
{
    constexpr double step = 1e-4;
    for (const auto &[cut, beyond] : {std::pair(25.0, 3e-7), {25.0, -3e-7}, {-25.3, 3e-7}, {-25.3, -3e-7}}) {
        oracle::Line line;
        line.wavenumber = 2300.000377, line.shift = 0;
        const double edge = line.wavenumber + cut + std::copysign(1, cut) * beyond;
        const double wing = oracle::absorption({line}, Values{edge}, trifid::Conditions(500, 1, 0.01))[0];
        ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, edge - 2 * step, edge + 2 * step, step);
        options.wing_cut_cm1 = std::abs(cut);
        for (const trifid_sampling sampling : {TRIFID_SAMPLING_POINT, TRIFID_SAMPLING_AVERAGE})
            for (const trifid_method method : every_method) {
                std::tie(options.sampling, options.method) = std::tie(sampling, method);
                const double share = sampling == TRIFID_SAMPLING_AVERAGE ? 0.5 - beyond / step : beyond < 0 ? 1 : 0;
                EXPECT_NEAR(run(oracle::load({line}), options, {{500, 1, {0.01}}}).values()[2], share * wing,
                            4e-4 * wing)
                    << cut << ", " << beyond << ", " << sampling << ", " << method;
            }
    }
}

TEST_P(Models, AWingCutIsTheSameByEveryMethod)
{
    const oracle::Lines lines = some_lines(2, 300, 2290, 2310);
    ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2298, 2316, 0.0371);
    options.wing_cut_cm1 = 3;
    Values axis, exact;
    for (const trifid_method method : every_method) {
        options.method = method;
        for (const trifid::Lines &list : {oracle::load(lines), oracle::pack(lines)}) {
            const trifid::Spectrum spectrum = run(list, options, {{500, 2, {0.01}}});
            for (std::size_t k = axis.empty() ? 0 : lines.size(); k < lines.size(); k++) {
                exact.resize((axis = axis_of(spectrum)).size());
                const Values one = oracle::absorption({lines[k]}, axis, trifid::Conditions(500, 2, 0.01));
                for (std::size_t at = 0; at < axis.size(); at++)
                    exact[at] += std::abs(axis[at] - lines[k].wavenumber - 2 * lines[k].shift) <= 3 ? one[at] : 0;
            }
            EXPECT_LE(oracle::contract_error(values_of(spectrum), exact), 1e-3) << method;
            EXPECT_EQ(values_of(spectrum).back(), 0);
        }
    }
    options = ModelOptions(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2183, 2183, 1);
    const trifid::Lines one = oracle::load({oracle::Line()});
    EXPECT_NEAR(run(one, options, {{296, 1, {0.01}}}).values()[0], 2.0549e-5, 2e-8);
    options.wing_cut_cm1 = 5;
    EXPECT_EQ(run(one, options, {{296, 1, {0.01}}}).values()[0], 0);
}

struct SlitCase {
    trifid_slit_shape shape;
    std::function<double(double)> recorded; ///< in widths
    double reach;
};

const SlitCase slit_cases[] = {
    {TRIFID_SLIT_GAUSSIAN, [](double x) { return std::exp(-4 * std::numbers::ln2 * x * x); }, 3},
    {TRIFID_SLIT_TRIANGULAR, [](double x) { return 1 - std::abs(x); }, 1},
    {TRIFID_SLIT_TRAPEZOIDAL, [](double x) { return std::min(1.0, (0.8 - std::abs(x)) / 0.6); }, 0.8},
    {TRIFID_SLIT_SINC,
     [](double x) {
         const double zeros = std::abs(x) * 1.2067091,
                      taper = zeros < 32 ? 1 : std::cos(std::numbers::pi * (zeros - 32) / 64);
         return taper * taper * std::sin(std::numbers::pi * zeros) / zeros;
     },
     64 / 1.2067091},
    {TRIFID_SLIT_MEASURED, [](double x) { return x < 0 ? 1 + x / 0.5 : 1 - x / 1.5; }, 1.5}};

TEST_P(Models, EachSlitInEachUnitIsTheOracles)
{
    const std::vector<oracle::Lines> gas = {some_lines(2, 8, 2299.5, 2301.5)};
    const trifid::Lines lines = oracle::load(gas[0]);
    const Sight sight = {{600, 0.3, {0.3}, 30}};
    const oracle::Curve curve = [&](const Values &fine) { return oracle::transmittance(gas, sight, fine); };
    for (const SlitCase &one : slit_cases)
        for (const trifid_slit_unit unit : {TRIFID_SLIT_CM1, TRIFID_SLIT_NM, TRIFID_SLIT_RESOLVING_POWER}) {
            const bool is_power = unit == TRIFID_SLIT_RESOLVING_POWER;
            if (is_power && one.shape == TRIFID_SLIT_MEASURED) continue;
            const double width = is_power ? 1 / 2e4 : unit == TRIFID_SLIT_NM ? 0.2 : 0.1;
            const double places[] = {-0.5 * width, 0, 1.5 * width}, heights[] = {0, 7, 0};
            ModelOptions options(TRIFID_QUANTITY_TRANSMITTANCE, 2300, 2301, 0.0625);
            options.slit = one.shape;
            options.slit_unit = unit;
            options.slit_width = is_power ? 1 / width : width;
            options.slit_top = is_power ? 1 / (0.4 * width) : 0.4 * width;
            std::tie(options.slit_places, options.slit_values, options.slit_count) = std::tuple(places, heights, 3U);
            const trifid::Spectrum spectrum = run(lines, options, sight);
            const oracle::Slit slit = {
                [&](double offset) {
                    return std::max(one.recorded(offset / width), one.shape == TRIFID_SLIT_SINC ? -9.0 : 0.0);
                },
                one.reach * width,
                [&](double place) {
                    return is_power ? std::exp(place) : unit == TRIFID_SLIT_NM ? 1e7 / place : place;
                }};
            Values at = axis_of(spectrum);
            for (double &place : at) place = is_power ? std::log(place) : unit == TRIFID_SLIT_NM ? 1e7 / place : place;
            EXPECT_LE(error_over_peak(values_of(spectrum),
                                      oracle::smoothed(curve, slit, at, width / (one.reach > 3 ? 49.7 : 497)), 1),
                      1e-4)
                << "shape " << one.shape << ", unit " << unit;
        }
}

TEST_P(Models, SlitsKeepTheToleranceOnSaturatedDopplerLines)
{
    const std::vector<oracle::Lines> gas = {some_lines(2, 5, 2300, 2300.4)};
    const trifid::Lines lines = oracle::load(gas[0]);
    const Sight sight = {{300, 1e-6, {1}, 1e9}};
    for (const double width : {0.002, 0.03, 0.6})
        for (const double tolerance : {1e-3, 1e-6}) {
            ModelOptions options(TRIFID_QUANTITY_TRANSMITTANCE, 2300, 2300.4, 0.0031);
            std::tie(options.slit, options.slit_width, options.tolerance) =
                std::tuple(TRIFID_SLIT_GAUSSIAN, width, tolerance);
            const trifid::Spectrum spectrum = run(lines, options, sight);
            const oracle::Slit slit = {[&](double offset) { return slit_cases[0].recorded(offset / width); },
                                       3 * width};
            const Values exact =
                oracle::smoothed([&](const Values &fine) { return oracle::transmittance(gas, sight, fine); }, slit,
                                 axis_of(spectrum), 1e-4);
            EXPECT_LE(error_over_peak(values_of(spectrum), exact, 1), tolerance) << width;
        }
}

TEST_P(Models, AnAverageIsOfTheLightAndNotOfItsAbsorption)
{
    const trifid::Lines lines = oracle::load(together());
    for (const trifid_quantity quantity : {TRIFID_QUANTITY_OPTICAL_DEPTH, TRIFID_QUANTITY_TRANSMITTANCE}) {
        ModelOptions options = of_both(quantity, 0.5);
        options.axis = TRIFID_AXIS_NM;
        std::tie(options.axis_min, options.axis_max, options.sampling) =
            std::tuple(4343, 4347, TRIFID_SAMPLING_AVERAGE);
        const trifid::Spectrum spectrum = run(lines, options, {flame[1]});
        const auto curve = [&](const Values &fine) {
            return quantity == TRIFID_QUANTITY_TRANSMITTANCE ? oracle::transmittance(both, {flame[1]}, fine)
                                                             : oracle::optical_depth(both, flame[1], fine);
        };
        const oracle::Slit cell = {[](double) { return 1.0; }, 0.25, [](double place) { return 1e7 / place; }};
        EXPECT_LE(oracle::contract_error(values_of(spectrum), oracle::smoothed(curve, cell, axis_of(spectrum), 5e-4)),
                  1e-3);
    }
}

TEST_P(Models, ASlitInNanometresDoesNotDependOnTheRange)
{
    const trifid::Lines one = oracle::load({oracle::Line()});
    for (const double high : {2200, 4000}) {
        ModelOptions options(TRIFID_QUANTITY_EMISSIVITY, 2100, high, 0.01);
        std::tie(options.slit, options.slit_unit, options.slit_width) =
            std::tuple(TRIFID_SLIT_GAUSSIAN, TRIFID_SLIT_NM, 2);
        const trifid::Spectrum spectrum = run(one, options, {{296, 1, {0.01}, 1e-3}});
        const Values values = values_of(spectrum);
        const double half = std::ranges::max(values) / 2, line = 2 * 0.06;
        const auto above =
            static_cast<double>(std::ranges::count_if(values, [&](double value) { return value > half; }));
        EXPECT_NEAR(0.01 * above, 0.5346 * line + std::sqrt(0.2166 * line * line + 0.944 * 0.944), 0.011);
    }
}

TEST_P(Models, ASlitLeavesEmptyEndsAndATinyOneChangesNothing)
{
    const trifid::Lines lines = oracle::load(together());
    ModelOptions options = of_both(TRIFID_QUANTITY_TRANSMITTANCE);
    const Values bare = values_of(run(lines, options, flame));
    options.slit = TRIFID_SLIT_TRIANGULAR;
    options.slit_width = 1e-9;
    EXPECT_LE(error_over_peak(values_of(run(lines, options, flame)), bare), 1e-4);
    options.slit_width = 2;
    for (const double value : values_of(run(lines, options, {{296, 1, {0, 0}}}))) ASSERT_NEAR(value, 1, 1e-6);
}

ON_EVERY_DEVICE(Models);

} // namespace
} // namespace conformance
