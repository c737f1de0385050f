// The names, units and notes that go with a model's results.
#include "spectrum/labels.hpp"

#include "runtime/text.hpp"
#include "spectrum/continua/continuum.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_layers_noted = 200;

PlotPanel panel_of_values(const ModelOptions &options, std::size_t curves)
{
    const Label labels[] = {{"Absorption coefficient", "cm⁻¹"},
                            {"Cross-section", "cm²"},
                            {"Optical depth", ""},
                            {"Transmittance", ""},
                            {"Emissivity", ""},
                            {"Radiance", "W cm⁻² sr⁻¹ per " + shown_unit(unit_of(options.axis))},
                            {"Absorbance", ""},
                            {"Transit depth", ""}};
    PlotPanel panel = {labels[options.quantity].name, labels[options.quantity].unit};
    panel.includes_zero = !options.is_transit() && options.quantity != TRIFID_QUANTITY_TRANSMITTANCE;
    for (std::size_t k = 0; k < curves; k++) panel.series.push_back({k + 1});
    return panel;
}

/// Each variable's derivatives have a panel, which those of its single layers, such as T@1 and T@2, share.
void plot_derivative(Table &table, const std::string &variable, const std::string &legend)
{
    const std::size_t layer = variable.find('@');
    const std::string name = text("∂/∂", variable.substr(0, layer), layer == std::string::npos ? "" : " by layer");
    std::vector<PlotPanel> &panels = table.plot.panels;
    auto panel = std::ranges::find(panels, name, &PlotPanel::name);
    if (panel == panels.end()) panel = panels.insert(panel, {name, shown_unit(table.columns.back().unit)});
    panel->series.push_back({table.columns.size() - 1, Mark::line, layer == std::string::npos ? "" : legend});
}

std::string layer_text(const Layer &layer, const ModelOptions &options)
{
    std::string words = text("T = ", number_text(layer.kinetic(), 8), " K");
    if (layer.vibrational != 0) words += text(", Tvib = ", number_text(layer.vibrational, 8), " K");
    for (int mode = 1; const double kelvin : {layer.symmetric, layer.bending, layer.asymmetric})
        if (const int number = mode++; kelvin != 0)
            words += text(", Tvib", number, " = ", number_text(kelvin, 8), " K");
    if (layer.is_treanor) words += " by Treanor's law";
    if (layer.rotational != 0) words += text(", Trot = ", number_text(layer.rotational, 8), " K");
    if (!layer.populations.empty()) words += text(", ", layer.populations.size(), " populations given");
    words += text(", p = ", number_text(layer.pressure, 8), " atm");
    for (std::size_t gas = 0; gas < layer.fractions.size(); gas++)
        words += text(", ", options.gases.empty() ? "x" : printable(options.gases[gas]), " = ",
                      number_text(DualLayer(layer, nullptr).fractions[gas].value, 8));
    return options.quantity >= TRIFID_QUANTITY_OPTICAL_DEPTH && !options.is_transit()
               ? text(words, ", L = ", number_text(layer.length, 8), " cm")
               : words;
}

std::string slit_text(const SlitOptions &slit)
{
    const char *const shapes[] = {"none", "Gaussian", "triangular", "trapezoidal",
                                  "sinc", "measured", "Lorentzian", "Voigt"};
    const char *unit = slit.unit == TRIFID_SLIT_CM1 ? " cm-1" : " nm";
    if (slit.shape == TRIFID_SLIT_MEASURED) return text("measured, at ", slit.places.size(), " places in", unit);
    const auto width = [&](double value) {
        return slit.unit == TRIFID_SLIT_RESOLVING_POWER ? text("R = ", value) : text(value, unit);
    };
    if (slit.shape == TRIFID_SLIT_VOIGT)
        return text("Voigt, of a Gaussian of FWHM ", width(slit.width), " and a Lorentzian of ", width(slit.top));
    return text(shapes[slit.shape], ", FWHM ", width(slit.width),
                slit.shape == TRIFID_SLIT_TRAPEZOIDAL ? ", top " + width(slit.top) : "");
}

std::vector<TableNote> notes_of(const ModelOptions &options, const Spectrum &spectrum, std::span<const Sight> sights)
{
    const std::string spacing = spectrum.step > 0             ? text("step ", spectrum.step)
                                : options.resolving_power > 0 ? text("resolving power ", options.resolving_power)
                                                              : text(spectrum.axis->size(), " points given");
    std::vector<TableNote> notes = {
        {"grid",
         text(spectrum.axis->front(), " to ", spectrum.axis->back(), " ", unit_of(options.axis), ", ", spacing)},
        {"sampling", options.engine.sampling == TRIFID_SAMPLING_POINT ? "point" : "average"},
        {"tolerance", text(options.engine.tolerance)}};
    if (options.slit.shape != TRIFID_SLIT_NONE) notes.push_back({"slit", slit_text(options.slit)});
    if (std::isfinite(options.engine.wing_cut))
        notes.push_back({"wings", text("cut at ", options.engine.wing_cut, " cm-1")});
    if (options.background > 0) notes.push_back({"behind", text("a black body at ", options.background, " K")});
    std::size_t noted = 0;
    for (const Sight &sight : sights)
        for (std::size_t k = 0; sight.size() > 1 && k < sight.size() && noted++ < most_layers_noted; k++)
            notes.push_back({"layer", text(k + 1, " of ", sight.size(), ": ", layer_text(sight[k], options))});
    return notes;
}

} // namespace

std::string as_column_name(std::string words)
{
    std::ranges::replace_if(
        words, [](char letter) { return !is_digit(letter) && !is_letter(letter); }, '_');
    return words;
}

Label label_of(const Variable &variable, const ModelOptions &options)
{
    const Label labels[] = {{"T", "K"},
                            {"p", "atm"},
                            {"x", ""},
                            {"L", "cm"},
                            {"Tvib", "K"},
                            {"Trot", "K"},
                            {"Tvib1", "K"},
                            {"Tvib2", "K"},
                            {"Tvib3", "K"},
                            {"shift", unit_of(options.axis)},
                            {variable.name, variable.unit},
                            {"radius", "cm"},
                            {"gravity", "cm.s-2"},
                            {"cloud", "atm"},
                            {variable.name, variable.unit}};
    Label label = labels[variable.kind];
    if (variable.kind == Variable::fraction && !options.gases.empty())
        label.name += "_" + printable(options.gases[variable.gas]);
    if (variable.layer >= 0) label.name += text("@", variable.layer + 1);
    return label;
}

Label label_of_quantity(const ModelOptions &options)
{
    const Label labels[] = {
        {"k", "cm-1"},
        {"cross_section", "cm2"},
        {"optical_depth", ""},
        {"transmittance", ""},
        {"emissivity", ""},
        {"radiance", text("W.cm-2.sr-1.", options.axis == TRIFID_AXIS_CM1 ? "cm" : text(unit_of(options.axis), "-1"))},
        {"absorbance", ""},
        {"transit_depth", ""}};
    return labels[options.quantity];
}

Table heading_of(const SpectrumEngine &model, const Spectrum &spectrum, std::span<const Sight> sights,
                 std::span<const Variable> variables)
{
    const ModelOptions &options = model.options();
    Table table;
    table.notes = notes_of(options, spectrum, sights);
    std::vector<std::string> molecules;
    for (const Component &component : model.components()) {
        component.absorber.describe(table);
        if (component.split && component.absorber.lines.catalogue().collisions)
            table.notes.push_back({"profiles", component.split->summary()});
        for (const std::string &formula : component.absorber.lines.catalogue().molecules())
            if (std::ranges::count(molecules, formula) == 0) molecules.push_back(formula);
    }
    for (const auto &part : options.continua) {
        table.notes.push_back(
            {"continuum", part->files.empty() ? part->name : text(part->name, ", from ", joined(part->files, ", "))});
        for (const std::string &note : part->notes) table.notes.push_back({"continuum", note});
        table.inputs.insert(table.inputs.end(), part->files.begin(), part->files.end());
        if (model.components().empty()) molecules.push_back(part->name);
    }
    Plot &plot = table.plot;
    plot.title = molecules.empty() ? "No lines" : joined(molecules, ", ");
    if (!model.components().empty() && options.gases.empty())
        plot.title += " in " + printable(model.components()[0].absorber.lines.catalogue().broadeners[0]);
    const bool is_wavenumber = options.axis == TRIFID_AXIS_CM1, in_air = is_in_air(options.axis);
    plot.axis_name = is_wavenumber ? "Wavenumber" : in_air ? "Wavelength in air" : "Wavelength in vacuum";
    plot.axis_unit = shown_unit(unit_of(options.axis));
    plot.panels = {panel_of_values(options, sights.size())};
    table.columns = {{is_wavenumber ? "wavenumber"
                      : in_air      ? "air_wavelength"
                                    : "wavelength",
                      unit_of(options.axis), in_air ? "in air" : "in vacuum"}};
    const Label quantity = label_of_quantity(options);
    const auto name = [&](std::size_t k) { return sights.size() == 1 ? quantity.name : text(quantity.name, k + 1); };
    for (std::size_t k = 0; k < sights.size(); k++)
        table.columns.push_back(
            {name(k), quantity.unit,
             sights[k].size() == 1 ? layer_text(sights[k][0], options) : text(sights[k].size(), " layers")});
    for (std::size_t k = 0; k < sights.size(); k++)
        for (const Variable &variable : variables) {
            const Label along = label_of(variable, options);
            const std::string unit = along.unit.empty()
                                         ? quantity.unit
                                         : text(quantity.unit, quantity.unit.empty() ? "" : ".",
                                                variable.kind == Variable::gravity ? "s2.cm" : along.unit, "-1");
            table.columns.push_back({text("d", name(k), "_d", as_column_name(along.name)), unit,
                                     text("the derivative along ", along.name)});
            plot_derivative(table, along.name, sights.size() == 1 ? along.name : text(along.name, " of ", name(k)));
        }
    return table;
}

} // namespace trifid
