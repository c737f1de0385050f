// Convolution keeps its contract at every pixel, by every method.
#include "tests/conformance/convolution.hpp"

namespace {

using namespace conformance;
using oracle::Random;
using oracle::random_image;
using oracle::separable_kernel;

class ConvolveContract : public Convolution {};
class ConvolveData : public Convolution {};

void scatter(Image &image, double value, double share, Random &random)
{
    for (double &pixel : image.values)
        if (random.uniform(0, 1) < share) pixel = value;
}

Image profile(const char *description)
{
    const auto array = trifid::Array::made_by(trifid_profile_create, description, 2);
    Image kernel = oracle::filled({array.view().shape[0], array.view().shape[1]}, 0);
    array.download(kernel.view());
    return kernel;
}

TEST_P(ConvolveContract, EveryKernel)
{
    Random random(1);
    Image image = random_image({13, 21}, 1, 2, random);
    image.values[30] = 1e6;
    std::fill_n(image.values.begin() + 100, 70, NAN);
    ConvolveOptions options;
    options.convolve_blanks = 1;
    for (int engine = 0; engine < 2; engine++, switch_engine())
        expect_contract(image, separable_kernel({3, 4}, 0.1, 1, random), options);
    Image wide = random_image({9, 130}, 1, 2, random);
    wide.values[600] = NAN;
    const Image small = random_image({2, 3}, 0.1, 1, random);
    for (int engine = 0; engine < 2; engine++, switch_engine())
        for (const trifid_type precision : precisions()) {
            options.precision = precision;
            EXPECT_TRUE(
                support::within(convolve(wide, small, options).values, oracle::convolve(wide, small, options), 1e-5));
        }
    Image holed = random_image({44, 47}, 1, 2, random);
    scatter(holed, NAN, 0.3, random);
    const Image taps = random_image({3, 27}, 0.1, 1, random);
    options = {};
    options.method = TRIFID_CONVOLVE_DIRECT;
    options.precision = TRIFID_TYPE_FLOAT32;
    EXPECT_TRUE(support::within(convolve(holed, taps, options).values, oracle::convolve(holed, taps, options), 1e-5));
    Image spike = oracle::filled({9, 12}, 0);
    spike.values[50] = 1;
    options.method = TRIFID_CONVOLVE_FFT;
    EXPECT_TRUE(support::within(convolve(spike, small, options).values, oracle::convolve(spike, small, options), 1e-5));
}

/// They are so many that each window's weight comes from a second convolution.
TEST_P(ConvolveContract, ManyScatteredBlanks)
{
    Random random(8);
    Image image = random_image({50, 75}, -1, 3, random);
    scatter(image, NAN, 0.25, random);
    scatter(image, INFINITY, 0.01, random);
    for (int y = 10; y < 30; y++) std::fill_n(image.values.begin() + y * 75 + 20, 40, NAN);
    for (int variant = 0; variant < 6; variant++) {
        SCOPED_TRACE(variant);
        ConvolveOptions options;
        options.boundary = static_cast<trifid_boundary>(variant);
        options.fill_value = 0.25;
        options.convolve_blanks = variant & 1;
        options.no_normalize = variant >> 1 & 1;
        options.fits_channels[0] = variant == 4 ? 3 : 1;
        expect_contract(image,
                        variant % 3 == 2 ? random_image({9, 29}, -0.3, 1, random)
                                         : separable_kernel({9, 29}, 0.1, 1, random),
                        options);
        if (variant == 2) switch_engine();
    }
}

TEST_P(ConvolveContract, AMosaicsZerosStayZeroAndItsRimIsRight)
{
    Random random(9);
    Image image = random_image({90, 150}, -1, 3, random);
    for (std::int64_t at = 0; at < std::ssize(image.values); at++)
        if (at % 150 + at / 150 < 130 && at != 20 * 150 + 70) image.values[at] = 0;
    const Image cube = {{3, 30, 150}, image.values};
    for (int engine = 0; engine < 2; engine++, switch_engine()) {
        for (const char *description : {"gaussian:5", "tophat:9"}) expect_contract(image, profile(description));
        expect_contract(cube, random_image({2, 9, 12}, 0.1, 1, random));
    }
    expect_contract(oracle::row_of(image.values), random_image({41}, 0.1, 1, random));
}

TEST_P(ConvolveContract, EveryBoundaryAndTreatmentOfBlanks)
{
    Random random(2);
    Image image = random_image({23, 37}, -1, 3, random);
    scatter(image, NAN, 0.02, random);
    const Image kernel = separable_kernel({4, 5}, 0.1, 1, random);
    int variant = 0;
    for (int boundary = 0; boundary <= TRIFID_BOUNDARY_MIRROR; boundary++) {
        for (int blanks = 0; blanks <= TRIFID_BLANKS_PROPAGATE; blanks++, variant++) {
            SCOPED_TRACE(variant);
            ConvolveOptions options;
            options.boundary = static_cast<trifid_boundary>(boundary);
            options.blanks = static_cast<trifid_blanks>(blanks);
            options.fill_value = 0.25;
            options.convolve_blanks = variant & 1;
            options.no_flip = variant >> 1 & 1;
            options.no_normalize = variant >> 2 & 1;
            expect_contract(image, kernel, options);
        }
    }
}

/// TRIFID_TEST_SEEDS sets how many.
TEST_P(ConvolveContract, RandomProblems)
{
    for (int seed = 0; seed < support::case_count(GetParam() == "cpu" ? 400 : 16); seed++) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const int rank = 1 + random.below(3), longest = rank == 1 ? 1500 : rank == 2 ? 70 : 14;
        ConvolveOptions options;
        oracle::Shape shape, taps;
        for (int axis = 0; axis < rank; axis++) {
            options.fits_channels[rank - 1 - axis] = random.below(5) == 0 ? 2 : 1;
            shape.push_back(options.fits_channels[rank - 1 - axis] * (1 + random.below(longest)));
            taps.push_back(random.below(4) == 0 ? 1 : 1 + random.below(rank == 1 ? 300 : rank == 2 ? 19 : 6));
        }
        if (rank > 1 && random.below(3) == 0) { // long rows, and perhaps a kernel small enough for one pass
            shape.back() = 2 * (64 + random.below(rank == 2 ? 600 : 30));
            for (int axis = 0; axis < rank && seed % 4 < 3; axis++)
                taps[axis] = axis < rank - 2 ? 1 : 1 + random.below(5);
        }
        if (GetParam() == "cpu") switch_engine();
        const double size = std::exp2(random.below(100) - 50);
        Image image = random_image(shape, random.below(2) == 0 ? size / 2 : -size, size, random);
        for (const double odd : {double{NAN}, 0.0, 0x1p30 * size, double{-INFINITY}})
            if (random.below(3) == 0) scatter(image, odd, random.log_uniform(1e-3, 1), random);
        const double least = random.below(3) == 0 ? -0.3 : 0;
        Image kernel = (random.below(2) == 0 ? separable_kernel : random_image)(taps, least, 1, random);
        if (least == 0 && random.below(3) == 0)
            for (double &tap : kernel.values) tap = std::pow(tap, 4) + 1e-20;
        options.boundary = static_cast<trifid_boundary>(random.below(6));
        options.blanks = static_cast<trifid_blanks>(random.below(5) % 3);
        options.fill_value = random.below(3) * size;
        for (int *flag : {&options.convolve_blanks, &options.infinity_is_data, &options.no_flip, &options.no_normalize})
            *flag = random.below(2);
        try {
            expect_contract(image, kernel, options);
        } catch (const trifid::Error &error) {
            EXPECT_TRUE(least < 0 && support::mentions(error.what(), {"sums to nearly zero"})) << error.what();
        }
    }
}

TEST_P(ConvolveContract, BesideAStarABillionTimesTheSky)
{
    Random random(3);
    for (const double star : {1e1, 1e3, 1e9, 1e20}) {
        SCOPED_TRACE(star);
        Image image = random_image({90, 110}, 0.99, 1.01, random);
        image.values[40 * 110 + 50] = static_cast<float>(star);
        expect_contract(image, separable_kernel({15, 13}, 0.01, 1, random));
    }
}

TEST_P(ConvolveContract, AnFftStaysInFloat32UntilAGalaxyNeedsMore)
{
    Random random(4);
    Image image = random_image({200, 200}, -1, 1, random);
    const Image kernel = random_image({31, 31}, 0, 1, random);
    ConvolveOptions options;
    options.precision = TRIFID_TYPE_FLOAT32;
    options.method = TRIFID_CONVOLVE_FFT;
    options.boundary = TRIFID_BOUNDARY_WRAP;
    const Result even = convolve(image, kernel, options);
    EXPECT_EQ(even.method + " " + even.precision, "fft float32");
    for (int y = 70; y < 130; y++) std::fill_n(image.values.begin() + y * 200 + 70, 60, 1e6);
    const Result bright = convolve(image, kernel, options);
    // A tile that the galaxy only grazes may have its few gaps summed directly, whatever the device.
    EXPECT_TRUE(bright.method == "fft+direct" || (bright.method == "fft" && precisions().size() > 1)) << bright.method;
    EXPECT_EQ(bright.precision, precisions().size() > 1 ? "float32+float64" : "float32");
    EXPECT_TRUE(support::within(bright.values, oracle::convolve(image, kernel, options), 1e-5));
}

/// Only the fused engine lifts them. Had it not, it would have needed float64 or direct sums.
TEST_P(ConvolveContract, AFewStarsAreLiftedOutOfAnFft)
{
    if (GetParam() != "cpu") switch_engine();
    const std::vector<std::pair<oracle::Shape, oracle::Shape>> cases = {
        {{70, 150}, {13, 19}}, {{90, 70}, {21, 1}}, {{24, 26, 40}, {4, 5, 6}}};
    Random random(14);
    for (const auto &[shape, taps] : cases) {
        for (const double sky : {0.0, 1.0}) {
            SCOPED_TRACE(std::to_string(taps.back()) + " taps wide, on a sky of " + std::to_string(sky));
            Image image = random_image(shape, sky, 2 * sky, random);
            const int pixels = static_cast<int>(image.values.size()), width = static_cast<int>(shape.back());
            for (const int at : {0, width - 1, pixels - 1, pixels / 3, pixels / 3 + 1, pixels / 3 + width})
                image.values[at] = static_cast<float>(random.log_uniform(1e5, 1e12));
            image.values[random.below(pixels)] = -1e8;
            const Image kernel = random_image(taps, 0.1, 1, random);
            ConvolveOptions options;
            options.precision = TRIFID_TYPE_FLOAT32;
            options.method = TRIFID_CONVOLVE_FFT;
            options.boundary = TRIFID_BOUNDARY_WRAP;
            const Result result = convolve(image, kernel, options);
            EXPECT_TRUE(support::within(result.values, oracle::convolve(image, kernel, options), 1e-5));
            EXPECT_TRUE((GetParam() != "cpu" && !other) || result.method + " " + result.precision == "fft float32")
                << result.method << " " << result.precision;
        }
    }
}

/// About zero, float32 could be shown right only by probing each window at length.
TEST_P(ConvolveContract, ManyStarsOnASubtractedSkyGoStraightToFloat64)
{
    Random random(15);
    const Image kernel = random_image({41, 41}, 0, 1, random);
    for (const double sky : {0.0, 10.0}) {
        SCOPED_TRACE(sky);
        Image image = random_image({150, 200}, sky - 1, sky + 1, random);
        for (std::size_t at = 0; at < image.values.size(); at += 97) image.values[at] += 20;
        ConvolveOptions options;
        options.precision = TRIFID_TYPE_FLOAT32;
        const Result result = convolve(image, kernel, options);
        EXPECT_TRUE(support::within(result.values, oracle::convolve(image, kernel, options), 1e-5));
        EXPECT_TRUE(GetParam() != "cpu" || result.precision == (sky == 0 ? "float32+float64" : "float32"))
            << result.precision;
    }
}

TEST_P(ConvolveContract, ThePlannerPicksByCost)
{
    Random random(5);
    const Image image = random_image({300, 300}, 1, 2, random);
    EXPECT_EQ(convolve(image, random_image({5, 5}, 0, 1, random), {}).method, "direct");
    EXPECT_EQ(convolve(image, profile("gaussian:9"), {}).method, "separable");
    const Image wide = random_image({61, 61}, 0, 1, random);
    EXPECT_EQ(convolve(image, wide, {}).method, "fft");
    ConvolveOptions spatial;
    spatial.method = TRIFID_CONVOLVE_SPATIAL;
    EXPECT_EQ(convolve(random_image({20, 40}, 1, 2, random), wide, spatial).method, "direct");
}

TEST_P(ConvolveContract, HolesAreFilledFromTheFaintestWingsOfAKernel)
{
    Random random(6);
    Image image = random_image({60, 70}, 1, 2, random);
    for (int y = 10; y < 50; y++) std::fill_n(image.values.begin() + y * 70 + 12, 45, NAN);
    Image kernel = oracle::filled({21, 21}, 0);
    for (int at = 0; at < 441; at++)
        kernel.values[at] = std::exp(-0.3 * std::pow(std::hypot(at % 21 - 9.7, std::floor(at / 21.0) - 10), 2));
    ConvolveOptions options;
    options.convolve_blanks = 1;
    expect_contract(image, kernel, options);
}

TEST_P(ConvolveContract, KernelsLargerThanTheImage)
{
    Random random(7);
    for (const trifid_boundary boundary :
         {TRIFID_BOUNDARY_IGNORE, TRIFID_BOUNDARY_WRAP, TRIFID_BOUNDARY_REFLECT, TRIFID_BOUNDARY_MIRROR}) {
        ConvolveOptions options;
        options.boundary = boundary;
        expect_contract(random_image({3, 5}, 1, 2, random), separable_kernel({14, 23}, 0.1, 1, random), options);
        expect_contract(random_image({1, 2}, 1, 2, random), separable_kernel({5, 6}, 0.1, 1, random), options);
    }
}

TEST_P(ConvolveContract, LongSumsOfEqualTermsDoNotDrift)
{
    ConvolveOptions options;
    options.boundary = TRIFID_BOUNDARY_EXTEND;
    expect_contract(oracle::filled({10, 16}, 1.1F), oracle::filled({201, 201}, 1), options);
}

TEST_P(ConvolveContract, SmallKernelsMeetEveryBoundaryInOnePass)
{
    Random random(10);
    Image image = random_image({2, 21, 2 * 141}, -1, 3, random);
    for (const double odd : {double{NAN}, double{INFINITY}}) scatter(image, odd, 0.004, random);
    for (int variant = 0; variant < 18; variant++) {
        SCOPED_TRACE(variant);
        ConvolveOptions options;
        options.boundary = static_cast<trifid_boundary>(variant % 6);
        options.blanks = static_cast<trifid_blanks>(variant / 6);
        options.fits_channels[0] = 1 + random.below(2);
        options.fill_value = random.below(2);
        for (int *flag : {&options.convolve_blanks, &options.infinity_is_data, &options.no_normalize})
            *flag = random.below(2);
        options.precision = TRIFID_TYPE_FLOAT32;
        const Image kernel = random_image({1, 1 + random.below(5), 1 + variant % 5}, 0.1, 1, random);
        EXPECT_TRUE(
            support::within(convolve(image, kernel, options).values, oracle::convolve(image, kernel, options), 1e-5));
    }
}

/// A GPU's blocks are 64 pixels wide and at most 64 high, so this image has whole ones, ragged ones and an inner one.
TEST_P(ConvolveContract, MiddlingKernelsMeetEveryBoundary)
{
    Random random(12);
    Image image = random_image({139, 150}, -1, 3, random);
    for (const double odd : {double{NAN}, double{INFINITY}}) scatter(image, odd, 3e-4, random);
    for (int variant = 0; variant < 18; variant++) {
        SCOPED_TRACE(variant);
        ConvolveOptions options;
        options.boundary = static_cast<trifid_boundary>(variant % 6);
        options.blanks = static_cast<trifid_blanks>(variant / 6);
        options.fill_value = random.below(2);
        for (int *flag : {&options.convolve_blanks, &options.infinity_is_data, &options.no_normalize})
            *flag = random.below(2);
        options.method = TRIFID_CONVOLVE_DIRECT;
        options.precision = precisions()[static_cast<std::size_t>(variant) % precisions().size()];
        const Image kernel = random_image({25 - variant % 25, 1 + (7 * variant + 24) % 25}, 0.1, 1, random);
        EXPECT_TRUE(support::within(convolve(image, kernel, options).values, oracle::convolve(image, kernel, options),
                                    options.precision == TRIFID_TYPE_FLOAT32 ? 1e-5 : 1e-10));
    }
}

TEST_P(ConvolveContract, ALargeSeparableKernelIsNeverSummedTapByTap)
{
    Random random(13);
    const Image image = random_image({64, 130}, 1, 2, random), kernel = separable_kernel({15, 15}, 0.1, 1, random);
    const auto result = convolve(image, kernel, {});
    EXPECT_NE(result.method, "direct");
    EXPECT_TRUE(support::within(result.values, oracle::convolve(image, kernel, {}), 1e-5));
}

/// A large output goes around the caches, whole lines at a time.
TEST_P(ConvolveContract, ALargeOutputWithRaggedRows)
{
    Random random(11);
    Image image = random_image({1001, 2103}, 1, 2, random);
    scatter(image, NAN, 1e-3, random);
    for (const std::int64_t side : {3, 7, 27}) {
        const Image kernel = random_image({side, side}, 0, 1, random);
        ConvolveOptions options;
        options.precision = TRIFID_TYPE_FLOAT32;
        options.method = side < 27 ? TRIFID_CONVOLVE_DIRECT : TRIFID_CONVOLVE_FFT;
        const std::vector<double> values = convolve(image, kernel, options).values;
        for (std::size_t at = 0; at < values.size(); at++)
            ASSERT_TRUE(std::isnan(image.values[at]) ? std::isnan(values[at]) : values[at] >= 1 && values[at] <= 2)
                << at;
        for (const std::int64_t row : {0, 501, 1000})
            for (std::int64_t at = row * 2103; at < (row + 1) * 2103; at++)
                ASSERT_LE(oracle::error_of(values[at], oracle::convolve_at(image, kernel, options, at)), 1e-5)
                    << side << " " << at;
    }
}

/// Patterns whose rounding errors add up in step, beside a faint part that has to be right all the same.
TEST_P(ConvolveContract, AnFftIsNotTrustedBeyondItsError)
{
    Random random(12);
    const std::vector<double (*)(double, double)> patterns = {
        [](double, double) { return 1.37; }, [](double x, double y) { return 1.37 * std::cos(M_PI * (x + y)); },
        [](double x, double y) { return std::cos(M_PI * (x * x + y * y) / 64); }};
    Image spike = oracle::filled({9, 9}, 0);
    spike.values[41] = 1.3;
    for (const auto pattern : patterns) {
        Image image = oracle::filled({56, 112}, 0);
        for (int y = 0; y < 56; y++)
            for (int x = 0; x < 112; x++)
                image.values[y * 112 + x] = static_cast<float>(pattern(x, y) * (y < 36 ? 1 : std::exp2(-x / 10.0)));
        for (const Image &kernel : {spike, random_image({9, 9}, -1, 1, random)})
            expect_contract(image, kernel, plain());
    }
}

TEST_P(ConvolveContract, KernelsWithFewerAxesThanTheImage)
{
    Random random(8);
    Image cubes = random_image({2, 9, 1, 12, 20}, 1, 2, random);
    scatter(cubes, NAN, 0.01, random);
    const std::vector<std::tuple<oracle::Shape, int, oracle::Shape>> cases = {
        {{3, 4}, 0, {1, 1, 1, 3, 4}}, {{5}, 0, {1, 1, 1, 1, 5}},
        {{5}, 2, {1, 1, 1, 5, 1}},    {{5}, 4, {1, 5, 1, 1, 1}},
        {{5, 1}, 0, {1, 1, 1, 5, 1}}, {{2, 3, 4}, 0, {1, 2, 1, 3, 4}},
        {{3, 4}, 2, {1, 3, 1, 4, 1}}, {{1, 1, 1, 1, 1, 3, 4}, 0, {1, 1, 1, 3, 4}}};
    for (const auto &[shape, axis, laid] : cases) {
        const Image kernel = separable_kernel(shape, 0.1, 1, random);
        ConvolveOptions options;
        options.fits_axis = axis;
        if (axis == 2 && shape.size() == 2) cubes.shape = {1, 18, 1, 12, 20}; // or there would be four axes
        const auto exact = oracle::convolve(cubes, {laid, kernel.values}, options);
        by_every_method(
            cubes, kernel, options, {TRIFID_TYPE_FLOAT32},
            [&](const std::vector<double> &values, double eps) { EXPECT_TRUE(support::within(values, exact, eps)); });
    }
}

TEST_P(ConvolveData, EveryPublicImage)
{
    SKIP_WITHOUT_DATA();
    int files = 0;
    for (const auto &file : std::filesystem::directory_iterator(support::data_file("images"))) {
        if (file.path().extension() == ".md") continue;
        SCOPED_TRACE(file.path());
        Random random(++files);
        Image image = oracle::read_image(file.path());
        const trifid_type natural = trifid::Fits(file.path()).view().type;
        const auto sky = std::find_if(image.values.begin() + std::ssize(image.values) / 3, image.values.end(),
                                      [](double pixel) { return pixel > 0; });
        *sky = static_cast<float>(*sky * 1e9);
        oracle::Shape taps(image.shape.size(), 1);
        for (std::size_t axis = 0; axis < taps.size(); axis++)
            if (image.shape[axis] > 1) taps[axis] = 3 + (taps.size() - axis) % 2;
        const Image kernel = separable_kernel(taps, 0.05, 1, random);
        const auto exact = oracle::convolve(image, kernel, ConvolveOptions());
        by_every_method(
            image, kernel, {}, {std::min(natural, precisions().back())},
            [&](const std::vector<double> &values, double eps) { EXPECT_TRUE(support::within(values, exact, eps)); });
    }
    EXPECT_GE(files, 16);
}

TEST_P(ConvolveData, RealPointSpreadFunctions)
{
    SKIP_WITHOUT_DATA();
    for (const auto &[name, psf] : {std::pair("gc_bolocam_gps.fits", "irac_ch1_flight.fits"),
                                    std::pair("GRB120422A-120429.fits", "lofar_dirty_beam.fits")}) {
        const Image image = oracle::read_image(support::data_file("images/") + name),
                    kernel = oracle::read_image(support::data_file("images/") + psf);
        ConvolveOptions options =
            kernel.shape.size() == 2 ? ConvolveOptions() : plain(); // a dirty beam sums to nearly 0
        options.precision = TRIFID_TYPE_FLOAT32;
        const Result result = convolve(image, kernel, options);
        EXPECT_TRUE(result.method.starts_with("fft")) << result.method;
        Random random(9);
        for (int sample = 0; sample < 200; sample++) {
            const int at = random.below(static_cast<int>(image.values.size()));
            ASSERT_LE(oracle::error_of(result.values[at], oracle::convolve_at(image, kernel, options, at)), 1e-5)
                << name << " " << at;
        }
    }
}

ON_EVERY_DEVICE(ConvolveContract);
ON_EVERY_DEVICE(ConvolveData);

} // namespace
