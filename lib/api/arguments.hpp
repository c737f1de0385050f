// How calls on arrays read their arguments, and hand over a result that may go into the caller's array.
#pragma once

#include "api/array.hpp"
#include "api/boundary.hpp"
#include "array/values.hpp"

namespace trifid::api {

Value read_argument(const trifid_argument &argument);

/// `make` takes the array to write to, or null, and returns the result.
template <class Make>
trifid_status deliver(const trifid_array *into, trifid_array **result, trifid_error *error, Make make)
{
    const Array *out = into != nullptr ? &into->array : nullptr;
    if (into != nullptr && result == nullptr) return guarded(error, [&](Warnings &) { make(out); });
    return create(result, error, [&](Warnings &) { return std::make_unique<trifid_array>(make(out)); });
}

} // namespace trifid::api
