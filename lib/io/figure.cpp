// Decides a plot's curves, colours, legend and captions.
#include "io/figure.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_in_legend = 12, most_captions = 15;
constexpr std::size_t most_dots = 1500; // in a panel, before they merge and only swell the file
constexpr double least_gap = 10;        // in steps, before a line is broken there
// Okabe and Ito's colours, which stay distinct with any common colour blindness.
constexpr std::array distinct_colours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};

std::string superscript(char letter)
{
    constexpr std::array digits = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    return letter == '-' ? "⁻" : digits[letter - '0'];
}

/// More curves than there are distinct colours go from violet through green to gold, in order.
std::string colour_of(std::size_t number, std::size_t count)
{
    if (count <= distinct_colours.size()) return distinct_colours[number];
    constexpr double stops[][3] = {{70, 10, 100}, {50, 95, 160}, {30, 155, 140}, {110, 195, 80}, {235, 180, 20}};
    const double place = 4.0 * static_cast<double>(number) / static_cast<double>(count - 1);
    const int below = std::min(static_cast<int>(place), 3);
    std::string colour = "#";
    for (int channel = 0; channel < 3; channel++) {
        const long level = std::lround(std::lerp(stops[below][channel], stops[below + 1][channel], place - below));
        colour += {"0123456789abcdef"[level / 16], "0123456789abcdef"[level % 16]};
    }
    return colour;
}

/// A line is broken where the points skip a stretch, as between a fit's windows.
std::vector<std::size_t> edges_of(std::span<const double> axis, std::size_t first, std::size_t end)
{
    const auto step_to = [&](std::size_t row) { return std::abs(axis[row] - axis[row - 1]); };
    std::vector<std::size_t> edges = {first};
    for (std::size_t row = first + 2; row + 1 < end; row++)
        if (const double beside = std::max(step_to(row - 1), step_to(row + 1));
            beside > 0 && step_to(row) > least_gap * beside)
            edges.push_back(row);
    edges.push_back(end);
    return edges;
}

/// Takes from the labels the conditions that all of them state, such as "p = 1 atm", and returns those.
std::vector<std::string> take_shared(std::span<Figure::Curve> curves)
{
    const auto parts_of = [](const std::string &label) {
        std::vector<std::string> parts = split_at(label, ',');
        for (std::string &part : parts) part = std::string(trimmed(part));
        return parts;
    };
    std::vector<std::string> shared = parts_of(curves[0].label);
    for (const Figure::Curve &curve : curves)
        std::erase_if(shared, [own = parts_of(curve.label)](const std::string &part) {
            return part.empty() || std::ranges::count(own, part) == 0;
        });
    for (Figure::Curve &curve : curves) {
        std::vector<std::string> own = parts_of(curve.label);
        std::erase_if(own, [&](const std::string &part) { return std::ranges::count(shared, part) > 0; });
        curve.label = joined(own, ", ");
    }
    return shared;
}

/// Keeps evenly spaced labels, with the first and the last.
void thin_legend(std::span<Figure::Curve> curves)
{
    std::vector<std::string *> labels;
    for (Figure::Curve &curve : curves)
        if (!curve.label.empty()) labels.push_back(&curve.label);
    if (labels.size() <= most_in_legend) return;
    const std::size_t stride = (labels.size() + most_in_legend - 3) / (most_in_legend - 1);
    for (std::size_t k = 0; k + 1 < labels.size(); k++)
        if (k % stride != 0) labels[k]->clear();
}

/// Measurements lie beneath the rest. Of lines, the one that spans the most is drawn first.
std::vector<std::size_t> drawing_order(const Table &table, std::span<const Figure::Curve> curves)
{
    std::vector<double> depths;
    for (const Figure::Curve &curve : curves) {
        double low = HUGE_VAL, high = -HUGE_VAL;
        for (std::size_t row = curve.edges.front(); row < curve.edges.back(); row++) {
            const double value = table.columns[curve.column].values[row];
            if (std::isfinite(value)) low = std::min(low, value), high = std::max(high, value);
        }
        depths.push_back(curve.is_pale ? HUGE_VAL : curve.mark == Mark::line ? high - low : -1);
    }
    std::vector<std::size_t> order(curves.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t k) { return depths[k]; });
    return order;
}

/// To two digits of its uncertainty, as in "T = 1203.4 ± 2.1 K", or to three of its own if it has none.
std::string caption_of(const PlotValue &one)
{
    constexpr int most_digits = 10;
    const auto decade = [](double value) { return static_cast<int>(std::floor(std::log10(std::abs(value)))); };
    const std::string unit = one.unit.empty() ? "" : " " + one.unit;
    const bool has_error = std::isnormal(one.uncertainty);
    const double size = std::max(std::abs(one.value), has_error ? one.uncertainty : 0);
    if (!std::isnormal(size)) return text(one.name, " = ", one.value, unit);
    const int top = decade(size), last = has_error ? std::max(decade(one.uncertainty) - 1, top - most_digits) : top - 2;
    const int exponent = top < -3 || top > 5 ? top : 0;
    const auto digits = [&](double value) {
        return fixed_text(value / std::pow(10.0, exponent), std::max(exponent - last, 0));
    };
    std::string number = digits(one.value);
    if (has_error) number += " ± " + digits(one.uncertainty);
    if (exponent != 0) number = text(has_error ? "(" + number + ")" : number, " × ", power_of_ten(exponent));
    return text(one.name, " = ", number, unit, std::isinf(one.uncertainty) ? " (undetermined)" : "");
}

/// Of one spectrum, each series has a colour. Of several, each spectrum has.
std::vector<Figure::Curve> curves_of(const Table &table, const PlotPanel &plan,
                                     std::span<const std::vector<std::size_t>> spectra)
{
    std::vector<Figure::Curve> curves;
    for (std::size_t spectrum = 0; spectrum < spectra.size(); spectrum++)
        for (std::size_t k = 0; k < plan.series.size(); k++) {
            const auto &[column, mark, label] = plan.series[k];
            Figure::Curve curve = {column, spectra[spectrum], mark, colour_of(k, plan.series.size()),
                                   mark == Mark::measured};
            if (curve.is_pale && table.columns[0].values.size() > most_dots) curve.mark = Mark::line;
            if (spectra.size() > 1) {
                curve.colour = colour_of(spectrum, spectra.size());
                if (!curve.is_pale && !plan.is_minor) curve.label = text("spectrum ", spectrum + 1);
            } else {
                if (curve.is_pale) curve.colour = "#000000";
                curve.label = label;
            }
            curves.push_back(std::move(curve));
        }
    return curves;
}

std::string json_string(std::string_view words)
{
    std::string result = "\"";
    for (const char letter : words) result += text(letter == '"' || letter == '\\' ? "\\" : "", std::string(1, letter));
    return result + '"';
}

template <class Items, class Write> std::string json_list(const Items &items, Write write)
{
    std::string list;
    for (const auto &item : items) list += text(list.empty() ? "" : ", ", write(item));
    return "[" + list + "]";
}

} // namespace

bool Plot::fits(std::size_t columns, std::size_t rows) const
{
    const auto is_within = [&](const PlotSeries &one) {
        return one.mark <= Mark::estimates && one.column < columns - (one.mark == Mark::estimates ? 1 : 0);
    };
    const auto is_sound = [&](const PlotPanel &one) {
        return !one.series.empty() && std::ranges::all_of(one.series, is_within);
    };
    return !panels.empty() && std::ranges::all_of(panels, is_sound) && std::ranges::is_sorted(starts) &&
           (starts.empty() || starts.back() < rows);
}

std::string shown_unit(std::string_view unit)
{
    std::string shown;
    for (std::size_t at = 0; at < unit.size(); at++) {
        const char letter = unit[at];
        shown += letter == '.'                                   ? " "
                 : at > 0 && (letter == '-' || is_digit(letter)) ? superscript(letter)
                 : unit.substr(at).starts_with("um")             ? "µ"
                                                                 : std::string(1, letter);
    }
    return shown;
}

std::string axis_label(const std::string &name, const std::string &unit)
{
    return unit.empty() ? name : text(name, " (", unit, ")");
}

std::string power_of_ten(int exponent)
{
    std::string power = "10";
    for (const char letter : std::to_string(exponent)) power += superscript(letter);
    return power;
}

std::string fixed_text(double value, int decimals)
{
    char digits[48];
    const auto [end, fault] =
        std::to_chars(digits, digits + sizeof digits, std::abs(value), std::chars_format::fixed, decimals);
    const std::string size = fault == std::errc() ? std::string(digits, end) : number_text(std::abs(value));
    return value < 0 && size.find_first_not_of("0.") != std::string::npos ? "−" + size : size;
}

Figure::Figure(const Table &table)
{
    const Plot &plot = table.plot;
    const std::span<const double> axis = table.columns[0].values;
    std::vector<std::vector<std::size_t>> spectra;
    for (std::size_t k = 0; k < std::max<std::size_t>(plot.starts.size(), 1); k++)
        spectra.push_back(
            edges_of(axis, k > 0 ? plot.starts[k] : 0, k + 1 < plot.starts.size() ? plot.starts[k + 1] : axis.size()));
    for (const PlotPanel &plan : plot.panels) {
        Panel &panel = panels.emplace_back(Panel{plan, curves_of(table, plan, spectra)});
        if (panels.size() == 1 && plan.series[0].label.empty() && plan.series[0].mark == Mark::line) {
            for (Curve &curve : panel.curves) curve.label = table.columns[curve.column].label;
            captions = take_shared(panel.curves);
        }
        thin_legend(panel.curves);
        panel.order = drawing_order(table, panel.curves);
    }
    for (const PlotValue &value : plot.values) captions.push_back(caption_of(value));
    if (const std::size_t count = captions.size(); count > most_captions) {
        captions.resize(most_captions);
        captions.back() = text("and ", count - most_captions + 1, " more");
    }
}

void write_layout(const Table &table, const Sink &sink)
{
    const Figure figure(table);
    const auto curve_text = [](const Figure::Curve &curve) {
        constexpr std::array marks = {"line", "dashes", "dots", "estimates"};
        return text(R"({"column": )", curve.column, R"(, "edges": )", json_list(curve.edges, std::identity()),
                    R"(, "mark": )", json_string(marks[static_cast<std::size_t>(curve.mark)]), R"(, "colour": )",
                    json_string(curve.colour), R"(, "is_pale": )", curve.is_pale ? "true" : "false", R"(, "label": )",
                    json_string(curve.label), "}");
    };
    const auto panel_text = [&](const Figure::Panel &panel) {
        return text(R"({"label": )", json_string(axis_label(panel.plan.name, panel.plan.unit)), R"(, "is_minor": )",
                    panel.plan.is_minor ? "true" : "false", R"(, "curves": )", json_list(panel.curves, curve_text),
                    R"(, "order": )", json_list(panel.order, std::identity()), "}");
    };
    sink(text(R"({"title": )", json_string(table.plot.title), R"(, "captions": )",
              json_list(figure.captions, json_string), R"(, "axis_label": )",
              json_string(axis_label(table.plot.axis_name, table.plot.axis_unit)), R"(, "panels": )",
              json_list(figure.panels, panel_text), "}\n"));
}

} // namespace trifid
