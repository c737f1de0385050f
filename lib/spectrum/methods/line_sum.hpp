// Sums a set of lines by the methods that were planned for each stretch of the grid, and hands the result to the
// accumulator.
#pragma once

#include "spectrum/methods/matrix_method.hpp"
#include "spectrum/sum_request.hpp"

namespace trifid {

template <class Types> class LineSum {
public:
    using Real = typename Types::real;

    /// What one launch of a kernel that sums at each point is given.
    struct Batch {
        Groups groups;
        int items;
        const DeviceGrid<Types> &grid;
        const DeviceArray<Span> &spans;
        Float64::share_layout layout;
        DeviceArray<Real> &values;
    };
    using Launch = std::function<void(const Batch &)>;

    explicit LineSum(Device &device) : device_(device), values_(device), spans_(device) {}

    /// Their tree is built, unless the sum is direct.
    void add(const LineTree<Types> &lines, const Tiling &tiling, const SumRequest &request);
    /// By a source's own kernel, which takes about `profiles` of them at each point.
    void add(tf_index planes, double log_scale, double profiles, const SumRequest &request, const Launch &launch);

private:
    Float64::share_layout begin(tf_index planes, bool has_doubts, std::size_t tiles, const SumRequest &request);
    void in_batches(std::span<const Span> points, tf_index planes, double profiles, Float64::share_layout layout,
                    const SumRequest &request, const Launch &launch);
    void finish(Float64::share_layout layout, double log_scale, std::span<const Tile> tiles, const SumRequest &request);

    Device &device_;
    std::unique_ptr<DeviceGrid<Types>> grid_;
    std::optional<MatrixMethod<Types>> matrix_;
    DeviceArray<Real> values_;
    DeviceArray<Span> spans_;
};

/// Whether floats can place a profile of this width, at this offset from a position that they hold.
bool floats_can_place(const Task &task, double offset, double width);

/// Throws unless the device has it.
void require_float64(const Device &device, const Gas &gas);

/// Calls attempt(Float32{}) if the request allows it, and attempt(Float64{}) unless that returned true.
template <class Attempt> void in_some_precision(const Device &device, const SumRequest &request, Attempt attempt)
{
    if (request.allows_float32() && attempt(Float32{})) return;
    require_float64(device, request.gas());
    attempt(Float64{});
}

} // namespace trifid
