// Reads numbers from the command line, with or without a unit. A bare number is in cm-1, K, atm or cm.
#include "bin/units.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "bin/command.hpp"

namespace cli {
namespace {

struct Unit {
    std::string_view suffix;
    double scale;
    double offset = 0;
    bool is_reciprocal = false;
};

struct Quantity {
    double value;
    bool is_reciprocal;
};

Quantity read(const std::string &word, const char *option, std::initializer_list<Unit> units)
{
    const char *first = word.data() + (word.starts_with('+') ? 1 : 0), *last = word.data() + word.size();
    double number = 0;
    const auto [end, fault] = std::from_chars(first, last, number);
    const std::string_view suffix(std::find_if(end, last, [](char letter) { return letter != ' '; }), last);
    if (fault == std::errc() && std::isfinite(number)) {
        if (suffix.empty()) return {number, false};
        for (const Unit &unit : units)
            if (suffix == unit.suffix)
                return {unit.is_reciprocal ? unit.scale / number : number * unit.scale + unit.offset,
                        unit.is_reciprocal};
    }
    std::string known;
    for (const Unit &unit : units)
        known += (known.empty() ? ", alone or followed by one of: " : " ") + std::string(unit.suffix);
    throw Misuse(std::string(option) + " cannot be '" + word + "'; write a number" + known);
}

constexpr double per_gigahertz = 1 / 29.9792458;

} // namespace

double plain_number(const std::string &word, const char *option)
{
    return read(word, option, {}).value;
}

int whole_number(const std::string &word, const char *option)
{
    const double number = plain_number(word, option);
    if (number != std::round(number) || std::abs(number) > 1e6)
        throw Misuse(std::string(option) + " cannot be '" + word + "'; write a small whole number");
    return static_cast<int>(number);
}

std::uint64_t memory_limit(const std::string &word)
{
    if (word.empty()) return 0;
    const double bytes = read(word, "--memory-limit",
                              {{"B", 1},
                               {"kB", 1e3},
                               {"KB", 1e3},
                               {"MB", 1e6},
                               {"GB", 1e9},
                               {"KiB", 0x1p10},
                               {"MiB", 0x1p20},
                               {"GiB", 0x1p30}})
                             .value;
    if (bytes < 1e3)
        throw Misuse("--memory-limit is " + word + ", which is under 1000 bytes; give a size such as 200MB");
    return static_cast<std::uint64_t>(std::min(bytes, 1e18));
}

double kelvin(const std::string &word, const char *option)
{
    return read(word, option, {{"K", 1}, {"C", 1, 273.15}}).value;
}

double atmospheres(const std::string &word, const char *option)
{
    constexpr double pascal = 1 / 101325.0;
    return read(word, option,
                {{"atm", 1},
                 {"bar", 1e5 * pascal},
                 {"mbar", 100 * pascal},
                 {"Pa", pascal},
                 {"hPa", 100 * pascal},
                 {"kPa", 1e3 * pascal},
                 {"MPa", 1e6 * pascal},
                 {"Torr", 1 / 760.0},
                 {"torr", 1 / 760.0}})
        .value;
}

double fraction(const std::string &word, const char *option)
{
    return read(word, option, {{"%", 1e-2}, {"ppm", 1e-6}, {"ppb", 1e-9}}).value;
}

double centimetres(const std::string &word, const char *option)
{
    return read(word, option, {{"um", 1e-4}, {"mm", 0.1}, {"cm", 1}, {"m", 100}, {"km", 1e5}}).value;
}

std::optional<double> nanometres(const std::string &word, const char *option)
{
    if (!word.ends_with("nm") && !word.ends_with("um")) return std::nullopt;
    return read(word, option, {{"nm", 1}, {"um", 1e3}}).value;
}

double wavenumber_step(const std::string &word, const char *option)
{
    return read(word, option, {{"cm-1", 1}, {"GHz", per_gigahertz}, {"MHz", 1e-3 * per_gigahertz}}).value;
}

std::pair<double, double> wavenumber_range(const std::vector<std::string> &words, const char *option)
{
    const auto end = [&](const std::string &word) {
        return read(word, option,
                    {{"cm-1", 1},
                     {"nm", 1e7, 0, true},
                     {"um", 1e4, 0, true},
                     {"GHz", per_gigahertz},
                     {"THz", 1e3 * per_gigahertz}});
    };
    const Quantity first = end(words.at(0)), second = end(words.at(1));
    if (first.is_reciprocal != second.is_reciprocal)
        throw Misuse(std::string(option) + " mixes a wavelength and a wavenumber; write the unit on both ends");
    if (first.is_reciprocal && first.value > second.value) return {second.value, first.value};
    return {first.value, second.value};
}

} // namespace cli
