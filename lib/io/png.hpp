// Encodes a grey picture as PNG.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace trifid {

/// A shade runs from black at 0 to white. The one after white is red, for a blank pixel.
using Shade = std::uint8_t;
inline constexpr Shade white_shade = 254, blank_shade = 255;

/// `pixels` runs along rows from the top. `description` is stored as text.
std::string png_bytes(const std::vector<Shade> &pixels, std::size_t width, const std::string &description);
/// The same as a "data:" address, which an SVG can hold.
std::string png_address(const std::vector<Shade> &pixels, std::size_t width);

} // namespace trifid
