// The arguments that say which convolution is wanted, shared by `convolve` and `compare convolve`.
#include "bin/convolve_arguments.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "bin/terminal.hpp"
#include "bin/units.hpp"

namespace cli {
namespace {

constexpr std::int64_t most_taps = std::int64_t{1} << 26;

int counting_number(const std::string &word, const char *option)
{
    const int number = whole_number(word, option);
    if (number < 1) throw Misuse(std::string(option) + " cannot be " + word + "; give a number from 1 up");
    return number;
}

void refuse_both(bool both_given, const char *options)
{
    if (both_given) throw Misuse(std::string(options) + " contradict each other; leave one out");
}

} // namespace

void ConvolveArguments::declare(Command &command)
{
    command.option({"IMAGE", "FILE", "A FITS image or cube; it may be gzipped or tile-compressed", true}, image_);
    declare_options(command);
}

ConvolveArguments ConvolveArguments::for_image(const std::string &path) const
{
    ConvolveArguments copy = *this;
    copy.image_ = path;
    return copy;
}

std::string ConvolveArguments::output_name(const char *suffix) const
{
    if (image_ == "-") throw Misuse("the image has no name to name the output after; give one with -o");
    std::filesystem::path name = std::filesystem::path(image_).filename();
    if (name.extension() == ".gz" || name.extension() == ".fz") name = name.stem();
    return name.stem().string() + suffix;
}

std::string ConvolveArguments::choices() const
{
    const trifid::ConvolveOptions all = options();
    std::string words = exactly(all.fill_value);
    for (const int number :
         std::initializer_list<int>{all.boundary, all.blanks, all.infinity_is_data, all.convolve_blanks, all.no_flip,
                                    all.no_normalize, all.fits_axis, all.precision})
        words += "," + std::to_string(number);
    for (const auto count : all.fits_channels) words += "," + std::to_string(count);
    for (const std::string &word : {hdu_, kernel_is_built_in() ? kernel_ : "", kernel_hdu_, kernel_axes_, mask_hdu_})
        words += "," + word;
    return words;
}

void ConvolveArguments::declare_options(Command &command)
{
    command.option({"-k,--kernel", "KERNEL",
                    "A FITS file, or in pixels: gaussian:FWHM, gaussian:MAJOR,MINOR,PA, moffat:FWHM[,BETA], airy:FWHM, "
                    "tophat:RADIUS or box:WIDTH[,HEIGHT]",
                    true},
                   kernel_);
    command.free_h(); // to astconvolve, -h is the HDU
    command.option({"-h,--hdu", "HDU", "The image's, by number from 0 or by name [the first with an image]"}, hdu_);
    command.option({"-u,--khdu", "HDU", "The kernel's, likewise"}, kernel_hdu_);
    command.option({"--axis", "N", "The FITS axis that the kernel's first one lies along [1]"}, axis_);
    command.option({"--kernel-axes", "N", "Of a built-in kernel: 1, 2 or 3 [2; with --axis, 1]"}, kernel_axes_);
    command.option({"--like", "NAME", "Whose defaults to take: gnuastro or astropy [gnuastro]"}, like_);
    command.option({"--boundary", "KIND", "ignore, fill, extend, wrap, reflect or mirror [ignore; like astropy, fill]"},
                   boundary_);
    command.option({"--blanks", "KIND", "In a window: interpolate, fill or propagate [interpolate]"}, blanks_);
    command.option({"--fill-value", "VALUE", "For --boundary fill and --blanks fill [0]"}, fill_value_);
    command.option({"--infinity", "KIND", "blank or data [blank; like astropy, data]"}, infinity_);
    command.flag("--conv-on-blank", convolve_blanks_, "Give blank pixels a value too, as Astropy does");
    command.flag("--keep-blanks", keep_blanks_, "Leave blank pixels blank, as Gnuastro does");
    command.option({"--mask", "FILE", "A FITS image that is not 0 where pixels count as blank"}, mask_);
    command.option({"--mask-hdu", "HDU", "The mask's"}, mask_hdu_);
    command.flag("--noedgecorrection", no_edge_correction_, "Count blanks and the outside as 0: --blanks fill");
    command.flag("--nokernelflip", no_flip_, "Correlate");
    command.flag("--nokernelnorm", no_norm_, "Do not divide the kernel by its sum");
    command.list({"--numchannels", "NX,NY[,NZ]", "Convolve each of these equal blocks as an image of its own"},
                 channels_);
    command.flag("--workoverch", over_channels_, "Ignore --numchannels");
    command.option({"--domain", "NAME", "auto, spatial or frequency; the answer is the same [auto]"}, domain_);
    command.option({"--method", "NAME", "auto, direct, separable or fft; the answer is the same [auto]"}, method_);
    command.option({"--type", "TYPE", "float32 or float64 [float64 for BITPIX 32, 64 and -64, else float32]"}, type_);
    command.option({"--numthreads", "N", "The most CPU threads to compute with [OMP_NUM_THREADS, else all]"}, threads_);
}

trifid_convolve_method ConvolveArguments::method() const
{
    const auto domain = choose<trifid_convolve_method>(
        domain_, "--domain",
        {{"auto", TRIFID_CONVOLVE_AUTO}, {"spatial", TRIFID_CONVOLVE_SPATIAL}, {"frequency", TRIFID_CONVOLVE_FFT}});
    const auto named = choose<trifid_convolve_method>(method_, "--method",
                                                      {{"auto", TRIFID_CONVOLVE_AUTO},
                                                       {"direct", TRIFID_CONVOLVE_DIRECT},
                                                       {"separable", TRIFID_CONVOLVE_SEPARABLE},
                                                       {"fft", TRIFID_CONVOLVE_FFT}});
    if (named == TRIFID_CONVOLVE_AUTO) return domain;
    refuse_both(domain != TRIFID_CONVOLVE_AUTO && (domain == TRIFID_CONVOLVE_FFT) != (named == TRIFID_CONVOLVE_FFT),
                "--domain and --method");
    return named;
}

trifid::ConvolveOptions ConvolveArguments::options() const
{
    trifid::ConvolveOptions options;
    if (choose<bool>(like_, "--like", {{"gnuastro", false}, {"astropy", true}}))
        trifid_convolve_options_like_astropy(&options);
    if (!boundary_.empty())
        options.boundary = choose<trifid_boundary>(boundary_, "--boundary",
                                                   {{"ignore", TRIFID_BOUNDARY_IGNORE},
                                                    {"fill", TRIFID_BOUNDARY_FILL},
                                                    {"extend", TRIFID_BOUNDARY_EXTEND},
                                                    {"wrap", TRIFID_BOUNDARY_WRAP},
                                                    {"reflect", TRIFID_BOUNDARY_REFLECT},
                                                    {"mirror", TRIFID_BOUNDARY_MIRROR}});
    if (no_edge_correction_) options.blanks = TRIFID_BLANKS_FILL;
    if (!blanks_.empty())
        options.blanks = choose<trifid_blanks>(blanks_, "--blanks",
                                               {{"interpolate", TRIFID_BLANKS_INTERPOLATE},
                                                {"fill", TRIFID_BLANKS_FILL},
                                                {"propagate", TRIFID_BLANKS_PROPAGATE}});
    refuse_both(no_edge_correction_ && options.blanks != TRIFID_BLANKS_FILL, "--noedgecorrection and --blanks");
    if (!fill_value_.empty()) {
        options.fill_value =
            strcasecmp(fill_value_.c_str(), "nan") == 0 ? NAN : plain_number(fill_value_, "--fill-value");
        if (options.boundary != TRIFID_BOUNDARY_FILL && options.blanks != TRIFID_BLANKS_FILL)
            throw Misuse("--fill-value would fill nothing; add --boundary fill or --blanks fill");
    }
    if (!infinity_.empty())
        options.infinity_is_data = choose<int>(infinity_, "--infinity", {{"blank", 0}, {"data", 1}});
    refuse_both(convolve_blanks_ && keep_blanks_, "--conv-on-blank and --keep-blanks");
    if (convolve_blanks_ || keep_blanks_) options.convolve_blanks = convolve_blanks_ ? 1 : 0;
    options.no_flip = no_flip_ ? 1 : 0;
    options.no_normalize = no_norm_ ? 1 : 0;
    if (!axis_.empty()) options.fits_axis = counting_number(axis_, "--axis");
    if (channels_.size() > std::size(options.fits_channels))
        throw Misuse("--numchannels has too many numbers; give at most three");
    for (std::size_t axis = 0; axis < channels_.size() && !over_channels_; axis++)
        options.fits_channels[axis] = counting_number(channels_[axis], "--numchannels");
    options.method = method();
    options.precision = choose<trifid_type>(
        type_, "--type",
        {{"auto", TRIFID_TYPE_AUTO}, {"float32", TRIFID_TYPE_FLOAT32}, {"float64", TRIFID_TYPE_FLOAT64}});
    return options;
}

bool ConvolveArguments::kernel_is_built_in() const
{
    std::error_code ignored;
    const bool is_bare =
        kernel_ == "gaussian" || kernel_ == "moffat" || kernel_ == "airy" || kernel_ == "tophat" || kernel_ == "box";
    return (is_bare || kernel_.find(':') != std::string::npos) && kernel_.find('/') == std::string::npos &&
           !std::filesystem::exists(kernel_, ignored);
}

std::vector<std::string> ConvolveArguments::inputs() const
{
    std::vector<std::string> paths = {image_};
    if (!kernel_is_built_in()) paths.push_back(kernel_);
    if (!mask_.empty()) paths.push_back(mask_);
    return paths;
}

std::string ConvolveArguments::kernel_name() const
{
    return kernel_ + (kernel_hdu_.empty() ? "" : " (HDU " + kernel_hdu_ + ")");
}

void ConvolveArguments::limit_threads() const
{
    if (threads_.empty() || threads_ == "0") return; // to astconvolve, 0 means all
    omp_set_num_threads(std::min(counting_number(threads_, "--numthreads"), omp_get_num_procs()));
}

trifid::Fits ConvolveArguments::open_image() const
{
    return trifid::Fits(image_ == "-" ? "/dev/stdin" : image_, hdu_);
}

std::unique_ptr<trifid::Fits> ConvolveArguments::open_mask() const
{
    if (mask_.empty() && !mask_hdu_.empty())
        throw Misuse("--mask-hdu has no file; add --mask, which may name the image's own");
    return mask_.empty() ? nullptr : std::make_unique<trifid::Fits>(mask_, mask_hdu_);
}

trifid::Array ConvolveArguments::kernel(const trifid_view &image) const
{
    if (kernel_is_built_in()) {
        const auto long_axes =
            std::count_if(image.shape, image.shape + image.rank, [](auto length) { return length > 1; });
        if (!kernel_hdu_.empty()) throw Misuse("--khdu is for a kernel in a file; a built-in one has no HDU");
        const int widths =
            strncasecmp(kernel_.c_str(), "box:", 4) == 0 ? 1 + static_cast<int>(std::ranges::count(kernel_, ',')) : 1;
        const int usual = widths > 1 ? widths : !axis_.empty() || long_axes < 2 ? 1 : 2;
        return trifid::Array::made_by(trifid_profile_create, kernel_.c_str(),
                                      kernel_axes_.empty() ? usual : whole_number(kernel_axes_, "--kernel-axes"));
    }
    if (!kernel_axes_.empty()) throw Misuse("--kernel-axes is for built-in kernels; a file's kernel has its own");
    const trifid::Fits file(kernel_, kernel_hdu_);
    std::int64_t taps = 1;
    for (int axis = 0; axis < file.view().rank; axis++) taps *= file.view().shape[axis];
    if (taps > most_taps)
        throw Misuse(kernel_ + " has more than 2^26 pixels, which is the limit for a kernel; crop it");
    return trifid::Array(file, {}, TRIFID_TYPE_FLOAT64);
}

} // namespace cli
