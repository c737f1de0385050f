// Where an image lies on another grid, and where that grid's pixels have their corners in the image.
#pragma once

#include "image/reduction/astrometry.hpp"
#include "image/reduction/workspace.hpp"

namespace trifid::reduction {

struct Placement {
    /// The maps are between the image's pixels and the grid's.
    Placement(const Size3 &image, const PixelMap &to_grid, PixelMap its_to_image);

    /// The grid's pixels that the image may fall on.
    [[nodiscard]] Region footprint() const;

    PixelMap to_image;
    Size3 image_size;
    Point low = {HUGE_VAL, HUGE_VAL}, high = {-HUGE_VAL, -HUGE_VAL}; ///< of a sample of the image, on the grid
    double doubt = 0;                                                ///< how far the rest may lie beyond that
    double area_ratio = 1;                                           ///< of a grid's pixel to an image's
    double widest = HUGE_VAL;                                        ///< see warp_job
};

/// What warp_overlap takes for one region of the grid.
struct BlockCorners {
    BlockCorners(const Placement &placement, const Region &region);

    [[nodiscard]] bool is_empty() const { return numbers.empty(); }

    std::vector<Constants::warp_block> blocks;
    std::vector<double> numbers;
    Region reach; ///< of the image; the blocks count from its start
};

} // namespace trifid::reduction
