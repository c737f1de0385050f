// A finished spectrum, and its form as a table.

#include "spectrum/spectrum.hpp"

#include "runtime/text.hpp"
#include "runtime/version.hpp"

namespace trifid {

Spectrum::Spectrum(std::shared_ptr<const std::vector<double>> its_axis, std::size_t condition_count,
                   std::size_t derivative_count)
    : axis(std::move(its_axis)), conditions(condition_count), derivatives(derivative_count),
      storage(std::make_unique_for_overwrite<double[]>(axis->size() * columns()))
{
}

Table as_table(const Spectrum &spectrum)
{
    const Report &report = spectrum.report;
    Table table = spectrum.heading;
    table.inputs = table.all_inputs();
    table.notes.insert(
        table.notes.begin(),
        {{"program", std::string("trifid ") + library_version},
         {"device", text(report.device, " (", report.device_name, ")")},
         {"method",
          report.methods.empty() ? "none" : text(joined(report.methods, "+"), ", ", joined(report.precisions, "+"))}});
    table.columns[0].values = *spectrum.axis;
    for (std::size_t column = 0; column < spectrum.columns(); column++)
        table.columns[column + 1].values = spectrum.values(column);
    return table;
}

} // namespace trifid
