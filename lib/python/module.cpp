// trifid._core: the C API's functions without their prefix. Each takes its inputs in order, and returns its outputs.
#include "python/convert.hpp"
#include "python/dlpack.hpp"

#include <tuple>

namespace binding {
namespace {

struct Inputs {
    Object next() { return all[taken++]; }
    const Object &all;
    std::size_t taken = 0;
};

/// One parameter of a C function. By default it is an input.
template <class Value> struct Parameter {
    static constexpr int inputs = 1;
    void prepare(Inputs &given, Call &call) { read(value, given.next(), call); }
    Value get(trifid_error *) { return value; }
    void collect(const Object &) {}
    Value value{};
};

struct NoInput {
    static constexpr int inputs = 0;
    void prepare(Inputs &, Call &given) { call = &given; }
    void collect(const Object &) {}
    Call *call = nullptr;
};

template <> struct Parameter<trifid_error *> : NoInput {
    static trifid_error *get(trifid_error *error) { return error; }
};

template <IsHandle Held> struct Parameter<Held **> : NoInput {
    Held **get(trifid_error *) { return &made; }
    void collect(const Object &outputs) { outputs.append(wrap(made, true)); }
    Held *made = nullptr;
};

/// A struct that the function fills.
template <class Struct> struct Filled : NoInput {
    Filled() { initialise(filled); }
    Struct *get(trifid_error *) { return &filled; }
    void collect(const Object &outputs) { outputs.append(python_of(&filled)); }
    Struct filled{};
};
template <> struct Parameter<trifid_preparation *> : Filled<trifid_preparation> {
};
template <> struct Parameter<trifid_match_quality *> : Filled<trifid_match_quality> {
};
template <> struct Parameter<trifid_convolve_options *> : Filled<trifid_convolve_options> {
};

/// Its input says whether one is wanted.
template <> struct Parameter<trifid_report **> {
    static constexpr int inputs = 1;
    void prepare(Inputs &given, Call &) { is_wanted = given.next().is_true(); }
    trifid_report **get(trifid_error *) { return is_wanted ? &made : nullptr; }
    void collect(const Object &outputs) const
    {
        const std::unique_ptr<trifid_report, decltype(&trifid_report_destroy)> owned(made, trifid_report_destroy);
        outputs.append(python_of(made));
    }
    bool is_wanted = false;
    trifid_report *made = nullptr;
};

template <> struct Parameter<trifid_write_fn> : NoInput {
    static trifid_write_fn get(trifid_error *)
    {
        return [](void *user, const void *bytes, size_t count) {
            static_cast<Call *>(user)->written.append(static_cast<const char *>(bytes), count);
            return 0;
        };
    }
    void collect(const Object &outputs)
    {
        outputs.append(Object::take(PyBytes_FromStringAndSize(call->written.data(), std::ssize(call->written))));
    }
};

/// A write function's user.
template <> struct Parameter<void *> : NoInput {
    void *get(trifid_error *) { return call; }
};

template <class Result, class... Value> Object invoke(Result (*function)(Value...), const Object &arguments)
{
    if (arguments.size() != (0 + ... + Parameter<Value>::inputs)) raise(PyExc_TypeError, "wrong number of arguments");
    Call call;
    std::tuple<Parameter<Value>...> parameters;
    [[maybe_unused]] Inputs given{arguments};
    std::apply([&](auto &...each) { (each.prepare(given, call), ...); }, parameters);
    Result result{};
    const Object outputs = new_list();
    const auto work = [&](trifid_error *error) {
        result = std::apply([&](auto &...each) { return function(each.get(error)...); }, parameters);
    };
    if constexpr (std::is_same_v<Result, trifid_status>) {
        call.run(work, [&] { std::apply([&](auto &...each) { (each.collect(outputs), ...); }, parameters); });
        return outputs.size() == 1 ? outputs[0] : Object::take(PyList_AsTuple(outputs.get()));
    } else {
        {
            const WithoutGil released;
            work(nullptr);
        }
        return python_of(result);
    }
}

/// Fills rows of ten numbers, and rows of quanta.
trifid_status trifid_lines_copy(const trifid_lines *lines, size_t first, size_t count, double *numbers,
                                unsigned char *quanta, trifid_error *error)
{
    std::vector<trifid_line> read(count + 1);
    trifid_line_init(read.data(), sizeof(trifid_line));
    if (trifid_lines_get(lines, first, count, read.data(), error) != TRIFID_OK) return error->code;
    read.pop_back();
    for (const trifid_line &line : read) {
        for (const double value :
             {static_cast<double>(line.isotopologue->molecule), static_cast<double>(line.isotopologue->isotopologue),
              line.wavenumber_cm1, line.intensity_cm, line.lower_state_energy_cm1, line.air_hwhm_cm1_atm,
              line.air_exponent, line.self_hwhm_cm1_atm, line.self_exponent, line.air_shift_cm1_atm})
            *numbers++ = value;
        std::memset(quanta, 0, sizeof line.quanta);
        std::memcpy(quanta, line.quanta, strnlen(line.quanta, sizeof line.quanta));
        quanta += sizeof line.quanta;
    }
    return TRIFID_OK;
}

Object set_hooks(const Object &arguments)
{
    Call::set_hooks(arguments[0]);
    return {};
}

template <void (*procedure)()> Object run_procedure(const Object &)
{
    procedure();
    return {};
}

template <auto function> Object run_function(const Object &arguments)
{
    return invoke(function, arguments);
}

/// Raises in Python whatever `work` throws.
template <Object (*work)(const Object &)> PyObject *entry(PyObject *, PyObject *arguments)
{
    try {
        return work(Object::borrow(arguments)).release();
    } catch (const PythonError &error) {
        error.restore();
    } catch (const std::bad_alloc &) {
        PyErr_NoMemory();
    } catch (const std::exception &error) {
        PyErr_SetString(PyExc_RuntimeError, error.what());
    }
    return nullptr;
}

#define DEFINE(name, work) {name, entry<work>, METH_VARARGS, nullptr},
#define BIND(name) DEFINE(#name, run_function<trifid_##name>)

PyMethodDef functions[] = {
    // clang-format off
    DEFINE("set_hooks", set_hooks) DEFINE("shut_down", run_procedure<Call::shut_down>)
    DEFINE("forget_other_threads", run_procedure<Call::forget_other_threads>)
    DEFINE("import_tensor", import_tensor) DEFINE("export_tensor", export_tensor)
    BIND(version)
    BIND(device_list_create) BIND(device_list_device) BIND(device_list_backend) BIND(device_open) BIND(device_describe)
    BIND(device_member) BIND(device_wait) BIND(device_open_pair) BIND(device_step) BIND(comparison_device)
    BIND(request_create) BIND(request_set) BIND(request_set_numbers) BIND(request_add_lines) BIND(request_add_layer)
    BIND(request_lines) BIND(request_pack) BIND(request_spectrum) BIND(request_fit) BIND(request_compare)
    BIND(request_plan_create) BIND(request_plan_run) BIND(request_plan_prepare) BIND(request_plan_group)
    BIND(request_convolve) BIND(request_convolve_observation) BIND(request_convolution) BIND(request_match)
    BIND(request_grid) BIND(request_fetch) BIND(fit_corrected) BIND(fit_scan) BIND(fit_save_lines)
    BIND(isotopologue_at) BIND(partition_sum) BIND(lines_from_arrays) BIND(lines_count) BIND(lines_copy)
    BIND(lines_species) BIND(lines_level) BIND(lines_set_partition) BIND(lines_load_partition) BIND(example_co)
    BIND(lines_serialize) BIND(lines_deserialize) BIND(spectrum_serialize) BIND(spectrum_deserialize)
    BIND(packer_create) BIND(packer_add_request) BIND(packer_add_arrays) BIND(packer_finish)
    BIND(spectrum_point_count) BIND(spectrum_condition_count) BIND(spectrum_axis) BIND(spectrum_values)
    BIND(spectrum_derivative) BIND(spectrum_variable) BIND(spectrum_axis_unit) BIND(spectrum_unit) BIND(spectrum_report)
    BIND(spectrum_write) BIND(spectrum_quantiles) BIND(spectrum_save) BIND(spectrum_check_path) BIND(axis_convert)
    BIND(fit_describe) BIND(fit_parameter_at) BIND(fit_spectrum) BIND(table_load_block) BIND(table_column)
    BIND(specline_at) BIND(specline_observe) BIND(specline_redshift)
    BIND(array_create) BIND(array_create_unset) BIND(array_from_view) BIND(array_borrow) BIND(array_upload)
    BIND(array_download) BIND(array_view) BIND(fits_open) BIND(fits_view) BIND(array_from_fits) BIND(array_save_fits)
    BIND(example_field) BIND(array_slice) BIND(array_transpose) BIND(array_reshape) BIND(array_part) BIND(array_convert)
    BIND(array_assign) BIND(array_to_device) BIND(array_combine) BIND(array_reduce) BIND(array_fft) BIND(array_repeat)
    BIND(array_repeat_gradient) BIND(cosmology_create) BIND(cosmology_evaluate)
    BIND(kernel_create) BIND(kernel_load) BIND(kernel_parameter) BIND(kernel_launch)
    BIND(formula_create) BIND(formula_variable) BIND(formula_evaluate)
    BIND(convolve) BIND(convolve_plan_create) BIND(convolve_plan_run) BIND(convolve_plan_run_view)
    BIND(convolve_compare) BIND(profile_create)
    BIND(stack) BIND(warp) BIND(sky) BIND(filter) BIND(detect) BIND(deconvolve) BIND(reduction_compare)
    BIND(product_plane) BIND(product_header) BIND(product_column) BIND(product_report)
    {}
    // clang-format on
};

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "trifid._core", nullptr, -1, functions, nullptr, nullptr, nullptr, nullptr};

Object make_module(const Object &)
{
    Object module = Object::take(PyModule_Create(&definition));
    checked(PyModule_AddObjectRef(module.get(), "Handle", make_handle_type().get()));
    return module;
}

} // namespace
} // namespace binding

PyMODINIT_FUNC PyInit__core()
{
    return binding::entry<binding::make_module>(nullptr, Py_None);
}
