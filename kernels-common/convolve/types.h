/* Structs shared by the convolution kernels and their callers. No include guard: the host reads it once per precision.
 *
 * The image is cut into boxes. A box with the margin that its windows reach is "padded"; output (x, y, z) is the sum of
 * tap (i, j, k) times padded (x + i, y + j, z + k). Bit n of the "flags" says that padded element n was blank. */

enum {
    FLAG_BITS = 32, /* padded rows are whole words of flags */
    EXTEND_SPAN = 4096,
    EXTEND_ROWS = 4,
    DIRECT_SPAN = 512,
    DIRECT_ROWS = 10, /* with five taps and a pixel, these sums fill AVX2's sixteen registers */
    DIRECT_STRIPS = 2,
    TAP_ROWS = 5,
    REWEIGH_SPAN = 512,
    REWEIGH_ROWS = 16,
    STAMP_MARGIN = 16, /* the widest vector */
    FOURIER_CELLS = 8192
};

/* How the positions of a padded box along one axis lead to the source. */
typedef struct {
    tf_index start;          /* the box's first position in its channel, which may be negative */
    tf_index origin, length; /* of the channel */
    tf_index beyond;         /* in the table of that name, position -n is n before here, and length + n is n after */
} axis_map;
TF_LAYOUT(axis_map, 4, 0, 0);

typedef struct {
    axis_map x, y, z;
    index3 size;
    box_layout source, padded;
    real outside;  /* what lies where `beyond` is negative */
    real stand_in; /* what replaces a blank */
    int has_mask, infinity_is_blank;
} extend_job;
TF_LAYOUT(extend_job, 21, 2, 2);

typedef struct {
    index3 size, taps;
    box_layout from, to;
    tf_index first_tap;
    int partial_taps; /* the most that are summed with no compensation */
    int only_gaps;    /* skip the blocks whose output has no NaN */
} direct_job;
TF_LAYOUT(direct_job, 13, 0, 2);

typedef struct {
    index3 size, taps;
    box_layout padded, to;
    tf_index centre;  /* from a window's first element to its output's own pixel */
    real doubt;       /* a weight under this, times its number of runs, has lost too many digits */
    real kernel_sum;  /* what a weighted mean is multiplied by */
    int spreads;      /* a blank in a window makes its output blank */
    int keeps_blanks; /* a blank's own output is blank */
} reweigh_job;
TF_LAYOUT(reweigh_job, 13, 2, 2);

/* Tiles overlap, and go in pairs: the real and the imaginary part of one transform. */
typedef struct {
    index3 size, padded_size;
    index3 step, tiles; /* the outputs that a tile gives, and how many tiles cover the box */
    box_layout padded, to;
    tf_index centre;
    int x_bits, y_bits; /* a tile's sides are powers of two */
    int cells;          /* in a tile */
    int keeps_blanks;
} fourier_job;
TF_LAYOUT(fourier_job, 19, 0, 4);
