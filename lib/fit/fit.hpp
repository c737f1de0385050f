// Fits models to measured spectra, with their calibrations, gains, baselines and etalons.
#pragma once

#include "fit/problem.hpp"

namespace trifid {

struct Fit {
    struct Estimate {
        Label label;
        double value, uncertainty;
        bool is_at_bound = false, is_degenerate = false;
    };

    std::string failure; ///< empty if it converged
    int iterations = 0;
    std::vector<Estimate> estimates = {};
    std::vector<double> covariance = {};
    double residual_rms = NAN, reduced_chi_square = NAN;
    Spectrum spectrum = {}; ///< the data, the model and the residual; of several spectra, their numbers too
    Sight sight = {};       ///< these three are of the first
    Calibration calibration = {};
    std::vector<double> line_values = {};
    std::optional<Spectrum> corrected = std::nullopt;
    std::function<void(const Sink &)> write_lines = nullptr; ///< if any of their parameters were free
    std::vector<Fit> scans = {};
    std::string source = {}; ///< of a scan
};

Fit fit(std::span<const FitSpectrum> spectra, const FitOptions &options, const Progress &progress, Warnings &warnings);

} // namespace trifid
