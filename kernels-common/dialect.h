/* The kernel dialect: the one place that knows which compiler is reading a kernel.
 *
 * A kernel body is the code of one work-group. It is compiled once per precision (TF_DOUBLE is 0 or 1), as C++,
 * CUDA and OpenCL C 1.2, so it includes no system header. doc/kernels.md lists the vocabulary. */
#ifndef TF_DIALECT_H
#define TF_DIALECT_H

#ifndef TF_DOUBLE
#define TF_DOUBLE 0
#endif

#if TF_DOUBLE
#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef double real;
#define TF_R(literal) literal
#define TF_PICK_WORD(for_float, for_double) for_double
#else
typedef float real;
#define TF_R(literal) literal##f
#define TF_PICK_WORD(for_float, for_double) for_float
#endif

#include "dialect_types.h"

#define TF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TF_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TF_ABS(a) TF_MAX(a, -(a))

#if defined(__OPENCL_VERSION__) || defined(__CUDACC__) || defined(TF_CUDA_SPELLING) || defined(TF_CHECK)
#include "dialect_gpu.h"
#else
#include "dialect_cpu.h"
#endif

#endif
