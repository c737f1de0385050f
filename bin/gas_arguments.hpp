// The arguments that describe the gas: its conditions, its mixture and its layers.
#pragma once

#include <trifid/model.hpp>

#include "bin/command.hpp"

namespace cli {

struct Scene {
    [[nodiscard]] bool is_in_equilibrium() const;

    std::vector<std::string> gases; ///< none if all the lines are one gas
    std::vector<trifid::Sight> sights;
};

class GasArguments {
public:
    void declare(Command &command);

    /// Whether it is one gas, in one layer and in equilibrium.
    [[nodiscard]] bool is_plain() const;
    [[nodiscard]] bool has_length() const { return !lengths_.empty(); }
    [[nodiscard]] Scene scene() const;
    [[nodiscard]] std::vector<std::string> inputs() const;

private:
    [[nodiscard]] bool names_gases() const;

    std::vector<std::string> temperatures_, pressures_, fractions_, lengths_, vibrational_, rotational_, populations_;
    std::string layers_;
};

/// Those that a word such as "T", "x_CO" or "p@2" names. A bare "x" is that of each gas that has lines.
std::vector<trifid::Variable> variables_named(const std::string &word, const char *option, const Scene &scene,
                                              const std::vector<trifid::Lines> &lists);

} // namespace cli
