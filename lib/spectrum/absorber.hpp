// A line list with the partition sum of each of its species.
#pragma once

#include "io/table.hpp"
#include "spectrum/gas.hpp"
#include "spectrum/profiles.hpp"

namespace trifid {

struct Absorber {
    /// With the list's own partition sums.
    static Absorber of(LoadedLines list);

    /// Zero for `molecule` or `isotopologue` matches any, as long as exactly one species matches.
    void set_partition(int molecule, int isotopologue, PartitionTable table, Warnings &warnings);
    void load_partition(int molecule, int isotopologue, const std::string &path, Warnings &warnings);

    /// Adds its files, sources and species.
    void describe(Table &table) const;

    LoadedLines lines;
    Partitions partitions;
    std::vector<std::string> partition_files = {};
    std::vector<std::string> origins = {};                                     ///< of lines that were fetched
    std::shared_ptr<ProfileSplits> splits = std::make_shared<ProfileSplits>(); ///< of these lines
};

/// Throws if they have several, since one mole fraction cannot be that of each. `remedy` says how to name them.
void require_one_molecule(std::span<const Absorber> lists, const std::string &remedy);

} // namespace trifid
