// The lines on a device, and their strengths, widths and tree at one temperature and pressure.
#pragma once

#include "lines/line_list.hpp"
#include "runtime/device_array.hpp"
#include "runtime/timing.hpp"
#include "spectrum/outline.hpp"
#include "spectrum/problem.hpp"

namespace trifid {

using Partitions = std::map<Species, std::shared_ptr<const PartitionTable>>;

/// A list's columns on one device: uploaded once, and shared by every plan and both precisions.
struct DeviceLines {
    DeviceLines(Device &device, std::shared_ptr<const LineList> from);

    std::shared_ptr<const LineList> list; ///< not empty
    std::vector<DeviceArray<float>> columns;
    DeviceArray<Species> species;
};

template <class Types> class LineState {
public:
    using Real = typename Types::real;

    LineState(Device &device, const DeviceLines &lines);

    /// Computes every line's values, and the leaves of the tree. A strength on the device is S(T) times 2^log_scale().
    const LineOutline &evaluate(const Conditions &conditions, const Partitions &partitions, Stopwatch &watch);
    /// Builds the rest of the tree.
    void merge_tree(Stopwatch &watch);

    [[nodiscard]] const LineOutline &outline() const { return outline_; }
    [[nodiscard]] double log_scale() const { return log_scale_; }
    [[nodiscard]] const LineList &list() const { return *lines_.list; }
    [[nodiscard]] const typename Types::line_layout &layout() const { return layout_; }
    [[nodiscard]] const DeviceArray<float> &position() const { return lines_.columns[position_field]; }
    [[nodiscard]] const DeviceArray<Real> &state() const { return state_; }
    [[nodiscard]] const DeviceArray<typename Types::tree_node> &nodes() const { return nodes_; }

private:
    void upload_species(const Conditions &conditions, const Partitions &partitions);
    void run_kernel(const Conditions &conditions, const Partitions &partitions, Stopwatch &watch);

    Device &device_;
    const DeviceLines &lines_;
    typename Types::line_layout layout_;
    DeviceArray<Real> state_, species_scale_, species_doppler_;
    DeviceArray<typename Types::block_summary> summaries_;
    DeviceArray<typename Types::tree_node> nodes_;
    LineOutline outline_;
    double log_scale_ = 0;
};

} // namespace trifid
