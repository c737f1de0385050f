// Sums a set of lines by the methods that were planned for each stretch of the grid, and hands the result to the
// accumulator.
#include "spectrum/methods/line_sum.hpp"

#include <bit>

#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr tf_index sum_points = 256;
constexpr double profiles_per_launch = 2e9; // keeps a launch short enough to cancel, and for a display's watchdog

} // namespace

/// A Gaussian tail changes by a factor e in an eighth of sigma, and is placed by an offset or a cell's edge.
bool floats_can_place(const Task &task, double offset, double width)
{
    return 8 * (offset + task.cell_width) * float_rounding <= rounding_share * task.budget.tolerance * width;
}

void require_float64(const Device &device, const Gas &gas)
{
    if (!device.info().has_float64)
        throw Error(TRIFID_ERROR_DEVICE, text("keeping the tolerance at ", gas.temperature, " K takes float64, which ",
                                              device.id(), " lacks; choose another device"));
}

template <class Types>
Float64::share_layout LineSum<Types>::begin(tf_index planes, bool has_doubts, std::size_t tiles,
                                            const SumRequest &request)
{
    request.watch.upload();
    if (!grid_ || grid_->grid != request.grid) {
        grid_.reset();
        grid_ = std::make_unique<DeviceGrid<Types>>(device_, request.grid);
    }
    const tf_index stride = divide_up(request.grid.count, TF_PADDING) * TF_PADDING, end = stride * planes;
    const Float64::share_layout layout = {stride, has_doubts ? end : 0, end + (has_doubts ? stride : 0)};
    values_.reserve(layout.floors + static_cast<tf_index>(std::bit_ceil(tiles + 1024)));
    return layout;
}

template <class Types>
void LineSum<Types>::in_batches(std::span<const Span> points, tf_index planes, double profiles,
                                Float64::share_layout layout, const SumRequest &request, const Launch &launch)
{
    std::vector<Span> spans;
    for (const Span &span : points) cut_span(span, sum_points, spans);
    const std::size_t batch = std::max(
        static_cast<std::size_t>(profiles_per_launch / ((2000 + profiles) * static_cast<double>(sum_points * planes))),
        4 * static_cast<std::size_t>(device_.info().compute_units));
    for (std::size_t first = 0; first < spans.size(); first += batch) {
        const auto part = std::span(spans).subspan(first, std::min(batch, spans.size() - first));
        request.watch.upload();
        spans_.upload(part);
        launch({{std::ssize(part), planes}, sum_points, *grid_, spans_, layout, values_});
        if (request.progress.watched()) device_.queue().wait();
        request.progress.report(static_cast<double>(first + part.size()) / static_cast<double>(spans.size()));
    }
}

template <class Types>
void LineSum<Types>::finish(Float64::share_layout layout, double log_scale, std::span<const Tile> tiles,
                            const SumRequest &request)
{
    request.watch.note_precision(precision_of<Real>);
    request.sum.add(
        {values_.memory(), precision_of<Real>, layout, log_scale, tiles, floor_share * request.options.tolerance},
        request.watch);
}

template <class Types>
void LineSum<Types>::add(tf_index planes, double log_scale, double profiles, const SumRequest &request,
                         const Launch &launch)
{
    const Float64::share_layout layout = begin(planes, false, 0, request);
    in_batches(request.sum.spans(), planes, profiles, layout, request, launch);
    finish(layout, log_scale, {}, request);
}

template <class Types>
void LineSum<Types>::add(const LineTree<Types> &lines, const Tiling &tiling, const SumRequest &request)
{
    const Task task = request.task(precision_of<Real>);
    const tf_index planes = lines.layout().planes;
    const Float64::share_layout layout =
        begin(planes, std::isfinite(task.wing_cut) && !tiling.is_direct, tiling.tiles.size(), request);
    double tiled = 0;
    for (const Tile &tile : tiling.tiles)
        tiled += static_cast<double>(tile.points.count) / static_cast<double>(request.grid.count);
    if (!tiling.tiles.empty()) {
        if (!matrix_) matrix_.emplace(device_);
        request.watch.note_method("matrix");
        matrix_->run(tiling.tiles, {task, lines, *grid_, layout, values_}, request.watch,
                     request.progress.part(0, tiled));
    }
    const auto rule = sum_rule_for<Types>(task, task.budget.opening);
    const auto launch = [&](const Batch &batch) {
        request.watch.note_method(tiling.is_direct ? "direct" : "tree");
        request.watch.stage(tiling.is_direct ? "direct sum" : "tree sum");
        if (tiling.is_direct)
            device_.launch<Real>(Kernel::direct_sum, batch.groups, batch.items, lines.position(), lines.state(),
                                 lines.layout(), grid_->high, grid_->low, spans_, rule, layout.stride, values_);
        else if (layout.doubts > 0)
            device_.launch<Real>(Kernel::cut_tree_sum, batch.groups, batch.items, lines.position(), lines.state(),
                                 lines.nodes(), lines.layout(), grid_->high, grid_->low, spans_, rule, layout, values_);
        else
            device_.launch<Real>(Kernel::tree_sum, batch.groups, batch.items, lines.position(), lines.state(),
                                 lines.nodes(), lines.layout(), grid_->high, grid_->low, spans_, rule, layout.stride,
                                 values_);
    };
    const double near = tiling.is_direct ? 1 : lines.near_share(task.grid.step);
    in_batches(tiling.tree, planes, near * static_cast<double>(lines.layout().lines), layout,
               request.with(request.progress.part(tiled, 1)), launch);
    finish(layout, lines.log_scale(), tiling.tiles, request);
}

template class LineSum<Float32>;
template class LineSum<Float64>;

} // namespace trifid
