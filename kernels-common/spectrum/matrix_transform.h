/* Matrix method, step 2: transforms a tile's moments, multiplies them by the line shapes, and transforms their sum
 * back.
 *
 * An FFT takes three steps in group memory, of 8, 16 and 16 points. The frequencies are never sorted: the tables list
 * them as the last step leaves them, and the inverse takes the steps backwards. */
#ifndef TF_SPECTRUM_MATRIX_TRANSFORM_H
#define TF_SPECTRUM_MATRIX_TRANSFORM_H

#include "array/butterflies.h"
#include "spectrum/lines.h"

enum { OUTER_LEG = TILE_CELLS / OUTER_POINTS, TILE_ROWS = TILE_CELLS / INNER_POINTS };
TF_STATIC_ASSERT(three_steps_make_a_tile, (int)OUTER_POINTS *INNER_POINTS *INNER_POINTS == TILE_CELLS);

/* A GPU's threads each take a row of 16 points, which would otherwise begin in the same two banks. */
#define POINT_AT(point) TF_PER_TARGET(point, (point) ^ ((point) >> 4 & 15))
/* All the real parts, and then the imaginary ones. */
#define LOAD_POINT(buffer, at, re, im) ((re) = TF_LOAD(buffer, at), (im) = TF_LOAD(buffer, (at) + TILE_CELLS))
#define STORE_POINT(buffer, at, re, im) (TF_STORE(buffer, at, re), TF_STORE(buffer, (at) + TILE_CELLS, im))

/* One of the first two steps, on points that are `leg` apart. Their twiddles are too, from `at` in the table. */
TF_FUNCTION void twiddled_step(vreal *re, vreal *im, int points, TF_IN(real) table, tf_index at, tf_index leg,
                               bool is_inverse)
{
    if (!is_inverse) transform_points(re, im, points);
    TF_UNROLL
    for (int k = 1; k < points; k++) {
        vreal by_re, by_im;
        LOAD_POINT(table, at + k * leg, by_re, by_im);
        multiply_point(re + k, im + k, by_re, is_inverse ? -by_im : by_im);
    }
    if (is_inverse) transform_points(im, re, points);
}

/* Where a class's moments are, and the tile's first cell among them. */
typedef struct {
    tf_index set, cells, first_cell;
    real variance, per_middle; /* in cells; and a cell over the wavenumber in the tile's middle, or 0 */
} class_cells;

/* A lattice's moments are about a variance that grows with the wavenumber, so each takes in lower ones on its way to
 * the tile's. */
TF_FUNCTION void take_moment(TF_LOCAL(real) work, TF_IN(real) moments, TF_IN(real) table, class_cells from, int n,
                             int item)
{
    const tf_index first = (tf_index)item * TF_LANES;
    const int lowest = from.per_middle != 0 ? n % 2 : n;
    vreal re[OUTER_POINTS], im[OUTER_POINTS], excess[OUTER_POINTS];
    tf_index starts[OUTER_POINTS];
    TF_UNROLL
    for (int k = 0; k < OUTER_POINTS; k++) {
        const tf_index at = first + (tf_index)k * OUTER_LEG, cell = from.first_cell + at;
        const vreal off = (tf_lane() + ((real)at - TF_R(0.5) * (int)TILE_CELLS)) * from.per_middle;
        excess[k] = from.variance * off * (2 + off);
        starts[k] = MOMENT_AT(from.cells, from.set, 0, cell >= 0 && cell < from.cells ? cell : 0);
        re[k] = im[k] = tf_splat(0);
    }
    for (int m = lowest; m <= n; m += 2) {
        const real ways = (real)(m * (m - 1)) / (real)(n - m + 2);
        TF_UNROLL
        for (int k = 0; k < OUTER_POINTS; k++) {
            const tf_index at = starts[k] + (tf_index)2 * m * BLOCK_CELLS;
            re[k] = TF_LOAD(moments, at) + (excess[k] * ways) * re[k];
            im[k] = TF_LOAD(moments, at + BLOCK_CELLS) + (excess[k] * ways) * im[k];
        }
    }
    if (from.first_cell < 0 || from.first_cell + TILE_CELLS > from.cells) {
        TF_UNROLL
        for (int k = 0; k < OUTER_POINTS; k++) {
            const tf_index cell = from.first_cell + first + (tf_index)k * OUTER_LEG;
            if (cell < 0 || cell >= from.cells) re[k] = im[k] = tf_splat(0);
        }
    }
    twiddled_step(re, im, OUTER_POINTS, table, OUTER_TWIDDLES + first, OUTER_LEG, false);
    TF_UNROLL
    for (int k = 0; k < OUTER_POINTS; k++) STORE_POINT(work, POINT_AT(first + (tf_index)k * OUTER_LEG), re[k], im[k]);
}

TF_FUNCTION void middle_step(TF_LOCAL(real) work, TF_IN(real) table, int item, bool is_inverse)
{
    const int column = item * TF_LANES % INNER_POINTS, first = item * TF_LANES / INNER_POINTS * OUTER_LEG + column;
    vreal re[INNER_POINTS], im[INNER_POINTS];
    TF_UNROLL
    for (int k = 0; k < INNER_POINTS; k++) LOAD_POINT(work, POINT_AT(first + k * INNER_POINTS), re[k], im[k]);
    twiddled_step(re, im, INNER_POINTS, table, MIDDLE_TWIDDLES + column, INNER_POINTS, is_inverse);
    TF_UNROLL
    for (int k = 0; k < INNER_POINTS; k++) STORE_POINT(work, POINT_AT(first + k * INNER_POINTS), re[k], im[k]);
}

/* Where vector k of an item's rows lies, before each square of them is transposed to put a row in each lane. */
TF_FUNCTION tf_index place_in_rows(tf_index item, int k)
{
    return POINT_AT((item * TF_LANES + k % TF_LANES) * INNER_POINTS + k / TF_LANES * TF_LANES);
}

TF_FUNCTION void load_rows(vreal *points, TF_LOCAL(real) work, int part, int item)
{
    TF_UNROLL
    for (int k = 0; k < INNER_POINTS; k++) points[k] = TF_LOAD(work, part + place_in_rows(item, k));
    TF_UNROLL
    for (int k = 0; k < INNER_POINTS; k += TF_LANES) tf_transpose(points + k);
}

TF_FUNCTION void store_rows(vreal *points, TF_LOCAL(real) work, int part, int item)
{
    TF_UNROLL
    for (int k = 0; k < INNER_POINTS; k += TF_LANES) tf_transpose(points + k);
    TF_UNROLL
    for (int k = 0; k < INNER_POINTS; k++) TF_STORE(work, part + place_in_rows(item, k), points[k]);
}

/* Finishes moment n's transform, and takes one step of Horner's rule for sum_n (-iw)^n M_n / n!, w in radians a cell.
 */
TF_FUNCTION void add_term(TF_INOUT(real) series, tf_index start, TF_LOCAL(real) work, TF_IN(real) table, int n,
                          bool is_first, int item)
{
    vreal re[INNER_POINTS], im[INNER_POINTS];
    load_rows(re, work, 0, item);
    load_rows(im, work, TILE_CELLS, item);
    transform_points(re, im, INNER_POINTS);
    const real step = 2 * TF_PI / (real)(n + 1);
    const vreal lowest = TF_LOAD(table, FREQUENCIES + item * TF_LANES) * step;
    TF_UNROLL
    for (int k = 0; k < INNER_POINTS; k++) {
        const tf_index at = start + (tf_index)item * TF_LANES + (tf_index)k * TILE_ROWS;
        const vreal factor = lowest + step * ((real)k / (int)INNER_POINTS);
        vreal later_re = tf_splat(0), later_im = tf_splat(0);
        if (!is_first) LOAD_POINT(series, at, later_re, later_im);
        STORE_POINT(series, at, re[k] + factor * later_im, im[k] - factor * later_re);
    }
}

/* Adds a class's series times exp(-gamma w - variance w^2 / 2). Lengths are in cells. */
TF_FUNCTION void add_class(TF_INOUT(real) spectra, TF_INOUT(real) series, tf_index start, TF_IN(real) table, real gamma,
                           real variance, real cell_width, real scale, bool is_first, int at)
{
    const vreal frequency = TF_LOAD(table, FREQUENCIES + at), w = 2 * TF_PI * frequency;
    vreal gain = tf_quick_exp(-w * (gamma + variance / 2 * w)) * (TF_LOAD(table, SPLINE_FILTER + at) * scale);
    if (cell_width > 0) {
        const vreal cycles = frequency * cell_width + TF_R(1e-20); /* never 0 / 0 */
        gain *= tf_sinpi(cycles) / (TF_PI * cycles);
    }
    vreal re, im, total_re = tf_splat(0), total_im = tf_splat(0);
    LOAD_POINT(series, start + at, re, im);
    if (!is_first) LOAD_POINT(spectra, start + at, total_re, total_im);
    STORE_POINT(spectra, start + at, total_re + gain * re, total_im + gain * im);
}

/* The odd samples are those of a spectrum that is moved by half a cell. */
TF_FUNCTION void begin_inverse(TF_LOCAL(real) work, TF_INOUT(real) spectra, tf_index start, TF_IN(real) table, int odd,
                               int item)
{
    vreal re[INNER_POINTS], im[INNER_POINTS];
    TF_UNROLL
    for (int k = 0; k < INNER_POINTS; k++) {
        const int at = k * TILE_ROWS + item * TF_LANES;
        LOAD_POINT(spectra, start + at, re[k], im[k]);
        if (odd)
            multiply_point(re + k, im + k, TF_LOAD(table, HALF_TURNS + at),
                           TF_LOAD(table, HALF_TURNS + at + TILE_CELLS));
    }
    transform_points(im, re, INNER_POINTS);
    store_rows(re, work, 0, item);
    store_rows(im, work, TILE_CELLS, item);
}

/* A sample is the real part alone, since the negative frequencies were left out. */
TF_FUNCTION void end_inverse(TF_INOUT(real) samples, tf_index start, TF_LOCAL(real) work, TF_IN(real) table, int odd,
                             int item)
{
    const int first = item * TF_LANES;
    vreal re[OUTER_POINTS], im[OUTER_POINTS];
    TF_UNROLL
    for (int k = 0; k < OUTER_POINTS; k++) LOAD_POINT(work, POINT_AT(first + k * OUTER_LEG), re[k], im[k]);
    twiddled_step(re, im, OUTER_POINTS, table, OUTER_TWIDDLES + first, OUTER_LEG, true);
    TF_UNROLL
    for (int k = 0; k < OUTER_POINTS; k++) {
        const tf_index pair = start / 2 + first + k * OUTER_LEG;
        vreal earlier[2] = {re[k], re[k]};
        if (odd) TF_LOAD_COMPLEX(samples, pair, earlier[0], earlier[1]);
        TF_STORE_COMPLEX(samples, pair, earlier[0], re[k]);
    }
}

/* Groups cover the tiles on axis 0, and the planes on axis 1. Each has its own part of `spectra`, and of `samples`,
 * which holds a class's series until it gets two samples a cell. The tiles are cut from a lattice or, if its cell is
 * zero, each of their classes has its own cells in it. */
TF_KERNEL(matrix_transform, TF_IN(real) moments, cell_lattice lattice, TF_IN(matrix_tile) tiles,
          TF_IN(width_class) classes, TF_IN(real) table, real cell_width, tf_index tile_count, TF_INOUT(real) spectra,
          TF_INOUT(real) samples)
{
    TF_SHARED(real, work, 2 * TILE_CELLS);
    const matrix_tile tile = tiles[TF_GROUP(0)];
    const tf_index start = (TF_GROUP(1) * tile_count + TF_GROUP(0)) * 2 * TILE_CELLS;
    const real scale = 1 / tile.cell;
    for (int k = tile.first_class; k < tile.first_class + tile.class_count; k++) {
        class_cells from = {TF_GROUP(1) * lattice.classes + k, lattice.cells, 0, classes[k].variance * scale * scale,
                            0};
        if (lattice.cell > 0) {
            from.set -= tile.first_class;
            from.first_cell = (tf_index)tf_first(tf_round(tf_splat((tile.origin - lattice.origin) * scale)));
            from.per_middle = tile.cell / (tile.origin + TF_R(0.5) * (int)TILE_CELLS * tile.cell);
        }
        for (int n = MATRIX_ORDER - 1; n >= 0; n--) {
            TF_ITEMS(item, OUTER_LEG / TF_LANES) take_moment(work, moments, table, from, n, item);
            TF_BARRIER;
            TF_ITEMS(item, TILE_ROWS / TF_LANES) middle_step(work, table, item, false);
            TF_BARRIER;
            TF_ITEMS(item, TILE_ROWS / TF_LANES) {
                if (n == MATRIX_ORDER - 1)
                    add_term(samples, start, work, table, n, true, item);
                else
                    add_term(samples, start, work, table, n, false, item);
            }
            TF_BARRIER;
        }
        TF_ITEMS(item, TILE_CELLS / TF_LANES)
            add_class(spectra, samples, start, table, classes[k].lorentz * scale, from.variance, cell_width * scale,
                      scale, k == tile.first_class, item * TF_LANES);
        TF_BARRIER;
    }
    for (int odd = 0; odd < 2; odd++) {
        TF_ITEMS(item, TILE_ROWS / TF_LANES) begin_inverse(work, spectra, start, table, odd, item);
        TF_BARRIER;
        TF_ITEMS(item, TILE_ROWS / TF_LANES) middle_step(work, table, item, true);
        TF_BARRIER;
        TF_ITEMS(item, OUTER_LEG / TF_LANES) end_inverse(samples, start, work, table, odd, item);
        TF_BARRIER;
    }
}

#endif
