// Reading users' source and formulas, the host's compiler, and the cache of what it makes.
#include <future>

#include "tests/support/arrays.hpp"

namespace {

using namespace support;
using namespace trifid;

constexpr const char *seven = "TF_KERNEL(seven, TF_OUT(int) y) { y[0] = 7; }";

double result_of(const Kernel &kernel)
{
    const Array y(TRIFID_TYPE_INT32, {1});
    kernel.launch({1}, 1, {y});
    return numbers_of(y)[0];
}

class Compiling : public testing::Test {
protected:
    Scratch scratch;
    Variable cache{"TRIFID_CACHE_DIR", scratch.path().c_str()};
};

TEST_F(Compiling, ACachedKernelNeedsNoCompilerAndAMissingOneIsExplained)
{
    EXPECT_EQ(result_of(Kernel(seven)), 7);
    const Variable path("PATH", "/nowhere");
    EXPECT_EQ(result_of(Kernel(seven)), 7);
    EXPECT_ERROR(Kernel(seven + std::string(" ")), TRIFID_ERROR_DEVICE, "needs a C++ compiler", "TRIFID_CXX");
    const Array x = array_of({1, 2}, Device());
    EXPECT_ERROR(Formula("x + 1")({x}), TRIFID_ERROR_DEVICE, "needs a C++ compiler");
    EXPECT_EQ(numbers_of(combine(TRIFID_OPERATION_ADD, x, 1)), (Numbers{2, 3}));
    const Variable broken("TRIFID_CXX", "/bin/false");
    EXPECT_ERROR(Kernel{seven}, TRIFID_ERROR_DEVICE, "/bin/false", "named no error");
}

TEST_F(Compiling, ACorruptOrUnwritableCacheOnlyCostsTime)
{
    EXPECT_EQ(result_of(Kernel(seven)), 7);
    ASSERT_EQ(scratch.names().size(), 1U);
    const std::string name = scratch.names()[0], whole = read_file(scratch.path(name));
    scratch.write(name, whole.substr(0, whole.size() - 9000) + std::string(9000, 'x'));
    EXPECT_EQ(result_of(Kernel(seven)), 7);
    EXPECT_FALSE(read_file(scratch.path(name)).ends_with("xxx"));
    const Variable within_a_file("TRIFID_CACHE_DIR", scratch.path(name + "/cache").c_str());
    EXPECT_EQ(result_of(Kernel(seven)), 7);
    const Variable no_room("TMPDIR", scratch.path("absent").c_str());
    EXPECT_ERROR(Kernel{seven}, TRIFID_ERROR_DEVICE, "absent", "TMPDIR");
}

TEST_F(Compiling, ManyCompileAtOnceAndLeaveOneEntry)
{
    std::vector<std::future<double>> results(4);
    for (auto &result : results) result = std::async(std::launch::async, [] { return result_of(Kernel(seven)); });
    for (auto &result : results) EXPECT_EQ(result.get(), 7);
    EXPECT_EQ(scratch.names().size(), 1U);
}

TEST_F(Compiling, ASourceMayHoldSeveralKernelsAndComeFromAFile)
{
    const std::string path = scratch.write(
        "two \"$(x)\".tf", "\xEF\xBB\xBF" + std::string(seven) + "\rTF_KERNEL(y1, TF_OUT(int) y) { y[0] = __LINE__; }");
    EXPECT_ERROR(Kernel::load(path), TRIFID_ERROR_ARGUMENT, "several kernels", "seven, y1");
    EXPECT_ERROR(Kernel::load(path, {}, KernelOptions("six")), TRIFID_ERROR_ARGUMENT, "no kernel 'six'");
    EXPECT_EQ(result_of(Kernel::load(path, {}, KernelOptions("y1"))), 2);
    EXPECT_EQ(result_of(Kernel::load(path, {}, KernelOptions("seven"))), 7);
    EXPECT_ERROR(Kernel::load(scratch.path("absent.tf")), TRIFID_ERROR_FILE, "absent.tf");
    EXPECT_ERROR(Kernel::load(scratch.path()), TRIFID_ERROR_FILE, "directory");
    EXPECT_ERROR(Kernel::load("/dev/zero"), TRIFID_ERROR_ARGUMENT, "1 MiB");
}

TEST(Source, WhatCannotBeReadIsRefusedAtItsLine)
{
    EXPECT_ERROR(Kernel("// TF_KERNEL(k, int n) {}"), TRIFID_ERROR_SOURCE, "has no kernel");
    EXPECT_ERROR(Kernel("\nTF_KERNEL(k)"), TRIFID_ERROR_SOURCE, "kernel:2:", "at least one parameter");
    EXPECT_ERROR(Kernel("TF_KERNEL(k, int n,\n real *x) {}"), TRIFID_ERROR_SOURCE, "kernel:2:", "TF_IN(real) x");
    EXPECT_ERROR(Kernel("TF_KERNEL(k, TF_IN(real x) {"), TRIFID_ERROR_SOURCE, "kernel:1:", "do not end");
    EXPECT_ERROR(Kernel("TF_KERNEL(k, TF_IN(star) stars) {}"), TRIFID_ERROR_SOURCE, "stars is star");
    EXPECT_ERROR(Kernel("\n\n # include \"mine.h\"\nTF_KERNEL(k, int n) {}"), TRIFID_ERROR_SOURCE,
                 "kernel:3:", "include only");
    EXPECT_ERROR(Kernel(seven + std::string("\n") + seven), TRIFID_ERROR_SOURCE, "kernel:2:", "also on line 1");
    EXPECT_ERROR(Kernel("TF_KERNEL(k, TF_OUT(int) y) { y[0] = 1 & y[1];\n int *p = &y[0]; }"), TRIFID_ERROR_SOURCE,
                 "kernel:2: & of y");
    EXPECT_ERROR(Kernel("TF_KERNEL(k, TF_OUT(int) y) { volatile int big[300000];\n big[y[0]] = 1; }", Device("check")),
                 TRIFID_ERROR_SOURCE, "frame size");
}

TEST(Source, AFormulasErrorNamesItsColumn)
{
    EXPECT_ERROR(Formula("a*x + ex(y)"), TRIFID_ERROR_SOURCE, "column 7", "no function ex", " exp ");
    EXPECT_ERROR(Formula("2x"), TRIFID_ERROR_SOURCE, "column 2", "operator");
    EXPECT_ERROR(Formula("x; system(x)"), TRIFID_ERROR_SOURCE, "column 2");
    EXPECT_ERROR(Formula("(x + "), TRIFID_ERROR_SOURCE, "column 6", "a number, a name");
    EXPECT_ERROR(Formula("min(x)"), TRIFID_ERROR_SOURCE, "column 1", "give it 2");
    EXPECT_ERROR(Formula("x * 1e999"), TRIFID_ERROR_SOURCE, "column 5", "beyond float64");
    EXPECT_ERROR(Formula("1 + pi"), TRIFID_ERROR_SOURCE, "no variable");
    EXPECT_ERROR(Formula(std::string(500, '(')), TRIFID_ERROR_SOURCE, "nested");
    EXPECT_ERROR(Formula("a*x", "y"), TRIFID_ERROR_ARGUMENT, "no variable 'y'", "a, x");
    EXPECT_STREQ(trifid_formula_variable(Formula("int * out + int").get(), 1), "out");
}

TEST(Formulas, NumbersBeyondFloat32NeedFloat64AndPlancksTailHasASlope)
{
    const Array x = array_of({60, 100}, Device());
    EXPECT_ERROR(Formula("h * x")({6.6e-54, x}), TRIFID_ERROR_ARGUMENT, "6.6e-54", "float64");
    EXPECT_ERROR(Formula("1e30 ** 2 * x")({x}), TRIFID_ERROR_ARGUMENT, "1e+60", "float64");
    EXPECT_TRUE(
        are_near(numbers_of(Formula("h * x", nullptr, TRIFID_TYPE_FLOAT64)({6.6e-54, x})), {3.96e-52, 6.6e-52}, 1e-15));
    EXPECT_TRUE(are_near(numbers_of(Formula("1 / (exp(x / T) - 1)", "T")({x, 1})), {60 * std::exp(-60.0), 0}, 1e-6));
}

TEST(Cosmology, AUniverseThatIsAboutToCollapseStillFollowsHubblesLaw)
{
    for (const double matter : {0.0, 0.3, 10.0})
        EXPECT_TRUE(are_near(numbers_of(Cosmology({70, matter, -10})(TRIFID_COSMIC_COMOVING_DISTANCE_MPC,
                                                                     array_of({0x1p-40, -0.1}, Device()))),
                             {0x1p-40 * 299792.458 / 70, NAN}, 1e-10));
}

TEST(Cosmology, DensitiesThatMakeNoSenseAreErrors)
{
    EXPECT_ERROR(Cosmology({70, -0.1, 0.7}), TRIFID_ERROR_ARGUMENT, "omega_matter is -0.1");
    EXPECT_ERROR(Cosmology({70, 30, 70}), TRIFID_ERROR_ARGUMENT, "omega_matter is 30", "fraction");
    EXPECT_ERROR(Cosmology({70, 0.3, NAN}), TRIFID_ERROR_ARGUMENT, "omega_lambda");
    EXPECT_ERROR(Cosmology({70, 0.3, 0.7, -1e-5}), TRIFID_ERROR_ARGUMENT, "omega_radiation");
    EXPECT_ERROR(Cosmology({0, 0.3, 0.7}), TRIFID_ERROR_ARGUMENT, "hubble_km_s_mpc is 0");
    EXPECT_ERROR(Cosmology({70, 0.3, 1.8}), TRIFID_ERROR_ARGUMENT, "no big bang");
    EXPECT_ERROR(Cosmology({70, 0, 1.01}), TRIFID_ERROR_ARGUMENT, "no big bang");
    EXPECT_ERROR(Cosmology({70, 0, 1})(TRIFID_COSMIC_AGE_GYR, array_of({1}, Device())), TRIFID_ERROR_ARGUMENT,
                 "no age");
}

} // namespace
