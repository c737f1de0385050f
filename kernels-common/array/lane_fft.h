/* FFTs of power-of-two length, one in each lane of a vector, so that no lane ever needs another's value.
 *
 * A point is a vector of real parts followed by one of imaginary parts. The forward transform leaves its frequencies in
 * a scrambled order, which the inverse expects: a convolution never needs them sorted. Neither is normalised. */
#ifndef TF_ARRAY_LANE_FFT_H
#define TF_ARRAY_LANE_FFT_H

#include "array/butterflies.h"

enum { LANE_POINT = 2 * TF_LANES };

/* `twiddles` holds the cosine and the sine of steps clockwise round a circle. */
TF_FUNCTION void twiddle_four(vreal *re, vreal *im, TF_IN(real) twiddles, int step)
{
    TF_UNROLL
    for (int k = 1; k < 4; k++)
        multiply_point(re + k, im + k, tf_splat(twiddles[2 * k * step]), tf_splat(twiddles[2 * k * step + 1]));
}

/* Four points, `leg` apart. Run backwards, with the real and imaginary parts exchanged, the forward steps invert. */
TF_FUNCTION void butterfly(TF_INOUT(real) data, tf_index at, tf_index leg, TF_IN(real) twiddles, int step, int twiddled,
                           int inverse)
{
    vreal re[4], im[4];
    TF_UNROLL
    for (int k = 0; k < 4; k++) {
        re[k] = TF_LOAD(data, at + k * leg + (inverse ? TF_LANES : 0));
        im[k] = TF_LOAD(data, at + k * leg + (inverse ? 0 : TF_LANES));
    }
    if (twiddled && inverse) twiddle_four(re, im, twiddles, step);
    transform_four(re, im);
    if (twiddled && !inverse) twiddle_four(re, im, twiddles, step);
    TF_UNROLL
    for (int k = 0; k < 4; k++) {
        TF_STORE(data, at + k * leg + (inverse ? TF_LANES : 0), re[k]);
        TF_STORE(data, at + k * leg + (inverse ? 0 : TF_LANES), im[k]);
    }
}

/* Turns four points by 0, 1, 2 and 3 eighths of a circle. */
TF_FUNCTION void turn_by_eighths(vreal *re, vreal *im)
{
    const real root_half = TF_R(0.70710678118654752440);
    const vreal re1 = re[1], re2 = re[2], re3 = re[3];
    re[1] = (im[1] + re1) * root_half, im[1] = (im[1] - re1) * root_half;
    re[2] = im[2], im[2] = -re2;
    re[3] = (im[3] - re3) * root_half, im[3] = (im[3] + re3) * -root_half;
}

/* Eight points, `stride` apart, as the last step of an odd power of two. */
TF_FUNCTION void butterfly_of_eight(TF_INOUT(real) data, tf_index at, tf_index stride, int inverse)
{
    const tf_index reals = at + (inverse ? TF_LANES : 0), imaginaries = at + (inverse ? 0 : TF_LANES);
    vreal re[8], im[8];
    TF_UNROLL
    for (int k = 0; k < 8; k++)
        re[k] = TF_LOAD(data, reals + k * stride), im[k] = TF_LOAD(data, imaginaries + k * stride);
    if (inverse) {
        transform_four(re + 4, im + 4);
        turn_by_eighths(re + 4, im + 4);
        transform_four(re, im);
    }
    TF_UNROLL
    for (int k = 0; k < 4; k++) {
        const vreal near_re = re[k] - re[k + 4], near_im = im[k] - im[k + 4];
        re[k] += re[k + 4], im[k] += im[k + 4];
        re[k + 4] = near_re, im[k + 4] = near_im;
    }
    if (!inverse) {
        transform_four(re, im);
        turn_by_eighths(re + 4, im + 4);
        transform_four(re + 4, im + 4);
    }
    TF_UNROLL
    for (int k = 0; k < 8; k++)
        TF_STORE(data, reals + k * stride, re[k]), TF_STORE(data, imaginaries + k * stride, im[k]);
}

/* The step that works on blocks of 2^block_bits points. */
TF_FUNCTION void fft_step(TF_INOUT(real) data, tf_index first, tf_index stride, int bits, int block_bits,
                          TF_IN(real) twiddles, int twiddle_bits, int inverse)
{
    const tf_index end = first + (stride << bits), leg = (stride << block_bits) / 4;
    if (block_bits == 3) {
        for (tf_index block = first; block < end; block += 8 * stride) butterfly_of_eight(data, block, stride, inverse);
    } else if (block_bits == 2) {
        for (tf_index block = first; block < end; block += 4 * stride)
            butterfly(data, block, stride, twiddles, 0, 0, inverse);
    } else {
        for (tf_index block = first; block < end; block += 4 * leg)
            for (int k = 0; k < 1 << (block_bits - 2); k++)
                butterfly(data, block + k * stride, leg, twiddles, k << (twiddle_bits - block_bits), 1, inverse);
    }
}

/* 2^bits points, `stride` apart; `bits` is not 1. Callers give a constant for `inverse`. */
TF_FUNCTION void lane_fft(TF_INOUT(real) data, tf_index first, tf_index stride, int bits, TF_IN(real) twiddles,
                          int twiddle_bits, int inverse)
{
    const int steps = bits / 2;
    for (int step = 0; step < steps; step++)
        fft_step(data, first, stride, bits, bits - 2 * (inverse ? steps - 1 - step : step), twiddles, twiddle_bits,
                 inverse);
}

#endif
