// The built-in table of HITRAN's isotopologues: masses, abundances and partition sums.
#include "lines/isotopologues.hpp"

#include <algorithm>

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

static_assert(std::ranges::is_sorted(all_entries, {}, [](const Entry &entry) {
    return std::pair(entry.facts.molecule, entry.facts.isotopologue);
}));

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
    // No isotopologue lies further in than its number, and most lie just there.
    for (int at = molecule_starts[row] + std::clamp(isotopologue, 0, molecule_starts[row + 1] - molecule_starts[row]);
         at-- > molecule_starts[row];)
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

/// In the name's order.
static std::vector<std::pair<std::string, int>> isotopes_in(const std::string &name)
{
    static const std::map<std::string, std::string> usual = {{"H", "1H"}, {"D", "2H"}};
    std::vector<std::pair<std::string, int>> atoms;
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
        atoms.emplace_back(isotope == "_p"           ? "+"
                           : isotope == "_m"         ? "-"
                           : usual.contains(isotope) ? usual.at(isotope)
                                                     : isotope,
                           count.empty() ? 1 : std::stoi(count));
    }
    return atoms;
}

std::map<std::string, int> atoms_in(const std::string &name)
{
    std::map<std::string, int> atoms;
    for (const auto &[isotope, count] : isotopes_in(name)) atoms[isotope] += count;
    return atoms;
}

/// Each once, in the name's order.
static std::vector<std::pair<std::string, int>> elements_in(const std::string &name)
{
    std::vector<std::pair<std::string, int>> elements;
    for (const auto &[isotope, count] : isotopes_in(name)) {
        const std::string element = isotope.substr(std::min(isotope.find_first_not_of("0123456789"), isotope.size()));
        const auto known = std::ranges::find(elements, element, &std::pair<std::string, int>::first);
        (known != elements.end() ? known->second : elements.emplace_back(element, 0).second) += count;
    }
    return elements;
}

/// HNC has the atoms of HCN, but another one in the middle.
static bool is_same_molecule(const std::string &slug, const std::string &name)
{
    const auto first = elements_in(slug), second = elements_in(name);
    const bool is_chain = first.size() == 3 &&
                          std::ranges::count(first, 1, &std::pair<std::string, int>::second) == 3 &&
                          first[2].first != "+";
    return std::ranges::is_permutation(first, second) && (!is_chain || first[1] == second[1]);
}

std::string formula_of(const std::string &slug)
{
    if (slug.empty() || !is_digit(slug[0])) return slug; // as cis-31P2-1H2, which is not any P2H2
    for (std::size_t at = 0; at < species_count(); at++)
        if (const trifid_isotopologue &known = isotopologue_of(static_cast<Species>(at));
            known.isotopologue == 1 && is_same_molecule(slug, known.name))
            return known.formula;
    std::string formula;
    for (const auto &[element, count] : elements_in(slug)) formula += count > 1 ? text(element, count) : element;
    return formula;
}

const trifid_isotopologue *isotopologue_like(const std::string &slug)
{
    std::vector<const trifid_isotopologue *> matches;
    for (std::size_t at = 0; at < species_count(); at++)
        if (const trifid_isotopologue &known = isotopologue_of(static_cast<Species>(at));
            atoms_in(known.name) == atoms_in(slug) && is_same_molecule(slug, known.name))
            matches.push_back(&known);
    // Such as the two ozones with one heavy atom, which differ in where it is.
    if (matches.size() > 1)
        std::erase_if(matches,
                      [&](const trifid_isotopologue *known) { return isotopes_in(known->name) != isotopes_in(slug); });
    return matches.size() == 1 ? matches[0] : nullptr;
}

bool is_diatomic(const std::string &name)
{
    int count = 0;
    for (const auto &[isotope, number] : atoms_in(name)) count += isotope == "+" || isotope == "-" ? 0 : number;
    return count == 2;
}

PartitionTable built_in_partition(Species species)
{
    std::vector<double> sums = decode_sums(all_entries[species]), temperatures = {1};
    while (temperatures.size() < sums.size()) temperatures.push_back(10 * static_cast<double>(temperatures.size()));
    return {std::move(temperatures), std::move(sums), "TIPS-2025"};
}

} // namespace trifid
