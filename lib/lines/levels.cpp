// The vibrational levels of a list, with their energies as its own lines give them.
#include "lines/levels.hpp"

#include "io/numbers.hpp"
#include "lines/physics.hpp"
#include "runtime/linear_algebra.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_levels = 1 << 24; // kernels hold their numbers as floats
constexpr int oxygen = 7;
// cm-1. A state of CO2 with no label has the rotational energy of the ground level's, and joins others near it.
constexpr double carbon_dioxide_b = 0.39, carbon_dioxide_d = 1.3e-7, carbon_dioxide_bend = 640, unassigned_bin = 5;
// How far, in cm-1, states lie from a smooth curve, with spin and without.
constexpr double multiplet_scatter = 1, singlet_scatter = 0.01, scatter_per_rotation = 1e-5;
constexpr double b_spread = 0.02, d_spread = 0.5; // between levels, over their values
constexpr double highest_rung = 5e4, most_rungs = 1000;

/// Of "3/2", "1.5" or "1".
double projection_of(const std::string &component)
{
    const std::size_t slash = component.find('/');
    const double value = parse_number(component.substr(0, slash)) / (slash == std::string::npos ? 1 : 2);
    return value >= 0 && value < 10 ? value : 0;
}

} // namespace

void LevelFinder::Series::add(double j, double energy, double scatter)
{
    const double y = j * (j + 1), error = scatter * (1 + y * scatter_per_rotation / singlet_scatter);
    double term = 1 / (error * error);
    for (std::size_t power = 0; power < powers.size(); power++, term *= y) {
        powers[power] += term;
        if (power < moments.size()) moments[power] += term * energy;
    }
    if (energy < lowest_energy) std::tie(lowest_energy, lowest_j) = std::pair(energy, j);
}

LevelFinder::Constants LevelFinder::Series::fit(const Constants *like) const
{
    std::vector<double> matrix, right(moments.begin(), moments.end());
    for (std::size_t at = 0; at < 9; at++) matrix.push_back(powers[at / 3 + at % 3]);
    if (like != nullptr) {
        const double b_weight = std::pow(b_spread * like->b, -2),
                     d_weight = std::pow(d_spread * std::max(like->d, 1e-7 * like->b), -2);
        matrix[4] += b_weight;
        matrix[8] += d_weight;
        right[1] += b_weight * like->b;
        right[2] -= d_weight * like->d;
    }
    const Cholesky solver(matrix, 3);
    if (solver.is_singular() && like == nullptr) return {};
    const double y = lowest_j * (lowest_j + 1);
    if (solver.is_singular()) return {lowest_energy - (like->b - like->d * y) * y, like->b, like->d};
    const std::vector<double> terms = solver.solve(right);
    return {terms[0], terms[1], -terms[2], std::sqrt(solver.inverse()[4])};
}

std::uint32_t LevelFinder::number_of(Species species, Molecule &molecule, StateLabel label, double energy)
{
    const bool is_linear_triatomic = molecule.rotor == Rotor::carbon_dioxide;
    const bool is_unassigned = is_linear_triatomic && label.quanta[4] == 0;
    double level_energy = HUGE_VAL;
    if (is_unassigned) {
        const double y = label.j * (label.j + 1);
        level_energy =
            unassigned_bin * std::round((energy - (carbon_dioxide_b - carbon_dioxide_d * y) * y) / unassigned_bin);
        label = {text("unassigned ", level_energy), {}};
    }
    const auto [known, is_new] = molecule.numbers.try_emplace({label.quanta, label.electronic}, found_.all.size() + 1);
    if (is_new) found_.all.push_back({species, label.electronic, label.quanta, level_energy, 1});
    if (found_.all.size() >= most_levels)
        throw Error(TRIFID_ERROR_DATA,
                    text("the lines have more than ", most_levels, " vibrational levels; check their labels"));
    if (is_unassigned) return known->second;
    auto series = molecule.series.find({known->second, label.component});
    if (series == molecule.series.end())
        series =
            molecule.series
                .emplace(std::pair(known->second, label.component),
                         Series{known->second, is_linear_triatomic ? label.quanta[2] : projection_of(label.component)})
                .first;
    const bool has_spin = !label.component.empty() || label.j != std::floor(label.j) ||
                          (species < species_count() && isotopologue_of(species).molecule == oxygen);
    series->second.add(label.j, energy, has_spin ? multiplet_scatter : singlet_scatter);
    return known->second;
}

void LevelFinder::number(LineRows &lines, const Catalogue &catalogue)
{
    for (std::size_t at = 0; at < lines.size(); at++) {
        const Row &row = lines.rows[at];
        auto known = molecules_.find(row.species);
        if (known == molecules_.end())
            known = molecules_.emplace(row.species, Molecule{rotor_of(catalogue.facts_of(row.species))}).first;
        Molecule &molecule = known->second;
        const double energy = row.split(energy_field);
        if (const auto labels = read_quanta(lines.quanta[at], molecule.rotor); labels && energy != -1) {
            lines.levels.push_back(
                {number_of(row.species, molecule, (*labels)[0], energy),
                 number_of(row.species, molecule, (*labels)[1], energy + row.split(position_field))});
        } else {
            lines.levels.push_back({0, 0});
            molecule.unlabelled++;
        }
    }
}

/// Those of the lowest series that fixes its own. Failing that, the lowest state is taken to have no vibration.
LevelFinder::Constants LevelFinder::typical_constants(const Molecule &molecule)
{
    Constants best = {HUGE_VAL, 1};
    const Series *lowest = &molecule.series.begin()->second;
    for (const auto &[key, series] : molecule.series) {
        const Constants own = series.fit(nullptr);
        if (own.b_error < b_spread / 4 * own.b && own.g < best.g) best = own;
        if (series.lowest_energy < lowest->lowest_energy) lowest = &series;
    }
    if (best.g < HUGE_VAL) return best;
    if (molecule.rotor == Rotor::carbon_dioxide) return {0, carbon_dioxide_b, carbon_dioxide_d};
    if (lowest->lowest_j > 0 && lowest->lowest_energy > 0)
        best.b = lowest->lowest_energy / (lowest->lowest_j * (lowest->lowest_j + 1));
    return best;
}

void LevelFinder::settle(Species species, const Molecule &molecule)
{
    const Constants typical = typical_constants(molecule);
    std::vector<std::pair<const Series *, Constants>> fits;
    const Level *lowest = nullptr;
    for (const auto &[key, series] : molecule.series) {
        const Constants own = fits.emplace_back(&series, series.fit(&typical)).second;
        Level &level = found_.all[series.level - 1];
        level.energy = std::min(level.energy, own.g + own.b * series.projection * series.projection);
        if (lowest == nullptr || level.energy < lowest->energy) lowest = &level;
    }
    Ladder &ladder = found_.ladders[species];
    std::map<std::uint32_t, double> b_values; // a level's sum over rotation goes as the inverse
    for (const auto &[series, own] : fits)
        b_values.try_emplace(series->level, std::clamp(own.b, typical.b / 4, typical.b * 4));
    for (const auto &[number, b] : b_values) {
        Level &level = found_.all[number - 1];
        level.weight =
            (level.quanta[2] > 0 ? 2 : 1) * b_values.at(static_cast<std::uint32_t>(lowest - found_.all.data()) + 1) / b;
    }
    double quantum = molecule.rotor == Rotor::carbon_dioxide ? carbon_dioxide_bend : HUGE_VAL;
    for (const auto &[series, own] : fits) {
        const Level &level = found_.all[series->level - 1];
        if (molecule.rotor == Rotor::diatomic && level.quanta[0] > 0)
            quantum = std::min(quantum, level.energy / level.quanta[0]);
        if (&level != lowest) continue;
        const bool is_half = series->lowest_j != std::floor(series->lowest_j);
        const double first = std::floor(series->projection) + (is_half ? 0.5 : 0), d = std::max(own.d, 0.0);
        for (int k = 0; k < most_rungs; k++) {
            const double j = first + k, y = j * (j + 1);
            // The quadratic's first two terms, in a form that never turns back.
            const double energy = own.g - level.energy + own.b * y / (1 + d * y / own.b);
            ladder.rungs.push_back({energy, 2 * j + 1});
            if (!(energy < highest_rung)) break;
        }
    }
    if (lowest->electronic.empty() && lowest->energy < quantum / 2 && lowest->quanta[0] == 0)
        ladder.ground_energy = lowest->energy;
    ladder.frozen_temperature = std::min(physics::c2 * quantum / 12, physics::reference_temperature);
}

std::shared_ptr<const Levels> LevelFinder::finish(const Catalogue &catalogue, Warnings &warnings)
{
    std::map<std::string, std::size_t> unlabelled;
    for (const auto &[species, molecule] : molecules_) {
        const char *formula = catalogue.facts_of(species).formula;
        if (!molecule.series.empty()) settle(species, molecule);
        if (molecule.rotor == Rotor::other)
            warnings.add(text("only diatomic molecules and CO2 have their vibration set apart, so all the levels of ",
                              formula, " follow the rotational temperature"));
        else if (molecule.unlabelled > 0)
            unlabelled[formula] += molecule.unlabelled;
    }
    for (const auto &[formula, count] : unlabelled)
        warnings.add(text(count, " lines of ", formula,
                          " have no levels that can be read, and follow the rotational temperature alone"));
    return std::make_shared<Levels>(std::move(found_));
}

} // namespace trifid
