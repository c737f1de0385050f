// The fixture of the tests of arrays and users' kernels.
#pragma once

#include "tests/conformance/devices.hpp"
#include "tests/support/arrays.hpp"

namespace conformance {

class WithArrays : public OnDevice {
protected:
    [[nodiscard]] std::vector<trifid_type> reals() const
    {
        if (device.info()->has_float64 == 0) return {TRIFID_TYPE_FLOAT32};
        return {TRIFID_TYPE_FLOAT32, TRIFID_TYPE_FLOAT64};
    }

    static double rounding(trifid_type type) { return type == TRIFID_TYPE_FLOAT32 ? 0x1p-24 : 0x1p-53; }

    trifid::Device device{GetParam()};
    oracle::Random random{1};
};

} // namespace conformance

#define SKIP_WITHOUT_FLOAT64() \
    if (device.info()->has_float64 == 0) GTEST_SKIP() << "the device has no float64"
