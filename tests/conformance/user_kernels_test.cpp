// Users' kernels and formulas, compiled at run time on each device.
#include "tests/conformance/arrays.hpp"

namespace {

using namespace support;
using namespace trifid;

class UserKernels : public conformance::WithArrays {};

constexpr const char *row_sums = R"(#include <trifid/dialect.h>
/* TF_KERNEL(in_a_comment, int n) */
TF_CONSTANT real powers[2] = {0, 1};
TF_FUNCTION real weight(real x) { return sqrt(x) + tf_exp(-x) * powers[abs(-2) - 1] + (x > INFINITY ? M_PI : 0); }
TF_FUNCTION real positive(TF_LOCAL(real) parts, int k) { return TF_MAX((parts + 2 - 1)[k - 1], 0); }
TF_KERNEL(row_sums, TF_IN(real) x, TF_OUT(tf_complex) sums, // a row to a group
          TF_INOUT(unsigned  char) marks, const tf_index width, real scale, short step)
{
    TF_SHARED(real, parts, 48);
    TF_ITEMS(item, 48) {
        parts[item] = 0;
        for (tf_index at = item; at < width; at += 48) parts[item] += weight(x[TF_GROUP(1) * width + at]);
    }
    TF_BARRIER;
    TF_ITEMS(item, 1) {
        for (int k = 1; k < 48; k++) parts[0] += positive(parts, k);
        const tf_dual cube = tf_dual_pow(tf_dual_variable(scale), tf_dual_constant(3));
        sums[TF_GROUP(1)].re = scale * parts[0];
        sums[TF_GROUP(1)].im = tf_first(cube.slope);
        marks[TF_GROUP(1)] += step;
        if (TF_GROUP(1) == 2) TF_PRINTF("row %ld has %d and %.2f\n", TF_GROUP(1), marks[2], x[0]);
    }
})";

TEST_P(UserKernels, AGroupReductionRunsAndPrints)
{
    Numbers values = random_numbers(3 * 100, 0, 5, random);
    values[0] = 1.25;
    Complexes expected(3, {0, 0.75});
    for (int at = 0; at < 300; at++) expected[at % 3] += 0.5 * (std::sqrt(values[at]) + std::exp(-values[at]));
    for (const trifid_type type : reals()) {
        const Kernel kernel(row_sums, device, KernelOptions(nullptr, type));
        const Array x = transpose(array_of(values, device, type, {100, 3})), marks(TRIFID_TYPE_UINT8, {3}, device);
        const Array sums = unset(kernel.parameters()[1].type, {3}, device);
        testing::internal::CaptureStdout();
        kernel.launch({1, 3}, 32, {x, sums, marks, 100, 0.5, -2});
        const Outcome timed = kernel.time({1, 3}, 32, {x, sums, marks, {"step", 9}, {"scale", 0.5}, {"width", 100}});
        device.wait();
        EXPECT_EQ(testing::internal::GetCapturedStdout(), "row 2 has 254 and 1.25\nrow 2 has 7 and 1.25\n");
        EXPECT_TRUE(are_near(complexes_of(sums), expected, 16 * rounding(type)));
        EXPECT_STREQ(trifid_report_stage(&timed.report(), 0)->name, "row_sums");
    }
}

TEST_P(UserKernels, ArgumentsAreCheckedAgainstTheSignature)
{
    const Kernel kernel("TF_KERNEL(step, TF_IN(real) x, TF_OUT(real) y, int n) { TF_ITEMS(i, n) y[i] = x[i] + 1; }",
                        device);
    const Array x = array_of({1, 2}, device), y = array_of({0, 0}, device);
    const auto launch = [&](const std::vector<Arg> &arguments) { kernel.launch({1}, 2, arguments); };
    EXPECT_ERROR(launch({x, y}), TRIFID_ERROR_ARGUMENT, "kernel step is not given n", "x, y, n");
    EXPECT_ERROR(launch({x, y, 2, 2}), TRIFID_ERROR_ARGUMENT, "takes 3 arguments, not 4");
    EXPECT_ERROR(launch({x, y, {"m", 2}}), TRIFID_ERROR_ARGUMENT, "no argument 'm'");
    EXPECT_ERROR(launch({x, y, {"x", x}}), TRIFID_ERROR_ARGUMENT, "x twice");
    EXPECT_ERROR(launch({x, y, 2.0}), TRIFID_ERROR_ARGUMENT, "argument n", "integer");
    EXPECT_ERROR(launch({x, y, 1LL << 31}), TRIFID_ERROR_ARGUMENT, "argument n", "int32");
    EXPECT_ERROR(launch({x, y, x}), TRIFID_ERROR_ARGUMENT, "argument n", "is an array");
    EXPECT_ERROR(launch({1, y, 2}), TRIFID_ERROR_ARGUMENT, "argument x", "is a number");
    EXPECT_ERROR(launch({Array(TRIFID_TYPE_INT32, {2}, device), y, 2}), TRIFID_ERROR_ARGUMENT, "argument x", "int32",
                 "float32");
    EXPECT_ERROR(launch({x, array_of({0, 0}, Device("check")), 2}), TRIFID_ERROR_ARGUMENT, "argument y", "check");
    EXPECT_ERROR(launch({x, x, 2}), TRIFID_ERROR_ARGUMENT, "same array as x", "TF_INOUT");
    EXPECT_ERROR(launch({x, slice(y, 0, 1, 2), 1}), TRIFID_ERROR_ARGUMENT, "argument y", "whole array");
    EXPECT_ERROR(kernel.launch({0}, 2, {x, y, 2}), TRIFID_ERROR_ARGUMENT, "at least 1");
    if (GetParam() != "cpu") {
        EXPECT_ERROR(kernel.launch({1, 65536}, 2, {x, y, 2}), TRIFID_ERROR_KERNEL, "65536 groups on axis 1", "65535");
    }
    launch({x, y, 2});
    EXPECT_EQ(numbers_of(y), (Numbers{2, 3}));
}

TEST_P(UserKernels, ACompileErrorNamesTheUsersLine)
{
    KernelOptions options;
    options.file = "my kernels/it's (new).tf";
    for (const std::string line : {"y[0] = absent;", "TF_ITEMS(i, absent) y[i] = 0;"})
        EXPECT_ERROR(
            Kernel("#include <trifid/dialect.h>\r\nTF_KERNEL(k,\r\n  TF_OUT(real) y)\r\n{\r\n" + line + "\r\n}", device,
                   options),
            TRIFID_ERROR_SOURCE, "my kernels/it's (new).tf:5: ", "absent");
}

TEST_P(UserKernels, AFormulaBroadcastsArraysOfAnyTypeAndNumbers)
{
    const Numbers x = random_numbers(7 * 45, 0, 2, random), y = random_numbers(45, -3, 3, random),
                  a = {1, 2, 3, 4, 5, 6, 7};
    const Formula formula("a*x + exp(y)");
    for (const trifid_type type : reals()) {
        const Array xs = array_of(x, device, type, {7, 45}), ys = array_of(y, device);
        const Array as = convert(array_of(a, device, TRIFID_TYPE_FLOAT32, {7, 1}), TRIFID_TYPE_INT16);
        Numbers by_rows, by_number;
        for (int at = 0; at < 7 * 45; at++) {
            by_rows.push_back(a[at / 45] * x[at] + std::exp(y[at % 45]));
            by_number.push_back(2.5 * x[at] + std::exp(y[at % 45]));
        }
        EXPECT_TRUE(are_near(numbers_of(formula({as, xs, ys})), by_rows, 4 * rounding(type)));
        EXPECT_ERROR(formula({as, xs, slice(ys, 0, 0, 7)}), TRIFID_ERROR_ARGUMENT, "y has shape (7)");
        formula({{"y", ys}, {"x", xs}, {"a", 2.5}}, &xs);
        EXPECT_TRUE(are_near(numbers_of(xs), by_number, 4 * rounding(type)));
    }
}

using Long = long double;
#define CASE(formula, value) std::pair<const char *, Long (*)(Long)>(formula, [](Long x) -> Long { return value; })
const std::array cases = {
    CASE("-x**2 + 2**-x - 3/x/2", -x *x + std::pow(2, -x) - 1.5L / x),
    CASE("x^-3 + x**0.5 + pow(x, x) + (1e-30*1e-30*1e60)", std::pow(x, -3) + std::sqrt(x) + std::pow(x, x) + 1),
    CASE("exp(x) + expm1(x) * sqrt(x)", std::exp(x) + std::expm1(x) * std::sqrt(x)),
    CASE("log(x) * log10(x) + log1p(x)", std::log(x) * std::log10(x) + std::log1p(x)),
    CASE("sin(9*x) * cos(pi*x) + tan(x)", std::sin(9 * x) * std::cos(M_PIl * x) + std::tan(x)),
    CASE("asin(x) * acos(x) + atan(x) + atan2(x, 1 - x)",
         std::asin(x) * std::acos(x) + std::atan(x) + std::atan2(x, 1 - x)),
    CASE("sinh(x) * cosh(x) + tanh(x) * erf(x)", std::sinh(x) * std::cosh(x) + std::tanh(x) * std::erf(x)),
    CASE("abs(0.5 - x) + floor(4*x) + hypot(x, 2*x)", std::abs(0.5L - x) + std::floor(4 * x) + std::sqrt(5.0L) * x),
    CASE("min(x, .5) * max(x*x, .1) + (x >= .5)", std::min(x, 0.5L) * std::max(x * x, 0.1L) + (x >= 0.5L)),
    CASE("x + sqrt(0*x) + where(x < 2, 0, log(-x))", x)};

/// One formula holds them all, since each takes a second to compile.
TEST_P(UserKernels, EveryFunctionAndItsDerivative)
{
    std::string all;
    Numbers which, values, slopes;
    const Numbers x = {0.125, 0.375, 0.625, 0.8125};
    for (const auto &[formula, exact] : cases) {
        all += "where(k == " + std::to_string(which.size()) + ", " + formula + ", ";
        which.push_back(static_cast<double>(which.size()));
        for (const Long at : x) {
            constexpr Long h = 0x1p-16L;
            values.push_back(static_cast<double>(exact(at)));
            slopes.push_back(static_cast<double>(
                (8 * (exact(at + h) - exact(at - h)) - exact(at + 2 * h) + exact(at - 2 * h)) / 12 / h));
        }
    }
    all += "nan" + std::string(cases.size(), ')');
    for (const trifid_type type : reals()) {
        const Array k = array_of(which, device, type, {std::ssize(which), 1}), xs = array_of(x, device, type);
        const double tolerance = type == TRIFID_TYPE_FLOAT32 ? 2e-6 : 1e-12;
        EXPECT_TRUE(are_near(numbers_of(Formula(all)({k, xs})), values, tolerance, tolerance));
        EXPECT_TRUE(are_near(numbers_of(Formula(all, "x")({k, xs})), slopes, tolerance, tolerance));
    }
}

TEST_P(UserKernels, TheDialectsFunctionsHoldOverTheWholeRange)
{
    const Formula formula(
        "where(k == 0, exp(x), where(k == 1, log(x), where(k == 2, log1p(x), where(k == 3, sin(x), cos(x)))))");
    Long (*const exact[])(Long) = {expl, logl, log1pl, sinl, cosl};
    for (const trifid_type type : reals()) {
        const bool single = type == TRIFID_TYPE_FLOAT32;
        Numbers x = random_numbers(300, single ? -87 : -708, single ? 88.7 : 709.7, random);
        x.insert(x.end(), {0, -1, 1, INFINITY, -INFINITY, NAN, 1e4, -1e4});
        for (int k = 0; k < 300; k++)
            x.push_back(static_cast<float>(k < 100 ? random.uniform(-1, 2) : random.log_uniform(1e-37, 1e38)));
        for (int k = 0; k < 5; k++) {
            Numbers expected;
            for (const double at : x)
                expected.push_back(single ? static_cast<float>(exact[k](at)) : static_cast<double>(exact[k](at)));
            EXPECT_TRUE(are_near(numbers_of(formula({k, array_of(x, device, type)})), expected,
                                 (k < 3 ? 4 : 8) * rounding(type)))
                << k;
        }
    }
}

ON_EVERY_DEVICE(UserKernels);

} // namespace
