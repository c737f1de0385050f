// Carries out a request for a fit: of one spectrum, of several together, or of many scans apart.
#include "fit/correction.hpp"
#include "fit/scans.hpp"
#include "request/calculation.hpp"
#include "request/fit_settings.hpp"

namespace trifid {
namespace {

constexpr double usual_iterations = 10;

/// Each window has an engine, so that nothing between them is computed. They serve again while the points stay.
class WindowEngines {
public:
    WindowEngines(std::shared_ptr<Device> device, std::span<const Absorber> lists, ModelOptions options)
        : device_(std::move(device)), lists_(lists), options_(std::move(options))
    {
    }

    SpectrumEngine &at(std::size_t number, std::span<const double> points, Warnings &warnings)
    {
        engines_.resize(std::max(engines_.size(), number + 1));
        std::unique_ptr<SpectrumEngine> &engine = engines_[number];
        if (engine && std::ranges::equal(engine->options().points, points)) return *engine;
        engine.reset();
        options_.points.assign(points.begin(), points.end());
        return *(engine = std::make_unique<SpectrumEngine>(device_, lists_, options_, warnings));
    }

private:
    std::shared_ptr<Device> device_;
    std::span<const Absorber> lists_;
    ModelOptions options_;
    std::vector<std::unique_ptr<SpectrumEngine>> engines_;
};

/// `first` is the number of the first of them, among the scene's lines of sight if it has several.
Fit fit_together(std::span<const Measurement> measurements, std::size_t first, const Scene &scene,
                 const FitOptions &options, WindowEngines &engines, const Progress &progress, Warnings &warnings)
{
    std::vector<FitSpectrum> spectra;
    std::size_t engines_used = 0;
    for (const Measurement &measurement : measurements) {
        const Curve &data = measurement.data;
        if (!data.failure.empty()) throw Error(TRIFID_ERROR_FORMAT, data.failure);
        const std::size_t sight = (first + spectra.size()) % scene.sights.size();
        FitSpectrum &spectrum = spectra.emplace_back(FitSpectrum{{}, scene.sights[sight], scene.parameters_of(sight)});
        for (std::size_t begin = 0; const std::size_t end : measurement.window_ends) {
            const auto part = [&](std::span<const double> all) {
                return all.empty() ? all : all.first(end).subspan(begin);
            };
            spectrum.windows.push_back(
                {&engines.at(engines_used++, part(data.places), warnings), part(data.values), part(data.errors)});
            begin = end;
        }
    }
    Fit made = fit(spectra, options, progress, warnings);
    std::ranges::copy(scene.notes, std::back_inserter(made.spectrum.heading.notes));
    if (const std::optional<Curve> &all = measurements[0].whole; all && measurements.size() == 1)
        made.corrected = corrected(engines.at(engines_used, all->places, warnings), made, all->values, all->errors,
                                   printable(all->flux_unit), progress.part(1, 1), warnings);
    return made;
}

} // namespace

Fit Calculation::fit(Settings &settings, Warnings &warnings)
{
    const FitSettings wanted(settings, instrument_);
    Job job = read_job(settings, "free", warnings);
    const std::vector<Measurement> &measurements = instrument_.measurements;
    if (job.scene.sights.size() != 1 && job.scene.sights.size() != measurements.size())
        refuse_argument(text("a fit starts from one set of conditions, or one for each spectrum, and there are ",
                             job.scene.sights.size(), " for ", measurements.size(), "; give one value for each"));
    const FitOptions options = wanted.options(settings, job.variables, [&](std::string_view setting, const auto &word) {
        return variables_in(job, settings, setting, word);
    });
    if (!options.shared.empty() && measurements.size() == 1)
        settings.refuse("shared", text("is for several spectra; with one, use ", settings.spelled("free")));
    const std::shared_ptr<Device> &device = device_for(job, usual_iterations, warnings);
    ModelOptions model = options_for(job);
    Fit made;
    if (options.shared.empty() && instrument_.has_scans) {
        model.is_part = !device->partners().empty();
        std::vector<std::string> sources(measurements.size());
        std::ranges::transform(measurements, sources.begin(), [](const Measurement &one) { return one.data.source; });
        std::size_t lines = 0;
        for (const Absorber &list : job.loaded.lists) lines += list.lines.catalogue().line_count();
        const auto fitter_on = [&](const std::shared_ptr<Device> &own) -> ScanFitter {
            return [&, engines = std::make_shared<WindowEngines>(own, job.loaded.lists, model)](
                       std::size_t scan, const Progress &progress, Warnings &notes) {
                return fit_together({&measurements[scan], 1}, scan, job.scene, options, *engines, progress, notes);
            };
        };
        made = fit_scans(device, sources, lines, fitter_on, progress_.named("fitting"), warnings);
    } else {
        WindowEngines engines(device, job.loaded.lists, model);
        made = fit_together(measurements, 0, job.scene, options, engines, progress_.named("fitting"), warnings);
    }
    const auto guard_inputs = [files = std::make_shared<const std::vector<std::string>>(files_)](Fit &one) {
        one.spectrum.heading.more_inputs = files;
        if (one.corrected) one.corrected->heading.more_inputs = files;
    };
    guard_inputs(made);
    std::ranges::for_each(made.scans, guard_inputs);
    return made;
}

} // namespace trifid
