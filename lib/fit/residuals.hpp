// What the models leave of the data at some values of a fit's parameters, and how that changes with each of them.
#pragma once

#include "fit/unknowns.hpp"

namespace trifid {

class FitResiduals {
public:
    /// All three outlive it.
    FitResiduals(std::span<const FitSpectrum> spectra, const FitOptions &options, const FitUnknowns &unknowns);

    Linearised at(std::span<const double> values, const Progress &progress, Warnings &warnings);

    /// What each parameter is counted in. Data may be in any unit, so for a gain's terms that is the ratio of the
    /// data's size to the first model's.
    std::vector<double> units;
    Report report;

private:
    /// One window, with its model and that model's slope along the slit's width.
    struct Computed {
        const FitWindow &window;
        const FitUnknowns::Places &places;
        const FitUnknowns::State &state;
        std::size_t first_term;
        const Spectrum &model;
        std::span<const double> by_width;
    };

    [[nodiscard]] bool is_gain(std::size_t term) const;
    void find_terms(const Computed &computed, std::size_t point, std::span<double> terms) const;
    void add_window(const Computed &computed, std::span<const double> values, Linearised &made);

    std::span<const FitSpectrum> spectra_;
    const FitOptions &options_;
    const FitUnknowns &unknowns_;
    bool is_transmittance_, is_first_ = true;
    std::vector<double> columns_;
};

} // namespace trifid
