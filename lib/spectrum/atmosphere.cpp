// The Earth's atmosphere: levels of a profile, and the layers along a line of sight through them.
#include "spectrum/atmosphere.hpp"

#include "lines/physics.hpp"
#include "runtime/gauss_legendre.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr double earth_radius = 6.371e8, steepest_grazing = 85 * std::numbers::pi / 180;

/// Of one gas or, for a number past theirs, of all.
double column_of(const Sight &sight, std::size_t gas)
{
    double sum = 0;
    for (const Layer &layer : sight)
        sum += layer.length * number_density({layer.temperature, layer.pressure,
                                              gas < layer.fractions.size() ? layer.fractions[gas] : 1});
    return sum;
}

} // namespace

SlantPath::SlantPath(AtmosphericProfile profile, std::vector<std::string> gases, double altitude, double greatest_angle,
                     double tolerance, bool emits)
    : profile_(std::move(profile)), gases_(std::move(gases)), altitude_(altitude),
      grazes_(greatest_angle > steepest_grazing)
{
    // A rule of n nodes errs by this times the 2n-th power of the change in the integrand's logarithm.
    constexpr double rule_errors[] = {1 / 24.0, 1 / 4320.0, 1 / 2016000.0, 1 / 1.778e9, 1 / 2.5e12};
    constexpr double highest_energy = 3000; // cm-1, of a lower state whose lines are to be right
    std::vector<double> ends = {altitude};
    std::ranges::copy_if(profile_.heights, std::back_inserter(ends), [&](double height) { return height > altitude; });
    for (int k = 0; (emits || grazes_) && k < (emits ? 8 : 2); k++)
        ends.insert(ends.begin() + 1, (altitude + ends[1]) / 2);
    std::vector<Layer> middles;
    for (std::size_t k = 1; k < ends.size(); k++)
        middles.emplace_back(layer_at((ends[k - 1] + ends[k]) / 2)).length = ends[k] - ends[k - 1];
    std::vector<double> columns;
    for (std::size_t gas = 0; gas <= gases_.size(); gas++) columns.push_back(column_of(middles, gas));
    for (std::size_t k = 1; k < ends.size(); k++) {
        const Layer below = layer_at(ends[k - 1]), above = layer_at(ends[k]);
        const double thinning = std::abs(std::log(below.pressure / above.pressure));
        const double common =
            2 * thinning + physics::c2 * highest_energy * std::abs(1 / below.temperature - 1 / above.temperature);
        int nodes = 1;
        for (std::size_t gas = 0; gas <= gases_.size(); gas++) {
            const double ratio = gas < gases_.size() ? below.fractions[gas] / above.fractions[gas] : 1;
            const double change = common + (std::isnormal(ratio) ? std::abs(std::log(ratio)) : 1);
            // A line's core is some thirty times higher in thin air than at the ground.
            const double share = 30 * column_of({middles[k - 1]}, gas) / columns[gas];
            while (nodes < std::ssize(rule_errors) &&
                   std::min(share, 1.0) * rule_errors[nodes - 1] * std::pow(change, 2 * nodes) > 0.3 * tolerance)
                nodes++;
        }
        const bool is_curved = grazes_ && ends[k - 1] - altitude < 2 * (ends[k] - ends[k - 1]);
        const int pieces = emits ? static_cast<int>(std::ceil(std::sqrt(1e-3 / tolerance))) : 1;
        for (int piece = 0; piece < pieces; piece++)
            slabs_.push_back({std::lerp(ends[k - 1], ends[k], 1.0 * piece / pieces),
                              std::lerp(ends[k - 1], ends[k], (piece + 1.0) / pieces), nodes + (is_curved ? 1 : 0)});
    }
}

Layer SlantPath::layer_at(double height) const
{
    const std::vector<double> &heights = profile_.heights;
    const auto k =
        static_cast<std::size_t>(std::upper_bound(heights.begin() + 1, heights.end() - 1, height) - heights.begin());
    const double share = (height - heights[k - 1]) / (heights[k] - heights[k - 1]);
    const auto between = [&](const std::vector<double> &values) {
        const double below = values[k - 1], above = values[k];
        return below > 0 && above > 0 ? below * std::pow(above / below, share) : std::lerp(below, above, share);
    };
    Layer layer = {
        std::lerp(profile_.temperatures[k - 1], profile_.temperatures[k], share), between(profile_.pressures), 0, {}};
    for (const std::string &gas : gases_) layer.fractions.push_back(between(profile_.fractions.at(lower_case(gas))));
    return layer;
}

Sight SlantPath::sight(double angle, std::span<const double> factors) const
{
    const double start = earth_radius + altitude_, behind = start * std::cos(angle);
    // From the line's nearest point to the Earth's centre.
    const auto distance = [&](double height) {
        return std::sqrt(behind * behind + (height - altitude_) * (earth_radius + height + start));
    };
    Sight made;
    for (const Slab &slab : slabs_)
        for (const auto &[place, weight] : gauss_legendre(slab.nodes)) {
            double height = std::lerp(slab.bottom, slab.top, place);
            double length = (slab.top - slab.bottom) * (earth_radius + height) / distance(height);
            if (grazes_) {
                length = distance(slab.top) - distance(slab.bottom);
                height = std::hypot(distance(slab.bottom) + place * length, start * std::sin(angle)) - earth_radius;
            }
            Layer &layer = made.emplace_back(layer_at(height));
            layer.length = weight * length;
            for (std::size_t gas = 0; gas < factors.size(); gas++) layer.fractions[gas] *= factors[gas];
        }
    std::ranges::reverse(made);
    return made;
}

double SlantPath::airmass(double angle) const
{
    return column_of(sight(angle, {}), gases_.size()) / column_of(sight(0, {}), gases_.size());
}

double SlantPath::greatest_angle() const
{
    return grazes_ ? std::numbers::pi / 2 : steepest_grazing;
}

double SlantPath::angle_of(double wanted) const
{
    double low = 0, high = greatest_angle();
    const double column = wanted * column_of(sight(0, {}), gases_.size());
    for (int turn = 0; turn < 50 && wanted > 1; turn++)
        (column_of(sight((low + high) / 2, {}), gases_.size()) < column ? low : high) = (low + high) / 2;
    return low;
}

double SlantPath::column(std::size_t gas) const
{
    return column_of(sight(0, {}), gas);
}

double precipitable_water(double column)
{
    constexpr double grams_a_mole = 18.01528, millimetres_a_gram = 10;
    return column / physics::avogadro * grams_a_mole * millimetres_a_gram;
}

} // namespace trifid
