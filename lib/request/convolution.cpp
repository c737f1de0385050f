// What a request says of a convolution: its options, and the files of its images, masks and outputs.
#include "request/convolution.hpp"

#include <charconv>
#include <filesystem>

#include "request/inputs.hpp"

namespace trifid {
namespace {

void refuse_both(const Settings &settings, bool both_given, std::string_view first, std::string_view second)
{
    if (both_given)
        settings.refuse(first, text("and ", settings.spelled(second), " contradict each other; leave one out"));
}

void read_blanks(Settings &settings, trifid_convolve_options &options)
{
    options.boundary = settings
                           .choice<trifid_boundary>("boundary", {{"ignore", TRIFID_BOUNDARY_IGNORE},
                                                                 {"fill", TRIFID_BOUNDARY_FILL},
                                                                 {"extend", TRIFID_BOUNDARY_EXTEND},
                                                                 {"wrap", TRIFID_BOUNDARY_WRAP},
                                                                 {"reflect", TRIFID_BOUNDARY_REFLECT},
                                                                 {"mirror", TRIFID_BOUNDARY_MIRROR}})
                           .value_or(options.boundary);
    const bool is_uncorrected = settings.flag("noedgecorrection");
    options.blanks = settings
                         .choice<trifid_blanks>("blanks", {{"interpolate", TRIFID_BLANKS_INTERPOLATE},
                                                           {"fill", TRIFID_BLANKS_FILL},
                                                           {"propagate", TRIFID_BLANKS_PROPAGATE}})
                         .value_or(is_uncorrected ? TRIFID_BLANKS_FILL : options.blanks);
    refuse_both(settings, is_uncorrected && options.blanks != TRIFID_BLANKS_FILL, "noedgecorrection", "blanks");
    if (const auto fill = settings.word("fill-value"))
        options.fill_value = lower_case(*fill) == "nan" ? NAN : settings.number_in("fill-value", *fill);
    if (options.fill_value != 0 && options.boundary != TRIFID_BOUNDARY_FILL && options.blanks != TRIFID_BLANKS_FILL)
        settings.refuse("fill-value", text("would fill nothing; give ", settings.spelled("boundary"), " or ",
                                           settings.spelled("blanks"), " as fill"));
    options.infinity_is_data =
        settings.choice<int>("infinity", {{"blank", 0}, {"data", 1}}).value_or(options.infinity_is_data);
    const bool convolves = settings.flag("conv-on-blank"), keeps = settings.flag("keep-blanks");
    refuse_both(settings, convolves && keeps, "conv-on-blank", "keep-blanks");
    if (convolves || keeps) options.convolve_blanks = convolves ? 1 : 0;
}

/// The image's name, with no folder and another ending.
std::string named_after(const Settings &settings, const std::string &image, const char *suffix)
{
    if (image == "/dev/stdin")
        settings.refuse("output", "must name a file, since the image has no name to name it after");
    std::filesystem::path name = std::filesystem::path(image).filename();
    if (name.extension() == ".gz" || name.extension() == ".bz2" || name.extension() == ".fz") name = name.stem();
    return name.stem().string() + suffix;
}

} // namespace

std::vector<std::string> paths_in(Settings &settings, std::string_view name)
{
    std::vector<std::string> paths;
    for (const Settings::Value &value : settings.take(name)) {
        if (value.numbers) settings.refuse(name, "is a file; give its name");
        paths.push_back(value.words);
    }
    if (paths.empty()) settings.refuse(name, "is required; name a FITS file");
    return paths;
}

trifid_convolve_method read_method(Settings &settings)
{
    const auto domain = settings
                            .choice<trifid_convolve_method>("domain", {{"auto", TRIFID_CONVOLVE_AUTO},
                                                                       {"spatial", TRIFID_CONVOLVE_SPATIAL},
                                                                       {"frequency", TRIFID_CONVOLVE_FFT}})
                            .value_or(TRIFID_CONVOLVE_AUTO);
    const auto named = settings
                           .choice<trifid_convolve_method>("method", {{"auto", TRIFID_CONVOLVE_AUTO},
                                                                      {"spatial", TRIFID_CONVOLVE_SPATIAL},
                                                                      {"direct", TRIFID_CONVOLVE_DIRECT},
                                                                      {"separable", TRIFID_CONVOLVE_SEPARABLE},
                                                                      {"fft", TRIFID_CONVOLVE_FFT}})
                           .value_or(TRIFID_CONVOLVE_AUTO);
    if (named == TRIFID_CONVOLVE_AUTO) return domain;
    refuse_both(settings,
                domain != TRIFID_CONVOLVE_AUTO && (domain == TRIFID_CONVOLVE_FFT) != (named == TRIFID_CONVOLVE_FFT),
                "domain", "method");
    return named;
}

trifid_type read_precision(Settings &settings)
{
    return settings
        .choice<trifid_type>(
            "type", {{"auto", TRIFID_TYPE_AUTO}, {"float32", TRIFID_TYPE_FLOAT32}, {"float64", TRIFID_TYPE_FLOAT64}})
        .value_or(TRIFID_TYPE_AUTO);
}

std::optional<std::string> read_plot(Settings &settings, std::size_t images)
{
    std::optional<std::string> plot = settings.word("plot");
    if (plot && !lower_case(*plot).ends_with(".png") && !lower_case(*plot).ends_with(".svg"))
        settings.refuse("plot", text("writes SVG or PNG; end ", printable(*plot), " in .svg or .png"));
    if (plot && images > 1) settings.refuse("plot", "pictures one image; leave it out, or give one");
    return plot;
}

void use_astropy_defaults(trifid_convolve_options &options)
{
    options.boundary = TRIFID_BOUNDARY_FILL;
    options.convolve_blanks = options.infinity_is_data = 1;
}

trifid_convolve_options read_convolve_options(Settings &settings)
{
    trifid_convolve_options options{};
    options.size = sizeof options;
    if (settings.choice<bool>("like", {{"gnuastro", false}, {"astropy", true}}).value_or(false))
        use_astropy_defaults(options);
    read_blanks(settings, options);
    options.no_flip = settings.flag("nokernelflip") ? 1 : 0;
    options.no_normalize = settings.flag("nokernelnorm") ? 1 : 0;
    if (const auto axis = settings.word("axis")) options.fits_axis = settings.counting_in("axis", *axis);
    const std::vector<std::string> channels = settings.words("numchannels");
    if (channels.size() > std::size(options.fits_channels))
        settings.refuse("numchannels", "has too many numbers; give at most three");
    const bool is_one_channel = settings.flag("workoverch");
    for (std::size_t axis = 0; axis < channels.size() && !is_one_channel; axis++)
        options.fits_channels[axis] = settings.counting_in("numchannels", channels[axis]);
    options.method = read_method(settings);
    options.precision = read_precision(settings);
    return options;
}

std::optional<std::uint64_t> read_bad_bits(Settings &settings)
{
    if (!settings.has("bad-bits")) return std::nullopt;
    std::uint64_t all = 0;
    for (const std::string &list : settings.words("bad-bits"))
        for (const std::string &part : split_words(lower_case(list), "+| ")) {
            const bool is_inverse = part.starts_with('~');
            const std::string word = part.substr(is_inverse ? 1 : 0);
            const int base = word.starts_with("0x") ? 16 : word.starts_with("0b") ? 2 : 10;
            std::uint64_t bits = word == "all" ? UINT64_MAX : 0;
            const auto [end, fault] =
                std::from_chars(word.data() + (base == 10 ? 0 : 2), word.data() + word.size(), bits, base);
            if ((fault != std::errc() || end != word.data() + word.size()) && !is_among(word, " all none "))
                settings.refuse("bad-bits", text("cannot be '", printable(part),
                                                 "'; give the flags' values, such as 1,4,512 or 0x205, or all"));
            all = is_inverse ? (all == 0 ? UINT64_MAX : all) & ~bits : all | bits;
        }
    return all;
}

Blanking read_blanking(Settings &settings, const FitsImage &image)
{
    const std::optional<std::string> path = settings.word("mask"), hdu = settings.word("mask-hdu");
    const bool is_own = path ? same_file(*path, image.path()) : hdu.has_value();
    return {is_own ? image.file()
            : path ? std::make_shared<FitsFile>(*path)
                   : nullptr,
            hdu.value_or(""), read_bad_bits(settings)};
}

std::vector<std::pair<std::string, std::string>> read_files(Settings &settings, const char *suffix)
{
    std::vector<std::string> taken = files_named(settings), outputs = paths_in(settings, "output");
    const std::vector<std::string> images = paths_in(settings, "image");
    if (std::error_code ignored; outputs.size() == 1 && std::filesystem::is_directory(outputs[0], ignored)) {
        const std::filesystem::path folder = outputs[0] == "." ? "" : outputs[0];
        outputs.clear();
        for (const std::string &image : images) outputs.push_back(folder / named_after(settings, image, suffix));
    }
    if (outputs.size() != images.size())
        settings.refuse("output", text("names ", outputs.size(), " files for ", images.size(),
                                       " images; name one for each, or a folder that exists"));
    std::vector<std::pair<std::string, std::string>> pairs;
    for (std::size_t k = 0; k < images.size(); k++) {
        check_unclaimed(outputs[k], taken);
        check_fits_output(outputs[k]);
        taken.push_back(outputs[k]);
        pairs.emplace_back(images[k], outputs[k]);
    }
    return pairs;
}

Report convolve_files(const std::shared_ptr<Device> &device, Settings &settings, const ConvolveOptions &options,
                      const Progress &progress, Warnings &warnings)
{
    const auto files = read_files(settings, "_convolved.fits");
    const std::optional<std::string> plot = read_plot(settings, files.size());
    if (plot) check_unclaimed(*plot, files_named(settings));
    const std::string hdu = settings.word("hdu").value_or(""),
                      history = settings.word("history").value_or(kernel_history(settings));
    const auto memory_limit = static_cast<std::uint64_t>(settings.bytes("memory-limit"));
    KernelChoice kernel = read_kernel(settings);
    // A pipe can be read only once, so a lone file is left open.
    std::optional<FitsImage> lone;
    if (files.size() == 1) lone.emplace(files[0].first, hdu);
    const auto with_each = [&](auto use) {
        for (std::size_t k = 0; k < files.size(); k++) lone ? use(*lone, k) : use(FitsImage(files[k].first, hdu), k);
    };
    if (kernel.is_beam) {
        std::vector<Ellipse> beams;
        with_each([&](const FitsImage &image, std::size_t) {
            const InputFile input(image);
            for (const InputFile::Group &group : input.groups()) {
                const std::unique_ptr<FitsImage> one = input.open(group.science);
                std::ranges::copy(beams_to_smooth(input.beams_of(*one), one->label()), std::back_inserter(beams));
            }
        });
        if (kernel.beam) check_target(*kernel.beam, beams, lone ? printable(lone->path()) : "these images");
        if (!kernel.beam) kernel.beam = enclosing(beams);
    }
    Report report;
    with_each([&](const FitsImage &image, std::size_t k) {
        const Blanking blanking = read_blanking(settings, image);
        settings.finish();
        add_run(report, convolve_file(device, InputFile(image), kernel, blanking, options,
                                      {files[k].second, plot.value_or(""), history, memory_limit},
                                      progress.share(k, files.size()), warnings));
    });
    return report;
}

} // namespace trifid
