// The HDUs of a FITS file, and their bytes. A pipe or a compressed file is first copied to a temporary one.
#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <optional>
#include <tuple>

#include "io/byte_store.hpp"
#include "io/fits_header.hpp"
#include "io/output.hpp"

namespace trifid {

struct Hdu {
    int number;
    Cards cards;
    std::uint64_t header_offset, data_offset;
    double data_bytes; ///< as its header claims, without padding
};

struct FitsColumn {
    std::string unit;
    std::vector<double> values;
};

/// Threads may share one.
class FitsFile {
public:
    explicit FitsFile(const std::string &path);

    [[nodiscard]] const std::string &path() const { return path_; }
    [[nodiscard]] Hdu first() const;
    [[nodiscard]] std::optional<Hdu> after(const Hdu &hdu) const;

    /// A card's value, which must be a whole number from `least` up.
    [[nodiscard]] std::int64_t whole(const Hdu &hdu, const std::string &keyword, std::int64_t least,
                                     double otherwise = NAN) const;
    /// NAXISn, or ZNAXISn for the prefix Z, with the first axis first.
    [[nodiscard]] std::vector<std::int64_t> lengths(const Hdu &hdu, const std::string &prefix = "") const;
    [[nodiscard]] int bitpix(const Hdu &hdu, const std::string &prefix = "") const;

    /// Throws unless the file has all of the HDU's data. Some cameras leave out the padding after it.
    void check_holds(const Hdu &hdu) const;
    /// Throws if the HDU has a DATASUM that is not its data's.
    void check_datasum(const Hdu &hdu) const;
    /// For a file that is opened again.
    void skip_datasums() { checks_datasums_ = false; }
    /// `offset` is from the start of the HDU's data.
    void read(const Hdu &hdu, std::uint64_t offset, std::span<std::byte> to) const;

    /// Its header and data as they are, in whole blocks.
    void copy(const Hdu &hdu, const Sink &sink) const;
    /// The size of that.
    [[nodiscard]] static std::uint64_t stored_bytes(const Hdu &hdu);
    /// Of a binary table, row after row. Nothing if it has no such column of numbers.
    [[nodiscard]] std::optional<FitsColumn> column(const Hdu &hdu, std::string_view name) const;

    [[noreturn]] void refuse(const std::string &complaint) const;
    [[noreturn]] void refuse_damaged(const Hdu &hdu, const std::string &fault) const;

private:
    [[nodiscard]] Hdu read_header(int number, std::uint64_t offset) const;

    std::string path_, name_;
    ByteStore bytes_;
    bool checks_datasums_ = true;
};

/// A number as FITS stores it.
template <class Number> Number from_big_endian(const std::byte *bytes)
{
    const auto as = [&](auto word) {
        std::memcpy(&word, bytes, sizeof word);
        if constexpr (std::endian::native == std::endian::big) return std::bit_cast<Number>(word);
        if constexpr (sizeof word == 2) word = __builtin_bswap16(word);
        if constexpr (sizeof word == 4) word = __builtin_bswap32(word);
        if constexpr (sizeof word == 8) word = __builtin_bswap64(word);
        return std::bit_cast<Number>(word);
    };
    return as(std::get<std::countr_zero(sizeof(Number))>(
        std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>()));
}

/// Between the host's byte order and FITS's, for `count` numbers of `bytes` each. It may work in place.
void reorder_bytes(const std::byte *from, std::size_t count, std::size_t bytes, std::byte *to);

/// What the letter of a TFORM stands for; 0 unless it is a real number or an integer.
int bitpix_of_form(char letter);

/// Calls `use` with a zero of the type that a valid BITPIX stands for.
template <class Use> void with_stored_type(int bitpix, Use use)
{
    if (bitpix == 8) use(std::uint8_t{});
    if (bitpix == 16) use(std::int16_t{});
    if (bitpix == 32) use(std::int32_t{});
    if (bitpix == 64) use(std::int64_t{});
    if (bitpix == -32) use(float{});
    if (bitpix == -64) use(double{});
}

/// Calls `use` with an unsigned zero of 1, 2, 4 or 8 bytes.
template <class Use> void with_word(std::size_t bytes, Use use)
{
    if (bytes == 1) use(std::uint8_t{});
    if (bytes == 2) use(std::uint16_t{});
    if (bytes == 4) use(std::uint32_t{});
    if (bytes == 8) use(std::uint64_t{});
}

/// BSCALE, BZERO and BLANK.
struct Scaling {
    double scale = 1, zero = 0;
    std::optional<std::int64_t> blank = {};

    template <class Stored> [[nodiscard]] double physical(Stored stored) const
    {
        if constexpr (std::is_integral_v<Stored>)
            if (stored == blank) return NAN;
        if constexpr (std::is_same_v<Stored, std::int64_t>) // a small unsigned one would otherwise be rounded away
            if (scale == 1 && zero == 0x1p63)
                return static_cast<double>(static_cast<std::uint64_t>(stored) ^ std::uint64_t{1} << 63);
        return static_cast<double>(stored) * scale + zero;
    }
};

} // namespace trifid
