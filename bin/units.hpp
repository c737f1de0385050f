// Reads numbers from the command line, with or without a unit. A bare number is in cm-1, K, atm or cm.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace cli {

// Each throws Misuse, naming `option`.
double plain_number(const std::string &word, const char *option);
int whole_number(const std::string &word, const char *option);
double kelvin(const std::string &word, const char *option);
double atmospheres(const std::string &word, const char *option);
double fraction(const std::string &word, const char *option);
double centimetres(const std::string &word, const char *option);
/// Nothing unless it ends in nm or um.
std::optional<double> nanometres(const std::string &word, const char *option);
/// The value of --memory-limit, such as 512MB or 2GiB; a bare number is in bytes. Zero for no word.
std::uint64_t memory_limit(const std::string &word);
/// A width on the wavenumber axis, which a wavelength cannot be.
double wavenumber_step(const std::string &word, const char *option);
/// Two wavenumbers, or two vacuum wavelengths in either order.
std::pair<double, double> wavenumber_range(const std::vector<std::string> &words, const char *option);

} // namespace cli
