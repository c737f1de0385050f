// Divides a grid between the matrix method and the tree. A pure function: it needs no device.
#pragma once

#include "spectrum/problem.hpp"
#include "spectrum/width_classes.hpp"

namespace trifid {

struct Tile {
    Float64::matrix_tile shape;
    std::vector<WidthClass> classes;
    Span points;
};

/// Every grid point is in exactly one tile or one of the tree's spans.
struct Schedule {
    /// Each of these is the points of a tile, and they are in order.
    void give_to_tree(std::span<const Span> points);

    std::vector<Tile> tiles;
    std::vector<Span> tree;
};

struct Task {
    Grid grid;
    double cell_width; ///< over which values are averaged; zero for point samples
    Budget budget;
};

/// With `force_matrix`, the tree gets only the points that no tile can serve. Otherwise it gets those it is cheaper
/// for.
Schedule plan_spectrum(const Task &task, const LineOutline &outline, bool force_matrix);

} // namespace trifid
