// Finds sources: a matched filter, a threshold, erosion and dilation, and then connected labels.
#pragma once

#include "image/reduction/sky.hpp"
#include "image/reduction/window_sums.hpp"

namespace trifid::reduction {

struct DetectOptions {
    std::optional<KernelChoice> kernel;
    double threshold = 5;             ///< of the filtered signal to noise
    std::optional<double> sky, noise; ///< in place of the mesh's
    bool trusts_errors = false;       ///< so that the mesh's noise is not a floor under them
    SkyOptions mesh;
    int erosions = 0, dilations = 0;
    int connectivity = 0; ///< 0 for the most that the image's axes allow
    std::int64_t least_area = 1;
};

Task detect_task(InputImage image, DetectOptions options, Warnings &warnings);

} // namespace trifid::reduction
