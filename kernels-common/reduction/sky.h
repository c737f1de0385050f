/* The sky's level and noise in each box of a mesh, and the splines through them. */
#ifndef TF_REDUCTION_SKY_H
#define TF_REDUCTION_SKY_H

#include "reduction/select.h"

enum { SKY_SIGMAS = 3, SKY_ROUNDS = 10 }; /* as in photutils */

/* What each item finds in one pass. The first four are summed over the items. */
enum {
    FOUND_COUNT,
    FOUND_BEFORE,
    FOUND_SUM,
    FOUND_SQUARES,
    FOUND_GREATEST,
    FOUND_LEAST,
    FOUND_NUMBERS,
    SKY_ITEMS = TF_PER_TARGET(1, 32)
};

/* Clips a box about its median until nothing more is lost. The sky is then 2.5 median - 1.5 mean or, in a crowded box,
 * the median, as in SExtractor. Each pass over the box either takes the moments of what is left, or narrows the search
 * for its median. Groups: boxes. */
TF_KERNEL(sky_boxes, TF_IN(real) values, TF_INOUT(real) scratch, TF_INOUT(real) mesh, mesh_job job)
{
    TF_SHARED(real, found, FOUND_NUMBERS * SKY_ITEMS);
    const tf_index box = job.first_box + TF_GROUP(0), column = box % job.columns, row = box / job.columns;
    const tf_index left = column * job.width / job.columns, top = row * job.height / job.rows;
    const int width = (int)((column + 1) * job.width / job.columns - left);
    const int height = (int)((row + 1) * job.height / job.rows - top);
    const int across = (width + TF_LANES - 1) / TF_LANES, vectors = across * height;
    const tf_index own = TF_GROUP(0) * job.room;
    TF_ITEMS(item, SKY_ITEMS) {
        for (int y = 0; y < height; y++)
            for (int k = item; k < across; k += SKY_ITEMS) {
                const int x = k * TF_LANES;
                const vreal value =
                    TF_LOAD_FIRST(values, box_offset(job.from, left + x, top - job.top + y, 0), width - x);
                const vmask is_good = is_good_pixel(value) & (tf_lane() < (real)(width - x));
                TF_STORE(scratch, own + (y * across + k) * TF_LANES, is_good ? value : tf_splat(TF_NAN));
            }
    }
    TF_BARRIER;
    real low = -TF_INFINITY, high = TF_INFINITY, median = 0, mean = 0, deviation = 0, count = 0, good = 0;
    median_search search = begin_search(tf_splat(0), tf_splat(0), tf_splat(0), tf_splat(0));
    int pass = -1, turn = -1, is_done = 0; /* turn -1 only finds a centre for the moments; pass -1 takes them */
    while (!is_done) {
        const vreal pivot = next_pivot(search, pass, tf_splat(pass == 0 ? median : TF_NAN));
        TF_ITEMS(item, SKY_ITEMS) {
            pivot_tally seen = empty_tally(), other = empty_tally();
            vreal parts[4] = {tf_splat(0), tf_splat(0), tf_splat(0), tf_splat(0)};
            int k = item;
            for (; k + SKY_ITEMS < vectors && pass >= 0; k += 2 * SKY_ITEMS) {
                seen = tallied(seen, TF_LOAD(scratch, own + k * TF_LANES), pivot);
                other = tallied(other, TF_LOAD(scratch, own + (k + SKY_ITEMS) * TF_LANES), pivot);
            }
            if (k < vectors && pass >= 0) seen = tallied(seen, TF_LOAD(scratch, own + k * TF_LANES), pivot);
            for (; k < vectors && pass < 0; k += SKY_ITEMS) {
                const vreal value = TF_LOAD(scratch, own + k * TF_LANES);
                const vmask is_kept = (value >= low) & (value <= high);
                const vreal apart = is_kept ? value - median : tf_splat(0), kept = is_kept ? value : tf_splat(TF_NAN);
                seen.count += one_where(is_kept);
                seen.under = greater_of(kept, seen.under);
                seen.over = lesser_of(kept, seen.over);
                parts[FOUND_BEFORE] += one_where(value < low);
                parts[FOUND_SUM] += apart;
                parts[FOUND_SQUARES] += apart * apart;
            }
            seen = both_tallies(seen, other);
            parts[FOUND_COUNT] = seen.count;
            real sums[4] = {0, 0, 0, 0};
            TF_SUM_EACH(parts, sums, 4);
            TF_UNROLL
            for (int n = 0; n < 4; n++) found[n * SKY_ITEMS + item] = sums[n];
            found[FOUND_GREATEST * SKY_ITEMS + item] = tf_lanes_max(seen.under);
            found[FOUND_LEAST * SKY_ITEMS + item] = tf_lanes_min(seen.over);
        }
        TF_BARRIER;
        pivot_tally all = empty_tally();
        real before = 0, sum = 0, squares = 0;
        for (int k = 0; k < SKY_ITEMS; k++) {
            const pivot_tally one = {tf_splat(found[FOUND_COUNT * SKY_ITEMS + k]),
                                     tf_splat(found[FOUND_GREATEST * SKY_ITEMS + k]),
                                     tf_splat(found[FOUND_LEAST * SKY_ITEMS + k])};
            all = both_tallies(all, one);
            before += found[FOUND_BEFORE * SKY_ITEMS + k];
            sum += found[FOUND_SUM * SKY_ITEMS + k];
            squares += found[FOUND_SQUARES * SKY_ITEMS + k];
        }
        TF_BARRIER;
        if (pass >= 0) {
            search = narrowed(search, all);
        } else {
            is_done = turn > 0 && count == tf_first(all.count); /* the clip took nothing, so the median stands */
            count = tf_first(all.count);
            const real shift = sum / count, variance = squares / count - shift * shift;
            mean = median + shift;
            deviation = tf_sqrt(TF_MAX(variance, (real)0));
            search = begin_search(all.count, tf_splat(before), all.over, all.under);
        }
        pass++;
        if (turn < 0) {
            good = count;
            median = mean;
            turn = 0;
            pass = -1;
            is_done = !(tf_abs(mean) < TF_INFINITY);
        } else if (!is_done && !tf_any(is_searching(search))) {
            median = tf_first(found_median(search));
            low = TF_MAX(median - (real)SKY_SIGMAS * deviation, low);
            high = TF_MIN(median + (real)SKY_SIGMAS * deviation, high);
            is_done = turn++ == SKY_ROUNDS || !(deviation > 0);
            pass = -1;
        }
    }
    TF_ITEMS(item, 1) {
        const int is_crowded = !(tf_abs(mean - median) < TF_R(0.3) * deviation);
        mesh[box * SKY_RESULTS] = is_crowded ? median : median + TF_R(1.5) * (median - mean);
        mesh[box * SKY_RESULTS + 1] = deviation;
        mesh[box * SKY_RESULTS + 2] = good / (real)(width * height);
    }
}

/* A cubic spline at `t` of the way from one node to the next, from their values and a sixth of their curvatures. */
TF_FUNCTION vreal spline_between(vreal t, real from, real to, real from_curve, real to_curve)
{
    const vreal s = 1 - t;
    return from + t * (to - from) + (s * s - 1) * s * from_curve + (t * t - 1) * t * to_curve;
}

/* The same from the node at `at` to the one that `up` leads to. */
TF_FUNCTION real spline_in_y(TF_IN(real) nodes, tf_index at, tf_index up, real t)
{
    const real s = 1 - t;
    return nodes[at] + t * (nodes[at + up] - nodes[at]) + (s * s - 1) * s * nodes[at + 2] +
           (t * t - 1) * t * nodes[at + up + 2];
}

TF_FUNCTION vreal bicubic_spline(TF_IN(real) nodes, tf_index at, tf_index right, tf_index up, vreal u, real v)
{
    return spline_between(u, spline_in_y(nodes, at, up, v), spline_in_y(nodes, at + right, up, v),
                          spline_in_y(nodes, at + 1, up, v), spline_in_y(nodes, at + right + 1, up, v));
}

/* The first pixel past the middle of box `k`. The cells at the ends reach to the image's edges. */
TF_FUNCTION tf_index cell_start(tf_index k, tf_index length, tf_index boxes)
{
    return k == 0 ? 0 : k >= boxes - 1 ? length : (2 * k + 1) * length / (2 * boxes);
}

/* `nodes` has the sky's mesh, and then the noise's. Groups: the cells between the boxes' middles, of SKY_ROWS rows. */
TF_KERNEL(sky_map, TF_IN(real) nodes, TF_IN(real) values, TF_INOUT(real) sky, TF_INOUT(real) noise,
          TF_INOUT(real) subtracted, sky_job job, real least_noise)
{
    const tf_index cells = TF_MAX(job.columns - 1, (tf_index)1), column = TF_GROUP(0) % cells;
    const tf_index first_row = TF_GROUP(0) / cells * SKY_ROWS, left = cell_start(column, job.width, job.columns);
    const tf_index width = cell_start(column + 1, job.width, job.columns) - left;
    const tf_index right = job.columns > 1 ? SKY_TERMS : 0, up = job.rows > 1 ? job.columns * SKY_TERMS : 0;
    const int runs = TF_PER_TARGET(1, (int)width); /* items that share a row */
    const real step = (real)job.columns / (real)job.width;
    const real start = (real)((2 * left + 1) * job.columns - (2 * column + 1) * job.width) / (real)(2 * job.width);
    TF_ITEMS(item, (int)TF_MIN(job.count - first_row, (tf_index)SKY_ROWS) * runs) {
        const tf_index y = first_row + item / runs, twice = (2 * (job.top + y) + 1) * job.rows - job.height;
        const tf_index row = TF_MAX(TF_MIN(twice / (2 * job.height), job.rows - 2), (tf_index)0);
        const real v = (real)(twice - 2 * row * job.height) / (real)(2 * job.height);
        const tf_index at = (row * job.columns + column) * SKY_TERMS;
        for (int x = item % runs * TF_LANES; x < width; x += runs * TF_LANES) {
            const vreal u = start + (tf_lane() + (real)x) * step, level = bicubic_spline(nodes, at, right, up, u, v);
            const tf_index to = box_offset(job.to, left + x, y, 0);
            if (job.wants_sky) TF_STORE_FIRST(sky, to, level, width - x);
            if (job.wants_noise) {
                const vreal spread = bicubic_spline(nodes, at + job.rows * job.columns * SKY_TERMS, right, up, u, v);
                TF_STORE_FIRST(noise, to, greater_of(tf_splat(least_noise), spread), width - x);
            }
            if (!job.subtracts) continue;
            const vreal value = TF_LOAD_FIRST(values, box_offset(job.from, left + x, y, 0), width - x);
            TF_STORE_FIRST(subtracted, to, is_good_pixel(value) ? value - level : tf_splat(TF_NAN), width - x);
        }
    }
}

#endif
