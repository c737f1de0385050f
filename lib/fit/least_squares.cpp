// Bounded least squares, by Levenberg and Marquardt's method.
#include "fit/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/linear_algebra.hpp"

namespace trifid {
namespace {

constexpr double first_damping = 1e-3, least_damping = 1e-10, most_damping = 1e8;
constexpr double settled = 1e-4; // a step of a hundredth of the uncertainty gains this much of one point's variance
// A fit has also converged when steps gain under the first of these, in one point's variance, and all that is left to
// gain is under the second. That is a direction which the data leave open, where the slopes' own errors steer.
constexpr double idle_gain = 0.01, open_gain = 4;
constexpr int most_creeping = 3;
// So it has when this many steps along a valley together gain under this much.
constexpr std::size_t valley_steps = 8;
constexpr double valley_gain = 0.25;

double dot(std::span<const double> a, std::span<const double> b)
{
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

/// The sum of squares near one point, as a quadratic.
class Quadratic {
public:
    explicit Quadratic(const Linearised &at) : size_(at.pull.size()), curvature_(at.curvature), pull_(at.pull) {}

    /// What a step would take off the sum of squares.
    [[nodiscard]] double fall(std::span<const double> from, std::span<const double> to) const
    {
        std::vector<double> moves(size_);
        std::ranges::transform(to, from, moves.begin(), std::minus());
        double sum = 0;
        for (std::size_t row = 0; row < size_; row++)
            sum += moves[row] * (2 * pull_[row] - dot(moves, std::span(curvature_).subspan(row * size_, size_)));
        return sum;
    }

    /// Where a step ends. A parameter that it would take past a limit stops there, and the others are found again.
    [[nodiscard]] std::vector<double> step_from(std::span<const double> values, std::span<const Unknown> parameters,
                                                double damping) const
    {
        std::vector<double> next(values.begin(), values.end());
        std::vector<bool> is_held = held_at(values, parameters);
        for (bool is_changed = true; is_changed;) {
            const std::vector<double> moves = free_moves(values, next, is_held, damping);
            is_changed = false;
            for (std::size_t k = 0; k < size_; k++) {
                if (is_held[k]) continue;
                double wanted = values[k] + moves[k];
                if (const double factor = parameters[k].most_factor; factor > 0 && values[k] > 0)
                    wanted = std::clamp(wanted, values[k] / factor, values[k] * factor);
                next[k] = std::clamp(wanted, parameters[k].least, parameters[k].greatest);
                is_held[k] = next[k] != values[k] + moves[k];
                is_changed = is_changed || is_held[k];
            }
        }
        return next;
    }

    /// The most that the parameters which no bound holds back could still take off the sum of squares.
    [[nodiscard]] double gain(std::span<const double> values, std::span<const Unknown> parameters) const
    {
        return dot(free_moves(values, values, held_at(values, parameters), least_damping), pull_);
    }

private:
    /// Those that do nothing, or that are pulled against a bound.
    [[nodiscard]] std::vector<bool> held_at(std::span<const double> values, std::span<const Unknown> parameters) const
    {
        std::vector<bool> is_held(size_);
        for (std::size_t k = 0; k < size_; k++)
            is_held[k] = !(curvature_[k * size_ + k] > 0) ||
                         values[k] == (pull_[k] > 0 ? parameters[k].greatest : parameters[k].least);
        return is_held;
    }

    [[nodiscard]] std::vector<double> free_moves(std::span<const double> values, std::span<const double> next,
                                                 const std::vector<bool> &is_held, double damping) const
    {
        std::vector<double> matrix = curvature_, right = pull_;
        for (std::size_t row = 0; row < size_; row++) {
            for (std::size_t column = 0; column < size_; column++) {
                double &element = matrix[row * size_ + column];
                if (is_held[column]) right[row] -= element * (next[column] - values[column]);
                if (is_held[row] || is_held[column]) element = row == column ? 1 : 0;
            }
            matrix[row * size_ + row] *= 1 + damping;
            if (is_held[row]) right[row] = 0;
        }
        const Cholesky solver(matrix, size_);
        return solver.is_singular() ? std::vector<double>(size_) : solver.solve(right);
    }

    std::size_t size_;
    const std::vector<double> &curvature_, &pull_;
};

/// Nearly degenerate parameters lie along a valley, whose floor a long step leaves if it is curved. So a step that
/// fails is followed by one back to the floor, if that promises to end lower than the first began.
Solution::End descend(Solution &best, std::span<const Unknown> parameters, const Evaluate &evaluate,
                      int most_iterations)
{
    const auto freedom = static_cast<double>(best.at.residuals.size() - parameters.size());
    int creeping = 0; // steps in a row that have gained nothing that counts
    std::vector<double> costs;
    for (double damping = first_damping;;) {
        const double cost = best.at.cost(), gain = Quadratic(best.at).gain(best.values, parameters),
                     variance = cost / freedom + best.at.noise;
        if (gain <= settled * variance) return Solution::End::converged;
        costs.push_back(cost);
        if (costs.size() > valley_steps && costs[costs.size() - 1 - valley_steps] - cost < valley_gain * variance &&
            gain <= open_gain * variance)
            return Solution::End::converged;
        for (bool is_better = false; !is_better;
             damping = std::max(is_better ? damping / 10 : damping * 10, least_damping)) {
            if (creeping >= most_creeping && gain <= open_gain * variance) return Solution::End::converged;
            if (damping > most_damping) return Solution::End::stalled;
            if (best.iterations >= most_iterations) return Solution::End::out_of_iterations;
            best.iterations++;
            std::vector<double> next = Quadratic(best.at).step_from(best.values, parameters, damping);
            std::optional<Linearised> there = evaluate(next);
            // So near the bottom, it is the model's own errors that spoil a step.
            if (there && there->cost() >= cost && gain <= 0.1 * cost / freedom + best.at.noise)
                return Solution::End::converged;
            if (there && there->cost() >= cost && damping < first_damping && best.iterations < most_iterations) {
                const Quadratic beyond(*there);
                std::vector<double> back = beyond.step_from(next, parameters, std::sqrt(damping * first_damping));
                if (there->cost() - beyond.fall(next, back) < cost) {
                    best.iterations++;
                    there = evaluate(next = std::move(back));
                }
            }
            is_better = there && there->cost() < cost;
            const bool is_idle = there && std::abs(there->cost() - cost) < idle_gain * variance;
            creeping = !is_idle ? (is_better ? 0 : creeping) : creeping + (!is_better || creeping > 0 ? 1 : 0);
            if (is_better) std::tie(best.values, best.at) = std::pair(std::move(next), std::move(*there));
        }
    }
}

} // namespace

double sum_of_squares(std::span<const double> values)
{
    return dot(values, values);
}

void Linearised::add(std::span<const std::size_t> places, std::span<const double> columns)
{
    const std::size_t count = places.size() + 1;
    const std::vector<double> products = dot_products(columns, count);
    for (std::size_t row = 0; row < places.size(); row++) {
        pull[places[row]] += products[row * count + places.size()];
        for (std::size_t column = 0; column < places.size(); column++)
            curvature[places[row] * pull.size() + places[column]] += products[row * count + column];
    }
    const std::span<const double> own = columns.last(columns.size() / count);
    residuals.insert(residuals.end(), own.begin(), own.end());
}

Solution minimise(std::span<const Unknown> parameters, const Evaluate &evaluate, int most_iterations)
{
    std::vector<double> start(parameters.size());
    std::ranges::transform(parameters, start.begin(), &Unknown::start);
    Solution best = {Solution::End::converged, 0, start,
                     evaluate(start).value()}; // NOLINT(bugprone-unchecked-optional-access)
    best.end = descend(best, parameters, evaluate, most_iterations);
    const Cholesky curvature(best.at.curvature, parameters.size());
    if (curvature.is_singular()) {
        best.end = Solution::End::undetermined;
        best.undetermined = curvature.weakest_row();
    } else {
        best.covariance = curvature.inverse();
    }
    return best;
}

} // namespace trifid
