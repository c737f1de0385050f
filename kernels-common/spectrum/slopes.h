/* Dual numbers for the built-in kernels. Physics is written once in these: a kernel that keeps only the values has the
 * slopes compiled away. Unlike <dual.h>, which users' formulas run on, they spend nothing on infinities. */
#ifndef TF_SPECTRUM_SLOPES_H
#define TF_SPECTRUM_SLOPES_H

#include "common.h"

typedef struct {
    vreal value, slope;
} dual;

TF_FUNCTION dual d_of(vreal value, vreal slope)
{
    const dual made = {value, slope};
    return made;
}

/* `x` is a vreal or a real that does not vary, and `from` a sloped_real. */
#define d_fixed(x) d_of((x)-tf_splat(0), tf_splat(0))
#define d_uniform(from) d_of(tf_splat((from).value), tf_splat((from).slope))
#define d_times(a, x) d_scaled(a, (x)-tf_splat(0))
#define d_plus(a, x) d_moved(a, (x)-tf_splat(0))

TF_FUNCTION dual d_scaled(dual a, vreal factor)
{
    return d_of(a.value * factor, a.slope * factor);
}

TF_FUNCTION dual d_moved(dual a, vreal term)
{
    return d_of(a.value + term, a.slope);
}

TF_FUNCTION dual d_negative(dual a)
{
    return d_of(-a.value, -a.slope);
}

TF_FUNCTION dual d_add(dual a, dual b)
{
    return d_of(a.value + b.value, a.slope + b.slope);
}

TF_FUNCTION dual d_sub(dual a, dual b)
{
    return d_of(a.value - b.value, a.slope - b.slope);
}

TF_FUNCTION dual d_mul(dual a, dual b)
{
    return d_of(a.value * b.value, a.slope * b.value + a.value * b.slope);
}

/* sum + a b */
TF_FUNCTION dual d_add_product(dual sum, dual a, dual b)
{
    return d_of(sum.value + a.value * b.value, (sum.slope + a.value * b.slope) + a.slope * b.value);
}

TF_FUNCTION dual d_square(dual a)
{
    return d_of(a.value * a.value, 2 * a.value * a.slope);
}

TF_FUNCTION dual d_div(dual a, dual b)
{
    const vreal ratio = a.value / b.value;
    return d_of(ratio, (a.slope - ratio * b.slope) / b.value);
}

TF_FUNCTION dual d_inverse(dual a)
{
    const vreal inverse = 1 / a.value;
    return d_of(inverse, -(a.slope * inverse) * inverse);
}

TF_FUNCTION dual d_pick(vmask condition, dual a, dual b)
{
    return d_of(condition ? a.value : b.value, condition ? a.slope : b.slope);
}

TF_FUNCTION dual d_exp2(dual a)
{
    const vreal power = tf_quick_exp2(a.value);
    return d_of(power, power * (TF_LN2 * a.slope));
}

TF_FUNCTION dual d_exp(dual a)
{
    const vreal power = tf_quick_exp(a.value);
    return d_of(power, power * a.slope);
}

/* For a >= 0. */
TF_FUNCTION dual d_one_minus_exp(dual a)
{
    const vreal rest = tf_one_minus_exp(a.value);
    return d_of(rest, (1 - rest) * a.slope);
}

TF_FUNCTION dual d_cospi(dual a)
{
    return d_of(tf_sinpi(a.value + TF_R(0.5)), -TF_PI * tf_sinpi(a.value) * a.slope);
}

TF_FUNCTION vreal d_part(dual a, bool sloped)
{
    return sloped ? a.slope : a.value;
}

#endif
