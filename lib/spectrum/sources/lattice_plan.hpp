// Lays out lattices: cells of one size over a stretch of crowded lines. Pure functions: they need no device.
#pragma once

#include <optional>

#include "spectrum/methods/planner.hpp"
#include "spectrum/sources/shapes.hpp"

namespace trifid {

/// Of the cell that resolves the narrowest line: the sizes that are worth trying.
constexpr double cell_fractions[] = {1.0, 0.92, 0.85, 0.78, 0.72, 0.66, 0.6, 0.55, 0.5, 0.45};

/// Beyond this log2(296 K / T), a width's power of the temperature may leave a float's range.
constexpr double most_log_temperature = 9;

struct LatticePlan {
    LatticePlan() = default;
    /// With one class, and every line's moments kept in full. Lines go to cells as if `common_shift` were their shift.
    LatticePlan(const Shapes &bounds, double cell_size, double common_shift);
    /// The same for lines whose shifts are too far apart for that. They are cut into this many even ranges.
    static LatticePlan with_shift_ranges(const Shapes &bounds, double cell_size, int ranges);

    /// Whether the one class that it begins with keeps the budget.
    [[nodiscard]] bool is_served_by_one_class(const Budget &budget) const;
    /// Shares the widths among as many classes as the budget needs. False if no number will do.
    bool divide(const Budget &budget);
    /// Lets weak lines keep fewer moments, for an error of at most `allowed` of the local value.
    void set_prices(const Budget &budget, double allowed);

    /// The classes in cm-1, with their Gaussian widths over the wavenumber.
    [[nodiscard]] std::vector<WidthClass> width_classes() const;
    /// Whether kernels can hold it, and its leaves are fine enough for any cut.
    [[nodiscard]] bool is_sound(const Task &task) const;
    /// Infinite if its lines are not near the range.
    [[nodiscard]] double narrowest_hwhm(double low, double high) const;
    /// The farthest that a line's shift is from that of its class.
    [[nodiscard]] double drift() const;
    /// These hold the centres of a leaf's lines, and the lines themselves.
    [[nodiscard]] double leaf_spread() const;
    [[nodiscard]] double leaf_radius() const;
    /// The cells between a tile's ends and its grid points.
    [[nodiscard]] double margin(const Task &task) const;
    /// Tiles for the grid points among the lines, and the tree for the rest.
    [[nodiscard]] Tiling tiling(const Task &task) const;

    Shapes shapes{};
    double shift = 0, origin = 0, cell = 0;
    tf_index cells = 0;
    int shift_ranges = 1;
    double shift_cells = 0; ///< in each of several
    std::vector<Float64::cell_class> classes;
    double faint_price = 1e37, weak_price = 1e37, middle_price = 1e37;
    bool may_bin = false; ///< whether a CPU may fill STAGE_BINS cells together

private:
    [[nodiscard]] double variance_over_tile(double wavenumber) const;
    void divide_widths(const Budget &budget);
};

/// Whether it has at least this many lines in a cell, and codes that a lattice can take.
bool suits_lattice(const Page &page, double cell, double lines_per_cell);

/// The nearest size below `cell` that has six significant bits, so that floats hold the centres of a lattice's cells.
double lattice_cell(double cell);

struct PageLattice {
    PageRange pages;
    LatticePlan plan;
};

/// What the planning needs of a list, packed or not.
struct PagedLines {
    std::span<const std::uint64_t> starts; ///< of each page's lines, and then the end
    std::span<const Shapes> shapes;
    double classes_at_once; ///< that one pass over the lines fills
    bool may_split_shifts;
    double most_class_cells; ///< of all of a lattice's classes
};

/// Lattices for those of the crowded pages that repay one.
std::vector<PageLattice> plan_lattices(const PagedLines &lines, std::span<const PageRange> crowded, const Task &task);

} // namespace trifid
