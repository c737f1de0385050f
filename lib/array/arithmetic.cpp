// Copies, conversions and arithmetic with broadcasting, by the built-in kernels.
#include "array/arithmetic.hpp"

#include "array/slices.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

using Op = Float32;
static_assert(int{Op::OP_ADD} == TRIFID_OPERATION_ADD && int{Op::OP_MAXIMUM} == TRIFID_OPERATION_MAXIMUM);

trifid_type promoted(trifid_type a, trifid_type b)
{
    if (!is_integer(a) || !is_integer(b)) {
        const trifid_type real = std::max(real_type_for(a), real_type_for(b));
        return is_complex(a) || is_complex(b) ? complex_type_for(real) : real;
    }
    // The integer types are numbered by size, each unsigned one between the signed ones that are as wide and wider.
    const trifid_type wider = std::max(a, b);
    if (is_unsigned(a) == is_unsigned(b) || !is_unsigned(wider)) return wider;
    return wider == TRIFID_TYPE_UINT64 ? TRIFID_TYPE_FLOAT64 : static_cast<trifid_type>(wider + 1);
}

/// A number takes the array's type if it is of the same kind.
trifid_type result_type(int operation, std::span<const Value, 2> values)
{
    trifid_type type = first_array(values).type();
    for (const Value &value : values) {
        if (value.array) type = promoted(type, value.array->type());
        if (!value.array && !value.integer && is_integer(type)) type = TRIFID_TYPE_FLOAT64;
    }
    if (is_integer(type) && operation == Op::OP_DIVIDE) return TRIFID_TYPE_FLOAT64;
    for (const Value &value : values)
        if (value.integer && is_integer(type)) check_fits(*value.integer, type, "the number");
    if (is_complex(type) && operation > Op::OP_DIVIDE) refuse_unordered();
    return type;
}

bool has_parts(const Value &value)
{
    return value.array && is_complex(value.array->type());
}

Value one_part(const Value &value, int part)
{
    return value.array && has_parts(value) ? Value(part_of(*value.array, part)) : part == 0 ? value : Value(0.0);
}

/// With a last axis for the two parts of a complex number. Anything else stands for both.
Value both_parts(const Value &value)
{
    if (!value.array) return value;
    Shape shape = value.array->shape();
    shape.push_back(1);
    return has_parts(value) ? parts_of(*value.array) : reshaped(*value.array, shape);
}

void combine(int operation, const Value &a, const Value &b, const Array &out)
{
    const Shape &shape = out.shape();
    if (is_integer(out.type())) {
        const Operand operands[] = {
            {out, shape}, a.operand(shape, TRIFID_TYPE_INT64), b.operand(shape, TRIFID_TYPE_INT64)};
        Elementwise{Kernel::integer_combine, Precision::float32, operation}.run(out.device(), shape, operands);
        return;
    }
    const trifid_type real = real_type_for(out.type());
    const Precision precision = precision_for(real, out.device());
    const bool adds = operation == Op::OP_ADD || operation == Op::OP_SUBTRACT;
    if (!is_complex(out.type())) {
        const Operand operands[] = {{out, shape}, a.operand(shape, real), b.operand(shape, real)};
        Elementwise{Kernel::array_combine, precision, operation}.run(out.device(), shape, operands);
    } else if (adds && has_parts(a) != has_parts(b)) {
        for (const int part : {0, 1}) combine(operation, one_part(a, part), one_part(b, part), part_of(out, part));
    } else if (adds || !has_parts(b) || (operation == Op::OP_MULTIPLY && !has_parts(a))) {
        combine(operation, both_parts(a), both_parts(b), parts_of(out));
    } else {
        // This kernel reads two parts before it writes two, which it cannot promise to do in place.
        const auto apart = [&](const Value &value) {
            return value.array && value.array->shares_memory_with(out) ? converted(*value.array, value.array->type())
                                                                       : value;
        };
        const Value values[] = {out, apart(a), apart(b)};
        std::vector<Operand> operands;
        for (const Value &value : values)
            for (const int part : {0, 1}) operands.push_back(one_part(value, part).operand(shape, real));
        Elementwise{Kernel::array_complex, precision, operation}.run(out.device(), shape, operands);
    }
}

/// They do not overlap.
void convert(const Array &to, const Value &from)
{
    if (is_complex(to.type())) {
        if (has_parts(from))
            convert(parts_of(to), both_parts(from));
        else
            for (const int part : {0, 1}) convert(part_of(to, part), one_part(from, part));
        return;
    }
    const bool fits_float = to.type() == TRIFID_TYPE_FLOAT32 || !to.device().info().has_float64;
    const trifid_type number_type = from.integer && is_integer(to.type())            ? TRIFID_TYPE_INT64
                                    : fits_float && to.type() != TRIFID_TYPE_FLOAT64 ? TRIFID_TYPE_FLOAT32
                                                                                     : TRIFID_TYPE_FLOAT64;
    const Operand operands[] = {{to, to.shape()}, from.operand(to.shape(), number_type)};
    const trifid_type source = operands[1].type;
    Elementwise copy = {Kernel::array_convert};
    if (source == to.type())
        copy = {Kernel::array_copy, Precision::float32, static_cast<int>(element_bytes(source))};
    else if (is_integer(source) && is_integer(to.type()))
        copy = {Kernel::integer_convert};
    else if (source == TRIFID_TYPE_FLOAT64 || to.type() == TRIFID_TYPE_FLOAT64)
        copy.precision = precision_for(TRIFID_TYPE_FLOAT64, to.device());
    copy.run(to.device(), to.shape(), operands);
}

} // namespace

void assign(const Array &to, const Value &from)
{
    const Value both[] = {to, from};
    if (common_shape(both) != to.shape() && from.array)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("an array of shape ", tuple_text(from.array->shape()), " does not fit in one of shape ",
                         tuple_text(to.shape()), "; slice or reduce it first"));
    if (has_parts(from) && !is_complex(to.type()))
        throw Error(TRIFID_ERROR_ARGUMENT, text("complex values would lose their imaginary parts as ",
                                                type_name(to.type()), "; take one part with trifid_array_part"));
    convert(to, from.array && from.array->shares_memory_with(to) ? Value(converted(*from.array, to.type())) : from);
}

Array converted(const Array &array, trifid_type type)
{
    Array result(array.shared_device(), type, array.shape());
    assign(result, array);
    return result;
}

Array whole(const Array &array)
{
    return array.is_whole() ? array : converted(array, array.type());
}

Array combined(int operation, const Value &a, const Value &b, const Array *into)
{
    const Value values[] = {a, b};
    return produce(values, result_type(operation, values), into,
                   [&](const Array &out) { combine(operation, a, b, out); });
}

void refuse_unordered()
{
    throw Error(TRIFID_ERROR_ARGUMENT, "complex numbers have no order; take their real or imaginary parts first");
}

} // namespace trifid
