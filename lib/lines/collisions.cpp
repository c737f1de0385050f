// What a list says of a line's collisions beyond a Voigt profile: speed dependence, narrowing and line mixing.
#include "lines/collisions.hpp"

#include "lines/format.hpp"
#include "lines/physics.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

using Terms = Float64;

constexpr double steepest_slope = 0.01;
constexpr double set_temperatures[] = {50, 150, 296, 700};

struct TermFacts {
    const char *column;
    double least, greatest;
};

/// In the terms' order.
constexpr TermFacts term_facts[collision_terms] = {
    {"gamma0", 0, 100},    {"n_gamma0", -10, 10},   {"delta0", -100, 100},     {"n_delta0", -1, 1},
    {"SD_gamma", -10, 10}, {"n_gamma2", -100, 100}, {"SD_delta", -1e10, 1e10}, {"n_delta2", -1, 1},
    {"nuVC", -100, 100},   {"n_nuVC", -100, 100},   {"eta", -10, 10},          {"y", -1e3, 1e3},
    {"n_y", -100, 100}};

struct HapiColumn {
    std::string_view stem;
    std::uint8_t kind;
    int term;
    bool is_ratio = false;
};

constexpr HapiColumn hapi_columns[] = {{"delta", Collisions::voigt, Terms::SHIFT_TERM},
                                       {"deltap", Collisions::voigt, Terms::SHIFT_SLOPE_TERM},
                                       {"y", Collisions::voigt, Terms::MIXING_TERM},
                                       {"n_y", Collisions::voigt, Terms::MIXING_EXPONENT_TERM},
                                       {"sd", Collisions::sdv, Terms::SPEED_WIDTH_TERM, true},
                                       {"gamma_sdv_0", Collisions::sdv, Terms::WIDTH_TERM},
                                       {"n_sdv", Collisions::sdv, Terms::WIDTH_EXPONENT_TERM},
                                       {"gamma_sdv_2", Collisions::sdv, Terms::SPEED_WIDTH_TERM},
                                       {"n_gamma_sdv_2", Collisions::sdv, Terms::SPEED_WIDTH_EXPONENT_TERM},
                                       {"delta_sdv_0", Collisions::sdv, Terms::SHIFT_TERM},
                                       {"deltap_sdv", Collisions::sdv, Terms::SHIFT_SLOPE_TERM},
                                       {"y_sdv", Collisions::sdv, Terms::MIXING_TERM},
                                       {"n_y_sdv", Collisions::sdv, Terms::MIXING_EXPONENT_TERM},
                                       {"gamma_ht_0", Collisions::ht, Terms::WIDTH_TERM},
                                       {"n_ht", Collisions::ht, Terms::WIDTH_EXPONENT_TERM},
                                       {"gamma_ht_2", Collisions::ht, Terms::SPEED_WIDTH_TERM},
                                       {"delta_ht_0", Collisions::ht, Terms::SHIFT_TERM},
                                       {"deltap_ht", Collisions::ht, Terms::SHIFT_SLOPE_TERM},
                                       {"delta_ht_2", Collisions::ht, Terms::SPEED_SHIFT_TERM},
                                       {"nu_ht", Collisions::ht, Terms::NARROWING_TERM},
                                       {"kappa_ht", Collisions::ht, Terms::NARROWING_EXPONENT_TERM},
                                       {"eta_ht", Collisions::ht, Terms::CORRELATION_TERM},
                                       {"y_ht", Collisions::ht, Terms::MIXING_TERM}};

std::optional<HapiColumn> column_with_stem(const std::string &stem, bool is_table)
{
    for (int term = 0; is_table && term < Terms::COLLISION_TERMS; term++)
        if (stem == lower_case(term_facts[term].column))
            return HapiColumn{
                {}, Collisions::table, term, term == Terms::SPEED_WIDTH_TERM || term == Terms::SPEED_SHIFT_TERM};
    const auto *found = std::ranges::find(hapi_columns, stem, &HapiColumn::stem);
    return found != std::end(hapi_columns) ? std::optional(*found) : std::nullopt;
}

using TermValues = std::array<double, collision_terms>;

/// Restates a set that is for another temperature.
void refer_to_296(TermValues &terms, double kelvin, double usual_exponent)
{
    const double exponent =
        std::isnan(terms[Terms::WIDTH_EXPONENT_TERM]) ? usual_exponent : terms[Terms::WIDTH_EXPONENT_TERM];
    for (const int term : {Terms::WIDTH_TERM, Terms::MIXING_TERM})
        terms[term] *= std::pow(kelvin / physics::reference_temperature, exponent);
    if (const double slope = terms[Terms::SHIFT_SLOPE_TERM]; !std::isnan(slope))
        terms[Terms::SHIFT_TERM] += slope * (physics::reference_temperature - kelvin);
}

} // namespace

bool LineKey::matches(const LineKey &other) const
{
    const auto is_near = [](double a, double b, double gap) { return std::abs(a - b) <= gap + 3e-7 * std::abs(a); };
    return species == other.species && std::abs(wavenumber - other.wavenumber) <= 1e-10 * wavenumber &&
           is_near(log_intensity, other.log_intensity, 1e-4) && is_near(energy, other.energy, 1e-3);
}

std::string_view Collisions::gas_name() const
{
    return {gas.begin(), std::ranges::find(gas, '\0')};
}

std::pair<double, double> limits_of_term(int term)
{
    return {term_facts[term].least, term_facts[term].greatest};
}

const char *column_of_term(int term)
{
    return term_facts[term].column;
}

bool is_sound(const Collisions &set)
{
    for (std::size_t term = 0; term < collision_terms; term++)
        if (set.terms[term] < term_facts[term].least || set.terms[term] > term_facts[term].greatest) return false;
    return set.wavenumber > 0 && set.kind <= Collisions::table && set.range < Collisions::ranges;
}

/// A name is a stem, a gas, and perhaps a temperature.
CollisionColumns::CollisionColumns(std::span<const std::string> names, bool is_table)
{
    for (std::size_t place = 0; place < names.size(); place++) {
        std::vector<std::string> parts = split_at(names[place], '_');
        const bool has_temperature = parts.size() > 2 && is_among(parts.back(), " 50 150 296 700 ");
        const std::uint8_t range =
            has_temperature ? Collisions::range_at(std::stoi(parts.back())) : Collisions::usual_range;
        if (has_temperature) parts.pop_back();
        const std::string gas = parts.back();
        parts.pop_back();
        const std::optional<HapiColumn> known = column_with_stem(joined(parts, "_"), is_table);
        if (!known || gas.size() > sizeof Collisions::gas || is_among(gas, " err vary ") ||
            (known->kind == Collisions::voigt && known->term == Terms::SHIFT_TERM && gas != "self"))
            continue;
        auto set = std::ranges::find_if(
            sets_, [&](const Set &one) { return one.gas == gas && one.kind == known->kind && one.range == range; });
        if (set == sets_.end()) set = sets_.insert(set, {gas, known->kind, range});
        // A ratio comes first, so that a width that is given whole replaces it.
        set->columns.insert(known->is_ratio ? set->columns.begin() : set->columns.end(),
                            {place, known->term, known->is_ratio, names[place]});
    }
}

bool CollisionColumns::read(const Line &line, const std::function<double(std::size_t)> &value_of,
                            std::vector<Collisions> &to) const
{
    bool is_steep = false;
    const std::size_t first = to.size();
    for (const Set &set : sets_) {
        TermValues terms;
        terms.fill(NAN);
        std::array<bool, collision_terms> is_ratio{};
        for (const Column &column : set.columns) {
            double value = value_of(column.place);
            if (std::isnan(value)) continue;
            if ((column.term == Terms::SHIFT_SLOPE_TERM || column.term == Terms::SPEED_SHIFT_SLOPE_TERM) &&
                std::abs(value) > steepest_slope)
                value = 0, is_steep = true;
            if (const TermFacts &facts = term_facts[column.term]; value < facts.least || value > facts.greatest)
                throw RecordFault{
                    text(column.name, " is ", value, ", and must be from ", facts.least, " to ", facts.greatest)};
            terms[column.term] = value;
            is_ratio[column.term] = column.is_ratio;
        }
        if (std::ranges::all_of(terms, [](double value) { return std::isnan(value); })) continue;
        const bool is_self = set.gas == "self";
        const double usual = is_self ? line.self_hwhm : line.air_hwhm, given = terms[Terms::WIDTH_TERM];
        const double width = std::isnan(given) ? usual : given;
        double &speed_width = terms[Terms::SPEED_WIDTH_TERM];
        if (is_ratio[Terms::SPEED_WIDTH_TERM] && set.kind == Collisions::sdv && !std::isnan(given))
            speed_width *= usual, is_ratio[Terms::SPEED_WIDTH_TERM] = false;
        if (!is_ratio[Terms::SPEED_WIDTH_TERM] && !std::isnan(speed_width))
            speed_width = width > 0 ? speed_width / width : 0;
        if (is_ratio[Terms::SPEED_SHIFT_TERM]) terms[Terms::SPEED_SHIFT_TERM] *= terms[Terms::SHIFT_TERM];
        if (set.range != Collisions::usual_range)
            refer_to_296(terms, set.kind == Collisions::ht ? set_temperatures[set.range] : 296,
                         is_self ? line.self_exponent : line.air_exponent);
        Collisions &made = to.emplace_back();
        set.gas.copy(made.gas.data(), made.gas.size());
        for (std::size_t term = 0; term < collision_terms; term++)
            made.terms[term] =
                static_cast<float>(std::clamp(terms[term], term_facts[term].least, term_facts[term].greatest));
        made.kind = set.kind;
        made.range = set.range;
        made.begins_line = to.size() == first + 1 ? 1 : 0;
    }
    return is_steep;
}

} // namespace trifid
