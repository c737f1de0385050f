/* The dialect on CUDA and OpenCL: items are threads, and a vreal is a scalar. */
#ifndef TF_DIALECT_GPU_H
#define TF_DIALECT_GPU_H

#ifdef __OPENCL_VERSION__

#define TF_KERNEL(name, ...) __kernel void name(__VA_ARGS__)
#define TF_FUNCTION static inline
#define TF_IN(type) __global const type *restrict
#define TF_OUT(type) __global type *restrict
#define TF_INOUT(type) __global type * /* threads may exchange data through it */
#define TF_GROUP(axis) ((tf_index)get_group_id(axis))
#define TF_ITEMS(item, count) for (int item = (int)get_local_id(0); item < (count); item += (int)get_local_size(0))
#define TF_SHARED(type, name, count) __local type name[count]
#define TF_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define TF_NAN ((real)as_float(0x7FC00000))
#define tf_lowest_bit(bits) (31 - (int)clz((bits) & (0U - (bits))))
#if TF_DOUBLE
#define TF_REAL_FROM_EXPONENT(n) as_double((long)((n) + 1023) << 52)
#else
#define TF_REAL_FROM_EXPONENT(n) as_float(((n) + 127) << 23)
#endif

#else

#define TF_KERNEL(name, ...) __global__ void name(__VA_ARGS__)
#define TF_FUNCTION static __device__ __forceinline__
#define TF_IN(type) const type *__restrict__
#define TF_OUT(type) type *__restrict__
#define TF_INOUT(type) type *
#define TF_GROUP(axis) ((tf_index)((axis) == 0 ? blockIdx.x : (axis) == 1 ? blockIdx.y : blockIdx.z))
#define TF_ITEMS(item, count) for (int item = (int)threadIdx.x; item < (count); item += (int)blockDim.x)
#define TF_SHARED(type, name, count) __shared__ type name[count]
#define TF_BARRIER __syncthreads()
#define TF_NAN ((real)__int_as_float(0x7FC00000))
#define tf_lowest_bit(bits) (__ffs((int)(bits)) - 1)
#if TF_DOUBLE
#define TF_REAL_FROM_EXPONENT(n) __longlong_as_double((long long)((n) + 1023) << 52)
#else
#define TF_REAL_FROM_EXPONENT(n) __int_as_float(((n) + 127) << 23)
#endif

#endif

#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
#define TF_UNROLL _Pragma("unroll")
#else
#define TF_UNROLL
#endif

#define TF_LANES 1
#define TF_PER_TARGET(on_cpu, on_gpu) (on_gpu)

typedef real vreal;
typedef int vint;
typedef int vmask;

#define TF_LOAD(buffer, at) ((real)(buffer)[at])
#define TF_LOAD_FIRST(buffer, at, count) ((count) > 0 ? TF_LOAD(buffer, at) : TF_R(0.0))
#define TF_PREFETCH(buffer, at) ((void)(buffer), (void)(at))
#define TF_LOAD_INT(buffer, at) ((int)(buffer)[at])
#define TF_GATHER(buffer, at, index) ((buffer)[(at) + (index)])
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
#define tf_abs(x) fabs(x)
#define tf_any(mask) (mask)
#define tf_bits_of(mask) ((mask) ? 1U : 0U)
#define tf_lanes_of(bits) ((int)((bits)&1U))
#define tf_in_register(x) (x)
#define tf_for_float(x) ((float)(x))
#define tf_count(mask) ((mask) ? 1 : 0)
#define tf_lanes_min(x) (x)
#define tf_lanes_max(x) (x)
#define tf_to_int(x) ((int)(x))
#define tf_round(x) rint(x)
#define tf_power_of_two(n) TF_REAL_FROM_EXPONENT((int)(n))

#endif
