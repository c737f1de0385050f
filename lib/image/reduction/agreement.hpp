// Checks that frames are alike enough to be stacked.
#pragma once

#include "image/reduction/input_image.hpp"

namespace trifid::reduction {

struct Agreement {
    bool is_warped = false; ///< so that their first two axes may differ
    bool ignores_wcs = false, ignores_unit = false;
    std::string warp_setting, ignore_setting; ///< as the user would spell them
};

/// Throws at the first frame that differs from the first in size, WCS, unit or beam.
void check_alike(std::span<const InputImage> frames, const Agreement &agreement, Warnings &warnings);

} // namespace trifid::reduction
