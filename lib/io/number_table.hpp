// A small table of numbers as people and instruments save one: as delimited text, JCAMP-DX or FITS.
#pragma once

#include <map>
#include <vector>

#include "io/unit.hpp"

namespace trifid {

struct NumberColumn {
    std::string name;                              ///< UTF-8 that is safe to show; empty if it has none
    std::vector<double> values;                    ///< NaN for a gap, and for a cell of `words`
    std::map<std::size_t, std::string> words = {}; ///< by row, the cells that are not bare numbers
    bool is_text = false;
};

struct NumberTable {
    [[nodiscard]] std::size_t rows() const { return columns[0].values.size(); }
    [[nodiscard]] bool has_names() const;
    /// The columns that are not text.
    [[nodiscard]] std::vector<std::size_t> numeric_columns() const;
    /// A column that is in `unit`, in `wanted`. A cell may have a unit of its own. Throws at one that is no number.
    [[nodiscard]] std::vector<double> numbers(std::size_t column, const Unit &unit = {}, const Unit &wanted = {}) const;

    /// These name the file, and the line of the row.
    [[noreturn]] void refuse(const std::string &problem) const;
    [[noreturn]] void refuse(std::size_t row, const std::string &problem) const;

    std::string source;                ///< safe to put in a message
    std::vector<NumberColumn> columns; ///< with at least one row
    std::vector<std::size_t> lines;    ///< of each row in the file, from 1; none if it is from no file
    std::string title = {};            ///< what stands above columns that have no names
    std::string comments = {};         ///< and above those that have
};

/// `block` chooses among a JCAMP-DX file's spectra, by number from 1 or by title, or among a FITS file's HDUs.
NumberTable read_number_table(const std::string &path, const std::string &block = {});

constexpr std::size_t most_table_lines = 2'000'000;

// The formats, which have files of their own.
NumberTable parse_delimited(std::string_view contents, const std::string &source);
NumberTable read_fits_spectrum(const std::string &path, const std::string &choice);
bool is_jcamp(std::string_view contents);
NumberTable parse_jcamp(std::string_view contents, const std::string &source, const std::string &block);

} // namespace trifid
