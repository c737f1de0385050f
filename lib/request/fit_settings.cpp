// What a request says of a fit: its bounds, and the shift, scale, baseline and etalons that it frees.
#include "request/fit_settings.hpp"

#include "io/unicode.hpp"
#include "request/gas_settings.hpp"

namespace trifid {

bool is_of_instrument(const std::string &word)
{
    return is_among(lower_case(word), " shift stretch slit scale period ");
}

/// A lamp's drift multiplies a transmittance, and stray light adds to the rest.
FitSettings::FitSettings(Settings &settings, const Instrument &instrument)
    : bounds_(settings.words("bounds")), shared_(settings.words("shared"))
{
    options_.most_iterations = settings.whole("iterations").value_or(options_.most_iterations);
    for (const char *setting : {"free", "shared"})
        for (const std::string &word : settings.words(setting))
            for (const auto &[known, name] : {std::pair("shift", &FitOptions::shift_name),
                                              {"scale", &FitOptions::scale_name},
                                              {"stretch", &FitOptions::stretch_name},
                                              {"slit", &FitOptions::slit_name},
                                              {"period", &FitOptions::period_name}})
                if (lower_case(word) == known) options_.*name = word;
    if (std::ranges::count(shared_, "scale", lower_case) > 0)
        settings.refuse("shared",
                        text("names scale, which each spectrum has its own of; name it in ", settings.spelled("free")));
    options_.gain_terms = options_.scale_name.empty() ? 0 : 1;
    if (const std::optional<int> degree = settings.whole("baseline")) {
        if (*degree < 0) settings.refuse("baseline", text("is ", *degree, "; give its degree, from 0 for a constant"));
        const bool multiplies = instrument.options.quantity == TRIFID_QUANTITY_TRANSMITTANCE;
        (multiplies ? options_.gain_terms : options_.baseline_terms) = *degree + 1;
    }
    read_etalons(settings, instrument.options.axis);
    for (const Measurement &measurement : instrument.measurements) {
        const Curve &data = measurement.data;
        if (data.needs_scale.empty() || options_.gain_terms > 0) continue;
        if (!settings.has("atmosphere"))
            throw Error(TRIFID_ERROR_FORMAT,
                        text(data.source, ": ", data.needs_scale, "; or else add scale to ", settings.spelled("free")));
        options_.gain_terms = 1;
    }
}

void FitSettings::read_etalons(Settings &settings, trifid_axis axis)
{
    if (settings.has("etalon")) options_.etalons = settings.numbers("etalon", axis_unit(axis));
    for (const double period : options_.etalons)
        if (!(period > 0) || std::ranges::count(options_.etalons, period) > 1)
            settings.refuse("etalon", text("has a period of ", period, "; give each once, above zero"));
    if (!options_.period_name.empty() && options_.etalons.empty())
        settings.refuse("etalon", "is missing, and a period is free; give the periods to start from");
}

FitOptions FitSettings::options(const Settings &settings, std::vector<Variable> variables, const Lookup &lookup) const
{
    FitOptions options = options_;
    options.least.assign(variables.size(), -HUGE_VAL);
    options.greatest.assign(variables.size(), HUGE_VAL);
    for (const std::string &word : bounds_) {
        const std::vector<std::string> sides = split_at(word, '='), ends = split_at(sides.back(), ':');
        if (sides.size() != 2 || ends.size() != 2)
            settings.refuse("bounds", text("cannot be '", shown(word), "'; write NAME=LO:HI, such as T=300:2000"));
        bool is_free = false;
        for (const Variable &named : lookup("bounds", sides[0]))
            for (std::size_t k = 0; k < variables.size(); k++) {
                const Variable &one = variables[k];
                if (one.kind != named.kind || one.gas != named.gas || (named.layer >= 0 && one.layer != named.layer))
                    continue;
                if (!ends[0].empty()) options.least[k] = settings.number_in("bounds", ends[0], unit_of(one.kind));
                if (!ends[1].empty()) options.greatest[k] = settings.number_in("bounds", ends[1], unit_of(one.kind));
                is_free = true;
            }
        if (!is_free)
            settings.refuse(
                "bounds", text("names ", shown(sides[0]), ", which is not free; add it to ", settings.spelled("free")));
    }
    for (const std::string &word : shared_) {
        if (!is_of_instrument(word))
            for (const Variable &variable : lookup("shared", word)) options.shared.insert(variable.name);
        else if (word != options.period_name)
            options.shared.insert(word);
        for (std::size_t k = 0; word == options.period_name && k < options.etalons.size(); k++)
            options.shared.insert(text(word, k + 1));
    }
    options.variables = std::move(variables);
    return options;
}

} // namespace trifid
