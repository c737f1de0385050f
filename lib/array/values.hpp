// The arrays and numbers that an operation is given: their names, common shape and device, and where the result goes.
#pragma once

#include <optional>

#include "array/walk.hpp"

namespace trifid {

struct Value {
    Value(Array of) : array(std::move(of)) {}
    Value(double number) : real(number) {}
    Value(std::int64_t number) : integer(number), real(static_cast<double>(number)) {}

    /// A number takes the type given.
    [[nodiscard]] Operand operand(const Shape &shape, trifid_type number_type) const;

    std::optional<Array> array;
    std::optional<std::int64_t> integer;
    double real = 0;
    std::string name; ///< if it was given by name
};

/// One value for each of `names`, in their order. `owner` is such as "kernel julia".
std::vector<Value> in_order(std::span<const Value> given, std::span<const std::string> names, const std::string &owner);

/// Throws unless a kernel on `device` can use the array. `name` is such as "argument x".
void check_device(const Array &array, const Device &device, const std::string &name);
/// Throws unless `type`, which is an integer's, holds `number`.
void check_fits(std::int64_t number, trifid_type type, const std::string &name);

/// The shape that NumPy would broadcast the arrays to. Throws unless there is one, and they share a device.
Shape common_shape(std::span<const Value> values);
const Array &first_array(std::span<const Value> values);

/// Whether writing `to` could change an element of `from` that is yet to be read.
bool clobbers(const Array &to, const Array &from);

/// Calls `compute` with an array of this type and the values' shape, and returns that. It is `into`, if there is one.
Array produce(std::span<const Value> values, trifid_type type, const Array *into,
              const std::function<void(const Array &)> &compute);

} // namespace trifid
