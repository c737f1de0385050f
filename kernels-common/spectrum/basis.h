/* A prepared list: a lattice's moments as a sum of stored planes, whose weights depend on the conditions. The planes
 * are relative to a trend in each cell's strength, and the imaginary ones to the pressure. */
#ifndef TF_SPECTRUM_BASIS_H
#define TF_SPECTRUM_BASIS_H

#include "spectrum/lattice_cells.h"

/* Added to a cell's strength, so that an empty one has a logarithm. */
#define BASIS_FLOOR TF_PICK_WORD(0x1p-80f, 0x1p-900)

enum { BASIS_VECTORS = TF_PER_TARGET(BLOCK_CELLS / TF_LANES, 1) };

/* trend is [cold, middle, hot][cell]: log2 of the strength in the middle, and its changes from there. */
TF_FUNCTION vreal scale_of(TF_IN(real) trend, tf_index cells, basis_point point, tf_index plane, tf_index cell)
{
    const vreal change = point.cold * TF_LOAD(trend, cell) + point.hot * TF_LOAD(trend, 2 * cells + cell);
    return tf_quick_exp2(TF_LOAD(trend, cells + cell)) * tf_quick_exp2(change) * (plane % 2 == 1 ? point.pressure : 1);
}

/* Sums the terms of one plane, which are terms[starts[plane]] up to terms[starts[plane + 1]], with their weights and
 * then with `count` - 1 slopes of those. Callers give a constant count. */
TF_FUNCTION void sum_terms(vreal *sums, TF_INOUT(real) table, TF_IN(basis_term) terms, TF_IN(int) starts,
                           tf_index cells, tf_index plane, tf_index cell, int count)
{
    TF_UNROLL
    for (int n = 0; n < count * BASIS_VECTORS; n++) sums[n] = tf_splat(0);
    for (int k = starts[plane]; k < starts[plane + 1]; k++) {
        TF_UNROLL
        for (int v = 0; v < BASIS_VECTORS; v++) {
            const vreal value = TF_LOAD(table, terms[k].plane * cells + cell + (tf_index)v * TF_LANES);
            TF_UNROLL
            for (int along = 0; along < count; along++)
                sums[along * BASIS_VECTORS + v] += terms[k].weight[along] * value;
        }
    }
}

TF_FUNCTION int items_from(tf_index first, tf_index cells)
{
    return (int)TF_MIN(cells - first, (tf_index)BASIS_CELLS) / (BASIS_VECTORS * TF_LANES);
}

/* Sets one row of the trend from the cells' strengths. The middle row comes first. */
TF_KERNEL(basis_trend, TF_IN(real) planes, tf_index cells, int row, TF_INOUT(real) trend)
{
    const tf_index first = TF_GROUP(0) * BASIS_CELLS;
    TF_ITEMS(item, vectors_in(cells - first, BASIS_CELLS)) {
        const tf_index cell = first + (tf_index)item * TF_LANES;
        const vreal logarithm = tf_log(TF_LOAD(planes, MOMENT_AT(cells, 0, 0, cell)) + BASIS_FLOOR) * TF_LOG2_E;
        TF_STORE(trend, row * cells + cell, row == 1 ? logarithm : logarithm - TF_LOAD(trend, cells + cell));
    }
}

/* Stores, from the table's plane `first_new` on, what the terms so far miss of `planes`. Groups cover the cells on
 * axis 0, and the planes on axis 1. */
TF_KERNEL(basis_extend, TF_IN(real) planes, TF_IN(real) trend, tf_index cells, basis_point point,
          TF_IN(basis_term) terms, TF_IN(int) starts, tf_index first_new, int has_floor, TF_INOUT(real) table)
{
    const tf_index first = TF_GROUP(0) * BASIS_CELLS, plane = TF_GROUP(1);
    TF_ITEMS(item, items_from(first, cells)) {
        const tf_index start = first + (tf_index)item * BASIS_VECTORS * TF_LANES;
        vreal sums[BASIS_VECTORS];
        sum_terms(sums, table, terms, starts, cells, plane, start, 1);
        for (int v = 0; v < BASIS_VECTORS; v++) {
            const tf_index cell = start + (tf_index)v * TF_LANES;
            const vreal moment =
                TF_LOAD(planes, MOMENT_AT(cells, 0, plane, cell)) + (plane == 0 && has_floor ? BASIS_FLOOR : 0);
            TF_STORE(table, (first_new + plane) * cells + cell,
                     moment / scale_of(trend, cells, point, plane, cell) - sums[v]);
        }
    }
}

/* Fills a new table. `places` names two planes to be added for each of its own, of which the second may be -1. Groups
 * are as above. */
TF_KERNEL(basis_keep, TF_IN(real) table, TF_IN(tf_index) places, tf_index cells, TF_OUT(real) kept)
{
    const tf_index first = TF_GROUP(0) * BASIS_CELLS, from = places[2 * TF_GROUP(1)] * cells,
                   twin = places[2 * TF_GROUP(1) + 1] * cells, to = TF_GROUP(1) * cells;
    TF_ITEMS(item, vectors_in(cells - first, BASIS_CELLS)) {
        const tf_index cell = first + (tf_index)item * TF_LANES;
        TF_STORE(kept, to + cell, TF_LOAD(table, from + cell) + (twin < 0 ? tf_splat(0) : TF_LOAD(table, twin + cell)));
    }
}

/* The moments at one point, and then `count` - 1 slopes of what the table holds. Groups are as above. */
TF_KERNEL(basis_sum, TF_INOUT(real) table, TF_IN(real) trend, tf_index cells, basis_point point,
          TF_IN(basis_term) terms, TF_IN(int) starts, int count, TF_OUT(real) planes)
{
    const tf_index first = TF_GROUP(0) * BASIS_CELLS, plane = TF_GROUP(1);
    TF_ITEMS(item, items_from(first, cells)) {
        const tf_index start = first + (tf_index)item * BASIS_VECTORS * TF_LANES;
        vreal sums[(int)MOST_PLANES * BASIS_VECTORS];
        if (count == 1)
            sum_terms(sums, table, terms, starts, cells, plane, start, 1);
        else
            sum_terms(sums, table, terms, starts, cells, plane, start, MOST_PLANES);
        TF_UNROLL
        for (int v = 0; v < BASIS_VECTORS; v++) {
            const tf_index cell = start + (tf_index)v * TF_LANES;
            const vreal scale = scale_of(trend, cells, point, plane, cell);
            TF_UNROLL
            for (int along = 0; along < MOST_PLANES; along++)
                if (along < count)
                    TF_STORE(planes, MOMENT_AT(cells, along, plane, cell), sums[along * BASIS_VECTORS + v] * scale);
        }
    }
}

/* Adds to those slopes what the table leaves out. Axis 1 covers them. */
TF_KERNEL(basis_slopes, TF_IN(real) trend, cell_lattice lattice, TF_IN(basis_slope) slopes, TF_INOUT(real) planes)
{
    const tf_index cells = lattice.cells, first = TF_GROUP(0) * BASIS_CELLS;
    const basis_slope of = slopes[TF_GROUP(1)];
    TF_ITEMS(item, vectors_in(cells - first, BASIS_CELLS)) {
        const tf_index cell = first + (tf_index)item * TF_LANES;
        const vreal growth =
            of.growth + TF_LN2 * (of.cold * TF_LOAD(trend, cell) + of.hot * TF_LOAD(trend, 2 * cells + cell));
        vreal moments[MOMENT_PLANES], sums[MOMENT_PLANES];
        TF_UNROLL
        for (int n = 0; n < MOMENT_PLANES; n++) moments[n] = TF_LOAD(planes, MOMENT_AT(cells, 0, n, cell));
        clear_moments(sums, MATRIX_ORDER);
        add_slopes(sums, moments, MATRIX_ORDER,
                   slopes_of(growth, tf_splat(of.drift), tf_splat(-of.lorentz),
                             variance_of_cells(lattice, of.doppler, cell, 1 / lattice.cell)),
                   true);
        TF_UNROLL
        for (int n = 0; n < MOMENT_PLANES; n++) {
            const tf_index at = MOMENT_AT(cells, TF_GROUP(1) + 1, n, cell);
            TF_STORE(planes, at, TF_LOAD(planes, at) + sums[n]);
        }
    }
}

#endif
