/* Resamples by the exact area that each output pixel, a quadrilateral, shares with each input pixel. By Green's
 * theorem, the part of it that lies in one row and to the right of x is a sum over its four edges. */
#ifndef TF_REDUCTION_WARP_H
#define TF_REDUCTION_WARP_H

#include "reduction/pixels.h"

enum {
    WARP_MIDDLE = WARP_BLOCK / 2,
    WARP_CORNERS = WARP_BLOCK + 1,
    CORNER_VECTORS = (WARP_CORNERS + TF_LANES - 1) / TF_LANES,
    CORNER_ROW = CORNER_VECTORS * TF_LANES,
    WARP_VECTORS = WARP_BLOCK / TF_LANES
};

/* One coordinate of the corners from (i, j) on. One within rounding of a pixel's edge is put on it, so that grids that
 * are aligned give back their pixels. */
TF_FUNCTION vreal corners_from(TF_IN(real) numbers, warp_block block, int axis, int i, int j)
{
    vreal place = tf_splat(0);
    if (block.kind == CORNERS_OUTSIDE) return tf_splat(TF_NAN);
    if (block.kind == CORNERS_LISTED) {
        const tf_index at = block.first_number + (axis * WARP_CORNERS + j) * WARP_CORNERS + i;
        place = TF_LOAD_FIRST(numbers, at, WARP_CORNERS - i);
    } else {
        const vreal u = tf_lane() + (real)(i - WARP_MIDDLE);
        const real v = (real)(j - WARP_MIDDLE);
        TF_UNROLL
        for (int power = 3; power >= 0; power--) {
            const tf_index at = block.first_number + axis * WARP_TERMS + 4 * power;
            place = place * u + (((numbers[at + 3] * v + numbers[at + 2]) * v + numbers[at + 1]) * v + numbers[at]);
        }
    }
    const vreal edge = tf_round(place);
    return tf_abs(place - edge) < (real)TF_PICK(TF_R(4e-6), TF_R(1e-7)) ? edge : place;
}

/* The part of an edge within one row: how far it rises, and from where to where in x. */
typedef struct {
    vreal rise, left, width, curve;
} edge_part;

TF_FUNCTION edge_part part_in_row(vreal x0, vreal y0, vreal x1, vreal y1, vreal slope, vreal sign)
{
    const vreal from = clamped_to(y0, tf_splat(0), tf_splat(1)), to = clamped_to(y1, tf_splat(0), tf_splat(1));
    const vreal a = x0 + (from - y0) * slope, b = x1 + (to - y1) * slope;
    const vreal rise = (to - from) * sign, width = tf_abs(a - b);
    const edge_part part = {rise, lesser_of(a, b), width, TF_R(0.5) * rise / greater_of(width, tf_splat(TF_R(1e-20)))};
    return part;
}

TF_FUNCTION vreal area_beyond(const edge_part *parts, real x)
{
    vreal area = tf_splat(0);
    TF_UNROLL
    for (int k = 0; k < 4; k++) {
        const vreal gap = parts[k].left - x, cut = clamped_to(gap + parts[k].width, tf_splat(0), parts[k].width);
        area += parts[k].curve * cut * cut + parts[k].rise * greater_of(gap, tf_splat(0));
    }
    return area;
}

/* The input pixels that four corners reach along one axis, of those from `least` up to `end`. */
typedef struct {
    vreal first, count, extent;
} pixel_reach;

TF_FUNCTION pixel_reach reach_of(const vreal *corners, real least, real end)
{
    const vreal low = lesser_of(lesser_of(corners[0], corners[1]), lesser_of(corners[2], corners[3]));
    const vreal high = greater_of(greater_of(corners[0], corners[1]), greater_of(corners[2], corners[3]));
    const vreal first = rounded_down(clamped_to(low, tf_splat(least), tf_splat(end)));
    const pixel_reach reach = {first, -rounded_down(-clamped_to(high, tf_splat(least), tf_splat(end))) - first,
                               high - low};
    return reach;
}

/* Groups: the blocks of every plane. */
TF_KERNEL(warp_overlap, TF_IN(real) values, TF_IN(real) errors, TF_IN(tf_uint64) flags, TF_IN(warp_block) blocks,
          TF_IN(real) numbers, TF_OUT(real) out, TF_INOUT(real) out_errors, TF_INOUT(real) coverage,
          TF_INOUT(tf_uint64) out_flags, warp_job job)
{
    TF_SHARED(real, corners, 2 * WARP_CORNERS * CORNER_ROW);
    const tf_index across = (job.size.x + WARP_BLOCK - 1) / WARP_BLOCK;
    const tf_index in_plane = across * ((job.size.y + WARP_BLOCK - 1) / WARP_BLOCK);
    const tf_index number = TF_GROUP(0) % in_plane, z = TF_GROUP(0) / in_plane;
    const tf_index left = number % across * WARP_BLOCK, top = number / across * WARP_BLOCK;
    const warp_block block = blocks[number];
    const tf_index origin = box_offset(job.from, block.x, block.y, z);
    const real end_x = (real)(job.from_size.x - block.x), end_y = (real)(job.from_size.y - block.y);
    TF_ITEMS(item, 2 * WARP_CORNERS * CORNER_VECTORS) {
        const int row = item / CORNER_VECTORS, i = item % CORNER_VECTORS * TF_LANES;
        TF_STORE(corners, item * TF_LANES, corners_from(numbers, block, row / WARP_CORNERS, i, row % WARP_CORNERS));
    }
    TF_BARRIER;
    TF_ITEMS(item, (int)TF_MIN(job.size.y - top, (tf_index)WARP_BLOCK) * WARP_VECTORS) {
        const int i = item % WARP_VECTORS * TF_LANES, j = item / WARP_VECTORS;
        const tf_index room = job.size.x - left - i, to = box_offset(job.to, left + i, top + j, z);
        if (room <= 0) continue;
        const vreal zero = tf_splat(0), blank = tf_splat(TF_NAN);
        vreal x[4], y[4], slopes[4];
        TF_UNROLL
        for (int k = 0; k < 4; k++) {
            const int at = (j + k / 2) * CORNER_ROW + i + (k == 1 || k == 2 ? 1 : 0);
            x[k] = TF_LOAD(corners, at);
            y[k] = TF_LOAD(corners, at + WARP_CORNERS * CORNER_ROW);
        }
        const vreal signed_area = TF_R(0.5) * ((x[2] - x[0]) * (y[3] - y[1]) - (x[3] - x[1]) * (y[2] - y[0]));
        const vreal area = tf_abs(signed_area), sign = signed_area < 0 ? tf_splat(-1) : tf_splat(1);
        const pixel_reach columns = reach_of(x, (real)-block.x, end_x), rows = reach_of(y, (real)-block.y, end_y);
        const vmask is_inside = (area < TF_INFINITY) & (columns.extent < job.widest) & (columns.count > 0) &
                                (rows.count > 0) & (tf_lane() < (real)room);
        const vreal width = is_inside ? columns.count : zero, height = is_inside ? rows.count : zero;
        const int most_columns = (int)tf_lanes_max(width), most_rows = (int)tf_lanes_max(height);
        /* An area this small is rounding, and not an overlap. */
        const vreal sliver = (real)TF_PICK(TF_R(3e-7), TF_R(1e-14)) * lesser_of(rows.extent, tf_splat(1)) *
                             greater_of(width, tf_splat(1));
        TF_UNROLL
        for (int k = 0; k < 4; k++) {
            const vreal rise = y[(k + 1) % 4] - y[k];
            slopes[k] = tf_abs(rise) > TF_R(1e-12) ? (x[(k + 1) % 4] - x[k]) / rise : zero;
        }
        TF_UNROLL
        for (int k = 0; k < 4; k++) {
            x[k] -= columns.first;
            y[k] -= rows.first;
        }
        for (int lane = 0; lane < TF_LANES && lane < room && job.has_flags; lane++) out_flags[to + lane] = 0;

        vreal covered = zero, sum = zero, variance = zero;
        for (int row = 0; row < most_rows; row++) {
            edge_part parts[4];
            TF_UNROLL
            for (int k = 0; k < 4; k++)
                parts[k] =
                    part_in_row(x[k], y[k] - (real)row, x[(k + 1) % 4], y[(k + 1) % 4] - (real)row, slopes[k], sign);
            const vint start = tf_to_int((real)row < height ? rows.first + (real)row : zero) * (int)job.from.row;
            vreal beyond = area_beyond(parts, 0);
            for (int column = 0; column < most_columns; column++) {
                const vreal next = area_beyond(parts, (real)(column + 1)), shared = beyond - next;
                const vmask overlaps = ((real)row < height) & ((real)column < width) & (shared > sliver);
                beyond = next;
                if (!tf_any(overlaps)) continue;
                const vint index = start + tf_to_int(overlaps ? columns.first + (real)column : zero);
                const vreal value = TF_GATHER(values, origin, index);
                const vmask counts = overlaps & is_good_pixel(value);
                covered += counts ? shared : zero;
                sum += counts ? shared * value : zero;
                if (job.has_errors) {
                    const vreal error = TF_GATHER(errors, origin, index);
                    variance += counts ? (job.sums_errors ? shared : shared * shared) * error * error : zero;
                }
                for (unsigned lanes = job.has_flags ? tf_bits_of(counts) : 0; lanes != 0; lanes &= lanes - 1) {
                    const int lane = tf_lowest_bit(lanes);
                    out_flags[to + lane] |= flags[origin + TF_LANE_OF(index, lane)];
                }
            }
        }
        const vreal share = covered > 0 ? lesser_of(covered / area, tf_splat(1)) : zero;
        const vreal scale = job.quantity == WARP_FLUX         ? tf_splat(1)
                            : job.quantity == WARP_BRIGHTNESS ? 1 / covered
                                                              : area / covered;
        const vmask has_value = (covered > 0) & (share >= job.least_coverage);
        TF_STORE_FIRST(out, to, has_value ? sum * scale : blank, room);
        if (job.has_errors) TF_STORE_FIRST(out_errors, to, has_value ? tf_sqrt(variance) * scale : blank, room);
        if (job.wants_coverage) TF_STORE_FIRST(coverage, to, share, room);
    }
}

#endif
