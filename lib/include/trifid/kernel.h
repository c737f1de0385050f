/* Users' own kernels and one-line formulas, compiled at run time for any device and kept in a cache on disk. */
#ifndef TRIFID_KERNEL_H
#define TRIFID_KERNEL_H

#include <trifid/operations.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trifid_kernel_options {
    size_t size;
    const char *name; /* which kernel, if the source has several */
    const char *file; /* what messages and debuggers call the source; by default its path, or "kernel" */
    trifid_type real; /* what `real` is: float32, the default, or float64 */
} trifid_kernel_options;

TRIFID_API void trifid_kernel_options_init(trifid_kernel_options *options, size_t size);

typedef struct trifid_kernel trifid_kernel;

/* From up to 1 MiB of source in the dialect. A NULL device means the CPU. A kernel is code that runs in your process:
 * give it only source that you trust. */
TRIFID_API trifid_status trifid_kernel_create(trifid_device *device, const char *source,
                                              const trifid_kernel_options *options, trifid_kernel **kernel,
                                              trifid_error *error);
/* The same, from a file. */
TRIFID_API trifid_status trifid_kernel_load(trifid_device *device, const char *path,
                                            const trifid_kernel_options *options, trifid_kernel **kernel,
                                            trifid_error *error);
TRIFID_API void trifid_kernel_destroy(trifid_kernel *kernel);

typedef struct trifid_parameter {
    const char *name;
    trifid_type type;
    int is_array, is_written;
} trifid_parameter;

/* NULL when index is past the end. */
TRIFID_API const trifid_parameter *trifid_kernel_parameter(const trifid_kernel *kernel, size_t index);

/* Runs a grid of groups with 1 to 3 axes, of which groups[0] is TF_GROUP(0)'s. `threads` is how many threads a GPU
 * gives each group, to share its TF_ITEMS loops. An array that the kernel writes must be whole, not a slice. With a
 * `report`, which may be NULL, the call waits for the kernel. */
TRIFID_API trifid_status trifid_kernel_launch(const trifid_kernel *kernel, int rank, const int64_t *groups, int threads,
                                              const trifid_argument *arguments, size_t argument_count,
                                              trifid_report **report, trifid_error *error);

/* An expression such as "a*x + exp(y)", which runs as one kernel over arrays and numbers. */
typedef struct trifid_formula trifid_formula;

typedef struct trifid_formula_options {
    size_t size;
    const char *derivative; /* a variable's name, for the derivative with respect to that in place of the value */
    /* Of the work and the result; by default float32 if that holds every array's type, and else float64. */
    trifid_type real;
} trifid_formula_options;

TRIFID_API void trifid_formula_options_init(trifid_formula_options *options, size_t size);
TRIFID_API trifid_status trifid_formula_create(const char *expression, const trifid_formula_options *options,
                                               trifid_formula **formula, trifid_error *error);
TRIFID_API void trifid_formula_destroy(trifid_formula *formula);
/* In the order of their first use, which is that of arguments with no name. NULL when index is past the end. */
TRIFID_API const char *trifid_formula_variable(const trifid_formula *formula, size_t index);

/* Shapes broadcast. It is compiled at its first use on each device, which it then keeps open. */
TRIFID_API trifid_status trifid_formula_evaluate(trifid_formula *formula, const trifid_argument *arguments,
                                                 size_t argument_count, trifid_array *into, trifid_array **result,
                                                 trifid_error *error);

#ifdef __cplusplus
}
#endif

#endif
