// A molecule's vibration as separate modes, each with its own temperature, by Boltzmann's law or Treanor's.
#pragma once

#include "lines/levels.hpp"
#include "spectrum/scene.hpp"

namespace trifid {

/// What that changes from one Boltzmann distribution at the vibrational temperature.
class Modes {
public:
    Modes(const Levels &levels, Species species, const trifid_isotopologue &facts, const DualLayer &layer);

    /// log2 of the factor on a level's population.
    [[nodiscard]] Dual change(const Level &level) const;

private:
    struct Mode {
        /// cm-1, above the lowest.
        [[nodiscard]] Dual energy(Dual v) const { return quantum * v - anharmonicity * v * (v - 1); }

        std::size_t place; ///< among a level's quanta
        double quantum, anharmonicity;
        int highest;
        Dual boltzmann; ///< c2 / T
    };

    void add_diatomic(const Levels &levels, Species species);
    void add_carbon_dioxide(const trifid_isotopologue &facts);
    /// Minus the natural logarithm of a state's population, over that of the lowest.
    [[nodiscard]] Dual exponent(const Mode &mode, int v) const;

    const DualLayer &layer_;
    double ground_energy_;
    std::vector<Mode> modes_;
    Dual log_sum_; ///< log2 of the factor on the partition sum
};

} // namespace trifid
