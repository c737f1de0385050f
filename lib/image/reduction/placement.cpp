// Where an image lies on another grid, and where that grid's pixels have their corners in the image.
#include "image/reduction/placement.hpp"

namespace trifid::reduction {
namespace {

constexpr std::int64_t block_side = Constants::WARP_BLOCK, largest_fit = 8 * block_side;
constexpr double fit_tolerance = 1e-6; // of an image's pixel

/// Term 4 i + j goes with u^i v^j.
struct Bicubic {
    /// Calls `use` with the four terms, or values, of each line along an axis.
    template <class Use> void along(int axis, Use use)
    {
        const std::size_t step = axis == 0 ? 4 : 1;
        for (std::size_t line = 0; line < 4; line++) {
            double *first = &terms[line * (5 - step)];
            use(first[0], first[step], first[2 * step], first[3 * step]);
        }
    }

    /// The terms hold its values at -1, -1/3, 1/3 and 1. Neighbours then agree along the edge that they share.
    void fit()
    {
        for (const int axis : {0, 1})
            along(axis, [](double &a, double &b, double &c, double &d) {
                const double even = (a + d) / 2, odd = (d - a) / 2;
                const double square = (even - (b + c) / 2) * 9 / 8, cube = (odd - 1.5 * (c - b)) * 9 / 8;
                std::tie(a, b, c, d) = std::tuple(even - square, odd - cube, square, cube);
            });
    }

    /// The same function of new variables, which are 0 at `origin` and grow 1 in each `step`.
    [[nodiscard]] Bicubic about(Point origin, double step) const
    {
        Bicubic moved = *this;
        for (const int axis : {0, 1})
            moved.along(axis, [step, t = axis == 0 ? origin.x : origin.y](double &a, double &b, double &c, double &d) {
                a += t * (b + t * (c + t * d));
                b = (b + t * (2 * c + 3 * t * d)) * step;
                c = (c + 3 * t * d) * step * step;
                d *= step * step * step;
            });
        return moved;
    }

    /// The most that it departs from its first term within a block.
    [[nodiscard]] double swing() const
    {
        constexpr double half = block_side / 2.0, powers[] = {1, half, half * half, half * half * half};
        double sum = 0;
        for (std::size_t k = 1; k < terms.size(); k++) sum += std::abs(terms[k]) * powers[k / 4] * powers[k % 4];
        return sum;
    }

    std::array<double, Constants::WARP_TERMS> terms;
};

/// Fits squares of the grid, and quarters those that the map bends too much in. A block that no bicubic fits has each
/// corner mapped.
class CornerFinder {
public:
    CornerFinder(const Placement &placement, const Region &region, BlockCorners &found)
        : placement_(placement), region_(region), footprint_(placement.footprint().within(region)), found_(found)
    {
    }

    void cover(std::int64_t left, std::int64_t top, std::int64_t side)
    {
        if (left >= region_.size[0] || top >= region_.size[1] ||
            !footprint_.meets_in_plane({{left, top, 0}, {side, side, 1}}) || fit(left, top, side))
            return;
        if (side == block_side) return list(left, top);
        for (const int quarter : {0, 1, 2, 3})
            cover(left + quarter % 2 * side / 2, top + quarter / 2 * side / 2, side / 2);
    }

    Size3 low = {INT64_MAX, INT64_MAX, 0}, high = {0, 0, 0};

private:
    [[nodiscard]] Points mapped(Points points, std::int64_t left, std::int64_t top, double scale, double shift) const
    {
        for (Point &point : points)
            point = {static_cast<double>(region_.start[0] + left) + scale * point.x + shift,
                     static_cast<double>(region_.start[1] + top) + scale * point.y + shift};
        placement_.to_image(points);
        return points;
    }

    bool fit(std::int64_t left, std::int64_t top, std::int64_t side)
    {
        constexpr double worst = 0.745; // where a cubic through these nodes errs most
        Points places = {{0, 0},         {-worst, -worst}, {worst, -worst}, {-worst, worst},
                         {worst, worst}, {worst, 0},       {0, worst}};
        const std::size_t checks = places.size();
        for (const double u : {-1.0, -1.0 / 3, 1.0 / 3, 1.0})
            for (const double v : {-1.0, -1.0 / 3, 1.0 / 3, 1.0}) places.push_back({u, v});
        const double half = static_cast<double>(side) / 2;
        const Points values = mapped(places, left, top, half, half);
        Bicubic x{}, y{};
        for (std::size_t k = 0; k < x.terms.size(); k++)
            std::tie(x.terms[k], y.terms[k]) = std::pair(values[checks + k].x, values[checks + k].y);
        x.fit();
        y.fit();
        for (std::size_t k = 0; k < checks; k++)
            if (!(std::hypot(x.about(places[k], 1).terms[0] - values[k].x,
                             y.about(places[k], 1).terms[0] - values[k].y) < fit_tolerance))
                return false;
        for (std::int64_t j = 0; j < std::min(side, region_.size[1] - top); j += block_side)
            for (std::int64_t i = 0; i < std::min(side, region_.size[0] - left); i += block_side) {
                const auto middle = [&](std::int64_t at) {
                    return (static_cast<double>(at) + block_side / 2.0) / half - 1;
                };
                std::array own = {x.about({middle(i), middle(j)}, 1 / half), y.about({middle(i), middle(j)}, 1 / half)};
                const Point centre = {own[0].terms[0], own[1].terms[0]}, swing = {own[0].swing(), own[1].swing()};
                const Constants::warp_block *block =
                    open(left + i, top + j, {centre.x - swing.x, centre.y - swing.y},
                         {centre.x + swing.x, centre.y + swing.y}, Constants::CORNERS_FITTED);
                if (block == nullptr) continue;
                own[0].terms[0] -= static_cast<double>(block->x);
                own[1].terms[0] -= static_cast<double>(block->y);
                for (const Bicubic &one : own)
                    found_.numbers.insert(found_.numbers.end(), one.terms.begin(), one.terms.end());
            }
        return true;
    }

    void list(std::int64_t left, std::int64_t top)
    {
        Points corners;
        for (int j = 0; j <= block_side; j++)
            for (int i = 0; i <= block_side; i++) corners.push_back({static_cast<double>(i), static_cast<double>(j)});
        corners = mapped(corners, left, top, 1, 0);
        Point least = {HUGE_VAL, HUGE_VAL}, most = {-HUGE_VAL, -HUGE_VAL};
        for (const Point &corner : corners) {
            least = {std::fmin(least.x, corner.x), std::fmin(least.y, corner.y)};
            most = {std::fmax(most.x, corner.x), std::fmax(most.y, corner.y)};
        }
        const Constants::warp_block *block = open(left, top, least, most, Constants::CORNERS_LISTED);
        if (block == nullptr) return;
        for (const Point &corner : corners) found_.numbers.push_back(corner.x - static_cast<double>(block->x));
        for (const Point &corner : corners) found_.numbers.push_back(corner.y - static_cast<double>(block->y));
    }

    /// Null if corners within those bounds miss the image.
    const Constants::warp_block *open(std::int64_t left, std::int64_t top, Point least, Point most, int kind)
    {
        const auto inside = [&](double place, int axis) {
            return static_cast<std::int64_t>(std::clamp(place, 0.0, static_cast<double>(placement_.image_size[axis])));
        };
        const Size3 first = {inside(least.x, 0), inside(least.y, 1)},
                    end = {inside(std::ceil(most.x), 0), inside(std::ceil(most.y), 1)};
        if (first[0] >= end[0] || first[1] >= end[1]) return nullptr;
        for (const int axis : {0, 1}) {
            low[axis] = std::min(low[axis], first[axis]);
            high[axis] = std::max(high[axis], end[axis]);
        }
        return &(found_.blocks[top / block_side * divide_up(region_.size[0], block_side) + left / block_side] = {
                     (first[0] + end[0]) / 2, (first[1] + end[1]) / 2, std::ssize(found_.numbers), kind});
    }

    const Placement &placement_;
    const Region &region_;
    Region footprint_;
    BlockCorners &found_;
};

} // namespace

Placement::Placement(const Size3 &image, const PixelMap &to_grid, PixelMap its_to_image)
    : to_image(std::move(its_to_image)), image_size(image)
{
    constexpr std::size_t steps = 16, side = steps + 1;
    const Point cell = {static_cast<double>(image[0]) / steps, static_cast<double>(image[1]) / steps};
    Points points;
    for (std::size_t j = 0; j < side; j++)
        for (std::size_t i = 0; i < side; i++)
            points.push_back({static_cast<double>(i) * cell.x, static_cast<double>(j) * cell.y});
    to_grid(points);
    std::vector<double> areas;
    for (std::size_t k = 0; k < points.size(); k++) {
        const Point &here = points[k];
        low = {std::fmin(low.x, here.x), std::fmin(low.y, here.y)};
        high = {std::fmax(high.x, here.x), std::fmax(high.y, here.y)};
        if (k % side == 0 || k % side == steps || k < side || k >= side * steps) continue;
        const Point &west = points[k - 1], &east = points[k + 1], &south = points[k - side], &north = points[k + side];
        const double bend = std::hypot(west.x + east.x - 2 * here.x, west.y + east.y - 2 * here.y) +
                            std::hypot(south.x + north.x - 2 * here.x, south.y + north.y - 2 * here.y);
        doubt = std::fmax(doubt, 2 * bend);
        const double area =
            std::abs((east.x - west.x) * (north.y - south.y) - (east.y - west.y) * (north.x - south.x)) / 4;
        if (std::isnormal(area)) areas.push_back(area);
    }
    if (std::ranges::any_of(points, [](const Point &one) { return std::isnan(one.x); })) doubt = HUGE_VAL;
    if (areas.empty()) return;
    std::ranges::sort(areas);
    area_ratio = cell.x * cell.y / areas[areas.size() / 2];
}

Region Placement::footprint() const
{
    constexpr double far = 1e15;
    const auto whole = [&](double place) { return static_cast<std::int64_t>(std::clamp(place, -far, far)); };
    if (std::isinf(doubt)) return {{whole(-far), whole(-far), 0}, {2 * whole(far), 2 * whole(far), 1}};
    const Size3 start = {whole(low.x - doubt - 2), whole(low.y - doubt - 2), 0};
    return {start, {whole(high.x + doubt + 2) - start[0], whole(high.y + doubt + 2) - start[1], 1}};
}

BlockCorners::BlockCorners(const Placement &placement, const Region &region)
    : blocks(divide_up(region.size[0], block_side) * divide_up(region.size[1], block_side),
             {0, 0, 0, Constants::CORNERS_OUTSIDE}),
      reach{{0, 0, region.start[2]}, {1, 1, region.size[2]}}
{
    CornerFinder finder(placement, region, *this);
    for (std::int64_t top = 0; top < region.size[1]; top += largest_fit)
        for (std::int64_t left = 0; left < region.size[0]; left += largest_fit) finder.cover(left, top, largest_fit);
    if (is_empty()) return;
    for (const int axis : {0, 1}) {
        reach.start[axis] = finder.low[axis];
        reach.size[axis] = finder.high[axis] - finder.low[axis];
    }
    for (Constants::warp_block &block : blocks) {
        if (block.kind == Constants::CORNERS_OUTSIDE) continue;
        block.x -= reach.start[0];
        block.y -= reach.start[1];
    }
}

} // namespace trifid::reduction
