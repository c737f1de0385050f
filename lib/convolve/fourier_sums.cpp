// A box's sums by the device's FFT library, with a gap wherever the transforms' error could break the contract.
#include "convolve/fourier_sums.hpp"

#include <numeric>

namespace trifid {

template <class Types>
FourierSums<Types>::FourierSums(Device &device, const ConvolveProblem &problem, const Strategy &strategy)
    : device_(device), problem_(problem), tile_(strategy.tile), cells_(volume(tile_)),
      tiles_(device, problem, strategy), pairs_(device), spare_(device), response_(device), needed_(device),
      gaps_(device), extents_(device)
{
    pairs_.upload(tiles_.taps(2));
    transform(1, FftDirection::forward);
    std::swap(response_, pairs_);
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
                Types::TRANSPOSE_SIDE * Types::TRANSPOSE_SIDE, pairs_, spare_, static_cast<int>(rows),
                static_cast<int>(columns));
            std::swap(pairs_, spare_);
        }
        if (problem_.taps.size[axes[k]] > 1)
            device_.transform({precision_of<Real>, length, pairs * cells_ / length}, pairs_.memory(), direction);
    }
}

template <class Types> std::vector<double> FourierSums<Types>::peaks(std::int64_t pairs, Stopwatch &watch)
{
    const std::int64_t length = 2 * std::min<std::int64_t>(cells_, Types::FOURIER_CELLS), parts = 2 * cells_ / length;
    std::vector<typename Types::index_span> spans;
    spans.reserve(pairs * parts);
    for (std::int64_t span = 0; span < pairs * parts; span++) spans.push_back({span * length, length});
    const auto extents = extents_.measure(pairs_, spans, watch);
    std::vector<double> greatest(pairs);
    for (std::int64_t span = 0; span < pairs * parts; span++) {
        double &peak = greatest[span / parts];
        peak = std::isnan(peak + extents[span].mean_square)
                   ? NAN
                   : std::max<double>({peak, -extents[span].least, extents[span].greatest});
    }
    return greatest;
}

template <class Types>
std::int64_t FourierSums<Types>::run(const Box &box, const Memory &padded, const Memory &flags, Memory &to,
                                     Stopwatch &watch)
{
    constexpr int items = 256;
    const auto job = tiles_.job(box);
    const std::int64_t pairs = divide_up(job.tiles.x * job.tiles.y * job.tiles.z, 2);
    const Groups groups = {pairs, divide_up(cells_, Types::FOURIER_CELLS)};
    watch.note_method("fft");
    watch.note_precision(precision_of<Real>);
    watch.stage("pack");
    pairs_.reserve(2 * pairs * cells_);
    device_.launch<Real>(Kernel::fourier_pack, groups, items, padded, pairs_, job);
    const std::vector<double> pixels = peaks(pairs, watch);
    watch.stage("fft");
    transform(pairs, FftDirection::forward);
    const std::vector<double> tones = peaks(pairs, watch);
    watch.stage("fft");
    device_.launch<Real>(Kernel::fourier_multiply, groups, items, pairs_, response_, job.cells);
    transform(pairs, FftDirection::inverse);
    const std::vector<double> sums = peaks(pairs, watch);

    std::vector<Real> least(pairs);
    for (std::int64_t pair = 0; pair < pairs; pair++) {
        const auto &rule = tiles_.rule();
        const double bound =
            rule.least + rule.by_peak * pixels[pair] + rule.by_tone * tones[pair] + rule.by_sums * sums[pair];
        least[pair] = pixels[pair] == 0 ? 0 : bound < std::numeric_limits<Real>::max() ? static_cast<Real>(bound) : -1;
    }
    watch.upload();
    needed_.upload(least);
    watch.stage("unpack");
    std::vector<int> gaps(groups.x * groups.y);
    gaps_.reserve(std::ssize(gaps));
    device_.launch<Real>(Kernel::fourier_unpack, groups, items, pairs_, needed_, padded, flags, tiles_.probe_offsets(),
                         tiles_.probe_taps(), to, gaps_, job);
    watch.download();
    gaps_.download(gaps);
    return std::accumulate(gaps.begin(), gaps.end(), std::int64_t{0});
}

template class FourierSums<Float32>;
template class FourierSums<Float64>;

} // namespace trifid
