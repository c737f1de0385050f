// Bounds on the profiles of a set of lines in one gas, from an index of its pages alone.
#include "spectrum/sources/shapes.hpp"

#include <cmath>

namespace trifid {
namespace {

/// A width's logarithm is linear in log T, so the greatest is convex and the least concave: chords bound both.
std::pair<double, double> widths_at(const std::array<Interval, anchors> &bounds, Interval exponent,
                                    double log_temperature)
{
    const double place = std::clamp((first_anchor - log_temperature) / anchor_step, 0.0, anchors - 1.0);
    const std::size_t left = std::min(static_cast<std::size_t>(place), anchors - 2);
    const auto along = static_cast<float>(place - static_cast<double>(left));
    const auto beyond = static_cast<float>(log_temperature - (first_anchor - place * anchor_step));
    const auto [down, up] = std::minmax({beyond * exponent.least, beyond * exponent.greatest});
    const auto chord = [&](float Interval::*end, float power) {
        return static_cast<double>(std::pow(bounds[left].*end, 1 - along)) * std::pow(bounds[left + 1].*end, along) *
               std::exp2(static_cast<double>(power));
    };
    return {chord(&Interval::least, down), chord(&Interval::greatest, up)};
}

} // namespace

void Shapes::take(const Shapes &more)
{
    *this = {std::min(low, more.low),
             std::max(high, more.high),
             std::min(lorentz_min, more.lorentz_min),
             std::max(lorentz_max, more.lorentz_max),
             std::min(shift_min, more.shift_min),
             std::max(shift_max, more.shift_max),
             std::min(doppler_min, more.doppler_min),
             std::max(doppler_max, more.doppler_max)};
}

Shapes shapes_of(double low, double high, const WidthBounds &bounds, const Gas &gas)
{
    const auto air = widths_at(bounds.air, bounds.exponent, gas.log_temperature),
               self = widths_at(bounds.self, bounds.exponent, gas.log_temperature);
    const double unpartnered = std::max(gas.state.shift_pressure.value, 0.0);
    return {low,
            high,
            gas.air_pressure * air.first + gas.self_pressure * self.first,
            gas.air_pressure * air.second + gas.self_pressure * self.second,
            unpartnered * bounds.shift.least,
            unpartnered * bounds.shift.greatest,
            gas.doppler_min,
            gas.doppler_max};
}

void Shapes::add_partner(const WidthBounds &bounds, double pressure, const Gas &gas)
{
    const auto [least, greatest] = widths_at(bounds.air, bounds.exponent, gas.log_temperature);
    lorentz_min += pressure * least;
    lorentz_max += pressure * greatest;
    shift_min += pressure * bounds.shift.least;
    shift_max += pressure * bounds.shift.greatest;
}

std::vector<Shapes> shapes_of(const PackedList &list, const Gas &gas)
{
    std::vector<Shapes> all;
    all.reserve(list.pages().size());
    for (std::size_t page = 0; page < list.pages().size(); page++) {
        all.push_back(shapes_of(list.pages()[page].low(), list.pages()[page].high(), list.widths()[page].bounds, gas));
        for (std::size_t k = 0; k < std::min(list.partners.size(), gas.partner_pressures.size()); k++)
            all.back().add_partner(list.store->gases[list.partners[k]].pages[page].bounds,
                                   gas.partner_pressures[k].value, gas);
    }
    return all;
}

Shapes merged(std::span<const Shapes> pages, PageRange range)
{
    Shapes all = pages[range.first];
    for (const Shapes &page : pages.subspan(range.first, range.size())) all.take(page);
    return all;
}

/// A Lorentzian's n-th Taylor coefficient is at most its value over gamma^n. A Gaussian's is He_n(x) / (n! sigma^n) of
/// it, and counts only as far out as the Lorentz wing lets the Gaussian show.
Sensitivity::Sensitivity(double lorentz, double gauss)
{
    if (!(lorentz > 0)) {
        real.fill(HUGE_VAL);
        imaginary.fill(HUGE_VAL);
        return;
    }
    constexpr int samples = 16;
    const double reach = std::sqrt(2 * std::log1p(30 * gauss / lorentz));
    for (int sample = 0; sample <= samples; sample++) {
        const double x = reach * sample / samples;
        double before = 0, term = 1;
        for (std::size_t n = 0; n < orders; n++) {
            real[n] = std::max(real[n], std::abs(term));
            const double next = (x * term - before / gauss) / (gauss * static_cast<double>(n + 1));
            before = term;
            term = next;
        }
    }
    double lorentzian = 1;
    for (std::size_t n = 1; n < orders; n++) {
        lorentzian /= lorentz;
        real[n] = std::min(real[n], lorentzian);
        imaginary[n] = std::max(real[n], real[n - 1] / lorentz); // a wing is in proportion to the Lorentz width
    }
}

} // namespace trifid
