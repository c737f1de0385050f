/* Structs shared by the kernels that walk strided arrays, and their callers. No include guard, as in types.h. */

/* As trifid_type numbers them. */
enum {
    ELEMENT_FLOAT32 = 1,
    ELEMENT_FLOAT64,
    ELEMENT_INT8,
    ELEMENT_UINT8,
    ELEMENT_INT16,
    ELEMENT_UINT16,
    ELEMENT_INT32,
    ELEMENT_UINT32,
    ELEMENT_INT64,
    ELEMENT_UINT64
};

/* The first six as trifid_operation numbers them. */
enum { OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_MINIMUM, OP_MAXIMUM, OP_HYPOT, OP_NAN_WITH };

/* As trifid_statistic numbers them. */
enum { REDUCE_SUM, REDUCE_MEAN, REDUCE_MIN, REDUCE_MAX, REDUCE_STD };

/* Arrays of one shape, seen as rows. From `table` on, a buffer of integers holds the lengths of the `rank` axes that
 * count the rows, fastest first. Then it holds, for each array, its first element, its step along a row, its type, and
 * its stride on each of those axes. */
typedef struct {
    tf_index table, rank, rows, width;
} walk;
TF_LAYOUT(walk, 4, 0, 0);

/* A group takes `height` rows of `span` elements, with `workers` items to each row. */
typedef struct {
    walk over;
    tf_index span, spans;
    int height, workers;
    int operation;
    int streams; /* the output is too large for a CPU's caches */
} walk_job;
TF_LAYOUT(walk_job, 6, 0, 4);

/* A statistic of some of an output's elements. They add up to count * shift + sum + error. */
typedef struct {
    tf_index count;
    real shift, sum, error; /* for a minimum, `sum` is that; for a maximum, its negative */
    real deviation;         /* the root mean square about their own mean */
} reduction;
TF_LAYOUT(reduction, 1, 4, 0);

/* Each output's elements are cut into `chunks`. An item takes one chunk of `span` outputs. */
typedef struct {
    walk kept, reduced; /* of the input and the output; of the input */
    tf_index outputs, chunks, run, span;
    tf_index lost_freedom; /* NumPy's ddof */
    int workers;           /* chunks that take turns at the elements of one stretch */
    int items, statistic, skips_nan;
} reduce_job;
TF_LAYOUT(reduce_job, 13, 0, 4);

/* A function of u = ln(1 + z), as a polynomial on each of `pieces` equal stretches. */
typedef struct {
    real least_z, greatest_z, first_u, pieces_per_u;
    int pieces, power; /* the result is multiplied by (1 + z)^power */
    int times_u, unused;
} redshift_table;
TF_LAYOUT(redshift_table, 0, 4, 4);

enum { MERGE_RUN = 64, REDSHIFT_TERMS = 6 };
