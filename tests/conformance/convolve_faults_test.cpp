// Faults that have been reported in other convolution codes, each with its right answer. Those that concern files are
// in the program's tests.
#include "tests/conformance/convolution.hpp"

namespace {

using namespace conformance;
using support::matches;
using trifid::View;

class ConvolveFaults : public Convolution {};

TEST_P(ConvolveFaults, OneBlankDoesNotSpread)
{
    expect_row({1, 1, 1, NAN, 1, 1, 1, 1}, {1, 1, 1}, {}, {1, 1, 1, NAN, 1, 1, 1, 1});
}

TEST_P(ConvolveFaults, InfinityMeansTheSameToEveryMethod)
{
    ConvolveOptions options;
    expect_row({1, 1, INFINITY, 1, 1}, {1, 1, 1}, options, {1, 1, NAN, 1, 1});
    trifid_convolve_options_like_astropy(&options);
    expect_row({1, 1, INFINITY, 1, 1}, {1, 1, 1}, options, {2.0 / 3, INFINITY, INFINITY, INFINITY, 2.0 / 3});
}

TEST_P(ConvolveFaults, AHoleWiderThanTheKernelStaysBlank)
{
    ConvolveOptions options;
    options.convolve_blanks = 1;
    expect_row({1, NAN, NAN, NAN, 1}, {1, 1, 1}, options, {1, 1, NAN, 1, 1});
    expect_row({NAN, 5, NAN}, {1, 0, 1}, options, {5, NAN, 5});
}

TEST_P(ConvolveFaults, EdgesAreCorrectedWithOrWithoutBlanks)
{
    expect_row({1, 1, 1, 1, 1}, {1, 1, 1}, {}, {1, 1, 1, 1, 1});
    expect_row({1, 1, NAN, 1, 1}, {1, 1, 1}, {}, {1, 1, NAN, 1, 1});
}

TEST_P(ConvolveFaults, AZeroSumKernelIsNotDividedByItsSum)
{
    expect_row({0, 1, 4, 9, 16}, {1, -2, 1}, plain(), {1, 2, 2, 2, -23});
    std::vector<double> ricker; // of width 2, which sums to 8.7e-5
    for (int x = -8; x <= 8; x++) ricker.push_back((1 - x * x / 4.0) * std::exp(-x * x / 8.0) / std::sqrt(128 * M_PI));
    for (const std::vector<double> &kernel : {std::vector<double>{1, -2, 1}, ricker})
        EXPECT_ERROR(convolve(oracle::row_of({0, 1, 4}), oracle::row_of(kernel), {}), TRIFID_ERROR_ARGUMENT, "zero",
                     "--nokernelnorm");
}

TEST_P(ConvolveFaults, ItConvolvesAndDoesNotCorrelate)
{
    ConvolveOptions options = plain();
    expect_row({0, 0, 1, 0, 0}, {1, 2, 5}, options, {0, 1, 2, 5, 0});
    options.no_flip = 1;
    expect_row({0, 0, 1, 0, 0}, {1, 2, 5}, options, {0, 5, 2, 1, 0});
}

TEST_P(ConvolveFaults, AnEvenKernelDoesNotShiftTheImage)
{
    expect_row({0, 0, 1, 0, 0}, {1, 2}, plain(), {0, 1, 2, 0, 0});
    SKIP_WITHOUT_DATA();
    const Image beam = oracle::read_image(support::data_file("images/lofar_dirty_beam.fits"));
    Image spike = oracle::filled({16, 16}, 0);
    spike.values[5 * 16 + 9] = 1;
    const std::vector<double> out = convolve(spike, beam, plain()).values;
    EXPECT_EQ(std::ranges::max_element(out) - out.begin(), 5 * 16 + 9);
}

TEST_P(ConvolveFaults, EitherByteOrderIsRead)
{
    const std::vector<unsigned char> big = {0x3F, 0x80, 0, 0, 0x40, 0, 0, 0}; // 1 and 2
    View image(big.data(), TRIFID_TYPE_FLOAT32, {2});
    image.byte_order = TRIFID_BYTE_ORDER_BIG;
    std::vector<unsigned char> stored(8);
    View out = image;
    out.data = stored.data();
    trifid::convolve(image, image, out, plain(), device);
    EXPECT_EQ(stored, (std::vector<unsigned char>{0x40, 0x80, 0, 0, 0x40, 0x80, 0, 0})); // 4 and 4
}

TEST_P(ConvolveFaults, StridedAndOverlappingViewsAreRight)
{
    Image ramp = oracle::row_of({0, 1, 2, 3, 4}), out = ramp;
    View backwards(&ramp.values.back(), {5});
    backwards.strides[0] = -8;
    trifid::convolve(backwards, oracle::row_of({1, 2, 5}).view(), out.view(), plain(), device);
    EXPECT_TRUE(matches(out.values, {11, 28, 20, 12, 5}));

    oracle::Random random(1);
    Image image = oracle::random_image({900, 700}, 1, 2, random);
    const Image kernel = oracle::random_image({3, 2}, 0, 1, random);
    const auto exact = oracle::convolve(image, kernel, ConvolveOptions());
    const auto transposed = [](View view) { // convolving the transposes gives the transpose
        std::swap(view.shape[0], view.shape[1]);
        std::swap(view.strides[0], view.strides[1]);
        return view;
    };
    ConvolveOptions options;
    options.precision = precisions().back();
    out = image;
    trifid::convolve(transposed(image.view()), transposed(kernel.view()), transposed(out.view()), options, device);
    EXPECT_TRUE(support::within(out.values, exact, 1e-5));
    trifid::convolve(image.view(), kernel.view(), image.view(), options, device);
    EXPECT_TRUE(support::within(image.values, exact, 1e-5));
}

TEST_P(ConvolveFaults, IntegersNeitherWrapNorTruncate)
{
    std::vector<std::uint16_t> counts(3, 60000);
    const View image(counts.data(), TRIFID_TYPE_UINT16, {3});
    const Image kernel = oracle::row_of({1, 1, 1});
    std::vector<float> out(3);
    trifid::convolve(image, kernel.view(), View(out.data(), {3}), plain(), device);
    EXPECT_EQ(out, (std::vector<float>{120000, 180000, 120000}));
    EXPECT_ERROR(trifid::convolve(image, kernel.view(), image, plain(), device), TRIFID_ERROR_ARGUMENT, "uint16",
                 "truncate");
}

TEST_P(ConvolveFaults, AnAxisOfLengthOneCostsNoMemory)
{
    oracle::Random random(2);
    const Image kernel = oracle::random_image({41, 41}, 0, 1, random);
    const std::vector<float> pixels(768 * 768, 1);
    std::vector<float> out(pixels.size());
    std::vector<std::size_t> used;
    for (const int run : {0, 1, 2}) { // the first warms the drivers up
        const oracle::Shape shape = run < 2 ? oracle::Shape{768, 768} : oracle::Shape{1, 768, 768};
        const std::size_t before = support::heap_bytes();
        trifid::ConvolvePlan plan(View(pixels.data(), shape),
                                  View(kernel.values.data(), run < 2 ? kernel.shape : oracle::Shape{1, 41, 41}), {},
                                  device);
        plan.run(View(pixels.data(), shape), View(out.data(), shape));
        used.push_back(std::max(support::heap_bytes(), before) - before);
        EXPECT_TRUE(matches({out.begin(), out.end()}, {pixels.begin(), pixels.end()}));
    }
    EXPECT_LE(used[2], used[1] + (1 << 20));
    EXPECT_LE(used[2], 40 << 20);
}

TEST_P(ConvolveFaults, RoundOffMakesNothingNegative)
{
    Image spike = oracle::filled({64, 64}, 0), expected = spike;
    spike.values[30 * 64 + 30] = 1e6;
    for (int y = 26; y <= 34; y++) std::fill_n(expected.values.begin() + y * 64 + 26, 9, 1e6 / 81);
    by_every_method(spike, oracle::filled({9, 9}, 1), {}, precisions(),
                    [&](const std::vector<double> &values, double) { EXPECT_TRUE(matches(values, expected.values)); });
}

TEST_P(ConvolveFaults, KernelsOfOneElementOrOneRowWork)
{
    oracle::Random random(3);
    const Image image = oracle::random_image({12, 40}, 1, 2, random);
    EXPECT_EQ(convolve(image, oracle::filled({1, 1}, 3), {}).values, image.values);
    for (const oracle::Shape &shape : {oracle::Shape{1, 1}, {1, 7}, {7, 1}})
        expect_contract(image, oracle::random_image(shape, 0.1, 1, random));
}

TEST_P(ConvolveFaults, TinyAndHugeValuesSurvive)
{
    oracle::Random random(4);
    for (const double size : {1e-30, 1e37})
        expect_contract(oracle::random_image({40, 40}, size, 2 * size, random),
                        oracle::separable_kernel({9, 9}, 0.1, 1, random));
}

ON_EVERY_DEVICE(ConvolveFaults);

} // namespace
