// What a caller asks for: a gas, a grid and an accuracy.
#pragma once

#include <trifid/spectrum.h>

#include <cmath>
#include <cstdint>
#include <memory>

#include "runtime/error.hpp"

namespace trifid {

constexpr double highest_pressure = 1e4; ///< atm
constexpr double coarsest_step = 1.5;    ///< half-widths; a Lorentzian's samples then hold its area to 3%

struct Conditions {
    double temperature; ///< K
    double pressure;    ///< atm
    double mole_fraction;
};

struct SpectrumOptions {
    double low, high, step; ///< cm-1; a step of zero is chosen for each run
    double tolerance;
    trifid_method method;
    trifid_sampling sampling;
    double memory_bytes = 0;    ///< for the lines held at once; zero is half of the host's or the device's
    double wing_cut = HUGE_VAL; ///< cm-1 from a line's centre
    std::size_t gas_count = 1;  ///< whose sums share one accumulator
    bool warns_of_step = false;
    bool resolves_faint_lines = false; ///< whether they count toward the narrowest half-width
    bool has_pedestal = false;         ///< whether each line's wing at the cut is taken off it
    trifid_line_profile profile = TRIFID_PROFILE_RICHEST;
    bool mixes = false;
};

/// Ascending wavenumbers: evenly spaced, unless they are listed.
struct Grid {
    static Grid of(std::vector<double> ascending);

    [[nodiscard]] double at(std::int64_t point) const
    {
        return listed ? listed.get()[point] : start + step * static_cast<double>(point);
    }
    [[nodiscard]] double last() const { return at(count - 1); }
    /// How many points lie below a wavenumber.
    [[nodiscard]] std::int64_t points_below(double wavenumber) const;
    [[nodiscard]] Grid part(std::int64_t first, std::int64_t points) const;
    friend bool operator==(const Grid &, const Grid &) = default;

    double start, step; ///< of listed points, the mean step
    std::int64_t count;
    std::shared_ptr<const double> listed = nullptr;
};

/// Throws unless it is from `least` to `greatest`. `unit` begins with a blank.
void require_within(const std::string &name, double value, double least, double greatest, const std::string &unit);
void check(const Conditions &conditions);
void check(const SpectrumOptions &options);

/// The grid from options.low that ends nearest to options.high. `most_points` is what memory allows.
Grid make_grid(const SpectrumOptions &options, double step, double most_points, Warnings &warnings,
               const char *unit = "cm-1");

/// A round step, of about a fifth of a half-width, which samples a peak to within 0.7%.
double resolving_step(double narrowest_hwhm);
/// For lines of this half-width.
bool is_too_coarse(double step, double hwhm);
/// If it is.
void warn_of_step(double step, double hwhm, const Conditions &gas, Warnings &warnings);

/// At most the resolving step, and a whole fraction of the range.
double default_step(const SpectrumOptions &options, double narrowest_hwhm);

/// Absorbing molecules in a cubic centimetre.
double number_density(const Conditions &conditions);

} // namespace trifid
