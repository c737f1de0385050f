// Corrects a box's sums for the blanks in their windows, and marks the outputs that are blank.
#pragma once

#include "convolve/box.hpp"
#include "runtime/device_array.hpp"

namespace trifid {

template <class Types> class Reweigher {
public:
    using Real = typename Types::real;

    Reweigher(Device &device, const ConvolveProblem &problem);

    void run(const Box &box, const Memory &padded, const Memory &flags, Memory &to);

private:
    Device &device_;
    const ConvolveProblem &problem_;
    Size3 window_;
    double doubt_ = 0;
    DeviceArray<Real> stamps_, exact_;
};

} // namespace trifid
