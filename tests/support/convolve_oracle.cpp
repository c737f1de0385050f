// Convolution as its definition says, tap by tap in float64, and the contract's measure of an error.
#include "tests/support/convolve_oracle.hpp"

#include <cmath>
#include <numeric>

namespace oracle {
namespace {

/// Steps back into the channel one fold at a time. -1 if there is nothing there.
std::int64_t fold(std::int64_t at, std::int64_t length, trifid_boundary boundary)
{
    while (at < 0 || at >= length) {
        switch (boundary) {
        case TRIFID_BOUNDARY_EXTEND:
            return at < 0 ? 0 : length - 1;
        case TRIFID_BOUNDARY_WRAP:
            at += at < 0 ? length : -length;
            break;
        case TRIFID_BOUNDARY_REFLECT:
            at = at < 0 ? -1 - at : 2 * length - 1 - at;
            break;
        case TRIFID_BOUNDARY_MIRROR:
            at = length == 1 ? 0 : at < 0 ? -at : 2 * length - 2 - at;
            break;
        default:
            return -1;
        }
    }
    return at;
}

class Convolver {
public:
    Convolver(const Image &image, const Image &kernel, const trifid_convolve_options &options)
        : image_(image), kernel_(kernel), options_(options),
          total_(std::accumulate(kernel.values.begin(), kernel.values.end(), 0.0L))
    {
    }

    Exact at(std::int64_t index)
    {
        find_window(index);
        long double sum = 0, weight = 0;
        double magnitude = 0;
        for (std::size_t tap = 0; tap < window_.size(); tap++) {
            double pixel = window_[tap] >= 0                           ? pixel_at(window_[tap])
                           : options_.boundary == TRIFID_BOUNDARY_FILL ? options_.fill_value
                                                                       : NAN;
            if (std::isnan(pixel) && options_.blanks == TRIFID_BLANKS_INTERPOLATE) continue;
            if (std::isnan(pixel) && options_.blanks == TRIFID_BLANKS_FILL) pixel = options_.fill_value;
            if (std::isnan(pixel)) return {NAN, 0};
            sum += kernel_.values[tap] * pixel;
            weight += kernel_.values[tap];
            magnitude += std::abs(kernel_.values[tap] * pixel);
        }
        if (options_.convolve_blanks == 0 && std::isnan(pixel_at(index))) return {NAN, 0};
        if (options_.blanks == TRIFID_BLANKS_INTERPOLATE && weight == 0) return {NAN, 0};
        long double factor = options_.blanks == TRIFID_BLANKS_INTERPOLATE ? total_ / weight : 1;
        if (options_.no_normalize == 0) factor /= total_;
        return {static_cast<double>(sum * factor), static_cast<double>(magnitude * std::abs(factor))};
    }

private:
    [[nodiscard]] double pixel_at(std::int64_t index) const
    {
        return std::isinf(image_.values[index]) && options_.infinity_is_data == 0 ? NAN : image_.values[index];
    }

    /// The index of the pixel under each tap.
    void find_window(std::int64_t index)
    {
        window_.assign(1, 0);
        std::int64_t stride = 1;
        for (std::size_t axis = image_.shape.size(), fits_axis = 0; axis-- > 0;
             stride *= image_.shape[axis], fits_axis++) {
            const std::int64_t channels =
                fits_axis < 3 ? std::max<std::int64_t>(options_.fits_channels[fits_axis], 1) : 1;
            const std::int64_t length = image_.shape[axis] / channels, position = index / stride % image_.shape[axis];
            wider_.clear();
            for (std::int64_t tap = 0; tap < kernel_.shape[axis]; tap++) {
                const std::int64_t shift = (kernel_.shape[axis] / 2 - tap) * (options_.no_flip != 0 ? -1 : 1);
                const std::int64_t at = fold(position % length + shift, length, options_.boundary);
                for (const std::int64_t inner : window_)
                    wider_.push_back(at < 0 || inner < 0 ? -1 : inner + (position / length * length + at) * stride);
            }
            window_.swap(wider_);
        }
    }

    const Image &image_, &kernel_;
    const trifid_convolve_options &options_;
    long double total_;
    std::vector<std::int64_t> window_, wider_;
};

} // namespace

Image filled(const Shape &shape, double value)
{
    return {shape, std::vector<double>(std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies()),
                                       value)};
}

Image row_of(const std::vector<double> &values)
{
    return {{std::ssize(values)}, values};
}

Image random_image(const Shape &shape, double low, double high, Random &random)
{
    Image image = filled(shape, 0);
    for (double &value : image.values) value = static_cast<float>(random.uniform(low, high));
    return image;
}

Image separable_kernel(const Shape &shape, double low, double high, Random &random)
{
    Image kernel = {shape, {1}};
    for (const std::int64_t length : shape) {
        const Image row = random_image({length}, low, high, random);
        std::vector<double> product;
        for (const double outer : kernel.values)
            for (const double inner : row.values) product.push_back(outer * inner);
        kernel.values = product;
    }
    return kernel;
}

Image read_image(const std::string &path, const std::string &hdu)
{
    const trifid::Array array{trifid::Fits(path, hdu)};
    Image image = filled({array.view().shape, array.view().shape + array.view().rank}, 0);
    array.download(image.view());
    return image;
}

Exact convolve_at(const Image &image, const Image &kernel, const trifid_convolve_options &options, std::int64_t index)
{
    return Convolver(image, kernel, options).at(index);
}

std::vector<Exact> convolve(const Image &image, const Image &kernel, const trifid_convolve_options &options)
{
    Convolver convolver(image, kernel, options);
    std::vector<Exact> exact(image.values.size());
    for (std::int64_t index = 0; index < std::ssize(exact); index++) exact[index] = convolver.at(index);
    return exact;
}

double error_of(double value, const Exact &exact)
{
    if (value == exact.value || (std::isnan(value) && std::isnan(exact.value))) return 0;
    return std::isfinite(value) && std::isfinite(exact.value) ? std::abs(value - exact.value) / exact.scale : HUGE_VAL;
}

} // namespace oracle
