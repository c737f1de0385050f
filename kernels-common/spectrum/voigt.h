/* The Voigt profile of unit area, accurate relative to its own value at every distance x from its centre.
 * sigma is the Gaussian standard deviation (positive) and gamma the Lorentz half-width (zero allowed). */
#ifndef TF_SPECTRUM_VOIGT_H
#define TF_SPECTRUM_VOIGT_H

#include "spectrum/slopes.h"

/* Outside |x + i gamma| = core radius, voigt_wing is the whole profile. At 10 sigma the Gaussian is down to 2e-22,
 * below any Lorentz wing with gamma > 1e-10 sigma; at 39 sigma it underflows. */
#define VOIGT_CORE_RADIUS(sigma, gamma) ((gamma) > TF_R(1e-10) * (sigma) ? 10 * (sigma) : 39 * (sigma))

/* The asymptotic series Im sum (2n-1)!! sigma^2n / (x - i gamma)^(2n+1) / pi, by Clenshaw's recurrence.
 * Relative error at the core radius: 1e-5 in float, 2e-9 in double. */
TF_FUNCTION tf_dual voigt_wing(tf_dual x, tf_dual sigma, tf_dual gamma)
{
    const real double_factorial[8] = {1, 1, 3, 15, 105, 945, 10395, 135135};
    const tf_dual inverse = d_inverse(tf_dual_add(d_square(x), d_square(gamma)));
    const tf_dual q = d_mul(d_square(sigma), inverse), less_q2 = tf_dual_negate(d_square(q));
    const tf_dual c = d_mul(q, d_plus(d_mul(d_times(d_square(gamma), -4), inverse), 2));
    tf_dual next = tf_dual_constant(double_factorial[TF_PICK(3, 7)]), after = tf_dual_constant(0);
    TF_UNROLL
    for (int n = TF_PICK(2, 6); n > 0; n--) {
        const tf_dual term = d_add_product(d_plus(d_mul(c, next), double_factorial[n]), less_q2, after);
        after = next;
        next = term;
    }
    const tf_dual series = d_add_product(d_plus(d_mul(tf_dual_add(c, q), next), 1), less_q2, after);
    return d_mul(d_mul(d_times(gamma, 1 / TF_PI), inverse), series);
}

/* Beyond this many sigma, that series' first two terms are as accurate. */
#define VOIGT_FAR_SIGMAS TF_PICK(36, 300)

TF_FUNCTION tf_dual voigt_far_wing(tf_dual x, tf_dual sigma, tf_dual gamma)
{
    const tf_dual inverse = d_inverse(tf_dual_add(d_square(x), d_square(gamma)));
    const tf_dual bend = d_plus(d_mul(d_times(d_square(gamma), -4), inverse), 3);
    return d_mul(d_mul(d_times(gamma, 1 / TF_PI), inverse), d_plus(d_mul(d_mul(d_square(sigma), inverse), bend), 1));
}

/* Re w(x + iy) for x, y >= 0, w the Faddeeva function: the trapezoidal rule for its integral, on nodes placed half
 * a step either side of x, plus the residue of the pole (Matta and Reichel's method). Every term of the sum is
 * positive and proportional to y, so the result stays accurate as y goes to zero.
 * Relative error: 2e-5 in float, 5e-9 in double. */
TF_FUNCTION tf_dual faddeeva_real(tf_dual x, tf_dual y)
{
    const real h = TF_PICK(TF_R(0.85), TF_R(0.65));
    const real decay = TF_PICK(TF_R(0.485536895154079440), TF_R(0.655406254326840513)); /* exp(-h^2) */
    const vreal distance = (tf_round(x.value * (1 / h) - TF_R(0.5)) + TF_R(0.5)) * h;
    const tf_dual node = d_plus(x, -distance); /* the node nearest to zero */
    const tf_dual up = d_exp(d_times(node, -2 * h)), down = d_inverse(up), y2 = d_square(y);
    tf_dual sum = d_inverse(d_plus(y2, distance * distance)), above = tf_dual_constant(1), below = tf_dual_constant(1);
    real ratio = decay;
    TF_UNROLL
    for (int j = 1; j <= TF_PICK(4, 7); j++) {
        const vreal to_above = distance - (real)j * h, to_below = distance + (real)j * h;
        const tf_dual a = d_plus(y2, to_above * to_above), b = d_plus(y2, to_below * to_below);
        above = d_mul(above, d_times(up, ratio));
        below = d_mul(below, d_times(down, ratio));
        ratio *= decay * decay;
        sum = tf_dual_add(sum, d_div(d_add_product(d_mul(above, b), below, a), d_mul(a, b)));
    }
    sum = d_mul(sum, d_mul(d_exp(tf_dual_negate(d_square(node))), d_times(y, h / TF_PI)));
    if (tf_first(y.value) >= TF_PI / h) return sum;
    const tf_dual damping = d_times(y, -2 * TF_PI / h), cosine = d_cospi(d_mul(x, d_times(y, 2 / TF_PI)));
    const tf_dual residue = d_mul(d_exp(tf_dual_subtract(tf_dual_add(y2, damping), d_square(x))), d_times(cosine, 2));
    return tf_dual_add(sum, d_div(residue, d_plus(d_exp(damping), 1)));
}

/* Every lane has the same widths. */
TF_FUNCTION tf_dual voigt(tf_dual x, tf_dual sigma, tf_dual gamma)
{
    const real core = VOIGT_CORE_RADIUS(tf_first(sigma.value), tf_first(gamma.value));
    const vmask inside = x.value * x.value + gamma.value * gamma.value < core * core;
    const tf_dual wing = voigt_wing(tf_dual_select(inside, tf_dual_constant(core), x), sigma, gamma);
    if (!tf_any(inside)) return wing;
    const tf_dual scale = d_times(d_inverse(sigma), TF_R(0.707106781186547524));
    const tf_dual distance = tf_dual_select(x.value < 0, tf_dual_negate(x), x);
    const tf_dual centre =
        faddeeva_real(tf_dual_select(inside, d_mul(distance, scale), tf_dual_constant(0)), d_mul(gamma, scale));
    return tf_dual_select(inside, d_mul(centre, d_times(scale, TF_R(0.564189583547756287))), wing); /* 1 / sqrt(pi) */
}

/* The integral of the profile from `from` >= 0 over `length`, by four-point Gauss-Legendre rules on pieces short
 * enough for a relative error of 4e-5 in float and 1e-7 in double. The tail is one piece, in the variable 1 / x. */
TF_FUNCTION vreal voigt_integral(vreal from, vreal length, real sigma, real gamma)
{
    const real core = VOIGT_CORE_RADIUS(sigma, gamma), tail = TF_MAX(core, 4 * gamma);
    const real pace = TF_PICK(TF_R(3.5), TF_R(1.7)); /* e-foldings of the Gaussian in one piece */
    /* From the centre into the tail, it is a half less the rest of the tail. */
    const vmask by_rest = (from == 0 ? length : tf_splat(0)) >= tail;
    from = by_rest ? length : from;
    length = by_rest ? length * TF_R(1e10) : length;
    vreal sum = tf_splat(0);
    while (tf_any(length > 0)) {
        const vmask in_tail = from >= tail;
        const vreal in_core = pace * sigma * (sigma / TF_MAX(from, tf_splat(3 * sigma)));
        const vreal in_wing = TF_R(0.4) * TF_MAX(from, tf_splat(gamma));
        const vreal longest = from * from + gamma * gamma < core * core ? in_core : in_wing;
        const vreal piece = in_tail ? length : TF_MIN(longest, length);
        const vreal shrink = in_tail ? piece / (from + piece) : tf_splat(0); /* of 1 / x, over the piece */
        for (int k = 0; k < 4; k++) {
            const real node = k < 2 ? TF_R(0.169990521792428132) : TF_R(0.430568155797026288);
            const real weight = k < 2 ? TF_R(0.326072577431273071) : TF_R(0.173927422568726929);
            const real along = TF_R(0.5) + (k % 2 ? node : -node);
            const vreal stretch = 1 / (1 - along * shrink);
            const vreal x = in_tail ? from * stretch : from + along * piece;
            const vreal profile = voigt(tf_dual_constant(x), tf_dual_constant(sigma), tf_dual_constant(gamma)).value;
            sum += weight * (in_tail ? shrink * stretch * x : piece) * profile;
        }
        from += in_tail ? tf_splat(0) : piece;
        length -= piece;
    }
    return by_rest ? TF_R(0.5) - sum : sum;
}

/* The mean over [x - width / 2, x + width / 2] of the part of the profile that is within `cut` of its centre, or else
 * beyond. `past` is |x| - cut, without the rounding of either. */
TF_FUNCTION vreal voigt_mean(vreal x, real width, real cut, vreal past, bool is_beyond, real sigma, real gamma)
{
    const vreal near_edge = TF_ABS(x) - width / 2;
    const vreal past_centre = TF_MAX(-near_edge, tf_splat(0)); /* the part of the cell on the line's other side */
    vreal sum = tf_splat(0);
    for (int side = 0; side < 2; side++) {
        const vreal from = side ? tf_splat(0) : near_edge + past_centre,
                    length = side ? past_centre : width - past_centre;
        const vreal to_cut = from > 0 ? width / 2 - past : tf_splat(cut);
        const vreal within = TF_MIN(TF_MAX(to_cut, tf_splat(0)), length);
        sum += voigt_integral(is_beyond ? from + within : from, is_beyond ? length - within : within, sigma, gamma);
    }
    return sum / width;
}

#endif
