// A slit function, and the weights that apply it to evenly spaced samples.
#include "spectrum/transfer/slit.hpp"

#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "runtime/error.hpp"
#include "runtime/kernel_types.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr int nodes = Float64::SLIT_NODES, before = nodes / 2 - 1;
constexpr double gaussian_reach = 3;                        // widths; it has fallen to 1e-11
constexpr double sinc_zeros = 64, sinc_width = 1.206709129; // the width is over the spacing of the zeros
constexpr double lorentzian_reach = 128;                    // of its own widths; it is tapered from half of that on
constexpr std::size_t most_places = 1'000'000;

/// Gauss and Legendre's rule of six points on [-1, 1], by pairs.
constexpr std::pair<double, double> quadrature[] = {{0.2386191860831969, 0.4679139345726910},
                                                    {0.6612093864662645, 0.3607615730481386},
                                                    {0.9324695142031521, 0.1713244923791704}};

/// The real part of Faddeeva's function, by Matta and Reichel's rule.
double faddeeva(double x, double y)
{
    constexpr double step = 0.5, reach = std::numbers::pi / step;
    const double nearest = (std::round(x / step - 0.5) + 0.5) * step;
    double sum = 0;
    for (int k = -12; k <= 12; k++)
        sum += std::exp(-std::pow(x - nearest + k * step, 2)) / (std::pow(nearest - k * step, 2) + y * y);
    const std::complex<double> z(x, y);
    return sum * y / reach + (y < reach ? 2 * std::exp(-z * z).real() / (1 + std::exp(2 * reach * y)) : 0);
}

/// 1 up to half of the reach, and 0 at it.
double taper(double share_of_reach)
{
    return std::pow(std::sin(std::numbers::pi * std::max(share_of_reach, 0.5)), 2);
}

/// Adds `area`, at a fraction of a step past sample `before`, to the weights of the samples around it.
void share_out(double area, double fraction, double *weights)
{
    constexpr std::array<double, nodes> divisors = {-5040, 720, -240, 144, -144, 240, -720, 5040};
    std::array<double, nodes> left{};
    for (int node = 0; node < nodes; node++) {
        left[static_cast<std::size_t>(node)] = area;
        area *= fraction + before - node;
    }
    double right = 1;
    for (std::size_t node = nodes; node-- > 0;) {
        weights[node] += left[node] * right / divisors[node];
        right *= fraction + before - static_cast<double>(node);
    }
}

} // namespace

Slit::Slit(const SlitOptions &options, trifid_axis axis)
    : unit_(options.unit), medium_(is_in_air(axis) ? TRIFID_AXIS_NM_AIR : TRIFID_AXIS_NM)
{
    if (options.shape == TRIFID_SLIT_MEASURED) {
        take_measured(options);
        return;
    }
    const bool is_power = unit_ == TRIFID_SLIT_RESOLVING_POWER;
    if (!(options.width >= 1e-30 && options.width <= 1e30))
        refuse_argument(text("the slit's ", is_power ? "resolving power" : "width", " is ", options.width,
                             "; give a positive one"));
    const double width = width_ = is_power ? 1 / options.width : options.width;
    ramp_ = HUGE_VAL;
    if (options.shape == TRIFID_SLIT_GAUSSIAN) {
        response_ = [=](double offset) { return std::exp2(-4 * offset * offset / (width * width)); };
        join_evenly(gaussian_reach * width, 24);
    } else if (options.shape == TRIFID_SLIT_SINC) {
        response_ = [spacing = width / sinc_width](double offset) {
            const double zeros = std::abs(offset) / spacing, angle = std::numbers::pi * zeros;
            return taper(zeros / sinc_zeros) * (angle > 0 ? std::sin(angle) / angle : 1);
        };
        join_evenly(sinc_zeros * width / sinc_width, 4 * static_cast<int>(sinc_zeros));
        has_negative_lobes_ = true;
    } else if (options.shape == TRIFID_SLIT_LORENTZIAN) {
        take_voigt(0, width);
    } else if (options.shape == TRIFID_SLIT_VOIGT) {
        if (!(options.top >= 1e-30 && options.top <= 1e30))
            refuse_argument("a Voigt slit needs a Gaussian width and a Lorentzian one; give both, above zero");
        take_voigt(width, is_power ? 1 / options.top : options.top);
    } else {
        const double top = options.shape == TRIFID_SLIT_TRIANGULAR ? 0
                           : is_power && options.top != 0          ? 1 / options.top
                                                                   : options.top;
        if (!(top >= 0 && top <= width))
            refuse_argument("a trapezoid's top must be no wider than its width at half height; give the width first");
        const double foot = width - top / 2;
        ramp_ = width - top;
        response_ = [=](double offset) {
            return std::abs(offset) <= top / 2 ? 1 : (foot - std::abs(offset)) / std::max(width - top, 1e-16 * width);
        };
        joints_ = {-foot, -top / 2, top / 2, foot};
    }
}

/// Both widths are full ones. Its joints are closer near the middle.
void Slit::take_voigt(double gauss, double lorentz)
{
    const double reach = std::max(lorentzian_reach * lorentz, 2 * gaussian_reach * gauss),
                 scale = 2 * std::sqrt(std::numbers::ln2) / gauss;
    width_ = 0.5346 * lorentz + std::sqrt(0.2166 * lorentz * lorentz + gauss * gauss);
    has_wings_ = true;
    response_ = [=](double offset) {
        return taper(std::abs(offset) / reach) * (gauss > 0 ? faddeeva(offset * scale, lorentz / 2 * scale)
                                                            : 1 / (1 + std::pow(2 * offset / lorentz, 2)));
    };
    joints_ = {0, -reach, reach, -reach / 2, reach / 2};
    for (int k = 0; width_ / 4 * std::pow(1.4, k) < reach; k++)
        for (const double sign : {-1, 1}) joints_.push_back(sign * width_ / 4 * std::pow(1.4, k));
    std::ranges::sort(joints_);
}

void Slit::join_evenly(double reach, int pieces)
{
    for (int k = 0; k <= pieces; k++) joints_.push_back(reach * (2.0 * k / pieces - 1));
}

/// A sharp line is recorded at a higher place by the points whose light lies below them.
void Slit::take_measured(const SlitOptions &options)
{
    if (unit_ == TRIFID_SLIT_RESOLVING_POWER) refuse_argument("a measured slit's places are in cm-1 or nm; say which");
    if (options.places.size() < 2 || options.places.size() > most_places)
        refuse_argument(text("a measured slit has ", options.places.size(), " points; give from 2 to ", most_places));
    std::vector<std::pair<double, double>> points;
    for (std::size_t k = 0; k < options.places.size(); k++) {
        if (!std::isfinite(options.places[k] + options.values[k]))
            refuse_argument(text("point ", k, " of the measured slit is not finite; leave it out"));
        points.emplace_back(is_in_wavenumber() ? -options.places[k] : options.places[k], options.values[k]);
    }
    std::ranges::stable_sort(points, {}, &std::pair<double, double>::first);
    double area = 0, moment = 0;
    for (std::size_t k = 1; k < points.size(); k++) {
        const auto [from, first] = points[k - 1];
        const auto [to, last] = points[k];
        area += (to - from) * (first + last) / 2;
        moment += (to - from) * (first * (2 * from + to) + last * (from + 2 * to)) / 6;
    }
    if (!(area > 0))
        refuse_argument("the measured slit has no area; check that its places come first, and its peak is positive");
    const double centre = points.front().first <= 0 && points.back().first >= 0 ? 0 : moment / area;
    std::vector<double> values;
    for (const auto &[place, value] : points) {
        joints_.push_back(place - centre);
        values.push_back(value);
    }
    width_ = area / std::ranges::max(values);
    has_negative_lobes_ = std::ranges::min(values) < 0;
    response_ = [places = joints_, values](double offset) {
        const auto k =
            static_cast<std::size_t>(std::upper_bound(places.begin() + 1, places.end() - 1, offset) - places.begin());
        const double gap = places[k] - places[k - 1];
        return gap > 0 ? std::lerp(values[k - 1], values[k], (offset - places[k - 1]) / gap) : values[k];
    };
}

double Slit::coordinate(double wavenumber) const
{
    return is_in_wavenumber()        ? wavenumber
           : unit_ == TRIFID_SLIT_NM ? -axis_value(wavenumber, medium_)
                                     : std::log(wavenumber);
}

double Slit::wavenumber(double coordinate) const
{
    return is_in_wavenumber()        ? coordinate
           : unit_ == TRIFID_SLIT_NM ? wavenumber_of(-coordinate, medium_)
                                     : std::exp(coordinate);
}

double Slit::slope(double wavenumber) const
{
    return is_in_wavenumber() ? 1 : unit_ == TRIFID_SLIT_NM ? axis_slope(wavenumber, medium_) : 1 / wavenumber;
}

/// Thinning, filtering and interpolating each err, and take a fiftieth of the tolerance for a smooth slit and a tenth
/// for a corner.
double Slit::smooth_step(double tolerance) const
{
    return std::min((has_wings_ ? 0.15 : 0.25) * width_ * std::pow(0.06 * tolerance, 1.0 / nodes),
                    0.2 * tolerance * ramp_);
}

std::vector<double> thinning_taps(int factor)
{
    std::vector<double> taps(static_cast<std::size_t>(nodes) * factor);
    for (int k = 0; k < factor; k++) {
        std::array<double, nodes> weights{};
        share_out(1.0 / factor, static_cast<double>(k) / factor, weights.data());
        for (int node = 0; node < nodes; node++) taps[(nodes - 1 - node) * factor + k] = weights[node];
    }
    return taps;
}

Slit::Taps Slit::taps(double step) const
{
    const auto cell_of = [](double place) { return static_cast<std::int64_t>(std::floor(place)); };
    const std::int64_t first_cell = cell_of(joints_.front() / step);
    Taps taps = {first_cell - before,
                 std::vector<double>(static_cast<std::size_t>(cell_of(joints_.back() / step) - first_cell + nodes))};
    for (std::size_t k = 1; k < joints_.size(); k++)
        for (double from = joints_[k - 1] / step, end = joints_[k] / step; from < end;) {
            const double cell = std::floor(from), to = std::min(cell + 1, end), half = (to - from) / 2;
            for (const auto &[distance, weight] : quadrature)
                for (const double place : {from + half * (1 - distance), from + half * (1 + distance)})
                    share_out(half * weight * response_(place * step), place - cell,
                              &taps.weights[static_cast<std::size_t>(cell_of(from) - first_cell)]);
            from = to;
        }
    const double area = std::accumulate(taps.weights.begin(), taps.weights.end(), 0.0);
    for (double &weight : taps.weights) weight /= area;
    return taps;
}

} // namespace trifid
