// Reads lines in batches: from files, which it streams and parses in parallel, or from a caller's arrays.
#pragma once

#include <functional>
#include <limits>

#include "io/byte_source.hpp"
#include "lines/page_store.hpp"

namespace trifid {

struct LineSelection {
    [[nodiscard]] bool keeps(const trifid_isotopologue &facts) const;
    [[nodiscard]] bool keeps(const Line &line) const;

    int molecule = 0;               ///< zero for all
    std::vector<int> isotopologues; ///< none for all
    double wavenumber_min = 0, wavenumber_max = std::numeric_limits<double>::infinity();
    std::vector<std::string> gases = {}; ///< the broadeners, in lower case; none for air, or a packed list's first
    bool with_quanta = false;
    std::vector<std::string> partners = {}; ///< more broadeners; lines that lack one repeat their first widths for it
    std::string fallback = {};              ///< the gas, or "self", that stands in for any that a file lacks
    std::vector<std::string> extra_columns = {}; ///< after each record, where no header names them; in lower case
};

void check(const LineSelection &selection);

/// Where the lines go, and what is noted of them.
struct LineSink {
    Catalogue &catalogue;
    std::function<void(std::span<const LineBatch>)> take;
};

/// Where a packed list has the widths that a selection asks for.
struct PackedGas {
    std::size_t number; ///< among its gases
    bool is_self = false, is_lacking = false;
};

/// For the selection's gases, and then its partners.
std::vector<PackedGas> find_gases(const PageStore &store, const LineSelection &selection);

/// Memory follows the lines that the sink keeps, not the size of the files.
void read_lines(std::span<const FileRef> files, const LineSelection &selection, const LineSink &sink,
                const Progress &progress, Warnings &warnings);

void copy_lines(const trifid_line_arrays &arrays, const LineSink &sink);

} // namespace trifid
