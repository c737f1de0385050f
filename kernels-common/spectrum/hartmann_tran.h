/* The Hartmann-Tran profile of unit area, with first-order line mixing, accurate relative to its terms' sizes at every
 * distance x from its shifted centre. doc/method.md has the formulas and their symbols. */
#ifndef TF_SPECTRUM_HARTMANN_TRAN_H
#define TF_SPECTRUM_HARTMANN_TRAN_H

#include "spectrum/complex_slopes.h"

/* Far from the centre, the complex profile is i (1 + (v + w / z1) / (z1 z0)) / z0, with z0 = x + i width and
 * z1 = x + i rate. */
typedef struct {
    tf_dual width;
    complex_dual rate, v, w;
} profile_wing;

/* Anywhere, it is A / (1 - c A + e B), where A and B follow from a, b and the Doppler width k. */
typedef struct {
    complex_dual a, b, c, e;
    tf_dual k;
    real radius; /* of a - i x, outside which no pole of A's integrand counts; zero for a broad line */
} profile_core;

TF_FUNCTION complex_dual wing_of_profile(const profile_wing *line, tf_dual x)
{
    const complex_dual over_z0 = c_inverse(c_of(x, line->width));
    const complex_dual over_z1 = c_inverse(c_of(tf_dual_subtract(x, line->rate.im), line->rate.re));
    const complex_dual change = c_mul(c_mul(c_add(line->v, c_mul(line->w, over_z1)), over_z1), over_z0);
    const complex_dual sum = c_mul(c_plus(change, 1), over_z0);
    return c_of(tf_dual_negate(sum.im), sum.re);
}

#define PROFILE_STEP TF_PICK(TF_R(0.85), TF_R(0.65))

/* What the trapezoidal rule lacks for a pole at z, over k. `sign` is 1 on nodes half a step from zero, and else -1. */
TF_FUNCTION complex_dual pole_residue(complex_dual z, vreal sign)
{
    const complex_dual turn = c_exp(c_times(z, -2 * TF_PI / PROFILE_STEP));
    return c_mul(c_times(c_exp(c_mul(z, z)), TF_R(3.54490770181103205)), /* 2 sqrt(pi) */
                 c_mul(turn, c_inverse(c_plus(turn, sign))));
}

/* Adds the residues of the poles M and P to A and B, and returns the sign of the nodes that keep away from M. */
TF_FUNCTION vreal add_poles(complex_dual z, complex_dual b, tf_dual k, vmask is_near, complex_dual *sums)
{
    const tf_dual half_k = d_times(k, TF_R(0.5));
    const complex_dual q = c_add(c_sqrt(c_add(c_mul(b, z), c_real(d_square(half_k)))), c_real(half_k));
    complex_dual pole = c_mul(z, c_inverse(q));
    vmask counts = is_near & (pole.re.value < TF_PI / PROFILE_STEP);
    const vreal steps = (counts ? pole.im.value : tf_splat(0)) * (1 / PROFILE_STEP);
    const vreal sign = tf_abs(steps - tf_round(steps)) < TF_R(0.25) ? tf_splat(1) : tf_splat(-1);
    tf_dual factor = d_inverse(k);
    for (int turn = 0; turn < 2 && tf_any(counts); turn++) {
        pole = c_select(counts, pole, c_real(tf_dual_constant(1)));
        const complex_dual residue =
            c_scaled(pole_residue(pole, sign), tf_dual_select(counts, factor, tf_dual_constant(0)));
        sums[0] = c_add(sums[0], residue);
        sums[1] = c_subtract(sums[1], c_mul(residue, c_mul(pole, pole)));
        counts = counts & (c_norm(q) < 50 * c_norm(b));
        pole = c_mul(q, c_inverse(c_select(counts, b, q)));
        counts = counts & (pole.re.value < TF_PI / PROFILE_STEP + 1);
        factor = tf_dual_negate(factor);
    }
    return sign;
}

/* A is the integral of exp(-h^2) (z - b h^2) / ((z + b h^2)^2 + k^2 h^2) / sqrt(pi), with z = a - i x, and B has a
 * further factor of 1 + h^2. Unlike their closed forms, these do not cancel in the wings, or as b or k goes to zero.
 * This adds `count` nodes of the trapezoidal rule to A and B - A. `fall` is exp(-step^2 / 4). */
TF_FUNCTION void add_speeds(complex_dual *sums, complex_dual z, complex_dual b, tf_dual k2, vmask is_midpoint,
                            real step, real fall, int count)
{
    const real decay = (fall * fall) * (fall * fall), unit = step * TF_R(1.12837916709551257); /* 2 / sqrt(pi) */
    vreal node = is_midpoint ? tf_splat(step / 2) : tf_splat(0);
    vreal weight = is_midpoint ? tf_splat(unit * fall) : tf_splat(unit);
    vreal ratio = is_midpoint ? tf_splat(decay * decay) : tf_splat(decay);
    TF_UNROLL
    for (int j = 0; j < count; j++) {
        const vreal square = node * node;
        const complex_dual slow = c_times(b, square), sum = c_add(z, slow);
        const complex_dual below = c_add(c_mul(sum, sum), c_real(d_times(k2, square)));
        const complex_dual term =
            c_times(c_mul(c_subtract(z, slow), c_inverse(below)), square > 0 ? weight : weight / 2);
        sums[0] = c_add(sums[0], term);
        sums[1] = c_add(sums[1], c_times(term, square));
        node += step;
        weight *= ratio;
        ratio *= decay * decay;
    }
}

/* Whether the poles stay so far from the real axis, at every x, that a slightly finer rule needs no residues. */
TF_FUNCTION vmask is_broad(complex_dual a, complex_dual b, vreal k)
{
    const real distance = TF_R(1.9);
    const vreal spare = a.re.value - distance * k;
    return (spare > 0) & (spare * b.re.value >= distance * distance * c_norm(b));
}

/* Relative error: 1e-5 in float, 1e-9 in double. */
TF_FUNCTION complex_dual core_of_profile(const profile_core *line, tf_dual x)
{
    complex_dual z = c_of(line->a.re, tf_dual_subtract(line->a.im, x));
    const vmask is_near = c_norm(z) < line->radius * line->radius;
    const vreal scale = 1 / (tf_abs(z.im.value) + z.re.value + line->k.value);
    z = c_times(z, scale);
    const complex_dual b = c_times(line->b, scale);
    const tf_dual k = d_times(line->k, scale), k2 = d_square(k);
    complex_dual sums[2] = {c_real(tf_dual_constant(0)), c_real(tf_dual_constant(0))};
    if (line->radius == 0) {
        add_speeds(sums, z, b, k2, tf_splat(1) > 0, TF_PICK(TF_R(0.6), TF_R(0.4)),
                   TF_PICK(TF_R(0.91393118527122819), TF_R(0.96078943915232321)), TF_PICK(6, 12));
    } else {
        vreal sign = tf_splat(1);
        if (tf_any(is_near)) sign = add_poles(z, b, k, is_near, sums);
        add_speeds(sums, z, b, k2, sign > 0, PROFILE_STEP,
                   TF_PICK(TF_R(0.83474833063387122), TF_R(0.89976199556765390)), TF_PICK(5, 8));
    }
    const complex_dual a = c_times(sums[0], scale);
    if (c_is_zero(line->c) && c_is_zero(line->e)) return a;
    const complex_dual loss = c_subtract(c_mul(line->e, c_add(a, c_times(sums[1], scale))), c_mul(line->c, a));
    return c_mul(a, c_inverse(c_plus(loss, 1)));
}

#endif
