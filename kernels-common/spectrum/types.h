/* Constants and structs shared by the spectrum kernels and their callers. Wavenumbers and widths are in cm-1.
 * No include guard: the host reads it once per precision. doc/method.md defines the terms. */

enum {
    PART_LINES = 256,               /* line_state's groups take multiples of this, which is the largest block */
    NODES_PER_GROUP = 128,          /* tree_merge's share of its lowest level */
    LEVELS_PER_MERGE = 8,           /* which leaves it one node of its highest */
    TREE_ORDER = TF_PICK(10, 16),   /* moments kept by a tree node */
    PATCH_POINTS = 32,              /* grid points that walk the tree together */
    MATRIX_ORDER = TF_PICK(12, 16), /* complex moments kept by a cell */
    TILE_CELLS = 2048,              /* cells in a tile, and the length of every FFT */
    CELLS_PER_GROUP = 256,          /* matrix_spread's share of a tile */
    OUTER_POINTS = 8,               /* of the first step of an FFT, */
    INNER_POINTS = 16,              /* and of its other two */
    BLOCK_CELLS = 64,               /* whose moments lie together */
    STAGE_BINS = 32,                /* cells that a CPU fills together, */
    BINNED_CLASSES = 4,             /* and in how many classes */
    BOUNDED_ANCHORS = 5,            /* temperatures at which line_bounds bounds a width */
    SPLINE_ORDER = TF_PICK(8, 12),  /* samples that one grid point is interpolated from */
    WING_NODES = TF_PICK(32, 64),   /* Chebyshev nodes of a tile's wing correction */
    IMAGE_TERMS = 14,               /* that stand for all of its periodic images */
    STATE_PLANES = 4,               /* strength, offset, Lorentz width, Gaussian width; their slopes follow */
    MOST_PLANES = 4,                /* of one pass over the lines: the values, and their slopes along three variables */
    CHECKED_POINTS = PATCH_POINTS,  /* share one bound on their error */
    CHECKS_PER_GROUP = 32,          /* accumulate's share of those stretches */
    CHECK_STRANDS = 8,              /* threads that share one on a GPU */
    MOMENT_PLANES = 2 * MATRIX_ORDER, /* of a lattice's class: each moment's real part, then its imaginary part */
    LEAF_CELLS = 16,                  /* cells in a leaf of a lattice's tree */
    GATHER_SLOTS = 64,                /* lattice_gather's cells in a group, times its strands to a cell */
    CELL_STRANDS = 32,                /* threads that share a cell's lines on a GPU */
    MIDDLE_ORDER = TF_PICK(7, 10),
    WEAK_ORDER = TF_PICK(4, 6), /* moments kept of weaker lines */
    MOST_LAYERS = 8,            /* of a page */
    BASIS_CELLS = 1024          /* a group's share of a plane, in the kernels of a prepared list */
};

/* Where matrix_transform's table has each row. A complex one has TILE_CELLS real parts, and then the imaginary ones. */
enum {
    FREQUENCIES = 0, /* in cycles a cell */
    SPLINE_FILTER = TILE_CELLS,
    HALF_TURNS = 2 * TILE_CELLS,
    OUTER_TWIDDLES = 4 * TILE_CELLS,
    MIDDLE_TWIDDLES = 6 * TILE_CELLS,
    TRANSFORM_TABLE = 8 * TILE_CELLS
};

/* What one gas does to a line that has a Hartmann-Tran profile, for each atmosphere at 296 K. Packed files keep them in
 * this order. The speed dependence of the width is over the width, and a slope is for each kelvin. */
enum {
    WIDTH_TERM,
    WIDTH_EXPONENT_TERM,
    SHIFT_TERM,
    SHIFT_SLOPE_TERM,
    SPEED_WIDTH_TERM,
    SPEED_WIDTH_EXPONENT_TERM,
    SPEED_SHIFT_TERM,
    SPEED_SHIFT_SLOPE_TERM,
    NARROWING_TERM,
    NARROWING_EXPONENT_TERM,
    CORRELATION_TERM,
    MIXING_TERM,
    MIXING_EXPONENT_TERM,
    COLLISION_TERMS
};

/* The columns of such lines: what is added to the position, a factor on the strength, and then the terms of the
 * broadener, of the gas itself, and of each partner. */
enum { MOVE_COLUMN, FACTOR_COLUMN, FIRST_GAS_COLUMN };
enum { PROFILE_PARTS = 21, PROFILE_BLOCKS = 64 }; /* of a line's state; that a group of profile_state takes */

/* Past two thirds, the slowest molecules would have a negative width. */
#define MOST_SPEED_DEPENDENCE ((real)66 / 100)

enum { MOST_FOLLOWERS = 63 };

/* The one element of those columns that a plane has its slope along, or -1. */
typedef struct {
    tf_index line, column;
    tf_index followers; /* a bit for each gas whose own term moves with it */
} term_slope;
TF_LAYOUT(term_slope, 3, 0, 0);

typedef struct {
    real opening, tolerance;
    real mixing; /* 1, or 0 to leave it out */
} profile_rule;
TF_LAYOUT(profile_rule, 0, 3, 0);

/* Where line_state's table has each species's log_scale, its slope and its sigma / nu, and each partner's pressure with
 * its slope. */
enum { SCALE_ROW = 0, SCALE_SLOPE_ROW = 256, DOPPLER_ROW = 512, PARTNER_ROW = 768 };

/* Out of equilibrium, the lines that absorb, those that amplify, and the emission of all are summed apart. */
enum { IN_EQUILIBRIUM, ABSORPTION, AMPLIFICATION, EMISSION };

typedef struct {
    real value, slope;
} sloped_real;
TF_LAYOUT(sloped_real, 0, 2, 0);

/* How the sorted lines are cut into blocks, the leaves of a binary tree stored as a heap with its root at 1. */
typedef struct {
    tf_index lines;      /* a whole number of blocks; the last is filled with lines of no strength */
    tf_index leaves;     /* the number of blocks, rounded up to a power of two */
    tf_index stride;     /* between the planes of the line state */
    tf_index block_bits; /* zero for a lattice, whose leaves have no lines to be opened into */
    tf_index planes;     /* the values, and then each slope. Each has its own tree. */
} line_layout;
TF_LAYOUT(line_layout, 5, 0, 0);

/* There is one for each plane, with that plane's slopes. */
typedef struct {
    tf_index table_start, departures_start; /* of its rows */
    tf_index more_stride;                   /* between a list's further columns */
    tf_index partners, levels, process;
    tf_index first_species, species;                         /* a span of numbers that holds the list's */
    sloped_real boltzmann;                                   /* c2 / T, of the rotational temperature */
    sloped_real source_boltzmann;                            /* c2 / T, of the black body that emission is counted in */
    sloped_real log_temperature;                             /* log2(296 K / T) */
    sloped_real air_pressure, self_pressure, shift_pressure; /* atm; the last is all but the partners' */
    sloped_real speed; /* the molecules', over what the table has, and so with a value of 1 */
    sloped_real drift; /* added to every centre */
} gas_state;
TF_LAYOUT(gas_state, 8, 16, 0);

/* What the planner needs to know about a block of lines. */
typedef struct {
    real strength;     /* the greatest */
    real log_strength; /* log2 of the greatest before stimulated emission, which cannot overflow */
    real lorentz_min, lorentz_max;
    real offset_min, offset_max;
} block_summary;
TF_LAYOUT(block_summary, 0, 6, 0);

/* The far wing of a set of lines is sum_n moment[n - 1] (radius / x)^(n + 1) / (pi radius), x from the centre. Line
 * mixing adds dispersion / (pi x). */
typedef struct {
    real centre, radius;
    real spread; /* the farthest that a line's own centre is from it */
    real dispersion;
    real moment[TREE_ORDER];
} tree_node;
TF_LAYOUT(tree_node, 0, 4 + TREE_ORDER, 0);

typedef struct {
    real opening;    /* a node stands for its lines beyond this many radii */
    real cell_width; /* over which a value is averaged; zero for a point sample */
    real cut;        /* a profile is zero farther than this from its centre */
    real cut_low;    /* what that lacks of the true distance */
    real tolerance;
    real pedestal; /* that is taken off a profile within the cut, over its Lorentz width */
} sum_rule;
TF_LAYOUT(sum_rule, 0, 6, 0);

/* A source's share of a spectrum. Its planes are followed, under a cut, by one of bounds on the error that that adds,
 * and then by a bound for each tile. */
typedef struct {
    tf_index stride, doubts, floors; /* the last two are where those begin; there are no doubts if that is zero */
} share_layout;
TF_LAYOUT(share_layout, 3, 0, 0);

/* CHECKED_POINTS of a spectrum from `first` on, and the tiles that they lie in. */
typedef struct {
    tf_index first;
    int first_tile, end_tile;
} checked_points;
TF_LAYOUT(checked_points, 1, 0, 2);

/* A plane of a sum gets a multiple of one plane of a share, and another of its values. */
typedef struct {
    tf_index to, from;
    tf_index keeps; /* what it had */
} plane_route;
TF_LAYOUT(plane_route, 3, 0, 0);

/* What a sum's buffer begins with, for each CHECKED_POINTS. The error is over the tolerance that it may take. */
enum { LEAST_RECORD, GREATEST_RECORD, ERROR_RECORD, RECORD_REALS };

/* The sizes of the errors of a tile that follow its samples' peak and their RMS. */
typedef struct {
    real of_peak, of_rms;
} floor_rule;
TF_LAYOUT(floor_rule, 0, 2, 0);

/* A stretch of the spectrum computed by one inverse FFT. Cell k is centred on origin + k * cell. */
typedef struct {
    tf_index first_line, end_line;
    tf_index first_near, end_near; /* those and the other lines that a cut leaves on any of its points */
    int first_class, class_count;
    real origin;
    real cell;                   /* has at most eight significant bits, so its multiples are exact */
    real offset_min, offset_max; /* of the lines' centres from their sorted positions */
    real middle, half_width;     /* of the grid points served, measured from the origin */
} matrix_tile;
TF_LAYOUT(matrix_tile, 4, 6, 2);

/* The lines of a tile whose widths lie in [from, to), and the shape they are expanded about. */
typedef struct {
    tf_index tile;
    real lorentz_from, lorentz_to, gauss_from, gauss_to;
    real lorentz, variance;
} width_class;
TF_LAYOUT(width_class, 1, 6, 0);

/* One term of the sum over a tile's periodic images. */
typedef struct {
    real periods, weight;
} image_term;
TF_LAYOUT(image_term, 0, 2, 0);

/* Cell k is centred on origin + k * cell. Its moments have their lengths in cells. */
typedef struct {
    tf_index cells; /* a multiple of BLOCK_CELLS */
    tf_index classes;
    real origin, cell;
} cell_lattice;
TF_LAYOUT(cell_lattice, 2, 2, 0);

/* The lines of a lattice whose widths lie in [from, to), and the shape they are expanded about. A Lorentz width is in
 * cells, and `doppler` is (sigma / nu)^2. */
typedef struct {
    real lorentz_from, lorentz_to, doppler_from, doppler_to;
    real lorentz, doppler;
    real shift_from, shift_to; /* likewise, in cells from the lattice's common shift */
    real offset;               /* the whole number of cells that its lines are moved by */
} cell_class;
TF_LAYOUT(cell_class, 0, 9, 0);

/* A value is base + step * code. */
typedef struct {
    real base, step;
} code_scale;
TF_LAYOUT(code_scale, 0, 2, 0);

/* What turns a page's codes into lines on a lattice. Widths and shifts are in cells for each atmosphere. */
typedef struct {
    tf_index first_word, number; /* in the buffers of words, and among the pages */
    tf_index first_cell, last_cell;
    tf_index cells_from, cells_to; /* bounds on these two over the later and the earlier pages, and so ascending */
    tf_index unit, edge, per_cell; /* in fixed point: one position code, the start of first_cell, and a cell */
    int count, layers, end_code, species;
    real cells_per_code;
    real per_energy;
    code_scale log_strength, energy, air_hwhm, self_hwhm, air_exponent, self_exponent, shift;
} page_state;
TF_LAYOUT(page_state, 9, 16, 4);

typedef struct {
    tf_index first_cell, end_cell; /* that the pages reach */
    tf_index partner_stride;       /* between the words of the further broadeners */
    tf_index planes;
    int group_cells, pages;
    real per_cm1, shift_cells; /* 1 and the shift below, in cells */
    real shift;                /* lines go to cells as if this were every line's pressure shift */
    /* The error, over the allowed one, of keeping one moment, WEAK_ORDER of them or MIDDLE_ORDER. */
    real faint_price, weak_price, middle_price;
} gather_rule;
TF_LAYOUT(gather_rule, 4, 6, 2);

/* The least and the greatest of some lines' widths at each anchor, of their exponents, and of one more column. */
typedef struct {
    real least[BOUNDED_ANCHORS + 2], greatest[BOUNDED_ANCHORS + 2];
} column_bounds;
TF_LAYOUT(column_bounds, 0, 2 * (BOUNDED_ANCHORS + 2), 0);

/* One plane of a prepared list's table, and what it is multiplied by. */
typedef struct {
    tf_index plane;
    real weight[MOST_PLANES];
} basis_term;
TF_LAYOUT(basis_term, 1, MOST_PLANES, 0);

/* How a cell's moments are scaled in that table. */
typedef struct {
    real cold, hot; /* the weights of the changes in its log strength, from the middle temperature to each end */
    real pressure;  /* over the middle one */
} basis_point;
TF_LAYOUT(basis_point, 0, 3, 0);

/* The slopes of what that table leaves out: the trend's weights, the log of a common factor, the lines' drift, and the
 * widths that the moments are taken about. */
typedef struct {
    real cold, hot, growth, drift, lorentz, doppler;
} basis_slope;
TF_LAYOUT(basis_slope, 0, 6, 0);
