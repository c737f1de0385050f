// What only the emulated device can show: transfers, leaks, driver failures, and that it catches what it should.
#include <cuda_runtime_api.h>

#include <cstring>
#include <trifid/model.hpp>
#include <trifid/reduction.hpp>

#include "tests/conformance/other_engine.hpp"
#include "tests/emulator/emulator.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/random_lines.hpp"

namespace {

using trifid::Spectrum;
using trifid::SpectrumPlan;

class EmulatedCuda : public testing::Test {
protected:
    EmulatedCuda() { options.method = TRIFID_METHOD_MATRIX; }

    static trifid::Lines make(std::size_t count)
    {
        oracle::Random random(1);
        return oracle::load(oracle::random_lines(oracle::Kind::hot_co2, count, 2000, 2020, random));
    }

    static auto live()
    {
        const emulator::Counters now = emulator::counters();
        return std::array{now.live_allocations, now.live_bytes, now.live_events, now.live_streams};
    }

    trifid::SpectrumOptions options{2005, 2006, 0.01};
    const trifid::Conditions gas{1000, 1, 0.1};
};

TEST_F(EmulatedCuda, LinesAreUploadedOnceForEveryRunPlanAndPrecision)
{
    constexpr std::size_t count = 50'000;
    const trifid::Lines lines = make(count);
    const trifid::Device device("cuda");
    SpectrumPlan plan(lines, options, device);
    options.tolerance = 1e-5;
    SpectrumPlan tighter(lines, options, device);
    const auto uploaded_by = [](SpectrumPlan &which, const trifid::Conditions &conditions) {
        const std::size_t before = emulator::counters().uploaded_bytes;
        const Spectrum spectrum(which, {conditions});
        return emulator::counters().uploaded_bytes - before;
    };
    EXPECT_GT(uploaded_by(plan, gas), 49 * count);
    EXPECT_LT(uploaded_by(plan, {2000, 0.1, 0.9}), count / 10);
    EXPECT_LT(uploaded_by(tighter, gas), 8 * count);
}

TEST_F(EmulatedCuda, AMosaicAndItsCatalogueUploadEachFrameOnceAndDownloadEachResultOnce)
{
    constexpr int side = 256, count = 3;
    constexpr double plane_bytes = side * side * sizeof(float);
    std::vector<float> pixels(std::size_t{side} * side, 100), errors(pixels.size(), 2);
    for (int y = 99; y < 104; y++) std::fill_n(pixels.begin() + y * side + 60, 5, 900);
    const trifid::Device host("cpu"), device("cuda");
    const trifid::Array image(trifid::View(pixels.data(), TRIFID_TYPE_FLOAT32, {side, side}), host),
        error(trifid::View(errors.data(), TRIFID_TYPE_FLOAT32, {side, side}), host);
    std::array<std::string, count> headers;
    std::vector<trifid::Frame> frames;
    for (std::string &header : headers) {
        header = "NAXIS   = 2\nNAXIS1  = 256\nNAXIS2  = 256\nCTYPE1  = 'RA---TAN'\nCTYPE2  = 'DEC--TAN'\n"
                 "CDELT1  = -0.0001\nCDELT2  = 0.0001\nCRPIX1  = 128." +
                 std::to_string(3 * frames.size()) + "\n";
        frames.emplace_back(image, header.c_str()).uncertainty = error.get();
    }
    emulator::Counters before = emulator::counters();
    const auto planes_moved = [&](std::size_t emulator::Counters::*bytes) {
        return static_cast<double>(emulator::counters().*bytes - before.*bytes) / plane_bytes;
    };
    const trifid::Product mosaic(trifid_stack, {{"to-header", headers[0]}, {"planes", "error"}}, frames, device);
    const trifid::Array values = mosaic.plane(), spread = mosaic.plane("error");
    trifid::Frame stacked(values, mosaic.header());
    stacked.uncertainty = spread.get();
    const trifid::Product sources(trifid_detect, {{"kernel", "gaussian:3"}}, {stacked}, device);
    EXPECT_EQ(sources.columns().at(0).row_count, 1U);
    constexpr double sampled = 64.0 * 64 / (side * side); // of each frame, for the level of its sky
    EXPECT_NEAR(planes_moved(&emulator::Counters::uploaded_bytes), 2 * count * (1 + sampled), 0.3);
    EXPECT_LT(planes_moved(&emulator::Counters::downloaded_bytes), 0.3);
    before = emulator::counters();
    values.download(trifid::View(pixels.data(), TRIFID_TYPE_FLOAT32, {side, side}));
    EXPECT_EQ(planes_moved(&emulator::Counters::downloaded_bytes), 1);
    EXPECT_NEAR(pixels[101 * side + 62], 900, 0.01);
}

TEST_F(EmulatedCuda, ARepeatedRunWaitsOnlyForWhatItDownloadsAndAllocatesNothing)
{
    SpectrumPlan plan(make(5000), options, trifid::Device("cuda"));
    const Spectrum first(plan, {gas});
    const emulator::Counters before = emulator::counters();
    const Spectrum second(plan, {gas});
    const emulator::Counters after = emulator::counters();
    EXPECT_GT(after.uploaded_bytes, before.uploaded_bytes);
    EXPECT_EQ(after.waits - before.waits, after.downloads - before.downloads);
    EXPECT_EQ(after.allocations, before.allocations);
}

TEST_F(EmulatedCuda, ARepeatedSpectrumTakesTenLaunchesAndTwoWaits)
{
    SpectrumPlan plan(make(70'000), {2002, 2018, 0.01}, trifid::Device("cuda"));
    const Spectrum first(plan, {{1090, 1, 0.1}}); // which has FFTs of the same size, and checks them
    const emulator::Counters before = emulator::counters();
    EXPECT_STREQ(Spectrum(plan, {{1100, 1, 0.1}}).report().method, "matrix");
    const std::size_t transforms = 2; // which cuFFT launches
    EXPECT_LE(emulator::counters().launches - before.launches + transforms, 10U);
    EXPECT_LE(emulator::counters().waits - before.waits, 2U);
}

TEST_F(EmulatedCuda, AWholeCallAgainAllocatesNothingAndCopiesOnlyPinnedMemory)
{
    const emulator::Counters start = emulator::counters();
    {
        const trifid::Device device("cuda");
        std::vector<float> image(300 * 200, 1), out = image, taps(40 * 40, 1);
        taps[7] = 2;
        trifid::ConvolveOptions by_fft;
        by_fft.method = TRIFID_CONVOLVE_FFT;
        const auto convolve = [&] {
            trifid::convolve(trifid::View(image.data(), {300, 200}), trifid::View(taps.data(), {40, 40}),
                             trifid::View(out.data(), {300, 200}), by_fft, device);
        };
        convolve();
        const emulator::Counters before = emulator::counters();
        convolve();
        EXPECT_NEAR(out[777], 1, 1e-5);
        EXPECT_EQ(emulator::counters().allocations, before.allocations);
        EXPECT_EQ(emulator::counters().downloads - before.downloads, 3U); // counts of blanks and gaps, and the result
    }
    EXPECT_EQ(emulator::counters().live_bytes, start.live_bytes);
    EXPECT_EQ(emulator::counters().pageable_bytes, start.pageable_bytes);
    EXPECT_EQ(emulator::counters().early_frees, start.early_frees);
}

TEST_F(EmulatedCuda, ADeviceWithoutFloat64IsGivenNoneOfIt)
{
    struct Narrow : trifid::Device {
        Narrow()
        {
            create([](trifid_device **made, trifid_error *error) {
                *error = {};
                *made = conformance::open_without_float64("cuda");
                return TRIFID_OK;
            });
        }
    };
    const Narrow narrow;
    const trifid::Device cpu("cpu");
    const std::size_t before = emulator::counters().float64_launches;
    for (const support::Job &job : support::jobs()) {
        SCOPED_TRACE(job.name);
        const support::Scratch folder;
        const std::vector<double> expected = job.start(cpu, folder)();
        if (job.name == "arrays" || job.name == "file") { // their data are float64
            EXPECT_TRUE(
                support::throws<trifid::Error>(TRIFID_ERROR_DEVICE, {"cuda:0", "float64"}, job.start(narrow, folder)));
            continue;
        }
        const std::vector<double> values = job.start(narrow, folder)();
        ASSERT_EQ(values.size(), expected.size());
        for (std::size_t at = 0; at < values.size(); at++) ASSERT_NEAR(values[at] / expected[at], 1, 2e-3) << at;
    }
    options.tolerance = 1e-6;
    EXPECT_TRUE(support::throws<trifid::Error>(TRIFID_ERROR_DEVICE, {"cuda:0", "float64"},
                                               [&] { Spectrum(make(50), options, {gas}, narrow); }));
    EXPECT_EQ(emulator::counters().float64_launches, before);
    const Spectrum wide(make(50), options, {gas}, trifid::Device("cuda"));
    EXPECT_GT(emulator::counters().float64_launches, before);
}

TEST_F(EmulatedCuda, EveryFailingCallIsAnErrorThatLeaksNothingAndSparesThePlan)
{
    const trifid::Lines lines = make(50);
    const auto before = live();
    const std::size_t earlier = emulator::counters().allocations;
    const double expected = Spectrum(lines, options, {gas}, trifid::Device("cuda")).values()[7];
    const auto allocations = static_cast<long>(emulator::counters().allocations - earlier);
    long failures = 0, errors = 0, stand_ins = 0;
    for (bool struck = true; struck; failures++) {
        SpectrumPlan plan(lines, options, trifid::Device("cuda"));
        trifid_spectrum *spectrum = nullptr;
        emulator::fail_call(failures);
        const trifid_status status = trifid_spectrum_plan_run(plan.get(), &gas, 1, &spectrum, nullptr);
        struck = emulator::fail_call(-1) < 0;
        const bool stood_in =
            spectrum != nullptr && std::strstr(trifid_spectrum_report(spectrum)->fft, "Trifid") != nullptr;
        trifid_spectrum_destroy(spectrum);
        errors += status != TRIFID_OK ? 1 : 0;
        stand_ins += stood_in ? 1 : 0;
        ASSERT_TRUE(struck ? status == TRIFID_OK || status == TRIFID_ERROR_DEVICE || status == TRIFID_ERROR_MEMORY
                           : status == TRIFID_OK && !stood_in)
            << "call " << failures;
        ASSERT_NEAR(Spectrum(plan, {gas}).values()[7], expected, 1e-5 * expected) << "call " << failures;
    }
    EXPECT_GT(errors, 100);
    EXPECT_GE(errors + stand_ins + allocations, failures - 1); // an allocation is tried again
    EXPECT_EQ(live(), before);
}

TEST_F(EmulatedCuda, EveryJobSurvivesASampleOfFailingCalls)
{
    const auto objects = [] {
        const emulator::Counters now = emulator::counters();
        return now.live_allocations + now.live_events + now.live_streams;
    };
    for (const support::Job &job : support::jobs())
        support::expect_survival(job, {emulator::fail_call, objects, true}, 20, "cuda");
}

TEST_F(EmulatedCuda, AFailureNamesItsCause)
{
    SpectrumPlan plan(make(50), options, trifid::Device("cuda"));
    trifid_spectrum *spectrum = nullptr;
    trifid_error error{};
    const support::Variable full("TRIFID_EMULATOR_FAULT", "full");
    EXPECT_EQ(trifid_spectrum_plan_run(plan.get(), &gas, 1, &spectrum, &error), TRIFID_ERROR_MEMORY);
    EXPECT_TRUE(support::mentions(error.message, {"cuda:0 has no room", "choose a device with more memory"}));
    ASSERT_EQ(error.cause_count, 1);
    EXPECT_TRUE(support::mentions(error.causes[0], {"cudaMalloc", "cudaErrorMemoryAllocation"}));
}

TEST_F(EmulatedCuda, AutoTakesTheGpuExceptForASmallOneCallJob)
{
    const support::Variable unset("TRIFID_DEVICE", nullptr);
    const trifid::Lines lines = make(50);
    SpectrumPlan plan(lines, options);
    EXPECT_STREQ(Spectrum(plan, {gas}).report().device, "cuda:0");
    EXPECT_STREQ(Spectrum(lines, options, {gas}).report().device, "cpu");
    emulator::fail_call(0);
    const trifid::Device instead("auto");
    EXPECT_STRNE(instead.info()->backend, "cuda");
    EXPECT_TRUE(support::mentions(instead.warnings().at(0), {"cuda:0", "cannot be opened"}));
    const support::Variable chosen("TRIFID_DEVICE", "GPU");
    EXPECT_STREQ(Spectrum(lines, options, {gas}).report().device, "cuda:0");
}

TEST_F(EmulatedCuda, AComparisonFindsAFaultyDevice)
{
    trifid::ModelOptions seen(TRIFID_QUANTITY_TRANSMITTANCE, 2000, 2020, 0.02);
    std::tie(seen.slit, seen.slit_width) = std::pair(TRIFID_SLIT_SINC, 0.2);
    const trifid::Sight sight = {{1000, 1, {0.1}, 1e-6}};
    EXPECT_STREQ(trifid::Model(make(500), seen, trifid::Device("cuda")).run(sight).report().fft, "cuFFT");
    const support::Variable fault("TRIFID_EMULATOR_FAULT", "wrong"); // once its plans have passed their check
    const trifid::Lines lines = make(500);
    const trifid::SpectrumComparison comparison = trifid::compare_models({"cpu", "cuda"}, {lines.get()}, seen, {sight});
    EXPECT_FALSE(comparison.rows()[1].agrees);
    EXPECT_NEAR(comparison.rows()[1].difference, 0.025, 0.01);
}

TEST(Emulator, TheHostCannotTouchDeviceMemory)
{
    testing::FLAGS_gtest_death_test_style = "threadsafe";
    void *address = nullptr;
    ASSERT_EQ(cudaMalloc(&address, 64), cudaSuccess);
    EXPECT_DEATH(*static_cast<volatile char *>(address) = 1, "");
    EXPECT_DEATH(emulator::on_device([&] { static_cast<volatile char *>(address)[64] = 1; }), "");
    EXPECT_EQ(cudaFree(address), cudaSuccess);
}

TEST(Emulator, BarriersHoldThreadsAndDivergenceIsCaught)
{
    std::string order;
    EXPECT_TRUE(emulator::run_block(3, true, [&] {
        order += std::to_string(threadIdx.x);
        emulator::barrier();
        order += '|';
    }));
    EXPECT_EQ(order, "210|||");
    for (const bool backwards : {false, true})
        EXPECT_FALSE(emulator::run_block(2, backwards, [] {
            if (threadIdx.x == 0) emulator::barrier();
        }));
}

} // namespace
