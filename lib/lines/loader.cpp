// Makes a list of the right kind from what a caller names: columns in memory, or pages.
#include "lines/loader.hpp"

#include <cmath>

#include "io/output.hpp"
#include "lines/levels.hpp"
#include "lines/sources.hpp"

namespace trifid {
namespace {

constexpr const char *arrays_source = "the caller's arrays";
constexpr double notable_rounding = 1e-4;
constexpr double loading_bytes = LineList::bytes_per_line + 32; // for a line, with its state or while it is sorted

void warn_of_missing(const Catalogue &catalogue, const LineSelection &selection, Warnings &warnings)
{
    if (catalogue.line_count() == 0) {
        warnings.add("no lines are selected, so the spectrum is zero");
        return;
    }
    for (const int wanted : selection.isotopologues)
        if (std::ranges::none_of(catalogue.tally.species,
                                 [&](const auto &known) { return known.second.isotopologue->isotopologue == wanted; }))
            warnings.add(text("there are no lines of isotopologue ", wanted));
}

void name_sources(Catalogue &catalogue, std::span<const FileRef> files, std::span<const std::string> paths,
                  const LineSelection &selection)
{
    catalogue.files = with_companions(files);
    catalogue.sources.assign(paths.begin(), paths.end());
    if (selection.gases[0] != "air") catalogue.sources.back() += ", with the widths for " + selection.gases[0];
    if (!selection.fallback.empty())
        catalogue.sources.back() += ", and the widths for " + selection.fallback + " where a gas's are missing";
}

bool keeps_all(const LineSelection &selection, const Catalogue &catalogue)
{
    return std::ranges::all_of(catalogue.tally.species, [&](const auto &known) {
        const trifid_species &count = known.second;
        return selection.keeps(*count.isotopologue) && selection.wavenumber_min <= count.wavenumber_min_cm1 &&
               count.wavenumber_max_cm1 <= selection.wavenumber_max;
    });
}

/// For when none is named: those that every file has, in the same order from the first. Text has air.
std::vector<std::string> default_gases(std::span<const FileRef> files)
{
    std::vector<std::string> common;
    for (const FileRef &file : files) {
        std::vector<std::string> own = {"air"};
        if (is_packed(file)) {
            const PackedList list = open_packed(file);
            own.resize(list.store->gases.size());
            std::ranges::transform(list.store->gases, own.begin(), &PageStore::Gas::name);
        }
        if (common.empty()) common = own;
        if (common[0] != own[0])
            throw Error(TRIFID_ERROR_ARGUMENT,
                        text(files[0].name(), " has widths for ", common[0], " unless told otherwise, and ",
                             file.name(), " for ", own[0], "; name the broadener"));
        common.erase(std::ranges::mismatch(common, own).in1, common.end());
    }
    return common;
}

/// Columns, until they would pass the limit.
class GrowingList {
public:
    GrowingList(double memory_bytes, std::vector<std::string> gases, bool has_levels = false)
        : memory_bytes_(memory_bytes), gases_(std::move(gases)), list_(gases_.size() - 1, has_levels)
    {
    }

    void take(std::span<const LineBatch> batches)
    {
        if (packer_) {
            for (const LineBatch &batch : batches) packer_->add(batch);
            return;
        }
        list_.append(batches);
        if (static_cast<double>(list_.size()) * loading_bytes <= memory_bytes_) return;
        if (list_.has_levels())
            throw Error(TRIFID_ERROR_MEMORY,
                        text("lines out of equilibrium are kept in memory, and these take more than ",
                             bytes_text(memory_bytes_), "; raise the limit, or keep a narrower range of lines"));
        packer_.emplace(PackOptions{gases_, false, memory_bytes_ / 4, temporary_folder()});
        packer_->add(std::exchange(list_, LineList()));
    }

    LoadedLines finish(Catalogue catalogue, const Progress &progress)
    {
        catalogue.broadeners = gases_;
        if (!packer_) {
            list_.finish(std::make_shared<Catalogue>(std::move(catalogue)));
            return {std::make_shared<LineList>(std::move(list_)), nullptr};
        }
        PackedList packed = packer_->finish(std::move(catalogue), progress);
        for (std::size_t gas = 1; gas < gases_.size(); gas++) packed.partners.push_back(gas);
        return {nullptr, std::make_shared<PackedList>(std::move(packed))};
    }

private:
    double memory_bytes_;
    std::vector<std::string> gases_;
    LineList list_;
    std::optional<Packer> packer_;
};

/// Null unless the file can serve as it is. It settles the selection's gas.
std::shared_ptr<PackedList> open_in_place(const FileRef &file, std::span<const std::string> paths,
                                          LineSelection &wanted)
{
    PackedList list = open_packed(file);
    if (wanted.gases.empty()) wanted.gases = {list.store->gases[0].name};
    const std::vector<PackedGas> gases = find_gases(*list.store, wanted);
    if (wanted.with_quanta || !keeps_all(wanted, *list.catalogue) || std::ranges::any_of(gases, &PackedGas::is_self))
        return nullptr;
    Catalogue catalogue = *list.catalogue;
    name_sources(catalogue, {&file, 1}, paths, wanted);
    catalogue.broadeners = wanted.gases;
    list.gas = gases[0].number;
    for (std::size_t k = 1; k < gases.size(); k++) {
        for (const Species species : list.store->slots)
            catalogue.coverage[{wanted.partners[k - 1], species}] = {!gases[k].is_lacking, gases[k].is_lacking};
        if (gases[k].number == list.gas) continue;
        catalogue.broadeners.push_back(wanted.partners[k - 1]);
        list.partners.push_back(gases[k].number);
    }
    list.catalogue = std::make_shared<Catalogue>(std::move(catalogue));
    return std::make_shared<PackedList>(std::move(list));
}

LoadedLines read_whole(std::span<const FileRef> files, std::span<const std::string> paths, const LineSelection &wanted,
                       double memory_bytes, const Progress &progress, Warnings &warnings)
{
    std::vector<std::string> gases = wanted.partners;
    gases.insert(gases.begin(), wanted.gases[0]);
    GrowingList list(memory_bytes, gases, wanted.with_quanta);
    Catalogue catalogue;
    LevelFinder levels;
    const auto take = [&](std::span<const LineBatch> batches) {
        if (!wanted.with_quanta) return list.take(batches);
        std::vector<LineBatch> numbered(batches.begin(), batches.end());
        for (LineBatch &batch : numbered) levels.number(batch, catalogue);
        list.take(numbered);
    };
    read_lines(files, wanted, {catalogue, take}, progress, warnings);
    name_sources(catalogue, files, paths, wanted);
    if (wanted.with_quanta) catalogue.levels = levels.finish(catalogue, warnings);
    return list.finish(std::move(catalogue), progress.part(1, 1));
}

LoadedLines copy_less(const LoadedLines &from, Catalogue kept, double memory_bytes,
                      const std::function<bool(const LineRows &, std::size_t)> &takes)
{
    const LineList *list = from.list.get();
    GrowingList copy(list != nullptr ? HUGE_VAL : memory_bytes, kept.broadeners, kept.levels != nullptr);
    const std::size_t pieces =
        list != nullptr ? (list->size() + layer_lines - 1) / layer_lines : from.packed->pages().size();
    for (std::size_t k = 0; k < pieces; k++) {
        const LineBatch all = list != nullptr
                                  ? list->rows(k * layer_lines, std::min(layer_lines, list->size() - k * layer_lines))
                                  : from.packed->decode(k);
        LineBatch some;
        for (std::size_t at = 0; at < all.size(); at++) {
            if (!takes(all, at))
                some.append(all, at, 1);
            else if (const auto count = kept.tally.species.find(all.rows[at].species);
                     count != kept.tally.species.end())
                count->second.line_count--;
        }
        copy.take({&some, 1});
    }
    return copy.finish(std::move(kept), {});
}

PackOptions placed(PackOptions options, const std::optional<std::string> &path)
{
    if (!path) return options;
    check_writable(*path);
    options.folder = folder_beside(*path);
    return options;
}

} // namespace

LineBatch LoadedLines::rows(std::size_t first, std::size_t count) const
{
    if (list) return list->rows(first, count);
    const PageStore &store = *packed->store;
    LineBatch found;
    for (auto page = static_cast<std::size_t>(std::ranges::upper_bound(store.starts, first) - store.starts.begin()) - 1;
         found.size() < count; page++) {
        const LineBatch lines = store.decode(page, {&packed->gas, 1}, store.has_quanta);
        const std::vector<PlacedRow> order = in_order(lines);
        for (std::size_t at = first + found.size() - store.starts[page]; at < order.size() && found.size() < count;
             at++)
            found.append(lines, order[at].second, 1);
    }
    return found;
}

LoadedLines LoadedLines::only(std::span<const Species> species, double memory_bytes) const
{
    const auto is_kept = [&](Species one) { return std::ranges::count(species, one) > 0; };
    Catalogue kept = catalogue();
    std::erase_if(kept.tally.species, [&](const auto &known) { return !is_kept(known.first); });
    return copy_less(*this, std::move(kept), memory_bytes,
                     [&](const LineRows &rows, std::size_t at) { return !is_kept(rows.rows[at].species); });
}

LoadedLines LoadedLines::without(const std::function<bool(const LineRows &, std::size_t)> &takes,
                                 double memory_bytes) const
{
    return copy_less(*this, catalogue(), memory_bytes, takes);
}

LoadedLines load_lines(std::span<const std::string> paths, const LineSelection &selection, double memory_bytes,
                       const Progress &progress, Warnings &warnings)
{
    check(selection);
    const std::vector<FileRef> files = files_of_lines(paths, warnings);
    LineSelection wanted = selection;
    LoadedLines loaded;
    if (files.size() == 1 && is_packed(files[0])) loaded.packed = open_in_place(files[0], paths, wanted);
    if (!loaded.packed) {
        if (wanted.gases.empty()) wanted.gases = {default_gases(files)[0]};
        loaded = read_whole(files, paths, wanted, memory_bytes, progress, warnings);
    }
    warn_of_missing(loaded.catalogue(), wanted, warnings);
    loaded.catalogue().warn(warnings);
    return loaded;
}

LoadedLines load_lines(const trifid_line_arrays &arrays, Warnings &warnings)
{
    Catalogue catalogue;
    GrowingList list(HUGE_VAL, {"air"});
    copy_lines(arrays, {catalogue, [&](auto batches) { list.take(batches); }});
    catalogue.sources = {arrays_source};
    catalogue.warn(warnings);
    return list.finish(std::move(catalogue), {});
}

Packing::Packing(PackOptions options, std::optional<std::string> path)
    : options_(placed(std::move(options), path)), path_(std::move(path)), packer_({})
{
    if (!options_.gases.empty()) packer_ = Packer(options_);
}

void Packing::settle_gases(std::vector<std::string> gases)
{
    if (!options_.gases.empty()) return;
    options_.gases = std::move(gases);
    packer_ = Packer(options_);
}

LineSink Packing::begin()
{
    if (!std::exchange(is_open_, false))
        throw Error(TRIFID_ERROR_ARGUMENT, "the packer has finished, or one of its calls has failed; make a new one");
    return {catalogue_, [this](std::span<const LineBatch> batches) {
                for (const LineBatch &batch : batches) packer_.add(batch);
            }};
}

void Packing::add(std::span<const std::string> paths, LineSelection selection, const Progress &progress,
                  Warnings &warnings)
{
    const LineSink sink = begin();
    check(selection);
    const std::vector<FileRef> files = files_of_lines(paths, warnings);
    if (options_.gases.empty()) settle_gases(selection.gases.empty() ? default_gases(files) : selection.gases);
    if (!selection.gases.empty() && selection.gases[0] != options_.gases[0])
        throw Error(TRIFID_ERROR_ARGUMENT, "a packer's broadeners are those of its own options; name them there");
    if (selection.with_quanta || !selection.partners.empty() || !selection.fallback.empty())
        throw Error(TRIFID_ERROR_ARGUMENT,
                    "levels, partners and a fallback are chosen when a packed list is loaded; leave them out here");
    selection.gases = options_.gases;
    selection.with_quanta = options_.with_quanta;
    std::ranges::copy(with_companions(files), std::back_inserter(catalogue_.files));
    if (path_) check_unclaimed(*path_, catalogue_.files);
    read_lines(files, selection, sink, progress, warnings);
    catalogue_.sources.insert(catalogue_.sources.end(), paths.begin(), paths.end());
    warn_of_missing(catalogue_, selection, warnings);
    is_open_ = true;
}

void Packing::add(const trifid_line_arrays &arrays)
{
    const LineSink sink = begin();
    settle_gases({"air"});
    if (options_.gases.size() > 1 || options_.with_quanta)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    "arrays have one broadener and no quantum numbers; make the packer for no more than that");
    copy_lines(arrays, sink);
    if (std::ranges::count(catalogue_.sources, arrays_source) == 0) catalogue_.sources.emplace_back(arrays_source);
    is_open_ = true;
}

LoadedLines Packing::finish(const Progress &progress, Warnings &warnings)
{
    begin();
    settle_gases({"air"});
    catalogue_.warn(warnings);
    catalogue_.broadeners = {options_.gases[0]};
    if (path_) catalogue_.files.push_back(absolute_path(*path_));
    PackedList list = packer_.finish(std::move(catalogue_), progress.part(0, 0.7));
    packer_ = Packer({}); // so that the pages go when the list does
    if (const double rounding = list.catalogue->rounding.hwhm; rounding > notable_rounding)
        warnings.add(text("the widths have more digits than a packed list keeps, and have changed by up to ",
                          number_text(rounding, 2),
                          " of themselves; that counts against the tolerance of every spectrum"));
    if (path_) save_file(*path_, [&](const Sink &sink) { write_packed(list, sink, progress.part(0.7, 1)); });
    if (path_ && !is_written_in_place(*path_)) list.path = absolute_path(*path_);
    return {nullptr, std::make_shared<PackedList>(std::move(list))};
}

} // namespace trifid
