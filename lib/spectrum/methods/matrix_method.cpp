// Runs the matrix method on a device: spread, transform, shape, transform back, correct the wings, sample.
#include "spectrum/methods/matrix_method.hpp"

#include <cmath>

#include "spectrum/methods/matrix_tables.hpp"

namespace trifid {
namespace {

constexpr tf_index span_points = 1024, tile_reals = 2 * tile_cells;

/// Classes in a batch: enough to occupy the device, and few enough that a CPU keeps their planes in cache.
std::size_t batch_classes(const DeviceInfo &device)
{
    return std::clamp<std::size_t>(8 * static_cast<std::size_t>(device.compute_units), 32, 512);
}

template <class Real> void upload_as(DeviceArray<Real> &to, const std::vector<double> &from)
{
    to.upload(std::vector<Real>(from.begin(), from.end()));
}

} // namespace

template <class Types>
MatrixMethod<Types>::MatrixMethod(Device &device)
    : device_(device), table_(device), cosines_(device), planes_(device), spectra_(device), samples_(device),
      series_(device), images_(device), tiles_(device), classes_(device), spans_(device), tile_of_span_(device)
{
    upload_as(table_, transform_table(Types::SPLINE_ORDER));
    upload_as(cosines_, chebyshev_cosines(Types::WING_NODES));
    std::vector<typename Types::image_term> images;
    for (const Float64::image_term &term : image_terms())
        images.push_back({static_cast<Real>(term.periods), static_cast<Real>(term.weight)});
    images_.upload(images);
}

template <class Types>
typename MatrixMethod<Types>::Counts MatrixMethod<Types>::upload_batch(std::span<const Tile> tiles)
{
    const auto real = [](double value) { return static_cast<Real>(value); };
    std::vector<typename Types::matrix_tile> shapes;
    std::vector<typename Types::width_class> classes;
    std::vector<Span> spans;
    std::vector<tf_index> tile_of_span;
    for (const Tile &tile : tiles) {
        const tf_index number = std::ssize(shapes);
        const Float64::matrix_tile &shape = tile.shape;
        shapes.push_back({shape.first_line, shape.end_line, shape.first_near, shape.end_near,
                          static_cast<int>(classes.size()), shape.class_count, real(shape.origin), real(shape.cell),
                          real(shape.offset_min), real(shape.offset_max), real(shape.middle), real(shape.half_width)});
        for (const WidthClass &widths : tile.classes) classes.push_back(narrowed<Types>(widths, number));
        cut_span(tile.points, span_points, spans);
        tile_of_span.resize(spans.size(), number);
    }
    tiles_.upload(shapes);
    classes_.upload(classes);
    spans_.upload(spans);
    tile_of_span_.upload(tile_of_span);
    return {std::ssize(shapes), std::ssize(classes), std::ssize(spans)};
}

template <class Types>
void MatrixMethod<Types>::run_batch(tf_index first_tile, Counts counts, const Job &job, Stopwatch &watch)
{
    const auto &[task, lines, grid, layout, out] = job;
    const tf_index planes = lines.layout().planes, tiles = counts.tiles;
    const auto rule = sum_rule_for<Types>(task, task.budget.wing_opening);
    const auto [of_peak, of_rms] = tile_floor(task.budget);
    watch.stage("spread");
    spectra_.reserve(tile_reals * planes * tiles);
    samples_.reserve(tile_reals * planes * tiles);
    series_.reserve(planes * tiles * Types::WING_NODES);
    const auto moments = lines.spread(tiles_, classes_, counts.classes, planes_);
    watch.stage("fft");
    device_.launch<Real>(Kernel::matrix_transform, {tiles, planes}, tile_cells / Types::INNER_POINTS, moments.values,
                         moments.lattice, tiles_, classes_, table_, rule.cell_width, tiles, spectra_, samples_);
    watch.stage("wings");
    device_.launch<Real>(Kernel::matrix_wings, {tiles, planes}, (Types::IMAGE_TERMS + 2) * Types::WING_NODES,
                         lines.position(), lines.state(), lines.nodes(), lines.layout(), tiles_, images_, cosines_,
                         rule, samples_,
                         typename Types::floor_rule{static_cast<Real>(of_peak), static_cast<Real>(of_rms)}, tiles,
                         layout.floors + first_tile, series_, out);
    watch.stage("sample");
    device_.launch<Real>(Kernel::matrix_sample, {counts.spans, planes}, span_points, samples_, series_, tiles_,
                         grid.high, grid.low, spans_, tile_of_span_, tiles, layout.stride, out);
    if (layout.doubts == 0) return;
    watch.stage("wing cut");
    device_.launch<Real>(Kernel::cut_tiles, {counts.spans}, span_points, lines.position(), lines.state(), lines.nodes(),
                         lines.layout(), tiles_, grid.high, grid.low, spans_, tile_of_span_,
                         sum_rule_for<Types>(task, task.budget.opening), layout, out);
}

template <class Types>
void MatrixMethod<Types>::run(std::span<const Tile> tiles, const Job &job, Stopwatch &watch, const Progress &progress)
{
    const std::size_t most =
        batch_classes(device_.info()) / (device_.info().has_group_cache ? job.lines.layout().planes : 1);
    for (std::size_t first = 0, end = 0; first < tiles.size(); first = end) {
        for (std::size_t classes = 0; end < tiles.size() && classes < most; end++) classes += tiles[end].classes.size();
        watch.upload();
        run_batch(static_cast<tf_index>(first), upload_batch(tiles.subspan(first, end - first)), job, watch);
        progress.report(static_cast<double>(end) / static_cast<double>(tiles.size()));
    }
}

template class MatrixMethod<Float32>;
template class MatrixMethod<Float64>;

} // namespace trifid
