// C entry points for <trifid/model.h>.
#include "api/boundary.hpp"
#include "api/handles.hpp"
#include "fit/fit.hpp"

using namespace trifid;
using namespace trifid::api;

struct trifid_model {
    trifid_model(std::shared_ptr<Device> device, std::span<const Absorber> lists, ModelOptions options,
                 Progress callback, Warnings &warnings)
        : model(std::move(device), lists, std::move(options), warnings), progress(callback)
    {
    }
    SpectrumEngine model;
    Progress progress;
};

trifid_fit::trifid_fit(Fit result)
    : fit(std::move(result)),
      spectrum(std::move(fit.spectrum)), summary{fit.failure.empty() ? 1 : 0, fit.failure.c_str(),   fit.iterations,
                                                 fit.estimates.size(),        fit.covariance.data(), fit.residual_rms,
                                                 fit.reduced_chi_square,      fit.source.c_str()}
{
    for (Fit &scan : fit.scans) scans.push_back(std::make_unique<trifid_fit>(std::move(scan)));
    if (fit.corrected) corrected.emplace(std::move(*fit.corrected));
    for (const Fit::Estimate &one : fit.estimates)
        parameters.push_back({one.label.name.c_str(), one.label.unit.c_str(), one.value, one.uncertainty,
                              one.is_at_bound ? 1 : 0, one.is_degenerate ? 1 : 0});
}

namespace {

constexpr trifid_model_options default_model_options = [] {
    trifid_model_options options{};
    options.tolerance = 1e-3;
    return options;
}();
constexpr trifid_layer default_layer = {0, 296, 1, 1, nullptr, 0, 0, nullptr, 0};
constexpr trifid_fit_options default_fit_options = {0, nullptr, nullptr, nullptr, 0, nullptr, nullptr, 0, 0, 0, 100};
constexpr double most_layers_in_all = 1e7;

template <class Element> std::vector<Element> copied(const Element *first, std::size_t count, const char *name)
{
    const std::span elements = elements_at(first, count, name);
    return {elements.begin(), elements.end()};
}

std::pair<ModelOptions, Progress> read_options(const trifid_model_options *options)
{
    const auto given = read_sized(options, default_model_options,
                                  TRIFID_END_OF(trifid_model_options, memory_limit_bytes), "trifid_model_options");
    check_enum(given.quantity, TRIFID_QUANTITY_ABSORBANCE, "trifid_quantity");
    check_enum(given.axis, TRIFID_AXIS_UM_AIR, "trifid_axis");
    check_enum(given.profile, TRIFID_PROFILE_HARTMANN_TRAN, "trifid_line_profile");
    check_enum(given.slit, TRIFID_SLIT_VOIGT, "trifid_slit_shape");
    check_enum(given.slit_unit, TRIFID_SLIT_RESOLVING_POWER, "trifid_slit_unit");
    check_enum(given.method, TRIFID_METHOD_DIRECT, "trifid_method");
    check_enum(given.sampling, TRIFID_SAMPLING_AVERAGE, "trifid_sampling");
    ModelOptions read = {given.quantity,
                         given.axis,
                         {given.axis_min, given.axis_max, given.step, given.tolerance, given.method, given.sampling,
                          static_cast<double>(given.memory_limit_bytes),
                          given.wing_cut_cm1 == 0 ? HUGE_VAL : given.wing_cut_cm1},
                         given.resolving_power,
                         copied(given.points, given.point_count, "points"),
                         {},
                         given.background_k,
                         {given.slit, given.slit_unit, given.slit_width, given.slit_top,
                          copied(given.slit_places, given.slit_count, "slit_places"),
                          copied(given.slit_values, given.slit_count, "slit_values")}};
    read.engine.profile = given.profile;
    read.engine.mixes = given.mixes_lines != 0;
    for (const char *gas : elements_at(given.gases, given.gas_count, "gases"))
        read.gases.emplace_back(&required(gas, "a gas"));
    check(read);
    return {std::move(read), Progress(given.progress, given.progress_user, "computing a spectrum")};
}

std::vector<Absorber> read_lists(const trifid_lines *const *lists, std::size_t count)
{
    std::vector<Absorber> absorbers;
    for (const trifid_lines *lines : elements_at(lists, count, "lists"))
        absorbers.push_back(required(lines, "a list").absorber);
    return absorbers;
}

std::vector<Sight> read_sights(const trifid_layer *layers, std::size_t layer_count, std::size_t sight_count,
                               const ModelOptions &options)
{
    if (layer_count == 0 || sight_count == 0 ||
        static_cast<double>(layer_count) * static_cast<double>(sight_count) > most_layers_in_all)
        throw Error(TRIFID_ERROR_ARGUMENT, text("there are ", sight_count, " lines of sight of ", layer_count,
                                                " layers; give from 1 to ", most_layers_in_all, " layers in all"));
    std::vector<Sight> sights;
    for (const trifid_layer &given : read_sized_array(layers, layer_count * sight_count, default_layer,
                                                      TRIFID_END_OF(trifid_layer, population_count), "trifid_layer")) {
        if (sights.empty() || sights.back().size() == layer_count) sights.emplace_back();
        const bool is_usual = given.mole_fractions == nullptr && options.fraction_count() == 1;
        sights.back().push_back({given.temperature_k, given.pressure_atm, given.length_cm,
                                 is_usual ? std::vector{options.quantity == TRIFID_QUANTITY_CROSS_SECTION ? 0.0 : 1.0}
                                          : copied(given.mole_fractions, options.fraction_count(), "mole_fractions"),
                                 given.vibrational_k, given.rotational_k,
                                 copied(given.populations, given.population_count, "populations")});
    }
    return sights;
}

std::vector<Variable> read_variables(const trifid_variable *variables, std::size_t count)
{
    std::vector<Variable> read;
    for (const trifid_variable &given : elements_at(variables, count, "variables")) {
        check_enum(given.kind, TRIFID_VARIABLE_ROTATIONAL, "trifid_variable_kind");
        read.push_back({static_cast<Variable::Kind>(given.kind), given.layer, static_cast<std::size_t>(given.gas)});
    }
    return read;
}

} // namespace

trifid_status trifid_axis_convert(double value, trifid_axis from, trifid_axis to, double *converted,
                                  trifid_error *error)
{
    return guarded(error, [&](Warnings &) {
        check_enum(from, TRIFID_AXIS_UM_AIR, "trifid_axis");
        check_enum(to, TRIFID_AXIS_UM_AIR, "trifid_axis");
        const double result = axis_value(wavenumber_of(value, from), to);
        required(converted, "converted") = from == to ? value : result;
    });
}

void trifid_model_options_init(trifid_model_options *options, size_t size)
{
    initialise(options, size, default_model_options);
}

void trifid_layer_init(trifid_layer *layer, size_t size)
{
    initialise(layer, size, default_layer);
}

trifid_status trifid_model_create(trifid_device *device, const trifid_lines *const *lists, size_t list_count,
                                  const trifid_model_options *options, trifid_model **model, trifid_error *error)
{
    return create(model, error, [&](Warnings &warnings) {
        auto [wanted, progress] = read_options(options);
        const std::vector<Absorber> absorbers = read_lists(lists, list_count);
        const std::shared_ptr<Device> chosen = device != nullptr ? device->device : open_device(nullptr, warnings);

        return std::make_unique<trifid_model>(chosen, absorbers, std::move(wanted), progress, warnings);
    });
}

void trifid_model_destroy(trifid_model *model)
{
    destroy(model);
}

trifid_status trifid_model_run(trifid_model *model, const trifid_layer *layers, size_t layer_count, size_t sight_count,
                               const trifid_variable *variables, size_t variable_count, trifid_spectrum **spectrum,
                               trifid_error *error)
{
    return create(spectrum, error, [&](Warnings &warnings) {
        trifid_model &handle = required(model, "model");
        return std::make_unique<trifid_spectrum>(
            handle.model.run(read_sights(layers, layer_count, sight_count, handle.model.options()),
                             read_variables(variables, variable_count), handle.progress, warnings));
    });
}

trifid_status trifid_model_prepare(trifid_model *model, const trifid_layer *layers, size_t layer_count,
                                   trifid_preparation *preparation, trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        trifid_model &handle = required(model, "model");
        const std::size_t size = read_sized_or(preparation, {}, TRIFID_END_OF(trifid_preparation, seconds)).size;
        const Preparation done = handle.model.prepare(read_sights(layers, 1, layer_count, handle.model.options()),
                                                      handle.progress.named("preparing lines"), warnings);
        initialise(preparation, size, {0, done.merged_lines, static_cast<std::uint64_t>(done.bytes), done.seconds});
    });
}

trifid_status trifid_model_compare(const char *const *devices, size_t device_count, const trifid_lines *const *lists,
                                   size_t list_count, const trifid_model_options *options, const trifid_layer *layers,
                                   size_t layer_count, size_t sight_count, const trifid_variable *variables,
                                   size_t variable_count, trifid_comparison **comparison, trifid_spectrum **reference,
                                   trifid_error *error)
{
    if (reference != nullptr) *reference = nullptr;
    return create(comparison, error, [&](Warnings &warnings) {
        const std::pair<ModelOptions, Progress> wanted = read_options(options);
        const std::vector<Absorber> absorbers = read_lists(lists, list_count);
        const std::vector<Sight> sights = read_sights(layers, layer_count, sight_count, wanted.first);
        const std::vector<Variable> along = read_variables(variables, variable_count);
        const auto plan = [&](std::shared_ptr<Device> device, double step) -> Computation {
            ModelOptions each = wanted.first;
            if (step > 0) each.engine.step = step;
            return [&, made = std::make_shared<SpectrumEngine>(std::move(device), absorbers, each, warnings)](
                       const Progress &part, Warnings &notes) { return made->run(sights, along, part, notes); };
        };
        return compared(compare_spectra(choose_devices(elements_at(devices, device_count, "devices")), plan,
                                        wanted.second, warnings),
                        wanted.first.engine.tolerance, reference);
    });
}

void trifid_fit_options_init(trifid_fit_options *options, size_t size)
{
    initialise(options, size, default_fit_options);
}

trifid_status trifid_model_fit(trifid_model *model, const trifid_layer *layers, size_t layer_count,
                               const trifid_fit_options *options, trifid_fit **fit, trifid_error *error)
{
    return create(fit, error, [&](Warnings &warnings) {
        trifid_model &handle = required(model, "model");
        const auto given = read_sized(options, default_fit_options, TRIFID_END_OF(trifid_fit_options, most_iterations),
                                      "trifid_fit_options");
        const std::size_t points = handle.model.options().points.size();
        const auto bounds = [&](const double *first) {
            return copied(first, first != nullptr ? given.variable_count : 0, "");
        };
        const FitOptions wanted = {read_variables(given.variables, given.variable_count),
                                   bounds(given.least),
                                   bounds(given.greatest),
                                   given.gain_terms,
                                   given.baseline_terms,
                                   given.most_iterations,
                                   given.fits_shift != 0 ? "shift" : ""};
        const FitSpectrum spectrum = {{{&handle.model,
                                        elements_at(given.data, points, "data"),
                                        {given.errors, given.errors != nullptr ? points : 0}}},
                                      read_sights(layers, layer_count, 1, handle.model.options())[0]};
        return std::make_unique<trifid_fit>(
            trifid::fit({&spectrum, 1}, wanted, handle.progress.named("fitting"), warnings));
    });
}

void trifid_fit_destroy(trifid_fit *fit)
{
    destroy(fit);
}

const trifid_fit_summary *trifid_fit_describe(const trifid_fit *fit)
{
    return fit != nullptr ? &fit->summary : nullptr;
}

const trifid_fit_parameter *trifid_fit_parameter_at(const trifid_fit *fit, size_t index)
{
    return fit != nullptr ? element_or_null(fit->parameters, index) : nullptr;
}

const trifid_spectrum *trifid_fit_corrected(const trifid_fit *fit)
{
    return fit != nullptr && fit->corrected ? &*fit->corrected : nullptr;
}

const trifid_spectrum *trifid_fit_spectrum(const trifid_fit *fit)
{
    return fit != nullptr && fit->spectrum.spectrum.axis ? &fit->spectrum : nullptr;
}

const trifid_fit *trifid_fit_scan(const trifid_fit *fit, size_t index)
{
    return fit != nullptr && index < fit->scans.size() ? fit->scans[index].get() : nullptr;
}

trifid_status trifid_fit_save_lines(const trifid_fit *fit, const char *path, trifid_error *error)
{
    return guarded(error, [&](Warnings &) {
        require(required(fit, "fit").scans.empty(),
                "each scan has lines of its own; share their parameters, so that the scans are fitted together");
        require(fit->fit.write_lines != nullptr,
                "no line's own parameter was fitted; free one, such as width:6359.967");
        check_unclaimed(&required(path, "path"), fit->spectrum.spectrum.heading.all_inputs());
        save_file(path, fit->fit.write_lines);
    });
}
