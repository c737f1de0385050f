// trifid grid: cross-sections or correlated-k coefficients at every pair of temperatures and pressures.
#include <algorithm>
#include <filesystem>
#include <set>

#include "bin/farm/settings.hpp"
#include "bin/grid/checkpoint.hpp"
#include "bin/grid/opacity.hpp"
#include "bin/terminal.hpp"
#include "config.h"

namespace cli {
namespace {

struct Arguments {
    LineArguments lines;
    GridArguments grid;
    FarmArguments farm;
    std::string output;
};

#ifdef TRIFID_WITH_HDF5

namespace fs = std::filesystem;

/// With those that a reader finds for itself: a HAPI table's header, and the rest of an ExoMol set.
std::vector<std::string> files_read(const std::vector<std::string> &inputs)
{
    std::set<std::string> files;
    for (const fs::path input : inputs) {
        if (fs::is_directory(input)) continue;
        files.insert(fs::absolute(input).lexically_normal());
        const std::string name = input.filename(), set = name.substr(0, name.find("__") + 2);
        if (name.find("__") == std::string::npos && !name.ends_with(".data") && !name.ends_with(".header")) continue;
        for (const auto &entry : fs::directory_iterator(fs::absolute(input).parent_path())) {
            const std::string other = entry.path().filename();
            const auto has = [&](const char *ending) { return other.find(ending) != std::string::npos; };
            const bool belongs =
                name.find("__") != std::string::npos
                    ? other.starts_with(set) && (has(".states") || has(".def") || has(".pf") || has(".broad"))
                    : entry.path().stem() == input.stem() && (has(".data") || has(".header"));
            if (belongs && entry.is_regular_file()) files.insert(entry.path().lexically_normal());
        }
    }
    return {files.begin(), files.end()};
}

std::string summary_of(const trifid::Lines &lines)
{
    std::string text;
    for (const trifid_species &species : lines.species())
        text += (text.empty() ? "" : "; ") + std::to_string(species.line_count) + " of " + species.isotopologue->name +
                " from " + significant(species.wavenumber_min_cm1, 10) + " to " +
                significant(species.wavenumber_max_cm1, 10);
    return text;
}

std::string molecule_of(const trifid::Lines &lines)
{
    const std::vector<trifid_species> all = lines.species();
    if (all.empty())
        throw Misuse("no lines are selected; check the files, --molecule, --isotopologues and --line-range");
    for (const trifid_species &species : all)
        if (std::string_view(species.isotopologue->formula) != all[0].isotopologue->formula)
            throw Misuse(std::string("a grid is of one molecule, and the lines have ") + all[0].isotopologue->formula +
                         " and " + species.isotopologue->formula + "; choose one with --molecule");
    return all[0].isotopologue->formula;
}

class GridTask : public Task {
public:
    explicit GridTask(const Arguments &arguments)
        : arguments_(arguments), partial_(Checkpoint::path_for(arguments.output))
    {
    }

    void load(bool is_first) override
    {
        request_ = arguments_.grid.request();
        request_.memory_limit_bytes = arguments_.lines.memory_limit_bytes();
        for (const std::string &path : arguments_.lines.inputs())
            if (path == "-" || fs::is_other(path))
                throw Misuse(
                    "a grid's lines must be in files, which every rank and a resumed run can read; use 'trifid pack'");
        if (is_first) check_output();
        lists_ = arguments_.lines.load_for(request_.gases, false, false);
        request_.add_absorber(molecule_of(lists_[0]));
    }

    [[nodiscard]] Worker worker(const std::string &brief, const Station &station) const override
    {
        const std::size_t cut = brief.find('\n');
        if (brief.substr(cut + 1) != shared_settings())
            throw std::runtime_error("its lines or arguments are not the first rank's; give every node the same files");
        GridRequest settled = request_;
        settled.step = std::stod(brief.substr(0, cut));
        return opacity_worker(Layout(std::move(settled)), lists_[0], station);
    }

    Opening open(const trifid::Device &device) override
    {
        const std::vector<std::string> files = files_read(arguments_.lines.inputs());
        TableNotes notes = {molecule_of(lists_[0]),
                            shared_settings() + setting("line files' checksums", contents_of(files)), ""};
        for (const std::string &file : files) notes.files += file + '\n';
        GridRequest settled = request_;
        if (arguments_.farm.resume && fs::exists(partial_)) {
            checkpoint_ = std::make_unique<Checkpoint>(arguments_.output, notes.settings);
        } else if (arguments_.farm.resume && fs::exists(arguments_.output)) {
            const std::string before = settings_in(arguments_.output);
            if (before.empty())
                throw std::runtime_error(arguments_.output + " is damaged, or is not a grid of Trifid's; leave out "
                                                             "--resume to replace it");
            require_same(before, notes.settings, arguments_.output);
            return {"", {}, request_.condition_count()};
        }
        settled.step = checkpoint_ ? checkpoint_->step() : settle_step(request_, lists_[0], device);
        layout_ = std::make_unique<Layout>(settled);
        if (!checkpoint_) checkpoint_ = std::make_unique<Checkpoint>(arguments_.output, *layout_, notes);
        return {exactly(settled.step) + '\n' + shared_settings(), parts_to_do(),
                static_cast<std::size_t>(layout_->part_count())};
    }

    void keep(std::int64_t part, const std::string &result) override { checkpoint_->keep(*layout_, part, result); }

    int finish() override
    {
        if (checkpoint_) checkpoint_->finish();
        return 0;
    }

private:
    void check_output() const
    {
        const std::string &output = arguments_.output;
        if (!output.ends_with(".h5") && !output.ends_with(".hdf5"))
            throw Misuse("a grid is HDF5, and its readers go by the name; end " + output + " in .h5");
        check_unclaimed(output, arguments_.lines.inputs());
        if (fs::exists(output) && !fs::is_regular_file(output))
            throw Misuse(output + " is not a file; choose another name");
        if (!fs::is_directory(fs::absolute(output).parent_path()))
            throw std::runtime_error("the folder of " + output + " does not exist; make it, or choose another name");
        const auto holds_output = [&](const std::string &input) {
            return fs::is_directory(input) && fs::equivalent(input, fs::absolute(output).parent_path());
        };
        if (std::ranges::any_of(arguments_.lines.inputs(), holds_output))
            throw Misuse(output + " would be read as one of the lines' files; write it outside their folder");
        if (!arguments_.farm.resume && fs::exists(partial_))
            throw std::runtime_error(partial_ +
                                     " holds an unfinished run; add --resume to go on with it, or delete it");
    }

    [[nodiscard]] std::string shared_settings() const
    {
        return request_.settings() + setting("lines", summary_of(lists_[0])) +
               setting("line options", arguments_.lines.selection());
    }

    [[nodiscard]] std::vector<Part> parts_to_do() const
    {
        const auto conditions = static_cast<std::int64_t>(request_.condition_count());
        std::vector<Part> parts;
        for (std::int64_t band = 0; band < std::ssize(layout_->bands()); band++) {
            const std::vector<int> groups = groups_of(*layout_, band, lists_[0]);
            for (std::int64_t part = band * conditions; part < (band + 1) * conditions; part++)
                if (!checkpoint_->has(*layout_, part))
                    parts.push_back({part, band * (conditions + 1) + groups[part % conditions],
                                     static_cast<double>(layout_->bands()[band].count)});
        }
        return parts;
    }

    const Arguments &arguments_;
    std::string partial_;
    GridRequest request_;
    std::vector<trifid::Lines> lists_;
    std::unique_ptr<Layout> layout_;
    std::unique_ptr<Checkpoint> checkpoint_;
};

int run(const Arguments &arguments)
{
    GridTask task(arguments);
    return run_farm(arguments.farm, task);
}

#else

int run(const Arguments &)
{
    throw std::runtime_error(
        "this trifid was built without HDF5, which a grid is written in; install its headers and build again");
}

#endif

} // namespace

void add_grid(Command &parent)
{
    const auto arguments = std::make_shared<Arguments>();
    Command command = parent.subcommand(
        "grid", "Tabulate cross-sections or k-coefficients over temperature and pressure",
        "  trifid grid co.par --range 2000 2300 -T 300:3000:28 -p 1e-6:100:17:log -o co.h5\n"
        "  trifid grid co.par --range 2000 2300 --bins R=1000 -T 500,1000 -p 0.1bar,1bar -o co_k.h5\n"
        "  mpirun trifid grid co2.tfl --range 1750 2400 --step 0.002 -T 300:3000:28 -p 1 -o co2.h5 --resume");
    arguments->lines.declare(command);
    arguments->grid.declare(command);
    arguments->lines.declare_partitions(command);
    command.option({"-o,--output", "FILE", "An HDF5 file, laid out as ExoMolOP's", true}, arguments->output);
    arguments->farm.declare(command);
    command.on_run([arguments] { return run(*arguments); });
}

} // namespace cli
