/* Fourier transforms of a few points that are held in registers, one in each lane. With the real and imaginary parts
 * exchanged, they invert. */
#ifndef TF_ARRAY_BUTTERFLIES_H
#define TF_ARRAY_BUTTERFLIES_H

#include "common.h"

TF_FUNCTION void transform_four(vreal *re, vreal *im)
{
    const vreal even_re = re[0] + re[2], even_im = im[0] + im[2], odd_re = re[1] + re[3], odd_im = im[1] + im[3];
    const vreal near_re = re[0] - re[2], near_im = im[0] - im[2], turned_re = im[1] - im[3], turned_im = re[3] - re[1];
    re[0] = even_re + odd_re, im[0] = even_im + odd_im;
    re[1] = near_re + turned_re, im[1] = near_im + turned_im;
    re[2] = even_re - odd_re, im[2] = even_im - odd_im;
    re[3] = near_re - turned_re, im[3] = near_im - turned_im;
}

TF_FUNCTION void multiply_point(vreal *re, vreal *im, vreal by_re, vreal by_im)
{
    const vreal product = *re * by_re - *im * by_im;
    *im = *im * by_re + *re * by_im;
    *re = product;
}

/* Clockwise, by a constant number of sixteenths of a circle, up to 9. */
TF_FUNCTION void turn_by_sixteenths(vreal *re, vreal *im, int turn)
{
    const real c1 = TF_R(0.92387953251128675613), c2 = TF_R(0.70710678118654752440), c3 = TF_R(0.38268343236508977173);
    const real cosines[14] = {1, c1, c2, c3, 0, -c3, -c2, -c1, -1, -c1, -c2, -c3, 0, c3};
    const vreal before = *re;
    if (turn == 4)
        *re = *im, *im = -before;
    else if (turn > 0)
        multiply_point(re, im, tf_splat(cosines[turn]), tf_splat(cosines[turn + 4]));
}

/* Of 8 or 16 points, which callers give as a constant. The frequencies come out in order. */
TF_FUNCTION void transform_points(vreal *re, vreal *im, int points)
{
    const int columns = points / 4;
    vreal turned_re[4][4], turned_im[4][4];
    TF_UNROLL
    for (int column = 0; column < columns; column++) {
        vreal four_re[4], four_im[4];
        TF_UNROLL
        for (int k = 0; k < 4; k++) four_re[k] = re[column + k * columns], four_im[k] = im[column + k * columns];
        transform_four(four_re, four_im);
        TF_UNROLL
        for (int k = 0; k < 4; k++) {
            turn_by_sixteenths(four_re + k, four_im + k, column * k * (16 / points));
            turned_re[k][column] = four_re[k], turned_im[k][column] = four_im[k];
        }
    }
    TF_UNROLL
    for (int k = 0; k < 4; k++) {
        if (columns == 2) {
            re[k] = turned_re[k][0] + turned_re[k][1], im[k] = turned_im[k][0] + turned_im[k][1];
            re[k + 4] = turned_re[k][0] - turned_re[k][1], im[k + 4] = turned_im[k][0] - turned_im[k][1];
            continue;
        }
        transform_four(turned_re[k], turned_im[k]);
        TF_UNROLL
        for (int column = 0; column < columns; column++)
            re[k + 4 * column] = turned_re[k][column], im[k + 4 * column] = turned_im[k][column];
    }
}

#endif
