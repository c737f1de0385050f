// What a convolution by FFTs needs, whoever does the transforms: its tiles, and the rule for trusting their sums.
#include "image/convolve/tiles.hpp"

#include <bit>
#include <climits>
#include <numeric>

namespace trifid {
namespace {

constexpr double share_of_tolerance = 0.85; // the rest is for the weights and the final rounding

int bits_of(std::int64_t power_of_two)
{
    return std::countr_zero(static_cast<std::uint64_t>(power_of_two));
}

} // namespace

template <class Types>
Tiles<Types>::Tiles(Device &device, const ConvolveProblem &problem, const Strategy &strategy)
    : problem_(problem), tile_(strategy.tile), step_(strategy.step),
      transformed_cells_(volume(tile_) / (strategy.fused && problem.taps.size[0] == 1 ? tile_[0] : 1)),
      probe_taps_(device), probe_offsets_(device)
{
    choose_rule(device.info().division_ulps);
    choose_probes();
}

/// doc/convolution-method.md says where the factors come from.
template <class Types> void Tiles<Types>::choose_rule(double division_ulps)
{
    const Taps &taps = problem_.taps;
    long double squares = 0;
    for (const long double value : taps.values) squares += value * value;
    const long double scale = std::abs(taps.scale), magnitude = taps.magnitude * scale, cells = volume(tile_);
    const long double allowed =
        share_of_tolerance * problem_.tolerance() - (division_ulps - 0.5) * std::numeric_limits<Real>::epsilon();
    const long double rounding = std::numeric_limits<Real>::epsilon() / allowed;
    const long double underflow = std::numeric_limits<Real>::min() * cells / allowed;
    const long double by_peak = 6 * rounding * std::sqrt(squares) * scale + underflow * cells, by_sums = 6 * rounding;
    rule_ = {static_cast<Real>(underflow * (4 + magnitude)), static_cast<Real>(by_peak),
             static_cast<Real>(3 * rounding * magnitude / transformed_cells_), static_cast<Real>(by_sums)};
    hopeless_contrast_ = static_cast<double>(magnitude / (by_peak + by_sums * taps.greatest() * scale));
    // What is left should use a small part of the sky's allowance, but the peaks of noise are not worth lifting.
    constexpr double share_of_sky = 0.2, most_share = 0.35, share_probed = 0.01, least_contrast = 10;
    const auto contrast = [&](double share) {
        return static_cast<Real>(
            std::max(std::min(least_contrast, most_share * hopeless_contrast_), share * hopeless_contrast_));
    };
    star_rule_.taps = for_kernel<Types>(taps.size);
    star_rule_.contrast = contrast(share_of_sky);
    star_rule_.probed_contrast = contrast(share_probed);
    star_rule_.taps_cancel = std::abs(taps.sum) < share_of_sky * taps.magnitude ? 1 : 0;
    star_rule_.brightest = static_cast<Real>(std::numeric_limits<Real>::max() / (4 * std::max(magnitude, 1.0L)));
}

/// A kernel that is mostly in a few taps needs few probes, and an even one cannot be probed cheaply in full.
template <class Types> void Tiles<Types>::choose_probes()
{
    constexpr std::int64_t at_once = Types::PROBES_AT_ONCE, most = 1024;
    const Taps &taps = problem_.taps;
    std::vector<std::int32_t> order(taps.values.size());
    std::iota(order.begin(), order.end(), 0);
    const std::int64_t count = std::min({std::ssize(order), std::max(std::ssize(order) / 4, at_once), most});
    // Among like taps, those in the middle rows come first: they share cache lines, and never lie outside the image.
    const auto position = [&](std::int64_t tap) {
        return Size3{tap % taps.size[0], tap / taps.size[0] % taps.size[1], tap / taps.size[0] / taps.size[1]};
    };
    std::vector<std::pair<int, std::int64_t>> ranks;
    ranks.reserve(order.size());
    for (const std::int32_t tap : order) {
        const Size3 at = position(tap);
        const double share = std::abs(taps.values[tap]) / taps.greatest();
        std::int64_t distance = 0;
        for (std::size_t axis = 0; axis < 3; axis++)
            distance += std::abs(at[axis] - taps.before[axis]) * (axis == 0 ? 1 : 4);
        ranks.emplace_back(share > 1e-100 ? -std::ilogb(share * share * 0.999) : INT_MAX,
                           distance); // steps of a factor of 1.4
    }
    std::ranges::partial_sort(order, order.begin() + count, {}, [&](std::int32_t tap) { return ranks[tap]; });
    std::vector<Real> weights(divide_up(count, at_once) * at_once);
    probes_.resize(weights.size());
    for (std::int64_t k = 0; k < count; k++) {
        const std::int64_t tap = order[k];
        weights[k] = static_cast<Real>(std::abs(taps.values[tap] * taps.scale));
        probes_[k] = position(tap);
    }
    probe_taps_.upload(weights);
}

template <class Types> std::vector<typename Types::real> Tiles<Types>::taps(std::int64_t spacing) const
{
    const Taps &taps = problem_.taps;
    // The fused engine does not transform an x that the kernel does not span, so each of its columns gets the same
    // taps.
    const std::int64_t transformed = transformed_cells_, copies = volume(tile_) / transformed;
    std::vector<Real> tile(spacing * volume(tile_));
    auto tap = taps.values.begin();
    for_each_box(taps.size, {1, 1, 1}, [&](const Size3 &at, const Size3 &) {
        const auto value = static_cast<Real>(*tap++ * taps.scale / transformed);
        for (std::int64_t x = 0; x < copies; x++) tile[spacing * (dense_layout(tile_).offset(at) + x)] = value;
    });
    return tile;
}

template <class Types> std::vector<typename Types::real> Tiles<Types>::halo() const
{
    const Taps &taps = problem_.taps;
    const std::int64_t width = taps.size[0], row = width + Types::STAMP_MARGIN;
    std::vector<Real> rows(row * taps.size[1] * taps.size[2] + Types::STAMP_MARGIN);
    for (std::int64_t y = 0; y < taps.size[1] * taps.size[2]; y++)
        for (std::int64_t x = 0; x < width; x++)
            rows[(y + 1) * row - 1 - x] = tap_as<Real>(taps.values[y * width + x] * taps.scale);
    return rows;
}

template <class Types> typename Types::fourier_job Tiles<Types>::job(const Box &box)
{
    if (box.padded != probed_) {
        std::vector<tf_index> offsets;
        offsets.reserve(probes_.size());
        for (const Size3 &probe : probes_) offsets.push_back(box.padded.offset(probe));
        probe_offsets_.upload(offsets);
        probed_ = box.padded;
    }
    return {for_kernel<Types>(box.size),
            for_kernel<Types>(box.padded_size),
            for_kernel<Types>(step_),
            for_kernel<Types>(boxes_in(box.size, step_)),
            for_kernel<Types>(box.padded),
            for_kernel<Types>(box.to),
            box.padded.offset(problem_.taps.before),
            box.maps,
            bits_of(tile_[0]),
            bits_of(tile_[1]),
            bits_of(tile_[2]),
            static_cast<int>(volume(tile_)),
            problem_.options.keeps_blanks ? 1 : 0,
            static_cast<int>(probes_.size())};
}

template class Tiles<Float32>;
template class Tiles<Float64>;

} // namespace trifid
