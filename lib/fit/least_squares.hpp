// Bounded least squares, by Levenberg and Marquardt's method.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace trifid {

struct Unknown {
    double start, least, greatest;
    double most_factor = 0; ///< by which one step may change it; zero for no limit
};

double sum_of_squares(std::span<const double> values);

/// What is left of the data, over their errors, and its sum of squares as a quadratic in the parameters.
struct Linearised {
    explicit Linearised(std::size_t parameters) : curvature(parameters * parameters), pull(parameters) {}

    /// Adds some points. `columns` are the model's slopes along the parameters at `places`, and then the residuals.
    void add(std::span<const std::size_t> places, std::span<const double> columns);
    [[nodiscard]] double cost() const { return sum_of_squares(residuals); }
    [[nodiscard]] double curvature_of(std::size_t k) const { return curvature[k * pull.size() + k]; }

    std::vector<double> residuals;
    std::vector<double> curvature, pull; ///< the products of the slopes with each other, and with the residuals
    double noise = 0;                    ///< the sum of the squares of the model's own likely errors
};

struct Solution {
    enum class End { converged, out_of_iterations, stalled, undetermined };

    End end;
    int iterations;
    std::vector<double> values;
    Linearised at;
    std::vector<double> covariance = {}; ///< for errors that are right as given; empty if a parameter is undetermined
    std::size_t undetermined = 0;        ///< one that is
};

/// Nothing for values that are impossible together, as the start is not.
using Evaluate = std::function<std::optional<Linearised>(std::span<const double> values)>;

Solution minimise(std::span<const Unknown> parameters, const Evaluate &evaluate, int most_iterations);

} // namespace trifid
