// Keeps copies of small uploads until a device has read them, so that the host need not wait for it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace trifid {

class Staging {
public:
    static constexpr std::size_t bytes = std::size_t{1} << 20;

    /// `room` has that many, and outlives every copy from it.
    explicit Staging(std::byte *room) : room_(room) {}

    /// The copy, or null if there is no room for it.
    const std::byte *hold(std::span<const std::byte> from)
    {
        constexpr std::size_t alignment = 256;
        if (from.size() > bytes - used_) return nullptr;
        std::byte *copy = room_ + used_;
        std::ranges::copy(from, copy);
        used_ += (from.size() + alignment - 1) / alignment * alignment;
        return copy;
    }

    /// Only once the device has done all its work.
    void clear() { used_ = 0; }

private:
    std::byte *room_;
    std::size_t used_ = 0;
};

} // namespace trifid
