// The lines on a device, and their strengths, widths and tree at one temperature and pressure.
#pragma once

#include "lines/line_list.hpp"
#include "spectrum/gas.hpp"
#include "spectrum/line_tree.hpp"

namespace trifid {

/// A list's columns on one device: uploaded once, and shared by every plan and both precisions.
struct DeviceLines {
    DeviceLines(Device &device, std::shared_ptr<const LineList> from);

    std::shared_ptr<const LineList> list; ///< not empty
    std::vector<DeviceArray<float>> columns;
    DeviceArray<Species> species;
    DeviceArray<float> more; ///< the list's further columns, one after another
};

template <class Types> class LineState final : public LineTree<Types> {
public:
    using Real = typename Types::real;

    LineState(Device &device, const DeviceLines &lines);

    /// Computes every line's values, and the leaves of the tree.
    const LineOutline &evaluate(const Gas &gas, Stopwatch &watch, bool before_slopes = false);
    /// Adds the slopes of the same gas, and replaces the leaves with theirs.
    void evaluate_slopes(const Gas &gas, Stopwatch &watch);

    [[nodiscard]] const LineOutline &outline() const { return outline_; }
    [[nodiscard]] const LineList &list() const { return *lines_.list; }
    [[nodiscard]] const DeviceArray<float> &position() const override { return lines_.columns[position_field]; }
    [[nodiscard]] double near_share(double step) const override;
    void spread(const DeviceArray<typename Types::matrix_tile> &tiles,
                const DeviceArray<typename Types::width_class> &classes, tf_index count,
                DeviceArray<Real> &planes) const override;

private:
    using Tree = LineTree<Types>;
    using Tree::device_, Tree::layout_, Tree::log_scale_, Tree::nodes_, Tree::state_;

    void run_kernel(const Gas &gas, Stopwatch &watch);
    void summarise(Stopwatch &watch);

    const DeviceLines &lines_;
    DeviceArray<Real> table_, departures_;
    DeviceArray<typename Types::block_summary> summaries_;
    LineOutline outline_;
};

/// Lines that are summed one by one, with their state in each precision.
struct ExactLines {
    /// On the host and the device together, at worst.
    static constexpr double bytes_per_line = LineList::bytes_per_line + Float64::STATE_PLANES * sizeof(double);

    explicit ExactLines(std::shared_ptr<const DeviceLines> from) : lines(std::move(from)) {}
    ExactLines(Device &device, std::shared_ptr<const LineList> list)
        : lines(std::make_shared<DeviceLines>(device, std::move(list)))
    {
    }

    std::shared_ptr<const DeviceLines> lines;
    PerPrecision<LineState> states;
};

} // namespace trifid
