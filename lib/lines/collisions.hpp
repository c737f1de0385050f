// What a list says of a line's collisions beyond a Voigt profile: speed dependence, narrowing and line mixing.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>

#include "lines/isotopologues.hpp"
#include "runtime/kernel_types.hpp"

namespace trifid {

constexpr std::size_t collision_terms = Float64::COLLISION_TERMS;

/// Tells a line from the others of its list, before packing and after.
struct LineKey {
    [[nodiscard]] bool matches(const LineKey &other) const;
    friend bool operator==(const LineKey &, const LineKey &) = default;

    double wavenumber;
    float log_intensity, energy;
    Species species;
};

/// One set of a line's parameters for one gas. It is a packed file's own record, so it cannot change.
struct Collisions {
    /// The profile that HITRAN gives a set for. A table's one set serves for all.
    enum Kind : std::uint8_t { voigt, sdv, ht, table };
    /// HITRAN's sets are for 50, 150, 296 and 700 K.
    static constexpr std::uint8_t usual_range = 2, ranges = 4;
    static std::uint8_t range_at(double kelvin) { return kelvin < 100 ? 0 : kelvin < 200 ? 1 : kelvin < 400 ? 2 : 3; }

    [[nodiscard]] LineKey key() const { return {wavenumber, log_intensity, energy, species}; }
    [[nodiscard]] std::string_view gas_name() const;
    /// Whether it has the term, and that is not zero.
    [[nodiscard]] bool has(int term) const { return terms[term] < 0 || terms[term] > 0; }

    double wavenumber;
    float log_intensity, energy;
    std::array<char, 8> gas;                  ///< in lower case, filled up with zeros
    std::array<float, collision_terms> terms; ///< at 296 K; NaN where the list has none
    Species species;
    std::uint8_t kind, range;
    std::uint8_t begins_line; ///< a line's sets follow one another
};
static_assert(sizeof(Collisions) == 80);

/// The least and greatest that a term may be in a list.
std::pair<double, double> limits_of_term(int term);
/// For a record from a file.
bool is_sound(const Collisions &set);

struct Line;

/// The columns of a table that have such parameters, by HAPI's names or MATS's.
class CollisionColumns {
public:
    /// The names are in lower case.
    CollisionColumns(std::span<const std::string> names, bool is_table);

    [[nodiscard]] bool is_empty() const { return sets_.empty(); }
    /// Appends a line's sets, which still lack its key. `value_of` a column is NaN for a gap. Throws RecordFault.
    /// Returns whether a slope was too steep to be true, and was left out.
    bool read(const Line &line, const std::function<double(std::size_t)> &value_of, std::vector<Collisions> &to) const;

private:
    struct Column {
        std::size_t place;
        int term;
        bool is_ratio; ///< to the width or the shift
        std::string name;
    };
    struct Set {
        std::string gas;
        std::uint8_t kind, range;
        std::vector<Column> columns = {};
    };

    std::vector<Set> sets_;
};

/// MATS's name for a term's column, less its gas.
const char *column_of_term(int term);

/// Follows a count of lines, in a warning.
constexpr const char *steep_slope_warning =
    "have a shift whose slope is over 0.01 cm-1/atm for each K; that is taken as a misprint for zero";

} // namespace trifid
