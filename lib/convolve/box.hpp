// The part of an image that is computed at once, as each stage of a convolution sees it.
#pragma once

#include <cmath>
#include <limits>

#include "convolve/problem.hpp"
#include "runtime/kernel_types.hpp"

namespace trifid {

struct Layout {
    std::int64_t first = 0, row = 0, plane = 0;

    [[nodiscard]] std::int64_t offset(const Size3 &at) const { return first + at[2] * plane + at[1] * row + at[0]; }
    friend bool operator==(const Layout &, const Layout &) = default;
};

constexpr Layout dense_layout(const Size3 &size)
{
    return {0, size[0], size[0] * size[1]};
}

struct Box {
    Size3 size, padded_size;
    Layout padded, to;
    std::int64_t capacity; ///< the elements of a buffer with the padded layout, and the spare rows after it
};

/// These convert to the kernels' structs of either precision.
template <class Types> typename Types::index3 for_kernel(const Size3 &size)
{
    return {size[0], size[1], size[2]};
}
template <class Types> typename Types::box_layout for_kernel(const Layout &layout)
{
    return {layout.first, layout.row, layout.plane};
}

/// A tap that is too small for `Real` must not become 0, which would turn an infinite pixel into NaN.
template <class Real> Real tap_as(long double tap)
{
    constexpr Real least = std::numeric_limits<Real>::min();
    return tap != 0 && std::abs(tap) < least ? (tap < 0 ? -least : least) : static_cast<Real>(tap);
}

/// Calls `use` with the corner and the size of each box, of at most `box`, in the order of memory.
template <class Use> void for_each_box(const Size3 &size, const Size3 &box, Use use)
{
    for (std::int64_t z = 0; z < size[2]; z += box[2])
        for (std::int64_t y = 0; y < size[1]; y += box[1])
            for (std::int64_t x = 0; x < size[0]; x += box[0])
                use(Size3{x, y, z},
                    Size3{std::min(box[0], size[0] - x), std::min(box[1], size[1] - y), std::min(box[2], size[2] - z)});
}

} // namespace trifid
