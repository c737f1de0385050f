// Chooses a convolution's method by cost, and the boxes and tiles that it works in.
#include "convolve/planner.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <thread>

#include "runtime/kernel_types.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

// Seconds in float32, fitted to `make bench` on two AVX-512 cores.
constexpr double tap_seconds = 1e-11;       // a pixel, when five rows of taps share each load
constexpr double load_seconds = 1e-11;      // a pixel, for each column of such rows
constexpr double pass_seconds = 1e-10;      // a pixel, to write and read it once more
constexpr double cell_seconds = 6e-10;      // a tile's cell, for everything but its transforms
constexpr double butterfly_seconds = 9e-11; // a tile's cell, for each doubling of a transformed length
constexpr double cached_cells = 1 << 18;    // larger tiles than this are slower by the cell

constexpr std::int64_t least_tile_width = 16; // the widest vector

double direct_cost(const Size3 &taps)
{
    const auto columns = static_cast<double>(taps[0] * taps[2] * divide_up(taps[1], Float32::TAP_ROWS));
    return pass_seconds + tap_seconds * static_cast<double>(volume(taps)) + load_seconds * columns;
}

double separable_cost(const Size3 &taps)
{
    double cost = 0;
    for (std::size_t axis = 0; axis < 3; axis++) {
        Size3 line = {1, 1, 1};
        line[axis] = taps[axis];
        if (taps[axis] > 1) cost += 1.5 * direct_cost(line); // the earlier passes cover the margin too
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
    const std::int64_t peak =
        std::ranges::max_element(taps.values, {}, [](double value) { return std::abs(value); }) - taps.values.begin();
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

double fourier_cost(const Size3 &tile, const Size3 &taps, const Size3 &lengths)
{
    const Size3 step = step_of(tile, taps);
    double tiles = 1, doublings = 0;
    for (std::size_t axis = 0; axis < 3; axis++) {
        tiles *= static_cast<double>(divide_up(lengths[axis], step[axis]));
        if (taps[axis] > 1)
            doublings += std::log2(static_cast<double>(tile[axis])) + 32.0 / static_cast<double>(tile[axis]);
    }
    const auto cells = static_cast<double>(volume(tile));
    const double slowing = 1 + 0.15 * std::max(std::log2(cells / cached_cells), 0.0);
    return 2 * std::ceil(tiles / 2) * cells * (cell_seconds + butterfly_seconds * doublings) * slowing /
           static_cast<double>(volume(lengths));
}

/// The cheapest tile and its cost, which is infinite if none is small enough.
std::pair<Size3, double> best_tile(const ConvolveProblem &problem, std::int64_t most_cells)
{
    const Size3 &taps = problem.taps.size, lengths = problem.lengths();
    std::array<std::vector<std::int64_t>, 3> sides;
    for (std::size_t axis = 0; axis < 3; axis++) {
        const auto ceiling = [](std::int64_t length) { return std::int64_t(std::bit_ceil(std::uint64_t(length))); };
        // An axis that the kernel does not span is not transformed, and x still needs whole vectors.
        std::int64_t side = std::max(ceiling(taps[axis]), axis == 0 || taps[axis] > 1 ? least_tile_width : 1);
        do sides[axis].push_back(side);
        while (taps[axis] > 1 && (side *= 2) <= std::min(ceiling(lengths[axis] + taps[axis] - 1), most_cells));
    }
    std::pair<Size3, double> best = {{1, 1, 1}, HUGE_VAL};
    for (const std::int64_t z : sides[2])
        for (const std::int64_t y : sides[1])
            for (const std::int64_t x : sides[0]) {
                if (x * y > most_cells / z) continue;
                const double cost = fourier_cost({x, y, z}, taps, lengths);
                if (cost <= best.second) best = {{x, y, z}, cost};
            }
    return best;
}

constexpr std::int64_t most_tile_cells = std::int64_t{1} << 28;

BoxBudget budget_on(const DeviceInfo &device)
{
    // A box needs up to 64 bytes a pixel, when float32 FFTs are done again in float64.
    const auto limit = static_cast<std::int64_t>(std::min(device.memory_bytes / 256, device.largest_buffer_bytes / 32));
    // A CPU's box stays in cache. It is sized by the machine, so that the number of threads does not change a bit.
    const std::int64_t cores = std::clamp(std::thread::hardware_concurrency(), 2U, 64U);
    return {device.kind == DeviceKind::gpu ? std::int64_t{1} << 25 : cores << 18,
            std::min(limit, std::int64_t{1} << 28), 128};
}

} // namespace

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

Strategy choose_strategy(const ConvolveProblem &problem, Device &device)
{
    const trifid_convolve_method wanted = problem.options.method;
    const Size3 &taps = problem.taps.size;
    const BoxBudget budget = budget_on(device.info());
    const double width = problem.options.precision == TRIFID_TYPE_FLOAT32 ? 1 : 2;
    Strategy strategy = {TRIFID_CONVOLVE_DIRECT, {}, {Float32::FLAG_BITS, Float32::DIRECT_ROWS, 1}, {}};
    double cost = strategy.direct_cost = width * direct_cost(taps);

    const bool may_separate = wanted == TRIFID_CONVOLVE_AUTO || wanted == TRIFID_CONVOLVE_SPATIAL;
    if (wanted == TRIFID_CONVOLVE_SEPARABLE ||
        (may_separate && volume(taps) > 1 && width * separable_cost(taps) < cost)) {
        strategy.factors = factorise(problem);
        if (!strategy.factors.empty()) {
            strategy.method = TRIFID_CONVOLVE_SEPARABLE;
            cost = width * separable_cost(taps);
        } else if (!may_separate) {
            throw Error(TRIFID_ERROR_ARGUMENT, "the kernel is not a product of 1-D kernels; choose another method");
        }
    }
    if (wanted == TRIFID_CONVOLVE_AUTO || wanted == TRIFID_CONVOLVE_FFT) {
        const auto [tile, tile_cost] = best_tile(problem, std::min(most_tile_cells, budget.limit));
        strategy.fourier_cost = tile_cost * (width > 1 ? wide_fourier_cost : 1);
        if (wanted == TRIFID_CONVOLVE_FFT || strategy.fourier_cost < cost) {
            const std::string absence =
                std::isinf(tile_cost) ? "the kernel is too large for its memory" : device.queue().fft_absence();
            if (absence.empty()) {
                strategy.method = TRIFID_CONVOLVE_FFT;
                strategy.tile = tile;
                strategy.unit = step_of(tile, taps);
            } else if (wanted == TRIFID_CONVOLVE_FFT) {
                throw Error(TRIFID_ERROR_DEVICE, text(device.id(), " cannot convolve by FFT: ", absence,
                                                      "; choose another method or device"));
            }
        }
    }
    Size3 largest = problem.lengths();
    for (const std::size_t axis : {1, 2})
        largest[axis] = std::min(largest[axis], most_rows / strategy.unit[axis] * strategy.unit[axis]);
    strategy.box = fit_box(largest, taps, strategy.unit, budget);
    if (strategy.method == TRIFID_CONVOLVE_FFT) { // tiles go in pairs, so a box of one would waste half its transform
        const auto axis = std::ranges::mismatch(strategy.box, largest).in1 - strategy.box.begin();
        if (axis < 3 && std::ranges::equal(strategy.box, strategy.unit, std::less_equal()))
            strategy.box[axis] = std::min(2 * strategy.box[axis], largest[axis]);
    }
    return strategy;
}

double estimate_cpu_seconds(const ConvolveProblem &problem)
{
    const double cost = std::min(direct_cost(problem.taps.size), best_tile(problem, most_tile_cells).second);
    return cost * static_cast<double>(volume(problem.size));
}

} // namespace trifid
