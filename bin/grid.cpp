// trifid grid: cross-sections or correlated-k coefficients at every pair of temperatures and pressures.
#include <span>

#include "bin/arguments.hpp"
#include "bin/farm/farm.hpp"

namespace cli {
namespace {

struct GridCall {
    Arguments grid;
    FarmArguments farm;
};

class GridTask : public Task {
public:
    explicit GridTask(const GridCall &arguments) : arguments_(arguments) {}

    void load(bool is_first) override
    {
        arguments_.grid.run([&](trifid::Request request) {
            if (arguments_.farm.resume) request.set("resume", "");
            trifid_grid *made = nullptr;
            print_warnings(trifid::call(trifid_grid_create, request.get(), is_first ? 1 : 0, &made));
            grid_.reset(made);
        });
    }

    [[nodiscard]] Worker worker(const std::string &brief, const WorkerContext &context) const override
    {
        trifid_grid_worker *made = nullptr;
        trifid::call(trifid_grid_worker_create, grid_.get(), context.device.get(), brief.c_str(), context.progress,
                     context.progress_user, &made);
        return
            [&context, own = std::shared_ptr<trifid_grid_worker>(made, trifid_grid_worker_destroy)](std::int64_t part) {
                const trifid_write_fn append = [](void *to, const void *bytes, size_t count) {
                    static_cast<std::string *>(to)->reserve(count + 64); // with room for an envelope
                    static_cast<std::string *>(to)->append(static_cast<const char *>(bytes), count);
                    return 0;
                };
                std::string values;
                context.warn(trifid::call(trifid_grid_worker_run, own.get(), part, append, &values));
                return values;
            };
    }

    Opening open(const trifid::Device &device) override
    {
        const trifid_grid_opening *opened = nullptr;
        const std::vector<std::string> warnings = trifid::call(trifid_grid_open, grid_.get(), device.get(), &opened);
        if (!arguments_.farm.quiet) print_warnings(warnings);
        Opening opening = {opened->brief, {}, opened->part_count, opened->host_workers};
        for (const trifid_grid_part &part : std::span(opened->parts, opened->parts_left))
            opening.parts.push_back({part.number, part.group, part.weight});
        return opening;
    }

    void keep(std::int64_t part, const std::string &result) override
    {
        trifid::call(trifid_grid_keep, grid_.get(), part, result.data(), result.size());
    }

    int finish() override
    {
        trifid::call(trifid_grid_finish, grid_.get());
        return 0;
    }

private:
    const GridCall &arguments_;
    std::unique_ptr<trifid_grid, void (*)(trifid_grid *)> grid_{nullptr, trifid_grid_destroy};
};

} // namespace

void add_grid(Command &parent)
{
    const auto arguments = std::make_shared<GridCall>();
    Command command = parent.subcommand(
        "grid", "Tabulate cross-sections or k-coefficients over temperature and pressure",
        "  trifid grid co.par --range 2000 2300 -T 300:3000:28 -p 1e-6:100:17:log -o co.h5\n"
        "  trifid grid co.par --range 2000 2300 --bins R=1000 -T 500,1000 -p 0.1bar,1bar -o CO_k.h5\n"
        "  mpirun trifid grid co2.tfl --range 1750 2400 --step 0.002 -T 300:3000:28 -p 1 -o co2.h5 --resume");
    Arguments &grid = arguments->grid;
    declare_lines(grid, command);
    grid.repeated(command, {"-T,--temperature", "T,...", "Values, or FIRST:LAST:COUNT[:log]; K, or with C", true});
    grid.repeated(command, {"-p,--pressure", "P,...", "Likewise; atm, or with a unit such as bar, hPa or Torr", true});
    grid.repeated(command, {"-x,--mole-fraction", "X|GAS=X,...",
                            "The absorber's, or those of the gases that broaden it [a trace]"});
    grid.words(command, {"--range", "LO HI", "cm-1, or with a unit such as um or THz"}, 2);
    grid.option(command, {"--step", "STEP", "In cm-1 [one that resolves the narrowest lines]"});
    grid.option(command, {"--resolving-power", "R", "Space the points by a factor exp(1/R) instead"});
    grid.option(command,
                {"--bins", "EDGES", "Write a k-table: edges as for -T, a file of them, or R=NUMBER over the range"});
    grid.option(command, {"--gauss-points", "N", "In each bin of a k-table [16: eight below 0.9 and eight above]"});
    grid.option(command, {"--sampling", "KIND", "point, or average over each step [point]"});
    grid.option(command, {"--tolerance", "TOL", "From 1e-6 to 1e-2 [1e-3]"});
    declare_profiles(grid, command);
    grid.option(command, {"--wing-cut", "DISTANCE", "Cut every profile this far from its centre, in cm-1 [no cut]"});
    grid.flag(command, "--no-prepare", "Never merge weak lines, even where that would save time");
    declare_partitions(grid, command);
    grid.option(command, {"-o,--output", "FILE", "An HDF5 file, laid out as ExoMolOP's", true});
    arguments->farm.declare(command);
    command.on_run([arguments] {
        GridTask task(*arguments);
        return run_farm(arguments->farm, task);
    });
}

} // namespace cli
