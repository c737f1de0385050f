// What is known of a list without looking at its lines: its species, their totals, and where it came from.
#include "lines/catalogue.hpp"

#include "runtime/text.hpp"

namespace trifid {
namespace {

template <class Combine> Rounding combined(const Rounding &a, const Rounding &b, Combine combine)
{
    return {combine(a.position, b.position),
            combine(a.shift, b.shift),
            combine(a.hwhm, b.hwhm),
            combine(a.log_intensity, b.log_intensity),
            combine(a.energy, b.energy),
            combine(a.exponent, b.exponent),
            combine(a.relative_shift, b.relative_shift)};
}

} // namespace

OwnSpecies::OwnSpecies(std::string its_name, double molar_mass_g, PartitionTable table, const trifid_isotopologue *like)
    : name(std::move(its_name)), formula(like != nullptr ? like->formula : formula_of(name)),
      partition(std::move(table)),
      facts{0, 0, formula.c_str(), name.c_str(), 1, molar_mass_g, partition.max_temperature()}
{
    if (like == nullptr) return;
    facts.molecule = like->molecule;
    facts.isotopologue = like->isotopologue;
    natural_abundance = like->abundance;
}

void LineTally::add(Species number, const trifid_species &more)
{
    const auto [known, is_new] = species.try_emplace(number, more);
    if (is_new) return;
    known->second.line_count += more.line_count;
    known->second.wavenumber_min_cm1 = std::min(known->second.wavenumber_min_cm1, more.wavenumber_min_cm1);
    known->second.wavenumber_max_cm1 = std::max(known->second.wavenumber_max_cm1, more.wavenumber_max_cm1);
    known->second.intensity_sum_cm += more.intensity_sum_cm;
}

void LineTally::add(const LineTally &more)
{
    for (const auto &[number, count] : more.species) add(number, count);
    unknown_energies += more.unknown_energies;
}

Rounding worse_of(const Rounding &a, const Rounding &b)
{
    return combined(a, b, [](double x, double y) { return std::max(x, y); });
}

Rounding one_after_another(const Rounding &a, const Rounding &b)
{
    return combined(a, b, std::plus());
}

Species Catalogue::adopt(std::shared_ptr<const OwnSpecies> species)
{
    const auto known = std::ranges::find_if(own_species, [&](const auto &other) {
        return other->name == species->name && other->facts.molar_mass_g == species->facts.molar_mass_g &&
               other->partition.temperatures() == species->partition.temperatures() &&
               other->partition.sums() == species->partition.sums();
    });
    if (known != own_species.end())
        return static_cast<Species>(species_count() + static_cast<std::size_t>(known - own_species.begin()));
    if (species_count() + own_species.size() == most_species)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("a list holds at most ", own_species.size(), " ExoMol sets; load them as several lists"));
    own_species.push_back(std::move(species));
    return static_cast<Species>(species_count() + own_species.size() - 1);
}

std::shared_ptr<const OwnSpecies> Catalogue::own(Species species) const
{
    return species < species_count() ? nullptr : own_species[species - species_count()];
}

PartitionTable Catalogue::partition_of(Species species) const
{
    return own(species) != nullptr ? own(species)->partition : built_in_partition(species);
}

std::size_t Catalogue::line_count() const
{
    std::size_t count = 0;
    for (const auto &[number, species] : tally.species) count += species.line_count;
    return count;
}

std::vector<std::string> Catalogue::molecules() const
{
    std::vector<std::string> formulas;
    for (const auto &[species, count] : tally.species)
        if (std::ranges::count(formulas, count.isotopologue->formula) == 0)
            formulas.emplace_back(count.isotopologue->formula);
    return formulas;
}

double Catalogue::share_of(Species species) const
{
    if (species < species_count()) return 1;
    const OwnSpecies &set = *own_species[species - species_count()];
    const auto is_sibling = [&](const auto &other) {
        const trifid_isotopologue &facts = *other.second.isotopologue;
        return facts.formula == set.formula && facts.name != set.name;
    };
    if (std::ranges::none_of(tally.species, is_sibling)) return 1;
    if (set.natural_abundance > 0) return set.natural_abundance;
    throw Error(TRIFID_ERROR_DATA,
                text("the lines have several isotopologues of ", set.formula, ", and the abundance of ", set.name,
                     " is not known; give each one its own mole fraction, as in ", set.name, "=0.001"));
}

void Catalogue::add_collisions(std::span<const Collisions> more)
{
    if (more.empty()) return;
    if (!collisions) collisions = std::make_shared<std::vector<Collisions>>();
    collisions->insert(collisions->end(), more.begin(), more.end());
}

void Catalogue::warn(Warnings &warnings) const
{
    if (tally.unknown_energies > 0)
        warnings.add(text(tally.unknown_energies, " of the lines have a lower-state energy of -1, which means unknown; "
                                                  "their intensities are only right near 296 K"));
}

} // namespace trifid
