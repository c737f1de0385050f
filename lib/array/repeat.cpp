// Repeats an array's elements and the array itself, and sums a gradient back over the copies.
#include "array/repeat.hpp"

#include <cmath>

#include "array/arithmetic.hpp"
#include "array/reduce.hpp"
#include "array/slices.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

/// Each axis of the repeated array is three: the outer copy, the element, and the inner copy.
Shape split_axes(const Shape &outer, const Shape &shape, const Shape &inner)
{
    Shape split;
    for (std::size_t axis = 0; axis < shape.size(); axis++)
        split.insert(split.end(), {outer[axis], shape[axis], inner[axis]});
    return split;
}

void check_counts(const Shape &inner, const Shape &outer, const Shape &shape)
{
    double count = 1;
    for (const std::int64_t length : split_axes(outer, shape, inner))
        count *= length > 0 ? static_cast<double>(length) : HUGE_VAL;
    if (count > 0x1p48)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("the inner counts are ", tuple_text(inner), " and the outer ", tuple_text(outer),
                         "; each must be at least 1, and the result at most 2^48 elements"));
}

} // namespace

Array repeated(const Array &array, const Shape &inner, const Shape &outer)
{
    check_counts(inner, outer, array.shape());
    Shape shape = array.shape();
    const Shape ones(shape.size(), 1);
    for (std::size_t axis = 0; axis < shape.size(); axis++) shape[axis] *= inner[axis] * outer[axis];
    Array result(array.shared_device(), array.type(), shape);
    assign(reshaped(result, split_axes(outer, array.shape(), inner)),
           reshaped(array, split_axes(ones, array.shape(), ones)));
    return result;
}

Array repeat_gradient(const Array &gradient, const Shape &inner, const Shape &outer)
{
    Shape shape = gradient.shape();
    check_counts(inner, outer, Shape(shape.size(), 1));
    std::vector<bool> copies;
    for (std::size_t axis = 0; axis < shape.size(); axis++) {
        const std::int64_t count = inner[axis] * outer[axis];
        if (shape[axis] % count != 0)
            throw Error(TRIFID_ERROR_ARGUMENT,
                        text("axis ", axis, " of the gradient has length ", shape[axis],
                             ", which is no multiple of its ", count, " copies; give it the repeated array's shape"));
        shape[axis] /= count;
        copies.insert(copies.end(), {true, false, true});
    }
    return reduced(reshaped(gradient, split_axes(outer, shape, inner)), copies, {});
}

} // namespace trifid
