// Reads a table with blanks, tabs, commas or semicolons between its cells, under any titles.
#include <cmath>
#include <utility>

#include "io/cells.hpp"
#include "io/column_name.hpp"
#include "io/number_table.hpp"
#include "io/text_file.hpp"
#include "io/unicode.hpp"
#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_columns = 20'000, most_cells = 100'000'000, sampled_rows = 1000, most_titles = 200;

template <class Value> Value commonest(const std::map<Value, std::size_t> &counts, Value otherwise)
{
    std::size_t most = 0;
    for (const auto &[value, count] : counts)
        if (count >= most) std::tie(otherwise, most) = std::pair(value, count);
    return otherwise;
}

/// Of words between blanks. What is in brackets, and perhaps any unit, belongs to the word before it.
Cells joined_to_units(const Cells &words, bool with_bare_units)
{
    Cells names;
    std::ptrdiff_t depth = 0;
    bool has_unit = true;
    for (const std::string &word : words) {
        const bool is_unit = word.find_first_of("([/") == 0 || (with_bare_units && !has_unit && is_unit_cell(word));
        has_unit = !names.empty() && (depth > 0 || is_unit);
        if (has_unit)
            names.back() += " " + word;
        else
            names.push_back(word);
        has_unit = has_unit || is_unit_cell(word);
        depth += std::ranges::count(word, '(') + std::ranges::count(word, '[') - std::ranges::count(word, ')') -
                 std::ranges::count(word, ']');
    }
    return names;
}

/// Such as "1,013", and not "0,013" or "2100,125".
bool may_have_thousands_comma(std::string_view cell)
{
    const std::size_t first = cell.find_first_not_of("+-"), comma = cell.find(',');
    const std::size_t end = std::min(cell.find_first_not_of("0123456789", comma + 1), cell.size());
    return cell[first] != '0' && comma > first && comma <= first + 3 && end == comma + 4 &&
           cell.substr(end).find_first_of("eEdD") != 0;
}

class DelimitedParser {
public:
    DelimitedParser(std::string_view contents, const std::string &source) : table_{source, {}, {}}
    {
        for (std::size_t line = 1; !contents.empty(); line++) {
            const std::string_view whole = take_line(contents), words = whole.substr(0, comment_start(whole));
            const bool is_comment = words.find_first_not_of(" \t\x1A") == std::string_view::npos;
            const std::string_view kept = is_comment ? whole.substr(std::min(words.size() + 1, whole.size())) : words;
            if (kept.find_first_not_of(" \t\x1A-=#,;|:`\"") != std::string_view::npos)
                rows_.push_back({line, with_plain_signs(kept), is_comment});
        }
        while (!rows_.empty() && (rows_.back().is_comment || std::ranges::none_of(rows_.back().words, is_digit)))
            rows_.pop_back(); // such as "END"
        drop_footer();
    }

    NumberTable parse()
    {
        find_layout();
        const std::size_t first = first_of_data();
        find_names(first);
        if (table_.columns.size() * rows_.size() > most_cells)
            refuse(rows_[first], text("a table may have ", most_cells, " cells; thin it"));
        for (const Row &row : std::span(rows_).subspan(first))
            if (!row.is_comment) add(row);
        if (separator_ == ',' && is_numeric_.size() > 2 && !has_point_ && !table_.has_names())
            refuse(rows_[first],
                   "the file has only whole numbers between commas, which may be decimal commas; separate "
                   "its columns with semicolons or tabs, or name them in a row above");
        if (doubtful_comma_ && !has_decimal_comma_ && separator_ != ';')
            refuse(*doubtful_comma_, "a comma before three digits may mark thousands or decimals; write numbers with "
                                     "no thousands separators, and with full stops");
        for (NumberColumn &column : std::span(table_.columns).subspan(is_numeric_.size()))
            column.is_text = !column.words.empty() && std::ranges::none_of(column.words, [](const auto &cell) {
                return is_numeric(cell.second);
            }) && std::ranges::all_of(column.values, [](double value) { return std::isnan(value); });
        std::erase_if(table_.columns, [](const NumberColumn &column) {
            return column.name.empty() && column.words.empty() &&
                   std::ranges::all_of(column.values, [](double value) { return std::isnan(value); });
        });
        return std::move(table_);
    }

private:
    struct Row {
        std::size_t line;
        std::string words;
        bool is_comment;
    };

    [[noreturn]] void refuse(const Row &row, const std::string &problem) const
    {
        throw Error(TRIFID_ERROR_FORMAT, text(table_.source, ":", row.line, ": ", problem));
    }

    [[noreturn]] void refuse_numberless() const
    {
        throw Error(TRIFID_ERROR_FORMAT,
                    text(table_.source, " has no rows of numbers; check that it is the right file"));
    }

    /// Instruments write their settings beneath the numbers, after an empty line.
    void drop_footer()
    {
        const auto first_cell = [&](std::size_t at) {
            return rows_[at].words.substr(
                0, rows_[at].words.find_first_of(" \t,;", rows_[at].words.find_first_not_of(" \t")));
        };
        std::size_t end = rows_.size();
        while (end > 0 && is_letter(rows_[end - 1].words[0]) && !is_gap(first_cell(end - 1))) end--;
        if (end > 1 && end < rows_.size() && rows_[end].line > rows_[end - 1].line + 1 &&
            is_numeric(trimmed(first_cell(end - 1))) && is_numeric(trimmed(first_cell(end - 2))))
            rows_.resize(end);
    }

    /// With `count` of them if tabs line the columns up.
    [[nodiscard]] Cells cells_of(const Row &row, std::size_t count) const
    {
        Cells cells = split_cells(row.words, separator_);
        if (separator_ == '\t' && cells.size() > count) std::erase(cells, "");
        return cells;
    }

    /// From the last row up, less those that hold no number.
    [[nodiscard]] std::vector<const Row *> sample() const
    {
        std::vector<const Row *> rows;
        const std::size_t stride = rows_.size() / sampled_rows + 1;
        for (std::size_t left = rows_.size(), skip = 0; left-- > 0;) {
            if (rows_[left].is_comment || skip++ % stride != 0) continue;
            const char separator = separator_of(rows_[left].words);
            if (separator != '\0' || std::ranges::any_of(split_cells(rows_[left].words, ';'), is_numeric))
                rows.push_back(&rows_[left]);
        }
        return rows;
    }

    /// Most rows decide it, so that a row with a gap is not read in another way. The last ones count double, since
    /// titles may outnumber a short table.
    void find_layout()
    {
        const std::vector<const Row *> rows = sample();
        if (rows.empty()) refuse_numberless();
        const auto weight = [&](std::size_t at) { return std::size_t{2 * at < rows.size() ? 2U : 1U}; };
        std::map<char, std::size_t> separators;
        for (std::size_t at = 0; at < rows.size(); at++) separators[separator_of(rows[at]->words)] += weight(at);
        const std::size_t lone = std::exchange(separators['\0'], 0);
        if (separators[' '] > separators['\t'] / 4) separators[' '] += std::exchange(separators['\t'], 0);
        separator_ = commonest(separators, ' ');
        if (separators[separator_] < lone) separator_ = ';';
        std::map<std::size_t, std::size_t> counts, filled;
        for (std::size_t at = 0; at < rows.size(); at++) {
            counts[cells_of(*rows[at], SIZE_MAX).size()] += weight(at);
            filled[cells_of(*rows[at], 0).size()] += weight(at);
        }
        if (separator_ == '\t' && filled.size() <= counts.size() && !has_same_gaps(rows)) counts = filled;
        if (counts.size() > 1 && separators[separator_] >= lone) counts.erase(1);
        const std::size_t count = commonest<std::size_t>(counts, 1);
        if (count > most_columns)
            refuse(*rows[0], text("a table may have ", most_columns, " columns; give each point a row"));
        std::vector<std::ptrdiff_t> lead(count);
        for (std::size_t at = 0; at < rows.size(); at++) {
            const Cells cells = cells_of(*rows[at], count);
            for (std::size_t k = 0; k < std::min(count, cells.size()); k++)
                if (!is_gap(cells[k])) lead[k] += (is_numeric(cells[k]) ? 2 : -1) * static_cast<int>(weight(at));
        }
        for (const std::ptrdiff_t votes : lead) {
            is_numeric_.push_back(votes > 0);
            table_.columns.push_back({"", {}, {}, votes < 0});
        }
    }

    /// Whether every row's empty cells lie between the same others, as an empty column's do.
    [[nodiscard]] bool has_same_gaps(std::span<const Row *const> rows) const
    {
        const Cells last = cells_of(*rows[0], SIZE_MAX);
        const auto is_empty = [](const std::string &cell) { return cell.empty(); };
        return !last[0].empty() && std::ranges::all_of(rows, [&](const Row *row) {
            return std::ranges::equal(cells_of(*row, SIZE_MAX), last, {}, is_empty, is_empty);
        }) && std::ranges::any_of(rows_, [&](const Row &row) {
            const Cells cells = cells_of(row, SIZE_MAX);
            return cells.size() >= last.size() && std::ranges::none_of(cells, is_empty);
        });
    }

    /// What a row has in the columns of numbers.
    struct Census {
        std::size_t numbers = 0, gaps = 0, words = 0, units = 0;
        bool has_garbled_number = false, is_whole = false;
    };

    [[nodiscard]] Census census(const Row &row) const
    {
        Cells cells = cells_of(row, is_numeric_.size());
        Census found = {.is_whole = cells.size() >= is_numeric_.size()};
        cells.resize(is_numeric_.size());
        for (std::size_t k = 0; k < cells.size() && !row.is_comment; k++) {
            if (!is_numeric_[k]) continue;
            const std::string &cell = cells[k];
            const bool is_infinite = is_among(lower_case(cell), " inf -inf +inf infinity -infinity ");
            const bool is_word = !is_gap(cell) && !is_numeric(cell) && !is_infinite,
                       is_unit = is_word && is_unit_cell(cell);
            (is_unit ? found.units : is_word ? found.words : is_gap(cell) ? found.gaps : found.numbers)++;
            const std::size_t digit = cell.find_first_of("0123456789"), point = cell.find_first_of(".,", digit);
            const bool has_decimals =
                point != std::string::npos && point + 1 < cell.size() && is_digit(cell[point + 1]);
            if (is_word && !is_unit &&
                (found.numbers > 0 || cell[0] == '#' || has_decimals || is_digit(cell[0]) ||
                 (digit != std::string::npos && std::ranges::none_of(cell, is_letter))))
                found.has_garbled_number = true;
        }
        return found;
    }

    /// A row with a gap or a garbled number is data too, and so is any that has a number and follows the names.
    [[nodiscard]] std::size_t first_of_data() const
    {
        std::size_t first = 0;
        for (; first < rows_.size(); first++)
            if (const Census row = census(rows_[first]); row.numbers > 0 && row.words + row.units == 0 &&
                                                         (row.gaps == 0 || row.is_whole || first + 1 == rows_.size()))
                break;
        if (first == rows_.size()) first = rows_.size() - 1;
        for (; first > 0; first--) {
            const Census row = census(rows_[first - 1]);
            const bool is_adjacent = rows_[first - 1].line + 1 == rows_[first].line;
            if (row.numbers == 0 || row.units > 0 || !is_adjacent) break;
            const Census above = first > 1 ? census(rows_[first - 2]) : Census();
            const bool is_named = first > 1 && above.is_whole && rows_[first - 2].line + 1 == rows_[first - 1].line &&
                                  (above.numbers == 0 ? above.words + above.units > 1 || rows_[first - 2].is_comment
                                                      : above.has_garbled_number);
            if (row.words > 0 && !(row.is_whole && (row.has_garbled_number || is_named))) break;
        }
        return first;
    }

    /// None unless there is one for each column. A comment may part them in its own way.
    [[nodiscard]] Cells names_in(const Row &row) const
    {
        const std::size_t count = is_numeric_.size();
        if (separator_ != ' ') {
            Cells cells = cells_of(row, SIZE_MAX), filled = cells_of(row, 0);
            if (filled.size() == count) return filled;
            if (cells.size() == count || (cells.size() > count && count > 1)) return cells;
        }
        std::string spread = row.words;
        for (std::size_t at = 0; (at = spread.find("  ", at)) != std::string::npos;) spread[at] = '\t';
        for (const char separator : {';', '\t', ','}) {
            Cells cells = split_cells(separator == '\t' ? spread : row.words, separator);
            std::erase(cells, "");
            if (cells.size() == count && std::ranges::none_of(cells, [&](const std::string &cell) {
                    return cell.find_first_of("([") == 0 && !is_unit_cell(cells[0]);
                }))
                return cells;
        }
        Cells words = split_cells(row.words, ' ');
        if (words.size() == count && std::ranges::all_of(words, is_unit_cell)) return words;
        for (const bool with_bare_units : {false, true})
            if (Cells names = joined_to_units(words, with_bare_units); names.size() == count) return names;
        return {};
    }

    /// JASCO's instruments name the columns among their other details.
    [[nodiscard]] Cells names_by_key(std::span<const Row> titles) const
    {
        Cells names(2);
        for (const Row &row : titles)
            if (const Cells cells = split_cells(row.words, separator_); cells.size() == 2)
                for (const std::size_t k : {0U, 1U})
                    if (lower_case(cells[0]) == (k == 0 ? "xunits" : "yunits"))
                        names[k] = text(k == 0 ? "x (" : "y (", cells[1], ")");
        return names[0].empty() || is_numeric_.size() != 2 ? Cells() : names;
    }

    /// A row of units may follow that of the names.
    void find_names(std::size_t first)
    {
        const std::span titles = std::span(rows_).first(first).last(std::min(first, most_titles));
        Cells names = names_by_key(titles);
        for (std::size_t up = 1; names.empty() && up <= std::min<std::size_t>(titles.size(), 2); up++) {
            const Row &row = titles[titles.size() - up];
            if (census(row).numbers == 0 || row.line + 1 == rows_[first].line) names = names_in(row);
            Cells units = names.empty() && separator_ != ' ' ? split_cells(row.words, separator_) : names;
            const Cells above = up < titles.size() ? names_in(titles[titles.size() - up - 1]) : Cells();
            if (above.size() < units.size() || std::ranges::none_of(units, is_unit_cell)) continue;
            names = above;
            for (std::size_t k = 0; k < units.size(); k++)
                if (!units[k].empty())
                    names[k] += units[k].find_first_of("([") == 0 ? " " + units[k] : " [" + units[k] + "]";
        }
        if (names.size() > most_columns) names.clear();
        table_.columns.resize(std::max(table_.columns.size(), names.size()));
        for (std::size_t k = 0; k < names.size(); k++) table_.columns[k].name = shown(names[k]);
        for (const Row &row : titles) (names.empty() ? table_.title : table_.comments) += shown(row.words) + "\n";
    }

    void add(const Row &row)
    {
        const std::size_t count = table_.columns.size();
        Cells cells = cells_of(row, count);
        // Blanks leave no mark of which value is missing.
        if (cells.size() > count || (separator_ == ' ' && count > 2 && cells.size() < count))
            refuse(row, text("the row has ", cells.size(), " values where ", count, " are expected; ",
                             separator_ == ',' && cells.size() > count
                                 ? "if its commas are decimal ones, separate the columns with semicolons"
                                 : "complete or remove it"));
        if (std::ranges::all_of(cells, is_gap)) return;
        cells.resize(count);
        for (std::size_t k = 0; k < count; k++) add(cells[k], table_.columns[k], row);
        table_.lines.push_back(row.line);
    }

    /// A comma is a decimal point, as long as no other number in the file has a full stop.
    void add(std::string &cell, NumberColumn &column, const Row &row)
    {
        const double value = number_in_cell(cell);
        if (!column.is_text && (!std::isnan(value) || is_numeric(cell))) {
            if (cell.find(',') != std::string::npos) {
                if (!may_have_thousands_comma(cell))
                    has_decimal_comma_ = true;
                else if (!doubtful_comma_)
                    doubtful_comma_ = &row;
            }
            has_point_ = has_point_ || cell.find('.') != std::string::npos;
            std::ranges::replace(cell, ',', '.');
        }
        if ((has_decimal_comma_ || doubtful_comma_) && has_point_)
            refuse(row,
                   "numbers in this file have both commas and full stops; write them without thousands separators");
        if (std::isnan(value) && !is_gap(cell))
            column.words.emplace_hint(column.words.end(), column.values.size(), cell);
        column.values.push_back(value);
    }

    std::vector<Row> rows_;
    char separator_ = ' ';
    std::vector<bool> is_numeric_; ///< for each column that most rows have
    bool has_decimal_comma_ = false, has_point_ = false;
    const Row *doubtful_comma_ = nullptr; ///< the first row with such as 1,013
    NumberTable table_;
};

} // namespace

NumberTable parse_delimited(std::string_view contents, const std::string &source)
{
    return DelimitedParser(contents, source).parse();
}

} // namespace trifid
