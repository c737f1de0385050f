// Computes one spectrum on several devices, and sets each against the first.
#include "spectrum/comparison.hpp"

#include <cmath>

#include "spectrum/budget.hpp"

namespace trifid {

Difference worst_difference(const Spectrum &spectrum, const Spectrum &reference)
{
    Difference worst = {0, 0, spectrum.storage[0], reference.storage[0]};
    for (std::size_t condition = 0; condition < reference.conditions.size(); condition++) {
        const std::span<const double> values = spectrum.values(condition), expected = reference.values(condition);
        const double floor = contract_floor * std::ranges::max(expected);
        for (std::size_t at = 0; at < values.size(); at++) {
            const double size =
                values[at] == expected[at] ? 0 : std::abs(values[at] - expected[at]) / (expected[at] + floor);
            if (size > worst.size) worst = {size, condition * values.size() + at, values[at], expected[at]};
        }
    }
    return worst;
}

Comparison compare_spectra(std::span<const DeviceEntry> devices, const Absorber &absorber, SpectrumOptions options,
                           std::span<const Conditions> conditions, const Progress &progress, Warnings &warnings)
{
    check_comparable(devices, warnings);
    Comparison comparison;
    const std::size_t runs = 2 * devices.size();
    for (std::size_t k = 0; k < devices.size(); k++) {
        const auto start = std::chrono::steady_clock::now();
        const auto device = std::make_shared<Device>(devices[k]);
        SpectrumPlan plan(device, absorber, options);
        plan.run(conditions, progress.share(2 * k, runs), warnings);
        const std::chrono::duration<double> setup = std::chrono::steady_clock::now() - start;
        Spectrum spectrum = plan.run(conditions, progress.share(2 * k + 1, runs), warnings);
        comparison.results.push_back(
            {spectrum.report, setup.count(), worst_difference(spectrum, k > 0 ? comparison.reference : spectrum)});
        if (k > 0) continue;
        options.step = spectrum.options.step; // rounding must not give the next device another grid
        comparison.reference = std::move(spectrum);
    }
    return comparison;
}

} // namespace trifid
