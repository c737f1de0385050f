// The source for lines that are held one by one: their strengths, widths and tree in one gas.
#include "spectrum/sources/loose_lines.hpp"

#include <bit>
#include <cmath>

#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t smallest_block = 16;   // one vector
constexpr std::size_t blocks_wanted = 16384; // small blocks speed up the tree's walk, and many slow down the planner
constexpr std::size_t most_lines_summed_directly = 32;
constexpr double log_strength_range = 25; // how far the strongest line may be from log_strength_wanted

template <class Types> typename Types::line_layout lay_out(std::size_t lines)
{
    const std::size_t block = std::clamp(std::bit_ceil(lines / blocks_wanted), smallest_block, LineList::largest_block);
    const std::size_t blocks = (lines + block - 1) / block;
    const auto padded = static_cast<tf_index>(blocks) * static_cast<tf_index>(block);
    return {padded, static_cast<tf_index>(std::bit_ceil(blocks)), padded + TF_PADDING, std::countr_zero(block), 1};
}

} // namespace

DeviceLines::DeviceLines(Device &device, std::shared_ptr<const LineList> from)
    : list(std::move(from)), species(DeviceArray<Species>::mirror(device, list->species())), more(device)
{
    for (int field = 0; field < line_fields; field++)
        columns.push_back(DeviceArray<float>::mirror(device, list->column(static_cast<LineField>(field))));
    more.upload(list->further_columns());
}

bool floats_can_weigh(const Task &task, const LineList &list, double log_scale, const DeviceInfo &device,
                      double departure)
{
    // A strength is a power of two whose exponent is a sum of terms this large.
    const double terms = std::abs(list.greatest_log_intensity()) + std::abs(log_scale) + departure + 200 +
                         16 * (device.division_ulps - 0.5);
    return terms * float_rounding <= rounding_share * task.budget.tolerance;
}

bool is_redone_by_tree(const SumRequest &request, const LineList &list, double lorentz, double gauss)
{
    if (request.options.tolerance < tightest_float_tolerance) return false;
    constexpr double wing = 0.25, core = 2, tiled_line = 20, tiled_point = 60; // nanoseconds on one AVX-512 core
    const double patch = int{Float64::PATCH_POINTS} * request.grid.step, near = 4 * lorentz + 12 * gauss;
    const std::span<const float> positions = list.positions();
    double cost = 0;
    for (const Span &span : request.sum.spans()) {
        const double low = request.grid.at(span.first) - near,
                     high = request.grid.at(span.first + span.count - 1) + near;
        const auto lines =
            static_cast<double>(std::ranges::upper_bound(positions, high) - std::ranges::lower_bound(positions, low));
        const double at_a_point = lines * std::min((patch + 2 * near) / (high - low), 1.0);
        cost += static_cast<double>(span.count) * (at_a_point * (lorentz < 10 * gauss ? core : wing) - tiled_point);
    }
    return cost <= tiled_line * static_cast<double>(list.size());
}

template <class Types>
LineState<Types>::LineState(Device &device, const DeviceLines &lines)
    : Tree(device), lines_(lines), gas_(device), summaries_(device)
{
    layout_ = lay_out<Types>(list().size());
    bounds_.cut(list().positions(), static_cast<int>(layout_.block_bits));
    bounds_.blocks.resize(static_cast<std::size_t>(layout_.lines >> layout_.block_bits));
    summaries_.reserve(std::ssize(bounds_.blocks));
}

template <class Types> void LineState<Types>::run_kernel(std::span<const Gas> gases, Stopwatch &watch)
{
    watch.upload();
    gas_.upload(gases, log_scale_, list().partners(), std::ssize(list().species()));
    watch.stage("line state");
    static_assert(LineList::largest_block == Types::PART_LINES);
    const DeviceInfo &info = device_.info();
    const tf_index parts = layout_.lines / Types::PART_LINES / (tf_index{16} * std::max(info.compute_units, 1));
    const int group_lines =
        Types::PART_LINES * static_cast<int>(std::clamp<tf_index>(parts, 4, info.group_threads == 1 ? 128 : 32));
    lines_.launch(device_, Kernel::line_state, {divide_up(layout_.lines, group_lines)}, group_lines, gas_, layout_,
                  group_lines, state_, summaries_, nodes_);
    watch.download();
    std::vector<typename Types::block_summary> blocks(bounds_.blocks.size());
    summaries_.download(blocks);
    watch.stage("plan");
    std::ranges::transform(blocks, bounds_.blocks.begin(), [](const auto &block) {
        return BlockSummary{block.strength,    block.log_strength, block.lorentz_min,
                            block.lorentz_max, block.offset_min,   block.offset_max};
    });
    bounds_.whole = merged(bounds_.blocks);
}

template <class Types>
const BlockBounds &LineState<Types>::evaluate(std::span<const Gas> gases, std::size_t run, Stopwatch &watch)
{
    if (run == run_ && std::ranges::equal(gases, evaluated_)) return bounds_;
    evaluated_.clear();
    has_tree_ = false;
    layout_.planes = std::ssize(gases);
    state_.reserve(layout_.stride * Types::STATE_PLANES * layout_.planes);
    nodes_.reserve(2 * layout_.leaves * layout_.planes);
    bounds_.doppler_min = gases[0].doppler_min;
    bounds_.doppler_max = gases[0].doppler_max;
    // The first guess depends on the list alone, so that a result never depends on the runs before it.
    const double greatest = list().greatest_log_intensity();
    log_scale_ = greatest > no_intensity / 2 ? std::round(log_strength_wanted - greatest) : 0;
    run_kernel(gases, watch);
    const double excess = bounds_.whole.log_strength - log_strength_wanted;
    if (excess > no_intensity / 2 && std::abs(excess) > log_strength_range) {
        log_scale_ -= std::round(excess);
        run_kernel(gases, watch);
    }
    evaluated_ = {gases.begin(), gases.end()};
    run_ = run;
    return bounds_;
}

template <class Types> bool LineState<Types>::can_represent(const SumRequest &request) const
{
    if (precision_of<Real> == Precision::float64) return true;
    const Task task = request.task(precision_of<Real>);
    double departure = 0;
    for (const Dual &level : request.gas().departures)
        if (level.value > no_intensity / 2) departure = std::max(departure, std::abs(level.value));
    if (!floats_can_weigh(task, list(), log_scale_, device_.info(), departure)) return false;
    for (std::size_t block = 0; block < bounds_.blocks.size(); block++) {
        const BlockSummary &summary = bounds_.blocks[block];
        const double width = summary.lorentz_min + bounds_.block_starts[block] * bounds_.doppler_min;
        if (!floats_can_place(task, std::max(-summary.offset_min, summary.offset_max), width)) return false;
    }
    return true;
}

template <class Types> Tiling LineState<Types>::plan(const SumRequest &request) const
{
    const trifid_method method = request.options.method;
    const std::span<const Span> spans = request.sum.spans();
    Tiling untiled = {{},
                      {spans.begin(), spans.end()},
                      method == TRIFID_METHOD_DIRECT ||
                          (method == TRIFID_METHOD_AUTO && list().size() <= most_lines_summed_directly)};
    if (untiled.is_direct || method == TRIFID_METHOD_TREE) return untiled;
    return tile_spans(request.task(precision_of<Real>), spans, [&](const Task &part) {
        return plan_spectrum(part, bounds_, method == TRIFID_METHOD_MATRIX, device_.info().peak);
    });
}

template <class Types> bool LineState<Types>::add(Workspace &workspace, const SumRequest &request)
{
    if (evaluate(request.gases, workspace.run, request.watch).whole.strength == 0) return true;
    request.watch.stage("plan");
    if (!can_represent(request)) return false;
    if (request.options.warns_of_step)
        request.sum.narrowest_hwhm =
            std::min(request.sum.narrowest_hwhm, bounds_.narrowest_hwhm(request.grid.start, request.grid.last()));
    const Tiling tiling = plan(request);
    if (!tiling.is_direct && !has_tree_) merge_tree<Types>(device_, layout_, nodes_, request.watch);
    has_tree_ = has_tree_ || !tiling.is_direct;
    workspace.sum<Types>().add(*this, tiling, request);
    return true;
}

/// About as many as lie within a patch and a few of the widest line's widths.
template <class Types> double LineState<Types>::near_share(double step) const
{
    const double near = 8 * bounds_.whole.lorentz_max + 32 * step;
    return near / (near + bounds_.positions.back() - bounds_.positions.front());
}

template <class Types>
typename LineTree<Types>::Moments LineState<Types>::spread(const DeviceArray<typename Types::matrix_tile> &tiles,
                                                           const DeviceArray<typename Types::width_class> &classes,
                                                           tf_index count, DeviceArray<Real> &room) const
{
    room.reserve(layout_.planes * count * Types::MOMENT_PLANES * tile_cells);
    device_.template launch<Real>(device_.info().has_group_cache ? Kernel::matrix_bin : Kernel::matrix_spread,
                                  {Types::TILE_CELLS / Types::CELLS_PER_GROUP, count}, Types::CELLS_PER_GROUP,
                                  position(), state_, layout_, tiles, classes, count, room);
    return {room, {tile_cells, count, 0, 0}};
}

template class LineState<Float32>;
template class LineState<Float64>;

void LooseLines::add(Workspace &workspace, const SumRequest &request)
{
    SumRequest own = request;
    if (request.effort == Effort::finer && request.options.tolerance >= tightest_float_tolerance &&
        request.options.method <= TRIFID_METHOD_MATRIX) {
        const BlockBounds &bounds =
            states_.get<Float32>(workspace.device, *lines_).evaluate(request.gases, workspace.run, request.watch);
        if (is_redone_by_tree(request, *lines_->list, bounds.whole.lorentz_max,
                              bounds.positions.back() * bounds.doppler_max))
            std::tie(own.effort, own.options.method) = std::pair(Effort::usual, TRIFID_METHOD_TREE);
    }
    in_some_precision(workspace.device, own, [&]<class Types>(Types) {
        return states_.get<Types>(workspace.device, *lines_).add(workspace, own);
    });
}

double LooseLines::narrowest_hwhm(Workspace &workspace, const SumRequest &request)
{
    const BlockBounds &bounds =
        request.allows_float32() || !workspace.device.info().has_float64
            ? states_.get<Float32>(workspace.device, *lines_).evaluate(request.gases, workspace.run, request.watch)
            : states_.get<Float64>(workspace.device, *lines_).evaluate(request.gases, workspace.run, request.watch);
    return bounds.narrowest_hwhm(request.options.low, request.options.high, request.options.resolves_faint_lines);
}

} // namespace trifid
