// Solves small symmetric positive-definite systems.
#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace trifid {

class Cholesky {
public:
    /// Of a square matrix, by rows.
    Cholesky(std::vector<double> matrix, std::size_t size) : lower_(std::move(matrix)), size_(size)
    {
        for (std::size_t row = 0; row < size_ && rank_ == row; row++)
            for (std::size_t column = 0; column <= row; column++) {
                double sum = at(row, column);
                for (std::size_t k = 0; k < column; k++) sum -= at(row, k) * at(column, k);
                if (column == row && sum > least_pivot * at(row, row)) rank_++;
                lower_[row * size_ + column] = column < row ? sum / at(column, column) : std::sqrt(sum);
            }
    }

    /// How many rows come before the first that depends on earlier ones.
    [[nodiscard]] std::size_t rank() const { return rank_; }
    [[nodiscard]] bool is_singular() const { return rank_ < size_; }

    /// Unless it is singular.
    [[nodiscard]] std::vector<double> solve(std::vector<double> x) const
    {
        for (std::size_t row = 0; row < size_; row++) {
            for (std::size_t k = 0; k < row; k++) x[row] -= at(row, k) * x[k];
            x[row] /= at(row, row);
        }
        for (std::size_t row = size_; row-- > 0;) {
            for (std::size_t k = row + 1; k < size_; k++) x[row] -= at(k, row) * x[k];
            x[row] /= at(row, row);
        }
        return x;
    }

    [[nodiscard]] std::vector<double> inverse_column(std::size_t column) const
    {
        std::vector<double> unit(size_);
        unit[column] = 1;
        return solve(std::move(unit));
    }

private:
    static constexpr double least_pivot = 1e-12;

    [[nodiscard]] double at(std::size_t row, std::size_t column) const { return lower_[row * size_ + column]; }

    std::vector<double> lower_;
    std::size_t size_, rank_ = 0;
};

} // namespace trifid
