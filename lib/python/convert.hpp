// Turns Python's objects into the C API's arguments, and its results into Python's objects, by their C types.
#pragma once

#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "python/call.hpp"
#include "python/structs.hpp"

namespace binding {

template <class Object> struct Kind {
};
template <class Object>
concept IsHandle = requires
{
    Kind<Object>::destroy;
};

#define HANDLE(name, one_thread) \
    template <> struct Kind<trifid_##name> { \
        static void destroy(void *object) { trifid_##name##_destroy(static_cast<trifid_##name *>(object)); } \
        static constexpr bool serves_one_thread = one_thread; \
    }
HANDLE(array, false);
HANDLE(comparison, false);
HANDLE(cosmology, false);
HANDLE(device, false);
HANDLE(device_list, false);
HANDLE(fit, false);
HANDLE(kernel, false);
HANDLE(lines, false);
HANDLE(product, false);
HANDLE(request, false);
HANDLE(spectrum, false);
HANDLE(table, false);
HANDLE(convolve_plan, true);
HANDLE(fits, true);
HANDLE(formula, true);
HANDLE(packer, true);
HANDLE(request_plan, true);

template <IsHandle Object> nb::object wrap(const Object *object, bool is_owned)
{
    if (object == nullptr) return nb::none();
    return nb::cast(
        new Handle(const_cast<Object *>(object), typeid(Object *), is_owned ? Kind<Object>::destroy : nullptr),
        nb::rv_policy::take_ownership);
}

template <class Value> void read(Value &to, nb::handle from, Call &call);

inline const char *read_text(nb::handle from, Call &call)
{
    const nb::object bytes =
        nb::isinstance<nb::bytes>(from) ? nb::borrow(from) : nb::module_::import_("os").attr("fsencode")(from);
    char *first = nullptr;
    if (PyBytes_AsStringAndSize(bytes.ptr(), &first, nullptr) != 0) throw nb::python_error(); // as for a zero byte
    call.keep(bytes);
    return first;
}

/// From the tuple that trifid._convert.view makes: an address, a type, whether swapped, a shape, strides, and an owner.
inline void read_view(trifid_view &to, nb::handle from, Call &call)
{
    trifid_view_init(&to, sizeof to, nullptr, TRIFID_TYPE_AUTO, 0, nullptr);
    to.data = PyLong_AsVoidPtr(nb::object(from[0]).ptr());
    read(to.type, from[1], call);
    if (nb::cast<bool>(from[2]))
        to.byte_order = std::endian::native == std::endian::big ? TRIFID_BYTE_ORDER_LITTLE : TRIFID_BYTE_ORDER_BIG;
    to.rank = static_cast<int>(nb::len(nb::object(from[3])));
    if (to.rank > TRIFID_MAX_RANK) return; // which the library refuses
    read(to.shape, from[3], call);
    read(to.strides, from[4], call);
}

/// From a name and a value.
inline void read_argument(trifid_argument &to, nb::handle from, Call &call)
{
    const char *name = nullptr;
    read(name, from[0], call);
    const nb::object value = from[1];
    if (nb::isinstance<Handle>(value)) {
        to = trifid_array_argument(name, nullptr);
        read(to.array, value, call);
    } else if (nb::isinstance<nb::int_>(value)) {
        to = trifid_integer_argument(name, 0);
        read(to.integer, value, call);
    } else {
        to = trifid_real_argument(name, 0);
        read(to.real, value, call);
    }
}

template <class Struct> void read_struct(Struct &to, nb::handle from, Call &call)
{
    if constexpr (requires { initialise(to); }) initialise(to);
    if constexpr (requires { to.progress; }) to.progress = Call::report;
    std::size_t found = 0;
    members(to, [&](const char *name, auto &member) {
        if (const nb::handle value = PyDict_GetItemString(from.ptr(), name); value.is_valid()) {
            found++;
            if (!value.is_none()) read(member, value, call);
        }
    });
    if (found != nb::len(from)) throw nb::key_error("a struct is given a member that it does not have");
}

/// Numbers come in place from a contiguous array of their type. Anything else is copied from a list, or is one element.
template <class Element> Element *read_elements(nb::handle from, Call &call)
{
    if constexpr (std::is_arithmetic_v<Element>) {
        if (Py_buffer buffer; PyObject_CheckBuffer(from.ptr()) != 0) {
            if (PyObject_GetBuffer(from.ptr(), &buffer, PyBUF_C_CONTIGUOUS) != 0) throw nb::python_error();
            void *first = buffer.itemsize == sizeof(Element) ? buffer.buf : nullptr;
            PyBuffer_Release(&buffer);
            return static_cast<Element *>(first);
        }
    }
    const bool is_list = nb::isinstance<nb::list>(from);
    const std::size_t count = is_list ? nb::len(from) : 1;
    Element *elements = call.room<Element>(count);
    for (std::size_t k = 0; k < count; k++) read(elements[k], is_list ? from[k] : nb::borrow(from), call);
    return elements;
}

template <class Integer> Integer read_integer(nb::handle from)
{
    const long long value = PyLong_AsLongLong(from.ptr());
    if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
    if (!std::in_range<Integer>(value)) throw nb::value_error((std::to_string(value) + " is out of range").c_str());
    return static_cast<Integer>(value);
}

template <class Value> void read(Value &to, nb::handle from, Call &call)
{
    using Target = std::remove_const_t<std::remove_pointer_t<Value>>;
    if constexpr (std::is_pointer_v<Value>) {
        if (from.is_none()) {
            to = nullptr;
        } else if constexpr (std::is_same_v<Target, char>) {
            to = read_text(from, call);
        } else if constexpr (IsHandle<Target>) {
            auto &handle = nb::cast<Handle &>(from);
            if (handle.type != typeid(Target *)) throw nb::type_error("an argument is the wrong kind of Trifid object");
            if (Kind<Target>::serves_one_thread) call.claim(handle);
            to = static_cast<Value>(handle.pointer);
        } else {
            to = read_elements<Target>(from, call);
        }
    } else if constexpr (std::is_array_v<Value>) {
        if (nb::len(from) > std::extent_v<Value>) throw nb::value_error("a sequence has too many elements");
        for (std::size_t k = 0; k < nb::len(from); k++) read(to[k], from[k], call);
    } else if constexpr (std::is_floating_point_v<Value>) {
        to = PyFloat_AsDouble(from.ptr());
        if (to == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
    } else if constexpr (std::is_enum_v<Value>) {
        to = static_cast<Value>(read_integer<unsigned>(from));
    } else if constexpr (std::is_integral_v<Value>) {
        to = read_integer<Value>(from);
    } else if constexpr (std::is_same_v<Value, trifid_view>) {
        read_view(to, from, call);
    } else if constexpr (std::is_same_v<Value, trifid_argument>) {
        read_argument(to, from, call);
    } else {
        read_struct(to, from, call);
    }
}

/// A pointer to numbers becomes its address, and a handle does not own its object.
template <class Value> nb::object python_of(const Value &from)
{
    using Target = std::remove_const_t<std::remove_pointer_t<Value>>;
    if constexpr (std::is_same_v<Value, const char *>) {
        return text_of(from);
    } else if constexpr (std::is_array_v<Value>) {
        nb::list elements;
        for (const auto &element : from) elements.append(element);
        return nb::tuple(elements);
    } else if constexpr (std::is_enum_v<Value>) {
        return nb::int_(static_cast<int>(from));
    } else if constexpr (std::is_arithmetic_v<Value>) {
        return nb::cast(from);
    } else if constexpr (IsHandle<Target>) {
        return wrap(from, false);
    } else if constexpr (!std::is_class_v<Target>) {
        return nb::int_(reinterpret_cast<std::uintptr_t>(from));
    } else {
        if (from == nullptr) return nb::none();
        nb::dict made;
        members(const_cast<Target &>(*from), [&](const char *name, auto &member) { made[name] = python_of(member); });
        if constexpr (std::is_same_v<Target, trifid_report>) {
            nb::dict stages;
            for (std::size_t k = 0; const trifid_stage *stage = trifid_report_stage(from, k); k++)
                stages[stage->name] = stage->seconds;
            made["stages"] = stages;
        }
        return made;
    }
}

} // namespace binding
