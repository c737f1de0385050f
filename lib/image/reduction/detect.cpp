// Finds sources: a matched filter, a threshold, erosion and dilation, and then connected labels.
#include "image/reduction/detect.hpp"

#include <numeric>

#include "image/reduction/segments.hpp"
#include "runtime/text.hpp"

namespace trifid::reduction {
namespace {

int axes_of(const Size3 &size)
{
    return size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1;
}

PsfTaps squared(PsfTaps psf)
{
    for (double &tap : psf.taps) tap *= tap;
    return psf;
}

class Detector {
public:
    Detector(const InputImage &image, const DetectOptions &options, const std::optional<PsfTaps> &psf,
             const Workspace &work, Outputs &outputs)
        : options_(options), work_(work), outputs_(outputs), uses_errors_(image.has_errors && !options.noise),
          reals_(7 + (uses_errors_ ? 1 : 0) + (image.has_flags() ? 5 : 0)),
          input_(image.kept_on(work, reals_, uses_errors_, true)), margin_(psf ? psf->radius() : Size3{})
    {
        for (int axis = 0; axis < axes_of(image.size); axis++) margin_[axis] += options.erosions + options.dilations;
        if (!psf) return;
        signal_ = std::make_unique<WindowSums>(work, *psf, false);
        weight_ = std::make_unique<WindowSums>(work, squared(*psf), false);
    }

    std::vector<PixelRun> find(const Progress &progress)
    {
        const bool needs_noise = !options_.noise && !options_.trusts_errors;
        if (needs_noise || !options_.sky) {
            sky_ = std::make_unique<SkyModel>(work_, input_, options_.mesh, progress.part(0, 0.3));
            if (needs_noise && !uses_errors_ && !sky_->has_noise())
                work_.warnings.add(text(input_.label, " has no noise to measure, so nothing is found; give the noise"));
        }
        const std::vector<Region> regions = work_.cut(input_.size, margin_, reals_, Tiling::whole_rows);
        for (std::size_t k = 0; k < regions.size(); k++) {
            const Progress own = progress.part(0.3, 1).share(k, regions.size());
            own.report(0);
            search(regions[k], needs_noise, own);
        }
        return std::move(runs_);
    }

private:
    void search(const Region &region, bool needs_noise, const Progress &progress)
    {
        const Region padded = region.grown(margin_, input_.size);
        const Patch patch = input_.read(work_, padded, uses_errors_, true);
        const Array weighted = work_.make(padded.size), weights = work_.make(padded.size);
        // These hold the sky and its noise, and then the filter's sums.
        Array first = sky_ || signal_ ? work_.make(padded.size) : work_.spare,
              second = needs_noise || signal_ ? work_.make(padded.size) : work_.spare;
        if (sky_)
            sky_->draw(work_, padded, patch.values, options_.sky ? work_.spare : first,
                       needs_noise ? second : work_.spare, work_.spare);
        work_.watch.stage("weigh");
        work_.with_types([&]<class T>(T) {
            using Real = typename T::real;
            const typename T::weigh_pixels_job job = {T::layout_of(patch.values),
                                                      T::triple(padded.size),
                                                      static_cast<Real>(options_.sky.value_or(0)),
                                                      static_cast<Real>(options_.noise.value_or(0)),
                                                      !options_.sky,
                                                      needs_noise,
                                                      uses_errors_,
                                                      0};
            work_.launch(Kernel::detect_weigh, row_groups(padded.size), patch.values, patch.errors_or_values(), first,
                         second, weighted, weights, job);
        });
        if (signal_) {
            signal_->run(weighted, first, progress.part(0, 0.5));
            weight_->run(weights, second, progress.part(0.5, 1));
        }
        const Array bits = significant(signal_ ? first : weighted, signal_ ? second : weights, region, padded);
        measure(bits, weighted, weights, patch, region, padded);
    }

    Array significant(const Array &sums, const Array &weights, const Region &region, const Region &padded)
    {
        const Size3 words = {divide_up(padded.size[0], Constants::WORD_PIXELS), padded.size[1], padded.size[2]};
        const Groups groups = flat_groups(volume(words), Constants::ITEMS_A_GROUP);
        const Constants::index3 size = Constants::triple(padded.size);
        const bool is_wanted = outputs_.wants(Plane::significance);
        const Array ratios = is_wanted ? work_.make(padded.size) : work_.spare;
        Array bits = work_.make(words, TRIFID_TYPE_UINT32), next = work_.make(words, TRIFID_TYPE_UINT32);
        work_.watch.stage("threshold");
        work_.with_types([&]<class T>(T) {
            work_.launch(Kernel::detect_threshold, groups, sums, weights, bits, ratios, size,
                         static_cast<typename T::real>(options_.threshold), int{is_wanted});
        });
        for (int step = 0; step < options_.erosions + options_.dilations; step++) {
            work_.launch(Kernel::detect_morph, groups, bits, next, size, axes_of(input_.size), options_.connectivity,
                         int{step < options_.erosions});
            std::swap(bits, next);
        }
        if (is_wanted) outputs_.put(Plane::significance, region, part_of(ratios, region.within(padded)));
        return bits;
    }

    void measure(const Array &bits, const Array &weighted, const Array &weights, const Patch &patch,
                 const Region &region, const Region &padded)
    {
        using K = Constants;
        const K::segments_job job = {K::triple(padded.size), K::triple(region.within(padded).start),
                                     K::triple(region.size)};
        const std::int64_t across = divide_up(region.size[0], K::SEGMENT_PIXELS),
                           segments = across * region.size[1] * region.size[2];
        const Groups groups = flat_groups(segments, K::ITEMS_A_GROUP);
        const Array counted = work_.make({segments, 1, 1}, TRIFID_TYPE_INT32);
        work_.watch.stage("measure");
        work_.launch(Kernel::detect_count_runs, groups, bits, counted, job);
        const std::vector<int> counts = work_.download<int>(counted, TRIFID_TYPE_INT32);
        std::vector<int> firsts(counts.size());
        std::exclusive_scan(counts.begin(), counts.end(), firsts.begin(), 0);
        const std::int64_t total = firsts.back() + counts.back();
        if (total == 0) return;
        const Array whole_numbers = work_.make({K::RUN_INTEGERS, total, 1}, TRIFID_TYPE_INT64),
                    real_numbers = work_.make({K::RUN_REALS, total, 1});
        work_.watch.stage("measure");
        work_.launch(Kernel::detect_measure_runs, groups, bits, work_.upload(firsts, TRIFID_TYPE_INT32), weighted,
                     weights, patch.flags_or_values(), whole_numbers, real_numbers, job, int{patch.flags.has_value()});
        const auto integers = work_.download<std::int64_t>(whole_numbers, TRIFID_TYPE_INT64);
        const auto reals = work_.download<double>(real_numbers, TRIFID_TYPE_FLOAT64);
        work_.watch.stage("label");
        for (std::int64_t segment = 0; segment < segments; segment++)
            for (std::int64_t k = firsts[segment]; k < firsts[segment] + counts[segment]; k++) {
                const std::int64_t row = segment / across, *whole = &integers[k * K::RUN_INTEGERS];
                const double *real = &reals[k * K::RUN_REALS];
                runs_.push_back(
                    {(region.start[2] + row / region.size[1]) * input_.size[1] + region.start[1] + row % region.size[1],
                     whole[K::RUN_START], whole[K::RUN_LENGTH], whole[K::RUN_BLANKS],
                     static_cast<std::uint64_t>(whole[K::RUN_FLAGS]), real[K::RUN_FLUX], real[K::RUN_VARIANCE],
                     real[K::RUN_WEIGHT], real[K::RUN_MOMENT], real[K::RUN_PEAK]});
            }
    }

    const DetectOptions &options_;
    const Workspace &work_;
    Outputs &outputs_;
    bool uses_errors_;
    double reals_;
    InputImage input_;
    Size3 margin_;
    std::unique_ptr<SkyModel> sky_;
    std::unique_ptr<WindowSums> signal_, weight_;
    std::vector<PixelRun> runs_;
};

void paint_labels(std::span<const PixelRun> runs, const Size3 &size, const Workspace &work, Outputs &outputs,
                  const Progress &progress)
{
    const std::vector<Region> regions = work.cut(size, {}, 2, Tiling::whole_rows);
    for (std::size_t k = 0; k < regions.size(); k++) {
        progress.share(k, regions.size()).report(0);
        work.watch.stage("paint");
        const Region &region = regions[k];
        const std::int64_t top = region.start[2] * size[1] + region.start[1];
        std::vector<Constants::index3> own;
        for (; !runs.empty() && runs[0].row < top + region.size[1] * region.size[2]; runs = runs.subspan(1))
            own.push_back({(runs[0].row - top) * size[0] + runs[0].start, runs[0].length, runs[0].label});
        const Array labels = work.zeros(region.size, TRIFID_TYPE_INT32);
        const tf_index count = std::ssize(own);
        work.launch(Kernel::detect_paint, flat_groups(count, Constants::ITEMS_A_GROUP),
                    work.upload(own, TRIFID_TYPE_INT64), labels, count);
        outputs.put(Plane::image, region, labels);
    }
}

} // namespace

Task detect_task(InputImage image, DetectOptions options, Warnings &warnings)
{
    check_is_cube(image);
    const int axes = axes_of(image.size);
    require(options.connectivity <= axes,
            text("the connectivity is ", options.connectivity, ", and ", image.label, " has ", axes,
                 " axes; give 1 for neighbours that share a side, or up to ", axes, " for those that share a corner"));
    require(image.has_errors || !options.trusts_errors,
            text(image.label, " has no errors; leave the noise to be measured"));
    if (options.connectivity == 0) options.connectivity = axes;
    const auto psf = options.kernel ? std::optional(PsfTaps(*options.kernel, image, warnings)) : std::nullopt;
    Task made({std::move(image)}, "detect", false, false);
    made.makes_labels = true;
    made.extension = "LABELS";
    made.offer(Plane::significance, false);
    made.history = {text("Detected sources in ", made.inputs[0].label, " over ", options.threshold, " sigma"),
                    text(options.erosions, " erosions, ", options.dilations, " dilations, connectivity ",
                         options.connectivity, ", least area ", options.least_area),
                    options.sky ? text("The sky is ", *options.sky) : describe(options.mesh)};
    if (options.noise) made.history.push_back(text("The noise is ", *options.noise));
    made.cpu_seconds = 6e-9 * static_cast<double>(element_count(made.shape));
    made.run = [options, psf](const Task &task, const Workspace &work, Outputs &outputs, const Progress &progress) {
        const InputImage &input = task.inputs[0];
        work.watch.note_method(psf ? "matched filter" : "threshold");
        std::vector<PixelRun> runs = Detector(input, options, psf, work, outputs).find(progress.part(0, 0.9));
        work.watch.stage("label");
        label_runs(runs, input.size, options.connectivity, options.least_area);
        outputs.catalog = catalog_of(runs, input, work.warnings);
        paint_labels(runs, input.size, work, outputs, progress.part(0.9, 1));
    };
    return made;
}

} // namespace trifid::reduction
