// Combines frames pixel by pixel, and warps them first if they are to make a mosaic.
#include "image/reduction/stack.hpp"

#include <bit>

#include "runtime/text.hpp"

namespace trifid::reduction {
namespace {

constexpr std::array stack_methods = {"mean", "median", "clipped mean", "clipped mean, like Astropy",
                                      "clipped mean, like Gnuastro"};

/// Batcher's merge exchange (Knuth, The Art of Computer Programming, 5.2.2 M), as pairs of places.
std::vector<int> sorting_network(int count)
{
    std::vector<int> pairs;
    const int top = static_cast<int>(std::bit_ceil(static_cast<unsigned>(count)) / 2);
    for (int p = top; p > 0; p /= 2)
        for (int q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p)
            for (int i = 0; i + d < count; i++)
                if ((i & p) == r) pairs.insert(pairs.end(), {i, i + d});
    return pairs;
}

/// The value that one in `parts` of them lie under.
double ranked(std::vector<double> &values, int parts)
{
    const auto found = values.begin() + std::ssize(values) / parts;
    std::ranges::nth_element(values, found);
    return *found;
}

class Stacker {
public:
    Stacker(const Task &task, const StackOptions &options, const Warping *warping, const Workspace &work,
            Outputs &outputs)
        : task_(task), options_(options), warping_(warping), work_(work), outputs_(outputs),
          wants_spread_(outputs.wants(Plane::error) || outputs.wants(Plane::count)),
          has_errors_(
              std::ranges::all_of(task.inputs, &InputImage::has_errors) &&
              (options.weighs_by_errors || options.method == Constants::STACK_BY_MAD || outputs.wants(Plane::error))),
          is_plain_(!has_errors_ && std::ranges::min(options.weights) == std::ranges::max(options.weights)),
          scratch_(work.spare), joined_(work.spare)
    {
    }

    void run(const Progress &progress)
    {
        const double reals = static_cast<double>(task_.inputs.size()) * (has_errors_ ? 3 : 2) +
                             (outputs_.wants(Plane::flags) ? 14 : 6) +
                             (warping_ != nullptr ? warping_->input_reals() : 0);
        const std::vector<Region> regions =
            work_.cut(size_of(task_.shape), {}, reals, warping_ != nullptr ? Tiling::squares : Tiling::rows_first);
        work_.watch.note_method(stack_methods.at(options_.method));
        const bool clips = options_.method == Constants::STACK_BY_MAD;
        if ((clips && (!has_errors_ || warping_ != nullptr)) ||
            (options_.method == Constants::STACK_MEDIAN && wants_spread_ && !has_errors_))
            floors_ = sampled_floors(reals, progress.part(0, 0));
        for (std::size_t k = 0; k < regions.size(); k++) {
            const Stacked made = stack(regions[k], options_.method, wants_spread_, progress.share(k, regions.size()));
            outputs_.put(Plane::image, regions[k], made.values);
            outputs_.put(Plane::error, regions[k], made.errors);
            outputs_.put(Plane::count, regions[k], made.counts);
            outputs_.put(Plane::flags, regions[k], made.flags);
        }
    }

private:
    struct Stacked {
        Array values, errors, counts, flags;
    };

    /// The least that a plane's deviations may be.
    struct Floor {
        double noise = 0, sky = 0, signal_share = 0;
    };

    /// A few values often agree by chance. Clipping by their own scatter would then drop the good ones around them,
    /// and leave an error that is far too small. So the scatter in the middle of each plane sets a floor.
    /// Warping also blurs each frame's stars by its own amount, and clipping the sharpest would dim them.
    std::vector<Floor> sampled_floors(double reals, const Progress &progress)
    {
        constexpr double share_that_warping_changes = 0.3; // at 0.2, stars 2.5 pixels wide still lose up to 4%
        constexpr std::int64_t side = 64, least_pixels = 16, most_frames = 32;
        const Size3 image = size_of(task_.shape);
        const std::int64_t width = std::min(side * side / std::min(side, image[1]), image[0]),
                           height = std::min(side * side / width, image[1]), area = width * height;
        if (std::ssize(task_.inputs) > most_frames || area < least_pixels) return {};
        const std::int64_t at_once = std::max<std::int64_t>(work_.preferred_pixels(reals) / area, 1);
        std::vector<Floor> floors;
        for (std::int64_t first = 0; first < image[2]; first += at_once) {
            const Stacked sample = stack({{(image[0] - width) / 2, (image[1] - height) / 2, first},
                                          {width, height, std::min(at_once, image[2] - first)}},
                                         Constants::STACK_BY_MAD, true, progress);
            const std::vector<double> values = work_.download<double>(sample.values, TRIFID_TYPE_FLOAT64),
                                      errors = work_.download<double>(sample.errors, TRIFID_TYPE_FLOAT64),
                                      counts = work_.download<double>(sample.counts, TRIFID_TYPE_FLOAT64);
            for (std::int64_t start = 0; start < std::ssize(errors); start += area) {
                std::vector<double> scatters, levels;
                for (std::int64_t k = start; k < start + area; k++) {
                    if (counts[k] > 2 && std::isfinite(errors[k])) scatters.push_back(errors[k] * std::sqrt(counts[k]));
                    if (std::isfinite(values[k])) levels.push_back(values[k]);
                }
                Floor &made = floors.emplace_back();
                if (!has_errors_ && std::ssize(scatters) >= least_pixels) made.noise = ranked(scatters, 2);
                if (warping_ == nullptr || std::ssize(levels) < least_pixels) continue;
                made.sky = ranked(levels, 10);
                made.signal_share = share_that_warping_changes;
            }
        }
        return floors;
    }

    Stacked stack(const Region &region, int method, bool wants_spread, const Progress &progress)
    {
        std::vector<std::size_t> present;
        for (std::size_t k = 0; k < task_.inputs.size(); k++)
            if (options_.weights[k] > 0 &&
                (warping_ == nullptr || warping_->placement(k).footprint().meets_in_plane(region)))
                present.push_back(k);
        if (present.empty()) present.push_back(0); // which is blank here, or has no weight
        const tf_index count = volume(region.size);
        const Array flags = outputs_.wants(Plane::flags) ? work_.zeros(region.size, TRIFID_TYPE_UINT64) : work_.spare;
        const std::int64_t planes = has_errors_ ? 2 : 1;
        places_.resize(present.size() * planes);
        if (work_.device == work_.host)
            held_.resize(places_.size(), work_.spare);
        else
            reserve(joined_, count * std::ssize(places_));
        for (std::size_t slot = 0; slot < present.size(); slot++) {
            progress.share(slot, present.size()).report(0);
            const Patch patch = patch_of(present[slot], region);
            work_.watch.stage("gather");
            gather(slot * planes, patch.values);
            if (patch.errors) gather(slot * planes + 1, *patch.errors);
            if (patch.flags)
                work_.launch(Kernel::stack_flags, flat_groups(count), patch.values, *patch.flags, flags, count);
        }
        const auto spread = [&] { return wants_spread ? work_.make(region.size) : work_.spare; };
        Stacked made = {work_.make(region.size), spread(), spread(), flags};
        combine(present, region, method, wants_spread, made);
        return made;
    }

    void reserve(Array &room, std::int64_t count) const
    {
        if (!room.shares_memory_with(work_.spare) && room.shape()[2] >= count) return;
        room = work_.spare;
        room = work_.make({count, 1, 1});
    }

    /// The kernel finds every plane from one buffer. On the host, any array can be reached from the first.
    void gather(std::size_t slot, const Array &plane)
    {
        const auto bytes = static_cast<std::int64_t>(element_bytes(work_.precision));
        if (work_.device == work_.host) {
            held_[slot] = plane;
            const auto address = [](const Array &array) { return reinterpret_cast<std::intptr_t>(array.view().data); };
            places_[slot] = (address(plane) - address(held_[0]) + held_[0].offset()) / bytes;
            return;
        }
        places_[slot] = static_cast<std::int64_t>(slot) * element_count(plane.shape());
        assign(joined_.viewed_as(dense_view(nullptr, work_.precision, plane.shape()), places_[slot] * bytes), plane);
    }

    [[nodiscard]] Patch patch_of(std::size_t frame, const Region &region) const
    {
        const InputImage &image = task_.inputs[frame];
        const bool has_flags = outputs_.wants(Plane::flags) && image.has_flags();
        if (warping_ == nullptr) {
            Patch patch = image.read(work_, region, has_errors_, has_flags);
            if (!is_dense(patch.values.view(), work_.precision)) patch.values = whole(patch.values);
            return patch;
        }
        Patch patch = {work_.make(region.size)};
        if (has_errors_) patch.errors = work_.make(region.size);
        if (has_flags) patch.flags = work_.make(region.size, TRIFID_TYPE_UINT64);
        work_.watch.stage("corners");
        warping_->run(
            work_, frame, image, BlockCorners(warping_->placement(frame), region),
            {patch.values, patch.errors.value_or(work_.spare), patch.flags.value_or(work_.spare), work_.spare});
        return patch;
    }

    void combine(const std::vector<std::size_t> &present, const Region &region, int method, bool wants_spread,
                 const Stacked &made)
    {
        const int frames = static_cast<int>(present.size());
        const double heaviest = std::ranges::max(options_.weights);
        double quantum = 0;
        for (const std::size_t frame : present)
            quantum = std::max(quantum, task_.inputs[frame].quantum * std::abs(options_.scales[frame]));
        reserve(scratch_, (volume(region.size) + Constants::WIDEST_STACK_BLOCK) * frames);
        if (frames != network_frames_) {
            const std::vector<int> pairs = sorting_network(options_.method == Constants::STACK_MEAN ? 1 : frames);
            network_ = work_.upload(pairs, TRIFID_TYPE_INT32);
            std::tie(network_frames_, pairs_) = std::pair(frames, static_cast<int>(pairs.size() / 2));
        }
        work_.watch.stage("combine");
        work_.with_types([&]<class T>(T) {
            using Real = typename T::real;
            std::vector<typename T::stack_frame> table;
            for (const std::size_t frame : present) {
                const std::size_t slot = table.size() * (has_errors_ ? 2 : 1);
                table.push_back({places_[slot], places_[has_errors_ ? slot + 1 : slot],
                                 static_cast<Real>(options_.scales[frame]), static_cast<Real>(options_.offsets[frame]),
                                 static_cast<Real>(options_.weights[frame] / heaviest), 0});
            }
            typename T::stack_job job = {0,
                                         0,
                                         static_cast<Real>(options_.sigmas[0]),
                                         static_cast<Real>(options_.sigmas[1]),
                                         static_cast<Real>(options_.tolerance),
                                         0,
                                         0,
                                         0,
                                         frames,
                                         pairs_,
                                         method,
                                         options_.rounds,
                                         is_plain_,
                                         has_errors_,
                                         options_.weighs_by_errors,
                                         wants_spread};
            const Array on_device = work_.upload(table, TRIFID_TYPE_INT64);
            const std::int64_t parts = floors_.empty() ? 1 : region.size[2];
            for (std::int64_t part = 0; part < parts; part++) {
                job.first = std::exchange(job.end, job.end + volume(region.size) / parts);
                const Floor least = floors_.empty() ? Floor() : floors_[region.start[2] + part];
                job.least_deviation = static_cast<Real>(std::max(quantum, least.noise));
                job.sky = static_cast<Real>(least.sky);
                job.signal_share = static_cast<Real>(least.signal_share);
                work_.launch(Kernel::stack_combine, flat_groups(job.end - job.first, T::STACK_SPAN),
                             held_.empty() ? joined_ : held_[0], on_device, network_.value_or(joined_), scratch_,
                             made.values, made.errors, made.counts, job);
            }
        });
    }

    const Task &task_;
    const StackOptions &options_;
    const Warping *warping_;
    const Workspace &work_;
    Outputs &outputs_;
    bool wants_spread_, has_errors_, is_plain_;
    std::vector<Floor> floors_; ///< of each plane, if they are known
    Array scratch_, joined_;
    std::vector<Array> held_;
    std::vector<std::int64_t> places_;
    std::optional<Array> network_;
    int network_frames_ = 0, pairs_ = 0;
};

std::vector<std::string> stack_history(std::span<const InputImage> frames, const StackOptions &options)
{
    std::vector<std::string> lines = {
        text("Stacked ", frames.size(), " frames by the ", stack_methods.at(options.method))};
    if (options.method >= Constants::STACK_BY_MAD)
        lines.push_back(text("Clipped ", options.sigmas[0], " sigma below and ", options.sigmas[1], " above, ",
                             options.tolerance > 0 ? text("to a tolerance of ", options.tolerance)
                                                   : text("in at most ", options.rounds, " rounds")));
    if (options.weighs_by_errors) lines.emplace_back("Weighted by inverse variance");
    for (std::size_t k = 0; k < frames.size(); k++) {
        const auto unless = [&](const char *name, const std::vector<double> &values, double usual) {
            return values[k] == usual ? "" : text(", ", name, " ", values[k]);
        };
        lines.push_back(frames[k].label + unless("weight", options.weights, 1) + unless("scale", options.scales, 1) +
                        unless("offset", options.offsets, 0));
    }
    return lines;
}

} // namespace

Task stack_task(std::vector<InputImage> frames, const StackOptions &options, Warnings &warnings)
{
    constexpr std::size_t most_frames = 100'000; // float32 counts the places in a block exactly
    require(frames.size() <= most_frames, text("there are over ", most_frames, " frames; stack them in groups"));
    const auto bare = std::ranges::find(frames, false, &InputImage::has_errors);
    if (bare != frames.end()) {
        require(!options.weighs_by_errors,
                text(bare->label, " has no errors to weigh it by; give each frame a weight"));
        if (std::ranges::any_of(frames, &InputImage::has_errors))
            warnings.add(text(bare->label, " has no errors, so the stack's are from the scatter of its frames"));
    }
    Task made(std::move(frames), "stack", false, true);
    made.planes.insert(made.planes.begin(), Plane::error);
    made.offered = made.planes;
    made.offer(Plane::count);
    made.history = stack_history(made.inputs, options);
    set_card(made.header.cards, fixed_card("NCOMBINE", text(made.inputs.size()), "frames in the stack"));
    const auto warping = options.warp ? std::make_shared<Warping>(made, *options.warp, true, warnings) : nullptr;
    for (const InputImage &image : made.inputs)
        made.cpu_seconds += (warping ? 6e-9 : 1e-9) * static_cast<double>(volume(image.size));
    made.run = [options, warping](const Task &task, const Workspace &work, Outputs &outputs, const Progress &progress) {
        Stacker(task, options, warping.get(), work, outputs).run(progress);
    };
    return made;
}

} // namespace trifid::reduction
