// Writes a model's lines with their fitted parameters, as a table that MATS and Trifid both read.
#include "fit/improved_list.hpp"

#include <set>

#include "runtime/text.hpp"

namespace trifid {
namespace {

/// The first two are the position's and the strength's.
std::vector<std::string> names_of_columns(std::vector<std::string> gases)
{
    std::vector<std::string> names = {"nu", "sw"};
    gases.insert(gases.begin() + 1, "self");
    for (std::string &gas : gases) {
        std::erase_if(gas, [](char letter) { return !is_letter(letter) && !is_digit(letter); });
        for (int term = 0; term < Float64::COLLISION_TERMS; term++)
            names.push_back(text(column_of_term(term), "_", gas));
    }
    return names;
}

/// The table has the speed dependence of a shift as a ratio to it, so a shift that has one is not left at zero.
void make_ratios(std::span<double> columns, std::span<double> errors)
{
    for (std::size_t first = Float64::FIRST_GAS_COLUMN; first < columns.size(); first += collision_terms) {
        double &shift = columns[first + Float64::SHIFT_TERM], &speed_shift = columns[first + Float64::SPEED_SHIFT_TERM];
        if (speed_shift == 0) continue;
        if (shift == 0) shift = 1e-9 * speed_shift;
        speed_shift /= shift;
        errors[first + Float64::SPEED_SHIFT_TERM] /= std::abs(shift);
    }
}

} // namespace

ImprovedList::ImprovedList(const SpectrumEngine &model, double kelvin)
    : choice_{model.options().engine.profile, true, model.options().line_variables}, fitted_(choice_.variables.size()),
      kelvin_(kelvin)
{
    for (const Component &component : model.components()) lists_.push_back(component.absorber.lines);
}

void ImprovedList::operator()(const Sink &sink) const
{
    const std::vector<std::string> &gases = lists_[0].catalogue().broadeners, names = names_of_columns(gases);
    std::set<std::size_t> with_errors;
    for (const LineVariable &variable : choice_.variables) with_errors.insert(variable.column);
    std::vector<std::pair<double, std::string>> rows;
    const auto add = [&](const Line &line, std::vector<double> columns, std::vector<double> errors) {
        make_ratios(columns, errors);
        std::string row = text(line.molecule, ",", line.isotopologue, ",", number_text(line.lower_state_energy, 11));
        for (std::size_t k = 0; k < columns.size(); k++) {
            row += "," + number_text(columns[k], k == Float64::MOVE_COLUMN ? 13 : 7);
            if (with_errors.contains(k)) row += "," + (std::isfinite(errors[k]) ? number_text(errors[k], 3) : "");
        }
        rows.emplace_back(columns[Float64::MOVE_COLUMN], row + "\n");
    };
    for (const LoadedLines &list : lists_) {
        const Catalogue &catalogue = list.catalogue();
        require(
            catalogue.own_species.empty() && catalogue.broadeners == gases,
            "only lines with HITRAN's numbers and the same broadeners can be written as one table; load those alone");
        const std::shared_ptr<const ProfileSplit> split = ProfileSplits().of(list, choice_, HUGE_VAL);
        for (const LoadedLines &part : {split->plain, LoadedLines{split->others, nullptr}}) {
            const bool is_plain = !split->others || part.list != split->others;
            const std::size_t count = part.list ? part.list->size() : part.packed ? part.packed->pages().size() : 0;
            for (std::size_t piece = 0; piece < count; piece++) {
                const LineBatch lines = part.list ? part.list->rows(piece, 1) : part.packed->decode(piece);
                for (std::size_t at = 0; at < lines.size(); at++) {
                    const Line line = line_of(lines.rows[at], catalogue.facts_of(lines.rows[at].species));
                    std::vector<double> columns = voigt_terms(lines, at);
                    std::vector<double> errors(columns.size());
                    if (!is_plain) std::ranges::copy(split->terms_of(piece, kelvin_), columns.begin());
                    columns[Float64::MOVE_COLUMN] = line.wavenumber;
                    columns[Float64::FACTOR_COLUMN] = line.intensity;
                    for (std::size_t k = 0; !is_plain && k < fitted_.size(); k++)
                        if (split->line_of[k] == piece)
                            for (const int column : split->columns_of(k, kelvin_))
                                std::tie(columns[column], errors[column]) = fitted_[k];
                    add(line, std::move(columns), std::move(errors));
                }
            }
        }
    }
    std::ranges::stable_sort(rows, {}, &std::pair<double, std::string>::first);
    std::string table = "molec_id,local_iso_id,elower";
    for (std::size_t k = 0; k < names.size(); k++)
        table += text(",", names[k], with_errors.contains(k) ? text(",", names[k], "_err") : "");
    table += "\n";
    for (const auto &[position, row] : rows) table += row;
    sink(table);
}

} // namespace trifid
