/* Work that is described in a user's words: the program's options by name, with their units, files and defaults.
 *
 * The program and the Python package only gather these settings, so a request means the same in every language.
 * A setting that would change nothing is an error. Nothing is read until the request is used, and threads may share
 * one that is no longer being set. */
#ifndef TRIFID_REQUEST_H
#define TRIFID_REQUEST_H

#include <trifid/convolve.h>
#include <trifid/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How messages name a setting. */
typedef enum trifid_spelling {
    TRIFID_SPELLING_NAMES = 0,   /* "wing-cut" */
    TRIFID_SPELLING_OPTIONS = 1, /* --wing-cut */
    TRIFID_SPELLING_KEYWORDS = 2 /* wing_cut */
} trifid_spelling;

typedef struct trifid_request_options {
    size_t size;
    trifid_spelling spelling;
    trifid_progress_fn progress;
    void *progress_user;
} trifid_request_options;

TRIFID_API void trifid_request_options_init(trifid_request_options *options, size_t size);

typedef struct trifid_request trifid_request;

TRIFID_API trifid_status trifid_request_create(const trifid_request_options *options, trifid_request **request,
                                               trifid_error *error);
TRIFID_API void trifid_request_destroy(trifid_request *request);

/* Adds a value as it would be typed, such as "pressure" and "1bar,2bar". A name is that of a long option, in any
 * spelling, or "lines" or "image" for a file to work on. Set a name again for each further file or value; a "range" is
 * "LO,HI". A flag's value is NULL. */
TRIFID_API trifid_status trifid_request_set(trifid_request *request, const char *name, const char *value,
                                            trifid_error *error);

/* The same with numbers, which are copied. `unit` is NULL for bare ones. `key` is NULL, except that it is
 *     for "mole-fraction" and "populations", any gas; populations come as one row of their table at a time
 *     for "data", "places", "values" or "errors"; for "slit", one of the first two
 *     for "kernel", "source" and "target", its shape in C's order, such as "5,5"; the cards that give its pixel
 *         scale may be set as "kernel-header", and so on
 *     for "partition", any "[MOLECULE:]ISOTOPOLOGUE"; the temperatures are set first, and then the sums. */
TRIFID_API trifid_status trifid_request_set_numbers(trifid_request *request, const char *name, const char *key,
                                                    const double *numbers, size_t count, const char *unit,
                                                    trifid_error *error);

/* Lines that are loaded already, in place of files or beside them. */
TRIFID_API trifid_status trifid_request_add_lines(trifid_request *request, const trifid_lines *lines,
                                                  trifid_error *error);
/* The next layer, from the farthest on, in place of a table of "layers". It has only the settings of a gas. */
TRIFID_API trifid_status trifid_request_add_layer(trifid_request *request, const trifid_request *layer,
                                                  trifid_error *error);

/* Checks, before long work, that `path` could be written and is none of the files that the request reads. */
TRIFID_API trifid_status trifid_request_check_output(const trifid_request *request, const char *path,
                                                     trifid_error *error);

/* As `trifid lines`, `trifid pack`, `trifid spectrum`, `trifid fit` and `trifid compare spectrum`. The first also takes
 * "partners" and "levels", as in trifid_load_options, and the second packs into memory if there is no "output".
 * `device` is as for trifid_spectrum_compute. */
TRIFID_API trifid_status trifid_request_lines(const trifid_request *request, trifid_lines **lines, trifid_error *error);
TRIFID_API trifid_status trifid_request_pack(const trifid_request *request, trifid_lines **lines, trifid_error *error);
TRIFID_API trifid_status trifid_request_spectrum(trifid_device *device, const trifid_request *request,
                                                 trifid_spectrum **spectrum, trifid_error *error);
TRIFID_API trifid_status trifid_request_fit(trifid_device *device, const trifid_request *request, trifid_fit **fit,
                                            trifid_error *error);
TRIFID_API trifid_status trifid_request_compare(const char *const *devices, size_t device_count,
                                                const trifid_request *request, trifid_comparison **comparison,
                                                trifid_spectrum **reference, trifid_error *error);

/* As `trifid fetch`. It gets each of the "names" or, with "remove", deletes them. `write` gets a JSON array that
 * describes those copies, or with no names all that the cache holds. */
TRIFID_API trifid_status trifid_request_fetch(const trifid_request *request, trifid_write_fn write, void *user,
                                              trifid_error *error);

/* As `trifid example`, it writes modelled data with known answers into a folder, which it makes if need be. `name` is
 * "scan", "star", "cube", "psfs" or "frames". */
TRIFID_API trifid_status trifid_example_save(const char *name, const char *folder, trifid_error *error);

/* Gives a packer the request's choice of lines. */
TRIFID_API trifid_status trifid_packer_add_request(trifid_packer *packer, const trifid_request *request,
                                                   trifid_error *error);

/* A plan keeps a request's lines on a device. Each run's `gas` has the conditions, layers and gradient. */
typedef struct trifid_request_plan trifid_request_plan;

TRIFID_API trifid_status trifid_request_plan_create(trifid_device *device, const trifid_request *request,
                                                    trifid_request_plan **plan, trifid_error *error);
TRIFID_API trifid_status trifid_request_plan_run(trifid_request_plan *plan, const trifid_request *gas,
                                                 trifid_spectrum **spectrum, trifid_error *error);
/* As trifid_spectrum_plan_prepare, for the range that the conditions span. */
TRIFID_API trifid_status trifid_request_plan_prepare(trifid_request_plan *plan, const trifid_request *gas,
                                                     trifid_preparation *preparation, trifid_error *error);
/* As trifid_spectrum_plan_group. `count` is that of the conditions. */
TRIFID_API trifid_status trifid_request_plan_group(trifid_request_plan *plan, const trifid_request *gas, int *groups,
                                                   size_t count, trifid_error *error);
TRIFID_API void trifid_request_plan_destroy(trifid_request_plan *plan);

/* As `trifid convolve`. Each "image" has its "output", unless that is one folder. With "makekernel" there is no report.
 */
TRIFID_API trifid_status trifid_request_convolve(trifid_device *device, const trifid_request *request,
                                                 trifid_report **report, trifid_error *error);

typedef enum trifid_uncertainty {
    TRIFID_UNCERTAINTY_STANDARD_DEVIATION = 0,
    TRIFID_UNCERTAINTY_VARIANCE = 1,
    TRIFID_UNCERTAINTY_INVERSE_VARIANCE = 2 /* where it is 0, the image is blank */
} trifid_uncertainty;

/* An image in the host's memory, and what goes with it. The views have one shape, and all but `image` may be NULL. */
typedef struct trifid_observation {
    size_t size;
    const char *header; /* FITS cards, of 80 letters or one to a line, with its WCS, BUNIT and beam; or NULL */
    const trifid_view *image;
    const trifid_view *mask; /* where it is not 0, the image is blank */
    const trifid_view *uncertainty;
    const trifid_view *flags; /* integers; the request's "bad-bits" say which make a pixel blank */
    trifid_uncertainty uncertainty_kind;
} trifid_observation;

TRIFID_API void trifid_observation_init(trifid_observation *observation, size_t size);

/* The same in memory, by the request's "kernel" or "beam". It fills the image, the uncertainty and the flags of `out`,
 * which are C arrays apart from the inputs. `write`, unless it is NULL, gets each card of the header that changes. */
TRIFID_API trifid_status trifid_request_convolve_observation(trifid_device *device, const trifid_request *request,
                                                             const trifid_observation *in,
                                                             const trifid_observation *out, trifid_write_fn write,
                                                             void *user, trifid_report **report, trifid_error *error);

typedef struct trifid_match_quality {
    size_t size;
    double difference;      /* Aniano's D: the sum of |target - kernel * source| */
    double negative_weight; /* Aniano's W-: the negative taps' total size, which is unsafe above 1 */
    double growth_error;    /* the worst relative error in the flux within any radius */
    double least_amplitude; /* that was used */
    double pixel_arcsec;    /* the kernel's scale; 0 if neither PSF states one */
} trifid_match_quality;

TRIFID_API void trifid_match_quality_init(trifid_match_quality *quality, size_t size);

/* As `trifid match`, from the "source" to the "target". It writes any "output" and "plot". The kernel is float64, in
 * the host's memory. `quality` may be NULL. */
TRIFID_API trifid_status trifid_request_match(const trifid_request *request, trifid_match_quality *quality,
                                              trifid_array **kernel, trifid_error *error);

/* What a request for a convolution in memory means. `options` have been filled by their _init function. Each of the
 * three arrays is in the host's memory, or NULL if the request names none. Without an "image", `frame` has its shape;
 * with neither, the settings are only checked. */
TRIFID_API trifid_status trifid_request_convolution(const trifid_request *request, const trifid_view *frame,
                                                    trifid_convolve_options *options, trifid_array **image,
                                                    trifid_array **kernel, trifid_array **mask, trifid_error *error);

#ifdef __cplusplus
}
#endif

#endif
