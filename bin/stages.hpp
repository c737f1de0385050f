// trifid compare --stages: names the first kernel or FFT whose output differs between two devices.
#pragma once

#include <functional>
#include <trifid/trifid.hpp>

namespace cli {

/// Sets each device against the first or, given none, each one present against the CPU. `work` runs the computation on
/// a pair and returns its warnings. Returns the exit status.
int compare_stages(std::vector<std::string> devices, const std::string &folder,
                   const std::function<std::vector<std::string>(const trifid::Device &)> &work);

} // namespace cli
