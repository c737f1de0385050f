// What an opacity grid is asked to hold, and the arguments that say so.
#pragma once

#include "bin/line_arguments.hpp"

namespace cli {

struct GridRequest {
    std::vector<double> temperatures, pressures; ///< ascending, in K and atm
    double low = 0, high = 0;
    double step = 0, resolving_power = 0; ///< if both are 0, a step is to be chosen
    std::vector<double> edges;            ///< of a k-table's bins
    std::vector<double> shares, weights;  ///< its quadrature
    double tolerance = 0, wing_cut = 0;
    trifid_sampling sampling = TRIFID_SAMPLING_POINT;
    std::vector<std::string> gases; ///< with none, the one fraction is the absorber's
    std::vector<double> fractions;
    bool may_prepare = true;
    std::uint64_t memory_limit_bytes = 0;

    [[nodiscard]] bool is_k_table() const { return !edges.empty(); }
    [[nodiscard]] bool needs_model() const { return !gases.empty() || resolving_power > 0 || wing_cut > 0; }
    [[nodiscard]] std::size_t condition_count() const { return temperatures.size() * pressures.size(); }
    /// Unless it is named already, the absorber joins the gases as a trace.
    void add_absorber(const std::string &formula);
    [[nodiscard]] std::string settings() const;
};

class GridArguments {
public:
    void declare(Command &command);
    [[nodiscard]] GridRequest request() const;

private:
    void read_axis(GridRequest &request) const;
    void read_bins(GridRequest &request) const;
    void read_gas(GridRequest &request) const;

    std::vector<std::string> range_, temperatures_, pressures_, fractions_;
    std::string step_, resolving_power_, bins_, gauss_points_, tolerance_ = "1e-3", sampling_ = "point", wing_cut_;
    bool no_prepare_ = false;
};

} // namespace cli
