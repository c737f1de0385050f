// Checks that frames are alike enough to be stacked.
#include "image/reduction/agreement.hpp"

#include "image/reduction/astrometry.hpp"
#include "runtime/text.hpp"

namespace trifid::reduction {
namespace {

constexpr double most_shift = 0.1; // of a pixel

/// The most that a corner, an edge or the middle lies from the first's. It is NaN if only one has a WCS.
double shift_between(const InputImage &first, const InputImage &frame, Warnings &warnings)
{
    if (sky_cards(first.header.cards) == sky_cards(frame.header.cards)) return 0;
    const auto one = Astrometry::of(first.header.cards, first.label, warnings),
               other = Astrometry::of(frame.header.cards, frame.label, warnings);
    if (!one || !other) return one || other ? NAN : 0;
    Points places;
    for (const double y : {0.0, 0.5, 1.0})
        for (const double x : {0.0, 0.5, 1.0})
            places.push_back({x * static_cast<double>(first.size[0]), y * static_cast<double>(first.size[1])});
    Points moved = places, own = places;
    map_between(one, other)(moved);
    map_between(one, one)(own);
    double most = 0;
    for (std::size_t k = 0; k < places.size(); k++) {
        const double shift = std::hypot(moved[k].x - own[k].x, moved[k].y - own[k].y);
        if (!std::isnan(own[k].x)) most = std::isnan(shift) ? HUGE_VAL : std::max(most, shift);
    }
    return most;
}

/// From 1; 0 if the planes of both lie at the same coordinates.
int axis_that_differs(const InputImage &first, const InputImage &frame)
{
    for (int axis = 3; axis <= std::ssize(first.shape); axis++) {
        const std::int64_t length = first.shape[first.shape.size() - axis];
        const auto at = [&](const Cards &cards, double plane) {
            return card_number(cards, text("CRVAL", axis), 0) +
                   (plane - card_number(cards, text("CRPIX", axis), 0)) * axis_step(cards, axis);
        };
        const Cards &one = first.header.cards, &other = frame.header.cards;
        for (const double plane : {1.0, static_cast<double>(length)})
            if (length > 1 && std::abs(at(one, plane) - at(other, plane)) > most_shift * std::abs(axis_step(one, axis)))
                return axis;
    }
    return 0;
}

/// In "Jy/beam", the beam is part of the unit.
std::string unit_words(const InputImage &image)
{
    const std::vector<Ellipse> beams =
        is_per_beam(image.header) ? beam_in(image.header).known() : std::vector<Ellipse>();
    return (image.unit().empty() ? "no stated unit" : printable(image.unit())) +
           (beams.empty() ? "" : " with a beam of " + beam_text(beams[0]));
}

bool is_same_unit(const InputImage &first, const InputImage &frame)
{
    const auto plain = [](std::string unit) { // only mJy and MJy differ by their case
        std::erase(unit, ' ');
        return (unit.starts_with("MJ") ? "mega" : "") + lower_case(unit);
    };
    if (plain(first.unit()) != plain(frame.unit())) return false;
    if (!is_per_beam(first.header)) return true;
    const std::vector<Ellipse> one = beam_in(first.header).known(), other = beam_in(frame.header).known();
    return one.empty() || other.empty() || std::abs(one[0].area() / other[0].area() - 1) < 0.01;
}

} // namespace

void check_alike(std::span<const InputImage> frames, const Agreement &agreement, Warnings &warnings)
{
    const InputImage &first = frames[0];
    const std::string warp = text("warp them onto one grid with ", agreement.warp_setting);
    const auto anyway = [&](const char *what) { return text(", or set ", agreement.ignore_setting, " to ", what); };
    for (const InputImage &frame : frames.subspan(1)) {
        const bool has_planes = frame.size[2] == first.size[2];
        if (!has_planes || (!agreement.is_warped && frame.size != first.size))
            refuse_argument(text(frame.label, " is ", shape_text(frame.shape), ", and ", first.label, " is ",
                                 shape_text(first.shape), "; ",
                                 has_planes ? warp : "give frames with the same planes"));
        if (!agreement.ignores_unit && !is_same_unit(first, frame))
            refuse_argument(text(frame.label, " is in ", unit_words(frame), ", and ", first.label, " is in ",
                                 unit_words(first), "; convert it", anyway("unit")));
        if (agreement.ignores_wcs) continue;
        if (const int axis = axis_that_differs(first, frame); axis != 0)
            refuse_argument(text("the planes of ", frame.label, " are not those of ", first.label, " along axis ", axis,
                                 "; regrid it", anyway("wcs")));
        const double shift = agreement.is_warped ? 0 : shift_between(first, frame, warnings);
        if (std::isnan(shift))
            refuse_argument(text(frame.label, " differs from ", first.label,
                                 ", since only one of them has a WCS; give both one", anyway("wcs")));
        if (shift > most_shift)
            refuse_argument(text("the WCS of ", frame.label, " differs from that of ", first.label,
                                 std::isinf(shift) ? "" : text(" by up to ", number_text(shift, 3), " pixels"), "; ",
                                 warp, anyway("wcs")));
    }
}

} // namespace trifid::reduction
