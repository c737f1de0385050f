// What a fit is given: measured spectra with their models, and what is free.
#pragma once

#include <set>

#include "spectrum/labels.hpp"
#include "spectrum/parameters.hpp"

namespace trifid {

/// A stretch of a spectrum, with a gain, a baseline and etalons of its own. Its model has its points.
struct FitWindow {
    [[nodiscard]] const std::vector<double> &points() const { return model->options().points; }

    SpectrumEngine *model;
    std::span<const double> data, errors; ///< the errors may be none
};

struct FitSpectrum {
    std::vector<FitWindow> windows;
    Sight start;
    Parameters parameters = {}; ///< that the layers follow from, if the variables are of those
};

struct FitOptions {
    std::vector<Variable> variables = {};
    std::vector<double> least = {}, greatest = {}; ///< for each of those, or none
    int gain_terms = 0, baseline_terms = 0;
    int most_iterations = 100;
    /// The caller's own names, which are empty unless those are free. The last is for the gain's first term.
    std::string shift_name = {}, stretch_name = {}, slit_name = {}, period_name = {}, scale_name = {};
    std::vector<double> etalons = {};  ///< their periods, in the axis's unit
    std::set<std::string> shared = {}; ///< the names of what has one value in all the spectra
};

} // namespace trifid
