// Brings the pieces of a list to a device in turn, within a memory limit.
#include "spectrum/sources/streamer.hpp"

#include <cmath>
#include <future>

#include "runtime/host_memory.hpp"

namespace trifid {
namespace {

// Long enough to occupy a device, and short enough to cancel: in bytes, or in the time that a GPU takes to read them.
constexpr double largest_piece = 256e6, piece_seconds = 5e-4;
constexpr std::size_t spectra_remembered = 8;

} // namespace

Streamer::Streamer(Device &device, double limit_bytes)
    : device_(device),
      device_limit_(std::min(
          limit_bytes == 0 && device.info().kind == DeviceKind::gpu ? HUGE_VAL : memory_limit_or_default(limit_bytes),
          static_cast<double>(device.info().memory_bytes) / 2)),
      limit_(std::min(device_limit_, memory_limit_or_default(limit_bytes)))
{
}

double Streamer::piece_bytes() const
{
    return std::min({(limit_ - yielded_) / 4, std::max(largest_piece, piece_seconds * device_.info().peak.bytes),
                     static_cast<double>(device_.info().largest_buffer_bytes)});
}

void Streamer::forget_older_than(std::size_t spectra)
{
    std::erase_if(kept_, [&](const auto &known) {
        if (known.second.last_used + spectra > spectrum_) return false;
        kept_bytes_ -= known.second.bytes;
        return true;
    });
}

void Streamer::begin_spectrum()
{
    forget_older_than(spectra_remembered);
    spectrum_++;
}

void Streamer::yield(double bytes)
{
    forget_older_than(0);
    yielded_ = bytes;
}

/// Every spectrum takes the pieces in the same order, so the first to come stay: making room would lose them all.
void Streamer::keep(const Piece &piece, const std::shared_ptr<void> &item)
{
    const double room = (piece.is_only_on_device ? device_limit_ : limit_) - yielded_ - 3 * piece_bytes() -
                        piece.bytes; // two on their way, and a lattice
    if (kept_bytes_ > room) forget_older_than(2);
    if (kept_bytes_ > room && piece.bytes > 0) return;
    kept_.emplace(piece.key, Kept{item, piece.bytes, spectrum_});
    kept_bytes_ += piece.bytes;
}

void Streamer::run(std::span<const Piece> pieces, Stopwatch &watch)
{
    std::future<std::shared_ptr<void>> coming;
    for (std::size_t k = 0; k < pieces.size(); k++) {
        std::shared_ptr<void> item;
        if (const auto known = kept_.find(pieces[k].key); known != kept_.end()) {
            item = known->second.item;
            known->second.last_used = spectrum_;
        } else {
            watch.upload();
            item = coming.valid() ? coming.get() : pieces[k].make(device_);
            keep(pieces[k], item);
        }
        if (k + 1 < pieces.size() && pieces[k + 1].bytes > 0 && !kept_.contains(pieces[k + 1].key)) {
            if (!loader_)
                if (std::unique_ptr<Queue> queue = device_.queue().sibling())
                    loader_ = std::make_unique<Device>(device_.entry(), std::move(queue));
            if (loader_)
                coming = std::async([&next = pieces[k + 1], &loader = *loader_] {
                    std::shared_ptr<void> made = next.make(loader);
                    loader.queue().wait();
                    return made;
                });
        }
        pieces[k].use(item.get());
    }
}

} // namespace trifid
