/* Matrix method, step 1: spreads the lines over cells in position and classes in width, as complex moments. */
#ifndef TF_SPECTRUM_MATRIX_SPREAD_H
#define TF_SPECTRUM_MATRIX_SPREAD_H

#include "spectrum/lines.h"

enum {
    ITEM_CELLS = TF_PER_TARGET(CELLS_PER_GROUP, 1),
    STAGED_CELLS = TF_PER_TARGET(16, 1), /* stored together: the planes all fall in the same sets of a CPU's cache */
    VECTORS_PER_SUM = 256                /* bounds the rounding error of a crowded cell */
};

/* The first line in [first, end) whose sorted position is at least origin + distance. */
TF_FUNCTION tf_index find_line(TF_IN(float) position, tf_index first, tf_index end, real origin, real distance)
{
    while (first < end) {
        const tf_index middle = first + (end - first) / 2;
        if (position[middle] - origin < distance)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* The same, by walking from `first`: for a line that is not far. */
TF_FUNCTION tf_index walk_to_line(TF_IN(float) position, tf_index first, tf_index end, real origin, real distance)
{
    for (int passed = TF_LANES; passed == TF_LANES && first < end; first += passed)
        passed = tf_count(TF_LOAD(position, first) - origin < distance);
    return TF_MIN(first, end);
}

/* Adds to `moments` those of lines [first, end) that belong to a cell and a class. Lengths are in cells. */
TF_FUNCTION void spread_lines(real *moments, bool sloped, TF_IN(float) position, TF_IN(real) state, line_layout layout,
                              tf_index first, tf_index end, matrix_tile tile, width_class widths, int cell)
{
    const real scale = 1 / tile.cell;
    const vreal origin = tf_splat(tile.origin), along = tf_splat((real)cell * tile.cell);
    const vreal centre = origin + along, centre_low = tf_sum_error(origin, along, centre);
    vreal sums[2 * MATRIX_ORDER];
    TF_UNROLL
    for (int k = 0; k < 2 * MATRIX_ORDER; k++) sums[k] = tf_splat(0);
    for (tf_index at = first; at < end; at += TF_LANES) {
        const vreal high = TF_LOAD(position, at);
        const dual offset = LOAD_LINES(state, layout, OFFSET_PLANE, at, sloped);
        const dual gamma = LOAD_LINES(state, layout, LORENTZ_PLANE, at, sloped);
        const dual sigma = LOAD_LINES(state, layout, GAUSS_PLANE, at, sloped);
        /* `place` does not depend on the cell, so exactly one cell claims each line whatever the rounding. */
        const vreal place = ((high - origin) + offset.value) * scale;
        vreal share = tf_lane() < (real)(int)(end - at) ? tf_splat(1) : tf_splat(0);
        share = ((place >= (real)cell - TF_R(0.5)) & (place < (real)cell + TF_R(0.5))) ? share : tf_splat(0);
        share = ((gamma.value >= widths.lorentz_from) & (gamma.value < widths.lorentz_to)) ? share : tf_splat(0);
        share = ((sigma.value >= widths.gauss_from) & (sigma.value < widths.gauss_to)) ? share : tf_splat(0);
        add_dual_moments(sums, MATRIX_ORDER, sloped,
                         d_times(LOAD_LINES(state, layout, STRENGTH_PLANE, at, sloped), share),
                         d_times(d_plus(d_plus(offset, -centre_low), high - centre), scale),
                         d_times(d_plus(gamma, -widths.lorentz), -scale),
                         d_times(d_plus(d_square(sigma), -widths.variance), scale * scale));
    }
    TF_SUM_EACH(sums, moments, 2 * MATRIX_ORDER);
}

/* Groups cover a tile's cells on axis 0, and the classes on axis 1. Each cell has one owner, which gathers its
 * lines: there are no atomics, and the result is the same on every run. planes is [class][moment][cell], complex. */
TF_KERNEL(matrix_spread, TF_IN(float) position, TF_IN(real) state, line_layout layout, TF_IN(matrix_tile) tiles,
          TF_IN(width_class) classes, TF_OUT(real) planes)
{
    const width_class widths = classes[TF_GROUP(1)];
    const matrix_tile tile = tiles[widths.tile];
    const real half_cell = TF_R(0.51) * tile.cell; /* with room for rounding */
    TF_ITEMS(item, (int)CELLS_PER_GROUP / ITEM_CELLS) {
        const int start = (int)TF_GROUP(0) * CELLS_PER_GROUP + item * ITEM_CELLS;
        const real before = half_cell + tile.offset_max, after = half_cell - tile.offset_min;
        tf_index first =
            find_line(position, tile.first_line, tile.end_line, tile.origin, (real)start * tile.cell - before);
        tf_index end = first;
        for (int stage = start; stage < start + ITEM_CELLS; stage += STAGED_CELLS) {
            real moments[STAGED_CELLS][2 * MATRIX_ORDER];
            for (int k = 0; k < STAGED_CELLS; k++) {
                const real along = (real)(stage + k) * tile.cell;
                const tf_index batch = (tf_index)VECTORS_PER_SUM * TF_LANES;
                first = walk_to_line(position, first, tile.end_line, tile.origin, along - before);
                end = walk_to_line(position, end, tile.end_line, tile.origin, along + after);
                TF_UNROLL
                for (int n = 0; n < 2 * MATRIX_ORDER; n++) moments[k][n] = 0;
                for (tf_index at = first; at < end; at += batch) {
                    const tf_index stop = TF_MIN(at + batch, end);
                    if (layout.sloped)
                        spread_lines(moments[k], true, position, state, layout, at, stop, tile, widths, stage + k);
                    else
                        spread_lines(moments[k], false, position, state, layout, at, stop, tile, widths, stage + k);
                }
            }
            TF_UNROLL
            for (int n = 0; n < MATRIX_ORDER; n++) {
                const tf_index at = (TF_GROUP(1) * MATRIX_ORDER + n) * TILE_CELLS + stage;
                TF_UNROLL
                for (int k = 0; k < STAGED_CELLS; k++) {
                    planes[2 * (at + k)] = moments[k][2 * n];
                    planes[2 * (at + k) + 1] = moments[k][2 * n + 1];
                }
            }
        }
    }
}

#endif
