// Lines as a table with named columns, as NIST's MATS keeps them.
#include "lines/line_table.hpp"

#include <filesystem>

#include "io/numbers.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

class TableRows final : public Format {
public:
    TableRows(const NumberTable &table, std::span<const std::string> names, const std::string &gas)
        : table_(table), names_(names), gas_(gas), collisions_(names, true), molecule_(needed("molec_id")),
          isotopologue_(needed("local_iso_id")), position_(needed("nu")), intensity_(needed("sw")),
          energy_(needed("elower")), scale_(find({"sw_scale_factor"})), width_(find({"gamma0_" + gas, "gamma_" + gas})),
          exponent_(find({"n_gamma0_" + gas, "n_" + gas})), shift_(find({"delta0_" + gas, "delta_" + gas})),
          self_width_(find({"gamma0_self", "gamma_self"})), self_exponent_(find({"n_gamma0_self", "n_self"}))
    {
        if (!width_ || !exponent_)
            throw MissingWidths{text(table.source, " has no widths for ", printable(gas)),
                                text("name their columns gamma0_", printable(gas), " and n_gamma0_", printable(gas),
                                     ", or choose another broadener")};
    }

    bool parse(std::string_view record, Line &line) const override
    {
        const auto row = static_cast<std::size_t>(parse_number(record));
        const auto value = [&](std::optional<std::size_t> column, double otherwise = NAN) {
            const double given = column ? cell(*column, row) : NAN;
            if (std::isnan(given) && std::isnan(otherwise))
                throw RecordFault{text(names_[column.value_or(0)], " has no value"), "fill it in, or remove the row"};
            return std::isnan(given) ? otherwise : given;
        };
        const auto whole = [&](std::size_t column) {
            const double given = value(column);
            if (given != std::floor(given) || std::abs(given) > 1000)
                throw RecordFault{text(names_[column], " is ", given), "give HITRAN's number"};
            return static_cast<int>(given);
        };
        line = {whole(molecule_),
                whole(isotopologue_),
                value(position_),
                value(intensity_) * value(scale_, 1),
                value(energy_),
                value(width_),
                value(self_width_, value(width_)),
                value(exponent_),
                value(self_exponent_, value(exponent_)),
                value(shift_, 0)};
        if (line.isotopologue == 0) line.isotopologue = 10;
        return true;
    }

    void add_collisions(std::string_view record, const Line &line, std::vector<Collisions> &to) const override
    {
        const auto row = static_cast<std::size_t>(parse_number(record));
        const std::size_t first = to.size();
        if (collisions_.read(
                line, [&](std::size_t column) { return cell(column, row); }, to))
            steep_.count();
        // A line that borrows its self width from the broadener borrows the rest of its shape too.
        const std::span sets = std::span(to).subspan(first);
        const auto lent = std::ranges::find(sets, gas_, &Collisions::gas_name);
        if (lent == sets.end() || std::ranges::count(sets, "self", &Collisions::gas_name) > 0) return;
        if (self_width_ && !std::isnan(cell(*self_width_, row))) return;
        Collisions own = *lent;
        own.gas = {'s', 'e', 'l', 'f'};
        own.begins_line = 0;
        to.push_back(own);
    }

    [[nodiscard]] std::string quanta(std::string_view) const override { return ""; }
    void warn(const std::string &file, Warnings &warnings) const override { steep_.report(file, warnings); }

private:
    [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string> spellings) const
    {
        const auto found = std::ranges::find_first_of(names_, spellings);
        return found != names_.end() ? std::optional<std::size_t>(found - names_.begin()) : std::nullopt;
    }

    [[nodiscard]] std::size_t needed(const char *name) const
    {
        const std::optional<std::size_t> found = find({name});
        if (!found) table_.refuse(text("a table of lines needs a column named ", name, "; add it"));
        return *found;
    }

    [[nodiscard]] double cell(std::size_t column, std::size_t row) const
    {
        const NumberColumn &cells = table_.columns[column];
        if (const auto word = cells.words.find(row); word != cells.words.end())
            throw RecordFault{text(names_[column], " is '", printable(word->second), "', which is not a number"),
                              "correct it, or begin the line with #"};
        return cells.values[row];
    }

    const NumberTable &table_;
    std::span<const std::string> names_;
    std::string gas_;
    CollisionColumns collisions_;
    std::size_t molecule_, isotopologue_, position_, intensity_, energy_;
    std::optional<std::size_t> scale_, width_, exponent_, shift_, self_width_, self_exponent_;
    Oddity steep_{steep_slope_warning};
};

} // namespace

bool is_line_table(const FileRef &file)
{
    std::error_code ignored;
    if (!file.member.empty() || file.path.ends_with(".bz2") || !std::filesystem::is_regular_file(file.path, ignored))
        return false;
    std::string start(8192, ' ');
    start.resize(open_bytes(file)->read(start.data(), start.size()));
    std::erase(start, '\0'); // as in UTF-16
    return std::ranges::any_of(split_words(lower_case(start), "\r\n"), [](const std::string &line) {
        return is_record(line) && std::ranges::any_of(std::array{"molec_id", "molec id"}, [&](const char *name) {
                   return line.find(name) != std::string::npos;
               });
    });
}

LineTable::LineTable(const FileRef &file, Warnings &warnings) : table_(read_number_table(file.path))
{
    for (const NumberColumn &column : table_.columns) {
        const std::string name = joined(split_words(lower_case(column.name), " _"), "_");
        if (!name.empty() && std::ranges::count(names_, name) > 0)
            table_.refuse(text("column '", column.name, "' repeats another; remove one"));
        names_.push_back(name);
    }
    if (std::ranges::count(names_, "nu_1") + std::ranges::count(names_, "sw_1") > 0)
        warnings.add(text(table_.source, " has values for single spectra, such as nu_1 and sw_1, which are not read"));
}

std::unique_ptr<Format> LineTable::format(const std::string &broadener) const
{
    return std::make_unique<TableRows>(table_, names_, broadener.empty() ? "air" : broadener);
}

} // namespace trifid
