// The median, minimum or maximum over a window.
#pragma once

#include "image/reduction/task.hpp"

namespace trifid::reduction {

struct FilterOptions {
    int statistic = Constants::FILTER_MEDIAN;
    Size3 window = {3, 3, 1}; ///< an even one reaches further back than on
    bool keeps_blanks = true;
};

Task filter_task(InputImage image, const FilterOptions &options);

} // namespace trifid::reduction
