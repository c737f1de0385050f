// What a temperature, a pressure and a mole fraction mean for the species of a list.
#include "spectrum/gas.hpp"

#include <cmath>
#include <numbers>

#include "lines/page.hpp"
#include "lines/physics.hpp"

namespace trifid {

Gas::Gas(const Conditions &conditions, const Catalogue &catalogue, const Partitions &partitions)
    : Conditions(conditions), boltzmann(physics::c2 / temperature),
      log_temperature(std::log2(physics::reference_temperature / temperature)),
      air_pressure(pressure * (1 - mole_fraction)), self_pressure(pressure * mole_fraction), doppler_min(HUGE_VAL)
{
    for (const auto &[species, table] : partitions) {
        const std::string name = species_name(catalogue.facts_of(species));
        const double sum = table->at(temperature, name);
        log_population[species] = std::log2(table->at(physics::reference_temperature, name) / sum);
        const double mass = catalogue.facts_of(species).molar_mass_g * 1e-3 / physics::avogadro;
        doppler[species] = std::sqrt(physics::boltzmann * temperature / mass) / physics::light;
        doppler_min = std::min(doppler_min, doppler[species]);
        doppler_max = std::max(doppler_max, doppler[species]);
    }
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
