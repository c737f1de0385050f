// The dialect's maths and line profiles, against libm and libcerf. Built once for each precision.
#include <gtest/gtest.h>

#include <cmath>

extern "C" double voigt(double x, double sigma, double gamma);

namespace {
namespace dialect {
#include "spectrum/voigt.h"
}

using dialect::real;
using dialect::tf_splat;
constexpr double rounding = TF_PICK(6e-8, 1.2e-16);

inline dialect::tf_dual fixed(real value)
{
    return {tf_splat(value), tf_splat(0)};
}

#if TF_DOUBLE
#define MATHS_TEST(name) TEST(Float64Maths, name)
#else
#define MATHS_TEST(name) TEST(Float32Maths, name)
#endif

MATHS_TEST(Exponentials)
{
    for (int k = -1200; k <= 1200; k++) {
        const auto x = static_cast<real>(k * 0.1003), small = static_cast<real>(std::pow(1.02, k / 2.0 - 400));
        EXPECT_NEAR(dialect::tf_quick_exp2(tf_splat(x))[0] / std::exp2(double{x}), 1, 4 * rounding) << x;
        EXPECT_NEAR(dialect::tf_one_minus_exp(tf_splat(small))[0] / -std::expm1(-double{small}), 1, 8 * rounding)
            << small;
    }
    EXPECT_EQ(dialect::tf_quick_exp2(tf_splat(TF_R(-1e30)))[0], 0);
    EXPECT_TRUE(std::isfinite(dialect::tf_quick_exp2(tf_splat(TF_R(1e30)))[0]));
}

MATHS_TEST(Sine)
{
    for (int k = -500; k <= 500; k++) {
        const auto x = static_cast<real>(k * 0.0173);
        EXPECT_NEAR(dialect::tf_sinpi(tf_splat(x))[0], static_cast<double>(sinl(M_PIl * x)), 5 * rounding) << x;
    }
}

MATHS_TEST(VoigtIsAccurateRelativeToItselfEverywhere)
{
    for (const double width : {0.0, 1e-14, 2e-10, 1e-6, 1e-3, 0.1, 1.0, 3.0, 5.2, 6.8, 9.9, 10.1, 100.0, 1e6})
        for (int k = 0; k < 600; k++) {
            const auto x = static_cast<real>(k < 400 ? k * 0.03 : std::pow(1.1, k - 375)),
                       gamma = static_cast<real>(width);
            const double exact = voigt(x, 1, gamma);
            EXPECT_NEAR(dialect::voigt(fixed(-x), fixed(1), fixed(gamma)).value[0], exact,
                        TF_PICK(3e-5, 6e-9) * exact + TF_PICK(1e-37, 1e-300))
                << x << " " << gamma;
        }
}

MATHS_TEST(CellMeansOfPureShapes)
{
    for (const real width : {TF_R(1e-3), TF_R(0.7), TF_R(30.0), TF_R(1e4)})
        for (const real x : {TF_R(0.0), TF_R(0.2), TF_R(-3.0), TF_R(7.0)}) {
            const double low = std::abs(x) - 0.5 * width, high = std::abs(x) + 0.5 * width;
            const double gauss = (std::erfc(low / M_SQRT2) - std::erfc(high / M_SQRT2)) / 2 / width;
            const double lorentz = (std::atan(high) - std::atan(low)) / M_PI / width;
            EXPECT_NEAR(dialect::voigt_mean(tf_splat(x), width, INFINITY, tf_splat(-INFINITY), false, 1, 0)[0] / gauss,
                        1, TF_PICK(5e-5, 1e-7))
                << x << " " << width;
            EXPECT_NEAR(
                dialect::voigt_mean(tf_splat(x), width, INFINITY, tf_splat(-INFINITY), false, TF_R(1e-6), 1)[0] /
                    lorentz,
                1, TF_PICK(5e-5, 1e-7))
                << x << " " << width;
        }
}

} // namespace
