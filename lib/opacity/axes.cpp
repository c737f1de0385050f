// What an opacity grid is to hold, and its description in the file.
#include "opacity/axes.hpp"

#include <cmath>

#include "io/numbers.hpp"
#include "jobs/run_settings.hpp"
#include "runtime/error.hpp"
#include "runtime/gauss_legendre.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

void add_gauss_points(GridAxes &axes, int count, double low, double high)
{
    for (const auto &[share, weight] : gauss_legendre(count, low, high)) {
        axes.shares.push_back(share);
        axes.weights.push_back(weight);
    }
}

/// To twelve digits, since another machine's pow may round differently.
std::string listed(const std::vector<double> &values)
{
    constexpr std::size_t most_shown = 200;
    std::string text;
    for (const double value : values) text += (text.empty() ? "" : " ") + number_text(value, 12);
    if (values.size() <= most_shown) return text;
    return std::to_string(values.size()) + " values, checksum " + jobs::hexadecimal(jobs::checksum(text));
}

} // namespace

Sight GridAxes::sight(std::size_t condition) const
{
    return {{temperatures[condition % temperatures.size()], pressures[condition / temperatures.size()], 1, fractions}};
}

void GridAxes::set_rule(const std::string &name)
{
    constexpr double split_at = 0.9;
    rule = name;
    shares.clear();
    weights.clear();
    if (name != split_rule)
        return add_gauss_points(*this, static_cast<int>(std::min(256.0, parse_number(name))), 0.0, 1.0);
    add_gauss_points(*this, 8, 0, split_at);
    add_gauss_points(*this, 8, split_at, 1);
}

std::string GridAxes::settings() const
{
    std::string gas = gases.empty() ? listed(fractions) : "";
    for (std::size_t k = 0; k < gases.size(); k++)
        gas += (k > 0 ? " " : "") + gases[k] + "=" + number_text(fractions[k], 10);
    return jobs::setting("temperatures in K", listed(temperatures)) +
           jobs::setting("pressures in atm", listed(pressures)) +
           jobs::setting("range in cm-1", listed({sums.low, sums.high})) +
           jobs::setting("step in cm-1", sums.step > 0 ? listed({sums.step}) : "none") +
           jobs::setting("resolving power", resolving_power > 0 ? listed({resolving_power}) : "none") +
           jobs::setting("bin edges in cm-1", listed(edges)) + jobs::setting("Gauss points", rule) +
           jobs::setting("sampling", sums.sampling == TRIFID_SAMPLING_POINT ? "point" : "average") +
           jobs::setting("tolerance", listed({sums.tolerance})) +
           jobs::setting("wing cut in cm-1", std::isfinite(sums.wing_cut) ? listed({sums.wing_cut}) : "none") +
           jobs::setting("mole fractions", gas) + (sums.mixes ? jobs::setting("line mixing", "first order") : "");
}

} // namespace trifid
