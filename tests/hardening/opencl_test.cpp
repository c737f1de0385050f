// Each call that Trifid makes to OpenCL and clFFT fails in turn. The linker sends them here.
#include "backends/opencl/device.hpp"

#include <clFFT.h>

#include "tests/hardening/countdown.hpp"
#include "tests/support/jobs.hpp"

namespace {

Countdown countdown;
std::atomic<std::size_t> live;

/// For a call that makes an object, and reports through its last argument.
template <class Call> auto make(cl_int *status, Call call) -> decltype(call())
{
    if (countdown.strikes()) {
        *status = CL_OUT_OF_RESOURCES;
        return nullptr;
    }
    live++;
    return call();
}

class OpenclCalls : public testing::TestWithParam<std::string> {
protected:
    const support::Saboteur saboteur = {[](long after) { return countdown.restart(after); },
                                        [] { return live.load(); }};
};

TEST_P(OpenclCalls, EachCanFail)
{
    const trifid::Device device("opencl");
    support::expect_survival(support::job_named(GetParam()), saboteur, 15, "opencl", &device);
}

INSTANTIATE_TEST_SUITE_P(Of, OpenclCalls, testing::ValuesIn(support::job_names()),
                         [](const auto &job) { return job.param; });

TEST_F(OpenclCalls, EachCanFailWhileKernelsAreBuilt)
{
    support::expect_survival(support::job_named("arrays"), saboteur, 15, "opencl");
}

} // namespace

// The linker's --wrap gives these names.
#define WRAP(name, parameters, body) \
    extern "C" decltype(name) __real_##name, __wrap_##name; \
    decltype(std::function(name))::result_type __wrap_##name parameters \
    { \
        return body; \
    }
#define MAY_FAIL(name, parameters, arguments) \
    WRAP(name, parameters, \
         countdown.strikes() ? static_cast<decltype(name arguments)>(CL_OUT_OF_RESOURCES) : __real_##name arguments)
#define RELEASES(name, Type) WRAP(name, (Type object), (live--, __real_##name(object)))

using Events = const cl_event *;
using Sizes = const size_t *;

WRAP(clCreateBuffer, (cl_context a, cl_mem_flags b, size_t c, void *d, cl_int *status),
     make(status, [&] { return __real_clCreateBuffer(a, b, c, d, status); }))
WRAP(clCreateKernel, (cl_program a, const char *b, cl_int *status),
     make(status, [&] { return __real_clCreateKernel(a, b, status); }))
WRAP(clEnqueueMarkerWithWaitList, (cl_command_queue a, cl_uint b, Events c, cl_event *d),
     countdown.strikes() ? CL_OUT_OF_RESOURCES : (live++, __real_clEnqueueMarkerWithWaitList(a, b, c, d)))
RELEASES(clReleaseMemObject, cl_mem)
RELEASES(clReleaseKernel, cl_kernel)
RELEASES(clReleaseEvent, cl_event)
MAY_FAIL(clFinish, (cl_command_queue a), (a))
MAY_FAIL(clWaitForEvents, (cl_uint a, Events b), (a, b))
MAY_FAIL(clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d))
MAY_FAIL(clGetKernelWorkGroupInfo, (cl_kernel a, cl_device_id b, cl_uint c, size_t d, void *e, size_t *f),
         (a, b, c, d, e, f))
MAY_FAIL(clBuildProgram,
         (cl_program a, cl_uint b, const cl_device_id *c, const char *d, void (*e)(cl_program, void *), void *f),
         (a, b, c, d, e, f))
MAY_FAIL(clEnqueueWriteBuffer,
         (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, const void *f, cl_uint g, Events h, cl_event *i),
         (a, b, c, d, e, f, g, h, i))
MAY_FAIL(clEnqueueReadBuffer,
         (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, void *f, cl_uint g, Events h, cl_event *i),
         (a, b, c, d, e, f, g, h, i))
MAY_FAIL(clEnqueueFillBuffer,
         (cl_command_queue a, cl_mem b, const void *c, size_t d, size_t e, size_t f, cl_uint g, Events h, cl_event *i),
         (a, b, c, d, e, f, g, h, i))
MAY_FAIL(clEnqueueNDRangeKernel,
         (cl_command_queue a, cl_kernel b, cl_uint c, Sizes d, Sizes e, Sizes f, cl_uint g, Events h, cl_event *i),
         (a, b, c, d, e, f, g, h, i))
MAY_FAIL(clfftCreateDefaultPlan, (clfftPlanHandle * a, cl_context b, clfftDim c, Sizes d), (a, b, c, d))
MAY_FAIL(clfftBakePlan,
         (clfftPlanHandle a, cl_uint b, cl_command_queue *c, void (*d)(clfftPlanHandle, void *), void *e),
         (a, b, c, d, e))
MAY_FAIL(clfftEnqueueTransform,
         (clfftPlanHandle a, clfftDirection b, cl_uint c, cl_command_queue *d, cl_uint e, Events f, cl_event *g,
          cl_mem *h, cl_mem *i, cl_mem j),
         (a, b, c, d, e, f, g, h, i, j))
