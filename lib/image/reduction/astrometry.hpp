// Where an image's pixels lie on the sky, with SIP and TPV, and the cards that say so. WCSLIB does the projections.
#pragma once

#include <functional>
#include <memory>

#include "image/ellipse.hpp"
#include "io/fits_header.hpp"
#include "runtime/error.hpp"

struct wcsprm;

namespace trifid::reduction {

/// A place in pixels, where the first pixel spans 0 to 1; or a longitude and a latitude in degrees. NaN for none.
struct Point {
    double x, y;
};
using Points = std::vector<Point>;
/// It works in place.
using PixelMap = std::function<void(Points &)>;

/// One thread uses it at a time.
class Astrometry {
public:
    /// Null unless the first two axes are celestial. Throws if they are, and cannot be understood.
    static std::shared_ptr<const Astrometry> of(const Cards &cards, const std::string &label, Warnings &warnings);

    void to_sky(Points &points) const;
    void to_pixels(Points &points) const;
    /// Such as "ra" and "dec".
    [[nodiscard]] std::array<std::string, 2> axis_names() const;
    /// The side of a square of a pixel's area, in degrees.
    [[nodiscard]] double pixel_size() const;
    [[nodiscard]] const Cards &cards() const { return cards_; }
    /// The cards of a grid whose place q is this one's `origin` + `step` q. SIP cannot follow, and is left out.
    [[nodiscard]] Cards cards_for(Point origin, const Matrix2 &step) const;

    /// From one's pixels to the other's. Throws if their frames on the sky cannot be related.
    friend PixelMap map_between(const std::shared_ptr<const Astrometry> &from,
                                const std::shared_ptr<const Astrometry> &to);

private:
    void convert(Points &points, bool goes_to_sky) const;
    [[nodiscard]] std::string frame() const;
    [[nodiscard]] Matrix2 linear_part() const;

    std::shared_ptr<wcsprm> wcs_;
    Cards cards_;
    std::string label_;
};

/// Those that place the first two axes, in the primary description.
Cards sky_cards(const Cards &cards);
/// Puts `sky` in place of everything that places the first two axes.
void replace_sky_cards(Cards &cards, const Cards &sky, int rank);
/// Along an axis after the second, from 1.
double axis_step(const Cards &cards, int axis);

} // namespace trifid::reduction
