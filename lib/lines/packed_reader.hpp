// Reads a selection of a packed list's lines, in batches.
#pragma once

#include "lines/packed_list.hpp"
#include "lines/reader.hpp"

namespace trifid {

void read_packed(const PackedList &list, const LineSelection &selection, const LineSink &sink,
                 const Progress &progress);

} // namespace trifid
