// Lays out lattices: cells of one size over a stretch of crowded lines. Pure functions: they need no device.
#include "spectrum/sources/lattice_plan.hpp"

#include <cmath>
#include <utility>

#include "spectrum/methods/series_errors.hpp"

namespace trifid {
namespace {

// A lattice and its tiles begin at multiples of `cell_stride` cells, which floats then hold exactly.
constexpr double cell_stride = Float64::BLOCK_CELLS, most_cells = 1 << 18, least_relative_cell = 0x1p-23;
constexpr double leaf_cells = Float64::LEAF_CELLS;
constexpr double least_margin = 150, most_margin = 832; // the first is as for any tile
constexpr double most_cancellation = 50, most_shift_ranges = 12;

/// Nanoseconds on one AVX-512 core in float, from the stage times of `make bench`. Only their ratios matter.
namespace cost {
constexpr double part = 50e3, point = 7, class_cell = 50, class_line = 2.5, exact_line = 40;
} // namespace cost

double round_up(double cells)
{
    return std::ceil(cells / cell_stride) * cell_stride;
}

class Divider {
public:
    Divider(const PagedLines &lines, const Task &task) : lines_(lines), task_(task) {}

    void divide(PageRange range, std::vector<PageLattice> &lattices) const { divide(range, best(range), lattices); }

private:
    struct Choice {
        std::optional<LatticePlan> plan; ///< none if the lines are better taken one by one
        double cost;
    };

    [[nodiscard]] double widest(const Shapes &shapes) const
    {
        return widest_cell(task_.budget, shapes.lorentz_min, shapes.gauss_min());
    }

    [[nodiscard]] Choice best(PageRange range) const
    {
        const Shapes shapes = merged(lines_.shapes, range);
        const auto lines = static_cast<double>(lines_.starts[range.end] - lines_.starts[range.first]);
        Choice choice = {std::nullopt, HUGE_VAL};
        const int most_ranges =
            static_cast<int>(std::clamp((shapes.shift_max - shapes.shift_min) / widest(shapes) + 0.5, 1.0,
                                        lines_.may_split_shifts ? most_shift_ranges : 1));
        for (int ranges = 1; ranges <= most_ranges && !(choice.plan && std::ssize(choice.plan->classes) <= ranges);
             ranges++)
            for (const double fraction : cell_fractions) {
                LatticePlan plan =
                    LatticePlan::with_shift_ranges(shapes, lattice_cell(fraction * widest(shapes)), ranges);
                if (!plan.is_sound(task_) || !plan.divide(task_.budget)) continue;
                const auto classes = static_cast<double>(plan.classes.size()), cells = static_cast<double>(plan.cells);
                if (classes * cells > lines_.most_class_cells) continue;
                const double total = cost::part + cost::point * static_cast<double>(task_.grid.count) +
                                     cost::class_line * lines * std::ceil(classes / lines_.classes_at_once) +
                                     cost::class_cell * classes * cells;
                if (total < choice.cost) choice = {std::move(plan), total};
                if (classes == ranges) break;
            }
        // Taken one by one, lines need as many classes, but their sparse stretches need no cells.
        const double exact =
            lines * cost::exact_line *
            (choice.plan ? static_cast<double>(choice.plan->classes.size()) / choice.plan->shift_ranges : 48);
        return exact < choice.cost ? Choice{std::nullopt, exact} : choice;
    }

    void divide(PageRange range, Choice whole, std::vector<PageLattice> &lattices) const
    {
        if (range.size() > 1) {
            const PageRange left = {range.first, range.first + range.size() / 2}, right = {left.end, range.end};
            const Choice first = best(left), second = best(right);
            if (!whole.plan || first.cost + second.cost < whole.cost) {
                divide(left, first, lattices);
                divide(right, second, lattices);
                return;
            }
        }
        if (whole.plan) lattices.push_back({range, std::move(*whole.plan)});
    }

    const PagedLines &lines_;
    const Task &task_;
};

} // namespace

bool suits_lattice(const Page &page, double cell, double lines_per_cell)
{
    // A lattice's scale comes from the index. With a wider range, it could leave every line below what a double holds.
    constexpr double most_intensity_bits = 700;
    return page.count * cell >= lines_per_cell * (page.high() - page.low()) && page.position.step < cell / 1024 &&
           -page.log_intensity.step * greatest_code <= most_intensity_bits;
}

double lattice_cell(double cell)
{
    return round_cell(cell, 6);
}

LatticePlan::LatticePlan(const Shapes &bounds, double cell_size, double common_shift)
    : shapes(bounds), shift(common_shift),
      origin(std::floor((bounds.low + shift) / (cell_stride * cell_size)) * cell_stride * cell_size), cell(cell_size),
      cells(static_cast<tf_index>(std::min(round_up((bounds.high + shift - origin) / cell + 1), 2 * most_cells)))
{
    const WidthClass all = lone_class({shapes.lorentz_min, shapes.lorentz_max, shapes.doppler_min, shapes.doppler_max});
    classes = {
        {-unbounded, unbounded, -unbounded, unbounded, all.lorentz / cell, all.variance, -unbounded, unbounded, 0}};
}

/// The cells reach as far past the lines' places as the outermost ranges move them.
LatticePlan LatticePlan::with_shift_ranges(const Shapes &bounds, double cell_size, int ranges)
{
    if (ranges == 1) return {bounds, cell_size, bounds.middle_shift()};
    const double each = std::ceil((bounds.shift_max - bounds.shift_min) / ranges / cell_size);
    Shapes wider = bounds;
    wider.low -= each * ranges * cell_size / 2 + cell_size;
    wider.high += each * ranges * cell_size / 2 + cell_size;
    LatticePlan plan(wider, cell_size, bounds.middle_shift() + (ranges % 2 == 0 ? each * cell_size / 2 : 0));
    std::tie(plan.shapes, plan.shift_ranges, plan.shift_cells) = std::tie(bounds, ranges, each);
    return plan;
}

double LatticePlan::drift() const
{
    return shift_ranges > 1 ? shift_cells * cell / 2 : shapes.drift_from(shift);
}

/// A class's variance follows the wavenumber, so only the species differ within a cell. A tile's is that of its middle.
double LatticePlan::variance_over_tile(double wavenumber) const
{
    return square(shapes.doppler_max) * tile_cells * cell * (wavenumber + tile_cells * cell);
}

bool LatticePlan::is_served_by_one_class(const Budget &budget) const
{
    return most_cancellation * 2 * shapes.lorentz_min >= shapes.lorentz_min + shapes.lorentz_max &&
           std::ranges::all_of(std::array{shapes.low, shapes.high}, [&](double end) {
               return one_class_serves(
                   budget, {shapes.lorentz_min, shapes.lorentz_max, end * shapes.doppler_min, end * shapes.doppler_max},
                   cell / 2 + drift(), variance_over_tile(end));
           });
}

void LatticePlan::divide_widths(const Budget &budget)
{
    const double least = square(shapes.gauss_min()), spread = square(shapes.doppler_max) - square(shapes.doppler_min);
    const double variance_range = square(shapes.high) * spread;
    const double reach =
        std::sqrt(square(cell / 2 + drift()) + (budget.matrix_order - 1) * variance_over_tile(shapes.high));
    const std::vector<WidthClass> found = make_classes(
        budget, {shapes.lorentz_min, shapes.lorentz_max, shapes.gauss_min(), std::sqrt(least + variance_range)},
        2 * reach);
    const auto doppler = [&](double variance) {
        return square(shapes.doppler_min) + (variance - least) / square(shapes.high);
    };
    const auto bound = [](double value, double converted) {
        return std::abs(value) < unbounded / 2 ? converted : value;
    };
    classes.clear();
    for (const WidthClass &widths : found)
        classes.push_back({bound(widths.lorentz_from, widths.lorentz_from / cell),
                           bound(widths.lorentz_to, widths.lorentz_to / cell),
                           bound(widths.gauss_from, doppler(square(widths.gauss_from))),
                           bound(widths.gauss_to, doppler(square(widths.gauss_to))), widths.lorentz / cell,
                           doppler(widths.variance), -unbounded, unbounded, 0});
    // A wing is its class's less a moment, which would cancel for lines far narrower than their class. Those get their
    // own.
    for (std::size_t k = 0; k < found.size(); k++) {
        Float64::cell_class narrow = classes[k];
        narrow.lorentz_to = narrow.lorentz / most_cancellation;
        narrow.lorentz = shapes.lorentz_min / cell;
        if (narrow.lorentz_from > 0 || narrow.lorentz >= narrow.lorentz_to) continue;
        classes[k].lorentz_from = narrow.lorentz_to;
        classes.push_back(narrow);
    }
}

bool LatticePlan::divide(const Budget &budget)
{
    if (!is_served_by_one_class(budget)) divide_widths(budget);
    const std::vector<Float64::cell_class> by_width = std::exchange(classes, {});
    for (int range = 0, middle = shift_ranges / 2; range < shift_ranges; range++)
        for (Float64::cell_class one : by_width) {
            one.offset = (range - middle) * shift_cells;
            if (range > 0) one.shift_from = one.offset - shift_cells / 2;
            if (range + 1 < shift_ranges) one.shift_to = one.offset + shift_cells / 2;
            classes.push_back(one);
        }
    return !classes.empty();
}

/// A price is the error in a line's profile, over the profile of any other line of its cell and class.
void LatticePlan::set_prices(const Budget &budget, double allowed)
{
    const bool is_float = budget.precision == Precision::float32;
    const SeriesOrders orders = {1, is_float ? int{Float32::WEAK_ORDER} : int{Float64::WEAK_ORDER},
                                 is_float ? int{Float32::MIDDLE_ORDER} : int{Float64::MIDDLE_ORDER}};
    std::array<double, 3> worst{};
    const std::vector<WidthClass> all = width_classes();
    for (const WidthClass &widths : std::span(all).first(classes.size() / shift_ranges))
        for (const double end : {shapes.low, shapes.high}) {
            const Widths own = {std::max(widths.lorentz_from, shapes.lorentz_min),
                                std::min(widths.lorentz_to, shapes.lorentz_max),
                                end * std::max(widths.gauss_from, shapes.doppler_min),
                                end * std::min(widths.gauss_to, shapes.doppler_max)};
            const SeriesErrors errors =
                series_errors(own, cell / 2 + drift(), widths.lorentz, widths.variance * square(end), orders);
            std::ranges::transform(worst, errors.of_orders, worst.begin(), std::ranges::max);
            if (classes.size() > 1)
                worst[0] = std::max(worst[0], errors.of_stray); // a faint line counts in every class
        }
    faint_price = std::min(worst[0] / allowed, unbounded);
    weak_price = std::min(worst[1] / allowed, unbounded);
    middle_price = std::min(worst[2] / allowed, unbounded);
}

std::vector<WidthClass> LatticePlan::width_classes() const
{
    const auto lorentz = [&](double bound) { return std::abs(bound) < unbounded / 2 ? bound * cell : bound; };
    const auto gauss = [](double bound) { return std::abs(bound) < unbounded / 2 ? std::sqrt(bound) : bound; };
    std::vector<WidthClass> all;
    all.reserve(classes.size());
    for (const Float64::cell_class &widths : classes)
        all.push_back({0, lorentz(widths.lorentz_from), lorentz(widths.lorentz_to), gauss(widths.doppler_from),
                       gauss(widths.doppler_to), widths.lorentz * cell, widths.doppler});
    return all;
}

double LatticePlan::narrowest_hwhm(double low, double high) const
{
    const double hwhm = voigt_hwhm(std::max(low, shapes.low) * shapes.doppler_min, shapes.lorentz_min);
    return shapes.low - 3 * hwhm <= high && low <= shapes.high + 3 * hwhm ? hwhm : HUGE_VAL;
}

double LatticePlan::leaf_spread() const
{
    return (leaf_cells / 2 + 1) * cell + drift();
}

double LatticePlan::leaf_radius() const
{
    const double core = (shapes.lorentz_min > 1e-10 * shapes.gauss_max() ? 10 : 39) * shapes.gauss_max();
    return leaf_spread() + shapes.lorentz_max + 0.4 * core;
}

double LatticePlan::margin(const Task &task) const
{
    return round_up(std::max(least_margin + drift() / cell, task.budget.wing_opening * leaf_radius() / cell) +
                    task.cell_width / 2 / cell + 1);
}

bool LatticePlan::is_sound(const Task &task) const
{
    // A cut runs through the leaves that are about this near to it, and their wings there count as an error.
    const double crossed = 4 * leaf_spread() + int{Float64::PATCH_POINTS} * task.grid.step + task.cell_width;
    if (task.budget.opening * leaf_radius() + crossed > task.wing_cut ||
        crossed * shapes.lorentz_max > 0.6 * task.budget.tolerance * square(task.wing_cut))
        return false;
    // Within a cell, stimulated emission and the variance are taken as linear.
    return static_cast<double>(cells) <= most_cells && cell >= least_relative_cell * (shapes.high + std::abs(shift)) &&
           cell <= std::sqrt(task.budget.tolerance) / 16 * shapes.low && margin(task) <= most_margin &&
           12 * shapes.gauss_max() <= least_margin * cell && 4 * shapes.lorentz_max <= tile_cells * cell;
}

Tiling LatticePlan::tiling(const Task &task) const
{
    const Grid &grid = task.grid;
    const double border = margin(task), leaves = static_cast<double>(cells) / leaf_cells;
    const auto point_at = [&](double place) -> tf_index { return grid.points_below(origin + place * cell); };
    const auto leaf_at = [&](double place) {
        return static_cast<tf_index>(std::clamp(place / leaf_cells, 0.0, leaves));
    };
    Tiling tiling;
    const tf_index begin = point_at(-border), end = point_at(static_cast<double>(cells) + border);
    for (tf_index point = begin; point < end;) {
        // A point that rounding puts a hair outside its stride is still within the margin's spare cell.
        const double start =
            std::max(std::floor((grid.at(point) - origin) / (cell_stride * cell)) * cell_stride, -border) - border;
        const tf_index next = std::clamp(point_at(start + tile_cells - border), point + 1, end);
        const double first = grid.at(point), last = grid.at(next - 1), tile_origin = origin + start * cell;
        Tile &tile = tiling.tiles.emplace_back();
        tile.points = {point, next - point};
        const double cut = task.wing_cut + task.cell_width + 2 * leaf_spread();
        tile.shape = {leaf_at(start),
                      leaf_at(start + tile_cells),
                      leaf_at(std::min(start, (first - cut - origin) / cell)),
                      leaf_at(std::max(start + tile_cells, (last + cut - origin) / cell + leaf_cells)),
                      0,
                      static_cast<int>(classes.size()),
                      tile_origin,
                      cell,
                      0,
                      0,
                      (first + last) / 2 - tile_origin,
                      std::max(last - first, cell) / 2};
        for (const Float64::cell_class &widths : classes)
            tile.classes.push_back(
                {0, 0, 0, 0, 0, widths.lorentz * cell, widths.doppler * square(tile_origin + 0.5 * tile_cells * cell)});
        point = next;
    }
    if (begin > 0) tiling.tree.push_back({0, begin});
    if (end < grid.count) tiling.tree.push_back({end, grid.count - end});
    return tiling;
}

std::vector<PageLattice> plan_lattices(const PagedLines &lines, std::span<const PageRange> crowded, const Task &task)
{
    std::vector<PageLattice> lattices;
    for (const PageRange &run : crowded) Divider(lines, task).divide(run, lattices);
    return lattices;
}

} // namespace trifid
