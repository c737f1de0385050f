// What a temperature, a pressure and a mole fraction mean for the species of a list.
#pragma once

#include <array>

#include "lines/catalogue.hpp"
#include "spectrum/problem.hpp"

namespace trifid {

using Partitions = std::map<Species, std::shared_ptr<const PartitionTable>>;

struct Gas : Conditions {
    /// Throws if a partition sum does not reach the temperature.
    Gas(const Conditions &conditions, const Catalogue &catalogue, const Partitions &partitions);

    /// log2 of the Boltzmann factor, for each cm-1.
    [[nodiscard]] double energy_slope() const;

    double boltzmann;       ///< c2 / T
    double log_temperature; ///< log2(296 K / T)
    double air_pressure, self_pressure;
    std::array<double, most_species> log_population{}; ///< log2 of Q(296 K) / Q(T)
    std::array<double, most_species> doppler{};        ///< sigma / nu
    double doppler_min, doppler_max = 0;               ///< over the list's species
};

/// The most that packing can have changed a value of a spectrum, on the contract's scale.
double rounding_error(const Rounding &rounding, const Gas &gas);

} // namespace trifid
