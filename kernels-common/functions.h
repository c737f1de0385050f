/* The functions that users' kernels and formulas may call, beyond those of maths.h. Each takes a vreal or a real. */
#ifndef TF_FUNCTIONS_H
#define TF_FUNCTIONS_H

#include "maths.h"

#define TF_LN10 TF_R(2.30258509299404568402)
/* Below this, tf_less_pi is exact but for its last part. */
#define TF_LARGE_ANGLE TF_PICK(6000, 30000000)

/* x - turns * pi, with pi in four parts. */
TF_FUNCTION vreal tf_less_pi(vreal x, vreal turns)
{
    const real parts[4] = {TF_PICK_WORD(0x1.92p1f, 0x1.921fb54p1), TF_PICK_WORD(0x1.fb4p-11f, 0x1.10b461p-29),
                           TF_PICK_WORD(0x1.444p-23f, 0x1.a62633p-57),
                           TF_PICK_WORD(0x1.68c234p-38f, 0x1.45c06e0e68948p-85)};
    return (((x - turns * parts[0]) - turns * parts[1]) - turns * parts[2]) - turns * parts[3];
}

TF_FUNCTION vreal tf_sin(vreal x)
{
    const vreal whole = tf_round(x * (1 / TF_PI)), value = tf_sin_series(tf_less_pi(x, whole), whole);
    const vmask large = tf_abs(x) > TF_LARGE_ANGLE;
    return !tf_any(large) ? value : large ? TF_EACH_LANE(sin, x) : value;
}

TF_FUNCTION vreal tf_cos(vreal x)
{
    const vreal whole = tf_round(x * (1 / TF_PI) + TF_R(0.5));
    const vreal value = x == 0 ? tf_splat(1) : tf_sin_series(tf_less_pi(x, whole - TF_R(0.5)), whole);
    const vmask large = tf_abs(x) > TF_LARGE_ANGLE;
    return !tf_any(large) ? value : large ? TF_EACH_LANE(cos, x) : value;
}

TF_FOR_REAL_TOO(tf_exp)
TF_FOR_REAL_TOO(tf_log)
TF_FOR_REAL_TOO(tf_log1p)
TF_FOR_REAL_TOO(tf_sin)
TF_FOR_REAL_TOO(tf_cos)
TF_FOR_REALS_TOO(tf_hypot)
TF_FOR_REALS_TOO(tf_minimum)
TF_FOR_REALS_TOO(tf_maximum)

/* The rest are the device's own, and may differ between devices in their last bits. */
#define TF_NATIVE(name) \
    TF_FUNCTION vreal tf_##name(vreal x) \
    { \
        return TF_EACH_LANE(name, x); \
    } \
    TF_FOR_REAL_TOO(tf_##name)
#define TF_NATIVE_OF_TWO(name) \
    TF_FUNCTION vreal tf_##name(vreal x, vreal y) \
    { \
        return TF_EACH_PAIR(name, x, y); \
    } \
    TF_FOR_REALS_TOO(tf_##name)

TF_NATIVE(expm1)
TF_NATIVE(log10)
TF_NATIVE(tan)
TF_NATIVE(asin)
TF_NATIVE(acos)
TF_NATIVE(atan)
TF_NATIVE(sinh)
TF_NATIVE(cosh)
TF_NATIVE(tanh)
TF_NATIVE(erf)
TF_NATIVE(floor)
TF_NATIVE_OF_TWO(pow)
TF_NATIVE_OF_TWO(atan2)

#endif
