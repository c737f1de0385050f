// The check device reports each kind of planted fault at its line, and passes its repaired twin.
#include "tests/support/arrays.hpp"

namespace {

using namespace support;
using namespace trifid;

/// Two groups of 8 items run on x, which holds 1 to 16, on y, which is unset, and on n, which holds 16 zeros.
struct Planted {
    const char *name;
    const char *body;    ///< from line 2, with FAULT(faulty, repaired) where the twins differ
    const char *message; ///< how the error begins
    double sum;          ///< of y and n, once repaired
    const char *device = "check";
};

const Planted planted[] = {
    {"ReadPastTheEnd", "TF_ITEMS(i, 8)\n y[g * 8 + i] = x[g * 8 + i + FAULT(1, 0)];",
     "k.tf:3: kernel k: out of bounds: item 7 of group 1 reads x[16] (extent 16)", 136},
    {"ReadOfAnOutputPastItsEnd",
     "TF_ITEMS(i, 8) {\n y[g * 8 + i] = 1;\n n[g * 8 + i] = (int)y[FAULT(99, g * 8 + i)]; }",
     "k.tf:4: kernel k: out of bounds: item 0 of group 0 reads y[99] (extent 16)", 32},
    {"WriteBeforeTheStart", "TF_ITEMS(i, 8)\n\n y[g * 8 + i - FAULT(1, 0)] = 2;",
     "k.tf:4: kernel k: out of bounds: item 0 of group 0 writes y[-1] (extent 16)", 32},
    {"WritePastGroupMemory", "TF_SHARED(int, s, FAULT(7, 8));\n TF_ITEMS(i, 8) {\n s[i] = i;\n y[g * 8 + i] = s[i]; }",
     "k.tf:4: kernel k: out of bounds: item 7 of group 0 writes s[7] (extent 7)", 56},
    {"SumIntoAnUnsetArray", "TF_ITEMS(i, 8) { FAULT(, y[g * 8 + i] = 0);\n y[g * 8 + i] += x[i]; }",
     "k.tf:3: kernel k: unwritten memory: item 0 of group 0 reads y[0] (extent 16), which nothing has written", 72},
    {"ReadOfUnwrittenGroupMemory",
     "TF_SHARED(real, s, 8);\n TF_ITEMS(i, FAULT(8 - g, 8)) s[i] = 1;\n TF_BARRIER;\n TF_ITEMS(i, 8) y[g * 8 + i] = "
     "s[7 - i];",
     "k.tf:5: kernel k: unwritten memory: item 0 of group 1 reads s[7] (extent 8)", 16},
    {"CountIntoUnwrittenGroupMemory",
     "TF_SHARED(tf_index, s, 8);\n TF_ITEMS(i, 8) { FAULT(, s[i] = 0);\n s[i]++;\n y[g * 8 + i] = s[i]; }",
     "k.tf:4: kernel k: unwritten memory: item 0 of group 0 reads s[0]", 16},
    {"RaceBetweenItems", "TF_ITEMS(i, 8) { y[g * 8 + i] = 0;\n n[g * 8 + FAULT(0, i)]++; }",
     "k.tf:3: kernel k: race between items: item 1 of group 0 reads n[0] (extent 16), which item 0 of group 0 writes "
     "at line 3",
     16},
    {"RaceBetweenItemsOfOneThread",
     "TF_ITEMS(i, 8) y[g * 8 + i] = 0;\n TF_ITEMS(i, 33) if (i % 32 == 0)\n n[g * 8 + FAULT(0, i / 32)] = 1;",
     "k.tf:4: kernel k: race between items: item 32 of group 0 writes n[0]", 4},
    {"RaceBetweenGroups", "TF_ITEMS(i, 8)\n y[FAULT(0, g * 8) + i] = x[g * 8 + i];",
     "k.tf:3: kernel k: race between groups: item 0 of group 1 writes y[0] (extent 16), which item 0 of group 0 writes "
     "at line 3",
     136},
    {"ReadOfWhatALaterGroupWrites",
     "TF_ITEMS(i, 8) {\n y[g * 8 + i] = n[FAULT(8, g * 8) + i];\n if (g == 1) n[8 + i] = 1; }",
     "k.tf:4: kernel k: race between groups: item 0 of group 1 writes n[8] (extent 16), which item 0 of group 0 uses "
     "at line 3",
     8},
    {"WriteOutsideTheItems", "TF_ITEMS(i, 8) y[g * 8 + i] = 0;\n FAULT(, TF_ITEMS(i, 1)) n[g] += 5;",
     "k.tf:3: kernel k: race between threads: thread 1 of group 0 reads n[0]", 10},
    {"MissingBarrier",
     "TF_SHARED(real, s, 8);\n TF_ITEMS(i, 8) s[i] = x[i];\n FAULT(, TF_BARRIER);\n TF_ITEMS(i, 8) y[g * 8 + i] = s[7 "
     "- i];",
     "k.tf:3: kernel k: missing barrier: item 4 of group 0 writes s[4] (extent 8), which item 3 of group 0 uses at "
     "line 5",
     72},
    {"BarrierThatSomeThreadsSkip", "TF_ITEMS(i, 8) { y[g * 8 + i] = 1; FAULT(if (i == 7) return,); }\n TF_BARRIER;",
     "k.tf:3: kernel k: misplaced barrier: thread 0 of group 0 waits at a TF_BARRIER that thread 7 does not reach", 16},
    {"BarrierAmongTheItems", "TF_ITEMS(i, 8) { y[g * 8 + i] = 1;\n FAULT(TF_BARRIER,); }",
     "k.tf:3: kernel k: misplaced barrier: item 0 of group 0 reaches TF_BARRIER inside TF_ITEMS", 16},
    {"DivisionBeforeABarrier",
     "TF_SHARED(int, s, 8);\n TF_ITEMS(i, 8) s[i] = 2;\n FAULT(, TF_BARRIER);\n TF_ITEMS(i, 8) y[g * 8 + i] = 4 / s[7 "
     "- i];",
     "k.tf:3: kernel k: missing barrier: item 4 of group 0 writes s[4]", 32},
    {"IndexBeforeABarrier",
     "TF_SHARED(tf_index, s, 8);\n TF_ITEMS(i, 8) s[i] = i;\n FAULT(, TF_BARRIER);\n TF_ITEMS(i, 8) y[g * 8 + i] = "
     "x[s[7 - i]];",
     "k.tf:3: kernel k: missing barrier: item 4 of group 0 writes s[4]", 72},
    {"SumIntoAnUnwrittenPart",
     "TF_SHARED(tf_complex, s, 8);\n TF_ITEMS(i, 8) { s[i].re = 0; FAULT(, s[i].im = 0);\n y[g * 8 + i] = s[i].im += "
     "1; }",
     "k.tf:4: kernel k: unwritten memory: item 0 of group 0 reads s[0]", 16},
    {"NestedItems", "TF_ITEMS(i, 2)\n FAULT(TF_ITEMS(j, 4), for (int j = 0; j < 4; j++)) y[g * 8 + i * 4 + j] = 1;",
     "k.tf:3: kernel k: nested loops", 16},
    {"BreakBeforeOtherItems",
     "TF_ITEMS(i, 32) { if (i >= 8) break;\n y[g * 8 + i] = 1; if (i == 2) FAULT(break, continue); }",
     "k.tf:3: kernel k: early exit: item 3 of group 0 writes y[3] (extent 16), which a CPU would skip, since item 2",
     16},
    {"TooMuchGroupMemory",
     "TF_SHARED(float, s, 6144);\n TF_SHARED(float, t, FAULT(6145, 6144));\n TF_ITEMS(i, 8) y[g * 8 + i] = s[i] = t[i] "
     "= 1;",
     "k.tf:3: kernel k: past a GPU's limit: t brings the group's memory to 49156 bytes, and the limit is 49152", 16},
    {"FirstNan", "TF_ITEMS(i, 8)\n y[g * 8 + i] = 0 * tf_sqrt(FAULT(11, 16) - x[g * 8 + i]);",
     "k.tf:3: kernel k: NaN: item 3 of group 1 writes NaN to y[11] (extent 16)", 0, "check:nan"}};

class PlantedFault : public testing::TestWithParam<Planted> {};

TEST_P(PlantedFault, IsReportedAndItsTwinIsClean)
{
    const Planted &fault = GetParam();
    const Device device(fault.device);
    Numbers values(16);
    std::iota(values.begin(), values.end(), 1);
    const auto run = [&](const char *choice) {
        KernelOptions options;
        options.file = "k.tf";
        const std::string source =
            std::string("#define FAULT(faulty, repaired) ") + choice +
            "\n#line 1\nTF_KERNEL(k, TF_IN(real) x, TF_OUT(real) y, TF_INOUT(int) n) { const int g = TF_GROUP(0);\n" +
            fault.body + "\n}";
        const Array y = unset(TRIFID_TYPE_FLOAT32, {16}, device), n(TRIFID_TYPE_INT32, {16}, device);
        Kernel(source, device, options).launch({2}, 8, {array_of(values, device), y, n});
        return numbers_of(reduce(combine(TRIFID_OPERATION_ADD, y, n), TRIFID_STATISTIC_SUM))[0];
    };
    EXPECT_ERROR(run("faulty"), TRIFID_ERROR_KERNEL, fault.message);
    EXPECT_EQ(run("repaired"), fault.sum);
}

INSTANTIATE_TEST_SUITE_P(Of, PlantedFault, testing::ValuesIn(planted),
                         [](const auto &test) { return test.param.name; });

constexpr const char *fill = "\nTF_KERNEL(fill, TF_OUT(real) y, int n) { TF_ITEMS(i, n) y[i] = i == 1 ? TF_NAN : i; }";

TEST(CheckDevice, RefusesALaunchPastAGpusLimitsThatTheCpuTakes)
{
    const Device check("check");
    const Kernel kernel(fill, check);
    const Array y(TRIFID_TYPE_FLOAT32, {4}, check);
    EXPECT_ERROR(kernel.launch({1}, 1025, {y, 4}), TRIFID_ERROR_KERNEL, "kernel:2: kernel fill", "1025 threads",
                 "1024");
    EXPECT_ERROR(kernel.launch({1, 1, 65536}, 1, {y, 0}), TRIFID_ERROR_KERNEL, "65536 groups on axis 2");
    EXPECT_ERROR(kernel.launch({1LL << 31}, 1, {y, 0}), TRIFID_ERROR_KERNEL, "groups on axis 0", "2147483647");
    kernel.launch({1}, 1024, {y, 4});
    const Array on_host(TRIFID_TYPE_FLOAT32, {4});
    Kernel(fill).launch({1}, 1025, {on_host, 4});
    EXPECT_TRUE(are_near(numbers_of(y), {0, NAN, 2, 3}));
    EXPECT_TRUE(are_near(numbers_of(on_host), {0, NAN, 2, 3}));
}

TEST(CheckDevice, FindsAnElementThatNoKernelWroteWhereverItIsRead)
{
    const Device check("check");
    const Array y = unset(TRIFID_TYPE_FLOAT32, {4}, check);
    Kernel(fill, check).launch({1}, 4, {y, 3});
    EXPECT_ERROR(numbers_of(y), TRIFID_ERROR_KERNEL, "a copy to the host reads byte 12 of an array of 16 bytes");
    EXPECT_ERROR(reduce(y, TRIFID_STATISTIC_SUM), TRIFID_ERROR_KERNEL, "array/", "kernel reduce_",
                 "reads in[3] (extent 4)");
    EXPECT_EQ(numbers_of(slice(y, 0, 2, 3)), Numbers{2});
}

TEST(CheckDevice, StopsAtANanInABuiltInKernelOrAnFft)
{
    const Device device("CHECK:NaN");
    const Array x = array_of({1, 0, INFINITY, 2}, device);
    EXPECT_ERROR(combine(TRIFID_OPERATION_DIVIDE, x, x), TRIFID_ERROR_KERNEL, "kernel array_combine", "NaN to out[1]");
    EXPECT_ERROR(fft(array_of({INFINITY, INFINITY}, device), TRIFID_FFT_FORWARD), TRIFID_ERROR_KERNEL,
                 "an FFT writes NaN to element 1");
}

TEST(CheckDevice, ExhaustedMemoryIsAnErrorThatPasses)
{
    const Device check("check");
    const Lengths most = {static_cast<std::int64_t>(check.info()->memory_bytes / 4 * 3)};
    auto first = std::make_unique<Array>(unset(TRIFID_TYPE_UINT8, most, check));
    EXPECT_ERROR(convert(*first), TRIFID_ERROR_MEMORY, "check has no room");
    assign(slice(*first, 0, 0, 2), 7);
    EXPECT_EQ(numbers_of(slice(*first, 0, 0, 2)), (Numbers{7, 7}));
    first.reset();
    EXPECT_EQ(shape_of(unset(TRIFID_TYPE_UINT8, most, check)), most);
}

TEST(Pair, RoundingInAReductionIsNoDifferenceAndOneInAnIntegerIs)
{
    const Device pair("cpu", "check");
    oracle::Random random(1);
    const Array x = array_of(random_numbers(50'000, 4, 6, random), pair);
    for (const trifid_statistic statistic : {TRIFID_STATISTIC_SUM, TRIFID_STATISTIC_STD}) reduce(x, statistic);
    Kernel("TF_KERNEL(k, TF_OUT(tf_index) y) { TF_ITEMS(i, 1) y[0] = (1L << 60) + TF_PER_TARGET(1, 2); }", pair)
        .launch({1}, 1, {Array(TRIFID_TYPE_INT64, {1}, pair)});
    for (const trifid_step &step : pair.steps())
        EXPECT_EQ(step.agrees == 0, step.kernel == std::string("k")) << step.kernel;
}

TEST(Pair, NamesTheFirstStepAndElementThatDiffer)
{
    // A private variable outlives a loop on a CPU, and each thread of a GPU has its own.
    const Device pair("cpu", "check");
    const Kernel running(
        "TF_KERNEL(running, TF_IN(real) x, TF_OUT(real) y) { real sum = 0; TF_ITEMS(i, 4) y[i] = sum += x[i]; }", pair);
    const Array y(TRIFID_TYPE_FLOAT32, {4}, pair);
    running.launch({1}, 4, {combine(TRIFID_OPERATION_MULTIPLY, array_of({0, 1, 2, 3}, pair), 2), y});
    EXPECT_EQ(numbers_of(reduce(y, TRIFID_STATISTIC_SUM)), Numbers{2 + 6 + 12});
    const std::vector<trifid_step> steps = pair.steps();
    ASSERT_EQ(steps.size(), 3U);
    EXPECT_TRUE(steps[0].agrees && !steps[1].agrees && steps[2].agrees);
    EXPECT_EQ(std::tuple(std::string(steps[1].kernel), std::string(steps[1].argument), steps[1].number, steps[1].index,
                         steps[1].value, steps[1].reference),
              std::tuple("running", "y", 2U, 2U, 4.0, 6.0));
}

} // namespace
