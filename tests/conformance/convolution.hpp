// A fixture that convolves on one device, and holds each method to the contract.
#pragma once

#include "tests/conformance/devices.hpp"
#include "tests/conformance/other_engine.hpp"
#include "tests/support/images.hpp"

namespace conformance {

using oracle::Image;
using trifid::ConvolveOptions;

/// Plain sums: no normalising, and zeros outside.
inline ConvolveOptions plain()
{
    ConvolveOptions options;
    options.no_normalize = 1;
    options.blanks = TRIFID_BLANKS_FILL;
    return options;
}

class Convolution : public OnDevice {
protected:
    struct Result {
        std::vector<double> values;
        std::string method, precision;
    };

    [[nodiscard]] Result convolve(const Image &image, const Image &kernel, const ConvolveOptions &options) const
    {
        Image out = oracle::filled(image.shape, -1);
        const trifid::View from = image.view(), taps = kernel.view(), to = out.view();
        const auto outcome =
            trifid::Outcome(trifid_convolve, other ? other.get() : device.get(), &from, &taps, nullptr, &options, &to);
        return {out.values, outcome.report().method, outcome.report().precision};
    }

    [[nodiscard]] std::vector<trifid_type> precisions() const
    {
        if (device.info()->has_float64 == 0) return {TRIFID_TYPE_FLOAT32};
        return {TRIFID_TYPE_FLOAT32, TRIFID_TYPE_FLOAT64};
    }

    /// Calls `check` with the values and eps for each method that applies, in each of `types`.
    template <class Check>
    void by_every_method(const Image &image, const Image &kernel, ConvolveOptions options,
                         const std::vector<trifid_type> &types, Check check) const
    {
        for (const trifid_type precision : types) {
            for (const auto &[method, name] :
                 {std::pair(TRIFID_CONVOLVE_DIRECT, "direct"), std::pair(TRIFID_CONVOLVE_FFT, "fft"),
                  std::pair(TRIFID_CONVOLVE_SEPARABLE, "separable")}) {
                SCOPED_TRACE(std::string(name) + (precision == TRIFID_TYPE_FLOAT32 ? " in float32" : " in float64"));
                options.method = method;
                options.precision = precision;
                try {
                    const Result result = convolve(image, kernel, options);
                    EXPECT_TRUE(result.method.starts_with(name)) << result.method;
                    check(result.values, precision == TRIFID_TYPE_FLOAT32 ? 1e-5 : 1e-10);
                } catch (const trifid::Error &error) {
                    if (!support::mentions(error.what(), {"not a product of 1-D kernels"})) throw;
                }
            }
        }
    }

    void expect_contract(const Image &image, const Image &kernel, const ConvolveOptions &options = {}) const
    {
        const std::vector<oracle::Exact> exact = oracle::convolve(image, kernel, options);
        by_every_method(image, kernel, options, precisions(), [&](const std::vector<double> &values, double eps) {
            EXPECT_TRUE(support::within(values, exact, eps));
        });
    }

    void expect_row(const std::vector<double> &row, const std::vector<double> &kernel, const ConvolveOptions &options,
                    const std::vector<double> &expected) const
    {
        by_every_method(
            oracle::row_of(row), oracle::row_of(kernel), options, precisions(),
            [&](const std::vector<double> &values, double) { EXPECT_TRUE(support::matches(values, expected)); });
    }

    void switch_engine() { other = other ? nullptr : open_with_other_engine(GetParam()); }

    trifid::Device device{GetParam()};
    std::shared_ptr<trifid_device> other;
};

} // namespace conformance
