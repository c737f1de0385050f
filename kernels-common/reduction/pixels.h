/* What the reduction kernels start from: which pixels are good, and which ones a group has. */
#ifndef TF_REDUCTION_PIXELS_H
#define TF_REDUCTION_PIXELS_H

#include "common.h"

#include "reduction/types.h"

TF_FUNCTION vmask is_good_pixel(vreal value)
{
    return tf_abs(value) < TF_INFINITY;
}

TF_FUNCTION vreal one_where(vmask mask)
{
    return mask ? tf_splat(1) : tf_splat(0);
}

/* These two give the second if either is NaN. */
TF_FUNCTION vreal lesser_of(vreal a, vreal b)
{
    return a < b ? a : b;
}

TF_FUNCTION vreal greater_of(vreal a, vreal b)
{
    return a > b ? a : b;
}

TF_FUNCTION void put_in_order(vreal *values, int a, int b)
{
    const vreal least = lesser_of(values[a], values[b]);
    values[b] = greater_of(values[a], values[b]);
    values[a] = least;
}

TF_FUNCTION vreal clamped_to(vreal x, vreal least, vreal greatest)
{
    return lesser_of(greater_of(x, least), greatest);
}

/* For |x| < 2^22. */
TF_FUNCTION vreal rounded_down(vreal x)
{
    const vreal nearest = tf_round(x);
    return nearest > x ? nearest - 1 : nearest;
}

/* The first pixel of a group that has PIXEL_SPAN of each of `rows` rows. */
TF_FUNCTION index3 corner_of_group(tf_index group, index3 size, int rows)
{
    const tf_index spans = (size.x + PIXEL_SPAN - 1) / PIXEL_SPAN, strips = (size.y + rows - 1) / rows;
    const index3 corner = {group % spans * PIXEL_SPAN, group / spans % strips * rows, group / spans / strips};
    return corner;
}

#endif
