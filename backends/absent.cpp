// Stands in for each backend that configure left out, so that users are told why it has no device.
#include "config.h"

#include "backends/backend.hpp"

namespace trifid {

#ifndef TRIFID_WITH_CUDA
Backend cuda_backend()
{
    return {
        "cuda",
        [] {
            return Survey{{}, "this Trifid was built without CUDA; install the CUDA Toolkit and configure --with-cuda"};
        },
        nullptr};
}
#endif

#ifndef TRIFID_WITH_OPENCL
Backend opencl_backend()
{
    return {"opencl",
            [] {
                return Survey{
                    {}, "this Trifid was built without OpenCL; install clFFT and VkFFT, and configure --with-opencl"};
            },
            nullptr};
}
#endif

#ifndef TRIFID_WITH_CHECK
Backend check_backend()
{
    return {
        "check",
        [] {
            return Survey{
                {},
                "this Trifid was built without the check device; run ./bootstrap, or configure --with-check-device"};
        },
        nullptr};
}
#endif

} // namespace trifid
