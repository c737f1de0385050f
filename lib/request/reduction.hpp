// What a request says of a reduction: its images and outputs, whatever is done to them.
#pragma once

#include "image/reduction/product.hpp"
#include "request/settings.hpp"

namespace trifid::reduction {

/// `name` is a command's, such as "stack". With no `frames`, the images are the request's files. Of several products,
/// it returns the last, with the time of all. `device` may be null.
Product reduce_requested(const std::shared_ptr<Device> &device, std::string_view name, Settings &settings,
                         std::span<const FrameArrays> frames, const Progress &progress, Warnings &warnings);

/// For a request with no outputs.
Task requested_task(std::string_view name, Settings &settings, std::span<const FrameArrays> frames, Warnings &warnings);

} // namespace trifid::reduction
