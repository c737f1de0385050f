/* What every user's kernel starts from: the dialect, its functions, dual numbers, and C's own maths. */
#ifndef TF_USER_H
#define TF_USER_H

#include "dialect_user.h"
#include "dual.h"

/* An element of a complex array. */
typedef struct {
    real re, im;
} tf_complex;

#endif
