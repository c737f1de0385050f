// The built-in table of HITRAN's isotopologues: masses, abundances and partition sums.
#pragma once

#include <trifid/lines.h>

#include <cstdint>
#include <optional>

#include "lines/partition.hpp"

namespace trifid {

/// A place in the table. It is never stored in a file: places move when HITRAN adds an isotopologue.
using Species = std::uint8_t;

std::size_t species_count();
const trifid_isotopologue &isotopologue_of(Species species);
std::optional<Species> find_species(int molecule, int isotopologue);

/// Why find_species found nothing.
std::string explain_unknown_species(int molecule, int isotopologue);
/// Such as "CO2 isotopologue 3, (16O)(12C)(18O)".
std::string species_name(Species species);

PartitionTable built_in_partition(Species species);

} // namespace trifid
