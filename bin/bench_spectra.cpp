// The spectrum workloads of trifid bench, on generated lines like hot CO2's.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <sstream>

#include "bin/bench.hpp"
#include "bin/terminal.hpp"

namespace cli {
namespace {

constexpr double grid_step = 0.002;

/// Evenly spaced, with the decimals that databases print.
trifid::Lines hot_lines(std::size_t count, double low, double high)
{
    constexpr std::size_t batch = 100'000;
    std::mt19937_64 engine(1); // NOLINT(bugprone-random-generator-seed): every run has the same work
    const auto uniform = [&](double from, double to, double per_unit) {
        return std::rint(std::uniform_real_distribution(from, to)(engine) * per_unit) / per_unit;
    };
    trifid::Packer packer;
    for (std::size_t first = 0; first < count; first += batch) {
        trifid::LineArrays arrays;
        arrays.count = std::min(batch, count - first);
        std::vector<int> molecule(arrays.count, 2), isotopologue;
        std::vector<double> wavenumber, intensity, energy, air, self, exponent, shift;
        for (std::size_t at = first; at < first + arrays.count; at++) {
            isotopologue.push_back(1 + static_cast<int>(at % 3));
            wavenumber.push_back(
                std::rint(1e6 * std::lerp(low, high, static_cast<double>(at) / static_cast<double>(count))) / 1e6);
            energy.push_back(uniform(0, 14000, 1e4));
            intensity.push_back(std::exp(uniform(-60, -44, 1e6) - energy.back() / 205.7));
            air.push_back(uniform(0.05, 0.078, 1e4));
            self.push_back(uniform(0.06, 0.11, 1e3));
            exponent.push_back(uniform(0.55, 0.83, 1e2));
            shift.push_back(uniform(-0.006, 0, 1e6));
        }
        arrays.molecule = molecule.data();
        arrays.isotopologue = isotopologue.data();
        arrays.wavenumber_cm1 = wavenumber.data();
        arrays.intensity_cm = intensity.data();
        arrays.lower_state_energy_cm1 = energy.data();
        arrays.air_hwhm_cm1_atm = air.data();
        arrays.self_hwhm_cm1_atm = self.data();
        arrays.air_exponent = exponent.data();
        arrays.air_shift_cm1_atm = shift.data();
        packer.add(arrays);
    }
    return trifid::Lines(packer);
}

class Workload {
public:
    Workload(std::string kind, double count, double low, double width)
        : kind_(std::move(kind)), lines_(hot_lines(static_cast<std::size_t>(count), low, low + width)),
          options_(low, low + grid_step * stride(width) * intervals, grid_step)
    {
        trifid::SpectrumOptions few(low, options_.wavenumber_max_cm1, grid_step * stride(width));
        few.method = TRIFID_METHOD_DIRECT;
        few.tolerance = 1e-5;
        few.memory_limit_bytes = 400'000'000;
        direct_ = trifid::Spectrum(lines_, few, {gas_}, trifid::Device("cpu"));
    }

    void run(Bench &bench, const trifid::Device &device, bool prepares) const
    {
        trifid::SpectrumPlan plan(lines_, options_, device);
        time(bench, device, plan, kind_);
        if (!prepares) return;
        const trifid::Preparation done = plan.prepare({1000, 0.05, 0}, {2000, 0.2, 0.2});
        time(bench, device, plan, kind_ + ", prepared in " + significant(done.seconds, 2) + " s");
    }

private:
    static constexpr std::size_t intervals = 16; ///< between the points that are checked
    static double stride(double width) { return std::ceil(width / grid_step / intervals); }

    void time(Bench &bench, const trifid::Device &device, trifid::SpectrumPlan &plan, const std::string &kind) const
    {
        trifid::Spectrum spectrum;
        const double seconds = Bench::seconds_of([&] { spectrum = trifid::Spectrum(plan, {gas_}); });
        const double floor = 1e-3 * *std::max_element(spectrum.values(), spectrum.values() + spectrum.size());
        double error = 0;
        for (std::size_t k = 0; k <= intervals; k++) {
            const double exact = direct_.values()[k];
            error = std::max(
                std::abs(spectrum.values()[k * (spectrum.size() - 1) / intervals] - exact) / (exact + floor), error);
        }
        const double millions = 1e-6 * static_cast<double>(lines_.size());
        bench.print(significant(millions, 3) + "M lines, " + kind, device.info()->id, seconds,
                    std::to_string(std::lround(millions / seconds)) + "M lines/s", error / options_.tolerance);
    }

    std::string kind_;
    trifid::Lines lines_;
    trifid::SpectrumOptions options_;
    trifid::Conditions gas_{1500, 0.1, 0.1};
    trifid::Spectrum direct_;
};

/// The example list with each record many times over, in a file that has no name.
void read_text(Bench &bench)
{
    std::string text;
    const trifid_write_fn append = [](void *to, const void *bytes, size_t count) {
        static_cast<std::string *>(to)->append(static_cast<const char *>(bytes), count);
        return 0;
    };
    trifid::call(trifid_example_co, nullptr, append, &text);
    const std::unique_ptr<FILE, int (*)(FILE *)> file(std::tmpfile(), std::fclose);
    const auto copies = static_cast<std::size_t>(std::ceil(bench.scale * 160e6 / static_cast<double>(text.size())));
    std::istringstream records(text);
    for (std::string record; file && std::getline(records, record);)
        for (std::size_t k = 0; k < copies; k++) std::fprintf(file.get(), "%s\n", record.c_str());
    if (!file || std::fflush(file.get()) != 0 || std::ferror(file.get()) != 0)
        throw std::runtime_error("a temporary file of 160 MB cannot be written; free some space in /tmp");
    std::size_t count = 0;
    const double seconds =
        Bench::seconds_of([&] { count = trifid::Lines("/dev/fd/" + std::to_string(fileno(file.get()))).size(); });
    const bool is_whole = count == copies * static_cast<std::size_t>(std::ranges::count(text, '\n'));
    bench.print("reading text", "host", seconds,
                significant(1e-9 * static_cast<double>(copies * text.size()) / seconds, 2) + " GB/s",
                is_whole ? 0 : HUGE_VAL);
}

} // namespace

/// The crowded lines are as close as 240 million would be in the wide range.
void bench_spectra(Bench &bench)
{
    read_text(bench);
    const auto on_each_device = [&](const Workload &workload, bool prepares) {
        for (const trifid::Device &device : bench.devices) workload.run(bench, device, prepares);
    };
    on_each_device({"wide", 8e6 * bench.scale, 1750, 650 * bench.scale}, false);
    on_each_device({"crowded", 8e6 * bench.scale, 2000, 650.0 / 30 * bench.scale}, true);
}

} // namespace cli
