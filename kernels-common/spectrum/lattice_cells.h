/* Hands a lattice's cells to the tree, in place of lines. */
#ifndef TF_SPECTRUM_LATTICE_CELLS_H
#define TF_SPECTRUM_LATTICE_CELLS_H

#include "spectrum/lines.h"

/* The variance that a class's moments are taken about, which grows from cell to cell with the wavenumber. */
TF_FUNCTION vreal variance_of_cells(cell_lattice lattice, real doppler, tf_index cell, real per_length)
{
    const vreal wavenumber = (lattice.origin + (tf_lane() + (real)cell) * lattice.cell) * per_length;
    return doppler * wavenumber * wavenumber;
}

/* Adds to `sums` the imaginary moments, from the first, of a vector of cells that lie x from a leaf's centre. Lengths
 * are in the leaf's radius, and moment n is over n!. Moving a set of lines, or widening them, then multiplies two power
 * series. */
TF_FUNCTION void add_cells(vreal *sums, TF_IN(real) cells, cell_lattice lattice, cell_class widths, tf_index number,
                           tf_index cell, vreal x, real per_radius)
{
    const real ratio = lattice.cell * per_radius, y = widths.lorentz * ratio;
    const vreal variance = variance_of_cells(lattice, widths.doppler, cell, per_radius);
    const tf_index at = MOMENT_AT(lattice.cells, number, 0, cell);
    real broadening[TREE_ORDER + 1], power = 1;
    vreal moving[TREE_ORDER], broadened[TREE_ORDER + 1];
    broadening[0] = 1, moving[0] = tf_splat(1), moving[1] = x;
    TF_UNROLL
    for (int n = 1; n <= TREE_ORDER; n++) {
        broadening[n] = broadening[n - 1] * (y * ((n % 2 == 0 ? TF_R(-1.0) : TF_R(1.0)) / (real)n)); /* less its i */
        broadened[n] = tf_splat(-TF_R(0.0));
        if (n > 1 && n < TREE_ORDER) moving[n] = (x * moving[n - 1] + variance * moving[n - 2]) * (TF_R(1.0) / (real)n);
    }
    TF_UNROLL
    for (int n = 0; n <= TF_MIN((int)TREE_ORDER, MATRIX_ORDER - 1);
         n++) { /* conjugated: a cell counts Lorentz widths downwards */
        const vreal re = power * TF_LOAD(cells, at + 2 * n * BLOCK_CELLS),
                    im = -power * TF_LOAD(cells, at + (2 * n + 1) * BLOCK_CELLS);
        TF_PREFETCH(cells, at + (MOMENT_PLANES + 2 * n) * BLOCK_CELLS);
        TF_PREFETCH(cells, at + (MOMENT_PLANES + 2 * n + 1) * BLOCK_CELLS);
        TF_UNROLL
        for (int m = 1; m <= TREE_ORDER; m++)
            if (m >= n) broadened[m] += broadening[m - n] * ((m - n) % 2 == 1 ? re : im);
        power *= ratio * (TF_R(1.0) / (real)(n + 1));
    }
    TF_UNROLL
    for (int n = 1; n <= TREE_ORDER; n++) {
        TF_UNROLL
        for (int m = 1; m <= TREE_ORDER; m++)
            if (m >= n) sums[m - 1] += moving[m - n] * broadened[n];
    }
}

/* The leaves of the tree, which begin at node `first`. `radius` holds every line of any of them, and `spread` every
 * line's centre. Axis 1 covers the planes. */
TF_KERNEL(lattice_leaves, TF_IN(real) cells, cell_lattice lattice, TF_IN(cell_class) classes, real radius, real spread,
          tf_index first, TF_OUT(tree_node) nodes)
{
    TF_ITEMS(item, NODES_PER_GROUP) {
        const tf_index number = TF_GROUP(0) * NODES_PER_GROUP + item, start = number * LEAF_CELLS;
        if (start >= lattice.cells) continue;
        tree_node leaf;
        leaf.centre = lattice.origin + ((real)start + TF_R(0.5) * (int)LEAF_CELLS) * lattice.cell;
        leaf.radius = radius;
        leaf.spread = spread;
        leaf.dispersion = 0;
        vreal sums[TREE_ORDER];
        TF_UNROLL
        for (int n = 0; n < TREE_ORDER; n++) {
            sums[n] = tf_splat(0);
            leaf.moment[n] = 0;
        }
        for (tf_index k = 0; k < lattice.classes; k++)
            for (tf_index cell = start; cell < start + LEAF_CELLS; cell += TF_LANES) {
                const vreal x = (lattice.origin - leaf.centre) + (tf_lane() + (real)cell) * lattice.cell;
                add_cells(sums, cells, lattice, classes[k], TF_GROUP(1) * lattice.classes + k, cell, x * (1 / radius),
                          1 / radius);
            }
        real factorial = 1;
        TF_UNROLL
        for (int n = 0; n < TREE_ORDER; n++) sums[n] *= factorial *= (real)(n + 1);
        TF_SUM_EACH(sums, leaf.moment, TREE_ORDER);
        nodes[(2 * TF_GROUP(1) + 1) * first + number] = leaf;
    }
}

#endif
