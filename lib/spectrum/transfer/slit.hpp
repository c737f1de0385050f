// A slit function, and the weights that apply it to evenly spaced samples.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "spectrum/transfer/axis.hpp"

namespace trifid {

struct SlitOptions {
    trifid_slit_shape shape = TRIFID_SLIT_NONE;
    trifid_slit_unit unit = TRIFID_SLIT_CM1;
    double width = 0, top = 0; ///< of a Voigt slit, its Gaussian and Lorentzian widths
    std::vector<double> places = {}, values = {};
};

/// It has one shape in its own coordinate, which rises with wavenumber: that, its logarithm, or minus the wavelength.
class Slit {
public:
    /// The weight of sample `first + k`, counted from the point that is smoothed, is weights[k].
    struct Taps {
        std::int64_t first;
        std::vector<double> weights;
    };

    /// Throws if the options make no slit.
    Slit(const SlitOptions &options, trifid_axis axis);

    [[nodiscard]] double coordinate(double wavenumber) const;
    [[nodiscard]] double wavenumber(double coordinate) const;
    /// The coordinate's slope against wavenumber.
    [[nodiscard]] double slope(double wavenumber) const;
    [[nodiscard]] bool is_in_wavenumber() const { return unit_ == TRIFID_SLIT_CM1; }

    /// Full, at half its height or thereabouts.
    [[nodiscard]] double width() const { return width_; }
    /// How far it reaches, on its longer side.
    [[nodiscard]] double reach() const { return std::max(-joints_.front(), joints_.back()); }
    [[nodiscard]] bool has_negative_lobes() const { return has_negative_lobes_; }
    [[nodiscard]] bool has_corners() const { return std::isfinite(ramp_); }

    /// The widest step at which polynomials through its samples stand for it.
    [[nodiscard]] double smooth_step(double tolerance) const;

    /// Its integrals against the polynomials that interpolate the samples, so it may be far narrower than their step.
    [[nodiscard]] Taps taps(double step) const;

private:
    void join_evenly(double reach, int pieces);
    void take_voigt(double gauss, double lorentz);
    void take_measured(const SlitOptions &options);

    trifid_slit_unit unit_;
    trifid_axis medium_;
    double width_ = 0;
    double ramp_ = 0;                        ///< the width of a straight side, or infinite if it has no corners
    std::function<double(double)> response_; ///< to light at this offset from the point
    std::vector<double> joints_;             ///< ascending; it is smooth between them, and zero outside
    bool has_negative_lobes_ = false, has_wings_ = false;
};

/// The weights of the samples that thinning by this factor hands to one that it keeps, which is in their middle.
std::vector<double> thinning_taps(int factor);

} // namespace trifid
