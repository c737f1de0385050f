// A lattice on a device: the moments of its cells, gathered from pages, and the tree over them.
#pragma once

#include "spectrum/methods/line_tree.hpp"
#include "spectrum/sources/device_gas.hpp"
#include "spectrum/sources/lattice_plan.hpp"

namespace trifid {

/// The words of consecutive pages, on a device.
struct DeviceWords {
    /// With those of the list's further broadeners, or not.
    DeviceWords(Device &device, const PackedList &list, PageRange range, bool with_partners);

    PageWords host;
    DeviceArray<std::int32_t> lines, widths, partners;
};

/// How many of a lattice's cells one group of a CPU fills through bins.
tf_index binned_group_cells(tf_index cells, const DeviceInfo &device);

/// A scale that puts the strongest of these lines near log_strength_wanted or below, before the partition sums count.
double log_scale_for(std::span<const Page> pages, const Gas &gas);

template <class Types> class Lattice final : public LineTree<Types> {
public:
    using Real = typename Types::real;

    explicit Lattice(Device &device);

    /// Makes room for planes(), which the caller then fills.
    void lay_out(const LatticePlan &plan, double log_scale, std::size_t planes, Stopwatch &watch);
    /// Empties them instead, for gather() to add lines of this list. There is a gas for each plane.
    void clear(const PackedList &list, std::span<const Gas> gases, Stopwatch &watch);
    void gather(const PackedList &list, PageRange range, const DeviceWords &words, const Gas &gas, Stopwatch &watch);
    /// Builds the tree, once the planes are full.
    void finish(Stopwatch &watch);

    [[nodiscard]] const typename Types::cell_lattice &shape() const { return shape_; }
    [[nodiscard]] DeviceArray<Real> &planes() { return planes_; }
    /// On a CPU, the plan's width_classes().
    [[nodiscard]] const DeviceArray<typename Types::width_class> &widths() const { return widths_; }
    [[nodiscard]] const DeviceArray<float> &position() const override { return position_; }
    [[nodiscard]] double near_share(double /*step*/) const override { return 0; }
    [[nodiscard]] typename LineTree<Types>::Moments spread(const DeviceArray<typename Types::matrix_tile> &,
                                                           const DeviceArray<typename Types::width_class> &, tf_index,
                                                           DeviceArray<Real> &) const override
    {
        return {planes_, shape_};
    }

private:
    using Tree = LineTree<Types>;
    using Tree::device_, Tree::layout_, Tree::log_scale_, Tree::nodes_, Tree::state_;

    [[nodiscard]] typename Types::page_state state_of(const Page &page, const PageWidths &widths, const Gas &gas) const;
    void add_pages(std::span<typename Types::page_state> pages, bool in_bins, tf_index partner_stride,
                   const DeviceWords &words, Stopwatch &watch);
    [[nodiscard]] tf_index plane_reals() const
    {
        return layout_.planes * shape_.classes * Types::MOMENT_PLANES * shape_.cells;
    }

    LatticePlan plan_;
    typename Types::cell_lattice shape_{};
    std::size_t partners_ = 0; ///< that are gathered
    tf_index guarded_leaves_ = 0;
    DeviceArray<float> position_;
    DeviceArray<Real> planes_;
    DeviceGas<Types> gas_;
    DeviceArray<typename Types::code_scale> partner_scales_;
    DeviceArray<typename Types::cell_class> classes_;
    DeviceArray<typename Types::width_class> widths_;
    DeviceArray<typename Types::page_state> pages_;
};

} // namespace trifid
