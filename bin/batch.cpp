// trifid batch: convolves many FITS files in the same way, on several devices or ranks.
#include <filesystem>
#include <iostream>
#include <set>

#include "bin/arguments.hpp"
#include "bin/farm/farm.hpp"
#include "bin/farm/journal.hpp"
#include "jobs/run_settings.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;
using trifid::jobs::contents_of, trifid::jobs::setting;

struct BatchCall {
    std::vector<std::string> images;
    Arguments convolve;
    FarmArguments farm;
    std::string folder, memory_limit, threads;
};

std::string stamp_of(const std::string &path)
{
    std::error_code absent;
    return std::to_string(fs::file_size(path, absent)) + " " +
           std::to_string(fs::last_write_time(path, absent).time_since_epoch().count());
}

/// The image's name, with no folder and another ending.
std::string output_name(const std::string &image)
{
    fs::path name = fs::path(image).filename();
    if (name.extension() == ".gz" || name.extension() == ".bz2" || name.extension() == ".fz") name = name.stem();
    return name.stem().string() + "_convolved.fits";
}

class BatchTask : public Task {
public:
    explicit BatchTask(const BatchCall &arguments) : arguments_(arguments) {}

    void load(bool) override
    {
        limit_threads(arguments_.threads);
        for (const std::string &image : arguments_.images) {
            if (image == "-") throw Misuse("a batch's images must be files; use 'trifid convolve' for a pipe");
            outputs_.push_back(fs::path(arguments_.folder) / output_name(image));
        }
    }

    [[nodiscard]] Worker worker(const std::string &, const WorkerContext &context) const override
    {
        return [this, &context](std::int64_t part) -> std::string {
            try {
                convolve(part, context);
                return "";
            } catch (const trifid::Error &error) {
                if (error.code() >= TRIFID_ERROR_NO_DEVICE) throw;
                return error.what();
            } catch (const Misuse &error) {
                return error.what();
            }
        };
    }

    Opening open(const trifid::Device &) override
    {
        std::vector<std::string> shared;
        for (const char *name : {"kernel", "mask"})
            if (fs::exists(arguments_.convolve.value(name))) shared.push_back(arguments_.convolve.value(name));
        check_names(shared);
        const std::string settings = setting("options", choices()) + setting("kernel and mask", contents_of(shared));
        fs::create_directories(arguments_.folder);
        journal_ = std::make_unique<Journal>(arguments_.folder, settings, arguments_.farm.resume);
        Opening opening = {"", {}, outputs_.size()};
        for (std::int64_t part = 0; part < std::ssize(outputs_); part++) {
            std::error_code absent;
            const std::uintmax_t bytes = fs::file_size(arguments_.images[part], absent);
            stamps_.push_back(stamp_of(arguments_.images[part]));
            if (!journal_->has(entry_of(part)))
                opening.parts.push_back({part, 0, absent ? 1 : 1 + static_cast<double>(bytes)});
        }
        return opening;
    }

    void keep(std::int64_t part, const std::string &failure) override
    {
        if (failure.empty()) return journal_->add(entry_of(part));
        std::cerr << "trifid: " + arguments_.images[part] + " was not convolved: " + failure + '\n';
        failures_++;
    }

    int finish() override
    {
        if (failures_ == 0) journal_->add(Journal::last_line);
        if (failures_ > 0)
            std::cerr << "trifid: " << failures_ << " of " << outputs_.size()
                      << " images failed; mend them, and add --resume\n";
        return failures_ > 0 ? 1 : 0;
    }

private:
    /// They differ if anything but a file's contents would change the result. Bad ones fail here, once.
    [[nodiscard]] std::string choices() const
    {
        const Arguments &given = arguments_.convolve;
        Arguments maskless = given;
        for (const char *name : {"hdu", "mask", "mask-hdu"}) maskless.set(name, "");
        if (lower_case(given.value("beam")) == "common")
            throw Misuse("a batch takes each image by itself; give a beam, or use 'trifid convolve' for a common one");
        const trifid::ConvolveOptions all = trifid::RequestedConvolution(maskless.request()).options;
        std::string words = exactly(all.fill_value);
        for (const int number :
             std::initializer_list<int>{all.boundary, all.blanks, all.infinity_is_data, all.convolve_blanks,
                                        all.no_flip, all.no_normalize, all.fits_axis, all.precision})
            words += "," + std::to_string(number);
        for (const auto count : all.fits_channels) words += "," + std::to_string(count);
        for (const std::string name : {"hdu", "kernel", "khdu", "kernel-axes", "mask-hdu"})
            words += "," + (name == "kernel" && fs::exists(given.value(name)) ? "" : given.value(name));
        for (const std::string name : {"beam", "bad-bits", "kernel-scale"})
            if (!given.value(name).empty()) words += "," + name + "=" + given.value(name);
        return words;
    }

    /// No output may replace an input, or another output.
    void check_names(const std::vector<std::string> &shared) const
    {
        std::map<fs::path, std::string> taken;
        for (const auto *inputs : {&shared, &arguments_.images})
            for (const std::string &input : *inputs) taken.emplace(fs::weakly_canonical(input), "is an input");
        for (std::size_t k = 0; k < outputs_.size(); k++)
            if (const auto [other, is_new] =
                    taken.emplace(fs::weakly_canonical(outputs_[k]), "is that of " + arguments_.images[k]);
                !is_new)
                throw Misuse("the output of " + arguments_.images[k] + ", " + outputs_[k] + ", " + other->second +
                             "; rename one, or choose another folder");
    }

    /// It no longer matches once the image or its output has changed.
    [[nodiscard]] std::string entry_of(std::int64_t part) const
    {
        return setting(stamps_[part] + " " + stamp_of(outputs_[part]),
                       fs::absolute(arguments_.images[part]).lexically_normal());
    }

    void convolve(std::int64_t part, const WorkerContext &context) const
    {
        Arguments own = arguments_.convolve;
        own.set("image", arguments_.images[part]);
        own.set("output", outputs_[part]);
        own.set("memory-limit", arguments_.memory_limit);
        const trifid::Outcome outcome = own.request(context.progress, context.progress_user).convolve(context.device);
        const std::string &image = arguments_.images[part];
        for (std::string warning : outcome.warnings())
            context.warn({warning.find(image) == warning.npos ? warning.insert(0, image + ": ") : warning});
    }

    const BatchCall &arguments_;
    std::vector<std::string> outputs_, stamps_;
    std::unique_ptr<Journal> journal_;
    std::size_t failures_ = 0;
};

} // namespace

void add_batch(Command &parent)
{
    const auto arguments = std::make_shared<BatchCall>();
    Command command = parent.subcommand("batch", "Convolve many FITS files in the same way",
                                        "  trifid batch night/*.fits --kernel gaussian:4 -o smooth --device all\n"
                                        "  mpirun trifid batch night/*.fits --kernel psf.fits -o smooth --resume");
    command.words({"IMAGES", "FILE...", "FITS images or cubes", true}, arguments->images, 0);
    declare_convolution(arguments->convolve, command, arguments->threads);
    command.option({"-o,--output", "FOLDER", "It receives each image's name, ending in _convolved.fits", true},
                   arguments->folder);
    command.option({"--memory-limit", "SIZE", "For the pieces of each image in memory at once [512MiB]"},
                   arguments->memory_limit);
    arguments->farm.declare(command);
    command.on_run([arguments] {
        BatchTask task(*arguments);
        return run_farm(arguments->farm, task);
    });
}

} // namespace cli
