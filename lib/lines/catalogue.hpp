// What is known of a list without looking at its lines: its species, their totals, and where it came from.
#pragma once

#include <map>
#include <memory>

#include "lines/collisions.hpp"
#include "runtime/error.hpp"

namespace trifid {

/// A species that a list brings with it. `facts` points into it, so it stays where it is made.
struct OwnSpecies {
    /// With the numbers and formula of HITRAN's `like`, if that is not null.
    OwnSpecies(std::string its_name, double molar_mass_g, PartitionTable table, const trifid_isotopologue *like);
    OwnSpecies(const OwnSpecies &) = delete;
    OwnSpecies &operator=(const OwnSpecies &) = delete;

    std::string name, formula;
    double natural_abundance = 0; ///< zero if HITRAN lacks it
    PartitionTable partition;
    trifid_isotopologue facts;
};

struct LineTally {
    void add(Species number, const trifid_species &more);
    void add(const LineTally &more);

    std::map<Species, trifid_species> species;
    std::size_t unknown_energies = 0; ///< lines with HITRAN's -1 for a lower-state energy
};

/// The most that packing has changed any line.
struct Rounding {
    double position = 0, shift = 0; ///< over the wavenumber
    double hwhm = 0;                ///< over itself
    double log_intensity = 0, energy = 0, exponent = 0;
    double relative_shift = 0; ///< over the line's Lorentz half-width, between a page's anchors
};

Rounding worse_of(const Rounding &a, const Rounding &b);
Rounding one_after_another(const Rounding &a, const Rounding &b);

/// Whether some of a species's lines have their own widths for a gas, and whether some lack them.
struct Coverage {
    bool has = false, lacks = false;
};

class Levels;

struct Catalogue {
    /// Gives it a number after those of the built-in table, or that of an equal one. Only own() of it is sure to last.
    Species adopt(std::shared_ptr<const OwnSpecies> species);
    /// Null for one of the built-in table's.
    [[nodiscard]] std::shared_ptr<const OwnSpecies> own(Species species) const;
    /// These two are for a species that has lines.
    [[nodiscard]] const trifid_isotopologue &facts_of(Species species) const
    {
        return *tally.species.at(species).isotopologue;
    }
    [[nodiscard]] PartitionTable partition_of(Species species) const;
    [[nodiscard]] std::size_t line_count() const;
    /// Each once, in the species' order.
    [[nodiscard]] std::vector<std::string> molecules() const;
    /// What a species's intensities are still to be multiplied by. An ExoMol set's have no abundance in them, and
    /// get the natural one if the list has other isotopologues of the molecule. Throws if that is not known.
    [[nodiscard]] double share_of(Species species) const;
    void add_collisions(std::span<const Collisions> more);
    /// Of what may surprise in its spectra.
    void warn(Warnings &warnings) const;

    LineTally tally;
    std::vector<std::shared_ptr<const OwnSpecies>> own_species;
    std::vector<std::string> sources;
    std::vector<std::string> files; ///< all that were read, from any working folder
    Rounding rounding;
    std::vector<std::string> broadeners = {"air"}; ///< the gas around the absorber, and then its partners
    std::map<std::pair<std::string, Species>, Coverage> coverage; ///< for the partners that were asked for
    std::shared_ptr<const Levels> levels;                         ///< null unless they were asked for
    /// Null if no line has any. They are only added to while the list is read, and some may be of lines that it lacks.
    std::shared_ptr<std::vector<Collisions>> collisions;
};

} // namespace trifid
