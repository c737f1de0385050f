// How much memory this process may use.
#pragma once

namespace trifid {

/// The least of the machine's memory, the container's limit and the process's own.
double host_memory_bytes();

/// The limit on a job's lines: the one that was asked for or, if that is zero, half of the above.
inline double memory_limit_or_default(double asked_bytes)
{
    return asked_bytes > 0 ? asked_bytes : host_memory_bytes() / 2;
}

} // namespace trifid
