// Resamples images onto another grid, by the exact overlap of their pixels.
#include "image/reduction/warp.hpp"

#include <numbers>

#include "runtime/text.hpp"

namespace trifid::reduction {
namespace {

/// Whether each pixel holds an amount, which adds up over pixels. Nothing if the unit does not say.
std::optional<bool> is_flux(const FitsHeader &header)
{
    if (is_per_beam(header)) return false;
    std::string unit = lower_case(inherited_value(header, "BUNIT"));
    const bool is_speed = unit.find("m/s") != std::string::npos || unit.find("m s-1") != std::string::npos;
    std::ranges::replace_if(unit, std::not_fn(is_letter), ' ');
    const std::vector<std::string> words = split_words(unit, " ");
    const auto has = [&](std::string_view list) {
        return std::ranges::any_of(words, [&](const std::string &word) { return is_among(word, list); });
    };
    if (has(" sr ster steradian arcsec arcmin deg degree degrees k mk uk kelvin mag rayleigh rayleighs ")) return false;
    if (has(" adu adus dn count counts ct cts cps e electron electrons photon photons ph jy mjy ujy njy microjansky "
            "jansky erg ergs w nanomaggy nanomaggies nmgy pix pixel "))
        return true;
    return is_speed ? std::optional(false) : std::nullopt;
}

std::shared_ptr<const Astrometry> needed_astrometry(const Cards &cards, const std::string &label, Warnings &warnings)
{
    auto found = Astrometry::of(cards, label, warnings);
    require(found != nullptr, text(label, " has no celestial WCS on its first two axes, so it cannot be placed on the "
                                          "sky; solve its astrometry first"));
    return found;
}

std::int64_t side_for(double extent, const std::string &label)
{
    require(extent < 0x1p31, text("the grid that would hold ", label,
                                  " is over 2^31 pixels wide, or has no end; "
                                  "choose larger pixels, or a reference that is nearer on the sky"));
    return std::max<std::int64_t>(static_cast<std::int64_t>(std::ceil(extent - 1e-6)), 1);
}

PixelMap affine_map(Point from, const Matrix2 &step, Point to)
{
    return [=](Points &points) {
        for (Point &point : points) {
            const double x = point.x - from.x, y = point.y - from.y;
            point = {to.x + step.xx * x + step.xy * y, to.y + step.yx * x + step.yy * y};
        }
    };
}

} // namespace

Grid Warping::place_on(const Task &task, Grid grid, Warnings &warnings)
{
    const auto target = needed_astrometry(grid.cards, grid.label, warnings);
    grid.cards = target->cards();
    std::vector<std::shared_ptr<const Astrometry>> sources;
    sources.reserve(task.inputs.size());
    for (const InputImage &image : task.inputs)
        sources.push_back(needed_astrometry(image.header.cards, image.label, warnings));
    const auto place_all = [&](const std::shared_ptr<const Astrometry> &on) {
        placements_.clear();
        for (std::size_t k = 0; k < sources.size(); k++) {
            const Size3 &size = task.inputs[k].size;
            Placement &placed =
                placements_.emplace_back(size, map_between(sources[k], on), map_between(on, sources[k]));
            if (static_cast<double>(size[0]) * sources[k]->pixel_size() > 180)
                placed.widest = static_cast<double>(size[0]) / 2;
        }
    };
    place_all(target);
    if (!options_.expands) return grid;
    Point low = {0, 0}, high = {static_cast<double>(grid.width), static_cast<double>(grid.height)};
    double covered = high.x * high.y;
    for (std::size_t k = 0; k < placements_.size(); k++) {
        const Placement &placed = placements_[k];
        const double doubt = placed.doubt / 8 - 1e-3; // twice the most that an edge bows out between two samples
        covered += (placed.high.x - placed.low.x) * (placed.high.y - placed.low.y);
        side_for(placed.doubt, task.inputs[k].label);
        low = {std::min(low.x, std::floor(placed.low.x - doubt)), std::min(low.y, std::floor(placed.low.y - doubt))};
        high = {std::max(high.x, placed.high.x + doubt), std::max(high.y, placed.high.y + doubt)};
    }
    grid.width = side_for(high.x - low.x, "the images");
    grid.height = side_for(high.y - low.y, "the images");
    constexpr double least_covered = 1e-3, few_pixels = 1e8; // one frame of another field would otherwise fill the disk
    require((high.x - low.x) * (high.y - low.y) < std::max(covered / least_covered, few_pixels),
            text("the images lie so far apart that a grid of ", grid.width, " x ", grid.height,
                 " pixels would hold them, nearly "
                 "all blank; leave out those of other fields, or do not expand ",
                 grid.label));
    set_card(grid.cards, real_card("CRPIX1", card_number(grid.cards, "CRPIX1", 0) - low.x));
    set_card(grid.cards, real_card("CRPIX2", card_number(grid.cards, "CRPIX2", 0) - low.y));
    place_all(needed_astrometry(grid.cards, grid.label, warnings));
    return grid;
}

/// About the middle of the image, onto the smallest grid that holds it.
Grid Warping::turn(const InputImage &image, Warnings &warnings)
{
    const double angle = std::fmod(options_.degrees, 360) * std::numbers::pi / 180;
    const auto exact = [](double value) { return std::abs(value) < 1e-15 ? 0 : value; };
    const double cosine = exact(std::cos(angle)), sine = exact(std::sin(angle));
    const Matrix2 forward = Matrix2{cosine, -sine, sine, cosine} * Matrix2{options_.scale[0], 0, 0, options_.scale[1]};
    const auto width = static_cast<double>(image.size[0]), height = static_cast<double>(image.size[1]);
    Grid grid = {{},
                 side_for(std::abs(forward.xx) * width + std::abs(forward.xy) * height, image.label),
                 side_for(std::abs(forward.yx) * width + std::abs(forward.yy) * height, image.label),
                 "the turned grid"};
    const Point middle = {width / 2, height / 2},
                new_middle = {static_cast<double>(grid.width) / 2, static_cast<double>(grid.height) / 2};
    const PixelMap to_image = affine_map(new_middle, forward.inverse(), middle);
    const auto own = Astrometry::of(image.header.cards, image.label, warnings);
    Points origin = {{0, 0}};
    to_image(origin);
    if (own) grid.cards = own->cards_for(origin[0], forward.inverse());
    placements_.emplace_back(image.size, affine_map(middle, forward, new_middle), to_image);
    return grid;
}

Warping::Warping(Task &task, const WarpOptions &options, bool fills, Warnings &warnings) : options_(options)
{
    const InputImage &first = task.inputs[0];
    require(first.shape.size() > 1, text(first.label, " has one axis; give an image or a cube"));
    Grid grid = options.to ? place_on(task, *options.to, warnings) : turn(first, warnings);
    if (!options.to && !grid.cards.empty() && !card_value(first.header.cards, "A_ORDER").empty()) {
        options_.expands = true; // SIP cannot be turned, so the image is straightened
        grid = place_on(task, grid, warnings);
    }
    const std::optional<bool> stated = options.keeps_flux ? options.keeps_flux : is_flux(first.header);
    quantity_ = !stated.value_or(true) ? Constants::WARP_BRIGHTNESS
                : fills                ? Constants::WARP_WHOLE_FLUX
                                       : Constants::WARP_FLUX;
    for (std::size_t k = 0; k < placements_.size(); k++) {
        const InputImage &image = task.inputs[k];
        const double ratio = placements_[k].area_ratio;
        input_reals_ = std::max(input_reals_, 2 * ratio * (image.has_flags() ? 8 : image.has_errors ? 3 : 1));
        if (!stated && !image.unit().empty() && std::abs(ratio - 1) > 0.01)
            warnings.add(text("the unit '", printable(image.unit()),
                              "' is not known, so each pixel is taken to hold a flux; if it is a surface brightness, "
                              "say to conserve that"));
        if (!placements_[k].footprint().meets_in_plane({{}, {grid.width, grid.height, 1}}))
            warnings.add(text(image.label, " lies outside ", grid.label,
                              ", and adds nothing; if it is of the same field, expand the grid"));
    }
    task.shape.back() = grid.width;
    task.shape[task.shape.size() - 2] = grid.height;
    check_shape(task.shape, "the warped image");
    task.keeps_grid = false;
    set_card(task.header.cards, fixed_card("NAXIS1", text(grid.width)));
    set_card(task.header.cards, fixed_card("NAXIS2", text(grid.height)));
    replace_sky_cards(task.header.cards, grid.cards, static_cast<int>(task.shape.size()));
    task.history.push_back(text(options.to ? "Onto the grid of " + grid.label
                                           : text("Turned by ", options.degrees, " deg and scaled by ",
                                                  options.scale[0], " x ", options.scale[1]),
                                ", keeping ", stated.value_or(true) ? "flux" : "surface brightness"));
    if (first.has_errors)
        task.history.emplace_back(options.sums_errors ? "The errors add up to those of an aperture"
                                                      : "The errors are of single pixels, and are now correlated");
}

void Warping::run(const Workspace &work, std::size_t number, const InputImage &image, const BlockCorners &corners,
                  const Rooms &rooms) const
{
    const auto is_wanted = [&](const Array &room) { return !room.shares_memory_with(work.spare); };
    const Patch patch = image.read(work, corners.reach, is_wanted(rooms.errors), is_wanted(rooms.flags));
    work.watch.stage("warp");
    work.watch.note_method("exact overlap");
    const Size3 size = size_of(rooms.values.shape());
    work.with_types([&]<class T>(T) {
        using Real = typename T::real;
        constexpr double rounding = 1e-4; // of a coverage
        const typename T::warp_job job = {T::layout_of(patch.values),
                                          T::layout_of(rooms.values),
                                          T::triple(corners.reach.size),
                                          T::triple(size),
                                          static_cast<Real>(options_.least_coverage - rounding),
                                          static_cast<Real>(placements_[number].widest),
                                          quantity_,
                                          patch.errors.has_value(),
                                          options_.sums_errors,
                                          patch.flags.has_value(),
                                          is_wanted(rooms.coverage),
                                          0};
        work.launch(Kernel::warp_overlap, {std::ssize(corners.blocks) * size[2]}, patch.values,
                    patch.errors_or_values(), patch.flags_or_values(), work.upload(corners.blocks, TRIFID_TYPE_INT64),
                    work.upload(corners.numbers), rooms.values, rooms.errors, rooms.coverage, rooms.flags, job);
    });
}

Task warp_task(InputImage image, const WarpOptions &options, Warnings &warnings)
{
    Task made({std::move(image)}, "warp", true, true);
    made.offer(Plane::coverage);
    made.history = {"Warped " + made.inputs[0].label};
    const auto warping = std::make_shared<Warping>(made, options, false, warnings);
    made.cpu_seconds = 5e-9 * static_cast<double>(element_count(made.shape) + volume(made.inputs[0].size));
    made.run = [warping](const Task &task, const Workspace &work, Outputs &outputs, const Progress &progress) {
        const double reals = 1 + 1.5 * static_cast<double>(task.planes.size()) + warping->input_reals();
        const std::vector<Region> regions = work.cut(size_of(task.shape), {}, reals, Tiling::large_squares);
        for (std::size_t k = 0; k < regions.size(); k++) {
            const Region &region = regions[k];
            progress.share(k, regions.size()).report(0);
            work.watch.stage("corners");
            const Warping::Rooms rooms = {outputs.room(Plane::image, region), outputs.room(Plane::error, region),
                                          outputs.room(Plane::flags, region), outputs.room(Plane::coverage, region)};
            warping->run(work, 0, task.inputs[0], BlockCorners(warping->placement(0), region), rooms);
            outputs.put(Plane::image, region, rooms.values);
            outputs.put(Plane::error, region, rooms.errors);
            outputs.put(Plane::flags, region, rooms.flags);
            outputs.put(Plane::coverage, region, rooms.coverage);
        }
    };
    return made;
}

} // namespace trifid::reduction
