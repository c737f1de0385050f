// A finished spectrum, and its form as a table.
#include "config.h"

#include "spectrum/spectrum.hpp"

#include "runtime/text.hpp"

namespace trifid {

Table as_table(const Spectrum &spectrum)
{
    const Report &report = spectrum.report;
    const SpectrumOptions &options = spectrum.options;
    Table table;
    table.title = spectrum.molecules.empty() ? "No lines" : spectrum.molecules + " in air";
    table.axis_label = "Wavenumber (cm⁻¹)";
    table.value_label = "Absorption coefficient (cm⁻¹)";
    table.notes = {{"program", "trifid " PACKAGE_VERSION},
                   {"device", text(report.device, " (", report.device_name, ")")},
                   {"method", report.methods.empty()
                                  ? "none"
                                  : text(joined(report.methods, "+"), ", ", joined(report.precisions, "+"))},
                   {"grid", text(options.low, " to ", spectrum.axis->back(), " cm-1, step ", options.step)},
                   {"sampling", options.sampling == TRIFID_SAMPLING_POINT ? "point" : "average"},
                   {"tolerance", text(options.tolerance)}};
    table.notes.insert(table.notes.end(), spectrum.inputs.begin(), spectrum.inputs.end());
    table.columns = {{"wavenumber", "cm-1", "in vacuum", *spectrum.axis}};
    for (std::size_t k = 0; k < spectrum.conditions.size(); k++) {
        const Conditions &gas = spectrum.conditions[k];
        table.columns.push_back(
            {spectrum.conditions.size() == 1 ? "k" : text("k", k + 1), "cm-1",
             text("T = ", gas.temperature, " K, p = ", gas.pressure, " atm, x = ", gas.mole_fraction),
             spectrum.values(k)});
    }
    return table;
}

} // namespace trifid
