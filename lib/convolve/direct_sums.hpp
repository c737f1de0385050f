// A box's sums, tap by tap: over the whole kernel, or along one axis at a time.
#pragma once

#include "convolve/box.hpp"
#include "convolve/planner.hpp"
#include "runtime/device_array.hpp"

namespace trifid {

/// A box of one row is read as rows of this length, which overlap, so that it fills the kernel's strips.
constexpr std::int64_t folded_row = Float32::DIRECT_SPAN;

template <class Types> class DirectSums {
public:
    using Real = typename Types::real;

    DirectSums(Device &device, const Taps &taps, const Strategy &strategy);

    /// With `only_gaps`, it skips the blocks of `to` that have no NaN.
    void whole(const Box &box, const Memory &padded, Memory &to, bool only_gaps);
    void separable(const Box &box, const Memory &padded, Memory &to);

private:
    struct Pass {
        Size3 size, taps;
        Layout from, to;
        std::int64_t first_tap;
        int partial_taps;
        bool only_gaps;
    };
    void launch(const Pass &pass, const Memory &from, Memory &to);

    Device &device_;
    Size3 size_;
    std::vector<int> axes_; ///< of the factors, whose taps follow each other
    DeviceArray<Real> taps_;
    std::array<DeviceArray<Real>, 2> between_;
};

} // namespace trifid
