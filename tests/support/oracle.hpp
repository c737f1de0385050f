// An independent float64 spectrum: the plain Voigt sum, with libcerf's profile. It shares no code with the kernels.
#pragma once

#include <span>
#include <string>
#include <trifid/trifid.hpp>
#include <vector>

namespace oracle {

struct Line {
    int molecule = 5, isotopologue = 1;
    double wavenumber = 2172.758825, intensity = 4.556e-19, energy = 107.6424; // CO's R(7)
    double air_hwhm = 0.0599, self_hwhm = 0.067, air_exponent = 0.75, self_exponent = 0.75, shift = -0.0026;
};

using Lines = std::vector<Line>;

/// From a HITRAN or CDSD-HITEMP file.
Lines read_lines(const std::string &path);
/// As HITRAN records, rounded as that format rounds.
std::string as_records(const Lines &lines);

/// They point into themselves, so they are not copied.
class Arrays : public trifid::LineArrays {
public:
    explicit Arrays(const Lines &lines);
    Arrays(const Arrays &) = delete;
    Arrays &operator=(const Arrays &) = delete;

private:
    std::vector<std::vector<double>> reals_;
    std::vector<std::vector<int>> integers_;
};

trifid::Lines load(const Lines &lines);
/// In memory, if the path is empty.
trifid::Lines pack(const Lines &lines, const std::string &path = "");

/// k in cm-1 at each point or, given a width, its mean over a cell there.
std::vector<double> absorption(const Lines &lines, std::span<const double> points, const trifid_conditions &gas,
                               double cell_width = 0);

/// The least tolerance that `values` keep; infinite if one is negative or not a number.
double contract_error(std::span<const double> values, std::span<const double> exact);

/// About `count` evenly spread points of a spectrum and its peak, or all if it has no more.
struct Sample {
    Sample(const trifid::Spectrum &spectrum, std::size_t count, std::size_t condition = 0);
    std::vector<double> points, values;
};

/// Of such a sample of the first condition.
double sampled_error(const trifid::Spectrum &spectrum, const Lines &lines, const trifid_conditions &gas,
                     std::size_t count, double cell_width = 0);

} // namespace oracle
