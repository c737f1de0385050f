// Assertions about convolved images, shared by the conformance and program tests.
#pragma once

#include "tests/support/convolve_oracle.hpp"
#include "tests/support/testing.hpp"

namespace support {

/// That every value is within `eps` of the exact one, by the contract's measure.
inline testing::AssertionResult within(const std::vector<double> &values, const std::vector<oracle::Exact> &exact,
                                       double eps)
{
    if (values.size() != exact.size()) return testing::AssertionFailure() << "it has " << values.size() << " pixels";
    for (std::size_t at = 0; at < values.size(); at++)
        if (const double error = oracle::error_of(values[at], exact[at]); !(error <= eps))
            return testing::AssertionFailure() << "pixel " << at << " is " << values[at] << ", not " << exact[at].value
                                               << ": an error of " << error;
    return testing::AssertionSuccess();
}

/// Likewise against values worked out by hand, to five digits.
inline testing::AssertionResult matches(const std::vector<double> &values, const std::vector<double> &expected)
{
    std::vector<oracle::Exact> exact;
    exact.reserve(expected.size());
    for (const double value : expected) exact.push_back({value, std::abs(value)});
    return within(values, exact, 1e-5);
}

} // namespace support
