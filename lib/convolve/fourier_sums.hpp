// A box's sums by FFTs of overlapping tiles, with a gap wherever the transforms' error could break the contract.
#pragma once

#include "array/extents.hpp"
#include "convolve/box.hpp"
#include "convolve/planner.hpp"

namespace trifid {

template <class Types> class FourierSums {
public:
    using Real = typename Types::real;

    FourierSums(Device &device, const ConvolveProblem &problem, const Strategy &strategy);

    /// Returns the number of gaps, which are NaN.
    std::int64_t run(const Box &box, const Memory &padded, const Memory &flags, Memory &to, Stopwatch &watch);

private:
    struct Level {
        double peak, rms; ///< the rms is NaN if a value is not finite
    };

    void choose_probes();
    void place_probes(const Layout &padded);
    void transform(std::int64_t pairs, FftDirection direction);
    std::vector<Level> measure(std::int64_t pairs, Stopwatch &watch);
    [[nodiscard]] double error_bound(const Level &pixels, const Level &sums) const;

    Device &device_;
    const ConvolveProblem &problem_;
    Size3 tile_, step_;
    std::int64_t cells_;
    double magnitude_ = 0, norm_ = 0; ///< the scaled taps' 1-norm and 2-norm
    std::vector<Size3> probes_;       ///< the positions of the heaviest taps
    Layout probed_;                   ///< what probe_offsets_ is for
    DeviceArray<Real> pairs_, spare_, response_, needed_, probe_taps_;
    DeviceArray<tf_index> probe_offsets_;
    DeviceArray<int> gaps_;
    ExtentFinder<Types> extents_;
};

} // namespace trifid
