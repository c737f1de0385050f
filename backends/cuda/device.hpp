// CUDA devices: finding them, making one current, and reading the runtime's status codes.
#pragma once

#include <cuda_runtime_api.h>

#include "backends/backend.hpp"

namespace trifid::cuda {

/// Throws BackendError unless `call` succeeded.
void check(cudaError_t status, const char *call);

/// Makes a device current on this thread for a scope, and then gives the caller's back.
class CurrentDevice {
public:
    explicit CurrentDevice(int device);
    CurrentDevice(const CurrentDevice &) = delete;
    CurrentDevice &operator=(const CurrentDevice &) = delete;
    ~CurrentDevice();

private:
    void *previous_ = nullptr; ///< a CUcontext
    bool restores_ = false;
};

/// Frees a driver object from a destructor, where a failure has nowhere to go.
template <class Release> void release_on(int device, Release release) noexcept
{
    try {
        const CurrentDevice current(device);
        release();
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the device is lost, and the object with it
    }
}

Survey survey();

} // namespace trifid::cuda
