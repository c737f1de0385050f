// Convolves the science images of a FITS file into another, with their uncertainties, flags and beams.
#include "image/file.hpp"

#include <map>

#include "array/fits.hpp"
#include "runtime/text.hpp"
#include "runtime/version.hpp"

namespace trifid {
namespace {

/// One group of the input, with everything settled.
struct Job {
    const InputFile::Group &group;
    std::unique_ptr<FitsImage> mask;
    ImageSmoothing smoothing;
    ConvolveProblem first; ///< of its first section
};

/// One HDU of the output, and the job that convolves it, if any does.
struct Entry : OutputHdu {
    const Job *job = nullptr;
};

class FileConvolution {
public:
    FileConvolution(const InputFile &input, const Blanking &blanking, const ConvolveOptions &options,
                    const FileOutput &output, Warnings &warnings)
        : input_(input), members_(input.members()), blanking_(blanking), options_(options), output_(output),
          warnings_(warnings)
    {
    }

    /// Returns what is at stake in the choice of a device.
    double pose(const KernelChoice &kernel)
    {
        std::vector<std::unique_ptr<FitsImage>> masks = input_.masks(blanking_);
        double seconds = 0;
        bool has_flags = false;
        jobs_.reserve(masks.size());
        for (const InputFile::Group &group : input_.groups()) {
            const std::unique_ptr<FitsImage> image = input_.open(group.science);
            check_shape(image->shape(), image->label().c_str());
            ImageSmoothing smoothing(kernel, settled(options_, natural_type(*image)), image->shape(), image->header(),
                                     input_.beams_of(*image), image->label(), warnings_);
            ConvolveProblem first = smoothing.section(0, warnings_).problem;
            seconds += seconds_at_stake(first) *
                       static_cast<double>(smoothing.section_count() * (1 + std::ssize(group.companions)));
            jobs_.push_back({group, std::move(masks[jobs_.size()]), std::move(smoothing), std::move(first)});
            for (const int number : group.companions) has_flags = has_flags || members_[number].role == Role::flags;
        }
        require(has_flags || !blanking_.bad_bits,
                text(printable(input_.file()->path()),
                     " has no flags, such as a DQ HDU, for the bad bits to be in; leave them out, or give a mask"));
        return seconds;
    }

    Report run(const std::shared_ptr<Device> &device, const Progress &progress)
    {
        const Team team(device);
        const bool is_pipe = is_written_in_place(output_.path);
        if (is_pipe) warn_of_partners(*device, "a convolution that is written to a pipe", warnings_);
        for (Job &job : jobs_)
            if (needs_float64(options_, job.first, *device, [&] { return sample_of(*input_.open(job.group.science)); }))
                job.smoothing.use_precision(TRIFID_TYPE_FLOAT64);
        lay_out(is_pipe ? device->id() : team.ids());
        // A pipe takes one HDU after another, so each has a pass of its own.
        std::vector<std::vector<Entry *>> passes;
        std::map<const Job *, std::size_t> pass_of;
        for (Entry &entry : entries_) {
            const std::size_t pass = entry.job == nullptr || is_pipe
                                         ? passes.size()
                                         : pass_of.try_emplace(entry.job, passes.size()).first->second;
            if (pass == passes.size()) passes.emplace_back();
            passes[pass].push_back(&entry);
        }
        const auto count = static_cast<std::size_t>(
            std::ranges::count_if(passes, [](const auto &pass) { return pass[0]->job != nullptr; }));
        const auto preview =
            output_.plot_path.empty() ? nullptr : std::make_unique<Preview>(members_[jobs_[0].group.science].shape);
        Report report;
        save_file_in_parts(output_.path, [&](const PlacedSink &sink) {
            std::size_t done = 0;
            for (const std::vector<Entry *> &pass : passes) {
                const Progress own = progress.share(done, count);
                if (pass[0]->job == nullptr) {
                    pass[0]->copy(&input_, sink, own);
                    continue;
                }
                Preview *shown = pass[0]->job == jobs_.data() ? preview.get() : nullptr;
                add_run(report, convolve(pass, team, {output_.memory_limit, !is_pipe, shown}, sink, own));
                done++;
            }
            progress.report(1);
        });
        if (preview) {
            const std::string unit = inherited_value(input_.open(jobs_[0].group.science)->header(), "BUNIT");
            preview->save(output_.plot_path, {{{"Before", unit}, {"Convolved", unit}}}, summary_of(jobs_[0]));
        }
        return report;
    }

private:
    [[nodiscard]] std::string summary_of(const Job &job) const
    {
        const Shape reach(job.first.reach.rend() - std::ssize(job.first.shape), job.first.reach.rend());
        return text("Convolved ", printable(input_.file()->path()), " (HDU ", job.group.science, ") with a kernel of ",
                    shape_text(reach));
    }

    [[nodiscard]] FitsWriter writer_for(const Job &job, const Member &member, const std::string &devices) const
    {
        const std::unique_ptr<FitsImage> image = input_.open(member.hdu.number);
        std::vector<std::string> history = job.smoothing.history();
        history.insert(history.begin(), text(summary_of(job), " on ", devices));
        if (job.mask) history.push_back(text("Masked by ", job.mask->label()));
        if (blanking_.bad_bits) history.push_back(text("Bad bits: ", *blanking_.bad_bits));
        if (!output_.history.empty()) history.push_back(output_.history);
        if (member.is_companion())
            history.emplace_back(member.role == Role::flags
                                     ? "These flags are combined over each window"
                                     : "Propagated with the squared kernel. Neighbours are now correlated.");
        FitsHeader header = image->header();
        if (const std::optional<Beams> &beams = job.smoothing.new_beams();
            beams && (!member.is_companion() || !input_.beams_of(*image).each.empty()))
            put_beams(header.cards, *beams);
        if (member.role == Role::flags) return {header, image->shape(), word_type(*image), history, image->word_zero()};
        return {header, image->shape(), settled(options_, natural_type(*image)).precision, history};
    }

    /// Whether an HDU that is not convolved belongs in the output.
    [[nodiscard]] bool is_kept(const Member &member, std::vector<std::string> &unchanged,
                               std::vector<std::string> &outdated) const
    {
        const auto is_convolved = [&](const Job &job) {
            return job.group.science == member.science && job.group.only < 0;
        };
        if (member.is_companion() && member.shape.empty()) { // it is one value everywhere
            if (!input_.is_whole() && !is_convolved(jobs_[0])) return false;
            if (member.role == Role::flags || card_number(member.hdu.cards, "PIXVALUE", 0) == 0) return true;
        } else if (member.role >= Role::distortion) {
            return true;
        } else if (!input_.is_whole()) {
            return false;
        } else if (member.role == Role::map) {
            return true;
        } else if (member.role == Role::other_image || member.role == Role::flags) {
            unchanged.push_back(member.label());
            return true;
        }
        outdated.push_back(member.label());
        return false;
    }

    void lay_out(const std::string &devices)
    {
        std::vector<const Job *> job_of(members_.size());
        const Beams *beams = nullptr;
        for (const Job &job : jobs_) {
            if (const std::optional<Beams> &own = job.smoothing.new_beams();
                own && own->is_gaussian && (beams == nullptr || own->is_table))
                beams = &*own;
            if (job.group.writes(job.group.science)) job_of[job.group.science] = &job;
            for (const int number : job.group.companions)
                if (job.group.writes(number) && !members_[number].shape.empty()) job_of[number] = &job;
        }
        std::vector<std::string> unchanged, outdated;
        const bool primary_is_packed =
            members_.size() > 1 && job_of[1] != nullptr && is_packed_primary(members_[1].hdu);
        for (const Member &member : members_) {
            const int number = member.hdu.number;
            if (const Job *job = job_of[number]) {
                entries_.push_back({{number, std::make_unique<FitsWriter>(writer_for(*job, member, devices))}, job});
            } else if (const bool is_wanted = is_kept(member, unchanged, outdated);
                       number == 0 && (!is_wanted || member.hdu.data_bytes == 0)) {
                Cards cards = member.hdu.cards;
                if (beams != nullptr) drop_beams(cards);
                if (!primary_is_packed) entries_.push_back({{0, {}, empty_primary_bytes(cards)}});
            } else if (member.role == Role::beams && beams != nullptr) {
                if (beams->is_table) entries_.push_back({{number, {}, beam_table_bytes(*beams)}});
            } else if (is_wanted) {
                entries_.push_back({{number}});
            }
        }
        warn_of_hdus(
            input_, unchanged, warnings_,
            " are not known to be science, so they are copied unchanged; choose one by its HDU to convolve it: ");
        warn_of_hdus(input_, outdated, warnings_, " would no longer be true, so they are left out: ");
        if (!input_.is_whole()) // what was chosen comes first
            std::stable_sort(entries_.begin() + 1, entries_.end(), [&](const Entry &a, const Entry &b) {
                const auto rank = [&](const Entry &entry) {
                    return entry.number == jobs_[0].group.science ? 0 : members_[entry.number].is_companion() ? 1 : 2;
                };
                return rank(a) < rank(b);
            });
        std::uint64_t offset = 0;
        for (Entry &entry : entries_) entry.place(offset, &input_);
    }

    Report convolve(const std::vector<Entry *> &pass, const Team &team, const Streaming &streaming,
                    const PlacedSink &sink, const Progress &progress)
    {
        const Job &job = *pass[0]->job;
        FileObservation images(input_, job.group, job.mask.get(), blanking_);
        for (Entry *entry : pass)
            images.pixels_in(entry->number).write = std::bind_front(&FitsWriter::write, entry->writer.get());
        for (Entry *entry : pass) entry->writer->start(sink, entry->offset);
        Report report = convolve_observation(team, images.observation(), job.smoothing, streaming, progress, warnings_);
        for (Entry *entry : pass) entry->writer->finish();
        return report;
    }

    const InputFile &input_;
    const std::vector<Member> &members_;
    const Blanking &blanking_;
    const ConvolveOptions &options_;
    const FileOutput &output_;
    Warnings &warnings_;
    std::vector<Job> jobs_;
    std::vector<Entry> entries_;
};

} // namespace

Report convolve_file(std::shared_ptr<Device> device, const InputFile &input, const KernelChoice &kernel,
                     const Blanking &blanking, const ConvolveOptions &options, const FileOutput &output,
                     const Progress &progress, Warnings &warnings)
{
    std::vector<std::string> taken = {input.file()->path()};
    if (blanking.mask) taken.push_back(blanking.mask->path());
    check_outputs(output, taken);
    if (input.images_named() > 1)
        warnings.add(text(input.images_named(), " images of ", printable(input.file()->path()),
                          " have that name, and only the first is convolved; for all of them, choose no HDU"));
    FileConvolution convolution(input, blanking, options, output, warnings);
    const double seconds = convolution.pose(kernel);
    if (!device) device = open_device_for(seconds, warnings);
    return convolution.run(device, progress);
}

} // namespace trifid
