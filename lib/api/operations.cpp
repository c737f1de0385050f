// C entry points for <trifid/operations.h> and <trifid/cosmology.h>.
#include <numeric>

#include "api/arguments.hpp"
#include "array/arithmetic.hpp"
#include "array/cosmology.hpp"
#include "array/fft.hpp"
#include "array/reduce.hpp"
#include "array/repeat.hpp"
#include "array/slices.hpp"

using namespace trifid;
using namespace trifid::api;

struct trifid_cosmology : Cosmology {
    using Cosmology::Cosmology;
};

namespace {

enum { array_kind = 1, integer_kind, real_kind };

constexpr trifid_cosmology_options planck_2018 = {0, 67.66, 0.3111, 0.6889, 0};

/// Sets *result to what `make` makes of the array.
template <class Make>
trifid_status derive(const trifid_array *array, trifid_array **result, trifid_error *error, Make make)
{
    return create(result, error,
                  [&](Warnings &) { return std::make_unique<trifid_array>(make(required(array, "array").array)); });
}

Shape counts_for(const Array &array, const std::int64_t *counts)
{
    return counts != nullptr ? Shape(counts, counts + array.rank()) : Shape(array.shape().size(), 1);
}

std::vector<bool> marked_axes(const Array &array, const trifid_reduce_options &options)
{
    if (options.axis_count < 0 || options.ddof < 0)
        throw Error(TRIFID_ERROR_ARGUMENT, text("axis_count is ", options.axis_count, " and ddof ", options.ddof,
                                                "; neither may be negative"));
    if (options.axis_count == 0) return std::vector(array.shape().size(), true);
    return mark_axes(array, {&required(options.axes, "axes"), static_cast<std::size_t>(options.axis_count)});
}

} // namespace

Value api::read_argument(const trifid_argument &argument)
{
    if (argument.kind < array_kind || argument.kind > real_kind)
        throw Error(TRIFID_ERROR_ARGUMENT, "an argument is not set; make it with trifid_array_argument, "
                                           "trifid_integer_argument or trifid_real_argument");
    Value value = argument.kind == array_kind     ? Value(required(argument.array, "an argument's array").array)
                  : argument.kind == integer_kind ? Value(argument.integer)
                                                  : Value(argument.real);
    if (argument.name != nullptr) value.name = argument.name;
    return value;
}

trifid_argument trifid_array_argument(const char *name, const trifid_array *array)
{
    return {name, array_kind, array, 0, 0, 0};
}

trifid_argument trifid_integer_argument(const char *name, int64_t value)
{
    return {name, integer_kind, nullptr, value, 0, 0};
}

trifid_argument trifid_real_argument(const char *name, double value)
{
    return {name, real_kind, nullptr, 0, value, 0};
}

trifid_status trifid_array_slice(const trifid_array *array, int axis, int64_t start, int64_t stop, int64_t step,
                                 trifid_array **view, trifid_error *error)
{
    return derive(array, view, error, [&](const Array &of) { return sliced(of, axis, start, stop, step); });
}

trifid_status trifid_array_transpose(const trifid_array *array, const int *order, trifid_array **view,
                                     trifid_error *error)
{
    return derive(array, view, error, [&](const Array &of) {
        std::vector<int> reversed(of.shape().size());
        std::iota(reversed.rbegin(), reversed.rend(), 0);
        return transposed(of, {order != nullptr ? order : reversed.data(), reversed.size()});
    });
}

trifid_status trifid_array_reshape(const trifid_array *array, int rank, const int64_t *shape, trifid_array **view,
                                   trifid_error *error)
{
    return derive(array, view, error,
                  [&](const Array &of) { return reshaped(of, read_shape(rank, shape, "the view")); });
}

trifid_status trifid_array_part(const trifid_array *array, int imaginary, trifid_array **view, trifid_error *error)
{
    return derive(array, view, error, [&](const Array &of) { return part_of(of, imaginary != 0 ? 1 : 0); });
}

trifid_status trifid_array_convert(const trifid_array *array, trifid_type type, trifid_array **result,
                                   trifid_error *error)
{
    return derive(array, result, error, [&](const Array &of) {
        return converted(of, read_type(type) != TRIFID_TYPE_AUTO ? type : of.type());
    });
}

trifid_status trifid_array_assign(trifid_array *array, trifid_argument from, trifid_error *error)
{
    return guarded(error, [&](Warnings &) { assign(required(array, "array").array, read_argument(from)); });
}

trifid_status trifid_array_to_device(const trifid_array *array, trifid_device *device, trifid_array **result,
                                     trifid_error *error)
{
    return derive(array, result, error, [&](const Array &of) {
        Array copy(device_or_host(device), of.type(), of.shape());
        if (copy.view().data != nullptr)
            of.download(copy.view());
        else
            copy.upload((of.view().data != nullptr ? of : of.on_host()).view());
        return copy;
    });
}

trifid_status trifid_array_combine(trifid_operation operation, trifid_argument a, trifid_argument b, trifid_array *into,
                                   trifid_array **result, trifid_error *error)
{
    return deliver(into, result, error, [&](const Array *out) {
        check_enum(operation, TRIFID_OPERATION_MAXIMUM, "trifid_operation");
        return combined(operation, read_argument(a), read_argument(b), out);
    });
}

void trifid_reduce_options_init(trifid_reduce_options *options, size_t size)
{
    initialise(options, size, {});
}

trifid_status trifid_array_reduce(const trifid_array *array, trifid_statistic statistic,
                                  const trifid_reduce_options *options, trifid_array **result, trifid_error *error)
{
    return derive(array, result, error, [&](const Array &of) {
        check_enum(statistic, TRIFID_STATISTIC_STD, "trifid_statistic");
        const trifid_reduce_options how = read_sized_or(options, {}, TRIFID_END_OF(trifid_reduce_options, ddof));
        const std::vector<bool> axes = marked_axes(of, how);
        Array found = reduced(of, axes, {statistic, how.skip_nan != 0, how.ddof});
        Shape kept = of.shape();
        for (std::size_t axis = 0; axis < axes.size(); axis++)
            if (axes[axis]) kept[axis] = 1;
        return how.keep_axes != 0 ? reshaped(found, kept) : found;
    });
}

trifid_status trifid_array_fft(const trifid_array *array, trifid_fft_kind kind, int axis_count, int64_t length,
                               trifid_array **result, trifid_error *error)
{
    return derive(array, result, error, [&](const Array &of) {
        check_enum(kind, TRIFID_FFT_REAL_INVERSE, "trifid_fft_kind");
        return transformed(of, kind, axis_count, length);
    });
}

trifid_status trifid_array_repeat(const trifid_array *array, const int64_t *inner, const int64_t *outer,
                                  trifid_array **result, trifid_error *error)
{
    return derive(array, result, error,
                  [&](const Array &of) { return repeated(of, counts_for(of, inner), counts_for(of, outer)); });
}

trifid_status trifid_array_repeat_gradient(const trifid_array *gradient, const int64_t *inner, const int64_t *outer,
                                           trifid_array **result, trifid_error *error)
{
    return derive(gradient, result, error,
                  [&](const Array &of) { return repeat_gradient(of, counts_for(of, inner), counts_for(of, outer)); });
}

void trifid_cosmology_options_init(trifid_cosmology_options *options, size_t size)
{
    initialise(options, size, planck_2018);
}

trifid_status trifid_cosmology_create(const trifid_cosmology_options *options, trifid_cosmology **cosmology,
                                      trifid_error *error)
{
    return create(cosmology, error, [&](Warnings &) {
        return std::make_unique<trifid_cosmology>(
            read_sized_or(options, planck_2018, TRIFID_END_OF(trifid_cosmology_options, omega_radiation)));
    });
}

void trifid_cosmology_destroy(trifid_cosmology *cosmology)
{
    destroy(cosmology);
}

trifid_status trifid_cosmology_evaluate(const trifid_cosmology *cosmology, trifid_cosmic_quantity quantity,
                                        const trifid_array *redshifts, trifid_array *into, trifid_array **result,
                                        trifid_error *error)
{
    return deliver(into, result, error, [&](const Array *out) {
        check_enum(quantity, TRIFID_COSMIC_AGE_GYR, "trifid_cosmic_quantity");
        return required(cosmology, "cosmology").evaluate(quantity, required(redshifts, "redshifts").array, out);
    });
}
