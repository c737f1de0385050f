/* Structs shared by the reduction kernels and their callers. No include guard: the host reads it once per precision.
 *
 * A pixel that is NaN or infinite is blank. Errors are standard deviations. A box's errors and flags are laid out as
 * its values are. A buffer that a job says is absent is never touched. */

enum {
    PIXEL_SPAN = 4096, /* of a row or a flat array, for one group */
    WIDEST_STACK_BLOCK = 64,
    STACK_SPAN = 1024,
    WARP_BLOCK = 32, /* output pixels along each side */
    WARP_TERMS = 16, /* of a bicubic */
    FILTER_ROWS = 4,
    SKY_ROWS = 32,
    SKY_RESULTS = 3, /* for each box: its level, its noise and its share of good pixels */
    SKY_TERMS = 4,   /* for each node of a spline: its value, and its second derivatives in x, in y and in both */
    WORD_PIXELS = 32,
    SEGMENT_PIXELS = 256, /* runs are cut at multiples of this */
    ITEMS_A_GROUP = 256
};

enum { PLANE_MASK, PLANE_DEVIATION, PLANE_VARIANCE, PLANE_WEIGHT };

/* The last three clip, and take the mean of the rest. */
enum { STACK_MEAN, STACK_MEDIAN, STACK_BY_MAD, STACK_LIKE_ASTROPY, STACK_LIKE_GNUASTRO };

typedef struct {
    tf_index values, errors; /* where they begin */
    real scale, offset, weight, unused;
} stack_frame;
TF_LAYOUT(stack_frame, 2, 4, 0);

typedef struct {
    tf_index first, end; /* of its pixels */
    real below, above;   /* the bounds, in standard deviations */
    real tolerance;      /* of the standard deviation's change, or 0 for a fixed number of rounds */
    real least_deviation;
    real sky, signal_share; /* the deviation is also at least this share of the median's height over the sky */
    int frames, pairs, method, rounds;
    int is_plain; /* the frames have equal weights, and no errors */
    int has_errors, weighs_by_errors, wants_spread;
} stack_job;
TF_LAYOUT(stack_job, 2, 6, 8);

/* How the corners of a block's output pixels are given: as two bicubics, one by one, or not at all. */
enum { CORNERS_FITTED, CORNERS_LISTED, CORNERS_OUTSIDE };
/* What a pixel holds: the flux that fell on it, that scaled up to all of its area, or the mean. */
enum { WARP_FLUX, WARP_WHOLE_FLUX, WARP_BRIGHTNESS };

/* The corners count from input pixel (x, y), so that float32 holds them to a millionth of a pixel. */
typedef struct {
    tf_index x, y, first_number, kind;
} warp_block;
TF_LAYOUT(warp_block, 4, 0, 0);

typedef struct {
    box_layout from, to;
    index3 from_size, size;
    real least_coverage;
    real widest; /* a pixel that spans more lies across the seam of an all-sky map */
    int quantity, has_errors, sums_errors, has_flags, wants_coverage, unused;
} warp_job;
TF_LAYOUT(warp_job, 12, 2, 6);

enum { FILTER_MEDIAN, FILTER_MINIMUM, FILTER_MAXIMUM };

typedef struct {
    box_layout from, to, own; /* the last is of the pixels whose blanks are kept */
    index3 from_size, size;
    index3 start, window; /* the first output's window begins at `start`, which may be negative */
    int statistic, keeps_blanks, has_errors, has_flags;
} filter_job;
TF_LAYOUT(filter_job, 21, 0, 4);

/* Box i of n begins at pixel i * length / n. */
typedef struct {
    box_layout from;
    tf_index width, height, columns, rows; /* of the plane, and of its mesh */
    tf_index top;                          /* the row of the plane that `from` begins with */
    tf_index first_box, room;              /* the scratch for each box */
} mesh_job;
TF_LAYOUT(mesh_job, 10, 0, 0);

typedef struct {
    box_layout from, to;
    tf_index width, height, columns, rows, top, count; /* as above, and `count` rows are made */
    int wants_sky, wants_noise, subtracts, unused;
} sky_job;
TF_LAYOUT(sky_job, 12, 0, 4);

typedef struct {
    box_layout from;
    index3 size;
    real sky, noise; /* where there is no map */
    int has_sky, has_noise, has_errors, unused;
} weigh_pixels_job;
TF_LAYOUT(weigh_pixels_job, 6, 2, 4);

/* A box whose rows are whole words of bits, and the rows of it that are measured. */
typedef struct {
    index3 size, start, own;
} segments_job;
TF_LAYOUT(segments_job, 9, 0, 0);

enum { RUN_START, RUN_LENGTH, RUN_BLANKS, RUN_FLAGS, RUN_INTEGERS };
enum { RUN_FLUX, RUN_VARIANCE, RUN_WEIGHT, RUN_MOMENT, RUN_PEAK, RUN_REALS };

/* A box of the image that lies at `start` in a larger, dense one. */
typedef struct {
    box_layout box;
    index3 box_size, start, size;
} inset_job;
TF_LAYOUT(inset_job, 12, 0, 0);
