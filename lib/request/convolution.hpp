// What a request says of a convolution: its options, and the files of its images, masks and outputs.
#pragma once

#include <trifid/convolve.h>

#include "image/file.hpp"
#include "request/kernel_settings.hpp"

namespace trifid {

void use_astropy_defaults(trifid_convolve_options &options);
trifid_convolve_method read_method(Settings &settings);
trifid_type read_precision(Settings &settings);
trifid_convolve_options read_convolve_options(Settings &settings);

std::optional<std::uint64_t> read_bad_bits(Settings &settings);
Blanking read_blanking(Settings &settings, const FitsImage &image);

/// At least one.
std::vector<std::string> paths_in(Settings &settings, std::string_view name);
/// An SVG or a PNG, of one of so many images.
std::optional<std::string> read_plot(Settings &settings, std::size_t images);
/// Each image's path and its output's. In a folder, an output has its image's name with this ending.
std::vector<std::pair<std::string, std::string>> read_files(Settings &settings, const char *suffix);

/// `device` may be null.
Report convolve_files(const std::shared_ptr<Device> &device, Settings &settings, const ConvolveOptions &options,
                      const Progress &progress, Warnings &warnings);

} // namespace trifid
