// An array of any type and shape that lives on a device, in C's order.
#pragma once

#include "array/view.hpp"
#include "runtime/device.hpp"

namespace trifid {

class Array {
public:
    /// Its elements are not set.
    Array(std::shared_ptr<Device> device, trifid_type type, const Shape &shape);
    /// In the host's memory.
    Array(trifid_type type, const Shape &shape) : Array(open_host(), type, shape) {}
    Array(Array &&) noexcept = default;
    Array &operator=(Array &&) = delete;
    ~Array();

    [[nodiscard]] Device &device() const { return *device_; }
    [[nodiscard]] Memory &memory() const { return *memory_; }
    [[nodiscard]] trifid_type type() const { return view_.type; }
    [[nodiscard]] const Shape &shape() const { return view_.shape; }
    [[nodiscard]] std::size_t bytes() const { return element_count(shape()) * element_bytes(type()); }
    /// Its data is null unless the host can address it.
    [[nodiscard]] const View &view() const { return view_; }
    /// For an array that the host can address.
    template <class Element> [[nodiscard]] std::span<Element> elements() const
    {
        return {reinterpret_cast<Element *>(view_.data), static_cast<std::size_t>(element_count(shape()))};
    }

    void fill_zero();
    void upload(const View &from);
    /// For a uint8 array of the same shape: 1 where `from` is not 0, and else 0.
    void upload_nonzero(const View &from);
    void download(const View &to) const;
    /// A copy in the host's memory.
    [[nodiscard]] Array on_host() const;

private:
    std::shared_ptr<Device> device_;
    std::unique_ptr<Memory> memory_;
    View view_;
};

} // namespace trifid
