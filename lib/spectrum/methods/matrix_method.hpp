// Runs the matrix method on a device: spread, transform, shape, transform back, correct the wings, sample.
#pragma once

#include "spectrum/methods/device_grid.hpp"
#include "spectrum/methods/line_tree.hpp"

namespace trifid {

template <class Types> class MatrixMethod {
public:
    using Real = typename Types::real;

    explicit MatrixMethod(Device &device);

    struct Job {
        const Task &task;
        const LineTree<Types> &lines;
        const DeviceGrid<Types> &grid;
        Float64::share_layout layout;
        DeviceArray<Real> &out;
    };

    /// Fills the tiles' grid points and their floors, in batches that bound the workspace.
    void run(std::span<const Tile> tiles, const Job &job, Stopwatch &watch, const Progress &progress);

private:
    struct Counts {
        std::int64_t tiles, classes, spans;
    };

    Counts upload_batch(std::span<const Tile> tiles);
    void run_batch(tf_index first_tile, Counts counts, const Job &job, Stopwatch &watch);

    Device &device_;
    DeviceArray<Real> table_, cosines_, planes_, spectra_, samples_, series_;
    DeviceArray<typename Types::image_term> images_;
    DeviceArray<typename Types::matrix_tile> tiles_;
    DeviceArray<typename Types::width_class> classes_;
    DeviceArray<Span> spans_;
    DeviceArray<tf_index> tile_of_span_;
};

} // namespace trifid
