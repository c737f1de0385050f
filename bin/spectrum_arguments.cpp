// The arguments that say which spectrum is wanted, shared by `spectrum` and `compare spectrum`.
#include "bin/spectrum_arguments.hpp"

#include <algorithm>
#include <filesystem>

#include "bin/terminal.hpp"
#include "bin/units.hpp"

namespace cli {
namespace {

struct PartitionFile {
    int molecule = 0, isotopologue = 0;
    std::string path;
};

/// [[MOLECULE:]ISOTOPOLOGUE=]FILE
PartitionFile partition_file(const std::string &word)
{
    const std::size_t equals = word.find('=');
    std::error_code ignored;
    if (equals == std::string::npos || std::filesystem::exists(word, ignored)) return {0, 0, word};
    const std::string owner = word.substr(0, equals);
    const std::size_t colon = owner.find(':');
    if (colon == std::string::npos) return {0, whole_number(owner, "--partition"), word.substr(equals + 1)};
    return {molecule_number(owner.substr(0, colon), "--partition"),
            whole_number(owner.substr(colon + 1), "--partition"), word.substr(equals + 1)};
}

} // namespace

void SpectrumArguments::declare(Command &command)
{
    lines_.declare(command);
    command.words({"--range", "LO HI", "Both ends of the grid: cm-1, or with nm, um, GHz or THz", true}, range_, 2);
    command.option({"--step", "STEP", "Grid step in cm-1 [one that resolves the lines]"}, step_);
    command.list({"-T,--temperature", "T,...", "K, or with C [296]"}, temperatures_);
    command.list({"-p,--pressure", "P,...", "Total pressure: atm, or with bar, mbar, Pa, hPa, kPa, MPa or Torr [1]"},
                 pressures_);
    command.list({"-x,--mole-fraction", "X,...", "Of the absorber in air: from 0 to 1, or with %, ppm or ppb [1]"},
                 fractions_);
    command.option({"--tolerance", "TOL", "Greatest relative error, from 1e-6 to 1e-2 [1e-3]"}, tolerance_);
    command.option({"--method", "NAME", "auto, matrix, tree or direct [auto]"}, method_);
    command.option({"--sampling", "KIND", "point, or average for the mean over each step [point]"}, sampling_);
    command.repeated({"--partition", "[[MOL:]ISO=]FILE", "A table of T and Q, in place of an isotopologue's TIPS-2025"},
                     partitions_);
}

trifid::SpectrumOptions SpectrumArguments::options() const
{
    const auto [low, high] = wavenumber_range(range_, "--range");
    trifid::SpectrumOptions options(low, high);
    if (!step_.empty()) {
        options.step_cm1 = wavenumber_step(step_, "--step");
        if (options.step_cm1 <= 0)
            throw Misuse("--step is " + step_ + "; give a positive one, or leave it out to have one chosen");
    }
    options.memory_limit_bytes = lines_.memory_limit_bytes();
    if (!tolerance_.empty()) options.tolerance = plain_number(tolerance_, "--tolerance");
    options.method = choose<trifid_method>(method_, "--method",
                                           {{"auto", TRIFID_METHOD_AUTO},
                                            {"matrix", TRIFID_METHOD_MATRIX},
                                            {"tree", TRIFID_METHOD_TREE},
                                            {"direct", TRIFID_METHOD_DIRECT}});
    options.sampling = choose<trifid_sampling>(
        sampling_, "--sampling", {{"point", TRIFID_SAMPLING_POINT}, {"average", TRIFID_SAMPLING_AVERAGE}});
    return options;
}

/// Lists are paired element by element, and a single value serves every condition.
std::vector<trifid::Conditions> SpectrumArguments::conditions() const
{
    trifid_conditions defaults;
    trifid_conditions_init(&defaults, sizeof defaults);
    const std::size_t count = std::max({temperatures_.size(), pressures_.size(), fractions_.size(), std::size_t{1}});
    std::vector<trifid::Conditions> conditions;
    for (std::size_t k = 0; k < count; k++) {
        const auto value = [&](const std::vector<std::string> &words, const char *option, auto read, double otherwise) {
            if (words.size() > 1 && words.size() != count)
                throw Misuse(std::string(option) + " has " + std::to_string(words.size()) +
                             " values, and another list has " + std::to_string(count) +
                             "; give one value, or one for each condition");
            if (k > 0 && k < words.size() && words[k].size() > 1 && words[k][0] == '0' &&
                std::isdigit(static_cast<unsigned char>(words[k][1])) != 0)
                throw Misuse(std::string(option) +
                             " seems to have a decimal comma, and commas separate its values; write a full stop");
            return words.empty() ? otherwise : read(words[k % words.size()], option);
        };
        conditions.emplace_back(value(temperatures_, "-T", kelvin, defaults.temperature_k),
                                value(pressures_, "-p", atmospheres, defaults.pressure_atm),
                                value(fractions_, "-x", fraction, defaults.mole_fraction));
    }
    return conditions;
}

std::vector<std::string> SpectrumArguments::inputs() const
{
    std::vector<std::string> paths = lines_.inputs();
    for (const std::string &word : partitions_) paths.push_back(partition_file(word).path);
    return paths;
}

void SpectrumArguments::rehearse(const trifid::Device &device) const
{
    const trifid::Lines none{trifid::LineArrays()};
    const trifid::SpectrumOptions whole = options();
    const trifid::SpectrumPlan plan(none, whole, trifid::Device("cpu"));
    const trifid::Spectrum one_point(
        none, trifid::SpectrumOptions(whole.wavenumber_max_cm1, whole.wavenumber_max_cm1, 1), conditions(), device);
}

trifid::Lines SpectrumArguments::load() const
{
    trifid::Lines lines = lines_.load();
    for (const std::string &word : partitions_) {
        const PartitionFile file = partition_file(word);
        print_warnings(lines.load_partition(file.molecule, file.isotopologue, file.path));
    }
    return lines;
}

} // namespace cli
