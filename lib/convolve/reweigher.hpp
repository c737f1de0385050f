// Corrects a box's sums for the blanks in their windows, and marks the outputs that are blank.
#pragma once

#include "convolve/box.hpp"
#include "runtime/device_array.hpp"

namespace trifid {

template <class Types> class Reweigher {
public:
    using Real = typename Types::real;

    Reweigher(Device &device, const ConvolveProblem &problem);

    [[nodiscard]] bool is_needed() const
    {
        return problem_.options.blanks != TRIFID_BLANKS_FILL || problem_.options.keeps_blanks;
    }
    [[nodiscard]] typename Types::reweigh_job job(const Box &box) const;
    [[nodiscard]] const DeviceArray<Real> &stamps() const { return stamps_; }
    [[nodiscard]] const DeviceArray<Real> &exact() const { return exact_; }

    void run(const Box &box, const Memory &padded, const Memory &flags, Memory &to);

private:
    Device &device_;
    const ConvolveProblem &problem_;
    Size3 window_;
    double doubt_ = 0, lone_doubt_ = 0, most_lone_ = 0;
    DeviceArray<Real> stamps_, exact_;
};

} // namespace trifid
