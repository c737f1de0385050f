// What a caller asks for: a gas, a grid and an accuracy.
#include "spectrum/problem.hpp"

#include <cmath>

#include "lines/line.hpp"
#include "lines/physics.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr double finest_relative_step = 1e-12; // float kernels hold a wavenumber to 4e-15
constexpr double fewest_default_steps = 200, many_points = 1e7;

} // namespace

Grid Grid::of(std::vector<double> ascending)
{
    const auto kept = std::make_shared<const std::vector<double>>(std::move(ascending));
    const double steps = std::max(static_cast<double>(kept->size()) - 1, 1.0);
    return {kept->front(), (kept->back() - kept->front()) / steps, std::ssize(*kept), {kept, kept->data()}};
}

std::int64_t Grid::points_below(double wavenumber) const
{
    if (listed) return std::lower_bound(listed.get(), listed.get() + count, wavenumber) - listed.get();
    return static_cast<std::int64_t>(
        std::clamp(std::ceil((wavenumber - start) / step), 0.0, static_cast<double>(count)));
}

Grid Grid::part(std::int64_t first, std::int64_t points) const
{
    return {at(first), step, points, listed ? std::shared_ptr<const double>(listed, listed.get() + first) : nullptr};
}

void require_within(const std::string &name, double value, double least, double greatest, const std::string &unit)
{
    if (!(value >= least && value <= greatest))
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text(name, " is ", value, unit, "; give one from ", least, " to ", greatest, unit));
}

void check(const Conditions &conditions)
{
    require_within("the temperature", conditions.temperature, 0.01, 1e6, " K");
    require_within("the pressure", conditions.pressure, 0, highest_pressure, " atm");
    require_within("the mole fraction", conditions.mole_fraction, 0, 1, "");
}

void check(const SpectrumOptions &options)
{
    for (const double end : {options.low, options.high})
        require_within("an end of the range", end, 0, highest_wavenumber, " cm-1");
    require(options.low <= options.high,
            text("the range, ", options.low, " to ", options.high, " cm-1, is reversed; give the lower end first"));
    require(options.high > 0, "the range is empty; set its ends");
    require_within("the step", options.step, 0, highest_wavenumber, " cm-1");
    require_within("the tolerance", options.tolerance, 1e-6, 1e-2, "");
}

Grid make_grid(const SpectrumOptions &options, double step, double most_points, Warnings &warnings, const char *unit)
{
    const double steps = (options.high - options.low) / step, points = std::round(steps) + 1;
    if (!(points <= most_points))
        throw Error(TRIFID_ERROR_MEMORY,
                    text("a step of ", number_text(step, 6), " ", unit,
                         options.step == 0 ? ", which would resolve the lines," : "", " makes ", number_text(points, 3),
                         " grid points, and there is memory for ", number_text(most_points, 3),
                         "; narrow the range, or give a larger step with average sampling"));
    require(step >= finest_relative_step * options.high,
            text("a step of ", step, " ", unit, " is too fine to represent at ", options.high, " ", unit,
                 "; give at least ", finest_relative_step * options.high));
    Grid grid{options.low, step, static_cast<std::int64_t>(points)};
    if (options.step == 0 && points > many_points)
        warnings.add(text("resolving the lines takes ", number_text(points, 3),
                          " grid points; a larger step with average sampling gives a smaller spectrum"));
    if (std::abs(steps - std::round(steps)) > 1e-3)
        warnings.add(text("the range is not a whole number of steps, so the grid ends at ", grid.last(), " ", unit));
    return grid;
}

double resolving_step(double narrowest_hwhm)
{
    const double most = narrowest_hwhm / 5, decade = std::pow(10.0, std::floor(std::log10(most)));
    return decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
}

bool is_too_coarse(double step, double hwhm)
{
    return step > coarsest_step * hwhm;
}

void warn_of_step(double step, double hwhm, const Conditions &gas, Warnings &warnings)
{
    if (is_too_coarse(step, hwhm))
        warnings.add(text("at ", gas.temperature, " K and ", number_text(gas.pressure, 6), " atm a step of ",
                          number_text(step, 6), " cm-1 is too coarse for lines with a half-width of ",
                          number_text(hwhm, 2), ": each value is right, but peaks and areas are not. Use a step of ",
                          resolving_step(hwhm), ", or average sampling"));
}

double default_step(const SpectrumOptions &options, double narrowest_hwhm)
{
    const double range = options.high - options.low;
    if (range == 0) return resolving_step(std::min(narrowest_hwhm, 1.0));
    const double step = resolving_step(std::min(narrowest_hwhm, 5.001 * range / fewest_default_steps));
    const double steps = range / step;
    return std::abs(steps - std::round(steps)) < 1e-6 ? step : range / std::ceil(steps);
}

double number_density(const Conditions &conditions)
{
    return conditions.mole_fraction * conditions.pressure * physics::atmosphere /
           (physics::boltzmann * conditions.temperature) * 1e-6;
}

} // namespace trifid
