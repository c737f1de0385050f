// The parameters of a fit: their starts, limits and names, and which of them each spectrum has.
#include "fit/unknowns.hpp"

#include <numeric>

#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr double most_shift = 0.25;        // of the range
constexpr double most_widening = 10;       // of the slit that a fit starts from
constexpr double most_period_change = 1.5; // likewise

std::pair<double, double> ends_of(const FitSpectrum &spectrum)
{
    return {spectrum.windows.front().points().front(), spectrum.windows.back().points().back()};
}

} // namespace

FitUnknowns::FitUnknowns(std::span<const FitSpectrum> spectra, const FitOptions &options)
    : spectra_(spectra), options_(options)
{
    for (const FitSpectrum &spectrum : spectra) {
        places.emplace_back();
        Sight &start = starts_.emplace_back(spectrum.start);
        for (const Variable &variable : options.variables) // a temperature that is free no longer follows another
            for (std::size_t at = 0; at < start.size(); at++)
                if (variable.kind == Variable::temperature && variable.touches(at))
                    start[at].temperature = start[at].kinetic();
        for (std::size_t k = 0; k < options.variables.size(); k++) add_variable(k);
        add_calibration();
        add_terms();
    }
}

std::size_t FitUnknowns::add(Unknown parameter, Label label)
{
    if (!options_.shared.contains(label.name)) {
        if (spectra_.size() > 1) label.name += text("[", places.size(), "]");
    } else if (const auto [known, is_new] = shared_.try_emplace(label.name, all.size()); !is_new) {
        Unknown &first = all[known->second];
        if (first.start != parameter.start)
            refuse_argument(text(label.name, " is shared, and the spectra start from different values; give them one"));
        first.least = std::max(first.least, parameter.least);
        first.greatest = std::min(first.greatest, parameter.greatest);
        return known->second;
    }
    all.push_back(parameter);
    labels.push_back(std::move(label));
    return labels.size() - 1;
}

Unknown FitUnknowns::limits_of(const Variable &variable, double start) const
{
    if (variable.kind == Variable::every) {
        const Parameters::One &one = spectra_[0].parameters.all[variable.gas];
        return {start, one.least * variable.size, one.greatest * variable.size, 3};
    }
    if (variable.kind == Variable::line) {
        const LineVariable &own = model().options().line_variables[variable.gas];
        const bool is_size = own.column == Float64::FACTOR_COLUMN ||
                             (own.column - Float64::FIRST_GAS_COLUMN) % Float64::COLLISION_TERMS == Float64::WIDTH_TERM;
        return {std::clamp(start, own.least, own.greatest), own.least, own.greatest, is_size ? 5.0 : 0.0};
    }
    if (variable.kind == Variable::pressure) return {start, 0, highest_pressure, 10};
    if (variable.kind == Variable::length) return {start, 0, 1e30};
    if (variable.kind == Variable::fraction) return {start, 0, most_fraction(variable)};
    Unknown limits = {start, 1, 1e6, 2};
    for (const Component &component : model().components())
        for (const auto &[species, table] : component.absorber.partitions) {
            limits.least = std::max(limits.least, table->temperatures().front());
            limits.greatest = std::min(limits.greatest, table->max_temperature());
        }
    if (variable.kind >= Variable::symmetric) limits.greatest = 1e6; // a mode needs no partition table
    return {start, std::min(limits.least, start), std::max(limits.greatest, start), limits.most_factor};
}

/// What the gases that stay as they are leave room for.
double FitUnknowns::most_fraction(const Variable &variable) const
{
    const Sight &start = starts_.back();
    double most = 1;
    for (std::size_t at = 0; at < start.size(); at++) {
        std::vector<double> fixed = start[at].fractions;
        for (const Variable &other : options_.variables)
            if (other.kind == Variable::fraction && other.touches(at)) fixed[other.gas] = 0;
        if (variable.touches(at))
            most = std::min(most, std::max(1 - std::accumulate(fixed.begin(), fixed.end(), 0.0),
                                           start[at].fractions[variable.gas]));
    }
    return most;
}

/// Throws if it has no one value, or is one with an earlier variable.
double FitUnknowns::start_of(std::size_t k, const std::string &name)
{
    const Variable &variable = options_.variables[k];
    const std::span earlier = std::span(options_.variables).first(k);
    Sight &sight = starts_.back();
    if (variable.kind >= Variable::every)
        for (const Variable &other : earlier)
            if (other.kind == variable.kind && other.gas == variable.gas)
                refuse_argument(text(name, " and ", other.name, " are one number; free one of them"));
    if (variable.kind == Variable::every)
        return spectra_[places.size() - 1].parameters.all[variable.gas].value * variable.size;
    if (variable.kind == Variable::line) {
        const LineVariable &own = model().options().line_variables[variable.gas];
        for (const Component &component : model().components())
            if (const std::optional<std::size_t> line = component.split->line_of[variable.gas])
                return own.origin + own.size * component.split->terms_of(*line, starts_[0][0].kinetic())[own.column];
        refuse_argument(text("the line of ", name, " is not in the model; check its gas"));
    }
    const double start = variable.in(sight[static_cast<std::size_t>(std::max(variable.layer, 0))]);
    for (std::size_t at = 0; at < sight.size(); at++) {
        if (!variable.touches(at)) continue;
        if (variable.in(sight[at]) != start)
            refuse_argument(text("the layers differ in ", name, "; free it in each layer apart"));
        for (const Variable &other : earlier)
            if (other.kind < Variable::drift && other.touches(at) && &other.in(sight[at]) == &variable.in(sight[at]))
                refuse_argument(text(name, " is freed twice; name it once"));
    }
    return start;
}

void FitUnknowns::add_variable(std::size_t k)
{
    const Variable &variable = options_.variables[k];
    Label label = label_of(variable, model().options());
    if (!variable.name.empty()) label.name = variable.name;
    Unknown parameter = limits_of(variable, start_of(k, label.name));
    if (!options_.least.empty()) parameter.least = std::max(parameter.least, options_.least[k]);
    if (!options_.greatest.empty()) parameter.greatest = std::min(parameter.greatest, options_.greatest[k]);
    if (!(parameter.least <= parameter.start && parameter.start <= parameter.greatest))
        refuse_argument(text(label.name, " starts at ", parameter.start, ", outside its bounds of ", parameter.least,
                             " and ", parameter.greatest, "; start it between them"));
    places.back().variables.push_back(add(parameter, std::move(label)));
}

void FitUnknowns::add_calibration()
{
    const auto [first, last] = ends_of(spectra_[places.size() - 1]);
    const double span = std::abs(last - first), most = std::min(most_shift * span, std::min(first, last) / 2);
    const char *unit = unit_of(model().options().axis);
    if (!options_.shift_name.empty()) places.back().shift = add({0, -most, most}, {options_.shift_name, unit});
    if (!options_.stretch_name.empty())
        places.back().stretch = add({0, -most / span, most / span}, {options_.stretch_name, ""});
    for (std::size_t k = 0; !options_.period_name.empty() && k < options_.etalons.size(); k++) {
        const double period = options_.etalons[k];
        places.back().periods.push_back(add({period, period / most_period_change, period * most_period_change},
                                            {text(options_.period_name, k + 1), unit}));
    }
    if (options_.slit_name.empty()) return;
    const SlitOptions &slit = model().options().slit;
    require(slit.shape != TRIFID_SLIT_NONE && slit.shape != TRIFID_SLIT_MEASURED,
            "only a slit of a named shape has a width to free; give one to start from, such as gaussian:R=50000");
    places.back().slit = add({slit.width, slit.width / most_widening, slit.width * most_widening, 1.5},
                             {options_.slit_name, slit.unit == TRIFID_SLIT_CM1  ? "cm-1"
                                                  : slit.unit == TRIFID_SLIT_NM ? "nm"
                                                                                : ""});
}

void FitUnknowns::add_terms()
{
    const std::size_t windows = spectra_[places.size() - 1].windows.size();
    const std::string unit = label_of_quantity(model().options()).unit;
    for (std::size_t window = 0; window < windows; window++) {
        places.back().first_terms.push_back(all.size());
        const auto add_term = [&](double start, const std::string &name, const std::string &its_unit) {
            add({start, -HUGE_VAL, HUGE_VAL}, {windows > 1 ? text(name, "@", window + 1) : name, its_unit});
        };
        for (int k = 0; k < options_.gain_terms; k++)
            add_term(k == 0 ? 1 : 0, k == 0 && !options_.scale_name.empty() ? options_.scale_name : text("gain", k),
                     "");
        for (int k = 0; k < options_.baseline_terms; k++) add_term(0, text("baseline", k), unit);
        for (std::size_t k = 0; k < options_.etalons.size(); k++)
            for (const char *part : {"_cos", "_sin"}) add_term(0, text("etalon", k + 1, part), unit);
    }
}

std::size_t FitUnknowns::terms_a_window() const
{
    return static_cast<std::size_t>(options_.gain_terms + options_.baseline_terms) + 2 * options_.etalons.size();
}

/// A stretch is about the middle of the data.
FitUnknowns::State FitUnknowns::state_of(std::size_t spectrum, std::span<const double> values) const
{
    const Places &own = places[spectrum];
    const auto value = [&](std::optional<std::size_t> at) { return at ? values[*at] : 0; };
    const auto [first, last] = ends_of(spectra_[spectrum]);
    const std::vector<LineVariable> &of_lines = model().options().line_variables;
    State made = {starts_[spectrum],
                  spectra_[spectrum].parameters,
                  {value(own.shift), value(own.stretch), (first + last) / 2, value(own.slit)},
                  std::vector<double>(of_lines.size()),
                  options_.etalons};
    for (std::size_t k = 0; k < own.periods.size(); k++) made.periods[k] = values[own.periods[k]];
    for (std::size_t k = 0; k < own.variables.size(); k++) {
        const Variable &variable = options_.variables[k];
        const double given = values[own.variables[k]];
        if (variable.kind == Variable::every) made.parameters.all[variable.gas].value = given / variable.size;
        if (variable.kind == Variable::line)
            made.line_values[variable.gas] = (given - of_lines[variable.gas].origin) / of_lines[variable.gas].size;
        for (std::size_t at = 0; variable.kind < Variable::drift && at < made.sight.size(); at++)
            if (variable.touches(at)) variable.in(made.sight[at]) = given;
    }
    if (!made.parameters.all.empty()) made.sight = made.parameters.sight();
    return made;
}

} // namespace trifid
