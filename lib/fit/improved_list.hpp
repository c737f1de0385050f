// Writes a model's lines with their fitted parameters, as a table that MATS and Trifid both read.
#pragma once

#include "spectrum/engine.hpp"

namespace trifid {

class ImprovedList {
public:
    /// Of sets for several temperatures, it keeps the one for this.
    ImprovedList(const SpectrumEngine &model, double kelvin);

    /// For one of the model's line variables, in the user's terms.
    void set(std::size_t variable, double value, double uncertainty) { fitted_[variable] = {value, uncertainty}; }
    void operator()(const Sink &sink) const;

private:
    std::vector<LoadedLines> lists_;
    ProfileChoice choice_;
    std::vector<std::pair<double, double>> fitted_;
    double kelvin_;
};

} // namespace trifid
