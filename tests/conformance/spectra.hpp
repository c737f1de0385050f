// A fixture for tests that compute spectra through the public API.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>

#include "tests/conformance/devices.hpp"
#include "tests/support/random_lines.hpp"

namespace conformance {

constexpr trifid_method every_method[] = {TRIFID_METHOD_AUTO, TRIFID_METHOD_MATRIX, TRIFID_METHOD_TREE,
                                          TRIFID_METHOD_DIRECT};

class Spectra : public OnDevice {
    static inline std::map<std::string, trifid::Device> opened_;

public:
    static void TearDownTestSuite() { opened_.clear(); }

protected:
    /// Opened once for a suite, so that its kernels are built once.
    static const trifid::Device &device() { return opened_.try_emplace(GetParam(), GetParam()).first->second; }

    static trifid::Spectrum compute(const trifid::Lines &lines, trifid::SpectrumOptions options,
                                    const trifid::Conditions &gas, trifid_method method = TRIFID_METHOD_AUTO)
    {
        options.method = method;
        return {lines, options, {gas}, device()};
    }

    /// Checks every method against the oracle at every point, and hands each spectrum to `check`.
    template <class Check>
    static void by_every_method(const oracle::Lines &lines, const trifid::SpectrumOptions &options,
                                const trifid::Conditions &gas, Check check)
    {
        const trifid::Lines loaded = oracle::load(lines);
        std::vector<double> exact;
        for (const trifid_method method : every_method) {
            const trifid::Spectrum spectrum = compute(loaded, options, gas, method);
            SCOPED_TRACE(testing::Message() << "method " << method << ": " << spectrum.report().method << ", "
                                            << spectrum.report().precision);
            const double cell = options.sampling == TRIFID_SAMPLING_AVERAGE ? options.step_cm1 : 0;
            if (exact.empty()) exact = oracle::absorption(lines, {spectrum.axis(), spectrum.size()}, gas, cell);
            EXPECT_LE(oracle::contract_error(values_of(spectrum), exact), options.tolerance);
            check(spectrum);
        }
    }

    static void by_every_method(const oracle::Lines &lines, const trifid::SpectrumOptions &options,
                                const trifid::Conditions &gas)
    {
        by_every_method(lines, options, gas, [](const trifid::Spectrum &) {});
    }

    static std::vector<double> values_of(const trifid::Spectrum &spectrum, std::size_t condition = 0)
    {
        return {spectrum.values(condition), spectrum.values(condition) + spectrum.size()};
    }

    static double step_of(const trifid::Spectrum &spectrum)
    {
        return (spectrum.axis()[spectrum.size() - 1] - spectrum.axis()[0]) / static_cast<double>(spectrum.size() - 1);
    }

    static double value_at(const trifid::Spectrum &spectrum, double wavenumber)
    {
        return values_of(spectrum).at(
            static_cast<std::size_t>(std::lround((wavenumber - spectrum.axis()[0]) / step_of(spectrum))));
    }

    static double peak_position(const trifid::Spectrum &spectrum)
    {
        return spectrum
            .axis()[std::max_element(spectrum.values(), spectrum.values() + spectrum.size()) - spectrum.values()];
    }

    static double area_of(const trifid::Spectrum &spectrum)
    {
        return std::accumulate(spectrum.values(), spectrum.values() + spectrum.size(), 0.0) * step_of(spectrum);
    }
};

} // namespace conformance
