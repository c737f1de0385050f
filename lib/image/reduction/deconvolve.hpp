// Deconvolves an image by Richardson and Lucy's method.
#pragma once

#include "image/reduction/sky.hpp"
#include "image/reduction/window_sums.hpp"

namespace trifid::reduction {

struct DeconvolveOptions {
    KernelChoice kernel;
    int rounds = 30;
    double background = 0;
    std::optional<SkyOptions> mesh; ///< which measures the background instead
    bool keeps_blanks = true;
};

/// Its image is of the sources alone, without the background.
Task deconvolve_task(InputImage image, const DeconvolveOptions &options, Warnings &warnings);

} // namespace trifid::reduction
