// Lines as a table with named columns, as NIST's MATS keeps them.
#pragma once

#include "io/number_table.hpp"
#include "io/text_file.hpp"
#include "lines/collisions.hpp"
#include "lines/format.hpp"

namespace trifid {

/// Whether a file names MATS's columns near its start.
bool is_line_table(const FileRef &file);

class LineTable {
public:
    LineTable(const FileRef &file, Warnings &warnings);

    [[nodiscard]] const NumberTable &table() const { return table_; }
    /// Its records are the numbers of the rows, as text. `broadener` is empty for air. Throws MissingWidths.
    [[nodiscard]] std::unique_ptr<Format> format(const std::string &broadener) const;

private:
    NumberTable table_;
    std::vector<std::string> names_; ///< in lower case
};

} // namespace trifid
