// Turns the gases' cross-sections into a quantity, on the device: sums them, carries light through, and smooths it.
#pragma once

#include "model/sampling.hpp"
#include "spectrum/pipeline.hpp"

namespace trifid {

/// Plane 0 holds values, and the others their slopes along each variable.
template <class Types> class Transfer {
public:
    using Real = typename Types::real;

    explicit Transfer(Device &device);

    /// Starts a line of sight.
    void begin(const std::shared_ptr<const Sampling> &sampling, std::size_t planes, const ModelOptions &options,
               Stopwatch &watch);
    /// Adds values, times a factor, to the optical depth or to that which would emit as much in equilibrium.
    void add(const DeviceValues &values, double factor, std::size_t plane, bool is_emission, Stopwatch &watch);
    /// Ends a layer, for radiance. `boltzmann` has c2 / T, and its slopes.
    void radiate(std::span<const double> boltzmann, bool is_in_equilibrium, double background, Stopwatch &watch);
    /// Ends the line of sight.
    void finish(trifid_quantity quantity, const Planes &out, Stopwatch &watch, const Progress &progress);

private:
    using Layout = typename Types::plane_layout;

    struct Sum {
        DeviceArray<Real> planes;
        std::vector<bool> is_set = {};
    };

    [[nodiscard]] Groups groups() const { return {divide_up(layout_.points, Types::TRANSFER_POINTS)}; }
    void upload(DeviceArray<Real> &to, std::span<const double> values);
    void take(const Sampling &sampling, const ModelOptions &options);
    /// Fills the planes that nothing was added to, and leaves all to be written afresh.
    void complete(Sum &sum);
    void smooth(const DeviceArray<Real> &fine, const Layout &layout, Stopwatch &watch, const Progress &progress);

    Device &device_;
    std::shared_ptr<const Sampling> sampling_;
    Layout layout_{};
    bool is_first_layer_ = true;
    Sum depth_, emission_;
    DeviceArray<Real> radiance_, smoothed_, wavenumbers_, scales_, boltzmann_, taps_, fractions_, no_wide_;
    DeviceArray<float> no_narrow_;
    DeviceArray<tf_index> starts_;
    std::vector<Real> fetched_;
};

} // namespace trifid
