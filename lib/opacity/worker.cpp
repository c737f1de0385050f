// Computes a grid's parts on one device. A part's values do not depend on which parts came before it.
#include "opacity/worker.hpp"

#include "opacity/k_distribution.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr double least_cross_section = 1e-60; // readers interpolate a table's logarithm

ModelOptions options_for(const GridAxes &axes, double low, double high, double step)
{
    ModelOptions options = {.quantity = TRIFID_QUANTITY_CROSS_SECTION,
                            .axis = TRIFID_AXIS_CM1,
                            .engine = axes.sums,
                            .resolving_power = axes.resolving_power,
                            .gases = axes.gases,
                            .is_part = true};
    std::tie(options.engine.low, options.engine.high, options.engine.step) = std::tie(low, high, step);
    return options;
}

/// With a whole number of steps that reaches the last edge.
ModelOptions covering(const GridAxes &axes, double low, double high, double step)
{
    return options_for(axes, low, step > 0 ? low + step * std::ceil((high - low) / step) : high, step);
}

ModelOptions options_for(const GridLayout &layout, const Band &band)
{
    const GridAxes &axes = layout.axes();
    const double low = layout.wavenumber(band.first),
                 margin = axes.resolving_power > 0 ? 1 + 0.01 / axes.resolving_power : 1;
    if (axes.is_k_table()) return covering(axes, low, layout.wavenumber(band.first + band.count), axes.sums.step);
    return options_for(axes, low, layout.wavenumber(band.first + band.count - 1) * margin, axes.sums.step);
}

std::string_view as_stored(std::span<double> values)
{
    for (double &value : values) value = std::max(value, least_cross_section);
    return {reinterpret_cast<const char *>(values.data()), values.size_bytes()};
}

} // namespace

double settle_step(const GridAxes &axes, const Absorber &lines, const std::shared_ptr<Device> &device)
{
    Warnings left_for_parts;
    SpectrumEngine engine(device, {&lines, 1}, options_for(axes, axes.sums.low, axes.sums.high, 0), left_for_parts);
    const Sight thinnest[] = {axes.sight(0), axes.sight(axes.temperatures.size() - 1)};
    for (const Sight &corner : {thinnest[0], axes.sight(axes.condition_count() - 1)}) engine.check(corner, {});
    if (axes.sums.step > 0 || axes.resolving_power > 0 || axes.is_k_table()) return axes.sums.step;
    return engine.step_for(thinnest);
}

std::vector<std::size_t> groups_of(const GridLayout &layout, std::size_t band, const Absorber &lines)
{
    const GridAxes &axes = layout.axes();
    if (!axes.may_prepare) return std::vector<std::size_t>(axes.condition_count());
    std::vector<Sight> sights(axes.condition_count());
    for (std::size_t k = 0; k < sights.size(); k++) sights[k] = axes.sight(k);
    Warnings left_for_parts;
    return SpectrumEngine(open_host(), {&lines, 1}, options_for(layout, layout.bands()[band]), left_for_parts)
        .groups(sights);
}

Spectrum GridWorker::spectrum(BandEngine &band, const ModelOptions &options, std::size_t condition,
                              const Progress &progress, Warnings &warnings)
{
    if (!band.engine) band.engine = std::make_unique<SpectrumEngine>(device_, std::span(&lines_, 1), options, warnings);
    if (const std::size_t group = groups_[condition]; group != 0 && group != band.group) {
        std::vector<Sight> members;
        for (std::size_t k = 0; k < groups_.size(); k++)
            if (groups_[k] == group) members.push_back(layout_.axes().sight(k));
        Warnings not_asked_for;
        band.group = 0;
        band.engine->prepare(members, progress.part(0, 0), not_asked_for);
        band.group = group;
    }
    const Sight sight = layout_.axes().sight(condition);
    Spectrum found = band.engine->compute({&sight, 1}, {}, progress.part(0, 0), warnings);
    add_run(report_, found.report);
    return found;
}

void GridWorker::compute(std::int64_t part, const Sink &sink, const Progress &progress, Warnings &warnings)
{
    require(part >= 0 && part < layout_.part_count(), "the grid has no such part; give one that its opening named");
    const GridAxes &axes = layout_.axes();
    const Band band = layout_.bands()[layout_.band_of(part)];
    if (band_ != layout_.band_of(part)) {
        usual_ = {}, finer_ = {};
        groups_ = groups_of(layout_, layout_.band_of(part), lines_);
        band_ = layout_.band_of(part);
    }
    Warnings own;
    Spectrum found = spectrum(usual_, options_for(layout_, band), layout_.condition_of(part), progress, own);
    for (const std::string &warning : own.messages())
        if (warned_.add(warning) && !(axes.is_k_table() && warning.find("grid points") != std::string::npos))
            warnings.add(warning);
    if (!axes.is_k_table()) return sink(as_stored(found.values(0)));
    const std::span edges = std::span(axes.edges).subspan(band.first, band.count + 1);
    double coarsest = HUGE_VAL;
    for (std::size_t k = 1; k < edges.size(); k++)
        coarsest = std::min(coarsest, (edges[k] - edges[k - 1]) / points_in_a_bin);
    if (axes.sums.step == 0 && found.step > coarsest)
        found = spectrum(finer_, covering(axes, edges.front(), edges.back(), coarsest), layout_.condition_of(part),
                         progress, own);
    std::vector<double> table = k_coefficients(*found.axis, found.values(0), edges, axes.shares, least_cross_section);
    sink(as_stored(table));
}

} // namespace trifid
