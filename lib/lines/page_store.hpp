// The pages of a packed list with their index, in memory or in a file. What comes from a file is checked as it is read.
#pragma once

#include "io/byte_store.hpp"
#include "lines/page.hpp"

namespace trifid {

struct PageRange {
    [[nodiscard]] std::size_t size() const { return end - first; }
    friend auto operator<=>(const PageRange &, const PageRange &) = default;
    std::size_t first, end;
};

/// The two parts of some pages, each followed by TF_PADDING words.
struct PageWords {
    ByteView lines, widths;
};

struct PageStore {
    struct Gas {
        std::string name; ///< in lower case
        std::vector<PageWidths> pages;
        ByteStore words, digests;
        std::vector<std::uint64_t> digest_starts = {0};
    };

    /// Empty, and in memory unless there is a folder for its files.
    PageStore(std::span<const std::string> gas_names, bool with_quanta, const std::string &folder);

    /// Lets this many lines be appended while threads are filling pages.
    void reserve(std::uint64_t count);
    /// All but its words, for which it returns the place.
    std::uint64_t append(const EncodedPage &page);
    /// Threads may call it at once.
    void fill(std::uint64_t place, const EncodedPage &page);
    /// Adds the padding. Nothing is appended afterwards.
    void seal();
    /// Counts where each page begins, once the index has been read from a file.
    void index_pages();

    [[nodiscard]] std::uint64_t lines_in(PageRange range) const { return starts[range.end] - starts[range.first]; }
    /// Throws, naming those it has, if it has no such gas.
    [[nodiscard]] std::size_t gas_named(const std::string &name) const;

    /// Threads may call these at once.
    [[nodiscard]] PageWords words(PageRange range, std::size_t gas) const;
    [[nodiscard]] std::vector<DigestEntry> digests(PageRange range, std::size_t gas) const;
    /// With the widths for the first of these gases in its rows, and with no tally.
    [[nodiscard]] LineBatch decode(std::size_t page, std::span<const std::size_t> wanted, bool with_quanta) const;

    std::vector<Species> slots;
    std::vector<Page> pages;
    std::vector<std::uint64_t> starts = {0}; ///< each page's first line, and then the number of lines
    ByteStore lines;
    std::vector<Gas> gases;
    bool has_quanta;
    std::vector<PageQuanta> quanta_pages;
    std::vector<std::uint64_t> quanta_starts = {0};
    ByteStore quanta;
};

/// The bytes that follow the last page's words.
constexpr std::size_t word_padding = 128;
constexpr std::size_t part_bytes = page_columns * sizeof(std::int32_t); ///< for a line

[[noreturn]] void refuse_packed(const std::string &name, const std::string &problem);

} // namespace trifid
