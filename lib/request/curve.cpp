// Curves from a request's tables or arrays: their places, the points to compute at, and a measured slit.
#include "request/curve.hpp"

#include <filesystem>
#include <numeric>

#include "io/unicode.hpp"
#include "request/curve_columns.hpp"

namespace trifid {
namespace {

/// Where nothing else is known, a gap would change the result in a way that nobody could see.
void require_whole(const NumberTable &table, const std::vector<double> &column)
{
    for (std::size_t row = 0; row < column.size() && !table.lines.empty(); row++)
        if (std::isnan(column[row])) table.refuse(row, "the row has no place; fill it in, or remove the row");
}

/// The numbers under that key.
std::optional<Measures> array_named(const Settings &settings, std::string_view name, std::string_view key)
{
    for (const Settings::Value &value : settings.peek(name))
        if (value.numbers && value.key == key) return settings.measures_in(name, value)[0];
    return std::nullopt;
}

} // namespace

std::vector<std::size_t> tidy_rows(Curve &curve, const NumberTable &table, Warnings &warnings)
{
    std::vector<std::size_t> kept;
    const auto has_gap = [](const std::vector<double> &column, std::size_t row) {
        return !column.empty() && std::isnan(column[row]);
    };
    std::size_t first_gap = SIZE_MAX;
    for (std::size_t row = 0; row < curve.places.size(); row++) {
        if (has_gap(curve.places, row) || has_gap(curve.values, row) || has_gap(curve.errors, row))
            first_gap = std::min(first_gap, row);
        else
            kept.push_back(row);
    }
    if (kept.empty()) table.refuse("every row has a gap; check which columns are meant");
    if (const std::size_t gaps = curve.places.size() - kept.size(); gaps > 0 && !table.lines.empty())
        warnings.add(text(table.source, ": ", gaps, gaps == 1 ? " row has a gap, and is" : " rows have a gap, and are",
                          " left out; the first is line ", table.lines[first_gap]));
    if (kept.size() == curve.places.size() && std::ranges::is_sorted(curve.places)) return kept;
    std::ranges::stable_sort(kept, {}, [&](std::size_t row) { return curve.places[row]; });
    for (std::vector<double> *column : {&curve.places, &curve.values, &curve.errors}) {
        const std::vector<double> before = std::exchange(*column, {});
        for (std::size_t at = 0; !before.empty() && at < kept.size(); at++) column->push_back(before[kept[at]]);
    }
    return kept;
}

Curve places_in(const Settings &settings, const NumberTable &table, std::size_t index, std::optional<trifid_axis> axis,
                Warnings &warnings)
{
    PlaceColumn column(table, index);
    const std::string option = settings.spelled("axis");
    if (const std::string title =
            " " + joined(split_words(lower_case(plain_spelling(table.title)), " \t\n_,:;/.()[]="), " ") + " ";
        !axis && !is_among("wavenumber", title) && !is_among("cm-1", title)) {
        for (const char *word : {"wavelength", "nm", "um", "micron", "microns", "angstrom", "thz", "ghz"})
            if (is_among(word, title))
                refuse_argument(text(table.source, " says '", word,
                                     "' above columns that have no names; give each one name, or give ", option));
    }
    if (!column.unit && column.is_of_wavenumbers) column.unit = units::per_centimetre;
    if (!column.unit && column.is_of_wavelengths && axis.value_or(TRIFID_AXIS_CM1) == TRIFID_AXIS_CM1)
        refuse_argument(
            text(table.source, " has wavelengths with no unit; give it with ", option, ", such as nm or nm-air"));
    if (!column.unit && column.is_of_frequencies && axis != TRIFID_AXIS_CM1)
        refuse_argument(
            text(table.source, " has frequencies with no unit; put it in the column's name, as in frequency (THz)"));
    if (!column.unit && !axis && !column.is_generic)
        warnings.add(
            text(table.source, ": column '", table.columns[index].name, "' names no axis, and is taken to be in cm-1"));
    const Unit unit = column.unit.value_or(axis_unit(axis.value_or(TRIFID_AXIS_CM1)));
    const bool is_length = unit.dimension == Dimension::length,
               in_air = column.is_in_air.value_or(axis && is_in_air(*axis));
    const trifid_axis own = !is_length          ? TRIFID_AXIS_CM1
                            : unit.scale < 1e-7 ? (in_air ? TRIFID_AXIS_NM_AIR : TRIFID_AXIS_NM)
                                                : (in_air ? TRIFID_AXIS_UM_AIR : TRIFID_AXIS_UM);
    const bool is_noted = table.comments.find("): in vacuum\n") != std::string::npos; // as Trifid's own tables are
    if (is_length && !column.is_in_air && !is_noted && axis.value_or(TRIFID_AXIS_CM1) == TRIFID_AXIS_CM1)
        warnings.add(text("the wavelengths in ", table.source,
                          " are taken to be in vacuum; put air or vacuum in the column's name"));
    Curve curve = {axis.value_or(own), table.numbers(index, unit, unit), {}, {}, table.source};
    const bool is_one_medium =
        !is_length || curve.axis == TRIFID_AXIS_CM1 ? !is_in_air(own) : in_air == is_in_air(curve.axis);
    for (std::size_t row = 0; row < curve.places.size(); row++) {
        double &place = curve.places[row];
        if (std::isnan(place)) continue;
        if (place <= 0 && (is_length || curve.axis != TRIFID_AXIS_CM1))
            table.refuse(row, text(place, " is not a wavelength's place; give a positive one"));
        place = is_one_medium ? on_axis(place, unit, curve.axis)
                              : axis_value(wavenumber_of(on_axis(place, unit, own), own), curve.axis);
    }
    curve.is_converted =
        unit.dimension != axis_unit(curve.axis).dimension || unit.convert(1, axis_unit(curve.axis)) != 1;
    return curve;
}

void Curve::keep(const std::function<bool(double)> &passes)
{
    std::vector<bool> is_kept;
    is_kept.reserve(places.size());
    for (const double place : places) is_kept.push_back(passes(place));
    for (std::vector<double> *column : {&places, &values, &errors})
        std::erase_if(*column, [&, at = std::size_t{0}](double) mutable { return !is_kept[at++]; });
}

Curve read_points(Settings &settings, std::string_view name, std::optional<trifid_axis> axis, Warnings &warnings)
{
    if (settings.peek(name)[0].numbers) {
        Curve curve = {axis.value_or(TRIFID_AXIS_CM1), {}, {}, {}, settings.spelled(name)};
        for (Measures &part : settings.measures(name))
            std::ranges::copy(on_axis(settings, name, std::move(part), curve.axis), std::back_inserter(curve.places));
        if (curve.places.empty()) settings.refuse(name, "is empty; give at least one");
        return curve;
    }
    const NumberTable table = read_number_table(settings.word(name).value_or(""), settings.word("block").value_or(""));
    const auto is_whole = [](const NumberColumn &column) {
        return !column.is_text &&
               std::ranges::none_of(column.values, [](double value) { return value > std::floor(value); });
    };
    if (table.columns.size() == 2 && !table.has_names() && std::ranges::all_of(table.columns, is_whole))
        table.refuse("it has two columns of whole numbers, or one with decimal commas; write full stops, or name the "
                     "columns in a row above");

    Curve curve = places_in(settings, table, find_places(table), axis, warnings);
    require_whole(table, curve.places);
    tidy_rows(curve, table, warnings);
    return curve;
}

std::pair<std::string, std::string> slit_file(const std::string &words)
{
    const std::size_t colon = words.rfind(':');
    std::error_code ignored;
    if (colon == std::string::npos || std::filesystem::exists(words, ignored) || !parse_unit(words.substr(colon + 1)))
        return {words, ""};
    return {words.substr(0, colon), words.substr(colon + 1)};
}

SlitOptions read_measured_slit(Settings &settings, bool is_on_wavenumbers, Warnings &warnings)
{
    Curve curve = {TRIFID_AXIS_CM1, {}};
    std::optional<Unit> unit;
    NumberTable table = {settings.spelled("slit"), {}, {}};
    bool is_wavenumber_likely = is_on_wavenumbers;
    if (settings.take("slit")[0].numbers) {
        const auto places = array_named(settings, "slit", "places"), values = array_named(settings, "slit", "values");
        if (!places || !values || places->numbers.size() != values->numbers.size())
            settings.refuse("slit", "needs one value for each place; give two arrays of one length");
        std::tie(curve.places, curve.values, unit) = std::tie(places->numbers, values->numbers, places->unit);
    } else {
        const auto [path, suffix] = slit_file(settings.word("slit").value_or(""));
        table = read_number_table(path);
        const PlaceColumn places(table, find_places(table));
        unit = suffix.empty() ? places.unit : parse_unit(suffix);
        if (unit && places.unit && (unit->dimension != places.unit->dimension || unit->convert(1, *places.unit) != 1))
            settings.refuse("slit", text("says ", suffix, ", and column '", table.columns[places.index].name,
                                         "' another unit; leave one out"));
        is_wavenumber_likely = places.is_of_wavenumbers || (is_wavenumber_likely && places.is_generic &&
                                                            !places.is_of_wavelengths && !places.is_of_frequencies);
        curve.places =
            table.numbers(places.index, unit.value_or(units::per_centimetre), unit.value_or(units::per_centimetre));
        curve.values = table.numbers(find_values(table, places.index, std::nullopt, "").values.index);
        require_whole(table, curve.places);
    }
    if (unit ? !is_spectral(*unit) : !is_wavenumber_likely)
        refuse_argument(text(table.source, " does not say whether its places are in nm or cm-1; ",
                             table.lines.empty() ? "give their unit" : "add :nm or :cm-1 to its name"));
    tidy_rows(curve, table, warnings);
    const Unit given = as_wavenumber(unit.value_or(units::per_centimetre));
    const bool is_length = given.dimension == Dimension::length;
    for (double &place : curve.places)
        place = given.convert(place, is_length ? units::nanometre : units::per_centimetre);
    return {TRIFID_SLIT_MEASURED, is_length ? TRIFID_SLIT_NM : TRIFID_SLIT_CM1, 0, 0, curve.places, curve.values};
}

} // namespace trifid
