// Writes a picture as PNG.
#pragma once

#include <array>
#include <vector>

#include "io/output.hpp"

namespace trifid {

using Colour = std::array<std::uint8_t, 3>; ///< red, green, blue

/// `pixels` runs along rows from the top. `description` is stored as text.
void write_png(const std::vector<Colour> &pixels, std::size_t width, const std::string &description, const Sink &sink);

} // namespace trifid
