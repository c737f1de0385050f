// The arguments that describe the gas: its conditions, its mixture and its layers.
#include "bin/gas_arguments.hpp"

#include <algorithm>
#include <filesystem>

#include "bin/line_arguments.hpp"
#include "bin/tables.hpp"
#include "bin/units.hpp"

namespace cli {
namespace {

/// [GAS=]FILE
std::pair<int, std::string> population_file(const std::string &word)
{
    const std::size_t equals = word.find('=');
    std::error_code ignored;
    if (equals == std::string::npos || std::filesystem::exists(word, ignored)) return {0, word};
    return {molecule_number(word.substr(0, equals), "--populations"), word.substr(equals + 1)};
}

double positive_kelvin(const std::string &word, const char *option)
{
    const double temperature = kelvin(word, option);
    if (temperature <= 0) throw Misuse(std::string(option) + " is " + word + "; give a positive temperature");
    return temperature;
}

/// Lists are paired element by element, and a single value serves every condition.
template <class Read>
double element(const std::vector<std::string> &words, std::size_t k, std::size_t count, const char *option, Read read,
               double otherwise)
{
    if (words.size() > 1 && words.size() != count)
        throw Misuse(std::string(option) + " has " + std::to_string(words.size()) + " values, and another list has " +
                     std::to_string(count) + "; give one value, or one for each condition");
    if (k > 0 && k < words.size() && words[k].size() > 1 && words[k][0] == '0' &&
        std::isdigit(static_cast<unsigned char>(words[k][1])) != 0)
        throw Misuse(std::string(option) +
                     " seems to have a decimal comma, and commas separate its values; write a full stop");
    return words.empty() ? otherwise : read(words[k % words.size()], option);
}

bool has_lines(const std::string &gas, const std::vector<trifid::Lines> &lists)
{
    for (const trifid::Lines &lines : lists)
        for (const trifid_species &species : lines.species())
            if (lower_case(species.isotopologue->formula) == lower_case(gas)) return true;
    return false;
}

std::vector<trifid::Variable> in_all_layers(const std::string &name, const char *option, const Scene &scene,
                                            const std::vector<trifid::Lines> &lists)
{
    std::vector<trifid::Variable> found;
    const std::string lower = lower_case(name);
    for (std::size_t k = 0; k < scene.gases.size(); k++) {
        const std::string gas = lower_case(scene.gases[k]);
        if (lower == gas || lower == "x_" + gas || (lower == "x" && has_lines(gas, lists)))
            found.emplace_back(TRIFID_VARIABLE_MOLE_FRACTION, -1, static_cast<int>(k));
    }
    if (!found.empty()) return found;
    if (lower.starts_with("x_") && (!scene.gases.empty() || !has_lines(lower.substr(2), lists)))
        throw Misuse(std::string(option) + " names " + name + ", and there is no such gas; name it in -x too");
    return {choose<trifid_variable_kind>(lower.starts_with("x_")                       ? "x"
                                         : lower == "length" || lower == "path-length" ? "L"
                                                                                       : name,
                                         option,
                                         {{"T", TRIFID_VARIABLE_TEMPERATURE},
                                          {"p", TRIFID_VARIABLE_PRESSURE},
                                          {"x", TRIFID_VARIABLE_MOLE_FRACTION},
                                          {"L", TRIFID_VARIABLE_LENGTH},
                                          {"Tvib", TRIFID_VARIABLE_VIBRATIONAL},
                                          {"Trot", TRIFID_VARIABLE_ROTATIONAL}})};
}

} // namespace

bool Scene::is_in_equilibrium() const
{
    return std::ranges::all_of(sights, [](const trifid::Sight &sight) {
        return sight[0].vibrational_k == 0 && sight[0].rotational_k == 0 && sight[0].populations.empty();
    });
}

void GasArguments::declare(Command &command)
{
    command.list({"-T,--temperature", "T,...", "K, or with C [--trot, else 296]"}, temperatures_);
    command.list({"-p,--pressure", "P,...", "Total pressure: atm, or with bar, mbar, Pa, hPa, kPa, MPa or Torr [1]"},
                 pressures_);
    command.list(
        {"-x,--mole-fraction", "X,...|GAS=X,...", "From 0 to 1, or with %, ppm or ppb; the rest is the broadener [1]"},
        fractions_);
    command.list({"-L,--path-length", "L,...", "cm, or with um, mm, m or km [1]"}, lengths_);
    command.option({"--layers", "FILE", "A table of T, p, x and length, from the farthest layer to the nearest"},
                   layers_);
    command.list({"--tvib", "T,...", "The vibrational temperature of diatomic molecules and CO2 [-T]"}, vibrational_);
    command.list({"--trot", "T,...", "The rotational temperature [-T]"}, rotational_);
    command.repeated(
        {"--populations", "[GAS=]FILE", "A table of vibrational levels, and the share of molecules in each"},
        populations_);
}

bool GasArguments::names_gases() const
{
    return std::ranges::any_of(fractions_, [](const std::string &word) { return word.find('=') != std::string::npos; });
}

bool GasArguments::is_plain() const
{
    return !names_gases() && layers_.empty() && vibrational_.empty() && rotational_.empty() && populations_.empty();
}

std::vector<std::string> GasArguments::inputs() const
{
    std::vector<std::string> paths = {layers_};
    for (const std::string &word : populations_) paths.push_back(population_file(word).second);
    return paths;
}

Scene GasArguments::scene() const
{
    Scene scene;
    trifid::Layer layer;
    const std::vector<std::string> none, &bare = names_gases() ? none : fractions_,
                                         &named = names_gases() ? fractions_ : none;
    if (!named.empty()) layer.mole_fractions.clear();
    for (const std::string &word : named) {
        const std::vector<std::string> parts = split(word, '=');
        if (parts.size() != 2)
            throw Misuse("-x has '" + word +
                         "' among named gases; write each as GAS=X, with a full stop for the decimal point");
        scene.gases.push_back(parts[0]);
        layer.mole_fractions.push_back(fraction(parts[1], "-x"));
    }
    for (const std::string &word : populations_) {
        const auto [molecule, path] = population_file(word);
        std::ranges::copy(read_populations(path, molecule), std::back_inserter(layer.populations));
    }
    const std::size_t count = std::max({temperatures_.size(), pressures_.size(), bare.size(), lengths_.size(),
                                        vibrational_.size(), rotational_.size(), std::size_t{1}});
    const trifid::Layer usual;
    for (std::size_t k = 0; k < count; k++) {
        layer.vibrational_k = element(vibrational_, k, count, "--tvib", positive_kelvin, 0);
        layer.rotational_k = element(rotational_, k, count, "--trot", positive_kelvin, 0);
        layer.temperature_k = element(temperatures_, k, count, "-T", kelvin,
                                      rotational_.empty() ? usual.temperature_k : layer.rotational_k);
        layer.pressure_atm = element(pressures_, k, count, "-p", atmospheres, usual.pressure_atm);
        layer.length_cm = element(lengths_, k, count, "--path-length", centimetres, usual.length_cm);
        if (named.empty()) layer.mole_fractions = {element(bare, k, count, "-x", fraction, usual.mole_fractions[0])};
        scene.sights.push_back({layer});
    }
    if (layers_.empty()) return scene;
    if (count > 1) throw Misuse("--layers is one line of sight; give one value for what its table leaves out");
    LayerTable table = read_layers(layers_, layer, scene.gases);
    if (!bare.empty() && !table.gases.empty())
        throw Misuse(layers_ + " names its gases; name those of -x too, as GAS=X");
    return {std::move(table.gases), {std::move(table.layers)}};
}

std::vector<trifid::Variable> variables_named(const std::string &word, const char *option, const Scene &scene,
                                              const std::vector<trifid::Lines> &lists)
{
    const std::size_t at = word.find('@');
    std::vector<trifid::Variable> whole = in_all_layers(word.substr(0, at), option, scene, lists), found;
    if (at == std::string::npos) return whole;
    const bool is_each = word.substr(at + 1) == "each";
    const int layers = static_cast<int>(scene.sights[0].size()),
              first = is_each ? 1 : whole_number(word.substr(at + 1), option);
    if (first < 1 || first > layers)
        throw Misuse(std::string(option) + " names " + word + "; count the layers from 1 to " + std::to_string(layers));
    for (const trifid::Variable &variable : whole)
        for (int layer = first; layer <= (is_each ? layers : first); layer++)
            found.emplace_back(variable.kind, layer - 1, variable.gas);
    return found;
}

} // namespace cli
