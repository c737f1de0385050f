// Builds a kernel from the source embedded in the library, or from the binary that an earlier build left on disk.
#include "backends/opencl/kernels.hpp"

#include <map>
#include <set>
#include <sstream>

#include "backends/disk_cache.hpp"

namespace trifid::opencl {
namespace {

using Program = Handle<cl_program, clReleaseProgram>;

/// Appends a header with the headers it includes written out in place, each once.
void expand(const std::string &header, std::set<std::string> &seen, std::string &source)
{
    static const std::map<std::string, const char *> embedded = {
#include "kernels-common/generated/sources.inc"
    };
    const auto found = embedded.find(header);
    if (found == embedded.end() || !seen.insert(header).second) return; // the CPU's dialect is not embedded
    const std::string directive = "#include \"";
    std::istringstream lines(found->second);
    source += "#line 1 \"" + header + "\"\n";
    int number = 1;
    for (std::string line; std::getline(lines, line); number++) {
        if (line.starts_with(directive)) {
            expand(line.substr(directive.size(), line.find('"', directive.size()) - directive.size()), seen, source);
            line = "#line " + std::to_string(number + 1) + " \"" + header + "\"";
        }
        source += line + "\n";
    }
}

/// Null if the driver does not accept the binary.
Program from_binary(const Context &context, const std::string &binary, const std::string &options)
{
    const std::size_t bytes = binary.size();
    const auto *data = reinterpret_cast<const unsigned char *>(binary.data());
    Program program(clCreateProgramWithBinary(context.context, 1, &context.device, &bytes, &data, nullptr, nullptr));
    if (program && clBuildProgram(program.get(), 1, &context.device, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
        program.reset();
    return program;
}

std::string build_log(const Context &context, cl_program program)
{
    std::size_t bytes = 0;
    check(clGetProgramBuildInfo(program, context.device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &bytes),
          "clGetProgramBuildInfo");
    std::string log(bytes, '\0');
    check(clGetProgramBuildInfo(program, context.device, CL_PROGRAM_BUILD_LOG, bytes, log.data(), nullptr),
          "clGetProgramBuildInfo");
    return log;
}

Program from_source(const Context &context, const std::string &source, const std::string &options)
{
    const char *text = source.c_str();
    cl_int status = CL_SUCCESS;
    Program program(clCreateProgramWithSource(context.context, 1, &text, nullptr, &status));
    check(status, "clCreateProgramWithSource");
    status = clBuildProgram(program.get(), 1, &context.device, options.c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        throw BackendError(BackendError::Kind::failed,
                           "the OpenCL compiler rejected a kernel: " + build_log(context, program.get()));
    check(status, "clBuildProgram");
    return program;
}

/// Empty if the driver gives none.
std::string binary_of(cl_program program)
{
    std::size_t bytes = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr) != CL_SUCCESS) return {};
    std::string binary(bytes, '\0');
    char *data = binary.data();
    return clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data, &data, nullptr) == CL_SUCCESS ? binary
                                                                                                     : std::string();
}

Program build_program(const Context &context, const char *header, Precision precision)
{
    std::string source;
    std::set<std::string> seen;
    expand(header, seen, source);
    const std::string options =
        precision == Precision::float32 ? "-cl-std=CL1.2 -w -DTF_DOUBLE=0" : "-cl-std=CL1.2 -w -DTF_DOUBLE=1";
    const DiskCacheEntry entry(context.identity + "\n" + options + "\n" + source);
    if (const std::string binary = entry.read(); !binary.empty())
        if (Program program = from_binary(context, binary, options)) return program;
    Program program = from_source(context, source, options);
    if (entry.enabled()) entry.write(binary_of(program.get()));
    return program;
}

} // namespace

CompiledKernel build_kernel(const Context &context, Kernel kernel, Precision precision)
{
    const Program program = build_program(context, source_of(kernel).header, precision); // the kernel keeps it alive
    cl_int status = CL_SUCCESS;
    CompiledKernel built{
        Handle<cl_kernel, clReleaseKernel>(clCreateKernel(program.get(), source_of(kernel).name, &status)), 0};
    check(status, "clCreateKernel");
    check(clGetKernelWorkGroupInfo(built.kernel.get(), context.device, CL_KERNEL_WORK_GROUP_SIZE,
                                   sizeof built.largest_group, &built.largest_group, nullptr),
          "clGetKernelWorkGroupInfo");
    return built;
}

} // namespace trifid::opencl
