// Convolution as its definition says, tap by tap in float64, and the contract's measure of an error.
#pragma once

#include <trifid/trifid.hpp>

#include "tests/support/random_lines.hpp"

namespace oracle {

using Shape = std::vector<std::int64_t>;

struct Image {
    Shape shape; ///< in C's order
    std::vector<double> values;

    [[nodiscard]] trifid::View view() const { return {values.data(), shape}; }
};

Image filled(const Shape &shape, double value);
Image row_of(const std::vector<double> &values);
/// Every value is one that float32 holds.
Image random_image(const Shape &shape, double low, double high, Random &random);
/// The product of a random row along each axis.
Image separable_kernel(const Shape &shape, double low, double high, Random &random);
Image read_image(const std::string &path, const std::string &hdu = "");

struct Exact {
    double value;
    double scale; ///< sum(|K| |I|) / |W|
};

/// The kernel has the image's rank. The options' axis, method and precision are not read.
Exact convolve_at(const Image &image, const Image &kernel, const trifid_convolve_options &options, std::int64_t index);
std::vector<Exact> convolve(const Image &image, const Image &kernel, const trifid_convolve_options &options);

/// |value - exact| / scale; infinite if one is blank or infinite and the other is not the same.
double error_of(double value, const Exact &exact);

} // namespace oracle
