// The calls that Trifid makes to cuFFT, against its real header. The backend finds them in the program, as it would a
// cuFFT that a user's program had linked. With TRIFID_EMULATOR_FAULT set, transforms are 1% too large.
#include <cufft.h>

#include <complex>
#include <map>
#include <numbers>
#include <vector>

#include "tests/emulator/emulator.hpp"

namespace {

struct Plan {
    std::size_t length, batch;
    cufftType type;
    cudaStream_t stream;
};

/// Used only inside emulator::on_device, which holds a lock.
std::map<cufftHandle, Plan> &plans()
{
    static auto &live = *new std::map<cufftHandle, Plan>;
    return live;
}

template <class Body> cufftResult with_plan(cufftHandle handle, Body body)
{
    cufftResult result = CUFFT_INVALID_PLAN;
    emulator::on_device([&] {
        if (plans().contains(handle)) result = body(plans()[handle]);
    });
    return result;
}

/// Radix 2 down to an odd length, in the data's own precision so that its rounding is like cuFFT's.
template <class Real>
void transform(const std::complex<Real> *from, std::size_t stride, std::complex<Real> *to, std::size_t length,
               const std::complex<Real> *turns)
{
    if (length % 2 == 1) {
        for (std::size_t k = 0; k < length; k++) {
            to[k] = from[0];
            for (std::size_t j = 1; j < length; j++) to[k] += from[j * stride] * turns[j * k % length * stride];
        }
        return;
    }
    const std::size_t half = length / 2;
    transform(from, 2 * stride, to, half, turns);
    transform(from + stride, 2 * stride, to + half, half, turns);
    for (std::size_t k = 0; k < half; k++) {
        const std::complex<Real> a = to[k + half], b = turns[k * stride];
        const std::complex<Real> odd(a.real() * b.real() - a.imag() * b.imag(),
                                     a.real() * b.imag() + a.imag() * b.real());
        to[k + half] = to[k] - odd;
        to[k] += odd;
    }
}

template <class Real> cufftResult execute(cufftHandle handle, cufftType type, void *input, void *output, int sign)
{
    return with_plan(handle, [&](const Plan &plan) {
        const std::size_t bytes = plan.length * plan.batch * sizeof(std::complex<Real>);
        if (plan.type != type || std::abs(sign) != 1 || !emulator::is_device_memory(input, bytes) ||
            !emulator::is_device_memory(output, bytes))
            return CUFFT_INVALID_VALUE;
        if (emulator::call_fails()) return CUFFT_EXEC_FAILED;
        if (!emulator::is_stream(plan.stream)) return CUFFT_EXEC_FAILED; // it would race with the kernels' stream
        const auto gain = static_cast<Real>(std::getenv("TRIFID_EMULATOR_FAULT") != nullptr ? 1.01 : 1);
        std::vector<std::complex<Real>> turns(plan.length), row(plan.length);
        for (std::size_t k = 0; k < plan.length; k++)
            turns[k] = std::complex<Real>(std::polar(1.0, sign * 2 * std::numbers::pi * static_cast<double>(k) /
                                                              static_cast<double>(plan.length)));
        for (std::size_t first = 0; first < plan.length * plan.batch; first += plan.length) {
            transform(static_cast<std::complex<Real> *>(input) + first, 1, row.data(), plan.length, turns.data());
            for (std::size_t k = 0; k < plan.length; k++)
                static_cast<std::complex<Real> *>(output)[first + k] = gain * row[k];
        }
        return CUFFT_SUCCESS;
    });
}

} // namespace

cufftResult cufftPlanMany(cufftHandle *handle, int rank, int *lengths, int *input_layout, int, int, int *output_layout,
                          int, int, cufftType type, int batch)
{
    if (rank != 1 || input_layout != nullptr || output_layout != nullptr) return CUFFT_NOT_SUPPORTED;
    if (batch < 1 || lengths[0] < 1) return CUFFT_INVALID_SIZE;
    if (emulator::call_fails()) return CUFFT_ALLOC_FAILED;
    emulator::on_device([&] {
        static cufftHandle last = 0;
        plans()[ *handle = ++last] = {static_cast<std::size_t>(lengths[0]), static_cast<std::size_t>(batch), type,
                                      nullptr};
    });
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream)
{
    return with_plan(handle, [&](Plan &plan) {
        if (emulator::call_fails()) return CUFFT_INTERNAL_ERROR;
        plan.stream = stream;
        return CUFFT_SUCCESS;
    });
}

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex *input, cufftComplex *output, int sign)
{
    return execute<float>(handle, CUFFT_C2C, input, output, sign);
}

cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex *input, cufftDoubleComplex *output, int sign)
{
    return execute<double>(handle, CUFFT_Z2Z, input, output, sign);
}

cufftResult cufftDestroy(cufftHandle handle)
{
    return with_plan(handle, [&](Plan &) {
        plans().erase(handle);
        return CUFFT_SUCCESS;
    });
}
