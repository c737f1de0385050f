// Distances and ages in a Lambda-CDM universe, from tables that are integrated once on the host.
#include "array/cosmology.hpp"

#include <cmath>
#include <numeric>

#include "array/values.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr int terms = Float64::REDSHIFT_TERMS;
constexpr double light_km_s = 299792.458, megaparsec_km = 3.0856775814913674e19, gigayear_s = 3.15576e16; // IAU, Julian
constexpr double greatest_z = 1e10, greatest_density = 10, table_error = 1e-11;

struct Elapsed {
    double distance, time;
};

/// The Friedmann equation, in x = 1 + z and u = ln x.
struct Universe {
    double radiation, matter, curvature, lambda;

    /// (H / H0)^2
    [[nodiscard]] double rate_squared(double x) const
    {
        return ((radiation * x + matter) * x + curvature) * x * x + lambda;
    }

    /// Its least between two values of x. It turns at most once, where 4 radiation x^2 + 3 matter x + 2 curvature = 0.
    [[nodiscard]] double least_rate_squared(double from, double to) const
    {
        if (curvature >= 0) return rate_squared(from);
        const double turn = -4 * curvature / (3 * matter + std::sqrt(9 * matter * matter - 32 * radiation * curvature));
        const double at = std::clamp(turn, from, to);
        return std::isinf(at) ? at * curvature : std::min(rate_squared(from), rate_squared(at));
    }

    /// Of distance and of time, in Hubble's units, by three-point Gauss-Legendre quadrature.
    [[nodiscard]] Elapsed integrals(double from, double to) const
    {
        constexpr std::pair<double, double> rule[] = {
            {-0.774596669241483377, 5.0 / 18}, {0, 8.0 / 18}, {0.774596669241483377, 5.0 / 18}};
        Elapsed sum = {0, 0};
        for (const auto &[node, weight] : rule) {
            const double x = std::exp((from + to + node * (to - from)) / 2),
                         time = weight * (to - from) / std::sqrt(rate_squared(x));
            sum = {sum.distance + x * time, sum.time + time};
        }
        return sum;
    }

    [[nodiscard]] double transverse(double comoving) const
    {
        const double root = std::sqrt(std::abs(curvature));
        return curvature == 0 ? comoving
                              : (curvature > 0 ? std::sinh(root * comoving) : std::sin(root * comoving)) / root;
    }
};

Universe checked_universe(const trifid_cosmology_options &options)
{
    const auto require = [](const char *name, double value, double least, double most, const char *unit) {
        if (!(value >= least && value <= most))
            throw Error(TRIFID_ERROR_ARGUMENT, text(name, " is ", value, "; give it from ", least, " to ", most, unit));
    };
    const char *fraction = ", as a fraction of the critical density";
    require("hubble_km_s_mpc", options.hubble_km_s_mpc, 1e-3, 1e4, ", in km/s/Mpc");
    require("omega_matter", options.omega_matter, 0, greatest_density, fraction);
    require("omega_radiation", options.omega_radiation, 0, greatest_density, fraction);
    require("omega_lambda", options.omega_lambda, -greatest_density, greatest_density, fraction);
    const double rest = 1 - options.omega_matter - options.omega_lambda - options.omega_radiation;
    const Universe universe = {options.omega_radiation, options.omega_matter, std::abs(rest) < 1e-15 ? 0 : rest,
                               options.omega_lambda};
    if (!(universe.least_rate_squared(1, HUGE_VAL) > 0))
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("with omega_matter ", options.omega_matter, " and omega_lambda ", options.omega_lambda,
                         " the universe had no big bang; lower omega_lambda, or raise omega_matter"));
    return universe;
}

/// Near Chebyshev's, on a piece from -1/2 to 1/2, in rising order; then a point near the end, where the error is
/// greatest.
double node(int k)
{
    constexpr double nodes[terms + 1] = {-0.483, -0.354, -0.129, 0.129, 0.354, 0.483, 0.499};
    return nodes[k];
}

/// Appends the polynomial through the first nodes, highest term first. Returns whether it also meets the last.
bool fit(const double *values, double size, Cosmology::Terms &to)
{
    std::array<double, terms> differences{}, polynomial{};
    std::copy_n(values, terms, differences.begin());
    for (int order = 1; order < terms; order++)
        for (int k = terms - 1; k >= order; k--)
            differences[k] = (differences[k] - differences[k - 1]) / (node(k) - node(k - order));
    for (int k = terms - 1; k >= 0; k--) // Newton's form, multiplied out
        for (int at = 0; at < terms; at++)
            polynomial[at] = (at + 1 < terms ? polynomial[at + 1] : differences[k]) - node(k) * polynomial[at];
    to.insert(to.end(), polynomial.begin(), polynomial.end());
    double value = 0;
    for (const double term : polynomial) value = value * node(terms) + term;
    return std::abs(value - values[terms]) <= table_error * size;
}

/// The integrals at every node: of distance from z = 0, which is where piece `today` begins, and of time from the
/// start.
struct Integrals {
    Integrals(const Universe &universe, int today, int pieces, double step)
    {
        for (int piece = 0; piece < pieces; piece++)
            for (int k = 0; k <= terms; k++) u.push_back((piece - today + 0.5 + node(k)) * step);
        distance = time = u;
        const std::size_t first = static_cast<std::size_t>(today) * (terms + 1);
        time.back() = 0; // the earliest moments, in steps that lengthen as their share dwindles
        for (int k = 400; k-- > 0;)
            time.back() += universe.integrals(u.back() + 4e-4 * k * k, u.back() + 4e-4 * (k + 1) * (k + 1)).time;
        for (std::size_t at = u.size() - 1; at-- > 0;) {
            const Elapsed between = universe.integrals(u[at], u[at + 1]);
            time[at] = time[at + 1] + between.time;
            distance[at < first ? at : at + 1] = at < first ? -between.distance : between.distance;
        }
        for (const std::size_t at : {first - 1, first}) distance[at] = universe.integrals(0, u[at]).distance;
        std::partial_sum(distance.begin() + first, distance.end(), distance.begin() + first);
        std::partial_sum(distance.rend() - first, distance.rend(), distance.rend() - first);
    }

    std::vector<double> u, distance, time;
};

} // namespace

Cosmology::Cosmology(const trifid_cosmology_options &options)
{
    const Universe universe = checked_universe(options);
    const double hubble_mpc = light_km_s / options.hubble_km_s_mpc,
                 hubble_gyr = megaparsec_km / options.hubble_km_s_mpc / gigayear_s;
    const bool began = universe.radiation > 0 || universe.matter > 0 || universe.curvature > 0;
    double first_u = -2.5; // z = -0.92; less far into the future if the expansion stops soon after
    while (universe.least_rate_squared(std::exp(1.25 * first_u), 1) < 1e-6) first_u /= 2;
    for (int pieces_per_u = 32; pieces_per_u <= 8192; pieces_per_u *= 2) {
        const int today = static_cast<int>(-first_u * pieces_per_u),
                  pieces = today + static_cast<int>(std::log1p(greatest_z) * pieces_per_u) + 1;
        if (today == 0) continue;
        const Integrals found(universe, today, pieces, 1.0 / pieces_per_u);
        bool fits = true;
        comoving_ = transverse_ = age_ = {};
        for (std::size_t first = 0; first < found.u.size(); first += terms + 1) {
            double comoving[terms + 1], transverse[terms + 1], age[terms + 1];
            for (int k = 0; k <= terms; k++) {
                comoving[k] = hubble_mpc * found.distance[first + k] / found.u[first + k];
                transverse[k] = hubble_mpc * universe.transverse(found.distance[first + k]) / found.u[first + k];
                age[k] = hubble_gyr * found.time[first + k];
            }
            fits &= fit(comoving, comoving[terms], comoving_);
            fits &= fit(transverse, std::max(comoving[terms], transverse[terms]), transverse_);
            if (began) fits &= fit(age, age[terms], age_);
        }
        const double start = -static_cast<double>(today) / pieces_per_u;
        range_ = {std::expm1(start), greatest_z, start, static_cast<double>(pieces_per_u), pieces, 0, 0, 0};
        if (fits) return;
    }
    throw Error(TRIFID_ERROR_ARGUMENT,
                text("with omega_matter ", options.omega_matter, " and omega_lambda ", options.omega_lambda,
                     " the expansion all but stopped, and distances have no accurate value; lower omega_lambda"));
}

Array Cosmology::evaluate(trifid_cosmic_quantity quantity, const Array &redshifts, const Array *into) const
{
    if (is_complex(redshifts.type()))
        throw Error(TRIFID_ERROR_ARGUMENT, "the redshifts are complex; give real numbers");
    const Terms &table = quantity == TRIFID_COSMIC_AGE_GYR                 ? age_
                         : quantity == TRIFID_COSMIC_COMOVING_DISTANCE_MPC ? comoving_
                                                                           : transverse_;
    if (table.empty())
        throw Error(TRIFID_ERROR_ARGUMENT,
                    "a universe with only a cosmological constant has no age; give it some matter");
    Float64::redshift_table range = range_;
    range.times_u = quantity != TRIFID_COSMIC_AGE_GYR;
    range.power = quantity == TRIFID_COSMIC_LUMINOSITY_DISTANCE_MPC         ? 1
                  : quantity == TRIFID_COSMIC_ANGULAR_DIAMETER_DISTANCE_MPC ? -1
                                                                            : 0;
    const Value input[] = {redshifts};
    return produce(input, TRIFID_TYPE_FLOAT64, into, [&](const Array &out) {
        Device &device = out.device();
        const Precision precision = precision_for(TRIFID_TYPE_FLOAT64, device);
        const auto lock = device.lock();
        const std::unique_ptr<Memory> resident = device.mirror(std::as_bytes(std::span(table)));
        const Argument more[] = {{resident.get()}, {nullptr, &range, sizeof range}};
        const Operand operands[] = {{out, out.shape()}, {redshifts, out.shape()}};
        Elementwise{Kernel::redshift_function, precision, 0, more}.run(device, out.shape(), operands);
    });
}

} // namespace trifid
