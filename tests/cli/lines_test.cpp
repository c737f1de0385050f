// trifid lines, and lists that come down a pipe.
#include "tests/cli/program.hpp"

namespace cli_test {
namespace {

using support::mentions;

TEST_F(Program, LinesSummarisesAListFromAFileOrAPipe)
{
    ASSERT_EQ(trifid("example co -o co.par").status, 0);
    const std::string text = support::read_file(scratch.path("co.par"));
    const Outcome run = trifid("lines co.par");
    EXPECT_TRUE(mentions(run.out, {"(13C)(16O)", std::to_string(std::ranges::count(text, '\n')) + " lines in all"}));
    EXPECT_EQ(trifid("lines - <co.bz2", "bzip2 <co.par >co.bz2;").out, run.out);
    EXPECT_EQ(trifid("lines - <pipe", "mkfifo pipe; gzip <co.par >pipe &").out, run.out);
    EXPECT_EQ(trifid("lines co.par --isotopologues 1").out.find("13C"), std::string::npos);
}

TEST_F(Program, AnOutputMayNotReplaceAFileInAFolderOfLines)
{
    ASSERT_EQ(trifid("example co -o co.txt").status, 0);
    EXPECT_TRUE(refuses("spectrum . --range 2100 2101 -o co.txt", 2, {"already an input"}));
}

} // namespace
} // namespace cli_test
