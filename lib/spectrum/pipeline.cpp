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
constexpr double greatest_result = 1e300;    // leaves room to add up a long list's parts
constexpr double least_float_peak = 0x1p-40; // 2^46 times what underflow can take from any line

/// What turns a value on the device into k. It is in two halves, since the whole power of two may be outside a double's
/// range when the result is not.
struct Unscaling {
    Unscaling(double log_scale, const Gas &gas) : half(std::exp2(-log_scale / 2)), rest(gas.density * half) {}
    double operator()(double value) const { return value * rest * half; }
    double half, rest;
};

} // namespace

Task Request::task(Precision precision) const
{
    return {grid, options.sampling == TRIFID_SAMPLING_AVERAGE ? grid.step : 0,
            make_budget(options.tolerance, precision, !sloped.empty())};
}

void Request::warn_of_step(double hwhm) const
{
    constexpr double coarsest_step = 1.5; // half-widths; a Lorentzian's samples then hold its area to 3%
    if (!options.warns_of_step || options.sampling != TRIFID_SAMPLING_POINT || grid.count == 1 ||
        grid.step <= coarsest_step * hwhm)
        return;
    warnings.add(text("at ", gas.temperature, " K and ", number_text(gas.pressure, 6), " atm a step of ",
                      number_text(grid.step, 6), " cm-1 is too coarse for lines with a half-width of ",
                      number_text(hwhm, 2), ": each value is right, but peaks and areas are not. Use a step of ",
                      resolving_step(hwhm), ", or average sampling"));
}

/// A Gaussian tail changes by a factor e in a quarter of sigma, and is placed by an offset or a cell's edge.
bool floats_can_place(const Task &task, double offset, double width)
{
    return 8 * (offset + task.cell_width) * float_rounding <= rounding_share * task.budget.tolerance * width;
}

void require_float64(const Device &device, const Request &request)
{
    if (!device.info().has_float64)
        throw Error(TRIFID_ERROR_DEVICE,
                    text("keeping the tolerance at ", request.gas.temperature, " K takes float64, which ", device.id(),
                         " lacks; choose another device"));
}

void refuse_infinite(const Device &device, const Request &request)
{
    throw Error(TRIFID_ERROR_DEVICE, text("the spectrum at ", request.gas.temperature, " K is not finite on ",
                                          device.id(), "; try another device, and report this with the input"));
}

template <class Types> bool Pipeline<Types>::Measured::is_sound() const
{
    return is_finite && (precision_of<Real> == Precision::float64 || peak >= least_float_peak);
}

/// Whether rounding each line's own values stays within its share of the tolerance.
template <class Types> bool Pipeline<Types>::can_represent(const LineState<Types> &lines, const Request &request)
{
    if (precision_of<Real> == Precision::float64) return true;
    const Task task = request.task(precision_of<Real>);
    double departure = 0;
    for (const Dual &level : request.gas.departures)
        if (level.value > no_intensity / 2) departure = std::max(departure, std::abs(level.value));
    // A strength is a power of two whose exponent is a sum of terms this large.
    const double terms =
        std::abs(lines.list().greatest_log_intensity()) + std::abs(lines.log_scale()) + departure + 200;
    if (terms * float_rounding > rounding_share * task.budget.tolerance) return false;
    const LineOutline &outline = lines.outline();
    for (std::size_t block = 0; block < outline.blocks.size(); block++) {
        const BlockSummary &summary = outline.blocks[block];
        const double width = summary.lorentz_min + outline.block_starts[block] * outline.doppler_min;
        if (!floats_can_place(task, std::max(-summary.offset_min, summary.offset_max), width)) return false;
    }
    return true;
}

/// Also builds the tree, if that is needed.
template <class Types>
typename Pipeline<Types>::Route Pipeline<Types>::choose_route(LineState<Types> &lines, const Request &request)
{
    const trifid_method method = request.options.method;
    Route route = {{{}, {{0, request.grid.count}}}};
    if (method == TRIFID_METHOD_DIRECT ||
        (method == TRIFID_METHOD_AUTO && lines.list().size() <= most_lines_summed_directly)) {
        route.kernel = Kernel::direct_sum;
        return route;
    }
    if (method != TRIFID_METHOD_TREE && std::isinf(request.options.wing_cut)) {
        Schedule planned =
            plan_spectrum(request.task(precision_of<Real>), lines.outline(), method == TRIFID_METHOD_MATRIX);
        const std::string absence = planned.tiles.empty() ? "" : device_.queue().fft_absence();
        if (absence.empty())
            route.schedule = std::move(planned);
        else if (method == TRIFID_METHOD_MATRIX)
            throw Error(TRIFID_ERROR_DEVICE, text("the matrix method needs an FFT on ", device_.id(), ": ", absence));
        else
            request.warnings.add(text("the slower tree method stands in for the matrix method: ", absence));
    }
    lines.merge_tree(request.watch);
    return route;
}

template <class Types>
void Pipeline<Types>::sum(const LineTree<Types> &lines, Kernel kernel, std::span<const Span> points,
                          const Request &request, DeviceArray<Real> &out)
{
    const bool is_direct = kernel == Kernel::direct_sum;
    const Task task = request.task(precision_of<Real>);
    std::vector<DeviceSpan> spans;
    for (const Span &span : points) cut_span(span, sum_points, spans);
    const double near_share = is_direct ? 1 : lines.near_share(task.grid.step);
    const double lines_per_point = 2000 + static_cast<double>(lines.layout().lines) * near_share;
    const std::size_t batch = std::max(static_cast<std::size_t>(profiles_per_launch / (lines_per_point * sum_points)),
                                       4 * static_cast<std::size_t>(device_.info().compute_units));
    const typename Types::sum_rule rule = {static_cast<Real>(task.budget.opening), static_cast<Real>(task.cell_width),
                                           static_cast<Real>(request.options.wing_cut)};
    for (std::size_t first = 0; first < spans.size(); first += batch) {
        const auto part = std::span(spans).subspan(first, std::min(batch, spans.size() - first));
        request.watch.note_method(is_direct ? "direct" : "tree");
        request.watch.upload();
        spans_.upload(part);
        request.watch.stage(is_direct ? "direct sum" : "tree sum");
        if (is_direct)
            device_.launch<Real>(kernel, {std::ssize(part)}, sum_points, lines.position(), lines.state(),
                                 lines.layout(), grid_->high, grid_->low, spans_, rule, out);
        else
            device_.launch<Real>(kernel, {std::ssize(part)}, sum_points, lines.position(), lines.state(), lines.nodes(),
                                 lines.layout(), grid_->high, grid_->low, spans_, rule, out);
        if (request.progress.watched()) device_.queue().wait();
        request.progress.report(static_cast<double>(first + part.size()) / static_cast<double>(spans.size()));
    }
}

/// A tile's error follows its own peak, which may be a line outside the range or between grid points, while the
/// contract follows the spectrum's. Only the finished spectrum shows whether the one is small beside the other.
template <class Types>
typename Pipeline<Types>::Measured Pipeline<Types>::measure(const LineTree<Types> &lines, const Schedule &schedule,
                                                            std::vector<double> errors, const Request &request)
{
    std::vector<DeviceSpan> spans;
    std::vector<std::size_t> owners;
    const std::size_t tiles = schedule.tiles.size();
    for (std::size_t k = 0; k < tiles + schedule.tree.size(); k++) {
        cut_span(k < tiles ? schedule.tiles[k].points : schedule.tree[k - tiles], measured_points, spans);
        owners.resize(spans.size(), k);
    }
    const auto extents = extents_.measure(planes_[0], spans, request.watch);
    request.watch.stage("check");
    Measured measured;
    std::vector<double> least(tiles, HUGE_VAL);
    for (std::size_t k = 0; k < spans.size(); k++) {
        const double error = owners[k] < tiles ? errors[owners[k]] : 0;
        measured.is_finite = measured.is_finite && std::isfinite(extents[k].mean_square);
        measured.peak = std::max(measured.peak, extents[k].greatest - error);
        if (owners[k] < tiles) least[owners[k]] = std::min(least[owners[k]], std::max(extents[k].least - error, 0.0));
    }
    const Unscaling unscaled(lines.log_scale(), request.gas);
    if (measured.is_finite && !(unscaled(measured.peak) < greatest_result))
        throw Error(TRIFID_ERROR_DATA, text("at ", request.gas.temperature,
                                            " K the lines are stronger than any number; "
                                            "check that their lower-state energies go with their intensities"));
    const Budget budget = request.task(precision_of<Real>).budget;
    const double peak = std::min(measured.peak, request.options.greatest_peak / unscaled(1));
    for (std::size_t k = 0; k < tiles; k++)
        if (!(errors[k] <= allowed_tile_error(budget, least[k], peak)))
            measured.doubtful.push_back(schedule.tiles[k].points);
    measured.errors = std::move(errors);
    return measured;
}

/// Returns the tiles' errors.
template <class Types>
std::vector<double> Pipeline<Types>::fill(const LineTree<Types> &lines, const Route &route, const Request &request,
                                          DeviceArray<Real> &out)
{
    const Schedule &schedule = route.schedule;
    double tiled = 0;
    for (const Tile &tile : schedule.tiles)
        tiled += static_cast<double>(tile.points.count) / static_cast<double>(request.grid.count);
    std::vector<double> errors;
    if (!schedule.tiles.empty()) {
        request.watch.upload();
        if (!matrix_) matrix_.emplace(device_);
        errors = matrix_->run(schedule.tiles, request.task(precision_of<Real>), lines, *grid_, out, request.watch,
                              request.progress.part(0, tiled));
    }
    sum(lines, route.kernel, schedule.tree, request.with(request.progress.part(tiled, 1)), out);
    return errors;
}

template <class Types>
typename Pipeline<Types>::Measured Pipeline<Types>::compute(const LineTree<Types> &lines, const Route &route,
                                                            const Request &request)
{
    if (!grid_ || grid_->grid != request.grid) {
        request.watch.upload();
        grid_.reset();
        grid_ = std::make_unique<DeviceGrid<Types>>(device_, request.grid);
    }
    while (planes_.size() <= request.sloped.size()) planes_.emplace_back(device_);
    for (std::size_t plane = 0; plane <= request.sloped.size(); plane++) planes_[plane].reserve(request.grid.count);
    const Progress share = request.progress.share(0, 1 + request.sloped.size());
    return measure(lines, route.schedule, fill(lines, route, request.with(share), planes_[0]), request);
}

/// Everything after a line's state is linear in its moments, so their slopes take the values' route. False if one is
/// not finite.
template <class Types>
bool Pipeline<Types>::compute_slopes(LineState<Types> &lines, const Route &route, const Request &request)
{
    std::vector<DeviceSpan> spans;
    cut_span({0, request.grid.count}, measured_points, spans);
    for (std::size_t plane = 1; plane <= request.sloped.size(); plane++) {
        lines.evaluate_slopes(request.sloped[plane - 1], request.watch);
        if (route.kernel == Kernel::tree_sum) lines.merge_tree(request.watch);
        fill(lines, route, request.with(request.progress.share(plane, 1 + request.sloped.size())), planes_[plane]);
        for (const auto &extent : extents_.measure(planes_[plane], spans, request.watch))
            if (!std::isfinite(extent.mean_square)) return false;
    }
    return true;
}

template <class Types>
void Pipeline<Types>::fetch(const LineTree<Types> &lines, const Request &request, std::span<double> out)
{
    // The values arrive in the front of `out`, and are widened in place from the back.
    request.watch.download();
    auto *bytes = reinterpret_cast<std::byte *>(out.data());
    device_.queue().download({bytes, out.size() * sizeof(Real)}, planes_[0].memory());
    request.watch.stage("scale");
    const Unscaling unscaled(lines.log_scale(), request.gas);
    constexpr std::size_t batch = 512;
    Real values[batch] = {};
    for (std::size_t end = out.size(); end > 0;) {
        const std::size_t count = std::min(batch, end);
        end -= count;
        std::memcpy(values, bytes + end * sizeof(Real), count * sizeof(Real));
#pragma omp simd
        for (std::size_t k = 0; k < count; k++) out[end + k] = unscaled(values[k]);
    }
}

template <class Types>
bool Pipeline<Types>::run(LineState<Types> &lines, const Request &request, const Deliver &deliver)
{
    const LineOutline &outline = lines.evaluate(request.gas, request.watch, !request.sloped.empty());
    if (outline.whole.strength == 0) return true;
    if (!can_represent(lines, request)) return false;
    request.warn_of_step(outline.narrowest_hwhm(request.grid.start, request.grid.last()));
    Route route = choose_route(lines, request);
    Measured measured = compute(lines, route, request);
    if (measured.doubtful.size() < route.schedule.tiles.size()) request.watch.note_method("matrix");
    if (!measured.doubtful.empty()) {
        const double done = 1 / (1 + static_cast<double>(request.sloped.size()));
        sum(lines, Kernel::tree_sum, measured.doubtful, request.with(request.progress.part(done, done)), planes_[0]);
        route.schedule.give_to_tree(measured.doubtful);
        measured = measure(lines, {{}, {{0, request.grid.count}}}, {}, request);
    }
    if (!measured.is_sound() || !compute_slopes(lines, route, request)) return false;
    request.watch.note_precision(precision_of<Real>);
    for (std::size_t plane = 0; plane <= request.sloped.size(); plane++)
        deliver(plane,
                {planes_[plane].memory(), precision_of<Real>, std::log2(request.gas.density) - lines.log_scale()});
    return true;
}

template <class Types> bool Pipeline<Types>::run(LineState<Types> &lines, const Request &request, std::span<double> out)
{
    bool is_zero = true;
    if (!run(lines, request, [&](std::size_t, const DeviceValues &) { is_zero = false; })) return false;
    if (is_zero)
        std::ranges::fill(out, 0);
    else
        fetch(lines, request, out);
    return true;
}

template <class Types>
void Pipeline<Types>::add_planes(const LineTree<Types> &lines, const Route &route, const Measured &measured,
                                 const Request &request, PartialSum &total)
{
    if (!route.schedule.tiles.empty()) request.watch.note_method("matrix");
    request.watch.note_precision(precision_of<Real>);
    const Unscaling unscaled(lines.log_scale(), request.gas);
    for (std::size_t plane = 0; plane <= request.sloped.size(); plane++) {
        request.watch.download();
        const std::span<double> out = total.planes[plane];
        const auto *values = reinterpret_cast<const Real *>(device_.queue().host_address(planes_[plane].memory()));
        if (values == nullptr) {
            part_.resize(out.size());
            planes_[plane].download(part_);
            values = part_.data();
        }
        request.watch.stage("scale");
#pragma omp simd
        for (std::size_t at = 0; at < out.size(); at++) out[at] += unscaled(values[at]);
    }
    for (std::size_t k = 0; k < measured.errors.size(); k++)
        total.add_floor(route.schedule.tiles[k].points, unscaled(measured.errors[k]));
}

template <class Types> bool Pipeline<Types>::add(LineState<Types> &lines, const Request &request, PartialSum &total)
{
    const LineOutline &outline = lines.evaluate(request.gas, request.watch, !request.sloped.empty());
    if (outline.whole.strength == 0) return true;
    if (!can_represent(lines, request)) return false;
    total.note_hwhm(outline.narrowest_hwhm(request.grid.start, request.grid.last()));
    const Route route = choose_route(lines, request);
    const Measured measured = compute(lines, route, request);
    if (!measured.is_sound() || !compute_slopes(lines, route, request)) return false;
    add_planes(lines, route, measured, request, total);
    return true;
}

template <class Types>
bool Pipeline<Types>::add(const LineTree<Types> &lines, const Schedule &schedule, const Request &request,
                          PartialSum &total)
{
    const Route route = {schedule};
    const Measured measured = compute(lines, route, request);
    if (measured.is_sound()) add_planes(lines, route, measured, request, total);
    return measured.is_sound();
}

template class Pipeline<Float32>;
template class Pipeline<Float64>;

} // namespace trifid
