// Chooses a convolution's method by cost, and the boxes and tiles that it works in.
#include "image/convolve/planner.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <thread>

#include "image/convolve/box.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

/// For a tile's cell.
struct FourierSpeed {
    double cell_seconds;     ///< to pack, check and unpack it
    double doubling_seconds; ///< for each doubling of a transformed length
    double cached_cells;     ///< larger tiles than this are slower by the cell
    std::int64_t most_cells;
};
constexpr FourierSpeed fused_speed = {5e-10, 8e-11, 1 << 14, 1 << 20};

/// In seconds. The defaults are for one core in float32, fitted to convolve_bench with AVX2; only their ratios matter.
struct Costs {
    double tap = 2.2e-11;  ///< a pixel, when five rows of taps share each load
    double load = 1.2e-11; ///< a pixel, for each column of such rows
    double pass = 2e-10;   ///< a pixel, to write and read it once more
    FourierSpeed staged = {3e-9, 3.5e-10, 1 << 18, 1 << 28};
    double wide_fourier = 2; ///< of float64 FFTs, against float32
};

/// A GPU's are the kernels' counts of bytes and operations, at the shares of its peak that such kernels usually reach.
Costs costs_on(const Peak &gpu, bool single)
{
    if (gpu.bytes == 0) return {};
    constexpr double cell_reals = 19, doubling_operations = 10, usual_doublings = 20;
    const auto in = [&](double operations, double bytes) {
        const double operation = 1 / (0.6 * operations), real = bytes / (0.8 * gpu.bytes);
        return Costs{2 * operation,
                     7 * operation,
                     2 * real,
                     {cell_reals * real, doubling_operations * operation, 1 << 20, 1 << 28}};
    };
    const auto cell = [](const Costs &of) {
        return of.staged.cell_seconds + usual_doublings * of.staged.doubling_seconds;
    };
    const Costs wide = in(gpu.float64_operations, 8);
    Costs costs = single ? in(gpu.float32_operations, 4) : wide;
    costs.wide_fourier = cell(wide) / cell(costs);
    return costs;
}

constexpr double star_seconds = 1e-9; // for each vector of a lifted star's taps
constexpr double pixels_a_gap = 4;    // a gap is mended together with its neighbours

constexpr std::int64_t least_tile_side = 16; // the widest vector

/// Of the machine and not of this run, so that the number of threads changes no bit of a result.
std::int64_t cores()
{
    static const std::int64_t count = std::clamp(std::thread::hardware_concurrency(), 1U, 64U);
    return count;
}

double direct_cost(const Size3 &taps, const Costs &costs)
{
    const auto columns = static_cast<double>(taps[0] * taps[2] * divide_up(taps[1], Float32::TAP_ROWS));
    return costs.pass + costs.tap * static_cast<double>(volume(taps)) + costs.load * columns;
}

/// Of reweighing for one short run of blanks.
double run_cost(const Size3 &taps, const Costs &costs)
{
    constexpr std::int64_t taps_a_tap = 6, taps_a_row = 120, taps_a_run = 1000;
    return costs.tap * static_cast<double>(taps_a_tap * volume(taps) + taps_a_row * taps[1] * taps[2] + taps_a_run);
}

double separable_cost(const Size3 &taps, const Costs &costs)
{
    double cost = 0;
    for (std::size_t axis = 0; axis < 3; axis++) {
        Size3 line = {1, 1, 1};
        line[axis] = taps[axis];
        if (taps[axis] > 1) cost += 1.5 * direct_cost(line, costs); // the earlier passes cover the margin too
    }
    return cost;
}

/// Nothing unless every tap is the product of its factors, to within a small part of the tolerance.
std::vector<Factor> factorise(const ConvolveProblem &problem)
{
    const Taps &taps = problem.taps;
    const bool single = problem.options.precision == TRIFID_TYPE_FLOAT32;
    const double allowed = single ? 4e-7 : 1e-12; // a float32 kernel's own rounding passes in float32
    const long double negligible =
        (single ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min()) / std::abs(taps.scale);
    const std::int64_t peak = taps.peak;
    const double height = taps.values[peak] != 0 ? taps.values[peak] : 1;
    std::array<std::vector<double>, 3> lines;
    for (std::int64_t axis = 0, stride = 1; axis < 3; stride *= taps.size[axis++])
        for (std::int64_t at = 0; at < taps.size[axis]; at++)
            lines[axis].push_back(taps.values[peak + (at - peak / stride % taps.size[axis]) * stride] / height);
    auto tap = taps.values.begin();
    for (const double z : lines[2])
        for (const double y : lines[1])
            for (const double x : lines[0]) {
                const double value = *tap++;
                if (std::abs(height * z * y * x - value) > allowed * std::abs(value) + negligible) return {};
            }
    std::vector<Factor> factors;
    for (int axis = 2; axis >= 0; axis--)
        if (taps.size[axis] > 1 || (axis == 0 && factors.empty())) factors.push_back({axis, lines[axis]});
    long double scale = height * taps.scale;
    for (Factor &factor : std::span(factors).first(factors.size() - 1)) {
        double magnitude = std::numeric_limits<double>::min();
        for (const double value : factor.values) magnitude += std::abs(value);
        for (double &value : factor.values) value /= magnitude;
        scale *= magnitude;
    }
    for (double &value : factors.back().values) value = static_cast<double>(value * scale);
    return factors;
}

Size3 step_of(const Size3 &tile, const Size3 &taps)
{
    return {tile[0] - taps[0] + 1, std::min(tile[1] - taps[1] + 1, most_rows),
            std::min(tile[2] - taps[2] + 1, most_rows)};
}

/// A fused box: two tiles, along the first axis that has room.
Size3 pair_of(const Size3 &step, const Size3 &lengths)
{
    Size3 pair = step;
    const auto axis = std::ranges::mismatch(step, lengths, std::greater_equal()).in1 - step.begin();
    if (axis < 3) pair[axis] *= 2;
    return pair;
}

/// A fused box keeps one core busy, so too few of them leave the others idle.
double fourier_cost(const Size3 &tile, const ConvolveProblem &problem, const Costs &costs, bool fused)
{
    const FourierSpeed &speed = fused ? fused_speed : costs.staged;
    const Size3 &taps = problem.taps.size, lengths = problem.lengths(), step = step_of(tile, taps);
    const std::int64_t pairs = fused ? divide_up(volume(boxes_in(lengths, pair_of(step, lengths))), cores()) * cores()
                                     : divide_up(volume(boxes_in(lengths, step)), 2);
    double doublings = 0;
    for (std::size_t axis = 0; axis < 3; axis++)
        if (const auto side = static_cast<double>(tile[axis]); taps[axis] > 1 || (axis == 0 && !fused))
            doublings += std::log2(side) + 256 / side;
    const auto cells = static_cast<double>(volume(tile));
    // A larger fused tile leaves a core's own cache, which costs most when it has to be done again in float64.
    const double spilling = fused && cells > (1 << 17) ? 1.3 : 1;
    const double slowing = spilling * (1 + 0.08 * std::max(std::log2(cells / speed.cached_cells), 0.0));
    const double tiles = 2 * static_cast<double>(pairs + (fused ? cores() : 1)); // the taps are transformed too
    return tiles * cells * (speed.cell_seconds + speed.doubling_seconds * doublings) * slowing /
           static_cast<double>(volume(lengths));
}

/// By the cheapest tile. The cost is infinite if none is small enough.
Strategy by_fourier(const ConvolveProblem &problem, const Costs &costs, bool fused, std::int64_t most_cells)
{
    const Size3 &taps = problem.taps.size, lengths = problem.lengths();
    most_cells = std::min(most_cells, (fused ? fused_speed : costs.staged).most_cells);
    const auto ceiling = [](std::int64_t length) {
        return std::max(static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(length))), least_tile_side);
    };
    // A tile is one pixel deep on an axis that the kernel does not span, but x still needs whole vectors.
    std::array<std::vector<std::int64_t>, 3> sides = {{{std::min(ceiling(lengths[0]), 4 * least_tile_side)}, {1}, {1}}};
    for (std::size_t axis = 0; axis < 3; axis++) {
        if (taps[axis] == 1) continue;
        sides[axis].clear();
        for (std::int64_t side = ceiling(taps[axis]);
             side <= std::min(ceiling(lengths[axis] + taps[axis] - 1), most_cells); side *= 2)
            sides[axis].push_back(side);
    }
    Strategy best;
    best.method = TRIFID_CONVOLVE_FFT;
    best.fused = fused;
    best.cost = HUGE_VAL;
    for (const std::int64_t z : sides[2])
        for (const std::int64_t y : sides[1])
            for (const std::int64_t x : sides[0]) {
                if (x * y > most_cells / z || (fused && y * z == 1))
                    continue; // fused transforms need a row for each lane
                const double cost = fourier_cost({x, y, z}, problem, costs, fused);
                if (cost > best.cost) continue;
                best.cost = cost;
                best.tile = {x, y, z};
            }
    best.step = best.unit = step_of(best.tile, taps);
    if (fused) best.box = best.unit = pair_of(best.step, lengths);
    return best;
}

/// How many stars can be added to a fused box in `seconds` a pixel.
std::int64_t stars_within(double seconds, const Strategy &fourier, const Size3 &taps)
{
    constexpr std::int64_t upkeep = 3; // of a row, in vectors
    const auto vectors = static_cast<double>((divide_up(taps[0], least_tile_side) + upkeep) * taps[1] * taps[2]);
    const double stars = seconds * static_cast<double>(volume(fourier.box)) / (star_seconds * vectors);
    return std::llround(std::clamp(stars, 0.0, static_cast<double>(volume(fourier.tile)) / 8));
}

/// One pass adds up a window's weights plainly, which is only safe if they can neither cancel nor underflow.
bool fits_one_pass(const ConvolveProblem &problem, const DeviceInfo &device)
{
    constexpr long double least_share = 1e-12;
    constexpr std::int64_t shortest_row = 128; // or its ends would be most of the work
    const Taps &taps = problem.taps;
    const std::int64_t most_taps = device.has_group_cache                             ? int{Float32::SMALL_TAPS}
                                   : problem.options.precision == TRIFID_TYPE_FLOAT32 ? int{Float32::SHARED_TAPS}
                                                                                      : int{Float64::SHARED_TAPS};
    if (std::max(taps.size[0], taps.size[1]) > most_taps || taps.size[2] > 1) return false;
    if (problem.lengths()[0] < shortest_row || problem.lengths()[1] < 4 * taps.size[1]) return false;
    return problem.options.blanks != TRIFID_BLANKS_INTERPOLATE ||
           (std::abs(taps.sum * taps.scale) > least_share &&
            std::ranges::all_of(taps.values, [&](double tap) { return tap == 0 || tap / taps.sum > least_share; }));
}

Strategy by_sums(const ConvolveProblem &problem, const Costs &costs, bool may_be_one_pass)
{
    const trifid_convolve_method wanted = problem.options.method;
    const Size3 &taps = problem.taps.size;
    Strategy strategy;
    strategy.unit = {Float32::FLAG_BITS, Float32::DIRECT_ROWS, 1};
    strategy.cost = direct_cost(taps, costs);
    const bool may_separate = wanted == TRIFID_CONVOLVE_AUTO || wanted == TRIFID_CONVOLVE_SPATIAL;
    // Past this many taps, the passes through memory that separating takes cost a GPU less than the arithmetic.
    const std::int64_t most_unseparated = problem.options.precision == TRIFID_TYPE_FLOAT32 ? 121 : 49;
    strategy.in_one_pass = may_be_one_pass && wanted != TRIFID_CONVOLVE_SEPARABLE &&
                           !(may_separate && volume(taps) > most_unseparated && !factorise(problem).empty());
    if (strategy.in_one_pass) {
        strategy.cost = costs.pass + costs.tap * static_cast<double>(volume(taps));
        return strategy;
    }
    if (wanted != TRIFID_CONVOLVE_SEPARABLE &&
        !(may_separate && volume(taps) > 1 && separable_cost(taps, costs) < strategy.cost))
        return strategy;
    strategy.factors = factorise(problem);
    if (strategy.factors.empty() && !may_separate)
        throw Error(TRIFID_ERROR_ARGUMENT, "the kernel is not a product of 1-D kernels; choose another method");
    if (strategy.factors.empty()) return strategy;
    strategy.method = TRIFID_CONVOLVE_SEPARABLE;
    strategy.cost = std::max(separable_cost(taps, costs), costs.pass);
    return strategy;
}

/// Fuses direct or separable sums, if boxes that fit a core's cache are not mostly margin, and are enough to share out.
void try_fusing(Strategy &strategy, const ConvolveProblem &problem)
{
    constexpr double too_brief_to_share = 2e-4; // seconds
    constexpr std::int64_t cached_rows = 32;
    const Size3 &taps = problem.taps.size, lengths = problem.lengths();
    const std::int64_t row =
        problem.options.precision == TRIFID_TYPE_FLOAT32 ? int{Float32::FUSED_ROW} : int{Float64::FUSED_ROW};
    const std::int64_t widest = (row - taps[0] + 1) / strategy.unit[0] * strategy.unit[0];
    if (lengths[1] * lengths[2] == 1 || widest < row / 2) return;
    const std::int64_t width =
        divide_up(divide_up(lengths[0], divide_up(lengths[0], widest)), strategy.unit[0]) * strategy.unit[0];
    // Each row takes its whole length of scratch, so it is rows that are counted.
    const Size3 rows =
        fit_box({1, lengths[1], lengths[2]}, {1, taps[1], taps[2]}, strategy.unit, {cached_rows, 8 * cached_rows, 0});
    const Size3 box = {width, rows[1], rows[2]};
    if (volume(with_margin({1, box[1], box[2]}, {1, taps[1], taps[2]})) >
        std::min(4 * volume(rows), 7 * cached_rows) + cached_rows)
        return;
    if (volume(boxes_in(lengths, box)) < cores() &&
        strategy.cost * static_cast<double>(volume(lengths)) > too_brief_to_share)
        return;
    strategy.fused = true;
    strategy.box = box;
}

/// A staged box needs up to 64 bytes a pixel, when float32 FFTs are done again in float64.
std::int64_t most_pixels_on(const DeviceInfo &device)
{
    return static_cast<std::int64_t>(
        std::min({device.memory_bytes / 256, device.largest_buffer_bytes / 32, std::uint64_t{1} << 28}));
}

void choose_staged_box(Strategy &strategy, const ConvolveProblem &problem, const DeviceInfo &device)
{
    Size3 largest = problem.lengths();
    for (const std::size_t axis : {1, 2})
        largest[axis] = std::min(largest[axis], most_rows / strategy.unit[axis] * strategy.unit[axis]);
    const std::int64_t preferred =
        device.kind == DeviceKind::gpu ? std::int64_t{1} << 25 : cores() << 18; // a CPU's stays in cache
    strategy.box = fit_box(largest, problem.taps.size, strategy.unit, {preferred, most_pixels_on(device), 128});
    if (strategy.method == TRIFID_CONVOLVE_FFT && volume(boxes_in(strategy.box, strategy.step)) == 1) {
        const Size3 pair = pair_of(strategy.step, largest); // a tile alone would waste half its transform
        for (std::size_t axis = 0; axis < 3; axis++) strategy.box[axis] = std::min(pair[axis], largest[axis]);
    }
}

} // namespace

const char *method_name(trifid_convolve_method method)
{
    return method == TRIFID_CONVOLVE_FFT ? "fft" : method == TRIFID_CONVOLVE_SEPARABLE ? "separable" : "direct";
}

Size3 fit_box(const Size3 &size, const Size3 &taps, const Size3 &unit, const BoxBudget &budget)
{
    constexpr double tolerable_growth = 1.1; // of the work, from one halving
    Size3 box = size;
    for (;;) {
        double padded = 1, least_growth = HUGE_VAL;
        Size3 best = box;
        for (std::size_t axis = 0; axis < 3; axis++) {
            padded *= static_cast<double>(box[axis] + taps[axis] - 1);
            const std::int64_t half = divide_up(divide_up(box[axis], 2), unit[axis]) * unit[axis];
            const auto margin = static_cast<double>(taps[axis] - 1 + (axis == 0 ? budget.row_cost : 0));
            const double growth =
                (1 + margin / static_cast<double>(half)) / (1 + margin / static_cast<double>(box[axis]));
            if (half >= box[axis] || growth > least_growth) continue;
            least_growth = growth;
            best = box;
            best[axis] = half;
        }
        const bool fits = padded <= static_cast<double>(budget.limit) &&
                          (padded <= static_cast<double>(budget.preferred) || least_growth > tolerable_growth);
        if (fits || best == box) return box;
        box = best;
    }
}

Strategy choose_strategy(const ConvolveProblem &problem, Device &device, bool has_mask)
{
    const DeviceInfo &info = device.info();
    const bool forced = problem.options.method == TRIFID_CONVOLVE_FFT,
               single = problem.options.precision == TRIFID_TYPE_FLOAT32;
    const Costs costs = costs_on(info.peak, single);
    Strategy strategy = by_sums(problem, costs, !has_mask && !problem.sums_weights && fits_one_pass(problem, info));
    constexpr std::int64_t never_by_fft = 225; // taps, in one pass
    if (forced || (problem.options.method == TRIFID_CONVOLVE_AUTO &&
                   !(strategy.in_one_pass && volume(problem.taps.size) <= never_by_fft))) {
        Strategy fourier = by_fourier(problem, costs, false, most_pixels_on(info));
        if (const Strategy fused = by_fourier(problem, costs, true, INT64_MAX);
            info.has_group_cache && fused.cost < fourier.cost)
            fourier = fused;
        // Stars will send some tiles to float64 or to direct sums, so FFTs have to be clearly the cheaper.
        constexpr double allowance = 1.5;
        if (forced || allowance * fourier.cost < strategy.cost) {
            if (std::isinf(fourier.cost))
                throw Error(TRIFID_ERROR_DEVICE, text(device.id(), " cannot convolve by FFT: the kernel is too large "
                                                                   "for its memory; choose another method or device"));
            const double mending = std::max(direct_cost(problem.taps.size, costs), forced ? 16 * fourier.cost : 0);
            if (single && info.has_float64 && costs.wide_fourier * fourier.cost < mending)
                fourier.gaps_worth_widening = costs.wide_fourier * fourier.cost / (pixels_a_gap * mending);
            const double redoing = fourier.gaps_worth_widening < 1 ? costs.wide_fourier * fourier.cost : mending;
            if (fourier.fused)
                fourier.stars_worth_lifting = stars_within(redoing - fourier.cost, fourier, problem.taps.size);
            strategy = fourier;
        }
    }
    strategy.runs_worth_weighing = (strategy.cost + 3 * costs.pass) / run_cost(problem.taps.size, costs);
    if (!single) strategy.cost *= 2;
    if (strategy.method != TRIFID_CONVOLVE_FFT && info.has_group_cache) try_fusing(strategy, problem);
    if (!strategy.fused) choose_staged_box(strategy, problem, info);
    return strategy;
}

double estimate_cpu_seconds(const ConvolveProblem &problem)
{
    const double cost = std::min({direct_cost(problem.taps.size, {}), by_fourier(problem, {}, true, INT64_MAX).cost,
                                  by_fourier(problem, {}, false, INT64_MAX).cost});
    return cost * static_cast<double>(volume(problem.size)) / static_cast<double>(cores());
}

} // namespace trifid
