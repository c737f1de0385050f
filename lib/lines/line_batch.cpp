// Lines in rows, on their way into a list or out of one.
#include "lines/line_batch.hpp"

#include <cmath>
#include <numbers>

#include "lines/physics.hpp"

namespace trifid {
namespace {

/// A wavenumber printed as 0.000000 stands for one below 5e-7 cm-1. Zero itself would have no Doppler width.
constexpr double lowest_wavenumber = 1e-7;
constexpr double per_energy = physics::c2 / physics::reference_temperature;

double net_absorption(double wavenumber)
{
    const double photon = per_energy * wavenumber;
    return photon > 1 ? 1 - std::exp(-photon) : -std::expm1(-photon); // exp is the faster
}

template <class Element>
void append_part(std::vector<Element> &to, std::span<const Element> from, std::size_t first, std::size_t count)
{
    if (!from.empty()) to.insert(to.end(), from.data() + first, from.data() + first + count);
}

} // namespace

void LineRows::append(const LineRows &from, std::size_t first, std::size_t count)
{
    append_part<Row>(rows, from.rows, first, count);
    append_part<ForeignWidth>(widths, from.widths, first * from.more_gases(), count * from.more_gases());
    append_part<Quanta>(quanta, from.quanta, first, count);
    append_part<LevelPair>(levels, from.levels, first, count);
}

void LineRows::clear()
{
    rows.clear();
    widths.clear();
    quanta.clear();
    levels.clear();
}

void LineBatch::add(const Line &line, Species species, const trifid_isotopologue &facts)
{
    Row &row = rows.emplace_back();
    const double wavenumber = std::max(line.wavenumber, lowest_wavenumber);
    const double logarithm = line.intensity == 0 ? no_intensity
                                                 : std::log2(line.intensity / net_absorption(wavenumber)) +
                                                       per_energy * std::numbers::log2e * line.lower_state_energy;
    row.set_split(position_field, wavenumber);
    row.set_split(log_intensity_field, logarithm);
    row.set_split(energy_field, line.lower_state_energy);
    row.set_split(shift_field, line.air_shift);
    row.fields[air_hwhm_field] = static_cast<float>(line.air_hwhm);
    row.fields[self_hwhm_field] = static_cast<float>(line.self_hwhm);
    row.fields[air_exponent_field] = static_cast<float>(line.air_exponent);
    row.fields[self_exponent_field] = static_cast<float>(line.self_exponent);
    row.species = species;
    count(line, species, facts);
}

void LineBatch::count(const Line &line, Species species, const trifid_isotopologue &facts)
{
    if (species >= counts_.size()) counts_.resize(species + 1U, {nullptr, 0, HUGE_VAL, -HUGE_VAL, 0});
    trifid_species &own = counts_[species];
    own = {&facts, own.line_count + 1, std::min(own.wavenumber_min_cm1, line.wavenumber),
           std::max(own.wavenumber_max_cm1, line.wavenumber), own.intensity_sum_cm + line.intensity};
    unknown_energies_ += line.lower_state_energy == -1 ? 1 : 0;
}

LineTally LineBatch::tally() const
{
    LineTally made = {{}, unknown_energies_};
    for (std::size_t species = 0; species < counts_.size(); species++)
        if (counts_[species].line_count > 0) made.add(static_cast<Species>(species), counts_[species]);
    return made;
}

void LineBatch::add_quanta(std::string_view text)
{
    Quanta &kept = quanta.emplace_back();
    kept.fill(' ');
    text.copy(kept.data(), kept.size());
}

void LineBatch::reset()
{
    clear();
    counts_.clear();
    unknown_energies_ = 0;
    collisions.clear();
}

Line line_of(const Row &row, const trifid_isotopologue &facts)
{
    const double wavenumber = row.split(position_field), energy = row.split(energy_field);
    const double intensity = net_absorption(wavenumber) *
                             std::exp2(row.split(log_intensity_field) - per_energy * std::numbers::log2e * energy);
    return {facts.molecule,
            facts.isotopologue,
            wavenumber,
            intensity,
            energy,
            row.fields[air_hwhm_field],
            row.fields[self_hwhm_field],
            row.fields[air_exponent_field],
            row.fields[self_exponent_field],
            row.split(shift_field)};
}

} // namespace trifid
