// Runs the matrix method on a device: spread, transform, shape, transform back, correct the wings, sample.
#pragma once

#include "array/extents.hpp"
#include "spectrum/device_grid.hpp"
#include "spectrum/line_tree.hpp"

namespace trifid {

template <class Types> class MatrixMethod {
public:
    using Real = typename Types::real;

    explicit MatrixMethod(Device &device);

    /// Fills the tiles' grid points, in batches that bound the workspace. Returns each tile's tile_error,
    /// unless these are slopes.
    std::vector<double> run(std::span<const Tile> tiles, const Task &task, const LineTree<Types> &lines,
                            const DeviceGrid<Types> &grid, DeviceArray<Real> &out, Stopwatch &watch,
                            const Progress &progress);

private:
    struct Counts {
        std::int64_t tiles, classes, spans;
    };

    Counts upload_batch(std::span<const Tile> tiles);
    void run_batch(Counts counts, const Task &task, const LineTree<Types> &lines, const DeviceGrid<Types> &grid,
                   DeviceArray<Real> &out, Stopwatch &watch);
    void add_errors(std::int64_t tiles, const Budget &budget, Stopwatch &watch, std::vector<double> &errors);

    Device &device_;
    DeviceArray<Real> filter_, turns_, cosines_, planes_, spectra_, series_;
    DeviceArray<typename Types::image_term> images_;
    DeviceArray<typename Types::matrix_tile> tiles_;
    DeviceArray<typename Types::width_class> classes_;
    DeviceArray<typename Types::index_span> spans_;
    DeviceArray<tf_index> tile_of_span_;
    ExtentFinder<Types> extents_;
};

} // namespace trifid
