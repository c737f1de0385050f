// What an opacity grid is asked to hold, and the arguments that say so.
#include "bin/grid/request.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>
#include <utility>

#include "bin/farm/settings.hpp"
#include "bin/grid/series.hpp"
#include "bin/tables.hpp"
#include "bin/terminal.hpp"
#include "bin/units.hpp"

namespace cli {
namespace {

constexpr double trace = 1e-12;
constexpr int most_gauss_points = 256;

double positive(const std::string &word, const char *option, Read read = plain_number)
{
    const double value = read(word, option);
    if (value <= 0) throw Misuse(std::string(option) + " is " + word + "; give a positive one");
    return value;
}

std::vector<double> edges_in(const std::string &path)
{
    Curve table = read_points(path);
    for (double &edge : table.places)
        trifid::call(trifid_axis_convert, edge, table.axis.value_or(TRIFID_AXIS_CM1), TRIFID_AXIS_CM1, &edge);
    return ascending(std::move(table.places), "--bins");
}

/// Gauss and Legendre's rule on 0 to 1, by Newton's method.
void set_quadrature(GridRequest &request, int count)
{
    for (int k = 0; k < count; k++) {
        double x = -std::cos(std::numbers::pi * (k + 0.75) / (count + 0.5)), slope = 1;
        for (int pass = 0; pass < 8; pass++) {
            double before = 1, value = x;
            for (int n = 2; n <= count; n++)
                before = std::exchange(value, ((2 * n - 1) * x * value - (n - 1) * before) / n);
            slope = count * (before - x * value) / (1 - x * x);
            x -= value / slope;
        }
        request.shares.push_back((1 + x) / 2);
        request.weights.push_back(1 / ((1 - x * x) * slope * slope));
    }
}

/// To twelve digits, since another machine's pow may round differently.
std::string listed(const std::vector<double> &values)
{
    constexpr std::size_t most_shown = 200;
    std::string text;
    for (const double value : values) text += (text.empty() ? "" : " ") + significant(value, 12);
    if (values.size() <= most_shown) return text;
    return std::to_string(values.size()) + " values, checksum " + hexadecimal(checksum(text));
}

} // namespace

void GridRequest::add_absorber(const std::string &formula)
{
    const auto is_it = [&](const std::string &gas) { return lower_case(gas) == lower_case(formula); };
    if (gases.empty()) return;
    if (const auto named = std::ranges::find_if(gases, is_it); named != gases.end()) {
        double &own = fractions[named - gases.begin()];
        if (own > 0) return;
        own = trace;
    } else {
        gases.push_back(formula);
        fractions.push_back(trace);
    }
    for (double &share : fractions) share *= 1 - trace;
}

std::string GridRequest::settings() const
{
    std::string gas = gases.empty() ? listed(fractions) : "";
    for (std::size_t k = 0; k < gases.size(); k++)
        gas += (k > 0 ? " " : "") + gases[k] + "=" + significant(fractions[k], 10);
    return setting("temperatures in K", listed(temperatures)) + setting("pressures in atm", listed(pressures)) +
           setting("range in cm-1", listed({low, high})) + setting("step in cm-1", step > 0 ? listed({step}) : "none") +
           setting("resolving power", resolving_power > 0 ? listed({resolving_power}) : "none") +
           setting("bin edges in cm-1", listed(edges)) + setting("Gauss points", std::to_string(shares.size())) +
           setting("sampling", sampling == TRIFID_SAMPLING_POINT ? "point" : "average") +
           setting("tolerance", listed({tolerance})) +
           setting("wing cut in cm-1", wing_cut > 0 ? listed({wing_cut}) : "none") + setting("mole fractions", gas);
}

void GridArguments::declare(Command &command)
{
    command.list({"-T,--temperature", "T,...", "Values, or FIRST:LAST:COUNT[:log]; K, or with C", true}, temperatures_);
    command.list({"-p,--pressure", "P,...", "Likewise; atm, or with bar, mbar, Pa, hPa, kPa, MPa or Torr", true},
                 pressures_);
    command.list(
        {"-x,--mole-fraction", "X|GAS=X,...", "The absorber's, or those of the gases that broaden it [a trace]"},
        fractions_);
    command.words({"--range", "LO HI", "cm-1, or with nm, um, GHz or THz"}, range_, 2);
    command.option({"--step", "STEP", "In cm-1 [one that resolves the narrowest lines]"}, step_);
    command.option({"--resolving-power", "R", "Space the points by a factor exp(1/R) instead"}, resolving_power_);
    command.option(
        {"--bins", "EDGES", "Write a k-table: edges in cm-1 as for -T, a file of them, or R=NUMBER over the range"},
        bins_);
    command.option({"--gauss-points", "N", "In each bin of a k-table [20]"}, gauss_points_);
    command.option({"--sampling", "KIND", "point, or average over each step [point]"}, sampling_);
    command.option({"--tolerance", "TOL", "From 1e-6 to 1e-2 [1e-3]"}, tolerance_);
    command.option({"--wing-cut", "DISTANCE", "Cut every profile this far from its centre, in cm-1 [no cut]"},
                   wing_cut_);
    command.flag("--no-prepare", no_prepare_, "Never merge weak lines, even where that would save time");
}

void GridArguments::read_bins(GridRequest &request) const
{
    const bool is_power = lower_case(bins_).starts_with("r=");
    if (is_power == range_.empty()) throw Misuse("--bins needs a --range with R=NUMBER, and none with edges");
    if (!resolving_power_.empty()) throw Misuse("--resolving-power is for cross-sections; write --bins R=NUMBER");
    if (request.sampling != TRIFID_SAMPLING_POINT)
        throw Misuse("a k-table of averages would lose the lines' peaks; leave out --sampling");
    std::error_code ignored;
    if (is_power) {
        const double power = positive(bins_.substr(2), "--bins"),
                     count = std::ceil(std::log(request.high / request.low) * power - 1e-6);
        if (!(count <= most_values))
            throw Misuse("--bins " + bins_ + " makes more than 1000000 bins; lower it, or raise the range's start");
        for (int k = 0; k <= count; k++) request.edges.push_back(request.low * std::exp(k / power));
    } else if (std::filesystem::exists(bins_, ignored) || bins_.find_first_of(":,") == std::string::npos) {
        request.edges = edges_in(bins_);
    } else {
        request.edges = values_of(split(bins_, ','), "--bins", wavenumber_step);
    }
    if (request.edges.size() < 2 || request.edges.size() > most_values + 1 || request.edges[0] < 0)
        throw Misuse("--bins needs 2 to 1000001 edges, none below zero");
    request.low = request.edges.front();
    request.high = request.edges.back();
    const int points = gauss_points_.empty() ? 20 : whole_number(gauss_points_, "--gauss-points");
    if (points < 1 || points > most_gauss_points)
        throw Misuse("--gauss-points is " + gauss_points_ + "; give 1 to 256");
    set_quadrature(request, points);
}

void GridArguments::read_axis(GridRequest &request) const
{
    if (!range_.empty()) std::tie(request.low, request.high) = wavenumber_range(range_, "--range");
    if (!range_.empty() && !(request.low < request.high)) throw Misuse("--range is empty; give its lower end first");
    if (!step_.empty()) request.step = positive(step_, "--step", wavenumber_step);
    if (!bins_.empty()) return read_bins(request);
    if (range_.empty()) throw Misuse("--range is required, unless --bins gives edges; see 'trifid grid --help'");
    if (!gauss_points_.empty()) throw Misuse("--gauss-points is for a k-table; add --bins, or leave it out");
    if (resolving_power_.empty()) return;
    if (!step_.empty()) throw Misuse("--resolving-power takes the place of --step; give one of them");
    if (request.low <= 0) throw Misuse("--resolving-power needs a range that begins above zero; raise it");
    request.resolving_power = positive(resolving_power_, "--resolving-power");
}

void GridArguments::read_gas(GridRequest &request) const
{
    if (fractions_.size() <= 1 && (fractions_.empty() || fractions_[0].find('=') == std::string::npos)) {
        const double given = fractions_.empty() ? 0 : fraction(fractions_[0], "-x");
        request.fractions = {given == 0 ? trace : given};
        return;
    }
    for (const std::string &word : fractions_) {
        const std::vector<std::string> parts = split(word, '=');
        if (parts.size() != 2)
            throw Misuse("-x has '" + word + "'; a grid has one gas, so give one number, or GAS=X for each");
        request.gases.push_back(parts[0]);
        request.fractions.push_back(fraction(parts[1], "-x"));
    }
}

GridRequest GridArguments::request() const
{
    GridRequest request;
    request.temperatures = values_of(temperatures_, "-T", kelvin);
    request.pressures = values_of(pressures_, "-p", atmospheres);
    if (request.pressures[0] <= 0)
        throw Misuse("-p has " + significant(request.pressures[0], 6) + "; give positive pressures");
    if (request.condition_count() > most_values)
        throw Misuse("-T and -p make " + std::to_string(request.condition_count()) +
                     " conditions; give at most 1000000");
    request.tolerance = plain_number(tolerance_, "--tolerance");
    request.sampling = choose<trifid_sampling>(
        sampling_, "--sampling", {{"point", TRIFID_SAMPLING_POINT}, {"average", TRIFID_SAMPLING_AVERAGE}});
    if (!wing_cut_.empty()) request.wing_cut = positive(wing_cut_, "--wing-cut", wavenumber_step);
    request.may_prepare = !no_prepare_;
    read_axis(request);
    read_gas(request);
    return request;
}

} // namespace cli
