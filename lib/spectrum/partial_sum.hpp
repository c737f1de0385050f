// A spectrum that is added up from parts of a list, with the errors that only the finished sum can judge.
#pragma once

#include <algorithm>
#include <cmath>

#include "spectrum/budget.hpp"
#include "spectrum/outline.hpp"

namespace trifid {

class PartialSum {
public:
    struct Verdict {
        double level;               ///< the least that the contract scales the tolerance by, anywhere
        std::vector<Span> doubtful; ///< where the floors may be past their share of it
    };

    explicit PartialSum(std::span<double> out) : values(out) { std::ranges::fill(out, 0); }

    /// A tile's error that does not shrink with the local value.
    void add_floor(Span points, double error) { floors_.emplace_back(points, error); }
    void note_hwhm(double hwhm) { narrowest_hwhm = std::min(narrowest_hwhm, hwhm); }
    [[nodiscard]] Verdict judge(const Budget &budget) const;

    std::span<double> values;
    double narrowest_hwhm = HUGE_VAL;

private:
    std::vector<std::pair<Span, double>> floors_;
};

} // namespace trifid
