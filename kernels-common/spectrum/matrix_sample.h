/* Matrix method, step 4: interpolates each tile at its grid points, and adds its wing correction. */
#ifndef TF_SPECTRUM_MATRIX_SAMPLE_H
#define TF_SPECTRUM_MATRIX_SAMPLE_H

#include "common.h"

/* The cardinal B-spline with coefficients samples[start...], at `fraction` past sample `index` (de Boor). */
TF_FUNCTION vreal spline_value(TF_IN(real) samples, tf_index start, vreal index, vreal fraction)
{
    const real least = tf_lanes_min(index);
    const int span = (int)(tf_lanes_max(index) - least) + 1;
    const tf_index first = start + (int)least + (1 - SPLINE_ORDER / 2);
    vreal value[SPLINE_ORDER];
    TF_UNROLL
    for (int k = 0; k < SPLINE_ORDER; k++) value[k] = TF_LOOK_UP(samples, first + k, tf_to_int(index - least), span);
    TF_UNROLL
    for (int left = SPLINE_ORDER - 1; left > 0; left--) {
        TF_UNROLL
        for (int k = 0; k < SPLINE_ORDER - 1; k++)
            if (k < left)
                value[k] += (fraction + (real)(left - 1 - k)) * (TF_R(1.0) / (real)left) * (value[k + 1] - value[k]);
    }
    return value[0];
}

TF_FUNCTION vreal chebyshev_value(TF_IN(real) series, tf_index start, vreal x)
{
    vreal next = tf_splat(0), after = tf_splat(0);
    TF_UNROLL
    for (int k = WING_NODES - 1; k > 0; k--) {
        const vreal term = (series[start + k] - after) + 2 * x * next;
        after = next;
        next = term;
    }
    return (series[start] - after) + x * next;
}

/* Groups cover spans of the grid on axis 0, and the planes on axis 1. A tile has two samples a cell. */
TF_KERNEL(matrix_sample, TF_IN(real) samples, TF_IN(real) series, TF_IN(matrix_tile) tiles, TF_IN(real) grid_high,
          TF_IN(real) grid_low, TF_IN(index_span) spans, TF_IN(tf_index) tile_of_span, tf_index tile_count,
          tf_index stride, TF_OUT(real) values)
{
    const index_span span = spans[TF_GROUP(0)];
    const matrix_tile tile = tiles[tile_of_span[TF_GROUP(0)]];
    const tf_index number = TF_GROUP(1) * tile_count + tile_of_span[TF_GROUP(0)];
    const real least = TF_GROUP(1) > 0 ? -TF_INFINITY : 0;
    const real spacing = tile.cell / 2, per_sample = 1 / spacing, per_half_width = 1 / tile.half_width;
    TF_ITEMS(item, (int)(span.count + TF_LANES - 1) / TF_LANES) {
        const tf_index at = span.first + (tf_index)item * TF_LANES, left = span.first + span.count - at;
        const vreal high = tf_lane() < (real)left ? TF_LOAD(grid_high, at) : tf_splat(grid_high[at]);
        const vreal along = high - tile.origin;
        const vreal low = tf_sum_error(high, tf_splat(-tile.origin), along) + TF_LOAD(grid_low, at);
        const vreal index = tf_round((along + low) * per_sample - TF_R(0.5));
        const vreal fraction = ((along - index * spacing) + low) * per_sample;
        const vreal value =
            spline_value(samples, number * 2 * TILE_CELLS, index, fraction) +
            chebyshev_value(series, number * WING_NODES, ((along - tile.middle) + low) * per_half_width);
        TF_STORE_FIRST(values, TF_GROUP(1) * stride + at, value < least ? tf_splat(least) : value, left);
    }
}

#endif
