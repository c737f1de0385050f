// The vibrational levels of a list, with their energies as its own lines give them.
#pragma once

#include <cmath>

#include "lines/quanta.hpp"

namespace trifid {

struct Level {
    Species species;
    std::string electronic;    ///< empty for the ground state
    std::array<int, 5> quanta; ///< as in a StateLabel
    double energy;             ///< cm-1
    double weight;             ///< its sum over rotation, over that of its species's ladder
};

/// The rotational states of a species's lowest level.
struct Ladder {
    struct Rung {
        double energy, weight; ///< the energy is above the level's
    };
    std::vector<Rung> rungs;
    double frozen_temperature; ///< at which nearly every molecule is in the lowest level
    double ground_energy = 0;  ///< the fitted one of the level with no vibration, if the list has that
};

class Levels {
public:
    std::vector<Level> all; ///< a line's number for one is its place plus one
    std::map<Species, Ladder> ladders;
};

/// Fits E = G + B J(J + 1) - D J^2 (J + 1)^2 to the states of each spin component of each level.
class LevelFinder {
public:
    /// Gives its rows their levels.
    void number(LineRows &lines, const Catalogue &catalogue);
    std::shared_ptr<const Levels> finish(const Catalogue &catalogue, Warnings &warnings);

private:
    struct Constants {
        double g = 0, b = 0, d = 0;
        double b_error = HUGE_VAL;
    };

    struct Series {
        void add(double j, double energy, double scatter);
        /// Drawn toward `like`, where its own states leave B and D open.
        [[nodiscard]] Constants fit(const Constants *like) const;

        std::uint32_t level;
        double projection;               ///< l or Omega, which is the least J
        std::array<double, 5> powers{};  ///< weighted sums of J(J + 1) to each power
        std::array<double, 3> moments{}; ///< the same, times the energy
        double lowest_energy = HUGE_VAL, lowest_j = 0;
    };

    struct Molecule {
        Rotor rotor;
        std::size_t unlabelled = 0;
        std::map<std::pair<std::array<int, 5>, std::string>, std::uint32_t> numbers = {};
        std::map<std::pair<std::uint32_t, std::string>, Series> series = {};
    };

    std::uint32_t number_of(Species species, Molecule &molecule, StateLabel label, double energy);
    [[nodiscard]] static Constants typical_constants(const Molecule &molecule);
    void settle(Species species, const Molecule &molecule);

    Levels found_;
    std::map<Species, Molecule> molecules_;
};

} // namespace trifid
