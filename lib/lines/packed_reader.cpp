// Reads a selection of a packed list's lines, in batches.
#include "lines/packed_reader.hpp"

#include <cmath>

#include "lines/delivery.hpp"
#include "runtime/parallel.hpp"

namespace trifid {
namespace {

/// The selected lines of one page.
LineBatch select_from(const LineBatch &page, const LineSelection &selection, const std::map<Species, Own> &numbers)
{
    LineBatch batch;
    for (std::size_t at = 0; at < page.size(); at++) {
        const Row &row = page.rows[at];
        const Own &own = numbers.at(row.species);
        const trifid_isotopologue &facts = *own.facts;
        Line line = line_of(row, facts);
        line.wavenumber = static_cast<double>(std::round(line.wavenumber * 1e9L) / 1e9L); // as a range's end is typed
        if (!selection.keeps(line)) continue;
        batch.append(page, at, 1);
        batch.rows.back().species = own.species;
        batch.count(line, own.species, facts);
    }
    return batch;
}

LineBatch decode_with(const PageStore &store, std::size_t page, std::span<const PackedGas> gases, bool with_quanta)
{
    std::vector<std::size_t> numbers(gases.size());
    std::ranges::transform(gases, numbers.begin(), &PackedGas::number);
    LineBatch batch = store.decode(page, numbers, with_quanta);
    for (std::size_t k = 0; k < gases.size(); k++)
        for (std::size_t at = 0; gases[k].is_self && at < batch.size(); at++) {
            auto &fields = batch.rows[at].fields;
            ForeignWidth *width = k == 0 ? nullptr : &batch.widths[at * (gases.size() - 1) + k - 1];
            (k == 0 ? fields[air_hwhm_field] : width->hwhm) = fields[self_hwhm_field];
            (k == 0 ? fields[air_exponent_field] : width->exponent) = fields[self_exponent_field];
        }
    return batch;
}

} // namespace

std::vector<PackedGas> find_gases(const PageStore &store, const LineSelection &selection)
{
    std::vector<PackedGas> found;
    const auto add = [&](const std::string &gas, bool is_required) {
        const auto has = [&](const std::string &name) {
            return std::ranges::count(store.gases, name, &PageStore::Gas::name) > 0;
        };
        if (!has(gas) && selection.fallback.empty() && is_in_air(gas) && has("air"))
            found.push_back({store.gas_named("air")});
        else if (has(gas) || (is_required && selection.fallback.empty()))
            found.push_back({store.gas_named(gas)});
        else if (selection.fallback.empty())
            found.push_back({found[0].number, false, true});
        else
            found.push_back(
                {selection.fallback == "self" ? 0 : store.gas_named(selection.fallback), selection.fallback == "self"});
    };
    for (const std::string &gas : selection.gases) add(gas, true);
    if (found.empty()) found.push_back({0});
    for (const std::string &gas : selection.partners) add(gas, false);
    return found;
}

void read_packed(const PackedList &list, const LineSelection &selection, const LineSink &sink, const Progress &progress)
{
    const std::vector<PackedGas> gases = find_gases(*list.store, selection);
    std::vector<bool> lacking;
    for (const PackedGas &gas : std::span(gases).last(selection.partners.size())) lacking.push_back(gas.is_lacking);
    std::map<Species, Own> numbers;
    for (const Species species : list.store->slots) {
        Own &own = numbers[species] = {species, &list.catalogue->facts_of(species)};
        if (!list.catalogue->own(species)) continue;
        own.species = sink.catalogue.adopt(list.catalogue->own(species));
        own.facts = &sink.catalogue.own(own.species)->facts;
    }
    sink.catalogue.rounding = worse_of(sink.catalogue.rounding, list.catalogue->rounding);
    if (list.catalogue->collisions)
        for (const Collisions &set : *list.catalogue->collisions)
            if (selection.keeps(list.catalogue->facts_of(set.species)) &&
                set.wavenumber + 1e-9 >= selection.wavenumber_min && set.wavenumber - 1e-9 <= selection.wavenumber_max)
                sink.catalogue.add_collisions({&set, 1});
    std::vector<std::size_t> wanted;
    for (std::size_t page = 0; page < list.pages().size(); page++)
        if (list.pages()[page].high() + 1e-9 >= selection.wavenumber_min &&
            list.pages()[page].low() - 1e-9 <= selection.wavenumber_max)
            wanted.push_back(page);
    for (std::size_t first = 0; first < wanted.size(); first += batches_in_a_round()) {
        std::vector<LineBatch> batches(std::min(batches_in_a_round(), wanted.size() - first));
        parallel_for(batches.size(), [&](std::size_t at) {
            batches[at] = select_from(decode_with(*list.store, wanted[first + at], gases, selection.with_quanta),
                                      selection, numbers);
        });
        note_coverage(batches, selection, lacking, sink.catalogue);
        deliver(batches, sink);
        progress.report(static_cast<double>(first + batches.size()) / static_cast<double>(wanted.size()));
    }
}

} // namespace trifid
