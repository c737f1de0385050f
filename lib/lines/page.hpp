// A page of a packed list: neighbouring lines as integer codes, and what its index says of them.
// These structs are the file's own records, as doc/packed-format.md describes them, so they cannot change.
#pragma once

#include <cstdint>

#include "lines/line_batch.hpp"

namespace trifid {

/// A layer is an odd number of cache lines: at a power of two, all of a page's streams would share the same sets.
constexpr std::size_t layer_lines = 8080, most_layers = 8;
constexpr std::size_t page_columns = 3; ///< of 32-bit words, in each of a page's two parts
constexpr std::int32_t greatest_code = 0x7FFFFFFE;

/// Widths are bounded at the temperatures where log2(296 K / T) is first_anchor - k * anchor_step.
constexpr std::size_t anchors = 5;
constexpr double first_anchor = 1.5, anchor_step = 1.5;

/// Layers and digests weigh lines at this anchor, which is 837 K. A digest's bins are this wide in energy.
constexpr std::size_t weighing_anchor = 2;
constexpr double weighing_log_temperature = first_anchor - weighing_anchor * anchor_step, digest_bin = 256;
/// log2 of the Boltzmann factor there, for each cm-1.
extern const double weighing_slope;

struct Scale {
    [[nodiscard]] double at(std::int32_t code) const { return base + step * code; }
    double base, step;
};

/// A function of a code, which remembers its values: a page's exponents seldom have more than a few dozen.
template <class Function> class OfCode {
public:
    explicit OfCode(Function function) : function_(function) { codes_.fill(-1); }

    auto operator()(std::int32_t code)
    {
        const std::size_t at = static_cast<std::size_t>(code) % codes_.size();
        if (codes_[at] != code) {
            codes_[at] = code;
            values_[at] = function_(code);
        }
        return values_[at];
    }

private:
    Function function_;
    std::array<std::int32_t, 256> codes_;
    std::array<std::invoke_result_t<Function, std::int32_t>, 256> values_{};
};

struct Page {
    [[nodiscard]] double low() const { return position.base; }
    [[nodiscard]] double high() const { return position.at(last_code); }

    std::uint64_t checksum;
    std::int32_t count, layers; ///< each layer is weaker than the one before, and is sorted by position
    std::int32_t last_code, unused;
    Scale position, log_intensity, energy; ///< the step in log_intensity is not positive
};

struct Interval {
    void take(float value)
    {
        least = std::min(least, value);
        greatest = std::max(greatest, value);
    }
    void take(Interval other)
    {
        least = std::min(least, other.least);
        greatest = std::max(greatest, other.greatest);
    }
    float least = 1e37F, greatest = -1e37F;
};

struct WidthBounds {
    std::array<Interval, anchors> air, self; ///< half-widths per atmosphere
    Interval exponent, shift;
};

/// The part of a page that depends on the broadener.
struct PageWidths {
    std::uint64_t checksum, digest_checksum;
    std::int32_t digest_count, unused;
    Scale air_hwhm, self_hwhm, air_exponent, self_exponent, shift;
    WidthBounds bounds;
};

/// Stands, far away, for a page's lines of one species and bin of energy, as broadened by air or by themselves.
struct DigestEntry {
    float log_wing;         ///< log2 of the sum of strength times half-width, at the weighing anchor
    float energy, exponent; ///< means, with those weights
    std::uint16_t place;    ///< likewise, from 0 at the page's first line to 65535 at its last
    std::uint8_t slot, is_self;
};

struct PageQuanta {
    std::uint64_t checksum, bytes;
};

static_assert(sizeof(Page) == 72 && sizeof(PageWidths) == 200 && sizeof(DigestEntry) == 16 && sizeof(PageQuanta) == 16);

/// XXH3, in its 64-bit form.
std::uint64_t checksum_of(std::span<const std::byte> bytes);

struct EncodedPage {
    struct Gas {
        PageWidths index;
        std::vector<std::int32_t> words;
        std::vector<DigestEntry> digest; ///< none if it would not be far smaller than the page
    };

    Page index;
    std::vector<std::int32_t> words;
    std::vector<Gas> gases;
    std::vector<std::byte> quanta; ///< deflated
    Rounding rounding;
};

/// A row and its position. A page is made from a sorted run of these.
using PlacedRow = std::pair<double, std::uint32_t>;
/// Each species's number within a packed list.
using SlotTable = std::array<std::uint8_t, most_species>;

std::vector<PlacedRow> in_order(const LineRows &lines);
/// How many of these make the next page.
std::size_t page_size(std::span<const PlacedRow> sorted);
EncodedPage encode_page(const LineRows &lines, std::span<const PlacedRow> sorted, const SlotTable &slots);

/// What the three words of widths hold of one of a page's `count` lines.
struct WidthCodes {
    WidthCodes(const std::int32_t *words, std::size_t count, std::size_t at)
        : air_hwhm(words[at] & 0xFFFF), self_hwhm(words[at] >> 16 & 0xFFFF), air_exponent(words[count + at] & 0xFFFF),
          self_exponent(words[count + at] >> 16 & 0xFFFF), shift(words[2 * count + at] >> 8 & 0xFFFFFF),
          slot(static_cast<std::size_t>(words[2 * count + at] & 0xFF))
    {
    }

    /// A slot past the end of `slots` is read as the first.
    [[nodiscard]] Species species(std::span<const Species> slots) const
    {
        return slots[slot < slots.size() ? slot : 0];
    }

    std::int32_t air_hwhm, self_hwhm, air_exponent, self_exponent, shift;
    std::size_t slot;
};

void decode_page(const Page &page, const std::int32_t *words, const PageWidths &widths, const std::int32_t *width_words,
                 std::span<const Species> species, std::span<Row> rows);
/// False if the bytes are not those of that many.
bool decode_quanta(std::span<const std::byte> bytes, std::span<Quanta> quanta);

} // namespace trifid
