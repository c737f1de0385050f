/* How a CPU sums the moments of cells. Each line is dropped into the bin of its cell and class, as four numbers. Each
 * lane of a vector then works through one bin, so no sum is ever taken across the lanes.
 *
 * A stage has STAGE_BINS bins for each class. Where cells are crowded it has fewer cells, with several bins to each. */
#ifndef TF_SPECTRUM_BINS_H
#define TF_SPECTRUM_BINS_H

#include "spectrum/matrix_spread.h"

enum {
    BINNED_VECTORS = 16, /* of lines, that are dropped in together, */
    STREAMS = 4,         /* from this many places among them */
    BINNED_LINES = BINNED_VECTORS * TF_LANES,
    SPARE_BINS = 4, /* the first takes the lines that belong to none, and the rest keep the rows whole cache lines */
    MOST_BINS = (int)BINNED_CLASSES * STAGE_BINS + SPARE_BINS,
    LEAST_ROWS = 16,
    BIN_ROOM = 3 * LEAST_ROWS / 2 * (int)MOST_PLANES * MOST_BINS,
    LINE_PARTS = 4
};

typedef struct {
    real part[LINE_PARTS];
} binned_line;

/* Where a stage's sums are added: a set of `cells` cells for each class, and `sets` of those for each plane. */
typedef struct {
    tf_index cells, sets, first_set;
} moment_sets;

typedef struct {
    alignas(64) binned_line lines[BIN_ROOM]; /* [row][plane][bin] */
    alignas(64) binned_line coming[(int)MOST_PLANES * BINNED_LINES];
    vint coming_bins[BINNED_VECTORS];
    int next[MOST_BINS]; /* the start of the row that each bin's next line goes in */
    int room;            /* every bin has at least this many rows left */
    width_class widths[BINNED_CLASSES];
    int classes, planes, plane_bins, copies; /* the last are the bins of a cell */
    moment_sets sets;
    tf_index first_cell;
} line_bins;

TF_FUNCTION void open_bins(line_bins *bins, int planes, moment_sets sets, TF_IN(width_class) classes, tf_index count)
{
    bins->classes = (int)TF_MIN(count, (tf_index)BINNED_CLASSES), bins->planes = planes, bins->sets = sets;
    bins->plane_bins = bins->classes * STAGE_BINS + SPARE_BINS;
    for (int k = 0; k < bins->classes; k++) bins->widths[k] = classes[k];
    for (int bin = 0; bin < MOST_BINS; bin++) bins->next[bin] = 0;
    bins->room = 0;
}

/* Gives a cell as many bins as keep a stage within the cache, and returns the cells of a stage. */
TF_FUNCTION int size_stage(line_bins *bins, tf_index lines, tf_index cells)
{
    enum { MOST_COPIES = TF_MIN(TF_LANES, 8), DEEPEST_BINS = 64 };
    bins->copies = 1;
    while (bins->copies < MOST_COPIES && lines * bins->planes > DEEPEST_BINS * cells * bins->copies) bins->copies *= 2;
    return STAGE_BINS / bins->copies;
}

/* Finds the bins of vector k of the coming lines, and their classes' widths. Cells count from the stage's first, and a
 * class's Gaussian bounds are multiplied by `gauss_unit`. */
TF_FUNCTION void choose_bins(line_bins *bins, int k, vreal cell, vreal gamma, vreal sigma, vreal gauss_unit,
                             vreal *lorentz, vreal *variance)
{
    const vreal spare = tf_splat((real)(bins->classes * STAGE_BINS));
    const vreal own = cell * (real)bins->copies + tf_to_real(tf_to_int(tf_lane()) & (bins->copies - 1));
    vreal bin = spare;
    *lorentz = *variance = tf_splat(0);
    for (int n = 0; n < bins->classes; n++) {
        const width_class *widths = bins->widths + n;
        const vmask belongs = is_in_class(*widths, gamma, sigma, gauss_unit);
        bin = belongs ? own + (real)(n * STAGE_BINS) : bin;
        *lorentz = belongs ? tf_splat(widths->lorentz) : *lorentz;
        *variance = belongs ? tf_splat(widths->variance) : *variance;
    }
    bins->coming_bins[k] = tf_to_int(((own >= 0) & (own < (real)STAGE_BINS)) ? bin : spare);
}

/* The four are what add_moments takes in plane 0, and what slopes_of takes in the others. */
TF_FUNCTION void set_coming(line_bins *bins, int k, int plane, vreal a, vreal b, vreal c, vreal d)
{
    real *to = bins->coming[plane * BINNED_LINES + k * TF_LANES].part;
    vreal early[2], late[2];
    TF_STORE_COMPLEX((real *)early, 0, a, c);
    TF_STORE_COMPLEX((real *)late, 0, b, d);
    TF_STORE_COMPLEX(to, 0, early[0], late[0]);
    TF_STORE_COMPLEX(to, TF_LANES, early[1], late[1]);
}

/* One line of each of a vector of bins, or zeros where they have run out. */
TF_FUNCTION void take_row(vreal *parts, const binned_line *row, vmask exists)
{
    vreal early[2], late[2];
    TF_LOAD_COMPLEX(row->part, 0, early[0], late[0]);
    TF_LOAD_COMPLEX(row->part, TF_LANES, early[1], late[1]);
    TF_LOAD_COMPLEX((real *)early, 0, parts[0], parts[2]);
    TF_LOAD_COMPLEX((real *)late, 0, parts[1], parts[3]);
    TF_UNROLL
    for (int n = 0; n < LINE_PARTS; n++) parts[n] = exists ? parts[n] : tf_splat(0);
}

/* Adds the sums of a vector of bins to their cells. */
TF_FUNCTION void add_to_cells(const line_bins *bins, const vreal *sums, int plane, int bin, TF_INOUT(real) moments)
{
    const tf_index at = MOMENT_AT(bins->sets.cells, plane * bins->sets.sets + bins->sets.first_set + bin / STAGE_BINS,
                                  0, bins->first_cell + bin % STAGE_BINS / bins->copies);
    if (bins->copies == 1) {
        TF_UNROLL
        for (int n = 0; n < MOMENT_PLANES; n++)
            TF_STORE(moments, at + n * BLOCK_CELLS, TF_LOAD(moments, at + n * BLOCK_CELLS) + sums[n]);
        return;
    }
    for (int n = 0; n < MOMENT_PLANES; n++) {
        vreal pair[2] = {sums[n], sums[n]}, even, odd;
        for (int copies = bins->copies; copies > 1; copies /= 2) {
            TF_LOAD_COMPLEX((real *)pair, 0, even, odd);
            pair[0] = even + odd;
        }
        for (int cell = 0; cell < TF_LANES / bins->copies; cell++)
            moments[at + n * BLOCK_CELLS + cell] += TF_LANE_OF(pair[0], cell);
    }
}

TF_FUNCTION void sum_values(const line_bins *bins, int bin, vreal ends, int end, TF_INOUT(real) moments)
{
    vreal sums[MOMENT_PLANES], kept[MOMENT_PLANES];
    clear_moments(sums, MATRIX_ORDER);
    for (int row = 0; row < end; row += bins->plane_bins) {
        vreal line[LINE_PARTS];
        take_row(line, bins->lines + row + bin, ends > (real)row);
        add_moments(sums, MATRIX_ORDER, line[0], line[1], line[2], line[3]);
    }
    TF_UNROLL
    for (int n = 0; n < MOMENT_PLANES; n++) kept[n] = sums[n]; /* which lets those stay in registers */
    add_to_cells(bins, kept, 0, bin, moments);
}

TF_FUNCTION void sum_with_slopes(const line_bins *bins, int bin, vreal ends, int end, TF_INOUT(real) moments)
{
    vreal sums[MOST_PLANES][MOMENT_PLANES];
    for (int plane = 0; plane < bins->planes; plane++) clear_moments(sums[plane], MATRIX_ORDER);
    for (int row = 0; row < end; row += bins->planes * bins->plane_bins) {
        vreal line[LINE_PARTS], own[MOMENT_PLANES];
        take_row(line, bins->lines + row + bin, ends > (real)row);
        find_moments(own, MATRIX_ORDER, line[0], line[1], line[2], line[3]);
        TF_UNROLL
        for (int n = 0; n < MOMENT_PLANES; n++) sums[0][n] += own[n];
        for (int plane = 1; plane < bins->planes; plane++) {
            take_row(line, bins->lines + row + plane * bins->plane_bins + bin, ends > (real)row);
            add_slopes(sums[plane], own, MATRIX_ORDER, slopes_of(line[0], line[1], line[2], line[3]), true);
        }
    }
    for (int plane = 0; plane < bins->planes; plane++) add_to_cells(bins, sums[plane], plane, bin, moments);
}

/* Adds all that the bins hold to the stage's cells. */
TF_COLD_FUNCTION void empty_bins(line_bins *bins, TF_INOUT(real) moments)
{
    for (int bin = 0; bin < bins->classes * STAGE_BINS; bin += TF_LANES) {
        const vreal ends = tf_to_real(TF_LOAD_INT(bins->next, bin));
        const int end = (int)tf_lanes_max(ends);
        if (end == 0) continue;
        if (bins->planes == 1)
            sum_values(bins, bin, ends, end, moments);
        else
            sum_with_slopes(bins, bin, ends, end, moments);
        for (int lane = 0; lane < TF_LANES; lane++) bins->next[bin + lane] = 0;
    }
    bins->room = BIN_ROOM / (bins->planes * bins->plane_bins);
}

/* Makes sure that every bin has room for `count` more lines. */
TF_FUNCTION void make_room(line_bins *bins, int count, TF_INOUT(real) moments)
{
    const int row = bins->planes * bins->plane_bins;
    bins->next[bins->plane_bins - SPARE_BINS] = 0;
    if (bins->room < count) {
        vreal ends = tf_splat(0);
        for (int bin = 0; bin < bins->classes * STAGE_BINS; bin += TF_LANES)
            ends = TF_MAX(ends, tf_to_real(TF_LOAD_INT(bins->next, bin)));
        bins->room = (BIN_ROOM - (int)tf_lanes_max(ends)) / row;
        if (bins->room < count) empty_bins(bins, moments);
    }
    bins->room -= count;
}

/* Takes lines in turn from vectors that are far apart, so that one seldom waits for the one before to find its row. */
TF_FUNCTION void drop_planes(line_bins *bins, int planes, int vectors, TF_INOUT(real) moments)
{
    const int plane_bins = bins->plane_bins, row = planes * plane_bins, apart = (vectors + STREAMS - 1) / STREAMS;
    const int lanes = planes == 1 ? TF_LANES : TF_MIN(TF_LANES, LEAST_ROWS / STREAMS);
    for (int k = vectors; k < apart * STREAMS; k++)
        bins->coming_bins[k] = tf_to_int(tf_splat((real)(plane_bins - SPARE_BINS)));
    for (int first = 0; first < apart * TF_LANES; first += lanes) {
        make_room(bins, STREAMS * lanes, moments);
        const int *coming_bins = (const int *)bins->coming_bins + first;
        const binned_line *coming = bins->coming + first;
        TF_UNROLL
        for (int lane = 0; lane < lanes; lane++) {
            TF_UNROLL
            for (tf_index stream = 0; stream < STREAMS; stream++) {
                const tf_index at = stream * apart * TF_LANES + lane;
                const unsigned bin = coming_bins[at], start = bins->next[bin];
                bins->next[bin] = start + row;
                for (int plane = 0; plane < planes; plane++)
                    bins->lines[start + bin + plane * plane_bins] = coming[plane * BINNED_LINES + at];
            }
        }
    }
}

/* Drops the first `vectors` of the coming lines into their bins. */
TF_COLD_FUNCTION void drop_lines(line_bins *bins, int vectors, TF_INOUT(real) moments)
{
    if (bins->planes == 1)
        drop_planes(bins, 1, vectors, moments);
    else
        drop_planes(bins, bins->planes, vectors, moments);
}

#endif
