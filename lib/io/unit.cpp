// Units as people write them, such as "mW/(m2 sr nm)", "HPA" or "deg C". WCSLIB does the algebra.
#include "io/unit.hpp"

#include <wcsunits.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "io/numbers.hpp"
#include "io/unicode.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t longest_unit = 100;

/// Each has its spellings, in lower case and with no blanks.
constexpr std::pair<std::string_view, Unit> units_outside_fits[] = {
    {" - 1 none unitless dimensionless fraction mol/mol v/v vmr ", units::one},
    {" vol% vol.% %vol mol% %v/v ", {Dimension::number, 1e-2}},
    {" mau mod mabs ", {Dimension::number, 1e-3}},
    {" atm atmosphere atmospheres ", units::atmosphere},
    {" torr ", {Dimension::pressure, 101325.0 / 760}},
    {" mtorr ", {Dimension::pressure, 101.325 / 760}},
    {" mmhg ", {Dimension::pressure, 133.322387415}},
    {" psi psia ", {Dimension::pressure, 6894.757293168361}},
    {" c degc deg_c deg.c oc celsius degcelsius degreec degreesc ", {Dimension::temperature, 1, 273.15}},
    {" f degf deg_f fahrenheit ", {Dimension::temperature, 5.0 / 9, 459.67 * 5 / 9}},
    {" degk deg_k ", units::kelvin},
    {" deg degree degrees ", units::degree},
    {" arcmin arcminute arcminutes amin ' ", {Dimension::angle, 1.0 / 60}},
    {" arcsec arcsecs arcsecond arcseconds asec \" '' ", {Dimension::angle, 1.0 / 3600}},
    {" mas milliarcsec milliarcsecond milliarcseconds ", {Dimension::angle, 1e-3 / 3600}},
    {" rad radian radians ", {Dimension::angle, 180 / std::numbers::pi}},
    {" inch inches ", {Dimension::length, 0.0254}},
    {" ft foot feet ", {Dimension::length, 0.3048}},
    {" a.u. a.u au arb arb. arb.u. arb.unit arb.units arbitrary arbitraryunit arbitraryunits count counts cts adu dn "
     "cps "
     "counts/s v mv ",
     {Dimension::arbitrary}}};

/// FITS's symbol for each of these words.
constexpr std::pair<std::string_view, std::string_view> fits_symbols[] = {
    {" a aa ang angstrom angstroms angstroem ", "Angstrom"},
    {" pm ", "pm"},
    {" nm nanometer nanometers nanometre nanometres ", "nm"},
    {" um micron microns micrometer micrometers micrometre micrometres ", "um"},
    {" mm millimeter millimeters millimetre millimetres ", "mm"},
    {" cm centimeter centimeters centimetre centimetres ", "cm"},
    {" m meter meters metre metres ", "m"},
    {" km kilometer kilometers kilometre kilometres ", "km"},
    {" kayser ", "cm-1"},
    {" hz hertz ", "Hz"},
    {" khz ", "kHz"},
    {" mhz ", "MHz"},
    {" ghz ", "GHz"},
    {" thz ", "THz"},
    {" ev ", "eV"},
    {" k kelvin ", "K"},
    {" pa pascal ", "Pa"},
    {" hpa mb mbar millibar ", "hPa"},
    {" kpa ", "kPa"},
    {" mpa ", "MPa"},
    {" bar bars ", "10^5 Pa"},
    {" kbar ", "10^8 Pa"},
    {" ubar ", "dPa"},
    {" w watt watts ", "W"},
    {" kw ", "kW"},
    {" mw ", "mW"},
    {" uw ", "uW"},
    {" nw ", "nW"},
    {" wm ", "W m"},
    {" mwm ", "mW m"},
    {" erg ergs ", "erg"},
    {" s sec ", "s"},
    {" sr str ster steradian ", "sr"},
    {" molecule molec ", "count"},
    {" % percent pct ", "10^-2"},
    {" ppm ppmv ", "10^-6"},
    {" ppb ppbv ", "10^-9"},
    {" pptv ", "10^-12"}};

/// The powers of mass, length, time, temperature and solid angle.
using Powers = std::array<double, 5>;
constexpr std::pair<Powers, Dimension> dimensions[] = {{{0, 0, 0, 0, 0}, Dimension::number},
                                                       {{0, 1, 0, 0, 0}, Dimension::length},
                                                       {{0, 2, 0, 0, 0}, Dimension::area},
                                                       {{0, -1, 0, 0, 0}, Dimension::wavenumber},
                                                       {{0, 0, -1, 0, 0}, Dimension::frequency},
                                                       {{0, 1, -1, 0, 0}, Dimension::speed},
                                                       {{1, 2, -2, 0, 0}, Dimension::energy},
                                                       {{0, 0, 0, 1, 0}, Dimension::temperature},
                                                       {{1, -1, -2, 0, 0}, Dimension::pressure},
                                                       {{1, 1, -3, 0, -1}, Dimension::radiance_per_wavenumber},
                                                       {{1, -1, -3, 0, -1}, Dimension::radiance_per_wavelength},
                                                       {{1, 0, -2, 0, -1}, Dimension::radiance_per_frequency}};

/// Letter case tells milli from mega only in a unit that has both cases.
std::string fits_symbol(std::string_view word, bool has_lower_case)
{
    if (word == "Mm" || word == "Mw" || (word == "MW" && !has_lower_case)) return "?";
    if (is_among(word, " MW mPa mHz ")) return std::string(word);
    for (const auto &[spellings, symbol] : fits_symbols)
        if (is_among(lower_case(word), spellings)) return std::string(symbol);
    return std::string(word);
}

std::string in_fits_spelling(std::string_view words)
{
    const bool has_lower_case = words.find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string_view::npos;
    std::string spelled;
    while (!words.empty()) {
        const auto letters = static_cast<std::size_t>(std::ranges::find_if_not(words, is_letter) - words.begin());
        const std::string_view part = words.substr(0, std::max<std::size_t>(letters, 1));
        spelled += part == "{" || part == "["   ? "("
                   : part == "}" || part == "]" ? ")"
                                                : fits_symbol(part, has_lower_case);
        words.remove_prefix(part.size());
    }
    return spelled;
}

std::optional<Unit> parse_fits_unit(const std::string &words)
{
    int function = 0;
    Unit unit = {Dimension::other};
    double found[WCSUNITS_NTYPE] = {};
    if (wcsulexe(words.c_str(), &function, &unit.scale, found, nullptr) != 0 || function != 0) return std::nullopt;
    const auto take = [&](int base) { return std::exchange(found[base], 0); };
    const Powers powers = {take(WCSUNITS_MASS), take(WCSUNITS_LENGTH), take(WCSUNITS_TIME), take(WCSUNITS_TEMPERATURE),
                           take(WCSUNITS_SOLID_ANGLE)};
    if (powers == dimensions[2].first && found[WCSUNITS_COUNT] == -1) take(WCSUNITS_COUNT); // for each molecule
    if (std::ranges::count(found, 0) < WCSUNITS_NTYPE) return unit;
    for (const auto &[known, dimension] : dimensions)
        if (powers == known) unit.dimension = dimension;
    // A ratio of masses, such as g/kg, is no mole fraction.
    if (unit.dimension == Dimension::number && words.find('g') != std::string::npos) unit.dimension = Dimension::other;
    return unit;
}

} // namespace

double Unit::convert(double number, const Unit &to) const
{
    // Prefixes leave rounding in a scale, which would show in an axis.
    const double ratio = scale / to.scale, decade = std::round(std::log10(ratio));
    const double power = std::pow(10, std::abs(decade)), rest = decade < 0 ? ratio * power : ratio / power;
    const double scaled = std::abs(rest - 1) > 1e-14 ? number * ratio : decade < 0 ? number / power : number * power;
    return scaled + (offset - to.offset) / to.scale;
}

std::optional<Unit> parse_unit(std::string_view words)
{
    if (words.size() > longest_unit) return std::nullopt;
    std::string plain(trimmed(plain_spelling(words))), compact = lower_case(plain);
    std::erase(compact, ' ');
    for (const auto &[spellings, unit] : units_outside_fits)
        if (is_among(compact, spellings)) return unit;
    if (plain.empty() || printable(plain) != plain) return std::nullopt;
    if (plain.ends_with(" 1")) return std::nullopt; // "cm 1" has lost its minus sign
    double factor = 1;
    const std::string first = plain.substr(0, plain.find(' '));
    if (first.find_first_of(".eE") != std::string::npos && parse_number(first) > 0) {
        factor = parse_number(first);
        plain.erase(0, first.size());
    }
    const std::string spelled = in_fits_spelling(plain);
    std::optional<Unit> unit = parse_fits_unit(spelled);
    // As in W/m2 sr nm, where all that follows the slash is beneath it.
    if (const std::size_t slash = spelled.find('/');
        unit && unit->dimension == Dimension::other && slash != std::string::npos && slash == spelled.rfind('/'))
        unit = parse_fits_unit(text(spelled.substr(0, slash + 1), "(", spelled.substr(slash + 1), ")"));
    if (unit) unit->scale *= factor;
    return unit && std::isnormal(unit->scale) ? unit : std::nullopt;
}

std::optional<Measure> parse_measure(std::string_view words)
{
    const std::string plain = with_plain_signs(words);
    std::string_view rest = trimmed(plain);
    if (rest.starts_with('+')) rest.remove_prefix(1);
    double number = 0;
    const auto [end, fault] = fast_float::from_chars(rest.begin(), rest.end(), number);
    if (fault != std::errc() || !std::isfinite(number)) return std::nullopt;
    return Measure{number, std::string(trimmed({end, rest.end()}))};
}

} // namespace trifid
