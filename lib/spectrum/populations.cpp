// How far each vibrational level is from equilibrium at the rotational temperature. doc/models.md has the formulas.
#include "spectrum/populations.hpp"

#include "lines/levels.hpp"
#include "lines/physics.hpp"
#include "runtime/text.hpp"
#include "spectrum/modes.hpp"

namespace trifid {
namespace {

constexpr double log_per_energy = physics::c2 * std::numbers::log2e;

using Given = std::map<std::array<int, 5>, double>;

Given given_for(const trifid_isotopologue &facts, std::span<const trifid_population> populations)
{
    Given given;
    double total = 0;
    for (const trifid_population &one : populations) {
        if ((one.molecule != 0 && one.molecule != facts.molecule) ||
            (one.isotopologue != 0 && one.isotopologue != facts.isotopologue))
            continue;
        total += one.fraction;
        if (!given.emplace(std::to_array(one.quanta), one.fraction).second)
            throw Error(TRIFID_ERROR_ARGUMENT,
                        text("a level of ", species_name(facts), " has two populations; give it one"));
    }
    if (total > 1.001)
        throw Error(TRIFID_ERROR_ARGUMENT, text("the populations of ", species_name(facts), " add up to ", total,
                                                "; give each as a share of that isotopologue's molecules"));
    return given;
}

/// One species's levels. Its partition sum is that over vibration, times that over its ladder, times a constant.
class Vibration {
public:
    Vibration(const Absorber &absorber, Species species, const DualLayer &layer,
              std::span<const trifid_population> given)
        : table_(*absorber.partitions.at(species)), facts_(absorber.lines.catalogue().facts_of(species)),
          ladder_(absorber.lines.catalogue().levels->ladders.at(species)), layer_(layer),
          modes_(*absorber.lines.catalogue().levels, species, facts_, layer), given_(given_for(facts_, given)),
          at_rotational_(log_sum(layer.rotational)), at_vibrational_(log_sum(layer.vibrational))
    {
        if (given_.empty()) return;
        const double frozen = std::max(ladder_.frozen_temperature, table_.temperatures().front());
        log_constant_ = log_sum(frozen).value + log_per_energy * ladder_.ground_energy / frozen;
    }

    [[nodiscard]] Dual departure(const Level &level) const
    {
        const Dual in_equilibrium = 0 - log_per_energy * level.energy / layer_.rotational - at_rotational_;
        const auto named = level.electronic.empty() ? given_.find(level.quanta) : given_.end();
        if (named == given_.end())
            return 0 - log_per_energy * level.energy / layer_.vibrational - at_vibrational_ + modes_.change(level) -
                   in_equilibrium;
        if (named->second == 0) return no_intensity;
        return std::log2(named->second / level.weight) - log_constant_ - in_equilibrium;
    }

private:
    /// log2 of the partition sum over that of the ladder.
    [[nodiscard]] Dual log_sum(Dual temperature) const
    {
        const double lowest = std::ranges::min(ladder_.rungs, {}, &Ladder::Rung::energy).energy;
        const Dual per_energy = physics::c2 / temperature;
        Dual rotation = 0;
        for (const Ladder::Rung &rung : ladder_.rungs)
            rotation = rotation + rung.weight * exp((lowest - rung.energy) * per_energy);
        return log2(partition_sum(table_, temperature, facts_) / rotation) + log_per_energy * lowest / temperature;
    }

    const PartitionTable &table_;
    const trifid_isotopologue &facts_;
    const Ladder &ladder_;
    const DualLayer &layer_;
    Modes modes_;
    Given given_;
    Dual at_rotational_, at_vibrational_;
    double log_constant_ = 0;
};

} // namespace

std::vector<Dual> departures_of(const Absorber &absorber, const DualLayer &layer,
                                std::span<const trifid_population> given)
{
    const Levels &levels = *absorber.lines.catalogue().levels;
    std::map<Species, Vibration> vibrations;
    for (const auto &[species, table] : absorber.partitions)
        if (levels.ladders.contains(species)) vibrations.try_emplace(species, absorber, species, layer, given);
    std::vector<Dual> departures(1);
    for (const Level &level : levels.all) {
        const auto found = vibrations.find(level.species);
        departures.push_back(found != vibrations.end() ? found->second.departure(level) : 0);
    }
    return departures;
}

Dual source_boltzmann(const DualLayer &layer, double of_populations)
{
    constexpr double easing = 1e-4; // cm: the change from one to the other is smooth, and costs e^2 at 500 nm
    const Dual hottest =
        std::ranges::max({layer.vibrational, layer.modes[0], layer.modes[1], layer.modes[2]}, {}, &Dual::value);
    const Dual rotational = physics::c2 / layer.rotational, colder = physics::c2 / hottest - rotational;
    const double eased = std::tanh(colder.value / easing);
    const Dual source =
        rotational + (colder.value <= 0 ? colder : Dual(easing * eased, (1 - eased * eased) * colder.slope));
    return of_populations < source.value ? of_populations : source;
}

double boltzmann_of(const Absorber &absorber, std::span<const trifid_population> given)
{
    constexpr double hottest = 1e-6; // cm
    double least = HUGE_VAL;
    if (given.empty()) return least;
    const Catalogue &catalogue = absorber.lines.catalogue();
    std::map<Species, Given> by_species;
    for (const auto &[species, table] : absorber.partitions)
        by_species[species] = given_for(catalogue.facts_of(species), given);
    for (const Level &level : catalogue.levels->all) {
        const Given &own = by_species[level.species];
        const auto named = own.find(level.quanta);
        if (named != own.end() && level.electronic.empty() && level.energy > 100) // cm-1, and so not the lowest
            least = std::min(least, std::max(-std::log(named->second / level.weight) / level.energy, hottest));
    }
    return least;
}

std::size_t check_populations(const Absorber &absorber, std::span<const trifid_population> given)
{
    const Catalogue &catalogue = absorber.lines.catalogue();
    if (!catalogue.levels)
        throw Error(TRIFID_ERROR_ARGUMENT, text("the gas is out of equilibrium, and the levels of ",
                                                printable(joined(catalogue.sources, ", ")),
                                                " are not known; load the lines from files, with their levels"));
    std::map<Species, Given> by_species;
    for (const auto &[species, table] : absorber.partitions)
        by_species[species] = given_for(catalogue.facts_of(species), given);
    return static_cast<std::size_t>(std::ranges::count_if(catalogue.levels->all, [&](const Level &level) {
        return level.electronic.empty() && by_species[level.species].contains(level.quanta);
    }));
}

} // namespace trifid
