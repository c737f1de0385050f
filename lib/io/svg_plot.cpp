// Plots a table as SVG. A curve keeps its least and greatest value in each pixel column, so the file stays small
// however many points there are, and no peak is lost.
#include <algorithm>
#include <cmath>
#include <utility>

#include "io/table.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr double width = 1000, height = 520;
constexpr double left = 95, right = 965, top = 45, bottom = 460;
constexpr double residual_top = 355, panel_gap = 15;
constexpr double columns_per_pixel = 2; // for dense screens
constexpr std::size_t legend_rows = 12;
// Okabe and Ito's colours, which stay distinct with any common colour blindness.
constexpr const char *colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};

std::string escaped(std::string_view words)
{
    std::string result;
    for (const char letter : words)
        result += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : std::string(1, letter);
    return result;
}

std::string pixel(double place)
{
    return number_text(std::round(place * 10) / 10, 6);
}

/// Maps values onto pixels.
struct Scale {
    double low, high, start, end;

    double operator()(double value) const { return start + (value - low) / (high - low) * (end - start); }

    /// About eight round values, or fewer where there is little room.
    [[nodiscard]] std::vector<double> ticks() const
    {
        const double rough = (high - low) / std::min(std::abs(end - start) / 30, 8.0),
                     decade = std::pow(10.0, std::floor(std::log10(rough)));
        const double step = decade * (rough < 1.5 * decade   ? 1
                                      : rough < 3.5 * decade ? 2
                                      : rough < 7.5 * decade ? 5
                                                             : 10);
        std::vector<double> values;
        const double first = std::ceil(low / step - 1e-6);
        for (int k = 0; k < 16 && (first + k) * step <= high + 1e-6 * step; k++)
            values.push_back((first + k) * step + 0.0);
        return values;
    }
};

Scale axis_scale(std::span<const double> axis)
{
    const auto [low, high] = std::ranges::minmax(axis);
    const double room = low < high ? 0 : 0.5;
    return {low - room, high + room, left, right};
}

Scale value_scale(std::span<const TableColumn> columns, double start, double end, bool from_zero = true)
{
    double low = 0, high = 0;
    if (!from_zero) low = HUGE_VAL, high = -HUGE_VAL;
    for (const TableColumn &column : columns)
        for (const double value : column.values) low = std::min(low, value), high = std::max(high, value); // less NaN
    if (low > high) low = high = 0;
    if (!from_zero) low -= 0.05 * (high - low) + 1e-6 * std::abs(high);
    return {low, high - low > 1e-300 ? high + 0.05 * (high - low) : 1, start, end};
}

std::string label(double x, double y, const char *anchor, const std::string &words, const char *attributes = "")
{
    return text("<text x='", pixel(x), "' y='", pixel(y), "' text-anchor='", anchor, "'", attributes, ">",
                escaped(words), "</text>\n");
}

std::string frame(const std::string &value_label, const Scale &x, const Scale &y)
{
    std::string rules, labels;
    for (const double tick : x.ticks()) {
        rules += text("M", pixel(x(tick)), " ", y.end, "V", y.start + 5);
        if (y.start == bottom) labels += label(x(tick), bottom + 22, "middle", number_text(tick, 12));
    }
    for (const double tick : y.ticks()) {
        rules += text("M", left - 5, " ", pixel(y(tick)), "H", right);
        labels += label(left - 9, y(tick) + 5, "end", number_text(tick, 6));
    }
    return text("<path stroke='#ddd' d='", rules, "'/>\n<rect x='", left, "' y='", y.end, "' width='", right - left,
                "' height='", y.start - y.end, "' fill='none' stroke='#333'/>\n", labels,
                label(-(y.start + y.end) / 2, 22, "middle", value_label, " transform='rotate(-90)'"));
}

std::string curve(std::span<const double> axis, std::span<const double> values, const Scale &x, const Scale &y,
                  const char *colour)
{
    std::string points, lines;
    const auto end_line = [&] {
        lines += text("<polyline fill='none' stroke-linejoin='round' stroke-linecap='round' stroke='", colour,
                      "' points='", std::exchange(points, ""), "'/>\n");
    };
    const bool ascends = axis.size() < 2 || axis[1] >= axis[0];
    const auto add = [&](std::size_t at) {
        if (!std::isnan(values[at])) points += text(pixel(x(axis[at])), ",", pixel(y(values[at])), " ");
    };
    for (std::size_t first = 0, end = 0; first < axis.size(); first = end) {
        const double column = std::floor(x(axis[first]) * columns_per_pixel);
        std::size_t least = first, greatest = first;
        if (first > 0 && (axis[first] > axis[first - 1]) != ascends) end_line(); // another spectrum begins
        for (; end < axis.size() && std::floor(x(axis[end]) * columns_per_pixel) == column; end++) {
            if (values[end] < values[least] || std::isnan(values[least])) least = end;
            if (values[end] > values[greatest] || std::isnan(values[greatest])) greatest = end;
        }
        add(std::min(least, greatest));
        if (least != greatest || axis.size() == 1) add(std::max(least, greatest));
    }
    end_line();
    return lines;
}

std::string legend(std::span<const TableColumn> columns)
{
    const std::size_t curves = columns.size(), shown = std::min(curves, legend_rows);
    std::string rows;
    for (std::size_t k = 0; k < shown; k++) {
        const double y = top + 22 + 19 * static_cast<double>(k);
        const bool stands_for_rest = k + 1 == legend_rows && curves > legend_rows;
        rows += label(right - 42, y, "end", stands_for_rest ? text("and ", curves - k, " more") : columns[k].label);
        rows += text("<path stroke-width='3' stroke='", colours[k % std::size(colours)], "' d='M", right - 35, " ",
                     y - 5, "h24'/>\n");
    }
    return rows;
}

} // namespace

void write_svg(const Table &table, const Sink &sink)
{
    const std::span<const double> axis = table.columns[0].values;
    const std::span<const TableColumn> columns(table.columns);
    const auto plotted = columns.subspan(1, columns.size() - 1 - table.unplotted);
    const Scale x = axis_scale(axis),
                y = value_scale(plotted, table.has_residual ? residual_top - panel_gap : bottom, top, table.plots_zero);
    sink(text("<?xml version='1.0' encoding='UTF-8'?>\n<svg xmlns='http://www.w3.org/2000/svg' width='", width,
              "' height='", height, "' viewBox='0 0 ", width, " ", height,
              "' font-family='sans-serif' font-size='14'>\n<desc>\n", escaped(joined(describe(table), "\n")),
              "\n</desc>\n<rect width='100%' height='100%' fill='white'/>\n", frame(table.value_label, x, y),
              label((left + right) / 2, 28, "middle", table.title, " font-size='17'"),
              label((left + right) / 2, height - 12, "middle", table.axis_label)));
    for (std::size_t k = 0; k < plotted.size(); k++)
        sink(curve(axis, plotted[k].values, x, y, colours[k % std::size(colours)]));
    if (table.has_residual) {
        const auto residual = columns.subspan(1 + plotted.size(), 1);
        const Scale lower = value_scale(residual, bottom, residual_top);
        sink(frame("Residual", x, lower) + curve(axis, residual[0].values, x, lower, colours[2]));
    }
    sink(legend(plotted) + "</svg>\n");
}

} // namespace trifid
