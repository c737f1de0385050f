// The lines that a request names: which files or lists, which of their lines, and with which partition sums.
#include "request/line_source.hpp"

#include <set>

#include "io/output.hpp"
#include "lines/sources.hpp"
#include "runtime/host_memory.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_broadeners = 64;

/// Their ExoMol sets get their abundances only in one list.
bool share_a_set(std::span<const Absorber> lists)
{
    std::set<std::string> molecules;
    bool is_shared = false, has_sets = false;
    for (const Absorber &list : lists) {
        has_sets = has_sets || !list.lines.catalogue().own_species.empty();
        for (const std::string &formula : list.lines.catalogue().molecules())
            is_shared = !molecules.insert(formula).second || is_shared;
    }
    return is_shared && has_sets;
}

} // namespace

int molecule_number(const std::string &word)
{
    for (std::size_t at = 0; at < species_count(); at++)
        if (const trifid_isotopologue &known = isotopologue_of(static_cast<Species>(at));
            lower_case(word) == lower_case(known.formula) || word == text(known.molecule))
            return known.molecule;
    return 0;
}

std::string broadener_named(std::string_view name)
{
    std::string gas = lower_case(name);
    require(gas != "self",
            "the broadener is the gas around the absorber; for the pure absorber, give a mole fraction of 1");
    return gas.empty() ? "air" : gas;
}

std::vector<std::string> broadeners_named(std::span<const std::string> names)
{
    require(names.size() <= most_broadeners, text("a list has at most ", most_broadeners, " broadeners; name fewer"));
    std::vector<std::string> gases;
    for (const std::string &name : names)
        if (std::string gas = broadener_named(name); std::ranges::count(gases, gas) == 0)
            gases.push_back(std::move(gas));
    return gases;
}

LineSource::LineSource(Settings &settings, trifid_axis axis, bool may_be_empty)
    : may_be_empty_(may_be_empty), memory_bytes_(settings.bytes("memory-limit"))
{
    for (const Settings::Value &value : settings.take("lines")) {
        if (value.lines)
            given_.push_back(*value.lines);
        else
            paths_.push_back(value.words);
    }
    if (list_count() == 0 && !may_be_empty)
        settings.refuse("lines", "is missing; name a file, or a list such as hitran:CO");
    for (const char *name :
         {"molecule", "isotopologues", "line-range", "broadener", "fallback", "partition", "extra-columns"})
        if (!given_.empty() && settings.has(name))
            settings.refuse(name,
                            "is for lines that are still to be read, and some are loaded; give it when you load them");
    if (const auto molecule = settings.word("molecule")) {
        selection_.molecule = molecule_number(*molecule);
        if (selection_.molecule == 0) formula_ = *molecule;
        unknown_molecule_ = text(settings.spelled("molecule"), " names an unknown molecule, '", printable(*molecule),
                                 "'; use its formula, such as CO2, or HITRAN's number");
    }
    for (const std::string &word : settings.words("isotopologues"))
        selection_.isotopologues.push_back(settings.whole_in("isotopologues", word));
    if (const auto range = read_range(settings, "line-range", axis))
        std::tie(selection_.wavenumber_min, selection_.wavenumber_max) =
            std::minmax({wavenumber_of(range->first, axis), wavenumber_of(range->second, axis)});
    selection_.gases = broadeners_named(settings.words("broadener"));
    selection_.fallback = lower_case(settings.word("fallback").value_or(""));
    for (const std::string &name : settings.words("extra-columns"))
        if (lower_case(name) != "par_line") selection_.extra_columns.push_back(lower_case(name));
    read_partitions(settings);
}

/// [[MOLECULE:]ISOTOPOLOGUE=]FILE, or an array of T and then one of Q under that key.
void LineSource::read_partitions(Settings &settings)
{
    const std::vector<Settings::Value> values = settings.take("partition");
    for (std::size_t k = 0; k < values.size(); k++) {
        const auto [key, path] = values[k].numbers ? std::pair(values[k].key, "") : keyed_file(values[k].words);
        const std::vector<std::string> owner = split_at(key, ':');
        Partition &made =
            partitions_.emplace_back(Partition{owner.size() > 1 ? molecule_number(owner[0]) : 0,
                                               key.empty() ? 0 : settings.whole_in("partition", owner.back()),
                                               path,
                                               {}});
        if (owner.size() > 2 || (owner.size() > 1 && made.molecule == 0 && owner[0] != "0"))
            settings.refuse("partition",
                            text("names an unknown molecule, '", printable(owner[0]), "'; use HITRAN's formula"));
        if (!values[k].numbers) continue;
        k++;
        if (k == values.size() || !values[k].numbers || values[k].numbers->size() != values[k - 1].numbers->size())
            settings.refuse("partition", "needs one Q for each T; give two arrays of one length");
        made.table = PartitionTable::from_user(
            settings.converted("partition", settings.measures_in("partition", values[k - 1])[0], units::kelvin),
            *values[k].numbers, "the caller's table");
    }
}

std::vector<std::string> LineSource::named_gases() const
{
    std::vector<std::string> gases;
    for (const std::string &path : paths_)
        for (const std::string &name : names_in(path))
            gases.push_back(split_at(name.substr(name.find(':') + 1), '/')[0]);
    return gases;
}

std::pair<double, double> LineSource::wanted() const
{
    const bool is_selected = selection_.wavenumber_min > 0 || std::isfinite(selection_.wavenumber_max);
    return is_selected ? std::pair(selection_.wavenumber_min, selection_.wavenumber_max) : served_;
}

std::string LineSource::choices() const
{
    std::string words =
        text("broadener ", joined(selection_.gases, ","), ", fallback ", selection_.fallback, ", partitions");
    for (const Partition &one : partitions_) words += text(" ", one.molecule, ":", one.isotopologue);
    return selection_.extra_columns.empty() ? words : text(words, ", columns ", joined(selection_.extra_columns, ","));
}

Absorber LineSource::load_together(std::span<const std::string> paths, const LineSelection &selection,
                                   const Progress &progress, Warnings &warnings) const
{
    const double memory = memory_limit_or_default(memory_bytes_);
    LoadedLines lines = load_lines(paths, selection, memory, progress.named("reading lines"), warnings);
    if (!formula_.empty()) {
        std::vector<Species> kept;
        for (const auto &[species, count] : lines.catalogue().tally.species)
            if (lower_case(count.isotopologue->formula) == lower_case(formula_) || count.isotopologue->name == formula_)
                kept.push_back(species);
        require(!kept.empty(), unknown_molecule_);
        if (kept.size() < lines.catalogue().tally.species.size()) lines = lines.only(kept, memory);
    }
    Absorber absorber = Absorber::of(std::move(lines));
    for (const Partition &one : partitions_) {
        if (one.table)
            absorber.set_partition(one.molecule, one.isotopologue, *one.table, warnings);
        else
            absorber.load_partition(one.molecule, one.isotopologue, one.path, warnings);
    }
    return absorber;
}

std::vector<Absorber> LineSource::load(std::span<const std::string> gases, bool with_levels, bool may_part,
                                       const Progress &progress, Warnings &warnings) const
{
    require(selection_.gases.size() < 2, "a spectrum has one broadener; give the other gases their mole fractions");
    LineSelection selection = selection_;
    selection.partners = broadeners_named(gases);
    selection.with_quanta = with_levels;
    const auto [low, high] = wanted();
    const FetchedLines named = fetch_lines(paths_, low, high, !may_be_empty_ && given_.empty(), progress, warnings);
    // A wider copy gives the same result as the one that would be fetched.
    const auto load_some = [&, range = wanted()](std::span<const std::string> paths) {
        LineSelection own = selection;
        std::vector<std::string> origins;
        bool is_wider = false;
        std::size_t parts = 0;
        for (const Copy &copy : named.copies) {
            if (std::ranges::count(paths, copy.path()) == 0) continue;
            origins.push_back(copy.origin());
            if (copy.is_whole() && !copy.name.starts_with("hitran:")) continue; // it comes in one piece
            parts++;
            is_wider = is_wider || copy.low < range.first || copy.high > range.second;
        }
        if (is_wider && parts == paths.size()) std::tie(own.wavenumber_min, own.wavenumber_max) = range;
        if (parts > 0 && std::isfinite(range.second))
            origins.push_back(text("lines from ", range.first, " to ", range.second,
                                   " cm-1 were asked for, as a margin for their wings"));
        Absorber loaded = load_together(paths, own, progress, warnings);
        loaded.origins = std::move(origins);
        return loaded;
    };
    std::vector<Absorber> lists;
    const auto is_packed = [](const std::string &path) { return path.ends_with(".tfl"); };
    if (may_part && named.paths.size() > 1 && !with_levels && selection.molecule == 0 && formula_.empty() &&
        partitions_.empty() && std::ranges::all_of(named.paths, is_packed)) {
        for (const FileRef &file : files_of_lines(named.paths, warnings)) lists.push_back(load_some({&file.path, 1}));
        if (share_a_set(lists)) lists.clear();
    }
    if (lists.empty() && !named.paths.empty()) lists.push_back(load_some(named.paths));
    lists.insert(lists.end(), given_.begin(), given_.end());
    return lists;
}

void LineSource::add_to(Packing &packing, const Progress &progress, Warnings &warnings) const
{
    require(given_.empty(), "lines are packed from files or arrays; name the files");
    require(formula_.empty(), unknown_molecule_);
    require(partitions_.empty(), "a partition table is chosen when a packed list is loaded; leave it out here");
    const auto [low, high] = wanted();
    packing.add(fetch_lines(paths_, low, high, true, progress, warnings).paths, selection_,
                progress.named("reading lines"), warnings);
}

Absorber load_requested(Settings &settings, const Progress &progress, Warnings &warnings)
{
    const LineSource source(settings, TRIFID_AXIS_CM1);
    const std::vector<std::string> partners = settings.words("partners");
    const bool with_levels = settings.flag("levels");
    settings.finish();
    require(source.list_count() == 1, "loaded lists cannot be joined; name their files");
    return source.load(partners, with_levels, false, progress, warnings)[0];
}

LoadedLines pack_requested(Settings &settings, const Progress &progress, Warnings &warnings)
{
    const LineSource source(settings, TRIFID_AXIS_CM1);
    PackOptions options = {.gases = broadeners_named(settings.words("broadener")),
                           .with_quanta = settings.flag("quanta")};
    if (source.memory_bytes() > 0) options.memory_bytes = source.memory_bytes();
    Packing packing(options, settings.word("output"));
    settings.finish();
    source.add_to(packing, progress, warnings);
    return packing.finish(progress.named("packing lines"), warnings);
}

} // namespace trifid
