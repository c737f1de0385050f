// Joins runs of significant pixels into sources, and adds up what was measured of each run.
#include "image/reduction/segments.hpp"

#include <numeric>

#include "image/reduction/astrometry.hpp"

namespace trifid::reduction {
namespace {

/// Sets of runs. Each is known by its first.
class RunSets {
public:
    explicit RunSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    std::size_t first_of(std::size_t run)
    {
        while (parents_[run] != run) run = parents_[run] = parents_[parents_[run]];
        return run;
    }
    void join(std::size_t one, std::size_t other)
    {
        one = first_of(one);
        other = first_of(other);
        parents_[std::max(one, other)] = std::min(one, other);
    }

private:
    std::vector<std::size_t> parents_;
};

/// Joins each run to those that it touches in the row `dy` and `dz` from its own. With `reach`, a corner is enough.
void join_rows(std::span<const PixelRun> runs, std::int64_t height, int dy, int dz, int reach, RunSets &sets)
{
    std::size_t behind = 0;
    for (std::size_t k = 0; k < runs.size(); k++) {
        const PixelRun &run = runs[k];
        const std::int64_t y = run.row % height + dy, row = run.row + dz * height + dy;
        if (y < 0 || y >= height || row < 0) continue;
        while (runs[behind].row < row ||
               (runs[behind].row == row && runs[behind].start + runs[behind].length + reach <= run.start))
            behind++;
        for (std::size_t at = behind; runs[at].row == row && runs[at].start < run.start + run.length + reach; at++)
            sets.join(k, at);
    }
}

struct SourceSums {
    double area = 0, blanks = 0, flux = 0, variance = 0, weight = 0, peak = NAN;
    std::array<double, 3> moments = {}, plain = {}; ///< weighted and not
    std::uint64_t flags = 0;

    [[nodiscard]] double centroid(std::size_t axis) const
    {
        return weight > 0 ? moments[axis] / weight : plain[axis] / area;
    }
};

} // namespace

void label_runs(std::vector<PixelRun> &runs, const Size3 &size, int connectivity, std::int64_t least_area)
{
    const auto place = [](const PixelRun &run) { return std::pair(run.row, run.start); };
    if (!std::ranges::is_sorted(runs, {}, place)) std::ranges::sort(runs, {}, place);
    RunSets sets(runs.size());
    for (std::size_t k = 1; k < runs.size(); k++) // a long run comes in parts
        if (place(runs[k]) == std::pair(runs[k - 1].row, runs[k - 1].start + runs[k - 1].length)) sets.join(k - 1, k);
    for (const auto &[dy, dz] : {std::pair(-1, 0), std::pair(0, -1), std::pair(-1, -1), std::pair(1, -1)})
        if (const int steps = dy * dy + dz * dz; steps <= connectivity && (dz == 0 || size[2] > 1))
            join_rows(runs, size[1], dy, dz, steps < connectivity ? 1 : 0, sets);
    std::vector<std::int64_t> areas(runs.size());
    for (std::size_t k = 0; k < runs.size(); k++) areas[sets.first_of(k)] += runs[k].length;
    int labels = 0;
    for (std::size_t k = 0; k < runs.size(); k++) {
        const std::size_t first = sets.first_of(k);
        if (labels == INT32_MAX) refuse_argument("there are over 2^31 sources; raise the threshold");
        runs[k].label = first < k ? runs[first].label : areas[k] >= least_area ? ++labels : 0;
    }
    std::erase_if(runs, [](const PixelRun &run) { return run.label == 0; });
}

Catalog catalog_of(std::span<const PixelRun> runs, const InputImage &image, Warnings &warnings)
{
    std::vector<SourceSums> sources;
    for (const PixelRun &run : runs) {
        if (run.label > std::ssize(sources)) sources.emplace_back();
        SourceSums &source = sources[run.label - 1];
        const auto length = static_cast<double>(run.length);
        const Size3 first = {run.start, run.row % image.size[1], run.row / image.size[1]};
        for (std::size_t axis = 0; axis < 3; axis++) {
            source.moments[axis] += run.weight * static_cast<double>(first[axis]) + (axis == 0 ? run.moment : 0);
            source.plain[axis] += length * (static_cast<double>(first[axis]) + (axis == 0 ? (length - 1) / 2 : 0));
        }
        source.area += length;
        source.blanks += static_cast<double>(run.blanks);
        source.flux += run.flux;
        source.variance += run.variance;
        source.weight += run.weight;
        source.flags |= run.flags;
        if (run.blanks < run.length) source.peak = std::fmax(source.peak, run.peak);
    }
    Catalog catalog;
    const auto add = [&](const std::string &name, const std::string &unit, const char *label, auto value) {
        std::vector<double> &values = catalog.columns.emplace_back(Catalog::Column{name, unit, label}).values;
        for (std::size_t k = 0; k < sources.size(); k++) values.push_back(static_cast<double>(value(k)));
    };
    add("label", "", "in the image of labels", [](std::size_t k) { return k + 1; });
    for (std::size_t axis = 0; axis < (image.size[2] > 1 ? 3 : 2); axis++)
        add(std::array{"x", "y", "z"}[axis], "pix", "the centroid",
            [&](std::size_t k) { return sources[k].centroid(axis); });
    try {
        if (const auto astrometry = Astrometry::of(image.header.cards, image.label, warnings)) {
            Points places;
            for (const SourceSums &source : sources)
                places.push_back({source.centroid(0) + 0.5, source.centroid(1) + 0.5});
            astrometry->to_sky(places);
            add(astrometry->axis_names()[0], "deg", "its longitude", [&](std::size_t k) { return places[k].x; });
            add(astrometry->axis_names()[1], "deg", "its latitude", [&](std::size_t k) { return places[k].y; });
        }
    } catch (const Error &error) {
        warnings.add(std::string("the catalogue has no places on the sky: ") + error.what());
    }
    add("flux", image.unit(), "the sum of its pixels, less the sky", [&](std::size_t k) { return sources[k].flux; });
    add("flux_error", image.unit(), "for independent pixels",
        [&](std::size_t k) { return std::sqrt(sources[k].variance); });
    add("peak", image.unit(), "its brightest pixel, less the sky", [&](std::size_t k) { return sources[k].peak; });
    add("area", "pix", "how many pixels it has", [&](std::size_t k) { return sources[k].area; });
    add("blanks", "pix", "how many of them are blank", [&](std::size_t k) { return sources[k].blanks; });
    if (image.has_flags()) add("flags", "", "of all its pixels", [&](std::size_t k) { return sources[k].flags; });
    return catalog;
}

} // namespace trifid::reduction
