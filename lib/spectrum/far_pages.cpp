// Decides which pages of a packed list a range must read. Each of the others becomes two lines, made from its digest.
#include "spectrum/far_pages.hpp"

#include <numbers>

#include "runtime/parallel.hpp"

namespace trifid {
namespace {

constexpr double near_widths = 100, near_spans = 2;
constexpr std::size_t pages_per_read = 64;

/// Distances are powers of two, so that similar conditions read the same pages, which are then still on the device.
double snapped(double distance)
{
    return std::exp2(std::ceil(std::log2(distance)));
}

} // namespace

FarPages::FarPages(const PackedList &list, std::span<const Shapes> shapes, const Gas &gas, const Task &task,
                   std::vector<bool> taken)
    : list_(list), shapes_(shapes), gas_(gas), low_(task.grid.start - task.cell_width / 2),
      high_(task.grid.last() + task.cell_width / 2), taken_(std::move(taken))
{
}

bool FarPages::is_empty() const
{
    return std::find(taken_.begin(), taken_.end(), false) == taken_.end();
}

double FarPages::distance(std::size_t page) const
{
    const Shapes &shapes = shapes_[page];
    return std::max(low_ - shapes.high - shapes.shift_max, shapes.low + shapes.shift_min - high_);
}

template <class Wanted> std::vector<PageRange> FarPages::take(Wanted wanted)
{
    const PageRange all = list_.all();
    return runs_where({&all, 1}, [&](std::size_t page) {
        if (taken_[page] || !wanted(page)) return false;
        taken_[page] = true;
        return true;
    });
}

std::vector<PageRange> FarPages::take_all()
{
    return take([](std::size_t) { return true; });
}

std::vector<PageRange> FarPages::take_near()
{
    return take([&](std::size_t page) {
        const Shapes &shapes = shapes_[page];
        const double width = shapes.lorentz_max + shapes.gauss_max() + shapes.drift_from(0);
        return list_.widths()[page].digest_count == 0 ||
               distance(page) < snapped(std::max(near_widths * width, near_spans * (shapes.high - shapes.low)));
    });
}

FarPages::Wing FarPages::weigh(std::size_t page, std::span<const DigestEntry> digest) const
{
    const Shapes &shapes = shapes_[page];
    const double per_energy = gas_.energy_slope() - weighing_slope,
                 per_exponent = gas_.log_temperature - weighing_log_temperature;
    const double log_pressures[] = {std::log2(gas_.air_pressure), std::log2(gas_.self_pressure)};
    const std::vector<Species> &slots = list_.store->slots;
    const auto species_of = [&](const DigestEntry &entry) { return slots[entry.slot < slots.size() ? entry.slot : 0]; };
    const auto log_weight = [&](const DigestEntry &entry) {
        return entry.log_wing + per_energy * entry.energy + per_exponent * entry.exponent +
               gas_.log_population[species_of(entry)];
    };
    Wing wing;
    for (const DigestEntry &entry : digest)
        if (Broadened &part = wing.parts[entry.is_self % 2]; log_weight(entry) > part.log_weight)
            part = {log_weight(entry), 0, 0, species_of(entry)};
    std::array<double, 2> sums{}, places{};
    for (const DigestEntry &entry : digest) {
        Broadened &part = wing.parts[entry.is_self % 2];
        const double weight = std::exp2(static_cast<float>(log_weight(entry) - part.log_weight));
        sums[entry.is_self % 2] += weight;
        places[entry.is_self % 2] += weight * entry.place;
        part.energy += weight * entry.energy;
        part.exponent += weight * entry.exponent;
    }
    const double greatest =
        std::max(wing.parts[0].log_weight + log_pressures[0], wing.parts[1].log_weight + log_pressures[1]);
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
    const Interval exponent = list_.widths()[page].bounds.exponent;
    const double spread = std::numbers::ln2 * (std::abs(per_energy) * digest_bin +
                                               std::abs(per_exponent) * (exponent.greatest - exponent.least));
    const double steepness = 2 / near + 1 / shapes.low;
    const double misplaced = span * (std::min(spread / 4, 1.0) + 0x1p-15) + shapes.drift_from(0);
    const double shape_error = steepness * misplaced + square(steepness * span) / 2 + 1e-4 +
                               (square(shapes.lorentz_max) + 3 * square(shapes.gauss_max())) / square(near);
    const double value =
        gas_.density * std::exp2(wing.log_weight) * -std::expm1(-gas_.boltzmann * wing.position) / std::numbers::pi;
    wing.error = value / square(near) * (std::exp(square(spread) / 8) * (1 + shape_error) - 1);
    wing.least = value / square(near + (high_ - low_) + span) * std::max(1 - shape_error, 0.0);
    return wing;
}

void FarPages::weigh_all()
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
        const std::vector<DigestEntry> entries = list_.store->digests(reads[k], list_.gas);
        std::span<const DigestEntry> rest = entries;
        for (std::size_t page = reads[k].first; page < reads[k].end; page++) {
            const auto count = static_cast<std::size_t>(list_.widths()[page].digest_count);
            wings_[page] = weigh(page, rest.first(count));
            rest = rest.subspan(count);
        }
    });
}

std::vector<PageRange> FarPages::take_more(double share, double level)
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

std::shared_ptr<const LineList> FarPages::stand_ins() const
{
    LineBatch batch;
    for (std::size_t page = 0; page < taken_.size(); page++) {
        if (taken_[page] || wings_[page].log_weight == -HUGE_VAL) continue;
        const double hwhm = shapes_[page].lorentz_max / gas_.pressure;
        for (const std::size_t is_self : {0U, 1U}) {
            const Broadened &part = wings_[page].parts[is_self];
            if (part.log_weight == -HUGE_VAL) continue;
            Row &row = batch.rows.emplace_back(Row{{}, part.species});
            row.set_split(position_field, wings_[page].position);
            row.set_split(energy_field, part.energy);
            row.set_split(log_intensity_field, part.log_weight - std::log2(hwhm) - gas_.log_population[part.species] -
                                                   gas_.energy_slope() * part.energy);
            row.fields[air_exponent_field] = row.fields[self_exponent_field] = static_cast<float>(part.exponent);
            row.fields[is_self != 0 ? self_hwhm_field : air_hwhm_field] =
                static_cast<float>(hwhm * std::exp2(-gas_.log_temperature * part.exponent));
        }
    }
    if (batch.size() == 0) return nullptr;
    const auto lines = std::make_shared<LineList>();
    lines->append({&batch, 1});
    lines->finish(list_.catalogue);
    return lines;
}

} // namespace trifid
