// The parameters of a fit: their starts, limits and names, and which of them each spectrum has.
#pragma once

#include "fit/least_squares.hpp"
#include "fit/problem.hpp"

namespace trifid {

class FitUnknowns {
public:
    /// Places among the parameters.
    struct Places {
        std::vector<std::size_t> variables, periods;
        std::optional<std::size_t> shift, stretch, slit;
        /// For each window: the gain's terms, the baseline's, and each etalon's cosine and sine.
        std::vector<std::size_t> first_terms;
    };

    /// What some values of the parameters make of one spectrum.
    struct State {
        Sight sight;
        Parameters parameters;
        Calibration calibration;
        std::vector<double> line_values, periods;
    };

    /// Both outlive it.
    FitUnknowns(std::span<const FitSpectrum> spectra, const FitOptions &options);

    [[nodiscard]] State state_of(std::size_t spectrum, std::span<const double> values) const;
    [[nodiscard]] std::size_t terms_a_window() const;

    std::vector<Unknown> all;
    std::vector<Label> labels;
    std::vector<Places> places; ///< for each spectrum

private:
    /// Of the last spectrum. Returns its place, which is an earlier spectrum's if it is shared.
    std::size_t add(Unknown parameter, Label label);
    [[nodiscard]] const SpectrumEngine &model() const { return *spectra_[0].windows[0].model; }
    [[nodiscard]] Unknown limits_of(const Variable &variable, double start) const;
    [[nodiscard]] double most_fraction(const Variable &variable) const;
    [[nodiscard]] double start_of(std::size_t k, const std::string &name);
    void add_variable(std::size_t k);
    void add_calibration();
    void add_terms();

    std::span<const FitSpectrum> spectra_;
    const FitOptions &options_;
    std::vector<Sight> starts_;
    std::map<std::string, std::size_t> shared_;
};

} // namespace trifid
