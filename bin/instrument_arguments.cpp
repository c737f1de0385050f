// The arguments that say what is measured: the quantity, its axis, the slit, and how closely it is computed.
#include "bin/instrument_arguments.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "bin/data_units.hpp"
#include "bin/terminal.hpp"
#include "bin/units.hpp"

namespace cli {
namespace {

constexpr double most_listed_points = 1e8;

double positive(double value, const std::string &word, const char *option)
{
    if (value <= 0) throw Misuse(std::string(option) + " is " + word + "; give a positive one");
    return value;
}

double nanometres_in(trifid_axis axis)
{
    return axis == TRIFID_AXIS_UM || axis == TRIFID_AXIS_UM_AIR ? 1e3 : 1;
}

bool is_shape(const std::string &slit)
{
    std::error_code ignored;
    return !std::filesystem::exists(slit, ignored) && !slit.ends_with(":nm") && !slit.ends_with(":cm-1") &&
           slit.find_first_of(":./") == slit.find(':');
}

/// FILE[:UNIT]
std::pair<std::string, std::string> slit_file(const std::string &slit)
{
    if (!slit.ends_with(":nm") && !slit.ends_with(":cm-1")) return {slit, ""};
    return {slit.substr(0, slit.rfind(':')), slit.substr(slit.rfind(':') + 1)};
}

std::pair<double, trifid_slit_unit> slit_width(const std::string &word)
{
    if (word.starts_with("R=") || word.starts_with("r="))
        return {plain_number(word.substr(2), "--slit"), TRIFID_SLIT_RESOLVING_POWER};
    if (const std::optional<double> width = nanometres(word, "--slit")) return {*width, TRIFID_SLIT_NM};
    return {wavenumber_step(word, "--slit"), TRIFID_SLIT_CM1};
}

} // namespace

trifid::ModelOptions Instrument::options_for(const std::vector<const char *> &gases) const
{
    trifid::ModelOptions whole = options;
    whole.points = points.places.data();
    whole.point_count = points.places.size();
    whole.slit_places = slit.places.data();
    whole.slit_values = slit.values.data();
    whole.slit_count = slit.places.size();
    whole.gases = gases.data();
    whole.gas_count = gases.size();
    return whole;
}

void InstrumentArguments::declare(Command &command, bool for_fit)
{
    command.option(
        {"--quantity", "NAME",
         for_fit ? "What the data are: absorption-coefficient, cross-section, optical-depth, transmittance, emissivity "
                   "or radiance"
                 : "cross-section, optical-depth, transmittance, emissivity or radiance [absorption-coefficient]",
         for_fit},
        quantity_);
    command.words({"--range", "LO HI",
                   for_fit ? "Fit only the data in here: cm-1, or with nm, um, GHz or THz [all]"
                           : "Both ends of the grid: cm-1, or with nm, um, GHz or THz"},
                  range_, 2);
    command.option({"--axis", "UNIT", "cm-1, nm, um, nm-air or um-air [as a file's title row says, else cm-1]"}, axis_);
    if (!for_fit) {
        command.option(
            {"--step", "STEP", "Grid step in cm-1, or with nm or um on such an axis [one that resolves the lines]"},
            step_);
        command.option({"--resolving-power", "R", "Space the points by 1/R of their value"}, resolving_power_);
        command.option({"--points", "FILE", "Compute at the points in a table's first column, in place of a range"},
                       points_);
        command.option({"--sampling", "KIND", "point, or average for the mean over each step [point]"}, sampling_);
    }
    command.option({"--slit", "SHAPE:FWHM|FILE",
                    "gaussian, triangular, sinc or trapezoidal:FWHM:TOP, as 0.5, 2nm or R=5000; or FILE[:nm]"},
                   slit_);
    command.option({"--background", "T", "For radiance, a black body behind the gas [none]"}, background_);
    command.option({"--wing-cut", "DISTANCE", "Cut every profile this far from its centre, in cm-1 [no cut]"},
                   wing_cut_);
    command.option({"--tolerance", "TOL", "Greatest relative error, from 1e-6 to 1e-2 [1e-3]"}, tolerance_);
    command.option({"--method", "NAME", "auto, matrix, tree or direct [auto]"}, method_);
}

bool InstrumentArguments::is_plain() const
{
    return axis() == TRIFID_AXIS_CM1 && (resolving_power_ + points_ + slit_ + background_ + wing_cut_).empty() &&
           with_no_grid(TRIFID_AXIS_CM1).options.quantity == TRIFID_QUANTITY_ABSORPTION_COEFFICIENT;
}

std::vector<std::string> InstrumentArguments::inputs() const
{
    return {points_, slit_file(slit_).first};
}

trifid_axis InstrumentArguments::axis() const
{
    return choose<trifid_axis>(axis_.empty() ? "cm-1" : axis_, "--axis",
                               {{"cm-1", TRIFID_AXIS_CM1},
                                {"nm", TRIFID_AXIS_NM},
                                {"um", TRIFID_AXIS_UM},
                                {"nm-air", TRIFID_AXIS_NM_AIR},
                                {"um-air", TRIFID_AXIS_UM_AIR}});
}

/// Wavelengths are in air if the axis is.
std::pair<double, double> InstrumentArguments::range(trifid_axis axis) const
{
    const auto [low, high] = wavenumber_range(range_, "--range");
    if (axis == TRIFID_AXIS_CM1) return {low, high};
    const auto end = [&](const std::string &word, double wavenumber) {
        const std::optional<double> wavelength = nanometres(word, "--range");
        return wavelength ? *wavelength / nanometres_in(axis) : trifid::convert_axis(wavenumber, TRIFID_AXIS_CM1, axis);
    };
    if (std::isalpha(static_cast<unsigned char>(range_[0].back())) == 0 && !range_[0].ends_with("cm-1"))
        print_warnings({"--range has no unit, so it is in cm-1; write nm or um after each end for wavelengths"});
    return std::minmax({end(range_[0], low), end(range_[1], high)});
}

void InstrumentArguments::set_slit(Instrument &made) const
{
    trifid::ModelOptions &options = made.options;
    if (!is_shape(slit_)) {
        const auto [path, unit] = slit_file(slit_);
        made.slit = read_curve(path, {});
        if (unit.empty() && !made.slit.axis && options.axis != TRIFID_AXIS_CM1)
            throw Misuse(path + " does not say whether its places are in nm or cm-1; add :nm or :cm-1 to its name");
        const trifid_axis axis = unit == "nm"   ? TRIFID_AXIS_NM
                                 : unit.empty() ? made.slit.axis.value_or(TRIFID_AXIS_CM1)
                                                : TRIFID_AXIS_CM1;
        for (double &place : made.slit.places) place *= nanometres_in(axis);
        options.slit = TRIFID_SLIT_MEASURED;
        options.slit_unit = axis == TRIFID_AXIS_CM1 ? TRIFID_SLIT_CM1 : TRIFID_SLIT_NM;
        return;
    }
    const std::vector<std::string> parts = split(slit_, ':');
    options.slit = choose<trifid_slit_shape>(parts[0], "--slit",
                                             {{"gaussian", TRIFID_SLIT_GAUSSIAN},
                                              {"triangular", TRIFID_SLIT_TRIANGULAR},
                                              {"trapezoidal", TRIFID_SLIT_TRAPEZOIDAL},
                                              {"sinc", TRIFID_SLIT_SINC}});
    const bool has_top = options.slit == TRIFID_SLIT_TRAPEZOIDAL;
    if (parts.size() != (has_top ? 3 : 2))
        throw Misuse("--slit cannot be '" + slit_ + "'; write " + parts[0] + (has_top ? ":FWHM:TOP" : ":FWHM"));
    std::tie(options.slit_width, options.slit_unit) = slit_width(parts[1]);
    const auto [top, top_unit] = slit_width(parts.back());
    if (top_unit != options.slit_unit)
        throw Misuse("--slit has its two widths in different units; write the same one on each");
    options.slit_top = has_top ? top : 0;
}

Instrument InstrumentArguments::with_no_grid(trifid_axis axis) const
{
    Instrument made;
    trifid::ModelOptions &options = made.options;
    std::string quantity = quantity_;
    std::ranges::replace(quantity, '_', '-');
    options.quantity = choose<trifid_quantity>(quantity, "--quantity",
                                               {{"absorption-coefficient", TRIFID_QUANTITY_ABSORPTION_COEFFICIENT},
                                                {"k", TRIFID_QUANTITY_ABSORPTION_COEFFICIENT},
                                                {"cross-section", TRIFID_QUANTITY_CROSS_SECTION},
                                                {"optical-depth", TRIFID_QUANTITY_OPTICAL_DEPTH},
                                                {"transmittance", TRIFID_QUANTITY_TRANSMITTANCE},
                                                {"emissivity", TRIFID_QUANTITY_EMISSIVITY},
                                                {"radiance", TRIFID_QUANTITY_RADIANCE}});
    options.axis = axis;
    if (!tolerance_.empty()) options.tolerance = plain_number(tolerance_, "--tolerance");
    options.method = choose<trifid_method>(method_, "--method",
                                           {{"auto", TRIFID_METHOD_AUTO},
                                            {"matrix", TRIFID_METHOD_MATRIX},
                                            {"tree", TRIFID_METHOD_TREE},
                                            {"direct", TRIFID_METHOD_DIRECT}});
    options.sampling = choose<trifid_sampling>(
        sampling_, "--sampling", {{"point", TRIFID_SAMPLING_POINT}, {"average", TRIFID_SAMPLING_AVERAGE}});
    if (!background_.empty()) options.background_k = kelvin(background_, "--background");
    if (!wing_cut_.empty())
        options.wing_cut_cm1 = positive(wavenumber_step(wing_cut_, "--wing-cut"), wing_cut_, "--wing-cut");
    if (!slit_.empty()) set_slit(made);
    return made;
}

/// On a wavelength axis, a step in cm-1 gives the wavelengths of evenly spaced wavenumbers.
void InstrumentArguments::set_step(Instrument &made) const
{
    trifid::ModelOptions &options = made.options;
    const std::optional<double> wavelength = nanometres(step_, "--step");
    if (wavelength && options.axis == TRIFID_AXIS_CM1)
        throw Misuse("--step cannot be '" + step_ + "' on an axis in cm-1; add --axis nm or um");
    const double step = wavelength ? *wavelength / nanometres_in(options.axis) : wavenumber_step(step_, "--step");
    if (step <= 0) throw Misuse("--step is " + step_ + "; give a positive one, or leave it out to have one chosen");
    if (wavelength || options.axis == TRIFID_AXIS_CM1) {
        options.step = step;
        return;
    }
    const double low = trifid::convert_axis(std::exchange(options.axis_max, 0), options.axis, TRIFID_AXIS_CM1);
    const double steps = std::round(
        (trifid::convert_axis(std::exchange(options.axis_min, 0), options.axis, TRIFID_AXIS_CM1) - low) / step);
    if (steps > most_listed_points || options.sampling != TRIFID_SAMPLING_POINT)
        throw Misuse("--step is in cm-1 and the axis is not, which suits neither averages nor so many points; write nm "
                     "or um after it");
    for (auto k = static_cast<std::int64_t>(steps); k >= 0; k--)
        made.points.places.push_back(
            trifid::convert_axis(low + static_cast<double>(k) * step, TRIFID_AXIS_CM1, options.axis));
}

Instrument InstrumentArguments::instrument() const
{
    if (!points_.empty()) {
        if (!step_.empty() || !resolving_power_.empty())
            throw Misuse("--points takes the place of --step and --resolving-power; give one of them");
        return instrument_at(read_points(points_), points_);
    }
    if (range_.empty()) throw Misuse("--range is required, unless there are --points; see 'trifid spectrum --help'");
    Instrument made = with_no_grid(axis());
    std::tie(made.options.axis_min, made.options.axis_max) = range(axis());
    if (!resolving_power_.empty())
        made.options.resolving_power =
            positive(plain_number(resolving_power_, "--resolving-power"), resolving_power_, "--resolving-power");
    if (!step_.empty()) set_step(made);
    return made;
}

Instrument InstrumentArguments::instrument_at(Curve data, const std::string &path) const
{
    const trifid_axis given = axis(), own = data.axis.value_or(given), chosen = axis_.empty() ? own : given;
    if ((chosen == TRIFID_AXIS_CM1) != (own == TRIFID_AXIS_CM1) || nanometres_in(chosen) != nanometres_in(own))
        throw Misuse("--axis is " + axis_ + ", and the title row of " + path +
                     " names another unit; leave it out, or correct the file");
    if (data.is_of_wavelengths && chosen == TRIFID_AXIS_CM1)
        throw Misuse(path + " has wavelengths with no unit; give it with --axis, such as nm or nm-air");
    if (axis_.empty() && (own == TRIFID_AXIS_NM || own == TRIFID_AXIS_UM))
        print_warnings(
            {"the wavelengths in " + path + " are taken to be in vacuum; say which with --axis, such as nm or nm-air"});
    Instrument made = with_no_grid(chosen);
    convert_values(data, made.options.quantity, chosen, path);
    if (!range_.empty()) {
        const auto [low, high] = range(chosen);
        const auto first = std::ranges::lower_bound(data.places, low) - data.places.begin(),
                   end = std::ranges::upper_bound(data.places, high) - data.places.begin();
        if (first >= end)
            throw Misuse("none of the points of " + path + " is in the --range; widen it, or check its unit");
        for (std::vector<double> *column : {&data.places, &data.values, &data.errors})
            if (!column->empty()) *column = {column->begin() + first, column->begin() + end};
    }
    made.points = std::move(data);
    return made;
}

} // namespace cli
