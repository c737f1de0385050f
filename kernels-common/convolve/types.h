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
    DIVIDE_SPAN = 4096,
    SAMPLE_LENGTH = 32,
    SAMPLES_A_GROUP = 32,
    REWEIGH_SPAN = 512,
    REWEIGH_ROWS = 32,
    STAMP_PARTS = 5,
    STAMP_MARGIN = 16, /* the widest vector */
    FOURIER_CELLS = 8192,
    PROBES_AT_ONCE = 8,
    SKY_SAMPLES = 32,
    STAR_REALS = 3,
    LINE_ELEMENTS = 64 / sizeof(real), /* in a cache line */
    SMALL_TAPS = 5,                    /* along x and y; more rows than this can evict each other from one cache set */
    SHARED_TAPS = TF_PICK(25, 15),     /* the same for convolve_shared, whose block then fits 32 KB of group memory */
    SHARED_WIDTH = 64,
    SHARED_HEIGHT = TF_PICK(64, 32),
    FUSED_ROW = 4096 / sizeof(real) + FLAG_BITS /* in fused_spatial's scratch; a constant folds into each address */
};

/* How a box stands in the fused kernels. The rest are added for what is left to the host, where it can be cancelled:
 * reweighing, summing the gaps, or summing all. */
enum { BOX_WAITING, BOX_DONE, BOX_MENDED, BOX_WITH_BLANKS = 4, BOX_WITH_GAPS = 8, BOX_UNSUMMED = 16 };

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
    tf_index gives_ones; /* for the pixels that are not blank, and zeros for the rest */
    real outside;        /* what lies where `beyond` is negative */
    real stand_in;       /* what replaces a blank */
    int has_mask, infinity_is_blank;
} extend_job;
TF_LAYOUT(extend_job, 22, 2, 2);

typedef struct {
    index3 size, taps;
    box_layout from, to;
    tf_index first_tap;
    tf_index maps;    /* from the flags to the maps of zeros; 0 if there are none */
    int partial_taps; /* the most that are summed with no compensation */
    int only_gaps;    /* skip the blocks whose output has no NaN */
} direct_job;
TF_LAYOUT(direct_job, 14, 0, 2);

typedef struct {
    index3 size, taps;
    box_layout padded, to;
    tf_index centre;  /* from a window's first element to its output's own pixel */
    real doubt;       /* a weight under this, times its number of runs, has lost too many digits */
    real lone_doubt;  /* and this much more for the square of its number of lone blanks */
    real kernel_sum;  /* what a weighted mean is multiplied by */
    real most_lone;   /* blanks whose taps are simply added up, in a row of a patch */
    int spreads;      /* a blank in a window makes its output blank */
    int keeps_blanks; /* a blank's own output is blank */
} reweigh_job;
TF_LAYOUT(reweigh_job, 13, 4, 2);

typedef struct {
    index3 size;
    box_layout source;
    real least;      /* a weight under this has lost too many digits */
    real blank_test; /* a pixel times this is NaN if it is blank: 0, or 1 if infinity is data */
    int has_mask, keeps_blanks;
} weigh_job;
TF_LAYOUT(weigh_job, 6, 2, 2);

typedef struct {
    extend_job image; /* of the whole channel */
    box_layout out;
    index3 groups;
    tf_index first_group;
    tf_index tap_row; /* taps_x again: a compiler that knew it would carry taps between rows in spilled registers */
    real kernel_sum;
    real blank_test; /* a pixel times this is NaN if it is blank: 0, or 1 if infinity is data */
    int taps_x, taps_y, block_width, block_height;
    int interpolates, spreads, keeps_blanks;
    int streams; /* the output is too large to be worth caching */
} small_job;
TF_LAYOUT(small_job, 22 + 8, 2 + 2, 2 + 8);

/* Tiles overlap, and go in pairs: the real and the imaginary part of one transform. */
typedef struct {
    index3 size, padded_size;
    index3 step, tiles; /* the outputs that a tile gives, and how many tiles cover the box */
    box_layout padded, to;
    tf_index centre, maps;
    int x_bits, y_bits, z_bits; /* a tile's sides are powers of two */
    int cells;                  /* in a tile */
    int keeps_blanks, probes;
} fourier_job;
TF_LAYOUT(fourier_job, 20, 0, 6);

/* A transformed sum is trusted if its window's sum of |tap| |pixel| reaches `least`, plus these multiples of the
 * greatest magnitudes in its pair of tiles, in their spectrum, and in their sums. */
typedef struct {
    real least, by_peak, by_tone, by_sums;
} trust_rule;
TF_LAYOUT(trust_rule, 0, 4, 0);

/* Pixels over `contrast` times the sky are lifted out of a pair of tiles, unless there are more than `most`. Where the
 * sums cancel, every window has to be probed, and a lower contrast keeps the probes few. */
typedef struct {
    index3 taps;
    tf_index list, most; /* the list is in the scratch */
    real contrast, probed_contrast;
    real brightest;   /* the sums of a brighter pixel could overflow */
    real taps_cancel; /* 1 or 0 */
} star_rule;
TF_LAYOUT(star_rule, 5, 4, 0);

/* A channel whose boxes each pass through every stage in one group's own scratch memory. The stages' jobs are for the
 * first box, in the first group's scratch. */
typedef struct {
    index3 lengths, box, boxes; /* of the channel and of a box, and how many of those cover it */
    box_layout out;
    tf_index scratch; /* from one group's to the next's */
    extend_job extend;
    direct_job passes[3];
    reweigh_job reweigh;
    fourier_job fourier;
    tf_index work, lines; /* where the transforms' tile and its transposed rows lie in the scratch */
    tf_index most_gaps;   /* a box with more than this is left waiting */
    tf_index most_mended; /* one with more gaps is not mended here */
    tf_index most_runs;   /* one with more runs of blanks is not reweighed here, since that could not be cancelled */
    trust_rule trust;
    star_rule stars;
    int pass_count, reweighs;
    int streams;      /* the output is too large to be worth caching */
    int narrow;       /* the source and the output are float32, whatever the precision */
    int transforms_x; /* the kernel spans x */
    int twiddle_bits; /* the table of them goes once round a circle in 2^this steps */
} fused_job;
TF_LAYOUT(fused_job, 17 + 22 + 3 * 14 + 13 + 20 + 6, 2 + 4 + 4 + 4, 6 + 2 + 3 * 2 + 2 + 6);
