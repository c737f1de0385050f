// Memory that knows which of its bytes have been written, and who has touched each element during a launch.
#include "backends/check/memory.hpp"

#include <sys/mman.h>

#include <numeric>

namespace trifid::check {
namespace {

template <class Element> Element *or_refuse(void *address)
{
    if (address == nullptr || address == MAP_FAILED)
        throw BackendError(BackendError::Kind::out_of_memory, "the host refused the check device's memory");
    return static_cast<Element *>(address);
}

} // namespace

CheckedMemory::CheckedMemory(std::size_t bytes, std::uint64_t &used)
    : size_(bytes), used_(used), data_(or_refuse<std::byte>(std::aligned_alloc(64, bytes / 64 * 64 + 64))),
      written_(or_refuse<std::byte>(std::calloc(bytes + 1, 1)))
{
    used_ += size_;
}

void CheckedMemory::Unmap::operator()(History *address) const
{
    munmap(address, bytes);
}

std::size_t CheckedMemory::first_unwritten(std::size_t offset, std::size_t bytes) const
{
    const auto *found = static_cast<const std::byte *>(std::memchr(written_.get() + offset, 0, bytes));
    return found != nullptr ? static_cast<std::size_t>(found - written_.get()) : offset + bytes;
}

bool CheckedMemory::copy_written(std::size_t offset, std::size_t bytes, void *to) const
{
    bool any = false;
    for (std::size_t at = 0; at < bytes; at++) {
        if (written_.get()[offset + at] == std::byte{0}) continue;
        static_cast<std::byte *>(to)[at] = data()[offset + at];
        any = true;
    }
    return any;
}

std::span<History> CheckedMemory::histories(std::size_t offset, std::size_t bytes)
{
    if (bytes != grain_ && std::gcd(grain_, bytes) != grain_) {
        const std::size_t grain = std::gcd(grain_, bytes);
        const std::size_t room = (size_ / grain + 1) * sizeof(History);
        auto *finer = or_refuse<History>(
            mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
        for (std::size_t at = 0; histories_ && at < size_ / grain; at++)
            finer[at] = histories_.get()[at * grain / grain_];
        histories_ = {finer, Unmap{room}};
        grain_ = grain;
    }
    return {histories_.get() + offset / grain_, bytes / grain_};
}

void CheckedMemory::clear()
{
    std::memset(written_.get(), 0, size_);
    if (histories_) std::memset(histories_.get(), 0, histories_.get_deleter().bytes);
}

void CheckedMemory::forget_histories()
{
    histories_.reset();
    grain_ = 0;
}

} // namespace trifid::check
