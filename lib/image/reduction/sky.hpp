// The sky's level and noise: measured in the boxes of a mesh, and drawn through them by splines.
#pragma once

#include "image/reduction/task.hpp"

namespace trifid::reduction {

struct SkyOptions {
    std::array<std::int64_t, 2> box = {64, 64}; ///< the image is divided evenly into boxes of about this size
    int filter = 3;                             ///< the width of the median over the mesh
};

/// Each plane of a cube has its own.
class SkyModel {
public:
    SkyModel(const Workspace &work, const InputImage &image, const SkyOptions &options, const Progress &progress);

    /// For whole rows. The outputs have one layout, and those that are not wanted are the workspace's spare.
    void draw(const Workspace &work, const Region &region, const Array &values, const Array &sky, const Array &noise,
              const Array &subtracted) const;
    /// Whether some plane's noise is over 0.
    [[nodiscard]] bool has_noise() const { return has_noise_; }

private:
    struct Splines {
        Array nodes;
        double least_noise;
    };

    [[nodiscard]] std::vector<double> measure(const Workspace &work, const InputImage &image, std::int64_t plane,
                                              const Progress &progress) const;

    Size3 size_;
    std::int64_t columns_, rows_;
    std::vector<Splines> planes_;
    bool has_noise_ = false;
};

std::string describe(const SkyOptions &options);

/// Its image is the sky or, if it `subtracts`, what is left without it.
Task sky_task(InputImage image, const SkyOptions &options, bool subtracts);

} // namespace trifid::reduction
