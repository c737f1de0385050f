// A box's sums by the device's FFT library, with a gap wherever the transforms' error could break the contract.
#pragma once

#include "array/extents.hpp"
#include "convolve/tiles.hpp"

namespace trifid {

template <class Types> class FourierSums {
public:
    using Real = typename Types::real;

    FourierSums(Device &device, const ConvolveProblem &problem, const Strategy &strategy);

    /// Returns the number of gaps, which are NaN.
    std::int64_t run(const Box &box, const Memory &padded, const Memory &flags, Memory &to, Stopwatch &watch);

private:
    void transform(std::int64_t pairs, FftDirection direction);
    /// The greatest magnitude in each pair; NaN if a value is not finite.
    std::vector<double> peaks(std::int64_t pairs, Stopwatch &watch);

    Device &device_;
    const ConvolveProblem &problem_;
    Size3 tile_;
    std::int64_t cells_;
    Tiles<Types> tiles_;
    DeviceArray<Real> pairs_, spare_, response_, needed_;
    DeviceArray<int> gaps_;
    ExtentFinder<Types> extents_;
};

} // namespace trifid
