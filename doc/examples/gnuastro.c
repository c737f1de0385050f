/* Convolves an image for NoiseChisel, with libgnuastro for the files:
 *     gnuastro IMAGE KERNEL OUTPUT
 *     astnoisechisel IMAGE --kernel=KERNEL --convolved=OUTPUT */
#include <gnuastro/fits.h>
#include <gnuastro/wcs.h>
#include <stdio.h>
#include <trifid/trifid.h>

/* Gnuastro keeps its lengths in C's order too. */
static trifid_view view_of(const gal_data_t *image)
{
    const int64_t shape[] = {(int64_t)image->dsize[0], (int64_t)image->dsize[1]};
    trifid_view view;
    trifid_view_init(&view, sizeof view, image->array, TRIFID_TYPE_FLOAT32, 2, shape);
    return view;
}

int main(int argc, char **argv)
{
    if (argc != 4) return 2;
    gal_data_t *image = gal_fits_img_read_to_type(argv[1], "1", GAL_TYPE_FLOAT32, SIZE_MAX, 1);
    gal_data_t *kernel = gal_fits_img_read_to_type(argv[2], "1", GAL_TYPE_FLOAT32, SIZE_MAX, 1);
    if (image->ndim != 2 || kernel->ndim != 2) return 2;
    image->wcs = gal_wcs_read(argv[1], "1", GAL_WCS_LINEAR_MATRIX_PC, 0, 0, &image->nwcs);

    trifid_error error;
    const trifid_view pixels = view_of(image), taps = view_of(kernel);
    if (trifid_convolve(NULL, &pixels, &taps, NULL, NULL, &pixels, NULL, &error) == TRIFID_OK)
        gal_fits_img_write(image, argv[3], NULL, NULL);
    else
        fprintf(stderr, "%s\n", error.message);
    gal_data_free(image);
    gal_data_free(kernel);
    return error.code != TRIFID_OK;
}
