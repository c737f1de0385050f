// Holds measured values to the quantity and unit that their column's name gives.
#pragma once

#include "bin/tables.hpp"

namespace cli {

/// Converts a radiance to W/cm2/sr for each unit of the axis. Throws if the name is that of another quantity.
void convert_values(Curve &data, trifid_quantity quantity, trifid_axis axis, const std::string &path);

} // namespace cli
