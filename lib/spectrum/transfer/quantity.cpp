// The host's part in a quantity: what a cross-section is multiplied by, and the last steps after the device's.
#include "spectrum/transfer/quantity.hpp"

namespace trifid {
namespace {

constexpr double least_transmittance = 1e-10; // through a slit, whose lobes can make it negative

/// From the optical depth, or else from the share of the light that is absorbed.
void make_absorbance(const Planes &out, bool is_depth)
{
    for (std::size_t at = 0; at < out[0].size(); at++) {
        const double absorbed = std::min(out[0][at], 1 - least_transmittance);
        const double slope = is_depth ? 1 : absorbed < out[0][at] ? 0 : 1 / (1 - absorbed);
        out[0][at] = std::numbers::log10e * (is_depth ? out[0][at] : 0 - std::log1p(-absorbed));
        for (const std::span<double> plane : std::span(out).subspan(1)) plane[at] *= std::numbers::log10e * slope;
    }
}

} // namespace

Dual amount_of(const ModelOptions &options, const DualLayer &layer, Dual fraction)
{
    if (options.quantity == TRIFID_QUANTITY_CROSS_SECTION) return 1;
    const bool is_local = options.quantity == TRIFID_QUANTITY_ABSORPTION_COEFFICIENT || options.is_transit();
    return layer.density() * fraction * (is_local ? 1 : layer.length);
}

double scale_for_floats(const ModelOptions &options, const Sight &sight)
{
    double most = 0;
    for (const Layer &layer : sight) most = std::max(most, amount_of(options, {layer, nullptr}, 1).value);
    return options.is_linear() && most > 0 ? std::exp2(96 - std::round(std::log2(most))) : 1;
}

void deliver(std::span<const double> computed, const Float64::plane_layout &layout, double scale,
             const Sampling &sampling, const ModelOptions &options, const Sight &sight, const Planes &out)
{
    const bool is_in_equilibrium = std::ranges::all_of(sight, &Layer::is_in_equilibrium);
    for (tf_index plane = 0; plane < layout.planes; plane++) {
        const std::span<double> to = out[plane];
        std::ranges::copy(computed.subspan(PLANE_AT(layout, plane, 0), to.size()), to.begin());
        if (sampling.is_reversed) std::ranges::reverse(to);
        if (scale != 1)
            for (double &value : to) value /= scale;
        if (!is_in_equilibrium && !std::ranges::all_of(to, [](double value) { return std::isfinite(value); }))
            throw Error(
                TRIFID_ERROR_DATA,
                "inverted levels amplify the light past any number; shorten the path, or check the populations");
    }
    // Interpolation can leave a value just outside what is possible.
    const bool is_signed =
        !is_in_equilibrium && (options.is_linear() || options.computed() == TRIFID_QUANTITY_EMISSIVITY);
    const bool is_share = is_in_equilibrium && !options.is_linear() && options.quantity != TRIFID_QUANTITY_RADIANCE;
    if (sampling.filter && !sampling.filter->has_negative_lobes && !is_signed)
        for (double &value : out[0]) value = std::clamp(value, 0.0, is_share ? 1.0 : HUGE_VAL);
    if (options.quantity == TRIFID_QUANTITY_ABSORBANCE) make_absorbance(out, options.is_linear());
}

void warn_of_saturation(std::span<const double> absorbances, Warnings &warnings)
{
    if (std::ranges::any_of(absorbances, [](double value) { return value > 6; }))
        warnings.add("under a slit, absorbances over 6 may miss the tolerance, and none is over 10; shorten the path, "
                     "or use the transmittance");
}

} // namespace trifid
