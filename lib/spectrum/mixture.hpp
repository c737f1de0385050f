// The absorbing parts of a mixture: each one's lines on the device, and what a layer is to them.
#pragma once

#include <optional>

#include "spectrum/scene.hpp"
#include "spectrum/sources/line_sources.hpp"
#include "spectrum/sources/profile_lines.hpp"

namespace trifid {

struct Component;

/// One layer, with its slopes along each variable that touches it.
struct SlopedLayer {
    /// Every amount of gas is multiplied by `its_scale`.
    SlopedLayer(const Sight &sight, std::size_t at, std::span<const Variable> variables, const ModelOptions &options,
                std::span<const Component> components, double its_scale);

    const Layer &layer;
    double scale;
    /// Each of these has an entry for the values, and then one for each such variable.
    std::vector<std::size_t> planes = {0}; ///< of the result
    std::vector<DualLayer> duals;
    std::vector<double> boltzmann;          ///< c2 / T of the black body that emission is counted in
    std::vector<std::vector<Dual>> amounts; ///< of each gas
};

/// One list's lines of one gas.
struct Component {
    /// One pass over the lines, and how its planes add to a layer's.
    struct Pass {
        std::vector<Gas> gases;
        std::vector<Accumulator::Term> terms;
    };

    /// There are none if it adds nothing, unless one is `needed`. Only those `of_profiles` follow a line's own
    /// variables.
    [[nodiscard]] std::vector<Pass> passes(const SlopedLayer &layer, int process, bool needed, bool of_profiles) const;
    /// In equilibrium, at the rotational temperature.
    [[nodiscard]] Gas gas_in(const DualLayer &layer) const;
    /// Of every layer, or none if the lines could not be prepared for one of them.
    [[nodiscard]] std::vector<Conditions> conditions_in(std::span<const Sight> sights) const;

    /// The options of its own sums.
    [[nodiscard]] SpectrumOptions own(SpectrumOptions sums) const;

    Absorber absorber;
    std::size_t gas;
    std::vector<std::optional<std::size_t>> partners = {}; ///< the gas, if any, for each further broadener of the list
    std::unique_ptr<LineSources> sources = nullptr;        ///< of the lines that a Voigt profile serves
    std::shared_ptr<const ProfileSplit> split = nullptr;   ///< null if the list has nothing else
    std::unique_ptr<ProfileLines> profiles = nullptr;      ///< of any other lines
    bool has_pedestal = false; ///< its lines are water's, and a continuum has the rest of them
};

/// Throws if a molecule is not among the gases, or if a gas that is only there to broaden has no widths. `sums` are
/// the options of the line sums.
std::vector<Component> components_of(Workspace &workspace, std::span<const Absorber> lists, const ModelOptions &options,
                                     SpectrumOptions sums, Warnings &warnings);

/// Of each gas, in g/mol. Throws if one is not known.
std::vector<double> molar_masses(const ModelOptions &options, std::span<const Component> components);

/// Throws unless their partition sums, levels and packing serve this layer.
void check(std::span<const Component> components, const Layer &layer, double tolerance);
/// Whether their partition sums reach its temperatures.
bool covers(std::span<const Component> components, const Layer &layer);

} // namespace trifid
