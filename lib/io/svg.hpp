// What every SVG plot is made of: a page, words, and axes with round numbers. Lengths are in pixels.
#pragma once

#include <string>
#include <vector>

namespace trifid::svg {

inline constexpr double font_size = 15, line_height = 21, tick_length = 5;

/// To a tenth of a pixel.
std::string pixel(double place);
/// At least what the words take in any usual sans-serif font.
double width_of(std::string_view words);
/// The words are only ever text. `anchor` is "start", "middle" or "end".
std::string label(double x, double y, const char *anchor, std::string_view words, std::string_view attributes = "");
/// Reading upwards, and centred on `y`. It is set smaller if it would be longer than `room`.
std::string upright_label(double x, double y, std::string_view words, double room);
/// Everything up to the drawing, which "</svg>" ends.
std::string opening(double width, double height, std::string_view description);

struct Tick {
    double value;
    std::string label; ///< empty for a minor tick
};

/// Maps values onto pixels.
struct Scale {
    double low, high, start, end;
    bool is_log = false;

    double operator()(double value) const;
};

/// Round values along a scale. Very large or small ones share a factor, which goes with the unit.
struct Ticks {
    /// `least_step` is 1 for things that are counted.
    Ticks(const Scale &scale, bool is_horizontal, double least_step = 0);

    /// The unit with any factor.
    [[nodiscard]] std::string unit_with_factor(const std::string &unit) const;
    [[nodiscard]] double widest() const;

    std::vector<Tick> all;
    int exponent = 0;

private:
    void add_decades(const Scale &scale);
    void add_steps(const Scale &scale, double rough_step);
};

/// A box with ticks outside its left and lower sides, and their labels. Those of `x` may be left to a lower panel.
std::string frame(const Scale &x, const Ticks &along_x, const Scale &y, const Ticks &along_y, bool labels_x = true);

} // namespace trifid::svg
