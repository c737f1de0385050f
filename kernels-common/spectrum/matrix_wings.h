/* Matrix method, step 3: what an FFT gets wrong about a tile, as a Chebyshev series. It lacks the wings of the lines
 * outside the tile, and adds those of the tile's periodic images. Both are smooth, and the tree gives both. */
#ifndef TF_SPECTRUM_MATRIX_WINGS_H
#define TF_SPECTRUM_MATRIX_WINGS_H

#include "spectrum/patch.h"

/* Places an item at the Chebyshev nodes of the tile's grid points, moved by `shift`. */
TF_FUNCTION void place_at_nodes(point_patch *patch, matrix_tile tile, TF_IN(real) cosines, int node, real shift)
{
    patch->first_high = patch->last_high = tile.origin;
    patch->first_low = tile.middle + shift - tile.half_width;
    patch->last_low = tile.middle + shift + tile.half_width;
    TF_UNROLL
    for (int v = 0; v < ITEM_VECTORS; v++) {
        patch->high[v] = tf_splat(tile.origin);
        patch->low[v] = tile.middle + shift + tile.half_width * TF_LOAD(cosines, WING_NODES + node + v * TF_LANES);
    }
    clear_patch(patch);
}

/* One group a tile. cosines[k][j] is Chebyshev polynomial k at node j. */
TF_KERNEL(matrix_wings, TF_IN(float) position, TF_IN(real) state, TF_IN(tree_node) nodes, line_layout layout,
          TF_IN(matrix_tile) tiles, TF_IN(image_term) images, TF_IN(real) cosines, sum_rule rule, TF_OUT(real) series)
{
    TF_SHARED(real, terms, (IMAGE_TERMS + 2) * WING_NODES);
    TF_SHARED(real, wings, WING_NODES);
    const matrix_tile tile = tiles[TF_GROUP(0)];
    TF_ITEMS(item, (IMAGE_TERMS + 2) * WING_NODES / ITEM_POINTS) {
        /* Term -2 is the lines below the tile, and term -1 those above it. */
        const int term = item * ITEM_POINTS / WING_NODES - 2;
        const tf_index first = term == -2 ? 0 : term == -1 ? tile.end_line : tile.first_line;
        const tf_index end = term == -2 ? tile.first_line : term == -1 ? layout.lines : tile.end_line;
        const real shift = term < 0 ? 0 : images[term].periods * (tile.cell * (int)TILE_CELLS);
        const real weight = term < 0 ? 1 : -images[term].weight;
        point_patch patch;
        place_at_nodes(&patch, tile, cosines, item * ITEM_POINTS % WING_NODES, shift);
        add_tree(&patch, position, state, nodes, layout, first, end, rule);
        TF_UNROLL
        for (int v = 0; v < ITEM_VECTORS; v++)
            TF_STORE(terms, item * ITEM_POINTS + v * TF_LANES, weight * (patch.sum[v] + patch.lost[v]));
    }
    TF_BARRIER;
    TF_ITEMS(node, WING_NODES) {
        real total = 0;
        for (int term = 0; term < IMAGE_TERMS + 2; term++) total += terms[term * WING_NODES + node];
        wings[node] = total;
    }
    TF_BARRIER;
    TF_ITEMS(k, WING_NODES) {
        real sum = 0;
        for (int j = 0; j < WING_NODES; j++) sum += wings[j] * cosines[k * WING_NODES + j];
        series[TF_GROUP(0) * WING_NODES + k] = sum * (real)(k == 0 ? 1 : 2) / (int)WING_NODES;
    }
}

#endif
