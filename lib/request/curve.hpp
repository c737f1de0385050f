// Curves from a request's tables or arrays: their places, the points to compute at, and a measured slit.
#pragma once

#include "io/number_table.hpp"
#include "request/spectral_axis.hpp"
#include "spectrum/transfer/slit.hpp"

namespace trifid {

struct Curve {
    /// Keeps the points whose places pass.
    void keep(const std::function<bool(double)> &passes);

    trifid_axis axis;
    std::vector<double> places, values = {}, errors = {}; ///< the errors may be none
    std::string source = {};                              ///< for a message
    trifid_quantity quantity = TRIFID_QUANTITY_ABSORPTION_COEFFICIENT;
    bool is_converted = false;    ///< whether the table's places were in another unit than the axis's
    std::string needs_scale = {}; ///< why the values can be fitted only with a free scale, if so
    std::string flux_unit = {};   ///< as it was written, if they are a star's
    std::string failure = {};     ///< why one of several could not be read, if so
};

/// The places in one column: on `axis`, or on the table's own.
Curve places_in(const Settings &settings, const NumberTable &table, std::size_t index, std::optional<trifid_axis> axis,
                Warnings &warnings);
/// Leaves out the rows that have a gap, sorts the rest, and returns which rows they were.
std::vector<std::size_t> tidy_rows(Curve &curve, const NumberTable &table, Warnings &warnings);

/// From a table, in ascending order, or from numbers, in theirs.
Curve read_points(Settings &settings, std::string_view name, std::optional<trifid_axis> axis, Warnings &warnings);

/// From FILE[:UNIT], or from arrays of "places" and "values".
SlitOptions read_measured_slit(Settings &settings, bool is_on_wavenumbers, Warnings &warnings);
/// FILE[:UNIT] as its two parts.
std::pair<std::string, std::string> slit_file(const std::string &words);

} // namespace trifid
