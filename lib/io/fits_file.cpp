// The HDUs of a FITS file, and their bytes. A pipe or a compressed file is first copied to a temporary one.
#include "io/fits_file.hpp"

#include <filesystem>

#include "io/byte_source.hpp"
#include "io/numbers.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_cards = 1'000'000, most_fits_axes = 999, copied_bytes = std::size_t{1} << 18;

bool has_text_at(const ByteStore &bytes, std::uint64_t offset, std::string_view words)
{
    std::string found(words.size(), '\0');
    if (bytes.size() < offset + words.size()) return false;
    bytes.read(offset, std::as_writable_bytes(std::span(found)));
    return found == words;
}

/// Empty unless it begins with `signature`.
ByteStore plain_bytes(const std::string &path, std::string_view signature)
{
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
        if (ByteStore file = ByteStore::of_file(path); has_text_at(file, 0, signature)) return file;
    const std::unique_ptr<ByteSource> source = open_bytes({path});
    std::string chunk(copied_bytes, '\0');
    std::size_t count = source->read(chunk.data(), chunk.size());
    if (!chunk.starts_with(signature)) return ByteStore();
    ByteStore copy(temporary_folder());
    for (; count > 0; count = source->read(chunk.data(), chunk.size()))
        copy.append(std::as_bytes(std::span(chunk.data(), count)));
    return copy;
}

/// The ones' complement sum of 32-bit words.
double word_sum(const ByteStore &bytes, std::uint64_t first, std::uint64_t end)
{
    std::uint64_t sum = 0;
    for (; first < end; first += copied_bytes) {
        std::vector<std::byte> chunk(std::min<std::uint64_t>(copied_bytes, end - first));
        bytes.read(first, chunk);
        chunk.resize((chunk.size() + 3) / 4 * 4);
        for (std::size_t at = 0; at < chunk.size(); at += 4) sum += from_big_endian<std::uint32_t>(&chunk[at]);
        while (sum > UINT32_MAX) sum = (sum & UINT32_MAX) + (sum >> 32);
    }
    return static_cast<double>(sum);
}

double padded(double bytes)
{
    return std::ceil(bytes / fits_block) * fits_block;
}

} // namespace

/// Sixteen bytes at a time, by shifts and shuffles that every processor has.
void reorder_bytes(const std::byte *from, std::size_t count, std::size_t bytes, std::byte *to)
{
    using Halves = std::uint16_t __attribute__((vector_size(16)));
    const std::size_t total = count * bytes;
    if (bytes == 1 || std::endian::native == std::endian::big) {
        std::memmove(to, from, total);
        return;
    }
    const auto reorder = [&](std::size_t at, std::size_t length) {
        Halves halves = {};
        std::memcpy(&halves, from + at, length);
        halves = halves << 8 | halves >> 8;
        if (bytes == 4) halves = __builtin_shufflevector(halves, halves, 1, 0, 3, 2, 5, 4, 7, 6);
        if (bytes == 8) halves = __builtin_shufflevector(halves, halves, 3, 2, 1, 0, 7, 6, 5, 4);
        std::memcpy(to + at, &halves, length);
    };
    std::size_t at = 0;
    for (; at + sizeof(Halves) <= total; at += sizeof(Halves)) reorder(at, sizeof(Halves));
    if (at < total) reorder(at, total - at);
}

int bitpix_of_form(char letter)
{
    constexpr int values[] = {8, 16, 32, 64, -32, -64};
    const std::size_t at = std::string_view("BIJKED").find(letter);
    return at < std::size(values) ? values[at] : 0;
}

FitsFile::FitsFile(const std::string &path)
    : path_(path), name_(FileRef{path}.name()), bytes_(plain_bytes(path, "SIMPLE  ="))
{
    if (bytes_.size() == 0) refuse("is not a FITS file; give one that is: plain, tile-compressed, or in gzip or bzip2");
}

void FitsFile::refuse(const std::string &complaint) const
{
    throw Error(TRIFID_ERROR_FORMAT, text(name_, " ", complaint));
}

void FitsFile::refuse_damaged(const Hdu &hdu, const std::string &fault) const
{
    refuse(text("is damaged in HDU ", hdu.number, ": ", fault, "; fetch it again, or examine it with fitsverify"));
}

std::int64_t FitsFile::whole(const Hdu &hdu, const std::string &keyword, std::int64_t least, double otherwise) const
{
    const double value = card_number(hdu.cards, keyword, otherwise);
    if (value != std::floor(value) || value < static_cast<double>(least) || value > 0x1p53)
        refuse_damaged(hdu, text(keyword, " is missing, or is not a whole number from ", least, " up"));
    return static_cast<std::int64_t>(value);
}

std::vector<std::int64_t> FitsFile::lengths(const Hdu &hdu, const std::string &prefix) const
{
    const auto rank = static_cast<std::size_t>(whole(hdu, prefix + "NAXIS", 0));
    if (rank > most_fits_axes) refuse_damaged(hdu, text(prefix, "NAXIS is past ", most_fits_axes));
    std::vector<std::int64_t> found;
    while (found.size() < rank) found.push_back(whole(hdu, text(prefix, "NAXIS", found.size() + 1), 0));
    return found;
}

int FitsFile::bitpix(const Hdu &hdu, const std::string &prefix) const
{
    const std::int64_t value = whole(hdu, prefix + "BITPIX", -64);
    if (!is_among(text(value), " 8 16 32 64 -32 -64 ")) refuse_damaged(hdu, text(prefix, "BITPIX cannot be ", value));
    return static_cast<int>(value);
}

Hdu FitsFile::read_header(int number, std::uint64_t offset) const
{
    Hdu hdu = {number, {}, offset, offset, 0};
    std::string block(fits_block, ' ');
    for (bool has_ended = false; !has_ended; hdu.data_offset += fits_block) {
        if (hdu.data_offset + fits_block > bytes_.size())
            refuse(text("is truncated or damaged in the header of HDU ", number, "; fetch it again"));
        if (hdu.cards.size() > most_cards) refuse_damaged(hdu, text("its header has no END in ", most_cards, " cards"));
        bytes_.read(hdu.data_offset, std::as_writable_bytes(std::span(block)));
        std::ranges::replace(block, '\0', ' ');
        for (std::size_t at = 0; at < fits_block && !has_ended; at += fits_card) {
            const std::string_view card = std::string_view(block).substr(at, fits_card);
            has_ended = card.starts_with("END     ");
            if (!has_ended) hdu.cards.emplace_back(card.substr(0, card.find_last_not_of(' ') + 1));
        }
    }
    while (hdu.cards.back().empty()) hdu.cards.pop_back();
    const std::vector<std::int64_t> axes = lengths(hdu);
    const bool has_groups = number == 0 && !axes.empty() && axes[0] == 0 && card_value(hdu.cards, "GROUPS") == "T";
    double count = axes.empty() ? 0 : 1;
    for (std::size_t axis = has_groups ? 1 : 0; axis < axes.size(); axis++)
        count = std::min(count * static_cast<double>(axes[axis]), 1e100);
    if (number > 0 || has_groups)
        count = (count + static_cast<double>(whole(hdu, "PCOUNT", 0, 0))) *
                static_cast<double>(std::max<std::int64_t>(whole(hdu, "GCOUNT", 0, 1), 1));
    hdu.data_bytes = count * std::abs(bitpix(hdu)) / 8;
    return hdu;
}

Hdu FitsFile::first() const
{
    return read_header(0, 0);
}

std::optional<Hdu> FitsFile::after(const Hdu &hdu) const
{
    check_holds(hdu);
    const std::uint64_t offset = hdu.data_offset + static_cast<std::uint64_t>(padded(hdu.data_bytes));
    return has_text_at(bytes_, offset, "XTENSION") ? std::optional(read_header(hdu.number + 1, offset)) : std::nullopt;
}

void FitsFile::check_holds(const Hdu &hdu) const
{
    if (const std::uint64_t present = bytes_.size() - hdu.data_offset; hdu.data_bytes > static_cast<double>(present))
        refuse(text("is truncated, or its header is wrong: HDU ", hdu.number, " claims ",
                    number_text(hdu.data_bytes, 17), " bytes of data, and the file holds ", present,
                    "; fetch it again"));
}

/// A DATASUM of 0 is left from a header that had no data. Astropy leaves both checksums stale when it saves new pixels,
/// which shows if the header no longer fits its CHECKSUM either.
void FitsFile::check_datasum(const Hdu &hdu) const
{
    if (!checks_datasums_) return;
    const double stated = card_number(hdu.cards, "DATASUM", 0);
    if (stated == 0 || std::isnan(stated)) return;
    if (card_value(hdu.cards, "ZIMAGE") != "T" && !card_value(hdu.cards, "CHECKSUM").empty() &&
        word_sum(bytes_, hdu.header_offset, hdu.data_offset) + stated != UINT32_MAX)
        return;
    if (word_sum(bytes_, hdu.data_offset, std::min(hdu.header_offset + stored_bytes(hdu), bytes_.size())) != stated)
        refuse(text("is damaged in HDU ", hdu.number,
                    ": its data do not have the checksum in DATASUM; fetch it again or, "
                    "if they were changed on purpose, renew the checksum with fitscheck --force --write"));
}

void FitsFile::read(const Hdu &hdu, std::uint64_t offset, std::span<std::byte> to) const
{
    bytes_.read(hdu.data_offset + offset, to);
}

std::uint64_t FitsFile::stored_bytes(const Hdu &hdu)
{
    return hdu.data_offset - hdu.header_offset + static_cast<std::uint64_t>(padded(hdu.data_bytes));
}

void FitsFile::copy(const Hdu &hdu, const Sink &sink) const
{
    const std::uint64_t end = hdu.header_offset + stored_bytes(hdu), present = std::min(end, bytes_.size());
    std::string chunk;
    for (std::uint64_t at = hdu.header_offset; at < present; at += chunk.size()) {
        chunk.resize(std::min<std::uint64_t>(copied_bytes, present - at));
        bytes_.read(at, std::as_writable_bytes(std::span(chunk)));
        sink(chunk);
    }
    sink(std::string(end - present, card_value(hdu.cards, "XTENSION") == "TABLE" ? ' ' : '\0'));
}

std::optional<FitsColumn> FitsFile::column(const Hdu &hdu, std::string_view name) const
{
    constexpr std::string_view letters = "XLBAIJEKDCPMQ";
    constexpr double widths[] = {0.125, 1, 1, 1, 2, 4, 4, 8, 8, 8, 8, 16, 16};
    const std::vector<std::int64_t> size = lengths(hdu);
    if (size.size() != 2) refuse_damaged(hdu, "a table needs NAXIS = 2");
    double offset = 0;
    for (std::int64_t k = 1; k <= std::min<std::int64_t>(whole(hdu, "TFIELDS", 0), most_fits_axes); k++) {
        const std::string form = card_value(hdu.cards, text("TFORM", k)) + " ";
        const std::size_t at = form.find_first_not_of("0123456789"), kind = letters.find(form[at]);
        if (kind == std::string_view::npos) refuse_damaged(hdu, text("TFORM", k, " is not understood"));
        const double repeat = at == 0 ? 1 : parse_number(form.substr(0, at)), first = offset;
        offset += std::ceil(repeat * widths[kind]);
        if (offset > static_cast<double>(size[0])) refuse_damaged(hdu, "its columns do not fit a row");
        if (lower_case(card_value(hdu.cards, text("TTYPE", k))) != name || repeat == 0 || bitpix_of_form(form[at]) == 0)
            continue;
        const Scaling scaling = {card_number(hdu.cards, text("TSCAL", k), 1),
                                 card_number(hdu.cards, text("TZERO", k), 0)};
        const ByteView rows = bytes_.view(hdu.data_offset, static_cast<std::uint64_t>(size[0] * size[1]));
        FitsColumn found = {card_value(hdu.cards, text("TUNIT", k)), {}};
        with_stored_type(bitpix_of_form(form[at]), [&](auto type) {
            for (std::int64_t row = 0; row < size[1]; row++)
                for (std::int64_t part = 0; part < std::llround(repeat); part++)
                    found.values.push_back(scaling.physical(from_big_endian<decltype(type)>(
                        &rows.bytes[row * size[0] + std::llround(first) + part * sizeof type])));
        });
        return found;
    }
    return std::nullopt;
}

} // namespace trifid
