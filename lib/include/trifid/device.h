/* Listing, choosing and comparing devices. */
#ifndef TRIFID_DEVICE_H
#define TRIFID_DEVICE_H

#include <trifid/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum trifid_device_kind {
    TRIFID_DEVICE_CPU = 0,
    TRIFID_DEVICE_GPU = 1,
    TRIFID_DEVICE_OTHER = 2 /* an accelerator or a simulator */
} trifid_device_kind;

typedef struct trifid_device_info {
    const char *id;      /* what to pass to trifid_device_open: "cpu", "cuda:0", "opencl:1" */
    const char *backend; /* "cpu", "cuda", "opencl" or "check" */
    const char *name;
    const char *details; /* driver, instruction set or compute capability */
    trifid_device_kind kind;
    int compute_units;
    int has_float64;
    uint64_t memory_bytes;
} trifid_device_info;

typedef struct trifid_backend_info {
    const char *name;
    const char *absence; /* why it has no device; NULL if it has one */
} trifid_backend_info;

typedef struct trifid_device_list trifid_device_list;

/* Starts every driver, and lists what they offer. */
TRIFID_API trifid_status trifid_device_list_create(trifid_device_list **list, trifid_error *error);
TRIFID_API void trifid_device_list_destroy(trifid_device_list *list);
/* Each returns NULL when index is past the end. */
TRIFID_API const trifid_device_info *trifid_device_list_device(const trifid_device_list *list, size_t index);
TRIFID_API const trifid_backend_info *trifid_device_list_backend(const trifid_device_list *list, size_t index);

/* An open device. Threads may share one; their work on it then takes turns. */
typedef struct trifid_device trifid_device;

/* `name` is, in any letter case, "auto", "cpu", "gpu", "cuda[:N]", "opencl[:N]", "check", "check:nan" or part of a
 * device's name. NULL or "" means the TRIFID_DEVICE environment variable, or else "auto". An absent device is an error,
 * never a fallback.
 *
 * "all", or names joined by commas, opens a team, which has no card twice. Its members share the work of
 * <trifid/spectrum.h> and of trifid_convolve_fits by their measured speed. The first does all other work. */
TRIFID_API trifid_status trifid_device_open(const char *name, trifid_device **device, trifid_error *error);
TRIFID_API void trifid_device_destroy(trifid_device *device);
TRIFID_API const trifid_device_info *trifid_device_describe(const trifid_device *device);
/* A team's members, with GPUs first, or else the one device. NULL when index is past the end. */
TRIFID_API const trifid_device_info *trifid_device_member(const trifid_device *device, size_t index);

/* Returns once all the work given to the device is done, with the error of any that failed. */
TRIFID_API trifid_status trifid_device_wait(trifid_device *device, trifid_error *error);

typedef struct trifid_pair_options {
    size_t size;
    double tolerance;   /* for a trifid_step's difference; 0 means 1e-4 in float32 and 1e-10 in float64 */
    const char *folder; /* new or empty; it receives both devices' outputs of every step as .npy files */
} trifid_pair_options;

TRIFID_API void trifid_pair_options_init(trifid_pair_options *options, size_t size);

/* Opens two devices as one, to find where they part. Every kernel and FFT of any work given to it runs on both, from
 * the same input. Its results are the reference's, and its times mean nothing. */
TRIFID_API trifid_status trifid_device_open_pair(const char *reference, const char *other,
                                                 const trifid_pair_options *options, trifid_device **device,
                                                 trifid_error *error);

/* One output of one step, at its first number that differs by more than the tolerance, or else at the worst. */
typedef struct trifid_step {
    size_t number;      /* of the kernel or FFT, from 1 */
    const char *kernel; /* its name, or "forward_fft" or "inverse_fft" */
    const char *argument;
    size_t index, extent;        /* in elements */
    size_t member, member_count; /* of a struct, or the parts of a complex number */
    double value, reference;
    double difference; /* over the greatest magnitude nearby; integers must be equal */
    int agrees;
} trifid_step;

/* For a pair, in the order run. NULL when index is past the end. */
TRIFID_API const trifid_step *trifid_device_step(const trifid_device *device, size_t index);

/* The same computation on several devices, each set against the first. */
typedef struct trifid_comparison trifid_comparison;

typedef struct trifid_comparison_row {
    const trifid_report *report; /* of a second run, with the input already on the device */
    double setup_seconds;        /* opening the device, uploading, compiling, and the first run */
    double speedup;              /* the first device's time over this one's */
    double difference;           /* the worst from the first device, by the measure that the tolerance bounds */
    size_t index;                /* where that is, in the result's values */
    double value, reference;     /* this device's there, and the first's */
    int agrees;                  /* whether the difference is within the tolerance */
} trifid_comparison_row;

/* NULL when index is past the end. */
TRIFID_API const trifid_comparison_row *trifid_comparison_device(const trifid_comparison *comparison, size_t index);
TRIFID_API void trifid_comparison_destroy(trifid_comparison *comparison);

#ifdef __cplusplus
}
#endif

#endif
