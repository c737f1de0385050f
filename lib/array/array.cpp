// An array of any type and shape that lives on a device, or a view of part of one.
#include "array/array.hpp"

#include "array/arithmetic.hpp"
#include "runtime/text.hpp"

namespace trifid {

Array::Storage::~Storage()
{
    const auto lock = device->lock();
    memory.reset();
}

Array::Array(std::shared_ptr<Device> device, trifid_type type, const Shape &shape)
{
    check_shape(shape, "the array");
    view_ = dense_view(nullptr, type, shape);
    storage_ = std::make_shared<Storage>();
    storage_->device = std::move(device);
    const auto lock = storage_->device->lock();
    storage_->memory = storage_->device->allocate(bytes());
    storage_->bytes = bytes();
    storage_->address = storage_->device->queue().address(memory());
    view_.data = storage_->device->queue().host_address(memory());
}

Array::Array(std::shared_ptr<Device> device, const View &borrowed) : view_(borrowed)
{
    const auto element = static_cast<std::int64_t>(element_bytes(type()));
    bool is_usable = !borrowed.swapped && reinterpret_cast<std::intptr_t>(borrowed.data) % element == 0;
    std::int64_t extent = element;
    for (std::size_t axis = 0; axis < shape().size(); axis++) {
        if (shape()[axis] == 1) view_.strides[axis] = element;
        const std::int64_t stride = view_.strides[axis];
        is_usable = is_usable && stride % element == 0 &&
                    std::abs(static_cast<double>(stride)) * static_cast<double>(shape()[axis]) < 0x1p56;
        if (!is_usable)
            throw Error(TRIFID_ERROR_ARGUMENT, "only aligned elements in native byte order can be shared; copy these");
        extent += std::abs(stride) * (shape()[axis] - 1);
        offset_ -= std::min<std::int64_t>(stride, 0) * (shape()[axis] - 1);
    }
    const auto lock = device->lock();
    std::unique_ptr<Memory> adopted = device->queue().adopt(borrowed.data - offset_);
    if (!adopted) throw Error(TRIFID_ERROR_DEVICE, text(device->id(), " cannot share the caller's memory; copy it"));
    if (device->queue().host_address(*adopted) == nullptr) view_.data = nullptr;
    storage_ = std::make_shared<Storage>();
    storage_->device = std::move(device);
    storage_->memory = std::move(adopted);
    storage_->bytes = static_cast<std::size_t>(extent);
    storage_->address = borrowed.data - offset_;
}

bool Array::shares_memory_with(const Array &other) const
{
    const Storage &one = *storage_, &two = *other.storage_;
    return &one == &two ||
           (one.address != nullptr && two.address != nullptr && std::less()(one.address, two.address + two.bytes) &&
            std::less()(two.address, one.address + one.bytes));
}

bool Array::is_whole() const
{
    return offset_ == 0 && bytes() == storage_->bytes && is_dense(view_, type());
}

Array Array::viewed_as(View layout, std::int64_t shift) const
{
    Array viewed = *this;
    viewed.view_ = std::move(layout);
    viewed.view_.data = view_.data != nullptr ? view_.data + shift : nullptr;
    viewed.offset_ += shift;
    return viewed;
}

void Array::fill_zero()
{
    const auto lock = device().lock();
    device().queue().fill_zero(memory(), 0, bytes());
}

void Array::upload(const View &from)
{
    check_same_shape(from.shape, shape(), "the view");
    const auto send = [&](const std::byte *dense) {
        const auto lock = device().lock();
        device().queue().upload(memory(), {dense, bytes()});
        device().queue().wait(); // another library may share the memory, and read it on a stream of its own
    };
    if (view_.data != nullptr && !may_overlap(from, view_)) {
        copy(from, view_);
    } else if (!is_whole()) {
        Array staged(shared_device(), type(), shape());
        staged.upload(from);
        assign(*this, staged);
    } else if (view_.data == nullptr && is_dense(from, type())) {
        send(from.data);
    } else {
        const Array staged(type(), shape());
        copy(from, staged.view_);
        send(staged.view_.data);
    }
}

void Array::upload_nonzero(const View &from)
{
    const Array flags(TRIFID_TYPE_UINT8, from.shape);
    copy_nonzero(from, flags.view_.data);
    upload(flags.view_);
}

void Array::download(const View &to) const
{
    check_same_shape(to.shape, shape(), "the view");
    if (view_.data != nullptr && !may_overlap(to, view_)) {
        copy(view_, to);
    } else if (view_.data == nullptr && is_dense(to, type())) {
        const Array source = whole(*this);
        const auto lock = device().lock();
        device().queue().download({to.data, bytes()}, source.memory());
    } else {
        copy(on_host().view_, to);
    }
}

Array Array::on_host() const
{
    Array copied(type(), shape());
    const Array source = whole(*this);
    const auto lock = device().lock();
    device().queue().download({copied.view_.data, bytes()}, source.memory());
    return copied;
}

} // namespace trifid
