// Divides a grid between the matrix method and the tree. A pure function: it needs no device.
#include "spectrum/methods/planner.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace trifid {
namespace {

// Every line outside a tile, and every image of one inside, is this many cells from its grid points. Their wings are
// then smooth enough for the Chebyshev series. The slack lets a tile's lines begin and end with a block.
constexpr double margin_cells = 150, slack_cells = 24;
constexpr double fewest_useful_cells = 256;
constexpr tf_index tree_stride = 1024, forced_tree_stride = 64; // points given to the tree before a tile is tried again

/// Only their ratios matter.
struct Costs {
    double tile, width_class, spread_line, sample; ///< of the matrix
    double node, wing, core;                       ///< of the tree, at each point
    double classes_at_once;                        ///< that a line is spread over
};

/// A CPU's are nanoseconds on one AVX-512 core, from the stage times of `make bench`. A GPU's are the kernels' counts
/// of bytes and operations, at the shares of its peak that such kernels usually reach.
Costs costs_for(const Peak &gpu, Precision precision)
{
    const bool is_wide = precision == Precision::float64;
    if (gpu.bytes == 0) {
        const double wider = is_wide ? 1.6 : 1; // the matrix's cost grows by this much more than the tree's
        return {wider * 20e3, wider * 30e3, wider * 5, wider * 6, 0.5, 0.8, 4.5, int{Float64::BINNED_CLASSES}};
    }
    const double operation = 1 / (0.5 * (is_wide ? gpu.float64_operations : gpu.float32_operations));
    const double real = (is_wide ? 8 : 4) / (0.8 * gpu.bytes),
                 orders = is_wide ? int{Float64::MATRIX_ORDER} : int{Float32::MATRIX_ORDER};
    const double transform = tile_cells * std::max(8 * real, 70 * operation); // with writing it and reading it back
    return {transform + 2e5 * operation,
            orders * transform,
            4 * real + 40 * orders * operation,
            3 * real + 150 * operation,
            30 * operation,
            20 * operation,
            130 * operation,
            1};
}

tf_index end_of(Span span)
{
    return span.first + span.count;
}

class Planner {
public:
    Planner(const Task &task, const BlockBounds &bounds, const Peak &gpu)
        : cost_(costs_for(gpu, task.budget.precision)), task_(task), grid_(task.grid), bounds_(bounds),
          drift_(std::max(-bounds.whole.offset_min, bounds.whole.offset_max))
    {
    }

    /// The cheapest tile that begins at a grid point, if any can.
    [[nodiscard]] std::optional<Tile> propose(tf_index point) const
    {
        const double start = grid_.at(point);
        const tf_index next =
            std::min<tf_index>(bounds_.lines_between(start, start).first, std::ssize(bounds_.positions) - 1);
        const double guess = widest_cell(task_.budget, bounds_.summary_of({next, 1}).lorentz_min,
                                         std::max<double>(start, bounds_.positions.front()) * bounds_.doppler_min);
        // A narrower cell only shortens the tile, so these lines include those of every tile tried below.
        const Span lines = bounds_.lines_between(start - reach(guess),
                                                 std::min(start + tile_cells * guess, grid_.last() + reach(guess)));
        if (lines.count == 0) return std::nullopt;
        const Widths widths = bounds_.widths_of(lines);
        const double widest = std::min(guess, widest_cell(task_.budget, widths.lorentz_min, widths.gauss_min));
        std::optional<Tile> best;
        for (const double fraction : {1.0, 0.85, 0.72, 0.6, 0.45}) {
            std::optional<Tile> tile = lay_out(point, round_cell(fraction * widest), widths);
            if (tile && (!best || cost_per_point(*tile) < cost_per_point(*best))) best = std::move(tile);
            if (best && best->classes.size() == 1) break;
        }
        return best;
    }

    [[nodiscard]] bool beats_tree(const Tile &tile) const
    {
        const Span lines = lines_of(tile);
        const Widths widths = bounds_.widths_of(lines);
        const double gamma = (widths.lorentz_min + widths.lorentz_max) / 2, sigma = widths.gauss_max;
        const double span = 2 * (tile.shape.half_width + reach(tile.shape.cell));
        const double lines_per_cm1 = static_cast<double>(lines.count) / span;
        const double step =
            grid_.listed ? 2 * tile.shape.half_width / static_cast<double>(tile.points.count) : grid_.step;
        const double near = lines_per_cm1 * (static_cast<int>(Float64::PATCH_POINTS) * step +
                                             2 * task_.budget.opening * (gamma + 4 * sigma)) +
                            task_.budget.opening * (1 << bounds_.block_bits);
        const double in_core = gamma < 10 * sigma ? lines_per_cm1 * (20 * sigma + 16 * step) : 0;
        const double nodes = task_.budget.opening * std::log2(static_cast<double>(bounds_.blocks.size()) + 1);
        // A mean takes several values of each profile, and a slope the work of about three.
        const double per_sample = task_.cell_width > 0 ? 6 : task_.budget.has_slopes ? 3.5 : 1;
        return cost_per_point(tile) < nodes * cost_.node + per_sample * (near * cost_.wing + in_core * cost_.core);
    }

private:
    static Span lines_of(const Tile &tile)
    {
        return {tile.shape.first_line, tile.shape.end_line - tile.shape.first_line};
    }

    /// How far beyond its grid points a tile takes lines, by their sorted positions.
    [[nodiscard]] double reach(double cell) const
    {
        return (margin_cells + slack_cells) * cell + drift_ + task_.cell_width / 2;
    }

    [[nodiscard]] double cost_per_point(const Tile &tile) const
    {
        const auto lines = static_cast<double>(lines_of(tile).count);
        const auto classes = static_cast<double>(tile.classes.size());
        const double scanned = lines * (1 + (tile.shape.offset_max - tile.shape.offset_min) /
                                                (int{Float64::STAGE_BINS} * tile.shape.cell));
        const double spreading = cost_.spread_line * scanned * std::ceil(classes / cost_.classes_at_once);
        return cost_.sample +
               (cost_.tile + classes * cost_.width_class + spreading) / static_cast<double>(tile.points.count);
    }

    /// The lines within `reach` of [first, last], trimmed to whole blocks where the slack allows.
    [[nodiscard]] Span choose_lines(double first, double last, double cell) const
    {
        const double most = reach(cell), least = most - slack_cells * cell;
        const Span may = bounds_.lines_between(first - most, last + most),
                   must = bounds_.lines_between(first - least, last + least);
        const tf_index block = tf_index{1} << bounds_.block_bits;
        const tf_index from = (may.first + block - 1) / block * block, to = (may.first + may.count) / block * block;
        const tf_index begin = from <= must.first ? from : must.first, end = std::max(to, must.first + must.count);
        return {begin, end - begin};
    }

    [[nodiscard]] std::optional<Tile> lay_out(tf_index point, double cell, const Widths &widths) const
    {
        const double first = grid_.at(point), border = reach(cell) + drift_ + cell;
        // Kernels hold the origin in one float, so it is rounded down to one.
        const double origin = std::nextafter(static_cast<float>(first - border), -HUGE_VALF);
        const double room = origin + (tile_cells - 1) * cell - border - first;
        const double widest_gauss = (origin + tile_cells * cell) * bounds_.doppler_max;
        if (room < fewest_useful_cells * cell || 12 * widest_gauss > margin_cells * cell ||
            4 * widths.lorentz_max > tile_cells * cell)
            return std::nullopt; // shifts or widths on the scale of the tile itself

        Tile tile{{}, {}, {point, 1}};
        if (one_class_serves(task_.budget, widths, cell / 2))
            tile.classes = {lone_class(widths)};
        else
            tile.classes = make_classes(task_.budget, widths, cell);
        tile.points.count = std::max<tf_index>(grid_.points_below(first + room) - point, 1);
        const double last = grid_.at(point + tile.points.count - 1);
        const Span lines = choose_lines(first, last, cell);
        if (tile.classes.empty() || lines.count == 0) return std::nullopt;
        const BlockSummary summary = bounds_.summary_of(lines);
        const double cut = task_.wing_cut + drift_ + task_.cell_width + cell;
        const Span near =
            std::isinf(cut) ? Span{0, std::ssize(bounds_.positions)} : bounds_.lines_between(first - cut, last + cut);
        const tf_index whole_blocks = -(tf_index{1} << bounds_.block_bits);
        tile.shape = {lines.first,
                      lines.first + lines.count,
                      std::min(near.first, lines.first) & whole_blocks,
                      (std::max(near.first + near.count, lines.first + lines.count) + ~whole_blocks) & whole_blocks,
                      0,
                      static_cast<int>(tile.classes.size()),
                      origin,
                      cell,
                      summary.offset_min,
                      summary.offset_max,
                      (first + last) / 2 - origin,
                      std::max(last - first, cell) / 2};
        return tile;
    }

    Costs cost_;
    const Task &task_;
    const Grid &grid_;
    const BlockBounds &bounds_;
    double drift_; ///< the farthest that any line's centre is from its sorted position
};

} // namespace

Tiling tile_spans(const Task &task, std::span<const Span> spans, const std::function<Tiling(const Task &)> &plan)
{
    Tiling whole;
    for (std::size_t first = 0, end = 0; first < spans.size(); first = end) {
        for (end = first + 1; end < spans.size() && spans[end].first - end_of(spans[end - 1]) < tree_stride;) end++;
        const tf_index start = spans[first].first;
        Task part = task;
        part.grid = task.grid.part(start, end_of(spans[end - 1]) - start);
        Tiling own = plan(part);
        for (Tile &tile : own.tiles) whole.tiles.emplace_back(std::move(tile)).points.first += start;
        for (const Span &points : own.tree) {
            while (first < end && end_of(spans[first]) <= start + points.first) first++;
            for (std::size_t k = first; k < end && spans[k].first < start + end_of(points); k++) {
                const tf_index from = std::max(spans[k].first, start + points.first);
                whole.tree.push_back({from, std::min(end_of(spans[k]), start + end_of(points)) - from});
            }
        }
    }
    return whole;
}

Tiling plan_spectrum(const Task &task, const BlockBounds &bounds, bool force_matrix, const Peak &gpu)
{
    const Planner planner(task, bounds, gpu);
    Tiling tiling;
    for (tf_index point = 0; point < task.grid.count;) {
        std::optional<Tile> tile = planner.propose(point);
        if (tile && (force_matrix || planner.beats_tree(*tile))) {
            point += tile->points.count;
            tiling.tiles.push_back(std::move(*tile));
            continue;
        }
        const tf_index stride = force_matrix ? forced_tree_stride : tree_stride;
        const tf_index count =
            std::min<tf_index>(std::max(stride, tile ? tile->points.count : 0), task.grid.count - point);
        if (tiling.tree.empty() || tiling.tree.back().first + tiling.tree.back().count != point)
            tiling.tree.push_back({point, 0});
        tiling.tree.back().count += count;
        point += count;
    }
    return tiling;
}

} // namespace trifid
