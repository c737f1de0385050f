// An array of any type and shape that lives on a device, or a view of part of one.
#include "array/array.hpp"

#include "array/arithmetic.hpp"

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
    view_.data = storage_->device->queue().host_address(memory());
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
    if (view_.data != nullptr && !may_overlap(from, view_)) {
        copy(from, view_);
    } else if (!is_whole()) {
        Array staged(shared_device(), type(), shape());
        staged.upload(from);
        assign(*this, staged);
    } else if (view_.data == nullptr && is_dense(from, type())) {
        const auto lock = device().lock();
        device().queue().upload(memory(), {from.data, bytes()});
    } else {
        const Array staged(type(), shape());
        copy(from, staged.view_);
        const auto lock = device().lock();
        device().queue().upload(memory(), {staged.view_.data, bytes()});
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
