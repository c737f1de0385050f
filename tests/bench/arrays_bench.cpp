// Times one piece of array work on one device, checks the result, and prints a line of JSON.
#include <algorithm>
#include <cmath>
#include <functional>
#include <trifid/arrays.hpp>

#include "tests/bench/bench.hpp"

namespace {

using namespace trifid;
using bench::Bandwidth, bench::time_of;

constexpr const char *usage = R"(usage: arrays_bench [KEY=VALUE]...
  work     formula (a*x + exp(y)), slope (its derivative by y), add, sum, mean, min, max, std,
           comoving, luminosity, angular, age, or compile [formula]
  rows     of 8192 elements [8192]
  axis     0, 1 or all [all]
  fresh    1 to make a new array for each result [0]
  type     float32 or float64
  device, runs
)";

constexpr std::int64_t width = 8192;

/// What every row holds, times a factor that is exact.
double element(std::int64_t row, std::int64_t column)
{
    return static_cast<double>((column * 2654435761 + 5000) % 8191 + 1) / 4096 * static_cast<double>(1 + row % 2);
}

double last_of(const Array &array)
{
    Array corner = slice(array, 0, -1, INT64_MAX);
    if (array.view().rank > 1) corner = slice(corner, 1, -1, INT64_MAX);
    double value = 0;
    corner.download(View(&value, std::vector<std::int64_t>(array.view().rank, 1)));
    return value;
}

/// Of the last column, the last row, or both rows, since the rest repeat them.
double statistic_of(int statistic, const std::string &axis, std::int64_t rows)
{
    std::vector<double> values;
    for (std::int64_t row = axis == "1" ? 1 : 0; row < 2; row++)
        for (std::int64_t column = axis == "0" ? width - 1 : 0; column < width; column++)
            values.push_back(element(row, column));
    long double sum = 0, squares = 0;
    const auto count = static_cast<double>(values.size());
    for (const double value : values) sum += value;
    for (const double value : values) squares += std::pow(value - sum / count, 2);
    const long double all[] = {sum * (axis == "1" ? 1 : static_cast<double>(rows) / 2), sum / count,
                               std::ranges::min(values), std::ranges::max(values), std::sqrt(squares / count)};
    return static_cast<double>(all[statistic]);
}

int time_compiling(const Device &device)
{
    const double seconds = time_of([&] {
        const Kernel kernel("TF_KERNEL(seven, TF_OUT(int) y) { TF_ITEMS(i, 1) y[i] = 7; }", device);
        const Array y(TRIFID_TYPE_INT32, {1}, device);
        kernel.launch({1}, 1, {y});
        if (last_of(y) != 7) throw std::runtime_error("the kernel gave the wrong value");
    });
    std::cout << R"({"seconds": )" << seconds << "}\n";
    return 0;
}

int run(const bench::Settings &settings)
{
    const Device device(settings.at("device"));
    const std::string &work = settings.at("work"), &axis = settings.at("axis");
    if (work == "compile") return time_compiling(device);
    const std::int64_t rows = std::stoll(settings.at("rows")) / 2 * 2;
    const trifid_type type = settings.at("type") == "float64" ? TRIFID_TYPE_FLOAT64 : TRIFID_TYPE_FLOAT32;
    const auto place_in = [&](const std::vector<std::string> &names) {
        const auto found = std::ranges::find(names, work);
        return found != names.end() ? static_cast<int>(found - names.begin()) : -1;
    };
    const int statistic = place_in({"sum", "mean", "min", "max", "std"}),
              quantity = place_in({"comoving", "luminosity", "angular", "age"});
    if (statistic < 0 && quantity < 0 && place_in({"formula", "slope", "add"}) < 0) throw std::runtime_error(usage);

    std::vector<double> pattern(2 * width);
    for (std::int64_t at = 0; at < 2 * width; at++) pattern[at] = element(at / width, at % width);
    const Array x = repeat(Array(View(pattern.data(), {2, width}), device, type), {}, {rows / 2, 1});
    const Array y = statistic < 0 ? convert(x) : slice(x, 0, 0, 1),
                out = convert(y, quantity >= 0 ? TRIFID_TYPE_FLOAT64 : type);
    const Array *into = settings.at("fresh") == "1" ? nullptr : &out;
    const Formula formula("a*x + exp(y)", work == "slope" ? "y" : nullptr);
    const auto compute = [&] {
        if (statistic >= 0)
            return reduce(x, static_cast<trifid_statistic>(statistic),
                          axis == "all" ? std::vector<int>{} : std::vector{std::stoi(axis)});
        if (quantity >= 0) return Cosmology()(static_cast<trifid_cosmic_quantity>(quantity), x, into);
        return work == "add" ? combine(TRIFID_OPERATION_ADD, x, y, into) : formula({2.5, x, y}, into);
    };

    const double value = last_of(compute()), last = pattern.back();
    const double exact = statistic >= 0  ? statistic_of(statistic, axis, rows)
                         : work == "add" ? 2 * last
                                         : (work == "slope" ? 0 : 2.5 * last) + std::exp(last);
    const double error = quantity >= 0 ? 0 : std::abs(value / exact - 1); // the caller checks distances against Astropy
    Bandwidth bandwidth;
    double seconds = HUGE_VAL;
    for (int count = std::stoi(settings.at("runs")); count > 0; count--) {
        bandwidth.measure();
        seconds = std::min(seconds, time_of([&] {
                               compute();
                               device.wait();
                           }));
    }
    const std::int64_t arrays = statistic >= 0 ? 1 : quantity >= 0 || work == "slope" ? 2 : 3;
    std::cout.precision(15);
    std::cout << R"({"device": ")" << device.info()->id << R"(", "seconds": )" << seconds << R"(, "bytes": )"
              << arrays * rows * width * (type == TRIFID_TYPE_FLOAT64 ? 8 : 4) << R"(, "host_bandwidth": )"
              << bandwidth.best() << R"(, "last_input": )" << last << R"(, "last_output": )" << value
              << R"(, "error": )" << error << "}\n";
    return error <= (type == TRIFID_TYPE_FLOAT64 ? 1e-12 : 1e-6) ? 0 : 1;
}

} // namespace

int main(int argc, char **argv)
{
    return bench::run(argc, argv, usage,
                      {{"work", "formula"},
                       {"rows", "8192"},
                       {"axis", "all"},
                       {"fresh", "0"},
                       {"type", "float32"},
                       {"device", "cpu"},
                       {"runs", "9"}},
                      run);
}
