// Views, conversions, arithmetic, repeats, FFTs and cosmology on each device, against plain loops.
#include "tests/conformance/arrays.hpp"

#include <numbers>

namespace {

using namespace support;
using namespace trifid;

class Arrays : public conformance::WithArrays {
protected:
    Array counting(const Lengths &shape, trifid_type type = TRIFID_TYPE_FLOAT32)
    {
        Numbers values(count_of(shape));
        std::iota(values.begin(), values.end(), 0);
        return array_of(values, device, type, shape);
    }

    Array complex_array(const Complexes &values, const Lengths &shape, trifid_type real)
    {
        return Array(View(values.data(), TRIFID_TYPE_COMPLEX128, shape), device,
                     real == TRIFID_TYPE_FLOAT32 ? TRIFID_TYPE_COMPLEX64 : TRIFID_TYPE_COMPLEX128);
    }
};

TEST_P(Arrays, EveryKernel)
{
    const Array x = counting({3, 70}), small = convert(x, TRIFID_TYPE_INT16);
    EXPECT_EQ(numbers_of(transpose(x))[4], 71);
    EXPECT_EQ(numbers_of(combine(TRIFID_OPERATION_ADD, x, small))[209], 418);
    EXPECT_EQ(numbers_of(combine(TRIFID_OPERATION_MULTIPLY, convert(small, TRIFID_TYPE_UINT8), 2))[209], 418 - 256);
    EXPECT_EQ(numbers_of(reduce(small, TRIFID_STATISTIC_SUM)), Numbers{209 * 105});
    EXPECT_EQ(numbers_of(reduce(x, TRIFID_STATISTIC_MAX, {1})), (Numbers{69, 139, 209}));
    EXPECT_TRUE(are_near(numbers_of(reduce(x, TRIFID_STATISTIC_STD)), {std::sqrt((210 * 210 - 1) / 12.0)}, 1e-6));
    EXPECT_EQ(numbers_of(reduce(x, TRIFID_STATISTIC_MEAN, {0}))[5], 75);
    const Array z = complex_array({{1, 2}}, {1}, TRIFID_TYPE_FLOAT32);
    EXPECT_EQ(complexes_of(combine(TRIFID_OPERATION_MULTIPLY, z, z)), (Complexes{{-3, 4}}));
    SKIP_WITHOUT_FLOAT64();
    const Array distance =
        Cosmology({299792.458 / 1000, 1, 0})(TRIFID_COSMIC_COMOVING_DISTANCE_MPC, array_of({3}, device));
    EXPECT_TRUE(are_near(numbers_of(distance), {1000}, 1e-10));
}

TEST_P(Arrays, ViewsShareTheirElementsAndOutliveTheArray)
{
    auto whole = std::make_unique<Array>(counting({4, 5, 6}));
    Array view = transpose(slice(slice(*whole, -1, INT64_MAX, 0, -2), 0, 1, -1), {2, 0, 1});
    ASSERT_EQ(shape_of(view), (Lengths{3, 2, 5}));
    Numbers expected, all = numbers_of(*whole), minus;
    for (int k = 5; k > 0; k -= 2)
        for (int row = 5; row < 15; row++) expected.push_back(6 * row + k);
    EXPECT_EQ(numbers_of(view), expected);
    EXPECT_EQ(numbers_of(reshape(view, {3, 1, 10})), expected);
    EXPECT_ERROR(reshape(view, {30}), TRIFID_ERROR_ARGUMENT, "(3, 2, 5)", "trifid_array_convert");

    for (const double at : expected) minus.push_back(all[static_cast<std::size_t>(at)] = -at);
    view.upload(View(minus.data(), {3, 2, 5}));
    EXPECT_EQ(numbers_of(*whole), all);
    whole.reset();
    EXPECT_EQ(numbers_of(to_device(view)), minus);
}

TEST_P(Arrays, LargeAndEightDimensionalTranspositions)
{
    for (const Lengths &shape : {Lengths{301, 259}, Lengths{2, 3, 2, 1, 3, 2, 5, 2}}) {
        const Lengths reversed(shape.rbegin(), shape.rend());
        Numbers expected;
        for (std::int64_t at = 0; at < count_of(shape); at++) {
            std::int64_t source = 0;
            for (std::size_t axis = 0; axis < shape.size(); axis++)
                source = source * shape[axis] + position_of(at, reversed).rbegin()[axis];
            expected.push_back(static_cast<double>(source));
        }
        EXPECT_TRUE(are_near(numbers_of(convert(transpose(counting(shape)))), expected));
    }
}

TEST_P(Arrays, ConversionsTruncateAndSaturate)
{
    const Array x = array_of({-1e30, -129.5, -1.9, 0.9, 255.9, 70000, INFINITY, NAN}, device);
    EXPECT_EQ(numbers_of(convert(x, TRIFID_TYPE_INT8)), (Numbers{-128, -128, -1, 0, 127, 127, 127, 0}));
    EXPECT_EQ(numbers_of(convert(x, TRIFID_TYPE_UINT16)), (Numbers{0, 0, 0, 0, 255, 65535, 65535, 0}));
    const std::vector<std::int64_t> wide = {INT64_MIN, -129, -1, 0, 255, 70000, INT64_MAX, 0};
    EXPECT_EQ(elements_of<std::int64_t>(convert(x, TRIFID_TYPE_INT64), TRIFID_TYPE_INT64), wide);

    const Array big = exactly<std::uint64_t>({UINT64_MAX, (1ULL << 62) + 1}, TRIFID_TYPE_UINT64, device);
    EXPECT_EQ(elements_of<std::int64_t>(convert(big, TRIFID_TYPE_INT64), TRIFID_TYPE_INT64),
              (std::vector<std::int64_t>{INT64_MAX, (1LL << 62) + 1}));
    EXPECT_EQ(numbers_of(convert(big, TRIFID_TYPE_FLOAT32)), (Numbers{0x1p64, 0x1p62}));
    EXPECT_EQ(numbers_of(convert(exactly(wide, TRIFID_TYPE_INT64, device), TRIFID_TYPE_UINT8)),
              (Numbers{0, 0, 0, 0, 255, 255, 255, 0}));
    EXPECT_EQ(complexes_of(convert(big, TRIFID_TYPE_COMPLEX64)), (Complexes{0x1p64, 0x1p62}));
    EXPECT_ERROR(convert(convert(x, TRIFID_TYPE_COMPLEX64), TRIFID_TYPE_FLOAT32), TRIFID_ERROR_ARGUMENT, "imaginary");
}

TEST_P(Arrays, ArithmeticBroadcasts)
{
    const std::function<double(double, double)> operations[] = {
        std::plus(),
        std::minus(),
        std::multiplies(),
        std::divides(),
        [](double a, double b) { return std::isnan(a + b) ? NAN : std::min(a, b); },
        [](double a, double b) { return std::isnan(a + b) ? NAN : std::max(a, b); }};
    Numbers a = random_numbers(3 * 37, -2, 2, random), b = random_numbers(5, -2, 2, random);
    a[40] = b[1] = NAN;
    for (const trifid_type type : reals()) {
        for (int operation = 0; operation <= TRIFID_OPERATION_MAXIMUM; operation++) {
            const Array result =
                combine(static_cast<trifid_operation>(operation), array_of(a, device, type, {3, 1, 37}),
                        array_of(b, device, TRIFID_TYPE_FLOAT32, {5, 1}));
            Numbers expected;
            for (int at = 0; at < 3 * 5 * 37; at++)
                expected.push_back(operations[operation](a[at / 185 * 37 + at % 37], b[at / 37 % 5]));
            EXPECT_EQ(result.view().type, type);
            EXPECT_EQ(shape_of(result), (Lengths{3, 5, 37}));
            EXPECT_TRUE(are_near(numbers_of(result), expected, 5 * rounding(type))) << operation; // OpenCL's division
        }
    }
}

TEST_P(Arrays, ComplexArithmetic)
{
    const Complexes a = {{1, 2}, {-3, 0.5}, {1e30, 1e30}}, b = {{0.25, -1}, {0, 2}, {2e30, -1e30}};
    for (const trifid_type type : reals()) {
        const Array x = complex_array(a, {3}, type), y = complex_array(b, {3}, type);
        const auto expect = [&](trifid_operation operation, const Arg &left, const Arg &right, auto of) {
            EXPECT_TRUE(are_near(complexes_of(combine(operation, left, right)), Complexes{of(0), of(1), of(2)},
                                 8 * rounding(type)))
                << operation;
        };
        expect(TRIFID_OPERATION_ADD, x, y, [&](int k) { return a[k] + b[k]; });
        expect(TRIFID_OPERATION_SUBTRACT, 2, y, [&](int k) { return 2.0 - b[k]; });
        expect(TRIFID_OPERATION_MULTIPLY, x, slice(y, 0, 0, 1), [&](int k) { return a[k] * b[0]; });
        expect(TRIFID_OPERATION_DIVIDE, x, y, [&](int k) { return a[k] / b[k]; });
        expect(TRIFID_OPERATION_DIVIDE, x, imaginary_part(y), [&](int k) { return a[k] / b[k].imag(); });
        expect(TRIFID_OPERATION_DIVIDE, real_part(x), y, [&](int k) { return a[k].real() / b[k]; });
        EXPECT_ERROR(combine(TRIFID_OPERATION_MINIMUM, x, y), TRIFID_ERROR_ARGUMENT, "no order");
    }
}

TEST_P(Arrays, AnOutputMayOverlapTheInputs)
{
    const Array x = counting({5000}), later = slice(x, 0, 1, INT64_MAX);
    combine(TRIFID_OPERATION_ADD, later, slice(x, 0, 0, -1), &later);
    combine(TRIFID_OPERATION_MULTIPLY, x, 2, &x);
    assign(x, slice(x, 0, -1, INT64_MIN, -1));
    Numbers expected;
    for (int at = 4999; at >= 0; at--) expected.push_back(at > 0 ? 4 * at - 2 : 0);
    EXPECT_TRUE(are_near(numbers_of(x), expected));
}

TEST_P(Arrays, MismatchesAreErrorsThatLeaveTheArraysUsable)
{
    const Array x = counting({2, 3}), wrong = counting({2}), bytes = convert(x, TRIFID_TYPE_UINT8);
    EXPECT_ERROR(combine(TRIFID_OPERATION_ADD, x, wrong), TRIFID_ERROR_ARGUMENT, "(2)", "(2, 3)", "broadcast");
    EXPECT_ERROR(combine(TRIFID_OPERATION_ADD, x, 1, &bytes), TRIFID_ERROR_ARGUMENT, "uint8 (2, 3)", "must be float32");
    EXPECT_ERROR(combine(TRIFID_OPERATION_ADD, bytes, 256), TRIFID_ERROR_ARGUMENT, "256", "uint8");
    EXPECT_ERROR(combine(TRIFID_OPERATION_ADD, 1, 2), TRIFID_ERROR_ARGUMENT, "at least one array");
    EXPECT_ERROR(combine(TRIFID_OPERATION_ADD, x, to_device(x, Device("check"))), TRIFID_ERROR_ARGUMENT, "is on",
                 "check");
    EXPECT_ERROR(assign(slice(x, 0, 0, 1), x), TRIFID_ERROR_ARGUMENT, "does not fit");
    EXPECT_ERROR(slice(x, 2, 0, 1), TRIFID_ERROR_ARGUMENT, "no axis 2");
    EXPECT_ERROR(slice(x, 1, 2, 2), TRIFID_ERROR_ARGUMENT, "2:2:1", "empty");
    EXPECT_ERROR(transpose(x, {1, -1}), TRIFID_ERROR_ARGUMENT, "twice");
    EXPECT_ERROR(repeat(x, {1, 0}), TRIFID_ERROR_ARGUMENT, "at least 1");
    EXPECT_ERROR(repeat(x, {1 << 20, 1 << 20}), TRIFID_ERROR_MEMORY, "no room");
    EXPECT_ERROR(repeat_gradient(x, {1, 2}), TRIFID_ERROR_ARGUMENT, "axis 1", "no multiple");
    EXPECT_ERROR(fft(x, TRIFID_FFT_FORWARD, 3), TRIFID_ERROR_ARGUMENT, "3 axes");
    EXPECT_ERROR(fft(x, TRIFID_FFT_REAL_INVERSE, 1, 7), TRIFID_ERROR_ARGUMENT, "4 or 5");
    EXPECT_EQ(numbers_of(combine(TRIFID_OPERATION_ADD, x, bytes)), (Numbers{0, 2, 4, 6, 8, 10}));
}

TEST_P(Arrays, RepeatMatchesItsDefinitionAndItsGradientIsItsAdjoint)
{
    for (int trial = 0; trial < 12; trial++) {
        const trifid_type type = reals()[trial % reals().size()];
        Lengths shape, inner, outer, wide;
        for (int axis = 0, rank = trial % 8 + 1; axis < rank; axis++) {
            shape.push_back(1 + random.below(rank > 3 ? 2 : 9));
            inner.push_back(1 + random.below(rank > 3 ? 2 : 4));
            outer.push_back(1 + random.below(rank > 3 ? 2 : 3));
            wide.push_back(shape[axis] * inner[axis] * outer[axis]);
        }
        const Numbers x = random_numbers(count_of(shape), 0, 1, random),
                      y = random_numbers(count_of(wide), 0, 1, random);
        Numbers expected;
        for (std::int64_t at = 0; at < count_of(wide); at++) {
            const Lengths position = position_of(at, wide);
            std::int64_t source = 0;
            for (std::size_t axis = 0; axis < shape.size(); axis++)
                source = source * shape[axis] + position[axis] / inner[axis] % shape[axis];
            expected.push_back(x[source]);
        }
        const Array forward = repeat(array_of(x, device, type, shape), inner, outer);
        const Array back = repeat_gradient(array_of(y, device, type, wide), inner, outer);
        EXPECT_EQ(shape_of(forward), wide);
        ASSERT_EQ(shape_of(back), shape);
        EXPECT_TRUE(are_near(numbers_of(forward), expected)) << trial;
        const auto dot = [](const Numbers &a, const Numbers &b) {
            return static_cast<double>(std::inner_product(a.begin(), a.end(), b.begin(), 0.0L));
        };
        EXPECT_NEAR(dot(x, numbers_of(back)) / dot(expected, y), 1, 8 * rounding(type)) << trial;
    }
}

/// By the definition, over the last axis or both.
Complexes transform_of(const Complexes &values, int rows, int columns, bool both)
{
    Complexes found(values.size());
    for (int at = 0; at < rows * columns; at++)
        for (int from = 0; from < rows * columns; from++) {
            const int v = at / columns, u = at % columns, y = from / columns, x = from % columns;
            const double turns = (both ? 1.0 * (v * y % rows) / rows : 0) + 1.0 * (u * x % columns) / columns;
            if (both || v == y) found[at] += values[from] * std::polar(1.0, -2 * std::numbers::pi * turns);
        }
    return found;
}

TEST_P(Arrays, FftsHaveOneLayoutAndScaleAtAnyLength)
{
    for (const trifid_type type : reals()) {
        const int rows = 4, columns = type == TRIFID_TYPE_FLOAT32 ? 17 : 6; // clFFT has no factor of 17
        const Numbers re = random_numbers(rows * columns, -1, 1, random),
                      im = random_numbers(rows * columns, -1, 1, random);
        Complexes values, half;
        for (std::size_t at = 0; at < re.size(); at++) values.emplace_back(re[at], im[at]);
        const Array z = complex_array(values, {rows, columns}, type);
        for (const int axes : {1, 2}) {
            const Array spectrum = fft(z, TRIFID_FFT_FORWARD, axes), of_real = fft(real_part(z), TRIFID_FFT_REAL, axes);
            EXPECT_TRUE(are_near(complexes_of(spectrum), transform_of(values, rows, columns, axes == 2), 0,
                                 150 * rounding(type)));
            EXPECT_TRUE(
                are_near(complexes_of(fft(spectrum, TRIFID_FFT_INVERSE, axes)), values, 0, 30 * rounding(type)));
            const Complexes whole = transform_of({re.begin(), re.end()}, rows, columns, axes == 2);
            half.clear();
            for (int at = 0; at < rows * columns; at++)
                if (at % columns <= columns / 2) half.push_back(whole[at]);
            EXPECT_TRUE(are_near(complexes_of(of_real), half, 0, 150 * rounding(type)));
            EXPECT_TRUE(
                are_near(numbers_of(fft(of_real, TRIFID_FFT_REAL_INVERSE, axes, columns)), re, 0, 30 * rounding(type)));
        }
    }
}

TEST_P(Arrays, DistancesAndAgesMatchClosedForms)
{
    SKIP_WITHOUT_FLOAT64();
    const Numbers z = {-0.5, 1e-3, 0.1, 0.5, 1, 2, 7.3, 1089, 1e9};
    const double mpc = 299792.458 / 70, gyr = 977.7922216807891 / 70;
    const auto expect = [&](const Cosmology &universe, trifid_cosmic_quantity quantity, auto exact) {
        Numbers expected;
        for (const long double at : z) expected.push_back(static_cast<double>(exact(at)));
        EXPECT_TRUE(are_near(numbers_of(universe(quantity, array_of(z, device, TRIFID_TYPE_FLOAT64))), expected, 1e-10))
            << quantity;
    };
    for (const long double matter : {0.25L, 1.0L, 3.0L}) { // Mattig's formula, in open, flat and closed universes
        const auto mattig = [&](long double at) {
            return mpc * 2 * (matter * at + (matter - 2) * (std::sqrt(1 + matter * at) - 1)) / matter / matter;
        };
        if (matter < 2)
            expect(Cosmology({70, static_cast<double>(matter), 0}), TRIFID_COSMIC_LUMINOSITY_DISTANCE_MPC, mattig);
        const Array far = array_of({2}, device);
        EXPECT_TRUE(are_near(numbers_of(Cosmology({70, static_cast<double>(matter), 0})(
                                 TRIFID_COSMIC_ANGULAR_DIAMETER_DISTANCE_MPC, far)),
                             {static_cast<double>(mattig(2) / 9)}, 1e-10));
    }
    expect(Cosmology({70, 0, 0, 1}), TRIFID_COSMIC_COMOVING_DISTANCE_MPC,
           [&](long double at) { return mpc * at / (1 + at); });
    expect(Cosmology({70, 0.3, 0.7}), TRIFID_COSMIC_AGE_GYR, [&](long double at) {
        return gyr * 2 / 3 / std::sqrt(0.7L) * std::asinh(std::sqrt(7 / 3.0L / std::pow(1 + at, 3)));
    });
    const Array odd = array_of({0, 1e-200, -1, NAN, INFINITY}, device, TRIFID_TYPE_FLOAT64);
    EXPECT_TRUE(are_near(numbers_of(Cosmology({70, 0.3, 0.7})(TRIFID_COSMIC_COMOVING_DISTANCE_MPC, odd)),
                         {0, 1e-200 * mpc, NAN, NAN, NAN}, 1e-10));
}

ON_EVERY_DEVICE(Arrays);

} // namespace
