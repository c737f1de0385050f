// Faults that users have reported of other line-by-line codes, each with the right value, on each device.
#include "tests/conformance/spectra.hpp"

namespace {

using trifid::Conditions;
using trifid::Spectrum;
using trifid::SpectrumOptions;

class Faults : public conformance::Spectra {};

const oracle::Lines one_line(1);
const Conditions room(296, 1, 0.01), thin(220, 1e-4, 0.01);

#define EXPECT_CLOSE(value, expected) EXPECT_NEAR(value, expected, 1e-3 * (expected))

TEST_P(Faults, LinesOfZeroWidthAreGaussian)
{
    oracle::Lines lines(3);
    lines[0].wavenumber = 2170;
    lines[1].wavenumber = 2171;
    lines[0].self_hwhm = lines[1].self_hwhm = lines[1].air_hwhm = 0;
    lines.push_back({.wavenumber = 2172, .shift = 0});
    by_every_method(lines, {2169.5, 2173, 0.0002}, {296, 1, 1}, [](const Spectrum &spectrum) {
        EXPECT_CLOSE(value_at(spectrum, 2169.9974), 2099.87);
        EXPECT_CLOSE(value_at(spectrum, 2170.9974), 2099.13);
    });
}

TEST_P(Faults, AbundanceIsAppliedOnce)
{
    SKIP_WITHOUT_DATA();
    const int second = 2;
    trifid::LoadOptions selection;
    selection.isotopologues = &second;
    selection.isotopologue_count = 1;
    const trifid::Lines lines(support::data_file("lines/hitran/co_3iso_2000-2300.par"), selection);
    SpectrumOptions options(1990, 2300, 0.05);
    options.sampling = TRIFID_SAMPLING_AVERAGE;
    const double absorbers = 0.01 * 0.01 * 101325 / (1.380649e-23 * 296) * 1e-6;
    EXPECT_CLOSE(area_of(compute(lines, options, {296, 0.01, 0.01})), absorbers * 1.090902968e-19);
}

TEST_P(Faults, ACoarseStepIsNeverNegativeAndWarnsOfItself)
{
    for (const auto &[step, area] : {std::pair(0.01, 1.76), std::pair(0.1, 0.0003)})
        by_every_method(one_line, {2170, 2175, step}, thin, [area = area](const Spectrum &spectrum) {
            EXPECT_TRUE(support::mentions(support::all_of(spectrum.warnings()), {"too coarse", "step of 0.0002"}));
            EXPECT_NEAR(area_of(spectrum) / 1.7053e-5, area, area > 1 ? 0.005 : 0.00005);
        });
}

TEST_P(Faults, AverageSamplingKeepsTheArea)
{
    for (const double step : {0.01, 0.1}) {
        SpectrumOptions options(2170, 2175, step);
        options.sampling = TRIFID_SAMPLING_AVERAGE;
        by_every_method(one_line, options, thin,
                        [](const Spectrum &spectrum) { EXPECT_CLOSE(area_of(spectrum), 1.7053e-5); });
    }
}

TEST_P(Faults, TheChosenStepResolvesThePeak)
{
    by_every_method(one_line, {2170, 2175}, thin, [](const Spectrum &spectrum) {
        EXPECT_CLOSE(value_at(spectrum, peak_position(spectrum)), 3.660e-3);
        EXPECT_EQ(spectrum.axis()[spectrum.size() - 1], 2175);
        EXPECT_TRUE(spectrum.warnings().empty());
    });
}

TEST_P(Faults, IntensitiesBelowTheSmallestFloatCount)
{
    SKIP_WITHOUT_DATA();
    oracle::Lines lines = oracle::read_lines(support::data_file("lines/hitemp/co_6iso_4100-4400.par"));
    SpectrumOptions options(4000, 4500, 0.25);
    options.sampling = TRIFID_SAMPLING_AVERAGE;
    const trifid::Lines all = oracle::load(lines);
    std::erase_if(lines, [](const oracle::Line &line) { return line.intensity > 1.4e-45; });
    EXPECT_EQ(lines.size(), 11616U);
    const trifid::Lines weak = oracle::load(lines);
    for (const auto &[temperature, share] : {std::pair(3000.0, 0.025), std::pair(6000.0, 0.21)}) {
        const Conditions gas(temperature, 1, 0.01);
        EXPECT_NEAR(area_of(compute(weak, options, gas)) / area_of(compute(all, options, gas)), share, 0.025 * share);
    }
    by_every_method(lines, {4200, 4210, 0.01}, {3000, 1, 0.01});
}

TEST_P(Faults, AnIntensityOfTenToTheMinus200Counts)
{
    by_every_method({{.intensity = 2.7e-203, .energy = 86328}}, {2172, 2173.5, 0.005}, {8000, 1, 1},
                    [](const Spectrum &spectrum) { EXPECT_GT(value_at(spectrum, 2172.755), 1e-12); });
}

TEST_P(Faults, NoWingWrapsAround)
{
    by_every_method(one_line, {2153, 2173, 0.01}, {296, 20, 0.01}, [](const Spectrum &spectrum) {
        EXPECT_CLOSE(value_at(spectrum, 2153), 2.2128e-3);
        EXPECT_CLOSE(value_at(spectrum, 2163), 9.0166e-3);
        EXPECT_CLOSE(value_at(spectrum, 2173), 0.56576);
    });
}

TEST_P(Faults, ALineOutsideTheRangeCountsWithItsWholeWing)
{
    by_every_method(one_line, {2173, 2183, 0.01}, room, [](const Spectrum &spectrum) {
        EXPECT_CLOSE(value_at(spectrum, 2173), 3.4222e-2);
        EXPECT_CLOSE(value_at(spectrum, 2175), 4.2801e-4);
        EXPECT_CLOSE(value_at(spectrum, 2183), 2.0549e-5);
    });
}

TEST_P(Faults, TheShiftHasItsSign)
{
    SpectrumOptions options(2172.6, 2172.9, 0.0004);
    options.tolerance = 1e-6;
    by_every_method(one_line, options, {296, 20, 0.01},
                    [](const Spectrum &spectrum) { EXPECT_NEAR(peak_position(spectrum), 2172.7068, 0.002); });
}

TEST_P(Faults, OneLineIsNotZeroAndNoLineIs)
{
    by_every_method(one_line, {2172, 2173.5, 0.0002}, room,
                    [](const Spectrum &spectrum) { EXPECT_CLOSE(value_at(spectrum, 2172.7562), 0.59880); });
    SpectrumOptions wide(0, 4500, 5);
    wide.sampling = TRIFID_SAMPLING_AVERAGE;
    EXPECT_CLOSE(area_of(compute(oracle::load(one_line), wide, room)), 0.11296);

    const auto is_zero = [](const Spectrum &spectrum) { EXPECT_EQ(values_of(spectrum), std::vector<double>(101)); };
    by_every_method({}, {2172, 2173, 0.01}, room, is_zero);
    by_every_method({{.intensity = 0}}, {2172, 2173, 0.01}, room, is_zero);
    by_every_method(one_line, {2172, 2173, 0.01}, {296, 0, 1}, is_zero);
    by_every_method(one_line, {2172, 2173, 0.01}, {296, 1, 0}, is_zero);
}

TEST_P(Faults, ALargeGridRunsInBatches)
{
    oracle::Random random(1);
    const oracle::Lines lines = oracle::random_lines(oracle::Kind::water, 3000, 1000, 1400, random);
    const Conditions gas(900, 1, 0.1);
    const Spectrum spectrum = compute(oracle::load(lines), {1000, 1400, 0.0004}, gas, TRIFID_METHOD_MATRIX);
    EXPECT_TRUE(support::mentions(spectrum.report().method, {"matrix"}));
    EXPECT_LE(oracle::sampled_error(spectrum, lines, gas, 2000), 1e-3);
    EXPECT_ERROR(compute(oracle::load(lines), {1000, 1400, 1e-8}, gas), TRIFID_ERROR_MEMORY, "4e+10 grid points",
                 "larger step");
}

ON_EVERY_DEVICE(Faults);

} // namespace
