// Carries out a request for spectra. It keeps the lines and their plans, for further runs with other gases.
#include "request/calculation.hpp"

#include "request/atmosphere_settings.hpp"
#include "request/fit_settings.hpp"
#include "request/inputs.hpp"
#include "request/line_variables.hpp"
#include "request/planet_settings.hpp"
#include "runtime/dispatcher.hpp"

namespace trifid {
namespace {

/// A cross-section's molecule is a trace, unless it is named.
void add_absorber(Scene &scene, std::span<const Absorber> lists)
{
    for (const Absorber &list : lists)
        for (const auto &[species, count] : list.lines.catalogue().tally.species) {
            const auto is_named = [&](const char *name) {
                return std::ranges::count(scene.gases, lower_case(name), lower_case) > 0;
            };
            if (is_named(count.isotopologue->formula) || is_named(count.isotopologue->name)) continue;
            scene.gases.emplace_back(count.isotopologue->formula);
            for (Sight &sight : scene.sights)
                for (Layer &layer : sight) layer.fractions.push_back(0);
        }
}

/// Each once: those of the lines, and then those that the continua need.
std::vector<std::string> absorbing_gases(std::span<const Absorber> lists, const ContinuumList &continua)
{
    std::vector<std::string> gases;
    const auto add = [&](const std::vector<std::string> &more) {
        for (const std::string &gas : more)
            if (std::ranges::count(gases, lower_case(gas), lower_case) == 0) gases.push_back(gas);
    };
    for (const Absorber &list : lists) add(list.lines.catalogue().molecules());
    for (const auto &part : continua) add(part->gases);
    return gases;
}

std::string first_or(const std::vector<std::string> &names, const std::string &otherwise)
{
    return names.empty() ? otherwise : names[0];
}

/// A bare mole fraction is that of the one molecule that has lines.
void name_planets_gas(const Settings &settings, Scene &scene, std::span<const Absorber> lists)
{
    scene.gases = absorbing_gases(lists, {});
    if (scene.gases.empty() ? settings.has("mole-fraction") : !settings.has("mole-fraction") && !settings.has("layers"))
        settings.refuse("mole-fraction", "is needed for each gas of a transit but H2 and He; write it as H2O=1e-4");
    for (Sight &sight : scene.sights)
        for (Layer &layer : sight) layer.fractions.resize(scene.gases.size());
}

/// Of the result, and a slit's reach beyond it.
std::pair<double, double> wavenumbers_seen(const ModelOptions &options)
{
    const auto [low, high] = Sampler(options).wavenumber_range({});
    if (options.slit.shape == TRIFID_SLIT_NONE || low <= 0) return {low, high};
    const Slit slit(options.slit, options.axis);
    return {low - slit.reach() / slit.slope(low), high + slit.reach() / slit.slope(high)};
}

} // namespace

Calculation::Calculation(std::shared_ptr<Device> device, Settings &settings, bool for_fit, Progress progress,
                         Warnings &warnings)
    : device_(device || requested_device(nullptr) == "auto" ? std::move(device) : open_device(nullptr, warnings)),
      progress_(progress.named("computing a spectrum")), instrument_(read_instrument(settings, for_fit, warnings)),
      continua_(settings),
      source_(settings, instrument_.options.axis,
              !continua_.is_empty() || settings.has("atmosphere") || instrument_.options.is_transit()),
      files_(files_named(settings))
{
    instrument_.options.engine.memory_bytes = source_.memory_bytes();
    instrument_.options.broadener = source_.broadener();
    check(instrument_.options);
    const auto [low, high] = wavenumbers_seen(instrument_.options);
    source_.serve(low, high);
}

ModelOptions Calculation::options_for(const Job &job) const
{
    ModelOptions options = instrument_.options;
    options.gases = job.scene.gases;
    options.continua = job.loaded.continua;
    options.has_partners = job.scene.parameters.all.empty();
    options.line_variables = job.line_variables;
    return options;
}

void Calculation::rehearse(const Scene &scene) const
{
    Warnings none;
    ModelOptions options = instrument_.options;
    options.gases = scene.gases;
    if (options.is_transit()) options.quantity = TRIFID_QUANTITY_TRANSMITTANCE;
    const SpectrumEngine empty(open_host(), {}, options, none);
    for (const Sight &sight : scene.sights) empty.check(sight, {});
}

Calculation::Loaded &Calculation::load(const Scene &scene, bool is_of_earth, Warnings &warnings)
{
    const ModelOptions &options = instrument_.options;
    const std::tuple key(scene.gases, !is_of_earth && !scene.is_in_equilibrium(), is_of_earth);
    if (const auto found = loaded_.find(key); found != loaded_.end()) return found->second;
    if (source_.reads_files()) rehearse(scene);
    std::vector<std::string> partners;
    if (scene.gases.size() > 1 || options.quantity == TRIFID_QUANTITY_CROSS_SECTION || options.is_transit())
        partners = scene.gases;
    if (options.is_transit()) partners.insert(partners.end(), {"H2", "He"});
    std::vector<Absorber> lists = source_.load(partners, std::get<1>(key), true, progress_, warnings);
    ContinuumList continua = continua_.load(is_of_earth || options.is_transit(),
                                            is_of_earth ? source_.named_gases() : std::vector<std::string>(),
                                            wavenumbers_seen(options), progress_, warnings);
    return loaded_[key] = {std::move(lists), std::move(continua)};
}

Calculation::Job Calculation::read_atmosphere(Settings &settings, Warnings &warnings)
{
    if (const trifid_quantity quantity = instrument_.options.quantity;
        quantity < TRIFID_QUANTITY_OPTICAL_DEPTH || quantity == TRIFID_QUANTITY_TRANSIT_DEPTH)
        settings.refuse("atmosphere", text("is the Earth's, seen from within; give ", settings.spelled("quantity"),
                                           " as transmittance, optical-depth or radiance"));
    const AtmosphereSettings atmosphere(settings);
    settings.finish();
    Loaded &loaded = load({}, true, warnings);
    std::vector<std::string> gases = absorbing_gases(loaded.lists, loaded.continua);
    for (const std::string &gas : source_.named_gases()) // which may have no lines in the range
        if (std::ranges::count(gases, gas) == 0) gases.push_back(gas);
    if (gases.empty()) gases = {"H2O"};
    return {atmosphere.scene(settings, std::move(gases), instrument_.options, warnings), loaded};
}

Calculation::Job Calculation::read_gas(Settings &settings, Warnings &warnings)
{
    const ModelOptions &options = instrument_.options;
    const std::optional<PlanetSettings> planet =
        options.is_transit() ? std::optional(PlanetSettings(settings)) : std::nullopt;
    Scene scene = read_scene(settings, options.quantity);
    settings.finish();
    Loaded &loaded = load(scene, false, warnings);
    if (scene.gases.empty()) {
        require_one_molecule(loaded.lists, text("name each in ", settings.spelled("mole-fraction"),
                                                ", or choose one with ", settings.spelled("molecule")));
        if (planet)
            name_planets_gas(settings, scene, loaded.lists);
        else if (!loaded.continua.empty())
            scene.gases = {first_or(absorbing_gases(loaded.lists, loaded.continua), options.broadener)};
    } else if (options.quantity == TRIFID_QUANTITY_CROSS_SECTION) {
        add_absorber(scene, loaded.lists);
    }
    if (planet) planet->complete(settings, scene);
    return {std::move(scene), loaded};
}

std::vector<Variable> Calculation::variables_in(Job &job, const Settings &settings, std::string_view setting,
                                                const std::string &word) const
{
    if (!names_line_variables(word) || setting == "gradient")
        return variables_named(settings, setting, word, job.scene, job.loaded.lists);
    return line_variables_named(settings, setting, word, job.loaded.lists, instrument_.options.engine,
                                job.line_variables);
}

Calculation::Job Calculation::read_job(Settings &settings, std::string_view variables, Warnings &warnings)
{
    const bool is_fit = variables == "free";
    std::vector<std::pair<std::string_view, std::string>> words;
    for (const std::string_view setting :
         is_fit ? std::vector<std::string_view>{"shared", variables} : std::vector{variables})
        for (std::string &word : settings.words(setting))
            if (!is_fit || !is_of_instrument(word)) words.emplace_back(setting, std::move(word));
    Job job = settings.has("atmosphere") ? read_atmosphere(settings, warnings) : read_gas(settings, warnings);
    for (const auto &[setting, word] : words)
        for (const Variable &variable : variables_in(job, settings, setting, word)) {
            if (variable.kind == Variable::every && job.scene.sights.size() > 1 && !is_fit)
                settings.refuse(setting, text("names ", variable.name,
                                              ", which is for one line of sight; give one value for each setting"));
            if (std::ranges::count(job.variables, variable.name, &Variable::name) == 0)
                job.variables.push_back(variable);
        }
    if (!is_fit) job.slopes = job.scene.parameters.bind(job.variables);
    return job;
}

const std::shared_ptr<Device> &Calculation::device_for(const Job &job, double runs, Warnings &warnings)
{
    if (device_) return device_;
    const ModelOptions &options = instrument_.options;
    SpectrumOptions range = options.engine;
    const double first = wavenumber_of(options.points.empty() ? range.low : options.points.front(), options.axis),
                 last = wavenumber_of(options.points.empty() ? range.high : options.points.back(), options.axis);
    std::tie(range.low, range.high) = std::minmax(first, last);
    if (options.axis != TRIFID_AXIS_CM1 || options.slit.shape != TRIFID_SLIT_NONE) range.step = 0;
    const std::size_t sights = instrument_.measurements.empty() ? job.scene.sights.size() : 1; // scans are fitted apart
    double seconds = 0;
    for (const Absorber &list : job.loaded.lists)
        seconds +=
            estimate_cpu_seconds(list.lines, range, sights * job.scene.sights[0].size() * (1 + job.variables.size()));
    return device_ = open_device_for(runs * seconds, warnings);
}

SpectrumEngine &Calculation::engine_for(const Job &job, double runs, Warnings &warnings)
{
    std::unique_ptr<SpectrumEngine> &engine = job.loaded.engines[job.scene.gases];
    if (!engine)
        engine = std::make_unique<SpectrumEngine>(device_for(job, runs, warnings), job.loaded.lists, options_for(job),
                                                  warnings);
    return *engine;
}

Spectrum Calculation::run(Settings &settings, Warnings &warnings)
{
    const Job job = read_job(settings, "gradient", warnings);
    Spectrum spectrum =
        engine_for(job, 1, warnings).run(job.scene.sights, job.variables, progress_, warnings, job.scene.its_planet());
    std::ranges::copy(job.scene.notes, std::back_inserter(spectrum.heading.notes));
    for (std::size_t k = 0; k < job.scene.labels.size(); k++)
        spectrum.heading.columns[k + 1].label = job.scene.labels[k];
    for (const std::vector<std::string> &files : {files_, files_named(settings)})
        std::ranges::copy(files, std::back_inserter(spectrum.heading.inputs));
    return spectrum;
}

Comparison Calculation::compare(std::span<const DeviceEntry> devices, Settings &settings, Warnings &warnings)
{
    const Job job = read_job(settings, "gradient", warnings);
    const auto plan = [&](std::shared_ptr<Device> device, double step) -> Computation {
        ModelOptions each = options_for(job);
        if (step > 0) each.engine.step = step;
        return [&, made = std::make_shared<SpectrumEngine>(std::move(device), job.loaded.lists, each, warnings)](
                   const Progress &part, Warnings &notes) {
            return made->run(job.scene.sights, job.variables, part, notes, job.scene.its_planet());
        };
    };
    Comparison found = compare_spectra(devices, plan, progress_, warnings);
    std::ranges::copy(files_, std::back_inserter(found.reference.heading.inputs));
    return found;
}

Preparation Calculation::prepare(Settings &settings, Warnings &warnings)
{
    const Job job = read_job(settings, "gradient", warnings);
    return engine_for(job, 1, warnings).prepare(job.scene.sights, progress_.named("preparing lines"), warnings);
}

std::vector<std::size_t> Calculation::groups(Settings &settings, Warnings &warnings)
{
    const Job job = read_job(settings, "gradient", warnings);
    return engine_for(job, 1, warnings).groups(job.scene.sights);
}

} // namespace trifid
