// trifid stack, warp, sky, filter, detect and deconvolve.
#include "bin/reduction.hpp"

#include <sys/resource.h>

namespace cli {
namespace {

void declare_each(Arguments &arguments, Command &command, std::initializer_list<Option> options)
{
    for (const Option &option : options) arguments.option(command, option);
}

void declare_grid(Arguments &arguments, Command &command)
{
    declare_each(
        arguments, command,
        {{"--to", "FILE", "Warp onto the pixels and WCS of this FITS image"},
         {"--to-hdu", "HDU", "Its HDU [the first science image]"},
         {"--conserve", "WHAT", "flux or brightness [as BUNIT says; with none, flux]"},
         {"--coveredfrac", "SHARE", "Blank a pixel of which less than this is covered [0; in a stack, 0.2]"},
         {"--errors", "KIND", "Right for one pixel, or for the sum in an aperture [pixel; in a stack, aperture]"}});
    arguments.flag(command, "--expand", "Grow that grid until it holds all of every image");
}

void declare_mesh(Arguments &arguments, Command &command)
{
    declare_each(arguments, command,
                 {{"--box", "W[,H]", "Of the sky's mesh, in pixels; make it larger than the sources [64]"},
                  {"--mesh-filter", "BOXES", "The width of the median over the mesh; 1 for none [3]"}});
}

void declare_psf(Arguments &arguments, Command &command, const char *help)
{
    declare_each(arguments, command,
                 {{"-k,--kernel", "KERNEL", help},
                  {"-u,--khdu", "HDU", "The kernel's HDU [the first with an image]"},
                  {"--kernel-scale", "ANGLE|none", "The size of a kernel file's pixels [as its header says]"},
                  {"--kernel-axes", "N", "Of a built-in kernel: 1, 2 or 3 [2]"}});
}

void declare_stack(Arguments &arguments, Command &command)
{
    declare_each(arguments, command,
                 {{"--method", "NAME", "clipped, mean or median [clipped: the mean without the outliers]"},
                  {"--like", "NAME", "Clip as astropy or gnuastro does [by the median absolute deviation]"},
                  {"--sigma", "N|LOW,HIGH", "Clip this many standard deviations from the median [4; with --like, 3]"},
                  {"--rounds", "N", "Of clipping, with --like; for gnuastro, under 1 is a tolerance [5; 0.2]"},
                  {"--weights", "W,...|errors", "One for each frame, or each pixel's inverse variance [equal]"},
                  {"--scales", "S,...", "Multiply each frame by one of these"},
                  {"--offsets", "O,...", "And then add one of these"},
                  {"--ignore", "wcs,unit", "Stack frames that differ in these all the same"}});
    declare_grid(arguments, command);
}

void declare_warp(Arguments &arguments, Command &command)
{
    declare_grid(arguments, command);
    declare_each(arguments, command,
                 {{"--rotate", "ANGLE", "Instead turn it anticlockwise, in degrees"},
                  {"--scale", "S|SX,SY", "And first give it this many times the pixels along each axis"}});
}

void declare_sky(Arguments &arguments, Command &command)
{
    declare_mesh(arguments, command);
    arguments.flag(command, "--subtract", "Give the image less its sky, with its errors and flags");
}

void declare_filter(Arguments &arguments, Command &command)
{
    declare_each(
        arguments, command,
        {{"--method", "NAME", "median, minimum or maximum [median]"}, {"--window", "W[,H[,D]]", "In pixels [3]"}});
    arguments.flag(command, "--fill-blanks", "Give blank pixels a value too");
}

void declare_detect(Arguments &arguments, Command &command)
{
    declare_psf(arguments, command, "The matched filter: a FITS file, a profile as for convolve, or none [gaussian:2]");
    declare_each(arguments, command,
                 {{"--threshold", "SIGMAS", "Of the filtered signal to noise [5]"},
                  {"--sky", "LEVEL", "The same everywhere [measured on a mesh]"},
                  {"--noise", "SIGMA|errors", "Of a pixel [the mesh's, or the pixel's own error if that is greater]"},
                  {"--erode", "N", "Then peel this many layers off each source [0]"},
                  {"--dilate", "N", "And then add this many [0]"},
                  {"--connectivity", "N", "1 for neighbours that share a side, up to the number of axes [the most]"},
                  {"--min-area", "PIXELS", "Drop smaller sources [1]"}});
    declare_mesh(arguments, command);
}

void declare_deconvolve(Arguments &arguments, Command &command)
{
    declare_psf(arguments, command, "The PSF: a FITS file, or a profile as for convolve");
    declare_each(arguments, command,
                 {{"--rounds", "N", "More are sharper, and noisier [30]"},
                  {"--background", "LEVEL|sky", "That the image holds, or sky to measure it on a mesh [0]"}});
    declare_mesh(arguments, command);
    arguments.flag(command, "--fill-blanks", "Give blank pixels a value too");
}

constexpr Reduction all_reductions[] = {
    {"stack", "Combine frames, without their cosmic rays, or make a mosaic of them",
     "  trifid stack night/*.fits -o deep.fits\n"
     "  trifid stack dither*.fits --to dither1.fits --expand -o mosaic.fits --plot mosaic.png",
     nullptr, trifid_stack, declare_stack},
    {"warp", "Resample images onto another grid, by the exact overlap of their pixels",
     "  trifid warp radio.fits --to optical.fits -o aligned.fits\n"
     "  trifid warp field.fits --rotate 10 --scale 0.5",
     "_warped.fits", trifid_warp, declare_warp},
    {"sky", "Map the sky's level and noise, or subtract it",
     "  trifid sky field.fits --box 128 --plot sky.png\n"
     "  trifid sky field.fits --subtract -o flat.fits",
     "_sky.fits or _subtracted.fits", trifid_sky, declare_sky},
    {"filter", "Take the median, minimum or maximum over a window",
     "  trifid filter field.fits --window 5\n"
     "  trifid filter cube.fits --method maximum --window 1,1,7",
     "_filtered.fits", trifid_filter, declare_filter},
    {"detect", "Label the sources in images and cubes, and measure them",
     "  trifid detect field.fits --kernel gaussian:3 --dilate 2 --catalog sources.csv\n"
     "  trifid detect cube.fits --kernel gaussian:3 --kernel-axes 3 --min-area 10",
     "_labels.fits", trifid_detect, declare_detect},
    {"deconvolve", "Sharpen images by Richardson and Lucy's method",
     "  trifid deconvolve field.fits --kernel psf.fits --background sky --rounds 20", "_deconvolved.fits",
     trifid_deconvolve, declare_deconvolve}};

struct ReductionCall {
    Arguments arguments;
    std::string device, threads;
    bool timing = false, quiet = false;
};

/// A stack is fastest if all of its frames stay open.
void allow_many_files()
{
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

int run_reduction(const Reduction &reduction, ReductionCall &call)
{
    limit_threads(call.threads);
    allow_many_files();
    if (const std::string output = call.arguments.value("output"); output.empty() || output == "-")
        call.arguments.set("output", output.empty() ? "." : "/dev/stdout");
    const trifid::Device device = call.device.empty() ? trifid::Device() : trifid::Device(call.device);
    print_warnings(device.warnings());
    const DeferredSignals deferred;
    const trifid::Product product = call.arguments.run(
        [&](const trifid::Request &request) { return trifid::Product(reduction.function, request, {}, device); },
        ProgressBar::cancelling_callback());
    if (!call.quiet) print_warnings(product.warnings());
    if (call.timing) print_timing(product.report());
    return 0;
}

} // namespace

void Reduction::declare(Arguments &arguments, Command &command) const
{
    arguments.words(command, {"IMAGE", "FILE...", "FITS images or cubes; they may be compressed", true}, 0);
    declare_own(arguments, command);
    command.free_h();
    declare_each(arguments, command,
                 {{"-h,--hdu", "HDU", "Only this image, by number from 0, by name, or as SCI,2 [every science image]"},
                  {"--mask", "FILE", "A FITS image that is not 0 where pixels count as blank"},
                  {"--mask-hdu", "HDU", "The mask's; with no --mask, in the image's own file"},
                  {"--bad-bits", "BITS,...|all", "The flags, in a DQ or the like, that make a pixel blank [none]"},
                  {"--type", "TYPE", "float32 or float64 [float64 for BITPIX 32, 64 and -64, else float32]"}});
}

std::span<const Reduction> reductions()
{
    return all_reductions;
}

void add_reductions(Command &parent)
{
    for (const Reduction &reduction : reductions()) {
        const auto call = std::make_shared<ReductionCall>();
        Arguments &arguments = call->arguments;
        Command command = parent.subcommand(reduction.name, reduction.description, reduction.examples);
        reduction.declare(arguments, command);
        if (reduction.suffix == nullptr) {
            arguments.option(command, {"-o,--output", "FILE", "A FITS file", true});
        } else {
            const std::string help =
                std::string("A FITS file, or a folder for each image's name ending in ") + reduction.suffix + " [.]";
            arguments.option(command, {"-o,--output", "FILE|FOLDER", help.c_str()});
        }
        if (reduction.function == trifid_detect)
            arguments.option(command,
                             {"--catalog", "FILE", "Also write the table of sources, as .csv, .txt, .fits or .npy"});
        declare_each(
            arguments, command,
            {{"--planes", "NAME,...|none",
              "Beside the image: error, flags, count, coverage, sky, noise or significance"},
             {"--plot", "FILE", "Also picture the image before and after, as SVG with axes or as bare PNG"},
             {"--memory-limit", "SIZE", "For the pieces of the images in memory at once [512MiB; on a GPU, 4GiB]"}});
        command.option({"--numthreads", "N", "The most CPU threads to compute with [OMP_NUM_THREADS, else all]"},
                       call->threads);
        command.option(device_option, call->device);
        command.flag("-q,--quiet", call->quiet, "Give no warnings about the images");
        command.flag("--timing", call->timing, "Show the method, and the time of each stage");
        command.on_run([&reduction, call] { return run_reduction(reduction, *call); });
    }
}

} // namespace cli
