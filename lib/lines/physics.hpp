// Physical constants, exact in the 2019 SI, and HITRAN's reference state.
#pragma once

namespace trifid::physics {

constexpr double planck = 6.62607015e-34;  // J s
constexpr double light = 299792458.0;      // m/s
constexpr double boltzmann = 1.380649e-23; // J/K
constexpr double avogadro = 6.02214076e23; // 1/mol
constexpr double atmosphere = 101325.0;    // Pa

constexpr double c2 = 100 * planck * light / boltzmann; // the second radiation constant, cm K
constexpr double reference_temperature = 296.0;         // K
constexpr double mass_of_air = 28.9647;                 // g/mol, dry

} // namespace trifid::physics
