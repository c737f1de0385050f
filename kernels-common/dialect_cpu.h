/* The dialect on a CPU: items are a plain loop, and a vreal is the widest SIMD vector the compiler may use.
 *
 * Everything here has internal linkage. A weak symbol compiled for AVX2 could be the copy that the linker keeps. */
#ifndef TF_DIALECT_CPU_H
#define TF_DIALECT_CPU_H

#if defined(__AVX512F__)
#define TF_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define TF_VECTOR_BYTES 32
#else
#define TF_VECTOR_BYTES 16
#endif

#define TF_KERNEL(name, ...) static void name(const tf_index *tf_group, __VA_ARGS__)
#define TF_FUNCTION static inline __attribute__((always_inline))
#define TF_COLD_FUNCTION static __attribute__((noinline, unused))
#define TF_IN(type) const type *__restrict__
#define TF_ALIASED(type) const type *
#define TF_OUT(type) type *__restrict__
#define TF_INOUT(type) type *
#define TF_AS_IN(type, buffer) ((const type *)(buffer))
#define TF_AS_OUT(type, buffer) ((type *)(buffer))
#define TF_ENTER(group) ((void)0)
#define TF_GROUP(axis) (tf_group[axis])
#define TF_ITEMS(item, count) for (int item = 0; item < (count); item++)
#define TF_SHARED(type, name, count) alignas(TF_VECTOR_BYTES) type name[count]
#define TF_LOCAL(type) type *
#define TF_CONSTANT static const
#define TF_BARRIER ((void)0)
#define TF_UNROLL _Pragma("GCC unroll 32")
#define TF_LANES (TF_VECTOR_BYTES / (int)sizeof(real))
#define TF_PER_TARGET(on_cpu, on_gpu) (on_cpu)
#define TF_NAN ((real)__builtin_nanf(""))
#define TF_INFINITY ((real)__builtin_inff())
#define TF_PRINTF __builtin_printf
#define TF_REAL_FROM_BITS(bits) ((vreal)(bits))
#define TF_BITS_OF_REAL(x) ((vbits)(x))
#define TF_PREFETCH(buffer, at) __builtin_prefetch((buffer) + (at), 0, 3)

typedef real vreal __attribute__((vector_size(TF_VECTOR_BYTES)));
typedef int vint __attribute__((vector_size(TF_LANES * sizeof(int))));
typedef decltype(vreal{} < vreal{}) vmask;
typedef vmask vbits;

#define TF_LOAD(buffer, at) tf_load_as<vreal>((buffer) + (at))
#define TF_LOAD_FIRST(buffer, at, count) tf_load_first((buffer) + (at), count)
#define TF_LOAD_INT(buffer, at) tf_load_as<vint>((buffer) + (at))
#define TF_GATHER(buffer, at, index) tf_gather((buffer) + (at), index)
#define TF_LOOK_UP(buffer, at, index, count) tf_look_up((buffer) + (at), index, count)
#define TF_LANE_OF(vector, lane) ((vector)[lane])
#define TF_STORE(buffer, at, value) tf_store((buffer) + (at), value)
#define TF_STORE_FIRST(buffer, at, value, count) tf_store_first((buffer) + (at), value, count)
#define TF_TO_CACHE_LINE(buffer, at) ((int)(-(__UINTPTR_TYPE__)((buffer) + (at)) % 64 / sizeof *(buffer)))
#define TF_STREAM(buffer, at, value) tf_stream((buffer) + (at), value)
#define TF_LOAD_COMPLEX(buffer, at, re, im) tf_load_complex((buffer) + 2 * (tf_index)(at), re, im)
#define TF_STORE_COMPLEX(buffer, at, re, im) tf_store_complex((buffer) + 2 * (tf_index)(at), re, im)
#define TF_SUM_EACH(vectors, sums, count) tf_sum_each<count>(vectors, sums)

template <int... lane> struct tf_lane_list {
};
template <int count, int... lane> struct tf_count_lanes : tf_count_lanes<count - 1, count - 1, lane...> {
};
template <int... lane> struct tf_count_lanes<0, lane...> : tf_lane_list<lane...> {
};
typedef tf_count_lanes<TF_LANES> tf_all_lanes;

/* Lane i of the result is element Rule::source(i) of a followed by b. */
template <class Rule, int... lane> TF_FUNCTION vreal tf_shuffle(vreal a, vreal b, tf_lane_list<lane...>)
{
#ifdef __clang__
    return __builtin_shufflevector(a, b, Rule::template source<lane>...);
#else
    return __builtin_shuffle(a, b, vmask{Rule::template source<lane>...});
#endif
}

template <int parity> struct tf_alternate {
    template <int lane> static constexpr int source = 2 * lane + parity;
};
template <int half> struct tf_interleave {
    template <int lane> static constexpr int source = (lane + half * TF_LANES) / 2 + lane % 2 * TF_LANES;
};
template <int distance> struct tf_exchange {
    template <int lane> static constexpr int source = lane ^ distance;
};

TF_FUNCTION vreal tf_splat(real x)
{
    return x - vreal{}; /* subtracting zero, unlike adding it, changes no value and so compiles to nothing */
}

template <int... lane> TF_FUNCTION vreal tf_lane_numbers(tf_lane_list<lane...>)
{
    return vreal{(real)lane...};
}

TF_FUNCTION vreal tf_lane()
{
    return tf_lane_numbers(tf_all_lanes{});
}

template <class Vector, class Element> TF_FUNCTION Vector tf_load_as(const Element *from)
{
    typedef Element Stored __attribute__((vector_size(TF_LANES * sizeof(Element))));
    Stored stored;
    __builtin_memcpy(&stored, from, sizeof stored);
    if constexpr (sizeof(Element) == 1) { /* GCC widens a lane at a time unless each step only doubles the width */
        typedef short Wider __attribute__((vector_size(TF_LANES * sizeof(short))));
        return __builtin_convertvector(__builtin_convertvector(__builtin_convertvector(stored, Wider), vint), Vector);
    } else {
        return __builtin_convertvector(stored, Vector);
    }
}

template <class Element> TF_FUNCTION vreal tf_load_first(const Element *from, tf_index count)
{
    if (count >= TF_LANES) return tf_load_as<vreal>(from);
    vreal value = {};
    for (int lane = 0; lane < count; lane++) value[lane] = (real)from[lane];
    return value;
}

template <class Element> TF_FUNCTION void tf_store(Element *to, vreal value)
{
    typedef Element Stored __attribute__((vector_size(TF_LANES * sizeof(Element))));
    const Stored stored = __builtin_convertvector(value, Stored);
    __builtin_memcpy(to, &stored, sizeof stored);
}

template <class Element> TF_FUNCTION void tf_store_first(Element *to, vreal value, tf_index count)
{
    if (count >= TF_LANES) {
        tf_store(to, value);
        return;
    }
    for (int lane = 0; lane < count; lane++) to[lane] = (Element)value[lane];
}

/* An aligned store that goes around the caches. Others see it after tf_finish_streams. */
TF_FUNCTION void tf_stream(real *to, vreal value)
{
#if defined(__AVX2__)
    __asm__("vmovntps %1, %0" : "=m"(*(vreal *)to) : "v"(value));
#elif defined(__x86_64__)
    __asm__("movntps %1, %0" : "=m"(*(vreal *)to) : "x"(value));
#else
    tf_store(to, value);
#endif
}

TF_FUNCTION void tf_finish_streams()
{
#ifdef __x86_64__
    __asm__ volatile("sfence" ::: "memory");
#endif
}

template <int distance, int upper> struct tf_swap_blocks {
    template <int lane>
    static constexpr int source = (lane & distance ? TF_LANES + lane - distance : lane) + upper *distance;
};

/* Transposes TF_LANES vectors. */
template <int distance = TF_LANES / 2> TF_FUNCTION void tf_transpose(vreal *rows)
{
    TF_UNROLL
    for (int k = 0; k < TF_LANES; k++) {
        if (k & distance) continue;
        const vreal a = rows[k], b = rows[k + distance];
        rows[k] = tf_shuffle<tf_swap_blocks<distance, 0>>(a, b, tf_all_lanes{});
        rows[k + distance] = tf_shuffle<tf_swap_blocks<distance, 1>>(a, b, tf_all_lanes{});
    }
    if constexpr (distance > 1) tf_transpose<distance / 2>(rows);
}

template <int... lane> TF_FUNCTION vreal tf_gather_lanes(const real *from, vint index, tf_lane_list<lane...>)
{
    return vreal{from[index[lane]]...};
}

TF_FUNCTION vreal tf_gather(const real *from, vint index)
{
    return tf_gather_lanes(from, index, tf_all_lanes{});
}

/* A gather from a table with `count` entries in use. Two vectors of them take one shuffle. */
TF_FUNCTION vreal tf_look_up(const real *from, vint index, [[maybe_unused]] int count)
{
#if defined(__AVX2__) && !defined(__clang__)
    if (count <= 2 * TF_LANES)
        return __builtin_shuffle(TF_LOAD(from, 0), TF_LOAD(from, TF_LANES), __builtin_convertvector(index, vmask));
#endif
    return tf_gather(from, index);
}

TF_FUNCTION void tf_load_complex(const real *from, vreal &re, vreal &im)
{
    const vreal a = TF_LOAD(from, 0), b = TF_LOAD(from, TF_LANES);
    re = tf_shuffle<tf_alternate<0>>(a, b, tf_all_lanes{});
    im = tf_shuffle<tf_alternate<1>>(a, b, tf_all_lanes{});
}

TF_FUNCTION void tf_store_complex(real *to, vreal re, vreal im)
{
    tf_store(to, tf_shuffle<tf_interleave<0>>(re, im, tf_all_lanes{}));
    tf_store(to + TF_LANES, tf_shuffle<tf_interleave<1>>(re, im, tf_all_lanes{}));
}

/* Sums `width` vectors, of which `count` exist, pairwise. With width = TF_LANES, lane k is the total of vector k. */
template <int width, int count> TF_FUNCTION vreal tf_fold(const vreal *vectors)
{
    if constexpr (count <= 0) {
        return vreal{};
    } else if constexpr (width == 1) {
        return vectors[0];
    } else {
        const vreal a = tf_fold<width / 2, count>(vectors);
        const vreal b = tf_fold<width / 2, count - width / 2>(count > width / 2 ? vectors + width / 2 : vectors);
        return tf_shuffle<tf_alternate<0>>(a, b, tf_all_lanes{}) + tf_shuffle<tf_alternate<1>>(a, b, tf_all_lanes{});
    }
}

/* Adds the total over the lanes of vectors[k] to sums[k]. */
template <int count> TF_FUNCTION void tf_sum_each(const vreal *vectors, real *sums)
{
    const vreal totals = tf_fold<TF_LANES, count>(vectors);
    if constexpr (count >= TF_LANES) {
        tf_store(sums, TF_LOAD(sums, 0) + totals);
    } else {
        for (int k = 0; k < count; k++) sums[k] += totals[k];
    }
    if constexpr (count > TF_LANES) tf_sum_each<count - TF_LANES>(vectors + TF_LANES, sums + TF_LANES);
}

template <int distance = TF_LANES / 2> TF_FUNCTION real tf_lanes_max(vreal x)
{
    if constexpr (distance == 0) {
        return x[0];
    } else {
        const vreal other = tf_shuffle<tf_exchange<distance>>(x, x, tf_all_lanes{});
        return tf_lanes_max<distance / 2>(TF_MAX(x, other));
    }
}

TF_FUNCTION real tf_lanes_min(vreal x)
{
    return -tf_lanes_max(-x);
}

template <int... lane> TF_FUNCTION vmask tf_lane_bits(tf_lane_list<lane...>)
{
    return vmask{(1 << lane)...};
}

/* One bit for each lane of a mask. */
TF_FUNCTION unsigned tf_bits_of(vmask mask)
{
#if defined(__AVX512F__) && TF_DOUBLE
    typedef long long words __attribute__((vector_size(TF_VECTOR_BYTES)));
    return __builtin_ia32_cvtq2mask512((words)mask);
#elif defined(__AVX512F__)
    return __builtin_ia32_cvtd2mask512(mask);
#elif defined(__AVX2__) && TF_DOUBLE
    return __builtin_ia32_movmskpd256((vreal)mask);
#elif defined(__AVX2__)
    return __builtin_ia32_movmskps256((vreal)mask);
#elif defined(__SSE2__) && TF_DOUBLE
    return __builtin_ia32_movmskpd((vreal)mask);
#elif defined(__SSE2__)
    return __builtin_ia32_movmskps((vreal)mask);
#elif defined(__aarch64__)
    const vmask weights = mask & tf_lane_bits(tf_all_lanes{});
    vmask sum;
    __asm__(TF_PICK_WORD("addv %s0, %1.4s", "addp %d0, %1.2d") : "=w"(sum) : "w"(weights));
    return (unsigned)sum[0];
#else
    unsigned bits = 0;
    for (int lane = 0; lane < TF_LANES; lane++) bits |= (unsigned)mask[lane] & 1U << lane;
    return bits;
#endif
}

/* The mask whose lanes are the low bits. */
TF_FUNCTION vmask tf_lanes_of(unsigned bits)
{
    return (tf_lane_bits(tf_all_lanes{}) & (int)(bits & 0xFFFF)) != 0;
}

TF_FUNCTION vreal tf_abs(vreal x)
{
    return (vreal)((vmask)x & ~(vmask)tf_splat(-TF_R(0.0)));
}

TF_FUNCTION bool tf_any(vmask mask)
{
    return tf_bits_of(mask) != 0;
}

TF_FUNCTION int tf_count(vmask mask)
{
    return __builtin_popcount(tf_bits_of(mask));
}

/* The position of the lowest bit that is set; there must be one. */
TF_FUNCTION int tf_lowest_bit(unsigned bits)
{
    return __builtin_ctz(bits);
}

/* A value on its way into a float buffer. The store itself narrows it. */
TF_FUNCTION vreal tf_for_float(vreal x)
{
    return x;
}

/* A loaded vector that stays in a register, and is not loaded again for each use. */
TF_FUNCTION vreal tf_in_register(vreal x)
{
#ifdef __x86_64__
    __asm__("" : "+v"(x));
#elif defined(__aarch64__)
    __asm__("" : "+w"(x));
#endif
    return x;
}

TF_FUNCTION vint tf_to_int(vreal x)
{
    return __builtin_convertvector(x, vint);
}

TF_FUNCTION vreal tf_to_real(vint x)
{
    return __builtin_convertvector(x, vreal);
}

TF_FUNCTION real tf_first(vreal x)
{
    return x[0];
}

template <class Function> TF_FUNCTION vreal tf_each_pair(vreal x, vreal y, Function function)
{
    for (int lane = 0; lane < TF_LANES; lane++) x[lane] = function(x[lane], y[lane]);
    return x;
}

/* The C library's function, lane by lane. */
#define TF_EACH_LANE(function, x) tf_each_pair(x, x, [](real tf_x, real) { return (real)function(tf_x); })
#define TF_EACH_PAIR(function, x, y) tf_each_pair(x, y, [](real tf_x, real tf_y) { return (real)function(tf_x, tf_y); })
/* Lets a function of vreal take a real. */
#define TF_FOR_REAL_TOO(function) \
    TF_FUNCTION real function(real x) \
    { \
        return function(tf_splat(x))[0]; \
    }
#define TF_FOR_REALS_TOO(function) \
    TF_FUNCTION real function(real x, real y) \
    { \
        return function(tf_splat(x), tf_splat(y))[0]; \
    } \
    TF_FUNCTION vreal function(vreal x, real y) \
    { \
        return function(x, tf_splat(y)); \
    } \
    TF_FUNCTION vreal function(real x, vreal y) \
    { \
        return function(tf_splat(x), y); \
    }

TF_FUNCTION vreal tf_sqrt(vreal x)
{
#if defined(__AVX2__)
    __asm__(TF_PICK_WORD("vsqrtps", "vsqrtpd") " %0, %0" : "+v"(x));
    return x;
#elif defined(__x86_64__)
    __asm__(TF_PICK_WORD("sqrtps", "sqrtpd") " %0, %0" : "+x"(x));
    return x;
#elif defined(__aarch64__)
    __asm__(TF_PICK_WORD("fsqrt %0.4s, %0.4s", "fsqrt %0.2d, %0.2d") : "+w"(x));
    return x;
#else
    return TF_EACH_LANE(TF_PICK_WORD(__builtin_sqrtf, __builtin_sqrt), x);
#endif
}

/* Adding this leaves an integer in the low bits of the significand. */
#define TF_ROUNDER ((real)TF_PICK(0x1.8p23, 0x1.8p52))

/* The nearest integer, for |x| < 2^22. */
TF_FUNCTION vreal tf_round(vreal x)
{
    return (x + TF_ROUNDER) - TF_ROUNDER;
}

/* 2^n, for an integer n in the range of normal exponents. */
TF_FUNCTION vreal tf_power_of_two(vreal n)
{
    return (vreal)((vmask)(n + (TF_ROUNDER + TF_PICK(127, 1023))) << TF_PICK(23, 52));
}

TF_FOR_REAL_TOO(tf_abs)
TF_FOR_REAL_TOO(tf_sqrt)

#endif
