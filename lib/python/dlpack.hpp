// Shares arrays with other libraries, through DLPack's capsules.
#pragma once

#include "python/object.hpp"

namespace binding {

/// Of an object with __dlpack__: its address, type, shape, strides in elements, device, writability, and what keeps it
/// alive.
Object import_tensor(const Object &arguments);

/// A capsule, from an array's handle, its type's code and bits, its device's type and number, whether it is writable,
/// and whether the taker knows DLPack 1.
Object export_tensor(const Object &arguments);

} // namespace binding
