// trifid convolve: convolves a FITS image or cube, or makes the kernel that matches two images.
#include <algorithm>
#include <filesystem>

#include "bin/convolve_arguments.hpp"
#include "bin/terminal.hpp"
#include "bin/units.hpp"

namespace cli {
namespace {

struct ConvolveCall {
    ConvolveArguments convolve;
    std::string output, plot, device, memory_limit, make_kernel, least_amplitude = "0.005";
    bool timing = false, quiet = false;
};

/// Unless one is given, it is in the present folder, and named after the image.
std::string output_path(const ConvolveCall &arguments, const char *suffix)
{
    std::string path = arguments.output == "-" ? "/dev/stdout" : arguments.output;
    if (path.empty()) path = arguments.convolve.output_name(suffix);
    check_unclaimed(path, arguments.convolve.inputs());
    return path;
}

int make_kernel(const ConvolveCall &arguments)
{
    if (!arguments.plot.empty()) throw Misuse("--plot shows a convolution, and --makekernel does none; leave one out");
    const std::string path = output_path(arguments, "_kernel.fits");
    const int radius = whole_number(arguments.make_kernel, "--makekernel");
    const double least_amplitude = plain_number(arguments.least_amplitude, "--minsharpspec");
    const trifid::Array blurry(arguments.convolve.open_image()), sharp = arguments.convolve.kernel(blurry.view());
    const auto kernel =
        trifid::Array::made_by(trifid_profile_match, &blurry.view(), &sharp.view(), radius, least_amplitude);
    const DeferredSignals deferred;
    kernel.save_fits(path, "The kernel that turns " + arguments.convolve.kernel_name() + " into " +
                               arguments.convolve.inputs()[0] + "; --makekernel " + arguments.make_kernel +
                               " --minsharpspec " + arguments.least_amplitude);
    return 0;
}

int run(const ConvolveCall &arguments)
{
    trifid::ConvolveOptions options = arguments.convolve.options();
    arguments.convolve.limit_threads();
    if (!arguments.make_kernel.empty()) return make_kernel(arguments);
    const std::string path = output_path(arguments, "_convolved.fits"),
                      history = "Kernel: " + arguments.convolve.kernel_name();
    trifid::ConvolveOutput output(path.c_str());
    output.history = history.c_str();
    if (!arguments.plot.empty()) {
        if (strcasecmp(std::filesystem::path(arguments.plot).extension().c_str(), ".png") != 0)
            throw Misuse("--plot writes PNG; end " + arguments.plot + " in .png");
        check_unclaimed(arguments.plot, arguments.convolve.inputs());
        output.plot_path = arguments.plot.c_str();
    }
    output.memory_limit_bytes = memory_limit(arguments.memory_limit);
    const trifid::Device device = arguments.device.empty() ? trifid::Device() : trifid::Device(arguments.device);
    print_warnings(device.warnings());
    const trifid::Fits image = arguments.convolve.open_image();
    const trifid::Array kernel = arguments.convolve.kernel(image.view());
    const auto mask = arguments.convolve.open_mask();

    const DeferredSignals deferred;
    const trifid::Outcome outcome = with_progress(options, [&] {
        options.progress = ProgressBar::cancelling_callback();
        return trifid::convolve(image, kernel.view(), output, options, device, mask.get());
    });
    if (!arguments.quiet) print_warnings(outcome.warnings());
    if (arguments.timing) print_timing(outcome.report());
    return 0;
}

} // namespace

void add_convolve(Command &parent)
{
    const auto arguments = std::make_shared<ConvolveCall>();
    Command command =
        parent.subcommand("convolve", "Convolve a FITS image or cube",
                          "  trifid convolve field.fits --kernel gaussian:4 -o smooth.fits --plot smooth.png\n"
                          "  trifid convolve image.fits.fz --kernel psf.fits --like astropy\n"
                          "  trifid convolve cube.fits --kernel box:5 --axis 3\n"
                          "  trifid convolve blurry_psf.fits --kernel sharp_psf.fits --makekernel 10 -o match.fits");
    arguments->convolve.declare(command);
    command.option({"-o,--output", "FILE", "A FITS file [the image's name, ending in _convolved.fits]"},
                   arguments->output);
    command.option({"--plot", "FILE", "Also picture the image before and after, as PNG"}, arguments->plot);
    command.option({"--memory-limit", "SIZE", "For the pieces of the image in memory at once [512MiB]"},
                   arguments->memory_limit);
    command.option({"--makekernel", "RADIUS", "Instead make the kernel that turns KERNEL into IMAGE"},
                   arguments->make_kernel);
    command.option({"--minsharpspec", "LEAST", "There, leave out frequencies this weak in KERNEL [0.005]"},
                   arguments->least_amplitude);
    command.option(device_option, arguments->device);
    command.flag("-q,--quiet", arguments->quiet, "Give no warnings about the image or the kernel");
    command.flag("--timing", arguments->timing, "Show the method, and the time of each stage");
    command.on_run([arguments] { return run(*arguments); });
}

} // namespace cli
