// C entry points for <trifid/lines.h>.
#include <cmath>

#include "api/boundary.hpp"
#include "api/handles.hpp"
#include "api/serial.hpp"
#include "fetch/fetch.hpp"
#include "lines/example_co.hpp"
#include "lines/levels.hpp"
#include "request/line_source.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/text.hpp"

using namespace trifid;
using namespace trifid::api;

trifid_lines::trifid_lines(Absorber list) : absorber(std::move(list))
{
    const Catalogue &catalogue = absorber.lines.catalogue();
    for (const auto &[number, count] : catalogue.tally.species) species.push_back(count);
    if (!catalogue.levels) return;
    for (const Level &level : catalogue.levels->all) {
        levels.push_back({&catalogue.facts_of(level.species), level.electronic.c_str(), {}, level.energy});
        std::ranges::copy(level.quanta, levels.back().quanta);
    }
}

namespace {

constexpr trifid_load_options default_load_options = {0,       0,       nullptr, 0,       0, HUGE_VAL, nullptr,
                                                      nullptr, nullptr, 0,       nullptr, 0, nullptr,  0};
constexpr std::size_t lines_per_copy = 1 << 20;

std::unique_ptr<trifid_lines> make_handle(LoadedLines list)
{
    return std::make_unique<trifid_lines>(Absorber::of(std::move(list)));
}

std::vector<std::string> broadeners_at(const char *const *names, std::size_t count)
{
    std::vector<std::string> gases;
    for (const char *name : elements_at(names, count, "the broadeners"))
        gases.emplace_back(&required(name, "a broadener"));
    return broadeners_named(gases);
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
        selection.partners = broadeners_at(given.partners, given.partner_count);
        if (given.fallback != nullptr) selection.fallback = lower_case(given.fallback);
        selection.with_quanta = given.with_levels != 0;
        memory_bytes = memory_limit_or_default(static_cast<double>(given.memory_limit_bytes));
        progress = {given.progress, given.progress_user, "reading lines"};
    }

    [[nodiscard]] std::vector<std::string> files(Warnings &warnings) const
    {
        check(selection);
        return fetch_lines(paths, selection.wavenumber_min, selection.wavenumber_max, true, progress, warnings).paths;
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
        return make_handle(
            load_lines(wanted.files(warnings), wanted.selection, wanted.memory_bytes, wanted.progress, warnings));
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
        PackOptions wanted = {.gases = broadeners_at(given.broadeners, given.broadener_count),
                              .with_quanta = given.with_quanta != 0};
        if (given.memory_limit_bytes > 0) wanted.memory_bytes = static_cast<double>(given.memory_limit_bytes);
        return std::make_unique<trifid_packer>(
            Packing(wanted, path != nullptr ? std::optional<std::string>(path) : std::nullopt),
            Progress(given.progress, given.progress_user, "packing lines"));
    });
}

trifid_status trifid_packer_add_files(trifid_packer *packer, const char *const *paths, size_t path_count,
                                      const trifid_load_options *options, trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        const Loading wanted(paths, path_count, options);
        required(packer, "packer").packing.add(wanted.files(warnings), wanted.selection, wanted.progress, warnings);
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

const char *trifid_lines_file(const trifid_lines *lines, size_t index)
{
    if (lines == nullptr) return nullptr;
    const std::vector<std::string> &own = lines->absorber.lines.catalogue().files;
    const std::string *path =
        index < own.size() ? &own[index] : element_or_null(lines->absorber.partition_files, index - own.size());
    return path != nullptr ? path->c_str() : nullptr;
}

trifid_status trifid_lines_serialize(const trifid_lines *lines, trifid_write_fn write, void *user, trifid_error *error)
{
    return guarded(error,
                   [&](Warnings &) { serialize(required(lines, "lines").absorber, callback_sink(write, user)); });
}

trifid_status trifid_lines_deserialize(const unsigned char *bytes, size_t count, trifid_lines **lines,
                                       trifid_error *error)
{
    return create(lines, error, [&](Warnings &) {
        return std::make_unique<trifid_lines>(
            deserialize_lines({reinterpret_cast<const char *>(&required(bytes, "bytes")), count}));
    });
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
        required(lines, "lines")
            .absorber.set_partition(
                molecule, isotopologue,
                PartitionTable::from_user({&required(temperatures_k, "temperatures_k"), temperatures_k + count},
                                          {&required(sums, "sums"), sums + count}, "the caller's table"),
                warnings);
    });
}

trifid_status trifid_lines_load_partition(trifid_lines *lines, int molecule, int isotopologue, const char *path,
                                          trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        required(lines, "lines").absorber.load_partition(molecule, isotopologue, &required(path, "path"), warnings);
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
