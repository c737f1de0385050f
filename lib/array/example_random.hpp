// Random numbers for modelled data. The standard distributions would differ between C++ libraries.
#pragma once

#include <cmath>
#include <numbers>
#include <random>

namespace trifid {

class ExampleRandom {
public:
    explicit ExampleRandom(std::uint64_t seed) : bits_(seed) {}

    /// From 0 to 1, both left out.
    double uniform() { return (static_cast<double>(bits_() >> 12) + 0.5) * 0x1p-52; }

    /// With a mean of 0 and a standard deviation of 1.
    double normal()
    {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

private:
    std::mt19937_64 bits_;
};

} // namespace trifid
