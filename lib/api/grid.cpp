// C entry points for <trifid/grid.h>.
#include <trifid/grid.h>

#include "api/boundary.hpp"
#include "api/handles.hpp"
#include "request/grid_settings.hpp"

using namespace trifid;
using namespace trifid::api;

struct trifid_grid {
    GridJob job;
    std::string brief = {};
    std::vector<trifid_grid_part> parts = {};
    trifid_grid_opening opening = {};
};

struct trifid_grid_worker {
    std::unique_ptr<GridWorker> worker;
    Progress progress;
};

namespace {

GridJob grid_job(const trifid_request *request, bool writes, Warnings &warnings)
{
    Settings settings = required(request, "request").settings;
    return read_grid(settings, writes, request->progress, warnings);
}

} // namespace

trifid_status trifid_request_grid(trifid_device *device, const trifid_request *request, trifid_report **report,
                                  trifid_error *error)
{
    if (report != nullptr) *report = nullptr;
    return guarded(error, [&](Warnings &warnings) {
        GridJob job = grid_job(request, true, warnings);
        Report done = job.run(device != nullptr ? device->device : open_device(nullptr, warnings),
                              request->progress.named("computing a grid"), warnings);
        if (report != nullptr) *report = std::make_unique<ReportView>(std::move(done)).release();
    });
}

trifid_status trifid_grid_create(const trifid_request *request, int writes, trifid_grid **grid, trifid_error *error)
{
    return create(grid, error, [&](Warnings &warnings) {
        return std::make_unique<trifid_grid>(trifid_grid{grid_job(request, writes != 0, warnings)});
    });
}

void trifid_grid_destroy(trifid_grid *grid)
{
    destroy(grid);
}

trifid_status trifid_grid_open(trifid_grid *grid, trifid_device *device, const trifid_grid_opening **opening,
                               trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        const trifid_grid_opening *&slot = required(opening, "opening") = nullptr;
        require(required(grid, "grid").opening.brief == nullptr, "the grid is open already; open it once");
        const GridJob::Opening opened = grid->job.open(required(device, "device").device, warnings);
        grid->brief = opened.brief;
        for (const jobs::Part &part : opened.parts) grid->parts.push_back({part.number, part.group, part.weight});
        grid->opening = {grid->brief.c_str(), grid->parts.data(), grid->parts.size(), opened.part_count,
                         opened.host_workers};
        slot = &grid->opening;
    });
}

trifid_status trifid_grid_keep(trifid_grid *grid, int64_t part, const void *bytes, size_t count, trifid_error *error)
{
    return guarded(error, [&](Warnings &) {
        required(grid, "grid").job.keep(part, {&required(static_cast<const char *>(bytes), "bytes"), count});
    });
}

trifid_status trifid_grid_finish(trifid_grid *grid, trifid_error *error)
{
    return guarded(error, [&](Warnings &) { required(grid, "grid").job.finish(); });
}

trifid_status trifid_grid_worker_create(const trifid_grid *grid, trifid_device *device, const char *brief,
                                        trifid_progress_fn progress, void *progress_user, trifid_grid_worker **worker,
                                        trifid_error *error)
{
    return create(worker, error, [&](Warnings &) {
        return std::make_unique<trifid_grid_worker>(trifid_grid_worker{
            required(grid, "grid").job.worker(required(device, "device").device, &required(brief, "brief")),
            {progress, progress_user, "computing a grid"}});
    });
}

trifid_status trifid_grid_worker_run(trifid_grid_worker *worker, int64_t part, trifid_write_fn write, void *user,
                                     trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        const trifid_grid_worker &handle = required(worker, "worker");
        handle.worker->compute(part, callback_sink(write, user), handle.progress, warnings);
    });
}

void trifid_grid_worker_destroy(trifid_grid_worker *worker)
{
    destroy(worker);
}
