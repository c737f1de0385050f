// What a caller asks of a model: an instrument, layers of gas, and the variables to differentiate along.
#include "spectrum/scene.hpp"

#include <numeric>
#include <set>

#include "lines/line.hpp"
#include "runtime/text.hpp"
#include "spectrum/continua/continuum.hpp"

namespace trifid {
namespace {

constexpr double longest_path = 1e30, hottest = 1e6, coldest = 0.01;
constexpr std::size_t most_layers_in_sight = 100'000, most_variables = 10'000, most_gases = 64,
                      most_transit_levels = 2000;

void check_axis(const ModelOptions &options)
{
    SpectrumOptions range = options.engine;
    const std::string unit = text(" ", unit_of(options.axis));
    if (const std::vector<double> &points = options.points; !points.empty()) {
        require(range.low == 0 && range.high == 0 && range.step == 0 && options.resolving_power == 0,
                "the axis has both points and a range, step or resolving power; give one or the other");
        require(std::ranges::all_of(points, [](double point) { return std::isfinite(point); }) &&
                    (std::ranges::is_sorted(points) || std::ranges::is_sorted(points, std::greater())),
                "the points must be finite, and ascend or descend; sort them");
        require(range.sampling == TRIFID_SAMPLING_POINT, "points have no step to average over; give a slit, or a step");
        std::tie(range.low, range.high) = std::minmax(points.front(), points.back());
    }
    require(range.low <= range.high,
            text("the range, ", range.low, " to ", range.high, unit, ", is reversed; give the lower end first"));
    require_within("the step", range.step, 0, 1e30, unit);
    if (options.resolving_power != 0) {
        require_within("the resolving power", options.resolving_power, 1, 1e12, "");
        require(range.step == 0, "the axis has both a step and a resolving power; give one of them");
        require(range.low > 0, "a resolving power needs a range that begins above zero; raise it");
    }
    const double ends[] = {wavenumber_of(range.low, options.axis), wavenumber_of(range.high, options.axis)};
    check(SpectrumOptions{std::min(ends[0], ends[1]), std::max(ends[0], ends[1]), 0, range.tolerance, range.method,
                          range.sampling});
}

void check(const Layer &layer, const ModelOptions &options, const std::string &place)
{
    require_within("the temperature" + place, layer.kinetic(), coldest, hottest, " K");
    require_within("the pressure" + place, layer.pressure, 0, highest_pressure, " atm");
    require_within("the path length" + place, layer.length, 0, longest_path, " cm");
    for (const double fraction : layer.fractions) require_within("a mole fraction" + place, fraction, 0, 1, "");
    const double total = std::accumulate(layer.fractions.begin(), layer.fractions.end(), 0.0);
    require(total <= 1 + 1e-9, text("the mole fractions", place, " add up to ", total, "; lower them to 1 or less"));
    for (const double vibrational : {layer.vibrational, layer.symmetric, layer.bending, layer.asymmetric})
        if (vibrational != 0)
            require_within("the vibrational temperature" + place, vibrational, coldest, hottest, " K");
    require(!layer.is_treanor || !layer.is_in_equilibrium(),
            "in equilibrium Treanor's populations are Boltzmann's; give a vibrational temperature");
    if (layer.rotational != 0)
        require_within("the rotational temperature" + place, layer.rotational, coldest, hottest, " K");
    for (const trifid_population &level : layer.populations)
        require_within("a level's population" + place, level.fraction, 0, 1, "");
    require(layer.is_in_equilibrium() || options.quantity != TRIFID_QUANTITY_EMISSIVITY,
            "a gas out of equilibrium has no emissivity; ask for radiance or transmittance");
    if (!layer.is_in_equilibrium() && (!options.continua.empty() || options.is_transit()))
        refuse_argument("continua and transits are of gases in equilibrium; give one temperature");
}

void check(const Variable &variable, const ModelOptions &options, const Sight &sight)
{
    require(variable.layer >= -1 && variable.layer < std::ssize(sight),
            text("a variable is of layer ", variable.layer + 1, ", counting from 1, and there are ", sight.size(),
                 "; name one of them"));
    require(variable.kind != Variable::fraction || variable.gas < options.fraction_count(),
            text("a variable is of a gas that the model lacks; count them from 0 to ", options.fraction_count() - 1));
    for (std::size_t k = 0; k < sight.size(); k++)
        if (variable.touches(k) && variable.kind >= Variable::vibrational && variable.kind < Variable::drift)
            if (Layer layer = sight[k]; variable.in(layer) == 0)
                refuse_argument("a vibrational or rotational temperature is a variable, but has no value; give it one");
}

} // namespace

bool ModelOptions::cuts_water() const
{
    return std::ranges::any_of(continua, [](const auto &part) { return part->cuts_water; });
}

double &Variable::in(Layer &one) const
{
    double *const members[] = {&one.temperature, &one.pressure,    &one.fractions[kind == fraction ? gas : 0],
                               &one.length,      &one.vibrational, &one.rotational,
                               &one.symmetric,   &one.bending,     &one.asymmetric};
    return *members[kind];
}

Sight sight_of(const Conditions &gas)
{
    return {{gas.temperature, gas.pressure, 1, {gas.mole_fraction}}};
}

DualLayer::DualLayer(const Layer &layer, const Variable *along, std::size_t at)
    : has_modes(layer.has_modes()), is_treanor(layer.is_treanor),
      drift(along != nullptr && along->kind == Variable::drift ? 1 : 0),
      line_variable(along != nullptr && along->kind == Variable::line ? static_cast<int>(along->gas) : -1)
{
    Layer slopes = {0, 0, 0, std::vector<double>(layer.fractions.size())};
    if (along != nullptr && along->kind == Variable::every) slopes = (*along->slopes)[at];
    if (along != nullptr && along->kind < Variable::drift) along->in(slopes) = 1;
    temperature = {layer.kinetic(), slopes.temperature + (layer.temperature == 0 ? slopes.rotational : 0)};
    pressure = {layer.pressure, slopes.pressure};
    length = {layer.length, slopes.length};
    vibrational = layer.vibrational != 0 ? Dual(layer.vibrational, slopes.vibrational) : temperature;
    rotational = layer.rotational != 0 ? Dual(layer.rotational, slopes.rotational) : temperature;
    modes[2] = layer.asymmetric != 0 ? Dual(layer.asymmetric, slopes.asymmetric) : vibrational;
    modes[1] = layer.bending != 0 ? Dual(layer.bending, slopes.bending) : vibrational;
    modes[0] = layer.symmetric != 0 ? Dual(layer.symmetric, slopes.symmetric) : modes[1];
    for (std::size_t gas = 0; gas < layer.fractions.size(); gas++)
        fractions.emplace_back(layer.fractions[gas], slopes.fractions[gas]);
    Dual rest = std::accumulate(fractions.begin(), fractions.end(), Dual(1), std::minus());
    rest.value = std::max(rest.value, 0.0);
    for (std::size_t gas = 0; gas < layer.fillers.size(); gas++)
        fractions[gas] = fractions[gas] + layer.fillers[gas] * rest;
}

Dual DualLayer::density() const
{
    return number_density({1, 1, 1}) * pressure / temperature;
}

void check(const ModelOptions &options)
{
    check_axis(options);
    require(options.gases.size() <= most_gases, text("a model has at most ", most_gases, " gases; name fewer"));
    std::set<std::string> names;
    for (const std::string &gas : options.gases) {
        require(!gas.empty(), "a gas has no name; give its formula");
        require(names.insert(lower_case(gas)).second,
                text(printable(gas), " is named twice; give it one mole fraction"));
    }
    if (options.background != 0) {
        require_within("the background's temperature", options.background, coldest, hottest, " K");
        require(options.quantity == TRIFID_QUANTITY_RADIANCE,
                "only radiance has a background; ask for that, or leave it out");
    }
    require(options.engine.wing_cut > 0,
            text("the wing cut is ", options.engine.wing_cut, " cm-1; give a positive one"));
    if (options.slit.shape == TRIFID_SLIT_NONE) return;
    require(!options.is_linear(),
            "a slit smooths light, and not its absorption; ask for transmittance, absorbance, emissivity or radiance");
    require(options.engine.sampling == TRIFID_SAMPLING_POINT,
            "a slit takes the place of average sampling; give one of them");
    const Slit valid(options.slit, options.axis);
}

void check(const ModelOptions &options, const Sight &sight, std::span<const Variable> variables)
{
    require(!sight.empty() && sight.size() <= most_layers_in_sight,
            text("a line of sight has ", sight.size(), " layers; give from 1 to ", most_layers_in_sight));
    if (options.is_transit() && (sight.size() < 2 || sight.size() > most_transit_levels))
        refuse_argument(text("a transit has from 2 to ", most_transit_levels, " levels, and there are ", sight.size()));
    require(variables.size() <= most_variables, text("a run has at most ", most_variables, " variables; give fewer"));
    require(sight.size() == 1 || options.quantity >= TRIFID_QUANTITY_OPTICAL_DEPTH,
            "several layers have no one absorption coefficient or cross-section; ask for optical depth, transmittance "
            "or radiance");
    for (std::size_t k = 0; k < sight.size(); k++)
        check(sight[k], options, sight.size() > 1 ? text(" of layer ", k + 1) : "");
    for (const Variable &variable : variables) check(variable, options, sight);
}

} // namespace trifid
