// A before-and-after picture of an image's middle plane, gathered while its pixels pass by.
#pragma once

#include <array>

#include "array/view.hpp"
#include "io/output.hpp"

namespace trifid {

class Preview {
public:
    enum class Side { before, after };
    struct Caption {
        std::string title, unit; ///< the unit may be any text
        std::string quantity = "Pixel value";
    };

    explicit Preview(const Shape &shape) : Preview(shape, shape) {}
    Preview(const Shape &before, const Shape &after) : panels_{Panel(before), Panel(after)} {}

    /// `count` real pixels, from the image's pixel `first` on.
    void add(Side side, std::int64_t first, std::int64_t count, const std::byte *pixels, trifid_type type);
    /// As SVG with axes and colour bars if the path says so, and otherwise as a bare PNG.
    void save(const std::string &path, const std::array<Caption, 2> &captions, const std::string &history) const;

private:
    struct Cell {
        double sum = 0, count = 0;
    };

    struct Panel {
        explicit Panel(const Shape &shape);
        /// Of each cell, along rows from the top.
        [[nodiscard]] std::vector<double> means() const;

        std::int64_t width = 1, height = 1, start; ///< of the plane, in the image
        std::int64_t bin, columns, rows;
        std::vector<Cell> cells;
    };

    [[nodiscard]] std::string as_png(const std::string &description) const;
    [[nodiscard]] std::string as_svg(const std::array<Caption, 2> &captions, const std::string &description) const;

    std::array<Panel, 2> panels_;
};

} // namespace trifid
