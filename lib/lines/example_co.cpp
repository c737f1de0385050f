// A carbon monoxide line list modelled from molecular constants, so that Trifid can be tried with no download.
#include "lines/example_co.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "lines/isotopologues.hpp"
#include "lines/physics.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr int carbon_monoxide = 5, bands = 6, highest_j = 70;

/// The leading Dunham coefficients of 12C16O, in cm-1: Guelachvili et al. (1983), doi:10.1016/0022-2852(83)90203-5.
struct Dunham {
    int vibration, rotation;
    double value;
};
constexpr Dunham dunham[] = {{1, 0, 2169.813079},    {2, 0, -13.28790587},    {3, 0, 1.041444739e-2},
                             {4, 0, 6.921598529e-5}, {0, 1, 1.931280862},     {1, 1, -1.750410135e-2},
                             {2, 1, 5.422101371e-7}, {0, 2, -6.120747566e-6}, {1, 2, 9.449843093e-10},
                             {0, 3, 5.335386989e-12}};

constexpr double transition_moment = 0.108;        // debye, for v = 1 - 0 of 12C16O; set to match HITRAN's band
constexpr double einstein_per_debye = 3.136189e-7; // 64 pi^4 / 3h, in s-1 / (cm-3 debye^2)

struct Variant {
    int isotopologue;
    double carbon, oxygen; ///< atomic masses
    int spin_weight;
};
constexpr Variant variants[] = {{1, 12.0, 15.99491462, 1}, {2, 13.00335484, 15.99491462, 2}, {3, 12.0, 17.99915961, 1}};

/// sqrt(reduced mass of 12C16O / its own), by which the constants scale.
double mass_ratio(const Variant &variant)
{
    const auto reduced = [](const Variant &of) { return of.carbon * of.oxygen / (of.carbon + of.oxygen); };
    return std::sqrt(reduced(variants[0]) / reduced(variant));
}

double term_value(const Variant &variant, int v, int j)
{
    const double ratio = mass_ratio(variant);
    double energy = 0;
    for (const Dunham &y : dunham)
        energy +=
            y.value * std::pow(ratio * (v + 0.5), y.vibration) * std::pow(ratio * ratio * j * (j + 1), y.rotation);
    return energy;
}

std::string right_aligned(std::string words, std::size_t width)
{
    if (words.size() > width) words.erase(words.find('0'), 1); // Fortran drops a leading zero to make room
    return std::string(width - words.size(), ' ') + words;
}

std::string field(double value, std::size_t width, int decimals, std::chars_format format = std::chars_format::fixed)
{
    char digits[32];
    std::string words(digits, std::to_chars(digits, digits + sizeof digits, value, format, decimals).ptr);
    std::ranges::replace(words, 'e', 'E');
    return right_aligned(words, width);
}

/// The line from (v, j) to v + 1. m is j + 1 in the R branch and -j in the P branch.
std::pair<double, std::string> record(const Variant &variant, double abundance_over_sum, int v, int m)
{
    const int j = m > 0 ? m - 1 : -m, upper_j = m > 0 ? j + 1 : j - 1, size = std::abs(m);
    const double energy = term_value(variant, v, j) - term_value(variant, 0, 0);
    const double wavenumber = term_value(variant, v + 1, upper_j) - term_value(variant, v, j);
    const double upper_weight = variant.spin_weight * (2 * upper_j + 1),
                 lower_weight = variant.spin_weight * (2 * j + 1);
    // A harmonic oscillator's moment, and a rigid rotor's Hoenl-London factor.
    const double einstein = einstein_per_debye * std::pow(wavenumber, 3) * transition_moment * transition_moment *
                            mass_ratio(variant) * (v + 1) * size / (2 * upper_j + 1);
    const double per_energy = physics::c2 / physics::reference_temperature;
    const double intensity = abundance_over_sum * upper_weight * einstein * std::exp(-per_energy * energy) *
                             -std::expm1(-per_energy * wavenumber) /
                             (8 * std::numbers::pi * 100 * physics::light * wavenumber * wavenumber);
    // Smooth curves with the size and trend of the measured broadening.
    const double air = 0.040 + 0.025 * std::exp(-size / 21.0) + 0.021 * std::exp(-size / 3.2);
    const double exponent = 0.67 + 0.09 * std::exp(-size * size / 300.0);
    constexpr auto scientific = std::chars_format::scientific;
    return {wavenumber, text(" ", carbon_monoxide, variant.isotopologue, field(wavenumber, 12, 6),
                             field(intensity, 10, 3, scientific), field(einstein, 10, 3, scientific), field(air, 5, 4),
                             field(1.08 * air, 5, 3), field(energy, 10, 4), field(exponent, 4, 2), field(-0.003, 8, 6),
                             field(v + 1, 15, 0), field(v, 15, 0), right_aligned("modelled", 15), "     ",
                             m > 0 ? "R" : "P", field(j, 3, 0), "      000000 0 0 0 0 0 0 ", field(upper_weight, 7, 1),
                             field(lower_weight, 7, 1), "\n")};
}

} // namespace

void write_example_co(const Sink &sink)
{
    std::vector<std::pair<double, std::string>> records;
    for (const Variant &variant : variants) {
        // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the built-in table has each variant
        const Species species = find_species(carbon_monoxide, variant.isotopologue).value();
        const double sum =
            built_in_partition(species).at(physics::reference_temperature, species_name(isotopologue_of(species)));
        for (int v = 0; v < bands; v++)
            for (int m = -highest_j; m <= highest_j + 1; m++)
                if (m != 0) records.push_back(record(variant, isotopologue_of(species).abundance / sum, v, m));
    }
    std::ranges::sort(records);
    std::string all;
    for (const auto &[wavenumber, line] : records) all += line;
    sink(all);
}

} // namespace trifid
