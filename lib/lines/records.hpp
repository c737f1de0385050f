// The fixed-width records of HITRAN, HITEMP and CDSD-HITEMP.
#pragma once

#include <string_view>

#include "lines/line.hpp"

namespace trifid {

struct RecordFormat {
    const char *name;
    std::size_t length;
    bool has_self_exponent;
};

/// What is wrong with one record. The reader adds the file, the line and the remedy.
struct RecordFault {
    std::string problem;
};

/// The format of a file whose first record this is. Throws RecordFault.
const RecordFormat &recognise_record(std::string_view record);

/// Throws RecordFault.
Line parse_record(std::string_view record, const RecordFormat &format);

} // namespace trifid
