/* Matrix method, step 1: spreads the lines over cells in position and classes in width, as complex moments. */
#ifndef TF_SPECTRUM_MATRIX_SPREAD_H
#define TF_SPECTRUM_MATRIX_SPREAD_H

#include "spectrum/slots.h"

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

/* The same, for a line that is a few hundred on. */
TF_FUNCTION tf_index stride_to_line(TF_IN(float) position, tf_index first, tf_index end, real origin, real distance)
{
    enum { STRIDE = 64 };
    while (first + STRIDE < end && position[first + STRIDE] - origin < distance) first += STRIDE;
    return walk_to_line(position, first, end, origin, distance);
}

/* The same, for a line that is not far from `end`. */
TF_FUNCTION tf_index walk_back_to_line(TF_IN(float) position, tf_index first, tf_index end, real origin, real distance)
{
    tf_index at = end;
    while (at > first && position[at - 1] - origin >= distance) at -= TF_LANES;
    return walk_to_line(position, TF_MAX(at, first), end, origin, distance);
}

typedef struct {
    vreal high, strength, offset, gamma, sigma;
    vreal place; /* in cells. It does not depend on the cell, so exactly one claims each line whatever the rounding. */
} placed_lines;

TF_FUNCTION placed_lines place_lines(TF_IN(float) position, TF_IN(real) state, line_layout layout, matrix_tile tile,
                                     tf_index at, tf_index end)
{
    placed_lines lines;
    lines.high = TF_LOAD(position, at);
    lines.strength = TF_LOAD(state, LINE_AT(layout, STRENGTH_PLANE, at));
    lines.offset = TF_LOAD(state, LINE_AT(layout, OFFSET_PLANE, at));
    lines.gamma = TF_LOAD(state, LINE_AT(layout, LORENTZ_PLANE, at));
    lines.sigma = TF_LOAD(state, LINE_AT(layout, GAUSS_PLANE, at));
    lines.place = ((lines.high - tile.origin) + lines.offset) * (1 / tile.cell);
    lines.place = tf_lane() < (real)(int)(end - at) ? lines.place : tf_splat(-1);
    return lines;
}

/* `inside` for the lines of a class, and `outside` for the rest. */
TF_FUNCTION vreal by_class(const placed_lines *lines, width_class widths, vreal inside, vreal outside)
{
    const vreal gamma = lines->gamma, sigma = lines->sigma;
    inside = ((gamma >= widths.lorentz_from) & (gamma < widths.lorentz_to)) ? inside : outside;
    return ((sigma >= widths.gauss_from) & (sigma < widths.gauss_to)) ? inside : outside;
}

/* What a line's moments are made from: how far it lies from a cell's centre and a class's widths, in cells. */
typedef struct {
    vreal strength, x, y, variance;
} line_departure;

TF_FUNCTION line_departure departure_from(const placed_lines *lines, matrix_tile tile, vreal cell, vreal lorentz,
                                          vreal variance)
{
    const real scale = 1 / tile.cell;
    const vreal origin = tf_splat(tile.origin), along = cell * tile.cell;
    const vreal centre = origin + along, centre_low = tf_sum_error(origin, along, centre);
    const line_departure made = {lines->strength, ((lines->offset - centre_low) + (lines->high - centre)) * scale,
                                 (lorentz - lines->gamma) * scale,
                                 (lines->sigma * lines->sigma - variance) * (scale * scale)};
    return made;
}

/* Adds to `moments` those in one plane of lines [first, end) that belong to a cell and a class. */
TF_FUNCTION void gather_lines(real *moments, bool sloped, int plane, TF_IN(float) position, TF_IN(real) state,
                              line_layout layout, tf_index first, tf_index end, matrix_tile tile, width_class widths,
                              int cell)
{
    vreal sums[MOMENT_PLANES], own[MOMENT_PLANES];
    clear_moments(sums, MATRIX_ORDER);
    for (tf_index at = first; at < end; at += TF_LANES) {
        placed_lines lines = place_lines(position, state, layout, tile, at, end);
        const vreal strength = ((lines.place >= (real)cell - TF_R(0.5)) & (lines.place < (real)cell + TF_R(0.5)))
                                   ? lines.strength
                                   : tf_splat(0);
        lines.strength = by_class(&lines, widths, strength, tf_splat(0));
        clear_moments(own, MATRIX_ORDER);
        const line_departure from =
            departure_from(&lines, tile, tf_splat((real)cell), tf_splat(widths.lorentz), tf_splat(widths.variance));
        add_moments(sloped ? own : sums, MATRIX_ORDER, from.strength, from.x, from.y, from.variance);
        if (sloped)
            add_slopes(sums, own, MATRIX_ORDER,
                       LOAD_SLOPES(state, layout, plane, at, lines.sigma, 1 / tile.cell, -1 / tile.cell), true);
    }
    TF_SUM_EACH(sums, moments, MOMENT_PLANES);
}

/* Finds the slot of each of a vector of lines: a cell from `start` on, in one of `count` classes. The slot after those
 * takes the rest. */
TF_FUNCTION line_departure find_slots(vint *slots, const placed_lines *lines, matrix_tile tile,
                                      const width_class *classes, int count, int start, int slot_vectors)
{
    const vreal spare = tf_splat((real)(count * SCATTERED_CELLS));
    vreal cell = tf_round(lines->place), slot = spare, lorentz = tf_splat(0), variance = tf_splat(0);
    cell = lines->place >= cell + TF_R(0.5) ? cell + 1 : lines->place < cell - TF_R(0.5) ? cell - 1 : cell;
    for (int k = 0; k < count; k++) {
        slot = by_class(lines, classes[k], cell + (real)(k * SCATTERED_CELLS - start), slot);
        lorentz = by_class(lines, classes[k], tf_splat(classes[k].lorentz), lorentz);
        variance = by_class(lines, classes[k], tf_splat(classes[k].variance), variance);
    }
    slot = ((cell >= (real)start) & (cell < (real)(start + SCATTERED_CELLS))) ? slot : spare;
    *slots = tf_to_int(slot * (real)slot_vectors);
    return departure_from(lines, tile, cell, lorentz, variance);
}

/* The moments of a vector of lines in every plane, one after another. */
TF_FUNCTION void find_rows(vreal *rows, int planes, line_departure from, TF_IN(real) state, line_layout layout,
                           tf_index at, real scale)
{
    find_moments(rows, MATRIX_ORDER, from.strength, from.x, from.y, from.variance);
    for (int plane = 1; plane < planes; plane++) {
        FETCH_SLOPES(state, layout, plane, at);
        const vreal sigma = TF_LOAD(state, LINE_AT(layout, GAUSS_PLANE, at));
        vreal sums[MOMENT_PLANES];
        clear_moments(sums, MATRIX_ORDER);
        add_slopes(sums, rows, MATRIX_ORDER, LOAD_SLOPES(state, layout, plane, at, sigma, scale, -scale), true);
        TF_UNROLL
        for (int n = 0; n < MOMENT_PLANES; n++) rows[plane * MOMENT_PLANES + n] = sums[n];
    }
}

/* Adds each of lines [first, end) to its own slot. With a few vectors of lines to a cell, this saves a sum across the
 * lanes for each. Each step is a loop of its own: one long chain of arithmetic would leave a CPU idle. */
TF_FUNCTION void scatter_lines(vreal *slots, int planes, TF_IN(float) position, TF_IN(real) state, line_layout layout,
                               tf_index first, tf_index end, matrix_tile tile, const width_class *classes, int count,
                               int start)
{
    const int vectors = moment_vectors(planes), most = SCATTERED_VECTORS / planes;
    for (; first < end; first += (tf_index)most * TF_LANES) {
        const int staged = TF_MAX((int)TF_MIN((end - first + TF_LANES - 1) / TF_LANES, (tf_index)most), 1);
        line_departure from[SCATTERED_VECTORS];
        vint places[SCATTERED_VECTORS];
        vreal rows[(int)SCATTERED_VECTORS * MOMENT_PLANES];
        for (int k = 0; k < staged; k++) {
            const tf_index at = first + (tf_index)k * TF_LANES;
            TF_PREFETCH(position, at + 2 * LINES_FETCHED_AHEAD); /* the walk to a stage's end reads these first */
            TF_UNROLL
            for (int plane = 0; plane < STATE_PLANES; plane++)
                TF_PREFETCH(state, LINE_AT(layout, plane, at + LINES_FETCHED_AHEAD));
            const placed_lines lines = place_lines(position, state, layout, tile, at, end);
            from[k] = find_slots(places + k, &lines, tile, classes, count, start, SLOT_COPIES * vectors);
        }
        for (int k = 0; k < staged; k++)
            find_rows(rows + k * planes * MOMENT_PLANES, planes, from[k], state, layout, first + (tf_index)k * TF_LANES,
                      1 / tile.cell);
        add_to_slots(slots, planes, rows, places, staged);
    }
}

/* Moves the slots of TF_LANES cells to a class's moments in each plane, which are `stride` apart, and leaves zeros. */
TF_FUNCTION void empty_slots(vreal *slots, int planes, tf_index stride, TF_OUT(real) moments, tf_index at)
{
    vreal rows[MOST_VECTORS * TF_LANES];
    take_slots(rows, slots, planes);
    for (int plane = 0; plane < planes; plane++) {
        TF_UNROLL
        for (int n = 0; n < MATRIX_ORDER; n++)
            TF_STORE_COMPLEX(moments, at + plane * stride + n * TILE_CELLS, rows[plane * MOMENT_PLANES + 2 * n],
                             rows[plane * MOMENT_PLANES + 2 * n + 1]);
    }
}

/* A group's cells, in `count` classes from `number` on. A cell's lines lie from `before` it to `after` it. */
TF_FUNCTION void scatter_planes(int planes, TF_IN(float) position, TF_IN(real) state, line_layout layout,
                                matrix_tile tile, const width_class *widths, tf_index number, int count, int start,
                                tf_index first, real before, real after, tf_index stride, TF_OUT(real) moments)
{
    const int cell_vectors = SLOT_COPIES * moment_vectors(planes);
    vreal slots[(int)MOST_SLOTS * MOST_VECTORS];
    clear_slots(slots, planes, count);
    tf_index end = first;
    for (int stage = start; stage < start + CELLS_PER_GROUP; stage += SCATTERED_CELLS) {
        first = walk_back_to_line(position, first, end, tile.origin, (real)stage * tile.cell - before);
        end = stride_to_line(position, end, tile.end_line, tile.origin,
                             (real)(stage + SCATTERED_CELLS - 1) * tile.cell + after);
        scatter_lines(slots, planes, position, state, layout, first, end, tile, widths, count, stage);
        for (int k = 0; k < count * SCATTERED_CELLS; k += TF_LANES)
            empty_slots(slots + k * cell_vectors, planes, stride, moments,
                        (number + k / SCATTERED_CELLS) * MATRIX_ORDER * TILE_CELLS + stage + k % SCATTERED_CELLS);
    }
}

TF_COLD_FUNCTION void scatter_cells(TF_IN(float) position, TF_IN(real) state, line_layout layout, matrix_tile tile,
                                    TF_IN(width_class) classes, tf_index number, int count, int start, tf_index first,
                                    real before, real after, tf_index stride, TF_OUT(real) moments)
{
    width_class widths[SCATTERED_CLASSES];
    for (int k = 0; k < count; k++) widths[k] = classes[number + k];
    if (layout.planes == 1)
        scatter_planes(1, position, state, layout, tile, widths, number, count, start, first, before, after, stride,
                       moments);
    else
        scatter_planes((int)layout.planes, position, state, layout, tile, widths, number, count, start, first, before,
                       after, stride, moments);
}

/* The same for an item's cells in one class and plane, each of which sums its own lines. */
TF_FUNCTION void gather_cells(int plane, TF_IN(float) position, TF_IN(real) state, line_layout layout, matrix_tile tile,
                              width_class widths, int start, tf_index first, real before, real after,
                              TF_OUT(real) planes, tf_index to)
{
    tf_index end = first;
    for (int stage = start; stage < start + ITEM_CELLS; stage += STAGED_CELLS) {
        real moments[STAGED_CELLS][MOMENT_PLANES];
        for (int k = 0; k < STAGED_CELLS; k++) {
            const real along = (real)(stage + k) * tile.cell;
            const tf_index batch = (tf_index)VECTORS_PER_SUM * TF_LANES;
            first = walk_to_line(position, first, tile.end_line, tile.origin, along - before);
            end = walk_to_line(position, end, tile.end_line, tile.origin, along + after);
            TF_UNROLL
            for (int n = 0; n < MOMENT_PLANES; n++) moments[k][n] = 0;
            for (tf_index at = first; at < end; at += batch) {
                const tf_index stop = TF_MIN(at + batch, end);
                if (plane > 0)
                    gather_lines(moments[k], true, plane, position, state, layout, at, stop, tile, widths, stage + k);
                else
                    gather_lines(moments[k], false, 0, position, state, layout, at, stop, tile, widths, stage + k);
            }
        }
        TF_UNROLL
        for (int n = 0; n < MATRIX_ORDER; n++) {
            const tf_index at = to + (tf_index)n * TILE_CELLS + stage;
            TF_UNROLL
            for (int k = 0; k < STAGED_CELLS; k++) {
                planes[2 * (at + k)] = moments[k][2 * n];
                planes[2 * (at + k) + 1] = moments[k][2 * n + 1];
            }
        }
    }
}

/* Whether SCATTERED_LINES in a row lie within `width`, from `first` until origin + distance. */
TF_FUNCTION bool is_crowded(TF_IN(float) position, tf_index first, matrix_tile tile, real distance, real width)
{
    for (tf_index at = first; at + SCATTERED_LINES < tile.end_line && position[at] - tile.origin < distance;
         at += SCATTERED_LINES)
        if (position[at + SCATTERED_LINES] - position[at] < width) return true;
    return false;
}

/* Groups cover a tile's cells on axis 0, and the classes on axis 1. Each cell has one owner: there are no atomics, and
 * the result is the same on every run. planes is [plane][class][moment][cell], complex. */
TF_KERNEL(matrix_spread, TF_IN(float) position, TF_IN(real) state, line_layout layout, TF_IN(matrix_tile) tiles,
          TF_IN(width_class) classes, tf_index stride, TF_OUT(real) planes)
{
    const width_class widths = classes[TF_GROUP(1)];
    const matrix_tile tile = tiles[widths.tile];
    const real half_cell = TF_R(0.51) * tile.cell; /* with room for rounding */
    TF_ITEMS(item, (int)CELLS_PER_GROUP / ITEM_CELLS) {
        const int start = (int)TF_GROUP(0) * CELLS_PER_GROUP + item * ITEM_CELLS;
        const real before = half_cell + tile.offset_max, after = half_cell - tile.offset_min;
        tf_index first =
            find_line(position, tile.first_line, tile.end_line, tile.origin, (real)start * tile.cell - before);
        if (TF_LANES > 1 &&
            !is_crowded(position, first, tile, (real)(start + ITEM_CELLS) * tile.cell + after, before + after)) {
            const int rank = (int)TF_GROUP(1) - tile.first_class;
            if (rank % SCATTERED_CLASSES == 0)
                scatter_cells(position, state, layout, tile, classes, TF_GROUP(1),
                              TF_MIN(tile.class_count - rank, (int)SCATTERED_CLASSES), start, first, before, after,
                              stride, planes);
            continue;
        }
        for (int plane = 0; plane < layout.planes; plane++)
            gather_cells(plane, position, state, layout, tile, widths, start, first, before, after, planes,
                         plane * stride + TF_GROUP(1) * MATRIX_ORDER * TILE_CELLS);
    }
}

#endif
