// Gives a packed list its checksums, by doc/packed-format.md.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

#include "tests/fuzz/targets.hpp"

namespace {

using Word = std::uint64_t;

/// What lies outside the file reads as zero, and is not written.
class File {
public:
    explicit File(std::string &bytes) : bytes_(bytes) {}

    [[nodiscard]] Word number(Word at, std::size_t width = 8) const
    {
        Word value = 0;
        if (holds(at, width)) std::memcpy(&value, bytes_.data() + at, width);
        return value;
    }
    void set(Word at, Word value)
    {
        if (holds(at, sizeof value)) std::memcpy(bytes_.data() + at, &value, sizeof value);
    }
    void sign(Word at, Word first, Word count)
    {
        if (holds(first, count)) set(at, XXH3_64bits(bytes_.data() + first, count));
    }

    [[nodiscard]] Word sections() const { return std::min<Word>(number(12, 4), 16); }
    /// Where the directory has the first of a kind.
    [[nodiscard]] Word entry(const char *kind) const
    {
        Word at = 32;
        while (at < 32 + 32 * sections() && holds(at, 8) && std::strncmp(bytes_.data() + at, kind, 8) != 0) at += 32;
        return at;
    }
    [[nodiscard]] Word start(const char *kind) const { return number(entry(kind) + 8); }

private:
    [[nodiscard]] bool holds(Word at, Word count) const { return at <= bytes_.size() && count <= bytes_.size() - at; }

    std::string &bytes_;
};

} // namespace

/// Of the first page, and the first broadener.
std::string fuzz::signed_anew(std::string list)
{
    File file(list);
    const Word page = file.start("pages"), bounds = file.start("bounds"), words = 12 * file.number(page + 8, 4);
    file.sign(page, file.start("lines"), words);
    file.sign(bounds, file.start("widths"), words);
    file.sign(bounds + 8, file.start("digests"), 16 * file.number(bounds + 16, 4));
    if (file.entry("labelled") < 32 + 32 * file.sections())
        file.sign(file.start("labelled"), file.start("labels"), file.number(file.start("labelled") + 8));
    for (Word at = 32; at < 32 + 32 * file.sections(); at += 32)
        if (file.number(at + 24) != 0) file.sign(at + 24, file.number(at + 8), file.number(at + 16));
    file.set(16, list.size());
    file.set(24, 0);
    file.sign(24, 0, 32 + 32 * file.sections());
    return list;
}
