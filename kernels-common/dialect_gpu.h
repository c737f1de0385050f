/* The dialect on CUDA, OpenCL and the check device: items are threads, and a vreal is a scalar. */
#ifndef TF_DIALECT_GPU_H
#define TF_DIALECT_GPU_H

#ifdef __OPENCL_VERSION__

#define TF_ENTRY __kernel void
#define TF_LOCAL(type) __local type *
#define TF_CONSTANT __constant
/* PoCL 3.1 gives a function that is not inlined a second, empty copy of the group memory that it is passed. */
#if defined(__clang__) && !defined(__NO_INLINE__)
#define TF_FUNCTION static inline __attribute__((always_inline))
#else
#define TF_FUNCTION static inline
#endif
#define TF_COLD_FUNCTION static inline
#define TF_IN(type) __global const type *restrict
#define TF_ALIASED(type) __global const type *
#define TF_OUT(type) __global type *restrict
#define TF_INOUT(type) __global type * /* threads may exchange data through it */
#define TF_AS_IN(type, buffer) ((__global const type *)(buffer))
#define TF_AS_OUT(type, buffer) ((__global type *)(buffer))
#define TF_GROUP(axis) ((tf_index)get_group_id(axis))
#define TF_ITEMS(item, count) for (int item = (int)get_local_id(0); item < (count); item += (int)get_local_size(0))
#define TF_SHARED(type, name, count) __local type name[count]
#define TF_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define TF_PRINTF printf
#define TF_FLOAT_FROM_BITS as_float
#define TF_REAL_FROM_BITS(bits) TF_PICK_WORD(as_float, as_double)(bits)
#define TF_BITS_OF_REAL(x) TF_PICK_WORD(as_int, as_long)(x)
#define tf_lowest_bit(bits) (31 - (int)clz((bits) & (0U - (bits))))

#elif defined(TF_CHECK)

#include "dialect_check.h"

#else

#ifdef TF_RENAMED
#define TF_ENTRY extern "C" __global__ void
#else
#define TF_ENTRY __global__ void
#endif
#define TF_LOCAL(type) type *
#define TF_CONSTANT static __device__ const
#define TF_COLD_FUNCTION static inline __device__ __noinline__
#define TF_FUNCTION static __device__ __forceinline__
#define TF_IN(type) const type *__restrict__
#define TF_ALIASED(type) const type *
#define TF_OUT(type) type *__restrict__
#define TF_INOUT(type) type *
#define TF_AS_IN(type, buffer) ((const type *)(buffer))
#define TF_AS_OUT(type, buffer) ((type *)(buffer))
#define TF_GROUP(axis) ((tf_index)((axis) == 0 ? blockIdx.x : (axis) == 1 ? blockIdx.y : blockIdx.z))
#define TF_ITEMS(item, count) for (int item = (int)threadIdx.x; item < (count); item += (int)blockDim.x)
#define TF_SHARED(type, name, count) __shared__ type name[count]
#define TF_BARRIER __syncthreads()
#define TF_PRINTF printf
#define TF_FLOAT_FROM_BITS __int_as_float
#define TF_REAL_FROM_BITS(bits) TF_PICK_WORD(__int_as_float, __longlong_as_double)(bits)
#define TF_BITS_OF_REAL(x) TF_PICK_WORD(__float_as_int, __double_as_longlong)(x)
#define tf_lowest_bit(bits) (__ffs((int)(bits)) - 1)

#endif

/* A user's kernel is renamed, since it may have the name of one of the device's own functions. */
#ifdef TF_RENAMED
#define TF_KERNEL_NAMED(name) TF_ENTRY tf_kernel_##name
#else
#define TF_KERNEL_NAMED(name) TF_ENTRY name
#endif
/* OpenCL C has no variadic macros, so the host expands this one before a driver sees it. */
#if !defined(TF_EXPANDED) && !defined(TF_CHECK)
#define TF_KERNEL(name, ...) TF_KERNEL_NAMED(name)(__VA_ARGS__)
#endif

#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
#define TF_UNROLL _Pragma("unroll")
#else
#define TF_UNROLL
#endif

#define TF_NAN ((real)TF_FLOAT_FROM_BITS(0x7FC00000))
#define TF_INFINITY ((real)TF_FLOAT_FROM_BITS(0x7F800000))
#define TF_LANES 1
#define TF_PER_TARGET(on_cpu, on_gpu) (on_gpu)

typedef real vreal;
typedef int vint;
typedef int vmask;
typedef TF_PICK_WORD(int, tf_index) vbits;

#define TF_LOAD(buffer, at) ((real)(buffer)[at])
#define TF_LOAD_FIRST(buffer, at, count) ((count) > 0 ? TF_LOAD(buffer, at) : TF_R(0.0))
#define TF_PREFETCH(buffer, at) ((void)(buffer), (void)(at))
#define TF_LOAD_INT(buffer, at) ((int)(buffer)[at])
#define TF_GATHER(buffer, at, index) ((buffer)[(at) + (index)])
#define TF_LOOK_UP(buffer, at, index, count) ((void)(count), TF_GATHER(buffer, at, index))
#define TF_LANE_OF(vector, lane) (vector)
#define TF_STORE(buffer, at, value) ((buffer)[at] = (value))
#define TF_STORE_FIRST(buffer, at, value, count) ((count) > 0 ? (void)TF_STORE(buffer, at, value) : (void)0)
#define TF_TO_CACHE_LINE(buffer, at) 0
#define TF_STREAM(buffer, at, value) TF_STORE(buffer, at, value)
#define TF_LOAD_COMPLEX(buffer, at, re, im) ((re) = (buffer)[2 * (at)], (im) = (buffer)[2 * (at) + 1])
#define TF_STORE_COMPLEX(buffer, at, re, im) ((buffer)[2 * (at)] = (re), (buffer)[2 * (at) + 1] = (im))
#define TF_SUM_EACH(vectors, sums, count) \
    TF_UNROLL \
    for (int tf_k = 0; tf_k < (count); tf_k++) (sums)[tf_k] += (vectors)[tf_k]

#define tf_splat(x) ((real)(x))
#define tf_finish_streams() ((void)0)
#define tf_transpose(rows) ((void)0)
#define tf_lane() TF_R(0.0)
#define tf_abs(x) fabs((real)(x))
#define tf_any(mask) (mask)
#define tf_bits_of(mask) ((mask) ? 1U : 0U)
#define tf_lanes_of(bits) ((int)((bits)&1U))
#define tf_in_register(x) (x)
#define tf_for_float(x) ((float)(x))
#define tf_count(mask) ((mask) ? 1 : 0)
#define tf_lanes_min(x) (x)
#define tf_lanes_max(x) (x)
#define tf_to_int(x) ((int)(x))
#define tf_to_real(x) ((real)(x))
#define tf_round(x) rint(x)
#define tf_power_of_two(n) TF_REAL_FROM_BITS((vbits)((int)(n) + TF_PICK(127, 1023)) << TF_PICK(23, 52))
#define tf_sqrt(x) sqrt((real)(x))
#define tf_first(x) (x)

/* The C library's function, lane by lane. */
#define TF_EACH_LANE(function, x) ((real)function((real)(x)))
#define TF_EACH_PAIR(function, x, y) ((real)function((real)(x), (real)(y)))
/* Lets a function of vreal take a real. */
#define TF_FOR_REAL_TOO(function)
#define TF_FOR_REALS_TOO(function)

#endif
