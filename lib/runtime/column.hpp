// A growing array of plain numbers. Unlike std::vector it grows by realloc, which moves a large block's pages instead
// of copying them, so loading a list never holds two copies of it.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>

namespace trifid {

template <class Element> class Column {
public:
    /// New elements are left unset.
    void resize(std::size_t size)
    {
        if (size > capacity_) {
            const std::size_t capacity = std::max(size, capacity_ + capacity_ / 2);
            void *grown = std::realloc(data_.get(), capacity * sizeof(Element));
            if (grown == nullptr) throw std::bad_alloc();
            static_cast<void>(data_.release()); // realloc has taken it
            data_.reset(static_cast<Element *>(grown));
            capacity_ = capacity;
        }
        size_ = size;
    }

    [[nodiscard]] std::span<Element> elements() { return {data_.get(), size_}; }
    [[nodiscard]] std::span<const Element> elements() const { return {data_.get(), size_}; }

private:
    struct Free {
        void operator()(Element *data) const { std::free(data); }
    };
    std::unique_ptr<Element, Free> data_;
    std::size_t size_ = 0, capacity_ = 0;
};

} // namespace trifid
