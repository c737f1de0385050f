/* Hands a lattice's cells to the matrix method and the tree, in place of lines. */
#ifndef TF_SPECTRUM_LATTICE_CELLS_H
#define TF_SPECTRUM_LATTICE_CELLS_H

#include "spectrum/lines.h"

/* The variance that a class's moments are taken about, which grows from cell to cell with the wavenumber. */
TF_FUNCTION vreal variance_of_cells(cell_lattice lattice, real doppler, tf_index cell, real per_length)
{
    const vreal wavenumber = (lattice.origin + (tf_lane() + (real)cell) * lattice.cell) * per_length;
    return doppler * wavenumber * wavenumber;
}

/* As matrix_spread, for tiles whose cells and classes are the lattice's own. Axis 2 covers the planes. */
TF_KERNEL(lattice_spread, TF_IN(real) cells, cell_lattice lattice, TF_IN(cell_class) cell_classes,
          TF_IN(matrix_tile) tiles, TF_IN(width_class) classes, tf_index stride, TF_OUT(real) planes)
{
    const width_class widths = classes[TF_GROUP(1)];
    const matrix_tile tile = tiles[widths.tile];
    const tf_index number = TF_GROUP(1) - tile.first_class;
    const real scale = 1 / lattice.cell;
    const tf_index first = (tf_index)tf_first(tf_round(tf_splat((tile.origin - lattice.origin) * scale)));
    TF_ITEMS(item, CELLS_PER_GROUP / TF_LANES) {
        const tf_index at = TF_GROUP(0) * CELLS_PER_GROUP + (tf_index)item * TF_LANES, cell = first + at;
        vreal moments[MOMENT_PLANES];
        TF_UNROLL
        for (int n = 0; n < MOMENT_PLANES; n++)
            moments[n] =
                cell >= 0 && cell < lattice.cells
                    ? TF_LOAD(cells,
                              ((TF_GROUP(2) * lattice.classes + number) * MOMENT_PLANES + n) * lattice.cells + cell)
                    : tf_splat(0);
        widen_moments(moments, MATRIX_ORDER,
                      variance_of_cells(lattice, cell_classes[number].doppler, cell, scale) -
                          widths.variance * scale * scale);
        TF_UNROLL
        for (int n = 0; n < MATRIX_ORDER; n++)
            TF_STORE_COMPLEX(planes, TF_GROUP(2) * stride + (TF_GROUP(1) * MATRIX_ORDER + n) * TILE_CELLS + at,
                             moments[2 * n], moments[2 * n + 1]);
    }
}

/* Adds to `sums` the imaginary moments, from the first, of a vector of cells that lie x from a leaf's centre. Lengths
 * are in the leaf's radius. */
TF_FUNCTION void add_cells(vreal *sums, TF_IN(real) cells, cell_lattice lattice, cell_class widths, tf_index number,
                           tf_index cell, vreal x, real per_radius)
{
    const real ratio = lattice.cell * per_radius, y = widths.lorentz * ratio;
    vreal moments[2 * (TREE_ORDER + 1)];
    real power = 1;
    TF_UNROLL
    for (int n = 0; n <= TREE_ORDER; n++) { /* conjugated, since a cell counts Lorentz widths downwards */
        const tf_index at = (number * MOMENT_PLANES + 2 * (tf_index)n) * lattice.cells + cell;
        moments[2 * n] = n < MATRIX_ORDER ? power * TF_LOAD(cells, at) : tf_splat(0);
        moments[2 * n + 1] = n < MATRIX_ORDER ? -power * TF_LOAD(cells, at + lattice.cells) : tf_splat(0);
        power *= ratio;
    }
    widen_moments(moments, TREE_ORDER + 1, variance_of_cells(lattice, widths.doppler, cell, per_radius));
    /* The binomial theorem, one row of Pascal's triangle at a time. */
    TF_UNROLL
    for (int row = 1; row <= TREE_ORDER; row++) {
        TF_UNROLL
        for (int n = TREE_ORDER; n > 0; n--) {
            if (n < row) continue;
            moments[2 * n] += x * moments[2 * n - 2] - y * moments[2 * n - 1];
            moments[2 * n + 1] += x * moments[2 * n - 1] + y * moments[2 * n - 2];
        }
    }
    TF_UNROLL
    for (int n = 0; n < TREE_ORDER; n++) sums[n] += moments[2 * n + 3];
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
        TF_SUM_EACH(sums, leaf.moment, TREE_ORDER);
        nodes[(2 * TF_GROUP(1) + 1) * first + number] = leaf;
    }
}

#endif
