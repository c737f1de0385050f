// Combines frames pixel by pixel, and warps them first if they are to make a mosaic.
#pragma once

#include "image/reduction/warp.hpp"

namespace trifid::reduction {

struct StackOptions {
    int method = Constants::STACK_BY_MAD;
    std::array<double, 2> sigmas = {4, 4}; ///< below and above
    int rounds = 1;
    double tolerance = 0;                         ///< see stack_job
    std::vector<double> weights, scales, offsets; ///< one for each frame; a value becomes scale * value + offset
    bool weighs_by_errors = false;
    std::optional<WarpOptions> warp;
};

/// The frames have been found to be alike.
Task stack_task(std::vector<InputImage> frames, const StackOptions &options, Warnings &warnings);

} // namespace trifid::reduction
