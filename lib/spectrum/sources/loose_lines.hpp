// The source for lines that are held one by one: their strengths, widths and tree in one gas.
#pragma once

#include "lines/line_list.hpp"
#include "spectrum/sources/workspace.hpp"

namespace trifid {

/// A list's columns on one device: uploaded once, and shared by every plan and both precisions.
struct DeviceLines {
    DeviceLines(Device &device, std::shared_ptr<const LineList> from);

    /// For a kernel whose parameters begin with the columns and the gas.
    template <class Types, class... More>
    void launch(Device &device, Kernel kernel, Groups groups, int items, const DeviceGas<Types> &gas,
                const More &...rest) const
    {
        device.launch<typename Types::real>(
            kernel, groups, items, columns[position_field], columns[position_low_field], columns[log_intensity_field],
            columns[log_intensity_low_field], columns[energy_field], columns[energy_low_field], columns[shift_field],
            columns[shift_low_field], columns[air_hwhm_field], columns[self_hwhm_field], columns[air_exponent_field],
            columns[self_exponent_field], species, more, gas.table, gas.departures, gas.states, rest...);
    }

    std::shared_ptr<const LineList> list; ///< not empty
    std::vector<DeviceArray<float>> columns;
    DeviceArray<Species> species;
    DeviceArray<float> more; ///< the list's further columns, one after another
};

/// Whether floats can hold the exponents of the lines' strengths, whose levels depart from equilibrium by `departure`.
bool floats_can_weigh(const Task &task, const LineList &list, double log_scale, const DeviceInfo &device,
                      double departure = 0);

/// Whether the points to redo are so few that the tree in float32 is quicker than tiles in float64. The widths are the
/// greatest.
bool is_redone_by_tree(const SumRequest &request, const LineList &list, double lorentz, double gauss);

template <class Types> class LineState final : public LineTree<Types> {
public:
    using Real = typename Types::real;

    LineState(Device &device, const DeviceLines &lines);

    /// Computes every line's values and slopes, and the leaves of their trees, unless it has done so in this run.
    const BlockBounds &evaluate(std::span<const Gas> gases, std::size_t run, Stopwatch &watch);
    /// False, having added nothing, if this precision cannot keep the tolerance.
    bool add(Workspace &workspace, const SumRequest &request);
    /// Whether rounding each line's own values, as last evaluated, stays within its share of the tolerance.
    [[nodiscard]] bool can_represent(const SumRequest &request) const;

    [[nodiscard]] const DeviceGas<Types> &gas() const { return gas_; }
    [[nodiscard]] const DeviceArray<float> &position() const override { return lines_.columns[position_field]; }
    [[nodiscard]] double near_share(double step) const override;
    [[nodiscard]] typename LineTree<Types>::Moments spread(const DeviceArray<typename Types::matrix_tile> &tiles,
                                                           const DeviceArray<typename Types::width_class> &classes,
                                                           tf_index count, DeviceArray<Real> &room) const override;

private:
    using Tree = LineTree<Types>;
    using Tree::device_, Tree::layout_, Tree::log_scale_, Tree::nodes_, Tree::state_;

    [[nodiscard]] const LineList &list() const { return *lines_.list; }
    void run_kernel(std::span<const Gas> gases, Stopwatch &watch);
    [[nodiscard]] Tiling plan(const SumRequest &request) const;

    const DeviceLines &lines_;
    DeviceGas<Types> gas_;
    DeviceArray<typename Types::block_summary> summaries_;
    BlockBounds bounds_;
    std::vector<Gas> evaluated_;
    std::size_t run_ = 0;
    bool has_tree_ = false;
};

class LooseLines {
public:
    /// On the host and the device together, at worst with no slopes.
    static constexpr double bytes_per_line = LineList::bytes_per_line + Float64::STATE_PLANES * sizeof(double);

    explicit LooseLines(std::shared_ptr<const DeviceLines> lines) : lines_(std::move(lines)) {}
    LooseLines(Device &device, std::shared_ptr<const LineList> list)
        : lines_(std::make_shared<DeviceLines>(device, std::move(list)))
    {
    }

    void add(Workspace &workspace, const SumRequest &request);
    /// The least half-width that counts in the range of the request's options; infinite if none does.
    double narrowest_hwhm(Workspace &workspace, const SumRequest &request);

private:
    std::shared_ptr<const DeviceLines> lines_;
    PerPrecision<LineState> states_;
};

using UseLines = std::function<void(LooseLines &, const SumRequest &)>;

} // namespace trifid
