// Lines and spectra as bytes, to pass to another process that has this version of Trifid. Each struct's members are
// listed once, for writing and for reading.
#include "api/serial.hpp"

#include <cstring>

#include "lines/levels.hpp"
#include "lines/packed_list.hpp"
#include "runtime/text.hpp"
#include "runtime/version.hpp"

namespace trifid {
namespace {

void members(auto &pass, std::derived_from<TableColumn> auto &of)
{
    pass(of.name, of.unit, of.label);
}
void members(auto &pass, std::derived_from<TableNote> auto &of)
{
    pass(of.key, of.value);
}
void members(auto &pass, std::derived_from<PlotSeries> auto &of)
{
    pass(of.column, of.mark, of.label);
}
void members(auto &pass, std::derived_from<PlotPanel> auto &of)
{
    pass(of.name, of.unit, of.series, of.includes_zero, of.is_minor);
}
void members(auto &pass, std::derived_from<PlotValue> auto &of)
{
    pass(of.name, of.unit, of.value, of.uncertainty);
}
void members(auto &pass, std::derived_from<Plot> auto &of)
{
    pass(of.title, of.axis_name, of.axis_unit, of.panels, of.values, of.starts);
}
void members(auto &pass, std::derived_from<Stage> auto &of)
{
    pass(of.name, of.seconds, of.is_transfer);
}
void members(auto &pass, std::derived_from<Level> auto &of)
{
    pass(of.species, of.electronic, of.quanta, of.energy, of.weight);
}
void members(auto &pass, std::derived_from<Ladder> auto &of)
{
    pass(of.rungs, of.frozen_temperature, of.ground_energy);
}
void members(auto &pass, std::derived_from<LineRows> auto &of)
{
    pass(of.rows, of.widths, of.levels);
}

void members(auto &pass, std::derived_from<Spectrum> auto &of)
{
    auto &table = of.heading;
    auto &report = of.report;
    pass(of.conditions, of.derivatives, of.step, of.is_relative, of.variables);
    pass(table.plot, table.notes, table.columns, table.inputs);
    pass(report.device, report.device_name, report.methods, report.precisions, report.ffts, report.stages,
         report.seconds);
}

/// Less its species, its collisions and its levels.
void members(auto &pass, std::derived_from<Catalogue> auto &of)
{
    pass(of.tally.unknown_energies, of.sources, of.files, of.rounding, of.broadeners, of.coverage);
}

template <class Value>
concept IsPair = requires(Value value)
{
    value.second;
};
template <class Value>
concept IsMap = requires
{
    typename Value::mapped_type;
};
template <class Value>
concept IsPlain = std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>;

class Writer {
public:
    Writer(const Sink &sink, const char *kind) : sink_(sink) { (*this)(text("trifid ", library_version, " ", kind)); }
    void operator()(const auto &...values) { (put(values), ...); }

private:
    template <class Value> void put(const Value &value)
    {
        if constexpr (std::ranges::contiguous_range<Value> && !requires { std::tuple_size<Value>::value; }) {
            put(value.size());
            if constexpr (IsPlain<std::ranges::range_value_t<Value>>)
                sink_({reinterpret_cast<const char *>(value.data()), std::span(value).size_bytes()});
            else
                for (const auto &element : value) put(element);
        } else if constexpr (IsMap<Value>) {
            put(value.size());
            for (const auto &entry : value) put(entry);
        } else if constexpr (IsPair<Value>) {
            (*this)(value.first, value.second);
        } else if constexpr (IsPlain<Value>) {
            sink_({reinterpret_cast<const char *>(&value), sizeof value});
        } else {
            members(*this, value);
        }
    }

    const Sink &sink_;
};

class Reader {
public:
    Reader(std::string_view bytes, const char *kind) : rest_(bytes)
    {
        check(next<std::string>() == text("trifid ", library_version, " ", kind));
    }
    void operator()(auto &...values) { (get(values), ...); }
    template <class Value> Value next()
    {
        Value value{};
        get(value);
        return value;
    }
    [[nodiscard]] std::string_view rest() const { return rest_; }

    static void check(bool holds)
    {
        if (!holds)
            throw Error(TRIFID_ERROR_FORMAT,
                        "the bytes are damaged, or are from another version of Trifid; make the object again");
    }

private:
    void copy(void *to, std::size_t bytes)
    {
        check(bytes <= rest_.size());
        if (bytes > 0) std::memcpy(to, rest_.data(), bytes);
        rest_.remove_prefix(bytes);
    }

    template <class Value> void get(Value &value)
    {
        if constexpr (requires { value.resize(0); }) {
            const auto count = next<std::size_t>();
            check(count <= rest_.size());
            value.resize(count);
            if constexpr (IsPlain<typename Value::value_type>)
                copy(value.data(), std::span(value).size_bytes());
            else
                for (auto &element : value) get(element);
        } else if constexpr (IsMap<Value>) {
            for (auto left = next<std::size_t>(); left > 0; left--)
                value.insert(next<std::pair<typename Value::key_type, typename Value::mapped_type>>());
        } else if constexpr (IsPair<Value>) {
            (*this)(value.first, value.second);
        } else if constexpr (IsPlain<Value>) {
            copy(&value, sizeof value);
        } else {
            members(*this, value);
        }
    }

    std::string_view rest_;
};

void write_partition(Writer &write, const PartitionTable &table)
{
    write(table.temperatures(), table.sums(), table.source());
}

PartitionTable read_partition(Reader &read)
{
    const auto temperatures = read.next<std::vector<double>>(), sums = read.next<std::vector<double>>();
    Reader::check(temperatures.size() == sums.size());
    return {temperatures, sums, read.next<std::string>()};
}

void write_catalogue(Writer &write, const Catalogue &catalogue)
{
    write(catalogue, catalogue.own_species.size());
    for (const auto &own : catalogue.own_species) {
        write(own->name, own->facts.molar_mass_g, own->facts.molecule, own->facts.isotopologue);
        write_partition(write, own->partition);
    }
    write(catalogue.tally.species.size());
    for (const auto &[species, count] : catalogue.tally.species)
        write(species, count.line_count, count.wavenumber_min_cm1, count.wavenumber_max_cm1, count.intensity_sum_cm);
    write(catalogue.collisions ? std::span(*catalogue.collisions) : std::span<Collisions>());
    write(catalogue.levels != nullptr);
    if (catalogue.levels) write(catalogue.levels->all, catalogue.levels->ladders);
}

std::shared_ptr<Catalogue> read_catalogue(Reader &read)
{
    auto catalogue = std::make_shared<Catalogue>(read.next<Catalogue>());
    for (auto left = read.next<std::size_t>(); left > 0; left--) {
        const auto name = read.next<std::string>();
        const auto mass = read.next<double>();
        const int molecule = read.next<int>();
        const std::optional<Species> like = find_species(molecule, read.next<int>());
        catalogue->adopt(
            std::make_shared<OwnSpecies>(name, mass, read_partition(read), like ? &isotopologue_of(*like) : nullptr));
    }
    for (auto left = read.next<std::size_t>(); left > 0; left--) {
        const auto species = read.next<Species>();
        Reader::check(species < species_count() + catalogue->own_species.size());
        trifid_species &count = catalogue->tally.species[species];
        count.isotopologue = catalogue->own(species) ? &catalogue->own(species)->facts : &isotopologue_of(species);
        read(count.line_count, count.wavenumber_min_cm1, count.wavenumber_max_cm1, count.intensity_sum_cm);
    }
    const auto sets = read.next<std::vector<Collisions>>();
    Reader::check(std::ranges::all_of(sets, [](const Collisions &set) { return is_sound(set); }));
    catalogue->add_collisions(sets);
    if (!read.next<bool>()) return catalogue;
    const auto levels = std::make_shared<Levels>();
    read(levels->all, levels->ladders);
    catalogue->levels = levels;
    return catalogue;
}

/// A file numbers its own species afresh, so they get their numbers back.
std::shared_ptr<PackedList> read_packed_list(Reader &read, std::shared_ptr<const Catalogue> catalogue)
{
    PackedList given;
    const auto slots = read.next<std::vector<Species>>();
    read(given.gas, given.partners, given.path);
    ByteStore bytes = given.path.empty() ? ByteStore(temporary_folder()) : ByteStore::of_file(given.path);
    if (given.path.empty()) bytes.append(std::as_bytes(std::span(read.rest())));
    const PackedList opened = open_packed(std::move(bytes));
    const auto totals = [](const Catalogue &of) {
        std::vector<std::pair<std::size_t, double>> found;
        found.reserve(of.tally.species.size());
        for (const auto &[species, count] : of.tally.species)
            found.emplace_back(count.line_count, count.intensity_sum_cm);
        return found;
    };
    if (opened.store->slots.size() != slots.size() ||
        !std::ranges::is_permutation(totals(*opened.catalogue), totals(*catalogue)) ||
        given.gas >= opened.store->gases.size())
        refuse_packed(printable(given.path), "has changed since its lines were loaded");
    std::const_pointer_cast<PageStore>(opened.store)->slots = slots;
    given.store = opened.store;
    given.catalogue = std::move(catalogue);
    return std::make_shared<PackedList>(std::move(given));
}

} // namespace

void serialize(const Absorber &absorber, const Sink &sink)
{
    constexpr std::size_t batch_lines = 1 << 16;
    Writer write(sink, "lines");
    write_catalogue(write, absorber.lines.catalogue());
    write(absorber.partition_files);
    for (const auto &[species, table] : absorber.partitions) write_partition(write, *table);
    write(absorber.lines.packed != nullptr);
    if (const PackedList *packed = absorber.lines.packed.get()) {
        write(packed->store->slots, packed->gas, packed->partners, packed->path);
        if (packed->path.empty()) write_packed(*packed, sink, {});
        return;
    }
    const LineList &list = *absorber.lines.list;
    write(list.partners(), list.has_levels());
    for (std::size_t first = 0; first < list.size(); first += batch_lines)
        write(list.rows(first, std::min(batch_lines, list.size() - first)));
}

Absorber deserialize_lines(std::string_view bytes)
{
    Reader read(bytes, "lines");
    const std::shared_ptr<Catalogue> catalogue = read_catalogue(read);
    Absorber absorber;
    read(absorber.partition_files);
    for (const auto &[species, count] : catalogue->tally.species)
        absorber.partitions[species] = std::make_shared<PartitionTable>(read_partition(read));
    if (read.next<bool>()) {
        absorber.lines.packed = read_packed_list(read, catalogue);
        return absorber;
    }
    const auto partners = read.next<std::size_t>();
    Reader::check(partners + 1 == catalogue->broadeners.size());
    const auto list = std::make_shared<LineList>(partners, read.next<bool>());
    while (!read.rest().empty()) {
        const auto batch = read.next<LineBatch>();
        Reader::check(batch.widths.size() == batch.size() * partners &&
                      batch.levels.size() == (list->has_levels() ? batch.size() : 0));
        list->append({&batch, 1});
    }
    Reader::check(list->size() == catalogue->line_count());
    list->finish(catalogue);
    absorber.lines.list = list;
    return absorber;
}

void serialize(const Spectrum &spectrum, const Sink &sink)
{
    Writer(sink, "spectrum")(spectrum, *spectrum.axis,
                             std::span(spectrum.storage.get(), spectrum.columns() * spectrum.axis->size()));
}

Spectrum deserialize_spectrum(std::string_view bytes)
{
    Reader read(bytes, "spectrum");
    auto spectrum = read.next<Spectrum>();
    spectrum.axis = std::make_shared<std::vector<double>>(read.next<std::vector<double>>());
    const auto values = read.next<std::vector<double>>();
    Reader::check(!values.empty() && values.size() == spectrum.columns() * spectrum.axis->size() &&
                  spectrum.heading.columns.size() == spectrum.columns() + 1 &&
                  spectrum.heading.plot.fits(spectrum.columns() + 1, spectrum.axis->size()));
    spectrum.storage = std::make_unique_for_overwrite<double[]>(values.size());
    std::ranges::copy(values, spectrum.storage.get());
    return spectrum;
}

} // namespace trifid
