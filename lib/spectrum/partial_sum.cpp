// A spectrum that is added up from parts of a list, with the errors that only the finished sum can judge.
#include "spectrum/partial_sum.hpp"

namespace trifid {

PartialSum::Verdict PartialSum::judge(const Budget &budget, double greatest_peak) const
{
    const std::span<const double> values = planes[0];
    std::vector<tf_index> edges = {0, std::ssize(values)};
    for (const auto &[points, error] : floors_) edges.insert(edges.end(), {points.first, points.first + points.count});
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    std::vector<double> errors(edges.size() - 1), least(errors.size());
    for (const auto &[points, error] : floors_)
        for (auto edge = std::ranges::lower_bound(edges, points.first); *edge < points.first + points.count; ++edge)
            errors[static_cast<std::size_t>(edge - edges.begin())] += error;
    double peak = 0;
    for (std::size_t k = 0; k < errors.size(); k++) {
        double low = HUGE_VAL, high = 0;
        const double *value = values.data();
#pragma omp simd reduction(min : low) reduction(max : high)
        for (tf_index at = edges[k]; at < edges[k + 1]; at++) {
            low = value[at] < low ? value[at] : low;
            high = value[at] > high ? value[at] : high;
        }
        least[k] = std::max(low - errors[k], 0.0);
        peak = std::max(peak, high - errors[k]);
    }
    peak = std::min(peak, greatest_peak);
    Verdict verdict = {std::ranges::min(least) + contract_floor * peak, {}};
    for (std::size_t k = 0; k < errors.size(); k++) {
        if (errors[k] <= allowed_tile_error(budget, least[k], peak)) continue;
        if (verdict.doubtful.empty() || verdict.doubtful.back().first + verdict.doubtful.back().count != edges[k])
            verdict.doubtful.push_back({edges[k], 0});
        verdict.doubtful.back().count += edges[k + 1] - edges[k];
    }
    return verdict;
}

} // namespace trifid
