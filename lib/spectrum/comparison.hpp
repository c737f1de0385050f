// Computes one spectrum on several devices, and sets each against the first.
#pragma once

#include "spectrum/plan.hpp"

namespace trifid {

struct Difference {
    double size = 0; ///< |value - reference| / (reference + contract_floor * the reference's peak at that condition)
    std::size_t index = 0;
};

/// The worst, between spectra on one grid.
Difference worst_difference(const Spectrum &spectrum, const Spectrum &reference);

struct DeviceResult {
    Report report; ///< of a second run
    double setup_seconds;
    Difference difference;
    double value; ///< where the difference is
};

struct Comparison {
    Spectrum reference;
    std::vector<DeviceResult> results;
};

Comparison compare_spectra(std::span<const DeviceEntry> devices, const Absorber &absorber, SpectrumOptions options,
                           std::span<const Conditions> conditions, const Progress &progress, Warnings &warnings);

} // namespace trifid
