// Shares arrays with other libraries, through DLPack's capsules.
#include "python/dlpack.hpp"

#include <cstdint>

#include "python/convert.hpp"

namespace binding {
namespace {

// These three layouts are DLPack's DLTensor, DLManagedTensor and DLManagedTensorVersioned. A taker renames the
// capsule, and then owes a call of the deleter.
struct Tensor {
    void *data;
    std::int32_t device_type, device_number, rank;
    std::uint8_t code, bits;
    std::uint16_t lanes;
    std::int64_t *shape, *strides; ///< without strides, it is in C's order
    std::uint64_t byte_offset;
};

struct Unversioned {
    static constexpr const char *offered = "dltensor", *taken = "used_dltensor";
    Tensor tensor;
    void *context;
    void (*deleter)(Unversioned *);
};

struct Versioned {
    static constexpr const char *offered = "dltensor_versioned", *taken = "used_dltensor_versioned";
    static constexpr std::uint64_t read_only = 1;
    std::uint32_t major = 1, minor = 0;
    void *context;
    void (*deleter)(Versioned *);
    std::uint64_t flags;
    Tensor tensor;
};

/// A capsule's destructor, unless it has been taken.
template <class Managed> void delete_tensor(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, Managed::offered) == 0) return;
    auto *managed = static_cast<Managed *>(PyCapsule_GetPointer(capsule, Managed::offered));
    PyObject *type = nullptr, *value = nullptr, *traceback = nullptr;
    PyErr_Fetch(&type, &value, &traceback); // the deleter may run Python
    if (managed->deleter != nullptr) managed->deleter(managed);
    PyErr_Restore(type, value, traceback);
}

template <class Managed> Object take_tensor(const Object &capsule)
{
    auto *managed = static_cast<Managed *>(PyCapsule_GetPointer(capsule.get(), Managed::offered));
    if (managed == nullptr) throw PythonError();
    bool is_writable = true;
    if constexpr (std::is_same_v<Managed, Versioned>) {
        if (managed->major != 1) raise(PyExc_BufferError, "the array is shared by a later DLPack than version 1");
        is_writable = (managed->flags & Versioned::read_only) == 0;
    }
    const Tensor &tensor = managed->tensor;
    if (tensor.lanes != 1) raise(PyExc_BufferError, "the array's elements are vectors");
    const Object owner = Object::take(PyCapsule_New(managed, Managed::offered, delete_tensor<Managed>));
    PyCapsule_SetName(capsule.get(), Managed::taken);

    const Object shape = new_list(), strides = new_list();
    for (int axis = 0; axis < tensor.rank; axis++) {
        std::int64_t packed = 1;
        for (int later = axis + 1; later < tensor.rank; later++) packed *= tensor.shape[later];
        shape.append(number_of(tensor.shape[axis]));
        strides.append(number_of(tensor.strides != nullptr ? tensor.strides[axis] : packed));
    }
    return tuple_of(number_of(reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset),
                    tuple_of(number_of(tensor.code), number_of(tensor.bits)), shape, strides,
                    tuple_of(number_of(tensor.device_type), number_of(tensor.device_number)), number_of(is_writable),
                    owner);
}

Object capsule_of(const Object &source)
{
    if (PyCapsule_CheckExact(source.get())) return source;
    if (PyObject_HasAttrString(source.get(), "__dlpack__") == 0)
        raise(PyExc_TypeError, "the object has no __dlpack__; give an array, or copy it with trifid.Array");
    const Object offer = source.attribute("__dlpack__");
    const Object keywords = Object::take(Py_BuildValue("{s(ii)}", "max_version", 1, 0));
    PyObject *capsule = PyObject_Call(offer.get(), tuple_of().get(), keywords.get());
    if (capsule != nullptr || PyErr_ExceptionMatches(PyExc_TypeError) == 0) return Object::take(capsule);
    PyErr_Clear(); // a library from before DLPack 1
    return offer();
}

template <class Managed> struct Offer {
    Managed managed{};
    std::int64_t shape[TRIFID_MAX_RANK], strides[TRIFID_MAX_RANK];
    Object handle;
};

template <class Managed> Object offer_tensor(const Object &arguments)
{
    auto offer = std::make_unique<Offer<Managed>>();
    offer->handle = arguments[0];
    const trifid_array *array = nullptr;
    Call call;
    read(array, offer->handle, call);
    const trifid_view &view = *trifid_array_view(array);
    const auto bits = read_integer<std::uint8_t>(arguments[2]);
    for (int axis = 0; axis < view.rank; axis++) {
        offer->shape[axis] = view.shape[axis];
        offer->strides[axis] = view.strides[axis] / (bits / 8);
    }
    Managed &managed = offer->managed;
    managed.tensor = {.data = trifid_array_address(array),
                      .device_type = read_integer<int>(arguments[3]),
                      .device_number = read_integer<int>(arguments[4]),
                      .rank = view.rank,
                      .code = read_integer<std::uint8_t>(arguments[1]),
                      .bits = bits,
                      .lanes = 1,
                      .shape = offer->shape,
                      .strides = offer->strides,
                      .byte_offset = 0};
    if constexpr (std::is_same_v<Managed, Versioned>) managed.flags = arguments[5].is_true() ? 0 : Versioned::read_only;
    managed.context = offer.get();
    managed.deleter = [](Managed *finished) { // on any thread
        if (Py_IsInitialized() == 0) return;
        const WithGil held;
        delete static_cast<Offer<Managed> *>(finished->context);
    };
    Object capsule = Object::take(PyCapsule_New(&managed, Managed::offered, delete_tensor<Managed>));
    std::ignore = offer.release();
    return capsule;
}

} // namespace

Object import_tensor(const Object &arguments)
{
    const Object capsule = capsule_of(arguments[0]);
    return PyCapsule_IsValid(capsule.get(), Versioned::offered) != 0 ? take_tensor<Versioned>(capsule)
                                                                     : take_tensor<Unversioned>(capsule);
}

Object export_tensor(const Object &arguments)
{
    return arguments[6].is_true() ? offer_tensor<Versioned>(arguments) : offer_tensor<Unversioned>(arguments);
}

} // namespace binding
