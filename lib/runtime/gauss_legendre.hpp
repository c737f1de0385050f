// Gauss and Legendre's rule of quadrature.
#pragma once

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

namespace trifid {

/// Its places from `low` to `high`, ascending, and their weights. They are found by Newton's method.
inline std::vector<std::pair<double, double>> gauss_legendre(int count, double low = 0, double high = 1)
{
    std::vector<std::pair<double, double>> rule;
    for (int k = 0; k < count; k++) {
        double x = -std::cos(std::numbers::pi * (k + 0.75) / (count + 0.5)), slope = 1;
        for (int pass = 0; pass < 8; pass++) {
            double before = 1, value = x;
            for (int n = 2; n <= count; n++)
                before = std::exchange(value, ((2 * n - 1) * x * value - (n - 1) * before) / n);
            slope = count * (before - x * value) / (1 - x * x);
            x -= value / slope;
        }
        rule.emplace_back(low + (high - low) * (1 + x) / 2, (high - low) / ((1 - x * x) * slope * slope));
    }
    return rule;
}

} // namespace trifid
