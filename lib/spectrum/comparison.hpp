// Computes one spectrum on several devices, and sets each against the first.
#pragma once

#include "runtime/comparison.hpp"
#include "spectrum/plan.hpp"

namespace trifid {

/// The worst, between spectra on one grid, of |value - reference| / (reference + contract_floor * the reference's peak
/// at that condition).
Difference worst_difference(const Spectrum &spectrum, const Spectrum &reference);

struct Comparison {
    Spectrum reference;
    std::vector<DeviceResult> results;
};

Comparison compare_spectra(std::span<const DeviceEntry> devices, const Absorber &absorber, SpectrumOptions options,
                           std::span<const Conditions> conditions, const Progress &progress, Warnings &warnings);

} // namespace trifid
