// A spectrum that is added up from parts of a list, with the errors that only the finished sum can judge.
#pragma once

#include <algorithm>
#include <cmath>

#include "spectrum/budget.hpp"
#include "spectrum/outline.hpp"

namespace trifid {

/// A spectrum, and then each of its derivatives.
using Planes = std::vector<std::span<double>>;

class PartialSum {
public:
    struct Verdict {
        double level;               ///< the least that the contract scales the tolerance by, anywhere
        std::vector<Span> doubtful; ///< where the floors may be past their share of it
    };

    explicit PartialSum(Planes out) : planes(std::move(out))
    {
        for (const std::span<double> plane : planes) std::ranges::fill(plane, 0);
    }

    /// A tile's error that does not shrink with the local value.
    void add_floor(Span points, double error) { floors_.emplace_back(points, error); }
    void note_hwhm(double hwhm) { narrowest_hwhm = std::min(narrowest_hwhm, hwhm); }
    [[nodiscard]] Verdict judge(const Budget &budget, double greatest_peak) const;

    Planes planes;
    double narrowest_hwhm = HUGE_VAL;

private:
    std::vector<std::pair<Span, double>> floors_;
};

} // namespace trifid
