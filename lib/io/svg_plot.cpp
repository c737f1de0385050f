// Plots a table as SVG. A curve keeps its least and greatest value in each pixel column, so the file stays small
// however many points there are, and no peak is lost.
#include <algorithm>
#include <cmath>
#include <utility>

#include "io/figure.hpp"
#include "io/svg.hpp"
#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid::svg {
namespace {

constexpr double page_width = 760, page_margin = 12, panel_gap = 14;
constexpr double sole_height = 320, first_height = 260, later_height = 160, minor_height = 110;
constexpr double swatch_width = 26, item_gap = 20;
constexpr double columns_per_pixel = 2; // for dense screens
constexpr double most_decades = 15;     // below its peak, a spectrum is only accurate that far

/// The values that a panel must show, with a margin.
Scale value_scale(const Table &table, const Figure::Panel &panel, bool is_log)
{
    double low = HUGE_VAL, high = -HUGE_VAL;
    std::vector<double> errors;
    for (const PlotSeries &series : panel.plan.series) {
        for (const double value : table.columns[series.column].values)
            if (std::isnormal(value) ? !is_log || value > 0 : !is_log && std::isfinite(value))
                low = std::min(low, value), high = std::max(high, value);
        if (series.mark == Mark::estimates)
            std::ranges::copy_if(table.columns[series.column + 1].values, std::back_inserter(errors),
                                 [](double error) { return std::isfinite(error); });
    }
    if (is_log) {
        if (low > high)
            throw Error(TRIFID_ERROR_DATA, "no value is positive, so none fits a log scale; use a linear one");
        low = std::max(low, high * std::pow(10.0, -most_decades));
        const double margin = std::max(std::pow(high / low, 0.04), 1.000001);
        return {low / margin, high * margin, 0, 0, true};
    }
    if (low > high) low = high = 0;
    if (!errors.empty()) { // the median, so that one wild bar does not flatten the rest
        std::ranges::sort(errors);
        low -= errors[errors.size() / 2], high += errors[errors.size() / 2];
    }
    if (panel.plan.includes_zero) low = std::min(low, 0.0), high = std::max(high, 0.0);
    const double size = std::max(std::abs(low), std::abs(high)),
                 margin = 0.05 * (high - low > 1e-12 * size ? high - low : size);
    if (size < 1e-290) return {0, 1, 0, 0};
    return {panel.plan.includes_zero && low == 0 ? 0 : low - margin, high + margin, 0, 0};
}

std::string pen_of(const Figure::Curve &curve, bool is_sparse)
{
    const bool is_dot = curve.mark == Mark::measured || curve.mark == Mark::estimates || curve.edges.back() == 1;
    return text(" fill='none' stroke='", curve.colour, "' stroke-width='",
                is_dot      ? 4
                : is_sparse ? 1.6
                            : 1,
                "'", curve.is_pale ? " opacity='0.4'" : "",
                curve.mark == Mark::dashes ? " stroke-dasharray='6 5'" : " stroke-linecap='round'");
}

/// Draws one panel's curves.
class Tracer {
public:
    Tracer(const Table &table, const Scale &x, const Scale &y) : table_(table), x_(x), y_(y) {}

    [[nodiscard]] std::string draw(const Figure::Curve &curve) const
    {
        if (curve.mark == Mark::measured || curve.mark == Mark::estimates) return dots(curve);
        std::string lines;
        for (std::size_t k = 0; k + 1 < curve.edges.size(); k++)
            for (std::size_t first = curve.edges[k], end = first; first < curve.edges[k + 1]; first = ++end) {
                while (end < curve.edges[k + 1] && is_drawn(curve, end)) end++;
                if (end > first) lines += line(curve, first, end);
            }
        return lines;
    }

private:
    [[nodiscard]] double value(const Figure::Curve &curve, std::size_t row) const
    {
        return table_.columns[curve.column].values[row];
    }
    [[nodiscard]] bool is_drawn(const Figure::Curve &curve, std::size_t row) const
    {
        return std::isfinite(value(curve, row));
    }
    [[nodiscard]] double x_of(std::size_t row) const { return x_(table_.columns[0].values[row]); }
    /// What lies past the scale is drawn at its end.
    [[nodiscard]] std::string y_of(double of) const { return pixel(y_(std::clamp(of, y_.low, y_.high))); }

    [[nodiscard]] std::string line(const Figure::Curve &curve, std::size_t begin, std::size_t end) const
    {
        std::string points;
        const auto add = [&](std::size_t row) { points += text(pixel(x_of(row)), ",", y_of(value(curve, row)), " "); };
        for (std::size_t first = begin, next = begin; first < end; first = next) {
            const double column = std::floor(x_of(first) * columns_per_pixel);
            std::size_t least = first, greatest = first;
            for (next++; next < end && std::floor(x_of(next) * columns_per_pixel) == column; next++) {
                if (value(curve, next) < value(curve, least)) least = next;
                if (value(curve, next) > value(curve, greatest)) greatest = next;
            }
            add(std::min(least, greatest));
            if (least != greatest || end == begin + 1) add(std::max(least, greatest));
        }
        const bool is_sparse = static_cast<double>(curve.edges.back() - curve.edges.front()) < x_.end - x_.start;
        return text("<polyline stroke-linejoin='round'", pen_of(curve, is_sparse), " points='", points, "'/>\n");
    }

    [[nodiscard]] std::string dots(const Figure::Curve &curve) const
    {
        std::string places, bars;
        for (std::size_t row = curve.edges.front(); row < curve.edges.back(); row++) {
            if (!is_drawn(curve, row)) continue;
            const std::string move = text("M", pixel(x_of(row)), " ");
            places += text(move, y_of(value(curve, row)), "h0.01");
            const double error = curve.mark == Mark::estimates ? table_.columns[curve.column + 1].values[row] : 0;
            if (error > 0) bars += text(move, y_of(value(curve, row) - error), "V", y_of(value(curve, row) + error));
        }
        return text(bars.empty() ? "" : text("<path class='errors' stroke='", curve.colour, "' d='", bars, "'/>\n"),
                    "<path class='dots'", pen_of(curve, true), " d='", places, "'/>\n");
    }

    const Table &table_;
    Scale x_, y_;
};

/// Lays a figure out from the top down. Words have rows of their own, so nothing is ever written over a curve.
class Page {
public:
    Page(const Table &table, bool is_log) : table_(table), figure_(table)
    {
        double widest = 0;
        for (const Figure::Panel &panel : figure_.panels) {
            Scale &y = scales_.emplace_back(value_scale(table, panel, is_log && scales_.empty()));
            y.start = height_of(panel);
            widest = std::max(widest, Ticks(y, false).widest());
            if (splits_label(panel, y)) label_rows_ = 2;
        }
        const std::span<const double> axis = table.columns[0].values;
        const auto [low, high] = std::ranges::minmax(axis);
        const double room = figure_.panels[0].curves[0].mark == Mark::estimates ? 0.5 + 0.01 * (high - low)
                            : low < high                                        ? 0
                                                                                : 0.5;
        x_ = {low - room, high + room, std::round(page_margin + label_rows_ * line_height + widest + 2 * tick_length),
              page_width - 3 * page_margin};
        x_.end = std::min(x_.end, std::round(page_width - Ticks(x_, true).widest() / 2)); // for the last tick's label
        is_counted_ = std::ranges::all_of(axis, [](double place) { return place == std::floor(place); });
    }

    void write(const Sink &sink)
    {
        const Plot &plot = table_.plot;
        drawing_ = label(x_.start, top_ + font_size, "start", plot.title, " font-weight='bold'");
        top_ += line_height;
        std::vector<Item> captions;
        captions.reserve(figure_.captions.size());
        for (const std::string &caption : figure_.captions) captions.push_back({caption, nullptr});
        flow(captions);
        const Ticks along_x(x_, true, is_counted_ ? 1 : 0);
        for (std::size_t k = 0; k < figure_.panels.size(); k++)
            draw(figure_.panels[k], scales_[k], along_x, k + 1 == figure_.panels.size());
        drawing_ += label((x_.start + x_.end) / 2, top_ + 2 * line_height, "middle",
                          axis_label(plot.axis_name, along_x.unit_with_factor(plot.axis_unit)));
        sink(opening(page_width, top_ + 2 * line_height + page_margin, joined(describe(table_), "\n")));
        sink(drawing_ + "</svg>\n");
    }

private:
    struct Item {
        const std::string &words;
        const Figure::Curve *curve; ///< whose swatch goes before them, or null
    };

    [[nodiscard]] double height_of(const Figure::Panel &panel) const
    {
        const bool is_peer = panel.curves[0].mark == Mark::estimates || &panel != figure_.panels.data();
        return figure_.panels.size() == 1 ? sole_height
               : panel.plan.is_minor      ? minor_height
               : is_peer                  ? later_height
                                          : first_height;
    }

    static bool splits_label(const Figure::Panel &panel, const Scale &y)
    {
        const std::string unit = Ticks(y, false).unit_with_factor(panel.plan.unit);
        return !unit.empty() && width_of(axis_label(panel.plan.name, unit)) > y.start - y.end;
    }

    /// Sets items in as many rows as they need.
    void flow(std::span<const Item> items)
    {
        double left = x_.start;
        for (const auto &[words, curve] : items) {
            const double indent = curve != nullptr ? swatch_width + 6 : 0, width = indent + width_of(words);
            if (left > x_.start && left + width > page_width - page_margin) left = x_.start, top_ += line_height;
            if (curve != nullptr)
                drawing_ += text("<path", pen_of(*curve, true), " d='M",
                                 pixel(curve->mark == Mark::measured ? left + swatch_width / 2 : left), " ",
                                 pixel(top_ + 10), "h", curve->mark == Mark::measured ? 0.01 : swatch_width, "'/>\n");
            drawing_ += label(left + indent, top_ + font_size, "start", words);
            left += width + item_gap;
        }
        if (!items.empty()) top_ += line_height;
    }

    void draw(const Figure::Panel &panel, Scale y, const Ticks &along_x, bool is_last)
    {
        std::vector<Item> legend;
        for (const Figure::Curve &curve : panel.curves)
            if (!curve.label.empty()) legend.push_back({curve.label, &curve});
        flow(legend);
        y.end = top_ += panel_gap / 2;
        y.start = top_ += height_of(panel);
        if (y.low < 0 && y.high > 0)
            drawing_ += text("<path stroke='#bbb' d='M", x_.start, " ", pixel(y(0)), "H", x_.end, "'/>\n");
        const Tracer tracer(table_, x_, y);
        for (const std::size_t k : panel.order) drawing_ += tracer.draw(panel.curves[k]);
        const Ticks along_y(y, false);
        drawing_ += frame(x_, along_x, y, along_y, is_last);
        const std::string unit = along_y.unit_with_factor(panel.plan.unit);
        const auto name_row = [&](double row, const std::string &words) {
            drawing_ += upright_label(row * line_height, (y.start + y.end) / 2, words, y.start - y.end + panel_gap / 2);
        };
        if (splits_label(panel, y)) name_row(1, panel.plan.name);
        name_row(label_rows_, splits_label(panel, y) ? "(" + unit + ")" : axis_label(panel.plan.name, unit));
        top_ += is_last ? 3 : panel_gap / 2;
    }

    const Table &table_;
    Figure figure_;
    std::vector<Scale> scales_; ///< of the panels' values, with their heights but not yet their places
    Scale x_{};
    bool is_counted_ = false;
    double label_rows_ = 1, top_ = page_margin / 2;
    std::string drawing_;
};

} // namespace
} // namespace trifid::svg

namespace trifid {

void write_svg(const Table &table, const Sink &sink)
{
    svg::Page(table, false).write(sink);
}

void write_log_svg(const Table &table, const Sink &sink)
{
    svg::Page(table, true).write(sink);
}

} // namespace trifid
