// Hartmann-Tran profiles and line mixing on every device, against their closed form and a quadrature over speeds.
#include <cerf.h>

#include <complex>
#include <trifid/request.hpp>

#include "tests/conformance/models.hpp"
#include "tests/support/testing.hpp"

namespace conformance {
namespace {

using Complex = std::complex<double>;

/// Of CO2, at 296 K and for each atmosphere.
struct CollidingLine {
    double position, strength, width, shift, speed_width, speed_shift, narrowing, correlation, mixing;

    /// The closed form cancels in the wings, where the quadrature converges.
    [[nodiscard]] Complex profile(double wavenumber, double atm) const
    {
        constexpr double root_pi = 1 / std::numbers::inv_sqrtpi;
        const double k = position * std::sqrt(2 * 8.314462618 * 296 / 43.98983e-3) / 299792458;
        const Complex c0 = atm * Complex(width, shift), c2 = atm * Complex(speed_width * width, speed_shift * shift);
        const Complex b = (1 - correlation) * c2,
                      z = (1 - correlation) * (c0 - 1.5 * c2) + Complex(atm * narrowing, position - wavenumber);
        Complex a = 0, speeds = 0;
        if (std::abs(z) > 12 * k + 60 * std::abs(b)) {
            for (int node = 1; node < 30; node++) {
                const double v = 0.25 * node;
                const Complex term = v * std::exp(-v * v) * std::atan(k * v / (z + b * v * v)) / (k * root_pi);
                a += term, speeds += v * v * term;
            }
        } else {
            const auto w = [](Complex at) {
                return Complex(re_w_of_z(-at.imag(), at.real()), im_w_of_z(-at.imag(), at.real()));
            };
            const Complex q = k / 2 + std::sqrt(b * z + k * k / 4), m = z / q, p = q / b;
            a = root_pi / k * (w(m) - w(p));
            speeds = root_pi / k * ((1.0 - m * m) * w(m) - (1.0 - p * p) * w(p)) - 1.0 / b;
        }
        return a / std::numbers::pi /
               (1.0 - (atm * narrowing - correlation * (c0 - 1.5 * c2)) * a + correlation * c2 * speeds);
    }
};

class LineProfiles : public Models {
protected:
    void make_lines(int count, double span, oracle::Random &random)
    {
        lines_.clear();
        std::ostringstream table;
        table.precision(17);
        table << "molec_id,local_iso_id,elower,n_gamma0_air,nu,sw,gamma0_air,delta0_air,SD_gamma_air,SD_delta_air,"
                 "nuVC_air,eta_air,y_air\n";
        for (int k = 0; k < count; k++) {
            const auto some = [&](double low, double high) {
                return double{static_cast<float>(random.uniform(low, high))};
            };
            const CollidingLine &line = lines_.emplace_back(
                CollidingLine{random.uniform(6000, 6000 + span), random.log_uniform(1e-26, 1e-22), some(0.02, 0.1),
                              some(-0.01, 0.01), some(0.02, 0.3), some(-1, 1), k % 3 > 0 ? some(0, 0.05) : 0,
                              k % 3 > 1 ? some(0, 0.5) : 0, some(-0.02, 0.02)});
            table << "2,1,100,0.7";
            for (const double value : std::bit_cast<std::array<double, 9>>(line)) table << ',' << value;
            table << '\n';
        }
        path_ = scratch_.write("lines.csv", table.str());
    }

    /// The sum, and that of its terms' sizes.
    [[nodiscard]] std::pair<double, double> exact(double wavenumber, double atm, bool mixes, double cut) const
    {
        double sum = 0, sizes = 0;
        for (const CollidingLine &line : lines_) {
            if (std::abs(wavenumber - line.position - atm * line.shift) > cut) continue;
            const Complex profile = line.strength * line.profile(wavenumber, atm);
            const double mixed = mixes ? atm * line.mixing * profile.imag() : 0;
            sum += profile.real() + mixed, sizes += std::abs(profile.real()) + std::abs(mixed);
        }
        return {std::max(sum, 0.0), sizes};
    }

    void check(double low, double step, int steps, double atm, double tolerance, bool mixes,
               double cut = HUGE_VAL) const
    {
        SCOPED_TRACE(testing::Message() << atm << " atm, to " << tolerance << (mixes ? ", mixed" : "") << ", cut at "
                                        << cut);
        trifid::Request request({{"lines", path_}, {"quantity", "cross-section"}, {"gradient", "p"}});
        request.set("range", std::vector{low, low + steps * step}).set("step", std::vector{step});
        request.set("pressure", std::vector{atm}).set("tolerance", std::vector{tolerance});
        if (mixes) request.set("mixing");
        if (std::isfinite(cut)) request.set("wing-cut", std::vector{cut});
        const trifid::Spectrum spectrum = request.spectrum(device());
        double worst = 0, worst_slope = 0, steepest = 0;
        for (std::size_t at = 0; at < spectrum.size(); at++) {
            const auto near = [&](double factor) { return exact(spectrum.axis()[at], factor * atm, mixes, cut); };
            const auto [value, sizes] = near(1);
            const double slope = (near(1.0002).first - near(0.9998).first) / (4e-4 * atm);
            EXPECT_GE(spectrum.values()[at], 0);
            worst = std::max(worst, std::abs(spectrum.values()[at] - value) / (sizes + 1e-40));
            if (value > 0.01 * sizes)
                worst_slope =
                    std::max(worst_slope, std::abs(trifid_spectrum_derivative(spectrum.get(), 0, 0)[at] - slope));
            steepest = std::max(steepest, std::abs(slope));
        }
        EXPECT_LE(worst, tolerance);
        if (std::isinf(cut)) {
            EXPECT_LE(worst_slope, std::max(tolerance, 1e-5) * steepest);
        }
    }

private:
    support::Scratch scratch_;
    std::string path_;
    std::vector<CollidingLine> lines_;
};

TEST_P(LineProfiles, EveryKernel)
{
    oracle::Random random(1);
    make_lines(20, 1, random);
    check(6000.5, 0.05, 70, 0.3, 1e-3, true);
}

TEST_P(LineProfiles, KeepTheContractAtAnyPressure)
{
    oracle::Random random(2);
    for (const double atm : {1e-4, 3e-3, 0.05, 0.4, 1.0, 30.0}) {
        const double step = 0.003 + 0.03 * atm;
        make_lines(50, 100 * step, random);
        check(6000 - 60 * step, step, 220, atm, 1e-3, false);
        check(6000 - 60 * step, step, 220, atm, 1e-6, atm > 0.1);
    }
}

TEST_P(LineProfiles, MixingIsCarriedFarAndIsNeverNegative)
{
    oracle::Random random(3);
    make_lines(100, 30, random);
    for (const double tolerance : {1e-2, 1e-3, 1e-5}) check(5500, 5.01, 200, 1, tolerance, true);
    check(5990, 0.251, 200, 1, 1e-3, true, 7);
}

ON_EVERY_DEVICE(LineProfiles);

} // namespace
} // namespace conformance
