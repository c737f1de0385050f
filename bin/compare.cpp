// trifid compare: runs one computation on several devices, and sets each against the first.
#include <algorithm>
#include <iostream>

#include "bin/spectrum_arguments.hpp"
#include "bin/terminal.hpp"

namespace cli {
namespace {

struct Arguments {
    SpectrumArguments spectrum;
    std::vector<std::string> devices;
    bool timing = false;
};

std::string place_of(const trifid_comparison_row &row, const trifid::Spectrum &reference)
{
    const std::string condition = trifid_spectrum_condition_count(reference.get()) > 1
                                      ? ", condition " + std::to_string(row.index / reference.size() + 1)
                                      : "";
    return " at " + significant(reference.axis()[row.index % reference.size()], 12) + " cm-1" + condition + " (" +
           significant(row.value, 9) + " against " + significant(row.reference, 9) + ")";
}

void print_rows(const trifid::SpectrumComparison &comparison)
{
    std::vector<std::vector<std::string>> table = {
        {"device", "method", "set-up", "time", "transfers", "speed-up", "worst difference"}};
    for (const trifid_comparison_row &row : comparison.rows()) {
        const std::string difference =
            significant(row.difference, 2) + (row.difference > 0 ? place_of(row, comparison.reference()) : "");
        table.push_back({row.report->device, row.report->method, milliseconds(row.setup_seconds),
                         milliseconds(row.report->seconds), milliseconds(row.report->transfer_seconds),
                         significant(row.speedup, 3) + "x", table.size() == 1 ? "(reference)" : difference});
    }
    print_table(std::cout, table);
}

int run_spectrum(const Arguments &arguments)
{
    arguments.spectrum.rehearse(trifid::Device("cpu"));
    for (const std::string &name : arguments.devices) const trifid::Device present(name);
    const trifid::Lines lines = arguments.spectrum.load();
    trifid::SpectrumOptions options = arguments.spectrum.options();
    const auto comparison = with_progress(options, [&] {
        return trifid::SpectrumComparison(arguments.devices, lines, options, arguments.spectrum.conditions());
    });
    print_warnings(comparison.warnings());
    print_rows(comparison);
    int status = 0;
    for (const trifid_comparison_row &row : comparison.rows()) {
        if (arguments.timing) print_timing(*row.report);
        if (row.agrees != 0) continue;
        std::cerr << "trifid: " << row.report->device << " differs by more than the tolerance, " << options.tolerance
                  << "; --method direct shows whether its FFT is at fault\n";
        status = 1;
    }
    return status;
}

} // namespace

void add_compare(Command &parent)
{
    const auto arguments = std::make_shared<Arguments>();
    const char *examples = "  trifid compare spectrum co.par --range 2000 2300 -T 1500 -p 1 -x 0.01\n"
                           "  trifid compare --devices cpu,opencl spectrum co.par --range 2000 2300 --tolerance 1e-5";
    Command compare =
        parent.subcommand("compare", "Run on several devices, and compare their times and results", examples);
    Command spectrum = compare.subcommand("spectrum", "Compare a spectrum; exits with 1 past the tolerance", examples);
    arguments->spectrum.declare(spectrum);
    // The options of the comparison may stand before or after what is compared.
    const auto later = std::make_shared<Arguments>();
    for (auto [command, into] : {std::pair(&compare, arguments.get()), std::pair(&spectrum, later.get())}) {
        command->list({"--devices", "NAME,...", "The first is the reference [all]"}, into->devices);
        command->flag("--timing", into->timing, "Show the time of each stage on each device");
    }
    spectrum.on_run([arguments, later] {
        arguments->devices.insert(arguments->devices.end(), later->devices.begin(), later->devices.end());
        arguments->timing = arguments->timing || later->timing;
        return run_spectrum(*arguments);
    });
}

} // namespace cli
