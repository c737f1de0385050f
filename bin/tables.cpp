// Gives meaning to the columns of users' tables: measured spectra, points, slits, layers and populations.
#include "bin/tables.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bin/command.hpp"
#include "bin/terminal.hpp"
#include "bin/units.hpp"

namespace cli {
namespace {

using Words = std::vector<std::string>;

/// The words of a column's name, such as "p" and "bar" of "p [bar]". Degree and micro signs become nothing and "u".
Words words_of(std::string name)
{
    for (const auto &[sign, plain] : {std::pair("\\xC2\\xB0", ""),
                                      {"\\xB0", ""},
                                      {"\\xC2\\xB5", "u"},
                                      {"\\xCE\\xBC", "u"},
                                      {"\\xB5", "u"},
                                      {"\\xC3\\x85", "angstrom"},
                                      {"%", " %"}})
        if (const std::size_t at = lower_case(name).find(lower_case(sign)); at != std::string::npos)
            name.replace(at, std::string(sign).size(), plain);
    std::ranges::replace_if(
        name, [](char letter) { return std::string_view("_()[]/:,.*").find(letter) != std::string::npos; }, ' ');
    Words words = split(name, ' ');
    std::erase(words, "");
    return words;
}

bool is_any(const std::string &word, std::initializer_list<const char *> choices)
{
    return std::ranges::count(choices, lower_case(word)) > 0;
}

bool says(const trifid_column &column, std::initializer_list<const char *> choices)
{
    return std::ranges::any_of(words_of(column.name), [&](const std::string &word) { return is_any(word, choices); });
}

/// With what brings the column's numbers to that axis's unit.
std::pair<std::optional<trifid_axis>, double> axis_of(const trifid_column &column)
{
    const bool in_air = says(column, {"air"});
    const trifid_axis nanometres = in_air ? TRIFID_AXIS_NM_AIR : TRIFID_AXIS_NM;
    if (says(column, {"nm", "nanometers", "nanometres"})) return {nanometres, 1};
    if (says(column, {"angstrom", "angstroms", "aa"})) return {nanometres, 0.1};
    if (says(column, {"um", "micron", "microns"})) return {in_air ? TRIFID_AXIS_UM_AIR : TRIFID_AXIS_UM, 1};
    if (says(column, {"m-1", "m^-1"})) return {TRIFID_AXIS_CM1, 0.01};
    if (says(column, {"cm-1", "cm^-1", "wavenumber", "wavenumbers"})) return {TRIFID_AXIS_CM1, 1};
    return {std::nullopt, 1};
}

bool is_in_percent(const trifid_column &column)
{
    return says(column, {"%", "%t", "percent"});
}

class File {
public:
    explicit File(const std::string &path) : path_(path), table_(path), columns(table_.columns()) {}

    [[nodiscard]] std::size_t rows() const { return columns[0].row_count; }
    [[noreturn]] void refuse(const std::string &problem) const { throw std::runtime_error(path_ + ": " + problem); }
    [[noreturn]] void refuse(std::size_t row, const std::string &problem) const
    {
        throw std::runtime_error(path_ + ":" + std::to_string(columns[0].lines[row]) + ": " + problem);
    }

    [[nodiscard]] double whole_value(std::size_t column, std::size_t row) const
    {
        if (std::isnan(columns[column].values[row]))
            refuse(row, "column " + std::to_string(column + 1) + " has no value; fill it in");
        return columns[column].values[row];
    }

    /// Of these columns, the first of which has the places.
    [[nodiscard]] Curve curve(const std::vector<trifid_column> &used) const
    {
        std::vector<std::size_t> kept;
        for (std::size_t row = 0; row < rows(); row++)
            if (std::ranges::none_of(used, [&](const trifid_column &column) { return std::isnan(column.values[row]); }))
                kept.push_back(row);
        if (kept.empty()) refuse("every row has a gap; check which columns are meant");
        if (kept.size() < rows())
            print_warnings(
                {path_ + ": " + std::to_string(rows() - kept.size()) + " rows have a gap, and are left out"});
        std::ranges::stable_sort(kept, {}, [&](std::size_t row) { return used[0].values[row]; });
        const auto [axis, unit] = axis_of(used[0]);
        Curve made = {{}, {}, {}, axis, says(used[0], {"wavelength", "wavelengths", "lambda"})};
        if (used.size() > 1) made.value_words = words_of(used[1].name);
        const double scale = used.size() > 1 && is_in_percent(used[1]) ? 0.01 : 1;
        if (used.size() > 2 && is_in_percent(used[2]) && scale == 1)
            refuse("its errors are in percent and its values are not, so they may or may not be relative; give the "
                   "errors in the values' unit");
        for (const std::size_t row : kept) {
            made.places.push_back(unit * used[0].values[row]);
            if (used.size() > 1) made.values.push_back(scale * used[1].values[row]);
            if (used.size() > 2) made.errors.push_back(scale * used[2].values[row]);
            if (used.size() > 2 && !(made.errors.back() > 0))
                refuse(row, "the third column is taken for errors, and this one is not positive; correct it, or name "
                            "the columns to use");
        }
        return made;
    }

private:
    std::string path_;
    trifid::Table table_;

public:
    std::vector<trifid_column> columns;
};

using Convert = double (*)(const std::string &, const char *);

/// What one column of a table of layers sets: a member, a gas's mole fraction, or nothing.
struct Meaning {
    double trifid::Layer::*member = nullptr;
    std::optional<std::string> gas = {}; ///< empty for the only one
    Convert convert = fraction;
    std::string unit = {};
};

Meaning meaning_of(Words words)
{
    const auto take = [&](std::initializer_list<const char *> choices) {
        const bool is_found = !words.empty() && is_any(words[0], choices);
        if (is_found) words.erase(words.begin());
        return is_found;
    };
    const auto of = [&](double trifid::Layer::*member, Convert convert) {
        return Meaning{member, {}, convert, words.empty() ? "" : words.back()};
    };
    const bool is_of_layer = take({"layer"});
    if (is_of_layer && take({"number", "no", "nr", "id"})) return {};
    if (is_of_layer && take({"height", "depth"})) return of(&trifid::Layer::length_cm, centimetres);
    if (take({"tvib"})) return of(&trifid::Layer::vibrational_k, kelvin);
    if (take({"trot"})) return of(&trifid::Layer::rotational_k, kelvin);
    if (take({"t", "temp", "temperature"}))
        return of(take({"vib"})   ? &trifid::Layer::vibrational_k
                  : take({"rot"}) ? &trifid::Layer::rotational_k
                                  : &trifid::Layer::temperature_k,
                  kelvin);
    if (take({"p", "pressure"})) return of(&trifid::Layer::pressure_atm, atmospheres);
    if (const bool is_path = take({"path"}); take({"l", "length", "thickness", "dz", "ds"}) || is_path)
        return of(&trifid::Layer::length_cm, centimetres);
    if (words.empty() || take({"z", "altitude", "height", "index", "n"})) return {};
    std::erase_if(words, [](const std::string &word) {
        return is_any(word, {"x", "mole", "mol", "fraction", "vmr", "volume", "mixing", "ratio", "-"});
    });
    Meaning meaning = {nullptr, ""};
    if (!words.empty() && is_any(words.back(), {"%", "ppm", "ppb", "ppmv", "ppbv"})) {
        meaning.unit = lower_case(words.back()).substr(0, 3);
        words.pop_back();
    }
    if (!words.empty()) meaning.gas = words[0];
    if (words.size() > 1) meaning.unit = words[1]; // which `convert` will refuse
    return meaning;
}

std::vector<Meaning> meanings_of(const File &file)
{
    const bool has_names =
        std::ranges::any_of(file.columns, [](const trifid_column &column) { return *column.name != '\0'; });
    const Words usual = {"T", "p", "x", "length"};
    if (!has_names && file.columns.size() != usual.size())
        file.refuse("its columns have no names, so they must be four: T, p, x and length; name each in a row above the "
                    "numbers");
    std::vector<Meaning> meanings;
    for (std::size_t k = 0; k < file.columns.size(); k++) {
        const Meaning meaning = meaning_of(words_of(has_names ? file.columns[k].name : usual[k]));
        for (const Meaning &other : meanings)
            if ((meaning.member != nullptr || meaning.gas) && other.member == meaning.member &&
                other.gas == meaning.gas)
                file.refuse(std::string("column '") + file.columns[k].name + "' repeats another; remove one");
        if (meaning.gas == "K")
            file.refuse("a row of units seems to stand for the names; put each in brackets, such as [K]");
        meanings.push_back(meaning);
    }
    if (std::ranges::count(meanings, &trifid::Layer::length_cm, &Meaning::member) == 0)
        for (const trifid_column &column : file.columns)
            if (says(column, {"z", "altitude", "height"}))
                print_warnings({std::string("column '") + column.name +
                                "' is not used, and each layer has the --path-length; add a column of lengths"});
    return meanings;
}

} // namespace

Curve read_curve(const std::string &path, std::vector<int> columns)
{
    const File file(path);
    const auto count = static_cast<int>(file.columns.size());
    if (columns.empty()) {
        const bool has_errors =
            count == 3 &&
            (*file.columns[2].name == '\0' ||
             says(file.columns[2], {"error", "errors", "err", "sigma", "std", "sd", "uncertainty", "noise"}));
        if (count != 2 && !has_errors)
            file.refuse(
                "it has " + std::to_string(count) + (count == 1 ? " column" : " columns") +
                ", where places, values and perhaps errors are expected; keep those, or name a fit's with --columns");
        columns.resize(file.columns.size());
        std::iota(columns.begin(), columns.end(), 1);
    }
    std::vector<trifid_column> used;
    for (const int column : columns) {
        if (column < 1 || column > count)
            file.refuse("it has no column " + std::to_string(column) + "; count them from 1 to " +
                        std::to_string(count));
        used.push_back(file.columns[static_cast<std::size_t>(column - 1)]);
    }
    return file.curve(used);
}

Curve read_points(const std::string &path)
{
    const File file(path);
    const auto is_whole = [&](const trifid_column &column) {
        return std::all_of(column.values, column.values + file.rows(),
                           [](double value) { return !(value > std::floor(value)); });
    };
    if (file.columns.size() == 2 && *file.columns[0].name == '\0' && std::ranges::all_of(file.columns, is_whole))
        file.refuse("it has two columns of whole numbers, or one with decimal commas; write full stops, or name the "
                    "columns in a row above");
    return file.curve({file.columns[0]});
}

LayerTable read_layers(const std::string &path, const trifid::Layer &usual, const std::vector<std::string> &gases)
{
    const File file(path);
    const std::vector<Meaning> meanings = meanings_of(file);
    LayerTable table = {trifid::Sight(file.rows(), usual), gases};
    for (std::size_t k = 0; k < meanings.size(); k++) {
        const Meaning &meaning = meanings[k];
        const std::string column = std::string("the unit of column '") + file.columns[k].name + "'";
        if (meaning.member == nullptr && !meaning.gas) continue;
        double zero = 0, unit = 1;
        try {
            zero = meaning.convert("0" + meaning.unit, column.c_str());
            unit = meaning.convert("1" + meaning.unit, column.c_str()) - zero;
        } catch (const Misuse &fault) {
            file.refuse(fault.what());
        }
        std::size_t gas = 0;
        if (meaning.gas && meaning.gas->empty() &&
            (gases.size() > 1 ||
             std::ranges::count_if(meanings, [](const Meaning &one) { return one.gas.has_value(); }) > 1))
            file.refuse(
                std::string("column '") + file.columns[k].name +
                "' is of no one gas, beside others that are or that are not understood; name each by its formula");
        if (meaning.gas && !meaning.gas->empty()) {
            gas = static_cast<std::size_t>(std::ranges::find(table.gases, lower_case(*meaning.gas), lower_case) -
                                           table.gases.begin());
            if (gas == table.gases.size()) table.gases.push_back(*meaning.gas);
        }
        for (std::size_t row = 0; row < file.rows(); row++) {
            trifid::Layer &layer = table.layers[row];
            layer.mole_fractions.resize(std::max(layer.mole_fractions.size(), gas + 1));
            const double value = zero + unit * file.whole_value(k, row);
            if (value < 0 || (meaning.gas && value > 1) || (meaning.convert == kelvin && value == 0))
                file.refuse(row, "column " + std::to_string(k + 1) + " has " +
                                     significant(file.columns[k].values[row], 6) +
                                     ", which is not possible; correct it, or give its unit in the column's name");
            (meaning.gas ? layer.mole_fractions[gas] : layer.*meaning.member) = value;
        }
    }
    return table;
}

std::vector<trifid_population> read_populations(const std::string &path, int molecule)
{
    const File file(path);
    const std::size_t count = file.columns.size(), first = count == 3 || count == 7 ? 1 : 0;
    if (count - first != 2 && count - first != 6)
        file.refuse("it has " + std::to_string(count) +
                    " columns; give v, or v1, v2, l2, v3 and r, and then the fraction, with the isotopologue first or "
                    "not at all");
    std::vector<trifid_population> populations;
    for (std::size_t row = 0; row < file.rows(); row++) {
        trifid_population one = {molecule, 0, {}, file.whole_value(count - 1, row)};
        if (!(one.fraction >= 0 && one.fraction <= 1))
            file.refuse(row, "the fraction is not from 0 to 1; divide it by the isotopologue's total");
        for (std::size_t k = 0; k + 1 < count; k++) {
            const double number = file.whole_value(k, row);
            if (number != std::floor(number) || number < 0 || number > 999)
                file.refuse(row,
                            "column " + std::to_string(k + 1) + " is not a small whole number; put the fraction last");
            (k < first ? one.isotopologue : one.quanta[k - first]) = static_cast<int>(number);
        }
        populations.push_back(one);
    }
    return populations;
}

} // namespace cli
