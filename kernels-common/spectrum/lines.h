/* The lines at one temperature and pressure, as kernels read them, and the moments that stand for a set of them. */
#ifndef TF_SPECTRUM_LINES_H
#define TF_SPECTRUM_LINES_H

#include "spectrum/slopes.h"

/* The planes of the state buffer. A line's centre is position + offset; the offset holds the part of the wavenumber
 * that a float position cannot, and the pressure shift. */
enum { STRENGTH_PLANE, OFFSET_PLANE, LORENTZ_PLANE, GAUSS_PLANE };

enum { LINES_FETCHED_AHEAD = 512 };

#define LINE_AT(layout, plane, line) ((plane) * (layout).stride + (line))
/* A strength's slope is over the strength. So is a Gaussian width's, which is stored once for each block of PART_LINES.
 */
#define SLOPE_AT(layout, plane, part, line) \
    LINE_AT(layout, (int)STATE_PLANES *(plane) + (part), (part) == GAUSS_PLANE ? (line) / PART_LINES : (line))
#define FETCH_SLOPES(state, layout, plane, at) \
    TF_UNROLL \
    for (int part_ahead = 0; part_ahead < GAUSS_PLANE; part_ahead++) \
    TF_PREFETCH(state, SLOPE_AT(layout, plane, part_ahead, (at) + LINES_FETCHED_AHEAD))
#define NODE_AT(layout, plane, node) (2 * (layout).leaves * (plane) + (node))
/* Of a tile or a lattice, which has a set of `cells` cells for each class of each plane. Part 2n is moment n's real
 * part.
 */
#define MOMENT_AT(cells, set, part, cell) \
    (((tf_index)(set) * (cells) + ((cell) & -(int)BLOCK_CELLS)) * MOMENT_PLANES + (tf_index)(part)*BLOCK_CELLS + \
     ((cell) & (BLOCK_CELLS - 1)))

/* A CPU finds a line's moments once for all the planes. A GPU has too few registers, and takes one plane at a time. */
enum { FUSED_PLANES = TF_PER_TARGET((int)MOST_PLANES, 1) };
#define EACH_FUSION(first, planes) for (int first = 0; first < TF_PER_TARGET(1, planes); first++)

/* Adds strength * E[(x + iy + sqrt(variance) xi)^n], xi a unit normal variable, to sums[2n] + i sums[2n + 1] for
 * n < count. These are the Taylor coefficients of the line's Fourier transform. The variance may be negative. */
TF_FUNCTION void add_moments(vreal *sums, int count, vreal strength, vreal x, vreal y, vreal variance)
{
    /* Even and odd moments follow their own recurrences, so that a processor has two short chains to work on:
     * M[n + 2] = (z^2 + (2n + 1) variance) M[n] - n (n - 1) variance^2 M[n - 2]. */
    const vreal square_re = x * x - y * y, square_im = (x + x) * y, fourth = variance * variance;
    vreal re[2] = {strength, x * strength}, im[2] = {tf_splat(0), y * strength};
    vreal last_re[2] = {tf_splat(0), tf_splat(0)}, last_im[2] = {tf_splat(0), tf_splat(0)};
    TF_UNROLL
    for (int n = 0; n < count; n++) {
        const int k = n % 2;
        const vreal factor = square_re + variance * (real)(2 * n + 1), less = fourth * (real)(n * (1 - n));
        sums[2 * n] += re[k];
        if (n > 0) sums[2 * n + 1] += im[k];
        if (n + 2 >= count) continue;
        vreal next_re = factor * re[k], next_im = square_im * re[k];
        if (n > 1) next_re += tf_in_register(less * last_re[k]);
        if (n > 2) next_im += tf_in_register(less * last_im[k]);
        last_re[k] = re[k];
        last_im[k] = im[k];
        re[k] = n > 0 ? next_re - square_im * im[k] : next_re;
        im[k] = n > 0 ? next_im + factor * im[k] : next_im;
    }
}

/* Adding to a negative zero is no work. */
TF_FUNCTION void clear_moments(vreal *sums, int count)
{
    TF_UNROLL
    for (int n = 0; n < count; n++) sums[2 * n] = sums[2 * n + 1] = tf_splat(-TF_R(0.0));
}

TF_FUNCTION void find_moments(vreal *moments, int count, vreal strength, vreal x, vreal y, vreal variance)
{
    clear_moments(moments, count);
    add_moments(moments, count, strength, x, y, variance);
}

/* Those of what a line's moments are made from. `growth` is the strength's, over the strength. */
typedef struct {
    vreal growth, x, y, variance;
} line_slopes;

TF_FUNCTION line_slopes slopes_of(vreal growth, vreal x, vreal y, vreal variance)
{
    const line_slopes made = {growth, x, y, variance};
    return made;
}

/* The slope of a moment follows from it and the two before it. Only a temperature changes a strength or a variance. */
TF_FUNCTION void add_slopes(vreal *sums, const vreal *moments, int count, line_slopes of, bool is_thermal)
{
    if (is_thermal) sums[0] += of.growth * moments[0];
    TF_UNROLL
    for (int n = 1; n < count; n++) {
        vreal re = of.x * moments[2 * n - 2] - of.y * moments[2 * n - 1];
        vreal im = of.x * moments[2 * n - 1] + of.y * moments[2 * n - 2];
        if (is_thermal && n > 1) {
            const vreal spread = of.variance * (TF_R(0.5) * (real)(n - 1));
            re += spread * moments[2 * n - 4];
            im += spread * moments[2 * n - 3];
        }
        sums[2 * n] = (is_thermal ? sums[2 * n] + of.growth * moments[2 * n] : sums[2 * n]) + (real)n * re;
        sums[2 * n + 1] =
            (is_thermal ? sums[2 * n + 1] + of.growth * moments[2 * n + 1] : sums[2 * n + 1]) + (real)n * im;
    }
}

/* Of a vector of lines whose Gaussian widths are `sigma`. Places are multiplied by `scale`, and Lorentz widths by that
 * or its negative. */
#define LOAD_SLOPES(state, layout, plane, at, sigma, scale, lorentz_scale) \
    slopes_of(TF_LOAD(state, SLOPE_AT(layout, plane, STRENGTH_PLANE, at)), \
              TF_LOAD(state, SLOPE_AT(layout, plane, OFFSET_PLANE, at)) * (scale), \
              TF_LOAD(state, SLOPE_AT(layout, plane, LORENTZ_PLANE, at)) * (lorentz_scale), \
              ((sigma) * (scale)) * ((sigma) * (scale)) * (2 * (state)[SLOPE_AT(layout, plane, GAUSS_PLANE, at)]))

#endif
