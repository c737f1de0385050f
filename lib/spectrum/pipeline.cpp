// Computes one spectrum at one precision: evaluates the lines, runs the planned methods, and checks the result.
#include "spectrum/pipeline.hpp"

#include <cmath>
#include <cstring>

#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_lines_summed_directly = 32;
constexpr tf_index sum_points = 256, measured_points = 16384;
constexpr double profiles_per_launch = 2e9; // keeps a launch short enough to cancel, and for a display's watchdog
constexpr double float_rounding = 0x1p-24, rounding_share = 0.1;
constexpr double least_float_peak = 0x1p-40; // 2^46 times what underflow can take from any line

void warn_of_coarse_step(const Request &request, const LineOutline &outline)
{
    constexpr double coarsest_step = 1.5; // half-widths; a Lorentzian's samples then hold its area to 3%
    if (request.options.sampling != TRIFID_SAMPLING_POINT || request.grid.count == 1) return;
    const double hwhm = outline.narrowest_hwhm(request.grid.start, request.grid.last());
    if (request.grid.step > coarsest_step * hwhm)
        request.warnings.add(text(
            "at ", request.conditions.temperature, " K and ", number_text(request.conditions.pressure, 6),
            " atm a step of ", number_text(request.grid.step, 6), " cm-1 is too coarse for lines with a half-width of ",
            number_text(hwhm, 2), ": each value is right, but peaks and areas are not. Use a step of ",
            resolving_step(hwhm), ", or average sampling"));
}

} // namespace

template <class Types>
Pipeline<Types>::Pipeline(Device &device, const DeviceLines &lines)
    : device_(device), lines_(device, lines), spans_(device), extents_(device)
{
}

/// Whether rounding each line's own values stays within its share of the tolerance.
template <class Types> bool Pipeline<Types>::can_represent(const Task &task, const LineOutline &outline) const
{
    if (precision_of<Real> == Precision::float64) return true;
    const double allowed = rounding_share * task.budget.tolerance / float_rounding;
    // A strength is a power of two whose exponent is a sum of terms this large.
    if (std::abs(lines_.list().tally().greatest_log_intensity) + std::abs(lines_.log_scale()) + 200 > allowed)
        return false;
    // A Gaussian tail changes by a factor e in a quarter of sigma, and is placed by an offset or a cell's edge.
    for (std::size_t block = 0; block < outline.blocks.size(); block++) {
        const BlockSummary &summary = outline.blocks[block];
        const double width = summary.lorentz_min + outline.positions[block << outline.block_bits] * outline.doppler_min;
        if (8 * (std::max(-summary.offset_min, summary.offset_max) + task.cell_width) > allowed * width) return false;
    }
    return true;
}

template <class Types> trifid_method Pipeline<Types>::choose_method(const Request &request) const
{
    const trifid_method asked = request.options.method;
    if (asked == TRIFID_METHOD_AUTO && lines_.list().size() <= most_lines_summed_directly) return TRIFID_METHOD_DIRECT;
    return asked;
}

template <class Types>
void Pipeline<Types>::sum(Kernel kernel, std::span<const Span> points, const Task &task, Stopwatch &watch,
                          const Progress &progress)
{
    const bool is_direct = kernel == Kernel::direct_sum;
    std::vector<DeviceSpan> spans;
    for (const Span &span : points) cut_span(span, sum_points, spans);
    // The tree sums about as many lines as lie within a patch and a few of the widest line's widths.
    const LineOutline &outline = lines_.outline();
    const double near = 8 * outline.whole.lorentz_max + 32 * task.grid.step,
                 extent = outline.positions.back() - outline.positions.front();
    const double lines_per_point =
        2000 + static_cast<double>(lines_.layout().lines) * (is_direct ? 1 : near / (near + extent));
    const std::size_t batch = std::max(static_cast<std::size_t>(profiles_per_launch / (lines_per_point * sum_points)),
                                       4 * static_cast<std::size_t>(device_.info().compute_units));
    const typename Types::sum_rule rule = {static_cast<Real>(task.budget.opening), static_cast<Real>(task.cell_width)};
    for (std::size_t first = 0; first < spans.size(); first += batch) {
        const auto part = std::span(spans).subspan(first, std::min(batch, spans.size() - first));
        watch.note_method(is_direct ? "direct" : "tree");
        watch.upload();
        spans_.upload(part);
        watch.stage(is_direct ? "direct sum" : "tree sum");
        if (is_direct)
            device_.launch<Real>(kernel, {std::ssize(part)}, sum_points, lines_.position(), lines_.state(),
                                 lines_.layout(), grid_->high, grid_->low, spans_, rule, grid_->values);
        else
            device_.launch<Real>(kernel, {std::ssize(part)}, sum_points, lines_.position(), lines_.state(),
                                 lines_.nodes(), lines_.layout(), grid_->high, grid_->low, spans_, rule, grid_->values);
        if (progress.watched()) device_.queue().wait();
        progress.report(static_cast<double>(first + part.size()) / static_cast<double>(spans.size()));
    }
}

/// A tile's error follows its own peak, which may be a line outside the range or between grid points, while the
/// contract follows the spectrum's. Only the finished spectrum shows whether the one is small beside the other.
template <class Types>
typename Pipeline<Types>::Measured Pipeline<Types>::measure(const Schedule &schedule, std::span<const double> errors,
                                                            const Task &task, Stopwatch &watch)
{
    std::vector<DeviceSpan> spans;
    std::vector<std::size_t> owners;
    const std::size_t tiles = schedule.tiles.size();
    for (std::size_t k = 0; k < tiles + schedule.tree.size(); k++) {
        cut_span(k < tiles ? schedule.tiles[k].points : schedule.tree[k - tiles], measured_points, spans);
        owners.resize(spans.size(), k);
    }
    const auto extents = extents_.measure(grid_->values, spans, watch);
    watch.stage("check");
    Measured measured;
    std::vector<double> least(tiles, HUGE_VAL);
    for (std::size_t k = 0; k < spans.size(); k++) {
        const double error = owners[k] < tiles ? errors[owners[k]] : 0;
        measured.is_finite = measured.is_finite && std::isfinite(extents[k].mean_square);
        measured.peak = std::max(measured.peak, extents[k].greatest - error);
        if (owners[k] < tiles) least[owners[k]] = std::min(least[owners[k]], std::max(extents[k].least - error, 0.0));
    }
    for (std::size_t k = 0; k < tiles; k++)
        if (!(errors[k] <= allowed_tile_error(task.budget, least[k], measured.peak)))
            measured.doubtful.push_back(schedule.tiles[k].points);
    return measured;
}

template <class Types>
typename Pipeline<Types>::Measured Pipeline<Types>::compute(const Request &request, const Task &task,
                                                            const LineOutline &outline)
{
    Stopwatch &watch = request.watch;
    const trifid_method method = choose_method(request);
    Schedule schedule = {{}, {{0, task.grid.count}}};
    if (method == TRIFID_METHOD_DIRECT) {
        sum(Kernel::direct_sum, schedule.tree, task, watch, request.progress);
        return measure(schedule, {}, task, watch);
    }
    if (method != TRIFID_METHOD_TREE) {
        Schedule planned = plan_spectrum(task, outline, method == TRIFID_METHOD_MATRIX);
        const std::string absence = planned.tiles.empty() ? "" : device_.queue().fft_absence();
        if (absence.empty())
            schedule = std::move(planned);
        else if (method == TRIFID_METHOD_MATRIX)
            throw Error(TRIFID_ERROR_DEVICE, text("the matrix method needs an FFT on ", device_.id(), ": ", absence));
        else
            request.warnings.add(text("the slower tree method stands in for the matrix method: ", absence));
    }
    lines_.merge_tree(watch);

    double tiled = 0;
    for (const Tile &tile : schedule.tiles)
        tiled += static_cast<double>(tile.points.count) / static_cast<double>(task.grid.count);
    std::vector<double> errors;
    if (!schedule.tiles.empty()) {
        watch.upload();
        if (!matrix_) matrix_.emplace(device_);
        errors = matrix_->run(schedule.tiles, task, lines_, *grid_, watch, request.progress.part(0, tiled));
    }
    sum(Kernel::tree_sum, schedule.tree, task, watch, request.progress.part(tiled, 1));
    Measured measured = measure(schedule, errors, task, watch);
    if (measured.doubtful.size() < schedule.tiles.size()) watch.note_method("matrix");
    if (measured.doubtful.empty()) return measured;
    sum(Kernel::tree_sum, measured.doubtful, task, watch, request.progress.part(1, 1));
    return measure({{}, {{0, task.grid.count}}}, {}, task, watch);
}

template <class Types> void Pipeline<Types>::fetch(const Request &request, std::span<double> out)
{
    // The values arrive in the front of `out`, and are widened in place from the back.
    request.watch.download();
    auto *bytes = reinterpret_cast<std::byte *>(out.data());
    device_.queue().download({bytes, out.size() * sizeof(Real)}, grid_->values.memory());
    request.watch.stage("scale");
    // In two halves, since the whole power of two may be outside a double's range when the result is not.
    const double half_scale = std::exp2(-lines_.log_scale() / 2),
                 factor = number_density(request.conditions) * half_scale;
    constexpr std::size_t batch = 512;
    Real values[batch] = {};
    for (std::size_t end = out.size(); end > 0;) {
        const std::size_t count = std::min(batch, end);
        end -= count;
        std::memcpy(values, bytes + end * sizeof(Real), count * sizeof(Real));
#pragma omp simd
        for (std::size_t k = 0; k < count; k++) out[end + k] = values[k] * factor * half_scale;
    }
}

template <class Types> bool Pipeline<Types>::run(const Request &request, std::span<double> out)
{
    const bool averaged = request.options.sampling == TRIFID_SAMPLING_AVERAGE;
    const Task task = {request.grid, averaged ? request.grid.step : 0,
                       make_budget(request.options.tolerance, precision_of<Real>)};
    const LineOutline &outline = lines_.evaluate(request.conditions, request.partitions, request.watch);
    if (outline.whole.strength == 0 || number_density(request.conditions) == 0) {
        std::ranges::fill(out, 0);
        return true;
    }
    if (!can_represent(task, outline)) return false;
    warn_of_coarse_step(request, outline);
    if (!grid_ || grid_->grid != request.grid) {
        request.watch.upload();
        grid_.reset();
        grid_ = std::make_unique<DeviceGrid<Types>>(device_, request.grid);
        request.watch.stage("plan");
    }
    const Measured measured = compute(request, task, outline);
    if (!measured.is_finite || (precision_of<Real> == Precision::float32 && measured.peak < least_float_peak))
        return false;
    request.watch.note_precision(precision_of<Real>);
    fetch(request, out);
    return true;
}

template class Pipeline<Float32>;
template class Pipeline<Float64>;

} // namespace trifid
