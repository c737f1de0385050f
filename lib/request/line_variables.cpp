// The parameters of single lines that a word such as "width+strength:6359.967" names.
#include "request/line_variables.hpp"

#include <ranges>

#include "io/numbers.hpp"
#include "io/unicode.hpp"

namespace trifid {
namespace {

constexpr double farthest_move = 10; // cm-1

struct NamedTerm {
    int term; ///< or, below zero, the complement of a column
    const char *unit;
    double least, greatest;
    trifid_line_profile needs = TRIFID_PROFILE_VOIGT;
};

NamedTerm term_named(const Settings &settings, std::string_view setting, std::string_view name)
{
    using Terms = Float64;
    using real = double;
    constexpr const char *per_atm = "cm-1.atm-1";
    constexpr trifid_line_profile sdv = TRIFID_PROFILE_SPEED_DEPENDENT_VOIGT, ht = TRIFID_PROFILE_HARTMANN_TRAN;
    return settings.choice_in<NamedTerm>(
        setting, name,
        {{"position", {~Terms::MOVE_COLUMN, "cm-1", -farthest_move, farthest_move}},
         {"strength", {~Terms::FACTOR_COLUMN, "cm", 0, 1}},
         {"width", {Terms::WIDTH_TERM, per_atm, 0, 100}},
         {"exponent", {Terms::WIDTH_EXPONENT_TERM, "", -10, 10}},
         {"shift", {Terms::SHIFT_TERM, per_atm, -100, 100}},
         {"shift-slope", {Terms::SHIFT_SLOPE_TERM, "cm-1.atm-1.K-1", -0.01, 0.01}},
         {"speed-dependence", {Terms::SPEED_WIDTH_TERM, "", 0, MOST_SPEED_DEPENDENCE, sdv}},
         {"speed-shift", {Terms::SPEED_SHIFT_TERM, per_atm, -100, 100, sdv}},
         {"narrowing", {Terms::NARROWING_TERM, per_atm, 0, 100, ht}},
         {"correlation", {Terms::CORRELATION_TERM, "", 0, 1, ht}},
         {"mixing", {Terms::MIXING_TERM, "atm-1", -1000, 1000}}});
}

/// The strongest within one unit of the last digit that is written.
std::pair<LineKey, Line> line_named(const Settings &settings, std::string_view setting, const std::string &word,
                                    std::span<const Absorber> lists)
{
    const double wavenumber = parse_number(word);
    if (!(wavenumber > 0) || word.find_first_not_of("0123456789.") != std::string::npos)
        settings.refuse(setting,
                        text("names a line as '", shown(word), "'; give its wavenumber, as in width:6359.967"));
    const std::size_t point = word.find('.');
    const double reach =
        1.001 * std::pow(10.0, point == std::string::npos ? 0 : -static_cast<double>(word.size() - point - 1));
    std::optional<std::pair<LineKey, Line>> best;
    double nearest = HUGE_VAL;
    for (const Absorber &list : lists) {
        const std::size_t count = list.lines.catalogue().line_count();
        const auto below = [&](double place) {
            const auto numbers = std::views::iota(std::size_t{0}, count);
            const auto is_below = [&](std::size_t at) {
                return list.lines.rows(at, 1).rows[0].fields[position_field] < place;
            };
            return static_cast<std::size_t>(std::ranges::partition_point(numbers, is_below) - numbers.begin());
        };
        const double margin = reach + 1e-6 * wavenumber; // they are sorted by floats
        const std::size_t first = std::max<std::size_t>(below(wavenumber - margin), 1) - 1,
                          end = std::min(below(wavenumber + margin) + 1, count);
        const LineBatch near = list.lines.rows(first, end - first);
        for (const Row &row : near.rows) {
            const Line line = line_of(row, list.lines.catalogue().facts_of(row.species));
            const double distance = std::abs(line.wavenumber - wavenumber);
            if (distance < std::abs(nearest - wavenumber)) nearest = line.wavenumber;
            if (distance <= reach && line.intensity > (best ? best->second.intensity : 0)) best = {row.key(), line};
        }
    }
    if (!best)
        settings.refuse(setting, text("names a line at ", word, " cm-1, and there is none",
                                      std::isfinite(nearest) ? text("; the nearest is at ", nearest) : "; load some"));
    return *best;
}

} // namespace

std::vector<Variable> line_variables_named(const Settings &settings, std::string_view setting, const std::string &word,
                                           std::span<const Absorber> lists, const SpectrumOptions &options,
                                           std::vector<LineVariable> &known)
{
    const std::size_t colon = word.find(':');
    std::vector<Variable> found;
    for (const std::string &typed : split_at(word.substr(colon + 1), '+')) {
        const std::string place(trimmed(typed));
        const auto [key, line] = line_named(settings, setting, place, lists);
        for (const std::string &part : split_at(word.substr(0, colon), '+')) {
            const std::string name(trimmed(part));
            const bool is_self = is_among(lower_case(name.substr(0, 5)), " self- self_ ");
            const NamedTerm named = term_named(settings, setting, name.substr(is_self ? 5 : 0));
            if (is_self && named.term < 0) settings.refuse(setting, text("names ", shown(name), "; leave out self-"));
            if (named.term == Float64::MIXING_TERM && !options.mixes)
                settings.refuse(setting, text("names ", shown(name), "; give ", settings.spelled("mixing"), " too"));
            if (options.profile != TRIFID_PROFILE_RICHEST && options.profile < named.needs)
                settings.refuse(setting, text("names ", shown(name), ", which the profile lacks; leave out ",
                                              settings.spelled("profile")));
            LineVariable made = {key, named.term < 0 ? ~named.term : LineVariable::column_of(named.term, is_self),
                                 named.least, named.greatest};
            if (made.column == Float64::FACTOR_COLUMN) made.size = line.intensity;
            if (made.column == Float64::MOVE_COLUMN)
                made.origin = line.wavenumber, made.least += line.wavenumber, made.greatest += line.wavenumber;
            const auto at = static_cast<std::size_t>(std::ranges::find(known, made) - known.begin());
            if (at == known.size()) known.push_back(made);
            found.push_back({Variable::line, -1, at, text(printable(name), ":", place), nullptr, named.unit});
        }
    }
    return found;
}

} // namespace trifid
