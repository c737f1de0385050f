// What a request says of a reduction: its images and outputs, whatever is done to them.
#include "request/reduction.hpp"

#include <sys/resource.h>

#include "request/convolution.hpp"
#include "request/inputs.hpp"
#include "request/reduction_settings.hpp"

namespace trifid::reduction {
namespace {

/// Half of what the process may open, so that its other work goes on.
std::size_t most_open_frames()
{
    rlimit limit{};
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur / 2 : 0;
}

/// Opens the science images of one file after another.
class ImageOpener {
public:
    ImageOpener(Settings &settings, Warnings &warnings)
        : settings_(settings), warnings_(warnings), hdu_(settings.word("hdu").value_or(""))
    {
    }

    /// Models of them, such as backgrounds, come last.
    std::vector<InputImage> open(const std::string &path, bool wants_models = false)
    {
        const FitsImage first(path, hdu_);
        const auto file = std::make_shared<const InputFile>(first);
        if (file->images_named() > 1)
            warnings_.add(text(file->images_named(), " images of ", printable(path),
                               " have that name, and only the first is used; for all of them, choose no HDU"));
        Blanking blanking = read_blanking(settings_, first);
        if (blanking.mask && blanking.mask != first.file()) blanking.mask = mask_ = mask_ ? mask_ : blanking.mask;
        std::vector<InputImage> images;
        for (std::size_t k = 0; k < file->groups().size(); k++) {
            const InputFile::Group &group = file->groups()[k];
            if (group.only >= 0)
                settings_.refuse("hdu", text("names errors or flags of ", printable(path),
                                             "; name its science image, and they come with it"));
            if (images.emplace_back(file, k, blanking).is_model && !wants_models) images.pop_back();
        }
        std::ranges::stable_partition(images, std::logical_not(), &InputImage::is_model);
        return images;
    }

private:
    Settings &settings_;
    Warnings &warnings_;
    std::string hdu_;
    std::shared_ptr<const FitsFile> mask_; ///< which all the files share
};

std::vector<InputImage> images_in_arrays(Settings &settings, std::span<const FrameArrays> frames)
{
    const std::optional<std::uint64_t> bad_bits = read_bad_bits(settings);
    if (bad_bits && std::ranges::none_of(frames, [](const FrameArrays &frame) { return frame.flags.has_value(); }))
        settings.refuse("bad-bits", "needs flags to be in; leave it out, or give a mask");
    std::vector<InputImage> images;
    for (const FrameArrays &frame : frames)
        images.emplace_back(frame, frames.size() > 1 ? text("frame ", images.size()) : "the image",
                            bad_bits.value_or(0));
    return images;
}

/// All that go into one product.
std::vector<InputImage> images_of_one(std::string_view name, Settings &settings, std::span<const FrameArrays> frames,
                                      Warnings &warnings)
{
    const bool is_stack = name == "stack";
    std::vector<InputImage> images = frames.empty() ? std::vector<InputImage>() : images_in_arrays(settings, frames);
    if (frames.empty()) {
        ImageOpener opener(settings, warnings);
        const std::vector<std::string> paths = paths_in(settings, "image");
        if (!is_stack && paths.size() > 1)
            settings.refuse("image", "names several files; give one, or an output for each");
        for (const std::string &path : paths) {
            std::vector<InputImage> own = opener.open(path);
            if (own.size() > 1 && !(is_stack && settings.has("to")) && !(is_stack && settings.has("to-header")))
                refuse_argument(text(printable(path), " has ", own.size(), " science images; choose one with ",
                                     settings.spelled("hdu"),
                                     is_stack ? ", or warp them all onto one grid with " : ", or write them all with ",
                                     settings.spelled(is_stack ? "to" : "output")));
            for (InputImage &image : own) {
                if (images.size() >= most_open_frames()) image.close();
                images.push_back(std::move(image));
            }
        }
    }
    require(is_stack || images.size() == 1, text(name, " takes one frame; call it for each"));
    return images;
}

/// A file has the usual planes unless it is told which. Memory has only those that are asked for.
void choose_planes(Settings &settings, Task &task, bool is_for_file)
{
    if (!is_for_file || settings.has("planes")) task.planes.clear();
    for (const std::string &word : settings.words("planes")) {
        const auto name_of = [](Plane plane) { return plane_names[static_cast<std::size_t>(plane)]; };
        const auto known = std::ranges::find(task.offered, lower_case(word), name_of);
        if (known != task.offered.end() && std::ranges::count(task.planes, *known) == 0) task.planes.push_back(*known);
        if (known != task.offered.end() || lower_case(word) == "none") continue;
        std::string names = "none";
        for (const Plane plane : task.offered) names += text(", ", name_of(plane));
        settings.refuse(
            "planes", text("cannot have '", printable(word), "' for ", task.inputs[0].label, "; choose from: ", names));
    }
}

Task task_of(std::string_view name, Settings &settings, std::vector<InputImage> images, bool is_for_file,
             Warnings &warnings)
{
    const trifid_type type = read_precision(settings);
    Task task = read_task(name, settings, std::move(images), warnings);
    if (type != TRIFID_TYPE_AUTO) task.type = type;
    if (const std::optional<std::uint64_t> bad_bits = read_bad_bits(settings))
        task.history.push_back(text("Bad bits: ", *bad_bits));
    if (const std::optional<std::string> mask = settings.word("mask")) task.history.push_back("Masked by " + *mask);
    choose_planes(settings, task, is_for_file);
    if (task.inputs[0].is_model) task.planes.clear();
    return task;
}

/// All but the image's path. `taken` gets the paths that it names.
Destination read_destination(std::string_view name, Settings &settings, std::size_t images,
                             std::vector<std::string> &taken)
{
    Destination to = {{"", read_plot(settings, images).value_or(""), settings.word("history").value_or(""),
                       static_cast<std::uint64_t>(settings.bytes("memory-limit"))},
                      name == "detect" ? settings.word("catalog").value_or("") : ""};
    if (!to.catalog_path.empty() && images > 1)
        settings.refuse("catalog", "is for one file; leave it out, since each output has its own as a table");
    if (!to.catalog_path.empty() && table_writer(nullptr, to.catalog_path) == write_svg)
        settings.refuse("catalog", "is a table; end it in .csv, .txt, .fits or .npy");
    for (const std::string &path : {to.plot_path, to.catalog_path}) {
        if (path.empty()) continue;
        check_unclaimed(path, taken);
        check_writable(path);
        taken.push_back(path);
    }
    return to;
}

} // namespace

Task requested_task(std::string_view name, Settings &settings, std::span<const FrameArrays> frames, Warnings &warnings)
{
    Task task = task_of(name, settings, images_of_one(name, settings, frames, warnings), false, warnings);
    settings.finish();
    return task;
}

Product reduce_requested(const std::shared_ptr<Device> &device, std::string_view name, Settings &settings,
                         std::span<const FrameArrays> frames, const Progress &progress, Warnings &warnings)
{
    std::vector<std::string> taken = files_named(settings);
    if (name == "stack" || !frames.empty() || !settings.has("output")) {
        Destination to = read_destination(name, settings, 1, taken);
        to.path = settings.word("output").value_or("");
        if (!to.path.empty()) check_outputs({to.path, "", "", 0}, taken);
        const Task task =
            task_of(name, settings, images_of_one(name, settings, frames, warnings), !to.path.empty(), warnings);
        settings.finish();
        return run_tasks(device, {&task, 1}, to, progress, warnings);
    }
    const auto files = read_files(settings, output_suffix(name, settings).c_str());
    for (const auto &[image, output] : files) taken.push_back(output);
    Destination to = read_destination(name, settings, files.size(), taken);
    ImageOpener opener(settings, warnings);
    Product product;
    for (std::size_t k = 0; k < files.size(); k++) {
        std::vector<Task> tasks;
        for (InputImage &image : opener.open(files[k].first, name == "warp" || name == "filter"))
            tasks.push_back(task_of(name, settings, {std::move(image)}, true, warnings));
        settings.finish();
        to.path = files[k].second;
        Report so_far = product.report;
        product = run_tasks(device, tasks, to, progress.share(k, files.size()), warnings);
        add_run(so_far, product.report);
        product.report = so_far;
    }
    return product;
}

} // namespace trifid::reduction
