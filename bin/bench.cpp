// trifid bench: times generated workloads on each device, and checks their results.
#include "bin/bench.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <numeric>

#include "bin/command.hpp"
#include "bin/terminal.hpp"

namespace cli {
namespace {

struct BenchCall {
    std::vector<std::string> workloads, devices;
    bool quick = false;
};

void print_row(const std::string &workload, const std::string &device, const std::string &time, const std::string &rate,
               const std::string &check)
{
    std::cout << std::left << std::setw(44) << workload << std::setw(10) << device << std::right << std::setw(12)
              << time << std::setw(20) << rate << "  " << check << '\n'
              << std::flush;
}

int run(const BenchCall &arguments)
{
    using Workload = void (*)(Bench &);
    std::vector<Workload> workloads;
    workloads.reserve(arguments.workloads.size());
    for (const std::string &word : arguments.workloads)
        workloads.push_back(
            choose<Workload>(word, "a workload", {{"spectra", bench_spectra}, {"convolve", bench_convolution}}));
    if (workloads.empty()) workloads = {bench_spectra, bench_convolution};
    std::vector<trifid::Device> devices(arguments.devices.begin(), arguments.devices.end());
    if (devices.empty()) {
        const trifid::DeviceList list;
        for (const trifid_device_info &device : list.devices())
            if (std::string(device.backend) != "check") devices.emplace_back(device.id);
    }
    for (const trifid::Device &device : devices)
        std::cout << device.info()->id << ": " << device.info()->name << "; " << device.info()->details << '\n';
    std::cout << '\n';
    print_row("workload", "device", "time", "rate", "error over the allowed");
    Bench bench(std::move(devices), arguments.quick ? 1.0 / 64 : 1);
    for (const Workload workload : workloads) workload(bench);
    if (bench.has_failed())
        throw std::runtime_error("a result is outside its tolerance; report this with the output above");
    return 0;
}

} // namespace

double Bench::seconds_of(const std::function<void()> &work)
{
    constexpr std::size_t most_calls = 7;
    constexpr double enough_seconds = 2;
    work();
    std::vector<double> times;
    while (times.size() < most_calls && std::accumulate(times.begin(), times.end(), 0.0) < enough_seconds) {
        const auto start = std::chrono::steady_clock::now();
        work();
        times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void Bench::print(const std::string &workload, const std::string &device, double seconds, const std::string &rate,
                  double error)
{
    has_failed_ = has_failed_ || !(error <= 1);
    print_row(workload, device, milliseconds(seconds), rate, significant(error, 2) + (error <= 1 ? "" : "  FAILED"));
}

void add_bench(Command &parent)
{
    const auto arguments = std::make_shared<BenchCall>();
    Command command = parent.subcommand("bench", "Time spectra and convolutions on this machine's devices",
                                        "  trifid bench\n  trifid bench spectra --devices cpu,cuda");
    command.words({"WORKLOADS", "NAME...", "spectra or convolve [both]"}, arguments->workloads, 0);
    command.list({"--devices", "NAME,...", "As for --device [all but check]"}, arguments->devices);
    command.flag("--quick", arguments->quick, "Use tiny workloads, which show only that a device works");
    command.on_run([arguments] { return run(*arguments); });
}

} // namespace cli
