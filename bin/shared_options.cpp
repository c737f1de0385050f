// The groups of options that commands share, and their help.
#include "bin/arguments.hpp"

namespace cli {
namespace {

void declare_instrument(Arguments &arguments, Command &command, bool for_fit)
{
    const auto option = [&](const Option &one) { arguments.option(command, one); };
    option({"--quantity", "NAME",
            for_fit ? "What is fitted, as for a spectrum [what the data's column is named]"
                    : "cross-section, optical-depth, absorbance, transmittance, emissivity, radiance or transit-depth "
                      "[absorption-coefficient]"});
    arguments.words(command,
                    {"--range", "LO HI",
                     for_fit ? "Fit only the data in here: in the axis's unit, or with another [all]"
                             : "Both ends of the grid: in the axis's unit, or with another, such as um or THz"},
                    2);
    option({"--axis", "UNIT", "cm-1, nm, um, nm-air or um-air [as a file's title row says, else cm-1]"});
    if (!for_fit) {
        option({"--step", "STEP", "Grid step, in the axis's unit or with another [one that resolves the lines]"});
        option({"--resolving-power", "R", "Space the points by 1/R of their value"});
        option({"--points", "FILE", "Compute at the points of a table's axis, in place of a range"});
        option({"--sampling", "KIND", "point, or average for the mean over each step [point]"});
    }
    option({"--block", "N|TITLE", "Which spectrum of a JCAMP-DX file, or HDU of a FITS file"});
    option({"--slit", "SHAPE:FWHM|FILE",
            "gaussian, lorentzian, triangular, sinc, voigt:GAUSS:LORENTZ or trapezoidal:FWHM:TOP, as 0.5, 2nm or "
            "R=5000; or FILE[:nm]"});
    option({"--background", "T", "For radiance, a black body behind the gas [none]"});
    option({"--wing-cut", "DISTANCE", "Cut every profile this far from its centre, in cm-1 [no cut]"});
    declare_profiles(arguments, command);
    option({"--tolerance", "TOL", "Greatest relative error, from 1e-6 to 1e-2 [1e-3]"});
    option({"--method", "NAME", "auto, matrix, tree or direct [auto]"});
}

void declare_gas(Arguments &arguments, Command &command)
{
    const auto list = [&](const Option &one) { arguments.repeated(command, one); };
    list({"-T,--temperature", "T,...", "K, or with C [--trot, else 296]"});
    list({"-p,--pressure", "P,...", "Total pressure: atm, or with a unit such as bar, hPa or Torr [1]"});
    list({"-x,--mole-fraction", "X,...|GAS=X,...",
          "From 0 to 1, or with %, ppm or ppb; the rest is the broadener [1; for a cross-section, a trace]"});
    list({"-L,--path-length", "L,...", "cm, or with a unit such as mm, m or km [1]"});
    arguments.option(command,
                     {"--layers", "FILE", "A table of T, p, x and length, from the farthest layer to the nearest"});
    list({"--tvib", "T,...", "The vibrational temperature of diatomic molecules and CO2 [-T]"});
    list({"--tvib1", "T,...", "That of CO2's symmetric stretch [--tvib2]"});
    list({"--tvib2", "T,...", "That of its bend [--tvib]"});
    list({"--tvib3", "T,...", "That of its asymmetric stretch [--tvib]"});
    arguments.option(command,
                     {"--distribution", "NAME", "Of the vibrational levels: boltzmann or treanor [boltzmann]"});
    list({"--trot", "T,...", "The rotational temperature [-T]"});
    list({"--populations", "[GAS=]FILE", "A table of vibrational levels, and the share of molecules in each"});
}

void declare_atmosphere(Arguments &arguments, Command &command)
{
    arguments.option(command,
                     {"--atmosphere", "NAME|FILE",
                      "The Earth's: us-standard, tropical, midlatitude-summer, midlatitude-winter, subarctic-summer, "
                      "subarctic-winter, or a file of levels"});
    arguments.option(command, {"--altitude", "HEIGHT", "The observer's: km, or with a unit [the lowest level's]"});
    arguments.repeated(command, {"--airmass", "M,...", "The column of air, over that at the zenith [1]"});
    arguments.repeated(command, {"--zenith-angle", "ANGLE,...", "In place of that: degrees, up to 90"});
    arguments.repeated(command, {"--pwv", "MM,...", "Precipitable water above the observer [the atmosphere's own]"});
    arguments.repeated(command, {"--scale-column", "GAS=F,...", "A factor on a gas's column [1]"});
}

void declare_planet(Arguments &arguments, Command &command)
{
    const auto option = [&](const Option &one) { arguments.option(command, one); };
    option({"--planet-radius", "R", "For a transit, at the deepest level: with Rjup, Rearth, km or the like"});
    option({"--gravity", "G", "There: with m/s2 or cm/s2"});
    option({"--star-radius", "R", "With Rsun, km or the like"});
    option({"--cloud-top", "P", "The pressure below which a grey deck hides all [no clouds]"});
    option({"--helium", "RATIO", "He over H2, which fill what the named gases leave [0.17]"});
    option({"--top-pressure", "P", "Of the highest level; -p is the deepest's, by default 10bar [1e-9bar]"});
    option({"--level-count", "N", "From one to the other [100]"});
}

} // namespace

void declare_lines(Arguments &arguments, Command &command, bool packs)
{
    arguments.words(
        command,
        {"LINES", "FILE...",
         "HITRAN, HITEMP, HAPI, CDSD, GEISA, MATS, ExoMol or .tfl files, folders of them, or -; or hitran:GAS, "
         "hitemp:GAS or exomol:GAS"},
        0);
    arguments.option(command, {"--molecule", "NAME", "Keep only this molecule: a formula, or HITRAN's number"});
    arguments.repeated(command, {"--isotopologues", "N,...", "Keep only these isotopologues, by HITRAN's numbers"});
    arguments.words(command,
                    {"--line-range", "LO HI", "Keep only the lines in here, giving up the others' wings [all]"}, 2);
    arguments.repeated(command, {"--extra-columns", "NAME,...",
                                 "HITRAN's names for the columns after each record, where no header gives them"});
    if (packs) {
        arguments.repeated(command, {"--broadener", "GAS,...",
                                     "Keep these gases' widths; spectra use the first [air, or a .tfl file's]"});
    } else {
        arguments.option(
            command, {"--broadener", "GAS", "Use this gas's widths from a HAPI table, ExoMol set or .tfl file [air]"});
        arguments.option(command,
                         {"--fallback", "GAS", "Use this gas's widths, or self, where those of another are missing"});
    }
    arguments.option(command, {"--memory-limit", "SIZE",
                               packs ? "For the lines being sorted [256MB]"
                                     : "For the lines in memory at once; more are streamed [half of it]"});
}

void declare_profiles(Arguments &arguments, Command &command)
{
    arguments.option(
        command, {"--profile", "NAME", "The richest that a line may take: voigt, sdv or ht [all that its list has]"});
    arguments.flag(command, "--mixing", "Add first-order line mixing, where the list has its parameters");
}

void declare_partitions(Arguments &arguments, Command &command)
{
    arguments.repeated(
        command, {"--partition", "[[MOL:]ISO=]FILE", "A table of T and Q, in place of an isotopologue's TIPS-2025"});
}

void declare_spectrum(Arguments &arguments, Command &command, bool for_fit)
{
    declare_lines(arguments, command);
    declare_instrument(arguments, command, for_fit);
    arguments.repeated(command, {"--continuum", "NAME|FILE",
                                 "A .cia, .xsc or MT_CKD file, a folder, mt-ckd, cia:PAIR, rayleigh, h-, or none"});
    declare_gas(arguments, command);
    declare_atmosphere(arguments, command);
    if (!for_fit) declare_planet(arguments, command);
    if (!for_fit)
        arguments.repeated(command,
                           {"--gradient", "NAME,...",
                            "Add derivatives along T, p, x, x_GAS, L, Tvib, Tvib3 or Trot, of all layers or @N or "
                            "@each; airmass, pwv, GAS; radius, gravity, cloud"});
    declare_partitions(arguments, command);
}

void declare_convolution(Arguments &arguments, Command &command, std::string &threads)
{
    const auto option = [&](const Option &one) { arguments.option(command, one); };
    const auto flag = [&](const char *names, const char *help) { arguments.flag(command, names, help); };
    option({"-k,--kernel", "KERNEL",
            "A FITS file, or gaussian:FWHM, gaussian:MAJOR,MINOR,PA, moffat:FWHM[,BETA], airy:FWHM, "
            "tophat:RADIUS or box:WIDTH[,HEIGHT]; sizes are in pixels, or have a unit such as arcsec or km/s"});
    option({"--beam", "FWHM|MAJOR,MINOR,PA|common",
            "Instead smooth to this beam, such as 10arcsec, or to the smallest that all planes and files can have"});
    command.free_h(); // to astconvolve, -h is the HDU
    option({"-h,--hdu", "HDU", "Only this image, by number from 0, by name, or as SCI,2 [every science image]"});
    option({"-u,--khdu", "HDU", "The kernel's, likewise [the first with an image]"});
    option({"--kernel-scale", "ANGLE|none",
            "The size of a kernel file's pixels; with none it is not resampled [as its header says]"});
    option({"--axis", "N", "The FITS axis that the kernel's first one lies along [1]"});
    option({"--kernel-axes", "N", "Of a built-in kernel: 1, 2 or 3 [2; with --axis, 1]"});
    option({"--like", "NAME", "Whose defaults to take: gnuastro or astropy [gnuastro]"});
    option({"--boundary", "KIND", "ignore, fill, extend, wrap, reflect or mirror [ignore; like astropy, fill]"});
    option({"--blanks", "KIND", "In a window: interpolate, fill or propagate [interpolate]"});
    option({"--fill-value", "VALUE", "For --boundary fill and --blanks fill [0]"});
    option({"--infinity", "KIND", "blank or data [blank; like astropy, data]"});
    flag("--conv-on-blank", "Give blank pixels a value too, as Astropy does");
    flag("--keep-blanks", "Leave blank pixels blank, as Gnuastro does");
    option({"--mask", "FILE", "A FITS image that is not 0 where pixels count as blank"});
    option({"--mask-hdu", "HDU", "The mask's; with no --mask, in the image's own file"});
    option({"--bad-bits", "BITS,...|all", "The flags, in a DQ or the like, that make a pixel blank [none]"});
    flag("--noedgecorrection", "Count blanks and the outside as 0: --blanks fill");
    flag("--nokernelflip", "Correlate");
    flag("--nokernelnorm", "Do not divide the kernel by its sum");
    arguments.repeated(command,
                       {"--numchannels", "NX,NY[,NZ]", "Convolve each of these equal blocks as an image of its own"});
    flag("--workoverch", "Convolve across the channels' edges after all");
    option({"--domain", "NAME", "auto, spatial or frequency; the answer is the same [auto]"});
    option({"--method", "NAME", "auto, direct, separable or fft; the answer is the same [auto]"});
    option({"--type", "TYPE", "float32 or float64 [float64 for BITPIX 32, 64 and -64, else float32]"});
    command.option({"--numthreads", "N", "The most CPU threads to compute with [OMP_NUM_THREADS, else all]"}, threads);
}

} // namespace cli
