// What a temperature, a pressure and a mole fraction mean for the species of a list.
#include "spectrum/gas.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "lines/page.hpp"
#include "lines/physics.hpp"

namespace trifid {

Dual partition_sum(const PartitionTable &table, Dual temperature, const trifid_isotopologue &owner)
{
    const double sum = table.at(temperature.value, species_name(owner));
    return {sum, table.slope_at(temperature.value) * temperature.slope};
}

Gas::Gas(const DualConditions &conditions, const Catalogue &catalogue, const Partitions &partitions)
    : Conditions{conditions.temperature.value, conditions.pressure.value, conditions.mole_fraction.value},
      slopes{conditions.temperature.slope, conditions.pressure.slope, conditions.mole_fraction.slope}
{
    const auto sloped = [](Dual number) {
        return Float64::sloped_real{number.value, number.slope + 0.0};
    }; // and no negative zero
    Dual rest = 1;
    for (const Dual &fraction : conditions.partners) {
        partner_pressures.push_back(conditions.pressure * fraction);
        rest = rest - fraction;
    }
    state.boltzmann = sloped(physics::c2 / conditions.level_temperature);
    state.log_temperature = sloped(log2(physics::reference_temperature / conditions.temperature));
    state.air_pressure = sloped(conditions.pressure * (rest - conditions.mole_fraction));
    state.air_pressure.value = std::max(state.air_pressure.value, 0.0); // fractions may add up to a hair over 1
    state.self_pressure = sloped(conditions.pressure * conditions.mole_fraction);
    state.shift_pressure = sloped(conditions.pressure * rest);
    state.speed = sloped(sqrt(conditions.temperature / temperature));
    state.drift = {0, conditions.drift};
    boltzmann = state.boltzmann.value;
    log_temperature = state.log_temperature.value;
    air_pressure = state.air_pressure.value;
    self_pressure = state.self_pressure.value;
    for (const auto &[species, table] : partitions) {
        const trifid_isotopologue &facts = catalogue.facts_of(species);
        const Dual sum = partition_sum(*table, conditions.level_temperature, facts);
        const Dual population = log2(partition_sum(*table, physics::reference_temperature, facts) / sum);
        log_population[species] = population.value + std::log2(catalogue.share_of(species));
        log_population_slope[species] = population.slope;
        const double mass = facts.molar_mass_g * 1e-3 / physics::avogadro;
        doppler[species] = std::sqrt(physics::boltzmann * temperature / mass) / physics::light;
        doppler_min = std::min(doppler_min, doppler[species]);
        if (state.species == 0) state.first_species = species; // they ascend
        state.species = species + 1 - state.first_species;
        doppler_max = std::max(doppler_max, doppler[species]);
    }
}

Gas::Gas(const Conditions &conditions, const Catalogue &catalogue, const Partitions &partitions)
    : Gas(DualConditions{conditions.temperature, conditions.pressure, conditions.mole_fraction, conditions.temperature},
          catalogue, partitions)
{
}

bool Gas::has_partners() const
{
    return std::ranges::any_of(partner_pressures, [](Dual part) { return part.value != 0 || part.slope != 0; });
}

bool Gas::operator==(const Gas &other) const
{
    using Bytes = std::array<std::byte, sizeof state>;
    return std::bit_cast<Bytes>(state) == std::bit_cast<Bytes>(other.state) &&
           partner_pressures == other.partner_pressures && departures == other.departures &&
           line_variable == other.line_variable;
}

double Gas::energy_slope() const
{
    return -boltzmann * std::numbers::log2e;
}

double rounding_error(const Rounding &rounding, const Gas &gas)
{
    // A profile changes by a factor e in no less than its Lorentz half-width. Nor does a Gaussian tail that counts
    // beside a Lorentz wing, in less than an eighth of sigma.
    const double place = (first_anchor - gas.log_temperature) / anchor_step;
    const double shift = std::min(8 * gas.pressure * rounding.shift / gas.doppler_min,
                                  place >= 0 && place <= anchors - 1 ? rounding.relative_shift : HUGE_VAL);
    const double displacement = 8 * rounding.position / gas.doppler_min + shift;
    return std::numbers::ln2 * (rounding.log_intensity + std::abs(gas.log_temperature) * rounding.exponent) +
           gas.boltzmann * rounding.energy + rounding.hwhm + displacement;
}

} // namespace trifid
