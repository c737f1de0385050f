// Memory that knows which of its bytes have been written, and who has touched each element during a launch.
#pragma once

#include <cstdlib>
#include <cstring>

#include "backends/backend.hpp"

namespace trifid::check {

/// One access, as a later one needs to know it.
struct Touch {
    std::uint32_t epoch; ///< counts groups and barriers from 1; 0 for no access
    std::uint32_t item;
    std::uint32_t line : 20, file : 6, loops : 6;
};

/// The accesses to an element that a later one could race with.
struct History {
    Touch write;
    Touch reads[2]; ///< by different items
};

class CheckedMemory final : public Memory {
public:
    /// It is counted in `used` while it lives.
    CheckedMemory(std::size_t bytes, std::uint64_t &used);
    ~CheckedMemory() override { used_ -= size_; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::byte *data() const { return data_.get(); }

    void mark_written(std::size_t offset, std::size_t bytes) { std::memset(written_.get() + offset, 1, bytes); }
    /// The offset of the first of these bytes that nothing wrote, or of their end.
    [[nodiscard]] std::size_t first_unwritten(std::size_t offset, std::size_t bytes) const;
    /// Copies only the bytes that have been written, and returns whether there were any.
    bool copy_written(std::size_t offset, std::size_t bytes, void *to) const;
    /// As if it were new, and so quicker than forget_histories for a small block.
    void clear();

    /// Those of the elements that hold these bytes, which are themselves an element.
    std::span<History> histories(std::size_t offset, std::size_t bytes);
    void forget_histories();

private:
    struct Free {
        void operator()(void *address) const { std::free(address); }
    };

    /// Pages of zeros that take no memory until they are touched, since a launch may touch few.
    struct Unmap {
        std::size_t bytes;
        void operator()(History *address) const;
    };

    std::size_t size_;
    std::uint64_t &used_;
    std::unique_ptr<std::byte, Free> data_, written_;
    std::unique_ptr<History, Unmap> histories_;
    std::size_t grain_ = 0; ///< the bytes that share a history: a divisor of every element's size so far
};

} // namespace trifid::check
