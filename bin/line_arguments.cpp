// The arguments that say which lines are wanted, shared by the commands that read a list.
#include "bin/line_arguments.hpp"

#include <filesystem>

#include "bin/terminal.hpp"
#include "bin/units.hpp"

namespace cli {

int molecule_number(const std::string &word, const char *option)
{
    for (size_t at = 0; const trifid_isotopologue *known = trifid_isotopologue_at(at); at++)
        if (strcasecmp(word.c_str(), known->formula) == 0 || word == std::to_string(known->molecule))
            return known->molecule;
    throw Misuse(std::string(option) + " names an unknown molecule, '" + word +
                 "'; use HITRAN's formula, such as CO2, or its number");
}

void LineArguments::declare(Command &command)
{
    command.words(
        {"LINES", "FILE...", "HITRAN, HITEMP, HAPI, CDSD, GEISA or ExoMol files, folders of them, or -", true}, files_,
        0);
    command.option({"--molecule", "NAME", "Keep only this molecule: a formula, or HITRAN's number"}, molecule_);
    command.list({"--isotopologues", "N,...", "Keep only these isotopologues, by HITRAN's numbers"}, isotopologues_);
    command.words({"--line-range", "LO HI", "Keep only the lines in here, giving up the others' wings [all]"},
                  line_range_, 2);
    command.option({"--broadener", "GAS", "Use this gas's widths from a HAPI table or an ExoMol set [air]"},
                   broadener_);
}

std::vector<std::string> LineArguments::inputs() const
{
    std::vector<std::string> paths = files_;
    for (const std::string &path : files_) {
        std::error_code not_a_folder;
        for (const auto &entry : std::filesystem::directory_iterator(path, not_a_folder)) paths.push_back(entry.path());
    }
    return paths;
}

trifid::Lines LineArguments::load() const
{
    trifid::LoadOptions options;
    std::vector<int> isotopologues;
    isotopologues.reserve(isotopologues_.size());
    for (const std::string &word : isotopologues_) isotopologues.push_back(whole_number(word, "--isotopologues"));
    options.isotopologues = isotopologues.data();
    options.isotopologue_count = isotopologues.size();
    options.broadener = broadener_.c_str();
    if (!molecule_.empty()) options.molecule = molecule_number(molecule_, "--molecule");
    if (!line_range_.empty())
        std::tie(options.wavenumber_min_cm1, options.wavenumber_max_cm1) =
            wavenumber_range(line_range_, "--line-range");
    trifid::Lines lines = with_progress(options, [&] { return trifid::Lines(files_, options); });
    print_warnings(lines.warnings());
    return lines;
}

} // namespace cli
