/* Opacity grids and k-tables, written as HDF5. A request takes the options of `trifid grid`, with its "output". */
#ifndef TRIFID_GRID_H
#define TRIFID_GRID_H

#include <trifid/request.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The whole job, on `device` and any devices that were named with it. `device` and `report` may be NULL. If it fails or
 * is cancelled, the finished parts are kept for a request that has "resume". */
TRIFID_API trifid_status trifid_request_grid(trifid_device *device, const trifid_request *request,
                                             trifid_report **report, trifid_error *error);

/* The rest is for a caller that shares the parts among processes, as `trifid grid` does under MPI. Each process loads
 * the lines, and one of them writes. */
typedef struct trifid_grid trifid_grid;
TRIFID_API trifid_status trifid_grid_create(const trifid_request *request, int writes, trifid_grid **grid,
                                            trifid_error *error);
TRIFID_API void trifid_grid_destroy(trifid_grid *grid);

typedef struct trifid_grid_part {
    int64_t number;
    int64_t group; /* a worker is quicker if it keeps to one */
    double weight; /* in proportion to its likely time */
} trifid_grid_part;

/* It lasts as long as its grid. */
typedef struct trifid_grid_opening {
    const char *brief; /* for every worker */
    const trifid_grid_part *parts;
    size_t parts_left, part_count; /* the second counts those that an earlier run did too */
    int host_workers;              /* that are quickest on the device "cpu", sharing its cores: 1 or 2 */
} trifid_grid_opening;

/* For the process that writes. It keeps each part's bytes, in any order, and finishes once it has them all. */
TRIFID_API trifid_status trifid_grid_open(trifid_grid *grid, trifid_device *device, const trifid_grid_opening **opening,
                                          trifid_error *error);
TRIFID_API trifid_status trifid_grid_keep(trifid_grid *grid, int64_t part, const void *bytes, size_t count,
                                          trifid_error *error);
TRIFID_API trifid_status trifid_grid_finish(trifid_grid *grid, trifid_error *error);

/* One for each device. `progress` may be NULL, and can cancel. */
typedef struct trifid_grid_worker trifid_grid_worker;
TRIFID_API trifid_status trifid_grid_worker_create(const trifid_grid *grid, trifid_device *device, const char *brief,
                                                   trifid_progress_fn progress, void *progress_user,
                                                   trifid_grid_worker **worker, trifid_error *error);
TRIFID_API trifid_status trifid_grid_worker_run(trifid_grid_worker *worker, int64_t part, trifid_write_fn write,
                                                void *user, trifid_error *error);
TRIFID_API void trifid_grid_worker_destroy(trifid_grid_worker *worker);

#ifdef __cplusplus
}
#endif

#endif
