// Corrects a box's sums for the blanks in their windows, and marks the outputs that are blank.
#include "image/convolve/reweigher.hpp"

namespace trifid {
namespace {

/// The tables that convolve/reweigh.h reads: each row's running sums, backwards, as multiples of `grid` and rests; its
/// taps; and those sums over the rows before it, likewise split. Each plane ends with a row that has only the last.
template <class Types, class Weight>
std::vector<typename Types::real> make_stamps(const Size3 &window, long double grid, Weight weight)
{
    using Real = typename Types::real;
    const std::int64_t width = window[0], margin = Types::STAMP_MARGIN, length = width + 2 * margin;
    const std::int64_t step = Types::STAMP_PARTS * length;
    std::vector<Real> stamps(step * (window[1] + 1) * window[2]);
    const auto put = [&](std::int64_t at, long double sum) {
        const long double whole = std::rint(sum / grid) * grid;
        stamps[at] = static_cast<Real>(whole);
        stamps[at + length] = static_cast<Real>(sum - whole);
    };
    std::vector<long double> running(width + 1), over_rows;
    for (std::int64_t row = 0; row < window[1] * window[2]; row++) {
        if (row % window[1] == 0) over_rows.assign(length, 0);
        for (std::int64_t x = 0; x < width; x++) running[x + 1] = running[x] + weight(row * width + x);
        for (std::int64_t at = 0; at < length; at++) {
            const long double sum = running[std::clamp<std::int64_t>(width + margin - at, 0, width)];
            const std::int64_t first = (row + row / window[1]) * step + at, tap = width + margin - at - 1;
            put(first, sum);
            put(first + step + 3 * length, over_rows[at] += sum);
            if (tap >= 0 && tap < width) stamps[first + 2 * length] = static_cast<Real>(weight(row * width + tap));
        }
    }
    return stamps;
}

template <class Real> std::vector<Real> split_taps(const Taps &taps)
{
    constexpr int exponent_of_zero = -1000000;
    std::vector<Real> parts;
    for (const double tap : taps.values) {
        int exponent = 0;
        const double fraction = std::frexp(tap, &exponent);
        const auto high = static_cast<Real>(fraction);
        parts.insert(parts.end(), {high, static_cast<Real>(fraction - high),
                                   static_cast<Real>(tap == 0 ? exponent_of_zero : exponent)});
    }
    return parts;
}

} // namespace

template <class Types>
Reweigher<Types>::Reweigher(Device &device, const ConvolveProblem &problem)
    : device_(device), problem_(problem), window_(problem.taps.size), stamps_(device), exact_(device)
{
    const Taps &taps = problem.taps;
    if (problem.options.blanks != TRIFID_BLANKS_INTERPOLATE) {
        // Keeping filled blanks is spreading them over a window of one pixel.
        if (problem.options.blanks == TRIFID_BLANKS_FILL) window_ = {1, 1, 1};
        stamps_.upload(make_stamps<Types>(window_, 1, [](std::int64_t) { return 1.0L; }));
        exact_.reserve(1);
        return;
    }
    const long double magnitude = taps.magnitude / std::abs(taps.sum);
    const long double grid = std::ldexp(1.0L, std::ilogb(magnitude) + 3 - std::numeric_limits<Real>::digits);
    stamps_.upload(make_stamps<Types>(window_, grid, [&](std::int64_t tap) { return taps.values[tap] / taps.sum; }));
    exact_.upload(split_taps<Real>(taps));
    const long double error_of_a_run =
        4 * std::numeric_limits<Real>::epsilon() * grid +
        std::numeric_limits<long double>::epsilon() * magnitude * (4 + std::sqrt(static_cast<double>(volume(window_))));
    const double allowed = 0.1 * problem.tolerance();
    doubt_ = static_cast<double>(error_of_a_run) / allowed;
    // A sum of n taps errs by at most n (n + 2) / 2 roundings of the greatest. No window is doubted for that alone
    // unless it has lost nine tenths of its weight.
    const double greatest = taps.greatest() / std::abs(static_cast<double>(taps.sum));
    lone_doubt_ = std::numeric_limits<Real>::epsilon() / 4 * greatest / allowed;
    most_lone_ = std::floor(std::min(std::sqrt(0.1 / lone_doubt_ + 1) - 1, 1e6));
}

template <class Types> typename Types::reweigh_job Reweigher<Types>::job(const Box &box) const
{
    const ConvolveOptions &options = problem_.options;
    const std::int64_t centre = box.padded.offset(problem_.taps.before) - box.padded.first;
    Layout first_window = box.padded;
    if (options.blanks == TRIFID_BLANKS_FILL) first_window.first += centre;
    return {for_kernel<Types>(box.size),
            for_kernel<Types>(window_),
            for_kernel<Types>(first_window),
            for_kernel<Types>(box.to),
            centre,
            static_cast<Real>(doubt_),
            static_cast<Real>(lone_doubt_),
            static_cast<Real>(problem_.taps.sum * problem_.taps.scale),
            static_cast<Real>(most_lone_),
            options.blanks != TRIFID_BLANKS_INTERPOLATE ? 1 : 0,
            options.keeps_blanks ? 1 : 0};
}

template <class Types>
void Reweigher<Types>::run(const Box &box, const Memory &padded, const Memory &flags, Memory &to,
                           const Progress &progress)
{
    constexpr double longest_seconds = 0.3, most_runs_a_pixel = 0.25; // of blanks at random
    if (!is_needed()) return;
    const std::int64_t cores = device_.info().compute_units;
    const double pixels = static_cast<double>(cores) * longest_seconds / (most_runs_a_pixel * seconds_a_run());
    const std::int64_t rows =
        std::max(std::llround(pixels) / box.size[0] / Types::REWEIGH_ROWS, 1LL) * Types::REWEIGH_ROWS;
    const Size3 band_size = {box.size[0], rows, std::max<std::int64_t>(rows / box.size[1], 1)};
    for_each_box(box.size, band_size, [&](const Size3 &corner, const Size3 &size) {
        if (corner != Size3{})
            progress.report(static_cast<double>(dense_layout(box.size).offset(corner)) /
                            static_cast<double>(volume(box.size)));
        Box band = box;
        band.size = size;
        band.padded.first = box.padded.offset(corner);
        band.to.first = box.to.offset(corner);
        device_.launch<Real>(
            Kernel::convolve_reweigh,
            {divide_up(size[0], Types::REWEIGH_SPAN), divide_up(size[1], Types::REWEIGH_ROWS), size[2]}, 128, padded,
            flags, stamps_, exact_, to, job(band));
    });
}

template class Reweigher<Float32>;
template class Reweigher<Float64>;

} // namespace trifid
