// The arrays and numbers that an operation is given: their names, common shape and device, and where the result goes.
#include "array/values.hpp"

#include "array/arithmetic.hpp"
#include "runtime/text.hpp"

namespace trifid {

Operand Value::operand(const Shape &shape, trifid_type number_type) const
{
    if (array) return {*array, shape};
    return integer ? Operand(*integer, number_type, shape) : Operand(real, number_type, shape);
}

std::vector<Value> in_order(std::span<const Value> given, std::span<const std::string> names, const std::string &owner)
{
    const auto refuse = [&](const std::string &problem) {
        return Error(TRIFID_ERROR_ARGUMENT, text(owner, " ", problem, "; give it ", joined(names, ", ")));
    };
    if (given.size() > names.size()) throw refuse(text("takes ", names.size(), " arguments, not ", given.size()));
    std::vector<const Value *> slots(names.size());
    for (std::size_t at = 0; at < given.size(); at++) {
        const std::string &name = given[at].name;
        const std::size_t slot = name.empty() ? at : std::ranges::find(names, name) - names.begin();
        if (slot == names.size()) throw refuse(text("has no argument '", printable(name), "'"));
        if (slots[slot] != nullptr) throw refuse(text("is given ", names[slot], " twice"));
        slots[slot] = &given[at];
    }
    std::vector<Value> ordered;
    for (std::size_t slot = 0; slot < names.size(); slot++) {
        if (slots[slot] == nullptr) throw refuse(text("is not given ", names[slot]));
        ordered.emplace_back(*slots[slot]).name = names[slot];
    }
    return ordered;
}

void check_device(const Array &array, const Device &device, const std::string &name)
{
    if (array.device().shares_memory_with(device)) return;
    throw Error(TRIFID_ERROR_ARGUMENT, array.device().id() == device.id()
                                           ? text(name, " is on another opening of ", device.id(),
                                                  "; open a device once, and use that handle for all")
                                           : text(name, " is on ", array.device().id(), ", and the work is on ",
                                                  device.id(), "; move it there with trifid_array_to_device"));
}

void check_fits(std::int64_t number, trifid_type type, const std::string &name)
{
    const int bits = 8 * static_cast<int>(element_bytes(type)) - (is_unsigned(type) ? 0 : 1);
    const std::int64_t excess = number >> std::min(bits, 63);
    if (excess != 0 && (excess != -1 || is_unsigned(type)))
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text(name, " is ", number, ", which does not fit in ", type_name(type), "; use a wider type"));
}

const Array &first_array(std::span<const Value> values)
{
    for (const Value &value : values)
        if (value.array) return *value.array;
    throw Error(TRIFID_ERROR_ARGUMENT, "every argument is a number; give at least one array");
}

Shape common_shape(std::span<const Value> values)
{
    const Array &first = first_array(values);
    Shape shape = first.shape();
    for (const Value &value : values) {
        if (!value.array) continue;
        const std::string name = value.name.empty() ? "an array" : value.name;
        check_device(*value.array, first.device(), name);
        const Shape &own = value.array->shape(), before = shape;
        if (own.size() > shape.size()) shape.insert(shape.begin(), own.size() - shape.size(), 1);
        for (std::size_t back = 1; back <= own.size(); back++) {
            std::int64_t &length = shape.end()[-back];
            if (length == 1) length = own.end()[-back];
            if (own.end()[-back] != 1 && own.end()[-back] != length)
                throw Error(TRIFID_ERROR_ARGUMENT,
                            text(name, " has shape ", tuple_text(own), ", which does not broadcast with ",
                                 tuple_text(before), "; counting from the last axis, lengths must be equal or 1"));
        }
    }
    check_shape(shape, "the result");
    return shape;
}

bool clobbers(const Array &to, const Array &from)
{
    return to.shares_memory_with(from) &&
           (to.address() != from.address() || to.offset() != from.offset() || to.type() != from.type() ||
            to.shape() != from.shape() || to.view().strides != from.view().strides);
}

Array produce(std::span<const Value> values, trifid_type type, const Array *into,
              const std::function<void(const Array &)> &compute)
{
    const Shape shape = common_shape(values);
    const Array &first = first_array(values);
    if (into != nullptr) {
        check_device(*into, first.device(), "the output");
        if (into->shape() != shape || into->type() != type)
            throw Error(TRIFID_ERROR_ARGUMENT,
                        text("the output is ", type_name(into->type()), " ", tuple_text(into->shape()), "; it must be ",
                             type_name(type), " ", tuple_text(shape)));
    }
    const bool direct = into != nullptr && std::ranges::none_of(values, [&](const Value &value) {
                            return value.array && clobbers(*into, *value.array);
                        });
    Array result = direct ? *into : Array(first.shared_device(), type, shape);
    compute(result);
    if (into == nullptr || direct) return result;
    assign(*into, result);
    return *into;
}

} // namespace trifid
