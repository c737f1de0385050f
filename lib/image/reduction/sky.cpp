// The sky's level and noise: measured in the boxes of a mesh, and drawn through them by splines.
#include "image/reduction/sky.hpp"

#include "image/reduction/mesh.hpp"
#include "runtime/text.hpp"

namespace trifid::reduction {
namespace {

std::int64_t boxes_along(std::int64_t length, std::int64_t box)
{
    return std::max<std::int64_t>((length + box / 2) / box, 1);
}

} // namespace

std::vector<double> SkyModel::measure(const Workspace &work, const InputImage &image, std::int64_t plane,
                                      const Progress &progress) const
{
    constexpr std::int64_t widest_vector = 16, items = 32;
    const std::int64_t height = divide_up(size_[1], rows_);
    const std::int64_t room = divide_up(divide_up(size_[0], columns_), widest_vector) * widest_vector * height;
    const std::int64_t at_once = std::clamp<std::int64_t>(work.preferred_pixels(6) / (room * columns_), 1, rows_);
    const Array scratch = work.make({room * columns_ * at_once, 1, 1}),
                mesh = work.make({Constants::SKY_RESULTS, columns_, rows_});
    for (std::int64_t row = 0; row < rows_; row += at_once) {
        progress.share(row, rows_).report(0);
        const std::int64_t end = std::min(row + at_once, rows_), top = row * size_[1] / rows_;
        const Patch patch = image.read(work, {{0, top, plane}, {size_[0], end * size_[1] / rows_ - top, 1}});
        work.watch.stage("measure the sky");
        const Constants::mesh_job job = {
            Constants::layout_of(patch.values), size_[0], size_[1], columns_, rows_, top, row * columns_, room};
        work.launch_with(items, Kernel::sky_boxes, {(end - row) * columns_}, patch.values, scratch, mesh, job);
    }
    return work.download<double>(mesh, TRIFID_TYPE_FLOAT64);
}

SkyModel::SkyModel(const Workspace &work, const InputImage &image, const SkyOptions &options, const Progress &progress)
    : size_(image.size), columns_(boxes_along(size_[0], options.box[0])), rows_(boxes_along(size_[1], options.box[1]))
{
    constexpr std::int64_t most_in_box = 1 << 24; // which float32 counts exactly
    require(divide_up(size_[0], columns_) * divide_up(size_[1], rows_) <= most_in_box,
            "a box of the sky's mesh has over 2^24 pixels; choose a smaller one");
    for (std::int64_t plane = 0; plane < size_[2]; plane++) {
        const std::vector<double> found = measure(work, image, plane, progress.share(plane, size_[2]));
        work.watch.stage("fit the sky");
        double best = 0;
        for (std::size_t at = 0; at < found.size(); at += Constants::SKY_RESULTS) best = std::max(best, found[at + 2]);
        if (best == 0) work.warnings.add(text(image.label, " has a plane with no good pixels, whose sky is blank"));
        const double least_good = best >= 0.5 ? 0.5 : best / 2;
        std::vector<double> nodes;
        double least_noise = NAN;
        for (const std::size_t part : {0, 1}) {
            Mesh mesh = {columns_, rows_, {}};
            for (std::size_t at = 0; at < found.size(); at += Constants::SKY_RESULTS)
                mesh.values.push_back(
                    found[at + 2] >= least_good && std::isfinite(found[at] + found[at + 1]) ? found[at + part] : NAN);
            mesh.fill();
            mesh.filter(options.filter);
            mesh.add_spline(nodes);
            if (part == 0) continue;
            // A spline can dip below its nodes, and a box of one value, as in a mosaic's corner, says nothing.
            for (const double noise : mesh.values)
                if (noise > 0) least_noise = std::fmin(least_noise, noise / 2);
        }
        has_noise_ = has_noise_ || least_noise > 0;
        planes_.push_back({work.upload(nodes), least_noise > 0 ? least_noise : 0});
    }
}

void SkyModel::draw(const Workspace &work, const Region &region, const Array &values, const Array &sky,
                    const Array &noise, const Array &subtracted) const
{
    const auto is_wanted = [&](const Array &room) { return !room.shares_memory_with(work.spare); };
    work.watch.stage("draw the sky");
    const Groups groups = {std::max<std::int64_t>(columns_ - 1, 1) * divide_up(region.size[1], Constants::SKY_ROWS)};
    Constants::sky_job job = {Constants::layout_of(values),
                              Constants::layout_of(is_wanted(sky)     ? sky
                                                   : is_wanted(noise) ? noise
                                                                      : subtracted),
                              size_[0],
                              size_[1],
                              columns_,
                              rows_,
                              region.start[1],
                              region.size[1],
                              is_wanted(sky),
                              is_wanted(noise),
                              is_wanted(subtracted),
                              0};
    for (const Splines &plane : std::span(planes_).subspan(region.start[2], region.size[2])) {
        work.with_types([&]<class T>(T) {
            work.launch(Kernel::sky_map, groups, plane.nodes, values, sky, noise, subtracted, job,
                        static_cast<typename T::real>(plane.least_noise));
        });
        job.from.first += job.from.plane;
        job.to.first += job.to.plane;
    }
}

std::string describe(const SkyOptions &options)
{
    return text("The sky is from boxes of ", options.box[0], " x ", options.box[1], " pixels, with a median over ",
                options.filter, " x ", options.filter, " of them");
}

Task sky_task(InputImage image, const SkyOptions &options, bool subtracts)
{
    Task made({std::move(image)}, "sky", subtracts, subtracts);
    made.offer(Plane::noise);
    if (subtracts) made.offer(Plane::sky, false);
    if (!subtracts) made.extension = "SKY";
    made.history = {(subtracts ? "Subtracted the sky from " : "The sky of ") + made.inputs[0].label, describe(options)};
    made.cpu_seconds = 2e-9 * static_cast<double>(element_count(made.shape));
    made.run = [=](const Task &task, const Workspace &work, Outputs &outputs, const Progress &progress) {
        const bool wants_errors = outputs.wants(Plane::error), wants_flags = outputs.wants(Plane::flags);
        const double reals = wants_flags ? 12 : 6;
        const InputImage input = task.inputs[0].kept_on(work, reals, wants_errors, wants_flags);
        work.watch.note_method("mesh");
        const SkyModel model(work, input, options, progress.part(0, 0.7));
        const std::vector<Region> regions = work.cut(input.size, {}, reals, Tiling::whole_rows);
        for (std::size_t k = 0; k < regions.size(); k++) {
            const Region &region = regions[k];
            progress.part(0.7, 1).share(k, regions.size()).report(0);
            const Patch patch =
                subtracts ? input.read(work, region, wants_errors, wants_flags) : Patch{work.make({1, 1, 1})};
            const Array out = outputs.room(Plane::image, region), noise = outputs.room(Plane::noise, region),
                        sky = subtracts ? outputs.room(Plane::sky, region) : out;
            model.draw(work, region, patch.values, sky, noise, subtracts ? out : work.spare);
            outputs.put(Plane::image, region, out);
            outputs.put(Plane::noise, region, noise);
            outputs.put(Plane::sky, region, sky);
            outputs.put_companions(region, patch, {{}, region.size});
        }
    };
    return made;
}

} // namespace trifid::reduction
