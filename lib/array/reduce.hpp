// Statistics of an array over some of its axes.
#pragma once

#include "array/array.hpp"

namespace trifid {

struct Reduction {
    trifid_statistic statistic = TRIFID_STATISTIC_SUM;
    bool skips_nan = false;
    std::int64_t lost_freedom = 0; ///< NumPy's ddof
};

/// Over each axis that `axes` marks. The result has the others, or the shape {1} if there are none.
Array reduced(const Array &array, const std::vector<bool> &axes, const Reduction &how);

} // namespace trifid
