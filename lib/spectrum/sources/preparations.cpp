// Decides when a list's weak lines are merged ahead of time, and keeps the prepared lists that result.
#include "spectrum/sources/preparations.hpp"

#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr double prepared_memory_share = 0.75;
constexpr std::size_t most_boxes = 64, most_remembered = 1024;

/// Seconds on one AVX-512 core in float, from `make bench`: for a line, and for a cell of a basis.
namespace seconds {
constexpr double loose = 5e-9, gather = 2e-9, pack = 200e-9, sort = 100e-9, basis_node = 2.5e-9, basis = 150e-9;
} // namespace seconds

/// What a device's own work takes, over that core's. A GPU's is bound by the bytes of a packed line.
double device_share(const DeviceInfo &device)
{
    return device.peak.bytes > 0 ? 2 * part_bytes / (0.7 * device.peak.bytes) / seconds::gather : 1;
}

/// For a packed list, those of the pages that reach into the range.
double lines_between(const LoadedLines &lines, double low, double high)
{
    if (lines.list) {
        const std::span<const float> positions = lines.list->positions();
        return static_cast<double>(std::ranges::upper_bound(positions, high) -
                                   std::ranges::lower_bound(positions, low));
    }
    double count = 0;
    for (const Page &page : lines.packed->pages()) count += page.high() >= low && page.low() <= high ? page.count : 0;
    return count;
}

std::vector<std::size_t> numbers_in(std::span<const ConditionBox> boxes, std::span<const Conditions> conditions)
{
    std::vector<std::size_t> numbers;
    for (const Conditions &gas : conditions) {
        const auto box = std::ranges::find_if(boxes, [&](const ConditionBox &each) { return each.holds(gas); });
        numbers.push_back(box == boxes.end() ? 0 : box - boxes.begin() + 1);
    }
    return numbers;
}

} // namespace

Gas Preparations::gas_at(const Conditions &conditions) const
{
    return {conditions, absorber_.lines.catalogue(), absorber_.partitions};
}

const PackedList &Preparations::packed()
{
    if (absorber_.lines.packed) return *absorber_.lines.packed;
    if (!copy_) {
        const bool fits = static_cast<double>(absorber_.lines.list->size() * 2 * part_bytes) <= streamer_.limit() / 4;
        Packer packer({.gases = absorber_.lines.catalogue().broadeners,
                       .memory_bytes = streamer_.piece_bytes(),
                       .folder = fits ? "" : temporary_folder()});
        packer.add(*absorber_.lines.list);
        copy_ = std::make_shared<PackedList>(packer.finish(absorber_.lines.catalogue(), {}));
    }
    return *copy_;
}

double Preparations::bytes() const
{
    double bytes = 0;
    for (const std::unique_ptr<Prepared> &part : prepared_) bytes += part->bytes();
    return bytes;
}

bool Preparations::holds(const Conditions &gas) const
{
    return std::ranges::any_of(prepared_, [&](const auto &part) { return part->box().holds(gas); });
}

std::vector<ConditionBox> Preparations::divided(const ConditionBox &range) const
{
    if (absorber_.lines.catalogue().line_count() == 0 || options_.method == TRIFID_METHOD_TREE ||
        options_.method == TRIFID_METHOD_DIRECT)
        return {};
    constexpr double typical_hwhm = 0.1; // cm-1 for an atmosphere
    return range.divided(std::max(options_.low, options_.high / 4) * gas_at(range.least).doppler_min /
                         (2 * typical_hwhm));
}

/// Lines in columns are packed for it, which may round them too much.
bool Preparations::can_prepare(const ConditionBox &box)
{
    return std::ranges::all_of(
        std::array{gas_at({box.least.temperature, box.greatest.pressure, 1}), gas_at(box.greatest)},
        [&](const Gas &gas) {
            const double rounding = rounding_error(packed().catalogue->rounding, gas) / options_.tolerance;
            const double inner = options_.tolerance * (1 - digest_share - weak_share - rounding);
            return std::abs(gas.log_temperature) <= most_log_temperature && rounding <= most_rounding_share &&
                   (inner >= tightest_float_tolerance || workspace_.device.info().has_float64);
        });
}

std::size_t Preparations::prepare_box(const ConditionBox &box, const SumRequest &like)
{
    like.watch.stage("pack");
    if (!can_prepare(box)) {
        like.warnings.add(
            "the lines cannot be merged within the tolerance on this device, and will be computed the full way");
        return 0;
    }
    // The wings that need most pages are those at the highest pressure, and at one end of the temperatures.
    const Gas ends[] = {gas_at({box.least.temperature, box.greatest.pressure, box.greatest.mole_fraction}),
                        gas_at(box.greatest)};
    std::vector<bool> wanted(packed().pages().size());
    SpectrumOptions options = like.options;
    options.tolerance = options_.tolerance;
    for (const Gas &gas : ends) {
        Warnings left_for_run;
        Accumulator trial(workspace_.device);
        trial.begin(like.grid.count, 1);
        trial.weigh({{0, 0, 0, 0x1p64}});
        const std::vector<bool> read =
            PackedPages(workspace_, streamer_, packed())
                .pages_read({options, {&gas, 1}, like.grid, trial, like.watch, like.progress.part(0, 0), left_for_run});
        std::transform(read.begin(), read.end(), wanted.begin(), wanted.begin(), std::logical_or());
    }
    streamer_.yield(bytes());
    auto made = std::make_unique<Prepared>(
        workspace_, box,
        Prepared::Job{packed(),
                      absorber_.partitions,
                      wanted,
                      {options, {ends + 1, 1}, like.grid, like.sum, like.watch, like.progress, like.warnings},
                      streamer_.limit(),
                      prepared_memory_share * streamer_.limit() - bytes()});
    const std::size_t merged = made->merged_lines();
    if (merged > 0) prepared_.push_back(std::move(made));
    if (prepared_.empty()) copy_.reset();
    streamer_.yield(bytes());
    return merged;
}

Preparation Preparations::prepare(const ConditionBox &range, const SumRequest &like)
{
    const std::vector<ConditionBox> boxes = divided(range);
    require(boxes.size() <= most_boxes, text("this range of conditions would be prepared in ", boxes.size(),
                                             " parts, and the most is ", most_boxes, "; narrow it"));
    prepared_.clear();
    asked_for_ = 0;
    streamer_.yield(0);
    Preparation done;
    if (absorber_.lines.catalogue().line_count() == 0) return done;
    for (std::size_t k = 0; k < boxes.size(); k++) {
        const std::size_t merged = prepare_box(boxes[k], like.with(like.progress.share(k, boxes.size())));
        done.merged_lines = k == 0 ? merged : std::min(done.merged_lines, merged);
        asked_for_ = prepared_.size();
    }
    done.bytes = bytes();
    return done;
}

/// By each plane of a spectrum that is prepared.
double Preparations::seconds_saved(double temperature) const
{
    const double cells = 2 * std::log(options_.high / std::max(options_.low, 1e-2 * options_.high)) /
                         gas_at({temperature, 1, 1}).doppler_min / 1.4;
    return device_share(workspace_.device.info()) * (lines_between(absorber_.lines, options_.low, options_.high) *
                                                         (absorber_.lines.packed ? seconds::gather : seconds::loose) -
                                                     cells * seconds::basis);
}

/// Each is as small as the conditions in it allow.
std::vector<ConditionBox> Preparations::boxes_that_pay(std::span<const Conditions> conditions, std::size_t planes) const
{
    std::vector<Conditions> left;
    std::ranges::copy_if(conditions, std::back_inserter(left), [&](const Conditions &gas) { return !holds(gas); });
    if (left.size() < 2 || absorber_.lines.catalogue().line_count() == 0) return {};
    std::vector<ConditionBox> paying;
    const double lines = lines_between(absorber_.lines, options_.low, options_.high);
    for (const ConditionBox &part : divided(box_around(left))) {
        const auto members = std::ranges::partition(left, [&](const Conditions &gas) { return !part.holds(gas); });
        if (members.empty()) continue;
        const ConditionBox box = box_around(members);
        const auto count = static_cast<double>(members.size() * planes);
        left.erase(members.begin(), members.end());
        const double nodes = 8 + (box.varies(0) ? 9 : 1) * (box.varies(1) ? 3.5 : 1) * (box.varies(2) ? 2 : 1);
        const double effort = options_.tolerance * (1 - digest_share - weak_share) < tightest_float_tolerance ? 4 : 1;
        if (count * seconds_saved(box.least.temperature) >
            1.5 * lines *
                ((absorber_.lines.packed ? 0 : seconds::pack) + seconds::sort +
                 effort * nodes * seconds::basis_node * device_share(workspace_.device.info())))
            paying.push_back(box);
    }
    return paying;
}

std::vector<std::size_t> Preparations::groups(std::span<const Conditions> conditions) const
{
    return numbers_in(boxes_that_pay(conditions, 1), conditions);
}

/// Nobody knows how many runs will follow, so a range is prepared once going without has cost more than that would.
std::vector<std::size_t> Preparations::expect(std::span<const Conditions> conditions, std::size_t planes)
{
    planned_.clear();
    if (conditions.empty() || !(seconds_saved(box_around(conditions).greatest.temperature) > 0))
        return std::vector<std::size_t>(conditions.size());
    planned_ = boxes_that_pay(conditions, planes);
    std::ranges::copy(boxes_that_pay(earlier_, 1), std::back_inserter(planned_));
    for (const Conditions &gas : conditions.last(std::min(conditions.size(), most_remembered)))
        if (!holds(gas)) earlier_.insert(earlier_.end(), planes, gas);
    earlier_.erase(earlier_.begin(), earlier_.end() - std::min<std::ptrdiff_t>(std::ssize(earlier_), most_remembered));
    return numbers_in(planned_, conditions);
}

Prepared *Preparations::serving(const SumRequest &request)
{
    const auto planned =
        std::ranges::find_if(planned_, [&](const ConditionBox &box) { return Prepared::may_serve(box, request); });
    if (planned != planned_.end() && !holds(request.gas())) {
        const ConditionBox box = *planned;
        planned_.erase(planned);
        std::erase_if(earlier_, [&](const Conditions &gas) { return box.holds(gas); });
        while (prepared_.size() > asked_for_ && bytes() > prepared_memory_share * streamer_.limit() / 4)
            prepared_.erase(prepared_.begin() + static_cast<std::ptrdiff_t>(asked_for_));
        Warnings not_asked_for;
        prepare_box(box, {request.options,
                          {},
                          request.grid,
                          request.sum,
                          request.watch,
                          request.progress.part(0, 0),
                          not_asked_for});
    }
    const auto found = std::ranges::find_if(prepared_, [&](const auto &part) { return part->serves(request); });
    return found != prepared_.end() ? found->get() : nullptr;
}

double estimate_cpu_seconds(const LoadedLines &list, const SpectrumOptions &options, std::size_t conditions)
{
    constexpr double per_point = 30e-9, per_profile = 0.5e-9, typical_step = 0.002;
    const double lines = list.packed && options.method != TRIFID_METHOD_DIRECT
                             ? lines_between(list, options.low, options.high)
                             : static_cast<double>(list.catalogue().line_count()),
                 points = (options.high - options.low) / (options.step > 0 ? options.step : typical_step);
    const double one = options.method == TRIFID_METHOD_DIRECT
                           ? per_profile * lines * points
                           : (list.packed ? seconds::gather : seconds::loose) * lines + per_point * points;
    return one * static_cast<double>(conditions) * (options.tolerance < tightest_float_tolerance ? 3 : 1);
}

} // namespace trifid
