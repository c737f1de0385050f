// Decompresses bzip2 on every core. Its blocks are independent, and each starts with a 48-bit mark at any bit. So the
// file is cut at those marks, and each block is given to libbz2 as a stream of its own.
#include <bzlib.h>
#include <omp.h>

#include <bit>
#include <deque>
#include <future>
#include <optional>

#include "io/byte_source.hpp"

namespace trifid {
namespace {

constexpr std::uint64_t block_mark = 0x314159265359, end_mark = 0x177245385090;
constexpr std::size_t mark_bits = 48, checksum_bits = 32;
constexpr std::size_t longest_block = std::size_t{4} << 20; // 900 kB that grew in compression, with room to spare

/// The highest bit of each byte comes first.
class Bits {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::string &bytes() { return bytes_; }

    /// Up to 56 bits; those past the end are zeros.
    [[nodiscard]] std::uint64_t get(std::size_t first, std::size_t count) const
    {
        std::uint64_t word = 0;
        const std::size_t end = (first + count + 7) / 8;
        for (std::size_t at = first / 8; at < end; at++)
            word = word << 8 | (at < bytes_.size() ? static_cast<unsigned char>(bytes_[at]) : 0U);
        return word >> (8 * end - first - count) & ((std::uint64_t{1} << count) - 1);
    }

    /// Likewise.
    void put(std::uint64_t value, std::size_t count)
    {
        for (std::size_t taken = 0; count > 0; count -= taken, size_ += taken) {
            if (size_ % 8 == 0) bytes_ += '\0';
            taken = std::min(count, 8 - size_ % 8);
            const auto part = (value >> (count - taken) & ((1U << taken) - 1)) << (8 - size_ % 8 - taken);
            bytes_.back() = static_cast<char>(static_cast<unsigned char>(bytes_.back()) | part);
        }
    }

    void put(const Bits &from, std::size_t first, std::size_t end)
    {
        for (; first < end; first += 56)
            put(from.get(first, std::min<std::size_t>(56, end - first)), std::min<std::size_t>(56, end - first));
    }

    static Bits of(std::string bytes)
    {
        Bits made;
        made.size_ = 8 * bytes.size();
        made.bytes_ = std::move(bytes);
        return made;
    }

private:
    std::string bytes_;
    std::size_t size_ = 0;
};

/// From one mark to the next.
struct Piece {
    Bits bits;
    std::size_t first, end;

    [[nodiscard]] bool is_block() const { return bits.get(first, mark_bits) == block_mark; }
    [[nodiscard]] std::uint32_t checksum() const
    {
        return static_cast<std::uint32_t>(bits.get(first + mark_bits, checksum_bits));
    }
};

/// Nothing if it is not one whole block that passes its checksum.
std::optional<std::string> decode_block(const Piece &piece)
{
    if (!piece.is_block()) return std::nullopt;
    Bits whole = Bits::of("BZh9");
    whole.put(piece.bits, piece.first, piece.end);
    whole.put(end_mark, mark_bits);
    whole.put(piece.checksum(), checksum_bits);
    bz_stream stream{};
    if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
    const std::unique_ptr<bz_stream, decltype(&BZ2_bzDecompressEnd)> owner(&stream, BZ2_bzDecompressEnd);
    stream.next_in = whole.bytes().data();
    stream.avail_in = static_cast<unsigned>(whole.bytes().size());
    std::string text;
    int status = BZ_OK;
    while (status == BZ_OK && stream.avail_out == 0) {
        stream.avail_out = 1 << 20;
        text.resize(text.size() + stream.avail_out);
        stream.next_out = &text[text.size() - stream.avail_out];
        status = BZ2_bzDecompress(&stream);
    }
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    text.resize(text.size() - stream.avail_out);
    return status == BZ_STREAM_END ? std::optional(std::move(text)) : std::nullopt;
}

class Bzip2 final : public ByteSource {
public:
    Bzip2(std::unique_ptr<ByteSource> source, std::string name) : source_(std::move(source)), name_(std::move(name)) {}

    std::size_t read_some(char *to, std::size_t bytes) override
    {
        while (taken_ == text_.size())
            if (!advance()) return 0;
        const std::size_t count = text_.copy(to, bytes, taken_);
        taken_ += count;
        return count;
    }

    [[nodiscard]] double fraction_read() const override { return source_->fraction_read(); }

private:
    struct Job {
        std::shared_ptr<const Piece> piece;
        std::future<std::optional<std::string>> text;
    };

    /// The bit at which the next mark starts, or the end of the file.
    std::size_t find_mark()
    {
        constexpr std::size_t step = std::size_t{1} << 16;
        std::uint64_t window = 0;
        for (std::size_t at = (start_ + mark_bits) / 8;; at++) {
            while (at >= unread_.size()) {
                if (at > longest_block) refuse_damaged(name_, "is damaged: a block has no end");
                const std::size_t had = unread_.size();
                unread_.resize(had + step);
                unread_.resize(had + source_->read(&unread_[had], step));
                if (unread_.size() == had) return 8 * had;
            }
            window = window << 8 | static_cast<unsigned char>(unread_[at]);
            for (std::size_t shift = 0; shift < 8; shift++) {
                const std::uint64_t found = window << (16 - shift) >> 16;
                const std::size_t first = 8 * (at + 1) - shift - mark_bits;
                if ((found == block_mark || found == end_mark) && first >= start_ + mark_bits) return first;
            }
        }
    }

    /// Keeps every core busy, and takes the oldest job.
    std::optional<Job> next_job()
    {
        while (!at_end_ && jobs_.size() <= threads_) {
            const std::size_t end = find_mark();
            at_end_ = end == 8 * unread_.size();
            const auto piece =
                std::make_shared<const Piece>(Piece{Bits::of(unread_.substr(0, (end + 7) / 8)), start_, end});
            unread_.erase(0, end / 8);
            start_ = end % 8;
            jobs_.push_back({piece, std::async(threads_ > 1 ? std::launch::async : std::launch::deferred,
                                               [piece] { return decode_block(*piece); })});
        }
        if (jobs_.empty()) return std::nullopt;
        Job job = std::move(jobs_.front());
        jobs_.pop_front();
        return job;
    }

    /// False at the end.
    bool advance()
    {
        std::optional<Job> job = next_job();
        if (!job && in_stream_) refuse_damaged(name_, "is cut short");
        if (!job) return false;
        const Piece &piece = *job->piece;
        in_stream_ = piece.is_block();
        if (!in_stream_) {
            check_end(piece);
            return true;
        }
        std::optional<std::string> text = job->text.get();
        if (!text) { // about once in 17 TB, a block's own bits look like a mark
            const std::optional<Job> rest = next_job();
            if (!rest) refuse_damaged(name_, "is cut short");
            Piece joined = {{}, 0, 0};
            for (const Piece *part : {&piece, rest->piece.get()}) joined.bits.put(part->bits, part->first, part->end);
            joined.end = joined.bits.size();
            text = decode_block(joined);
        }
        if (!text) refuse_damaged(name_, "is damaged: a block fails its checksum");
        checksum_ = std::rotl(checksum_, 1) ^ piece.checksum();
        text_ = std::move(*text);
        taken_ = 0;
        return true;
    }

    /// A stream ends with a checksum of its blocks'. Then comes the next one's header, or nothing but zeros.
    void check_end(const Piece &piece)
    {
        const std::size_t after = (piece.first + mark_bits + checksum_bits + 7) / 8 * 8;
        const bool is_last = at_end_ && jobs_.empty();
        if (piece.end < after) refuse_damaged(name_, "is cut short");
        if (piece.bits.get(piece.first, mark_bits) != end_mark || piece.checksum() != checksum_ ||
            (!is_last && piece.end != after + 32))
            refuse_damaged(name_, "is damaged: it fails its checksum");
        for (std::size_t at = after; is_last && at < piece.end; at += 8)
            if (piece.bits.get(at, 8) != 0) refuse_damaged(name_, "is cut short, or has other bytes after its end");
        checksum_ = 0;
    }

    std::unique_ptr<ByteSource> source_;
    std::string name_, unread_, text_;
    std::size_t start_ = 32; ///< the bit of `unread_` at which the next piece starts; at first, after the header
    std::size_t taken_ = 0, threads_ = static_cast<std::size_t>(omp_get_max_threads());
    std::deque<Job> jobs_;
    std::uint32_t checksum_ = 0;
    bool at_end_ = false, in_stream_ = true;
};

} // namespace

std::unique_ptr<ByteSource> decode_bzip2(std::unique_ptr<ByteSource> source, const std::string &name)
{
    return std::make_unique<Bzip2>(std::move(source), name);
}

} // namespace trifid
