/* Smooths a finely sampled spectrum with a slit function, and interpolates the result at the points that are wanted. */
#ifndef TF_TRANSFER_SLIT_H
#define TF_TRANSFER_SLIT_H

#include "common.h"

enum { FILTER_VECTORS = TF_PER_TARGET(4, 1) };

/* Sample j becomes the sum of taps[k] * from[j * stride + k]. With a stride of zero, each SLIT_NODES samples follow one
 * of the `starts` instead. Groups cover the samples from `first` on axis 0, and the planes on axis 1. */
TF_KERNEL(filter_samples, TF_IN(real) from, plane_layout from_layout, TF_IN(real) taps, int length, int stride,
          TF_IN(int) starts, tf_index first, plane_layout layout, TF_OUT(real) to)
{
    const tf_index start = first + TF_GROUP(0) * FILTER_POINTS, plane = PLANE_AT(from_layout, TF_GROUP(1), 0);
    const int count = (int)TF_MIN(layout.points - start, (tf_index)FILTER_POINTS), span = FILTER_VECTORS * TF_LANES;
    TF_ITEMS(item, (count + span - 1) / span) {
        const tf_index sample = start + (tf_index)item * span, at = plane + sample;
        const int own = TF_MIN(span, count - item * span);
        vreal sums[FILTER_VECTORS];
        for (int k = 0; stride != 1 && k < own; k += FILTER_VECTORS) {
            real totals[FILTER_VECTORS];
            tf_index places[FILTER_VECTORS];
            TF_UNROLL
            for (int v = 0; v < FILTER_VECTORS; v++) {
                const tf_index j = sample + TF_MIN(k + v, own - 1);
                places[v] = plane + (stride > 0 ? j * stride : starts[j / SLIT_NODES] + j % SLIT_NODES);
                sums[v] = tf_splat(0);
                totals[v] = 0;
            }
            for (int tap = 0; tap < length; tap += TF_LANES) {
                const vmask exists = tf_lane() < (real)(length - tap);
                TF_UNROLL
                for (int v = 0; v < FILTER_VECTORS; v++)
                    sums[v] = exists ? sums[v] + TF_LOAD(taps, tap) * TF_LOAD(from, places[v] + tap) : sums[v];
            }
            TF_SUM_EACH(sums, totals, FILTER_VECTORS);
            TF_UNROLL
            for (int v = 0; v < FILTER_VECTORS; v++)
                if (k + v < own) to[PLANE_AT(layout, TF_GROUP(1), sample + k + v)] = totals[v];
        }
        if (stride != 1) continue;
        TF_UNROLL
        for (int v = 0; v < FILTER_VECTORS; v++) sums[v] = tf_splat(0);
        for (int tap = 0; tap < length; tap++) {
            TF_UNROLL
            for (int v = 0; v < FILTER_VECTORS; v++) sums[v] += taps[tap] * TF_LOAD(from, at + tap + v * TF_LANES);
        }
        TF_UNROLL
        for (int v = 0; v < FILTER_VECTORS; v++)
            TF_STORE_FIRST(to, PLANE_AT(layout, TF_GROUP(1), sample + v * TF_LANES), sums[v], own - v * TF_LANES);
    }
}

/* The next three do the same with a stride of 1, around a pair of transforms. Groups cover a segment on axis 0, and a
 * batch's pairs on axis 1. Zeros follow a plane's end, and fill the pairs after the last plane's. */
TF_KERNEL(cut_segments, TF_IN(real) from, plane_layout layout, segment_layout segments, TF_OUT(real) pairs)
{
    const tf_index pair = segments.first + TF_GROUP(1), plane = pair / segments.pairs,
                   first = TF_GROUP(0) * TRANSFER_POINTS;
    TF_ITEMS(item, vectors_in(segments.length - first, TRANSFER_POINTS)) {
        const tf_index place = first + (tf_index)item * TF_LANES;
        vreal parts[2];
        TF_UNROLL
        for (int side = 0; side < 2; side++) {
            const tf_index at = (2 * (pair % segments.pairs) + side) * segments.hop + place, left = layout.points - at;
            parts[side] = plane < layout.planes && left > 0 ? TF_LOAD_FIRST(from, PLANE_AT(layout, plane, at), left)
                                                            : tf_splat(0);
        }
        TF_STORE_COMPLEX(pairs, TF_GROUP(1) * segments.length + place, parts[0], parts[1]);
    }
}

/* `response` is the transform of the taps over a segment's length. */
TF_KERNEL(filter_segments, TF_IN(real) response, segment_layout segments, TF_INOUT(real) pairs)
{
    const tf_index first = TF_GROUP(0) * TRANSFER_POINTS;
    TF_ITEMS(item, vectors_in(segments.length - first, TRANSFER_POINTS)) {
        const tf_index place = first + (tf_index)item * TF_LANES, at = TF_GROUP(1) * segments.length + place;
        vreal re, im, gain_re, gain_im;
        TF_LOAD_COMPLEX(pairs, at, re, im);
        TF_LOAD_COMPLEX(response, place, gain_re, gain_im);
        TF_STORE_COMPLEX(pairs, at, re * gain_re + im * gain_im, im * gain_re - re * gain_im);
    }
}

/* The hop is a whole number of vectors. */
TF_KERNEL(join_segments, TF_IN(real) pairs, segment_layout segments, plane_layout layout, TF_OUT(real) to)
{
    const tf_index pair = segments.first + TF_GROUP(1), plane = pair / segments.pairs,
                   first = TF_GROUP(0) * TRANSFER_POINTS;
    TF_ITEMS(item, plane < layout.planes ? vectors_in(segments.hop - first, TRANSFER_POINTS) : 0) {
        const tf_index place = first + (tf_index)item * TF_LANES,
                       at = 2 * (pair % segments.pairs) * segments.hop + place;
        vreal re, im;
        TF_LOAD_COMPLEX(pairs, TF_GROUP(1) * segments.length + place, re, im);
        TF_STORE_FIRST(to, PLANE_AT(layout, plane, at), re, layout.points - at);
        TF_STORE_FIRST(to, PLANE_AT(layout, plane, at + segments.hop), im, layout.points - at - segments.hop);
    }
}

/* Lagrange's polynomial through SLIT_NODES samples from each start, at a fraction past the middle one from the left.
 * If the samples are `gathered`, each point has its own, in order. */
TF_KERNEL(interpolate_samples, TF_IN(real) from, plane_layout from_layout, TF_IN(int) starts, int gathered,
          TF_IN(real) fractions, plane_layout layout, TF_OUT(real) to)
{
    const tf_index first = TF_GROUP(0) * TRANSFER_POINTS;
    TF_ITEMS(item, vectors_in(layout.points - first, TRANSFER_POINTS)) {
        const tf_index at = first + (tf_index)item * TF_LANES;
        const vreal lane = tf_lane() < (real)(layout.points - at) ? tf_lane() : tf_splat(0);
        const vint start = gathered ? tf_to_int(lane * (int)SLIT_NODES) : TF_LOAD_INT(starts, at);
        const int nodes_before = SLIT_NODES / 2 - 1;
        const vreal place = TF_LOAD(fractions, at) + (real)nodes_before;
        for (tf_index plane = 0; plane < layout.planes; plane++) {
            vreal value[SLIT_NODES]; /* Newton's differences leave a constant exactly as it is */
            TF_UNROLL
            for (int k = 0; k < SLIT_NODES; k++)
                value[k] = TF_GATHER(from, PLANE_AT(from_layout, plane, gathered ? at * SLIT_NODES + k : k), start);
            TF_UNROLL
            for (int order = 1; order < SLIT_NODES; order++) {
                TF_UNROLL
                for (int k = SLIT_NODES - 1; k > 0; k--)
                    if (k >= order) value[k] -= value[k - 1];
            }
            vreal sum = value[SLIT_NODES - 1];
            TF_UNROLL
            for (int k = SLIT_NODES - 2; k >= 0; k--)
                sum = value[k] + sum * (place - (real)k) * (TF_R(1.0) / (real)(k + 1));
            TF_STORE_FIRST(to, PLANE_AT(layout, plane, at), sum, layout.points - at);
        }
    }
}

#endif
