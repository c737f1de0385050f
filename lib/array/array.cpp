// An array of any type and shape that lives on a device, in C's order.
#include "array/array.hpp"

namespace trifid {

Array::Array(std::shared_ptr<Device> device, trifid_type type, const Shape &shape) : device_(std::move(device))
{
    check_shape(shape, "the array");
    view_ = dense_view(nullptr, type, shape);
    const auto lock = device_->lock();
    memory_ = device_->allocate(bytes());
    view_.data = device_->queue().host_address(*memory_);
}

Array::~Array()
{
    if (!memory_) return;
    const auto lock = device_->lock();
    memory_.reset();
}

void Array::fill_zero()
{
    const auto lock = device_->lock();
    device_->queue().fill_zero(*memory_, 0, bytes());
}

void Array::upload(const View &from)
{
    check_same_shape(from.shape, shape(), "the view");
    if (view_.data != nullptr && !may_overlap(from, view_)) {
        copy(from, view_);
    } else if (view_.data == nullptr && is_dense(from, type())) {
        const auto lock = device_->lock();
        device_->queue().upload(*memory_, {from.data, bytes()});
    } else {
        const Array staged(type(), shape());
        copy(from, staged.view_);
        const auto lock = device_->lock();
        device_->queue().upload(*memory_, {staged.view_.data, bytes()});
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
        const auto lock = device_->lock();
        device_->queue().download({to.data, bytes()}, *memory_);
    } else {
        copy(on_host().view_, to);
    }
}

Array Array::on_host() const
{
    Array copied(type(), shape());
    const auto lock = device_->lock();
    device_->queue().download({copied.view_.data, bytes()}, *memory_);
    return copied;
}

} // namespace trifid
