/* Matrix method, step 1: spreads the lines over cells in position and classes in width, as complex moments. */
#ifndef TF_SPECTRUM_MATRIX_SPREAD_H
#define TF_SPECTRUM_MATRIX_SPREAD_H

#include "spectrum/lines.h"

enum { VECTORS_PER_SUM = 256 }; /* bounds the rounding error of a crowded cell */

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

/* A cell's lines have their sorted positions between these two, from the origin. They leave room for rounding. */
TF_FUNCTION real cell_start(matrix_tile tile, tf_index cell)
{
    return ((real)cell - TF_R(0.5625)) * tile.cell - tile.offset_max;
}

TF_FUNCTION real cell_end(matrix_tile tile, tf_index cell)
{
    return ((real)cell + TF_R(0.5625)) * tile.cell - tile.offset_min;
}

typedef struct {
    vreal cell, x; /* the second is from that one's centre, in cells */
} cell_place;

/* It does not depend on which cell is asking, so exactly one claims each line whatever the rounding. */
TF_FUNCTION cell_place place_in(matrix_tile tile, vreal high, vreal offset)
{
    const real scale = 1 / tile.cell;
    const vreal along = high - tile.origin, near = tf_round(along * scale);
    const vreal x = ((along - near * tile.cell) + (tf_sum_error(high, tf_splat(-tile.origin), along) + offset)) * scale;
    const cell_place place = {near + tf_round(x), x - tf_round(x)};
    return place;
}

TF_FUNCTION vmask is_in_class(width_class widths, vreal gamma, vreal sigma, vreal gauss_unit)
{
    return (gamma >= widths.lorentz_from) & (gamma < widths.lorentz_to) & (sigma >= widths.gauss_from * gauss_unit) &
           (sigma < widths.gauss_to * gauss_unit);
}

/* Adds to `moments` those in one plane of lines [first, end) that belong to a cell and a class. */
TF_FUNCTION void gather_lines(real *moments, bool sloped, int plane, TF_IN(float) position, TF_IN(real) state,
                              line_layout layout, tf_index first, tf_index end, matrix_tile tile, width_class widths,
                              int cell)
{
    const real scale = 1 / tile.cell;
    vreal sums[MOMENT_PLANES], own[MOMENT_PLANES];
    clear_moments(sums, MATRIX_ORDER);
    for (tf_index at = first; at < end; at += TF_LANES) {
        const vreal gamma = TF_LOAD(state, LINE_AT(layout, LORENTZ_PLANE, at)),
                    sigma = TF_LOAD(state, LINE_AT(layout, GAUSS_PLANE, at));
        const cell_place place =
            place_in(tile, TF_LOAD(position, at), TF_LOAD(state, LINE_AT(layout, OFFSET_PLANE, at)));
        const vmask belongs = (place.cell == (real)cell) & (tf_lane() < (real)(end - at)) &
                              is_in_class(widths, gamma, sigma, tf_splat(1));
        clear_moments(own, MATRIX_ORDER);
        add_moments(sloped ? own : sums, MATRIX_ORDER,
                    belongs ? TF_LOAD(state, LINE_AT(layout, STRENGTH_PLANE, at)) : tf_splat(0), place.x,
                    (widths.lorentz - gamma) * scale, (sigma * sigma - widths.variance) * (scale * scale));
        if (sloped)
            add_slopes(sums, own, MATRIX_ORDER, LOAD_SLOPES(state, layout, plane, at, sigma, scale, -scale), true);
    }
    TF_SUM_EACH(sums, moments, MOMENT_PLANES);
}

/* Groups cover a tile's cells on axis 0, and the classes on axis 1. Each cell sums its own lines: there are no atomics,
 * and the result is the same on every run. */
TF_KERNEL(matrix_spread, TF_IN(float) position, TF_IN(real) state, line_layout layout, TF_IN(matrix_tile) tiles,
          TF_IN(width_class) classes, tf_index class_count, TF_OUT(real) planes)
{
    const width_class widths = classes[TF_GROUP(1)];
    const matrix_tile tile = tiles[widths.tile];
    TF_ITEMS(item, CELLS_PER_GROUP) {
        const int cell = (int)TF_GROUP(0) * CELLS_PER_GROUP + item;
        const tf_index first = find_line(position, tile.first_line, tile.end_line, tile.origin, cell_start(tile, cell)),
                       end = find_line(position, first, tile.end_line, tile.origin, cell_end(tile, cell)),
                       batch = (tf_index)VECTORS_PER_SUM * TF_LANES;
        for (int plane = 0; plane < layout.planes; plane++) {
            real moments[MOMENT_PLANES];
            TF_UNROLL
            for (int n = 0; n < MOMENT_PLANES; n++) moments[n] = 0;
            for (tf_index at = first; at < end; at += batch) {
                const tf_index stop = TF_MIN(at + batch, end);
                if (plane > 0)
                    gather_lines(moments, true, plane, position, state, layout, at, stop, tile, widths, cell);
                else
                    gather_lines(moments, false, 0, position, state, layout, at, stop, tile, widths, cell);
            }
            TF_UNROLL
            for (int n = 0; n < MOMENT_PLANES; n++)
                planes[MOMENT_AT(TILE_CELLS, plane * class_count + TF_GROUP(1), n, cell)] = moments[n];
        }
    }
}

#endif
