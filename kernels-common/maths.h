/* Elementary functions written in the dialect, so that they vectorise and agree on every device. */
#ifndef TF_MATHS_H
#define TF_MATHS_H

#include "dialect.h"

#define TF_PI TF_R(3.14159265358979323846)
#define TF_LN2 TF_R(0.693147180559945309417)
#define TF_LOG2_E TF_R(1.44269504088896340736)
#define TF_HUGE TF_R(1e37)

/* (e^x - 1) / x to rounding error, for |x| <= ln(2) / 2: the Taylor series. */
TF_FUNCTION vreal exp_series(vreal x)
{
    const real inverse_factorial[12] = {TF_R(1.0),           TF_R(1.0) / 2,        TF_R(1.0) / 6,
                                        TF_R(1.0) / 24,      TF_R(1.0) / 120,      TF_R(1.0) / 720,
                                        TF_R(1.0) / 5040,    TF_R(1.0) / 40320,    TF_R(1.0) / 362880,
                                        TF_R(1.0) / 3628800, TF_R(1.0) / 39916800, TF_R(1.0) / 479001600};
    vreal sum = tf_splat(inverse_factorial[TF_PICK(6, 11)]);
    TF_UNROLL
    for (int k = TF_PICK(5, 10); k >= 0; k--) sum = sum * x + inverse_factorial[k];
    return sum;
}

/* 2^x. It is zero below the normal range, and stops growing just short of overflow. */
TF_FUNCTION vreal tf_exp2(vreal x)
{
    const vreal limit = tf_splat(TF_PICK(125, 1021));
    const vreal capped = TF_MIN(x, limit);
    const vreal bounded = TF_MAX(capped, -limit);
    const vreal whole = tf_round(bounded);
    const vreal rest = (bounded - whole) * TF_LN2;
    const vreal value = (1 + rest * exp_series(rest)) * tf_power_of_two(whole);
    return x < -limit ? tf_splat(0) : value;
}

/* e^x, with a relative error of about (1 + |x|) roundings. */
TF_FUNCTION vreal tf_exp(vreal x)
{
    return tf_exp2(x * TF_LOG2_E);
}

/* 1 - e^-x for x >= 0, with no cancellation near zero. */
TF_FUNCTION vreal tf_one_minus_exp(vreal x)
{
    const vreal value = 1 - tf_exp(-x);
    const vmask small = x < TF_LN2 / 2;
    if (!tf_any(small)) return value;
    return small ? x * exp_series(-x) : value;
}

/* sin(pi x), for |x| < 2^22. */
TF_FUNCTION vreal tf_sinpi(vreal x)
{
    const vreal whole = tf_round(x);
    const vreal angle = (x - whole) * TF_PI;
    const vreal square = angle * angle;
    vreal sum = tf_splat(1);
    TF_UNROLL
    for (int k = TF_PICK(6, 10); k > 0; k--) sum = 1 - sum * square * (TF_R(1.0) / (real)(2 * k * (2 * k + 1)));
    return 2 * tf_round(whole / 2) == whole ? angle * sum : -angle * sum;
}

TF_FUNCTION vmask tf_is_nan(vreal x)
{
    return x != x; /* NOLINT(misc-redundant-expression) */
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
