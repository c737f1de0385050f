// A table's plot, with every curve's rows, colour and words decided. The SVG writer draws one, and so does Python.
#pragma once

#include "io/table.hpp"

namespace trifid {

struct Figure {
    struct Curve {
        std::size_t column;
        std::vector<std::size_t> edges; ///< its rows run from the first to the last; the line breaks at the others
        Mark mark;
        std::string colour;
        bool is_pale = false;
        std::string label = {}; ///< empty if the legend leaves it out
    };
    struct Panel {
        const PlotPanel &plan;
        std::vector<Curve> curves = {};
        std::vector<std::size_t> order = {}; ///< in which to draw them, so that the smaller are not hidden
    };

    explicit Figure(const Table &table);

    std::vector<std::string> captions; ///< what all of the curves share, and the fitted values
    std::vector<Panel> panels;
};

/// Such as "Wavenumber (cm⁻¹)".
std::string axis_label(const std::string &name, const std::string &unit);
/// Such as "10⁻³".
std::string power_of_ten(int exponent);
/// With that many decimals, and a true minus sign.
std::string fixed_text(double value, int decimals);

} // namespace trifid
