// Which of a table's columns are drawn, and in which panels.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace trifid {

enum class Mark : std::uint8_t {
    line,
    dashes,    ///< for a line that should lie on another
    measured,  ///< dots, or a pale line where they would crowd
    estimates, ///< dots, with the next column as their error bars
};

struct PlotSeries {
    std::size_t column;
    Mark mark = Mark::line;
    std::string label = {}; ///< for the legend, in place of the column's
};

struct PlotPanel {
    std::string name, unit; ///< of its values
    std::vector<PlotSeries> series = {};
    bool includes_zero = true;
    bool is_minor = false; ///< shorter, as a residual's is
};

/// A number that is written above the panels.
struct PlotValue {
    std::string name, unit;
    double value, uncertainty = NAN;
};

/// Its words are UTF-8, and any of a user's have been made printable.
struct Plot {
    std::string title, axis_name, axis_unit;
    std::vector<PlotPanel> panels = {}; ///< from the top down
    std::vector<PlotValue> values = {};
    std::vector<std::size_t> starts = {}; ///< if the table is several spectra, the first row of each

    /// Whether it has something to draw, and all of that is within a table of this size.
    [[nodiscard]] bool fits(std::size_t columns, std::size_t rows) const;
};

/// One of the library's units as it is printed: "W.cm-2" becomes "W cm⁻²".
std::string shown_unit(std::string_view unit);

} // namespace trifid
