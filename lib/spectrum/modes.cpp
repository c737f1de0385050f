// A molecule's vibration as separate modes, each with its own temperature, by Boltzmann's law or Treanor's.
#include "spectrum/modes.hpp"

#include "lines/physics.hpp"

namespace trifid {
namespace {

constexpr std::size_t bending_place = 1;

} // namespace

Modes::Modes(const Levels &levels, Species species, const trifid_isotopologue &facts, const DualLayer &layer)
    : layer_(layer), ground_energy_(levels.ladders.at(species).ground_energy)
{
    if (rotor_of(facts) == Rotor::carbon_dioxide && (layer.has_modes || layer.is_treanor)) add_carbon_dioxide(facts);
    if (rotor_of(facts) == Rotor::diatomic && layer.is_treanor) add_diatomic(levels, species);
    for (const Mode &mode : modes_) {
        Dual own = 0, usual = 0;
        for (int v = 0; v <= mode.highest; v++) {
            const double states = mode.place == bending_place ? v + 1 : 1;
            own = own + states * exp(0 - exponent(mode, v));
            usual = usual + states * exp(0 - physics::c2 * mode.energy(v) / layer.vibrational);
        }
        log_sum_ = log_sum_ + log2(own / usual);
    }
}

/// From the list's three lowest levels. With fewer it is harmonic, and the two laws agree.
void Modes::add_diatomic(const Levels &levels, Species species)
{
    constexpr double most_levels = 100;
    std::map<int, double> energies;
    for (const Level &level : levels.all)
        if (level.species == species && level.electronic.empty()) energies[level.quanta[0]] = level.energy;
    if (energies.size() < 3) return;
    const std::vector<std::pair<int, double>> lowest(energies.begin(), std::next(energies.begin(), 3));
    const auto gap = [&](std::size_t k) {
        return (lowest[k + 1].second - lowest[k].second) / (lowest[k + 1].first - lowest[k].first);
    };
    const double anharmonicity = (gap(0) - gap(1)) / (lowest[2].first - lowest[0].first);
    const double quantum = gap(0) + anharmonicity * (lowest[0].first + lowest[1].first - 1);
    if (quantum > 0 && anharmonicity > 0)
        modes_.push_back({0, quantum, anharmonicity,
                          static_cast<int>(std::min(quantum / (2 * anharmonicity), most_levels)),
                          physics::c2 / layer_.vibrational});
}

/// Suzuki's constants of (12C)(16O)2, as Klarenaar et al. (Plasma Sources Sci. Technol. 26, 115008, 2017) use them.
/// Other isotopologues' follow from their masses, to about 1 cm-1.
void Modes::add_carbon_dioxide(const trifid_isotopologue &facts)
{
    constexpr double quanta[] = {1333.93, 667.47, 2349.16}, anharmonicities[] = {2.93, -0.38, 12.47};
    constexpr double dissociation = 44600, carbon_12 = 12, oxygen_16 = 15.9949;
    constexpr std::size_t places[] = {0, bending_place, 3};
    const std::map<std::string, int> atoms = atoms_in(facts.name);
    const double carbon = atoms.contains("13C")   ? 13.0034
                          : atoms.contains("14C") ? 14.0032
                                                  : carbon_12,
                 oxygen = (facts.molar_mass_g - carbon) / 2;
    for (std::size_t k = 0; k < std::size(places); k++) {
        const double lightness =
            k == 0 ? oxygen_16 / oxygen : (1 / oxygen + 2 / carbon) / (1 / oxygen_16 + 2 / carbon_12);
        modes_.push_back({places[k], quanta[k] * std::sqrt(lightness), anharmonicities[k] * lightness,
                          static_cast<int>(dissociation / quanta[k]), physics::c2 / layer_.modes[k]});
    }
}

/// Treanor's law has a minimum, past which it would rise without bound. From there on a population falls as 1 / v.
Dual Modes::exponent(const Mode &mode, int v) const
{
    if (!layer_.is_treanor) return mode.energy(v) * mode.boltzmann;
    const Dual rotational = physics::c2 / layer_.rotational;
    const auto treanor = [&](Dual at) {
        return mode.quantum * at * (mode.boltzmann - rotational) + mode.energy(at) * rotational;
    };
    if (mode.anharmonicity <= 0) return treanor(v);
    const Dual minimum = 0.5 + mode.quantum * mode.boltzmann / (2 * mode.anharmonicity * rotational);
    return v <= minimum.value ? treanor(v) : treanor(minimum) + std::numbers::ln2 * log2(v / minimum);
}

/// What the modes leave of a level's energy follows the rotation under Treanor's law, and else the vibration.
Dual Modes::change(const Level &level) const
{
    if (modes_.empty() || !level.electronic.empty()) return 0 - log_sum_;
    const Dual usual = physics::c2 / layer_.vibrational;
    Dual rest = level.energy - ground_energy_, sum = 0 - rest * usual;
    for (const Mode &mode : modes_) {
        sum = sum + exponent(mode, level.quanta[mode.place]);
        rest = rest - mode.energy(level.quanta[mode.place]);
    }
    sum = sum + rest * (layer_.is_treanor ? physics::c2 / layer_.rotational : usual);
    return 0 - std::numbers::log2e * sum - log_sum_;
}

} // namespace trifid
