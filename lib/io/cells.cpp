// The cells of one row of delimited text, and what each is.
#include "io/cells.hpp"

#include <algorithm>
#include <utility>

#include "io/numbers.hpp"
#include "io/unit.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

/// Such as "1 234,5".
bool has_spaced_thousands(std::string_view cell)
{
    const std::vector<std::string> groups = split_words(cell.substr(0, cell.find_first_of(".,")), " ");
    const auto is_group = [](const std::string &group) {
        return group.size() == 3 && std::ranges::all_of(group, is_digit);
    };
    return groups.size() > 1 && groups[0].size() <= (cell.starts_with('-') ? 4U : 3U) && is_digit(groups[0].back()) &&
           std::all_of(groups.begin() + 1, groups.end(), is_group) &&
           std::cmp_equal(std::ranges::count(cell, ' ') + 1, groups.size());
}

/// Whether blanks part it into numbers, so that what was taken for the separator is not.
bool is_several_numbers(const std::string &cell)
{
    const std::vector<std::string> parts = split_words(cell, " \t");
    return parts.size() > 1 && !std::isnan(number_in_cell(parts[0])) &&
           (!std::isnan(number_in_cell(parts[1])) || is_gap(parts[1]));
}

} // namespace

Cells split_cells(std::string_view row, char separator)
{
    Cells cells(1);
    bool quoted = false;
    for (const char letter : row) {
        const char kind = letter == '|' ? ';' : letter == '\t' && separator == ' ' ? ' ' : letter;
        if (letter == '"')
            quoted = !quoted;
        else if (quoted || kind != separator)
            cells.back() += letter;
        else if (separator != ' ' || !cells.back().empty())
            cells.emplace_back();
    }
    for (std::string &cell : cells) cell = std::string(trimmed(cell));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

char separator_of(std::string_view row)
{
    for (const char separator : {';', '\t', ',', ' '}) {
        const Cells cells = split_cells(row, separator);
        const auto is_sound = [&](const std::string &cell) {
            return separator == ';' || !is_several_numbers(cell) || (separator == '\t' && has_spaced_thousands(cell)) ||
                   (row.find('"' + cell + '"') != std::string_view::npos);
        };
        const bool is_ended = separator != ' ' && row.ends_with(separator) && row.find_first_of(".,") != row.size() - 1;
        if ((cells.size() > 1 || is_ended) && std::ranges::any_of(cells, is_numeric) &&
            std::ranges::all_of(cells, is_sound))
            return separator;
    }
    return '\0';
}

std::size_t comment_start(std::string_view row)
{
    bool quoted = false;
    for (std::size_t at = 0; at < row.size(); at++) {
        quoted = quoted != (row[at] == '"');
        if (row[at] != '#' || quoted) continue;
        const std::string_view rest = row.substr(at);
        if (!is_among(rest.substr(0, rest.find_first_of(" \t,;|")), " #N/A #DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL! "))
            return at;
    }
    return row.size();
}

bool is_gap(std::string_view cell)
{
    return cell.empty() ||
           (cell.size() < 6 && is_among(lower_case(cell), " nan -nan na n/a #n/a null none - -- --- ? "));
}

double number_in_cell(std::string_view cell)
{
    std::string plain(cell);
    if (plain.find(' ') != std::string::npos && has_spaced_thousands(plain)) std::erase(plain, ' ');
    std::ranges::replace(plain, ',', '.');
    // Fortran leaves the E out of an exponent only if that has three digits. Any other sign is a date's or a range's.
    const std::size_t sign = plain.find_last_of("+-");
    if (sign != std::string::npos && sign > 0 && !is_letter(plain[sign - 1]) &&
        (sign + 4 != plain.size() || plain.find('.') == std::string::npos))
        return NAN;
    return parse_number(plain);
}

bool is_numeric(std::string_view cell)
{
    if (!std::isnan(number_in_cell(cell))) return true;
    std::string plain(cell);
    std::ranges::replace(plain, ',', '.');
    const std::optional<Measure> measure = parse_measure(plain);
    if (!measure || measure->unit.empty() || is_digit(measure->unit[0]) || measure->unit[0] == '/' ||
        measure->unit == "-")
        return false;
    const std::optional<Unit> unit = parse_unit(measure->unit);
    return unit && unit->dimension < Dimension::arbitrary;
}

} // namespace trifid
