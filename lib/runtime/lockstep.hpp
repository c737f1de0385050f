// A device made of two, which run each kernel and FFT on the same input so that their outputs can be set side by side.
#pragma once

#include "runtime/device.hpp"

namespace trifid {

/// One buffer that a kernel or FFT may have written.
struct StepOutput {
    std::size_t step; ///< counts kernels and FFTs from 1
    std::string kernel, argument;
    std::string type; ///< as the kernel declares it or, where that is bytes, as Argument::holds has it
    Precision precision;
    std::int64_t fft_length; ///< 0 for a kernel
    std::span<const std::byte> reference, other;
};

/// Results are the reference's. After each step the other device is given them, so that a difference is that step's
/// own.
std::shared_ptr<Device> open_in_lockstep(const DeviceEntry &reference, const DeviceEntry &other,
                                         std::function<void(const StepOutput &)> observe);

} // namespace trifid
