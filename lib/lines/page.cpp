// A page of a packed list: neighbouring lines as integer codes, and what its index says of them.
#include "lines/page.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zlib.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "lines/physics.hpp"

namespace trifid {
namespace {

// Over the wavenumber: the widest page of positions that are not whole millionths, and the widest with layers. A layer
// then has over a hundred lines in a Doppler width.
constexpr double widest_page = 0.02, widest_layered_page = 1e-4;
constexpr double widest_decimal_page = 2000; // cm-1, which 31 bits of millionths cover
constexpr std::size_t lines_per_digest_entry = 16;

struct Precision {
    std::int32_t greatest_code;
    double noise;      ///< the share of a value that a row has already lost
    double least_step; ///< over the greatest value
    double slack;      ///< the error, over an even step, that a decimal step may leave
};
constexpr Precision long_code = {greatest_code, 0x1p-46, 0x1p-42, 0.125}, shift_code = {0xFFFFFF, 0x1p-46, 0, 0.125},
                    short_code = {0xFFFF, 0x1.1p-24, 0, 1e-6};

struct Coded {
    Scale scale{};
    std::vector<std::int32_t> codes;
    double error = 0, relative_error = 0;
};

/// Gives up, with false, at an error past `most`.
bool try_scale(std::span<const double> values, Scale scale, double noise, double most, Coded &coded)
{
    coded.scale = scale;
    coded.error = coded.relative_error = 0;
    const double per_step = scale.step > 0 ? 1 / scale.step : 0;
    for (std::size_t at = 0; at < values.size(); at++) {
        const double value = values[at];
        coded.codes[at] = static_cast<std::int32_t>((value - scale.base) * per_step + 0.5); // NOLINT: never negative
        const double error = std::abs(scale.at(coded.codes[at]) - value) - noise * std::abs(value);
        if (error <= 0) continue;
        if (error > most) return false;
        coded.error = std::max(coded.error, error);
        if (error > coded.relative_error * std::abs(value)) coded.relative_error = error / std::abs(value);
    }
    return true;
}

/// Databases print a few decimals, perhaps for a bar and not an atmosphere. A step that is one of those loses nothing.
Coded encode(std::span<const double> values, Precision precision)
{
    const auto [least, greatest] = std::ranges::minmax(values);
    const double even_step = least == greatest ? 0
                                               : std::max((greatest - least) / (precision.greatest_code - 2),
                                                          precision.least_step * greatest);
    Coded coded;
    coded.codes.resize(values.size());
    if (even_step > 0)
        for (const double unit : {1.0, physics::atmosphere / 1e5}) {
            const double step = unit * std::pow(10.0, std::ceil(std::log10(even_step / unit)));
            if (try_scale(values, {std::round(least / step) * step, step}, precision.noise, precision.slack * even_step,
                          coded))
                return coded;
        }
    try_scale(values, {least, even_step}, precision.noise, HUGE_VAL, coded);
    return coded;
}

/// Parts `count` elements among `layers`, of which each is less than the next.
template <class Element> void deal(std::span<Element> all, std::size_t layers, std::size_t first, std::size_t end)
{
    if (end - first < 2) return;
    const std::size_t middle = (first + end) / 2;
    const auto start = [&](std::size_t layer) { return all.data() + all.size() * layer / layers; };
    std::nth_element(start(first), start(middle), start(end));
    deal(all, layers, first, middle);
    deal(all, layers, middle, end);
}

/// A line's rank is its share of the page's strength at the weighing anchor or the next hotter, whichever is more.
std::vector<std::uint32_t> in_layers(const LineRows &lines, std::span<const PlacedRow> sorted, std::size_t layers)
{
    std::vector<std::pair<float, std::uint32_t>> ranked(sorted.size());
    for (std::uint32_t at = 0; at < sorted.size(); at++) ranked[at] = {HUGE_VALF, at};
    std::vector<float> strengths(layers > 1 ? sorted.size() : 0);
    for (const double slope : {weighing_slope, weighing_slope * std::exp2(-anchor_step)}) {
        float greatest = no_intensity, sum = 0;
        for (std::size_t at = 0; at < strengths.size(); at++) {
            const auto &fields = lines.rows[sorted[at].second].fields;
            strengths[at] = fields[log_intensity_field] + static_cast<float>(slope) * fields[energy_field];
            greatest = std::max(greatest, strengths[at]);
        }
        for (const float strength : strengths) sum += strength > greatest - 20 ? std::exp2(strength - greatest) : 0;
        const float total = greatest + std::log2(sum);
        for (std::size_t at = 0; at < strengths.size(); at++)
            ranked[at].first = std::min(ranked[at].first, total - strengths[at]);
    }
    deal(std::span(ranked), layers, 0, layers);
    std::vector<std::uint8_t> layer_of(sorted.size());
    std::array<std::size_t, most_layers> next{};
    for (std::size_t layer = 0; layer < layers; layer++) {
        next[layer] = sorted.size() * layer / layers;
        for (std::size_t at = next[layer]; at < sorted.size() * (layer + 1) / layers; at++)
            layer_of[ranked[at].second] = static_cast<std::uint8_t>(layer);
    }
    std::vector<std::uint32_t> order(sorted.size());
    for (std::size_t at = 0; at < sorted.size(); at++) order[next[layer_of[at]]++] = sorted[at].second;
    return order;
}

std::int32_t joined_codes(std::int32_t low, std::int32_t high, int low_bits)
{
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(low) | static_cast<std::uint32_t>(high) << low_bits);
}

class PageEncoder {
public:
    PageEncoder(const LineRows &lines, std::span<const PlacedRow> sorted, const SlotTable &slots)
        : lines_(lines), layers_(std::max<std::size_t>(sorted.size() / layer_lines, 1)),
          order_(in_layers(lines, sorted, layers_)), low_(sorted.front().first)
    {
        rows_.reserve(order_.size());
        for (const std::uint32_t at : order_) rows_.push_back(lines.rows[at]);
        for (Row &row : rows_) row.species = slots[row.species];
    }

    EncodedPage run()
    {
        encode_lines();
        weigh_lines();
        encode_widths();
        for (std::size_t gas = 0; gas < lines_.more_gases(); gas++) {
            for (std::size_t at = 0; at < rows_.size(); at++) {
                const ForeignWidth &width = lines_.widths[order_[at] * lines_.more_gases() + gas];
                rows_[at].set_split(shift_field, width.shift);
                rows_[at].fields[air_hwhm_field] = width.hwhm;
                rows_[at].fields[air_exponent_field] = width.exponent;
            }
            encode_widths();
        }
        if (!lines_.quanta.empty()) encode_quanta();
        return std::move(page_);
    }

private:
    struct Bin {
        double wing = 0, energy = 0, exponent = 0, position = 0;
    };

    template <class Value> [[nodiscard]] Coded column(Value value, Precision precision) const
    {
        std::vector<double> values(rows_.size());
        std::ranges::transform(rows_, values.begin(), value);
        return encode(values, precision);
    }

    [[nodiscard]] Coded split_column(LineField field, Precision precision) const
    {
        return column([=](const Row &row) { return row.split(field); }, precision);
    }

    void encode_lines()
    {
        const auto any = std::ranges::find_if(rows_, &Row::has_intensity);
        const double stand_in = any == rows_.end() ? no_intensity : any->split(log_intensity_field);
        const Coded position = split_column(position_field, long_code), energy = split_column(energy_field, long_code);
        // Counted down from the greatest, where float kernels then lose the least.
        Coded dimness =
            column([&](const Row &row) { return -(row.has_intensity() ? row.split(log_intensity_field) : stand_in); },
                   long_code);
        for (std::size_t at = 0; at < rows_.size(); at++)
            if (!rows_[at].has_intensity()) dimness.codes[at] = -1;
        for (const Coded *part : {&position, &std::as_const(dimness), &energy})
            page_.words.insert(page_.words.end(), part->codes.begin(), part->codes.end());
        page_.index = {checksum_of(std::as_bytes(std::span(page_.words))),
                       static_cast<std::int32_t>(rows_.size()),
                       static_cast<std::int32_t>(layers_),
                       std::ranges::max(position.codes),
                       0,
                       position.scale,
                       {-dimness.scale.base, -dimness.scale.step},
                       energy.scale};
        page_.rounding = {.position = position.relative_error, .log_intensity = dimness.error, .energy = energy.error};
    }

    /// Finds each line's bin of the digest, and its strength over the bin's scale. No bins means no digest.
    void weigh_lines()
    {
        for (const Row &row : rows_) slots_ = std::max<std::size_t>(slots_, row.species + 1);
        for (const Row &row : rows_) {
            const double energy = row.split(energy_field) - page_.index.energy.base;
            const double dimness = row.split(log_intensity_field) - page_.index.log_intensity.base;
            const auto bin = static_cast<std::size_t>(std::max(energy, 0.0) / digest_bin);
            bins_ = std::max(bins_, (bin + 1) * slots_);
            if (bins_ > most_layers * layer_lines || (row.has_intensity() && dimness < -900)) { // past a double
                bins_ = 0;
                return;
            }
            const double within = energy - static_cast<double>(bin) * digest_bin;
            weights_.emplace_back(bin * slots_ + row.species,
                                  row.has_intensity() ? std::exp2(dimness + weighing_slope * within) : 0);
        }
    }

    /// Bounds one kind of width, and adds it to the digest.
    void survey(const Coded &hwhm, const Coded &exponent, bool is_self, EncodedPage::Gas &gas) const
    {
        std::array<Interval, anchors> bounds;
        Interval exponents;
        std::vector<Bin> bins(bins_);
        for (std::size_t at = 0; at < rows_.size(); at++) {
            const auto power = static_cast<float>(exponent.scale.at(exponent.codes[at]));
            const float factor = std::exp2(-static_cast<float>(anchor_step) * power);
            static_assert(first_anchor == anchor_step && weighing_anchor == 2);
            const auto at_296 = static_cast<float>(hwhm.scale.at(hwhm.codes[at]));
            float width = at_296 / factor;
            for (Interval &bound : bounds) bound.take(std::exchange(width, width * factor));
            exponents.take(power);
            if (bins.empty()) continue;
            Bin &bin = bins[weights_[at].first];
            const double wing = weights_[at].second * at_296 * factor;
            bin = {bin.wing + wing, bin.energy + wing * rows_[at].fields[energy_field], bin.exponent + wing * power,
                   bin.position + wing * page_.words[at]};
        }
        (is_self ? gas.index.bounds.self : gas.index.bounds.air) = bounds;
        gas.index.bounds.exponent.take(exponents);
        for (std::size_t number = 0; number < bins.size(); number++) {
            const Bin &bin = bins[number];
            if (bin.wing == 0) continue;
            const std::size_t level = number / slots_;
            const double energy = page_.index.energy.base + static_cast<double>(level) * digest_bin;
            gas.digest.push_back(
                {static_cast<float>(std::log2(bin.wing) + page_.index.log_intensity.base + weighing_slope * energy),
                 static_cast<float>(bin.energy / bin.wing), static_cast<float>(bin.exponent / bin.wing),
                 static_cast<std::uint16_t>(
                     std::lround(bin.position / bin.wing / std::max(page_.index.last_code, 1) * 0xFFFF)),
                 static_cast<std::uint8_t>(number % slots_), static_cast<std::uint8_t>(is_self ? 1 : 0)});
        }
    }

    void encode_widths()
    {
        const auto plain = [&](LineField field) {
            return column([=](const Row &row) { return row.fields[field]; }, short_code);
        };
        const Coded air = plain(air_hwhm_field), self = plain(self_hwhm_field), air_power = plain(air_exponent_field),
                    self_power = plain(self_exponent_field), shift = split_column(shift_field, shift_code);
        const std::size_t count = rows_.size();
        EncodedPage::Gas &gas = page_.gases.emplace_back();
        gas.index = {0, 0, 0, 0, air.scale, self.scale, air_power.scale, self_power.scale, shift.scale, {}};
        gas.words.resize(page_columns * count);
        for (std::size_t at = 0; at < count; at++) {
            gas.words[at] = joined_codes(air.codes[at], self.codes[at], 16);
            gas.words[count + at] = joined_codes(air_power.codes[at], self_power.codes[at], 16);
            gas.words[2 * count + at] = joined_codes(rows_[at].species, shift.codes[at], 8);
            gas.index.bounds.shift.take(static_cast<float>(shift.scale.at(shift.codes[at])));
        }
        survey(air, air_power, false, gas);
        survey(self, self_power, true, gas);
        if (gas.digest.size() > count / lines_per_digest_entry) gas.digest.clear();
        gas.index.checksum = checksum_of(std::as_bytes(std::span(gas.words)));
        gas.index.digest_checksum = checksum_of(std::as_bytes(std::span(gas.digest)));
        gas.index.digest_count = static_cast<std::int32_t>(gas.digest.size());
        Interval hwhm;
        for (const auto &kind : {gas.index.bounds.air, gas.index.bounds.self})
            for (const Interval &bound : kind) hwhm.take(bound);
        page_.rounding = worse_of(page_.rounding, {.shift = shift.error / low_,
                                                   .hwhm = std::max(air.relative_error, self.relative_error),
                                                   .exponent = std::max(air_power.error, self_power.error),
                                                   .relative_shift = shift.error > 0 ? shift.error / hwhm.least : 0});
    }

    void encode_quanta()
    {
        std::vector<Quanta> quanta;
        quanta.reserve(order_.size());
        for (const std::uint32_t at : order_) quanta.push_back(lines_.quanta[at]);
        uLongf bytes = compressBound(quanta.size() * sizeof(Quanta));
        page_.quanta.resize(bytes);
        if (compress2(reinterpret_cast<Bytef *>(page_.quanta.data()), &bytes,
                      reinterpret_cast<const Bytef *>(quanta.data()), quanta.size() * sizeof(Quanta),
                      Z_BEST_SPEED) != Z_OK)
            throw std::bad_alloc();
        page_.quanta.resize(bytes);
    }

    const LineRows &lines_;
    std::size_t layers_;
    std::vector<std::uint32_t> order_;
    double low_;
    std::vector<Row> rows_; ///< in the page's order, with slots for species
    std::size_t slots_ = 0, bins_ = 0;
    std::vector<std::pair<std::size_t, double>> weights_;
    EncodedPage page_{};
};

} // namespace

const double weighing_slope =
    -physics::c2 * std::numbers::log2e * std::exp2(weighing_log_temperature) / physics::reference_temperature;

std::uint64_t checksum_of(std::span<const std::byte> bytes)
{
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::vector<PlacedRow> in_order(const LineRows &lines)
{
    std::vector<PlacedRow> order(lines.size());
    for (std::uint32_t at = 0; at < order.size(); at++) order[at] = {lines.rows[at].split(position_field), at};
    if (!std::ranges::is_sorted(order)) std::ranges::sort(order);
    return order;
}

std::size_t page_size(std::span<const PlacedRow> sorted)
{
    const auto within = [&](double width, std::size_t most) {
        const auto part = sorted.first(std::min(most, sorted.size()));
        return static_cast<std::size_t>(std::ranges::upper_bound(part, sorted[0].first + width, {}, &PlacedRow::first) -
                                        part.begin());
    };
    const std::size_t near = within(widest_page * sorted[0].first, layer_lines);
    if (near == layer_lines)
        return std::max(near, within(widest_layered_page * sorted[0].first, most_layers * layer_lines));
    const auto wide = sorted.first(within(widest_decimal_page, layer_lines));
    const auto odd = std::ranges::find_if(wide, [](const PlacedRow &row) {
        return std::abs(row.first - std::round(row.first * 1e6) / 1e6) > long_code.noise * row.first;
    });
    return std::max(near, static_cast<std::size_t>(odd - wide.begin()));
}

EncodedPage encode_page(const LineRows &lines, std::span<const PlacedRow> sorted, const SlotTable &slots)
{
    return PageEncoder(lines, sorted, slots).run();
}

void decode_page(const Page &page, const std::int32_t *words, const PageWidths &widths, const std::int32_t *width_words,
                 std::span<const Species> species, std::span<Row> rows)
{
    const std::size_t count = rows.size();
    for (std::size_t at = 0; at < count; at++) {
        Row &row = rows[at];
        const std::int32_t dimness = words[count + at], hwhm = width_words[at], exponent = width_words[count + at],
                           last = width_words[2 * count + at];
        row.set_split(position_field, page.position.at(words[at]));
        row.set_split(log_intensity_field, dimness < 0 ? no_intensity : page.log_intensity.at(dimness));
        row.set_split(energy_field, page.energy.at(words[2 * count + at]));
        row.set_split(shift_field, widths.shift.at(last >> 8 & 0xFFFFFF));
        row.fields[air_hwhm_field] = static_cast<float>(widths.air_hwhm.at(hwhm & 0xFFFF));
        row.fields[self_hwhm_field] = static_cast<float>(widths.self_hwhm.at(hwhm >> 16 & 0xFFFF));
        row.fields[air_exponent_field] = static_cast<float>(widths.air_exponent.at(exponent & 0xFFFF));
        row.fields[self_exponent_field] = static_cast<float>(widths.self_exponent.at(exponent >> 16 & 0xFFFF));
        const auto slot = static_cast<std::size_t>(last & 0xFF);
        row.species = species[slot < species.size() ? slot : 0];
    }
}

bool decode_quanta(std::span<const std::byte> bytes, std::span<Quanta> quanta)
{
    uLongf size = quanta.size_bytes();
    return uncompress(reinterpret_cast<Bytef *>(quanta.data()), &size, reinterpret_cast<const Bytef *>(bytes.data()),
                      bytes.size()) == Z_OK &&
           size == quanta.size_bytes();
}

} // namespace trifid
