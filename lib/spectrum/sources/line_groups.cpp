// Sorts the lines of a stretch into groups that are alike enough to share one class throughout a box.
#include "spectrum/sources/line_groups.hpp"

#include <cmath>
#include <numeric>

#include "runtime/parallel.hpp"

namespace trifid {
namespace {

constexpr double fewest_beside_faint =
    2e4; // lines for each that stays exact; with fewer, some cells would have only faint ones

/// The log strength below which lines hold very little of a page's, from a sample of them. The very brightest are left
/// out of the total, since most cells lack them.
float least_bright_of(std::span<const float> strengths)
{
    constexpr std::size_t spacing = 31, left_out = 100;
    constexpr double faint_share = 2e-3;
    std::vector<float> sample;
    for (std::size_t at = 0; at < strengths.size(); at += spacing) sample.push_back(strengths[at]);
    std::ranges::sort(sample);
    sample.resize(sample.size() - sample.size() / left_out);
    std::vector<double> sums(sample.size());
    std::transform_inclusive_scan(sample.begin(), sample.end(), sums.begin(), std::plus(),
                                  [&](double strength) { return std::exp2(strength - sample.back()); });
    return sample[std::ranges::lower_bound(sums, faint_share * sums.back()) - sums.begin()];
}

/// The places of a page's lines, by position. Ties keep their order.
std::vector<std::uint32_t> by_position(const Page &page, const std::int32_t *codes)
{
    constexpr int digit_bits = 11;
    std::vector<std::uint32_t> order(static_cast<std::size_t>(page.count)), next(order.size());
    std::iota(order.begin(), order.end(), 0);
    for (int shift = 0; page.layers > 1 && shift < 31 && page.last_code >> shift > 0; shift += digit_bits) {
        const auto digit = [&](std::uint32_t at) { return codes[at] >> shift & ((1 << digit_bits) - 1); };
        std::array<std::uint32_t, 1U << digit_bits> starts{};
        for (std::uint32_t at = 0; at < order.size(); at++) starts[digit(at)]++;
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const std::uint32_t at : order) next[starts[digit(at)]++] = at;
        order.swap(next);
    }
    return order;
}

std::vector<std::int32_t> chosen_words(const std::int32_t *words, std::size_t count,
                                       std::span<const std::uint32_t> chosen)
{
    std::vector<std::int32_t> copy(page_columns * chosen.size());
    for (std::size_t column = 0; column < page_columns; column++)
        for (std::size_t at = 0; at < chosen.size(); at++)
            copy[column * chosen.size() + at] = words[column * count + chosen[at]];
    return copy;
}

} // namespace

Shapes GroupBounds::shapes_at(const ConditionBox &box, const Conditions &gas) const
{
    const double warmth = gas.temperature / box.least.temperature, richness = (box.point_of(gas)[2] + 1) / 2;
    const double along =
        box.varies(0) ? std::log(warmth) / std::log(box.greatest.temperature / box.least.temperature) : 0;
    const auto lorentz = [&](float Interval::*end) {
        const auto power_law = [&](std::size_t cold) {
            return of[cold].*end * std::pow(static_cast<double>(of[cold + 1].*end) / of[cold].*end, along);
        };
        return gas.pressure * std::lerp(power_law(first_lorentz_trait), power_law(first_lorentz_trait + 2), richness);
    };
    return {low,
            high,
            lorentz(&Interval::least),
            lorentz(&Interval::greatest),
            gas.pressure * of[shift_trait].least,
            gas.pressure * of[shift_trait].greatest,
            std::sqrt(warmth) * of[doppler_trait].least,
            std::sqrt(warmth) * of[doppler_trait].greatest};
}

/// A page's lines as they are stored. Only those that stay exact are decoded in full.
struct LineSorter::PageCodes {
    PageCodes(const PackedList &list, std::size_t number)
        : page(list.pages()[number]), scales(list.widths()[number]), slots(list.store->slots),
          count(static_cast<std::size_t>(page.count)), words(list.store->words({number, number + 1}, list.gas)),
          lines(reinterpret_cast<const std::int32_t *>(words.lines.bytes.data())),
          widths(reinterpret_cast<const std::int32_t *>(words.widths.bytes.data()))
    {
    }

    [[nodiscard]] WidthCodes widths_at(std::size_t at) const { return {widths, count, at}; }

    const Page &page;
    const PageWidths &scales;
    std::span<const Species> slots;
    std::size_t count;
    PageWords words;
    const std::int32_t *lines, *widths;
};

std::vector<LineSorter::Traits> LineSorter::traits_of(const PageCodes &codes) const
{
    const auto at_both_ends = [&](Scale exponent) {
        return OfCode([this, exponent](std::int32_t code) {
            return std::array{static_cast<float>(std::exp2(corners_[0].log_temperature * exponent.at(code))),
                              static_cast<float>(std::exp2(corners_[1].log_temperature * exponent.at(code)))};
        });
    };
    auto air_factors = at_both_ends(codes.scales.air_exponent), self_factors = at_both_ends(codes.scales.self_exponent);
    std::array<float, 4> fractions{};
    for (std::size_t corner = 0; corner < 4; corner++)
        fractions[corner] = static_cast<float>(corners_[corner].mole_fraction);
    std::vector<Traits> all(codes.count);
    for (std::size_t at = 0; at < codes.count; at++) {
        const WidthCodes own = codes.widths_at(at);
        const auto air = static_cast<float>(codes.scales.air_hwhm.at(own.air_hwhm)),
                   self = static_cast<float>(codes.scales.self_hwhm.at(own.self_hwhm));
        const auto of_air = air_factors(own.air_exponent), of_self = self_factors(own.self_exponent);
        for (std::size_t corner = 0; corner < 4; corner++)
            all[at][first_lorentz_trait + corner] =
                (1 - fractions[corner]) * (air * of_air[corner % 2]) + fractions[corner] * (self * of_self[corner % 2]);
        all[at][doppler_trait] = static_cast<float>(corners_[0].doppler[own.species(codes.slots)]);
        all[at][shift_trait] = static_cast<float>(codes.scales.shift.at(own.shift));
    }
    return all;
}

/// judge(codes, traits, fates) sets the fate of each line of a page. Each side's bounds are widened to hold its lines.
template <class Judge>
std::array<PackedList, 2> LineSorter::sort_lines(const PackedList &list, PageRange pages,
                                                 std::array<GroupBounds *, 2> all_bounds, LineBatch &exact,
                                                 Judge judge) const
{
    struct Sorted {
        std::array<EncodedPage, 2> pages;
        std::array<std::array<Interval, traits>, 2> bounds;
        std::vector<Row> exact;
    };
    const auto sort_page = [&](std::size_t page) {
        const PageCodes codes(list, page);
        const std::vector<Traits> found = traits_of(codes);
        std::vector<Fate> fates(codes.count, first_group);
        judge(codes, found, fates);
        std::array<std::vector<std::uint32_t>, no_strength + 1> chosen;
        for (const std::uint32_t at : by_position(codes.page, codes.lines)) chosen[fates[at]].push_back(at);
        Sorted sorted{};
        for (std::size_t side = 0; side < 2; side++) {
            std::array<Interval, traits> bounds;
            for (const std::uint32_t at : chosen[side])
#pragma GCC unroll 6
                for (std::size_t trait = 0; trait < traits; trait++) bounds[trait].take(found[at][trait]);
            sorted.bounds[side] = bounds;
            EncodedPage &made = sorted.pages[side];
            made.index = codes.page;
            made.index.count = static_cast<std::int32_t>(chosen[side].size());
            made.index.layers = 1;
            made.words = chosen_words(codes.lines, codes.count, chosen[side]);
            made.gases = {{codes.scales, {}, {}}};
            made.gases[0].words = chosen_words(codes.widths, codes.count, chosen[side]);
        }
        sorted.exact.resize(chosen[kept_exact].size());
        decode_page(codes.page, chosen_words(codes.lines, codes.count, chosen[kept_exact]).data(), codes.scales,
                    chosen_words(codes.widths, codes.count, chosen[kept_exact]).data(), codes.slots, sorted.exact);
        return sorted;
    };
    std::array<std::shared_ptr<PageStore>, 2> stores;
    for (std::size_t side = 0; side < 2; side++) {
        stores[side] = std::make_shared<PageStore>(std::span(&list.store->gases[list.gas].name, 1), false, "");
        stores[side]->slots = list.store->slots;
        stores[side]->reserve(list.store->lines_in(pages));
    }
    parallel_in_order(
        pages.size(), [&](std::size_t k) { return sort_page(pages.first + k); },
        [&](const Sorted &sorted) {
            exact.rows.insert(exact.rows.end(), sorted.exact.begin(), sorted.exact.end());
            std::array<std::uint64_t, 2> places{};
            for (std::size_t side = 0; side < 2; side++) {
                const Page &page = sorted.pages[side].index;
                if (page.count == 0) continue;
                places[side] = stores[side]->append(sorted.pages[side]);
                GroupBounds &bounds = *all_bounds[side];
                bounds.low = std::min(bounds.low, page.low());
                bounds.high = std::max(bounds.high, page.high());
                for (std::size_t trait = 0; trait < traits; trait++) bounds.of[trait].take(sorted.bounds[side][trait]);
            }
            return places;
        },
        [&](const Sorted &sorted, const std::array<std::uint64_t, 2> &places) {
            for (std::size_t side = 0; side < 2; side++) stores[side]->fill(places[side], sorted.pages[side]);
        });
    for (const auto &store : stores) store->seal();
    return {{{stores[0], list.catalogue}, {stores[1], list.catalogue}}};
}

LineGroup LineSorter::weak_lines(const PackedList &list, PageRange pages, double spacing, LineBatch &exact) const
{
    const auto judge = [&](const PageCodes &codes, std::span<const Traits> found, std::span<Fate> fates) {
        const Page &page = codes.page;
        const std::int32_t *dimness = codes.lines + codes.count, *energy = dimness + codes.count;
        const auto bins =
            static_cast<std::int64_t>(std::min((page.high() - page.low()) / spacing, 1.0 * page.count)) + 1;
        const double per_code = static_cast<double>(bins) / (page.last_code + 1.0);
        const auto bin_of = [&](std::size_t at) {
            return std::min(static_cast<std::int64_t>(codes.lines[at] * per_code), bins - 1);
        };
        const bool may_be_faint = page.count * spacing >= fewest_beside_faint * (page.high() - page.low());
        if (may_be_faint) std::ranges::fill(fates, second_group);
        std::vector<float> strengths(codes.count);
        for (const Gas &gas : std::span(corners_).first(2)) {
            const double per_energy = gas.energy_slope() * page.energy.step;
            std::vector<std::pair<float, std::size_t>> strongest(bins, {-HUGE_VALF, codes.count});
            for (std::size_t at = 0; at < codes.count; at++) {
                strengths[at] = static_cast<float>(page.log_intensity.step * dimness[at] + per_energy * energy[at] +
                                                   gas.log_population[codes.widths_at(at).species(codes.slots)]);
                auto &best = strongest[bin_of(at)];
                if (strengths[at] > best.first && dimness[at] >= 0) best = {strengths[at], at};
            }
            const float least_bright = may_be_faint ? least_bright_of(strengths) : -HUGE_VALF;
            for (std::size_t at = 0; at < codes.count; at++)
                fates[at] = fates[at] == second_group && strengths[at] >= least_bright ? first_group : fates[at];
            for (const auto &[strength, at] : strongest)
                if (at < codes.count) fates[at] = kept_exact;
        }
        for (std::size_t at = 0; at < codes.count; at++) {
            const Traits &own = found[at];
            if (!(std::min(std::min(own[0], own[1]), std::min(own[2], own[3])) > 0)) fates[at] = kept_exact;
            if (dimness[at] < 0) fates[at] = no_strength;
        }
    };
    LineGroup group;
    group.lists = sort_lines(list, pages, {&group.bounds, &group.bounds}, exact, judge);
    return group;
}

std::array<LineGroup, 2> LineSorter::split(const LineGroup &group, Trait trait) const
{
    const Interval range = group.bounds.of[trait];
    const float middle =
        trait < doppler_trait ? std::sqrt(range.least) * std::sqrt(range.greatest) : (range.least + range.greatest) / 2;
    LineBatch none;
    const auto judge = [&](const PageCodes &, std::span<const Traits> found, std::span<Fate> fates) {
        for (std::size_t at = 0; at < fates.size(); at++)
            fates[at] = found[at][trait] < middle ? first_group : second_group;
    };
    std::array<LineGroup, 2> halves;
    for (std::size_t k = 0; k < group.lists.size(); k++) {
        const auto sides =
            sort_lines(group.lists[k], group.lists[k].all(), {&halves[0].bounds, &halves[1].bounds}, none, judge);
        std::tie(halves[0].lists[k], halves[1].lists[k]) = std::tie(sides[0], sides[1]);
    }
    return halves;
}

} // namespace trifid
