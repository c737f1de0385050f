// The source for a long list in columns on a CPU: its crowded pages go straight into lattices, so each line is read
// once.
#pragma once

#include "spectrum/sources/loose_lines.hpp"

namespace trifid {

class CrowdedColumns {
public:
    /// A lattice takes at most `lattice_bytes`.
    CrowdedColumns(Workspace &workspace, std::shared_ptr<const DeviceLines> lines, double lattice_bytes);

    /// False, having added nothing, if the lines are better taken one by one.
    bool add(const SumRequest &request);
    /// A bound from the index, which saves a pass over the lines. None if it may be under half of the truth, or if the
    /// faint lines do not count.
    std::optional<double> narrowest_hwhm(const SumRequest &request);

private:
    [[nodiscard]] const LineList &list() const { return *lines_->list; }
    [[nodiscard]] std::vector<PageRange> crowded_pages(const Grid &grid) const;
    std::vector<PageRange> pages_for(const SumRequest &request);
    void make_index(Stopwatch &watch);
    [[nodiscard]] std::vector<Shapes> shapes_in(const Gas &gas) const;
    [[nodiscard]] double log_scale_in(const Gas &gas) const;
    template <class Types>
    bool add_lattices(std::span<const Shapes> shapes, std::span<const PageRange> crowded, const SumRequest &request);
    template <class Types> void fill(const PageLattice &part, const Shapes &shapes, const SumRequest &request);
    void add_sparse(std::span<const PageRange> crowded, const SumRequest &request);

    Workspace &workspace_;
    std::shared_ptr<const DeviceLines> lines_;
    double lattice_bytes_;
    std::vector<std::uint64_t> starts_;            ///< of each page's lines, and then the end
    std::vector<std::vector<WidthBounds>> bounds_; ///< [gas][page], with the partners after the first
    double least_energy_ = 0;
    PerPrecision<DeviceGas> gases_;
    LineList::Slices sparse_slices_;
    std::optional<LooseLines> sparse_; ///< a copy of those
};

} // namespace trifid
