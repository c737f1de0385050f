// Keeps a line list on a device, and computes its spectra at any conditions in the precision that each needs.
#pragma once

#include "spectrum/pipeline.hpp"
#include "spectrum/spectrum.hpp"

namespace trifid {

/// A line list with the partition sum of each of its species.
struct Absorber {
    std::shared_ptr<const LineList> list;
    Partitions partitions;
};

class SpectrumPlan {
public:
    SpectrumPlan(std::shared_ptr<Device> device, Absorber absorber, const SpectrumOptions &options);
    SpectrumPlan(const SpectrumPlan &) = delete;
    SpectrumPlan &operator=(const SpectrumPlan &) = delete;
    ~SpectrumPlan();

    Spectrum run(std::span<const Conditions> conditions, const Progress &progress, Warnings &warnings);

private:
    template <class Types> Pipeline<Types> &pipeline(std::optional<Pipeline<Types>> &slot, Stopwatch &watch);
    void check_all(std::span<const Conditions> conditions) const;
    double choose_step(std::span<const Conditions> conditions, Stopwatch &watch);
    void compute(const Request &request, std::span<double> out);
    Spectrum allocate(const Grid &grid, std::span<const Conditions> conditions);

    std::shared_ptr<Device> device_;
    Absorber absorber_;
    SpectrumOptions options_;
    std::shared_ptr<DeviceLines> lines_;
    std::optional<Pipeline<Float32>> float32_;
    std::optional<Pipeline<Float64>> float64_;
    Grid axis_grid_{};
    std::shared_ptr<const std::vector<double>> axis_;
};

/// Roughly how long a CPU would take, for deciding whether a GPU is worth starting.
double estimate_cpu_seconds(const LineList &list, const SpectrumOptions &options, std::size_t conditions);

} // namespace trifid
