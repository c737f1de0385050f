// The arguments that say which spectrum is wanted, shared by `spectrum`, `compare spectrum` and `fit`.
#include "bin/spectrum_arguments.hpp"

#include <algorithm>

#include "bin/terminal.hpp"

namespace cli {
namespace {

trifid::SpectrumOptions plain_options(const trifid::ModelOptions &from)
{
    trifid::SpectrumOptions options(from.axis_min, from.axis_max, from.step);
    options.tolerance = from.tolerance;
    options.method = from.method;
    options.sampling = from.sampling;
    options.memory_limit_bytes = from.memory_limit_bytes;
    return options;
}

std::vector<trifid::Conditions> plain_conditions(const Scene &scene)
{
    std::vector<trifid::Conditions> conditions;
    conditions.reserve(scene.sights.size());
    for (const trifid::Sight &sight : scene.sights)
        conditions.emplace_back(sight[0].temperature_k, sight[0].pressure_atm, sight[0].mole_fractions[0]);
    return conditions;
}

/// Calls `use` with the job's lists and its model's options, under a progress bar.
template <class Use> auto with_model(const Job &job, Use use)
{
    std::vector<const trifid_lines *> lists(job.lists.size());
    std::ranges::transform(job.lists, lists.begin(), &trifid::Lines::get);
    const std::vector<const char *> gases = c_strings(job.scene.gases);
    trifid::ModelOptions options = job.instrument.options_for(gases);
    return with_progress(options, [&] { return use(lists, options); });
}

/// Has the library judge the numbers and the device, before a long list is read.
void rehearse(const Job &job, const trifid::Device &device)
{
    const trifid::Lines none{trifid::LineArrays()};
    if (job.is_plain) {
        const trifid::SpectrumOptions whole = plain_options(job.instrument.options);
        const trifid::SpectrumPlan plan(none, whole, trifid::Device("cpu"));
        const trifid::Spectrum one_point(none,
                                         trifid::SpectrumOptions(whole.wavenumber_max_cm1, whole.wavenumber_max_cm1, 1),
                                         plain_conditions(job.scene), device);
        return;
    }
    const std::vector<const char *> gases = c_strings(job.scene.gases);
    const trifid::Device host("cpu");
    const trifid::Model whole(none, job.instrument.options_for(gases), host);
    const Instrument one_point = {trifid::ModelOptions(job.instrument.options.quantity, 1, 1, 1), {}, {}};
    trifid::Model(none, one_point.options_for(gases), host).run_each(job.scene.sights);
}

} // namespace

trifid::Spectrum Job::compute(const trifid::Device &device) const
{
    if (is_plain) {
        trifid::SpectrumOptions options = plain_options(instrument.options);
        return with_progress(options,
                             [&] { return trifid::Spectrum(lists[0], options, plain_conditions(scene), device); });
    }
    return with_model(*this, [&](const auto &handles, const trifid::ModelOptions &options) {
        trifid::Model model(handles, options, device);
        print_warnings(model.warnings());
        return model.run_each(scene.sights, variables);
    });
}

trifid::SpectrumComparison Job::compare(const std::vector<std::string> &devices) const
{
    if (is_plain) {
        trifid::SpectrumOptions options = plain_options(instrument.options);
        return with_progress(
            options, [&] { return trifid::SpectrumComparison(devices, lists[0], options, plain_conditions(scene)); });
    }
    return with_model(*this, [&](const auto &handles, const trifid::ModelOptions &options) {
        return trifid::compare_models(devices, handles, options, scene.sights, variables);
    });
}

trifid::Fit Job::fit(const trifid::Device &device, const trifid::FitOptions &wanted) const
{
    return with_model(*this, [&](const auto &handles, const trifid::ModelOptions &options) {
        trifid::Model model(handles, options, device);
        print_warnings(model.warnings());
        return model.fit(scene.sights[0], wanted);
    });
}

void SpectrumArguments::declare(Command &command, bool for_fit)
{
    lines_.declare(command);
    instrument_.declare(command, for_fit);
    gas_.declare(command);
    if (!for_fit)
        command.list({"--gradient", "NAME,...",
                      "Add derivatives along T, p, x, x_GAS, L, Tvib or Trot, of all layers or @N or @each"},
                     gradients_);
    lines_.declare_partitions(command);
}

std::vector<std::string> SpectrumArguments::inputs() const
{
    std::vector<std::string> paths = lines_.inputs();
    std::ranges::copy(instrument_.inputs(), std::back_inserter(paths));
    std::ranges::copy(gas_.inputs(), std::back_inserter(paths));
    std::erase(paths, "");
    return paths;
}

Job SpectrumArguments::finish(Job job, const trifid::Device &device) const
{
    if (gas_.has_length() && job.instrument.options.quantity < TRIFID_QUANTITY_OPTICAL_DEPTH)
        throw Misuse(
            "--path-length does not change this quantity; add --quantity transmittance or another, or leave it out");
    job.instrument.options.memory_limit_bytes = lines_.memory_limit_bytes();
    rehearse(job, device);
    job.lists = lines_.load_for(job.scene.gases.size() > 1 ? job.scene.gases : std::vector<std::string>(),
                                !job.scene.is_in_equilibrium(), !job.is_plain);
    for (const std::string &word : gradients_)
        std::ranges::copy(variables_named(word, "--gradient", job.scene, job.lists), std::back_inserter(job.variables));
    return job;
}

Job SpectrumArguments::load(const trifid::Device &device) const
{
    return finish(
        {instrument_.instrument(), gas_.scene(), instrument_.is_plain() && gas_.is_plain() && gradients_.empty()},
        device);
}

Job SpectrumArguments::load(const trifid::Device &device, Curve data, const std::string &path) const
{
    Job job = {instrument_.instrument_at(std::move(data), path), gas_.scene(), false};
    if (job.scene.sights.size() > 1) throw Misuse("a fit starts from one set of conditions; give one value for each");
    return finish(std::move(job), device);
}

void claim_output(const std::string &path, const char *format, std::vector<std::string> &taken)
{
    check_unclaimed(path, taken);
    trifid::call(trifid_spectrum_check_output, path.c_str(), format);
    taken.push_back(path);
}

void claim_plot(const std::string &path, std::vector<std::string> &taken)
{
    if (!lower_case(path).ends_with(".svg")) throw Misuse("--plot writes SVG; end " + path + " in .svg");
    claim_output(path, "svg", taken);
}

} // namespace cli
