// The gas that a request describes: its conditions, its mixture, its layers, and the variables that it names.
#pragma once

#include "request/settings.hpp"
#include "spectrum/parameters.hpp"

namespace trifid {

struct Scene {
    [[nodiscard]] bool is_in_equilibrium() const;
    [[nodiscard]] Parameters parameters_of(std::size_t sight) const;
    [[nodiscard]] const Planet *its_planet() const { return planet ? &*planet : nullptr; }

    std::vector<std::string> gases; ///< none if the lines are of one gas, which is not named
    std::vector<Sight> sights;
    std::optional<Planet> planet = std::nullopt;
    Parameters parameters = {};                             ///< of an atmosphere's first line of sight
    std::vector<std::vector<double>> parameter_values = {}; ///< of each of them
    double water = 0;                     ///< the atmosphere's millimetres of precipitable water, for a factor of 1
    std::vector<std::string> labels = {}; ///< for each line of sight, or none
    std::vector<TableNote> notes = {};
};

Scene read_scene(Settings &settings, trifid_quantity quantity);

/// Mole fractions by gas. The one key is empty if no gas is named.
std::vector<std::pair<std::string, std::vector<double>>> read_fractions(Settings &settings,
                                                                        std::string_view name = "mole-fraction");

/// Those that a word such as "T", "x_CO" or "p@2" stands for. A bare "x" is that of each gas that has lines.
std::vector<Variable> variables_named(const Settings &settings, std::string_view setting, const std::string &word,
                                      const Scene &scene, std::span<const Absorber> lists);

Unit unit_of(Variable::Kind kind);

} // namespace trifid
