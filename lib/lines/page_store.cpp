// The pages of a packed list with their index, in memory or in a file. What comes from a file is checked as it is read.
#include "lines/page_store.hpp"

#include <cstring>

#include "dialect_types.h"

namespace trifid {
namespace {

static_assert(word_padding >= TF_PADDING * sizeof(std::int32_t));

/// Views pages whose elements begin at `starts`, and checks each against `checksum(page)`.
template <class Checksum>
ByteView checked_view(const ByteStore &store, PageRange range, std::span<const std::uint64_t> starts,
                      std::size_t element_bytes, std::size_t padding, Checksum checksum)
{
    const auto offset = [&](std::size_t page) { return (starts[page] - starts[range.first]) * element_bytes; };
    ByteView view = store.view(starts[range.first] * element_bytes, offset(range.end) + padding);
    for (std::size_t page = range.first; page < range.end && !store.is_in_memory(); page++)
        if (checksum_of(view.bytes.subspan(offset(page), offset(page + 1) - offset(page))) != checksum(page))
            refuse_packed(store.name(), text("is damaged: page ", page + 1, " does not match its checksum"));
    return view;
}

const std::int32_t *words_of(const ByteView &view)
{
    return reinterpret_cast<const std::int32_t *>(view.bytes.data());
}

/// Kernels compute with the position codes in fixed point, which one past the page's ends could overflow.
bool holds_its_lines(const Page &page, const std::int32_t *codes)
{
    const auto last = static_cast<std::uint32_t>(page.last_code);
    std::uint32_t signs = 0;
#pragma omp simd reduction(| : signs)
    for (std::int32_t at = 0; at < page.count; at++)
        signs |= static_cast<std::uint32_t>(codes[at]) | (last - static_cast<std::uint32_t>(codes[at]));
    return signs >> 31 == 0;
}

} // namespace

void refuse_packed(const std::string &name, const std::string &problem)
{
    throw Error(TRIFID_ERROR_FORMAT, text(name, " ", problem, "; copy it again, or pack its lines again"));
}

PageStore::PageStore(std::span<const std::string> gas_names, bool with_quanta, const std::string &folder)
    : lines(folder), has_quanta(with_quanta), quanta(with_quanta ? folder : "")
{
    for (const std::string &name : gas_names) gases.push_back({name, {}, ByteStore(folder), ByteStore(folder)});
}

void PageStore::reserve(std::uint64_t count)
{
    lines.reserve(count * part_bytes);
    for (Gas &gas : gases) gas.words.reserve(count * part_bytes);
}

std::uint64_t PageStore::append(const EncodedPage &page)
{
    const std::size_t bytes = std::span(page.words).size_bytes();
    pages.push_back(page.index);
    for (std::size_t k = 0; k < gases.size(); k++) {
        gases[k].pages.push_back(page.gases[k].index);
        gases[k].words.extend(bytes);
        gases[k].digests.append(std::as_bytes(std::span(page.gases[k].digest)));
    }
    if (has_quanta) {
        quanta_pages.push_back({checksum_of(page.quanta), page.quanta.size()});
        quanta.append(page.quanta);
    }
    return lines.extend(bytes);
}

void PageStore::fill(std::uint64_t place, const EncodedPage &page)
{
    lines.write(place, std::as_bytes(std::span(page.words)));
    for (std::size_t k = 0; k < gases.size(); k++)
        gases[k].words.write(place, std::as_bytes(std::span(page.gases[k].words)));
}

void PageStore::seal()
{
    const std::array<std::byte, word_padding> zeros{};
    lines.append(zeros);
    for (Gas &gas : gases) gas.words.append(zeros);
    index_pages();
}

void PageStore::index_pages()
{
    for (const Page &page : pages) starts.push_back(starts.back() + static_cast<std::uint64_t>(page.count));
    for (Gas &gas : gases)
        for (const PageWidths &page : gas.pages)
            gas.digest_starts.push_back(gas.digest_starts.back() + static_cast<std::uint64_t>(page.digest_count));
    for (const PageQuanta &page : quanta_pages) quanta_starts.push_back(quanta_starts.back() + page.bytes);
}

std::size_t PageStore::gas_named(const std::string &name) const
{
    std::vector<std::string> names;
    for (const Gas &gas : gases) {
        if (gas.name == name) return names.size();
        names.push_back(printable(gas.name));
    }
    throw Error(TRIFID_ERROR_DATA, text(lines.name(), " has no widths for ", printable(name), ", only for ",
                                        joined(names, ", "), "; pack its lines again with that broadener"));
}

PageWords PageStore::words(PageRange range, std::size_t gas) const
{
    PageWords both = {checked_view(lines, range, starts, part_bytes, word_padding,
                                   [&](std::size_t at) { return pages[at].checksum; }),
                      checked_view(gases[gas].words, range, starts, part_bytes, word_padding,
                                   [&](std::size_t at) { return gases[gas].pages[at].checksum; })};
    for (std::size_t at = range.first; at < range.end && !lines.is_in_memory(); at++)
        if (!holds_its_lines(pages[at], words_of(both.lines) + 3 * (starts[at] - starts[range.first])))
            refuse_packed(lines.name(), text("is damaged: page ", at + 1, " has lines outside its range"));
    return both;
}

std::vector<DigestEntry> PageStore::digests(PageRange range, std::size_t gas) const
{
    const ByteView view = checked_view(gases[gas].digests, range, gases[gas].digest_starts, sizeof(DigestEntry), 0,
                                       [&](std::size_t at) { return gases[gas].pages[at].digest_checksum; });
    std::vector<DigestEntry> entries(view.bytes.size() / sizeof(DigestEntry));
    std::ranges::copy(view.bytes, reinterpret_cast<std::byte *>(entries.data()));
    return entries;
}

LineBatch PageStore::decode(std::size_t page, std::span<const std::size_t> wanted, bool with_quanta) const
{
    const auto count = static_cast<std::size_t>(pages[page].count);
    const auto rows_for = [&](std::size_t gas) {
        const PageWords codes = words({page, page + 1}, gas);
        std::vector<Row> rows(count);
        decode_page(pages[page], words_of(codes.lines), gases[gas].pages[page], words_of(codes.widths), slots, rows);
        return rows;
    };
    LineBatch batch;
    batch.rows = rows_for(wanted[0]);
    const std::size_t more = wanted.size() - 1;
    batch.widths.resize(count * more);
    for (std::size_t k = 0; k < more; k++) {
        const std::vector<Row> rows = rows_for(wanted[k + 1]);
        for (std::size_t at = 0; at < count; at++)
            batch.widths[at * more + k] = {rows[at].split(shift_field), rows[at].fields[air_hwhm_field],
                                           rows[at].fields[air_exponent_field], rows[at].fields[self_hwhm_field],
                                           rows[at].fields[self_exponent_field]};
    }
    if (!with_quanta) return batch;
    if (!has_quanta)
        throw Error(TRIFID_ERROR_DATA, text(lines.name(), " has no quantum numbers; pack its lines again with them"));
    batch.quanta.resize(count);
    const ByteView view = checked_view(quanta, {page, page + 1}, quanta_starts, 1, 0,
                                       [&](std::size_t at) { return quanta_pages[at].checksum; });
    if (!decode_quanta(view.bytes, batch.quanta))
        refuse_packed(lines.name(), text("is damaged: the quantum numbers of page ", page + 1, " cannot be inflated"));
    return batch;
}

} // namespace trifid
