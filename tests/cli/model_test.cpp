// The program's measurements and fits, and its reading of the tables that they need.
#include <nlohmann/json.hpp>
#include <numeric>
#include <regex>

#include "tests/cli/program.hpp"
#include "tests/support/model_oracle.hpp"

namespace cli_test {
namespace {

using oracle::Values;
using support::mentions;

std::string replaced(const std::string &text, const char *pattern, const char *with)
{
    return std::regex_replace(text, std::regex(pattern), with);
}

class Measuring : public Program {
protected:
    Measuring()
    {
        scratch.write("co.par", co.records());
        for (int k = 0; k <= 200; k++) points.push_back(2100 + 0.05 * k);
        const Values clean = oracle::transmittance({co.lines()}, {{1200, 1, {0.03}, 5}}, points);
        for (std::size_t at = 0; at < points.size(); at++)
            rows.push_back(std::to_string(points[at]) + " " +
                           std::to_string(clean[at] + 1e-3 * std::sin(static_cast<double>(at * at))) + "\n");
    }

    [[nodiscard]] Values column(const std::string &arguments, std::size_t number = 1) const
    {
        const Outcome outcome = trifid("spectrum co.par --device cpu " + arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return support::column_of(support::number_rows(outcome.out), number);
    }

    [[nodiscard]] std::string data() const { return std::accumulate(rows.begin(), rows.end(), std::string()); }

    const oracle::CarbonMonoxide co{3, 2050, 2160};
    const std::string grid = "--range 2100 2110 --step 0.05 ";
    const std::string fit =
        "fit co.par --device cpu --quantity transmittance -L 5 -T 700 -x 0.1 --free T,x --data data.txt ";
    Values points;
    std::vector<std::string> rows;
};

TEST_F(Measuring, QuantitiesComeWithTheirUnitsAndDerivatives)
{
    const Outcome outcome =
        trifid("spectrum co.par --range 4740nm 4760nm --axis nm-air --step 0.5nm -T 1000,1500 -x CO=1% -L 0.1m "
               "--quantity radiance --slit trapezoidal:2nm:1nm --gradient T,x --plot p.svg");
    EXPECT_TRUE(mentions(outcome.out, {"# slit: trapezoidal, FWHM 2 nm, top 1 nm", "CO = 0.01, L = 10 cm", "\n4740 ",
                                       "\n4760 ", "# air_wavelength_nm radiance1_W.cm-2.sr-1.nm-1 radiance2_",
                                       "dradiance1_dT_W.cm-2.sr-1.nm-1.K-1 dradiance1_dx_CO"}))
        << outcome.err;
    EXPECT_TRUE(mentions(support::read_file(scratch.path("p.svg")),
                         {"Wavelength in air (nm)", ">Radiance<", "W cm⁻² sr⁻¹ per nm)<"}));
    const Values depth = oracle::optical_depth({co.lines()}, {900, 1, {0.01}, 20}, points);
    EXPECT_LE(oracle::contract_error(column(grid + "-T 900 -x 0.01 -L 20 --quantity optical-depth"), depth), 1e-3);
    EXPECT_LE(oracle::contract_error(column(grid + "-T 900 -x 0.01 -L 1 --quantity optical-depth --gradient L", 2),
                                     oracle::optical_depth({co.lines()}, {900, 1, {0.01}, 1}, points)),
              1e-3);
    EXPECT_NEAR(column("--range 2100cm-1 2110cm-1 --step 0.05cm-1 --axis um", 0).at(1), 1e4 / 2109.95, 1e-9);
    EXPECT_EQ(trifid("compare spectrum co.par " + grid + "--devices cpu,check --quantity radiance --gradient T -x 0.01")
                  .status,
              0);
}

TEST_F(Measuring, TemperaturesAndPopulationsAreTheOracles)
{
    const std::string gas = grid + "-x 0.01 --quantity radiance --trot 500 ";
    EXPECT_LE(oracle::error_over_peak(column(gas + "--tvib 2500"), co.radiance({500, 1, {0.01}, 1, 2500}, points)),
              2e-3);
    scratch.write("levels.csv", "v;fraction\r\n0;0,7\r\n1;0,2\r\n2;0,1\r\n");
    const trifid::Layer given = {500, 1, {0.01}, 1, 0, 0, {{5, 1, {0}, 0.7}, {5, 1, {1}, 0.2}, {5, 1, {2}, 0.1}}};
    EXPECT_LE(oracle::error_over_peak(column(gas + "--populations CO=levels.csv"), co.radiance(given, points)), 2e-3);
}

TEST_F(Measuring, LayersComeAsPeopleSaveThem)
{
    const Values exact = oracle::radiance({co.lines()}, {{1500, 1, {0.05}, 10}, {400, 0.5, {0.002}, 250}}, points, 800);
    const std::string arguments = grid + "--quantity radiance --background 800 --layers l.csv";
    for (const char *table :
         {"T,p,x,length\n1500,1,0.05,10\n400,0.5,0.002,250\n", "1500 1 0.05 10\n400 0.5 0.002 250",
          "T,p,x,L\nK,atm,-,m\n1500,1,0.05,0.1\n400,0.5,0.002,2.5\n",
          "\xEF\xBB\xBF"
          "Burner 2\r\n\r\nLayer;L [m];T (\xC2\xB0"
          "C);CO (ppm);p (hPa)\r\n1;0,1;1226,85;50000;1013,25\r\n;;;;\r\n2;2,5;126,85;2000;506,625\r\n",
          "layer no.,layer temperature,p,CO mole fraction,layer thickness "
          "[m]\n1,1500,1,0.05,0.1\n2,400,0.5,0.002,2.5\n",
          "# x_CO [%]  T [K]  path_length_cm  p_atm\n5 1500 10 1\n0.2 400 250 0.5\n",
          "temperature\tpressure\tx\tlength\n[K]\t[atm]\t[-]\t[mm]\n1500\t1\t0,05\t100\n400\t0,5\t0,002\t2500\n"}) {
        scratch.write("l.csv", table);
        EXPECT_LE(oracle::error_over_peak(column(arguments), exact), 1e-3) << table;
    }
    const std::pair<const char *, const char *> faults[] = {
        {"T,p,x,L\n1500,1,0.05,10\n400,,0.002,250\n", "l.csv:3: column 2 has no value"},
        {"T,p,x,L\n1500,1,0,05,10\n400,1,0,002,250\n", "decimal"},
        {"T,p (kg),x,L\n1500,1,0.05,10\n", "p (kg)"},
        {"T,p,x,L\n1500,1,5,10\n", "l.csv:2: column 3, 'x', has 5"},
        {"T,p,CO [g/kg],L\n1500,1,0.05,10\n", "CO [g/kg]"},

        {"1500 1 0.05\n", "must be four"},
        {"T,p,x,T\n1500,1,0.05,10\n", "repeats"}};
    for (const auto &[table, cause] : faults) {
        scratch.write("l.csv", table);
        EXPECT_TRUE(refuses("spectrum co.par " + arguments, 1, {cause}));
    }
}

TEST_F(Measuring, AMeasuredSlitAndPointsComeFromTables)
{
    const std::string gas = "-T 1000 -x 0.1 --quantity transmittance ";
    const Values triangle = column(gas + grid + "--slit triangular:1nm");
    scratch.write("slit.csv", "Wavelength (nm);Counts\n633,8;0\n632,8;900\n632,3;\n631,8;0\n");
    scratch.write("bare.txt", "-1 0\n0 1\n1 0\n");
    scratch.write("data.txt", data());
    EXPECT_LE(oracle::error_over_peak(column(gas + grid + "--slit slit.csv"), triangle, 1), 1e-5);
    EXPECT_LE(oracle::error_over_peak(column(gas + "--points data.txt --slit bare.txt:nm"), triangle, 1), 1e-5);
    EXPECT_TRUE(refuses("spectrum co.par " + gas + grid + "--axis nm --slit bare.txt", 2, {"add :nm or :cm-1"}));
}

TEST_F(Measuring, AFitPrintsSavesAndPlots)
{
    scratch.write("data.txt", data());
    const Outcome outcome = trifid(fit + "--json -o fit.txt --plot fit.svg");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const nlohmann::json json = nlohmann::json::parse(outcome.out);
    EXPECT_NEAR(json["parameters"]["T"]["value"], 1200, 4 * json["parameters"]["T"]["uncertainty"].get<double>());
    EXPECT_NEAR(json["parameters"]["x"]["value"], 0.03, 3e-4);
    EXPECT_NEAR(json["residual_rms"], 7e-4, 1e-4);
    const std::vector<double> row = support::number_rows(support::read_file(scratch.path("fit.txt"))).at(17);
    EXPECT_NEAR(row.at(1) - row.at(2), row.at(3), 1e-9);
    EXPECT_TRUE(mentions(support::read_file(scratch.path("fit.svg")), {">measured<", ">Residual<", "fitted: T = 1"}));
    EXPECT_TRUE(mentions(trifid(fit + "--free shift --baseline 1 --bounds T=:1100").out,
                         {"1100", "(at its bound)", "shift", "gain1", "converged after"}));
    const Outcome hurried = trifid(fit + "--iterations 1");
    EXPECT_EQ(hurried.status, 1);
    EXPECT_TRUE(mentions(hurried.out + hurried.err, {"NOT CONVERGED", "did not converge"}));
    EXPECT_TRUE(refuses(fit + "-o data.txt", 2, {"already an input"}));
}

TEST_F(Measuring, DataComeAsPeopleSaveThem)
{
    const std::string clean = data(), commas = replaced(clean, "\\.", ",");
    scratch.write("data.txt", clean);
    const std::string expected = trifid(fit).out;
    std::ranges::reverse(rows);
    const std::string descending = data();
    std::ranges::reverse(rows);
    rows.insert(rows.begin() + 5, {"2100.21 \n", "\n", "2100.22 NaN\n", "2100.23 #N/A\n"});
    const std::string gaps = data();
    for (const std::string &variant : {"wavenumber,T\n" + replaced(clean, " ", ","), replaced(clean, " ", ", "),
                                       replaced(commas, " ", ";"), replaced(commas, " ", "\t"), commas,
                                       "Cell 3, 12 May 2024\r\nScans: 16\r\n\r\ncm-1\tT\r\n" +
                                           replaced(replaced(clean, " ", "\t"), "\n", "\r\n") + "END\r\n",
                                       replaced(commas, "(.*) (.*)", "\"$1\",\"$2\""), descending, gaps,
                                       replaced(gaps, " ", ","), replaced(replaced(gaps, "\\.", ","), " ", "\t")}) {
        scratch.write("data.txt", variant);
        const Outcome outcome = trifid(fit);
        EXPECT_EQ(outcome.out, expected) << outcome.err << variant.substr(0, 300);
    }
    scratch.write("data.txt", replaced(clean, "(.*) (.*)", "7 $2 $1 3"));
    EXPECT_EQ(trifid(fit + "--columns 3,2").out, expected);
    EXPECT_TRUE(refuses(fit, 1, {"4 columns", "--columns"}));
    const std::pair<std::string, const char *> faults[] = {
        {replaced(commas, " ", ","), "decimal commas"},
        {replaced(clean, "2105.000000", "2,105.000000"), "data.txt:101"},
        {replaced(clean, "2105.000000", "21O5"), "data.txt:101: '21O5' is not a number"},
        {replaced(clean, " 0\\.(..)", " $1."), "percent"},

        {"wavenumber radiance\n" + clean, "another quantity"},
        {"wavenumber T error[%]\n" + replaced(clean, "\n", " 0.2\n"), "relative"},
        {"no numbers\n", "no rows of numbers"}};
    for (const auto &[variant, cause] : faults) {
        scratch.write("data.txt", variant);
        EXPECT_TRUE(refuses(fit, 1, {cause}));
    }
}

TEST_F(Measuring, ARadianceIsConvertedFromItsColumnsUnit)
{
    const Values exact = oracle::radiance({co.lines()}, {{1200, 1, {0.03}, 5}}, points, 0);
    std::string table = "wavelength [Angstrom],radiance [mW/(m2 sr cm-1)]\n";
    for (std::size_t at = 0; at < points.size(); at++)
        table += std::to_string(1e8 / points[at]) + "," + std::to_string(1e7 * exact[at]) + "\n";
    scratch.write("glow.csv", table);
    const std::string command = "fit co.par --data glow.csv --quantity radiance -T 1100 -x 0.02 -L 5 --free T,x --json";
    const auto found = nlohmann::json::parse(trifid(command).out)["parameters"];
    EXPECT_NEAR(found["T"]["value"], 1200, 1);
    EXPECT_NEAR(found["x"]["value"], 0.03, 1e-4);
    scratch.write("glow.csv", replaced(table, "\\[Angstrom\\]", ""));
    EXPECT_TRUE(refuses(command, 2, {"wavelengths with no unit"}));
}

TEST_F(Measuring, MisuseIsExplained)
{
    const std::string spectrum = "spectrum co.par " + grid;
    EXPECT_TRUE(refuses(spectrum + "--slit gaussian:1", 2, {"transmittance"}));
    EXPECT_TRUE(refuses(spectrum + "--quantity radiance --slit lorentz:1", 2, {"gaussian triangular"}));
    EXPECT_TRUE(refuses(spectrum + "-L 5", 2, {"--quantity"}));
    EXPECT_TRUE(refuses(spectrum + "-x CO=0,01", 2, {"full stop"}));
    EXPECT_TRUE(refuses(spectrum + "--gradient Z", 2, {"T p x L"}));
    EXPECT_TRUE(refuses(spectrum + "-x CO=0.01,xyz=0.5", 1, {"no widths for xyz", "fallback"}));
    EXPECT_TRUE(refuses(spectrum + "--broadener H2", 1, {"no widths for h2", "fallback"}));
    EXPECT_LE(oracle::contract_error(column(grid + "-x CO=0.01,H2=0.5 --fallback air"), column(grid + "-x 0.01")),
              1e-4);
}

} // namespace
} // namespace cli_test
