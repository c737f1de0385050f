// An isotopologue's total internal partition sum, Q(T), as a table.
#pragma once

#include <string>
#include <vector>

namespace trifid {

class PartitionTable {
public:
    /// `temperatures` ascend. `source` names the table in messages and headers.
    PartitionTable(std::vector<double> temperatures, std::vector<double> sums, std::string source);

    /// Checks a user's table, which must span 296 K.
    static PartitionTable from_user(std::vector<double> temperatures, std::vector<double> sums, std::string source);
    static PartitionTable from_file(const std::string &path);

    [[nodiscard]] const std::string &source() const { return source_; }

    [[nodiscard]] const std::vector<double> &temperatures() const { return temperatures_; }
    [[nodiscard]] const std::vector<double> &sums() const { return sums_; }
    [[nodiscard]] double max_temperature() const { return temperatures_.back(); }

    [[nodiscard]] bool covers(double temperature) const
    {
        return sums_.size() > 1 && temperature >= temperatures_.front() && temperature <= temperatures_.back();
    }

    /// Lagrange interpolation on four nodes, or three in the first and last interval, as HITRAN's own code does it.
    /// Never extrapolates. `owner` names the isotopologue in an error.
    [[nodiscard]] double at(double temperature, const std::string &owner) const;
    /// dQ/dT of that, at a temperature that it covers.
    [[nodiscard]] double slope_at(double temperature) const { return interpolated(temperature).second; }

private:
    /// Q and dQ/dT.
    [[nodiscard]] std::pair<double, double> interpolated(double temperature) const;

    std::vector<double> temperatures_, sums_;
    std::string source_;
};

} // namespace trifid
