/* The lines at one temperature and pressure, as kernels read them, and the moments that stand for a set of them. */
#ifndef TF_SPECTRUM_LINES_H
#define TF_SPECTRUM_LINES_H

#include "spectrum/slopes.h"

/* The planes of the state buffer. A line's centre is position + offset; the offset holds the part of the wavenumber
 * that a float position cannot, and the pressure shift. */
enum { STRENGTH_PLANE, OFFSET_PLANE, LORENTZ_PLANE, GAUSS_PLANE };

enum { LINES_FETCHED_AHEAD = 512 };

#define LINE_AT(layout, plane, line) ((plane) * (layout).stride + (line))
/* A vector of lines from one plane, with their slopes if `sloped`. */
#define LOAD_LINES(state, layout, plane, at, sloped) \
    d_of(TF_LOAD(state, LINE_AT(layout, plane, at)), \
         (sloped) ? TF_LOAD(state, LINE_AT(layout, (int)STATE_PLANES + (plane), at)) : tf_splat(0))

/* Adds strength * E[(x + iy + sqrt(variance) xi)^n], xi a unit normal variable, or else its slope, to
 * sums[2n] + i sums[2n + 1] for n < count. These are the Taylor coefficients of the line's Fourier transform. The
 * variance may be negative. */
TF_FUNCTION void add_dual_moments(vreal *sums, int count, bool sloped, dual strength, dual x, dual y, dual variance)
{
    dual last_re = strength, last_im = d_fixed(0), re = d_mul(x, strength), im = d_mul(y, strength);
    sums[0] += d_part(strength, sloped);
    TF_UNROLL
    for (int n = 1; n < count; n++) {
        const dual spread = d_times(variance, (real)n);
        const dual next_re = d_add_product(d_add_product(d_mul(spread, last_re), x, re), d_negative(y), im);
        const dual next_im = d_add_product(d_add_product(d_mul(spread, last_im), x, im), y, re);
        sums[2 * n] += d_part(re, sloped);
        sums[2 * n + 1] += d_part(im, sloped);
        last_re = re;
        last_im = im;
        re = next_re;
        im = next_im;
    }
}

TF_FUNCTION void add_moments(vreal *sums, int count, vreal strength, vreal x, vreal y, vreal variance)
{
    add_dual_moments(sums, count, false, d_fixed(strength), d_fixed(x), d_fixed(y), d_fixed(variance));
}

/* Makes these the moments of the same lines with `variance` added to each. */
TF_FUNCTION void widen_moments(vreal *moments, int count, vreal variance)
{
    TF_UNROLL
    for (int n = count - 1; n > 1; n--) {
        vreal re = moments[2 * (n % 2)], im = moments[2 * (n % 2) + 1];
        TF_UNROLL
        for (int m = 2; m < count; m++) {
            if (m > n || m % 2 != n % 2) continue;
            const vreal factor = variance * ((real)(m * (m - 1)) / (real)(n - m + 2));
            re = moments[2 * m] + factor * re;
            im = moments[2 * m + 1] + factor * im;
        }
        moments[2 * n] = re;
        moments[2 * n + 1] = im;
    }
}

#endif
