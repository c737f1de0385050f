// Batched FFTs through clFFT.
#include "backends/opencl/fft.hpp"

#include <clFFT.h>

#include <cstdlib>
#include <mutex>

namespace trifid::opencl {
namespace {

// clFFT has one set of kernels for the process, whose arguments it sets before each launch.
std::mutex library_mutex;
bool library_open = false;

void check_fft(clfftStatus status, const char *call)
{
    if (status == CLFFT_NOTIMPLEMENTED)
        throw BackendError(BackendError::Kind::failed, "clFFT cannot transform this length");
    check(static_cast<cl_int>(status), call);
}

/// clFFT prints a warning at exit unless it is torn down, and crashes if a static destructor does that too late.
/// An exit handler registered after set-up runs at the right moment.
void open_library()
{
    if (library_open) return;
    clfftSetupData setup;
    check_fft(clfftInitSetupData(&setup), "clfftInitSetupData");
    check_fft(clfftSetup(&setup), "clfftSetup");
    library_open = true;
    static_cast<void>(std::atexit([] {
        const std::lock_guard lock(library_mutex);
        library_open = false;
        clfftTeardown();
    }));
}

} // namespace

Fft::Fft(const FftShape &shape, cl_context context, cl_command_queue queue) : queue_(queue)
{
    const std::lock_guard lock(library_mutex);
    open_library();
    const auto length = static_cast<std::size_t>(shape.length);
    check_fft(clfftCreateDefaultPlan(&plan_, context, CLFFT_1D, &length), "clfftCreateDefaultPlan");
    try {
        check_fft(clfftSetPlanPrecision(plan_, shape.precision == Precision::float32 ? CLFFT_SINGLE : CLFFT_DOUBLE),
                  "clfftSetPlanPrecision");
        check_fft(clfftSetLayout(plan_, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED), "clfftSetLayout");
        check_fft(clfftSetResultLocation(plan_, CLFFT_INPLACE), "clfftSetResultLocation");
        check_fft(clfftSetPlanScale(plan_, CLFFT_BACKWARD, 1), "clfftSetPlanScale");
        check_fft(clfftSetPlanBatchSize(plan_, static_cast<std::size_t>(shape.batch)), "clfftSetPlanBatchSize");
        check_fft(clfftSetPlanDistance(plan_, length, length), "clfftSetPlanDistance");
        check_fft(clfftBakePlan(plan_, 1, &queue_, nullptr, nullptr), "clfftBakePlan");
    } catch (...) {
        clfftDestroyPlan(&plan_);
        throw;
    }
}

Fft::~Fft()
{
    const std::lock_guard lock(library_mutex);
    if (library_open) clfftDestroyPlan(&plan_); // teardown has freed it otherwise
}

void Fft::run(cl_mem data, FftDirection direction)
{
    const std::lock_guard lock(library_mutex);
    check_fft(clfftEnqueueTransform(plan_, direction == FftDirection::forward ? CLFFT_FORWARD : CLFFT_BACKWARD, 1,
                                    &queue_, 0, nullptr, nullptr, &data, nullptr, nullptr),
              "clfftEnqueueTransform");
}

} // namespace trifid::opencl
