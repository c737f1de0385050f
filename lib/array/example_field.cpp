// A modelled star field, to try convolution on.
#include "array/example_field.hpp"

#include <cmath>
#include <numbers>

#include "array/example_random.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::int64_t longest_side = 32768;
constexpr double sky = 100, pixels_a_star = 1500, pixels_a_galaxy = 60000, pixels_a_blank = 5000;

class Field {
public:
    Field(const Array &array, std::uint64_t seed)
        : pixels_(array.elements<float>()), width_(array.shape()[1]), height_(array.shape()[0]), random_(seed)
    {
        std::ranges::fill(pixels_, sky);
    }

    double uniform() { return random_.uniform(); }

    /// Adds profile(dx, dy) around a random place.
    template <class Profile> void add(std::int64_t reach, Profile profile)
    {
        const double x0 = uniform() * static_cast<double>(width_), y0 = uniform() * static_cast<double>(height_);
        const std::int64_t column = std::lround(x0), row = std::lround(y0);
        for (std::int64_t y = std::max<std::int64_t>(row - reach, 0); y < std::min(row + reach, height_); y++)
            for (std::int64_t x = std::max<std::int64_t>(column - reach, 0); x < std::min(column + reach, width_); x++)
                pixels_[y * width_ + x] +=
                    static_cast<float>(profile(static_cast<double>(x) - x0, static_cast<double>(y) - y0));
    }

    /// Photon noise, in its Gaussian limit, and dead pixels.
    void observe()
    {
        for (float &pixel : pixels_) {
            pixel += static_cast<float>(std::sqrt(pixel) * random_.normal());
            if (uniform() < 1 / pixels_a_blank) pixel = NAN;
        }
    }

private:
    std::span<float> pixels_;
    std::int64_t width_, height_;
    ExampleRandom random_;
};

} // namespace

Array example_field(std::int64_t width, std::int64_t height, std::uint64_t seed)
{
    if (std::min(width, height) < 1 || std::max(width, height) > longest_side)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("a field cannot be ", width, " x ", height, "; give sides from 1 to ", longest_side));
    Array array(TRIFID_TYPE_FLOAT32, {height, width});
    Field field(array, seed);
    const auto area = static_cast<double>(width * height);
    for (long star = std::lround(area / pixels_a_star); star >= 0; star--) {
        const double peak = std::min(15 * std::pow(field.uniform(), -1.5), 6e4);
        field.add(std::lround(6 * std::pow(peak, 1.0 / 6)),
                  [&](double x, double y) { return peak * std::pow(1 + (x * x + y * y) / 6, -3); }); // Moffat
    }
    for (long galaxy = std::lround(area / pixels_a_galaxy); galaxy >= 0; galaxy--) {
        const double radius = 4 + 10 * field.uniform(), roundness = 0.3 + 0.7 * field.uniform();
        const double angle = std::numbers::pi * field.uniform(), c = std::cos(angle), s = std::sin(angle);
        field.add(std::lround(8 * radius), [&](double x, double y) { // a disc that the noise nearly hides
            return 40 * std::exp(-std::hypot(c * x + s * y, (c * y - s * x) / roundness) / radius);
        });
    }
    field.observe();
    return array;
}

} // namespace trifid
