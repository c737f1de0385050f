// Python's objects, errors and GIL as C++ values. Only the stable ABI is used, so one build serves every later Python.
#pragma once

#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include <string>
#include <type_traits>
#include <utility>

namespace binding {

/// A reference, by default to None.
class Object {
public:
    Object() : Object(Py_NewRef(Py_None)) {}
    Object(const Object &other) : Object(Py_XNewRef(other.object_)) {}
    Object(Object &&other) noexcept : Object(other.release()) {}
    Object &operator=(Object other) noexcept
    {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Object() { Py_XDECREF(object_); }

    /// Takes the new reference that one of Python's functions returned, or throws that function's error.
    static Object take(PyObject *made);
    static Object borrow(PyObject *lent) { return take(Py_XNewRef(lent)); }

    PyObject *get() const { return object_; }
    PyObject *release() { return std::exchange(object_, nullptr); }

    bool is_none() const { return object_ == Py_None; }
    bool is_true() const;
    std::size_t size() const;
    Object operator[](std::size_t index) const
    {
        return take(PySequence_GetItem(object_, static_cast<Py_ssize_t>(index)));
    }
    Object attribute(const char *name) const { return take(PyObject_GetAttrString(object_, name)); }
    template <class... Argument> Object operator()(const Argument &...arguments) const
    {
        return take(PyObject_CallFunctionObjArgs(object_, arguments.get()..., nullptr));
    }
    void append(const Object &element) const;
    void set(const char *key, const Object &value) const;

private:
    explicit Object(PyObject *owned) : object_(owned) {}
    PyObject *object_;
};

/// Holds the exception that Python had pending, so that Python may run again before it is raised.
class PythonError {
public:
    PythonError()
    {
        PyObject *type = nullptr, *value = nullptr, *traceback = nullptr;
        PyErr_Fetch(&type, &value, &traceback);
        PyErr_NormalizeException(&type, &value, &traceback);
        if (traceback != nullptr) PyException_SetTraceback(value, traceback);
        if (value != nullptr) value_ = Object::take(value);
        Py_XDECREF(type);
        Py_XDECREF(traceback);
    }
    void restore() const
    {
        PyErr_Restore(PyObject_Type(value_.get()), Py_NewRef(value_.get()), PyException_GetTraceback(value_.get()));
    }

private:
    Object value_;
};

[[noreturn]] inline void raise(PyObject *type, const std::string &message)
{
    PyErr_SetString(type, message.c_str());
    throw PythonError();
}

/// For Python's functions that fail with a negative number.
template <class Integer> Integer checked(Integer result)
{
    if (result < 0) throw PythonError();
    return result;
}

inline Object Object::take(PyObject *made)
{
    if (made == nullptr) throw PythonError();
    return Object(made);
}

inline bool Object::is_true() const
{
    return checked(PyObject_IsTrue(object_)) != 0;
}

inline std::size_t Object::size() const
{
    return static_cast<std::size_t>(checked(PyObject_Size(object_)));
}

inline void Object::append(const Object &element) const
{
    checked(PyList_Append(object_, element.get()));
}

inline void Object::set(const char *key, const Object &value) const
{
    checked(PyDict_SetItemString(object_, key, value.get()));
}

inline Object new_list()
{
    return Object::take(PyList_New(0));
}

template <class... Element> Object tuple_of(const Element &...elements)
{
    return Object::take(PyTuple_Pack(sizeof...(Element), elements.get()...));
}

template <class Number> Object number_of(Number value)
{
    if constexpr (std::is_same_v<Number, bool>)
        return Object::take(PyBool_FromLong(value));
    else if constexpr (std::is_floating_point_v<Number>)
        return Object::take(PyFloat_FromDouble(value));
    else if constexpr (std::is_signed_v<Number>)
        return Object::take(PyLong_FromLongLong(value));
    else
        return Object::take(PyLong_FromUnsignedLongLong(value));
}

/// Lets other threads run Python while it lives.
class WithoutGil {
public:
    WithoutGil() = default;
    WithoutGil(const WithoutGil &) = delete;
    WithoutGil &operator=(const WithoutGil &) = delete;
    ~WithoutGil() { PyEval_RestoreThread(state_); }

private:
    PyThreadState *state_ = PyEval_SaveThread();
};

class WithGil {
public:
    WithGil() = default;
    WithGil(const WithGil &) = delete;
    WithGil &operator=(const WithGil &) = delete;
    ~WithGil() { PyGILState_Release(state_); }

private:
    PyGILState_STATE state_ = PyGILState_Ensure();
};

} // namespace binding
