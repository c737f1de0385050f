// What a temperature, a pressure and a mole fraction mean for the species of a list.
#pragma once

#include <array>

#include "lines/catalogue.hpp"
#include "runtime/kernel_types.hpp"
#include "spectrum/dual.hpp"
#include "spectrum/problem.hpp"

namespace trifid {

using Partitions = std::map<Species, std::shared_ptr<const PartitionTable>>;

/// Throws if the table does not reach the temperature.
Dual partition_sum(const PartitionTable &table, Dual temperature, const trifid_isotopologue &owner);

/// Conditions with their slopes along one variable.
struct DualConditions {
    Dual temperature, pressure, mole_fraction;
    Dual level_temperature;          ///< that the populations follow, but for their departures
    std::vector<Dual> partners = {}; ///< the mole fractions of the list's further broadeners, or none
    double drift = 0;                ///< the slope of every line's centre
};

struct Gas : Conditions {
    /// Each throws if a partition sum does not reach the temperature.
    Gas(const DualConditions &conditions, const Catalogue &catalogue, const Partitions &partitions);
    Gas(const Conditions &conditions, const Catalogue &catalogue, const Partitions &partitions);

    /// log2 of the Boltzmann factor, for each cm-1.
    [[nodiscard]] double energy_slope() const;
    /// Whether any partner has a pressure, or a slope in it.
    [[nodiscard]] bool has_partners() const;
    /// For two gases of one list.
    [[nodiscard]] bool operator==(const Gas &other) const;

    Conditions slopes;      ///< of the three
    double boltzmann;       ///< c2 / T
    double log_temperature; ///< log2(296 K / T)
    double air_pressure, self_pressure;
    std::array<double, most_species> log_population{}; ///< log2 of Q(296 K) / Q(T), times any abundance still due
    std::array<double, most_species> doppler{};        ///< sigma / nu
    double doppler_min = HUGE_VAL, doppler_max = 0;    ///< over the list's species

    /// What only kernels make use of.
    Float64::gas_state state{};
    std::array<double, most_species> log_population_slope{};
    std::vector<Dual> partner_pressures;
    std::vector<Dual> departures; ///< log2 of each level's population over that in equilibrium, or none
    int line_variable = -1;       ///< the one of a line's own parameters that the slopes are along, if any
};

/// The most that packing can have changed a value of a spectrum, on the contract's scale.
double rounding_error(const Rounding &rounding, const Gas &gas);

} // namespace trifid
