// A kernel's plain sums over arrays on the device, by convolution's own plans, with zeros outside.
#pragma once

#include "image/convolve/plan.hpp"
#include "image/reduction/input_image.hpp"
#include "image/smoothing.hpp"

namespace trifid::reduction {

/// A PSF for one image. It has an odd length along each axis, no negative taps, and a sum of 1.
struct PsfTaps {
    PsfTaps(const KernelChoice &choice, const InputImage &image, Warnings &warnings);

    [[nodiscard]] Size3 radius() const { return {size[0] / 2, size[1] / 2, size[2] / 2}; }

    Size3 size;
    std::vector<double> taps;
};

class WindowSums {
public:
    /// It correlates unless it `flips`.
    WindowSums(const Workspace &work, PsfTaps psf, bool flips) : work_(work), psf_(std::move(psf)), flips_(flips) {}

    /// For whole arrays of three axes.
    void run(const Array &from, Array &to, const Progress &progress);

private:
    const Workspace &work_;
    PsfTaps psf_;
    bool flips_;
    std::unique_ptr<ConvolvePlan> plan_; ///< for the last shape
};

} // namespace trifid::reduction
