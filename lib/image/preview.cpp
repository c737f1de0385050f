// A before-and-after picture of an image's middle plane, gathered while its pixels pass by.
#include "image/preview.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/figure.hpp"
#include "io/png.hpp"
#include "io/svg.hpp"
#include "runtime/device.hpp"
#include "runtime/text.hpp"
#include "runtime/version.hpp"

namespace trifid {
namespace {

constexpr std::int64_t longest_panel = 1024, shortest_panel = 64, gutter = 8;

/// Shades by an arcsinh stretch between two percentiles, which shows both noise and stars.
class Stretch {
public:
    explicit Stretch(std::vector<double> values)
    {
        std::erase_if(values, [](double value) { return !std::isfinite(value); });
        if (values.empty()) return;
        std::ranges::sort(values);
        low_ = values[values.size() / 100];
        const double high = values[values.size() - 1 - values.size() / 500];
        range_ = std::min((high > low_ ? high : values.back()) - low_, std::numeric_limits<double>::max());
    }

    /// From 0 for black to 1 for white.
    [[nodiscard]] double level(double value) const
    {
        constexpr double softening = 10;
        const double share = range_ > 0 ? std::clamp((value - low_) / range_, 0.0, 1.0) : 0.5;
        return std::asinh(softening * share) / std::asinh(softening);
    }

    Shade operator()(double value) const
    {
        return std::isfinite(value) ? static_cast<Shade>(std::lround(white_shade * level(value))) : blank_shade;
    }

    /// A colour bar whose upper left corner is given, with round values where there is room for them.
    [[nodiscard]] std::string bar(double left, double top, double width, const std::string &name,
                                  const std::string &unit) const
    {
        using namespace svg;
        constexpr double height = 12;
        const double span = range_ > 0 ? range_ : std::max(std::abs(low_), 1.0);
        Ticks ticks({low_, low_ + span, 0, 2 * width}, true);
        if (range_ <= 0) ticks.all = {{low_, number_text(low_, 4)}}, ticks.exponent = 0;
        std::string drawn = text("<rect x='", pixel(left), "' y='", pixel(top), "' width='", pixel(width), "' height='",
                                 height, "' fill='url(#greys)' stroke='black'/>\n");
        double free_from = -HUGE_VAL;
        for (const auto &[value, words] : ticks.all) {
            const double x = left + width * level(value), reach = width_of(words) / 2 + 4;
            if (x - reach < free_from) continue;
            free_from = x + reach;
            drawn += text("<path stroke='black' d='M", pixel(x), " ", pixel(top + height), "v", tick_length, "'/>\n",
                          label(x, top + height + line_height, "middle", words));
        }
        return drawn + label(left + width / 2, top + height + 2 * line_height, "middle",
                             axis_label(name, ticks.unit_with_factor(unit)));
    }

private:
    double low_ = 0, range_ = 0;
};

} // namespace

Preview::Panel::Panel(const Shape &shape)
{
    Shape longer = shape;
    std::erase(longer, 1);
    if (!longer.empty()) width = longer.back();
    if (longer.size() > 1) height = longer[longer.size() - 2];
    start = element_count(shape) / (width * height) / 2 * width * height;
    bin = divide_up(std::max(width, height), longest_panel);
    columns = divide_up(width, bin);
    rows = divide_up(height, bin);
    cells.resize(columns * rows);
}

std::vector<double> Preview::Panel::means() const
{
    std::vector<double> found;
    found.reserve(cells.size());
    for (std::int64_t row = rows - 1; row >= 0; row--) // FITS's first row is at the bottom
        for (const Cell &cell : std::span(cells).subspan(row * columns, columns))
            found.push_back(cell.count > 0 ? cell.sum / cell.count : NAN);
    return found;
}

void Preview::add(Side side, std::int64_t first, std::int64_t count, const std::byte *pixels, trifid_type type)
{
    auto &[width, height, start, bin, columns, rows, cells] = panels_[static_cast<std::size_t>(side)];
    for (std::int64_t at = std::max(first, start); at < std::min(first + count, start + width * height); at++) {
        const double value = type == TRIFID_TYPE_FLOAT32 ? reinterpret_cast<const float *>(pixels)[at - first]
                                                         : reinterpret_cast<const double *>(pixels)[at - first];
        if (!std::isfinite(value)) continue;
        Cell &cell = cells[(at - start) / width / bin * columns + (at - start) % width / bin];
        cell.sum += value;
        cell.count++;
    }
}

void Preview::save(const std::string &path, const std::array<Caption, 2> &captions, const std::string &history) const
{
    const std::string description =
        printable(text("Trifid ", library_version, ": before (left) and after (right). ", history));
    const std::string bytes = lower_case(path).ends_with(".svg") ? as_svg(captions, description) : as_png(description);
    save_file(path, [&](const Sink &sink) { sink(bytes); });
}

std::string Preview::as_png(const std::string &description) const
{
    const auto drawn = [](const Panel &panel) {
        const std::int64_t zoom = std::max<std::int64_t>(longest_panel / 2 / std::max(panel.columns, panel.rows), 1);
        return std::pair(std::max(panel.columns * zoom, shortest_panel), std::max(panel.rows * zoom, shortest_panel));
    };
    const std::int64_t across = drawn(panels_[0]).first + gutter + drawn(panels_[1]).first,
                       tallest = std::max(drawn(panels_[0]).second, drawn(panels_[1]).second);
    std::vector<Shade> picture(across * tallest, white_shade);
    std::int64_t left = 0;
    for (const Panel &panel : panels_) {
        const std::vector<double> means = panel.means();
        const Stretch stretch(means); // its own, since a kernel that is not normalised changes the scale
        const auto [width, height] = drawn(panel);
        for (std::int64_t y = 0; y < height; y++)
            for (std::int64_t x = 0; x < width; x++)
                picture[(tallest - height + y) * across + left + x] =
                    stretch(means[y * panel.rows / height * panel.columns + x * panel.columns / width]);
        left += width + gutter;
    }
    return png_bytes(picture, across, description);
}

std::string Preview::as_svg(const std::array<Caption, 2> &captions, const std::string &description) const
{
    using namespace svg;
    constexpr double side = 300, margin = 72, top = 32, thinnest = 40;
    constexpr const char *sharp_pixels = " image-rendering='optimizeSpeed' style='image-rendering:pixelated'";
    const auto extent = [&](const Panel &panel, std::int64_t pixels) {
        const auto longest = static_cast<double>(std::max(panel.width, panel.height));
        return std::max(std::round(side * static_cast<double>(pixels) / longest), thinnest);
    };
    const double bottom = top + std::max(extent(panels_[0], panels_[0].height), extent(panels_[1], panels_[1].height));
    std::string drawn = opening(2 * (margin + side) + 24, bottom + 5.5 * line_height + 12, description) +
                        "<linearGradient id='greys'><stop offset='0'/><stop offset='1' stop-color='white'/>"
                        "</linearGradient>\n";
    for (std::size_t k = 0; k < panels_.size(); k++) {
        const Panel &panel = panels_[k];
        const double left = margin + static_cast<double>(k) * (margin + side);
        const Scale x = {0.5, static_cast<double>(panel.width) + 0.5, left, left + extent(panel, panel.width)},
                    y = {0.5, static_cast<double>(panel.height) + 0.5, bottom, bottom - extent(panel, panel.height)};
        const std::vector<double> means = panel.means();
        const Stretch stretch(means);
        std::vector<Shade> shades(means.size());
        std::ranges::transform(means, shades.begin(), stretch);
        const bool is_enlarged = static_cast<double>(panel.columns) <= side;
        const Ticks along_x(x, true, 1), along_y(y, false, 1);
        drawn += text(
            "<image x='", x.start, "' y='", y.end, "' width='", x.end - x.start, "' height='", y.start - y.end,
            "' preserveAspectRatio='none'", is_enlarged ? sharp_pixels : "", " xlink:href='",
            png_address(shades, panel.columns), "'/>\n", frame(x, along_x, y, along_y),
            label(left, top - 10, "start", captions[k].title, " font-weight='bold'"),
            label((x.start + x.end) / 2, bottom + 2 * line_height, "middle",
                  axis_label("x", along_x.unit_with_factor("pixels"))),
            upright_label(left - along_y.widest() - 16, (y.start + y.end) / 2,
                          axis_label("y", along_y.unit_with_factor("pixels")), side),
            stretch.bar(left, bottom + 2.8 * line_height, side, captions[k].quantity, printable(captions[k].unit)));
    }
    return drawn + "</svg>\n";
}

} // namespace trifid
