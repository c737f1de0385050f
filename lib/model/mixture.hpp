// The absorbing parts of a mixture: each one's lines on the device, and what a layer is to them.
#pragma once

#include <optional>

#include "model/scene.hpp"
#include "spectrum/plan.hpp"

namespace trifid {

/// One list's lines of one gas.
struct Component {
    /// Whether its cross-section varies along the variable.
    [[nodiscard]] bool feels(const Variable &variable) const;
    /// In equilibrium, at the rotational temperature.
    [[nodiscard]] Gas gas_in(const DualLayer &layer) const;

    Absorber absorber;
    std::size_t gas;
    std::vector<std::optional<std::size_t>> partners = {}; ///< the gas, if any, for each further broadener of the list
    std::unique_ptr<SpectrumPlan> plan = nullptr;
};

/// Throws if a molecule is not among the gases, or if a gas that is only there to broaden has no widths.
std::vector<Component> components_of(const std::shared_ptr<Device> &device, std::span<const Absorber> lists,
                                     const ModelOptions &options, Warnings &warnings);

} // namespace trifid
