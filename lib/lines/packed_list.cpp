// A packed list's form as a .tfl file, which doc/packed-format.md describes.
#include "lines/packed_list.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "io/output.hpp"
#include "lines/packed_about.hpp"
#include "lines/sources.hpp"

namespace trifid {
namespace {

using Magic = std::array<char, 8>;
constexpr Magic magic = {'\x89', 'T', 'F', 'L', '\r', '\n', '\x1a', '\n'};
constexpr std::uint32_t version = 1, most_sections = 4096;
constexpr std::uint64_t section_alignment = 64, copied_bytes = 8 << 20;

struct Header {
    Magic start;
    std::uint32_t version, sections;
    std::uint64_t file_bytes;
    std::uint64_t checksum; ///< of the header, with this zero, and the directory
};

struct Section {
    Magic kind;
    std::uint64_t offset, bytes;
    std::uint64_t checksum; ///< zero where each page has its own
};

Magic kind_named(std::string_view name)
{
    Magic kind{};
    name.copy(kind.data(), kind.size());
    return kind;
}

std::vector<std::byte> opening(Header header, std::span<const Section> sections)
{
    std::vector<std::byte> bytes(sizeof header + sections.size_bytes());
    std::memcpy(bytes.data(), &header, sizeof header);
    std::ranges::copy(std::as_bytes(sections), bytes.begin() + sizeof header);
    return bytes;
}

void require_little_endian()
{
    if constexpr (std::endian::native != std::endian::little)
        throw Error(TRIFID_ERROR_FORMAT, "packed files need a little-endian machine; use the text lists here");
}

/// Whether every code up to `last` gives a value in [least, greatest].
bool stays_within(Scale scale, std::int32_t last, double least, double greatest)
{
    return std::min(scale.base, scale.at(last)) >= least && std::max(scale.base, scale.at(last)) <= greatest &&
           std::isfinite(scale.step);
}

bool is_sound(const Page &page)
{
    return page.count > 0 && page.layers > 0 && std::cmp_less_equal(page.layers, most_layers) &&
           std::cmp_less_equal(page.count, most_layers * layer_lines) && page.last_code >= 0 &&
           page.last_code <= greatest_code && page.position.step >= 0 &&
           stays_within(page.position, page.last_code, 1e-8, 2 * highest_wavenumber) &&
           stays_within(page.log_intensity, greatest_code, 2.0 * no_intensity, 1e6) &&
           stays_within(page.energy, greatest_code, -1e4, 1e9);
}

bool is_sound(const PageWidths &page)
{
    const auto holds = [](Interval bounds, float least, float greatest) {
        return least <= bounds.least && bounds.least <= bounds.greatest && bounds.greatest <= greatest;
    };
    const auto holds_widths = [&](Interval bounds) { return holds(bounds, 0, 1e20F); };
    return page.digest_count >= 0 && stays_within(page.air_hwhm, 0xFFFF, 0, 1e4) &&
           stays_within(page.self_hwhm, 0xFFFF, 0, 1e4) && stays_within(page.air_exponent, 0xFFFF, -11, 1e3) &&
           stays_within(page.self_exponent, 0xFFFF, -11, 1e3) && stays_within(page.shift, 0xFFFFFF, -101, 1e4) &&
           std::ranges::all_of(page.bounds.air, holds_widths) && std::ranges::all_of(page.bounds.self, holds_widths) &&
           holds(page.bounds.exponent, -11, 11) && holds(page.bounds.shift, -101, 101);
}

class Opener {
public:
    explicit Opener(ByteStore file) : file_(std::move(file))
    {
        Header header{};
        const ByteView start = file_.view(0, std::min<std::uint64_t>(sizeof header, file_.size()));
        std::ranges::copy(start.bytes, reinterpret_cast<std::byte *>(&header));
        if (header.start != magic) refuse("does not begin as a packed list does");
        if (header.version > version)
            throw Error(TRIFID_ERROR_FORMAT,
                        text(file_.name(), " is a packed list of version ", header.version, ", and this Trifid reads ",
                             "version ", version, "; use a newer Trifid, or pack its lines again with this one"));
        require(header.sections <= most_sections, "its header");
        if (file_.size() < sizeof header + header.sections * sizeof(Section)) refuse("is cut short");
        sections_ = records<Section>(file_.view(sizeof header, header.sections * sizeof(Section)));
        const std::uint64_t checksum = std::exchange(header.checksum, 0);
        require(checksum_of(opening(header, sections_)) == checksum, "its header");
        if (file_.size() != header.file_bytes)
            refuse(text(file_.size() < header.file_bytes ? "is cut short" : "has something added", ": it has ",
                        file_.size(), " bytes, and was written with ", header.file_bytes));
    }

    PackedList open()
    {
        const std::vector<char> words = index<char>("about");
        PackedAbout about = read_about({words.data(), words.size()}, file_.name());
        const auto store = std::make_shared<PageStore>(about.gases, about.has_quanta, "");
        store->slots = about.slots;
        store->pages = index<Page>("pages");
        const std::size_t count = store->pages.size();
        for (std::size_t at = 0; at < count; at++)
            require(is_sound(store->pages[at]) &&
                        (at == 0 || store->pages[at - 1].high() <= store->pages[at].low() * (1 + 1e-9)),
                    "its index");
        for (std::size_t k = 0; k < about.gases.size(); k++) {
            const std::vector<PageWidths> &pages = store->gases[k].pages = index<PageWidths>("bounds", k);
            require(pages.size() == count &&
                        std::ranges::all_of(pages, [](const auto &page) { return is_sound(page); }),
                    "its index");
        }
        if (about.has_quanta) store->quanta_pages = index<PageQuanta>("labelled");
        require(store->quanta_pages.size() == (about.has_quanta ? count : 0) &&
                    std::ranges::all_of(store->quanta_pages, [](const auto &page) { return page.bytes < UINT32_MAX; }),
                "its index");
        store->index_pages();
        require(store->starts.back() == about.catalogue.line_count(), "its index");

        const std::uint64_t word_bytes = store->starts.back() * part_bytes + word_padding;
        store->lines = data("lines", 0, word_bytes);
        for (std::size_t k = 0; k < about.gases.size(); k++) {
            store->gases[k].words = data("widths", k, word_bytes);
            store->gases[k].digests = data("digests", k, store->gases[k].digest_starts.back() * sizeof(DigestEntry));
        }
        if (about.has_quanta) store->quanta = data("labels", 0, store->quanta_starts.back());
        if (std::ranges::count(sections_, kind_named("shapes"), &Section::kind) > 0) {
            std::vector<Collisions> sets = index<Collisions>("shapes");
            for (Collisions &set : sets) {
                require(is_sound(set) && set.species < about.slots.size(), "its line shapes");
                set.species = about.slots[set.species];
            }
            about.catalogue.add_collisions(sets);
        }
        return {store, std::make_shared<Catalogue>(about.catalogue)};
    }

private:
    [[noreturn]] void refuse(const std::string &problem) const { refuse_packed(file_.name(), problem); }

    void require(bool holds, const char *part) const
    {
        if (!holds) refuse(text("is damaged in ", part));
    }

    template <class Record> static std::vector<Record> records(const ByteView &view)
    {
        std::vector<Record> all(view.bytes.size() / sizeof(Record));
        std::ranges::copy(view.bytes.first(all.size() * sizeof(Record)), reinterpret_cast<std::byte *>(all.data()));
        return all;
    }

    /// Counting from zero among those of its kind.
    [[nodiscard]] const Section &find(const char *kind, std::size_t number) const
    {
        for (const Section &section : sections_)
            if (section.kind == kind_named(kind) && number-- == 0) {
                require(section.offset % section_alignment == 0 && section.offset <= file_.size() &&
                            section.bytes <= file_.size() - section.offset,
                        "its header");
                return section;
            }
        refuse(text("is damaged: it has no section of ", kind));
    }

    template <class Record> [[nodiscard]] std::vector<Record> index(const char *kind, std::size_t number = 0) const
    {
        const Section &section = find(kind, number);
        const ByteView view = file_.view(section.offset, section.bytes);
        require(checksum_of(view.bytes) == section.checksum, "its index");
        return records<Record>(view);
    }

    [[nodiscard]] ByteStore data(const char *kind, std::size_t number, std::uint64_t bytes) const
    {
        const Section &section = find(kind, number);
        require(section.bytes == bytes, "its index");
        return file_.part(section.offset, bytes);
    }

    ByteStore file_;
    std::vector<Section> sections_;
};

/// A section's bytes are in one of these two.
struct Contents {
    const char *kind;
    std::span<const std::byte> index;
    const ByteStore *data = nullptr;
};

/// With slots for their species.
std::vector<Collisions> collisions_to_store(const PackedList &list)
{
    std::vector<Collisions> sets;
    if (!list.catalogue->collisions) return sets;
    const std::vector<Species> &slots = list.store->slots;
    for (const Collisions &set : *list.catalogue->collisions)
        if (const auto slot = std::ranges::find(slots, set.species); slot != slots.end())
            sets.emplace_back(set).species = static_cast<Species>(slot - slots.begin());
    return sets;
}

std::vector<Contents> contents_of(const PageStore &store, const std::string &about, std::span<const Collisions> sets)
{
    std::vector<Contents> all = {{"about", std::as_bytes(std::span(about))},
                                 {"pages", std::as_bytes(std::span(store.pages))}};
    for (const PageStore::Gas &gas : store.gases) all.push_back({"bounds", std::as_bytes(std::span(gas.pages))});
    if (store.has_quanta) all.push_back({"labelled", std::as_bytes(std::span(store.quanta_pages))});
    for (const PageStore::Gas &gas : store.gases) all.push_back({"digests", {}, &gas.digests});
    all.push_back({"lines", {}, &store.lines});
    for (const PageStore::Gas &gas : store.gases) all.push_back({"widths", {}, &gas.words});
    if (store.has_quanta) all.push_back({"labels", {}, &store.quanta});
    if (!sets.empty()) all.push_back({"shapes", std::as_bytes(sets)});
    return all;
}

} // namespace

bool is_packed(const FileRef &file)
{
    if (plain_name(file).ends_with(".tfl")) return true;
    std::error_code error;
    Magic start{};
    return file.member.empty() && file.path != "-" && std::filesystem::is_regular_file(file.path, error) &&
           std::ifstream(file.path, std::ios::binary).read(start.data(), start.size()) && start == magic;
}

PackedList open_packed(const FileRef &file)
{
    require_little_endian();
    std::error_code error;
    if (!file.member.empty() || plain_name(file) != std::filesystem::path(file.path).filename() ||
        std::filesystem::is_other(file.path, error))
        throw Error(TRIFID_ERROR_FORMAT,
                    text(file.name(), " is a packed list, which is read in place; make it a plain file first"));
    PackedList list = open_packed(ByteStore::of_file(file.path));
    list.path = absolute_path(file.path);
    return list;
}

PackedList open_packed(ByteStore file)
{
    return Opener(std::move(file)).open();
}

void write_packed(const PackedList &list, const Sink &sink, const Progress &progress)
{
    require_little_endian();
    const std::string about = about_text(*list.catalogue, *list.store);
    const std::vector<Collisions> sets = collisions_to_store(list);
    const std::vector<Contents> contents = contents_of(*list.store, about, sets);
    Header header = {magic, version, static_cast<std::uint32_t>(contents.size()),
                     sizeof(Header) + contents.size() * sizeof(Section), 0};
    std::vector<Section> sections;
    for (const Contents &part : contents) {
        const std::uint64_t offset =
            (header.file_bytes + section_alignment - 1) / section_alignment * section_alignment;
        sections.push_back({kind_named(part.kind), offset, part.data != nullptr ? part.data->size() : part.index.size(),
                            part.data != nullptr ? 0 : checksum_of(part.index)});
        header.file_bytes = offset + sections.back().bytes;
    }
    header.checksum = checksum_of(opening(header, sections));
    std::uint64_t written = 0;
    const auto write = [&](std::span<const std::byte> bytes) {
        sink({reinterpret_cast<const char *>(bytes.data()), bytes.size()});
        written += bytes.size();
        progress.report(static_cast<double>(written) / static_cast<double>(header.file_bytes));
    };
    write(opening(header, sections));
    for (std::size_t k = 0; k < contents.size(); k++) {
        write(std::vector<std::byte>(sections[k].offset - written));
        write(contents[k].index);
        for (std::uint64_t at = 0; contents[k].data != nullptr && at < sections[k].bytes; at += copied_bytes)
            write(contents[k].data->view(at, std::min(copied_bytes, sections[k].bytes - at)).bytes);
    }
}

} // namespace trifid
