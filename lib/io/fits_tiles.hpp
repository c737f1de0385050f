// Checks a tile-compressed image for the damage that CFITSIO would crash on, or misread.
#pragma once

#include "io/cfitsio.hpp"

namespace trifid {

// Each returns what is wrong, or nothing.

/// For a header that CFITSIO has not yet seen.
std::string fault_in_tile_header(const Cards &cards);
/// For the present HDU's table of tiles.
std::string fault_in_tiles(fitsfile *file, const Cards &cards, int &status);

} // namespace trifid
