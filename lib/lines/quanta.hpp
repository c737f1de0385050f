// Reads which levels a line joins, from the labels that each database gives it.
#pragma once

#include <optional>

#include "lines/line_batch.hpp"

namespace trifid {

/// The molecules whose energy can be split into vibration and rotation.
enum class Rotor { other, diatomic, carbon_dioxide };

Rotor rotor_of(const trifid_isotopologue &facts);

struct StateLabel {
    std::string electronic;     ///< empty for the ground state
    std::array<int, 5> quanta;  ///< v, or v1, v2, l2, v3 and r; r is zero for an unassigned state of CO2
    std::string component = {}; ///< of a spin multiplet, such as "3/2"
    double j = 0;               ///< for O2, N
};

/// The lower state, and then the upper one.
std::optional<std::array<StateLabel, 2>> read_quanta(const Quanta &quanta, Rotor rotor);

} // namespace trifid
