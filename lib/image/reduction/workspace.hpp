// The device that a reduction runs on, and the regions that an image is cut into to fit it.
#pragma once

#include "array/arithmetic.hpp"
#include "dialect_types.h"
#include "image/convolve/problem.hpp"
#include "runtime/timing.hpp"

namespace trifid::reduction {

/// The structs and constants of the reduction kernels.
template <class Real> struct ReductionTypes {
    using real = Real;
#include "array/types.h"
#include "reduction/types.h"

    static index3 triple(const Size3 &size)
    {
        return {size[0], size[1], size[2]};
    }
    /// For an array of three axes, whose rows are dense.
    static box_layout layout_of(const Array &array)
    {
        const auto bytes = static_cast<std::int64_t>(element_bytes(array.type()));
        const std::vector<std::int64_t> &strides = array.view().strides;
        return {array.offset() / bytes, strides[1] / bytes, strides[0] / bytes};
    }
};
using Constants = ReductionTypes<float>;

/// A box of an image that is seen as planes of rows.
struct Region {
    /// With a margin on each side, as far as the image goes.
    [[nodiscard]] Region grown(const Size3 &margin, const Size3 &image) const;
    /// Counted from the other's start.
    [[nodiscard]] Region within(const Region &other) const;
    [[nodiscard]] bool meets_in_plane(const Region &other) const;

    Size3 start, size;
};

/// Every axis after the second counts as planes.
Size3 size_of(const Shape &shape);
inline Shape shape_of(const Size3 &size)
{
    return {size[2], size[1], size[0]};
}
/// A view of part of an array of three axes.
Array part_of(const Array &array, const Region &region);

/// Calls `use` with each run of a region's pixels: its place in the image and in a dense buffer, and its length.
void for_each_run(const Region &region, const Size3 &image,
                  const std::function<void(std::int64_t in_image, std::int64_t in_buffer, std::int64_t count)> &use);

/// For kernels whose groups take spans of so many rows.
inline Groups row_groups(const Size3 &size, int rows = 1)
{
    return {divide_up(size[0], Constants::PIXEL_SPAN) * divide_up(size[1], rows) * size[2]};
}
inline Groups flat_groups(std::int64_t count, std::int64_t span = Constants::PIXEL_SPAN)
{
    return {divide_up(count, span)};
}

enum class Tiling {
    whole_rows,
    rows_first, ///< a row is cut only if it must be
    squares,
    large_squares ///< for work that gains more from long reads and writes than from a cache
};

/// Its user holds the device's lock.
class Workspace {
public:
    /// A memory limit of 0 is the default.
    Workspace(std::shared_ptr<Device> its_device, trifid_type its_precision, std::uint64_t memory_limit,
              Stopwatch &its_watch, Warnings &its_warnings);

    /// Calls `use` with the ReductionTypes of the precision.
    template <class Use> void with_types(Use use) const
    {
        if (precision == TRIFID_TYPE_FLOAT32)
            use(ReductionTypes<float>());
        else
            use(ReductionTypes<double>());
    }

    template <class... Value> void launch(Kernel kernel, Groups groups, const Value &...values) const
    {
        launch_with(Constants::ITEMS_A_GROUP, kernel, groups, values...);
    }
    template <class... Value> void launch_with(int items, Kernel kernel, Groups groups, const Value &...values) const
    {
        with_types([&]<class T>(T) { device->launch<typename T::real>(kernel, groups, items, values...); });
    }

    /// Its elements are not set. They are real unless a type is given.
    [[nodiscard]] Array make(const Size3 &size, trifid_type type = TRIFID_TYPE_AUTO) const
    {
        return {device, type == TRIFID_TYPE_AUTO ? precision : type, shape_of(size)};
    }
    [[nodiscard]] Array zeros(const Size3 &size, trifid_type type) const;
    /// The host's integers, or structs of them.
    template <class Element> [[nodiscard]] Array upload(const std::vector<Element> &elements, trifid_type type) const
    {
        return upload(elements.data(), type, type, elements.size() * sizeof(Element) / element_bytes(type));
    }
    [[nodiscard]] Array upload(const std::vector<double> &numbers) const
    {
        return upload(numbers.data(), TRIFID_TYPE_FLOAT64, precision, numbers.size());
    }
    template <class Element> [[nodiscard]] std::vector<Element> download(const Array &array, trifid_type type) const
    {
        std::vector<Element> elements(element_count(array.shape()));
        watch.download();
        array.download(dense_view(elements.data(), type, array.shape()));
        return elements;
    }

    /// How many pixels to work on at once, if each takes so many reals: as few as stay in a CPU's cache, or else as
    /// many as the limit allows.
    [[nodiscard]] std::int64_t preferred_pixels(double reals) const;
    /// Regions that cover an image, in order. Each fits the limit with its margins.
    [[nodiscard]] std::vector<Region> cut(const Size3 &image, const Size3 &margin, double reals, Tiling tiling) const;

    const std::shared_ptr<Device> device, host;
    const trifid_type precision;
    Stopwatch &watch;
    Warnings &warnings;
    const Array spare; ///< stands for a buffer that a kernel will not touch

private:
    [[nodiscard]] Array upload(const void *from, trifid_type from_type, trifid_type type, std::size_t count) const;
    [[nodiscard]] std::int64_t most_pixels(double reals) const;

    std::uint64_t memory_limit_;
};

} // namespace trifid::reduction
