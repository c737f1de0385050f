// Times one convolution workload on one device, checks the result against the oracle, and prints a line of JSON.
#include <algorithm>

#include "tests/bench/bench.hpp"
#include "tests/support/convolve_oracle.hpp"

namespace {

constexpr const char *usage = R"(usage: convolve_bench [KEY=VALUE]...
  side, taps     of the image and of a dense random kernel [4096, 11]
  least          the least pixel; the greatest is 1 [0]
  blanks         the share of pixels that are blank [0]
  star           the value of one pixel in every 10,000 [none]
  separable      1 for a kernel that is [0]
  call           resident (a plan, with arrays on the device) or whole (trifid_convolve on the host's) [resident]
  device, method, type, runs
  peak=1         only measure the processor's float32 multiply-adds
)";

constexpr int chains = 12, rounds = 15'000'000; // enough independent sums to hide the latency

using Floats4 = float __attribute__((vector_size(16)));
using Floats8 = float __attribute__((vector_size(32)));
using Floats16 = float __attribute__((vector_size(64)));

template <class Vector> [[gnu::always_inline]] inline double multiply_adds()
{
    volatile float unknown = 0.5;
    const Vector factor = Vector{} + unknown;
    Vector sums[chains];
    for (Vector &sum : sums) sum = Vector{} + unknown;
    for (int round = 0; round < rounds; round++) {
#pragma GCC unroll 12
        for (Vector &sum : sums) sum = sum * factor + factor;
    }
    for (const Vector &sum : sums) unknown = sum[0];
    return 2.0 * sizeof(Vector) / sizeof(float) * chains * rounds;
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] double widest_multiply_adds()
{
    return multiply_adds<Floats16>();
}

[[gnu::target("avx2,fma")]] double wide_multiply_adds()
{
    return multiply_adds<Floats8>();
}
#endif

/// Operations a second on all threads, at best.
double peak_rate()
{
    double best = 0;
    for (int trial = 0; trial < 7; trial++) {
        const auto start = std::chrono::steady_clock::now();
        double operations = 0;
#pragma omp parallel reduction(+ : operations)
#ifdef __x86_64__
        operations += __builtin_cpu_supports("avx512f") ? widest_multiply_adds()
                      : __builtin_cpu_supports("fma")   ? wide_multiply_adds()
                                                        : multiply_adds<Floats4>();
#else
        operations += multiply_adds<Floats4>();
#endif
        best = std::max(best, operations / bench::seconds_since(start));
    }
    return best;
}

int run(const bench::Settings &settings)
{
    const auto number = [&](const char *key) { return std::stod(settings.at(key)); };
    if (number("peak") != 0) {
        std::cout << R"({"operations_a_second": )" << peak_rate() << "}\n";
        return 0;
    }
    oracle::Random random(1);
    const oracle::Shape shape(2, std::lround(number("side"))), taps(2, std::lround(number("taps")));
    oracle::Image image = oracle::random_image(shape, number("least"), 1, random), out = image;
    const oracle::Image kernel =
        (number("separable") != 0 ? oracle::separable_kernel : oracle::random_image)(taps, 0, 1, random);
    const double blanks = number("blanks"), star = number("star");
    for (double &pixel : image.values) {
        const double draw = random.uniform(0, 1);
        pixel = draw < blanks ? NAN : star != 0 && draw > 1 - 1e-4 ? star : pixel;
    }
    trifid::ConvolveOptions options;
    const std::map<std::string, trifid_convolve_method> methods = {{"auto", TRIFID_CONVOLVE_AUTO},
                                                                   {"direct", TRIFID_CONVOLVE_DIRECT},
                                                                   {"separable", TRIFID_CONVOLVE_SEPARABLE},
                                                                   {"fft", TRIFID_CONVOLVE_FFT}};
    options.method = methods.at(settings.at("method"));
    const trifid_type type = settings.at("type") == "float64" ? TRIFID_TYPE_FLOAT64 : TRIFID_TYPE_FLOAT32;
    const trifid::Device device(settings.at("device")), host;
    const bool resident = settings.at("call") == "resident";
    const trifid::Array frame(image.view(), resident ? device : host, type);
    trifid::Array result(type, shape, resident ? device : host);
    trifid::ConvolvePlan plan(frame.view(), kernel.view(), options, device);

    std::vector<std::pair<double, trifid::Outcome>> runs;
    for (int k = 0; k <= number("runs"); k++) {
        const auto start = std::chrono::steady_clock::now();
        trifid::Outcome outcome = resident
                                      ? plan.run(frame, result)
                                      : trifid::convolve(frame.view(), kernel.view(), result.view(), options, device);
        if (k > 0) runs.emplace_back(bench::seconds_since(start), std::move(outcome));
    }
    std::ranges::sort(runs, {}, [](const auto &timed) { return timed.first; });
    const auto &[seconds, median] = runs.at(runs.size() / 2);

    result.download(out.view());
    double error = 0;
    for (int sample = 0; sample < 2000; sample++) { // the first few are on the edge
        const std::int64_t at =
            sample < 100 ? random.below(static_cast<int>(shape[1])) : random.below(static_cast<int>(out.values.size()));
        error = std::max(error, oracle::error_of(out.values[at], oracle::convolve_at(image, kernel, options, at)));
    }
    const trifid_report &report = median.report();
    std::cout << R"({"device": ")" << report.device << R"(", "method": ")" << report.method << R"(", "precision": ")"
              << report.precision << R"(", "seconds": )" << seconds << R"(, "best_seconds": )" << runs[0].first
              << R"(, "error": )" << error;
    bench::print_stages(report);
    return error <= (type == TRIFID_TYPE_FLOAT32 ? 1e-5 : 1e-10) ? 0 : 1;
}

} // namespace

int main(int argc, char **argv)
{
    return bench::run(argc, argv, usage,
                      {{"side", "4096"},
                       {"taps", "11"},
                       {"least", "0"},
                       {"blanks", "0"},
                       {"star", "0"},
                       {"separable", "0"},
                       {"call", "resident"},
                       {"device", "cpu"},
                       {"method", "auto"},
                       {"type", "float32"},
                       {"runs", "15"},
                       {"peak", "0"}},
                      run);
}
