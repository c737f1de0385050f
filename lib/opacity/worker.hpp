// Computes a grid's parts on one device. A part's values do not depend on which parts came before it.
#pragma once

#include "jobs/warning_summary.hpp"
#include "opacity/layout.hpp"
#include "spectrum/engine.hpp"

namespace trifid {

/// Judges the grid's corners. Returns its step or, if cross-sections need one, one that resolves them.
double settle_step(const GridAxes &axes, const Absorber &lines, const std::shared_ptr<Device> &device);

/// For each condition, 0 or the number of those whose weak lines are merged together in this band.
std::vector<std::size_t> groups_of(const GridLayout &layout, std::size_t band, const Absorber &lines);

class GridWorker {
public:
    GridWorker(GridLayout layout, Absorber lines, std::shared_ptr<Device> device)
        : layout_(std::move(layout)), lines_(std::move(lines)), device_(std::move(device))
    {
    }

    /// Gives the sink all the part's doubles at once, as the file holds them.
    void compute(std::int64_t part, const Sink &sink, const Progress &progress, Warnings &warnings);
    /// Of all its spectra so far.
    [[nodiscard]] const Report &report() const { return report_; }

private:
    struct BandEngine {
        std::unique_ptr<SpectrumEngine> engine;
        std::size_t group = 0; ///< that it is prepared for
    };

    Spectrum spectrum(BandEngine &band, const ModelOptions &options, std::size_t condition, const Progress &progress,
                      Warnings &warnings);

    GridLayout layout_;
    Absorber lines_;
    std::shared_ptr<Device> device_;
    std::size_t band_ = SIZE_MAX;
    std::vector<std::size_t> groups_;
    BandEngine usual_, finer_;
    jobs::WarningSummary warned_;
    Report report_;
};

} // namespace trifid
