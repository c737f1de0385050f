// Decides which pages of a packed list a range must read. Each of the others becomes a line for each broadener, made
// from its digests.
#include "spectrum/sources/far_wings.hpp"

#include <numbers>

#include "runtime/parallel.hpp"

namespace trifid {
namespace {

constexpr double near_widths = 100, near_spans = 2;
constexpr double tiled_widths = 1000; // beyond which a lattice has no tiles, and so no floor
constexpr std::size_t pages_per_read = 64;

/// Distances are powers of two, so that similar conditions read the same pages, which are then still on the device.
double snapped(double distance)
{
    return std::exp2(std::ceil(std::log2(distance)));
}

} // namespace

FarWings::FarWings(const PackedList &list, std::span<const Shapes> shapes, const SumRequest &request,
                   std::span<const Span> spans, std::vector<bool> taken)
    : list_(list), shapes_(shapes), gas_(request.gas()), wing_cut_(request.options.wing_cut),
      near_widths_(request.effort == Effort::finer ? tiled_widths : near_widths), gases_{list.gas},
      taken_(std::move(taken))
{
    if (std::ranges::any_of(request.gases, &Gas::has_partners))
        gases_.insert(gases_.end(), list.partners.begin(), list.partners.end());
    const double half_cell = request.task(Precision::float64).cell_width / 2;
    for (const Span &span : spans)
        ranges_.emplace_back(request.grid.at(span.first) - half_cell,
                             request.grid.at(span.first + span.count - 1) + half_cell);
}

bool FarWings::is_empty() const
{
    return std::isfinite(wing_cut_) || std::find(taken_.begin(), taken_.end(), false) == taken_.end();
}

double FarWings::distance(std::size_t page) const
{
    const Shapes &shapes = shapes_[page];
    const double low = shapes.low + shapes.shift_min, high = shapes.high + shapes.shift_max;
    const auto next = std::ranges::lower_bound(ranges_, low, {}, &std::pair<double, double>::second);
    return std::min(next != ranges_.end() ? next->first - high : HUGE_VAL,
                    next != ranges_.begin() ? low - next[-1].second : HUGE_VAL);
}

template <class Wanted> std::vector<PageRange> FarWings::take(Wanted wanted)
{
    const PageRange all = list_.all();
    return runs_where({&all, 1}, [&](std::size_t page) {
        if (taken_[page] || !wanted(page)) return false;
        taken_[page] = true;
        return true;
    });
}

std::vector<PageRange> FarWings::take_all()
{
    return take([](std::size_t) { return true; });
}

std::vector<PageRange> FarWings::take_near()
{
    return take([&](std::size_t page) {
        const Shapes &shapes = shapes_[page];
        const double width = shapes.lorentz_max + shapes.gauss_max() + shapes.drift_from(0);
        if (std::isfinite(wing_cut_)) return distance(page) <= wing_cut_ + width;
        return std::ranges::any_of(
                   gases_, [&](std::size_t gas) { return list_.store->gases[gas].pages[page].digest_count == 0; }) ||
               distance(page) < snapped(std::max(near_widths_ * width, near_spans * (shapes.high - shapes.low)));
    });
}

FarWings::Wing FarWings::weigh(std::size_t page, std::span<const std::span<const DigestEntry>> digests) const
{
    const Shapes &shapes = shapes_[page];
    const double per_energy = gas_.energy_slope() - weighing_slope,
                 per_exponent = gas_.log_temperature - weighing_log_temperature;
    std::vector<double> log_pressures = {std::log2(gas_.air_pressure), std::log2(gas_.self_pressure)};
    for (std::size_t k = 1; k < gases_.size(); k++)
        log_pressures.push_back(std::log2(gas_.partner_pressures[k - 1].value));
    const std::vector<Species> &slots = list_.store->slots;
    const auto species_of = [&](const DigestEntry &entry) { return slots[entry.slot < slots.size() ? entry.slot : 0]; };
    const auto log_weight = [&](const DigestEntry &entry) {
        return entry.log_wing + per_energy * entry.energy + per_exponent * entry.exponent +
               gas_.log_population[species_of(entry)];
    };
    const auto each_entry = [&](const auto &use) {
        for (std::size_t gas = 0; gas < digests.size(); gas++)
            for (const DigestEntry &entry : digests[gas])
                if (gas == 0 || entry.is_self % 2 == 0) use(gas == 0 ? entry.is_self % 2U : gas + 1, entry);
    };
    Wing wing = {.parts = std::vector<Broadened>(log_pressures.size())};
    each_entry([&](std::size_t k, const DigestEntry &entry) {
        if (log_weight(entry) > wing.parts[k].log_weight) wing.parts[k] = {log_weight(entry), 0, 0, species_of(entry)};
    });
    std::vector<double> sums(log_pressures.size()), places(sums.size());
    each_entry([&](std::size_t k, const DigestEntry &entry) {
        Broadened &part = wing.parts[k];
        const double weight = std::exp2(static_cast<float>(log_weight(entry) - part.log_weight));
        sums[k] += weight;
        places[k] += weight * entry.place;
        part.energy += weight * entry.energy;
        part.exponent += weight * entry.exponent;
    });
    double greatest = -HUGE_VAL;
    for (std::size_t k = 0; k < sums.size(); k++)
        greatest = std::max(greatest, wing.parts[k].log_weight + log_pressures[k]);
    if (greatest == -HUGE_VAL) return {};
    double sum = 0, place = 0;
    for (std::size_t k = 0; k < sums.size(); k++) {
        Broadened &part = wing.parts[k];
        if (sums[k] == 0) continue;
        const double scale = std::exp2(part.log_weight + log_pressures[k] - greatest);
        sum += scale * sums[k];
        place += scale * places[k];
        part = {part.log_weight + std::log2(sums[k]), part.energy / sums[k], part.exponent / sums[k], part.species};
    }
    const double span = shapes.high - shapes.low, near = distance(page);
    wing.log_weight = greatest + std::log2(sum);
    wing.position = shapes.low + span * place / sum / 0xFFFF + shapes.middle_shift();

    // Within a bin, the lines' weights have moved apart by at most a factor e^spread since they were weighed.
    // Hoeffding's lemma then bounds their sum, and their mean position has moved by at most spread / 4 of the span.
    Interval exponent;
    for (const std::size_t gas : gases_) exponent.take(list_.store->gases[gas].pages[page].bounds.exponent);
    const double spread = std::numbers::ln2 * (std::abs(per_energy) * digest_bin +
                                               std::abs(per_exponent) * (exponent.greatest - exponent.least));
    const double steepness = 2 / near + 1 / shapes.low;
    const double misplaced = span * (std::min(spread / 4, 1.0) + 0x1p-15) + shapes.drift_from(0);
    const double shape_error = steepness * misplaced + square(steepness * span) / 2 + 1e-4 +
                               (square(shapes.lorentz_max) + 3 * square(shapes.gauss_max())) / square(near);
    const double value = std::exp2(wing.log_weight) * -std::expm1(-gas_.boltzmann * wing.position) / std::numbers::pi;
    wing.error = value / square(near) * (std::exp(square(spread) / 8) * (1 + shape_error) - 1);
    wing.least =
        value / square(near + (ranges_.back().second - ranges_.front().first) + span) * std::max(1 - shape_error, 0.0);
    return wing;
}

void FarWings::weigh_all()
{
    std::vector<PageRange> reads;
    for (std::size_t page = 0; page < taken_.size(); page++) {
        if (taken_[page]) continue;
        if (reads.empty() || reads.back().end != page || reads.back().size() == pages_per_read)
            reads.push_back({page, page});
        reads.back().end++;
    }
    wings_.resize(taken_.size());
    parallel_for(reads.size(), [&](std::size_t k) {
        std::vector<std::vector<DigestEntry>> entries(gases_.size());
        std::vector<std::span<const DigestEntry>> digests(gases_.size());
        for (std::size_t gas = 0; gas < gases_.size(); gas++) {
            entries[gas] = list_.store->digests(reads[k], gases_[gas]);
            digests[gas] = std::span(entries[gas]).first(0);
        }
        for (std::size_t page = reads[k].first; page < reads[k].end; page++) {
            for (std::size_t gas = 0; gas < gases_.size(); gas++) // each follows the page before's
                digests[gas] = {digests[gas].data() + digests[gas].size(),
                                static_cast<std::size_t>(list_.store->gases[gases_[gas]].pages[page].digest_count)};
            wings_[page] = weigh(page, digests);
        }
    });
}

std::vector<PageRange> FarWings::take_more(double share, double level)
{
    weigh_all();
    std::vector<std::pair<double, double>> errors; // with their distances
    for (std::size_t page = 0; page < taken_.size(); page++) {
        if (taken_[page]) continue;
        level += wings_[page].least;
        errors.emplace_back(distance(page), wings_[page].error);
    }
    std::ranges::sort(errors, std::greater(), &std::pair<double, double>::first);
    double error = 0;
    for (const auto &[far, more] : errors) {
        error += more;
        if (error <= share * level) continue;
        const double reach = snapped(far);
        return take([&](std::size_t page) { return distance(page) <= reach; });
    }
    return {};
}

std::shared_ptr<const LineList> FarWings::stand_ins() const
{
    LineBatch batch;
    for (std::size_t page = 0; page < taken_.size(); page++) {
        if (taken_[page] || wings_[page].log_weight == -HUGE_VAL) continue;
        const double hwhm = shapes_[page].lorentz_max / gas_.pressure;
        for (std::size_t k = 0; k < wings_[page].parts.size(); k++) {
            const Broadened &part = wings_[page].parts[k];
            if (part.log_weight == -HUGE_VAL) continue;
            Row &row = batch.rows.emplace_back(Row{{}, part.species});
            row.set_split(position_field, wings_[page].position);
            row.set_split(energy_field, part.energy);
            row.set_split(log_intensity_field, part.log_weight - std::log2(hwhm) - gas_.log_population[part.species] -
                                                   gas_.energy_slope() * part.energy);
            row.fields[air_exponent_field] = row.fields[self_exponent_field] = static_cast<float>(part.exponent);
            const auto at_reference = static_cast<float>(hwhm * std::exp2(-gas_.log_temperature * part.exponent));
            if (k < 2) row.fields[k == 1 ? self_hwhm_field : air_hwhm_field] = at_reference;
            for (std::size_t partner = 1; partner < gases_.size(); partner++)
                batch.widths.push_back(
                    {0, partner + 1 == k ? at_reference : 0, static_cast<float>(part.exponent), 0, 0});
        }
    }
    if (batch.size() == 0) return nullptr;
    const auto lines = std::make_shared<LineList>(gases_.size() - 1);
    lines->append({&batch, 1});
    lines->finish(list_.catalogue);
    return lines;
}

} // namespace trifid
