// Seeded line lists, of kinds that strain different parts of the methods.
#pragma once

#include <numbers>
#include <random>

#include "tests/support/oracle.hpp"

namespace oracle {

/// The same numbers under every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}
    double uniform(double low, double high)
    {
        return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
    }
    double log_uniform(double low, double high) { return std::exp(uniform(std::log(low), std::log(high))); }
    double normal()
    {
        const double radius = std::sqrt(-2 * std::log(1 - uniform(0, 1)));
        return radius * std::cos(uniform(0, 2 * std::numbers::pi));
    }
    int below(int count) { return static_cast<int>(uniform(0, count)); }

private:
    std::mt19937_64 engine_;
};

enum class Kind {
    hot_co2, ///< similar widths, and intensities over many decades
    water,   ///< widths over a factor of 25, negative exponents, and large shifts
    odd      ///< unlike molecules, clusters, lines of no width or intensity, and a few very strong ones
};

/// Unsorted.
Lines random_lines(Kind kind, std::size_t count, double low, double high, Random &random);

/// With the decimals that HITRAN's records have, which packing keeps exactly.
Line as_printed(Line line);
Lines as_printed(Lines lines);

} // namespace oracle
