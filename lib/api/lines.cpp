// C entry points for <trifid/lines.h>.
#include <cmath>

#include "api/boundary.hpp"
#include "api/handles.hpp"
#include "lines/example_co.hpp"
#include "lines/levels.hpp"
#include "lines/physics.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/text.hpp"

using namespace trifid;
using namespace trifid::api;

struct trifid_packer {
    trifid_packer(PackOptions options, std::optional<std::string> path, Progress callback)
        : packing(std::move(options), std::move(path)), progress(callback)
    {
    }
    Packing packing;
    Progress progress;
};

namespace {

constexpr trifid_load_options default_load_options = {0,       0,       nullptr, 0,       0, HUGE_VAL, nullptr,
                                                      nullptr, nullptr, 0,       nullptr, 0, nullptr,  0};
constexpr std::size_t most_broadeners = 64, lines_per_copy = 1 << 20;

std::unique_ptr<trifid_lines> make_handle(LoadedLines list)
{
    auto lines = std::make_unique<trifid_lines>();
    for (const auto &[species, count] : list.catalogue().tally.species) {
        lines->species.push_back(count);
        lines->absorber.partitions[species] = std::make_shared<PartitionTable>(list.catalogue().partition_of(species));
    }
    if (const Levels *levels = list.catalogue().levels.get())
        for (const Level &level : levels->all) {
            lines->levels.push_back(
                {&list.catalogue().facts_of(level.species), level.electronic.c_str(), {}, level.energy});
            std::ranges::copy(level.quanta, lines->levels.back().quanta);
        }
    lines->absorber.lines = std::move(list);
    return lines;
}

std::string broadener_named(const char *name)
{
    std::string gas = lower_case(name);
    if (gas == "self")
        throw Error(TRIFID_ERROR_ARGUMENT,
                    "the broadener is the gas around the absorber; for the pure absorber, give a mole fraction of 1");
    return gas.empty() ? "air" : gas;
}

/// Each once.
std::vector<std::string> broadeners_named(const char *const *names, std::size_t count)
{
    if (count > most_broadeners)
        throw Error(TRIFID_ERROR_ARGUMENT, text("a list has at most ", most_broadeners, " broadeners; name fewer"));
    std::vector<std::string> gases;
    for (const char *name : elements_at(names, count, "the broadeners"))
        if (std::string gas = broadener_named(&required(name, "a broadener")); std::ranges::count(gases, gas) == 0)
            gases.push_back(std::move(gas));
    return gases;
}

/// What trifid_lines_load and trifid_packer_add_files are asked for.
struct Loading {
    Loading(const char *const *given_paths, size_t path_count, const trifid_load_options *options)
    {
        const trifid_load_options given =
            options == nullptr ? default_load_options
                               : read_sized(options, default_load_options,
                                            TRIFID_END_OF(trifid_load_options, progress_user), "trifid_load_options");
        if (path_count == 0) throw Error(TRIFID_ERROR_ARGUMENT, "path_count is 0; name at least one file");
        for (const char *path : std::span(&required(given_paths, "paths"), path_count))
            paths.emplace_back(&required(path, "a path"));
        selection = {given.molecule, {}, given.wavenumber_min_cm1, given.wavenumber_max_cm1};
        if (given.broadener != nullptr && *given.broadener != '\0')
            selection.gases = {broadener_named(given.broadener)};
        if (given.isotopologue_count > 0)
            selection.isotopologues.assign(&required(given.isotopologues, "isotopologues"),
                                           given.isotopologues + given.isotopologue_count);
        selection.partners = broadeners_named(given.partners, given.partner_count);
        if (given.fallback != nullptr) selection.fallback = lower_case(given.fallback);
        selection.with_quanta = given.with_levels != 0;
        memory_bytes =
            given.memory_limit_bytes > 0 ? static_cast<double>(given.memory_limit_bytes) : host_memory_bytes() / 2;
        progress = {given.progress, given.progress_user, "reading lines"};
    }

    std::vector<std::string> paths;
    LineSelection selection;
    double memory_bytes;
    Progress progress;
};

trifid_line_arrays read_arrays(const trifid_line_arrays *arrays)
{
    const trifid_line_arrays given =
        read_sized(arrays, {}, TRIFID_END_OF(trifid_line_arrays, air_shift_cm1_atm), "trifid_line_arrays");
    if (given.count > 0) {
        required(given.molecule, "molecule");
        required(given.isotopologue, "isotopologue");
        required(given.wavenumber_cm1, "wavenumber_cm1");
        required(given.intensity_cm, "intensity_cm");
        required(given.lower_state_energy_cm1, "lower_state_energy_cm1");
        required(given.air_hwhm_cm1_atm, "air_hwhm_cm1_atm");
        required(given.air_exponent, "air_exponent");
    }
    return given;
}

trifid_line public_line(const LineBatch &batch, std::size_t at, const Catalogue &catalogue)
{
    const trifid_isotopologue &facts = catalogue.facts_of(batch.rows[at].species);
    const Line line = line_of(batch.rows[at], facts);
    trifid_line made = {0,
                        &facts,
                        line.wavenumber,
                        line.intensity,
                        line.lower_state_energy,
                        line.air_hwhm,
                        line.air_exponent,
                        line.self_hwhm,
                        line.self_exponent,
                        line.air_shift,
                        {}};
    if (!batch.quanta.empty()) {
        const std::string_view quanta(batch.quanta[at].data(), batch.quanta[at].size());
        quanta.copy(made.quanta, quanta.find_last_not_of(' ') + 1);
    }
    return made;
}

void set_partition(trifid_lines &lines, int molecule, int isotopologue, PartitionTable table, Warnings &warnings)
{
    const Catalogue &catalogue = lines.absorber.lines.catalogue();
    std::vector<Species> matches;
    std::vector<std::string> present;
    for (const auto &[species, known] : lines.absorber.partitions) {
        const trifid_isotopologue &facts = catalogue.facts_of(species);
        present.push_back(text(facts.formula, ":", facts.isotopologue));
        if ((molecule == 0 || molecule == facts.molecule) && (isotopologue == 0 || isotopologue == facts.isotopologue))
            matches.push_back(species);
    }
    if (present.empty()) return; // no lines, so nothing depends on it
    if (matches.size() != 1)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("the partition sum in ", table.source(), " would apply to ", matches.size(),
                         " of the list's isotopologues; say which one it is for, out of ", joined(present, ", ")));
    const std::string name = species_name(catalogue.facts_of(matches[0]));
    const double given = table.at(physics::reference_temperature, name);
    const PartitionTable own = catalogue.partition_of(matches[0]);
    const double published =
        own.covers(physics::reference_temperature) ? own.at(physics::reference_temperature, name) : given;
    if (std::abs(given / published - 1) > 0.1)
        warnings.add(text(table.source(), " gives Q(296 K) = ", number_text(given, 4), " for ", name, ", and ",
                          own.source(), " gives ", number_text(published, 4),
                          "; check that it is for this isotopologue, with T in its first column and Q in its second"));
    lines.absorber.partitions[matches[0]] = std::make_shared<PartitionTable>(std::move(table));
}

} // namespace

const trifid_isotopologue *trifid_isotopologue_at(size_t index)
{
    return index < species_count() ? &isotopologue_of(static_cast<Species>(index)) : nullptr;
}

trifid_status trifid_partition_sum(int molecule, int isotopologue, double temperature_k, double *sum,
                                   trifid_error *error)
{
    return guarded(error, [&](Warnings &) {
        const std::optional<Species> species = find_species(molecule, isotopologue);
        if (!species)
            throw Error(TRIFID_ERROR_DATA, explain_unknown_species(molecule, isotopologue) + "; check the numbers");
        required(sum, "sum") = built_in_partition(*species).at(temperature_k, species_name(isotopologue_of(*species)));
    });
}

void trifid_load_options_init(trifid_load_options *options, size_t size)
{
    initialise(options, size, default_load_options);
}

trifid_status trifid_lines_load(const char *const *paths, size_t path_count, const trifid_load_options *options,
                                trifid_lines **lines, trifid_error *error)
{
    return create(lines, error, [&](Warnings &warnings) {
        const Loading wanted(paths, path_count, options);
        return make_handle(load_lines(wanted.paths, wanted.selection, wanted.memory_bytes, wanted.progress, warnings));
    });
}

void trifid_line_arrays_init(trifid_line_arrays *arrays, size_t size)
{
    initialise(arrays, size, {});
}

trifid_status trifid_lines_from_arrays(const trifid_line_arrays *arrays, trifid_lines **lines, trifid_error *error)
{
    return create(lines, error,
                  [&](Warnings &warnings) { return make_handle(load_lines(read_arrays(arrays), warnings)); });
}

void trifid_pack_options_init(trifid_pack_options *options, size_t size)
{
    initialise(options, size, {});
}

trifid_status trifid_packer_create(const char *path, const trifid_pack_options *options, trifid_packer **packer,
                                   trifid_error *error)
{
    return create(packer, error, [&](Warnings &) {
        const trifid_pack_options given = read_sized_or(options, {}, TRIFID_END_OF(trifid_pack_options, progress_user));
        PackOptions wanted = {.gases = broadeners_named(given.broadeners, given.broadener_count),
                              .with_quanta = given.with_quanta != 0};
        if (given.memory_limit_bytes > 0) wanted.memory_bytes = static_cast<double>(given.memory_limit_bytes);
        return std::make_unique<trifid_packer>(wanted,
                                               path != nullptr ? std::optional<std::string>(path) : std::nullopt,
                                               Progress(given.progress, given.progress_user, "packing lines"));
    });
}

trifid_status trifid_packer_add_files(trifid_packer *packer, const char *const *paths, size_t path_count,
                                      const trifid_load_options *options, trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        const Loading wanted(paths, path_count, options);
        required(packer, "packer").packing.add(wanted.paths, wanted.selection, wanted.progress, warnings);
    });
}

trifid_status trifid_packer_add_arrays(trifid_packer *packer, const trifid_line_arrays *arrays, trifid_error *error)
{
    return guarded(error, [&](Warnings &) { required(packer, "packer").packing.add(read_arrays(arrays)); });
}

trifid_status trifid_packer_finish(trifid_packer *packer, trifid_lines **lines, trifid_error *error)
{
    return create(lines, error, [&](Warnings &warnings) {
        trifid_packer &handle = required(packer, "packer");
        return make_handle(handle.packing.finish(handle.progress, warnings));
    });
}

void trifid_packer_destroy(trifid_packer *packer)
{
    destroy(packer);
}

void trifid_lines_destroy(trifid_lines *lines)
{
    destroy(lines);
}

size_t trifid_lines_count(const trifid_lines *lines)
{
    return lines != nullptr ? lines->absorber.lines.catalogue().line_count() : 0;
}

void trifid_line_init(trifid_line *line, size_t size)
{
    initialise(line, size, {});
}

trifid_status trifid_lines_get(const trifid_lines *lines, size_t first, size_t count, trifid_line *out,
                               trifid_error *error)
{
    return guarded(error, [&](Warnings &) {
        const LoadedLines &list = required(lines, "lines").absorber.lines;
        const std::size_t all = list.catalogue().line_count();
        if (first > all || count > all - first)
            throw Error(TRIFID_ERROR_ARGUMENT, text("the list has ", all, " lines, so it lacks some of the ", count,
                                                    " from number ", first, " on; ask for fewer"));
        if (count == 0) return;
        const std::size_t stride = read_sized(out, {}, TRIFID_END_OF(trifid_line, quanta), "trifid_line").size;
        for (std::size_t done = 0; done < count; done += lines_per_copy) {
            const LineBatch batch = list.rows(first + done, std::min(lines_per_copy, count - done));
            for (std::size_t at = 0; at < batch.size(); at++)
                initialise(reinterpret_cast<trifid_line *>(reinterpret_cast<char *>(out) + (done + at) * stride),
                           stride, public_line(batch, at, list.catalogue()));
        }
    });
}

const trifid_species *trifid_lines_species(const trifid_lines *lines, size_t index)
{
    return lines != nullptr ? element_or_null(lines->species, index) : nullptr;
}

const trifid_level *trifid_lines_level(const trifid_lines *lines, size_t index)
{
    return lines != nullptr ? element_or_null(lines->levels, index) : nullptr;
}

trifid_status trifid_lines_set_partition(trifid_lines *lines, int molecule, int isotopologue,
                                         const double *temperatures_k, const double *sums, size_t count,
                                         trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        set_partition(required(lines, "lines"), molecule, isotopologue,
                      PartitionTable::from_user({&required(temperatures_k, "temperatures_k"), temperatures_k + count},
                                                {&required(sums, "sums"), sums + count}, "the caller's table"),
                      warnings);
    });
}

trifid_status trifid_lines_load_partition(trifid_lines *lines, int molecule, int isotopologue, const char *path,
                                          trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        set_partition(required(lines, "lines"), molecule, isotopologue,
                      PartitionTable::from_file(&required(path, "path")), warnings);
    });
}

trifid_status trifid_example_co(const char *path, trifid_write_fn write, void *user, trifid_error *error)
{
    return guarded(error, [&](Warnings &) {
        if (path != nullptr)
            save_file(path, write_example_co);
        else
            write_example_co(callback_sink(write, user));
    });
}
