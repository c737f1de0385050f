// What a caller asks for: a gas, a grid and an accuracy.
#pragma once

#include <trifid/spectrum.h>

#include <cstdint>

#include "runtime/error.hpp"

namespace trifid {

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
    double memory_bytes = 0; ///< for the lines held at once; zero is half of the host's or the device's
};

/// Evenly spaced wavenumbers.
struct Grid {
    double start, step;
    std::int64_t count;

    [[nodiscard]] double at(std::int64_t point) const { return start + step * static_cast<double>(point); }
    [[nodiscard]] double last() const { return at(count - 1); }
    friend bool operator==(const Grid &, const Grid &) = default;
};

void check(const Conditions &conditions);
void check(const SpectrumOptions &options);

/// The grid from options.low that ends nearest to options.high. `most_points` is what memory allows.
Grid make_grid(const SpectrumOptions &options, double step, double most_points, Warnings &warnings);

/// A round step, of about a fifth of a half-width, which samples a peak to within 0.7%.
double resolving_step(double narrowest_hwhm);
/// At most that, and a whole fraction of the range.
double default_step(const SpectrumOptions &options, double narrowest_hwhm);

/// Absorbing molecules in a cubic centimetre.
double number_density(const Conditions &conditions);

} // namespace trifid
