/* Structs shared by the array kernels and their callers. No include guard: the host reads it once per precision. */

/* A run of consecutive elements. */
typedef struct {
    tf_index first, count;
} index_span;
TF_LAYOUT(index_span, 2, 0, 0);

typedef struct {
    real least, greatest;
    real mean_square; /* of the elements divided by the greatest magnitude; NaN if any element is not finite */
} value_extent;
TF_LAYOUT(value_extent, 0, 3, 0);
