// C entry points for <trifid/kernel.h>.
#include <trifid/kernel.h>

#include "api/arguments.hpp"
#include "api/handles.hpp"
#include "array/formula.hpp"

using namespace trifid;
using namespace trifid::api;

struct trifid_kernel : UserKernel {
    using UserKernel::UserKernel;
    std::vector<trifid_parameter> parameters;
};

struct trifid_formula : Formula {
    using Formula::Formula;
};

namespace {

trifid_type read_real(const trifid_type &type)
{
    if (read_type(type) != TRIFID_TYPE_AUTO && !is_real(type))
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("the option real cannot be ", type_name(type), "; use float32 or float64"));
    return type;
}

std::unique_ptr<trifid_kernel> make_kernel(const trifid_device *device, const std::string &source, const char *file,
                                           const trifid_kernel_options *options)
{
    const trifid_kernel_options wanted = read_sized_or(options, {}, TRIFID_END_OF(trifid_kernel_options, real));
    const trifid_type real = std::max(read_real(wanted.real), TRIFID_TYPE_FLOAT32);
    auto kernel = std::make_unique<trifid_kernel>(device_or_host(device), source,
                                                  wanted.file != nullptr && *wanted.file != '\0' ? wanted.file : file,
                                                  wanted.name != nullptr ? wanted.name : "", real);
    for (const Parameter &parameter : kernel->signature().parameters)
        kernel->parameters.push_back(
            {parameter.name.c_str(), kernel->type_of(parameter), parameter.is_buffer(), parameter.is_written()});
    return kernel;
}

std::vector<Value> read_arguments(const trifid_argument *arguments, std::size_t count)
{
    std::vector<Value> values;
    values.reserve(std::min<std::size_t>(count, 128));
    for (std::size_t at = 0; at < count; at++) values.push_back(read_argument((&required(arguments, "arguments"))[at]));
    return values;
}

} // namespace

void trifid_kernel_options_init(trifid_kernel_options *options, size_t size)
{
    initialise(options, size, {});
}

trifid_status trifid_kernel_create(trifid_device *device, const char *source, const trifid_kernel_options *options,
                                   trifid_kernel **kernel, trifid_error *error)
{
    return create(kernel, error,
                  [&](Warnings &) { return make_kernel(device, &required(source, "source"), "kernel", options); });
}

trifid_status trifid_kernel_load(trifid_device *device, const char *path, const trifid_kernel_options *options,
                                 trifid_kernel **kernel, trifid_error *error)
{
    return create(kernel, error,
                  [&](Warnings &) { return make_kernel(device, read_source(&required(path, "path")), path, options); });
}

void trifid_kernel_destroy(trifid_kernel *kernel)
{
    destroy(kernel);
}

const trifid_parameter *trifid_kernel_parameter(const trifid_kernel *kernel, size_t index)
{
    return kernel != nullptr ? element_or_null(kernel->parameters, index) : nullptr;
}

trifid_status trifid_kernel_launch(const trifid_kernel *kernel, int rank, const int64_t *groups, int threads,
                                   const trifid_argument *arguments, size_t argument_count, trifid_report **report,
                                   trifid_error *error)
{
    if (report != nullptr) *report = nullptr;
    return guarded(error, [&](Warnings &) {
        if (rank < 1 || rank > 3)
            throw Error(TRIFID_ERROR_ARGUMENT, text("the groups have ", rank, " axes; give them from 1 to 3"));
        const Groups grid = {required(groups, "groups"), rank > 1 ? groups[1] : 1, rank > 2 ? groups[2] : 1};
        const auto timing = required(kernel, "kernel")
                                .launch(grid, threads, read_arguments(arguments, argument_count), report != nullptr);
        if (timing) *report = std::make_unique<ReportView>(*timing).release();
    });
}

void trifid_formula_options_init(trifid_formula_options *options, size_t size)
{
    initialise(options, size, {});
}

trifid_status trifid_formula_create(const char *expression, const trifid_formula_options *options,
                                    trifid_formula **formula, trifid_error *error)
{
    return create(formula, error, [&](Warnings &) {
        const trifid_formula_options wanted = read_sized_or(options, {}, TRIFID_END_OF(trifid_formula_options, real));
        return std::make_unique<trifid_formula>(&required(expression, "expression"),
                                                wanted.derivative != nullptr ? wanted.derivative : "",
                                                read_real(wanted.real));
    });
}

void trifid_formula_destroy(trifid_formula *formula)
{
    destroy(formula);
}

const char *trifid_formula_variable(const trifid_formula *formula, size_t index)
{
    return formula != nullptr && index < formula->variables().size() ? formula->variables()[index].c_str() : nullptr;
}

trifid_status trifid_formula_evaluate(trifid_formula *formula, const trifid_argument *arguments, size_t argument_count,
                                      trifid_array *into, trifid_array **result, trifid_error *error)
{
    return deliver(into, result, error, [&](const Array *out) {
        return required(formula, "formula").evaluate(read_arguments(arguments, argument_count), out);
    });
}
