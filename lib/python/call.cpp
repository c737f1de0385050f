// One call from Python into the library: the handles that it uses, the GIL, progress, errors and warnings.
#include "python/call.hpp"

#include <unistd.h>

#include <atomic>
#include <cstring>
#include <thread>

namespace binding {
namespace {

constexpr std::chrono::milliseconds report_interval(100);

PyObject *hooks = nullptr, *handle_type = nullptr; // never released
thread_local Call *innermost = nullptr;
thread_local bool is_exiting_thread = false;
std::atomic<bool> is_exiting = false;
int calls_running = 0; // under the GIL

bool must_stop()
{
    return is_exiting && !is_exiting_thread;
}

[[noreturn]] void raise_exit()
{
    PyErr_SetNone(PyExc_SystemExit);
    throw PythonError();
}

Object hook(const char *name)
{
    return Object::borrow(hooks).attribute(name);
}

struct HandleObject {
    PyObject head;
    alignas(Handle) std::byte room[sizeof(Handle)];
};

Handle *handle_in(PyObject *object)
{
    return reinterpret_cast<Handle *>(reinterpret_cast<HandleObject *>(object)->room);
}

void free_handle(PyObject *object)
{
    std::destroy_at(handle_in(object));
    PyObject_Free(object);
    Py_DECREF(handle_type);
}

PyObject *get_owner(PyObject *object, void *)
{
    return Py_NewRef(handle_in(object)->owner.get());
}

int set_owner(PyObject *object, PyObject *owner, void *)
{
    handle_in(object)->owner = owner != nullptr ? Object::borrow(owner) : Object();
    return 0;
}

void pause_briefly()
{
    {
        const WithoutGil released;
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    checked(PyErr_CheckSignals());
}

} // namespace

Handle::Handle(void *object, const std::type_info &its_type, void (*its_destroy)(void *))
    : pointer(object), type(its_type), destroy(its_destroy), process(getpid())
{
}

/// A forked child leaves its parent's handles alone, and so does a process that is ending.
Handle::~Handle()
{
    if (destroy == nullptr || process != getpid() || is_exiting) return;
    calls_running++;
    {
        const WithoutGil released; // the device may be with a thread that is reporting progress
        destroy(pointer);
    }
    calls_running--;
}

Object make_handle_type()
{
    static PyGetSetDef members[] = {{"owner", get_owner, set_owner, nullptr, nullptr}, {}};
    PyType_Slot slots[] = {{Py_tp_dealloc, reinterpret_cast<void *>(free_handle)}, {Py_tp_getset, members}, {}};
    PyType_Spec description = {"trifid._core.Handle", sizeof(HandleObject), 0, Py_TPFLAGS_DISALLOW_INSTANTIATION,
                               slots};
    handle_type = PyType_FromSpec(&description);
    return Object::borrow(handle_type);
}

Object wrap_handle(void *object, const std::type_info &type, void (*destroy)(void *))
{
    Object made = Object::take(PyType_GenericAlloc(reinterpret_cast<PyTypeObject *>(handle_type), 0));
    std::construct_at(handle_in(made.get()), object, type, destroy);
    return made;
}

bool is_handle(const Object &object)
{
    return Py_IS_TYPE(object.get(), reinterpret_cast<PyTypeObject *>(handle_type)) != 0;
}

Handle &handle_of(const Object &object)
{
    if (!is_handle(object)) raise(PyExc_TypeError, "an argument is not a Trifid object");
    return *handle_in(object.get());
}

Call::Call() : outer_(innermost), next_report_(std::chrono::steady_clock::now() + report_interval)
{
    if (must_stop()) raise_exit();
    innermost = this;
    calls_running++;
}

Call::~Call()
{
    for (Handle *handle : claimed_) handle->user = nullptr;
    innermost = outer_;
    calls_running--;
}

void Call::claim(Handle &handle)
{
    if (handle.user == this) return;
    for (const Call *call = outer_; call != nullptr; call = call->outer_)
        if (handle.user == call) throw std::runtime_error("a progress callback cannot use the object that called it");
    if (handle.user != nullptr && handle.process != getpid())
        throw std::runtime_error("this object comes from the parent process, and is in use; make a new one here");
    while (handle.user != nullptr) pause_briefly();
    claimed_.push_back(&handle);
    handle.user = this;
}

void Call::run(const std::function<void(trifid_error *)> &work, const std::function<void()> &collect)
{
    trifid_error error;
    {
        const WithoutGil released;
        work(&error);
    }
    if (error.code == TRIFID_OK) collect();
    if (has_reported_) hook("finish")();
    if (raised_) std::rethrow_exception(raised_);
    if (must_stop()) raise_exit();
    if (error.code != TRIFID_OK) {
        const Object causes = new_list();
        for (int k = 0; k < error.cause_count; k++) causes.append(text_of(error.causes[k]));
        const Object failure =
            hook("make_error")(number_of(static_cast<int>(error.code)), text_of(error.message), causes);
        PyErr_SetObject(reinterpret_cast<PyObject *>(Py_TYPE(failure.get())), failure.get());
        throw PythonError();
    }
    for (int k = 0; k < error.warning_count; k++) hook("warn")(text_of(error.warnings[k]));
}

int Call::report(void *, const char *task, double fraction)
{
    Call *call = innermost;
    if (call == nullptr) return 0;
    if (call->raised_ || must_stop()) return 1;
    if (std::chrono::steady_clock::now() < call->next_report_) return 0;
    const WithGil held;
    try {
        checked(PyErr_CheckSignals());
        call->has_reported_ = true;
        hook("report")(text_of(task), number_of(fraction));
    } catch (...) {
        call->raised_ = std::current_exception();
    }
    call->next_report_ = std::chrono::steady_clock::now() + report_interval;
    return call->raised_ ? 1 : 0;
}

void Call::set_hooks(const Object &module)
{
    hooks = Py_NewRef(module.get());
}

void Call::shut_down()
{
    is_exiting = is_exiting_thread = true;
    while (calls_running > 0) pause_briefly();
}

void Call::forget_other_threads()
{
    calls_running = 0;
    for (const Call *call = innermost; call != nullptr; call = call->outer_) calls_running++;
}

Object text_of(const char *bytes)
{
    if (bytes == nullptr) return {};
    return Object::take(PyUnicode_DecodeUTF8(bytes, static_cast<Py_ssize_t>(std::strlen(bytes)), "replace"));
}

} // namespace binding
