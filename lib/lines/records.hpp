// The fixed-width records of HITRAN, HITEMP, HAPI, CDSD and GEISA.
#pragma once

#include <memory>

#include "lines/format.hpp"

namespace trifid {

/// The format of a file whose first record this is. `extras` names a HAPI table's columns after the 160th character,
/// in lower case, unless the record does. `broadener` is the gas whose widths are wanted, or empty for air. Throws
/// RecordFault.
std::unique_ptr<Format> recognise_record(std::string_view record, std::vector<std::string> extras,
                                         const std::string &broadener);

} // namespace trifid
