// What the models leave of the data at some values of a fit's parameters, and how that changes with each of them.
#include "fit/residuals.hpp"

namespace trifid {
namespace {

constexpr double usual_error = 0.03; // of a model, over its tolerance
constexpr double slit_step = 0.01;   // of its width

} // namespace

FitResiduals::FitResiduals(std::span<const FitSpectrum> spectra, const FitOptions &options, const FitUnknowns &unknowns)
    : units(unknowns.all.size(), 1), spectra_(spectra), options_(options), unknowns_(unknowns),
      is_transmittance_(spectra[0].windows[0].model->options().quantity == TRIFID_QUANTITY_TRANSMITTANCE)
{
}

/// An etalon multiplies a transmittance, and adds to the rest.
bool FitResiduals::is_gain(std::size_t term) const
{
    return std::cmp_less(term, options_.gain_terms) ||
           (is_transmittance_ && std::cmp_greater_equal(term, options_.gain_terms + options_.baseline_terms));
}

void FitResiduals::find_terms(const Computed &computed, std::size_t point, std::span<double> terms) const
{
    const std::vector<double> &points = computed.window.points();
    const double place =
        (2 * points[point] - points.front() - points.back()) / std::abs(points.back() - points.front());
    auto term = terms.begin();
    for (const int count : {options_.gain_terms, options_.baseline_terms})
        for (int k = 0; k < count; k++, term++) *term = k == 0 ? 1 : k == 1 ? place : 2 * place * term[-1] - term[-2];
    for (const double period : computed.state.periods) {
        const double phase = 2 * std::numbers::pi * (points[point] - computed.state.calibration.centre) / period;
        *term++ = std::cos(phase);
        *term++ = std::sin(phase);
    }
}

void FitResiduals::add_window(const Computed &computed, std::span<const double> values, Linearised &made)
{
    const FitWindow &window = computed.window;
    const FitUnknowns::Places &own = computed.places;
    const ModelOptions &model = window.model->options();
    std::vector<double> terms(unknowns_.terms_a_window()), per_unit;
    std::vector<std::size_t> places = own.variables;
    for (const Variable &variable : options_.variables)
        per_unit.push_back(variable.kind == Variable::line ? 1 / model.line_variables[variable.gas].size : 1);
    for (const std::optional<std::size_t> &place : {own.shift, own.stretch, own.slit})
        if (place) places.push_back(*place);
    places.insert(places.end(), own.periods.begin(), own.periods.end());
    for (std::size_t k = 0; k < terms.size(); k++) places.push_back(computed.first_term + k);
    const std::span<const double> sizes = values.subspan(computed.first_term, terms.size());
    const double *unit = units.data() + computed.first_term;
    const std::size_t count = window.data.size(), first_etalon = terms.size() - 2 * options_.etalons.size();
    columns_.resize(count * (places.size() + 1));
    for (std::size_t point = 0; point < count; point++) {
        const double value = computed.model.values(0)[point], place = window.points()[point],
                     from_centre = place - computed.state.calibration.centre,
                     weight = window.errors.empty() ? 1 : 1 / window.errors[point];
        if (!terms.empty()) find_terms(computed, point, terms);
        double gain = options_.gain_terms > 0 ? 0 : 1, baseline = 0;
        for (std::size_t k = 0; k < terms.size(); k++) (is_gain(k) ? gain : baseline) += sizes[k] * unit[k] * terms[k];
        double *column = &columns_[point];
        const auto put = [&](double slope) { *std::exchange(column, column + count) = weight * slope; };
        for (std::size_t k = 0; k < per_unit.size(); k++)
            put(gain * per_unit[k] * computed.model.derivative(0, k)[point]);
        if (own.shift || own.stretch) {
            const double by_shift =
                gain * computed.model.derivative(0, per_unit.size())[point] /
                (model.axis == TRIFID_AXIS_CM1 ? 1 : -axis_slope(wavenumber_of(place, model.axis), model.axis));
            if (own.shift) put(by_shift);
            if (own.stretch) put(by_shift * from_centre);
        }
        if (own.slit) put(gain * computed.by_width[point]);
        for (std::size_t k = 0, at = first_etalon; k < own.periods.size(); k++, at += 2)
            put((is_transmittance_ ? value : 1) * unit[at] * (sizes[at] * terms[at + 1] - sizes[at + 1] * terms[at]) *
                2 * std::numbers::pi * from_centre / std::pow(computed.state.periods[k], 2));
        for (std::size_t k = 0; k < terms.size(); k++) put(unit[k] * terms[k] * (is_gain(k) ? value : 1));
        *column = weight * (window.data[point] - gain * value - baseline);
        const double likely =
            usual_error * model.engine.tolerance * weight * gain * (is_transmittance_ ? 1 - value : value);
        made.noise += likely * likely;
    }
    made.add(places, columns_);
}

/// The slope along the slit's width is a difference, which only steers the fit and sizes its uncertainty.
Linearised FitResiduals::at(std::span<const double> values, const Progress &progress, Warnings &warnings)
{
    Linearised made(values.size());
    for (std::size_t k = 0; k < spectra_.size(); k++) {
        const FitUnknowns::Places &places = unknowns_.places[k];
        const FitUnknowns::State state = unknowns_.state_of(k, values);
        const std::vector<FitWindow> &windows = spectra_[k].windows;
        std::vector<Variable> variables = options_.variables;
        if (places.shift || places.stretch) variables.push_back({Variable::drift});
        const std::vector<Sight> slopes = state.parameters.bind(variables);
        windows[0].model->check(state.sight, variables);
        for (std::size_t at = 0; at < windows.size(); at++) {
            const auto compute = [&](std::span<const Variable> along, const Calibration &calibration) {
                Spectrum spectrum = windows[at].model->compute(
                    {&state.sight, 1}, {along, false, calibration, 0, nullptr, state.line_values},
                    progress.share(k, spectra_.size()).share(at, windows.size()).part(along.empty() ? 1 : 0, 1),
                    warnings);
                add_run(report, spectrum.report);
                return spectrum;
            };
            Calibration calibration = state.calibration;
            const Spectrum model = compute(variables, calibration);
            std::vector<double> by_width(places.slit ? model.axis->size() : 0);
            if (places.slit) {
                const double step = slit_step * calibration.slit_width;
                calibration.slit_width += step;
                std::ranges::transform(compute({}, calibration).values(0), model.values(0), by_width.begin(),
                                       [&](double wider, double own) { return (wider - own) / step; });
            }
            if (is_first_ && options_.gain_terms > 0) {
                const double ratio = std::sqrt(sum_of_squares(windows[at].data) / sum_of_squares(model.values(0)));
                for (std::size_t term = 0; term < unknowns_.terms_a_window(); term++)
                    if (is_gain(term) && std::isnormal(ratio)) units[places.first_terms[at] + term] = ratio;
            }
            add_window({windows[at], places, state, places.first_terms[at], model, by_width}, values, made);
        }
    }
    is_first_ = false;
    return made;
}

} // namespace trifid
