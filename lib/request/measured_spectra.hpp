// The spectra that a fit is given, as tables or arrays.
#pragma once

#include "request/curve.hpp"

namespace trifid {

/// In ascending order, without the rows that have gaps, and as the quantity that is wanted. Where no axis or quantity
/// is given, the first table's own are taken. At least one has no failure.
std::vector<Curve> read_data(Settings &settings, std::optional<trifid_axis> axis,
                             std::optional<trifid_quantity> quantity, Warnings &warnings);

} // namespace trifid
