// One call from Python into the library: the handles that it uses, the GIL, progress, errors and warnings.
#include "python/call.hpp"

#include <unistd.h>

#include <atomic>
#include <cstring>
#include <thread>

namespace binding {
namespace {

constexpr std::chrono::milliseconds report_interval(100);

nb::handle hooks;
thread_local Call *innermost = nullptr;
thread_local bool is_exiting_thread = false;
std::atomic<bool> is_exiting = false;
int calls_running = 0; // under the GIL

bool must_stop()
{
    return is_exiting && !is_exiting_thread;
}

[[noreturn]] void raise(nb::handle type, nb::handle value)
{
    PyErr_SetObject(type.ptr(), value.ptr());
    throw nb::python_error();
}

void pause_briefly()
{
    {
        const nb::gil_scoped_release released;
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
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
        const nb::gil_scoped_release released; // the device may be with a thread that is reporting progress
        destroy(pointer);
    }
    calls_running--;
}

Call::Call() : outer_(innermost), next_report_(std::chrono::steady_clock::now() + report_interval)
{
    if (must_stop()) raise(PyExc_SystemExit, nb::none());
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
        const nb::gil_scoped_release released;
        work(&error);
    }
    if (error.code == TRIFID_OK) collect();
    if (has_reported_) hooks.attr("finish")();
    if (raised_) std::rethrow_exception(raised_);
    if (must_stop()) raise(PyExc_SystemExit, nb::none());
    if (error.code != TRIFID_OK) {
        nb::list causes;
        for (int k = 0; k < error.cause_count; k++) causes.append(text_of(error.causes[k]));
        const nb::object failure =
            hooks.attr("make_error")(static_cast<int>(error.code), text_of(error.message), causes);
        raise(failure.type(), failure);
    }
    for (int k = 0; k < error.warning_count; k++) hooks.attr("warn")(text_of(error.warnings[k]));
}

int Call::report(void *, const char *task, double fraction)
{
    Call *call = innermost;
    if (call == nullptr) return 0;
    if (call->raised_ || must_stop()) return 1;
    if (std::chrono::steady_clock::now() < call->next_report_) return 0;
    const nb::gil_scoped_acquire held;
    try {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        call->has_reported_ = true;
        hooks.attr("report")(text_of(task), fraction);
    } catch (...) {
        call->raised_ = std::current_exception();
    }
    call->next_report_ = std::chrono::steady_clock::now() + report_interval;
    return call->raised_ ? 1 : 0;
}

void Call::set_hooks(nb::handle module)
{
    hooks = module.inc_ref();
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

nb::object text_of(const char *bytes)
{
    if (bytes == nullptr) return nb::none();
    PyObject *text = PyUnicode_DecodeUTF8(bytes, static_cast<Py_ssize_t>(std::strlen(bytes)), "replace");
    if (text == nullptr) throw nb::python_error();
    return nb::steal(text);
}

} // namespace binding
