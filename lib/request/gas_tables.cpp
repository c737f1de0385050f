// What the columns of a table of layers, or of vibrational populations, mean.
#include "request/gas_tables.hpp"

#include <numeric>

#include "io/column_name.hpp"

namespace trifid {
namespace {

constexpr std::string_view fraction_words = " x mole mol molar fraction fractions vmr volume mixing ratio of ";

} // namespace

LayerMeaning layer_meaning(std::vector<std::string> words)
{
    const auto take = [&](std::string_view list) {
        return std::erase_if(words, [&](const std::string &word) { return is_among(lower_case(word), list); }) > 0;
    };
    const auto of = [&](std::string_view setting, const Unit &unit) {
        take(" total mean average gas ");
        return LayerMeaning{setting, unit, {}, words};
    };
    const bool is_of_layer = take(" layer layers ");
    if (is_of_layer && (words.empty() || take(" number no nr id "))) return {};
    if (is_of_layer && take(" height depth ")) return of("path-length", units::centimetre);
    const bool is_temperature = take(" t temp temperature ");
    for (const char *mode : {"tvib1", "tvib2", "tvib3"})
        if (take(text(" ", mode, " "))) return of(mode, units::kelvin);
    if (take(" tvib tv ") || (is_temperature && take(" vib vibrational v "))) return of("tvib", units::kelvin);
    if (take(" trot tr ") || (is_temperature && take(" rot rotational r "))) return of("trot", units::kelvin);
    if (take(" tgas ") || is_temperature) return of("temperature", units::kelvin);
    if (take(" p pres press pressure ")) return of("pressure", units::atmosphere);
    if (take(" l length thickness dz ds path pathlength path-length ")) return of("path-length", units::centimetre);
    if (take(" z alt altitude height hght hgt ")) return {"altitude"};
    if (words.empty() || take(" index id level ")) return {};
    if (take(" n density ")) return {"density"};
    take(fraction_words);
    take(" mole-fraction air-fraction ");
    if (words.empty()) return {"mole-fraction"};
    return {"mole-fraction", units::one, words[0], {words.begin() + 1, words.end()}};
}

namespace {

bool counts_up(const std::vector<double> &values)
{
    return std::ranges::adjacent_find(values, [](double a, double b) { return b != a + 1; }) == values.end() &&
           (values[0] == 0 || values[0] == 1);
}

std::vector<double> whole_column(const NumberTable &table, std::size_t column, const Unit &unit, const Unit &wanted)
{
    std::vector<double> values = table.numbers(column, unit, wanted);
    for (std::size_t row = 0; row < values.size(); row++)
        if (std::isnan(values[row])) table.refuse(row, text("column ", column + 1, " has no value; fill it in"));
    return values;
}

LayerColumn layer_column(const NumberTable &table, std::size_t k, const ColumnName &name, const LayerMeaning &meaning)
{
    const std::string &label = table.columns[k].name;
    if (!meaning.unknown.empty() ||
        (!name.unit_words.empty() && (!name.unit || name.unit->dimension != meaning.unit.dimension)))
        table.refuse(text("column '", label, "' is not understood; name it as T [K], p [bar], length [m] or CO [ppm]"));
    LayerColumn column = {meaning.setting, meaning.gas,
                          whole_column(table, k, name.unit.value_or(meaning.unit), meaning.unit)};
    for (std::size_t row = 0; row < table.rows(); row++)
        if (const double value = column.values[row]; value < 0 || (meaning.setting == "mole-fraction" && value > 1) ||
                                                     (meaning.unit.dimension == Dimension::temperature && value == 0))
            table.refuse(row, text("column ", k + 1, label.empty() ? "" : ", '" + label + "',", " has ",
                                   table.columns[k].words.contains(row) ? table.columns[k].words.at(row)
                                                                        : text(table.columns[k].values[row]),
                                   ", which is not possible; correct it, or give its unit in the column's name"));
    return column;
}

} // namespace

std::vector<LayerColumn> layer_columns(const NumberTable &table, bool has_length)
{
    const std::vector<std::string> usual = {"T", "p", "x", "length"};
    if (!table.has_names() && (table.columns.size() != usual.size() || !split_words(table.title, "\n").empty()) &&
        (table.columns.size() != usual.size() ||
         ColumnName(split_words(table.title, "\n").back()).says(" t p x temperature pressure length ")))
        table.refuse(text("its ", table.columns.size(),
                          " columns have no names, so they must be four: T, p, x and length; "
                          "name each in a row above the numbers, and write no decimal commas between commas"));
    std::vector<LayerColumn> columns;
    std::map<std::string_view, std::string> unused;
    for (std::size_t k = 0; k < table.columns.size(); k++) {
        const NumberColumn &column = table.columns[k];
        const ColumnName name(table.has_names() ? column.name : usual[k]);
        const LayerMeaning meaning = layer_meaning(name.words);
        const bool is_remark =
            column.is_text && (meaning.setting.empty() || !meaning.gas.empty()) &&
            std::ranges::none_of(column.words, [](const auto &cell) { return parse_measure(cell.second).has_value(); });
        const bool is_empty =
            column.words.empty() && std::ranges::all_of(column.values, [](double value) { return std::isnan(value); });
        if (is_remark || (is_empty && !meaning.gas.empty() && !is_digit(meaning.gas.back()) && meaning.gas.size() > 3))
            continue;
        if (meaning.setting.empty() && name.words.empty() && !counts_up(column.values))
            table.refuse(text("column ", k + 1,
                              column.name.empty() ? " has no name" : ", '" + column.name + "', names no quantity",
                              "; give it one, such as T [K]"));
        if (meaning.setting.empty() || (meaning.setting == "density" && counts_up(column.values))) continue;
        if (meaning.setting == "altitude" || meaning.setting == "density") {
            unused[meaning.setting] = column.name;
            continue;
        }
        for (const LayerColumn &other : columns)
            if (other.setting == meaning.setting && lower_case(other.gas) == lower_case(meaning.gas))
                table.refuse(text("column '", column.name, "' repeats another; remove one"));
        columns.push_back(layer_column(table, k, name, meaning));
    }
    const auto has = [&](std::string_view setting) {
        return std::ranges::count(columns, setting, &LayerColumn::setting) > 0;
    };
    if (unused.contains("altitude") && !has("path-length") && !has_length)
        table.refuse(text("column '", unused["altitude"],
                          "' says where each layer is, and not how thick; add a column of lengths"));
    if (unused.contains("density") && !has("pressure"))
        table.refuse(text("column '", unused["density"], "' is not read; give a column of pressures"));
    if (columns.empty()) table.refuse("no column is of T, p, a mole fraction or a length; name them in a row above");
    return columns;
}

std::vector<trifid_population> populations_in(const NumberTable &table, int molecule)
{
    std::vector<std::size_t> order = table.numeric_columns();
    const std::size_t count = order.size(), first = count == 3 || count == 7 ? 1 : 0;
    if (count - first != 2 && count - first != 6)
        table.refuse(text("it has ", count,
                          " columns; give v, or v1, v2, l2, v3 and r, and then the fraction, with the "
                          "isotopologue first or not at all"));
    const auto rank = [&](std::size_t k) {
        constexpr std::string_view names[] = {
            " iso isotopologue isotope ",         " v v1 level vib ", " v2 ", " l l2 ", " v3 ", " r ",
            " fraction population pop share f n "};
        const ColumnName name(table.columns[k].name, names[6]);
        for (std::size_t at = std::size(names); at-- > 0;)
            if (std::ranges::any_of(name.words,
                                    [&](const std::string &word) { return is_among(lower_case(word), names[at]); }))
                return static_cast<int>(at);
        return -1;
    };
    if (std::ranges::count(order, -1, rank) == 0) std::ranges::stable_sort(order, {}, rank);
    const ColumnName last(table.columns[order.back()].name, " fraction ");
    if (!last.unit_words.empty() && (!last.unit || last.unit->dimension != Dimension::number))
        table.refuse(text("column '", table.columns[order.back()].name,
                          "' is not a share of the molecules; give fractions, or %"));
    if (first == 1 && rank(order[0]) > 0)
        table.refuse(text("column '", table.columns[order[0]].name,
                          "' is where the isotopologue belongs; give only that, the level and its fraction"));
    std::vector<trifid_population> populations;
    for (const double fraction : whole_column(table, order.back(), last.unit.value_or(units::one), units::one))
        populations.push_back({molecule, 0, {}, fraction});
    for (std::size_t k = 0; k + 1 < count; k++) {
        const std::vector<double> numbers = whole_column(table, order[k], {}, {});
        for (std::size_t row = 0; row < numbers.size(); row++) {
            if (numbers[row] != std::floor(numbers[row]) || numbers[row] < 0 || numbers[row] > 999)
                table.refuse(row, text("column ", order[k] + 1, " is not a small whole number; put the fraction last"));
            if (!(populations[row].fraction >= 0 && populations[row].fraction <= 1))
                table.refuse(row, "the fraction is not from 0 to 1; divide it by the isotopologue's total");
            (k < first ? populations[row].isotopologue : populations[row].quanta[k - first]) =
                static_cast<int>(numbers[row]);
        }
    }
    return populations;
}

} // namespace trifid
