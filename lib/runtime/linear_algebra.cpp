// Dense linear algebra on the host, by Eigen.
#include "runtime/linear_algebra.hpp"

#define EIGEN_DONT_PARALLELIZE
#define EIGEN_MPL2_ONLY
#define EIGEN_NO_DEBUG
#define EIGEN_NO_IO
#include <Eigen/Cholesky>

namespace trifid {

struct Cholesky::Factors {
    Eigen::VectorXd scales; ///< that give the matrix a diagonal of ones
    Eigen::LDLT<Eigen::MatrixXd> scaled;
};

Cholesky::Cholesky(std::span<const double> matrix, std::size_t size) : factors_(std::make_unique<Factors>())
{
    constexpr double least_pivot = 1e-12;
    const auto rows = static_cast<Eigen::Index>(size);
    const Eigen::Map<const Eigen::MatrixXd> given(matrix.data(), rows, rows);
    const auto find_weak = [&](const Eigen::VectorXd &pivots, double least) {
        for (Eigen::Index row = 0; row < rows && !is_singular_; row++) {
            is_singular_ = !(pivots[row] > least && std::isfinite(pivots[row]));
            weakest_row_ = static_cast<std::size_t>(row);
        }
    };
    find_weak(given.diagonal(), 0);
    if (is_singular_) return;
    factors_->scales = given.diagonal().cwiseSqrt().cwiseInverse();
    factors_->scaled.compute(factors_->scales.asDiagonal() * given * factors_->scales.asDiagonal());
    find_weak(factors_->scaled.transpositionsP().transpose() * Eigen::VectorXd(factors_->scaled.vectorD()),
              least_pivot);
}

Cholesky::~Cholesky() = default;

std::vector<double> Cholesky::solve(std::span<const double> right) const
{
    const Eigen::VectorXd &scales = factors_->scales;
    Eigen::VectorXd x = scales.cwiseProduct(Eigen::Map<const Eigen::VectorXd>(right.data(), scales.size()));
    factors_->scaled.solveInPlace(x);
    x.array() *= scales.array();
    return {x.begin(), x.end()};
}

std::vector<double> Cholesky::inverse() const
{
    const auto size = static_cast<std::size_t>(factors_->scales.size());
    std::vector<double> whole, unit(size);
    for (std::size_t column = 0; column < size; unit[column++] = 0) {
        unit[column] = 1;
        const std::vector<double> part = solve(unit);
        whole.insert(whole.end(), part.begin(), part.end());
    }
    return whole;
}

std::vector<double> dot_products(std::span<const double> columns, std::size_t count)
{
    const auto size = static_cast<Eigen::Index>(count);
    const Eigen::Map<const Eigen::MatrixXd> given(columns.data(), std::ssize(columns) / size, size);
    std::vector<double> products(count * count);
    Eigen::Map<Eigen::MatrixXd>(products.data(), size, size).noalias() = given.transpose() * given;
    return products;
}

} // namespace trifid
