// What a model refuses, wavelengths in air, and the levels of real lists.
#include "tests/support/model_oracle.hpp"
#include "tests/support/testing.hpp"

namespace {

using trifid::ModelOptions;

trifid::Lines with_levels(const std::string &path)
{
    trifid::LoadOptions options;
    options.with_levels = 1;
    return trifid::Lines(path, options);
}

double energy_of(const trifid::Lines &lines, std::array<int, 5> quanta, const std::string &state = "")
{
    for (const trifid_level &level : lines.levels())
        if (level.isotopologue->isotopologue == 1 && level.state == state && std::ranges::equal(level.quanta, quanta))
            return level.energy_cm1;
    return NAN;
}

TEST(Axis, AirIsCiddorsAndEndsAt200Nanometres)
{
    EXPECT_NEAR(trifid::convert_axis(2937.63403, TRIFID_AXIS_CM1, TRIFID_AXIS_NM), 3404.100, 5e-4);
    EXPECT_NEAR(trifid::convert_axis(2937.63403, TRIFID_AXIS_CM1, TRIFID_AXIS_NM_AIR), 3403.172, 5e-4);
    EXPECT_NEAR(trifid::convert_axis(0.5889951, TRIFID_AXIS_UM_AIR, TRIFID_AXIS_NM), 589.1583, 1e-4); // sodium D2
    const double air = trifid::convert_axis(200.01, TRIFID_AXIS_NM, TRIFID_AXIS_NM_AIR);
    EXPECT_NEAR(trifid::convert_axis(air, TRIFID_AXIS_NM_AIR, TRIFID_AXIS_NM), 200.01, 1e-10);
    EXPECT_ERROR(trifid::convert_axis(132, TRIFID_AXIS_NM, TRIFID_AXIS_NM_AIR), TRIFID_ERROR_ARGUMENT, "below 200 nm");
    EXPECT_ERROR(trifid::convert_axis(0, TRIFID_AXIS_CM1, TRIFID_AXIS_NM), TRIFID_ERROR_ARGUMENT, "no wavelength");
}

TEST(Model, RefusesWhatHasNoMeaning)
{
    const trifid::Lines lines = oracle::load({oracle::Line()});
    const trifid::Device cpu("cpu");
    ModelOptions options(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT, 2170, 2175, 0.01);
    const auto run = [&](const trifid::Sight &sight = {{}}, const std::vector<trifid::Variable> &variables = {}) {
        return trifid::Model(lines, options, cpu).run(sight, variables);
    };
    EXPECT_ERROR(run({{}, {}}), TRIFID_ERROR_ARGUMENT, "several layers");
    EXPECT_ERROR(run({{}}, {{TRIFID_VARIABLE_PRESSURE, 1}}), TRIFID_ERROR_ARGUMENT, "layer 2");
    EXPECT_ERROR(run({{}}, {{TRIFID_VARIABLE_MOLE_FRACTION, 0, -1}}), TRIFID_ERROR_ARGUMENT,
                 "gas that the model lacks");
    EXPECT_ERROR(run({{}}, {TRIFID_VARIABLE_VIBRATIONAL}), TRIFID_ERROR_ARGUMENT, "has no value");
    EXPECT_ERROR(run({{296, 1, {1}, 1, 2000}}), TRIFID_ERROR_ARGUMENT, "with their levels");
    options.slit = TRIFID_SLIT_GAUSSIAN;
    EXPECT_ERROR(run(), TRIFID_ERROR_ARGUMENT, "a slit smooths light");
    options.quantity = TRIFID_QUANTITY_EMISSIVITY;
    EXPECT_ERROR(run(), TRIFID_ERROR_ARGUMENT, "width is 0");
    options.slit_width = 1000;
    EXPECT_ERROR(run(), TRIFID_ERROR_ARGUMENT, "reaches past zero");
    options.slit_width = 1;
    EXPECT_ERROR(run({{}, {296, 1, {1}, -1}}), TRIFID_ERROR_ARGUMENT, "path length of layer 2");
    EXPECT_ERROR(run({{296, 1, {1}, 1, 2000}}), TRIFID_ERROR_ARGUMENT, "no emissivity");
    const char *const names[] = {"H2O", "CO", "xyz"};
    options.gases = names;
    options.gas_count = 1;
    EXPECT_ERROR(run(), TRIFID_ERROR_ARGUMENT, "lines of CO", "not among the gases");
    options.gases = names + 1;
    options.gas_count = 2;
    EXPECT_ERROR(run({{296, 1, {0.1, 0.5}}}), TRIFID_ERROR_DATA, "no widths for xyz", "fallback");
    const char *const with_air[] = {"CO", "air"};
    options.gases = with_air;
    EXPECT_ERROR(run({{296, 1, {0.6, 0.5}}}), TRIFID_ERROR_ARGUMENT, "add up to 1.1");
}

/// The figures are band origins from Huber and Herzberg, and from HITRAN's table of CO2's levels.
TEST(Levels, HaveTheirPublishedEnergiesInEveryFormat)
{
    SKIP_WITHOUT_DATA();
    const auto load = [](const char *name) { return with_levels(support::data_file(std::string("lines/") + name)); };
    for (const char *name :
         {"hitran/co_3iso_2000-2300.par", "hitemp/co_6iso_4100-4400.par", "exomol/12C-16O__Li2015.trans.bz2"}) {
        const trifid::Lines co = load(name);
        EXPECT_NEAR(energy_of(co, {0}), 0, 0.2) << name;
        EXPECT_NEAR(energy_of(co, {1}), 2143.271, 0.2) << name;
        EXPECT_NEAR(energy_of(co, {2}), 4260.062, 0.2) << name;
    }
    const trifid::Lines head = load("hitran/co2_626_bandhead_2380-2400.par");
    EXPECT_NEAR(energy_of(head, {0, 0, 0, 1, 1}), 2349.143, 0.1);
    EXPECT_TRUE(head.warnings().empty());
    const trifid::Lines cdsd = load("cdsd/cdsd_hitemp_09_fragment.txt");
    EXPECT_NEAR(energy_of(cdsd, {0, 0, 0, 1, 1}), 2349.143, 30);
    EXPECT_TRUE(cdsd.warnings().empty());
    EXPECT_NEAR(energy_of(load("hapi/O2.data"), {0}, "b"), 13121, 3);
    const trifid::Lines hydroxyl = load("hitemp/13_HITEMP2020.par.bz2");
    EXPECT_NEAR(energy_of(hydroxyl, {1}) - energy_of(hydroxyl, {0}), 3569.6, 5);
    EXPECT_NEAR(energy_of(load("geisa/geisa_CO_fragment.par"), {1}), 2143, 60);
    EXPECT_FALSE(load("geisa/geisa_CO2_fragment.par").levels().empty());
    EXPECT_TRUE(
        support::mentions(support::all_of(load("hitran/h2o_2iso_2000-2100.par").warnings()), {"only diatomic", "H2O"}));
}

TEST(Levels, ComeFromAPackedListThatHasQuanta)
{
    const support::Scratch scratch;
    const std::string text = scratch.write("co.par", oracle::CarbonMonoxide(2, 0, 3000).records());
    for (const int with_quanta : {0, 1}) {
        trifid::PackOptions options;
        options.with_quanta = with_quanta;
        trifid::Packer packer(scratch.path("co.tfl"), options);
        packer.add({text});
        const trifid::Lines packed(packer);
        if (with_quanta == 0)
            EXPECT_ERROR(with_levels(scratch.path("co.tfl")), TRIFID_ERROR_DATA, "no quantum numbers");
        else
            EXPECT_NEAR(energy_of(with_levels(scratch.path("co.tfl")), {2}), oracle::CarbonMonoxide::energy(2, 0),
                        1e-3);
    }
    const trifid::Lines bare = with_levels(scratch.write("bare.par", oracle::as_records({oracle::Line()})));
    EXPECT_TRUE(support::mentions(support::all_of(bare.warnings()), {"1 lines of CO have no levels"}));
}

} // namespace
