/* What every user's kernel starts from: the dialect, its functions, dual numbers, and C's own maths. */
#ifndef TF_USER_H
#define TF_USER_H

#if !defined(__OPENCL_VERSION__) && !defined(__CUDACC_RTC__)
#include <math.h>
#include <stdio.h>
#endif

#include "dual.h"

#ifndef M_PI /* NVRTC has no headers */
#define M_PI 3.14159265358979323846
#endif
#ifndef INFINITY
#define INFINITY TF_INFINITY
#endif
#ifndef NAN
#define NAN TF_NAN
#endif
#ifdef __OPENCL_VERSION__ /* whose abs is unsigned, and takes no real */
#undef abs
#define abs(x) TF_ABS(x)
#endif

/* An element of a complex array. */
typedef struct {
    real re, im;
} tf_complex;

#endif
