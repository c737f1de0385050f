#include <stdio.h>
#include <trifid/trifid.h>
int main(void)
{
    float pixels[5][7] = {[2][3] = 9}, smooth[5][7];
    const int64_t shape[] = {5, 7};
    trifid_view image, out;
    trifid_view_init(&image, sizeof image, pixels, TRIFID_TYPE_FLOAT32, 2, shape);
    trifid_view_init(&out, sizeof out, smooth, TRIFID_TYPE_FLOAT32, 2, shape);
    trifid_error error;
    trifid_array *kernel;
    if (trifid_profile_create("box:3", 2, &kernel, &error) == TRIFID_OK &&
        trifid_convolve(NULL, &image, trifid_array_view(kernel), NULL, NULL, &out, NULL, &error) == TRIFID_OK)
        printf("%.3f %.3f\n", smooth[1][2], smooth[1][1]); /* 1.000 0.000 */
    else
        fprintf(stderr, "%s\n", error.message);
    trifid_array_destroy(kernel);
    return error.code != TRIFID_OK;
}
