// A box's sums by FFTs of overlapping tiles, with a gap wherever the transforms' error could break the contract.
#include "convolve/fourier_sums.hpp"

#include <bit>
#include <numeric>

namespace trifid {
namespace {

constexpr double share_of_tolerance = 0.85; // the rest is for the weights and the final rounding
constexpr int items = 256;

int bits_of(std::int64_t power_of_two)
{
    return std::countr_zero(static_cast<std::uint64_t>(power_of_two));
}

} // namespace

template <class Types>
FourierSums<Types>::FourierSums(Device &device, const ConvolveProblem &problem, const Strategy &strategy)
    : device_(device), problem_(problem), tile_(strategy.tile), step_(strategy.unit), cells_(volume(tile_)),
      pairs_(device), spare_(device), response_(device), needed_(device), probe_taps_(device), probe_offsets_(device),
      gaps_(device), extents_(device)
{
    const Taps &taps = problem.taps;
    // An x that the kernel does not span is not transformed, so each of its columns gets the same taps.
    const std::int64_t copies = taps.size[0] == 1 ? tile_[0] : 1;
    const long double scale = taps.scale * static_cast<long double>(copies) / static_cast<long double>(cells_);
    std::vector<Real> tile(2 * cells_);
    long double squares = 0;
    auto tap = taps.values.begin();
    for_each_box(taps.size, {1, 1, 1}, [&](const Size3 &at, const Size3 &) {
        const long double value = *tap++;
        squares += value * value;
        for (std::int64_t x = 0; x < copies; x++)
            tile[2 * (dense_layout(tile_).offset(at) + x)] = static_cast<Real>(value * scale);
    });
    magnitude_ = static_cast<double>(taps.magnitude * std::abs(taps.scale));
    norm_ = static_cast<double>(std::sqrt(squares) * std::abs(taps.scale));
    pairs_.upload(tile);
    transform(1, FftDirection::forward);
    std::swap(response_, pairs_);
    choose_probes();
}

/// A kernel that is mostly in a few taps needs few probes, and an even one cannot be probed cheaply in full.
template <class Types> void FourierSums<Types>::choose_probes()
{
    constexpr std::int64_t at_once = 8, most = 1024;
    const Taps &taps = problem_.taps;
    std::vector<std::int32_t> order(taps.values.size());
    std::iota(order.begin(), order.end(), 0);
    const std::int64_t count = std::min({std::ssize(order), std::max(std::ssize(order) / 8, at_once), most});
    // Among equal taps, those far apart in the kernel say more about a window than neighbours do.
    std::ranges::partial_sort(order, order.begin() + count, {}, [&](std::int32_t tap) {
        return std::pair(-std::abs(taps.values[tap]), static_cast<std::uint32_t>(tap) * 2654435761U);
    });
    std::vector<Real> weights(divide_up(count, at_once) * at_once);
    probes_.resize(weights.size());
    for (std::int64_t k = 0; k < count; k++) {
        const std::int64_t tap = order[k], row = tap / taps.size[0];
        weights[k] = static_cast<Real>(std::abs(taps.values[tap] * taps.scale));
        probes_[k] = {tap % taps.size[0], row % taps.size[1], row / taps.size[1]};
    }
    probe_taps_.upload(weights);
}

template <class Types> void FourierSums<Types>::place_probes(const Layout &padded)
{
    if (padded == probed_) return;
    std::vector<tf_index> offsets;
    for (const Size3 &probe : probes_) offsets.push_back(padded.offset(probe));
    probe_offsets_.upload(offsets);
    probed_ = padded;
}

/// Each axis in turn is made the innermost and transformed. The spectrum stays with its last axis innermost.
template <class Types> void FourierSums<Types>::transform(std::int64_t pairs, FftDirection direction)
{
    const bool forward = direction == FftDirection::forward;
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < 3; axis++)
        if (tile_[axis] > 1) axes.insert(forward ? axes.end() : axes.begin(), axis);
    for (std::size_t k = 0; k < axes.size(); k++) {
        const std::int64_t length = tile_[axes[k]];
        if (k > 0) {
            const std::int64_t columns = forward ? tile_[axes[k - 1]] : cells_ / length, rows = cells_ / columns;
            spare_.reserve(2 * pairs * cells_);
            device_.launch<Real>(
                Kernel::transpose_complex,
                {pairs * divide_up(rows, Types::TRANSPOSE_SIDE) * divide_up(columns, Types::TRANSPOSE_SIDE)},
                Types::TRANSPOSE_SIDE, pairs_, spare_, static_cast<int>(rows), static_cast<int>(columns));
            std::swap(pairs_, spare_);
        }
        if (problem_.taps.size[axes[k]] > 1)
            device_.transform({precision_of<Real>, length, pairs * cells_ / length}, pairs_.memory(), direction);
    }
}

template <class Types>
std::vector<typename FourierSums<Types>::Level> FourierSums<Types>::measure(std::int64_t pairs, Stopwatch &watch)
{
    const std::int64_t length = 2 * std::min<std::int64_t>(cells_, Types::FOURIER_CELLS), parts = 2 * cells_ / length;
    std::vector<typename Types::index_span> spans;
    for (std::int64_t span = 0; span < pairs * parts; span++) spans.push_back({span * length, length});
    const auto extents = extents_.measure(pairs_, spans, watch);
    std::vector<Level> levels;
    for (std::int64_t pair = 0; pair < pairs; pair++) {
        long double peak = 0, squares = 0;
        for (const auto &extent : std::span(extents).subspan(pair * parts, parts)) {
            const long double greatest = std::max(-extent.least, extent.greatest);
            peak = std::max(peak, greatest);
            squares += greatest * greatest * extent.mean_square;
        }
        levels.push_back(
            {static_cast<double>(peak), static_cast<double>(std::sqrt(squares / static_cast<double>(parts)))});
    }
    return levels;
}

/// The greatest error anywhere in a pair of tiles. doc/convolution-method.md says where the factors come from.
template <class Types> double FourierSums<Types>::error_bound(const Level &pixels, const Level &sums) const
{
    if (pixels.peak == 0) return 0;
    const double rounding = 4 * sums.peak + 2 * pixels.peak * norm_ + 2 * pixels.rms * magnitude_;
    const auto cells = static_cast<double>(cells_);
    const double underflow = std::numeric_limits<Real>::min() * cells;
    return std::numeric_limits<Real>::epsilon() * rounding + underflow * (4 + magnitude_) +
           underflow * cells * pixels.peak;
}

template <class Types>
std::int64_t FourierSums<Types>::run(const Box &box, const Memory &padded, const Memory &flags, Memory &to,
                                     Stopwatch &watch)
{
    const Size3 tiles = {divide_up(box.size[0], step_[0]), divide_up(box.size[1], step_[1]),
                         divide_up(box.size[2], step_[2])};
    const std::int64_t pairs = divide_up(volume(tiles), 2);
    const Groups groups = {pairs, divide_up(cells_, Types::FOURIER_CELLS)};
    const typename Types::fourier_job job = {for_kernel<Types>(box.size),
                                             for_kernel<Types>(box.padded_size),
                                             for_kernel<Types>(step_),
                                             for_kernel<Types>(tiles),
                                             for_kernel<Types>(box.padded),
                                             for_kernel<Types>(box.to),
                                             box.padded.offset(problem_.taps.before),
                                             bits_of(tile_[0]),
                                             bits_of(tile_[1]),
                                             static_cast<int>(cells_),
                                             problem_.options.keeps_blanks ? 1 : 0};
    watch.note_method("fft");
    watch.note_precision(precision_of<Real>);
    watch.stage("pack");
    pairs_.reserve(2 * pairs * cells_);
    device_.launch<Real>(Kernel::fourier_pack, groups, items, padded, pairs_, job);
    const std::vector<Level> pixels = measure(pairs, watch);
    watch.stage("fft");
    transform(pairs, FftDirection::forward);
    device_.launch<Real>(Kernel::fourier_multiply, groups, items, pairs_, response_, job.cells);
    transform(pairs, FftDirection::inverse);
    const std::vector<Level> sums = measure(pairs, watch);

    std::vector<Real> needed;
    for (std::int64_t pair = 0; pair < pairs; pair++) {
        const double least = error_bound(pixels[pair], sums[pair]) / (share_of_tolerance * problem_.tolerance());
        const bool finite =
            std::isfinite(pixels[pair].rms + sums[pair].rms) && least < std::numeric_limits<Real>::max();
        needed.push_back(finite ? static_cast<Real>(least) : -1);
    }
    watch.upload();
    needed_.upload(needed);
    place_probes(box.padded);
    watch.stage("unpack");
    std::vector<int> gaps(groups.x * groups.y);
    gaps_.reserve(std::ssize(gaps));
    device_.launch<Real>(Kernel::fourier_unpack, groups, items, pairs_, needed_, padded, flags, probe_offsets_,
                         probe_taps_, static_cast<int>(probes_.size()), to, gaps_, job);
    watch.download();
    gaps_.download(gaps);
    return std::accumulate(gaps.begin(), gaps.end(), std::int64_t{0});
}

template class FourierSums<Float32>;
template class FourierSums<Float64>;

} // namespace trifid
