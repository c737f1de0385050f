// The convolution workloads of trifid bench: a random float32 image on the device, and dense random kernels.
#include <algorithm>
#include <cmath>
#include <random>

#include "bin/bench.hpp"

namespace cli {
namespace {

struct Square {
    Square(std::int64_t length, std::mt19937_64 &engine) : side(length), pixels(static_cast<std::size_t>(side * side))
    {
        std::ranges::generate(pixels, [&] { return std::uniform_real_distribution(0.1F, 1.0F)(engine); });
    }
    [[nodiscard]] trifid::View view() const { return {pixels.data(), {side, side}}; }
    [[nodiscard]] double at(std::int64_t row, std::int64_t column) const
    {
        return pixels[static_cast<std::size_t>(row * side + column)];
    }

    std::int64_t side;
    std::vector<float> pixels;
};

/// Along the diagonal, away from the edges. All the terms are positive, so the contract's bound is a relative one.
double error_of(const Square &out, const Square &image, const Square &kernel)
{
    const std::int64_t reach = kernel.side / 2;
    double worst = 0;
    for (std::int64_t at = reach; at < image.side - reach; at += 37) {
        double sum = 0, weight = 0;
        for (std::int64_t row = 0; row < kernel.side; row++)
            for (std::int64_t column = 0; column < kernel.side; column++) {
                sum += kernel.at(row, column) * image.at(at + reach - row, at + reach - column);
                weight += kernel.at(row, column);
            }
        worst = std::max(std::abs(out.at(at, at) * weight / sum - 1), worst);
    }
    return worst / 1e-5;
}

} // namespace

void bench_convolution(Bench &bench)
{
    std::mt19937_64 engine(1); // NOLINT(bugprone-random-generator-seed): every run has the same work
    const Square image(std::lround(4096 * std::sqrt(bench.scale)), engine);
    Square out(image.side, engine);
    for (const int taps : {3, 5, 11, 25, 101}) {
        const Square kernel(taps, engine);
        for (const trifid::Device &device : bench.devices) {
            const trifid::Array from(image.view(), device);
            trifid::Array to(TRIFID_TYPE_FLOAT32, {image.side, image.side}, device);
            trifid::ConvolvePlan plan(image.view(), kernel.view(), {}, device);
            const double seconds = Bench::seconds_of([&] { plan.run(from, to); });
            to.download(out.view());
            const auto square = [](std::int64_t side) { return std::to_string(side) + " x " + std::to_string(side); };
            bench.print(square(image.side) + " image, " + square(taps) + " kernel", device.info()->id, seconds,
                        std::to_string(std::lround(1e-6 * static_cast<double>(image.pixels.size()) / seconds)) +
                            "M pixels/s",
                        error_of(out, image, kernel));
        }
    }
}

} // namespace cli
