// The check device, and its variant that stops at a NaN.
#include "backends/check/device.hpp"

#include <unistd.h>

namespace trifid::check {

/// What is known of each element takes up to ten times the room of the element itself.
std::uint64_t memory_bytes()
{
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)) / 12;
}

Survey survey()
{
    DeviceInfo plain;
    plain.id = "check";
    plain.name = "Trifid check device";
    plain.details = "a GPU's shape on the host, with every access checked";
    plain.memory_bytes = plain.largest_buffer_bytes = memory_bytes();
    plain.compute_units = 1;
    plain.has_float64 = plain.is_checker = true;
    DeviceInfo nan = plain;
    nan.id = "check:nan";
    nan.details = "the same, stopping at the first NaN";
    return {{plain, nan}, {}};
}

} // namespace trifid::check
