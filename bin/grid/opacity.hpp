// Computes a grid's parts on one device.
#pragma once

#include "bin/farm/farm.hpp"
#include "bin/grid/layout.hpp"

namespace cli {

/// Has the library judge the request's corners. Returns its step or, if cross-sections need one, one that resolves
/// them.
double settle_step(const GridRequest &request, const trifid::Lines &lines, const trifid::Device &device);

/// For each condition, 0 or the number of those whose weak lines are merged together in this band.
std::vector<int> groups_of(const Layout &layout, std::size_t band, const trifid::Lines &lines);

Task::Worker opacity_worker(Layout layout, const trifid::Lines &lines, const Station &station);

} // namespace cli
