// trifid._core: the C API's functions without their prefix. Each takes its inputs in order, and returns its outputs.
#include <nanobind/ndarray.h>

#include <tuple>

#include "python/convert.hpp"

namespace binding {
namespace {

using Inputs = decltype(std::declval<nb::args>().begin());

/// One parameter of a C function. By default it is an input.
template <class Value> struct Parameter {
    static constexpr int inputs = 1;
    void prepare(Inputs &next, Call &call) { read(value, *next++, call); }
    Value get(trifid_error *) { return value; }
    void collect(nb::list &) {}
    Value value{};
};

struct NoInput {
    static constexpr int inputs = 0;
    void prepare(Inputs &, Call &given) { call = &given; }
    void collect(nb::list &) {}
    Call *call = nullptr;
};

template <> struct Parameter<trifid_error *> : NoInput {
    static trifid_error *get(trifid_error *error) { return error; }
};

template <IsHandle Object> struct Parameter<Object **> : NoInput {
    Object **get(trifid_error *) { return &made; }
    void collect(nb::list &outputs) { outputs.append(wrap(made, true)); }
    Object *made = nullptr;
};

/// A struct that the function fills.
template <class Struct> struct Filled : NoInput {
    Filled() { initialise(filled); }
    Struct *get(trifid_error *) { return &filled; }
    void collect(nb::list &outputs) { outputs.append(python_of(&filled)); }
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
    void prepare(Inputs &next, Call &) { is_wanted = nb::cast<bool>(*next++); }
    trifid_report **get(trifid_error *) { return is_wanted ? &made : nullptr; }
    void collect(nb::list &outputs) const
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
    void collect(nb::list &outputs) { outputs.append(nb::bytes(call->written.data(), call->written.size())); }
};

/// A write function's user.
template <> struct Parameter<void *> : NoInput {
    void *get(trifid_error *) { return call; }
};

template <class Result, class... Value> nb::object invoke(Result (*function)(Value...), const nb::args &arguments)
{
    if (arguments.size() != (0 + ... + Parameter<Value>::inputs)) throw nb::type_error("wrong number of arguments");
    Call call;
    std::tuple<Parameter<Value>...> parameters;
    [[maybe_unused]] Inputs next = arguments.begin();
    std::apply([&](auto &...each) { (each.prepare(next, call), ...); }, parameters);
    Result result{};
    nb::list outputs;
    const auto work = [&](trifid_error *error) {
        result = std::apply([&](auto &...each) { return function(each.get(error)...); }, parameters);
    };
    if constexpr (std::is_same_v<Result, trifid_status>) {
        call.run(work, [&] { std::apply([&](auto &...each) { (each.collect(outputs), ...); }, parameters); });
        return outputs.size() == 1 ? nb::object(outputs[0]) : nb::tuple(outputs);
    } else {
        {
            const nb::gil_scoped_release released;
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

/// The address, type, shape, strides in elements, device and writability of a DLPack tensor, and what keeps it alive.
nb::tuple import_tensor(nb::handle from)
{
    nb::ndarray<> writable;
    const bool is_writable = nb::try_cast(from, writable, false);
    using Tensor = nb::ndarray<nb::ro>;
    auto *tensor = new Tensor(is_writable ? Tensor(writable) : nb::cast<Tensor>(from, false));
    const nb::capsule owner(tensor, [](void *kept) noexcept { delete static_cast<Tensor *>(kept); });
    nb::list shape, strides;
    for (std::size_t axis = 0; axis < tensor->ndim(); axis++) {
        shape.append(tensor->shape(axis));
        strides.append(tensor->stride(axis));
    }
    return nb::make_tuple(reinterpret_cast<std::uintptr_t>(tensor->data()),
                          nb::make_tuple(tensor->dtype().code, tensor->dtype().bits), shape, strides,
                          nb::make_tuple(tensor->device_type(), tensor->device_id()), is_writable, owner);
}

/// An object with __dlpack__, for an array on a device of DLPack's numbering.
template <class... Access>
nb::object export_tensor(nb::handle owner, std::uint8_t code, std::uint8_t bits, int device_type, int device_id)
{
    const auto *array = static_cast<const trifid_array *>(nb::cast<Handle &>(owner).pointer);
    const trifid_view &view = *trifid_array_view(array);
    std::size_t shape[TRIFID_MAX_RANK];
    std::int64_t strides[TRIFID_MAX_RANK];
    for (int axis = 0; axis < view.rank; axis++) {
        shape[axis] = static_cast<std::size_t>(view.shape[axis]);
        strides[axis] = view.strides[axis] / (bits / 8);
    }
    return nb::ndarray<nb::array_api, Access...>(trifid_array_address(array), static_cast<std::size_t>(view.rank),
                                                 shape, owner, strides, {code, bits, 1}, device_type, device_id)
        .cast(nb::rv_policy::reference);
}

} // namespace
} // namespace binding

#define BIND(name) module.def(#name, [](const nb::args &arguments) { return invoke(trifid_##name, arguments); });

NB_MODULE(_core, module)
{
    using namespace binding;
    nb::set_leak_warnings(false);
    nb::class_<Handle>(module, "Handle").def_rw("owner", &Handle::owner, nb::arg().none());
    module.def("set_hooks", Call::set_hooks);
    module.def("shut_down", Call::shut_down);
    module.def("forget_other_threads", Call::forget_other_threads);
    module.def("import_tensor", import_tensor);
    module.def("export_tensor", export_tensor<>);
    module.def("export_read_only_tensor", export_tensor<nb::ro>);
    // clang-format off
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
    // clang-format on
}
