// Views of an array, which share its elements.
#include "array/slices.hpp"

#include <numeric>

#include "runtime/text.hpp"

namespace trifid {

int axis_of(const Array &array, int axis)
{
    if (axis < -array.rank() || axis >= array.rank())
        throw Error(TRIFID_ERROR_ARGUMENT, text("an array of shape ", tuple_text(array.shape()), " has no axis ", axis,
                                                "; count from 0, or back from -1"));
    return axis < 0 ? axis + array.rank() : axis;
}

Array sliced(const Array &array, int axis, std::int64_t start, std::int64_t stop, std::int64_t step)
{
    axis = axis_of(array, axis);
    if (step == 0) throw Error(TRIFID_ERROR_ARGUMENT, "a slice's step is 0; use 1 for every element");
    const std::int64_t length = array.shape()[axis], before = step < 0 ? -1 : 0;
    const auto place = [&](std::int64_t at) { return std::clamp(at < 0 ? at + length : at, before, length + before); };
    const std::int64_t stride = std::clamp(step, -length, length),
                       reach = (place(stop) - place(start)) * (step < 0 ? -1 : 1);
    if (reach <= 0)
        throw Error(TRIFID_ERROR_ARGUMENT, text("the slice ", start, ":", stop, ":", step, " of an axis of length ",
                                                length, " is empty; an array has at least one element"));
    View layout = array.view();
    const std::int64_t shift = place(start) * layout.strides[axis];
    layout.shape[axis] = divide_up(reach, std::abs(stride));
    if (layout.shape[axis] > 1) layout.strides[axis] *= stride;
    return array.viewed_as(std::move(layout), shift);
}

std::vector<bool> mark_axes(const Array &array, std::span<const int> axes)
{
    std::vector<bool> marked(array.shape().size());
    for (const int given : axes) {
        const int axis = axis_of(array, given);
        if (marked[axis])
            throw Error(TRIFID_ERROR_ARGUMENT, text("axis ", axis, " is named twice; name each axis once"));
        marked[axis] = true;
    }
    return marked;
}

Array transposed(const Array &array, std::span<const int> order)
{
    View layout = array.view();
    mark_axes(array, order);
    for (std::size_t to = 0; to < order.size(); to++) {
        const int from = axis_of(array, order[to]);
        layout.shape[to] = array.shape()[from];
        layout.strides[to] = array.view().strides[from];
    }
    return array.viewed_as(std::move(layout));
}

Array with_axes_swapped(const Array &array, int one, int other)
{
    std::vector<int> order(array.shape().size());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[axis_of(array, one)], order[axis_of(array, other)]);
    return transposed(array, order);
}

Array reshaped(const Array &array, const Shape &shape)
{
    const auto refusal = [&](const char *reason) {
        return Error(TRIFID_ERROR_ARGUMENT, text("an array of shape ", tuple_text(array.shape()),
                                                 " cannot be viewed as ", tuple_text(shape), reason));
    };
    if (element_count(shape) != element_count(array.shape())) throw refusal("; keep the number of elements the same");
    // Each new axis, from the last, is cut from a run of old ones whose elements are evenly spaced.
    View layout = dense_view(nullptr, array.type(), shape);
    std::size_t old = array.shape().size();
    std::int64_t left = 1, stride = layout.strides.back();
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis], left /= shape[axis]) {
        while (left % shape[axis] != 0) {
            if (array.shape()[--old] == 1) continue;
            if (left == 1) stride = array.view().strides[old];
            if (array.view().strides[old] != stride * left)
                throw refusal(", since its elements are not evenly spaced; copy it first with trifid_array_convert");
            left *= array.shape()[old];
        }
        layout.strides[axis] = stride;
    }
    return array.viewed_as(std::move(layout));
}

Array part_of(const Array &array, int part)
{
    if (!is_complex(array.type()))
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("an array of ", type_name(array.type()), " has no real and imaginary parts; use it as it is"));
    View layout = array.view();
    layout.type = real_type_for(array.type());
    return array.viewed_as(layout, part * static_cast<std::int64_t>(element_bytes(layout.type)));
}

Array parts_of(const Array &array)
{
    return array.viewed_as(parts_of(array.view()));
}

} // namespace trifid
