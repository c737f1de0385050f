// Reads a small table of numbers as people save one: with blanks, tabs, commas or semicolons, titles, and gaps.
#include "io/number_table.hpp"

#include <map>
#include <utility>

#include "io/numbers.hpp"
#include "io/text_file.hpp"
#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_lines = 2'000'000, most_bytes = 500'000'000, most_columns = 1000, sampled_rows = 1000;
constexpr std::size_t nowhere = std::string_view::npos;

using Fields = std::vector<std::string>;

/// Splits outside quotes. A blank stands for any run of blanks and tabs, and a semicolon for a bar too.
Fields split(std::string_view line, char separator)
{
    Fields fields(1);
    bool quoted = false;
    for (const char letter : line) {
        const char kind = letter == '|' ? ';' : letter == '\t' && separator == ' ' ? ' ' : letter;
        if (letter == '"')
            quoted = !quoted;
        else if (quoted || kind != separator)
            fields.back() += letter;
        else if (separator != ' ' || !fields.back().empty())
            fields.emplace_back();
    }
    for (std::string &field : fields) field = std::string(trimmed(field));
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    return fields;
}

/// As far as one line shows it, or nothing.
char separator_of(std::string_view line)
{
    if (line.find_first_of(";|") != nowhere) return ';';
    const auto has_blank = [](const std::string &field) { return field.find_first_of(" \t") != nowhere; };
    if (const Fields fields = split(line, ','); std::ranges::none_of(fields, has_blank))
        return fields.size() < 2 ? '\0' : line.ends_with('\t') ? '\t' : ',';
    const Fields fields = split(line, '\t');
    return std::ranges::none_of(fields, has_blank) ? '\t' : ' ';
}

bool is_gap(const std::string &field)
{
    const std::string word = field.size() < 6 ? lower_case(field) : field;
    for (const char *mark : {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-", "--", "---", "?"})
        if (word == mark) return true;
    return false;
}

double value_of(std::string field)
{
    std::ranges::replace(field, ',', '.');
    return parse_number(field);
}

/// A row whose first number is damaged is not taken for a title.
bool is_title(std::string_view line)
{
    const char separator = separator_of(line);
    const Fields fields = split(line, separator == '\0' ? ',' : separator);
    if (fields.empty() || !std::isnan(value_of(fields[0]))) return fields.empty();
    return fields.size() < 2 || std::isnan(value_of(fields[1])) || fields[0].empty() || !is_digit(fields[0][0]);
}

template <class Value> Value commonest(const std::map<Value, std::size_t> &counts, Value otherwise)
{
    std::size_t most = 0;
    for (const auto &[value, count] : counts)
        if (count >= most) std::tie(otherwise, most) = std::pair(value, count);
    return otherwise;
}

class TableParser {
public:
    explicit TableParser(const std::string &path)
    {
        TextFile file(FileRef{path});
        name_ = file.name();
        std::vector<char> storage;
        std::size_t bytes = 0;
        for (std::string_view chunk; !(chunk = file.next_chunk(storage)).empty();) {
            bytes += chunk.size();
            if (bytes > most_bytes) refuse(text("a table may have ", bytes_text(most_bytes), "; thin it"));
            while (!chunk.empty()) take(take_line(chunk));
        }
        const auto has_digit = [](const Row &row) { return std::ranges::any_of(row.words, is_digit); };
        while (!rows_.empty() && !has_digit(rows_.back())) rows_.pop_back(); // such as "END"
        if (rows_.empty())
            throw Error(TRIFID_ERROR_FORMAT, text(name_, " has no rows of numbers; check that it is the right file"));
    }

    NumberTable parse()
    {
        find_layout();
        table_.columns.resize(count_);
        for (const Row &row : rows_) add(row);
        line_ = rows_[0].line;
        if (separator_ == ',' && count_ > 2 && !has_point_ && table_.names.empty())
            refuse("the file has only whole numbers between commas, which may be decimal commas; separate its columns "
                   "with semicolons or tabs, or name them in a row above");
        table_.names.resize(count_);
        return std::move(table_);
    }

private:
    struct Row {
        std::size_t line;
        std::string words;
    };

    [[noreturn]] void refuse(const std::string &problem) const
    {
        throw Error(TRIFID_ERROR_FORMAT, text(name_, ":", line_, ": ", problem));
    }

    void take(std::string_view line)
    {
        if (++line_ > most_lines) refuse(text("a table may have ", most_lines, " lines; thin it"));
        std::size_t comment = line.find('#');
        while (comment != nowhere && comment > 0 && line.substr(comment).starts_with("#N/A"))
            comment = line.find('#', comment + 1);
        const std::string_view words = line.substr(0, comment);
        const bool is_blank = words.find_first_not_of(" \t\x1A") == nowhere;
        if (rows_.empty() && (is_blank || is_title(words))) {
            const std::string_view title = is_blank && comment != nowhere ? line.substr(comment + 1) : words;
            if (title.find_first_not_of(" \t\x1A-=#,;") != nowhere) titles_.emplace_back(title);
            if (titles_.size() > 2) titles_.erase(titles_.begin());
        } else if (!is_blank) {
            rows_.push_back({line_, std::string(words)});
        }
    }

    /// A unit in brackets belongs to the name before it.
    [[nodiscard]] Fields names_in(const std::string &title) const
    {
        Fields names;
        for (const std::string &word : split(title, separator_))
            if (separator_ == ' ' && !names.empty() && word.find_first_of("([") == 0)
                names.back() += " " + printable(word);
            else
                names.push_back(printable(word));
        return names;
    }

    /// Most rows decide it, so that a row with a gap is not read in another way.
    void find_layout()
    {
        const std::size_t stride = rows_.size() / sampled_rows + 1;
        std::map<char, std::size_t> separators;
        for (std::size_t at = 0; at < rows_.size(); at += stride) separators[separator_of(rows_[at].words)]++;
        separators.erase('\0');
        if (separators.contains(' ')) separators[' '] += std::exchange(separators['\t'], 0);
        separator_ = commonest(separators, ' ');
        std::map<std::size_t, std::size_t> counts;
        for (std::size_t at = 0; at < rows_.size(); at += stride) {
            const Fields fields = split(rows_[at].words, separator_);
            counts[separator_ == '\t' ? fields.size() - static_cast<std::size_t>(std::ranges::count(fields, ""))
                                      : fields.size()]++;
        }
        counts.erase(0);
        if (counts.size() > 1) counts.erase(1);
        count_ = commonest<std::size_t>(counts, 1);
        line_ = rows_[0].line;
        if (count_ > most_columns) refuse(text("a table may have ", most_columns, " columns; give each point a row"));
        for (const std::string &title : titles_) { // a row of units may follow that of the names
            const Fields names = names_in(title);
            const bool are_units = !table_.names.empty() && std::ranges::all_of(names, [](const std::string &name) {
                return name.empty() || name == "-" || name.find_first_of("([") == 0;
            });
            for (std::size_t k = 0; are_units && k < std::min(names.size(), count_); k++)
                table_.names[k] += " " + names[k];
            if (!are_units && names.size() == count_) table_.names = names;
        }
    }

    void add(const Row &row)
    {
        line_ = row.line;
        Fields fields = split(row.words, separator_);
        if (separator_ == '\t' && fields.size() > count_) std::erase(fields, ""); // tabs that line the columns up
        // Blanks leave no mark of which value is missing.
        if (fields.size() > count_ || (separator_ == ' ' && count_ > 2 && fields.size() < count_))
            refuse(text("the row has ", fields.size(), " values where ", count_, " are expected; ",
                        separator_ == ',' && fields.size() > count_
                            ? "if its commas are decimal ones, separate the columns with semicolons"
                            : "complete or remove it"));
        if (std::ranges::all_of(fields, is_gap)) return;
        fields.resize(count_);
        for (std::size_t k = 0; k < count_; k++) table_.columns[k].push_back(number_in(fields[k]));
        table_.lines.push_back(line_);
    }

    /// A comma is a decimal point, as long as nothing else in the file uses a full stop.
    double number_in(const std::string &field)
    {
        if (is_gap(field)) return NAN;
        has_comma_ = has_comma_ || field.find(',') != nowhere;
        has_point_ = has_point_ || field.find('.') != nowhere;
        const double value = value_of(field);
        if (has_comma_ && has_point_)
            refuse("numbers in this file have both commas and full stops; write them without thousands separators");
        if (std::isnan(value))
            refuse(
                text("'", printable(field.substr(0, 40)), "' is not a number; correct it, or begin the line with #"));
        return value;
    }

    std::string name_;
    std::vector<std::string> titles_; ///< the last two
    std::vector<Row> rows_;
    char separator_ = ' ';
    std::size_t count_ = 0, line_ = 0;
    bool has_comma_ = false, has_point_ = false;
    NumberTable table_;
};

} // namespace

NumberTable read_number_table(const std::string &path)
{
    return TableParser(path).parse();
}

} // namespace trifid
