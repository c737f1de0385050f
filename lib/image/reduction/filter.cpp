// The median, minimum or maximum over a window.
#include "image/reduction/filter.hpp"

#include "runtime/text.hpp"

namespace trifid::reduction {
namespace {

constexpr std::array filter_statistics = {"median", "minimum", "maximum"};

/// `own` is where the outputs' own pixels lie in `from`, and `kept` has those whose blanks are kept.
Constants::filter_job filter_job_for(const FilterOptions &options, const Array &from, const Region &own,
                                     const Array &to, const Array &kept)
{
    const Size3 &window = options.window;
    return {Constants::layout_of(from),
            Constants::layout_of(to),
            Constants::layout_of(kept),
            Constants::triple(size_of(from.shape())),
            Constants::triple(own.size),
            {own.start[0] - window[0] / 2, own.start[1] - window[1] / 2, own.start[2] - window[2] / 2},
            Constants::triple(window),
            options.statistic,
            options.keeps_blanks,
            0,
            0};
}

/// The extreme of a box is that along each axis in turn.
void filter_extremes(const Workspace &work, const FilterOptions &options, const Array &values, const Region &own,
                     const Array &out)
{
    std::size_t last = 2;
    while (last > 0 && options.window[last] == 1) last--;
    Array from = values;
    for (std::size_t axis = 0; axis <= last; axis++) {
        FilterOptions line = {options.statistic, {1, 1, 1}, options.keeps_blanks && axis == last};
        line.window[axis] = options.window[axis];
        Region part = {{}, size_of(from.shape())};
        std::tie(part.start[axis], part.size[axis]) = std::pair(own.start[axis], own.size[axis]);
        const Array to = axis == last ? out : work.make(part.size);
        work.launch(Kernel::filter_extreme, row_groups(part.size, Constants::FILTER_ROWS), from, values, to,
                    filter_job_for(line, from, part, to, part_of(values, own)));
        from = to;
    }
}

void filter_region(const Workspace &work, const FilterOptions &options, const Patch &patch, const Region &own,
                   const Region &region, Outputs &outputs)
{
    const Array out = outputs.room(Plane::image, region);
    Constants::filter_job job = filter_job_for(options, patch.values, own, out, part_of(patch.values, own));
    const Groups groups = row_groups(own.size, Constants::FILTER_ROWS);
    work.watch.stage("filter");
    if (options.statistic == Constants::FILTER_MEDIAN)
        work.launch(Kernel::filter_median, groups, patch.values, out, job);
    else
        filter_extremes(work, options, patch.values, own, out);
    if (patch.errors || patch.flags) {
        const Array errors = outputs.room(Plane::error, region), flags = outputs.room(Plane::flags, region);
        job.has_errors = patch.errors.has_value();
        job.has_flags = patch.flags.has_value();
        work.watch.stage("errors and flags");
        work.launch(Kernel::filter_companions, groups, patch.values, patch.errors_or_values(), patch.flags_or_values(),
                    out, errors, flags, job);
        outputs.put(Plane::error, region, errors);
        outputs.put(Plane::flags, region, flags);
    }
    outputs.put(Plane::image, region, out);
}

} // namespace

Task filter_task(InputImage image, const FilterOptions &options)
{
    const Size3 &window = options.window;
    constexpr double most_in_window = 1 << 24; // which float32 counts exactly
    require(static_cast<double>(window[0] * window[1]) * static_cast<double>(window[2]) <= most_in_window,
            "the window has over 2^24 pixels; choose a smaller one");
    if (window[2] > 1) {
        require(image.size[2] > 1,
                text("the window has three axes, and ", image.label, " has no third; give two widths"));
        check_is_cube(image);
    }
    Task made({std::move(image)}, "filter", true, true);
    made.history = {text("Filtered ", made.inputs[0].label, " by the ", filter_statistics.at(options.statistic), " of ",
                         shape_text(window[2] > 1 ? shape_of(window) : Shape{window[1], window[0]}), " pixels")};
    if (window[0] * window[1] > 1) made.outdate_beam();
    made.cpu_seconds = 1e-10 * static_cast<double>(element_count(made.shape)) * static_cast<double>(volume(window));
    made.run = [options](const Task &task, const Workspace &work, Outputs &outputs, const Progress &progress) {
        const InputImage &input = task.inputs[0];
        const Size3 margin = {options.window[0] / 2, options.window[1] / 2, options.window[2] / 2};
        const double reals = 4 + (input.has_errors ? 2 : 0) + (input.has_flags() ? 8 : 0);
        const std::vector<Region> regions = work.cut(input.size, margin, reals, Tiling::rows_first);
        work.watch.note_method(filter_statistics.at(options.statistic));
        for (std::size_t k = 0; k < regions.size(); k++) {
            progress.share(k, regions.size()).report(0);
            const Region padded = regions[k].grown(margin, input.size);
            const Patch patch = input.read(work, padded, outputs.wants(Plane::error), outputs.wants(Plane::flags));
            filter_region(work, options, patch, regions[k].within(padded), regions[k], outputs);
        }
    };
    return made;
}

} // namespace trifid::reduction
