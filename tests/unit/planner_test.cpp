// The matrix method's planner, its tables and its transform.
#include <cmath>
#include <numbers>
#include <numeric>

#include "runtime/device_array.hpp"
#include "spectrum/methods/matrix_tables.hpp"
#include "spectrum/methods/planner.hpp"
#include "tests/support/random_lines.hpp"
#include "tests/support/testing.hpp"

namespace trifid {
namespace {

const Budget budget = make_budget(1e-3, Precision::float32);

/// Evenly spaced lines of one width.
struct Forest {
    Forest(std::size_t count, double lorentz, double shift = 0) : positions(count)
    {
        for (std::size_t k = 0; k < count; k++)
            positions[k] = static_cast<float>(2000 + 100 * static_cast<double>(k) / static_cast<double>(count));
        const BlockSummary block = {1, 0, lorentz, 1.2 * lorentz, -shift, 0};
        bounds = {{}, 0, {}, std::vector((count + 15) / 16, block), block, 1.7e-6, 1.72e-6};
        bounds.cut(positions, 4);
    }
    std::vector<float> positions;
    BlockBounds bounds;
};

TEST(Planner, DenseListsGetTilesAndSparseOnesTheTree)
{
    const Task task = {{2000, 0.002, 50'001}, 0, budget};
    EXPECT_TRUE(plan_spectrum(task, Forest(300'000, 0.002).bounds, false).tree.empty());
    EXPECT_TRUE(plan_spectrum({{2000, 0.02, 5001}, 0, budget}, Forest(100, 0.002).bounds, false).tiles.empty());
    EXPECT_TRUE(plan_spectrum(task, Forest(100, 0.002).bounds, true).tree.empty());
}

TEST(Planner, EveryPointHasOneOwnerAndEveryLineOfATileIsInsideIt)
{
    for (const double shift : {0.0, 0.3, 50.0}) {
        const Forest forest(20'000, 0.004, shift);
        const Task task = {{1950, 0.003, 70'001}, 0, budget};
        const Tiling tiling = plan_spectrum(task, forest.bounds, true);
        EXPECT_EQ(tiling.tiles.empty(), shift == 50);
        std::vector<Span> spans = tiling.tree;
        for (const Tile &tile : tiling.tiles) {
            spans.push_back(tile.points);
            const auto &shape = tile.shape;
            EXPECT_GE(forest.positions[shape.first_line] - shift, shape.origin);
            EXPECT_LE(forest.positions[shape.end_line - 1], shape.origin + 2047 * shape.cell);
            EXPECT_TRUE(shape.first_line == 0 ||
                        forest.positions[shape.first_line - 1] <= task.grid.at(tile.points.first) - 150 * shape.cell);
        }
        std::ranges::sort(spans, {}, &Span::first);
        tf_index next = 0;
        for (const Span &span : spans) EXPECT_EQ(std::exchange(next, span.first + span.count), span.first);
        EXPECT_EQ(next, task.grid.count);
    }
}

TEST(Planner, OneClassTakesEachLineWithinItsRadius)
{
    const Widths widths = {0.0005, 0.06, 0.003, 0.0036};
    const double cell = 0.7 * widest_cell(budget, widths.lorentz_min, widths.gauss_min);
    const std::vector<WidthClass> classes = make_classes(budget, widths, cell);
    for (int i = 0; i <= 200; i++)
        for (int j = 0; j <= 10; j++) {
            const double gamma = std::lerp(widths.lorentz_min, widths.lorentz_max, i / 200.0),
                         sigma = std::lerp(widths.gauss_min, widths.gauss_max, j / 10.0);
            int owners = 0;
            for (const WidthClass &c : classes) {
                if (gamma < c.lorentz_from || gamma >= c.lorentz_to || sigma < c.gauss_from || sigma >= c.gauss_to)
                    continue;
                owners++;
                const double distance = std::sqrt(cell * cell / 4 + std::pow(gamma - c.lorentz, 2) +
                                                  11 * std::abs(sigma * sigma - c.variance));
                EXPECT_LE(distance, 1.0001 * budget.convergence *
                                        std::hypot(c.lorentz, budget.gauss_reach * std::sqrt(c.variance)));
            }
            EXPECT_EQ(owners, 1);
        }
}

TEST(MatrixTables, ImageTermsSumEveryPeriodOfAWing)
{
    for (const double x : {0.1, 0.5, 0.93}) {
        double sum = 1 / (x * x);
        for (const auto &term : image_terms()) sum += term.weight / std::pow(x + term.periods, 2);
        EXPECT_NEAR(sum, std::pow(std::numbers::pi / std::sin(std::numbers::pi * x), 2), 2e-10);
    }
}

/// The samples of a tile whose cells, of unit width, have these moments.
template <class Types> std::vector<double> samples_of(const std::vector<float> &moments, double gamma, double sigma)
{
    using Real = typename Types::real;
    const auto device = open_host();
    const auto on_device = [&]<class Element>(const std::vector<Element> &values) {
        DeviceArray<Element> array(*device);
        array.upload(values);
        return array;
    };
    std::vector<Real> cells(2 * std::size_t{Types::MATRIX_ORDER} * tile_cells), samples(2 * std::size_t{tile_cells});
    constexpr std::size_t given = std::size_t{Float32::MOMENT_PLANES} * Float32::BLOCK_CELLS;
    for (std::size_t at = 0; at < moments.size(); at++)
        cells[at / given * Types::MOMENT_PLANES * Types::BLOCK_CELLS + at % given] = moments[at];
    typename Types::matrix_tile tile{};
    tile.class_count = 1, tile.cell = 1;
    typename Types::width_class widths{};
    widths.lorentz = static_cast<Real>(gamma), widths.variance = static_cast<Real>(sigma * sigma);
    const std::vector<double> table = transform_table(Float32::SPLINE_ORDER);
    const DeviceArray<Real> result = on_device(samples);
    device->launch<Real>(Kernel::matrix_transform, {1}, 1, on_device(cells),
                         typename Types::cell_lattice{tile_cells, 1, 0, 0}, on_device(std::vector{tile}),
                         on_device(std::vector{widths}), on_device(std::vector<Real>(table.begin(), table.end())),
                         Real{0}, tf_index{1}, on_device(samples), result);
    result.download(samples);
    return {samples.begin(), samples.end()};
}

/// Where the spectrum is faint, which is where a tile's floor decides.
TEST(MatrixTransform, RoundsWithinATilesFloor)
{
    oracle::Random random(1);
    Budget rounding_alone = budget;
    rounding_alone.tolerance = 0;
    const auto [of_peak, of_rms] = tile_floor(rounding_alone);
    double worst = 0;
    for (int trial = 0; trial < 200; trial++) {
        std::vector<float> moments(std::size_t{Float32::MOMENT_PLANES} * tile_cells);
        for (int line = static_cast<int>(random.log_uniform(1, 200)); line > 0; line--) {
            const int cell = random.below(tile_cells), block = Float32::BLOCK_CELLS;
            const double strength = random.log_uniform(1e-3, 1), x = random.uniform(-0.5, 0.5);
            for (int n = 0; n < Float32::MATRIX_ORDER; n++)
                moments[(cell / block * Float32::MOMENT_PLANES + 2 * n) * block + cell % block] +=
                    static_cast<float>(strength * std::pow(x, n));
        }
        const double gamma = trial % 2 == 0 ? 0.0625 : 0, sigma = trial % 3 == 0 ? 1.5 : 1;
        const std::vector<double> rounded = samples_of<Float32>(moments, gamma, sigma),
                                  exact = samples_of<Float64>(moments, gamma, sigma);
        const double peak = std::ranges::max(exact),
                     rms = std::sqrt(std::inner_product(exact.begin(), exact.end(), exact.begin(), 0.0) /
                                     (2 * tile_cells));
        for (std::size_t at = 0; at < exact.size(); at++)
            if (exact[at] < 1e-3 * peak)
                worst = std::max(worst, std::abs(rounded[at] - exact[at]) / (of_peak * peak + of_rms * rms));
    }
    EXPECT_LT(worst, 1);
    EXPECT_GT(worst, 0.1);
}

} // namespace
} // namespace trifid
