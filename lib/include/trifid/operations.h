/* Work on arrays that stay on their device. It is all built in, and needs no compiler.
 *
 * A negative axis counts from the end. The arrays of one call must be on one opening of a device; the host's memory
 * and "cpu" are the same. A GPU may still be working when a call returns, and a download waits for it.
 *
 * Where a call takes `into` and `result`, it writes to `into` and sets *result, unless that is NULL, to another handle
 * to it. With a NULL `into` it makes a new array. `into` must have the result's type and shape, and may be an input. */
#ifndef TRIFID_OPERATIONS_H
#define TRIFID_OPERATIONS_H

#include <trifid/array.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An array or a number. Make it with one of the three functions below. `name` may be NULL, to match by position. */
typedef struct trifid_argument {
    const char *name;
    int kind;
    const trifid_array *array;
    int64_t integer;
    double real, reserved;
} trifid_argument;

TRIFID_API trifid_argument trifid_array_argument(const char *name, const trifid_array *array);
TRIFID_API trifid_argument trifid_integer_argument(const char *name, int64_t value);
TRIFID_API trifid_argument trifid_real_argument(const char *name, double value);

/* Views. Each shares the array's elements, which live until the last handle to them is destroyed. */

/* As Python's start:stop:step, which must not be empty. INT64_MAX and INT64_MIN lie beyond the two ends. */
TRIFID_API trifid_status trifid_array_slice(const trifid_array *array, int axis, int64_t start, int64_t stop,
                                            int64_t step, trifid_array **view, trifid_error *error);
/* Axis k of the view is axis order[k] of the array. NULL reverses the axes. */
TRIFID_API trifid_status trifid_array_transpose(const trifid_array *array, const int *order, trifid_array **view,
                                                trifid_error *error);
/* An error if only a copy could have that shape. */
TRIFID_API trifid_status trifid_array_reshape(const trifid_array *array, int rank, const int64_t *shape,
                                              trifid_array **view, trifid_error *error);
/* The real parts of a complex array or, if `imaginary` is not 0, the imaginary parts. */
TRIFID_API trifid_status trifid_array_part(const trifid_array *array, int imaginary, trifid_array **view,
                                           trifid_error *error);

/* A copy in C's order. TRIFID_TYPE_AUTO keeps the type. An integer type takes a value's whole part, or the nearest
 * that it holds, or 0 for NaN. Complex values convert only to complex. */
TRIFID_API trifid_status trifid_array_convert(const trifid_array *array, trifid_type type, trifid_array **result,
                                              trifid_error *error);
/* Sets every element, with broadcasting and the same conversions. */
TRIFID_API trifid_status trifid_array_assign(trifid_array *array, trifid_argument from, trifid_error *error);
/* A copy on another device; NULL means the host's memory. */
TRIFID_API trifid_status trifid_array_to_device(const trifid_array *array, trifid_device *device, trifid_array **result,
                                                trifid_error *error);

typedef enum trifid_operation {
    TRIFID_OPERATION_ADD = 0,
    TRIFID_OPERATION_SUBTRACT = 1,
    TRIFID_OPERATION_MULTIPLY = 2,
    TRIFID_OPERATION_DIVIDE = 3,
    TRIFID_OPERATION_MINIMUM = 4, /* this and the next give NaN if either is */
    TRIFID_OPERATION_MAXIMUM = 5
} trifid_operation;

/* Shapes broadcast and types are promoted as in NumPy 2. So integers wrap around, and their quotient is float64. */
TRIFID_API trifid_status trifid_array_combine(trifid_operation operation, trifid_argument a, trifid_argument b,
                                              trifid_array *into, trifid_array **result, trifid_error *error);

typedef enum trifid_statistic {
    TRIFID_STATISTIC_SUM = 0,
    TRIFID_STATISTIC_MEAN = 1,
    TRIFID_STATISTIC_MIN = 2,
    TRIFID_STATISTIC_MAX = 3,
    TRIFID_STATISTIC_STD = 4
} trifid_statistic;

typedef struct trifid_reduce_options {
    size_t size;
    const int *axes; /* none means all of them */
    int axis_count;
    int keep_axes; /* with a length of 1, so that the result broadcasts with the array */
    int skip_nan;  /* otherwise one NaN makes its result NaN */
    int ddof;      /* a standard deviation divides by the count less this */
} trifid_reduce_options;

TRIFID_API void trifid_reduce_options_init(trifid_reduce_options *options, size_t size);

/* With no axis left, the result has the shape {1}. Integers have exact 64-bit sums, and a float64 mean and deviation.
 * With every element skipped, a sum is 0 and the rest are NaN. A device gives the same bits on every run. */
TRIFID_API trifid_status trifid_array_reduce(const trifid_array *array, trifid_statistic statistic,
                                             const trifid_reduce_options *options, trifid_array **result,
                                             trifid_error *error);

/* With NumPy's layout and scaling: an inverse divides by the number of elements. */
typedef enum trifid_fft_kind {
    TRIFID_FFT_FORWARD = 0,     /* fftn */
    TRIFID_FFT_INVERSE = 1,     /* ifftn */
    TRIFID_FFT_REAL = 2,        /* rfftn: a last axis of n becomes n / 2 + 1 */
    TRIFID_FFT_REAL_INVERSE = 3 /* irfftn */
} trifid_fft_kind;

/* Over the last `axis_count` axes, of any lengths. `length` is that of the last axis after TRIFID_FFT_REAL_INVERSE,
 * where 0 means the even one; otherwise give 0. */
TRIFID_API trifid_status trifid_array_fft(const trifid_array *array, trifid_fft_kind kind, int axis_count,
                                          int64_t length, trifid_array **result, trifid_error *error);

/* On axis k, each element stands inner[k] times in a row, as by NumPy's repeat, and the whole of that outer[k] times,
 * as by its tile. NULL means 1 for every axis. */
TRIFID_API trifid_status trifid_array_repeat(const trifid_array *array, const int64_t *inner, const int64_t *outer,
                                             trifid_array **result, trifid_error *error);
/* The adjoint: given a gradient with the repeated shape, each element gathers the sum of its copies. */
TRIFID_API trifid_status trifid_array_repeat_gradient(const trifid_array *gradient, const int64_t *inner,
                                                      const int64_t *outer, trifid_array **result, trifid_error *error);

#ifdef __cplusplus
}
#endif

#endif
