// Says once what several warnings say of different files, conditions or variables.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace trifid {

/// Warnings are alike if they differ only in their numbers and in one other word. The first of them stands for the
/// rest, and ends with their names or their count.
std::vector<std::string> summarised(std::span<const std::string> warnings);

} // namespace trifid
