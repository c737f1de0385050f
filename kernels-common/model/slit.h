/* Smooths a finely sampled spectrum with a slit function, at points that may lie between its samples. */
#ifndef TF_MODEL_SLIT_H
#define TF_MODEL_SLIT_H

#include "common.h"

enum { SLIT_TURNS = TF_PER_TARGET(1, SLIT_STRANDS), SLIT_SLOTS = SLIT_POINTS * SLIT_TURNS };

/* Lagrange's weights for a point `fraction` past the middle one of SLIT_NODES samples, from the left. */
TF_FUNCTION void interpolation_weights(real *weights, real fraction)
{
    TF_UNROLL
    for (int node = 0; node < SLIT_NODES; node++) {
        real product = 1, divisor = 1;
        TF_UNROLL
        for (int other = 0; other < SLIT_NODES; other++) {
            const int place = other + 1 - SLIT_NODES / 2;
            product *= other == node ? 1 : fraction - (real)place;
            divisor *= other == node ? 1 : (real)(node - other);
        }
        weights[node] = product * (1 / divisor);
    }
}

/* Each point takes `length` samples from its start. Their weights are interpolated from `taps`, which has
 * SLIT_NODES - 1 more. Groups cover the points from `first` on axis 0, and the planes on axis 1. */
TF_KERNEL(apply_slit, TF_IN(real) fine, plane_layout fine_layout, TF_IN(real) taps, tf_index length,
          TF_IN(tf_index) starts, TF_IN(real) fractions, tf_index first, plane_layout layout, TF_OUT(real) smoothed)
{
    TF_SHARED(real, slots, (int)SLIT_PLANES * SLIT_SLOTS);
    const tf_index first_point = first + TF_GROUP(0) * SLIT_POINTS, first_plane = TF_GROUP(1) * SLIT_PLANES;
    const int points = (int)TF_MIN(layout.points - first_point, (tf_index)SLIT_POINTS);
    const int planes = (int)TF_MIN(layout.planes - first_plane, (tf_index)SLIT_PLANES);
    TF_ITEMS(item, points * SLIT_TURNS) {
        const tf_index point = first_point + item / SLIT_TURNS;
        const tf_index start = first_plane * fine_layout.stride + starts[point];
        real weights[SLIT_NODES], totals[SLIT_PLANES];
        interpolation_weights(weights, fractions[point]);
        vreal sums[SLIT_PLANES];
        TF_UNROLL
        for (int k = 0; k < SLIT_PLANES; k++) {
            sums[k] = tf_splat(0);
            totals[k] = 0;
        }
        for (tf_index at = item % SLIT_TURNS; at < length; at += (tf_index)SLIT_TURNS * TF_LANES) {
            vreal weight = tf_splat(0);
            TF_UNROLL
            for (int node = 0; node < SLIT_NODES; node++)
                weight += weights[node] * TF_LOAD(taps, at + (SLIT_NODES - 1 - node));
            TF_UNROLL
            for (int k = 0; k < SLIT_PLANES; k++)
                if (k < planes) sums[k] += weight * TF_LOAD(fine, start + k * fine_layout.stride + at);
        }
        TF_SUM_EACH(sums, totals, SLIT_PLANES);
        TF_UNROLL
        for (int k = 0; k < SLIT_PLANES; k++) slots[k * SLIT_SLOTS + item] = totals[k];
    }
    TF_BARRIER;
    TF_ITEMS(item, points * planes) {
        const int plane = item / points, point = item % points;
        real sum = 0;
        for (int turn = 0; turn < SLIT_TURNS; turn++) sum += slots[plane * SLIT_SLOTS + point * SLIT_TURNS + turn];
        smoothed[(first_plane + plane) * layout.stride + first_point + point] = sum;
    }
}

#endif
