// Runs reductions on a device, into memory or into a FITS file, and sets several devices against each other.
#pragma once

#include "image/output_file.hpp"
#include "image/reduction/task.hpp"
#include "runtime/comparison.hpp"

namespace trifid::reduction {

struct Product {
    std::map<Plane, Array> planes; ///< none if they went to a file
    Cards cards;
    Catalog catalog; ///< whose positions count from 0
    Report report;
};

/// The image's path may be empty, and so may the catalogue's.
struct Destination : FileOutput {
    std::string catalog_path;
};

/// The tasks are those of one file's science images, and there is one unless they go to a file. `device` may be null,
/// for that of the first array, or else whichever suits the work.
Product run_tasks(std::shared_ptr<Device> device, std::span<const Task> tasks, const Destination &to,
                  const Progress &progress, Warnings &warnings);

/// What two devices' images may differ by, as a share of a pixel's size or of the image's median size.
double tolerance_of(const Task &task);

/// `reference` gets the first device's product.
std::vector<DeviceResult> compare_task(std::span<const DeviceEntry> devices, const Task &task, Product &reference,
                                       const Progress &progress, Warnings &warnings);

} // namespace trifid::reduction
