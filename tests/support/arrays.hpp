// Moves numbers between vectors and arrays, for tests.
#pragma once

#include <complex>
#include <numeric>
#include <trifid/arrays.hpp>

#include "tests/support/random_lines.hpp"
#include "tests/support/testing.hpp"

namespace support {

using Lengths = std::vector<std::int64_t>;
using Numbers = std::vector<double>;
using Complexes = std::vector<std::complex<double>>;

inline Lengths shape_of(const trifid::Array &array)
{
    return {array.view().shape, array.view().shape + array.view().rank};
}

inline std::int64_t count_of(const Lengths &shape)
{
    return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

/// The position of element `at` of a C array.
inline Lengths position_of(std::int64_t at, const Lengths &shape)
{
    Lengths position(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; at /= shape[axis]) position[axis] = at % shape[axis];
    return position;
}

/// `type` is real.
inline trifid::Array array_of(const Numbers &values, const trifid::Device &device,
                              trifid_type type = TRIFID_TYPE_FLOAT32, Lengths shape = {})
{
    if (shape.empty()) shape = {std::ssize(values)};
    return trifid::Array(trifid::View(values.data(), shape), device, type);
}

template <class Element>
trifid::Array exactly(const std::vector<Element> &values, trifid_type type, const trifid::Device &device)
{
    return trifid::Array(trifid::View(values.data(), type, {std::ssize(values)}), device);
}

template <class Element> std::vector<Element> elements_of(const trifid::Array &array, trifid_type type)
{
    std::vector<Element> values(count_of(shape_of(array)));
    array.download(trifid::View(values.data(), type, shape_of(array)));
    return values;
}

inline Numbers numbers_of(const trifid::Array &array)
{
    return elements_of<double>(array, TRIFID_TYPE_FLOAT64);
}

inline Complexes complexes_of(const trifid::Array &array)
{
    return elements_of<std::complex<double>>(array, TRIFID_TYPE_COMPLEX128);
}

/// Each is exact in float32.
inline Numbers random_numbers(std::int64_t count, double low, double high, oracle::Random &random)
{
    Numbers values(count);
    for (double &value : values) value = static_cast<float>(random.uniform(low, high));
    return values;
}

/// That each is within relative * |expected| + absolute, or both are NaN.
template <class Number>
testing::AssertionResult are_near(const std::vector<Number> &found, const std::vector<Number> &expected,
                                  double relative = 0, double absolute = 0)
{
    if (found.size() != expected.size())
        return testing::AssertionFailure() << found.size() << " values, not " << expected.size();
    for (std::size_t at = 0; at < found.size(); at++) {
        const double gap = std::abs(found[at] - expected[at]);
        if (found[at] == expected[at] || (std::isnan(std::abs(found[at])) && std::isnan(std::abs(expected[at]))))
            continue;
        if (!std::isfinite(gap) || gap > relative * std::abs(expected[at]) + absolute)
            return testing::AssertionFailure()
                   << "at " << at << ": " << found[at] << ", not " << expected[at] << "; off by " << gap;
    }
    return testing::AssertionSuccess();
}

} // namespace support
