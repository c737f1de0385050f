// Reads a small table of numbers as people save one: with blanks, tabs, commas or semicolons, and a title or none.
#include "io/number_table.hpp"

#include "io/numbers.hpp"
#include "io/text_file.hpp"
#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_lines = 2'000'000;

/// Splits at any of `separators` outside quotes. Empty fields count, unless the separators are blanks.
std::vector<std::string> split(std::string_view line, std::string_view separators)
{
    std::vector<std::string> fields(1);
    bool quoted = false;
    for (const char letter : line) {
        if (letter == '"')
            quoted = !quoted;
        else if (quoted || separators.find(letter) == std::string_view::npos)
            fields.back() += letter;
        else if (separators[0] != ' ' || !fields.back().empty())
            fields.emplace_back();
    }
    for (std::string &field : fields) field = std::string(trimmed(field));
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    return fields;
}

std::vector<std::string> fields_of(std::string_view line)
{
    if (line.find_first_of(";|") != std::string_view::npos) return split(line, ";|");
    std::vector<std::string> fields = split(line, ",");
    const auto has_blank = [](const std::string &field) { return field.find_first_of(" \t") != std::string::npos; };
    return std::ranges::any_of(fields, has_blank) ? split(line, " \t") : fields;
}

class TableParser {
public:
    TableParser(std::string name, std::size_t columns) : name_(std::move(name)), columns_(columns) {}

    void add(std::string_view line)
    {
        if (++line_ > most_lines) refuse(text("a table may have ", most_lines, " lines; thin it"));
        const std::vector<std::string> fields = fields_of(trimmed(line.substr(0, line.find('#'))));
        if (fields.empty() || (rows_.empty() && is_title(fields))) return;
        NumberRow row{line_, {}};
        for (const std::string &field : fields) row.values.push_back(number_in(field));
        const std::size_t expected = rows_.empty() ? std::max(columns_, fields.size()) : rows_.front().values.size();
        if (fields.size() != expected)
            refuse(text("the row has ", fields.size(), " values where ", expected,
                        " are expected; complete or remove it"));
        rows_.push_back(std::move(row));
    }

    std::vector<NumberRow> finish()
    {
        if (rows_.empty())
            throw Error(TRIFID_ERROR_FORMAT,
                        text(name_, " has no rows of numbers; it should have ", columns_, " columns"));
        return std::move(rows_);
    }

private:
    [[noreturn]] void refuse(const std::string &problem) const
    {
        throw Error(TRIFID_ERROR_FORMAT, text(name_, ":", line_, ": ", problem));
    }

    /// A row whose first number is damaged is not taken for one.
    static bool is_title(const std::vector<std::string> &fields)
    {
        std::string first = fields[0];
        std::ranges::replace(first, ',', '.');
        return !is_number(first) &&
               (fields.size() < 2 || !is_number(fields[1]) || first.find_first_of("0123456789") != 0);
    }

    /// A comma is a decimal point, as long as nothing else in the file uses a full stop.
    double number_in(const std::string &field)
    {
        std::string spelled = field;
        std::ranges::replace(spelled, ',', '.');
        has_comma_ = has_comma_ || spelled != field;
        has_point_ = has_point_ || field.find('.') != std::string::npos;
        const double value = parse_number(spelled);
        if (has_comma_ && has_point_)
            refuse("numbers in this file have both commas and full stops; write them without thousands separators");
        if (std::isnan(value))
            refuse(
                text("'", printable(field.substr(0, 40)), "' is not a number; correct it, or begin the line with #"));
        return value;
    }

    std::string name_;
    std::size_t columns_, line_ = 0;
    bool has_comma_ = false, has_point_ = false;
    std::vector<NumberRow> rows_;
};

} // namespace

std::vector<NumberRow> read_number_table(const std::string &path, std::size_t columns)
{
    TextFile file(FileRef{path});
    TableParser parser(file.name(), columns);
    std::vector<char> storage;
    for (std::string_view chunk; !(chunk = file.next_chunk(storage)).empty();)
        while (!chunk.empty()) parser.add(take_line(chunk));
    return parser.finish();
}

} // namespace trifid
