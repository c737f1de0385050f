// trifid spectrum and trifid compare spectrum.
#include <fitsio.h>

#include <cstring>

#include "tests/cli/program.hpp"
#include "tests/support/random_lines.hpp"

namespace cli_test {
namespace {

using support::column_of;
using support::mentions;
using support::number_rows;

class SpectrumCommand : public Program {
protected:
    SpectrumCommand()
    {
        oracle::Random random(1);
        lines = oracle::read_lines(scratch.write(
            "a.par", oracle::as_records(oracle::random_lines(oracle::Kind::hot_co2, 100, 1995, 2015, random))));
    }

    [[nodiscard]] std::string file(const std::string &name) const { return support::read_file(scratch.path(name)); }

    oracle::Lines lines;
    const std::string spectrum = "spectrum a.par --range 2000 2010 --step 0.01 ";
};

TEST_F(SpectrumCommand, TheRealCoListGivesItsReferenceSpectrum)
{
    SKIP_WITHOUT_DATA();
    const std::string path = support::data_file("lines/hitran/co_3iso_2000-2300.par");
    const Outcome run =
        trifid("spectrum '" + path + "' --range 2000 2300 -T 1500 -p 1 -x 0.01 -o co.txt --plot co.svg");
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.out + run.err, "");
    const auto rows = number_rows(file("co.txt"));
    const auto reference = number_rows(support::read_file(support::data_file("spectra/co_1500K_1atm.txt")));
    std::vector<double> values, exact; // where the two grids meet
    for (const auto &row : rows) {
        const auto &nearest = reference.at(static_cast<std::size_t>(std::lround((row[0] - 2000) / 0.005)));
        if (std::abs(nearest[0] - row[0]) > 1e-9) continue;
        values.push_back(row[1]);
        exact.push_back(nearest[1]);
    }
    EXPECT_GT(values.size(), 30'000U);
    EXPECT_LE(oracle::contract_error(values, exact), 1e-3);
    EXPECT_TRUE(mentions(file("co.svg"), {"CO in air", "T = 1500 K"}));
}

TEST_F(SpectrumCommand, EachConditionIsAColumnAndUnitsAreUnderstood)
{
    const Outcome run = trifid(
        "spectrum --range 4975nm 5um a.par --step 0.01 -T 26.85C,900K -p 2026.5mbar -x 10%,500ppm --tolerance 1e-5");
    const auto rows = number_rows(run.out);
    ASSERT_EQ(rows.size(), 1006U) << run.err;
    EXPECT_EQ(rows[0][0], 2000);
    EXPECT_LE(oracle::contract_error(column_of(rows, 1),
                                     oracle::absorption(lines, column_of(rows, 0), trifid::Conditions(300, 2, 0.1))),
              1e-5);
    EXPECT_LE(oracle::contract_error(column_of(rows, 2),
                                     oracle::absorption(lines, column_of(rows, 0), trifid::Conditions(900, 2, 5e-4))),
              1e-5);
    EXPECT_TRUE(mentions(run.out, {"# program: trifid 0.", "# device: cpu", "# tolerance: 1e-05", "# lines: a.par",
                                   "T = 900 K, p = 2 atm, x = 0.0005"}));
}

TEST_F(SpectrumCommand, SelectionSamplingAndMethodReachTheLibrary)
{
    const Outcome run = trifid(
        spectrum +
        "--molecule co2 --isotopologues 1,3 --line-range 2002 2008 --sampling average --method matrix -p 0.1 --timing");
    std::erase_if(lines, [](const oracle::Line &line) {
        return line.isotopologue == 2 || line.wavenumber < 2002 || line.wavenumber > 2008;
    });
    const auto rows = number_rows(run.out);
    EXPECT_LE(oracle::contract_error(column_of(rows, 1), oracle::absorption(lines, column_of(rows, 0),
                                                                            trifid::Conditions(296, 0.1, 1), 0.01)),
              1e-3);
    EXPECT_TRUE(mentions(run.err, {"matrix", "spread", "fft", "total"}));

    const Outcome empty = trifid(spectrum + "--molecule H2O");
    EXPECT_EQ(column_of(number_rows(empty.out), 1), std::vector<double>(1001));
    EXPECT_TRUE(mentions(empty.err, {"warning: no lines are selected"}));
}

TEST_F(SpectrumCommand, AUsersPartitionTableLiftsTheLimit)
{
    scratch.write("q.txt", "200 180\n296 608\n5000 2e6\n");
    EXPECT_TRUE(refuses(spectrum + "-T 4000", 1, {"CO2 isotopologue 3", "3500 K"}));
    EXPECT_TRUE(refuses(spectrum + "-T 4000 --partition q.txt", 2, {"CO2:1, CO2:2, CO2:3"}));
    EXPECT_TRUE(mentions(trifid(spectrum + "-T 4000 --partition CO2:3=q.txt").out, {"Q from q.txt"}));
    EXPECT_TRUE(mentions(trifid(spectrum + "--partition 1=q.txt").err, {"Q(296 K) = 608", "gives 286.1"}));
}

TEST_F(SpectrumCommand, EveryFormatHoldsTheSameTable)
{
    const std::string command = spectrum + "-T 300,900 -o ";
    for (const char *name : {"k.txt", "k.csv", "k.npy", "'!k[1].FITS'"})
        ASSERT_EQ(trifid(command + name).status, 0) << name;
    const auto rows = number_rows(file("k.txt"));
    ASSERT_EQ(rows.size(), 1001U);
    EXPECT_EQ(number_rows(file("k.csv")), rows);
    EXPECT_TRUE(mentions(file("k.csv"), {"\nwavenumber_cm-1,k1_cm-1,k2_cm-1\n2000,"}));

    const std::string npy = file("k.npy");
    EXPECT_TRUE(mentions(npy, {"\x93NUMPY", "'<f8'", "'shape': (1001, 3)", "# device: cpu"}));
    std::vector<double> array(3 * rows.size()), column(rows.size());
    std::memcpy(array.data(), npy.data() + 10 + npy[8], array.size() * sizeof(double));
    for (std::size_t at = 0; at < array.size(); at++) ASSERT_NEAR(array[at] / rows[at / 3][at % 3], 1, 1e-9);

    fitsfile *fits = nullptr;
    int status = 0;
    fits_open_diskfile(&fits, scratch.path("!k[1].FITS").c_str(), READONLY, &status);
    ASSERT_EQ(status, 0);
    fits_movabs_hdu(fits, 2, nullptr, &status);
    fits_read_col_dbl(fits, 3, 1, 1, 1001, 0, column.data(), nullptr, &status);
    fits_close_file(fits, &status);
    ASSERT_EQ(status, 0);
    for (std::size_t at = 0; at < column.size(); at++) ASSERT_EQ(column[at], array[3 * at + 2]);
    EXPECT_TRUE(mentions(file("!k[1].FITS"), {"TUNIT1  = 'cm-1", "HISTORY program: trifid"}));
}

TEST_F(SpectrumCommand, APlotOfAMillionPointsIsSmallAndKeepsItsPeak)
{
    scratch.write("one.par", oracle::as_records(oracle::Lines(1)));
    ASSERT_EQ(trifid("spectrum one.par --range 2000 3000 --step 0.001 -p 1e-3 -o k.npy --plot k.svg").status, 0);
    const std::string svg = file("k.svg");
    EXPECT_LT(svg.size(), 100'000U);
    EXPECT_TRUE(mentions(svg, {">Wavenumber (cm⁻¹)<", ">Absorption coefficient (cm⁻¹)<", ">2200<"}));
    const auto of_frame = [&](const std::string &name) {
        return std::stod(svg.substr(svg.find(name + "='", svg.find("class='frame'")) + name.size() + 2));
    };
    std::istringstream points(svg.substr(svg.find("points='") + 8));
    std::pair<double, double> point, peak = {HUGE_VAL, 0}; // down, and across
    for (char comma = 0; points >> point.second >> comma >> point.first;) peak = std::min(peak, point);
    EXPECT_NEAR((peak.second - of_frame("x")) / of_frame("width"), 0.173, 1e-3);
    EXPECT_NEAR(1 - (peak.first - of_frame("y")) / of_frame("height"), 1 / 1.05, 1e-3);
}

TEST_F(SpectrumCommand, AFileNameStaysText)
{
    scratch.write("a\n1 2<script>&.par", file("a.par"));
    const Outcome run = trifid("spectrum a?1*.par --range 2000 2010 --step 0.01 --plot k.svg");
    EXPECT_EQ(number_rows(run.out).size(), 1001U);
    EXPECT_TRUE(mentions(file("k.svg"), {"a\\x0a1 2&lt;script&gt;&amp;.par"}));
}

TEST_F(SpectrumCommand, BadInputIsExplainedAndLeavesOldOutputWhole)
{
    scratch.write("k.txt", "precious");
    scratch.write("cut.par", file("a.par").substr(0, 400));
    const std::string out = " -o k.txt --plot k.svg";
    EXPECT_TRUE(refuses("spectrum cut.par --range 2000 2010" + out, 1, {"cut.par:3:", "cut short"}));
    EXPECT_TRUE(refuses("spectrum absent.par --range 2000 2010" + out, 1, {"cannot read absent.par"}));
    EXPECT_TRUE(refuses(spectrum + "-p -1" + out, 2, {"pressure is -1"}));
    EXPECT_TRUE(refuses(spectrum + "-p 1kg" + out, 2, {"1kg", "bar"}));
    EXPECT_TRUE(refuses(spectrum + "-x 0,01" + out, 2, {"decimal comma"}));
    EXPECT_TRUE(refuses(spectrum + "-x 1.5" + out, 2, {"mole fraction is 1.5"}));
    EXPECT_TRUE(refuses(spectrum + "-T 300,400,500 -p 1,2" + out, 2, {"-T has 3 values", "has 2"}));

    EXPECT_TRUE(refuses("spectrum a.par --range 1 40000 --step 1e-7" + out, 1, {"4e+11 grid points"}));
    EXPECT_TRUE(refuses(spectrum + "--device cuda:99" + out, 1, {"no device 'cuda:99'", "cpu ("}));
    EXPECT_TRUE(refuses(spectrum + out, 1, {"no device 'abacus'"}, "TRIFID_DEVICE=abacus"));
    EXPECT_TRUE(refuses(spectrum + "-o k.txt --plot absent/k.svg", 1, {"cannot write absent/k.svg"}));
    EXPECT_TRUE(refuses(spectrum + "-o k.xlsx", 2, {"k.xlsx", ".npy"}));
    EXPECT_TRUE(refuses(spectrum + "-o ./a.par --format txt", 2, {"already an input"}));
    EXPECT_TRUE(refuses(spectrum + out, 1, {"cannot write k.txt", "free some space"}, "ulimit -f 8;"));
    EXPECT_TRUE(refuses(spectrum + ">/dev/full", 1, {"could not be written"}));
}

TEST_F(SpectrumCommand, CompareShowsEveryDeviceAgainstTheFirst)
{
    const Outcome run = trifid("compare " + spectrum + "-T 900");
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_TRUE(mentions(run.out, {"time", "transfers", "speed-up", "worst difference", "\ncpu ", "(reference)"}));
    const std::string devices = trifid("devices").out;
    EXPECT_EQ(run.out.find("\nopencl:0") != std::string::npos, devices.find("\nopencl:0") != std::string::npos);
    EXPECT_EQ(std::ranges::count(trifid("compare --devices cpu,cpu,cpu " + spectrum).out, '\n'), 4);
    EXPECT_TRUE(refuses("compare " + spectrum + "--devices cpu,abacus", 1, {"abacus"}));
}

} // namespace
} // namespace cli_test
