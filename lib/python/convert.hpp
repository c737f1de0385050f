// Turns Python's objects into the C API's arguments, and its results into Python's objects, by their C types.
#pragma once

#include "python/call.hpp"

#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "python/structs.hpp"

namespace binding {

template <class Held> struct Kind {
};
template <class Held>
concept IsHandle = requires
{
    Kind<Held>::destroy;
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

template <IsHandle Held> Object wrap(const Held *held, bool is_owned)
{
    if (held == nullptr) return {};
    return wrap_handle(const_cast<Held *>(held), typeid(Held *), is_owned ? Kind<Held>::destroy : nullptr);
}

template <class Value> void read(Value &to, const Object &from, Call &call);

inline const char *read_text(const Object &from, Call &call)
{
    const Object bytes =
        PyBytes_Check(from.get()) ? from : Object::take(PyImport_ImportModule("os")).attribute("fsencode")(from);
    char *first = nullptr;
    checked(PyBytes_AsStringAndSize(bytes.get(), &first, nullptr)); // fails on a zero byte
    call.keep(bytes);
    return first;
}

/// From the tuple that trifid._convert.view makes: an address, a type, whether swapped, a shape, strides, and an owner.
inline void read_view(trifid_view &to, const Object &from, Call &call)
{
    trifid_view_init(&to, sizeof to, nullptr, TRIFID_TYPE_AUTO, 0, nullptr);
    to.data = PyLong_AsVoidPtr(from[0].get());
    read(to.type, from[1], call);
    if (from[2].is_true())
        to.byte_order = std::endian::native == std::endian::big ? TRIFID_BYTE_ORDER_LITTLE : TRIFID_BYTE_ORDER_BIG;
    to.rank = static_cast<int>(from[3].size());
    if (to.rank > TRIFID_MAX_RANK) return; // which the library refuses
    read(to.shape, from[3], call);
    read(to.strides, from[4], call);
}

/// From a name and a value.
inline void read_argument(trifid_argument &to, const Object &from, Call &call)
{
    const char *name = nullptr;
    read(name, from[0], call);
    const Object value = from[1];
    if (is_handle(value)) {
        to = trifid_array_argument(name, nullptr);
        read(to.array, value, call);
    } else if (PyLong_Check(value.get())) {
        to = trifid_integer_argument(name, 0);
        read(to.integer, value, call);
    } else {
        to = trifid_real_argument(name, 0);
        read(to.real, value, call);
    }
}

template <class Struct> void read_struct(Struct &to, const Object &from, Call &call)
{
    if constexpr (requires { initialise(to); }) initialise(to);
    if constexpr (requires { to.progress; }) to.progress = Call::report;
    std::size_t found = 0;
    members(to, [&](const char *name, auto &member) {
        if (PyObject *value = PyDict_GetItemString(from.get(), name)) {
            found++;
            if (value != Py_None) read(member, Object::borrow(value), call);
        }
    });
    if (found != from.size()) raise(PyExc_KeyError, "a struct is given a member that it does not have");
}

/// Numbers come in place from a contiguous array of their type. Anything else is copied from a list, or is one element.
template <class Element> Element *read_elements(const Object &from, Call &call)
{
    if constexpr (std::is_arithmetic_v<Element>) {
        if (Py_buffer buffer; PyObject_CheckBuffer(from.get()) != 0) {
            checked(PyObject_GetBuffer(from.get(), &buffer, PyBUF_C_CONTIGUOUS));
            void *first = buffer.itemsize == sizeof(Element) ? buffer.buf : nullptr;
            PyBuffer_Release(&buffer);
            return static_cast<Element *>(first);
        }
    }
    const bool is_list = PyList_Check(from.get());
    const std::size_t count = is_list ? from.size() : 1;
    Element *elements = call.room<Element>(count);
    for (std::size_t k = 0; k < count; k++) read(elements[k], is_list ? from[k] : from, call);
    return elements;
}

template <class Integer> Integer read_integer(const Object &from)
{
    const long long value = PyLong_AsLongLong(from.get());
    if (value == -1 && PyErr_Occurred() != nullptr) throw PythonError();
    if (!std::in_range<Integer>(value)) raise(PyExc_ValueError, std::to_string(value) + " is out of range");
    return static_cast<Integer>(value);
}

template <class Value> void read(Value &to, const Object &from, Call &call)
{
    using Target = std::remove_const_t<std::remove_pointer_t<Value>>;
    if constexpr (std::is_pointer_v<Value>) {
        if (from.is_none()) {
            to = nullptr;
        } else if constexpr (std::is_same_v<Target, char>) {
            to = read_text(from, call);
        } else if constexpr (IsHandle<Target>) {
            Handle &handle = handle_of(from);
            if (handle.type != typeid(Target *))
                raise(PyExc_TypeError, "an argument is the wrong kind of Trifid object");
            if (Kind<Target>::serves_one_thread) call.claim(handle);
            to = static_cast<Value>(handle.pointer);
        } else {
            to = read_elements<Target>(from, call);
        }
    } else if constexpr (std::is_array_v<Value>) {
        if (from.size() > std::extent_v<Value>) raise(PyExc_ValueError, "a sequence has too many elements");
        for (std::size_t k = 0; k < from.size(); k++) read(to[k], from[k], call);
    } else if constexpr (std::is_floating_point_v<Value>) {
        to = PyFloat_AsDouble(from.get());
        if (to == -1 && PyErr_Occurred() != nullptr) throw PythonError();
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
template <class Value> Object python_of(const Value &from)
{
    using Target = std::remove_const_t<std::remove_pointer_t<Value>>;
    if constexpr (std::is_same_v<Value, const char *>) {
        return text_of(from);
    } else if constexpr (std::is_array_v<Value>) {
        const Object elements = new_list();
        for (const auto &element : from) elements.append(number_of(element));
        return Object::take(PyList_AsTuple(elements.get()));
    } else if constexpr (std::is_enum_v<Value>) {
        return number_of(static_cast<int>(from));
    } else if constexpr (std::is_arithmetic_v<Value>) {
        return number_of(from);
    } else if constexpr (IsHandle<Target>) {
        return wrap(from, false);
    } else if constexpr (!std::is_class_v<Target>) {
        return number_of(reinterpret_cast<std::uintptr_t>(from));
    } else {
        if (from == nullptr) return {};
        Object made = Object::take(PyDict_New());
        members(const_cast<Target &>(*from),
                [&](const char *name, auto &member) { made.set(name, python_of(member)); });
        if constexpr (std::is_same_v<Target, trifid_report>) {
            const Object stages = Object::take(PyDict_New());
            for (std::size_t k = 0; const trifid_stage *stage = trifid_report_stage(from, k); k++)
                stages.set(stage->name, number_of(stage->seconds));
            made.set("stages", stages);
        }
        return made;
    }
}

} // namespace binding
