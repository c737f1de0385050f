/* Elementary functions written in the dialect, so that they vectorise and agree on every device. */
#ifndef TF_MATHS_H
#define TF_MATHS_H

#include "dialect.h"

#define TF_PI TF_R(3.14159265358979323846)
#define TF_LN2 TF_R(0.693147180559945309417)
#define TF_LOG2_E TF_R(1.44269504088896340736)
#define TF_HUGE TF_R(1e37)

/* Every `stride`th term of the Taylor series of (e^x - 1) / x from `first`, in powers of x^stride. */
TF_FUNCTION vreal tf_exp_terms(vreal power, int first, int stride)
{
    const real inverse_factorial[12] = {TF_R(1.0),           TF_R(1.0) / 2,        TF_R(1.0) / 6,
                                        TF_R(1.0) / 24,      TF_R(1.0) / 120,      TF_R(1.0) / 720,
                                        TF_R(1.0) / 5040,    TF_R(1.0) / 40320,    TF_R(1.0) / 362880,
                                        TF_R(1.0) / 3628800, TF_R(1.0) / 39916800, TF_R(1.0) / 479001600};
    const int last = first + (TF_PICK(6, 11) - first) / stride * stride;
    vreal sum = tf_splat(inverse_factorial[last]);
    TF_UNROLL
    for (int k = last - stride; k >= first; k -= stride) sum = sum * power + inverse_factorial[k];
    return sum;
}

/* (e^x - 1) / x to rounding error, for |x| <= ln(2) / 2. */
TF_FUNCTION vreal tf_exp_series(vreal x)
{
    return tf_exp_terms(x, 0, 1);
}

/* 2^x, for x in the range of normal exponents. The float polynomial is a minimax fit, good to 1e-7. */
TF_FUNCTION vreal tf_normal_exp2(vreal x)
{
    const real fit[5] = {TF_R(0.693146978), TF_R(0.240222421), TF_R(0.0555073374), TF_R(0.00967151261),
                         TF_R(0.00132647272)};
    const vreal whole = tf_round(x), rest = x - whole;
    vreal slope = tf_splat(fit[4]);
    TF_UNROLL
    for (int k = 3; k >= 0; k--) slope = slope * rest + fit[k];
    return (1 + rest * TF_PICK(slope, TF_LN2 * tf_exp_series(rest * TF_LN2))) * tf_power_of_two(whole);
}

/* 2^x. It is zero below the normal range, and stops growing just short of overflow. */
TF_FUNCTION vreal tf_quick_exp2(vreal x)
{
    const vreal limit = tf_splat(TF_PICK(125, 1021));
    const vreal capped = TF_MIN(x, limit);
    const vreal value = tf_normal_exp2(TF_MAX(capped, -limit));
    return x < -limit ? tf_splat(0) : value;
}

/* e^x, with a relative error of about (1 + |x|) roundings. */
TF_FUNCTION vreal tf_quick_exp(vreal x)
{
    return tf_quick_exp2(x * TF_LOG2_E);
}

/* 1 - e^-x for x >= 0, with no cancellation near zero. */
TF_FUNCTION vreal tf_one_minus_exp(vreal x)
{
    const vreal value = 1 - tf_quick_exp(-x);
    const vmask small = x < TF_LN2 / 2;
    if (!tf_any(small)) return value;
    return small ? x * tf_exp_series(-x) : value;
}

/* sin(angle + pi * whole), for |angle| <= pi / 2: the Taylor series. */
TF_FUNCTION vreal tf_sin_series(vreal angle, vreal whole)
{
    const vreal square = angle * angle;
    vreal sum = tf_splat(1);
    TF_UNROLL
    for (int k = TF_PICK(6, 10); k > 0; k--) sum = 1 - sum * square * (TF_R(1.0) / (real)(2 * k * (2 * k + 1)));
    return 2 * tf_round(whole / 2) == whole ? angle * sum : -angle * sum;
}

/* sin(pi x), for |x| < 2^22. */
TF_FUNCTION vreal tf_sinpi(vreal x)
{
    const vreal whole = tf_round(x);
    return tf_sin_series((x - whole) * TF_PI, whole);
}

TF_FUNCTION vmask tf_is_nan(vreal x)
{
    return x != x; /* NOLINT(misc-redundant-expression) */
}

/* These two give NaN if either is. */
TF_FUNCTION vreal tf_minimum(vreal a, vreal b)
{
    return (a < b) | tf_is_nan(a) ? a : b;
}

TF_FUNCTION vreal tf_maximum(vreal a, vreal b)
{
    return (a > b) | tf_is_nan(a) ? a : b;
}

/* ln 2 in two parts, of which the first times any exponent is exact. */
#define TF_LN2_HIGH TF_PICK_WORD(0x1.62ep-1f, 0x1.62e42ffp-1)
#define TF_LN2_LOW TF_PICK_WORD(0x1.0bfbe8p-15f, -0x1.718432a1b0e26p-35)

/* e^x, to two roundings, over the whole range. */
TF_FUNCTION vreal tf_exp(vreal x)
{
    const vreal most = tf_splat(TF_PICK(89, 710)), least = tf_splat(TF_PICK(-105, -746));
    const vreal capped = TF_MIN(most, x), bounded = TF_MAX(least, capped); /* in this order, a NaN passes */
    const vreal whole = tf_round(bounded * TF_LOG2_E), part = tf_round(whole * TF_R(0.5));
    const vreal rest = (bounded - whole * TF_LN2_HIGH) - whole * TF_LN2_LOW;
    const vreal square = rest * rest; /* two short chains of products finish sooner than one long one */
    const vreal tail = tf_exp_terms(square, 1, 2) + rest * tf_exp_terms(square, 2, 2);
    return (1 + (rest + square * tail)) * tf_power_of_two(part) * tf_power_of_two(whole - part);
}

/* ln x, to two roundings: with x = 2^n (1 + f), it is n ln 2 + 2 artanh(f / (2 + f)). */
TF_FUNCTION vreal tf_log(vreal x)
{
    const vmask tiny = x < TF_PICK_WORD(0x1p-126f, 0x1p-1022);
    const vreal normal = tiny ? tf_abs(x) * TF_R(0x1p60) : x, whole = tf_splat(TF_PICK_WORD(0x1p23f, 0x1p52));
    const vbits bits = TF_BITS_OF_REAL(normal), exponent_bits = TF_BITS_OF_REAL(tf_splat(TF_INFINITY));
    const vreal fraction = TF_REAL_FROM_BITS((bits & ~exponent_bits) | TF_BITS_OF_REAL(tf_splat(1)));
    const vreal biased = TF_REAL_FROM_BITS(bits >> TF_PICK(23, 52) | TF_BITS_OF_REAL(whole)) - whole;
    const vreal halved = fraction > TF_R(1.41421356) ? tf_splat(1) : tf_splat(0);
    const vreal n = biased + halved - (tiny ? tf_splat(TF_PICK(187, 1083)) : tf_splat(TF_PICK(127, 1023)));
    const vreal f = fraction * (1 - halved * TF_R(0.5)) - 1, s = f / (2 + f), square = s * s;
    vreal series = tf_splat(0);
    TF_UNROLL
    for (int k = TF_PICK(4, 10); k > 0; k--) series = (series + TF_R(2.0) / (real)(2 * k + 1)) * square;
    const vreal value = n * TF_LN2_HIGH + (f - (s * (f - series) - n * TF_LN2_LOW));
    const vreal outside = x == 0 ? tf_splat(-TF_INFINITY) : x < 0 ? tf_splat(TF_NAN) : x;
    return ((x > 0) & (x < TF_INFINITY)) ? value : outside;
}

/* ln(1 + x), with no cancellation near zero. */
TF_FUNCTION vreal tf_log1p(vreal x)
{
    const vreal sum = 1 + x, lost = x - (sum - 1);
    return tf_log(sum) + (tf_abs(lost) > 0 ? lost / sum : tf_splat(0));
}

/* sqrt(a^2 + b^2), with no overflow or underflow on the way. */
TF_FUNCTION vreal tf_hypot(vreal a, vreal b)
{
    const vreal large = tf_maximum(tf_abs(a), tf_abs(b)), ratio = tf_minimum(tf_abs(a), tf_abs(b)) / large;
    return tf_is_nan(ratio) ? large : large * tf_sqrt(1 + ratio * ratio);
}

/* The rounding error of sum = a + b, exactly (Knuth's two-sum). */
TF_FUNCTION vreal tf_sum_error(vreal a, vreal b, vreal sum)
{
    const vreal from_b = sum - a;
    return (a - (sum - from_b)) + (b - from_b);
}

/* Adds to a sum whose rounding errors are kept apart. */
TF_FUNCTION void tf_accumulate(vreal *sum, vreal *error, vreal term)
{
    const vreal next = *sum + term;
    *error += tf_sum_error(*sum, term, next);
    *sum = next;
}

/* What tf_accumulate has summed. An infinite sum has a NaN for its error. */
TF_FUNCTION vreal tf_accumulated(vreal sum, vreal error)
{
    return tf_is_nan(error) ? sum : sum + error;
}

#endif
