// A line list on the host: sorted by wavenumber, in the columns that the kernels read.
#include "lines/line_list.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "dialect_types.h"
#include "lines/physics.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

/// A wavenumber printed as 0.000000 stands for one below 5e-7 cm-1. Zero itself would have no Doppler width.
constexpr double lowest_wavenumber = 1e-7;

void add_species(LineTally &tally, Species species, const trifid_species &more)
{
    const auto [known, is_new] = tally.species.try_emplace(species, more);
    if (is_new) return;
    known->second.line_count += more.line_count;
    known->second.wavenumber_min_cm1 = std::min(known->second.wavenumber_min_cm1, more.wavenumber_min_cm1);
    known->second.wavenumber_max_cm1 = std::max(known->second.wavenumber_max_cm1, more.wavenumber_max_cm1);
    known->second.intensity_sum_cm += more.intensity_sum_cm;
}

double log_intensity(const Line &line, double wavenumber)
{
    if (line.intensity == 0) return LineList::no_intensity;
    constexpr double per_energy = physics::c2 / physics::reference_temperature;
    const double photon = per_energy * wavenumber;
    const double net_absorption = photon > 1 ? 1 - std::exp(-photon) : -std::expm1(-photon); // exp is the faster
    return std::log2(line.intensity / net_absorption) + per_energy * std::numbers::log2e * line.lower_state_energy;
}

template <class Element> void permute(std::span<Element> column, std::span<const std::size_t> order)
{
    const std::vector<Element> before(column.begin(), column.end());
#pragma omp parallel for schedule(static)
    for (std::size_t at = 0; at < order.size(); at++) column[at] = before[order[at]];
}

} // namespace

void LineBatch::add(const Line &line, Species species, const trifid_isotopologue &facts)
{
    Row &row = rows_.emplace_back();
    const auto split = [&](LineField high, double value) {
        row.fields[high] = static_cast<float>(value);
        row.fields[high + 1] = static_cast<float>(value - row.fields[high]);
    };
    const double wavenumber = std::max(line.wavenumber, lowest_wavenumber), logarithm = log_intensity(line, wavenumber);
    split(position_field, wavenumber);
    split(log_intensity_field, logarithm);
    split(energy_field, line.lower_state_energy);
    split(shift_field, line.air_shift);
    row.fields[air_hwhm_field] = static_cast<float>(line.air_hwhm);
    row.fields[self_hwhm_field] = static_cast<float>(line.self_hwhm);
    row.fields[air_exponent_field] = static_cast<float>(line.air_exponent);
    row.fields[self_exponent_field] = static_cast<float>(line.self_exponent);
    row.species = species;

    add_species(tally_, species, {&facts, 1, line.wavenumber, line.wavenumber, line.intensity});
    tally_.unknown_energies += line.lower_state_energy == -1 ? 1 : 0;
    tally_.greatest_log_intensity = std::max(tally_.greatest_log_intensity, logarithm);
}

void LineBatch::clear()
{
    rows_.clear();
    tally_ = {};
}

Species LineList::adopt(std::shared_ptr<const OwnSpecies> species)
{
    if (species_count() + own_species_.size() == most_species)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("a list holds at most ", own_species_.size(), " ExoMol sets; load them as several lists"));
    own_species_.push_back(std::move(species));
    return static_cast<Species>(species_count() + own_species_.size() - 1);
}

PartitionTable LineList::partition_of(Species species) const
{
    return species < species_count() ? built_in_partition(species) : own_species_[species - species_count()]->partition;
}

void LineList::resize(std::size_t size)
{
    for (Column<float> &column : columns_) column.resize(size);
    species_.resize(size);
}

void LineList::append(std::span<const LineBatch> batches)
{
    std::vector<std::size_t> starts;
    for (const LineBatch &batch : batches) {
        starts.push_back(size_);
        size_ += batch.size();
        for (const auto &[species, count] : batch.tally_.species) add_species(tally_, species, count);
        tally_.unknown_energies += batch.tally_.unknown_energies;
        tally_.greatest_log_intensity = std::max(tally_.greatest_log_intensity, batch.tally_.greatest_log_intensity);
    }
    resize(size_);
#pragma omp parallel for schedule(static)
    for (std::size_t k = 0; k < batches.size(); k++) {
        const std::vector<LineBatch::Row> &rows = batches[k].rows_;
        for (std::size_t field = 0; field < line_fields; field++)
            std::ranges::transform(rows, columns_[field].elements().subspan(starts[k]).begin(),
                                   [&](const auto &row) { return row.fields[field]; });
        std::ranges::transform(rows, species_.elements().subspan(starts[k]).begin(), &LineBatch::Row::species);
    }
}

/// Only the float position needs to ascend: kernels treat its remainder as part of the pressure shift.
void LineList::sort()
{
    const std::span<const float> position = positions();
    if (std::ranges::is_sorted(position)) return;
    std::vector<std::size_t> order(size_);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t at) { return position[at]; });
    for (Column<float> &column : columns_) permute(column.elements(), order);
    permute(species_.elements(), order);
}

void LineList::finish(std::vector<std::string> sources, Warnings &warnings)
{
    sources_ = std::move(sources);
    if (size_ == 0) return;
    sort();
    resize(size_ + largest_block + TF_PADDING);
    for (Column<float> &column : columns_)
        std::ranges::fill(column.elements().subspan(size_), column.elements()[size_ - 1]);
    std::ranges::fill(species_.elements().subspan(size_), species_.elements()[size_ - 1]);
    std::ranges::fill(columns_[log_intensity_field].elements().subspan(size_), no_intensity);

    if (tally_.unknown_energies > 0)
        warnings.add(text(tally_.unknown_energies,
                          " of the lines have a lower-state energy of -1, which means unknown; "
                          "their intensities are only right near 296 K"));
    std::set<std::string> molecules;
    for (const auto &[species, count] : tally_.species) molecules.insert(count.isotopologue->formula);
    if (molecules.size() > 1)
        warnings.add(text("the list has ", molecules.size(),
                          " molecules, and each will get the whole mole fraction; "
                          "select one molecule if that is not meant"));
}

} // namespace trifid
