/* Convolution of images and cubes.
 *
 * With I the pixels of a window, K the kernel and W the weight that the sum is divided by, at every pixel
 *     |out - exact| <= eps * sum(|K| |I|) / |W|,    eps = 1e-5 in float32 and 1e-10 in float64
 * with the same blanks, by every method and on every device. A blank is a NaN. Products under the precision's least
 * normal number count as 0, so in float32 this holds for pixels, and a kernel's sum of magnitudes, down to 1e-22. */
#ifndef TRIFID_CONVOLVE_H
#define TRIFID_CONVOLVE_H

#include <trifid/array.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What lies to the left of the row a b c d. */
typedef enum trifid_boundary {
    TRIFID_BOUNDARY_IGNORE = 0,  /* blanks */
    TRIFID_BOUNDARY_FILL = 1,    /* fill_value */
    TRIFID_BOUNDARY_EXTEND = 2,  /* a a a */
    TRIFID_BOUNDARY_WRAP = 3,    /* b c d */
    TRIFID_BOUNDARY_REFLECT = 4, /* c b a */
    TRIFID_BOUNDARY_MIRROR = 5   /* d c b */
} trifid_boundary;

/* What a blank does to the windows that hold it. */
typedef enum trifid_blanks {
    TRIFID_BLANKS_INTERPOLATE = 0, /* the other pixels' weights grow to make up for it */
    TRIFID_BLANKS_FILL = 1,        /* it counts as fill_value */
    TRIFID_BLANKS_PROPAGATE = 2    /* their outputs are blank */
} trifid_blanks;

typedef enum trifid_convolve_method {
    TRIFID_CONVOLVE_AUTO = 0,      /* the cheapest */
    TRIFID_CONVOLVE_SPATIAL = 1,   /* the cheaper of the next two */
    TRIFID_CONVOLVE_DIRECT = 2,    /* every tap at every pixel */
    TRIFID_CONVOLVE_SEPARABLE = 3, /* one axis at a time; an error unless the kernel is a product of 1-D ones */
    TRIFID_CONVOLVE_FFT = 4        /* tiled FFTs, and direct sums where those cannot keep the bound */
} trifid_convolve_method;

/* The defaults give what Gnuastro's spatial domain does. Axes are numbered as in FITS: 1 is the last of a shape. */
typedef struct trifid_convolve_options {
    size_t size;
    trifid_boundary boundary;
    trifid_blanks blanks;
    double fill_value;
    int convolve_blanks;  /* a blank pixel gets a value too; by default it stays blank */
    int infinity_is_data; /* by default it is blank */
    int no_normalize;     /* by default the kernel is divided by its sum */
    int no_flip;          /* correlate */
    /* A kernel with the image's rank lies axis on axis. Any other, or any for which this is not 0, lies along the
     * image's axes that are longer than 1, from this one on. */
    int fits_axis;
    int64_t fits_channels[3]; /* equal blocks along axes 1 to 3, each convolved as an image of its own; 0 means 1 */
    trifid_convolve_method method;
    /* Of the arithmetic: float32 or float64. By default, what holds the image's or the frame's values. trifid_convolve
     * also takes float64 for a float64 output; it and trifid_convolve_fits do so for pixels too faint for float32. */
    trifid_type precision;
    trifid_progress_fn progress;
    void *progress_user;
} trifid_convolve_options;

TRIFID_API void trifid_convolve_options_init(trifid_convolve_options *options, size_t size);
/* Changes the members in which the defaults of Astropy's convolve() differ. */
TRIFID_API void trifid_convolve_options_like_astropy(trifid_convolve_options *options);

/* Convolves in one call. The kernel's centre is at n / 2 along an axis of n taps. `mask` may be NULL; where it is not
 * 0, the image is blank. `out` is float32 or float64, has the image's shape, and may overlap the inputs. `device` is
 * as for trifid_spectrum_compute. `report`, unless it is NULL, receives one to free with trifid_report_destroy. */
TRIFID_API trifid_status trifid_convolve(trifid_device *device, const trifid_view *image, const trifid_view *kernel,
                                         const trifid_view *mask, const trifid_convolve_options *options,
                                         const trifid_view *out, trifid_report **report, trifid_error *error);

/* A plan keeps a kernel and its working memory on a device, for any number of frames of one shape. */
typedef struct trifid_convolve_plan trifid_convolve_plan;

/* Only the shape and type of `frame` are read. Every run calls the options' `progress`, with `progress_user`. */
TRIFID_API trifid_status trifid_convolve_plan_create(trifid_device *device, const trifid_view *frame,
                                                     const trifid_view *kernel, const trifid_convolve_options *options,
                                                     trifid_convolve_plan **plan, trifid_error *error);
/* Nothing is copied for arrays that are on the plan's device and have its precision (uint8 for a mask), unless `out`
 * is `image`. */
TRIFID_API trifid_status trifid_convolve_plan_run(trifid_convolve_plan *plan, const trifid_array *image,
                                                  const trifid_array *mask, trifid_array *out, trifid_report **report,
                                                  trifid_error *error);
TRIFID_API trifid_status trifid_convolve_plan_run_view(trifid_convolve_plan *plan, const trifid_view *image,
                                                       const trifid_view *mask, const trifid_view *out,
                                                       trifid_report **report, trifid_error *error);
TRIFID_API void trifid_convolve_plan_destroy(trifid_convolve_plan *plan);

typedef struct trifid_convolve_output {
    size_t size;
    const char *path;            /* of the FITS file; a failure leaves an existing one as it was */
    const char *plot_path;       /* of a before-and-after .svg or .png, or NULL */
    const char *history;         /* added to the HISTORY cards, or NULL */
    uint64_t memory_limit_bytes; /* for the pieces of the image that are in memory at once; 0 means 512 MiB */
} trifid_convolve_output;

TRIFID_API void trifid_convolve_output_init(trifid_convolve_output *output, size_t size);

/* From file to file, a piece at a time, as `trifid convolve` does: with the image's uncertainties, flags and beam, and
 * with the file's other science images unless `image` was opened by its HDU. A result has the precision that was asked
 * for, or else the type that its image is read as. A mask may be one plane of a cube, and then serves every plane. */
TRIFID_API trifid_status trifid_convolve_fits(trifid_device *device, trifid_fits *image, const trifid_view *kernel,
                                              trifid_fits *mask, const trifid_convolve_options *options,
                                              const trifid_convolve_output *output, trifid_report **report,
                                              trifid_error *error);

/* Runs on each named device, or on all but "check" if none is named. A row's difference is in units of
 * sum(|K| |I|) / |W|, and infinite if the blanks differ. Its index counts pixels in C's order. */
TRIFID_API trifid_status trifid_convolve_compare(const char *const *devices, size_t device_count,
                                                 const trifid_view *image, const trifid_view *kernel,
                                                 const trifid_view *mask, const trifid_convolve_options *options,
                                                 trifid_comparison **comparison, trifid_error *error);

/* A kernel of 1 to 3 axes in the host's memory, float64, with unit sum. Sizes are in pixels, and profiles are sampled
 * at pixel centres, except that a Gaussian under 2 pixels wide is made to have its width:
 *     "gaussian:FWHM"   "gaussian:MAJOR,MINOR,PA"   "moffat:FWHM[,BETA]"   "airy:FWHM"   "tophat:RADIUS"
 *     "box:WIDTH[,HEIGHT[,DEPTH]]"
 * PA is in degrees from +y towards -x: east of north, when north is up and east is left. */
TRIFID_API trifid_status trifid_profile_create(const char *description, int rank, trifid_array **kernel,
                                               trifid_error *error);

/* The kernel, 2 * radius - 1 a side, that turns the PSF `sharp` into `blurry`, as trifid_request_match does. Little is
 * taken from frequencies at which the sharp one, scaled to unit sum, has an amplitude under `least_amplitude`. A
 * negative one leaves that choice to the library. */
TRIFID_API trifid_status trifid_profile_match(const trifid_view *blurry, const trifid_view *sharp, int radius,
                                              double least_amplitude, trifid_array **kernel, trifid_error *error);

#ifdef __cplusplus
}
#endif

#endif
