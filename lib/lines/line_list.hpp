// A line list on the host: sorted by wavenumber, in the columns that the kernels read.
#pragma once

#include <array>
#include <map>

#include "lines/column.hpp"
#include "lines/isotopologues.hpp"
#include "lines/line.hpp"
#include "runtime/error.hpp"

namespace trifid {

/// Every column is float. Where that is too coarse for the tightest tolerance, a "low" column holds the remainder.
/// So one copy of a list serves both precisions, and float kernels read 37 of its 49 bytes a line.
enum LineField {
    position_field,
    position_low_field,
    log_intensity_field, ///< log2 of S, with the Boltzmann and stimulated-emission factors at 296 K divided out
    log_intensity_low_field,
    energy_field,
    energy_low_field,
    shift_field,
    shift_low_field,
    air_hwhm_field,
    self_hwhm_field,
    air_exponent_field,
    self_exponent_field,
    line_fields
};

/// A species that a list brings with it. `facts` points into it, so it stays where it is made.
struct OwnSpecies {
    std::string name;
    PartitionTable partition;
    trifid_isotopologue facts;
};

/// What is known of a set of lines without looking at them again.
struct LineTally {
    std::map<Species, trifid_species> species;
    std::size_t unknown_energies = 0; ///< lines with HITRAN's -1 for a lower-state energy
    double greatest_log_intensity = -1e300;
};

/// Lines on their way into a list. Each thread fills its own.
class LineBatch {
public:
    /// The line has no line_fault.
    void add(const Line &line, Species species, const trifid_isotopologue &facts);
    void clear();
    [[nodiscard]] std::size_t size() const { return rows_.size(); }

private:
    friend class LineList;
    struct Row {
        std::array<float, line_fields> fields;
        Species species;
    };
    std::vector<Row> rows_;
    LineTally tally_;
};

class LineList {
public:
    /// Columns are filled up to a multiple of this, and beyond, with lines of no intensity.
    static constexpr std::size_t largest_block = 256;
    /// The log intensity of such a line.
    static constexpr float no_intensity = -1e30F;

    /// Gives it a number after those of the built-in table.
    Species adopt(std::shared_ptr<const OwnSpecies> species);
    /// Adds the batches in order, in parallel.
    void append(std::span<const LineBatch> batches);
    /// Sorts and pads. Nothing is appended afterwards.
    void finish(std::vector<std::string> sources, Warnings &warnings);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const LineTally &tally() const { return tally_; }
    [[nodiscard]] const std::vector<std::string> &sources() const { return sources_; }
    /// These two are for a species that has lines.
    [[nodiscard]] const trifid_isotopologue &facts_of(Species species) const
    {
        return *tally_.species.at(species).isotopologue;
    }
    [[nodiscard]] PartitionTable partition_of(Species species) const;
    /// With their padding.
    [[nodiscard]] std::span<const float> column(LineField field) const { return columns_[field].elements(); }
    [[nodiscard]] std::span<const Species> species() const { return species_.elements(); }
    /// Without it.
    [[nodiscard]] std::span<const float> positions() const { return column(position_field).first(size_); }

private:
    void resize(std::size_t size);
    void sort();

    std::size_t size_ = 0;
    std::array<Column<float>, line_fields> columns_;
    Column<Species> species_;
    LineTally tally_;
    std::vector<std::shared_ptr<const OwnSpecies>> own_species_;
    std::vector<std::string> sources_;
};

} // namespace trifid
