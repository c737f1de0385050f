// What a request says of each kind of reduction.
#pragma once

#include "image/reduction/task.hpp"
#include "request/settings.hpp"

namespace trifid::reduction {

/// `name` is a command's. Only a stack has more than one image.
Task read_task(std::string_view name, Settings &settings, std::vector<InputImage> images, Warnings &warnings);

/// What an output's name ends in, if it is named after its image.
std::string output_suffix(std::string_view name, const Settings &settings);

} // namespace trifid::reduction
