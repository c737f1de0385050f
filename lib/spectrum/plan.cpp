// Keeps a line list on a device, and computes its spectra at any conditions in the precision that each needs.
#include "spectrum/plan.hpp"

#include <cmath>

#include "runtime/host_memory.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

/// The axis and the result on the host; on the device, the grid in two parts and the values, at worst in double.
double most_points(const DeviceInfo &device, std::size_t conditions)
{
    constexpr double on_device = 3 * sizeof(double);
    const double on_host =
        sizeof(double) * (2 + static_cast<double>(conditions)) + (device.kind == DeviceKind::cpu ? on_device : 0);
    return std::min(host_memory_bytes() / on_host, static_cast<double>(device.memory_bytes) / on_device);
}

void describe_inputs(const Absorber &absorber, Spectrum &spectrum)
{
    for (const std::string &source : absorber.list->sources()) spectrum.inputs.push_back({"lines", source});
    std::vector<std::string> molecules;
    for (const auto &[species, count] : absorber.list->tally().species) {
        if (molecules.empty() || molecules.back() != count.isotopologue->formula)
            molecules.emplace_back(count.isotopologue->formula);
        spectrum.inputs.push_back(
            {"species",
             text(species_name(*count.isotopologue), ": ", count.line_count, " lines, ", count.wavenumber_min_cm1,
                  " to ", count.wavenumber_max_cm1, " cm-1, Q from ", absorber.partitions.at(species)->source())});
    }
    spectrum.molecules = joined(molecules, ", ");
}

} // namespace

SpectrumPlan::SpectrumPlan(std::shared_ptr<Device> device, Absorber absorber, const SpectrumOptions &options)
    : device_(std::move(device)), absorber_(std::move(absorber)), options_(options)
{
    check(options_);
    Warnings left_for_run;
    if (options_.step > 0) make_grid(options_, options_.step, most_points(device_->info(), 1), left_for_run);
}

SpectrumPlan::~SpectrumPlan()
{
    const auto lock = device_->lock();
    float32_.reset();
    float64_.reset();
    lines_.reset();
}

/// The first run uploads the lines, so that its report counts the transfer.
template <class Types> Pipeline<Types> &SpectrumPlan::pipeline(std::optional<Pipeline<Types>> &slot, Stopwatch &watch)
{
    if (slot) return *slot;
    watch.upload();
    if (!lines_)
        lines_ = device_->resident<DeviceLines>(
            absorber_.list.get(), [&] { return std::make_shared<DeviceLines>(*device_, absorber_.list); });
    watch.stage("allocate");
    return slot.emplace(*device_, *lines_);
}

/// Before any work, so that a bad last condition does not waste the others.
void SpectrumPlan::check_all(std::span<const Conditions> conditions) const
{
    for (const Conditions &gas : conditions) {
        check(gas);
        for (const auto &[species, table] : absorber_.partitions)
            static_cast<void>(table->at(gas.temperature, species_name(absorber_.list->facts_of(species))));
    }
}

double SpectrumPlan::choose_step(std::span<const Conditions> conditions, Stopwatch &watch)
{
    if (options_.step > 0) return options_.step;
    double narrowest = HUGE_VAL;
    if (absorber_.list->size() > 0)
        for (const Conditions &gas : conditions) {
            const LineOutline &outline =
                options_.tolerance < tightest_float_tolerance && device_->info().has_float64
                    ? pipeline(float64_, watch).lines().evaluate(gas, absorber_.partitions, watch)
                    : pipeline(float32_, watch).lines().evaluate(gas, absorber_.partitions, watch);
            narrowest = std::min(narrowest, outline.narrowest_hwhm(options_.low, options_.high));
        }
    return default_step(options_, narrowest);
}

void SpectrumPlan::compute(const Request &request, std::span<double> out)
{
    if (absorber_.list->size() == 0) {
        std::ranges::fill(out, 0);
        return;
    }
    if (options_.tolerance >= tightest_float_tolerance && pipeline(float32_, request.watch).run(request, out)) return;
    if (!device_->info().has_float64)
        throw Error(TRIFID_ERROR_DEVICE,
                    text("keeping a tolerance of ", options_.tolerance, " here takes double precision, which ",
                         device_->id(), " lacks; choose another device"));
    if (!pipeline(float64_, request.watch).run(request, out))
        throw Error(TRIFID_ERROR_DEVICE,
                    text("the spectrum at ", request.conditions.temperature, " K is not finite on ", device_->id(),
                         "; try another device, and report this with the input"));
}

Spectrum SpectrumPlan::allocate(const Grid &grid, std::span<const Conditions> conditions)
{
    const auto points = static_cast<std::size_t>(grid.count);
    if (!axis_ || axis_grid_ != grid) {
        auto axis = std::make_shared<std::vector<double>>(points);
        for (std::size_t at = 0; at < points; at++) (*axis)[at] = grid.at(static_cast<std::int64_t>(at));
        axis_ = std::move(axis);
        axis_grid_ = grid;
    }
    Spectrum spectrum{options_, {conditions.begin(), conditions.end()},
                      axis_,    std::make_unique_for_overwrite<double[]>(points * conditions.size()),
                      {},       {},
                      {}};
    spectrum.options.step = grid.step;
    describe_inputs(absorber_, spectrum);
    return spectrum;
}

Spectrum SpectrumPlan::run(std::span<const Conditions> conditions, const Progress &progress, Warnings &warnings)
{
    check_all(conditions);
    const auto lock = device_->lock();
    Stopwatch watch(*device_);
    const Grid grid =
        make_grid(options_, choose_step(conditions, watch), most_points(device_->info(), conditions.size()), warnings);
    watch.stage("allocate");
    Spectrum spectrum = allocate(grid, conditions);
    for (std::size_t k = 0; k < conditions.size(); k++) {
        const Progress part = progress.share(k, conditions.size());
        compute({options_, absorber_.partitions, grid, conditions[k], watch, part, warnings}, spectrum.values(k));
    }
    progress.report(1);
    spectrum.report = watch.finish();
    return spectrum;
}

double estimate_cpu_seconds(const LineList &list, const SpectrumOptions &options, std::size_t conditions)
{
    constexpr double per_line = 10e-9, per_point = 30e-9, per_profile = 0.5e-9, typical_step = 0.002;
    const double lines = static_cast<double>(list.size()),
                 points = (options.high - options.low) / (options.step > 0 ? options.step : typical_step);
    const double one =
        options.method == TRIFID_METHOD_DIRECT ? per_profile * lines * points : per_line * lines + per_point * points;
    return one * static_cast<double>(conditions) * (options.tolerance < tightest_float_tolerance ? 3 : 1);
}

} // namespace trifid
