// The host's part in a quantity: what a cross-section is multiplied by, and the last steps after the device's.
#pragma once

#include "spectrum/device_planes.hpp"
#include "spectrum/transfer/sampling.hpp"

namespace trifid {

/// What one gas's cross-section is multiplied by.
Dual amount_of(const ModelOptions &options, const DualLayer &layer, Dual fraction);

/// A further factor, which brings the quantity into the middle of a float's range.
double scale_for_floats(const ModelOptions &options, const Sight &sight);

/// Fills `out` from the planes that the device computed, which are `scale` times too large.
void deliver(std::span<const double> computed, const Float64::plane_layout &layout, double scale,
             const Sampling &sampling, const ModelOptions &options, const Sight &sight, const Planes &out);

/// Through a slit, a transmittance's error does not shrink with it, and its logarithm magnifies that.
void warn_of_saturation(std::span<const double> absorbances, Warnings &warnings);

} // namespace trifid
