/* The Voigt profile of unit area, accurate relative to its own value at every distance x from its centre.
 * sigma is the Gaussian standard deviation (positive) and gamma the Lorentz half-width (zero allowed). */
#ifndef TF_SPECTRUM_VOIGT_H
#define TF_SPECTRUM_VOIGT_H

#include "maths.h"

/* Outside |x + i gamma| = core radius, voigt_wing is the whole profile. At 10 sigma the Gaussian is down to 2e-22,
 * below any Lorentz wing with gamma > 1e-10 sigma; at 39 sigma it underflows. */
#define VOIGT_CORE_RADIUS(sigma, gamma) ((gamma) > TF_R(1e-10) * (sigma) ? 10 * (sigma) : 39 * (sigma))

/* The asymptotic series Im sum (2n-1)!! sigma^2n / (x - i gamma)^(2n+1) / pi, by Clenshaw's recurrence.
 * Relative error at the core radius: 1e-5 in float, 2e-9 in double. */
TF_FUNCTION vreal voigt_wing(vreal x, real sigma, real gamma)
{
    const real double_factorial[8] = {1, 1, 3, 15, 105, 945, 10395, 135135};
    const vreal inverse = 1 / (x * x + gamma * gamma);
    const vreal q = sigma * sigma * inverse;
    const vreal c = q * (2 - 4 * gamma * gamma * inverse);
    vreal next = tf_splat(double_factorial[TF_PICK(3, 7)]), after = tf_splat(0);
    TF_UNROLL
    for (int n = TF_PICK(2, 6); n > 0; n--) {
        const vreal term = double_factorial[n] + c * next - q * q * after;
        after = next;
        next = term;
    }
    return gamma / TF_PI * inverse * (1 + (c + q) * next - q * q * after);
}

/* Re w(x + iy) for x, y >= 0, w the Faddeeva function: the trapezoidal rule for its integral, on nodes placed half
 * a step either side of x, plus the residue of the pole (Matta and Reichel's method). Every term of the sum is
 * positive and proportional to y, so the result stays accurate as y goes to zero.
 * Relative error: 2e-5 in float, 5e-9 in double. */
TF_FUNCTION vreal faddeeva_real(vreal x, real y)
{
    const real h = TF_PICK(TF_R(0.85), TF_R(0.65));
    const real decay = TF_PICK(TF_R(0.485536895154079440), TF_R(0.655406254326840513)); /* exp(-h^2) */
    const vreal distance = (tf_round(x * (1 / h) - TF_R(0.5)) + TF_R(0.5)) * h;
    const vreal node = x - distance; /* the node nearest to zero */
    const vreal up = tf_quick_exp(-2 * h * node), down = 1 / up;
    vreal sum = 1 / (distance * distance + y * y), above = tf_splat(1), below = tf_splat(1);
    real ratio = decay;
    TF_UNROLL
    for (int j = 1; j <= TF_PICK(4, 7); j++) {
        const vreal to_above = distance - (real)j * h, to_below = distance + (real)j * h;
        const vreal a = to_above * to_above + y * y, b = to_below * to_below + y * y;
        above *= up * ratio;
        below *= down * ratio;
        ratio *= decay * decay;
        sum += (above * b + below * a) / (a * b);
    }
    sum *= tf_quick_exp(-node * node) * (h * y / TF_PI);
    if (y >= TF_PI / h) return sum;
    const real damping = 2 * TF_PI / h * y;
    const vreal cosine = tf_sinpi(x * (2 * y / TF_PI) + TF_R(0.5));
    return sum + 2 * tf_quick_exp(y * y - damping - x * x) * cosine / (1 + tf_quick_exp(tf_splat(-damping)));
}

TF_FUNCTION vreal voigt(vreal x, real sigma, real gamma)
{
    const real core = VOIGT_CORE_RADIUS(sigma, gamma);
    const vmask inside = x * x + gamma * gamma < core * core;
    const vreal wing = voigt_wing(inside ? tf_splat(core) : x, sigma, gamma);
    if (!tf_any(inside)) return wing;
    const real scale = TF_R(0.707106781186547524) / sigma;
    const vreal centre = faddeeva_real(inside ? TF_ABS(x) * scale : tf_splat(0), gamma * scale);
    return inside ? centre * (scale * TF_R(0.564189583547756287)) : wing; /* 1 / sqrt(pi) */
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
            sum += weight * (in_tail ? shrink * stretch * x : piece) * voigt(x, sigma, gamma);
        }
        from += in_tail ? tf_splat(0) : piece;
        length -= piece;
    }
    return by_rest ? TF_R(0.5) - sum : sum;
}

/* The mean of the profile over [x - width / 2, x + width / 2]. */
TF_FUNCTION vreal voigt_mean(vreal x, real width, real sigma, real gamma)
{
    const vreal near_edge = TF_ABS(x) - width / 2;
    const vreal past_centre = TF_MAX(-near_edge, tf_splat(0)); /* the part of the cell on the line's other side */
    vreal sum = tf_splat(0);
    for (int side = 0; side < 2; side++)
        sum += voigt_integral(side ? tf_splat(0) : near_edge + past_centre, side ? past_centre : width - past_centre,
                              sigma, gamma);
    return sum / width;
}

#endif
