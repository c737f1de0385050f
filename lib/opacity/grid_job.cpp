// An opacity grid as a job of independent parts, which any number of devices and processes may compute.
#include "opacity/grid_job.hpp"

#include <filesystem>
#include <set>

#include "io/numbers.hpp"
#include "jobs/run_settings.hpp"
#include "opacity/earlier.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/parallel.hpp"
#include "runtime/team.hpp"
#include "runtime/text.hpp"
#include "spectrum/sources/loose_lines.hpp"

namespace trifid {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> files_of(const Absorber &lines)
{
    Table table;
    lines.describe(table);
    std::set<std::string> files;
    for (const std::string &path : table.inputs) files.insert(fs::path(path).lexically_normal());
    return {files.begin(), files.end()};
}

std::string summary_of(const Catalogue &catalogue)
{
    std::vector<std::string> each;
    each.reserve(catalogue.tally.species.size());
    for (const auto &[species, count] : catalogue.tally.species)
        each.push_back(text(count.line_count, " of ", count.isotopologue->name, " from ",
                            number_text(count.wavenumber_min_cm1, 10), " to ",
                            number_text(count.wavenumber_max_cm1, 10)));
    return joined(each, "; ");
}

/// Of the molecules that a cross-section is for each of.
double mean_mass(const Catalogue &catalogue)
{
    double mass = 0, abundance = 0;
    for (const auto &[species, count] : catalogue.tally.species) {
        const double share = species < species_count() ? count.isotopologue->abundance : catalogue.share_of(species);
        mass += share * count.isotopologue->molar_mass_g;
        abundance += share;
    }
    return mass / abundance;
}

} // namespace

GridJob::GridJob(GridAxes axes, Absorber lines, std::string line_choices, std::string output, bool resumes)
    : axes_(std::move(axes)), lines_(std::move(lines)), line_choices_(std::move(line_choices)),
      output_(std::move(output)), resumes_(resumes)
{
}

void GridJob::check_output(const std::string &output, bool resumes)
{
    require_hdf5();
    require(output.ends_with(".h5") || output.ends_with(".hdf5"),
            "a grid is HDF5, and its readers go by the name; end " + output + " in .h5");
    require(!fs::exists(output) || fs::is_regular_file(output), output + " is not a file; choose another name");
    if (!fs::is_directory(fs::absolute(output).parent_path()))
        throw Error(TRIFID_ERROR_FILE, "the folder of " + output + " does not exist; make it, or choose another name");
    if (!resumes && fs::exists(Checkpoint::path_for(output)))
        throw Error(
            TRIFID_ERROR_FILE,
            Checkpoint::path_for(output) +
                " holds an unfinished run; add --resume (in Python, resume=True) to go on with it, or delete it");
}

/// A run keeps the quadrature that it began with, unless it is now told another number of points.
GridAxes GridJob::with_rule_of(const std::string &settings) const
{
    GridAxes axes = axes_;
    const std::string rule = setting_in(settings, "Gauss points");
    if (axes.is_k_table() && !rule.empty() && rule != "0" &&
        (axes.gauss_points == 0 || rule == text(axes.gauss_points)))
        axes.set_rule(rule);
    return axes;
}

std::string GridJob::shared_settings(const GridAxes &axes) const
{
    const char *const profiles[] = {"richest", "voigt", "sdv", "ht"};
    const bool has_shapes = lines_.lines.catalogue().collisions && axes.sums.profile != TRIFID_PROFILE_VOIGT;
    return axes.settings() + (has_shapes ? jobs::setting("profile", profiles[axes.sums.profile]) : "") +
           jobs::setting("lines", summary_of(lines_.lines.catalogue())) + jobs::setting("line options", line_choices_);
}

std::vector<jobs::Part> GridJob::parts_to_do() const
{
    const auto conditions = static_cast<std::int64_t>(axes_.condition_count());
    std::vector<jobs::Part> parts;
    for (std::int64_t band = 0; band < std::ssize(layout_->bands()); band++) {
        const std::vector<std::size_t> groups = groups_of(*layout_, band, lines_);
        for (std::int64_t part = band * conditions; part < (band + 1) * conditions; part++)
            if (!checkpoint_->has(*layout_, part))
                parts.push_back({part, band * (conditions + 1) + static_cast<std::int64_t>(groups[part % conditions]),
                                 static_cast<double>(layout_->bands()[band].count)});
    }
    return parts;
}

/// One computes while the other copies and writes, if there is memory for both, and they would not prepare the same
/// lines.
int GridJob::host_workers(std::span<const jobs::Part> parts) const
{
    constexpr std::size_t fewest_parts = 8;
    constexpr double bytes_a_point = 200, memory_share = 1.0 / 8;
    const auto groups = static_cast<std::int64_t>(axes_.condition_count()) + 1;
    const double limit = memory_limit_or_default(axes_.sums.memory_bytes);
    const double lines = static_cast<double>(lines_.lines.catalogue().line_count()) * LooseLines::bytes_per_line;
    const auto is_light = [&](const jobs::Part &part) {
        return part.group % groups == 0 && lines + bytes_a_point * part.weight <= memory_share * limit;
    };
    return parts.size() >= fewest_parts && !axes_.is_k_table() && ThreadLimit::threads() % 2 == 0 &&
                   std::ranges::all_of(parts, is_light)
               ? 2
               : 1;
}

/// The brief has this run's step, and its settings.
GridJob::Opening GridJob::open(const std::shared_ptr<Device> &device, Warnings &warnings)
{
    const std::vector<std::string> files = files_of(lines_);
    const Catalogue &catalogue = lines_.lines.catalogue();
    const std::string partial = Checkpoint::path_for(output_), molecule = catalogue.molecules()[0],
                      name = fs::path(output_).stem();
    const bool is_unfinished = resumes_ && fs::exists(partial),
               is_finished = resumes_ && !is_unfinished && fs::exists(output_);
    require(!resumes_ || !catalogue.files.empty(),
            "only lines from files can be told to be the same again, so this grid cannot be resumed; pack them first");
    if (is_unfinished) checkpoint_ = std::make_unique<Checkpoint>(output_);
    const std::string before = is_unfinished ? checkpoint_->settings() : is_finished ? settings_in(output_) : "";
    if (is_finished && before.empty())
        throw Error(TRIFID_ERROR_FILE,
                    output_ + " is damaged, or is not a grid of Trifid's; leave out --resume to replace it");
    GridAxes settled = with_rule_of(before);
    const std::string shared = shared_settings(settled);
    TableNotes notes = {molecule, mean_mass(catalogue),
                        shared + jobs::setting("line files' checksums", jobs::contents_of(files)) +
                            jobs::setting("revision", reading_revision),
                        ""};
    for (const std::string &file : files) notes.files += file + '\n';
    if (!before.empty())
        jobs::require_same(brought_up_to_date(before, notes.settings, files), notes.settings,
                           is_finished ? output_ : partial);
    if (is_finished) return {"", {}, axes_.condition_count()};
    if (is_unfinished && has_stale_rows(before, files, catalogue.tally.species.size())) {
        warnings.add(partial +
                     " is from a release that read ExoMol's files in another way, so every part is done again");
        checkpoint_->discard();
        checkpoint_.reset();
    }
    settled.sums.step = checkpoint_ ? checkpoint_->step() : settle_step(axes_, lines_, device);
    layout_ = std::make_unique<GridLayout>(settled);
    if (!checkpoint_) checkpoint_ = std::make_unique<Checkpoint>(output_, *layout_, notes);
    if (axes_.is_k_table() && name.substr(0, name.find('_')) != molecule)
        warnings.add("TauREx knows a k-table's gas only by the file's name; for it, begin that with " + molecule + "_");
    const std::vector<jobs::Part> parts = parts_to_do();
    return {number_text(settled.sums.step) + '\n' + shared, parts, static_cast<std::size_t>(layout_->part_count()),
            host_workers(parts)};
}

void GridJob::keep(std::int64_t part, std::string_view values)
{
    require(checkpoint_ && part >= 0 && part < layout_->part_count(),
            "the grid has no such part to keep; open it, and give one of its own");
    checkpoint_->keep(*layout_, part, values);
}

void GridJob::finish()
{
    if (checkpoint_) checkpoint_->finish(*layout_);
    checkpoint_.reset();
}

std::unique_ptr<GridWorker> GridJob::worker(std::shared_ptr<Device> device, const std::string &brief) const
{
    const std::size_t cut = brief.find('\n');
    GridAxes settled = with_rule_of(brief);
    if (brief.substr(cut + 1) != shared_settings(settled))
        throw Error(TRIFID_ERROR_DATA,
                    "its lines or arguments are not the first rank's; give every node the same files");
    settled.sums.step = parse_number(brief.substr(0, cut));
    return std::make_unique<GridWorker>(GridLayout(std::move(settled)), lines_, std::move(device));
}

Report GridJob::run(const std::shared_ptr<Device> &device, const Progress &progress, Warnings &warnings)
{
    const Opening opening = open(device, warnings);
    const Team team(device, [&](const Device &member) {
        return static_cast<std::size_t>(member.id() == "cpu" && device->partners().empty() ? opening.host_workers : 1);
    });
    std::vector<std::unique_ptr<GridWorker>> workers(team.members().size());
    std::mutex writing;
    const auto work = [&](const Team::Share &share) {
        std::unique_ptr<GridWorker> &own = workers[share.member];
        if (!own) own = worker(team.members()[share.member], opening.brief);
        for (std::int64_t part = share.first; part < share.first + share.count; part++) {
            share.watch.stage("spectra");
            const auto write = [&](std::string_view values) {
                share.watch.stage("write");
                const std::lock_guard lock(writing);
                keep(part, values);
            };
            own->compute(part, write, share.progress, share.warnings);
            share.progress.report(static_cast<double>(part + 1 - share.first) / static_cast<double>(share.count));
        }
    };
    Report report = team.run(opening.parts, work, progress, warnings), spectra;
    for (const std::unique_ptr<GridWorker> &one : workers)
        if (one) add_run(spectra, one->report());
    std::tie(report.methods, report.precisions) = std::tie(spectra.methods, spectra.precisions);
    finish();
    return report;
}

} // namespace trifid
