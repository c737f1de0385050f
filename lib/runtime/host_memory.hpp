// How much memory this process may use.
#pragma once

namespace trifid {

/// The least of the machine's memory, the container's limit and the process's own.
double host_memory_bytes();

} // namespace trifid
