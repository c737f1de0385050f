// What every C entry point does at the boundary: check pointers, read sized structs, and turn exceptions into errors.
#pragma once

#include <cstring>
#include <functional>
#include <memory>

#include "io/output.hpp"
#include "runtime/error.hpp"
#include "runtime/process.hpp"
#include "runtime/text.hpp"

namespace trifid::api {

/// Runs `body`, and reports how it went in `error`, which may be null.
trifid_status run_guarded(trifid_error *error, void (*body)(void *, Warnings &), void *context) noexcept;

template <class Body> trifid_status guarded(trifid_error *error, Body body) noexcept
{
    return run_guarded(
        error, [](void *context, Warnings &warnings) { (*static_cast<Body *>(context))(warnings); }, &body);
}

[[noreturn]] void refuse_null(const char *name);

template <class Object> Object &required(Object *pointer, const char *name)
{
    if (pointer == nullptr) refuse_null(name);
    return *pointer;
}

/// An array that may be null if it is empty.
template <class Element> std::span<Element> elements_at(Element *first, std::size_t count, const char *name)
{
    return {count > 0 ? &required(first, name) : nullptr, count};
}

/// Sets *out to the handle that `make` returns, or to null if it throws.
template <class Handle, class Make> trifid_status create(Handle **out, trifid_error *error, Make make) noexcept
{
    return guarded(error, [&](Warnings &warnings) {
        Handle *&slot = required(out, "the output handle");
        slot = nullptr;
        slot = make(warnings).release();
    });
}

template <class Handle> void destroy(Handle *handle) noexcept
{
    const Visit visit;
    if (!Visit::was_cut_short()) delete handle;
}

/// Fills as much of a struct as the caller's version of it has.
template <class Struct> void initialise(Struct *to, std::size_t size, Struct defaults)
{
    if (to == nullptr) return;
    defaults.size = size;
    std::memset(to, 0, size);
    std::memcpy(to, &defaults, std::min(size, sizeof defaults));
}

/// Throws unless `size` bytes at `from` are a struct of `known` bytes, or a later version that sets nothing new.
void check_size(const void *from, std::size_t size, std::size_t first_release, std::size_t known, const char *name);

/// The caller's struct, with defaults for the members that its version lacks. `first_release` is the least size.
template <class Struct>
Struct read_sized(const Struct *from, Struct defaults, std::size_t first_release, const char *name)
{
    check_size(from, required(from, name).size, first_release, sizeof defaults, name);
    std::memcpy(&defaults, from, std::min(from->size, sizeof defaults));
    return defaults;
}

/// The same for options, which may be null.
template <class Struct> Struct read_sized_or(const Struct *from, Struct defaults, std::size_t first_release)
{
    return from != nullptr ? read_sized(from, defaults, first_release, "the options") : defaults;
}

/// An array of them, whose elements are as far apart as the first one says.
template <class Struct>
std::vector<Struct> read_sized_array(const Struct *first, std::size_t count, Struct defaults, std::size_t first_release,
                                     const char *name)
{
    std::vector<Struct> read;
    for (std::size_t k = 0; k < count; k++) {
        const char *element = reinterpret_cast<const char *>(&required(first, name)) + k * first->size;
        read.push_back(read_sized(reinterpret_cast<const Struct *>(element), defaults, first_release, name));
    }
    return read;
}

/// Reads an enum as the integer that a C caller may have stored in it.
template <class Enum> void check_enum(const Enum &value, Enum last, const char *name)
{
    unsigned number = 0;
    static_assert(sizeof number == sizeof value);
    std::memcpy(&number, &value, sizeof number);
    if (number > static_cast<unsigned>(last))
        throw Error(TRIFID_ERROR_ARGUMENT, text(number, " is not a ", name, "; use one of its constants"));
}

Sink callback_sink(trifid_write_fn write, void *user);

} // namespace trifid::api

/// Where a struct ended when `member` was its last.
#define TRIFID_END_OF(type, member) (offsetof(type, member) + sizeof(decltype(type::member)))
