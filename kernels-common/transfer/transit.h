/* The share of a star that a planet's limb hides. One ray grazes each level. The slopes come from one pass back through
 * the same sums, so their cost does not grow with the cube of the levels. */
#ifndef TF_TRANSFER_TRANSIT_H
#define TF_TRANSFER_TRANSIT_H

#include "transfer/transfer.h"

/* The levels' planes are interleaved, so that all that one point needs is close together. */
#define KEPT_AT(slots, slot, at) (((at) / TF_PADDING * (slots) + (slot)) * TF_PADDING + (at) % TF_PADDING)

/* Keeps each plane of a level's absorption coefficient in the slot that its route names. */
TF_KERNEL(keep_level, TF_IN(real) absorbed, plane_layout layer, TF_IN(plane_route) routes, tf_index slots,
          TF_OUT(real) kept)
{
    for (tf_index plane = 0; plane < layer.planes; plane++) {
        TRANSFER_ITEMS(layer)
        {
            const tf_index at = TRANSFER_PLACE;
            TF_STORE_FIRST(kept, KEPT_AT(slots, routes[plane].to, at), TF_LOAD(absorbed, PLANE_AT(layer, plane, at)),
                           layer.points - at);
        }
    }
}

/* An item's three rows of scratch. They hold the light that each ray keeps, and the depth's slopes along each level's
 * radius and absorption. */
enum { PASSED_ROW, RADIUS_ROW, ABSORPTION_ROW };
#define LIMB_AT(row, level) (own + ((row)*limb.rays + (level)) * TF_PER_TARGET(TF_LANES, LIMB_POINTS))

/* The absorption from level `first` up, with each of LIMB_RAYS weights for each. */
TF_FUNCTION void sum_rays(vreal *sums, TF_IN(real) kept, limb_layout limb, tf_index at, TF_IN(real) weights,
                          tf_index table, tf_index first)
{
    TF_UNROLL
    for (int k = 0; k < LIMB_RAYS; k++) sums[k] = tf_splat(0);
    const tf_index levels = KEPT_AT(limb.slots, 0, at), row = table + first * limb.levels;
    for (tf_index level = first; level < limb.levels; level++) {
        const vreal absorption = TF_LOAD(kept, levels + level * TF_PADDING);
        TF_UNROLL
        for (int k = 0; k < LIMB_RAYS; k++) sums[k] += weights[row + level * LIMB_RAYS + k] * absorption;
    }
}

/* Fills the last two rows of scratch from the first. */
TF_FUNCTION void trace_back(TF_INOUT(real) scratch, tf_index own, TF_IN(real) kept, limb_layout limb, tf_index at,
                            TF_IN(real) weights)
{
    for (tf_index first = 0; first < limb.rays; first += LIMB_RAYS) {
        vreal sums[LIMB_RAYS];
        sum_rays(sums, kept, limb, at, weights, limb.rays * limb.levels, first);
        TF_UNROLL
        for (int k = 0; k < LIMB_RAYS; k++)
            TF_STORE(scratch, LIMB_AT(RADIUS_ROW, first + k),
                     sums[k] * TF_LOAD(scratch, LIMB_AT(PASSED_ROW, first + k)));
    }
    tf_index weight = 2 * limb.rays * limb.levels;
    for (tf_index level = 0; level < limb.levels; level++) {
        vreal sums[4] = {tf_splat(0), tf_splat(0), tf_splat(0), tf_splat(0)};
        for (tf_index ray = 0; ray <= level; ray++, weight += 4) {
            const vreal passed = TF_LOAD(scratch, LIMB_AT(PASSED_ROW, ray));
            TF_UNROLL
            for (int k = 0; k < 4; k++) sums[k] += weights[weight + k] * passed;
        }
        TF_STORE(scratch, LIMB_AT(ABSORPTION_ROW, level), sums[3]);
        const vreal absorption = TF_LOAD(kept, KEPT_AT(limb.slots, level, at));
        TF_UNROLL
        for (int k = 0; k < 3; k++) {
            const tf_index near = level + k - 1;
            if (near >= 0 && near < limb.levels)
                TF_STORE(scratch, LIMB_AT(RADIUS_ROW, near),
                         TF_LOAD(scratch, LIMB_AT(RADIUS_ROW, near)) + sums[k] * absorption);
        }
    }
}

/* `weights` has three tables. The first is each level's path on each ray. The others are times the ray's area: that
 * path's slope along the ray's own radius; and, for each level and ray, its slopes along the radii of the level below,
 * that level and the one above, and the path itself.
 *
 * `areas` has a row for each plane: the first level that matters, the opaque disc, and then each ray's area and its
 * level's radius. A route adds the slope in slot `from`, of level `keeps`, to plane `to`. */
TF_KERNEL(transit_depth, TF_IN(real) kept, limb_layout limb, TF_IN(real) weights, TF_IN(real) areas,
          TF_IN(plane_route) routes, tf_index route_count, tf_index groups, TF_INOUT(real) scratch, plane_layout layout,
          TF_INOUT(real) depth)
{
    for (tf_index start = TF_GROUP(0) * LIMB_POINTS; start < layout.points; start += groups * LIMB_POINTS) {
        TF_ITEMS(item, vectors_in(layout.points - start, LIMB_POINTS)) {
            const tf_index at = start + (tf_index)item * TF_LANES;
            const tf_index own = TF_GROUP(0) * LIMB_ROWS * limb.rays * LIMB_POINTS + TF_PER_TARGET(0, item);
            for (tf_index first = 0; first < limb.rays; first += LIMB_RAYS) {
                vreal sums[LIMB_RAYS];
                sum_rays(sums, kept, limb, at, weights, 0, first);
                TF_UNROLL
                for (int k = 0; k < LIMB_RAYS; k++) TF_STORE(scratch, LIMB_AT(PASSED_ROW, first + k), tf_exp(-sums[k]));
            }
            if (layout.planes > 1) trace_back(scratch, own, kept, limb, at, weights);
            for (tf_index plane = 0; plane < layout.planes; plane++) {
                const tf_index row = plane * 2 * (limb.levels + 1);
                vreal hidden = tf_splat(0), lifted = tf_splat(0);
                for (tf_index ray = (tf_index)areas[row]; ray < limb.levels; ray++) {
                    hidden += areas[row + 2 * ray + 2] * (1 - TF_LOAD(scratch, LIMB_AT(PASSED_ROW, ray)));
                    if (plane > 0) lifted += areas[row + 2 * ray + 3] * TF_LOAD(scratch, LIMB_AT(RADIUS_ROW, ray));
                }
                TF_STORE_FIRST(depth, PLANE_AT(layout, plane, at), areas[row + 1] + hidden + lifted,
                               layout.points - at);
            }
            for (tf_index k = 0; k < route_count; k++) {
                const tf_index to = PLANE_AT(layout, routes[k].to, at);
                TF_STORE_FIRST(depth, to,
                               TF_LOAD(depth, to) + TF_LOAD(scratch, LIMB_AT(ABSORPTION_ROW, routes[k].keeps)) *
                                                        TF_LOAD(kept, KEPT_AT(limb.slots, routes[k].from, at)),
                               layout.points - at);
            }
        }
    }
}

#endif
