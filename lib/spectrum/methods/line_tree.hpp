// What the matrix method and the tree need of a set of lines, whether it holds them one by one or only their moments.
#pragma once

#include <optional>

#include "runtime/device_array.hpp"
#include "runtime/timing.hpp"
#include "spectrum/methods/planner.hpp"

namespace trifid {

/// The strongest line is scaled to about this power of two. A float can then hold a peak 1e10 times higher, and lines
/// 1e40 times weaker.
constexpr double log_strength_wanted = 40;

template <class Types> typename Types::sum_rule sum_rule_for(const Task &task, double opening)
{
    using Real = typename Types::real;
    const auto cut = static_cast<Real>(task.wing_cut);
    return {static_cast<Real>(opening),
            static_cast<Real>(task.cell_width),
            cut,
            static_cast<Real>(std::isinf(cut) ? 0 : task.wing_cut - cut),
            static_cast<Real>(task.budget.tolerance),
            static_cast<Real>(task.has_pedestal ? std::numbers::inv_pi / (task.wing_cut * task.wing_cut) : 0)};
}

/// Builds each plane's tree from its leaves.
template <class Types>
void merge_tree(Device &device, const typename Types::line_layout &layout,
                DeviceArray<typename Types::tree_node> &nodes, Stopwatch &watch)
{
    watch.stage("tree merge");
    tf_index children = layout.lines >> layout.block_bits;
    for (tf_index first = layout.leaves / 2; first > 0; first >>= Types::LEVELS_PER_MERGE) {
        const tf_index groups = divide_up(children, 2 * Types::NODES_PER_GROUP);
        device.launch<typename Types::real>(Kernel::tree_merge, {groups, layout.planes}, Types::NODES_PER_GROUP, nodes,
                                            2 * layout.leaves, first, children);
        children = groups;
    }
}

template <class Types> class LineTree {
public:
    using Real = typename Types::real;

    explicit LineTree(Device &device) : device_(device), state_(device), nodes_(device) {}
    LineTree(const LineTree &) = delete;
    LineTree &operator=(const LineTree &) = delete;
    virtual ~LineTree() = default;

    /// A strength on the device is S(T) times 2^log_scale().
    [[nodiscard]] double log_scale() const { return log_scale_; }
    [[nodiscard]] const typename Types::line_layout &layout() const { return layout_; }
    [[nodiscard]] const DeviceArray<Real> &state() const { return state_; }
    [[nodiscard]] const DeviceArray<typename Types::tree_node> &nodes() const { return nodes_; }
    [[nodiscard]] virtual const DeviceArray<float> &position() const = 0;
    /// Roughly the share of the lines that the tree sums one by one at a grid point.
    [[nodiscard]] virtual double near_share(double step) const = 0;

    struct Moments {
        const DeviceArray<Real> &values;
        typename Types::cell_lattice lattice; ///< as matrix_transform takes it
    };
    /// Those of the tiles' first `count` classes, and their slopes. They are put in `room`, unless they are held
    /// already.
    [[nodiscard]] virtual Moments spread(const DeviceArray<typename Types::matrix_tile> &tiles,
                                         const DeviceArray<typename Types::width_class> &classes, tf_index count,
                                         DeviceArray<Real> &room) const = 0;

protected:
    Device &device_;
    typename Types::line_layout layout_{};
    DeviceArray<Real> state_;
    DeviceArray<typename Types::tree_node> nodes_;
    double log_scale_ = 0;
};

/// One of something for each precision, made when it is first asked for.
template <template <class> class Of> class PerPrecision {
public:
    template <class Types, class... Argument> Of<Types> &get(Argument &...arguments)
    {
        auto &slot = std::get<std::optional<Of<Types>>>(slots_);
        return slot ? *slot : slot.emplace(arguments...);
    }

private:
    std::tuple<std::optional<Of<Float32>>, std::optional<Of<Float64>>> slots_;
};

} // namespace trifid
