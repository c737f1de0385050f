// A page of a packed list: neighbouring lines as integer codes, and what its index says of them.
#include "lines/page.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zlib.h>

#include <bit>
#include <cmath>
#include <memory>
#include <numbers>
#include <numeric>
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

/// Of `floor` and the values at the indices below `count`, NaNs aside. It is written so that it becomes vector code.
template <class Real, class Value> Real greatest_of(std::size_t count, Real floor, Value value)
{
    constexpr std::size_t lanes = 32;
    std::array<Real, lanes> greatest;
    greatest.fill(floor);
    std::size_t first = 0;
    for (; first + lanes <= count; first += lanes) {
#pragma omp simd
        for (std::size_t lane = 0; lane < lanes; lane++) {
            const Real next = value(first + lane);
            greatest[lane] = next > greatest[lane] ? next : greatest[lane];
        }
    }
    for (; first < count; first++) floor = std::max(floor, value(first));
    return std::max(floor, std::ranges::max(greatest));
}

template <class Real> std::pair<Real, Real> range_of(std::span<const Real> values)
{
    return {-greatest_of(values.size(), -values[0], [=](std::size_t at) { return -values[at]; }),
            greatest_of(values.size(), values[0], [=](std::size_t at) { return values[at]; })};
}

/// Gives up, with false, at an error past `most`.
bool try_scale(std::span<const double> values, Scale scale, double noise, double most, Coded &coded)
{
    coded.scale = scale;
    coded.error = coded.relative_error = 0;
    const double per_step = scale.step > 0 ? 1 / scale.step : 0;
    std::int32_t *codes = coded.codes.data();
    const auto error_at = [=](std::size_t at) {
        return std::abs(scale.at(codes[at]) - values[at]) - noise * std::abs(values[at]);
    };
    constexpr std::size_t together = 256;
    for (std::size_t first = 0; first < values.size(); first += together) {
        const std::size_t count = std::min(together, values.size() - first);
#pragma omp simd
        for (std::size_t at = first; at < first + count; at++)
            codes[at] = static_cast<std::int32_t>((values[at] - scale.base) * per_step + 0.5); // NOLINT: never negative
        const double error = greatest_of(count, 0.0, [=](std::size_t k) { return error_at(first + k); });
        if (error <= 0) continue;
        if (error > most) return false;
        coded.error = std::max(coded.error, error);
        coded.relative_error = greatest_of(count, coded.relative_error, [=](std::size_t k) {
            return error_at(first + k) / std::abs(values[first + k]);
        });
    }
    return true;
}

/// Databases print a few decimals, perhaps for a bar and not an atmosphere. A step that is one of those loses nothing.
Coded encode(std::span<const double> values, Precision precision)
{
    const auto [least, greatest] = range_of(values);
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

/// 2^x to within 6%, for x from -126 to 0.
float rough_exp2(float x)
{
    return std::bit_cast<float>(static_cast<std::int32_t>((x + 127) * 0x1p23F));
}

/// A page's sorted rows, as a column for each field after the position. Rows outgrow the cache, so they are read once.
class PageColumns {
public:
    PageColumns(const LineRows &lines, std::span<const PlacedRow> sorted, const SlotTable &numbers)
        : slots(sorted.size()), stride_(sorted.size() | 16), // never a large power of two
          fields_(std::make_unique_for_overwrite<float[]>(line_fields * stride_))
    {
        for (std::size_t at = 0; at < sorted.size(); at++) {
            const Row &row = lines.rows[sorted[at].second];
#pragma GCC unroll 12
            for (std::size_t field = log_intensity_field; field < line_fields; field++)
                fields_[field * stride_ + at] = row.fields[field];
            slots[at] = numbers[row.species];
        }
    }

    const float *operator[](std::size_t field) const
    {
        return fields_.get() + field * stride_;
    }

    std::vector<std::uint8_t> slots;

private:
    std::size_t stride_;
    std::unique_ptr<float[]> fields_;
};

/// Where each sorted line goes in its page. A line's rank is its share of the page's strength at the weighing anchor or
/// the next hotter, whichever is more. Shares within 4% of each other count as equal.
std::vector<std::uint32_t> in_layers(const PageColumns &columns, std::size_t count, std::size_t layers)
{
    std::vector<std::uint32_t> places(count);
    if (layers == 1) {
        std::iota(places.begin(), places.end(), 0);
        return places;
    }
    const auto cool_slope = static_cast<float>(weighing_slope),
               hot_slope = static_cast<float>(weighing_slope * std::exp2(-anchor_step));
    std::vector<float> cool(count), hot(count);
    const float *log_intensity = columns[log_intensity_field], *energy = columns[energy_field];
#pragma omp simd
    for (std::size_t at = 0; at < count; at++) {
        cool[at] = log_intensity[at] + cool_slope * energy[at];
        hot[at] = log_intensity[at] + hot_slope * energy[at];
    }
    const auto log_total = [](std::span<const float> strengths) {
        const float greatest = range_of(strengths).second;
        float sum = 0;
        for (const float strength : strengths) sum += rough_exp2(std::max(strength - greatest, -100.0F));
        return greatest + std::log2(sum);
    };
    const float cool_total = log_total(cool), hot_total = log_total(hot);
    constexpr std::uint32_t ranks = 2048, ranks_an_octave = 16;
    std::array<std::uint32_t, ranks> before{};
    for (std::size_t at = 0; at < count; at++) {
        const float rank = ranks_an_octave * std::min(cool_total - cool[at], hot_total - hot[at]);
        before[places[at] = static_cast<std::uint32_t>(std::clamp(rank, 0.0F, ranks - 1.0F))]++;
    }
    std::exclusive_scan(before.begin(), before.end(), before.begin(), 0U);
    std::array<std::uint32_t, most_layers> next{};
    std::vector<std::uint8_t> layer_of(count);
    for (std::size_t layer = 0; layer < layers; layer++) {
        next[layer] = static_cast<std::uint32_t>(count * layer / layers);
        std::fill(layer_of.begin() + next[layer], layer_of.end(), static_cast<std::uint8_t>(layer));
    }
    for (std::uint32_t &place : places) place = next[layer_of[before[place]++]]++;
    return places;
}

std::int32_t joined_codes(std::int32_t low, std::int32_t high, int low_bits)
{
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(low) | static_cast<std::uint32_t>(high) << low_bits);
}

class PageEncoder {
public:
    PageEncoder(const LineRows &lines, std::span<const PlacedRow> sorted, const SlotTable &slots)
        : lines_(lines), sorted_(sorted), layers_(std::max<std::size_t>(sorted.size() / layer_lines, 1)),
          columns_(lines, sorted, slots), places_(in_layers(columns_, sorted.size(), layers_)), values_(sorted.size())
    {
    }

    EncodedPage run()
    {
        encode_lines();
        encode_widths(plain_column(air_hwhm_field), plain_column(self_hwhm_field), plain_column(air_exponent_field),
                      plain_column(self_exponent_field), split_column(shift_field, shift_code));
        for (std::size_t gas = 0, gases = lines_.more_gases(); gas < gases; gas++) {
            const auto foreign = [&](auto part, Precision precision) {
                return column([&](std::size_t at) { return lines_.widths[sorted_[at].second * gases + gas].*part; },
                              precision);
            };
            encode_widths(foreign(&ForeignWidth::hwhm, short_code), foreign(&ForeignWidth::self_hwhm, short_code),
                          foreign(&ForeignWidth::exponent, short_code),
                          foreign(&ForeignWidth::self_exponent, short_code), foreign(&ForeignWidth::shift, shift_code));
        }
        if (!lines_.quanta.empty()) encode_quanta();
        return std::move(page_);
    }

private:
    struct Bin {
        double wing = 0, energy = 0, exponent = 0, position = 0;
    };

    template <class Value> Coded column(Value value, Precision precision)
    {
#pragma omp simd
        for (std::size_t at = 0; at < values_.size(); at++) values_[at] = value(at);
        return encode(values_, precision);
    }

    Coded split_column(LineField field, Precision precision)
    {
        return column([high = columns_[field],
                       low = columns_[field + 1]](std::size_t at) { return static_cast<double>(high[at]) + low[at]; },
                      precision);
    }

    Coded plain_column(LineField field)
    {
        return column([values = columns_[field]](std::size_t at) { return values[at]; }, short_code);
    }

    /// A part of the page, whose three words for each sorted line are `words_of` it.
    template <class Words> [[nodiscard]] std::vector<std::int32_t> in_place(Words words_of) const
    {
        const std::size_t count = sorted_.size();
        std::vector<std::int32_t> words(page_columns * count);
        for (std::size_t at = 0; at < count; at++) {
            const std::array<std::int32_t, page_columns> own = words_of(at);
            words[places_[at]] = own[0];
            words[count + places_[at]] = own[1];
            words[2 * count + places_[at]] = own[2];
        }
        return words;
    }

    void encode_lines()
    {
        const float *high = columns_[log_intensity_field], *low = columns_[log_intensity_low_field];
        const auto is_bright = [=](std::size_t at) { return high[at] > no_intensity / 2; };
        std::size_t any = 0;
        while (any + 1 < sorted_.size() && !is_bright(any)) any++;
        const double stand_in = is_bright(any) ? static_cast<double>(high[any]) + low[any] : no_intensity;
        position_ = column([&](std::size_t at) { return sorted_[at].first; }, long_code);
        energy_ = split_column(energy_field, long_code);
        // Counted down from the greatest, where float kernels then lose the least.
        Coded dimness = column(
            [=](std::size_t at) {
                const double own = static_cast<double>(high[at]) + low[at];
                return -(is_bright(at) ? own : stand_in);
            },
            long_code);
        for (std::size_t at = 0; at < sorted_.size(); at++)
            if (!is_bright(at)) dimness.codes[at] = -1;
        page_.words = in_place([&](std::size_t at) {
            return std::array{position_.codes[at], dimness.codes[at], energy_.codes[at]};
        });
        page_.index = {checksum_of(std::as_bytes(std::span(page_.words))),
                       static_cast<std::int32_t>(sorted_.size()),
                       static_cast<std::int32_t>(layers_),
                       position_.codes.back(),
                       0,
                       position_.scale,
                       {-dimness.scale.base, -dimness.scale.step},
                       energy_.scale};
        page_.rounding = {
            .position = position_.relative_error, .log_intensity = dimness.error, .energy = energy_.error};
        weigh_lines(dimness);
    }

    /// Finds each line's bin of the digest, and its strength over the bin's scale. No bins means no digest.
    void weigh_lines(const Coded &dimness)
    {
        slots_ = std::ranges::max(columns_.slots) + 1;
        bin_of_.resize(sorted_.size());
        weights_.resize(sorted_.size());
        std::size_t bins = 0;
        for (std::size_t at = 0; at < sorted_.size(); at++) {
            const double energy = energy_.scale.step * energy_.codes[at], dim = dimness.scale.step * dimness.codes[at];
            const auto bin = static_cast<std::int64_t>(energy * (1 / digest_bin));
            bins = std::max(bins, (bin + 1) * slots_);
            if (bins > most_layers * layer_lines || dim > 900) return; // past a double
            const double within = energy - static_cast<double>(bin) * digest_bin;
            bin_of_[at] = static_cast<std::uint32_t>(bin * slots_ + columns_.slots[at]);
            weights_[at] = dimness.codes[at] >= 0 ? std::exp2(weighing_slope * within - dim) : 0;
        }
        bins_ = bins;
    }

    /// Bounds one kind of width, and adds it to the digest.
    void survey(const Coded &hwhm, const Coded &exponent, bool is_self, EncodedPage::Gas &gas) const
    {
        static_assert(first_anchor == anchor_step && weighing_anchor == 2);
        const auto power_of = [&](std::int32_t code) { return static_cast<float>(exponent.scale.at(code)); };
        OfCode factor_of(
            [&](std::int32_t code) { return std::exp2(-static_cast<float>(anchor_step) * power_of(code)); });
        std::vector<float> widths(sorted_.size()), factors(sorted_.size());
        std::vector<Bin> bins(bins_);
        for (std::size_t at = 0; at < sorted_.size(); at++) {
            const auto at_296 = static_cast<float>(hwhm.scale.at(hwhm.codes[at]));
            factors[at] = factor_of(exponent.codes[at]);
            widths[at] = at_296 / factors[at];
            if (bins.empty()) continue;
            Bin &bin = bins[bin_of_[at]];
            const double wing = weights_[at] * at_296 * factors[at];
            bin = {bin.wing + wing, bin.energy + wing * energy_.scale.at(energy_.codes[at]),
                   bin.exponent + wing * exponent.scale.at(exponent.codes[at]),
                   bin.position + wing * position_.codes[at]};
        }
        for (Interval &bound : is_self ? gas.index.bounds.self : gas.index.bounds.air) {
            std::tie(bound.least, bound.greatest) = range_of<float>(widths);
#pragma omp simd
            for (std::size_t at = 0; at < sorted_.size(); at++) widths[at] *= factors[at];
        }
        const auto [least, greatest] = range_of<std::int32_t>(exponent.codes);
        gas.index.bounds.exponent.take({power_of(least), power_of(greatest)});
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

    void encode_widths(const Coded &air, const Coded &self, const Coded &air_power, const Coded &self_power,
                       const Coded &shift)
    {
        const std::size_t count = sorted_.size();
        EncodedPage::Gas &gas = page_.gases.emplace_back();
        gas.index = {0, 0, 0, 0, air.scale, self.scale, air_power.scale, self_power.scale, shift.scale, {}};
        gas.words = in_place([&](std::size_t at) {
            return std::array{joined_codes(air.codes[at], self.codes[at], 16),
                              joined_codes(air_power.codes[at], self_power.codes[at], 16),
                              joined_codes(columns_.slots[at], shift.codes[at], 8)};
        });
        const auto [least, greatest] = range_of<std::int32_t>(shift.codes);
        gas.index.bounds.shift = {static_cast<float>(shift.scale.at(least)),
                                  static_cast<float>(shift.scale.at(greatest))};
        survey(air, air_power, false, gas);
        survey(self, self_power, true, gas);
        if (gas.digest.size() > count / lines_per_digest_entry) gas.digest.clear();
        gas.index.checksum = checksum_of(std::as_bytes(std::span(gas.words)));
        gas.index.digest_checksum = checksum_of(std::as_bytes(std::span(gas.digest)));
        gas.index.digest_count = static_cast<std::int32_t>(gas.digest.size());
        Interval hwhm;
        for (const auto &kind : {gas.index.bounds.air, gas.index.bounds.self})
            for (const Interval &bound : kind) hwhm.take(bound);
        page_.rounding = worse_of(page_.rounding, {.shift = shift.error / sorted_.front().first,
                                                   .hwhm = std::max(air.relative_error, self.relative_error),
                                                   .exponent = std::max(air_power.error, self_power.error),
                                                   .relative_shift = shift.error > 0 ? shift.error / hwhm.least : 0});
    }

    void encode_quanta()
    {
        std::vector<Quanta> quanta(sorted_.size());
        for (std::size_t at = 0; at < sorted_.size(); at++) quanta[places_[at]] = lines_.quanta[sorted_[at].second];
        uLongf bytes = compressBound(quanta.size() * sizeof(Quanta));
        page_.quanta.resize(bytes);
        if (compress2(reinterpret_cast<Bytef *>(page_.quanta.data()), &bytes,
                      reinterpret_cast<const Bytef *>(quanta.data()), quanta.size() * sizeof(Quanta),
                      Z_BEST_SPEED) != Z_OK)
            throw std::bad_alloc();
        page_.quanta.resize(bytes);
    }

    const LineRows &lines_;
    std::span<const PlacedRow> sorted_; ///< each vector below is in this order
    std::size_t layers_;
    PageColumns columns_;
    std::vector<std::uint32_t> places_;
    std::vector<double> values_;
    Coded position_, energy_;
    std::size_t slots_ = 0, bins_ = 0;
    std::vector<std::uint32_t> bin_of_;
    std::vector<double> weights_;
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
        const std::int32_t dimness = words[count + at];
        const WidthCodes codes(width_words, count, at);
        row.set_split(position_field, page.position.at(words[at]));
        row.set_split(log_intensity_field, dimness < 0 ? no_intensity : page.log_intensity.at(dimness));
        row.set_split(energy_field, page.energy.at(words[2 * count + at]));
        row.set_split(shift_field, widths.shift.at(codes.shift));
        row.fields[air_hwhm_field] = static_cast<float>(widths.air_hwhm.at(codes.air_hwhm));
        row.fields[self_hwhm_field] = static_cast<float>(widths.self_hwhm.at(codes.self_hwhm));
        row.fields[air_exponent_field] = static_cast<float>(widths.air_exponent.at(codes.air_exponent));
        row.fields[self_exponent_field] = static_cast<float>(widths.self_exponent.at(codes.self_exponent));
        row.species = codes.species(species);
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
