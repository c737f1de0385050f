// What running one computation on several devices finds.
#pragma once

#include "runtime/timing.hpp"

namespace trifid {

/// Between a result and the first device's.
struct Difference {
    double size; ///< by the measure that the computation's tolerance bounds
    std::size_t index;
    double value, reference;
};

struct DeviceResult {
    Report report; ///< of a second run
    double setup_seconds;
    Difference worst;
};

inline void check_comparable(std::span<const DeviceEntry> devices, Warnings &warnings)
{
    if (devices.size() < 2)
        warnings.add("there is only one device, so nothing is compared; install a GPU driver or PoCL, or name two");
}

} // namespace trifid
