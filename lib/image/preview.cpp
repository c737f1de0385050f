// A before-and-after picture of an image's middle plane, gathered while its pixels pass by.
#include "image/preview.hpp"

#include <algorithm>
#include <cmath>

#include "io/png.hpp"
#include "runtime/device.hpp"

namespace trifid {
namespace {

constexpr std::int64_t longest_panel = 1024, shortest_panel = 64, gutter = 8;
constexpr Colour blank_colour = {190, 60, 60}, gutter_colour = {255, 255, 255};

/// Grey levels by an arcsinh stretch between two percentiles, which shows both noise and stars.
class Stretch {
public:
    explicit Stretch(std::vector<double> values)
    {
        std::erase_if(values, [](double value) { return !std::isfinite(value); });
        if (values.empty()) return;
        std::ranges::sort(values);
        low_ = values[values.size() / 100];
        const double high = values[values.size() - 1 - values.size() / 500];
        range_ = (high > low_ ? high : values.back()) - low_;
    }

    Colour operator()(double value) const
    {
        constexpr double softening = 10;
        if (!std::isfinite(value)) return blank_colour;
        const double level = range_ > 0 ? std::clamp((value - low_) / range_, 0.0, 1.0) : 0.5;
        const auto grey =
            static_cast<std::uint8_t>(std::lround(255 * std::asinh(softening * level) / std::asinh(softening)));
        return {grey, grey, grey};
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

void Preview::write(const std::string &description, const Sink &sink) const
{
    const auto drawn = [](const Panel &panel) {
        const std::int64_t zoom = std::max<std::int64_t>(longest_panel / 2 / std::max(panel.columns, panel.rows), 1);
        return std::pair(std::max(panel.columns * zoom, shortest_panel), std::max(panel.rows * zoom, shortest_panel));
    };
    const std::int64_t across = drawn(panels_[0]).first + gutter + drawn(panels_[1]).first,
                       tallest = std::max(drawn(panels_[0]).second, drawn(panels_[1]).second);
    std::vector<Colour> picture(across * tallest, gutter_colour);
    std::int64_t left = 0;
    for (const Panel &panel : panels_) {
        std::vector<double> means;
        means.reserve(panel.cells.size());
        for (const Cell &cell : panel.cells) means.push_back(cell.count > 0 ? cell.sum / cell.count : NAN);
        const Stretch stretch(means); // its own, since a kernel that is not normalised changes the scale
        const auto [width, height] = drawn(panel);
        for (std::int64_t y = 0; y < height; y++) // FITS's first row is at the bottom
            for (std::int64_t x = 0; x < width; x++)
                picture[(tallest - 1 - y) * across + left + x] =
                    stretch(means[y * panel.rows / height * panel.columns + x * panel.columns / width]);
        left += width + gutter;
    }
    write_png(picture, across, description, sink);
}

} // namespace trifid
