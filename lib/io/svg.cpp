// What every SVG plot is made of: a page, words, and axes with round numbers.
#include "io/svg.hpp"

#include <algorithm>
#include <cmath>

#include "io/figure.hpp"
#include "runtime/text.hpp"

namespace trifid::svg {
namespace {

constexpr double row_room = 42, column_room = 85; // that a tick's label likes to have
constexpr int most_ticks = 40;

std::string escaped(std::string_view words)
{
    std::string result;
    for (const char letter : words)
        result += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : std::string(1, letter);
    return result;
}

int decade_of(double value)
{
    constexpr double farthest = 307; // so that a range that has overflowed still has one
    return static_cast<int>(std::fmax(std::fmin(std::floor(std::log10(value) + 1e-9), farthest), -farthest));
}

} // namespace

std::string pixel(double place)
{
    return number_text(std::round(place * 10) / 10, 6);
}

double width_of(std::string_view words)
{
    double ems = 0;
    for (const char letter : words) {
        if ((static_cast<unsigned char>(letter) & 0xC0) == 0x80) continue; // the rest of a UTF-8 character
        ems += std::string_view(" .,:()fijlrt").find(letter) != std::string_view::npos ? 0.33
               : (letter >= 'A' && letter <= 'Z') || letter == 'm' || letter == 'w'    ? 0.76
                                                                                       : 0.6;
    }
    return ems * font_size;
}

std::string label(double x, double y, const char *anchor, std::string_view words, std::string_view attributes)
{
    return text("<text x='", pixel(x), "' y='", pixel(y), "' text-anchor='", anchor, "'", attributes, ">",
                escaped(words), "</text>\n");
}

std::string upright_label(double x, double y, std::string_view words, double room)
{
    const std::string size =
        width_of(words) > room ? text(" font-size='", pixel(font_size * room / width_of(words)), "'") : "";
    return label(-y, x, "middle", words, " transform='rotate(-90)'" + size);
}

std::string opening(double width, double height, std::string_view description)
{
    return text("<?xml version='1.0' encoding='UTF-8'?>\n<svg xmlns='http://www.w3.org/2000/svg' "
                "xmlns:xlink='http://www.w3.org/1999/xlink' width='",
                pixel(width), "' height='", pixel(height), "' viewBox='0 0 ", pixel(width), " ", pixel(height),
                "' font-family='Helvetica, Arial, Liberation Sans, sans-serif' font-size='", font_size, "'>\n<desc>\n",
                escaped(description), "\n</desc>\n<rect width='100%' height='100%' fill='white'/>\n");
}

double Scale::operator()(double value) const
{
    return start + (end - start) * (is_log ? (std::log(value) - std::log(low)) / (std::log(high) - std::log(low))
                                           : (value - low) / (high - low));
}

Ticks::Ticks(const Scale &scale, bool is_horizontal, double least_step)
{
    if (scale.is_log && scale.high >= 10 * scale.low) {
        add_decades(scale);
        return;
    }
    const double size = std::max(std::abs(scale.low), std::abs(scale.high));
    if (size < (is_horizontal ? 1e-3 : 1e-2) || size >= (is_horizontal ? 1e7 : 1e5)) exponent = decade_of(size);
    const double length = std::abs(scale.end - scale.start);
    const auto lay_out = [&](double room) {
        add_steps(scale, std::max((scale.high - scale.low) / std::max(length / room, 3.0), least_step));
    };
    lay_out(is_horizontal ? column_room : row_room);
    if (is_horizontal && 1.9 * widest() > column_room) lay_out(1.9 * widest()); // a step may be 2/3 of that asked for
}

void Ticks::add_decades(const Scale &scale)
{
    const int first = decade_of(scale.low), last = decade_of(scale.high);
    const double decade_length = std::abs(scale(10 * scale.low) - scale.start);
    const int stride = static_cast<int>(std::ceil(0.7 * row_room / decade_length));
    for (int decade = first; decade <= last; decade++)
        for (int digit = 1; digit < (stride == 1 ? 10 : 2); digit++) {
            const double value = digit * std::pow(10.0, decade);
            if (value < scale.low || value > scale.high) continue;
            const bool is_named = digit == 1 ? decade % stride == 0 : digit == 3 && decade_length > 3 * row_room;
            all.push_back({value, is_named ? text(digit == 1 ? "" : "3×", power_of_ten(decade)) : ""});
        }
}

void Ticks::add_steps(const Scale &scale, double rough_step)
{
    const double decade = std::pow(10.0, decade_of(rough_step)), digits = rough_step / decade;
    const double step = decade * (digits < 1.5 ? 1 : digits < 3 ? 2 : digits < 7.5 ? 5 : 10);
    const double first = std::ceil(scale.low / step - 1e-6);
    all.clear();
    for (int k = 0; k < most_ticks && (first + k) * step <= scale.high + 1e-6 * step; k++) {
        const double value = (first + k) * step;
        all.push_back({value, fixed_text(value / std::pow(10.0, exponent), std::max(exponent - decade_of(step), 0))});
    }
}

std::string Ticks::unit_with_factor(const std::string &unit) const
{
    return exponent == 0 ? unit : text(power_of_ten(exponent), unit.empty() ? "" : " ", unit);
}

double Ticks::widest() const
{
    double width = 0;
    for (const Tick &tick : all) width = std::max(width, width_of(tick.label));
    return width;
}

std::string frame(const Scale &x, const Ticks &along_x, const Scale &y, const Ticks &along_y, bool labels_x)
{
    std::string marks, labels;
    for (const auto &[value, words] : along_x.all) {
        marks += text("M", pixel(x(value)), " ", pixel(y.start), "v", tick_length);
        if (labels_x) labels += label(x(value), y.start + line_height, "middle", words);
    }
    for (const auto &[value, words] : along_y.all) {
        marks += text("M", pixel(x.start), " ", pixel(y(value)), "h-", words.empty() ? tick_length / 2 : tick_length);
        if (!words.empty()) labels += label(x.start - tick_length - 3, y(value) + font_size / 3, "end", words);
    }
    return text("<path stroke='black' d='", marks, "'/>\n<rect class='frame' x='", pixel(x.start), "' y='",
                pixel(y.end), "' width='", pixel(x.end - x.start), "' height='", pixel(y.start - y.end),
                "' fill='none' stroke='black'/>\n", labels);
}

} // namespace trifid::svg
