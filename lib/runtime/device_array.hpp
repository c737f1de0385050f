// A typed array that lives on a device.
#pragma once

#include "dialect_types.h"
#include "runtime/device.hpp"

namespace trifid {

/// It may not outlive its Device. Behind its elements lie TF_PADDING more, which kernels may read.
template <class Element> class DeviceArray {
public:
    explicit DeviceArray(Device &device) : device_(&device) {}

    /// A read-only array equal to `host`, which already ends in its padding and must outlive this unchanged.
    static DeviceArray mirror(Device &device, std::span<const Element> host)
    {
        DeviceArray array(device);
        array.memory_ = device.mirror(std::as_bytes(host));
        return array;
    }

    [[nodiscard]] Memory &memory() const { return *memory_; }

    /// Makes room for `count` elements. Growing discards the contents, and leaves zeros.
    void reserve(std::int64_t count)
    {
        if (memory_ && count <= capacity_) return;
        memory_.reset();
        const std::size_t bytes = static_cast<std::size_t>(count + TF_PADDING) * sizeof(Element);
        std::unique_ptr<Memory> memory = device_->allocate(bytes);
        device_->queue().fill_zero(*memory, 0, bytes);
        memory_ = std::move(memory);
        capacity_ = count;
    }

    void upload(std::span<const Element> from)
    {
        reserve(std::ssize(from));
        if (!from.empty()) device_->queue().upload(*memory_, std::as_bytes(from));
    }

    /// Copies out the first to.size() elements.
    void download(std::span<Element> to) const
    {
        if (!to.empty()) device_->queue().download(std::as_writable_bytes(to), *memory_);
    }

private:
    Device *device_;
    std::unique_ptr<Memory> memory_;
    std::int64_t capacity_ = 0;
};

} // namespace trifid
