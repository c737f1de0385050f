// Lays out the FITS file of a reduction's planes, with their headers, and writes its catalogue.
#include "image/reduction/product_file.hpp"

#include <set>

#include "runtime/text.hpp"
#include "runtime/version.hpp"

namespace trifid::reduction {
namespace {

constexpr std::array extension_names = {"SCI", "ERR", "DQ", "COUNT", "COVERAGE", "SKY", "NOISE", "SIGNIFICANCE"};

/// `chip` tells one image's planes from another's, where EXTVER does not.
FitsHeader header_for(const Task &task, Plane plane, const std::string &chip)
{
    FitsHeader header = task.header;
    Cards &cards = header.cards;
    drop_cards(cards, " SCIDATA ERRDATA QUALDATA ");
    const std::string name = extension_names[static_cast<std::size_t>(plane)];
    if (plane == Plane::image) {
        if (!task.extension.empty()) set_card(cards, text_card("EXTNAME", chip + task.extension));
        if (!task.planes.empty() && card_value(cards, "EXTNAME").empty()) set_card(cards, text_card("EXTNAME", name));
    } else {
        header.is_extension = true;
        drop_cards(cards, " HDUCLASS HDUCLAS# HDUDOC HDUVERS HDUNAME UTYPE HISTORY COMMENT ");
        set_card(cards, text_card("EXTNAME", chip + name));
    }
    const bool has_unit = plane == Plane::image ? !task.makes_labels
                                                : plane == Plane::error || plane == Plane::sky || plane == Plane::noise;
    if (!has_unit) drop_cards(cards, " BUNIT ");
    return header;
}

/// The input's tables, and the maps that are still true.
void carry_over(std::span<const Task> tasks, const InputFile &input, std::vector<OutputHdu> &hdus, Warnings &warnings)
{
    const Task &first = tasks[0];
    const bool is_stack = first.inputs.size() > 1;
    std::set<int> used;
    for (const Task &task : tasks) used.insert(task.inputs[0].number);
    const auto is_made = [&](const Member &member) {
        return std::ranges::any_of(first.planes, [&](Plane plane) {
            return member.name.ends_with(lower_case(extension_names[static_cast<std::size_t>(plane)]));
        });
    };
    std::vector<std::string> dropped;
    for (const Member &member : input.members()) {
        const int number = member.hdu.number;
        const bool is_companion = member.is_companion() && used.contains(member.science);
        const Plane own = member.role == Role::flags ? Plane::flags : Plane::error;
        if (used.contains(number) || member.hdu.data_bytes == 0 || is_made(member) ||
            (is_companion && std::ranges::count(first.offered, own) > 0))
            continue;
        const bool is_table = member.role == Role::beams || (member.role == Role::other && !is_stack);
        const bool is_on_grid =
            member.role == Role::distortion || (member.role == Role::map && input.is_whole() && !is_stack);
        if (first.makes_labels && member.role != Role::distortion) continue;
        if (number > 0 && (is_table || (is_on_grid && first.keeps_grid)))
            hdus.push_back({number});
        else if (is_companion || (input.is_whole() && !is_stack))
            dropped.push_back(member.label());
    }
    warn_of_hdus(input, dropped, warnings, " would no longer be true, so they are left out: ");
}

/// Planes are written side by side, so a pipe gets the file only once it is whole.
void save_in_any_order(const std::string &path, const std::function<void(const PlacedSink &)> &write)
{
    if (!is_written_in_place(path)) return save_file_in_parts(path, write);
    ByteStore store(temporary_folder());
    std::map<std::uint64_t, std::pair<std::uint64_t, std::uint64_t>> parts;
    write([&](std::uint64_t offset, std::string_view bytes) {
        if (!bytes.empty()) parts[offset] = {store.size(), bytes.size()};
        store.append(std::as_bytes(std::span(bytes)));
    });
    save_file(path, [&](const Sink &sink) {
        std::string bytes;
        for (const auto &[offset, stored] : parts) {
            bytes.resize(stored.second);
            store.read(stored.first, std::as_writable_bytes(std::span(bytes)));
            sink(bytes);
        }
    });
}

} // namespace

void write_product(std::span<const Task> tasks, const FileOutput &to, const std::string &device,
                   const std::function<void(std::size_t, const Outputs::Write &)> &run, const Catalog &catalog,
                   const Progress &progress, Warnings &warnings)
{
    const std::shared_ptr<const InputFile> input = tasks[0].inputs[0].file();
    std::vector<OutputHdu> hdus;
    if (tasks[0].header.is_extension) hdus.push_back({0, {}, empty_primary_bytes(tasks[0].header.primary_cards)});
    std::vector<std::map<Plane, std::size_t>> places(tasks.size());
    for (std::size_t k = 0; k < tasks.size(); k++) {
        const Task &task = tasks[k];
        std::vector<std::string> history = task.history;
        history[0] += " on " + device;
        if (!to.history.empty()) history.push_back(to.history);
        const std::string name = card_value(task.header.cards, "EXTNAME");
        const bool is_chip = tasks.size() > 1 && !name.empty() && name != "SCI";
        std::vector<Plane> planes = task.planes;
        planes.insert(planes.begin(), Plane::image);
        for (const Plane plane : planes) {
            const trifid_type type = task.type_of(plane);
            const std::size_t bits = 8 * element_bytes(type);
            places[k][plane] = hdus.size();
            hdus.push_back(
                {-1, std::make_unique<FitsWriter>(header_for(task, plane, is_chip ? name + "." : ""), task.shape, type,
                                                  plane == Plane::image ? history : std::vector{history[0]},
                                                  is_unsigned(type) && bits > 8 ? std::uint64_t{1} << (bits - 1) : 0)});
        }
    }
    if (input) carry_over(tasks, *input, hdus, warnings);
    std::uint64_t end = 0;
    for (OutputHdu &hdu : hdus) hdu.place(end, input.get());
    save_in_any_order(to.path, [&](const PlacedSink &sink) {
        for (const OutputHdu &hdu : hdus)
            if (!hdu.writer) hdu.copy(input.get(), sink, progress.part(0, 0));
        for (std::size_t k = 0; k < tasks.size(); k++) {
            for (const auto &[plane, at] : places[k]) hdus[at].writer->start(sink, hdus[at].offset);
            run(k, [&](Plane plane, std::int64_t first, std::int64_t count, const std::byte *from, trifid_type type) {
                hdus[places[k].at(plane)].writer->write(first, count, from, type);
            });
            for (const auto &[plane, at] : places[k]) hdus[at].writer->finish();
        }
        progress.report(1);
        if (catalog.columns.empty()) return;
        std::string table;
        write_catalog(catalog, tasks[0], write_fits, [&](std::string_view bytes) { table += bytes; });
        sink(end, std::string_view(table).substr(empty_primary_bytes({}).size()));
    });
}

void write_catalog(Catalog catalog, const Task &task, TableWriter writer, const Sink &sink)
{
    Table table;
    table.extension = "CATALOG";
    table.notes = {{"version", text("Trifid ", library_version)}};
    for (const std::string &line : task.history) table.notes.push_back({task.name, line});
    if (!task.inputs[0].unit().empty()) table.notes.push_back({"unit of the fluxes", task.inputs[0].unit()});
    for (Catalog::Column &column : catalog.columns) {
        if (is_among(column.name, " x y z "))
            for (double &place : column.values) place += 1;
        // In text a unit would become part of the column's name.
        table.columns.push_back({column.name, writer == write_fits ? printable(column.unit) : "", column.label,
                                 column.values, is_among(column.name, " area blanks flags hdu ")});
    }
    writer(table, sink);
}

} // namespace trifid::reduction
