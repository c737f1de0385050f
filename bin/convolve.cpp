// trifid convolve: convolves FITS images and cubes, or makes the kernel that matches two images.
#include "bin/arguments.hpp"

namespace cli {
namespace {

struct ConvolveCall {
    Arguments convolve;
    std::string device, threads;
    bool timing = false, quiet = false;
};

int run(ConvolveCall &arguments)
{
    limit_threads(arguments.threads);
    const bool makes_kernel = !arguments.convolve.value("makekernel").empty();
    if (makes_kernel && arguments.timing) throw Misuse("--makekernel is not timed; leave out --timing");
    if (const std::string output = arguments.convolve.value("output"); output.empty() || output == "-")
        arguments.convolve.set("output", output.empty() ? "." : "/dev/stdout");
    const trifid::Device device = arguments.device.empty() ? trifid::Device() : trifid::Device(arguments.device);
    print_warnings(device.warnings());
    const DeferredSignals deferred;
    const trifid::Outcome outcome = arguments.convolve.run(
        [&](const trifid::Request &request) { return request.convolve(device); }, ProgressBar::cancelling_callback());
    if (!arguments.quiet) print_warnings(outcome.warnings());
    if (arguments.timing) print_timing(outcome.report());
    return 0;
}

} // namespace

void add_convolve(Command &parent)
{
    const auto arguments = std::make_shared<ConvolveCall>();
    Command command =
        parent.subcommand("convolve", "Convolve FITS images and cubes, with their errors, flags and beams",
                          "  trifid convolve field.fits --kernel gaussian:4 -o smooth.fits --plot smooth.png\n"
                          "  trifid convolve image.fits.fz --kernel psf.fits --like astropy\n"
                          "  trifid convolve cube.fits --kernel box:5 --axis 3\n"
                          "  trifid convolve jwst_cal.fits --kernel gaussian:0.5arcsec --bad-bits 1\n"
                          "  trifid convolve hi.fits co.fits --beam common");
    Arguments &convolve = arguments->convolve;
    convolve.words(command, {"IMAGE", "FILE...", "FITS images or cubes; they may be compressed", true}, 0);
    declare_convolution(convolve, command, arguments->threads);
    convolve.option(command, {"-o,--output", "FILE|FOLDER",
                              "A FITS file, or a folder for each image's name ending in _convolved.fits [.]"});
    convolve.option(command,
                    {"--plot", "FILE", "Also picture the image before and after, as SVG with axes or as bare PNG"});
    convolve.option(command, {"--memory-limit", "SIZE", "For the pieces of the image in memory at once [512MiB]"});
    convolve.option(command, {"--makekernel", "RADIUS", "Instead make the kernel that turns KERNEL into IMAGE"});
    convolve.option(command, {"--minsharpspec", "LEAST", "There, as for trifid match"});
    command.option(device_option, arguments->device);
    command.flag("-q,--quiet", arguments->quiet, "Give no warnings about the image or the kernel");
    command.flag("--timing", arguments->timing, "Show the method, and the time of each stage");
    command.on_run([arguments] { return run(*arguments); });
}

} // namespace cli
