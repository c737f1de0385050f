// One call from Python into the library: the handles that it uses, the GIL, progress, errors and warnings.
#pragma once

#include "python/object.hpp" // Python.h must come first

#include <trifid/trifid.h>

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace binding {

class Call;

/// Any of the C API's handles.
struct Handle {
    Handle(void *object, const std::type_info &its_type, void (*its_destroy)(void *));
    Handle(const Handle &) = delete;
    Handle &operator=(const Handle &) = delete;
    ~Handle();

    void *pointer;
    const std::type_info &type;
    void (*destroy)(void *); ///< null if `owner` has it
    Object owner;            ///< of memory that it points into
    int process;
    const Call *user = nullptr; ///< of a handle that serves one thread at a time
};

/// Makes the Python type that holds a Handle.
Object make_handle_type();
Object wrap_handle(void *object, const std::type_info &type, void (*destroy)(void *));
bool is_handle(const Object &object);
Handle &handle_of(const Object &object);

class Call {
public:
    Call();
    Call(const Call &) = delete;
    Call &operator=(const Call &) = delete;
    ~Call();

    /// Memory that lasts as long as the call.
    template <class Element> Element *room(std::size_t count)
    {
        auto *first = new Element[count]();
        kept_.emplace_back(first, [](void *elements) { delete[] static_cast<Element *>(elements); });
        return first;
    }
    void keep(const Object &object) { objects_.push_back(object); }
    /// Waits until no other thread is using the handle.
    void claim(Handle &handle);

    /// Runs `work` without the GIL, and raises its failure. `collect` then takes over what it made, before any
    /// warning can raise.
    void run(const std::function<void(trifid_error *)> &work, const std::function<void()> &collect);

    /// A trifid_progress_fn for the call that this thread is in.
    static int report(void *unused, const char *task, double fraction);

    /// The Python module with make_error, warn, report and finish.
    static void set_hooks(const Object &module);
    /// Cancels other threads' calls and waits for them, since they could not survive the interpreter's end.
    static void shut_down();
    static void forget_other_threads();

    std::string written; ///< by a trifid_write_fn

private:
    std::vector<std::shared_ptr<void>> kept_;
    std::vector<Object> objects_;
    std::vector<Handle *> claimed_;
    Call *outer_;
    std::chrono::steady_clock::time_point next_report_;
    std::exception_ptr raised_; ///< by a signal's handler or the progress hook
    bool has_reported_ = false;
};

/// The library's text need not be valid UTF-8.
Object text_of(const char *bytes);

} // namespace binding
