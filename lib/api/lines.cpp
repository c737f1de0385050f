// C entry points for <trifid/lines.h>.
#include <cmath>

#include "api/boundary.hpp"
#include "api/handles.hpp"
#include "lines/example_co.hpp"
#include "lines/physics.hpp"
#include "lines/reader.hpp"
#include "runtime/text.hpp"

using namespace trifid;
using namespace trifid::api;

namespace {

constexpr trifid_load_options default_load_options = {0, 0, nullptr, 0, 0, HUGE_VAL, nullptr, nullptr, nullptr};

std::unique_ptr<trifid_lines> make_handle(LineList list)
{
    auto lines = std::make_unique<trifid_lines>();
    for (const auto &[species, count] : list.tally().species) {
        lines->species.push_back(count);
        lines->absorber.partitions[species] = std::make_shared<PartitionTable>(list.partition_of(species));
    }
    lines->absorber.list = std::make_shared<LineList>(std::move(list));
    return lines;
}

void set_partition(trifid_lines &lines, int molecule, int isotopologue, PartitionTable table, Warnings &warnings)
{
    std::vector<Species> matches;
    std::vector<std::string> present;
    for (const auto &[species, known] : lines.absorber.partitions) {
        const trifid_isotopologue &facts = lines.absorber.list->facts_of(species);
        present.push_back(text(facts.formula, ":", facts.isotopologue));
        if ((molecule == 0 || molecule == facts.molecule) && (isotopologue == 0 || isotopologue == facts.isotopologue))
            matches.push_back(species);
    }
    if (present.empty()) return; // no lines, so nothing depends on it
    if (matches.size() != 1)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("the partition sum in ", table.source(), " would apply to ", matches.size(),
                         " of the list's isotopologues; say which one it is for, out of ", joined(present, ", ")));
    const std::string name = species_name(lines.absorber.list->facts_of(matches[0]));
    const double given = table.at(physics::reference_temperature, name);
    const PartitionTable own = lines.absorber.list->partition_of(matches[0]);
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
        const trifid_load_options given =
            options == nullptr ? default_load_options
                               : read_sized(options, default_load_options,
                                            TRIFID_END_OF(trifid_load_options, progress_user), "trifid_load_options");
        if (path_count == 0) throw Error(TRIFID_ERROR_ARGUMENT, "path_count is 0; name at least one file");
        std::vector<std::string> names;
        for (const char *path : std::span(&required(paths, "paths"), path_count))
            names.emplace_back(&required(path, "a path"));
        LineSelection selection{given.molecule, {}, given.wavenumber_min_cm1, given.wavenumber_max_cm1};
        if (given.broadener != nullptr && lower_case(given.broadener) != "air")
            selection.broadener = lower_case(given.broadener);
        if (selection.broadener == "self")
            throw Error(
                TRIFID_ERROR_ARGUMENT,
                "the broadener is the gas around the absorber; for the pure absorber, give a mole fraction of 1");
        if (given.isotopologue_count > 0)
            selection.isotopologues.assign(&required(given.isotopologues, "isotopologues"),
                                           given.isotopologues + given.isotopologue_count);
        return make_handle(
            read_lines(names, selection, {given.progress, given.progress_user, "reading lines"}, warnings));
    });
}

void trifid_line_arrays_init(trifid_line_arrays *arrays, size_t size)
{
    initialise(arrays, size, {});
}

trifid_status trifid_lines_from_arrays(const trifid_line_arrays *arrays, trifid_lines **lines, trifid_error *error)
{
    return create(lines, error, [&](Warnings &warnings) {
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
        return make_handle(copy_lines(given, warnings));
    });
}

void trifid_lines_destroy(trifid_lines *lines)
{
    delete lines;
}

size_t trifid_lines_count(const trifid_lines *lines)
{
    return lines != nullptr ? lines->absorber.list->size() : 0;
}

const trifid_species *trifid_lines_species(const trifid_lines *lines, size_t index)
{
    return lines != nullptr ? element_or_null(lines->species, index) : nullptr;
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
