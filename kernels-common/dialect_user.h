/* C's own maths, for users' kernels: its headers where a backend has them, and otherwise what they would define. */
#ifndef TF_DIALECT_USER_H
#define TF_DIALECT_USER_H

#if !defined(__OPENCL_VERSION__) && !defined(__CUDACC_RTC__)
#include <math.h>
#include <stdio.h>
#endif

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

#endif
