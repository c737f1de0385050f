// Fits models to measured spectra, with their calibrations, gains, baselines and etalons.
#include "fit/fit.hpp"

#include "fit/improved_list.hpp"
#include "fit/residuals.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr int most_terms = 32;
constexpr std::size_t most_parameters = 3000;
constexpr double poor_chi_square = 3;      // reduced
constexpr double most_inflation = 30 * 30; // of a parameter's variance by the others, before it is degenerate

void check(const FitWindow &window)
{
    const std::vector<double> &points = window.points();
    require(!points.empty(), "a fit needs a model that was made with the data's points; give them in its options");
    require(points.front() != points.back(), "the data are all at one point; give a spectrum");
    for (std::size_t at = 0; at < points.size(); at++) {
        if (!std::isfinite(window.data[at]))
            refuse_argument(text("the datum at ", points[at], " is not finite; leave its point out"));
        if (!window.errors.empty() && !(window.errors[at] > 1e-150 && window.errors[at] < 1e150))
            refuse_argument(text("the error at ", points[at], " is ", window.errors[at],
                                 "; give a positive one, or leave its point out"));
    }
}

/// Returns the number of points.
std::size_t check(std::span<const FitSpectrum> spectra, const FitOptions &options)
{
    std::size_t points = 0;
    for (const FitSpectrum &spectrum : spectra) {
        for (const FitWindow &window : spectrum.windows) {
            check(window);
            points += window.data.size();
            if (window.errors.empty() != spectra[0].windows[0].errors.empty())
                refuse_argument("some of the spectra have errors and some have none; give them for all, or for none");
        }
        spectrum.windows[0].model->check(spectrum.start, options.variables);
    }
    for (const int terms : {options.gain_terms, options.baseline_terms, static_cast<int>(options.etalons.size())})
        if (terms < 0 || terms > most_terms)
            refuse_argument(
                text("a gain, a baseline or the etalons have ", terms, " terms; give from 0 to ", most_terms));
    require(options.most_iterations > 0, "a fit needs at least one iteration; allow more");
    return points;
}

class Fitter {
public:
    Fitter(std::span<const FitSpectrum> spectra, const FitOptions &options)
        : spectra_(spectra), options_(options), points_(check(spectra, options)), unknowns_(spectra, options),
          residuals_(spectra, options, unknowns_), has_errors_(!spectra[0].windows[0].errors.empty())
    {
        const std::size_t count = unknowns_.all.size();
        require(count > 0, "nothing is free to vary; name a variable");
        if (points_ <= count)
            refuse_argument(
                text("there are ", points_, " points for ", count, " parameters; give more data, or free fewer"));
        if (count > most_parameters)
            refuse_argument(text("there are ", count, " parameters, and one fit may have ", most_parameters,
                                 "; fit fewer spectra together, or share nothing"));
    }

    Fit run(const Progress &progress, Warnings &warnings)
    {
        const auto start = std::chrono::steady_clock::now();
        double left = 1; // of the progress bar, since nobody knows how many iterations there will be
        const auto evaluate = [&](std::span<const double> values) -> std::optional<Linearised> {
            const bool is_first = left == 1;
            const Progress part = progress.part(1 - left, 1 - 0.8 * left);
            left *= 0.8;
            try {
                return residuals_.at(values, part, warnings);
            } catch (const Error &error) {
                if (is_first || (error.code() != TRIFID_ERROR_ARGUMENT && error.code() != TRIFID_ERROR_DATA)) throw;
                return std::nullopt;
            }
        };
        Fit made = conclude(minimise(unknowns_.all, evaluate, options_.most_iterations));
        warn(made, warnings);
        progress.report(1);
        Report &report = made.spectrum.report = std::move(residuals_.report);
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        report.stages.push_back({"fit", seconds - std::exchange(report.seconds, seconds), false});
        return made;
    }

private:
    [[nodiscard]] const SpectrumEngine &model() const { return *spectra_[0].windows[0].model; }

    [[nodiscard]] std::string failure_of(const Solution &solution) const
    {
        if (solution.end == Solution::End::converged) return "";
        if (solution.end == Solution::End::undetermined)
            return text("the data do not determine ", unknowns_.labels[solution.undetermined].name,
                        solution.at.curvature_of(solution.undetermined) > 0 ? " apart from the other parameters" : "",
                        "; fix it, start nearer the answer, or check that there are lines in the data's range");
        return text(solution.end == Solution::End::stalled ? "no step lowers the residual"
                                                           : "the residual was still falling",
                    " after ", solution.iterations,
                    " iterations; start nearer the answer, free fewer parameters, or allow more iterations");
    }

    /// The data and the model, over their residual. With a free scale, the data's unit is not known.
    void plan_plot(Plot &plot) const
    {
        PlotPanel &upper = plot.panels[0];
        if (options_.gain_terms > 0) upper = {"Scaled " + lower_case(upper.name), ""};
        upper.series = {{1, Mark::measured, "measured"}, {2, Mark::line, "fitted"}};
        upper.includes_zero = false;
        PlotPanel lower = {"Residual", upper.unit, {{3}}, true, true};
        plot.panels.push_back(std::move(lower));
        for (std::size_t row = 0; const FitSpectrum &one : spectra_) {
            if (spectra_.size() > 1) plot.starts.push_back(row);
            for (const FitWindow &window : one.windows) row += window.data.size();
        }
    }

    /// The quality of the fit, and its parameters. Baselines and etalons are left out if they would swamp the rest.
    static void add_plot_values(Fit &made)
    {
        Plot &plot = made.spectrum.heading.plot;
        if (!made.failure.empty()) plot.title += " (the fit did not converge)";
        plot.values = {std::isnan(made.reduced_chi_square)
                           ? PlotValue{"RMS residual", plot.panels[0].unit, made.residual_rms}
                           : PlotValue{"reduced χ²", "", made.reduced_chi_square}};
        for (const Fit::Estimate &one : made.estimates)
            plot.values.push_back({one.label.name, shown_unit(one.label.unit), one.value, one.uncertainty});
        constexpr int most_terms_shown = 4;
        const auto is_term = [](const PlotValue &one) {
            return one.name.starts_with("gain") || one.name.starts_with("baseline") || one.name.starts_with("etalon");
        };
        if (std::ranges::count_if(plot.values, is_term) > most_terms_shown) std::erase_if(plot.values, is_term);
    }

    [[nodiscard]] Spectrum spectrum_of(const Solution &solution, const Sight &sight) const
    {
        const auto axis = std::make_shared<std::vector<double>>();
        for (const FitSpectrum &one : spectra_)
            for (const FitWindow &window : one.windows)
                axis->insert(axis->end(), window.points().begin(), window.points().end());
        const bool is_joint = spectra_.size() > 1;
        Spectrum spectrum(axis, is_joint ? 4 : 3);
        for (std::size_t k = 0, at = 0; k < spectra_.size(); k++)
            for (const FitWindow &window : spectra_[k].windows)
                for (std::size_t point = 0; point < window.data.size(); point++, at++) {
                    spectrum.values(0)[at] = window.data[point];
                    spectrum.values(2)[at] = solution.at.residuals[at] * (has_errors_ ? window.errors[point] : 1);
                    spectrum.values(1)[at] = window.data[point] - spectrum.values(2)[at];
                    if (is_joint) spectrum.values(3)[at] = static_cast<double>(k + 1);
                }
        Table &table = spectrum.heading = heading_of(model(), spectrum, {&sight, 1}, {});
        const TableColumn fitted = table.columns[1];
        table.columns = {table.columns[0],
                         {"data", fitted.unit, "measured"},
                         {"model", fitted.unit, is_joint ? "fitted" : fitted.label},
                         {"residual", fitted.unit, "the data less the model"}};
        if (is_joint) table.columns.push_back({"spectrum", "", "its number, from 1"});
        plan_plot(table.plot);
        return spectrum;
    }

    [[nodiscard]] Fit conclude(const Solution &solution) const
    {
        const std::size_t count = unknowns_.all.size();
        const double variance = solution.at.cost() / static_cast<double>(points_ - count);
        FitUnknowns::State state = unknowns_.state_of(0, solution.values);
        Fit made = {failure_of(solution),
                    solution.iterations,
                    {},
                    solution.covariance,
                    0,
                    has_errors_ ? variance : NAN,
                    spectrum_of(solution, state.sight),
                    state.sight,
                    state.calibration,
                    std::move(state.line_values)};
        made.residual_rms = std::sqrt(sum_of_squares(made.spectrum.values(2)) / static_cast<double>(points_));
        const std::vector<double> &units = residuals_.units;
        for (std::size_t at = 0; at < made.covariance.size(); at++)
            made.covariance[at] *= (has_errors_ ? 1 : variance) * units[at / count] * units[at % count];
        made.covariance.resize(count * count, HUGE_VAL);
        std::vector<TableNote> &notes = made.spectrum.heading.notes;
        notes.push_back({"fit", made.failure.empty() ? text("converged in ", made.iterations, " iterations")
                                                     : "did not converge: " + made.failure});
        for (std::size_t k = 0; k < count; k++) {
            const double value = solution.values[k];
            const Unknown &limits = unknowns_.all[k];
            const Fit::Estimate &one = made.estimates.emplace_back(
                Fit::Estimate{unknowns_.labels[k], value * units[k], std::sqrt(made.covariance[k * count + k]),
                              value == limits.least || value == limits.greatest,
                              !solution.covariance.empty() &&
                                  solution.covariance[k * count + k] * solution.at.curvature_of(k) > most_inflation});
            notes.push_back({"fitted", text(one.label.name, " = ", number_text(one.value, 11), " +- ",
                                            number_text(one.uncertainty, 3), " ", one.label.unit)});
        }
        add_plot_values(made);
        if (!model().options().line_variables.empty()) made.write_lines = improved_list(made);
        return made;
    }

    /// A line's parameter that each spectrum has its own of gets their weighted mean.
    [[nodiscard]] ImprovedList improved_list(const Fit &made) const
    {
        ImprovedList list(model(), made.sight[0].kinetic());
        for (std::size_t k = 0; k < options_.variables.size(); k++) {
            if (options_.variables[k].kind != Variable::line) continue;
            std::set<std::size_t> places;
            for (const FitUnknowns::Places &own : unknowns_.places) places.insert(own.variables[k]);
            const double first = made.estimates[*places.begin()].value;
            double weights = 0, sum = 0;
            for (const std::size_t place : places) {
                const double weight = std::pow(made.estimates[place].uncertainty, -2);
                weights += weight;
                sum += weight * (made.estimates[place].value - first);
            }
            list.set(options_.variables[k].gas, first + (std::isnormal(weights) ? sum / weights : 0),
                     1 / std::sqrt(weights));
        }
        return list;
    }

    void warn(const Fit &made, Warnings &warnings) const
    {
        constexpr std::size_t most_named = 8;
        std::vector<std::string> degenerate;
        for (const Fit::Estimate &one : made.estimates) {
            if (one.is_degenerate && degenerate.size() <= most_named)
                degenerate.push_back(degenerate.size() < most_named ? one.label.name : "more");
            if (one.is_at_bound)
                warnings.add(text(one.label.name, " has ended at its bound of ", one.value,
                                  ", so the uncertainties are only a guide"));
        }
        if (!degenerate.empty())
            warnings.add(
                text("these are nearly degenerate, so the data fix a combination of them far better than each: ",
                     joined(degenerate, ", ")));
        if (made.reduced_chi_square > poor_chi_square && points_ > made.estimates.size() + 10)
            warnings.add(text("the reduced chi-square is ", number_text(made.reduced_chi_square, 3),
                              ": the model misses the data by more than their errors, "
                              "so the uncertainties are too small"));
    }

    std::span<const FitSpectrum> spectra_;
    const FitOptions &options_;
    std::size_t points_;
    FitUnknowns unknowns_;
    FitResiduals residuals_;
    bool has_errors_;
};

} // namespace

Fit fit(std::span<const FitSpectrum> spectra, const FitOptions &options, const Progress &progress, Warnings &warnings)
{
    return Fitter(spectra, options).run(progress, warnings);
}

} // namespace trifid
