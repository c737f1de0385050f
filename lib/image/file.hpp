// Convolves the science images of a FITS file into another, with their uncertainties, flags and beams.
#pragma once

#include "image/output_file.hpp"

namespace trifid {

/// `device` may be null, for whichever suits the work. The options' precision need not be settled.
Report convolve_file(std::shared_ptr<Device> device, const InputFile &input, const KernelChoice &kernel,
                     const Blanking &blanking, const ConvolveOptions &options, const FileOutput &output,
                     const Progress &progress, Warnings &warnings);

} // namespace trifid
