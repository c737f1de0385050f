// Deconvolves an image by Richardson and Lucy's method.
#include "image/reduction/deconvolve.hpp"

#include "runtime/text.hpp"

namespace trifid::reduction {
namespace {

class Deconvolver {
public:
    Deconvolver(const DeconvolveOptions &options, const PsfTaps &psf, const Workspace &work)
        : options_(options), work_(work), rim_(psf.radius()), blur_(work, psf, true), spread_back_(work, psf, false)
    {
    }

    /// `values` and any `backgrounds` are of one region, of which `own` goes to `out`.
    void run(const Array &values, const std::optional<Array> &backgrounds, const Region &own, const Array &out,
             const Progress &progress)
    {
        Size3 size = size_of(values.shape()), start = own.start;
        for (std::size_t axis = 0; axis < 3; axis++) size[axis] += 2 * rim_[axis], start[axis] += rim_[axis];
        const tf_index count = volume(size);
        const Array data = inset(values, size), sky = backgrounds ? inset(*backgrounds, size) : data,
                    estimate = work_.make(size);
        Array model = work_.make(size), corrections = work_.make(size), weights = work_.make(size);
        const auto find_ratio = [&](int stage) {
            work_.watch.stage("ratio");
            work_.with_types([&]<class T>(T) {
                work_.launch(Kernel::deconvolve_ratio, flat_groups(count), data, sky, model, count,
                             static_cast<typename T::real>(options_.background), int{backgrounds.has_value()}, stage);
            });
        };
        find_ratio(0);
        spread_back_.run(model, weights, progress.part(0, 0));
        for (int round = 1; round <= options_.rounds; round++) {
            const Progress own_share = progress.share(round - 1, options_.rounds);
            if (round > 1) blur_.run(estimate, model, own_share.part(0, 0.5));
            find_ratio(round);
            spread_back_.run(model, corrections, own_share.part(0.5, 1));
            work_.watch.stage("update");
            work_.launch(Kernel::deconvolve_update, flat_groups(count), corrections, weights, estimate, count,
                         int{round == 1});
        }
        constexpr double least_weight = 1e-3; // of a blank pixel's light that falls on good ones, if it is to be filled
        const Constants::inset_job job = {Constants::layout_of(out), Constants::triple(own.size),
                                          Constants::triple(start), Constants::triple(size)};
        work_.with_types([&]<class T>(T) {
            work_.launch(Kernel::deconvolve_crop, row_groups(own.size), estimate,
                         options_.keeps_blanks ? data : weights, out, job,
                         static_cast<typename T::real>(options_.keeps_blanks ? -HUGE_VAL : least_weight));
        });
    }

private:
    [[nodiscard]] Array inset(const Array &values, const Size3 &size) const
    {
        Array larger = work_.make(size);
        work_.watch.stage("prepare");
        work_.launch(Kernel::deconvolve_inset, row_groups(size), values, larger,
                     Constants::inset_job{Constants::layout_of(values), Constants::triple(size_of(values.shape())),
                                          Constants::triple(rim_), Constants::triple(size)});
        return larger;
    }

    const DeconvolveOptions &options_;
    const Workspace &work_;
    Size3 rim_;
    WindowSums blur_, spread_back_;
};

Array sky_over(const Workspace &work, const SkyModel &model, const Region &region, std::int64_t width)
{
    const Region rows = {{0, region.start[1], region.start[2]}, {width, region.size[1], region.size[2]}};
    const Array sky = work.make(rows.size);
    model.draw(work, rows, work.make({1, 1, 1}), sky, work.spare, work.spare);
    return part_of(sky, region.within(rows));
}

} // namespace

Task deconvolve_task(InputImage image, const DeconvolveOptions &options, Warnings &warnings)
{
    const PsfTaps psf(options.kernel, image, warnings);
    const std::vector<double> sample = image.sample();
    if (100 * std::ranges::count_if(sample, [](double value) { return value < 0; }) > std::ssize(sample))
        warnings.add(text(image.label, " has negative pixels, which count as 0, so the result has too much flux; add "
                                       "the sky back, and give it as the background"));
    Task made({std::move(image)}, "deconvolve", false, true);
    made.history = {text("Deconvolved ", made.inputs[0].label, " in ", options.rounds, " rounds of Richardson-Lucy"),
                    options.mesh ? describe(*options.mesh) : text("The background is ", options.background)};
    made.outdate_beam();
    made.cpu_seconds = 5e-9 * options.rounds * static_cast<double>(element_count(made.shape));
    made.run = [options, psf](const Task &task, const Workspace &work, Outputs &outputs, const Progress &progress) {
        const bool wants_flags = outputs.wants(Plane::flags);
        const double reals = (options.mesh ? 10 : 8) + (wants_flags ? 5 : 0);
        const InputImage input =
            options.mesh ? task.inputs[0].kept_on(work, reals, false, wants_flags) : task.inputs[0];
        const auto sky =
            options.mesh ? std::make_unique<SkyModel>(work, input, *options.mesh, progress.part(0, 0)) : nullptr;
        Size3 margin = psf.radius(); // how far the rounds carry a pixel's influence
        for (std::int64_t &reach : margin) reach *= 2 * options.rounds - 1;
        const std::vector<Region> regions = work.cut(input.size, margin, reals, Tiling::squares);
        work.watch.note_method("Richardson-Lucy");
        Deconvolver deconvolver(options, psf, work);
        for (std::size_t k = 0; k < regions.size(); k++) {
            const Region &region = regions[k], padded = region.grown(margin, input.size);
            const Patch patch = input.read(work, padded, false, wants_flags);
            const Array out = outputs.room(Plane::image, region);
            deconvolver.run(patch.values,
                            sky ? std::optional(sky_over(work, *sky, padded, input.size[0])) : std::nullopt,
                            region.within(padded), out, progress.share(k, regions.size()));
            outputs.put(Plane::image, region, out);
            outputs.put_companions(region, patch, region.within(padded));
        }
    };
    return made;
}

} // namespace trifid::reduction
