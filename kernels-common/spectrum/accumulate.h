/* Adds one source's share to a spectrum and its slopes, and keeps the records that the sum is checked by. */
#ifndef TF_SPECTRUM_ACCUMULATE_H
#define TF_SPECTRUM_ACCUMULATE_H

#include "common.h"

enum { CHECK_TURNS = TF_PER_TARGET(1, CHECK_STRANDS), CHECK_SLOTS = (int)CHECKS_PER_GROUP * CHECK_TURNS };

/* The share is in `narrow` if `is_narrow`, and else in `wide`. */
#define LOAD_SHARE(at) (is_narrow ? TF_LOAD(narrow, at) : TF_LOAD(wide, at))

/* `factors` has one for everything, since a whole factor may be outside a real's range when its products are not.
 * Then come one for errors, the error that underflow may add, and two for each route. A route to plane 0 is the first.
 * Anything that is not finite makes a record's error NaN. */
TF_KERNEL(accumulate, TF_IN(real) wide, TF_IN(float) narrow, int is_narrow, share_layout share,
          TF_IN(checked_points) stretches, tf_index stretch_count, TF_IN(plane_route) routes, int route_count,
          TF_IN(real) factors, plane_layout layout, TF_INOUT(real) sums)
{
    TF_SHARED(real, slots, 4 * CHECK_SLOTS);
    const tf_index first = TF_GROUP(0) * CHECKS_PER_GROUP;
    const int count = (int)TF_MIN(stretch_count - first, (tf_index)CHECKS_PER_GROUP);
    TF_ITEMS(item, count * CHECK_TURNS) {
        const tf_index start = stretches[first + item / CHECK_TURNS].first;
        const int points = (int)TF_MIN(layout.points - start, (tf_index)CHECKED_POINTS);
        vreal least = tf_splat(TF_INFINITY), greatest = tf_splat(0), doubt = tf_splat(0), poison = tf_splat(0);
        for (int k = 0; k < route_count; k++) {
            const plane_route route = routes[k];
            const real common = factors[0], own = factors[3 + 2 * k], of_values = factors[4 + 2 * k];
            for (int point = item % CHECK_TURNS; point < points; point += CHECK_TURNS * TF_LANES) {
                const tf_index at = start + point, to = PLANE_AT(layout, route.to, at);
                const vmask exists = tf_lane() < (real)(points - point);
                vreal sum = LOAD_SHARE(at) * common * of_values;
                if (route.from > 0) sum += LOAD_SHARE(route.from * share.stride + at) * common * own;
                sum = exists ? sum : tf_splat(0);
                if (route.keeps) sum += TF_LOAD(sums, to);
                TF_STORE_FIRST(sums, to, sum, points - point);
                poison += sum * 0;
                if (route.to > 0) continue;
                least = exists ? TF_MIN(least, sum) : least;
                greatest = TF_MAX(greatest, sum);
                if (share.doubts > 0) doubt = exists ? TF_MAX(LOAD_SHARE(share.doubts + at), doubt) : doubt;
            }
        }
        real flag = 0;
        TF_SUM_EACH(&poison, &flag, 1);
        slots[item] = tf_lanes_min(least);
        slots[CHECK_SLOTS + item] = tf_lanes_max(greatest);
        slots[2 * CHECK_SLOTS + item] = tf_lanes_max(doubt);
        slots[3 * CHECK_SLOTS + item] = flag;
    }
    TF_BARRIER;
    TF_ITEMS(item, count) {
        const checked_points stretch = stretches[first + item];
        const tf_index record = stretch.first / CHECKED_POINTS * RECORD_REALS;
        real least = TF_INFINITY, greatest = 0, doubt = 0, flag = 0, tile_floor = 0;
        for (int slot = item * CHECK_TURNS; slot < (item + 1) * CHECK_TURNS; slot++) {
            least = TF_MIN(least, slots[slot]);
            greatest = TF_MAX(greatest, slots[CHECK_SLOTS + slot]);
            doubt = TF_MAX(doubt, slots[2 * CHECK_SLOTS + slot]);
            flag += slots[3 * CHECK_SLOTS + slot];
        }
        if (routes[0].to > 0) {
            sums[record + ERROR_RECORD] += flag;
            continue;
        }
        for (int tile = stretch.first_tile; tile < stretch.end_tile; tile++) {
            const real own = is_narrow ? (real)narrow[share.floors + tile] : wide[share.floors + tile];
            tile_floor = TF_MAX(tile_floor, own);
        }
        sums[record + LEAST_RECORD] = least;
        sums[record + GREATEST_RECORD] = greatest;
        const real before = routes[0].keeps ? sums[record + ERROR_RECORD] : 0;
        sums[record + ERROR_RECORD] = before + (tile_floor + doubt + factors[2]) * factors[0] * factors[1] + flag;
    }
}

#endif
