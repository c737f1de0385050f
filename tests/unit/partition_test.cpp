// The built-in masses and partition sums against the published tables, and users' own tables.
#include <cmath>
#include <map>
#include <sstream>

#include "tests/support/oracle.hpp"
#include "tests/support/testing.hpp"

namespace {

double built_in(int molecule, int isotopologue, double temperature)
{
    double sum = 0;
    trifid::call(trifid_partition_sum, molecule, isotopologue, temperature, &sum);
    return sum;
}

double peak(const trifid::Lines &lines, double temperature)
{
    trifid::SpectrumOptions options(2172.756, 2172.756, 1);
    options.tolerance = 1e-6;
    return trifid::Spectrum(lines, options, {{temperature, 1, 0.01}}, trifid::Device("cpu")).values()[0];
}

TEST(BuiltInTable, HasEveryIsotopologueOfHitran)
{
    SKIP_WITHOUT_DATA();
    std::istringstream table(support::read_file(support::data_file("tips/isotopologues.txt")));
    size_t count = 0;
    for (std::string row; std::getline(table, row);) {
        if (row.starts_with('#')) continue;
        int molecule = 0, isotopologue = 0;
        double abundance = 0, mass = 0, sum = 0, highest = 0;
        std::string skipped, formula, name;
        std::istringstream(row) >> molecule >> isotopologue >> skipped >> skipped >> formula >> name >> abundance >>
            mass >> sum >> highest;
        const trifid_isotopologue *known = trifid_isotopologue_at(count++);
        ASSERT_NE(known, nullptr);
        EXPECT_EQ(std::tuple(known->molecule, known->isotopologue, std::string(known->formula), known->molar_mass_g,
                             known->max_temperature_k),
                  std::tuple(molecule, isotopologue, formula, mass, highest));
        EXPECT_NEAR(known->abundance / abundance, 1, 1e-6) << row;
        EXPECT_TRUE(sum == 0 || std::abs(built_in(molecule, isotopologue, 296) / sum - 1) < 1e-6) << row;
    }
    EXPECT_EQ(count, 156U);
    EXPECT_EQ(trifid_isotopologue_at(count), nullptr);
}

TEST(BuiltInTable, HoldsTips2025ToEightDigits)
{
    SKIP_WITHOUT_DATA();
    std::map<std::pair<int, int>, std::vector<double>> published;
    for (const auto &row : support::number_rows(support::read_file(support::data_file("tips/tips2025.txt"))))
        published[{static_cast<int>(row[0]), static_cast<int>(row[1])}].assign(row.begin() + 3, row.end());
    for (size_t at = 0; const trifid_isotopologue *known = trifid_isotopologue_at(at); at++) {
        const std::vector<double> &q = published.at({known->molecule, known->isotopologue});
        if (q.back() == 0) continue; // atomic oxygen
        const auto sum_at = [&](double node) { return built_in(known->molecule, known->isotopologue, 10 * node); };
        for (std::size_t k = q.size() - 1; k > 0; k -= std::min<std::size_t>(k, 13))
            ASSERT_NEAR(sum_at(static_cast<double>(k)) / q[k], 1, 2e-8) << known->name;
        EXPECT_NEAR(sum_at(20.5) / ((9 * (q[20] + q[21]) - q[19] - q[22]) / 16), 1, 3e-8)
            << known->name; // a cubic's midpoint
    }
}

TEST(BuiltInTable, AgreesWithARigidRotorAndHarmonicOscillator)
{
    for (const double t : {100.0, 296.0, 777.0}) {
        const double rotor = t / (1.438777 * 1.92253) + 1.0 / 3,
                     oscillator = 1 / (1 - std::exp(-1.438777 * 2143.27 / t));
        EXPECT_NEAR(built_in(5, 1, t) / (rotor * oscillator), 1, 4e-3) << t;
    }
}

TEST(BuiltInTable, NeverClampsOrGuesses)
{
    EXPECT_ERROR(built_in(6, 1, 2600), TRIFID_ERROR_DATA, "2600 K", "CH4 isotopologue 1", "2500 K",
                 "table of your own");
    EXPECT_ERROR(built_in(5, 1, 0.5), TRIFID_ERROR_DATA, "from 1 to 9000 K");
    EXPECT_ERROR(built_in(34, 1, 300), TRIFID_ERROR_DATA, "no partition sum");
    EXPECT_ERROR(built_in(31, 2, 1), TRIFID_ERROR_DATA, "not positive");
    EXPECT_ERROR(built_in(5, 7, 300), TRIFID_ERROR_DATA, "CO has no isotopologue 7");
    EXPECT_ERROR(peak(oracle::load({{2, 1}, {2, 3}}), 4000), TRIFID_ERROR_DATA, "CO2 isotopologue 3", "3500 K");
}

TEST(UserTable, ReplacesTheBuiltInOneAndReachesFurther)
{
    const double temperatures[] = {100, 300, 1000, 5000, 12000}, sums[] = {1, 3, 10, 50, 120};
    trifid::Lines lines = oracle::load(oracle::Lines(1));
    const double before = peak(lines, 2000);
    trifid::call(trifid_lines_set_partition, lines.get(), 5, 1, temperatures, sums, 5U);
    EXPECT_NEAR(peak(lines, 2000) / before, (296.0 / 2000) / (built_in(5, 1, 296) / built_in(5, 1, 2000)), 1e-6);
    EXPECT_GT(peak(lines, 11000), 0);
    EXPECT_ERROR(peak(lines, 50), TRIFID_ERROR_DATA, "100 to 12000 K", "caller's table");
    EXPECT_ERROR(trifid::call(trifid_lines_set_partition, lines.get(), 5, 1, temperatures + 1, sums, 4U),
                 TRIFID_ERROR_DATA, "296 K");
    EXPECT_ERROR(trifid::call(trifid_lines_set_partition, lines.get(), 5, 2, temperatures, sums, 5U),
                 TRIFID_ERROR_ARGUMENT, "out of CO:1");
}

TEST(UserTable, IsReadAsPeopleSaveIt)
{
    const support::Scratch scratch;
    const auto peak_with = [&](const std::string &text) {
        trifid::Lines lines = oracle::load(oracle::Lines(1));
        lines.load_partition(0, 0, scratch.write("q.txt", text));
        return peak(lines, 700);
    };
    const double expected = peak_with("100 36.5\n500 181.75\n1000 380.25\n");
    for (const char *text :
         {"\xEF\xBB\xBFT,Q\r\n100,36.5\r\n500, 181.75\r\n1000,380.25",
          "CO\n\nT;Q\n100;36,5\n500;181,75\n;\n1000;380,25\n", "# T Q\n1000\t380,25\n500\t181,75\n100\t36,5\n",
          "\"100\",\"36.5\"\n\"500\",\"181.75\"\n\"1000\",\"3.8025D2\"\n",
          "12C-16O partition sums\n100 36.5 1\n500 181.75 1 # note\n1000 380.25 1\n"})
        EXPECT_EQ(peak_with(text), expected) << text;
    EXPECT_ERROR(peak_with("100 36.5\n500 x\n"), TRIFID_ERROR_FORMAT, "q.txt:2:", "'x' is not a number");
    EXPECT_ERROR(peak_with("100 3x.5\n200 72\n1000 380\n"), TRIFID_ERROR_FORMAT, "q.txt:1:");
    EXPECT_ERROR(peak_with("100 36.5\n500\n"), TRIFID_ERROR_FORMAT, "q.txt:2:", "1 value");
    EXPECT_ERROR(peak_with("100 36.5\n100 37\n1000 380\n"), TRIFID_ERROR_FORMAT, "q.txt:2:", "in order");
    EXPECT_ERROR(peak_with("100 36.5\n500 -1\n"), TRIFID_ERROR_FORMAT, "q.txt:2:", "positive");
    EXPECT_ERROR(peak_with("100 36.5\n1,000 380.25\n"), TRIFID_ERROR_FORMAT, "q.txt:2:", "thousands");
    EXPECT_ERROR(peak_with("nothing\n"), TRIFID_ERROR_FORMAT, "no rows");
}

} // namespace
