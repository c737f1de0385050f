/* Line-by-line absorption spectra at equilibrium.
 *
 * With `exact` the Voigt sum over every line of the list, with no cut in the wings, at every grid point
 *     0 <= k   and   |k - exact| <= tolerance * (exact + 1e-15 * max(exact))
 * by every method and on every device. */
#ifndef TRIFID_SPECTRUM_H
#define TRIFID_SPECTRUM_H

#include <trifid/device.h>
#include <trifid/lines.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum trifid_method {
    TRIFID_METHOD_AUTO = 0,   /* the cheapest for each stretch of the range */
    TRIFID_METHOD_MATRIX = 1, /* line distribution matrix and FFTs, wherever they can keep the tolerance */
    TRIFID_METHOD_TREE = 2,   /* near lines one by one, far ones by their moments */
    TRIFID_METHOD_DIRECT = 3  /* every line at every point */
} trifid_method;

/* The richest profile that a line may take, if its list has the parameters. */
typedef enum trifid_line_profile {
    TRIFID_PROFILE_RICHEST = 0,
    TRIFID_PROFILE_VOIGT = 1,
    TRIFID_PROFILE_SPEED_DEPENDENT_VOIGT = 2,
    TRIFID_PROFILE_HARTMANN_TRAN = 3 /* as the first, with a warning if no line takes it */
} trifid_line_profile;

typedef enum trifid_sampling {
    TRIFID_SAMPLING_POINT = 0,  /* the value at each grid point */
    TRIFID_SAMPLING_AVERAGE = 1 /* the mean over one step, centred on it */
} trifid_sampling;

typedef struct trifid_spectrum_options {
    size_t size;
    double wavenumber_min_cm1, wavenumber_max_cm1; /* both are grid points */
    double step_cm1;                               /* 0 chooses one that resolves the lines */
    double tolerance;                              /* from 1e-6 to 1e-2; by default 1e-3 */
    trifid_method method;
    trifid_sampling sampling;
    trifid_progress_fn progress;
    void *progress_user;
    /* For the lines, and what is prepared from them, held at once. A longer list is streamed. 0 means half of the
     * host's memory, and half of the device's is always the most. */
    uint64_t memory_limit_bytes;
} trifid_spectrum_options;

TRIFID_API void trifid_spectrum_options_init(trifid_spectrum_options *options, size_t size);

/* One molecule in air; a mixture needs a model. In an array of these, every element has the same size. */
typedef struct trifid_conditions {
    size_t size;
    double temperature_k; /* by default 296 */
    double pressure_atm;  /* total; by default 1 */
    double mole_fraction; /* by default 1 */
} trifid_conditions;

TRIFID_API void trifid_conditions_init(trifid_conditions *conditions, size_t size);

/* A result: the absorption coefficient, or a model's quantity, on one grid and at one or more conditions. */
typedef struct trifid_spectrum trifid_spectrum;

/* Computes spectra in one call. `device` may be NULL for TRIFID_DEVICE, or else "auto"; that "auto" keeps work too
 * small to repay a GPU's start-up on the CPU. */
TRIFID_API trifid_status trifid_spectrum_compute(trifid_device *device, const trifid_lines *lines,
                                                 const trifid_spectrum_options *options,
                                                 const trifid_conditions *conditions, size_t condition_count,
                                                 trifid_spectrum **spectrum, trifid_error *error);

/* A plan keeps the lines on a device, for spectra at any conditions. If its step is 0, each run chooses its own. */
typedef struct trifid_spectrum_plan trifid_spectrum_plan;

TRIFID_API trifid_status trifid_spectrum_plan_create(trifid_device *device, const trifid_lines *lines,
                                                     const trifid_spectrum_options *options,
                                                     trifid_spectrum_plan **plan, trifid_error *error);
TRIFID_API trifid_status trifid_spectrum_plan_run(trifid_spectrum_plan *plan, const trifid_conditions *conditions,
                                                  size_t condition_count, trifid_spectrum **spectrum,
                                                  trifid_error *error);
TRIFID_API void trifid_spectrum_plan_destroy(trifid_spectrum_plan *plan);

typedef struct trifid_preparation {
    size_t size;
    size_t merged_lines; /* throughout the range; 0 if the lines are too sparse for merging to save time */
    uint64_t bytes;      /* that it keeps on the device */
    double seconds;
} trifid_preparation;

TRIFID_API void trifid_preparation_init(trifid_preparation *preparation, size_t size);

/* Merges the crowded weak lines once, so that a run at conditions from `least` to `greatest` takes about the same time
 * however many there are. Runs at other conditions go the full way. It replaces any earlier preparation. `preparation`
 * may be NULL. A run over many conditions prepares for itself when that pays. */
TRIFID_API trifid_status trifid_spectrum_plan_prepare(trifid_spectrum_plan *plan, const trifid_conditions *least,
                                                      const trifid_conditions *greatest,
                                                      trifid_preparation *preparation, trifid_error *error);

/* For a caller that runs conditions one at a time. Each of `groups` becomes 0 if its condition is quickest alone, or
 * else a number that it shares with those that repay being prepared for together. */
TRIFID_API trifid_status trifid_spectrum_plan_group(const trifid_spectrum_plan *plan,
                                                    const trifid_conditions *conditions, size_t condition_count,
                                                    int *groups, trifid_error *error);

TRIFID_API void trifid_spectrum_destroy(trifid_spectrum *spectrum);
TRIFID_API size_t trifid_spectrum_point_count(const trifid_spectrum *spectrum);
TRIFID_API size_t trifid_spectrum_condition_count(const trifid_spectrum *spectrum);
/* Vacuum wavenumbers in cm-1, or the axis that a model was asked for. */
TRIFID_API const double *trifid_spectrum_axis(const trifid_spectrum *spectrum);
/* k in cm-1, or a model's quantity, at one of the conditions. NULL when `condition` is past the end.
 * The conditions follow each other in one array. */
TRIFID_API const double *trifid_spectrum_values(const trifid_spectrum *spectrum, size_t condition);
/* Their derivative along one of the variables that a model's run was given; NULL past the end. */
TRIFID_API const double *trifid_spectrum_derivative(const trifid_spectrum *spectrum, size_t condition, size_t variable);
/* That variable's name, such as "T@2", or as a request gave it; NULL past the end. */
TRIFID_API const char *trifid_spectrum_variable(const trifid_spectrum *spectrum, size_t variable);
/* In FITS's spelling, such as "nm" and "W.cm-2.sr-1.nm-1"; empty for a pure number. */
TRIFID_API const char *trifid_spectrum_axis_unit(const trifid_spectrum *spectrum);
TRIFID_API const char *trifid_spectrum_unit(const trifid_spectrum *spectrum);
TRIFID_API const trifid_report *trifid_spectrum_report(const trifid_spectrum *spectrum);

/* Correlated-k coefficients. For each bin between two ascending `edges`, `out` receives `share_count` values: those
 * that these shares of the bin's points lie below. A point on an edge is in the bin above it. */
TRIFID_API trifid_status trifid_spectrum_quantiles(const trifid_spectrum *spectrum, size_t condition,
                                                   const double *edges, size_t edge_count, const double *shares,
                                                   size_t share_count, double *out, trifid_error *error);

/* `format` is "txt", "csv", "npy", "fits", "svg" for a plot, or "svg-log" for one with a logarithmic scale.
 * "layout" gives that plot's panels, curves and words as JSON, for Trifid's Python package; its form may change. */
TRIFID_API trifid_status trifid_spectrum_write(const trifid_spectrum *spectrum, const char *format,
                                               trifid_write_fn write, void *user, trifid_error *error);
/* A NULL `format` is taken from the path's extension. A failure leaves an existing file as it was, and a file that the
 * spectrum was made from is never replaced. */
TRIFID_API trifid_status trifid_spectrum_save(const trifid_spectrum *spectrum, const char *path, const char *format,
                                              trifid_error *error);
/* Checks, before long work, that trifid_spectrum_save would accept this path and format. */
TRIFID_API trifid_status trifid_spectrum_check_output(const char *path, const char *format, trifid_error *error);

/* The same for a file of any other kind that is about to be written beside this spectrum. */
TRIFID_API trifid_status trifid_spectrum_check_path(const trifid_spectrum *spectrum, const char *path,
                                                    trifid_error *error);

/* As trifid_lines_serialize. */
TRIFID_API trifid_status trifid_spectrum_serialize(const trifid_spectrum *spectrum, trifid_write_fn write, void *user,
                                                   trifid_error *error);
TRIFID_API trifid_status trifid_spectrum_deserialize(const unsigned char *bytes, size_t count,
                                                     trifid_spectrum **spectrum, trifid_error *error);

/* Runs on each named device, or on all but "check" if none is named. A difference past the tolerance is reported in its
 * row, and is not an error. A row's index is condition * point_count + point. `reference`, unless it is NULL,
 * receives the first device's spectrum. */
TRIFID_API trifid_status trifid_spectrum_compare(const char *const *devices, size_t device_count,
                                                 const trifid_lines *lines, const trifid_spectrum_options *options,
                                                 const trifid_conditions *conditions, size_t condition_count,
                                                 trifid_comparison **comparison, trifid_spectrum **reference,
                                                 trifid_error *error);

#ifdef __cplusplus
}
#endif

#endif
