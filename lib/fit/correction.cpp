// Divides a measured spectrum by the transmittance that was fitted to it.
#include "fit/correction.hpp"

#include "runtime/text.hpp"

namespace trifid {

Spectrum corrected(SpectrumEngine &model, const Fit &fit, std::span<const double> data, std::span<const double> errors,
                   const std::string &unit, const Progress &progress, Warnings &warnings)
{
    constexpr double least_light = 0.05; // below which the model's own errors would rule
    const Spectrum sky = model.compute(
        {&fit.sight, 1}, {.calibration = fit.calibration, .line_values = fit.line_values}, progress, warnings);
    Spectrum made(sky.axis, 3);
    for (std::size_t at = 0; at < data.size(); at++) {
        const double light = made.values(2)[at] = sky.values(0)[at], gain = light >= least_light ? 1 / light : NAN;
        made.values(0)[at] = gain * data[at];
        made.values(1)[at] = gain * (errors.empty() ? fit.residual_rms : errors[at]);
    }
    made.report = sky.report;
    made.is_relative = false;
    Table &table = made.heading = fit.spectrum.heading;
    table.columns = {
        table.columns[0],
        {"corrected", unit, text("the data over the transmittance, or NaN where that is under ", least_light)},
        {"error", unit, "one standard deviation"},
        {"transmittance", "", "fitted"}};
    table.plot.values.clear();
    table.plot.panels = {{"Flux", unit, {{1, Mark::line, "corrected for the atmosphere"}}},
                         {"Transmittance", "", {{3}}, true, true}};
    return made;
}

} // namespace trifid
