// Chooses a table's format, and writes the simple ones: text, CSV and NumPy's.
#include "io/table.hpp"

#include <charconv>
#include <filesystem>

#include "io/npy.hpp"
#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t flush_bytes = std::size_t{1} << 20;

std::string comment_block(const Table &table)
{
    std::string block;
    for (const std::string &line : describe(table)) block += "# " + line + "\n";
    return block;
}

std::string column_names(const Table &table, std::string_view separator)
{
    std::vector<std::string> names;
    names.reserve(table.columns.size());
    for (const TableColumn &column : table.columns)
        names.push_back(column.name + (column.unit.empty() ? "" : "_") + column.unit);
    return joined(names, separator) + "\n";
}

/// Sends every row, as append_value(bytes, value, column) spells it.
template <class Append> void write_rows(const Table &table, const Sink &sink, Append append_value)
{
    std::string bytes;
    for (std::size_t row = 0; row < table.columns[0].values.size(); row++) {
        for (std::size_t column = 0; column < table.columns.size(); column++)
            append_value(bytes, table.columns[column].values[row], column);
        if (bytes.size() >= flush_bytes) {
            sink(bytes);
            bytes.clear();
        }
    }
    sink(bytes);
}

/// Fifteen digits hide the rounding in an axis; ten keep far more of a value than any tolerance does.
void write_text_rows(const Table &table, const Sink &sink, char separator)
{
    write_rows(table, sink, [&](std::string &bytes, double value, std::size_t column) {
        char digits[32];
        char *end = digits + sizeof digits;
        bytes.append(digits, column == 0 || table.columns[column].is_whole
                                 ? std::to_chars(digits, end, value, std::chars_format::general, 15).ptr
                                 : std::to_chars(digits, end, value, std::chars_format::scientific, 9).ptr);
        bytes += column + 1 < table.columns.size() ? separator : '\n';
    });
}

} // namespace

std::vector<std::string> Table::all_inputs() const
{
    std::vector<std::string> all = inputs;
    if (more_inputs) all.insert(all.end(), more_inputs->begin(), more_inputs->end());
    return all;
}

std::vector<std::string> describe(const Table &table)
{
    std::vector<std::string> lines;
    lines.reserve(table.notes.size() + table.columns.size());
    for (const TableNote &note : table.notes) lines.push_back(text(note.key, ": ", printable(note.value)));
    for (const TableColumn &column : table.columns)
        lines.push_back(text(column.name, column.unit.empty() ? "" : " (" + column.unit + ")", ": ", column.label));
    return lines;
}

void write_txt(const Table &table, const Sink &sink)
{
    sink(comment_block(table) + "# " + column_names(table, " "));
    write_text_rows(table, sink, ' ');
}

void write_csv(const Table &table, const Sink &sink)
{
    sink(comment_block(table) + column_names(table, ","));
    write_text_rows(table, sink, ',');
}

/// The header may hold nothing but the array's layout, so the notes follow the data, where NumPy does not look.
void write_npy(const Table &table, const Sink &sink)
{
    const std::int64_t shape[] = {std::ssize(table.columns[0].values), std::ssize(table.columns)};
    sink(npy_header('f', sizeof(double), shape));
    write_rows(table, sink, [](std::string &bytes, double value, std::size_t) {
        bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    });
    sink("\n" + comment_block(table));
}

TableWriter table_writer(const char *format, const std::string &path)
{
    const std::pair<std::string, TableWriter> writers[] = {
        {"txt", write_txt}, {"csv", write_csv}, {"npy", write_npy}, {"fits", write_fits}, {"svg", write_svg}};
    std::string name = lower_case(format != nullptr ? format : std::filesystem::path(path).extension().string());
    if (name.starts_with('.')) name.erase(0, 1);
    for (const auto &[known, writer] : writers)
        if (name == known) return writer;
    if (format != nullptr && name == "svg-log") return write_log_svg;
    if (format != nullptr && name == "layout") return write_layout;
    throw Error(TRIFID_ERROR_ARGUMENT,
                format != nullptr ? text("there is no format '", printable(format), "'; use txt, csv, npy, fits or svg")
                                  : text("cannot tell a format from the name ", printable(path),
                                         "; end it in .txt, .csv, .npy, .fits or .svg"));
}

} // namespace trifid
