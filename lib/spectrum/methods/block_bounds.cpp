// What the host knows of the lines at one temperature and pressure: bounds, block by block.
#include "spectrum/methods/block_bounds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace trifid {

double voigt_hwhm(double sigma, double gamma)
{
    constexpr double gauss_hwhm_squared = 1.3862943611198906; // 2 ln 2
    return 0.5346 * gamma + std::sqrt(0.2166 * gamma * gamma + gauss_hwhm_squared * sigma * sigma);
}

BlockSummary merged(std::span<const BlockSummary> blocks)
{
    BlockSummary all = blocks.front();
    for (const BlockSummary &block : blocks)
        all = {std::max(all.strength, block.strength),       std::max(all.log_strength, block.log_strength),
               std::min(all.lorentz_min, block.lorentz_min), std::max(all.lorentz_max, block.lorentz_max),
               std::min(all.offset_min, block.offset_min),   std::max(all.offset_max, block.offset_max)};
    return all;
}

void BlockBounds::cut(std::span<const float> sorted, int bits)
{
    positions = sorted;
    block_bits = bits;
    block_starts.clear();
    for (std::size_t first = 0; first < sorted.size(); first += std::size_t{1} << bits)
        block_starts.push_back(sorted[first]);
}

Span BlockBounds::lines_between(double low, double high) const
{
    const auto count_while = [&](auto holds) -> tf_index {
        const tf_index begun = std::ranges::partition_point(block_starts, holds) - block_starts.begin();
        if (begun == 0) return 0;
        const auto end = positions.begin() + std::min<tf_index>(begun << block_bits, std::ssize(positions));
        const auto start = positions.begin() + ((begun - 1) << block_bits);
        constexpr tf_index cache_line = 64 / sizeof(float);
        for (tf_index at = 0; at < end - start; at += cache_line) __builtin_prefetch(&start[at]); // all in one wait
        return std::partition_point(start, end, holds) - positions.begin();
    };
    const tf_index first = count_while([&](float position) { return position < low; });
    return {first, std::max<tf_index>(count_while([&](float position) { return position <= high; }) - first, 0)};
}

BlockSummary BlockBounds::summary_of(Span lines) const
{
    return merged({blocks.begin() + (lines.first >> block_bits),
                   blocks.begin() + ((lines.first + lines.count - 1) >> block_bits) + 1});
}

Widths BlockBounds::widths_of(Span lines) const
{
    const BlockSummary summary = summary_of(lines);
    const auto first = positions.begin() + lines.first;
    return {summary.lorentz_min, summary.lorentz_max, first[0] * doppler_min, first[lines.count - 1] * doppler_max};
}

double BlockBounds::narrowest_hwhm(double low, double high, bool with_faint) const
{
    // A line just outside the range still shapes it.
    const double reach = 3 * voigt_hwhm(high * doppler_max, whole.lorentz_min);
    const Span lines = lines_between(low - reach, high + reach);
    std::vector<std::pair<double, double>> peaks; // height and half-width
    double tallest = 0;
    for (tf_index first = lines.first; first < lines.first + lines.count;
         first = ((first >> block_bits) + 1) << block_bits) {
        const BlockSummary &block = blocks[static_cast<std::size_t>(first >> block_bits)];
        const float position = first == lines.first ? positions[first] : block_starts[first >> block_bits];
        const double hwhm = voigt_hwhm(position * doppler_min, block.lorentz_min);
        tallest = std::max(tallest, peaks.emplace_back(block.strength / hwhm, hwhm).first);
    }
    double narrowest = std::numeric_limits<double>::infinity();
    for (const auto &[height, hwhm] : peaks)
        if (with_faint || height > 1e-3 * tallest) narrowest = std::min(narrowest, hwhm);
    return narrowest;
}

} // namespace trifid
