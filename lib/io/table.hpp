// An axis with columns of values, and the formats it can be written in.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "io/output.hpp"
#include "io/plot.hpp"

namespace trifid {

struct TableColumn {
    std::string name; ///< letters, digits and underscores
    std::string unit;
    std::string label; ///< what sets this column apart, for a header or a legend
    std::span<const double> values = {};
    bool is_whole = false; ///< as counts are, which text then shows as such
};

struct TableNote {
    std::string key;
    std::string value; ///< any text
};

struct Table {
    Plot plot;
    std::vector<TableNote> notes;       ///< how it was made
    std::vector<TableColumn> columns;   ///< the axis first; all of one length, which is not zero
    std::vector<std::string> inputs;    ///< the files that it was made from, which it must not replace
    std::string extension = "SPECTRUM"; ///< its name in a FITS file
    std::shared_ptr<const std::vector<std::string>> more_inputs = nullptr; ///< that many tables share

    /// Of both kinds.
    [[nodiscard]] std::vector<std::string> all_inputs() const;
};

using TableWriter = void (*)(const Table &, const Sink &);

void write_txt(const Table &table, const Sink &sink);
void write_csv(const Table &table, const Sink &sink);
void write_npy(const Table &table, const Sink &sink);
void write_fits(const Table &table, const Sink &sink);
void write_svg(const Table &table, const Sink &sink);
/// With a logarithmic scale in the first panel.
void write_log_svg(const Table &table, const Sink &sink);
/// The plot's panels, curves and words as JSON, for another program to draw.
void write_layout(const Table &table, const Sink &sink);

/// The writer that `format` names or, if that is null, that the path's extension does.
TableWriter table_writer(const char *format, const std::string &path);

/// The notes and the columns' labels, as lines of printable text.
std::vector<std::string> describe(const Table &table);

} // namespace trifid
