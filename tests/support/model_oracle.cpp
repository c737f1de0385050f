// An independent float64 measurement, built on the plain Voigt sum: transfer, slits, and CO out of equilibrium.
#include "tests/support/model_oracle.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "tests/support/random_lines.hpp"

namespace oracle {
namespace {

constexpr double c1 = 1.191042972e-12, c2 = 1.438776877;
constexpr int highest_v = 45, highest_j = 200;

/// The share of the molecules in each state of one level, over 2 J + 1, is share[v] exp(-c2 rotation / T).
Values level_shares(double vibrational, double rotational, std::span<const trifid_population> given)
{
    Values shares, rotation(highest_v + 1);
    double whole = 0;
    for (int v = 0; v <= highest_v; v++) {
        const double origin = CarbonMonoxide::energy(v, 0);
        double &sum = rotation[static_cast<std::size_t>(v)];
        for (int j = 0; j <= highest_j; j++)
            sum += (2 * j + 1) * std::exp(-c2 * (CarbonMonoxide::energy(v, j) - origin) / rotational);
        whole += shares.emplace_back(std::exp(-c2 * origin / vibrational)) * sum;
    }
    for (double &share : shares) share /= whole;
    for (const trifid_population &one : given) {
        const auto v = static_cast<std::size_t>(one.quanta[0]);
        shares[v] = one.fraction / rotation[v];
    }
    return shares;
}

} // namespace

double planck(double wavenumber, double temperature)
{
    return c1 * wavenumber * wavenumber * wavenumber / std::expm1(c2 * wavenumber / temperature);
}

Values optical_depth(const std::vector<Lines> &gases, const trifid::Layer &layer, const Values &wavenumbers)
{
    Values depth(wavenumbers.size());
    for (std::size_t gas = 0; gas < gases.size(); gas++) {
        const Values k =
            absorption(gases[gas], wavenumbers,
                       trifid::Conditions(layer.temperature_k, layer.pressure_atm, layer.mole_fractions[gas]));
        for (std::size_t at = 0; at < k.size(); at++) depth[at] += k[at] * layer.length_cm;
    }
    return depth;
}

Values transmittance(const std::vector<Lines> &gases, const trifid::Sight &sight, const Values &wavenumbers)
{
    Values share(wavenumbers.size(), 1);
    for (const trifid::Layer &layer : sight) {
        const Values depth = optical_depth(gases, layer, wavenumbers);
        for (std::size_t at = 0; at < share.size(); at++) share[at] *= std::exp(-depth[at]);
    }
    return share;
}

Values radiance(const std::vector<Lines> &gases, const trifid::Sight &sight, const Values &wavenumbers,
                double background)
{
    Values light;
    for (const double wavenumber : wavenumbers) light.push_back(background > 0 ? planck(wavenumber, background) : 0);
    for (const trifid::Layer &layer : sight) {
        const Values depth = optical_depth(gases, layer, wavenumbers);
        for (std::size_t at = 0; at < light.size(); at++)
            light[at] = light[at] * std::exp(-depth[at]) -
                        planck(wavenumbers[at], layer.temperature_k) * std::expm1(-depth[at]);
    }
    return light;
}

Values smoothed(const Curve &curve, const Slit &slit, const Values &places, double cell)
{
    const auto [least, greatest] = std::ranges::minmax(places);
    const double first = least - slit.reach + cell / 2;
    Values wavenumbers(static_cast<std::size_t>((greatest - least + 2 * slit.reach) / cell) + 1), result;
    for (std::size_t at = 0; at < wavenumbers.size(); at++)
        wavenumbers[at] = slit.wavenumber(first + cell * static_cast<double>(at));
    const Values fine = curve(wavenumbers);
    for (const double place : places) {
        double sum = 0, area = 0;
        for (std::size_t at = 0; at < fine.size(); at++) {
            const double offset = place - (first + cell * static_cast<double>(at));
            const double weight = std::abs(offset) < slit.reach ? slit.recorded(offset) : 0;
            sum += weight * fine[at];
            area += weight;
        }
        result.push_back(sum / area);
    }
    return result;
}

double error_over_peak(std::span<const double> values, std::span<const double> exact, double level)
{
    double worst = 0, peak = 0;
    for (std::size_t at = 0; at < exact.size(); at++) {
        worst = std::isfinite(values[at]) ? std::max(worst, std::abs(values[at] - exact[at])) : HUGE_VAL;
        peak = std::max(peak, std::abs(exact[at] - level));
    }
    return values.size() == exact.size() && peak > 0 ? worst / peak : HUGE_VAL;
}

/// Huber and Herzberg's constants.
double CarbonMonoxide::energy(int v, int j)
{
    const auto vibration = [](double half) { return ((0.010511 * half - 13.28831) * half + 2169.81358) * half; };
    const double half = v + 0.5, y = j * (j + 1.0);
    return vibration(half) - vibration(0.5) + (1.93128087 - 0.01750441 * half - 6.12147e-6 * y) * y;
}

CarbonMonoxide::CarbonMonoxide(int bands, double low, double high)
{
    for (int v = 0; v < bands; v++)
        for (int j = 0; j < 45; j++)
            for (const int upper_j : {j - 1, j + 1}) {
                Line line;
                line.energy = energy(v, j);
                line.wavenumber = energy(v + 1, upper_j) - line.energy;
                line.intensity = 1e-19 * (v + 1) * std::max(j, upper_j) * std::exp(-c2 * line.energy / 296);
                if (upper_j < 0 || line.wavenumber < low || line.wavenumber > high) continue;
                lines_.push_back(line);
                branches_.push_back({v, j, upper_j});
            }
    for (Line &line : lines_) {
        char digits[32];
        std::snprintf(digits, sizeof digits, "%.3e", line.intensity);
        line = as_printed(line);
        line.intensity = std::strtod(digits, nullptr);
    }
}

std::string CarbonMonoxide::records() const
{
    std::string all;
    for (std::size_t k = 0; k < lines_.size(); k++) {
        const Branch &branch = branches_[k];
        char quanta[80];
        std::snprintf(quanta, sizeof quanta, "%15d%15d%21c%3d      ", branch.v + 1, branch.v,
                      branch.upper_j > branch.j ? 'R' : 'P', branch.j);
        all += as_records({lines_[k]}).replace(67, 60, quanta);
    }
    return all;
}

/// Each line is scaled from equilibrium at the gas's own temperature. Emission is in W/cm2/sr for each cm-1.
Values CarbonMonoxide::sum(const trifid::Layer &layer, const Values &wavenumbers, bool is_emission) const
{
    const double t = layer.temperature_k, rotational = layer.rotational_k > 0 ? layer.rotational_k : t;
    const Values usual = level_shares(t, t, {}),
                 shares =
                     level_shares(layer.vibrational_k > 0 ? layer.vibrational_k : t, rotational, layer.populations);
    const auto population = [](const Values &of, int v, int j, double temperature) {
        return of[static_cast<std::size_t>(v)] * std::exp(-c2 * (energy(v, j) - energy(v, 0)) / temperature);
    };
    Lines scaled = lines_;
    for (std::size_t k = 0; k < scaled.size(); k++) {
        const auto [v, j, upper_j] = branches_[k];
        const double lower = population(shares, v, j, rotational),
                     upper = population(shares, v + 1, upper_j, rotational);
        const double net = population(usual, v, j, t) - population(usual, v + 1, upper_j, t);
        scaled[k].intensity *= (is_emission ? upper * c1 * std::pow(scaled[k].wavenumber, 3) : lower - upper) / net;
    }
    return oracle::optical_depth({scaled}, layer, wavenumbers);
}

Values CarbonMonoxide::optical_depth(const trifid::Layer &layer, const Values &wavenumbers) const
{
    return sum(layer, wavenumbers, false);
}

Values CarbonMonoxide::radiance(const trifid::Layer &layer, const Values &wavenumbers) const
{
    const Values depth = sum(layer, wavenumbers, false);
    Values light = sum(layer, wavenumbers, true);
    for (std::size_t at = 0; at < light.size(); at++) light[at] *= -std::expm1(-depth[at]) / depth[at];
    return light;
}

} // namespace oracle
