// Fits to noisy spectra that the oracle has made.
#include "tests/support/model_oracle.hpp"
#include "tests/support/random_lines.hpp"
#include "tests/support/testing.hpp"

namespace {

using oracle::Values;

class Fitting : public testing::Test {
protected:
    Fitting()
    {
        for (int k = 0; k < 300; k++) points.push_back(2100 + 0.05 * k);
        options.points = points.data();
        options.point_count = points.size();
        options.slit = TRIFID_SLIT_GAUSSIAN;
        options.slit_width = 0.3;
        free({TRIFID_VARIABLE_TEMPERATURE, TRIFID_VARIABLE_MOLE_FRACTION});
    }

    void free(std::vector<trifid::Variable> freed)
    {
        variables = std::move(freed);
        wanted.variables = variables.data();
        wanted.variable_count = variables.size();
    }

    static Values through_slit(const oracle::Curve &curve, const Values &at)
    {
        return oracle::smoothed(curve, {[](double offset) { return std::exp2(-4 * offset * offset / 0.09); }, 0.9}, at,
                                0.008);
    }

    [[nodiscard]] Values clean(const Values &at) const
    {
        return through_slit([&](const Values &fine) { return oracle::transmittance({co.lines()}, {truth}, fine); }, at);
    }

    Values noisy(Values values, double noise)
    {
        for (double &value : values) value += noise * random.normal();
        return values;
    }

    trifid::Fit fit(const Values &data, const trifid::Layer &start = {600, 1, {0.1}, 5})
    {
        wanted.data = data.data();
        return trifid::Model(lines, options, device).fit({start}, wanted);
    }

    static void expect_near(const trifid_fit_parameter &found, double value, double widest)
    {
        EXPECT_NEAR(found.value, value, 4 * found.uncertainty) << found.name;
        EXPECT_LT(found.uncertainty, widest) << found.name;
    }

    const oracle::CarbonMonoxide co{3, 2080, 2135};
    const trifid::Layer truth = {1500, 1, {0.02}, 5};
    const trifid::Device device{"cpu"};
    trifid::Lines lines = oracle::load(co.lines());
    oracle::Random random{7};
    Values points;
    trifid::ModelOptions options{TRIFID_QUANTITY_TRANSMITTANCE};
    trifid::FitOptions wanted;
    std::vector<trifid::Variable> variables;
};

TEST_F(Fitting, UncertaintiesMatchTheScatter)
{
    const Values exact = clean(points), errors(points.size(), 1e-3), answers = {1500, 0.02};
    constexpr int fits = 200;
    for (const bool has_errors : {false, true}) {
        wanted.errors = has_errors ? errors.data() : nullptr;
        Values mean(2), square(2);
        for (int k = 0; k < fits; k++) {
            const trifid::Fit result = fit(noisy(exact, 1e-3));
            ASSERT_TRUE(result.summary().converged) << result.summary().message;
            EXPECT_EQ(std::isnan(result.summary().reduced_chi_square), !has_errors);
            for (std::size_t at = 0; at < 2; at++) {
                const double score =
                    (result.parameters()[at].value - answers[at]) / result.parameters()[at].uncertainty;
                mean[at] += score / fits;
                square[at] += score * score / fits;
            }
        }
        for (std::size_t at = 0; at < 2; at++) {
            EXPECT_NEAR(mean[at], 0, 0.25);
            EXPECT_NEAR(std::sqrt(square[at]), 1, 0.16);
        }
    }
}

TEST_F(Fitting, ExactDataAreMatchedFromFarAway)
{
    const Values exact = clean(points);
    for (const trifid::Layer &start : {trifid::Layer{200, 1, {1}, 5}, {5000, 1, {1e-6}, 5}, {296, 1, {0}, 5}}) {
        const trifid::Fit result = fit(exact, start);
        EXPECT_TRUE(result.summary().converged) << result.summary().message;
        EXPECT_NEAR(result.parameters()[0].value, 1500, 0.1);
        EXPECT_NEAR(result.parameters()[1].value, 0.02, 2e-6);
    }
}

TEST_F(Fitting, AShiftAndABaselineAreFoundOnEitherAxis)
{
    for (const trifid_axis axis : {TRIFID_AXIS_CM1, TRIFID_AXIS_NM}) {
        Values true_places;
        for (double &point : points) {
            point = axis == TRIFID_AXIS_NM ? 1e7 / point : point;
            true_places.push_back(axis == TRIFID_AXIS_NM ? 1e7 / (point - 0.08) : point - 0.08);
        }
        Values data = noisy(clean(true_places), 3e-4);
        for (std::size_t at = 0; at < data.size(); at++)
            data[at] *= 5e4 + 2e3 * (2 * points[at] - points[0] - points.back()) / std::abs(points.back() - points[0]);
        options.axis = axis;
        wanted.fits_shift = 1;
        wanted.gain_terms = 2;
        const trifid::Fit result = fit(data);
        EXPECT_TRUE(result.summary().converged) << result.summary().message;
        const std::vector<trifid_fit_parameter> found = result.parameters();
        ASSERT_EQ(found.size(), 5U);
        expect_near(found[0], 1500, 20);
        expect_near(found[2], 0.08, 3e-3);
        expect_near(found[3], 5e4, 10);
        expect_near(found[4], 2e3, 10);
        EXPECT_NEAR(result.summary().residual_rms, 15, 2);
    }
}

TEST_F(Fitting, TwoTemperaturesComeFromRadianceInAnyUnit)
{
    const support::Scratch scratch;
    trifid::LoadOptions loading;
    loading.with_levels = 1;
    lines = trifid::Lines(scratch.write("co.par", co.records()), loading);
    Values data = through_slit(
        [&](const Values &fine) {
            return co.radiance({400, 1, {1e-3}, 1, 3000, 700}, fine);
        },
        points);
    const double peak = std::ranges::max(data);
    for (double &value : data) value = 1000 * value / peak + 30;
    options.quantity = TRIFID_QUANTITY_RADIANCE;
    wanted.gain_terms = wanted.baseline_terms = 1;
    free({TRIFID_VARIABLE_VIBRATIONAL, TRIFID_VARIABLE_ROTATIONAL});
    const trifid::Fit result = fit(noisy(data, 5), {400, 1, {1e-3}, 1, 1500, 400});
    EXPECT_TRUE(result.summary().converged) << result.summary().message;
    expect_near(result.parameters()[0], 3000, 50);
    expect_near(result.parameters()[1], 700, 50);
    expect_near(result.parameters()[3], 30, 1);
}

TEST_F(Fitting, BoundsHoldAndAreReported)
{
    const Values least = {300, 0}, greatest = {1200, 1};
    wanted.least = least.data();
    wanted.greatest = greatest.data();
    const trifid::Fit result = fit(noisy(clean(points), 1e-3));
    EXPECT_TRUE(result.summary().converged);
    EXPECT_EQ(result.parameters()[0].value, 1200);
    EXPECT_TRUE(result.parameters()[0].is_at_bound && !result.parameters()[1].is_at_bound);
    EXPECT_TRUE(support::mentions(support::all_of(result.warnings()), {"T has ended at its bound"}));
    EXPECT_ERROR(fit(points, {2000, 1, {0.1}}), TRIFID_ERROR_ARGUMENT, "T starts at 2000", "1200");
}

TEST_F(Fitting, OneThatFailsSaysWhy)
{
    const trifid::Fit empty = fit(Values(points.size(), 1.01));
    EXPECT_FALSE(empty.summary().converged);
    EXPECT_TRUE(support::mentions(empty.summary().message, {"do not determine T"}));
    EXPECT_EQ(empty.parameters()[0].uncertainty, HUGE_VAL);
    wanted.most_iterations = 2;
    const trifid::Fit hurried = fit(clean(points));
    EXPECT_FALSE(hurried.summary().converged);
    EXPECT_TRUE(support::mentions(hurried.summary().message, {"after 2 iterations"}));
    EXPECT_ERROR(fit(Values(points.size(), NAN)), TRIFID_ERROR_ARGUMENT, "2100", "not finite");
    free({TRIFID_VARIABLE_PRESSURE, {TRIFID_VARIABLE_PRESSURE, 0}});
    EXPECT_ERROR(fit(points), TRIFID_ERROR_ARGUMENT, "freed twice");
}

} // namespace
