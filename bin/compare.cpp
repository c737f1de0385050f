// trifid compare: runs one computation on several devices, and sets each against the first.
#include <algorithm>
#include <iostream>

#include "bin/arguments.hpp"
#include "bin/reduction.hpp"
#include "bin/stages.hpp"
#include "bin/terminal.hpp"

namespace cli {
namespace {

struct CompareCall {
    std::vector<std::string> devices;
    std::string dump;
    bool timing = false, stages = false;

    void declare(Command &command)
    {
        command.list({"--devices", "NAME,...", "The first is the reference [all but check]"}, devices);
        command.flag("--timing", timing, "Show the time of each stage on each device");
        command.flag("--stages", stages, "Name the first kernel or FFT whose output differs");
        command.option({"--dump", "FOLDER", "Compare stages, and save each one's outputs there as .npy"}, dump);
    }

    [[nodiscard]] bool by_stage() const { return stages || !dump.empty(); }
};

/// Prints the rows, with `place` of the index of each worst difference, and returns the exit status.
int conclude(const CompareCall &arguments, const std::vector<trifid_comparison_row> &rows,
             const std::function<std::string(std::size_t)> &place)
{
    std::vector<std::vector<std::string>> table = {
        {"device", "method", "set-up", "time", "transfers", "speed-up", "worst difference"}};
    for (const trifid_comparison_row &row : rows) {
        std::string difference = table.size() == 1 ? "(reference)" : significant(row.difference, 2);
        if (row.difference > 0)
            difference += " at " + place(row.index) + " (" + significant(row.value, 9) + " against " +
                          significant(row.reference, 9) + ")";
        table.push_back({row.report->device, row.report->method, milliseconds(row.setup_seconds),
                         milliseconds(row.report->seconds), milliseconds(row.report->transfer_seconds),
                         significant(row.speedup, 3) + "x", difference});
    }
    print_table(std::cout, table);
    int status = 0;
    for (const trifid_comparison_row &row : rows) {
        if (arguments.timing) print_timing(*row.report);
        if (row.agrees != 0) continue;
        std::cerr << "trifid: " << row.report->device
                  << " differs by more than the tolerance; --stages shows which kernel or FFT is at fault\n";
        status = 1;
    }
    return status;
}

struct SpectrumSubject : Arguments {
    void declare(Command &command) { declare_spectrum(*this, command); }
};

struct ConvolveSubject : Arguments {
    void declare(Command &command)
    {
        option(command, {"IMAGE", "FILE", "A FITS image or cube", true});
        declare_convolution(*this, command, threads);
    }
    std::string threads;
};

struct ReductionSubject : Arguments {
    explicit ReductionSubject(const Reduction &of) : reduction(of) {}
    void declare(Command &command) { reduction.declare(*this, command); }
    const Reduction &reduction;
};

/// As FITS counts them: from 1, and x first.
std::string pixel_text(const trifid_view &view, std::size_t index)
{
    std::string place = "pixel ";
    for (int axis = view.rank - 1; axis >= 0; index /= view.shape[axis--])
        place += std::to_string(index % view.shape[axis] + 1) + (axis > 0 ? "," : "");
    return place;
}

int run(const CompareCall &arguments, const ReductionSubject &subject)
{
    if (arguments.by_stage())
        return compare_stages(arguments.devices, arguments.dump, [&](const trifid::Device &pair) {
            return subject.run([&](const trifid::Request &request) {
                return trifid::Product(subject.reduction.function, request, {}, pair).warnings();
            });
        });
    const trifid::ReductionComparison comparison = subject.run([&](const trifid::Request &request) {
        return trifid::ReductionComparison(arguments.devices, subject.reduction.name, request);
    });
    print_warnings(comparison.warnings());
    const trifid::Array image = comparison.reference().plane();
    return conclude(arguments, comparison.rows(), [&](std::size_t index) { return pixel_text(image.view(), index); });
}

int run(const CompareCall &arguments, const SpectrumSubject &spectrum)
{
    if (arguments.by_stage())
        return compare_stages(arguments.devices, arguments.dump, [&](const trifid::Device &pair) {
            return spectrum.run([&](const trifid::Request &request) { return request.spectrum(pair).warnings(); });
        });
    const trifid::SpectrumComparison comparison =
        spectrum.run([&](const trifid::Request &request) { return request.compare(arguments.devices); });
    print_warnings(comparison.warnings());
    const trifid::Spectrum &reference = comparison.reference();
    return conclude(arguments, comparison.rows(), [&](std::size_t index) {
        const std::size_t conditions = trifid_spectrum_condition_count(reference.get()),
                          column = index / reference.size();
        return significant(reference.axis()[index % reference.size()], 12) + " " +
               trifid_spectrum_axis_unit(reference.get()) +
               (column >= conditions ? ", derivative " + std::to_string(column - conditions + 1)
                : conditions > 1     ? ", condition " + std::to_string(column + 1)
                                     : "");
    });
}

int run(const CompareCall &arguments, const ConvolveSubject &convolve)
{
    limit_threads(convolve.threads);
    trifid::RequestedConvolution given(convolve.request());
    trifid::ConvolveOptions &options = given.options;
    const trifid::Array &image = given.image, &kernel = given.kernel,
                        *mask = given.mask.get() != nullptr ? &given.mask : nullptr;
    if (arguments.by_stage())
        return compare_stages(arguments.devices, arguments.dump, [&](const trifid::Device &pair) {
            const trifid_view &frame = image.view();
            const trifid::Array out(frame.type, {frame.shape, frame.shape + frame.rank});
            return with_progress(options,
                                 [&] {
                                     return trifid::convolve(frame, kernel.view(), out.view(), options, pair,
                                                             mask ? &mask->view() : nullptr);
                                 })
                .warnings();
        });
    const auto comparison = with_progress(options, [&] {
        return trifid::ConvolveComparison(arguments.devices, image.view(), kernel.view(), options,
                                          mask ? &mask->view() : nullptr);
    });
    print_warnings(comparison.warnings());
    return conclude(arguments, comparison.rows(), [&](std::size_t index) { return pixel_text(image.view(), index); });
}

/// The options of the comparison may stand before or after what is compared.
template <class Subject, class... Given>
void add_subject(Command command, const std::shared_ptr<CompareCall> &earlier, const Given &...given)
{
    const auto subject = std::make_shared<Subject>(given...);
    const auto later = std::make_shared<CompareCall>();
    subject->declare(command);
    later->declare(command);
    command.on_run([earlier, later, subject] {
        later->devices.insert(later->devices.begin(), earlier->devices.begin(), earlier->devices.end());
        later->timing = later->timing || earlier->timing;
        later->stages = later->stages || earlier->stages;
        if (later->dump.empty()) later->dump = earlier->dump;
        if (later->by_stage() && later->timing)
            throw Misuse("stages are compared in lockstep, which has no times; leave out --timing");
        for (const std::string &name : later->devices) const trifid::Device present(name);
        return run(*later, *subject);
    });
}

} // namespace

void add_compare(Command &parent)
{
    const auto arguments = std::make_shared<CompareCall>();
    const std::string spectrum =
        "  trifid compare spectrum co.par --range 2000 2300 -T 1500 -p 1 -x 0.01 --tolerance 1e-5\n";
    const std::string convolve =
        "  trifid compare --devices cpu,opencl convolve field.fits --kernel moffat:4\n"
        "  trifid compare --devices cpu,cuda --stages --dump stages convolve field.fits --kernel moffat:4\n";
    Command compare = parent.subcommand("compare", "Run on several devices, and compare their times and results",
                                        (spectrum + convolve).c_str());
    arguments->declare(compare);
    add_subject<SpectrumSubject>(
        compare.subcommand("spectrum", "Compare a spectrum; exits with 1 past the tolerance", spectrum.c_str()),
        arguments);
    add_subject<ConvolveSubject>(
        compare.subcommand("convolve", "Compare a convolution; exits with 1 past the tolerance", convolve.c_str()),
        arguments);
    for (const Reduction &reduction : reductions()) {
        const std::string name = reduction.name, help = "Compare trifid " + name + "; exits with 1 past the tolerance",
                          example = "  trifid compare --devices cpu,opencl " + name + " field.fits ...\n";
        add_subject<ReductionSubject>(compare.subcommand(reduction.name, help.c_str(), example.c_str()), arguments,
                                      reduction);
    }
}

} // namespace cli
