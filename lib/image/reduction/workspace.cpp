// The device that a reduction runs on, and the regions that an image is cut into to fit it.
#include "image/reduction/workspace.hpp"

#include "runtime/text.hpp"

namespace trifid::reduction {

Region Region::grown(const Size3 &margin, const Size3 &image) const
{
    Region larger{};
    for (std::size_t axis = 0; axis < 3; axis++) {
        larger.start[axis] = std::max<std::int64_t>(start[axis] - margin[axis], 0);
        larger.size[axis] = std::min(start[axis] + size[axis] + margin[axis], image[axis]) - larger.start[axis];
    }
    return larger;
}

Region Region::within(const Region &other) const
{
    return {{start[0] - other.start[0], start[1] - other.start[1], start[2] - other.start[2]}, size};
}

bool Region::meets_in_plane(const Region &other) const
{
    return std::ranges::all_of(std::array{0, 1}, [&](int axis) {
        return std::max(start[axis], other.start[axis]) <
               std::min(start[axis] + size[axis], other.start[axis] + other.size[axis]);
    });
}

Size3 size_of(const Shape &shape)
{
    const std::int64_t width = shape.back(), height = shape.size() > 1 ? shape[shape.size() - 2] : 1;
    return {width, height, element_count(shape) / width / height};
}

Array part_of(const Array &array, const Region &region)
{
    View layout = array.view();
    layout.shape = shape_of(region.size);
    std::int64_t shift = 0;
    for (std::size_t axis = 0; axis < 3; axis++) shift += region.start[axis] * layout.strides[2 - axis];
    return array.viewed_as(std::move(layout), shift);
}

void for_each_run(const Region &region, const Size3 &image,
                  const std::function<void(std::int64_t, std::int64_t, std::int64_t)> &use)
{
    const auto &[start, size] = region;
    const std::int64_t rows = size[0] == image[0] ? size[1] : 1;
    for (std::int64_t z = 0; z < size[2]; z++)
        for (std::int64_t y = 0; y < size[1]; y += rows)
            use(((start[2] + z) * image[1] + start[1] + y) * image[0] + start[0], (z * size[1] + y) * size[0],
                rows * size[0]);
}

Workspace::Workspace(std::shared_ptr<Device> its_device, trifid_type its_precision, std::uint64_t memory_limit,
                     Stopwatch &its_watch, Warnings &its_warnings)
    : device(std::move(its_device)), host(device->id() == "cpu" ? device : open_host()), precision(its_precision),
      watch(its_watch), warnings(its_warnings), spare(zeros({1, 1, 1}, TRIFID_TYPE_UINT64)), memory_limit_(memory_limit)
{
    watch.note_precision(precision == TRIFID_TYPE_FLOAT32 ? Precision::float32 : Precision::float64);
}

Array Workspace::zeros(const Size3 &size, trifid_type type) const
{
    Array array = make(size, type);
    array.fill_zero();
    return array;
}

Array Workspace::upload(const void *from, trifid_type from_type, trifid_type type, std::size_t count) const
{
    if (count == 0) return zeros({1, 1, 1}, type);
    Array array(device, type, {static_cast<std::int64_t>(count)});
    array.upload(dense_view(from, from_type, array.shape()));
    return array;
}

std::int64_t Workspace::most_pixels(double reals) const
{
    // A GPU pays only if each frame goes to it once, so by default it has more room than a CPU.
    const DeviceInfo &info = device->info();
    const std::uint64_t usual = std::uint64_t{info.has_group_cache ? 512U : 4096U} << 20;
    const std::uint64_t bytes =
        std::min({memory_limit_ != 0 ? memory_limit_ : usual, info.memory_bytes / 2, info.largest_buffer_bytes});
    constexpr double most = 1 << 30; // kernels count a region's pixels in an int
    return static_cast<std::int64_t>(
        std::clamp(static_cast<double>(bytes) / (reals * static_cast<double>(element_bytes(precision))), 1.0, most));
}

std::int64_t Workspace::preferred_pixels(double reals) const
{
    constexpr double cached_bytes = 12 << 20, least_pixels = 1 << 16; // which outweigh a launch and a read
    const double cached =
        std::max(cached_bytes / (reals * static_cast<double>(element_bytes(precision))), least_pixels);
    return device->info().has_group_cache ? std::min(most_pixels(reals), static_cast<std::int64_t>(cached))
                                          : most_pixels(reals);
}

std::vector<Region> Workspace::cut(const Size3 &image, const Size3 &margin, double reals, Tiling tiling) const
{
    Size3 box = image;
    const auto padded = [&] {
        Size3 size{};
        for (std::size_t axis = 0; axis < 3; axis++) size[axis] = std::min(box[axis] + 2 * margin[axis], image[axis]);
        return volume(size);
    };
    // Halves the axis that loses least to its margins, while some axis is over `margins` of them long.
    const auto shrink = [&](std::int64_t pixels, std::int64_t margins) {
        while (padded() > pixels) {
            int best = -1;
            double best_gain = 0;
            for (int axis = tiling == Tiling::whole_rows ? 1 : 0; axis < 3; axis++) {
                if (box[axis] <= std::max<std::int64_t>(margins * margin[axis], 1)) continue;
                const double liking = axis == 2 && margin[2] == 0             ? 1e12
                                      : axis > 0 || tiling >= Tiling::squares ? 1
                                      : margin[1] == 0                        ? 1e-12
                                                                              : 1.0 / 16;
                const double gain = liking * static_cast<double>(box[axis]) / static_cast<double>(margin[axis] + 1);
                if (gain > best_gain) std::tie(best, best_gain) = std::pair(axis, gain);
            }
            if (best < 0) return;
            constexpr std::int64_t block = Constants::WARP_BLOCK;
            const std::int64_t half = divide_up(box[best], 2);
            box[best] = half > block ? divide_up(half, block) * block : half;
        }
    };
    if (tiling != Tiling::large_squares) shrink(preferred_pixels(reals), 32);
    shrink(most_pixels(reals), 1);
    if (memory_limit_ != 0 && padded() > most_pixels(reals))
        refuse_argument(text("the smallest piece of this work takes ",
                             bytes_text(static_cast<double>(padded() * element_bytes(precision)) * reals),
                             "; raise the memory limit to that"));
    std::vector<Region> regions;
    for (std::int64_t z = 0; z < image[2]; z += box[2])
        for (std::int64_t y = 0; y < image[1]; y += box[1])
            for (std::int64_t x = 0; x < image[0]; x += box[0])
                regions.push_back(Region{{x, y, z}, box}.grown({}, image));
    return regions;
}

} // namespace trifid::reduction
