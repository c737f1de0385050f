// How much memory this process may use.
#include "runtime/host_memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace trifid {
namespace {

double machine_bytes()
{
    double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    for (const char *path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"})
        if (double limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
    return bytes;
}

} // namespace

double host_memory_bytes()
{
    static const double machine = machine_bytes();
    rlimit limit{};
    return getrlimit(RLIMIT_AS, &limit) == 0 ? std::min(machine, static_cast<double>(limit.rlim_cur)) : machine;
}

} // namespace trifid
