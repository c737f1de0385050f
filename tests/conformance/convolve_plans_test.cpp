// Plans and arrays: frames stay on the device, and a plan serves any number of them.
#include <omp.h>

#include "tests/conformance/convolution.hpp"

namespace {

using namespace conformance;
using trifid::Array;

class ConvolvePlans : public Convolution {
protected:
    [[nodiscard]] std::vector<double> fetched(const Array &array) const
    {
        Image out = oracle::filled(shape, 0);
        array.download(out.view());
        return out.values;
    }

    oracle::Random random{1};
    oracle::Shape shape = {50, 70};
    Image kernel = oracle::random_image({7, 6}, 0, 1, random);
    ConvolveOptions options;
};

TEST_P(ConvolvePlans, FramesStayOnTheDevice)
{
    Array frame(TRIFID_TYPE_FLOAT32, shape, device), once(TRIFID_TYPE_FLOAT32, shape, device),
        twice(TRIFID_TYPE_FLOAT32, shape, device);
    EXPECT_EQ(fetched(frame), oracle::filled(shape, 0).values);
    trifid::ConvolvePlan plan(frame.view(), kernel.view(), options, device);
    for (int round = 0; round < 3; round++) {
        Image image = oracle::random_image(shape, 1, 2, random);
        image.values[100 * round] = NAN;
        frame.upload(image.view());
        EXPECT_EQ(plan.run(frame, once).report().transfer_seconds, 0);
        plan.run(once, twice);
        EXPECT_TRUE(support::within(fetched(once), oracle::convolve(image, kernel, options), 1e-5));
        EXPECT_TRUE(support::within(fetched(twice), oracle::convolve({shape, fetched(once)}, kernel, options), 1e-5));
    }
}

TEST_P(ConvolvePlans, ArraysOfOtherTypesOrDevicesAreCopied)
{
    const Image image = oracle::random_image(shape, 1, 2, random);
    const auto exact = oracle::convolve(image, kernel, options);
    Array here(image.view(), device, TRIFID_TYPE_FLOAT32), wide(image.view(), device), host(TRIFID_TYPE_FLOAT32, shape);
    trifid::ConvolvePlan plan(here.view(), kernel.view(), options, device);
    plan.run(wide, host);
    plan.run(here, wide);
    plan.run(here, here);
    for (const Array *result : {&host, &wide, &here}) EXPECT_TRUE(support::within(fetched(*result), exact, 1e-5));
    Array small(TRIFID_TYPE_FLOAT32, {50, 7}, device);
    EXPECT_ERROR(plan.run(small, here), TRIFID_ERROR_ARGUMENT, "the image is 7 x 50", "70 x 50");
}

TEST_P(ConvolvePlans, AMaskBlanksPixels)
{
    const Image image = oracle::random_image(shape, 1, 2, random);
    Image blanked = image, flags = oracle::filled(shape, 0), out = flags;
    std::vector<std::uint8_t> bytes(image.values.size());
    for (std::size_t at = 0; at < bytes.size(); at += 23) {
        blanked.values[at] = NAN;
        flags.values[at] = at % 2 == 0 ? 0.001 : -256;
        bytes[at] = static_cast<std::uint8_t>(1 + at % 255);
    }
    options.boundary = TRIFID_BOUNDARY_WRAP;
    options.precision = TRIFID_TYPE_FLOAT32;
    const auto exact = oracle::convolve(blanked, kernel, options);
    trifid::ConvolvePlan plan(image.view(), kernel.view(), options, device);
    const trifid::View mask = flags.view();
    plan.run(image.view(), out.view(), &mask);
    EXPECT_TRUE(support::within(out.values, exact, 1e-5));
    const Array resident(trifid::View(bytes.data(), TRIFID_TYPE_UINT8, shape), device);
    Array result(TRIFID_TYPE_FLOAT32, shape, device);
    plan.run(Array(image.view(), device, TRIFID_TYPE_FLOAT32), result, &resident);
    EXPECT_TRUE(support::within(fetched(result), exact, 1e-5));
}

TEST_P(ConvolvePlans, ACancelledPlanStillWorks)
{
    bool cancel = true;
    options.precision = TRIFID_TYPE_FLOAT32;
    options.progress = [](void *user, const char *, double) { return *static_cast<bool *>(user) ? 1 : 0; };
    options.progress_user = &cancel;
    const Image image = oracle::random_image(shape, 1, 2, random);
    Image out = image;
    trifid::ConvolvePlan plan(image.view(), kernel.view(), options, device);
    EXPECT_ERROR(plan.run(image.view(), out.view()), TRIFID_ERROR_CANCELLED, "convolving");
    cancel = false;
    plan.run(image.view(), out.view());
    EXPECT_TRUE(support::within(out.values, oracle::convolve(image, kernel, options), 1e-5));
}

TEST_P(ConvolvePlans, EveryRunAndThreadCountGivesTheSameBits)
{
    Image image = oracle::random_image({150, 600}, 1, 2, random);
    image.values[5000] = 1e7;
    options.precision = TRIFID_TYPE_FLOAT32;
    const int threads = omp_get_max_threads();
    for (const trifid_convolve_method method : {TRIFID_CONVOLVE_DIRECT, TRIFID_CONVOLVE_FFT}) {
        options.method = method;
        const std::vector<double> first = convolve(image, kernel, options).values;
        omp_set_num_threads(threads + 1);
        EXPECT_TRUE(convolve(image, kernel, options).values == first);
        omp_set_num_threads(threads);
    }
}

ON_EVERY_DEVICE(ConvolvePlans);

} // namespace
