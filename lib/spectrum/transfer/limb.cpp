// The geometry of a planet's limb: the radii of hydrostatic levels, and the paths of the rays that graze them.
#include "spectrum/transfer/limb.hpp"

#include "lines/physics.hpp"
#include "runtime/kernel_types.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr double gas_constant = 1e7 * physics::boltzmann * physics::avogadro; // erg / K / mol

/// Along a ray that grazes radius `b`, between two radii: the integrals of the absorption's two straight parts.
std::pair<Dual, Dual> shell_paths(Dual b, Dual inner, Dual outer)
{
    const auto distance = [&](Dual radius) { return radius.value > b.value ? sqrt((radius - b) * (radius + b)) : 0; };
    const Dual from = distance(inner), to = distance(outer), length = to - from;
    // The height over the inner radius, by Gauss's rule: its closed form would cancel.
    Dual height = 0;
    for (const auto &[place, weight] : {std::pair(0.1127016653792583, 5.0), {0.5, 8.0}, {0.8872983346207417, 5.0}}) {
        const Dual along = from + place * length;
        height = height + weight / 18 * (along - from) * (along + from) / (sqrt(b * b + along * along) + inner);
    }
    const Dual upper = 2 * length * height / (outer - inner);
    return {2 * length - upper, upper};
}

} // namespace

Limb::Limb(const Planet &planet, const Sight &sight, std::span<const double> masses)
    : planet_(planet), sight_(sight), masses_(masses), is_reversed_(sight.front().pressure < sight.back().pressure),
      plain_(rings(nullptr))
{
}

/// Gravity falls with the square of the radius. The share of light that is lost is straight between the rays.
Limb::Rings Limb::rings(const Variable *along) const
{
    const auto seeded = [&](double value, Variable::Kind kind) {
        return Dual(value, along != nullptr && along->kind == kind ? 1 : 0);
    };
    const Dual radius = seeded(planet_.radius, Variable::radius), gravity = seeded(planet_.gravity, Variable::gravity),
               cloud = std::numbers::ln2 * log2(seeded(planet_.cloud_pressure, Variable::cloud));
    const double star = planet_.star_radius * planet_.star_radius;
    Rings made = {{radius}, std::vector<Dual>(sight_.size()), radius * radius / star};
    Dual warmth_below, pressure_below;
    for (std::size_t level = 0; level < sight_.size(); level++) {
        const std::size_t at = level_of(level);
        const DualLayer layer(sight_[at], along != nullptr && along->touches(at) ? along : nullptr, at);
        Dual mass = physics::mass_of_air;
        for (std::size_t gas = 0; gas < masses_.size(); gas++)
            mass = mass + layer.fractions[gas] * (masses_[gas] - physics::mass_of_air);
        const Dual warmth = gas_constant * layer.temperature / mass,
                   pressure = std::numbers::ln2 * log2(layer.pressure);
        const Dual mean = (warmth + std::exchange(warmth_below, warmth)) / 2,
                   below = std::exchange(pressure_below, pressure);
        if (level == 0) continue;
        const Dual inner = made.radii.back(), fall = mean / (gravity * radius * radius);
        const Dual outer = 1 / (1 / inner - fall * (below - pressure));
        require(std::isfinite(pressure.value) && pressure.value < below.value,
                "the levels of a transit need positive pressures that fall or rise throughout; sort them");
        require(outer.value > inner.value && outer.value < planet_.star_radius,
                text("the atmosphere at ", layer.pressure.value,
                     " atm is larger than the star; check the gravity and the radii, or raise the top's pressure"));
        made.radii.push_back(outer);
        if (cloud.value <= pressure.value) {
            made.disc = outer * outer / star;
            continue;
        }
        const Dual clear = cloud.value < below.value ? 1 / (1 / inner - fall * (below - cloud)) : inner;
        if (cloud.value < below.value) made.disc = clear * clear / star;
        const Dual width = outer - clear, lower = width * width * (2 * clear + outer) / (3 * star * (outer - inner));
        made.areas[level - 1] = made.areas[level - 1] + lower;
        made.areas[level] = width * (outer + clear) / star - lower;
    }
    return made;
}

Dual Limb::path(std::size_t ray, std::size_t level, std::size_t moved) const
{
    const auto radius = [&](std::size_t k) { return Dual(plain_.radii[k].value, k == moved ? 1 : 0); };
    Dual sum = 0;
    if (level > ray) sum = shell_paths(radius(ray), radius(level - 1), radius(level)).second;
    if (level + 1 < sight_.size()) sum = sum + shell_paths(radius(ray), radius(level), radius(level + 1)).first;
    return sum;
}

std::vector<double> Limb::weights(std::size_t rays, bool has_slopes) const
{
    constexpr std::size_t together = Float64::LIMB_RAYS;
    const std::size_t levels = sight_.size();
    std::vector<double> tables(2 * rays * levels);
    for (std::size_t level = 0; level < levels; level++)
        for (std::size_t ray = 0; ray <= level; ray++) {
            const std::size_t at = (ray - ray % together) * levels + level * together + ray % together;
            const Dual own = path(ray, level, ray);
            const double area = plain_.areas[ray].value;
            tables[at] = own.value;
            if (!has_slopes) continue;
            if (ray + 1 < level) tables[rays * levels + at] = area * own.slope;
            for (const std::size_t moved : {level - 1, level, level + 1})
                tables.push_back(area * path(ray, level, moved).slope);
            tables.push_back(area * own.value);
        }
    return tables;
}

std::vector<double> Limb::areas(std::span<const Variable> variables) const
{
    std::vector<double> rows = {0, plain_.disc.value};
    for (const Dual &area : plain_.areas) rows.insert(rows.end(), {area.value, 0});
    for (const Variable &variable : variables) {
        const Rings sloped = rings(&variable);
        std::size_t first = 0;
        while (first < sight_.size() && sloped.areas[first].slope == 0 && sloped.radii[first].slope == 0) first++;
        rows.insert(rows.end(), {static_cast<double>(first), sloped.disc.slope});
        for (std::size_t level = 0; level < sight_.size(); level++)
            rows.insert(rows.end(), {sloped.areas[level].slope, sloped.radii[level].slope});
    }
    return rows;
}

} // namespace trifid
