// An independent float64 measurement, built on the plain Voigt sum: transfer, slits, and CO out of equilibrium.
#pragma once

#include <functional>
#include <trifid/model.hpp>

#include "tests/support/oracle.hpp"

namespace oracle {

using Values = std::vector<double>;
using Curve = std::function<Values(const Values &wavenumbers)>;

/// W/cm2/sr for each cm-1.
double planck(double wavenumber, double temperature);

/// `gases` are in the order of the layer's mole fractions, and are broadened by air and by themselves.
Values optical_depth(const std::vector<Lines> &gases, const trifid::Layer &layer, const Values &wavenumbers);
Values transmittance(const std::vector<Lines> &gases, const trifid::Sight &sight, const Values &wavenumbers);
Values radiance(const std::vector<Lines> &gases, const trifid::Sight &sight, const Values &wavenumbers,
                double background = 0);

/// A slit on some axis: how a sharp line is recorded at an offset from it, out to `reach`.
struct Slit {
    std::function<double(double offset)> recorded;
    double reach;
    std::function<double(double place)> wavenumber = [](double place) { return place; };
};

/// By the midpoint rule, on cells of this width.
Values smoothed(const Curve &curve, const Slit &slit, const Values &places, double cell);

/// The greatest difference over the greatest size of `exact`, measured from `level`.
double error_over_peak(std::span<const double> values, std::span<const double> exact, double level = 0);

/// Some bands of CO from Dunham's coefficients, whose populations can be summed state by state.
class CarbonMonoxide {
public:
    CarbonMonoxide(int bands, double low, double high);

    static double energy(int v, int j);
    /// As HITRAN records, with their quanta.
    [[nodiscard]] std::string records() const;
    [[nodiscard]] const Lines &lines() const { return lines_; }

    /// These two obey the layer's temperatures and populations.
    [[nodiscard]] Values optical_depth(const trifid::Layer &layer, const Values &wavenumbers) const;
    [[nodiscard]] Values radiance(const trifid::Layer &layer, const Values &wavenumbers) const;

private:
    struct Branch {
        int v, j, upper_j;
    };

    [[nodiscard]] Values sum(const trifid::Layer &layer, const Values &wavenumbers, bool is_emission) const;

    Lines lines_;
    std::vector<Branch> branches_;
};

} // namespace oracle
