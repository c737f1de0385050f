// One spectral line, in HITRAN's terms and units.
#pragma once

#include <string>

namespace trifid {

struct Line {
    int molecule, isotopologue;
    double wavenumber;          ///< cm-1, in vacuum
    double intensity;           ///< cm/molecule at 296 K, abundance included
    double lower_state_energy;  ///< cm-1
    double air_hwhm, self_hwhm; ///< cm-1/atm at 296 K
    double air_exponent, self_exponent;
    double air_shift; ///< cm-1/atm
};

constexpr double highest_wavenumber = 1e7;

/// Which of its values is past any physical one, or nothing. The limits also keep float kernels from overflowing.
std::string line_fault(const Line &line);

} // namespace trifid
