// What a request says of each kind of reduction.
#include "request/reduction_settings.hpp"

#include "image/reduction/agreement.hpp"
#include "image/reduction/deconvolve.hpp"
#include "image/reduction/detect.hpp"
#include "image/reduction/filter.hpp"
#include "image/reduction/stack.hpp"
#include "request/kernel_settings.hpp"

namespace trifid::reduction {
namespace {

/// One value stands for the first two axes.
std::vector<std::int64_t> read_widths(Settings &settings, std::string_view name, std::size_t most_axes,
                                      std::int64_t usual)
{
    std::vector<std::int64_t> widths;
    for (const std::string &word : settings.words(name)) widths.push_back(settings.counting_in(name, word));
    if (widths.size() > most_axes) settings.refuse(name, text("has too many numbers; give at most ", most_axes));
    if (widths.size() < 2) widths.assign(2, widths.empty() ? usual : widths[0]);
    widths.resize(most_axes, 1);
    return widths;
}

int read_count(Settings &settings, std::string_view name, int least, int usual)
{
    const int count = settings.whole(name).value_or(usual);
    if (count < least) settings.refuse(name, text("cannot be ", count, "; give a number from ", least, " up"));
    return count;
}

/// One value stands for both.
std::array<double, 2> read_positive_pair(Settings &settings, std::string_view name, double usual)
{
    const std::vector<double> values = settings.numbers(name, units::one);
    if (values.size() > 2 || !std::ranges::all_of(values, [](double value) { return value > 0 && value < 1e30; }))
        settings.refuse(name, "takes one positive number, or two");
    return values.empty() ? std::array{usual, usual} : std::array{values[0], values.back()};
}

std::optional<Grid> read_grid(Settings &settings)
{
    if (const std::optional<std::string> header = settings.word("to-header")) {
        const Cards cards = cards_in(*header);
        const double width = card_number(cards, "NAXIS1", 0), height = card_number(cards, "NAXIS2", 0);
        if (!(width >= 1 && height >= 1 && width < 0x1p31 && height < 0x1p31))
            settings.refuse("to", "states no size; give it NAXIS1 and NAXIS2");
        return Grid{cards, static_cast<std::int64_t>(width), static_cast<std::int64_t>(height), "the reference"};
    }
    const std::optional<std::string> path = settings.word("to");
    if (!path) return std::nullopt;
    const FitsImage first(*path, settings.word("to-hdu").value_or(""));
    const InputFile file(first);
    const std::unique_ptr<FitsImage> image = file.open(file.groups()[0].science);
    const Size3 size = size_of(image->shape());
    return Grid{image->header().cards, size[0], size[1], image->label()};
}

WarpOptions read_warp(Settings &settings, std::optional<Grid> grid, bool is_for_stack)
{
    constexpr double least_for_stack = 0.2; // four frames that meet in a pixel each have about a quarter of it
    WarpOptions options;
    options.to = std::move(grid);
    if (options.to) {
        options.expands = settings.flag("expand");
    } else {
        if (!settings.has("rotate") && !settings.has("scale"))
            settings.refuse("to", text("is required; name the image whose grid to take, or give ",
                                       settings.spelled("rotate"), " or ", settings.spelled("scale")));
        options.degrees = settings.number("rotate", units::degree).value_or(0);
        options.scale = read_positive_pair(settings, "scale", 1);
    }
    options.keeps_flux = settings.choice<bool>("conserve", {{"flux", true}, {"brightness", false}});
    options.sums_errors =
        settings.choice<bool>("errors", {{"pixel", false}, {"aperture", true}}).value_or(is_for_stack);
    options.least_coverage = settings.number("coveredfrac").value_or(is_for_stack ? least_for_stack : 0);
    if (options.least_coverage < 0 || options.least_coverage > 1)
        settings.refuse("coveredfrac", "is a share of a pixel; give 0 to 1");
    return options;
}

void read_clipping(Settings &settings, StackOptions &options)
{
    options.method = settings
                         .choice<int>("like", {{"astropy", Constants::STACK_LIKE_ASTROPY},
                                               {"gnuastro", Constants::STACK_LIKE_GNUASTRO}})
                         .value_or(Constants::STACK_BY_MAD);
    options.sigmas = read_positive_pair(settings, "sigma", options.method == Constants::STACK_BY_MAD ? 4 : 3);
    if (options.method == Constants::STACK_LIKE_ASTROPY) options.rounds = read_count(settings, "rounds", 1, 5);
    if (options.method != Constants::STACK_LIKE_GNUASTRO) return;
    constexpr int most_rounds = 50; // Gnuastro's, for a tolerance
    const double rounds = settings.positive("rounds").value_or(0.2);
    options.tolerance = rounds < 1 ? rounds : 0;
    options.rounds = rounds < 1 ? most_rounds : read_count(settings, "rounds", 1, 1);
}

std::vector<double> read_for_each(Settings &settings, std::string_view name, std::size_t frames, double usual)
{
    if (!settings.has(name)) return std::vector(frames, usual);
    std::vector<double> values = settings.numbers(name, units::one);
    if (values.size() != frames)
        settings.refuse(name, text("has ", values.size(), " values for ", frames, " frames; give one for each"));
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
        settings.refuse(name, "has a value that is not finite; give numbers");
    return values;
}

Task read_stack(Settings &settings, std::vector<InputImage> frames, Warnings &warnings)
{
    StackOptions options;
    options.method = settings
                         .choice<int>("method", {{"clipped", Constants::STACK_BY_MAD},
                                                 {"mean", Constants::STACK_MEAN},
                                                 {"median", Constants::STACK_MEDIAN}})
                         .value_or(Constants::STACK_BY_MAD);
    if (options.method == Constants::STACK_BY_MAD) read_clipping(settings, options);
    const std::vector<Settings::Value> weights = settings.peek("weights");
    options.weighs_by_errors = weights.size() == 1 && lower_case(weights[0].words) == "errors";
    if (options.weighs_by_errors) settings.take("weights");
    options.weights = options.weighs_by_errors ? std::vector(frames.size(), 1.0)
                                               : read_for_each(settings, "weights", frames.size(), 1);
    if (std::ranges::min(options.weights) < 0 || std::ranges::max(options.weights) == 0)
        settings.refuse("weights", "cannot be negative, or all 0; give positive ones");
    if (options.method == Constants::STACK_MEDIAN && !weights.empty())
        settings.refuse("weights", "would change nothing in a median; leave it out");
    options.scales = read_for_each(settings, "scales", frames.size(), 1);
    options.offsets = read_for_each(settings, "offsets", frames.size(), 0);
    if (std::optional<Grid> grid = read_grid(settings)) options.warp = read_warp(settings, std::move(grid), true);
    Agreement agreement = {options.warp.has_value(), false, false, settings.spelled("to"), settings.spelled("ignore")};
    for (const std::string &word : settings.words("ignore"))
        agreement.*settings.choice_in<bool Agreement::*>(
                       "ignore", word, {{"wcs", &Agreement::ignores_wcs}, {"unit", &Agreement::ignores_unit}}) = true;
    check_alike(frames, agreement, warnings);
    return stack_task(std::move(frames), options, warnings);
}

SkyOptions read_mesh(Settings &settings)
{
    SkyOptions options;
    const std::vector<std::int64_t> box = read_widths(settings, "box", 2, options.box[0]);
    options.box = {box[0], box[1]};
    options.filter = read_count(settings, "mesh-filter", 1, options.filter);
    if (options.filter % 2 == 0) settings.refuse("mesh-filter", "is even; give an odd number of boxes");
    return options;
}

FilterOptions read_filter(Settings &settings)
{
    const std::vector<std::int64_t> window = read_widths(settings, "window", 3, 3);
    return {settings
                .choice<int>("method", {{"median", Constants::FILTER_MEDIAN},
                                        {"minimum", Constants::FILTER_MINIMUM},
                                        {"min", Constants::FILTER_MINIMUM},
                                        {"maximum", Constants::FILTER_MAXIMUM},
                                        {"max", Constants::FILTER_MAXIMUM}})
                .value_or(Constants::FILTER_MEDIAN),
            {window[0], window[1], window[2]},
            !settings.flag("fill-blanks")};
}

/// Whether the setting is that word, in which case it is taken.
bool is_word(Settings &settings, std::string_view name, std::string_view word)
{
    const std::vector<Settings::Value> given = settings.peek(name);
    return given.size() == 1 && !given[0].numbers && lower_case(given[0].words) == word && settings.flag(name);
}

DetectOptions read_detect(Settings &settings)
{
    DetectOptions options;
    if (!settings.has("kernel")) settings.add("kernel", {"gaussian:2"});
    if (!is_word(settings, "kernel", "none")) options.kernel = read_kernel(settings);
    options.threshold = settings.number("threshold").value_or(options.threshold);
    options.sky = settings.number("sky");
    options.trusts_errors = is_word(settings, "noise", "errors");
    if (!options.trusts_errors) options.noise = settings.positive("noise");
    if (!options.sky || (!options.noise && !options.trusts_errors)) options.mesh = read_mesh(settings);
    options.erosions = read_count(settings, "erode", 0, 0);
    options.dilations = read_count(settings, "dilate", 0, 0);
    if (settings.has("connectivity")) options.connectivity = read_count(settings, "connectivity", 1, 1);
    options.least_area = read_count(settings, "min-area", 1, 1);
    return options;
}

DeconvolveOptions read_deconvolve(Settings &settings)
{
    if (!settings.has("kernel"))
        settings.refuse("kernel", "is required; name the PSF's file, or a profile such as gaussian:4");
    DeconvolveOptions options;
    options.kernel = read_kernel(settings);
    options.rounds = read_count(settings, "rounds", 1, options.rounds);
    if (is_word(settings, "background", "sky"))
        options.mesh = read_mesh(settings);
    else
        options.background = settings.number("background").value_or(0);
    if (options.background < 0)
        settings.refuse("background", "is negative; give the sky's level, which the image still holds");
    options.keeps_blanks = !settings.flag("fill-blanks");
    return options;
}

} // namespace

Task read_task(std::string_view name, Settings &settings, std::vector<InputImage> images, Warnings &warnings)
{
    if (name == "stack") return read_stack(settings, std::move(images), warnings);
    if (settings.has("beam")) settings.refuse("beam", "is for a convolution; give a kernel");
    InputImage &image = images[0];
    if (name == "warp") return warp_task(std::move(image), read_warp(settings, read_grid(settings), false), warnings);
    if (name == "sky") return sky_task(std::move(image), read_mesh(settings), settings.flag("subtract"));
    if (name == "filter") return filter_task(std::move(image), read_filter(settings));
    if (name == "detect") return detect_task(std::move(image), read_detect(settings), warnings);
    require(name == "deconvolve",
            text("there is no reduction '", printable(name), "'; use stack, warp, sky, filter, detect or deconvolve"));
    return deconvolve_task(std::move(image), read_deconvolve(settings), warnings);
}

std::string output_suffix(std::string_view name, const Settings &settings)
{
    return name == "sky"      ? (settings.has("subtract") ? "_subtracted.fits" : "_sky.fits")
           : name == "detect" ? "_labels.fits"
                              : text("_", name, name.ends_with('e') ? "d.fits" : "ed.fits");
}

} // namespace trifid::reduction
