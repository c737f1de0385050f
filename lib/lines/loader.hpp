// Makes a list of the right kind from what a caller names: columns in memory, or pages.
#pragma once

#include <optional>

#include "lines/packer.hpp"
#include "lines/reader.hpp"

namespace trifid {

/// It has exactly one of the two forms.
struct LoadedLines {
    [[nodiscard]] const Catalogue &catalogue() const { return *(list ? list->catalogue() : packed->catalogue); }
    /// Some lines in order of position, with any quanta and no tally.
    [[nodiscard]] LineBatch rows(std::size_t first, std::size_t count) const;

    /// A copy with the lines of these species alone.
    [[nodiscard]] LoadedLines only(std::span<const Species> species, double memory_bytes) const;
    /// A copy that lacks the lines for which `takes` is true. It is given each in turn, as some rows and a place in
    /// them. A species may be left with no lines.
    [[nodiscard]] LoadedLines without(const std::function<bool(const LineRows &, std::size_t)> &takes,
                                      double memory_bytes) const;

    std::shared_ptr<const LineList> list;
    std::shared_ptr<const PackedList> packed;
};

/// One packed file, if all of it is selected, stays where it is. Other lines become columns or, past `memory_bytes`,
/// pages in a temporary file. With quanta, they are always columns, and have their levels.
LoadedLines load_lines(std::span<const std::string> paths, const LineSelection &selection, double memory_bytes,
                       const Progress &progress, Warnings &warnings);

LoadedLines load_lines(const trifid_line_arrays &arrays, Warnings &warnings);

/// Packs lines from any number of calls, to a file or, with no path, in memory.
class Packing {
public:
    /// With no gases in the options, the first lines bring theirs.
    Packing(PackOptions options, std::optional<std::string> path);

    /// The selection's gases and quanta are replaced by the options'.
    void add(std::span<const std::string> paths, LineSelection selection, const Progress &progress, Warnings &warnings);
    void add(const trifid_line_arrays &arrays);
    LoadedLines finish(const Progress &progress, Warnings &warnings);

private:
    /// Closes it, to stay closed unless the call succeeds: a list must never lack some of its lines.
    LineSink begin();
    /// Unless it has its gases already.
    void settle_gases(std::vector<std::string> gases);

    PackOptions options_;
    std::optional<std::string> path_;
    Catalogue catalogue_;
    Packer packer_;
    bool is_open_ = true;
};

} // namespace trifid
