// What a request says is measured: the quantity, its axis, the slit, and how closely it is computed.
#include "request/instrument.hpp"

#include <filesystem>

#include "io/unicode.hpp"
#include "request/measured_spectra.hpp"

namespace trifid {
namespace {

constexpr double most_listed_points = 1e8;

/// A bare one is in the axis's unit.
std::pair<double, trifid_slit_unit> slit_width(const Settings &settings, const std::string &word,
                                               std::optional<trifid_axis> axis)
{
    if (lower_case(word).starts_with("r="))
        return {settings.number_in("slit", word.substr(2)), TRIFID_SLIT_RESOLVING_POWER};
    Measures width = settings.measure_in("slit", word);
    if (!width.unit && !axis)
        settings.refuse("slit", text("has a width of ", shown(word),
                                     ", which may be in the table's unit or the axis's; write its unit"));
    if (!width.unit) width.unit = axis_unit(*axis);
    if (width.unit->dimension == Dimension::length)
        return {settings.converted("slit", width, units::nanometre)[0], TRIFID_SLIT_NM};
    return {settings.converted("slit", width, units::per_centimetre)[0], TRIFID_SLIT_CM1};
}

/// There is no axis if a table's places have been converted to one that was not asked for.
SlitOptions read_slit(Settings &settings, std::optional<trifid_axis> axis, Warnings &warnings)
{
    const std::vector<Settings::Value> given = settings.peek("slit");
    if (given.empty()) return {};
    if (given[0].numbers || !is_slit_shape(given[0].words))
        return read_measured_slit(settings, axis == TRIFID_AXIS_CM1, warnings);
    const std::vector<std::string> parts = split_at(settings.word("slit").value_or(""), ':');
    SlitOptions slit = {settings.choice_in<trifid_slit_shape>("slit", parts[0],
                                                              {{"gaussian", TRIFID_SLIT_GAUSSIAN},
                                                               {"triangular", TRIFID_SLIT_TRIANGULAR},
                                                               {"trapezoidal", TRIFID_SLIT_TRAPEZOIDAL},
                                                               {"sinc", TRIFID_SLIT_SINC},
                                                               {"lorentzian", TRIFID_SLIT_LORENTZIAN},
                                                               {"voigt", TRIFID_SLIT_VOIGT}})};
    const bool is_voigt = slit.shape == TRIFID_SLIT_VOIGT, has_top = is_voigt || slit.shape == TRIFID_SLIT_TRAPEZOIDAL;
    if (parts.size() != (has_top ? 3 : 2))
        settings.refuse("slit", text("cannot be '", shown(given[0].words), "'; write ", parts[0],
                                     is_voigt  ? ":GAUSSIAN_FWHM:LORENTZIAN_FWHM"
                                     : has_top ? ":FWHM:TOP"
                                               : ":FWHM"));
    std::tie(slit.width, slit.unit) = slit_width(settings, parts[1], axis);
    const auto [top, top_unit] = slit_width(settings, parts.back(), axis);
    if (top_unit != slit.unit && top != 0)
        settings.refuse("slit", "has its two widths in different units; write the same one on each");
    slit.top = has_top ? top : 0;
    return slit;
}

/// On a wavelength axis, a step in cm-1 gives the wavelengths of evenly spaced wavenumbers.
void read_step(Settings &settings, ModelOptions &options)
{
    const std::optional<std::string> word = settings.word("step");
    if (!word) return;
    const Measures given = settings.measure_in("step", *word);
    const bool is_length = given.unit.value_or(axis_unit(options.axis)).dimension == Dimension::length;
    if (is_length && options.axis == TRIFID_AXIS_CM1)
        settings.refuse("step", text("cannot be '", shown(*word), "' on an axis in cm-1; give ",
                                     settings.spelled("axis"), " as nm or um"));
    const double step =
        settings.converted("step", given, is_length ? axis_unit(options.axis) : units::per_centimetre)[0];
    if (step <= 0)
        settings.refuse("step", text("is ", shown(*word), "; give a positive one, or leave it out to have one chosen"));
    if (is_length || options.axis == TRIFID_AXIS_CM1) {
        options.engine.step = step;
        return;
    }
    const double low = wavenumber_of(std::exchange(options.engine.high, 0), options.axis);
    const double steps = std::round((wavenumber_of(std::exchange(options.engine.low, 0), options.axis) - low) / step);
    if (steps > most_listed_points || options.engine.sampling != TRIFID_SAMPLING_POINT)
        settings.refuse(
            "step",
            "is in cm-1 and the axis is not, which suits neither averages nor so many points; give it in nm or um");
    for (auto k = static_cast<std::int64_t>(steps); k >= 0; k--)
        options.points.push_back(axis_value(low + static_cast<double>(k) * step, options.axis));
}

std::optional<trifid_quantity> read_quantity(Settings &settings)
{
    return settings.choice<trifid_quantity>("quantity",
                                            {{"absorption-coefficient", TRIFID_QUANTITY_ABSORPTION_COEFFICIENT},
                                             {"k", TRIFID_QUANTITY_ABSORPTION_COEFFICIENT},
                                             {"cross-section", TRIFID_QUANTITY_CROSS_SECTION},
                                             {"optical-depth", TRIFID_QUANTITY_OPTICAL_DEPTH},
                                             {"absorbance", TRIFID_QUANTITY_ABSORBANCE},
                                             {"transmittance", TRIFID_QUANTITY_TRANSMITTANCE},
                                             {"emissivity", TRIFID_QUANTITY_EMISSIVITY},
                                             {"radiance", TRIFID_QUANTITY_RADIANCE},
                                             {"transit-depth", TRIFID_QUANTITY_TRANSIT_DEPTH}});
}

using Stretches = std::vector<std::pair<double, double>>;

/// Each is LO:HI, or two numbers of an array.
Stretches read_stretches(Settings &settings, std::string_view name, trifid_axis axis)
{
    Stretches stretches;
    for (const Settings::Value &value : settings.take(name)) {
        std::vector<double> ends =
            value.numbers ? on_axis(settings, name, settings.measures_in(name, value)[0], axis) : std::vector<double>();
        for (const std::string &word : split_words(value.numbers ? "" : value.words, ",")) {
            const std::vector<std::string> sides = split_at(word, ':');
            if (sides.size() != 2) settings.refuse(name, text("cannot be '", shown(word), "'; write LO:HI"));
            const Measures low = settings.measure_in(name, sides[0]), high = settings.measure_in(name, sides[1]);
            for (const Measures &end : {low, high})
                ends.push_back(on_axis(settings, name,
                                       {end.numbers,
                                        end.unit   ? end.unit
                                        : low.unit ? low.unit
                                                   : high.unit,
                                        end.words},
                                       axis)[0]);
        }
        if (ends.size() % 2 != 0) settings.refuse(name, "needs both ends of each stretch; give pairs");
        for (std::size_t k = 0; k < ends.size(); k += 2) stretches.emplace_back(std::minmax(ends[k], ends[k + 1]));
    }
    std::ranges::sort(stretches);
    return stretches;
}

void keep_range(const Settings &settings, Curve &curve, std::pair<double, double> range)
{
    curve.keep([&](double place) { return place >= range.first && place <= range.second; });
    if (curve.places.empty())
        refuse_argument(text("none of the points of ", curve.source, " is in the ", settings.spelled("range"), ", ",
                             range.first, " to ", range.second, " ", unit_of(curve.axis),
                             "; widen it, or check its unit"));
}

/// Keeps the data that are in a window and are not excluded. Returns where each window's end.
std::vector<std::size_t> keep_windows(const Settings &settings, Curve &curve, Stretches windows,
                                      const Stretches &excluded)
{
    if (windows.empty() && excluded.empty()) return {curve.places.size()};
    const bool has_windows = !windows.empty();
    if (!has_windows) windows = {{curve.places.front(), curve.places.back()}};
    const auto is_in = [](const Stretches &stretches, double place) {
        return std::ranges::any_of(stretches,
                                   [&](const auto &one) { return place >= one.first && place <= one.second; });
    };
    curve.keep([&](double place) { return is_in(windows, place) && !is_in(excluded, place); });
    std::vector<std::size_t> ends;
    for (const auto &[low, high] : windows) {
        const std::size_t first = ends.empty() ? 0 : ends.back();
        ends.push_back(std::ranges::upper_bound(curve.places, high) - curve.places.begin());
        if (ends.size() > 1 && low <= windows[ends.size() - 2].second)
            settings.refuse("window", "has two that overlap; join them");
        if (ends.back() < first + 2)
            settings.refuse(has_windows ? "window" : "exclude", text("leaves no data from ", low, " to ", high, " ",
                                                                     unit_of(curve.axis), "; check its unit"));
    }
    return ends;
}

/// A scan that has nothing left fails alone.
void add_measurements(Settings &settings, std::vector<Curve> curves, Instrument &instrument)
{
    ModelOptions &options = instrument.options;
    const auto range = read_range(settings, "range", options.axis);
    const Stretches windows = read_stretches(settings, "window", options.axis),
                    excluded = read_stretches(settings, "exclude", options.axis);
    const bool corrects = settings.has("atmosphere") && options.quantity == TRIFID_QUANTITY_TRANSMITTANCE;
    instrument.has_scans = curves.size() > 1 || settings.has("scans");
    options.points = {HUGE_VAL, -HUGE_VAL};
    for (Curve &curve : curves) {
        Measurement &made = instrument.measurements.emplace_back(Measurement{std::move(curve)});
        if (!made.data.failure.empty()) continue;
        try {
            if (range) keep_range(settings, made.data, *range);
            const auto [first, last] = std::pair(made.data.places.front(), made.data.places.back());
            if (corrects) made.whole = made.data;
            made.window_ends = keep_windows(settings, made.data, windows, excluded);
            options.points = {std::min(options.points[0], first), std::max(options.points[1], last)};
        } catch (const Error &error) {
            made.data.failure = error.what();
        }
    }
    if (options.points[0] > options.points[1]) refuse_argument(instrument.measurements[0].data.failure);
}

} // namespace

bool is_slit_shape(const std::string &words)
{
    std::error_code ignored;
    return !std::filesystem::exists(words, ignored) && !std::filesystem::exists(slit_file(words).first, ignored) &&
           words.find_first_of(":./") == words.find(':');
}

SpectrumOptions read_accuracy(Settings &settings)
{
    return {.low = 0,
            .high = 0,
            .step = 0,
            .tolerance = settings.number("tolerance").value_or(1e-3),
            .method = TRIFID_METHOD_AUTO,
            .sampling = settings
                            .choice<trifid_sampling>(
                                "sampling", {{"point", TRIFID_SAMPLING_POINT}, {"average", TRIFID_SAMPLING_AVERAGE}})
                            .value_or(TRIFID_SAMPLING_POINT),
            .wing_cut = settings.positive("wing-cut", units::per_centimetre).value_or(HUGE_VAL),
            .profile = settings
                           .choice<trifid_line_profile>("profile", {{"auto", TRIFID_PROFILE_RICHEST},
                                                                    {"voigt", TRIFID_PROFILE_VOIGT},
                                                                    {"sdv", TRIFID_PROFILE_SPEED_DEPENDENT_VOIGT},
                                                                    {"ht", TRIFID_PROFILE_HARTMANN_TRAN}})
                           .value_or(TRIFID_PROFILE_RICHEST),
            .mixes = settings.flag("mixing")};
}

Instrument read_instrument(Settings &settings, bool for_fit, Warnings &warnings)
{
    const std::optional<trifid_axis> axis = read_axis(settings);
    std::optional<trifid_quantity> quantity = read_quantity(settings);
    if (!quantity && settings.has("atmosphere")) quantity = TRIFID_QUANTITY_TRANSMITTANCE;
    if (!quantity && settings.has("planet-radius")) quantity = TRIFID_QUANTITY_TRANSIT_DEPTH;
    if (for_fit && quantity == TRIFID_QUANTITY_TRANSIT_DEPTH)
        settings.refuse("quantity",
                        "cannot be a transit's depth in a fit; give a spectrum's gradient to a sampler of your own");
    const bool is_listed = for_fit || settings.has("points");
    if (!is_listed && !settings.has("range"))
        settings.refuse("range", text("is required, unless there are ", settings.spelled("points")));
    for (const char *name : {"step", "resolving-power"})
        if (!for_fit && is_listed && settings.has(name))
            settings.refuse("points", text("takes the place of ", settings.spelled(name), "; give one of them"));
    std::vector<Curve> curves = for_fit     ? read_data(settings, axis, quantity, warnings)
                                : is_listed ? std::vector{read_points(settings, "points", axis, warnings)}
                                            : std::vector{Curve{axis.value_or(TRIFID_AXIS_CM1), {}}};
    Curve &curve = *std::ranges::find(curves, "", &Curve::failure);
    ModelOptions options = {for_fit ? curve.quantity : quantity.value_or(TRIFID_QUANTITY_ABSORPTION_COEFFICIENT),
                            curve.axis, read_accuracy(settings)};
    options.engine.method = settings
                                .choice<trifid_method>("method", {{"auto", TRIFID_METHOD_AUTO},
                                                                  {"matrix", TRIFID_METHOD_MATRIX},
                                                                  {"tree", TRIFID_METHOD_TREE},
                                                                  {"direct", TRIFID_METHOD_DIRECT}})
                                .value_or(TRIFID_METHOD_AUTO);
    options.background = settings.number("background", units::kelvin).value_or(0);
    options.slit = read_slit(settings, curve.is_converted ? axis : curve.axis, warnings);
    if (for_fit) {
        Instrument made = {std::move(options)};
        add_measurements(settings, std::move(curves), made);
        return made;
    }
    const auto range = read_range(settings, "range", options.axis);
    if (range && is_listed) {
        keep_range(settings, curve, *range);
    } else if (range) {
        std::tie(options.engine.low, options.engine.high) = *range;
        options.resolving_power = settings.positive("resolving-power").value_or(0);
        read_step(settings, options);
    }
    if (is_listed) options.points = curve.places;
    return {std::move(options)};
}

} // namespace trifid
