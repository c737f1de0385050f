// The one spectrum engine. For each layer, sources add to an accumulator on the device; transfer and the slit follow.
#pragma once

#include "spectrum/mixture.hpp"
#include "spectrum/spectrum.hpp"
#include "spectrum/transfer/transfer.hpp"

namespace trifid {

class SpectrumEngine {
public:
    struct Job {
        std::span<const Variable> variables = {};
        bool has_exact_slopes = true; ///< or else they may come from a prepared list
        Calibration calibration = {};
        double step = 0;                          ///< of the axis, in place of one that would be chosen
        const Planet *planet = nullptr;           ///< for a transit
        std::span<const double> line_values = {}; ///< of the options' line variables, as their columns have them
    };

    SpectrumEngine(std::shared_ptr<Device> device, std::span<const Absorber> lists, ModelOptions options,
                   Warnings &warnings);
    SpectrumEngine(const SpectrumEngine &) = delete;
    SpectrumEngine &operator=(const SpectrumEngine &) = delete;
    ~SpectrumEngine();

    /// Checks, computes and labels what a user asks for.
    Spectrum run(std::span<const Sight> sights, std::span<const Variable> variables, const Progress &progress,
                 Warnings &warnings, const Planet *planet = nullptr);
    /// The middle of those, on the device and its partners.
    Spectrum compute(std::span<const Sight> sights, const Job &job, const Progress &progress, Warnings &warnings);
    /// Throws unless this line of sight can be computed.
    void check(const Sight &sight, std::span<const Variable> variables) const;

    /// For the range of conditions that these layers span. It replaces any earlier preparation.
    Preparation prepare(std::span<const Sight> sights, const Progress &progress, Warnings &warnings);
    /// That a run would choose.
    double step_for(std::span<const Sight> sights);
    /// For each, 0 or the number of a group for which preparing would pay.
    [[nodiscard]] std::vector<std::size_t> groups(std::span<const Sight> sights) const;

    [[nodiscard]] const ModelOptions &options() const { return options_; }
    [[nodiscard]] std::span<const Component> components() const { return components_; }

private:
    /// What all the layers of some lines of sight share.
    struct Work {
        const Job &job;
        std::shared_ptr<const Sampling> sampling;
        SpectrumOptions options; ///< of the line sums
        double most_floor;       ///< as an accumulator takes it
        Stopwatch &watch;
        Warnings &warnings;
    };
    struct Buffers;

    std::shared_ptr<const Sampling> sample(std::span<const Sight> sights, const Job &job, Stopwatch &watch,
                                           Warnings &warnings);
    [[nodiscard]] SpectrumOptions sum_options(const Sampling &sampling, std::size_t layers) const;
    /// Starts a run on this engine's own device.
    void begin(const Job &job);
    void add_component(const Component &component, const SlopedLayer &layer, int process, const SumRequest &like);
    /// With `is_result`, the sum is fetched as it is checked.
    Accumulator &sum_layer(const SlopedLayer &layer, int process, bool is_result, const Work &work,
                           const Progress &progress);
    void follow(const Sight &sight, const Work &work, const Planes &out, const Progress &progress);
    /// The same for a transit, in stretches of the axis whose levels fit in memory.
    void follow_limb(const Sight &sight, const Work &work, const Planes &out, const Progress &progress);
    /// The caller holds the device's lock. These are the spectrum's lines of sight from `first` on.
    void fill(std::span<const Sight> sights, const Work &work, Spectrum &spectrum, std::size_t first,
              const Progress &progress);
    Report share(std::span<const Sight> sights, const Work &work, Spectrum &spectrum, const Progress &progress);

    std::shared_ptr<Device> device_;
    ModelOptions options_;
    Sampler sampler_;
    std::unique_ptr<Buffers> buffers_;
    std::vector<Component> components_;
    std::vector<double> masses_;                            ///< of the gases, for a transit
    std::vector<std::unique_ptr<SpectrumEngine>> partners_; ///< on the device's partners
};

} // namespace trifid
