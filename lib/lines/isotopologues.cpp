// The built-in table of HITRAN's isotopologues: masses, abundances and partition sums.
#include "lines/isotopologues.hpp"

#include <array>
#include <cmath>

#include "runtime/text.hpp"

namespace trifid {
namespace {

struct Entry {
    trifid_isotopologue facts;
    double sum_at_one_kelvin;
    const char *encoded_sums;
};

constexpr Entry all_entries[] = {
#include "lines/isotopologue_table.inc"
};
static_assert(std::size(all_entries) <= 256, "a Species is one byte");

constexpr int last_molecule = all_entries[std::size(all_entries) - 1].facts.molecule;

/// A molecule's isotopologues are entries [molecule_starts[molecule], molecule_starts[molecule + 1]).
constexpr auto molecule_starts = [] {
    std::array<int, last_molecule + 2> first{};
    for (const Entry &entry : all_entries)
        for (int later = entry.facts.molecule + 1; later <= last_molecule + 1; later++)
            first[static_cast<std::size_t>(later)]++;
    return first;
}();

/// Undoes the encoding that build-aux/make_isotopologue_table.py describes.
std::vector<double> decode_sums(const Entry &entry)
{
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::vector<double> sums = {entry.sum_at_one_kelvin};
    std::int64_t logs[3] = {}, bits = 0;
    int shift = 0;
    for (const char letter : std::string_view(entry.encoded_sums)) {
        const auto digit = static_cast<std::int64_t>(alphabet.find(letter));
        bits |= (digit % 32) << shift;
        shift += 5;
        if (digit >= 32) continue;
        const std::int64_t log = (bits % 2 == 0 ? bits / 2 : -(bits + 1) / 2) + 3 * logs[0] - 3 * logs[1] + logs[2];
        logs[2] = logs[1];
        logs[1] = logs[0];
        logs[0] = log;
        sums.push_back(std::exp(static_cast<double>(log) * 0x1p-25));
        bits = shift = 0;
    }
    return sums;
}

} // namespace

std::size_t species_count()
{
    return std::size(all_entries);
}

const trifid_isotopologue &isotopologue_of(Species species)
{
    return all_entries[species].facts;
}

std::optional<Species> find_species(int molecule, int isotopologue)
{
    if (molecule < 1 || molecule > last_molecule) return std::nullopt;
    const auto row = static_cast<std::size_t>(molecule);
    for (int at = molecule_starts[row]; at < molecule_starts[row + 1]; at++)
        if (all_entries[at].facts.isotopologue == isotopologue) return static_cast<Species>(at);
    return std::nullopt;
}

std::string explain_unknown_species(int molecule, int isotopologue)
{
    const std::optional<Species> main = find_species(molecule, 1);
    if (!main)
        return text("molecule ", molecule, " is not in Trifid's table of HITRAN's molecules, which ends at ",
                    last_molecule);
    return text(isotopologue_of(*main).formula, " has no isotopologue ", isotopologue,
                " in Trifid's table of HITRAN's, which ends at ",
                all_entries[molecule_starts[static_cast<std::size_t>(molecule) + 1] - 1].facts.isotopologue);
}

std::string species_name(const trifid_isotopologue &facts)
{
    if (facts.molecule == 0) return facts.name;
    return text(facts.formula, " isotopologue ", facts.isotopologue, ", ", facts.name);
}

std::map<std::string, int> atoms_in(const std::string &name)
{
    static const std::map<std::string, std::string> usual = {{"H", "1H"}, {"D", "2H"}};
    std::map<std::string, int> atoms;
    const auto run = [&](std::size_t &at, const char *letters) {
        const std::size_t first = at;
        at = std::min(name.find_first_not_of(letters, at), name.size());
        return name.substr(first, at - first);
    };
    for (std::size_t at = 0; at < name.size();) {
        run(at, "-(");
        std::string isotope = run(at, "0123456789");
        if (at == name.size()) break;
        isotope += name[at++];
        isotope += run(at, "abcdefghijklmnopqrstuvwxyz");
        run(at, ")");
        const std::string count = run(at, "0123456789").substr(0, 3);
        atoms[isotope == "_p"           ? "+"
              : usual.contains(isotope) ? usual.at(isotope)
                                        : isotope] += count.empty() ? 1 : std::stoi(count);
    }
    return atoms;
}

bool is_diatomic(const std::string &name)
{
    int count = 0;
    for (const auto &[isotope, number] : atoms_in(name)) count += isotope == "+" ? 0 : number;
    return count == 2;
}

PartitionTable built_in_partition(Species species)
{
    std::vector<double> sums = decode_sums(all_entries[species]), temperatures = {1};
    while (temperatures.size() < sums.size()) temperatures.push_back(10 * static_cast<double>(temperatures.size()));
    return {std::move(temperatures), std::move(sums), "TIPS-2025"};
}

} // namespace trifid
