// The one spectrum engine. For each layer, sources add to an accumulator on the device; transfer and the slit follow.
#include "spectrum/engine.hpp"

#include <numeric>

#include "runtime/host_memory.hpp"
#include "runtime/team.hpp"
#include "runtime/text.hpp"
#include "spectrum/labels.hpp"
#include "spectrum/small_steps.hpp"
#include "spectrum/sources/continua.hpp"
#include "spectrum/transfer/quantity.hpp"
#include "spectrum/transfer/transit.hpp"

namespace trifid {
namespace {

constexpr double transfer_share = 0.4, cut_share = 0.1; // of the tolerance, which the line sums leave to those
constexpr double depth_floor = 0.5; // under a slit, an error in optical depth may be the tolerance times this
constexpr double greatest_result = 1e300;

/// What memory allows, with this many doubles for each point on the host and on the device, beside the grid's own.
double most_points(const DeviceInfo &device, std::size_t on_host, std::size_t on_device)
{
    const auto device_bytes = static_cast<double>((2 + on_device) * sizeof(double));
    const double host_bytes =
        static_cast<double>((2 + on_host) * sizeof(double)) + (device.kind == DeviceKind::cpu ? device_bytes : 0);
    return std::min(
        {host_memory_bytes() / host_bytes, static_cast<double>(device.memory_bytes) / device_bytes, 1.0 * INT32_MAX});
}

double sum_tolerance(const ModelOptions &options, bool has_slit)
{
    return options.engine.tolerance * (has_slit || !options.is_linear() ? 1 - transfer_share : 1) *
           (std::isinf(options.engine.wing_cut) && !options.cuts_water() ? 1 : 1 - cut_share);
}

/// Over a range of wavenumbers.
SpectrumOptions options_between(const ModelOptions &options, double low, double high)
{
    SpectrumOptions made = options.engine;
    const bool is_even = options.axis == TRIFID_AXIS_CM1 && options.resolving_power == 0 &&
                         options.sums_can_average(); // or else a mean is a slit
    std::tie(made.low, made.high) = std::pair(low, high);
    made.tolerance = sum_tolerance(options, made.sampling == TRIFID_SAMPLING_AVERAGE && !is_even);
    return made;
}

/// Only the user's own points can be too coarse, and the line sums judge only even ones.
bool sums_warn_of_step(const ModelOptions &options, std::size_t layers)
{
    return options.axis == TRIFID_AXIS_CM1 && options.engine.step > 0 && layers == 1 &&
           options.slit.shape == TRIFID_SLIT_NONE && options.engine.sampling == TRIFID_SAMPLING_POINT;
}

Planes planes_of(const Spectrum &spectrum, std::size_t sight)
{
    Planes out = {spectrum.values(sight)};
    for (std::size_t variable = 0; variable < spectrum.derivatives; variable++)
        out.push_back(spectrum.derivative(sight, variable));
    return out;
}

} // namespace

struct SpectrumEngine::Buffers {
    Buffers(Device &device, const ModelOptions &options)
        : workspace(device), sums{Accumulator(device), Accumulator(device), Accumulator(device)},
          continua(device, options, true, options.quantity != TRIFID_QUANTITY_RADIANCE),
          scattering(device, options, false, options.quantity == TRIFID_QUANTITY_RADIANCE), transfer(device, options),
          transit(device)
    {
    }

    Workspace workspace;
    std::array<Accumulator, 3> sums; ///< of absorption, amplification and emission
    Continua continua, scattering;   ///< the second is apart only where the first also emits
    Transfer transfer;
    Transit transit;
};

SpectrumEngine::SpectrumEngine(std::shared_ptr<Device> device, std::span<const Absorber> lists, ModelOptions options,
                               Warnings &warnings)
    : device_(std::move(device)), options_(std::move(options)), sampler_(options_),
      buffers_(std::make_unique<Buffers>(*device_, options_))
{
    trifid::check(options_);
    if (Warnings left_for_run; options_.engine.step > 0)
        make_grid(options_.engine, options_.engine.step, most_points(device_->info(), 1, 2), left_for_run,
                  unit_of(options_.axis));
    const auto [low, high] = sampler_.wavenumber_range({});
    components_ = components_of(buffers_->workspace, lists, options_, options_between(options_, low, high), warnings);
    options_.has_profile_lines = std::ranges::any_of(components_, [](const Component &one) { return !!one.profiles; });
    check_continua(options_, components_);
    if (options_.is_transit()) masses_ = molar_masses(options_, components_);
    for (const std::shared_ptr<Device> &partner : device_->partners())
        if (!options_.is_part)
            partners_.push_back(std::make_unique<SpectrumEngine>(partner, lists, options_, warnings));
}

SpectrumEngine::~SpectrumEngine()
{
    const auto lock = device_->lock();
    components_.clear();
    buffers_.reset();
}

void SpectrumEngine::check(const Sight &sight, std::span<const Variable> variables) const
{
    trifid::check(options_, sight, variables);
    for (const Layer &layer : sight) trifid::check(components_, layer, sum_tolerance(options_, false));
}

/// A lone layer's lines are given their slopes here too, so that they keep that state for the sum.
std::shared_ptr<const Sampling> SpectrumEngine::sample(std::span<const Sight> sights, const Job &job, Stopwatch &watch,
                                                       Warnings &warnings)
{
    const bool is_lone = sights.size() == 1 && sights[0].size() == 1;
    const auto narrowest = [&](double low, double high, bool with_faint) {
        SpectrumOptions range = options_between(options_, low, high);
        range.resolves_faint_lines = with_faint;
        double least = HUGE_VAL;
        for (const auto &part : options_.continua)
            least = std::min(least, (with_faint ? 1 : 5) * part->spacing(low, high));
        for (const Sight &sight : sights)
            for (std::size_t at = 0; at < sight.size(); at++)
                for (const Component &component : components_) {
                    const SlopedLayer layer(sight, at, is_lone ? job.variables : std::span<const Variable>(), options_,
                                            components_, 1);
                    const std::vector<Gas> gases =
                        component.passes(layer, Float64::IN_EQUILIBRIUM, true, false).front().gases;
                    const SumRequest request = {range, gases,    {low, high - low, 2}, buffers_->sums[0],   watch,
                                                {},    warnings, Effort::usual,        job.has_exact_slopes};
                    least = std::min({least, component.sources->narrowest_hwhm(request),
                                      component.profiles ? component.profiles->narrowest_hwhm(request) : HUGE_VAL});
                }
        return least;
    };
    const std::size_t planes = 1 + job.variables.size(), buffers = options_.is_linear() && is_lone ? 2 : 5;
    const double room = most_points(device_->info(), planes * (1 + sights.size()), planes * buffers);
    return sampler_.sample(
        {narrowest, room, job.calibration, job.step, planes > 1, sums_warn_of_step(options_, sights[0].size())},
        warnings);
}

SpectrumOptions SpectrumEngine::sum_options(const Sampling &sampling, std::size_t layers) const
{
    SpectrumOptions made = options_between(options_, sampling.fine.start, sampling.fine.last());
    made.tolerance = sum_tolerance(options_, sampling.filter != nullptr);
    made.sampling = sampling.is_averaged ? TRIFID_SAMPLING_AVERAGE : TRIFID_SAMPLING_POINT;
    made.warns_of_step = sums_warn_of_step(options_, layers) && sampling.fine.count > 1;
    made.gas_count = components_.size();
    return made;
}

void SpectrumEngine::begin(const Job &job)
{
    buffers_->workspace.run++;
    for (const Component &component : components_)
        if (component.profiles) component.profiles->set_values(job.line_values);
}

void SpectrumEngine::add_component(const Component &component, const SlopedLayer &layer, int process,
                                   const SumRequest &like)
{
    const auto add = [&](auto &source, bool of_profiles, const Progress &progress) {
        const std::vector<Component::Pass> passes = component.passes(layer, process, false, of_profiles);
        for (std::size_t k = 0; k < passes.size(); k++) {
            SumRequest request = like.with(progress.share(k, passes.size()));
            request.options = component.own(request.options);
            request.gases = passes[k].gases;
            request.sum.weigh(passes[k].terms);
            source.add(request);
        }
    };
    const bool has_plain = !component.split || component.split->plain.catalogue().line_count() > 0;
    const double share = !component.profiles ? 0 : has_plain ? 0.5 : 1;
    if (component.profiles) add(*component.profiles, true, like.progress.part(0, share));
    if (has_plain) add(*component.sources, false, like.progress.part(share, 1));
}

/// A tile's error follows its own peak, while the contract follows each point's value. Only the finished sum shows
/// whether the one is small beside the other.
Accumulator &SpectrumEngine::sum_layer(const SlopedLayer &layer, int process, bool is_result, const Work &work,
                                       const Progress &progress)
{
    Accumulator &sum = buffers_->sums[std::max(process - Float64::ABSORPTION, 0)];
    sum.begin(work.sampling->fine.count, layer.planes.size(), work.most_floor);
    const double kelvin = layer.layer.kinetic();
    for (const Effort effort : {Effort::usual, Effort::finer, Effort::exact}) {
        SumRequest request = {work.options,  {},         work.sampling->fine,
                              sum,           work.watch, effort == Effort::usual ? progress : progress.part(1, 1),
                              work.warnings, effort,     work.job.has_exact_slopes};
        if (effort == Effort::finer && work.options.tolerance < 10 * finest_tolerance) continue;
        if (effort == Effort::finer && !device_->info().has_float64) request.effort = Effort::usual;
        if ((effort == Effort::exact || request.effort != effort) && request.options.method != TRIFID_METHOD_DIRECT)
            request.options.method = TRIFID_METHOD_TREE;
        buffers_->continua.add(layer, work.sampling->fine, sum, work.watch, work.warnings);
        for (std::size_t k = 0; k < components_.size(); k++)
            add_component(components_[k], layer, process, request.with(request.progress.share(k, components_.size())));
        std::vector<Span> doubtful = sum.check(work.watch, is_result);
        if (sum.greatest() >= greatest_result && (effort == Effort::exact || doubtful.empty()))
            throw Error(TRIFID_ERROR_DATA, text("at ", kelvin,
                                                " K the lines are stronger than any number; check that their "
                                                "lower-state energies go with their intensities"));
        if (doubtful.empty()) return sum;
        sum.begin_again(std::move(doubtful));
    }
    throw Error(TRIFID_ERROR_DEVICE, text("the spectrum at ", kelvin, " K is not finite on ", device_->id(),
                                          "; try another device, and report this with the input"));
}

void SpectrumEngine::follow_limb(const Sight &sight, const Work &work, const Planes &out, const Progress &progress)
{
    require(work.job.planet != nullptr, "a transit needs a planet and a star; give their radii and the gravity");
    const Limb limb(*work.job.planet, sight, masses_);
    const double room = std::min(1e9, static_cast<double>(device_->info().largest_buffer_bytes) / 2);
    const auto bytes = static_cast<double>(sizeof(double) * Transit::slots_for(sight, work.job.variables));
    const std::size_t points = out[0].size(),
                      cuts = std::min(
                          static_cast<std::size_t>(bytes * static_cast<double>(work.sampling->fine.count) / room) + 1,
                          points);
    for (std::size_t cut = 0; cut < cuts; cut++) {
        const std::size_t first = points * cut / cuts, count = points * (cut + 1) / cuts - first;
        Work own = work;
        if (cuts > 1)
            own.sampling = std::make_shared<Sampling>(
                work.sampling->part(static_cast<std::int64_t>(first), static_cast<std::int64_t>(count)));
        buffers_->transfer.begin(own.sampling, work.job.variables, work.watch);
        buffers_->transit.begin(limb, sight, work.job.variables, own.sampling->fine.count);
        for (std::size_t at = 0; at < sight.size(); at++) {
            const SlopedLayer layer(sight, at, work.job.variables, options_, components_, 1);
            Accumulator &sum = sum_layer(layer, Float64::IN_EQUILIBRIUM, false, own,
                                         progress.share(cut, cuts).share(at, sight.size()));
            buffers_->transit.keep(at, sum.planes(), layer.planes, work.watch);
        }
        DevicePlanes &result = buffers_->transfer.finish(&buffers_->transit.finish(work.watch), work.watch,
                                                         progress.share(cut, cuts).part(1, 1));
        Planes part = out;
        for (std::span<double> &plane : part) plane = plane.subspan(first, count);
        work.watch.download();
        deliver(result.fetch(result.end()), result.layout, 1, *own.sampling, options_, sight, part);
    }
}

void SpectrumEngine::follow(const Sight &sight, const Work &work, const Planes &out, const Progress &progress)
{
    if (options_.is_transit()) return follow_limb(sight, work, out, progress);
    const Sampling &sampling = *work.sampling;
    const bool is_radiance = options_.quantity == TRIFID_QUANTITY_RADIANCE;
    const bool is_lone = sight.size() == 1 && sight[0].is_in_equilibrium() && !is_radiance;
    const bool is_result = is_lone && options_.is_linear() && !sampling.filter;
    const double scale = device_->info().has_float64 ? 1 : scale_for_floats(options_, sight),
                 summed = sampling.filter ? 0.8 : 1;
    Transfer &transfer = buffers_->transfer;
    std::array<Accumulator, 3> &sums = buffers_->sums;
    transfer.begin(work.sampling, work.job.variables, work.watch);
    for (std::size_t at = 0; at < sight.size(); at++) {
        const SlopedLayer layer(sight, at, work.job.variables, options_, components_, scale);
        const bool is_in_equilibrium = sight[at].is_in_equilibrium();
        const int processes = is_in_equilibrium ? 1 : is_radiance ? 3 : 2;
        for (int k = 0; k < processes; k++)
            sum_layer(layer, is_in_equilibrium ? Float64::IN_EQUILIBRIUM : Float64::ABSORPTION + k, is_result, work,
                      progress.part(0, summed).share(at, sight.size()).share(k, processes));
        if (work.options.warns_of_step)
            warn_of_step(sampling.fine.step, sums[0].narrowest_hwhm, {sight[at].kinetic(), sight[at].pressure, 0},
                         work.warnings);
        if (is_lone) continue;
        const DevicePlanes &taken_off =
            buffers_->scattering.is_empty()
                ? sums[std::min(processes - 1, 1)].planes()
                : buffers_->scattering.negated(layer, sampling.fine, sums[0].planes(), work.watch, work.warnings);
        transfer.pass({sums[0].planes(), taken_off, sums[processes - 1].planes(), layer.planes, layer.boltzmann},
                      work.watch);
    }
    DevicePlanes &result =
        is_result ? sums[0].planes()
                  : transfer.finish(is_lone ? &sums[0].planes() : nullptr, work.watch, progress.part(summed, 1));
    work.watch.download();
    deliver(is_result ? sums[0].fetched() : result.fetch(result.end()), result.layout, scale, sampling, options_, sight,
            out);
}

/// Those that will share a prepared list are taken together.
void SpectrumEngine::fill(std::span<const Sight> sights, const Work &work, Spectrum &spectrum, std::size_t first,
                          const Progress &progress)
{
    std::vector<std::size_t> order(sights.size());
    std::iota(order.begin(), order.end(), 0);
    for (const Component &component : components_) {
        const bool may_prepare = !options_.is_part && (work.job.variables.empty() || !work.job.has_exact_slopes);
        const std::vector<Conditions> conditions =
            may_prepare ? component.conditions_in(sights) : std::vector<Conditions>();
        const std::vector<std::size_t> groups = component.sources->preparations().expect(
            conditions, std::min<std::size_t>(1 + work.job.variables.size(), Float64::MOST_PLANES));
        if (groups.size() == sights.size())
            std::ranges::stable_sort(order, {}, [&](std::size_t k) { return groups[k]; });
    }
    for (std::size_t done = 0; done < order.size(); done++)
        follow(sights[order[done]], work, planes_of(spectrum, first + order[done]), progress.share(done, order.size()));
}

/// A few lines of sight are each cut into stretches of the axis. A stretch's peak is no higher than the whole's, so it
/// keeps the contract.
Report SpectrumEngine::share(std::span<const Sight> sights, const Work &work, Spectrum &spectrum,
                             const Progress &progress)
{
    constexpr std::int64_t units_wanted = 64, least_points = 4096;
    const bool is_prepared =
        std::ranges::any_of(components_, [](const Component &one) { return !one.sources->preparations().is_empty(); });
    const std::int64_t points = std::ssize(*spectrum.axis);
    const std::int64_t cuts = is_prepared ? 1
                                          : std::clamp<std::int64_t>(std::min(units_wanted / std::ssize(sights),
                                                                              work.sampling->fine.count / least_points),
                                                                     1, points);
    std::vector<char> has_begun(1 + partners_.size());
    const auto do_share = [&](const Team::Share &share) {
        SpectrumEngine &engine = share.member == 0 ? *this : *partners_[share.member - 1];
        if (std::exchange(has_begun[share.member], 1) == 0) engine.begin(work.job);
        Work own = {work.job, work.sampling, work.options, work.most_floor, share.watch, share.warnings};
        if (cuts == 1)
            return engine.fill(sights.subspan(share.first, share.count), own, spectrum, share.first, share.progress);
        for (std::int64_t unit = share.first, end = 0; unit < share.first + share.count; unit = end) {
            const std::int64_t k = unit / cuts;
            end = std::min(share.first + share.count, (k + 1) * cuts);
            const std::int64_t first = points * (unit - k * cuts) / cuts,
                               count = points * (end - k * cuts) / cuts - first;
            own.sampling = std::make_shared<Sampling>(work.sampling->part(first, count));
            Planes out = planes_of(spectrum, k);
            for (std::span<double> &plane : out) plane = plane.subspan(first, count);
            engine.follow(sights[k], own, out, share.progress);
        }
    };
    return Team(device_).run(std::ssize(sights) * cuts, do_share, progress, work.warnings);
}

Spectrum SpectrumEngine::compute(std::span<const Sight> sights, const Job &job, const Progress &progress,
                                 Warnings &warnings)
{
    auto lock = device_->lock();
    Stopwatch watch(*device_);
    begin(job);
    const std::shared_ptr<const Sampling> sampling = sample(sights, job, watch, warnings);
    watch.stage("allocate");
    Spectrum spectrum(sampling->axis, sights.size(), job.variables.size());
    spectrum.step = sampling->step;
    spectrum.is_relative = options_.is_linear() && std::ranges::all_of(sights, [](const Sight &sight) {
                               return std::ranges::all_of(sight, &Layer::is_in_equilibrium);
                           });
    const double most_floor = sampling->filter && !options_.is_linear() && !options_.is_transit()
                                  ? depth_floor / static_cast<double>(sights[0].size())
                                  : 0;
    const Work work = {job, sampling, sum_options(*sampling, sights[0].size()), most_floor, watch, warnings};
    if (partners_.empty()) fill(sights, work, spectrum, 0, progress);
    spectrum.report = watch.finish();
    if (partners_.empty()) return spectrum;
    lock.unlock();
    const double before = spectrum.report.seconds;
    spectrum.report = share(sights, work, spectrum, progress);
    spectrum.report.seconds += before;
    return spectrum;
}

Spectrum SpectrumEngine::run(std::span<const Sight> sights, std::span<const Variable> variables,
                             const Progress &progress, Warnings &warnings, const Planet *planet)
{
    for (const Sight &sight : sights)
        check(sight, variables); // before any work, so that a bad last one does not waste the others
    std::vector<Sight> starts(sights.begin(), sights.end());
    std::vector<std::pair<std::size_t, SmallStep>> steps;
    for (std::size_t k = 0; k < sights.size() && variables.empty() && planet == nullptr; k++) {
        std::optional<SmallStep> step = small_step_to(sights[k], options_.engine.tolerance);
        if (!step || !std::ranges::all_of(step->from, [&](const Layer &layer) { return covers(components_, layer); }))
            continue;
        starts[k] = step->from;
        steps.emplace_back(k, std::move(*step));
    }
    Spectrum spectrum = compute(starts, {.variables = variables, .planet = planet}, progress, warnings);
    for (const auto &[k, step] : steps) {
        const Variable along = {.kind = Variable::every, .slopes = &step.slopes};
        Warnings already_given;
        const Spectrum sloped =
            compute({&step.from, 1}, {{&along, 1}, false, {}, spectrum.step}, progress.part(1, 1), already_given);
        std::ranges::transform(spectrum.values(k), sloped.derivative(0, 0), spectrum.values(k).begin(),
                               [&, length = step.length](double value, double slope) {
                                   return spectrum.is_relative ? std::max(value + length * slope, 0.0)
                                                               : value + length * slope;
                               });
        add_run(spectrum.report, sloped.report);
    }
    if (options_.quantity == TRIFID_QUANTITY_ABSORBANCE && options_.slit.shape != TRIFID_SLIT_NONE)
        for (std::size_t k = 0; k < sights.size(); k++) warn_of_saturation(spectrum.values(k), warnings);
    spectrum.heading = heading_of(*this, spectrum, sights, variables);
    for (const Variable &variable : variables)
        spectrum.variables.push_back(variable.name.empty() ? label_of(variable, options_).name : variable.name);
    progress.report(1);
    return spectrum;
}

Preparation SpectrumEngine::prepare(std::span<const Sight> sights, const Progress &progress, Warnings &warnings)
{
    for (const Sight &sight : sights) check(sight, {});
    for (const std::unique_ptr<SpectrumEngine> &partner : partners_)
        partner->prepare(sights, progress.part(0, 0), warnings);
    const auto lock = device_->lock();
    Stopwatch watch(*device_);
    begin({});
    Warnings left_for_run;
    const std::shared_ptr<const Sampling> sampling = sample(sights, {}, watch, left_for_run);
    Preparation done;
    for (std::size_t k = 0; k < components_.size(); k++) {
        const std::vector<Conditions> conditions = components_[k].conditions_in(sights);
        require(!conditions.empty(), "lines can be prepared only for a gas in equilibrium, with one broadener beside "
                                     "itself; leave that step out");
        const Preparation own = components_[k].sources->preparations().prepare(
            box_around(conditions), {components_[k].own(sum_options(*sampling, 0)),
                                     {},
                                     sampling->fine,
                                     buffers_->sums[0],
                                     watch,
                                     progress.share(k, components_.size()),
                                     warnings});
        done.merged_lines += own.merged_lines;
        done.bytes += own.bytes;
    }
    progress.report(1);
    done.seconds = watch.finish().seconds;
    return done;
}

double SpectrumEngine::step_for(std::span<const Sight> sights)
{
    const auto lock = device_->lock();
    Stopwatch watch(*device_);
    begin({});
    Warnings left_for_run;
    return sample(sights, {}, watch, left_for_run)->step;
}

std::vector<std::size_t> SpectrumEngine::groups(std::span<const Sight> sights) const
{
    for (const Sight &sight : sights) check(sight, {});
    const std::vector<Conditions> conditions =
        components_.size() == 1 ? components_[0].conditions_in(sights) : std::vector<Conditions>();
    return conditions.size() == sights.size() ? components_[0].sources->preparations().groups(conditions)
                                              : std::vector<std::size_t>(sights.size());
}

} // namespace trifid
