// trifid spectrum: computes spectra, and writes or plots them.
#include <unistd.h>

#include "bin/arguments.hpp"

namespace cli {
namespace {

struct SpectrumCall {
    Arguments spectrum;
    std::string output, format, device;
    PlotOptions plot;
    bool timing = false;

    [[nodiscard]] bool writes_file() const { return !output.empty() && output != "-"; }
    [[nodiscard]] const char *format_or(const char *otherwise) const
    {
        return format.empty() ? otherwise : format.c_str();
    }
};

void check_outputs(const SpectrumCall &arguments)
{
    if (!arguments.writes_file()) trifid::call(trifid_spectrum_check_output, "/dev/null", arguments.format_or("txt"));
    check_spectrum_outputs(arguments.spectrum, arguments.writes_file() ? arguments.output : "",
                           arguments.format_or(nullptr), arguments.plot);
}

void write_outputs(const SpectrumCall &arguments, const trifid::Spectrum &spectrum)
{
    const bool only_plot_wanted =
        arguments.output.empty() && !arguments.plot.path.empty() && isatty(STDOUT_FILENO) != 0;
    if (!arguments.writes_file() && !only_plot_wanted)
        trifid::call(trifid_spectrum_write, spectrum.get(), arguments.format_or("txt"), write_to_stdout, nullptr);
    const DeferredSignals deferred;
    if (arguments.writes_file()) spectrum.save(arguments.output, arguments.format_or(nullptr));
    if (!arguments.plot.path.empty()) spectrum.save(arguments.plot.path, arguments.plot.format());
}

int run(const SpectrumCall &arguments)
{
    check_outputs(arguments);
    const trifid::Device device = arguments.device.empty() ? trifid::Device() : trifid::Device(arguments.device);
    print_warnings(device.warnings());
    const trifid::Spectrum spectrum =
        arguments.spectrum.run([&](const trifid::Request &request) { return request.spectrum(device); });
    print_warnings(spectrum.warnings());
    write_outputs(arguments, spectrum);
    if (arguments.timing) print_timing(spectrum.report());
    return 0;
}

} // namespace

void add_spectrum(Command &parent)
{
    const auto arguments = std::make_shared<SpectrumCall>();
    Command command = parent.subcommand(
        "spectrum", "Compute a gas's absorption, transmittance or radiance, line by line",
        "  trifid spectrum co.par --range 2000 2300 -T 1500 -p 1 -x 0.01 -o co.txt --plot co.svg\n"
        "  trifid spectrum co.par --range 4.4um 5um --step 0.1 --sampling average -T 300,1500 -p 500mbar -o co.npy\n"
        "  trifid spectrum co.par --range 2000 2300 -T 1500 -x 0.01 -L 10 --quantity transmittance --slit "
        "gaussian:0.5\n"
        "  trifid spectrum co.par --range 4.4um 5um --axis nm --tvib 3000 --trot 600 -x 1% --quantity radiance");
    declare_spectrum(arguments->spectrum, command);
    command.option({"-o,--output", "FILE", "A .txt, .csv, .npy or .fits file [standard output]"}, arguments->output);
    command.option({"--format", "NAME", "txt, csv, npy or fits [by the output's name, else txt]"}, arguments->format);
    arguments->plot.declare(command, "Also plot the spectrum and any derivatives, as SVG");
    command.option(device_option, arguments->device);
    command.flag("--timing", arguments->timing, "Show the method, and the time of each stage");
    command.on_run([arguments] { return run(*arguments); });
}

} // namespace cli
