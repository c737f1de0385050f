// Where a model is sampled: the points of its result, and the finer ones that a slit smooths onto them.
#include "spectrum/transfer/sampling.hpp"

#include "lines/line.hpp"
#include "runtime/kernel_types.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::int64_t slit_nodes = Float64::SLIT_NODES;
constexpr double least_thinning = 4, most_thinning = 256;
constexpr double sampling_error = 200;      // of a Lorentzian, over its peak, times (step / half-width)^-8
constexpr double saturation_factor = 2.5;   // how much sharper than its core a saturated line's edge is
constexpr double forgiving_slit = 200;      // half-widths, from which a slit averages those edges away
constexpr double forgiving_smooth_slit = 8; // the same with no corners, when only their aliasing is left
constexpr double smooth_step = 0.01;        // cm-1, which always serves where there are no lines
constexpr double smooth_distance = 16;      // steps, from which a line's wing is smooth enough

[[noreturn]] void refuse_reach()
{
    throw Error(TRIFID_ERROR_ARGUMENT,
                "the slit reaches past zero wavenumber or wavelength; narrow it, or move the range");
}

void require_room(const char *what, double points, double most_points)
{
    if (!(points <= most_points))
        throw Error(TRIFID_ERROR_MEMORY,
                    text(what, " takes ", number_text(points, 3), " points, and there is memory for ",
                         number_text(most_points, 3), "; narrow the range"));
}

/// How many fine samples the points that start at samples 0 to `last` of the filtered ones need.
std::int64_t fine_count(const SlitFilter &filter, std::int64_t last)
{
    const std::int64_t kept = last + slit_nodes - 1 + std::ssize(filter.taps);
    return filter.thinning > 1 ? (kept + slit_nodes - 1) * filter.thinning : kept;
}

} // namespace

Sampling Sampling::part(std::int64_t first, std::int64_t count) const
{
    Sampling made = {axis, step, fine, is_reversed, is_averaged, filter};
    if (!filter) {
        made.fine = fine.part(is_reversed ? fine.count - first - count : first, count);
        return made;
    }
    made.starts.assign(starts.begin() + first, starts.begin() + first + count);
    made.fractions.assign(fractions.begin() + first, fractions.begin() + first + count);
    const auto [least, last] = std::ranges::minmax(made.starts);
    for (int &start : made.starts) start -= least;
    made.fine = fine.part(std::int64_t{least} * filter->thinning, fine_count(*filter, last - least));
    return made;
}

std::pair<double, double> Sampler::wavenumber_range(const Calibration &calibration) const
{
    const std::vector<double> &points = options_.points;
    return std::minmax(
        {wavenumber_of(calibration.place(points.empty() ? options_.engine.low : points.front()), options_.axis),
         wavenumber_of(calibration.place(points.empty() ? options_.engine.high : points.back()), options_.axis)});
}

/// Zero for an axis that has none.
double Sampler::choose_step(const Need &need, Warnings &warnings) const
{
    const SpectrumOptions &given = options_.engine;
    if (need.step > 0) return need.step;
    const bool is_chosen = given.step == 0 && options_.resolving_power == 0;
    if (!options_.points.empty() || (!is_chosen && (need.engine_warns || given.sampling == TRIFID_SAMPLING_AVERAGE)))
        return given.step;
    const auto [low, high] = wavenumber_range(need.calibration);
    if (!is_chosen && options_.slit.shape != TRIFID_SLIT_NONE) return given.step;
    double hwhm = need.narrowest(low, high, false) * axis_slope(high, options_.axis);
    if (options_.slit.shape != TRIFID_SLIT_NONE) {
        const Slit slit(options_.slit, options_.axis);
        const auto on_axis = [&](double at) {
            return slit.width() / 2 / slit.slope(at) * axis_slope(at, options_.axis);
        };
        hwhm = std::max(std::isinf(hwhm) ? 0 : hwhm, std::min(on_axis(low), on_axis(high)));
    }
    if (is_chosen) return default_step(given, hwhm);
    const double step = given.step > 0 ? given.step : axis_value(high, options_.axis) / options_.resolving_power;
    if (step > coarsest_step * hwhm && given.high > given.low)
        warnings.add(text("a step of ", number_text(step, 6), " ", unit_of(options_.axis),
                          " is too coarse for lines with a half-width of ", number_text(hwhm, 2),
                          ": each value is right, but peaks and areas are not. Use a step of ", resolving_step(hwhm),
                          ", average sampling, or a slit"));
    return given.step;
}

/// Average sampling is a slit with a flat top, except where the line sums can do it themselves.
std::optional<Slit> Sampler::slit_for(double step, const Need &need) const
{
    if (SlitOptions slit = options_.slit; slit.shape != TRIFID_SLIT_NONE) {
        if (const double width = need.calibration.slit_width; width > 0)
            slit.top *= width / std::exchange(slit.width, width);
        return Slit(slit, options_.axis);
    }
    const bool is_even = options_.axis == TRIFID_AXIS_CM1 && step > 0;
    if (options_.engine.sampling == TRIFID_SAMPLING_POINT ||
        (is_even && options_.is_linear() && !need.has_slopes && options_.sums_can_average()))
        return std::nullopt;
    const bool is_in_um = options_.axis == TRIFID_AXIS_UM || options_.axis == TRIFID_AXIS_UM_AIR;
    const double width = step == 0 ? options_.resolving_power : is_in_um ? 1e3 * step : step;
    const trifid_slit_unit unit = is_even ? TRIFID_SLIT_CM1 : step > 0 ? TRIFID_SLIT_NM : TRIFID_SLIT_RESOLVING_POWER;
    return Slit({TRIFID_SLIT_TRAPEZOIDAL, unit, width, width}, options_.axis);
}

/// Its fine step is one of a few values in each octave, so that a fit seldom changes it.
std::shared_ptr<const SlitFilter> Sampler::filter_for(const Slit &slit, const Need &need) const
{
    const auto [low, high] = wavenumber_range(need.calibration);
    // A step's mean may reach below zero, as the line sums' own do.
    const bool may_pass_zero = options_.slit.shape == TRIFID_SLIT_NONE && slit.is_in_wavenumber();
    if (!(low > 0 || may_pass_zero)) refuse_reach();
    const double least = may_pass_zero ? std::max(low, slit.width()) : low;
    const double coarsest =
        std::min(std::max(slit.width() / 8, smooth_step * slit.slope(high)), least * slit.slope(least) / 200);
    const double margin = slit.reach() + smooth_distance * coarsest, end = slit.coordinate(high) + margin;
    if (end >= 0 && options_.slit.unit == TRIFID_SLIT_NM) refuse_reach();
    const double from = slit.wavenumber(slit.coordinate(low) - margin), to = slit.wavenumber(end);
    if (!((from > 0 || may_pass_zero) && to <= 2 * highest_wavenumber)) refuse_reach();
    const double hwhm = need.narrowest(from, to, true) * slit.slope(to);
    // A linear quantity's error is bounded beside each value, and a Gaussian's flanks are then the hardest part.
    const bool is_sharp =
        options_.is_linear() || slit.width() < (slit.has_corners() ? forgiving_slit : forgiving_smooth_slit) * hwhm;
    const double samples =
        std::pow(sampling_error / options_.engine.tolerance, 1.0 / slit_nodes) * (is_sharp ? saturation_factor : 1);
    const double step = std::exp2(std::floor(4 * std::log2(std::min(hwhm / samples, coarsest))) / 4);
    require_room("resolving the lines under the slit",
                 (slit.coordinate(high) - slit.coordinate(low) + 2 * slit.reach()) / step, need.most_points);
    const double most = std::min(std::min(slit.smooth_step(options_.engine.tolerance), coarsest) / step, most_thinning);
    const int thinning = most < least_thinning ? 1 : 2 * static_cast<int>(most / 2);
    if (last_ && last_->filter && last_->filter->fine_step == step && last_->filter->thinning == thinning &&
        need.calibration.slit_width == last_calibration_.slit_width)
        return last_->filter;
    Slit::Taps taps = slit.taps(thinning * step);
    return std::make_shared<SlitFilter>(
        SlitFilter{step, thinning, taps.first, std::move(taps.weights), slit.has_negative_lobes()});
}

std::vector<double> Sampler::make_axis(double step, const Need &need, Warnings &warnings) const
{
    if (!options_.points.empty()) {
        require_room("the axis", static_cast<double>(options_.points.size()), need.most_points);
        return options_.points;
    }
    const SpectrumOptions &given = options_.engine;
    std::vector<double> axis;
    if (step > 0) {
        const Grid grid = make_grid(given, step, need.most_points, warnings, unit_of(options_.axis));
        axis.resize(static_cast<std::size_t>(grid.count));
        for (std::size_t at = 0; at < axis.size(); at++) axis[at] = grid.at(static_cast<std::int64_t>(at));
        return axis;
    }
    const double points = std::floor(std::log(given.high / given.low) * options_.resolving_power + 1e-6) + 1;
    require_room("this resolving power", points, need.most_points);
    axis.resize(static_cast<std::size_t>(points));
    for (std::size_t at = 0; at < axis.size(); at++)
        axis[at] = given.low * std::exp(static_cast<double>(at) / options_.resolving_power);
    return axis;
}

void Sampler::sample_directly(Sampling &made, const Calibration &calibration) const
{
    const std::vector<double> &axis = *made.axis;
    made.is_averaged = options_.engine.sampling == TRIFID_SAMPLING_AVERAGE;
    if (options_.axis == TRIFID_AXIS_CM1 && made.step > 0) {
        made.fine = {calibration.place(axis.front()), made.step, std::ssize(axis)};
        return;
    }
    std::vector<double> wavenumbers(axis.size());
    std::ranges::transform(axis, wavenumbers.begin(),
                           [&](double value) { return wavenumber_of(calibration.place(value), options_.axis); });
    made.is_reversed = wavenumbers.front() > wavenumbers.back();
    if (made.is_reversed) std::ranges::reverse(wavenumbers);
    made.fine = Grid::of(std::move(wavenumbers));
}

/// The samples are at whole multiples of their step, so a value does not depend on the range.
void Sampler::sample_finely(Sampling &made, const Slit &slit, const Need &need) const
{
    const SlitFilter &filter = *made.filter;
    const auto place_of = [&](double value) {
        return slit.coordinate(wavenumber_of(need.calibration.place(value), options_.axis)) /
               (filter.thinning * filter.fine_step);
    };
    const double first = std::floor(std::min(place_of(made.axis->front()), place_of(made.axis->back())));
    for (const double value : *made.axis) {
        const double place = std::max(place_of(value) - first, 0.0);
        made.starts.push_back(static_cast<int>(place));
        made.fractions.push_back(place - std::floor(place));
    }
    const std::int64_t before = slit_nodes / 2 - 1 - filter.first_tap + (filter.thinning > 1 ? slit_nodes / 2 : 0);
    made.fine = {(first - static_cast<double>(before)) * filter.thinning * filter.fine_step, filter.fine_step,
                 fine_count(filter, std::ranges::max(made.starts))};
    if (slit.is_in_wavenumber()) return;
    std::vector<double> wavenumbers(static_cast<std::size_t>(made.fine.count));
    for (std::size_t at = 0; at < wavenumbers.size(); at++)
        wavenumbers[at] = slit.wavenumber(made.fine.at(static_cast<std::int64_t>(at)));
    made.fine = Grid::of(std::move(wavenumbers));
}

std::shared_ptr<const Sampling> Sampler::sample(const Need &need, Warnings &warnings)
{
    const double step = choose_step(need, warnings);
    const std::optional<Slit> slit = slit_for(step, need);
    const std::shared_ptr<const SlitFilter> filter = slit ? filter_for(*slit, need) : nullptr;
    if (last_ && step == last_->step && filter == last_->filter && need.calibration == last_calibration_) {
        require_room("the spectrum", static_cast<double>(std::max(std::ssize(*last_->axis), last_->fine.count)),
                     need.most_points);
        if (step > 0)
            make_grid(options_.engine, step, need.most_points, warnings, unit_of(options_.axis)); // for its warnings
        return last_;
    }
    Sampling made = {last_ && step == last_->step
                         ? last_->axis
                         : std::make_shared<const std::vector<double>>(make_axis(step, need, warnings)),
                     step};
    made.filter = filter;
    if (slit)
        sample_finely(made, *slit, need);
    else
        sample_directly(made, need.calibration);
    last_calibration_ = need.calibration;
    return last_ = std::make_shared<const Sampling>(std::move(made));
}

} // namespace trifid
