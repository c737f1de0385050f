/* Complex numbers whose parts are dual numbers. */
#ifndef TF_SPECTRUM_COMPLEX_SLOPES_H
#define TF_SPECTRUM_COMPLEX_SLOPES_H

#include "spectrum/slopes.h"

typedef struct {
    tf_dual re, im;
} complex_dual;

/* `x` is a vreal or a real that does not vary. */
#define c_times(a, x) c_times_vector(a, (x)-tf_splat(0))
#define c_plus(a, x) c_plus_vector(a, (x)-tf_splat(0))

TF_FUNCTION complex_dual c_of(tf_dual re, tf_dual im)
{
    const complex_dual made = {re, im};
    return made;
}

TF_FUNCTION complex_dual c_real(tf_dual re)
{
    return c_of(re, tf_dual_constant(0));
}

TF_FUNCTION complex_dual c_times_vector(complex_dual a, vreal factor)
{
    return c_of(d_scaled(a.re, factor), d_scaled(a.im, factor));
}

TF_FUNCTION complex_dual c_plus_vector(complex_dual a, vreal term)
{
    return c_of(d_moved(a.re, term), a.im);
}

TF_FUNCTION complex_dual c_scaled(complex_dual a, tf_dual factor)
{
    return c_of(d_mul(a.re, factor), d_mul(a.im, factor));
}

TF_FUNCTION complex_dual c_add(complex_dual a, complex_dual b)
{
    return c_of(tf_dual_add(a.re, b.re), tf_dual_add(a.im, b.im));
}

TF_FUNCTION complex_dual c_subtract(complex_dual a, complex_dual b)
{
    return c_of(tf_dual_subtract(a.re, b.re), tf_dual_subtract(a.im, b.im));
}

TF_FUNCTION complex_dual c_mul(complex_dual a, complex_dual b)
{
    return c_of(tf_dual_subtract(d_mul(a.re, b.re), d_mul(a.im, b.im)), d_add_product(d_mul(a.re, b.im), a.im, b.re));
}

TF_FUNCTION complex_dual c_select(vmask condition, complex_dual a, complex_dual b)
{
    return c_of(tf_dual_select(condition, a.re, b.re), tf_dual_select(condition, a.im, b.im));
}

/* The square of its value's size. */
TF_FUNCTION vreal c_norm(complex_dual a)
{
    return a.re.value * a.re.value + a.im.value * a.im.value;
}

/* With its slope, where every lane has the same. */
TF_FUNCTION bool c_is_zero(complex_dual a)
{
    return tf_first(a.re.value) == 0 && tf_first(a.im.value) == 0 && tf_first(a.re.slope) == 0 &&
           tf_first(a.im.slope) == 0;
}

/* A function's value, with the slope that its argument gives it through the function's derivative. */
TF_FUNCTION complex_dual c_chain(vreal re, vreal im, complex_dual argument, vreal by_re, vreal by_im)
{
    return c_of(tf_dual_of(re, by_re * argument.re.slope - by_im * argument.im.slope),
                tf_dual_of(im, by_re * argument.im.slope + by_im * argument.re.slope));
}

TF_FUNCTION complex_dual c_inverse(complex_dual a)
{
    const vreal over = 1 / c_norm(a), re = a.re.value * over, im = -a.im.value * over;
    return c_chain(re, im, a, im * im - re * re, -2 * re * im);
}

/* The root whose real part is not negative. */
TF_FUNCTION complex_dual c_sqrt(complex_dual a)
{
    const vreal size = tf_sqrt(c_norm(a)) + TF_R(1e-30), larger = tf_sqrt((size + tf_abs(a.re.value)) * TF_R(0.5));
    const vreal smaller = a.im.value / (2 * larger), over = TF_R(0.5) / size;
    const vreal re = a.re.value >= 0 ? larger : tf_abs(smaller);
    const vreal im = a.re.value >= 0 ? smaller : a.im.value < 0 ? -larger : larger;
    return c_chain(re, im, a, re * over, -im * over);
}

TF_FUNCTION complex_dual c_exp(complex_dual a)
{
    const vreal size = tf_quick_exp(a.re.value), turns = a.im.value * (1 / TF_PI);
    const vreal re = size * tf_sinpi(turns + TF_R(0.5)), im = size * tf_sinpi(turns);
    return c_chain(re, im, a, re, im);
}

#endif
