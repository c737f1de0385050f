/* From frames to sources: stacking, warping, the sky, filters, detection and deconvolution.
 *
 * Each call does what the command of its name does, with that command's options in a request. It works on `frames` or,
 * if there are none, on the request's "image" files. With an "output" it writes FITS. Without one, the product holds
 * the image, and the further "planes" that were asked for, on the device, where the next call can take them. */
#ifndef TRIFID_REDUCTION_H
#define TRIFID_REDUCTION_H

#include <trifid/request.h>
#include <trifid/table.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An image on any device, and what goes with it. The arrays have one shape, and all but `image` may be NULL. */
typedef struct trifid_frame {
    size_t size;
    const char *header; /* FITS cards, of 80 letters or one to a line, with its WCS and BUNIT; or NULL */
    const trifid_array *image;
    const trifid_array *mask; /* where it is not 0, the image is blank */
    const trifid_array *uncertainty;
    const trifid_array *flags; /* integers; the request's "bad-bits" say which make a pixel blank */
    trifid_uncertainty uncertainty_kind;
} trifid_frame;

TRIFID_API void trifid_frame_init(trifid_frame *frame, size_t size);

typedef struct trifid_product trifid_product;

/* `device` may be NULL, for that of the first frame that is not on the host, or else whichever suits the work. Only a
 * stack takes more than one frame. In place of a file for "to", "to-header" may have its cards, with NAXIS1 and NAXIS2.
 */
TRIFID_API trifid_status trifid_stack(trifid_device *device, const trifid_request *request, const trifid_frame *frames,
                                      size_t frame_count, trifid_product **product, trifid_error *error);
TRIFID_API trifid_status trifid_warp(trifid_device *device, const trifid_request *request, const trifid_frame *frames,
                                     size_t frame_count, trifid_product **product, trifid_error *error);
TRIFID_API trifid_status trifid_sky(trifid_device *device, const trifid_request *request, const trifid_frame *frames,
                                    size_t frame_count, trifid_product **product, trifid_error *error);
TRIFID_API trifid_status trifid_filter(trifid_device *device, const trifid_request *request, const trifid_frame *frames,
                                       size_t frame_count, trifid_product **product, trifid_error *error);
TRIFID_API trifid_status trifid_detect(trifid_device *device, const trifid_request *request, const trifid_frame *frames,
                                       size_t frame_count, trifid_product **product, trifid_error *error);
TRIFID_API trifid_status trifid_deconvolve(trifid_device *device, const trifid_request *request,
                                           const trifid_frame *frames, size_t frame_count, trifid_product **product,
                                           trifid_error *error);

/* "image", or one of the request's "planes". Errors are standard deviations, and labels are int32. The array shares
 * the product's memory, and may outlive it. */
TRIFID_API trifid_status trifid_product_plane(const trifid_product *product, const char *name, trifid_array **plane,
                                              trifid_error *error);
/* The image's cards, of 80 letters each. */
TRIFID_API const char *trifid_product_header(const trifid_product *product);
/* A detection's catalogue; NULL when index is past the end. Positions count from 0, and `lines` is NULL. */
TRIFID_API const trifid_column *trifid_product_column(const trifid_product *product, size_t index);
TRIFID_API const trifid_report *trifid_product_report(const trifid_product *product);
TRIFID_API void trifid_product_destroy(trifid_product *product);

/* As `trifid compare`, for the call of that `name`, such as "stack". `reference` gets the first device's product. */
TRIFID_API trifid_status trifid_reduction_compare(const char *const *devices, size_t device_count, const char *name,
                                                  const trifid_request *request, const trifid_frame *frames,
                                                  size_t frame_count, trifid_comparison **comparison,
                                                  trifid_product **reference, trifid_error *error);

#ifdef __cplusplus
}
#endif

#endif
