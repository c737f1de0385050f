// Fits many scans, each by itself, on all of a device's cores or queues.
#pragma once

#include "fit/fit.hpp"

namespace trifid {

/// Fits the scan of that number, from 0.
using ScanFitter = std::function<Fit(std::size_t scan, const Progress &, Warnings &)>;

/// `fitter_on` is called once for each thread, with a device of its own. Several of those need `line_count` times the
/// memory for a line's state each. A scan that fails is flagged. If every one throws, so does this.
Fit fit_scans(const std::shared_ptr<Device> &device, std::span<const std::string> sources, std::size_t line_count,
              const std::function<ScanFitter(const std::shared_ptr<Device> &)> &fitter_on, const Progress &progress,
              Warnings &warnings);

} // namespace trifid
