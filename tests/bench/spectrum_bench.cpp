// Times one spectrum workload on one device, checks the result against the oracle, and prints a line of JSON.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>

#include "tests/bench/bench.hpp"
#include "tests/support/random_lines.hpp"

namespace {

constexpr const char *usage = R"(usage: spectrum_bench [KEY=VALUE]...
  file=PATH or count=N   a line list, or that many generated hot CO2 lines [count=2e6]
  low, high, step        the grid [1750, 2400, 0.002]
  T, p, x                the gas; each run adds 1 K [1500, 0.1, 0.1]
  device, method, tolerance, runs
  check=N                points to check against the oracle, which reads the list again [200]
  text=PATH              for the oracle, if the list is packed
)";

using bench::median, bench::peak_megabytes, bench::seconds_since;

int run(const bench::Settings &settings)
{
    const auto number = [&](const char *key) { return std::stod(settings.at(key)); };
    const std::string &file = settings.at("file");
    oracle::Random random(1);
    oracle::Lines exact_lines;
    if (file.empty())
        exact_lines = oracle::random_lines(oracle::Kind::hot_co2, static_cast<std::size_t>(number("count")),
                                           number("low"), number("high"), random);

    auto start = std::chrono::steady_clock::now();
    const trifid::Lines lines = file.empty() ? oracle::load(exact_lines) : trifid::Lines(file);
    const double load_seconds = seconds_since(start), load_megabytes = peak_megabytes();

    trifid::SpectrumOptions options(number("low"), number("high"), number("step"));
    options.tolerance = number("tolerance");
    options.method = std::map<std::string, trifid_method>{{"auto", TRIFID_METHOD_AUTO},
                                                          {"matrix", TRIFID_METHOD_MATRIX},
                                                          {"tree", TRIFID_METHOD_TREE},
                                                          {"direct", TRIFID_METHOD_DIRECT}}
                         .at(settings.at("method"));
    trifid::Conditions gas(number("T"), number("p"), number("x"));
    start = std::chrono::steady_clock::now();
    trifid::SpectrumPlan plan(lines, options, trifid::Device(settings.at("device")));
    trifid::Spectrum spectrum(plan, {gas});
    const double first_seconds = seconds_since(start), megabytes = peak_megabytes();

    std::vector<double> times;
    std::map<std::string, std::vector<double>> stages;
    for (int k = 0; k < std::max(number("runs"), 1.0); k++) {
        gas.temperature_k += 1;
        start = std::chrono::steady_clock::now();
        spectrum = trifid::Spectrum(plan, {gas});
        times.push_back(seconds_since(start));
        for (const trifid_stage &stage : trifid::collect(trifid_report_stage, &spectrum.report()))
            stages[stage.name].push_back(stage.seconds);
    }

    const auto checked = static_cast<std::size_t>(number("check"));
    if (checked > 0 && !file.empty())
        exact_lines = oracle::read_lines(settings.at("text").empty() ? file : settings.at("text"));
    const double error = checked > 0 ? oracle::sampled_error(spectrum, exact_lines, gas, checked) : 0;

    std::cout.precision(4);
    std::cout << R"({"device": ")" << spectrum.report().device << R"(", "method": ")" << spectrum.report().method
              << R"(", "lines": )" << lines.size() << R"(, "seconds": )" << median(times) << R"(, "first_seconds": )"
              << first_seconds << R"(, "load_seconds": )" << load_seconds << R"(, "load_megabytes": )" << load_megabytes
              << R"(, "megabytes": )" << megabytes << R"(, "error": )"
              << (checked > 0 ? std::to_string(std::min(error, 1e9)) : "null") << R"(, "stages": {)";
    for (const auto &[name, seconds] : stages)
        std::cout << (name == stages.begin()->first ? "\"" : ", \"") << name << "\": " << median(seconds);
    std::cout << "}}\n";
    if (error <= options.tolerance) return 0;
    std::cerr << "spectrum_bench: the result is outside the tolerance\n";
    return 1;
}

} // namespace

int main(int argc, char **argv)
{
    return bench::run(argc, argv, usage,
                      {{"file", ""},
                       {"text", ""},
                       {"count", "2e6"},
                       {"low", "1750"},
                       {"high", "2400"},
                       {"step", "0.002"},
                       {"T", "1500"},
                       {"p", "0.1"},
                       {"x", "0.1"},
                       {"device", "cpu"},
                       {"method", "auto"},
                       {"tolerance", "1e-3"},
                       {"runs", "15"},
                       {"check", "200"}},
                      run);
}
