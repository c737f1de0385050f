// Dense linear algebra on the host, by Eigen. Only its own file includes that, since it is slow to compile.
#pragma once

#include <memory>
#include <span>
#include <vector>

namespace trifid {

/// Solves a symmetric positive-definite system, whatever the scales of its unknowns.
class Cholesky {
public:
    /// Of a square matrix.
    Cholesky(std::span<const double> matrix, std::size_t size);
    Cholesky(const Cholesky &) = delete;
    Cholesky &operator=(const Cholesky &) = delete;
    ~Cholesky();

    [[nodiscard]] bool is_singular() const { return is_singular_; }
    /// If it is singular, a row that is empty or that depends on others.
    [[nodiscard]] std::size_t weakest_row() const { return weakest_row_; }

    // Unless it is singular.
    [[nodiscard]] std::vector<double> solve(std::span<const double> right) const;
    [[nodiscard]] std::vector<double> inverse() const;

private:
    struct Factors;

    std::unique_ptr<Factors> factors_;
    bool is_singular_ = false;
    std::size_t weakest_row_ = 0;
};

/// The dot product of each pair of `count` columns, which follow one another, as a square matrix.
std::vector<double> dot_products(std::span<const double> columns, std::size_t count);

} // namespace trifid
