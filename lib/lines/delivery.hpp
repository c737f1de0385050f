// What every reader of lines does with its batches: tallies them, and hands them on.
#pragma once

#include "lines/reader.hpp"

namespace trifid {

/// A species that is not the built-in table's.
struct Own {
    Species species = 0;
    const trifid_isotopologue *facts = nullptr;
};

void deliver(std::span<const LineBatch> batches, const LineSink &sink);

/// How many are made in parallel before they are delivered.
std::size_t batches_in_a_round();

/// `lacking` is for each of the selection's partners.
void note_coverage(std::span<const LineBatch> batches, const LineSelection &selection, const std::vector<bool> &lacking,
                   Catalogue &catalogue);

} // namespace trifid
