// Finds the kernel that turns one PSF into a broader one, and says how well it does.
#include "image/matching.hpp"

#include <complex>
#include <numbers>
#include <numeric>

#include "array/fft.hpp"
#include "array/fits.hpp"
#include "image/convolve/plan.hpp"
#include "image/gaussian.hpp"
#include "image/resample.hpp"
#include "io/table.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

using Complex = std::complex<double>;

/// With unit sum, and centred on the pixel nearest to its core if that is clearly another than the middle one.
Stamp centred_stamp(const Psf &psf)
{
    constexpr double clearly_off = 0.75; // pixels
    View plane = psf.pixels;
    for (std::size_t axis = plane.shape.size(); axis-- > 0;) {
        if (plane.shape[axis] > 1) continue;
        plane.shape.erase(plane.shape.begin() + static_cast<std::ptrdiff_t>(axis));
        plane.strides.erase(plane.strides.begin() + static_cast<std::ptrdiff_t>(axis));
    }
    require(plane.shape.size() == 2, text(psf.label, " is ", shape_text(psf.pixels.shape),
                                          "; a kernel is made from 2-D images, so give one plane"));
    require(element_count(plane.shape) <= most_taps, text(psf.label, " has more than 2^26 pixels; crop it"));
    Stamp stamp = stamp_of(plane);
    const std::span<double> values = stamp.pixels.elements<double>();
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    require(sum > 0 && std::isfinite(sum),
            text(psf.label, " sums to ", sum, "; give an image of a point source, less its sky"));
    normalize(stamp.pixels);
    const auto [x, y] = core_of(stamp.pixels);
    if (std::abs(x - stamp.x) > clearly_off) stamp.x += std::round(x - stamp.x);
    if (std::abs(y - stamp.y) > clearly_off) stamp.y += std::round(y - stamp.y);
    return stamp;
}

/// A stamp on the source's pixels, whose centre may be half way between two.
Stamp on_source_pixels(Stamp stamp, const Psf &psf, const Psf &source, Warnings &warnings)
{
    if (psf.scale.has_value() != source.scale.has_value())
        warnings.add(
            text((psf.scale ? source : psf).label,
                 " states no pixel scale, so it is taken to have the other PSF's; give the scale if it differs"));
    if (!psf.scale || !source.scale || changes_nothing(psf.scale->onto(*source.scale), stamp.pixels.shape()))
        return stamp;
    const Array pixels = resampled_smoothly(stamp, psf.scale->onto(*source.scale));
    normalize(pixels);
    return {pixels, static_cast<double>(pixels.shape()[1] - 1) / 2, static_cast<double>(pixels.shape()[0] - 1) / 2};
}

/// The number of pixels whose noise a PSF gathers.
double noise_area(const Stamp &stamp)
{
    const std::span<const double> values = stamp.pixels.elements<double>();
    return 1 / std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

/// Calls `use` with the index and the two angular frequencies of each cell of a transform.
template <class Use> void for_each_frequency(const Shape &grid, Use use)
{
    const auto frequency = [](std::int64_t at, std::int64_t length) {
        return 2 * std::numbers::pi * static_cast<double>(2 * at > length ? at - length : at) /
               static_cast<double>(length);
    };
    for (std::int64_t y = 0; y < grid[0]; y++)
        for (std::int64_t x = 0; x < grid[1]; x++) use(y * grid[1] + x, frequency(x, grid[1]), frequency(y, grid[0]));
}

/// About its centre.
Array transform_of(const Stamp &stamp, const Shape &grid)
{
    const Array padded(TRIFID_TYPE_FLOAT64, grid);
    std::ranges::fill(padded.elements<double>(), 0);
    const std::int64_t width = stamp.pixels.shape()[1];
    for (std::int64_t y = 0; y < stamp.pixels.shape()[0]; y++)
        std::ranges::copy(stamp.pixels.elements<double>().subspan(y * width, width),
                          &padded.elements<double>()[y * grid[1]]);
    Array spectrum = transformed(padded, TRIFID_FFT_FORWARD, 2, 0);
    for_each_frequency(grid, [&, cells = spectrum.elements<Complex>()](std::int64_t at, double u, double v) {
        cells[at] *= std::polar(1.0, u * stamp.x + v * stamp.y);
    });
    return spectrum;
}

/// The image whose transform has these cells, about the middle of a box of odd sides.
template <class Cell> Array image_of(const Shape &grid, const Shape &box, Cell cell)
{
    const Array spectrum(TRIFID_TYPE_COMPLEX128, grid);
    for_each_frequency(grid, [&, cells = spectrum.elements<Complex>()](std::int64_t at, double u, double v) {
        cells[at] = cell(at, u, v);
    });
    const Array periodic = transformed(spectrum, TRIFID_FFT_INVERSE, 2, 0);
    Array image(TRIFID_TYPE_FLOAT64, box);
    double *pixel = image.elements<double>().data();
    for (std::int64_t y = -(box[0] / 2); y <= box[0] / 2; y++)
        for (std::int64_t x = -(box[1] / 2); x <= box[1] / 2; x++)
            *pixel++ = periodic.elements<Complex>()[(y + grid[0]) % grid[0] * grid[1] + (x + grid[1]) % grid[1]].real();
    return image;
}

/// What a crop has cut off goes to the rim, so that the flux within any smaller radius stays right.
void restore_sum(const Array &kernel)
{
    const std::span<double> taps = kernel.elements<double>();
    const std::int64_t width = kernel.shape()[1], height = kernel.shape()[0];
    const double missing = 1 - std::accumulate(taps.begin(), taps.end(), 0.0);
    const auto rim = static_cast<double>(std::max<std::int64_t>(2 * (width + height) - 4, 1));
    for (std::int64_t y = 0; y < height; y++)
        for (std::int64_t x = 0; x < width; x++)
            if (x == 0 || y == 0 || x == width - 1 || y == height - 1) taps[y * width + x] += missing / rim;
}

double negative_weight_of(const Array &kernel)
{
    const std::span<const double> taps = kernel.elements<double>();
    return std::accumulate(taps.begin(), taps.end(), 0.0,
                           [](double sum, double tap) { return sum - std::min(tap, 0.0); });
}

std::vector<double> growth_of(const Array &image)
{
    const std::int64_t width = image.shape()[1], height = image.shape()[0];
    std::vector<double> flux(std::min(width, height) / 2 + 1);
    const double *pixel = image.elements<double>().data();
    for (std::int64_t y = -(height / 2); y <= height / 2; y++)
        for (std::int64_t x = -(width / 2); x <= width / 2; x++, pixel++)
            if (const auto ring = static_cast<std::size_t>(std::ceil(std::sqrt(x * x + y * y))); ring < flux.size())
                flux[ring] += *pixel;
    std::partial_sum(flux.begin(), flux.end(), flux.begin());
    return flux;
}

void judge(Match &match, const Array &source, const Array &target, Warnings &warnings)
{
    ConvolveOptions options;
    options.blanks = TRIFID_BLANKS_FILL;
    options.precision = TRIFID_TYPE_FLOAT64;
    const Array matched(TRIFID_TYPE_FLOAT64, source.shape());
    ConvolvePlan(open_host(), pose(source.shape(), match.kernel.view(), options, warnings))
        .run(source.view(), nullptr, matched.view(), {});
    const std::span<const double> got = matched.elements<double>();
    match.difference = std::inner_product(got.begin(), got.end(), target.elements<double>().begin(), 0.0, std::plus(),
                                          [](double a, double b) { return std::abs(a - b); });
    match.growth = {growth_of(source), growth_of(target), growth_of(matched)};
    for (std::size_t ring = 0; ring < match.growth.target.size(); ring++)
        match.growth_error =
            std::max(match.growth_error, std::abs(match.growth.matched[ring] / match.growth.target[ring] - 1));
    if (match.negative_weight > 1)
        warnings.add(text("the kernel's negative taps sum to -", number_text(match.negative_weight, 2),
                          ", so it will amplify noise; match both PSFs to a broader one"));
}

} // namespace

Match match_psfs(const Psf &source, const Psf &target, const MatchOptions &options, Warnings &warnings)
{
    constexpr double least_area_ratio = 0.95; // noise alone can make one of two like PSFs seem this much sharper
    const Stamp from = centred_stamp(source), to = on_source_pixels(centred_stamp(target), target, source, warnings);
    require(noise_area(to) >= least_area_ratio * noise_area(from),
            text(target.label, " is sharper than ", source.label, ", with ",
                 number_text(noise_area(to) / noise_area(from), 2),
                 " of its area, and a kernel can only blur; swap the two",
                 source.scale && target.scale ? "" : ", or give the scale of each if their pixels differ"));
    const auto side = [&](std::size_t axis) {
        return std::max(from.pixels.shape()[axis], to.pixels.shape()[axis]) | 1;
    };
    const Shape grid = {side(0), side(1)};
    const std::int64_t widest = std::min(grid[0], grid[1]) / 2 + 1, radius = options.radius.value_or(1);
    require(radius >= 1 && radius <= widest,
            text("the kernel's radius is ", radius, "; for these images give one from 1 to ", widest));
    const double least = options.least_amplitude.value_or(0);
    require(least >= 0 && least < 1,
            text("the least amplitude is ", least, "; give one that is at least 0 and under 1"));

    const Array sharp = transform_of(from, grid), broad = transform_of(to, grid);
    const std::span<const Complex> s = sharp.elements<Complex>(), t = broad.elements<Complex>();
    // Where the source says too little, the kernel tends to the Gaussian that would give the target's area.
    const double variance = std::max(noise_area(to) - noise_area(from), 0.0) / (4 * std::numbers::pi);
    Match match = {sharp, source.scale ? source.scale : target.scale, 0, 0, 0, 0, {}};
    for (const double amplitude : {0.005, 0.007, 0.01, 0.02, 0.05}) {
        match.least_amplitude = options.least_amplitude.value_or(amplitude);
        const double weight = std::max(match.least_amplitude * match.least_amplitude, 1e-24);
        const auto ratio = [&](std::int64_t at, double u, double v) {
            return (t[at] * std::conj(s[at]) + weight * std::exp(-variance * (u * u + v * v) / 2)) /
                   (std::norm(s[at]) + weight);
        };
        match.kernel = image_of(grid, grid, ratio);
        if (negative_weight_of(match.kernel) > 1 && !options.least_amplitude && amplitude < 0.05) continue;
        if (options.radius) match.kernel = image_of(grid, {2 * radius - 1, 2 * radius - 1}, ratio);
        break;
    }
    restore_sum(match.kernel);
    match.negative_weight = negative_weight_of(match.kernel);
    judge(match, image_of(grid, grid, [&](std::int64_t at, double, double) { return s[at]; }),
          image_of(grid, grid, [&](std::int64_t at, double, double) { return t[at]; }), warnings);
    return match;
}

void save_match(const Match &match, const std::string &path, const std::string &history)
{
    FitsHeader header;
    header.cards = {real_card("ANIANO_D", match.difference, "the sum of |target - kernel * source|"),
                    real_card("W_MINUS", match.negative_weight, "the negative taps' total size")};
    for (int axis = 1; match.scale && axis <= 2; axis++) {
        const Matrix2 &matrix = match.scale->to_sky;
        if (match.scale->is_oriented)
            header.cards.push_back(text_card(text("CTYPE", axis), axis == 1 ? "RA---TAN" : "DEC--TAN"));
        header.cards.insert(header.cards.end(), {text_card(text("CUNIT", axis), "deg"),
                                                 real_card(text("CRPIX", axis),
                                                           static_cast<double>(match.kernel.shape()[2 - axis] + 1) / 2),
                                                 real_card(text("CD", axis, "_1"), axis == 1 ? matrix.xx : matrix.yx),
                                                 real_card(text("CD", axis, "_2"), axis == 1 ? matrix.xy : matrix.yy)});
    }
    if (match.scale) header.cards.push_back(real_card("PIXSCALE", match.scale->arcseconds(), "arcsec"));
    save_fits(match.kernel, path, header, {text(history, "; least amplitude ", match.least_amplitude)});
}

void plot_growth(const Match &match, const Sink &sink)
{
    const double pixel = match.scale ? match.scale->arcseconds() : 1;
    std::vector<double> radii, errors;
    for (std::size_t ring = 0; ring < match.growth.target.size(); ring++) {
        radii.push_back(static_cast<double>(ring) * pixel);
        errors.push_back(match.growth.matched[ring] - match.growth.target[ring]);
    }
    Table table;
    table.plot = {"Curves of growth", "Radius", match.scale ? "arcsec" : "pixels"};
    table.plot.values = {{"D", "", match.difference}, {"W−", "", match.negative_weight}};
    table.plot.panels = {{"Enclosed flux",
                          "",
                          {{1, Mark::line, "source"}, {2, Mark::line, "target"}, {3, Mark::dashes, "matched source"}}},
                         {"Residual", "", {{4}}, true, true}};
    table.columns = {{"radius", match.scale ? "arcsec" : "", "", radii},
                     {"source", "", "source", match.growth.source},
                     {"target", "", "target", match.growth.target},
                     {"matched", "", "source * kernel", match.growth.matched},
                     {"residual", "", "residual", errors}};
    write_svg(table, sink);
}

} // namespace trifid
