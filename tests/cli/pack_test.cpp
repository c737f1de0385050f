// trifid pack, the other commands on what it writes, and trifid bench.
#include "tests/cli/program.hpp"
#include "tests/support/oracle.hpp"

namespace cli_test {
namespace {

using support::mentions;

TEST_F(Program, APackedListHasTheSummaryAndSpectrumOfItsText)
{
    ASSERT_EQ(trifid("example co -o co.par").status, 0);
    EXPECT_TRUE(mentions(trifid("pack - --quanta -o co.tfl <co.par").out, {" lines in ", " bytes"}));
    EXPECT_EQ(trifid("lines co.tfl").out, trifid("lines co.par").out);
    const auto values = [&](const std::string &list) {
        return support::column_of(
            support::number_rows(trifid("spectrum " + list + " --range 2140 2150 -T 900 -x 0.1").out), 1);
    };
    EXPECT_LE(oracle::contract_error(values("co.tfl --memory-limit 1MB"), values("co.par")), 1e-3);
}

TEST_F(Program, PackRefusesWithoutTouchingAnyFile)
{
    ASSERT_EQ(trifid("example co -o co.par").status, 0);
    ASSERT_EQ(trifid("pack co.par -o co.tfl").status, 0);
    scratch.write("bad.par", support::read_file(scratch.path("co.par")) + "words\n");
    EXPECT_TRUE(refuses("pack co.par -o co.par", 2, {".tfl"}));
    EXPECT_TRUE(refuses("pack co.tfl -o co.tfl", 2, {"already an input"}));
    EXPECT_TRUE(refuses("lines - <co.tfl", 1, {"packed list", "plain file"}));
    EXPECT_TRUE(refuses("pack bad.par -o co.tfl", 1, {"bad.par:"}));
    EXPECT_TRUE(refuses("pack co.par --broadener air,H2 -o co.tfl", 1, {"no widths for h2"}));
    EXPECT_TRUE(refuses("pack co.par -o absent/co.tfl", 1, {"absent"}));
    EXPECT_TRUE(refuses("pack co.par -o co.tfl", 1, {"cannot write"}, "ulimit -f 2;"));
    EXPECT_TRUE(refuses("pack co.par --memory-limit 5 -o co.tfl", 2, {"200MB"}));
}

TEST_F(Program, BenchTimesAndChecksEveryWorkload)
{
    const Outcome run = trifid("bench --quick --devices cpu", "TMPDIR=.");
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_TRUE(mentions(run.out, {"reading text", "GB/s", "crowded, prepared", "101 x 101", "ms"}));
    EXPECT_TRUE(scratch.names().empty());
    EXPECT_EQ(trifid("bench convolve --quick --devices cpu").out.find("crowded"), std::string::npos);
    EXPECT_TRUE(refuses("bench nothing", 2, {"spectra convolve"}));
    EXPECT_TRUE(refuses("bench --devices absent", 1, {"absent"}));
}

} // namespace
} // namespace cli_test
