// The arguments that say which lines are wanted, shared by the commands that read a list.
#include "bin/line_arguments.hpp"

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

int molecule_number(const std::string &word, const char *option)
{
    for (size_t at = 0; const trifid_isotopologue *known = trifid_isotopologue_at(at); at++)
        if (strcasecmp(word.c_str(), known->formula) == 0 || word == std::to_string(known->molecule))
            return known->molecule;
    throw Misuse(std::string(option) + " names an unknown molecule, '" + word +
                 "'; use HITRAN's formula, such as CO2, or its number");
}

void LineArguments::declare(Command &command, bool packs)
{
    command.words(
        {"LINES", "FILE...", "HITRAN, HITEMP, HAPI, CDSD, GEISA, ExoMol or .tfl files, folders of them, or -", true},
        files_, 0);
    command.option({"--molecule", "NAME", "Keep only this molecule: a formula, or HITRAN's number"}, molecule_);
    command.list({"--isotopologues", "N,...", "Keep only these isotopologues, by HITRAN's numbers"}, isotopologues_);
    command.words({"--line-range", "LO HI", "Keep only the lines in here, giving up the others' wings [all]"},
                  line_range_, 2);
    if (packs)
        command.list(
            {"--broadener", "GAS,...", "Keep these gases' widths; spectra use the first [air, or a .tfl file's]"},
            broadeners_);
    else
        command.option({"--broadener", "GAS", "Use this gas's widths from a HAPI table, ExoMol set or .tfl file [air]"},
                       broadener_);
    if (!packs)
        command.option({"--fallback", "GAS", "Use this gas's widths, or self, where those of another are missing"},
                       fallback_);
    command.option({"--memory-limit", "SIZE",
                    packs ? "For the lines being sorted [256MB]"
                          : "For the lines in memory at once; more are streamed [half of it]"},
                   memory_limit_);
}

void LineArguments::declare_partitions(Command &command)
{
    command.repeated({"--partition", "[[MOL:]ISO=]FILE", "A table of T and Q, in place of an isotopologue's TIPS-2025"},
                     partitions_);
}

std::uint64_t LineArguments::memory_limit_bytes() const
{
    return memory_limit(memory_limit_);
}

std::vector<std::string> LineArguments::inputs() const
{
    std::vector<std::string> paths = files_;
    for (const std::string &path : files_) {
        std::error_code not_a_folder;
        for (const auto &entry : std::filesystem::directory_iterator(path, not_a_folder)) paths.push_back(entry.path());
    }
    for (const std::string &word : partitions_) paths.push_back(partition_file(word).path);
    return paths;
}

std::string LineArguments::selection() const
{
    std::string words = "broadener " + broadener_ + ", fallback " + fallback_ + ", partitions";
    for (const std::string &word : partitions_) {
        const PartitionFile file = partition_file(word);
        words += " " + std::to_string(file.molecule) + ":" + std::to_string(file.isotopologue);
    }
    return lower_case(words);
}

trifid::LoadOptions LineArguments::options(std::vector<int> &isotopologues) const
{
    trifid::LoadOptions options;
    options.memory_limit_bytes = memory_limit_bytes();
    isotopologues.reserve(isotopologues_.size());
    for (const std::string &word : isotopologues_) isotopologues.push_back(whole_number(word, "--isotopologues"));
    options.isotopologues = isotopologues.data();
    options.isotopologue_count = isotopologues.size();
    options.broadener = broadener_.c_str();
    options.fallback = fallback_.c_str();
    if (!molecule_.empty()) options.molecule = molecule_number(molecule_, "--molecule");
    if (!line_range_.empty())
        std::tie(options.wavenumber_min_cm1, options.wavenumber_max_cm1) =
            wavenumber_range(line_range_, "--line-range");
    return options;
}

trifid::Lines LineArguments::load() const
{
    return std::move(load_for({}, false, false)[0]);
}

std::vector<trifid::Lines> LineArguments::load_for(const std::vector<std::string> &gases, bool with_levels,
                                                   bool may_part) const
{
    std::vector<int> isotopologues;
    trifid::LoadOptions loading = options(isotopologues);
    const std::vector<const char *> partners = c_strings(gases);
    loading.partners = partners.data();
    loading.partner_count = partners.size();
    loading.with_levels = with_levels ? 1 : 0;
    const auto is_packed = [](const std::string &path) { return path.ends_with(".tfl"); };
    const bool parts =
        may_part && !with_levels && molecule_.empty() && partitions_.empty() && std::ranges::all_of(files_, is_packed);
    std::vector<trifid::Lines> lists;
    for (std::size_t k = 0; k < (parts ? files_.size() : 1); k++) {
        lists.push_back(
            with_progress(loading, [&] { return trifid::Lines(parts ? std::vector{files_[k]} : files_, loading); }));
        print_warnings(lists.back().warnings());
    }
    for (const std::string &word : partitions_) {
        const PartitionFile file = partition_file(word);
        print_warnings(lists[0].load_partition(file.molecule, file.isotopologue, file.path));
    }
    return lists;
}

trifid::Lines LineArguments::pack(const std::string &path, bool with_quanta) const
{
    std::vector<int> isotopologues;
    trifid::LoadOptions loading = options(isotopologues);
    const std::vector<const char *> gases = c_strings(broadeners_);
    trifid::PackOptions packing;
    packing.broadeners = gases.data();
    packing.broadener_count = gases.size();
    packing.with_quanta = with_quanta ? 1 : 0;
    packing.memory_limit_bytes = loading.memory_limit_bytes;
    trifid::Lines lines = with_progress(packing, [&] {
        packing.progress = ProgressBar::cancelling_callback();
        trifid::Packer packer(path, packing);
        print_warnings(with_progress(loading, [&] { return packer.add(files_, loading); }));
        const DeferredSignals deferred;
        return trifid::Lines(packer);
    });
    print_warnings(lines.warnings());
    return lines;
}

} // namespace cli
