// A small table of numbers as people and instruments save one: as delimited text, JCAMP-DX or FITS.
#include "io/number_table.hpp"

#include <filesystem>
#include <utility>

#include "io/text_file.hpp"
#include "io/unicode.hpp"
#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {

namespace {

/// Astropy keeps them in comments, as YAML: each column's entry has its name, and then any unit.
void add_ecsv_units(std::string_view rest, NumberTable &table)
{
    std::string name;
    for (std::string_view line; (line = take_line(rest)).starts_with('#') && !line.starts_with("# meta");)
        for (const std::string &entry : split_words(line, ",{}")) {
            const std::size_t colon = entry.find(": ");
            if (colon == std::string::npos) continue;
            const std::string key = joined(split_words(entry.substr(0, colon), "#- "), ""),
                              value = joined(split_words(trimmed(entry.substr(colon + 1)), "'\""), "");
            if (key == "name") name = value;
            for (NumberColumn &column : table.columns)
                if (key == "unit" && !value.empty() && column.name == shown(name))
                    column.name += " [" + shown(value) + "]";
        }
}

} // namespace

bool NumberTable::has_names() const
{
    return std::ranges::any_of(columns, [](const NumberColumn &column) { return !column.name.empty(); });
}

std::vector<std::size_t> NumberTable::numeric_columns() const
{
    std::vector<std::size_t> found;
    for (std::size_t k = 0; k < columns.size(); k++)
        if (!columns[k].is_text) found.push_back(k);
    return found;
}

std::vector<double> NumberTable::numbers(std::size_t column, const Unit &unit, const Unit &wanted) const
{
    std::vector<double> values = columns[column].values;
    if (unit.scale != wanted.scale || unit.offset != wanted.offset)
        for (double &value : values) value = unit.convert(value, wanted);
    for (const auto &[row, cell] : columns[column].words) {
        const std::optional<Measure> measure = parse_measure(cell);
        const std::optional<Unit> own = measure ? parse_unit(measure->unit) : std::nullopt;
        if (!own || own->dimension != wanted.dimension || measure->unit == "-")
            refuse(row, text("'", shown(cell.substr(0, 40)), "' is not a number", own ? " in this column's unit" : "",
                             "; correct it, or begin the line with #"));
        values[row] = own->convert(measure->number, wanted);
    }
    return values;
}

void NumberTable::refuse(const std::string &problem) const
{
    throw Error(lines.empty() ? TRIFID_ERROR_ARGUMENT : TRIFID_ERROR_FORMAT, text(source, ": ", problem));
}

void NumberTable::refuse(std::size_t row, const std::string &problem) const
{
    if (lines.empty()) refuse_argument(text(source, ", element ", row, ": ", problem));
    throw Error(TRIFID_ERROR_FORMAT, text(source, ":", lines[row], ": ", problem));
}

NumberTable read_number_table(const std::string &path, const std::string &block)
{
    constexpr std::size_t most_bytes = 500'000'000;
    const FileRef file = {path};
    std::error_code ignored;
    if (std::string start(9, ' '); std::filesystem::is_regular_file(path, ignored) &&
                                   open_bytes(file)->read(start.data(), start.size()) > 0 && start == "SIMPLE  =")
        return read_fits_spectrum(path, block);
    const std::string contents = read_text(file, most_bytes);
    if (std::cmp_greater(std::ranges::count(contents, '\n'), most_table_lines))
        throw Error(TRIFID_ERROR_FORMAT, text(file.name(), ": a table may have ", most_table_lines, " lines; thin it"));
    if (is_jcamp(contents)) return parse_jcamp(contents, file.name(), block);
    require(block.empty(),
            text("a block is named, and ", file.name(), " is not JCAMP-DX, so it has none; leave it out"));
    NumberTable table = parse_delimited(contents, file.name());
    if (contents.starts_with("# %ECSV")) add_ecsv_units(contents, table);
    return table;
}

} // namespace trifid
