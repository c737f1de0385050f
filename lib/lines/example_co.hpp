// A carbon monoxide line list modelled from molecular constants, so that Trifid can be tried with no download.
#pragma once

#include "io/output.hpp"

namespace trifid {

/// The fundamental band and its first hot bands, for three isotopologues, as HITRAN records.
void write_example_co(const Sink &sink);

} // namespace trifid
