// A before-and-after picture of an image's middle plane, gathered while its pixels pass by.
#pragma once

#include <array>

#include "array/view.hpp"
#include "io/output.hpp"

namespace trifid {

class Preview {
public:
    enum class Side { before, after };

    explicit Preview(const Shape &shape) : Preview(shape, shape) {}
    Preview(const Shape &before, const Shape &after) : panels_{Panel(before), Panel(after)} {}

    /// `count` real pixels, from the image's pixel `first` on.
    void add(Side side, std::int64_t first, std::int64_t count, const std::byte *pixels, trifid_type type);
    void write(const std::string &description, const Sink &sink) const;

private:
    struct Cell {
        double sum = 0, count = 0;
    };

    struct Panel {
        explicit Panel(const Shape &shape);
        std::int64_t width = 1, height = 1, start; ///< of the plane, in the image
        std::int64_t bin, columns, rows;
        std::vector<Cell> cells;
    };

    std::array<Panel, 2> panels_;
};

} // namespace trifid
