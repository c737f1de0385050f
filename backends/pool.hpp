// Keeps a queue's freed buffers for its next allocations of the same size, since a driver's own calls wait for the
// device. Work runs in order on a queue, so a buffer can be given out again while earlier work still uses it.
#pragma once

#include <algorithm>
#include <list>
#include <mutex>

#include "backends/backend.hpp"

namespace trifid {

/// `Owner` frees a buffer as it is destroyed.
template <class Owner> class Pool {
    struct Entry {
        Owner owner;
        std::size_t bytes;
    };
    struct Shelf {
        std::mutex mutex;
        std::list<Entry> entries; ///< the latest first
        std::size_t bytes = 0, most_bytes = 0;
    };

public:
    class Buffer final : public Memory {
    public:
        /// It is in no pool.
        explicit Buffer(Owner owner, std::size_t bytes = 0) { entry_.push_back({std::move(owner), bytes}); }
        ~Buffer() override
        {
            const std::shared_ptr<Shelf> shelf = shelf_.lock();
            if (!shelf) return;
            const std::lock_guard lock(shelf->mutex);
            if (entry_.front().bytes > shelf->most_bytes) return;
            shelf->bytes += entry_.front().bytes;
            shelf->entries.splice(shelf->entries.begin(), entry_);
            for (; shelf->bytes > shelf->most_bytes; shelf->entries.pop_back())
                shelf->bytes -= shelf->entries.back().bytes;
        }

        [[nodiscard]] auto get() const { return entry_.front().owner.get(); }
        /// For a buffer that other queues may come to use.
        void leave_pool() const { shelf_.reset(); }

    private:
        friend Pool;
        std::list<Entry> entry_; ///< so that giving it back allocates nothing
        mutable std::weak_ptr<Shelf> shelf_;
    };

    /// One that `yields` frees all that it keeps before it makes another, and so never adds to the peak of its buffers.
    explicit Pool(std::size_t most_bytes, bool yields = false) : yields_(yields) { shelf_->most_bytes = most_bytes; }

    template <class Make> std::unique_ptr<Memory> take(std::size_t bytes, Make make)
    {
        const std::lock_guard lock(shelf_->mutex);
        auto buffer = std::make_unique<Buffer>(obtain(bytes, make), bytes);
        buffer->shelf_ = shelf_;
        return buffer;
    }

private:
    template <class Make> Owner obtain(std::size_t bytes, Make make)
    {
        std::list<Entry> &entries = shelf_->entries;
        if (const auto kept = std::ranges::find(entries, bytes, &Entry::bytes); kept != entries.end()) {
            Owner owner = std::move(kept->owner);
            entries.erase(kept);
            shelf_->bytes -= bytes;
            return owner;
        }
        try {
            if (!yields_) return make();
        } catch (const BackendError &error) {
            if (error.kind() != BackendError::Kind::out_of_memory || entries.empty()) throw;
        }
        entries.clear();
        shelf_->bytes = 0;
        return make();
    }

    bool yields_;
    std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

/// The most that a device's own queue keeps. A sibling keeps nothing, since another queue uses its buffers.
inline std::size_t pooled_bytes(std::uint64_t device_bytes)
{
    return std::min<std::uint64_t>(device_bytes / 16, std::uint64_t{1} << 30);
}

} // namespace trifid
