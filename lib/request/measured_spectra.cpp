// The spectra that a fit is given, as tables or arrays.
#include "request/measured_spectra.hpp"

#include "io/numbers.hpp"
#include "io/unicode.hpp"
#include "request/measured_values.hpp"

namespace trifid {
namespace {

void give_unit(NumberColumn &column, const std::string &unit)
{
    column.name = text(joined(ColumnName(column.name).words, " "), " [", shown(unit), "]");
}

/// By its number from 1, or its name. With :UNIT after that, it is given that unit.
std::size_t column_named(const Settings &settings, std::string_view setting, NumberTable &table,
                         const std::string &word)
{
    for (std::size_t k = 0; k < table.columns.size(); k++)
        if (word == text(k + 1)) return k;
    for (std::size_t k = 0; k < table.columns.size(); k++)
        if (lower_case(word) == lower_case(table.columns[k].name)) return k;
    if (const std::size_t colon = word.rfind(':'); colon != std::string::npos && parse_unit(word.substr(colon + 1))) {
        const std::size_t k = column_named(settings, setting, table, word.substr(0, colon));
        give_unit(table.columns[k], word.substr(colon + 1));
        return k;
    }
    constexpr std::size_t most_names = 30;
    std::vector<std::string> names;
    const std::string wanted =
        word.find(':') == std::string::npos ? lower_case(joined(ColumnName(word).words, " ")) : "";
    for (std::size_t k = 0; k < table.columns.size(); k++) {
        const std::string bare = lower_case(joined(ColumnName(table.columns[k].name).words, " "));
        if (!wanted.empty() && (bare == wanted || bare == "air " + wanted)) return k;
        if (!bare.empty() && names.size() < most_names) names.push_back(table.columns[k].name);
    }
    table.refuse(text("it has no column '", shown(word), "'; in ", settings.spelled(setting),
                      ", name one, or count them from 1 to ", table.columns.size(), names.empty() ? "" : ": ",
                      joined(names, ", ")));
}

/// A star's light is the transmittance times a smooth continuum, whatever its unit. Returns the units of fluxes, by
/// column.
std::map<std::size_t, std::string> strip_flux_units(NumberTable &table)
{
    std::map<std::size_t, std::string> units;
    for (std::size_t k = 0; k < table.columns.size(); k++)
        if (const ColumnName name(table.columns[k].name); name.says(" flux counts spec ")) units[k] = name.unit_words;
    for (NumberColumn &column : table.columns)
        if (const ColumnName name(column.name);
            !name.unit_words.empty() &&
            std::ranges::any_of(units, [&](const auto &one) { return one.second == name.unit_words; }))
            column.name = joined(name.words, " ");
    return units;
}

/// Of several fluxes, as ESO's tables have, the one that is named just that, with its errors.
std::vector<std::size_t> plain_flux_columns(const NumberTable &table)
{
    std::vector<std::size_t> chosen = {find_places(table)};
    for (const std::string_view names : {" flux ", " err error sigma ivar "})
        for (std::size_t k = 0; k < table.columns.size() && chosen.size() == (names == " flux " ? 1U : 2U); k++)
            if (is_among(lower_case(table.columns[k].name), names) &&
                !std::ranges::all_of(table.columns[k].values, [](double value) { return std::isnan(value); }))
                chosen.push_back(k);
    return chosen.size() > 1 ? chosen : std::vector<std::size_t>();
}

/// Gathers spectra, of which some may fail while others are read.
class Curves {
public:
    explicit Curves(Warnings &warnings) : warnings_(warnings) {}

    /// `read` is given where to put its warnings.
    void add(const std::string &source, const std::function<void(Warnings &)> &read)
    {
        constexpr std::size_t most_that_warn = 10;
        Warnings unsaid;
        try {
            read(all.size() < most_that_warn ? warnings_ : unsaid);
        } catch (const Error &error) {
            if (error.code() == TRIFID_ERROR_MEMORY || error.code() == TRIFID_ERROR_CANCELLED) throw;
            if (!first_failure_) first_failure_ = std::current_exception();
            all.push_back({.axis = TRIFID_AXIS_CM1, .places = {}, .source = source, .failure = error.what()});
        }
    }

    std::vector<Curve> finish()
    {
        if (std::ranges::count(all, "", &Curve::failure) == 0) std::rethrow_exception(first_failure_);
        return std::move(all);
    }

    std::vector<Curve> all;

private:
    Warnings &warnings_;
    std::exception_ptr first_failure_;
};

Curve data_in_arrays(const Settings &settings, Curve curve, Measures values, std::optional<Measures> errors,
                     std::optional<trifid_quantity> quantity, bool may_be_flux, Warnings &warnings)
{
    if (errors && errors->numbers.size() == 1) errors->numbers.resize(values.numbers.size(), errors->numbers[0]);
    if (curve.places.size() != values.numbers.size() || (errors && errors->numbers.size() != values.numbers.size()))
        refuse_argument("the points, the data and any errors must be equally long; give one of each for each point");
    const NumberTable table = {curve.source, {}, {}};
    curve.values = std::move(values.numbers);
    if (errors) curve.errors = std::move(errors->numbers);
    std::vector<std::size_t> rows = tidy_rows(curve, table, warnings);
    if (may_be_flux && values.unit && values.unit->dimension != Dimension::number) {
        if (errors && errors->unit)
            for (double &error : curve.errors) error = errors->unit->convert(error, *values.unit);
        curve.quantity = TRIFID_QUANTITY_TRANSMITTANCE;
        curve.needs_scale = "it is a star's flux";
        return curve;
    }
    convert_measured(curve,
                     {table, std::move(rows), "what is " + values.words, std::nullopt, values.unit,
                      errors && errors->unit ? errors->unit : values.unit, false},
                     quantity, settings);
    return curve;
}

/// There may be one array of places, or of errors, for all the arrays of values.
std::vector<Curve> data_in_arrays(const Settings &settings, std::span<const Settings::Value> given, trifid_axis axis,
                                  std::optional<trifid_quantity> quantity, Warnings &warnings)
{
    std::map<std::string, std::vector<const Settings::Value *>> by_key;
    for (const Settings::Value &value : given) by_key[value.numbers ? value.key : ""].push_back(&value);
    const auto &places = by_key["places"], &values = by_key["values"], &errors = by_key["errors"];
    if (by_key.size() > 3 || values.empty() || (places.size() != 1 && places.size() != values.size()) ||
        (errors.size() > 1 && errors.size() != values.size()))
        refuse_argument("the points, the data and any errors must be equally long; give one of each for each spectrum");
    const auto array = [&](const auto &arrays, std::size_t k) {
        return std::move(settings.measures_in("data", *arrays[k % arrays.size()])[0]);
    };
    const bool may_be_flux = settings.has("atmosphere") && quantity == TRIFID_QUANTITY_TRANSMITTANCE;
    Curves curves(warnings);
    Curve like = {axis, {}};
    for (std::size_t k = 0; k < values.size(); k++) {
        if (k < places.size()) like.places = on_axis(settings, "data", array(places, k), axis);
        like.source = values.size() > 1 ? text(settings.spelled("data"), "[", k, "]") : settings.spelled("data");
        curves.add(like.source, [&](Warnings &own) {
            curves.all.push_back(data_in_arrays(settings, like, array(values, k),
                                                errors.empty() ? std::nullopt : std::optional(array(errors, k)),
                                                quantity, may_be_flux, own));
        });
    }
    return curves.finish();
}

/// Reads the spectra of tables, which all get the first one's axis and quantity.
class DataFiles {
public:
    DataFiles(Settings &settings, std::optional<trifid_axis> axis, std::optional<trifid_quantity> quantity)
        : settings_(settings), axis_(axis), quantity_(quantity), columns_(settings.words("columns")),
          scans_(settings.words("scans")), block_(settings.word("block").value_or("")),
          may_be_flux_(settings.has("atmosphere") && quantity == TRIFID_QUANTITY_TRANSMITTANCE),
          has_slit_(settings.has("slit"))
    {
        if (scans_.empty() ? columns_.size() == 1 || columns_.size() > 3 : columns_.size() > 1)
            settings.refuse("columns", scans_.empty()
                                           ? "takes two or three: of the axis, the values, and any errors"
                                           : text("takes only the axis, beside ", settings.spelled("scans")));
    }

    void add(const std::string &path, Curves &curves, Warnings &warnings)
    {
        NumberTable table = read_number_table(path, block_);
        std::vector<std::size_t> chosen;
        chosen.reserve(columns_.size());
        for (const std::string &word : columns_) chosen.push_back(column_named(settings_, "columns", table, word));
        const std::map<std::size_t, std::string> fluxes = may_be_flux_ ? strip_flux_units(table) : decltype(fluxes)();
        if (chosen.empty() && scans_.empty() && fluxes.size() > 1) chosen = plain_flux_columns(table);
        const std::size_t places = chosen.empty() ? find_places(table) : chosen[0];
        if (scans_.empty()) {
            const ValueColumns used =
                chosen.empty()
                    ? find_values(table, places, quantity_,
                                  text(", choose them with ", settings_.spelled("columns"), ", or give ",
                                       settings_.spelled("scans")))
                    : ValueColumns{{table, chosen[1]},
                                   chosen.size() > 2 ? std::optional<ValueColumn>({table, chosen[2]}) : std::nullopt,
                                   {}};
            curves.all.push_back(with_values(places_in(settings_, table, places, axis_, warnings), table, used,
                                             chosen.empty(), fluxes, warnings));
            return;
        }
        const Curve like = places_in(settings_, table, places, axis_, warnings);
        for (const std::size_t column : scan_columns(table, places)) {
            const std::string &name = table.columns[column].name;
            const std::string source =
                text(table.source, ", column ", name.empty() ? text(column + 1) : text("'", name, "'"));
            curves.add(source, [&](Warnings &own) {
                curves.all.push_back(with_values(like, table, {scan_in(table, column), {}, {}}, false, fluxes, own));
                curves.all.back().source = source;
            });
        }
    }

private:
    /// Each word is "all", a column, or FIRST-LAST by their numbers, and may end in :UNIT.
    std::vector<std::size_t> scan_columns(NumberTable &table, std::size_t places) const
    {
        std::vector<std::size_t> found;
        for (const std::string &word : scans_) {
            const std::size_t colon = word.find(':');
            const std::vector<std::string> ends = split_at(word.substr(0, colon), '-');
            std::vector<std::size_t> some;
            if (lower_case(word.substr(0, colon)) == "all") {
                some = table.numeric_columns();
                std::erase(some, places);
            } else if (ends.size() == 2 && is_number(ends[0]) && is_number(ends[1])) {
                const std::size_t last = column_named(settings_, "scans", table, ends[1]);
                for (std::size_t k = column_named(settings_, "scans", table, ends[0]); k <= last; k++)
                    some.push_back(k);
            } else {
                found.push_back(column_named(settings_, "scans", table, word));
                continue;
            }
            for (const std::size_t column : some)
                if (colon != std::string::npos) give_unit(table.columns[column], word.substr(colon + 1));
            found.insert(found.end(), some.begin(), some.end());
        }
        if (found.empty() || std::ranges::count(found, places) > 0)
            table.refuse(text("its scans must be columns other than the axis; check ", settings_.spelled("scans")));
        return found;
    }

    /// A scan is often named by a time or a letter, such as "t = 2 s" or "A1", which say nothing of its quantity.
    static ValueColumn scan_in(const NumberTable &table, std::size_t index)
    {
        ValueColumn column(table, index);
        if (std::ranges::none_of(column.name.words, [](const std::string &word) { return word.size() > 3; }))
            column.quantity.reset();
        if (!column.quantity && !table.columns[index].name.ends_with(']') && !table.columns[index].name.ends_with(')'))
            column.name = ColumnName("");
        column.is_foreign = false;
        return column;
    }

    Curve with_values(Curve curve, const NumberTable &table, const ValueColumns &used, bool checks_names,
                      const std::map<std::size_t, std::string> &fluxes, Warnings &warnings)
    {
        MeasuredValues measured = read_values(curve, table, used, warnings);
        measured.is_on_another_axis = curve.is_converted;
        if (checks_names && quantity_) check_names(table, used.values, *quantity_, settings_, warnings);
        measured.rows = tidy_rows(curve, table, warnings);
        // A slit smooths light, of which an absorbance can be made.
        const bool is_smoothed = !quantity_ && measured.quantity == TRIFID_QUANTITY_OPTICAL_DEPTH && has_slit_;
        convert_measured(curve, measured, is_smoothed ? TRIFID_QUANTITY_ABSORBANCE : quantity_, settings_);
        if (const auto flux = fluxes.find(used.values.index); flux != fluxes.end())
            curve.needs_scale = "it is a star's flux", curve.flux_unit = flux->second;
        std::tie(axis_, quantity_) = std::tie(curve.axis, curve.quantity);
        return curve;
    }

    const Settings &settings_;
    std::optional<trifid_axis> axis_;
    std::optional<trifid_quantity> quantity_;
    std::vector<std::string> columns_, scans_;
    std::string block_;
    bool may_be_flux_, has_slit_;
};

} // namespace

std::vector<Curve> read_data(Settings &settings, std::optional<trifid_axis> axis,
                             std::optional<trifid_quantity> quantity, Warnings &warnings)
{
    const std::vector<Settings::Value> given = settings.take("data");
    if (given.empty()) settings.refuse("data", "is missing; name the measured spectrum");
    if (given[0].numbers) {
        settings.take("scans");
        return data_in_arrays(settings, given, axis.value_or(TRIFID_AXIS_CM1), quantity, warnings);
    }
    DataFiles files(settings, axis, quantity);
    Curves curves(warnings);
    for (const Settings::Value &value : given)
        curves.add(printable(value.words), [&](Warnings &own) { files.add(value.words, curves, own); });
    return curves.finish();
}

} // namespace trifid
