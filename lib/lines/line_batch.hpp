// Lines in rows, on their way into a list or out of one.
#pragma once

#include <array>
#include <span>

#include "lines/catalogue.hpp"
#include "lines/line.hpp"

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

/// The log intensity of a line that has none.
constexpr float no_intensity = -1e30F;

struct Row {
    /// These two are for a field that has a remainder.
    [[nodiscard]] double split(LineField high) const { return static_cast<double>(fields[high]) + fields[high + 1]; }
    void set_split(LineField high, double value)
    {
        fields[high] = static_cast<float>(value);
        fields[high + 1] = static_cast<float>(value - fields[high]);
    }
    [[nodiscard]] bool has_intensity() const { return fields[log_intensity_field] > no_intensity / 2; }
    [[nodiscard]] LineKey key() const
    {
        return {split(position_field), fields[log_intensity_field], fields[energy_field], species};
    }

    std::array<float, line_fields> fields;
    Species species;
};

/// What takes the place of a line's values for air, in another gas.
struct ForeignWidth {
    double shift;
    float hwhm, exponent;
    float self_hwhm, self_exponent; ///< a list that has none takes them from whichever gas is its broadener
};

/// The part of a record that names a line's levels, filled up with blanks.
using Quanta = std::array<char, 80>;

/// The numbers of a line's lower and upper vibrational levels; zero where they are not known.
using LevelPair = std::array<std::uint32_t, 2>;

struct LineRows {
    [[nodiscard]] std::size_t size() const { return rows.size(); }
    [[nodiscard]] std::size_t more_gases() const { return rows.empty() ? 0 : widths.size() / rows.size(); }
    void append(const LineRows &from, std::size_t first, std::size_t count);
    void clear();

    std::vector<Row> rows;
    std::vector<ForeignWidth> widths; ///< [row][gas], for the gases after the first
    std::vector<Quanta> quanta;       ///< one for each row, or none
    std::vector<LevelPair> levels;    ///< likewise
};

/// Each thread fills its own.
struct LineBatch : LineRows {
    /// The line has no line_fault.
    void add(const Line &line, Species species, const trifid_isotopologue &facts);
    /// Only adds it to the tally.
    void count(const Line &line, Species species, const trifid_isotopologue &facts);
    void add_quanta(std::string_view text);
    void reset();
    [[nodiscard]] LineTally tally() const;

    std::vector<Collisions> collisions;

private:
    std::vector<trifid_species> counts_; ///< by number, since a search would be mispredicted at most lines
    std::size_t unknown_energies_ = 0;
};

/// The inverse of LineBatch::add.
Line line_of(const Row &row, const trifid_isotopologue &facts);

} // namespace trifid
