/* The median, minimum or maximum of each window, without its blanks and what lies outside the image. */
#ifndef TF_REDUCTION_FILTER_H
#define TF_REDUCTION_FILTER_H

#include "reduction/select.h"

/* The pixels that the windows of a vector of outputs reach, from `first` up to `end`. */
typedef struct {
    index3 first, end;
    int is_cut; /* some lanes reach past the ends of a row */
} window_reach;

TF_FUNCTION window_reach window_at(filter_job job, tf_index x, tf_index y, tf_index z)
{
    x += job.start.x;
    y += job.start.y;
    z += job.start.z;
    const window_reach reach = {{TF_MAX(x, (tf_index)(1 - TF_LANES)), TF_MAX(y, (tf_index)0), TF_MAX(z, (tf_index)0)},
                                {TF_MIN(x + job.window.x, job.from_size.x), TF_MIN(y + job.window.y, job.from_size.y),
                                 TF_MIN(z + job.window.z, job.from_size.z)},
                                TF_LANES > 1 && (x < 0 || x + job.window.x - 1 + TF_LANES > job.from_size.x)};
    return reach;
}

/* With NaN past the ends of the row. Only a first or last row has nothing there to load. */
TF_FUNCTION vreal cut_load(TF_IN(real) values, filter_job job, tf_index x, tf_index y, tf_index z)
{
    const tf_index at = box_offset(job.from, x, y, z);
    const vreal lane = clamped_to(tf_lane(), tf_splat((real)-x), tf_splat((real)(job.from_size.x - 1 - x)));
    const int has_room = y > 0 && y + 1 < job.from_size.y && job.from_size.x >= TF_LANES;
    const vreal value = has_room ? TF_LOAD(values, at) : TF_GATHER(values, at, tf_to_int(lane));
    return lane == tf_lane() ? value : tf_splat(TF_NAN);
}

#define WINDOW_ROWS(reach) \
    for (tf_index z = (reach).first.z; z < (reach).end.z; z++) \
        for (tf_index y = (reach).first.y; y < (reach).end.y; y++)
#define WINDOW_PIXELS(reach) WINDOW_ROWS(reach) for (tf_index x = (reach).first.x; x < (reach).end.x; x++)
#define WINDOW_LOAD(buffer, reach) \
    ((reach).is_cut ? cut_load(buffer, job, x, y, z) : TF_LOAD(buffer, box_offset(job.from, x, y, z)))

/* Two tallies take the pixels in turn, so that neither waits for its last step. */
TF_FUNCTION pivot_tally tally_window(TF_IN(real) values, filter_job job, window_reach reach, vreal pivot)
{
    pivot_tally one = empty_tally(), other = empty_tally();
    if (reach.is_cut) {
        WINDOW_PIXELS(reach) one = tallied(one, cut_load(values, job, x, y, z), pivot);
        return one;
    }
    WINDOW_ROWS(reach)
    {
        const tf_index row = box_offset(job.from, 0, y, z);
        tf_index x = reach.first.x;
        for (; x + 1 < reach.end.x; x += 2) {
            one = tallied(one, TF_LOAD(values, row + x), pivot);
            other = tallied(other, TF_LOAD(values, row + x + 1), pivot);
        }
        if (x < reach.end.x) one = tallied(one, TF_LOAD(values, row + x), pivot);
    }
    return both_tallies(one, other);
}

/* `guess` is a value that may be near it, or NaN. */
TF_FUNCTION vreal window_median(TF_IN(real) values, filter_job job, window_reach reach, vreal guess)
{
    vreal count = tf_splat(0), before = tf_splat(0), low = tf_splat(TF_INFINITY), high = tf_splat(-TF_INFINITY);
    WINDOW_PIXELS(reach)
    {
        const vreal value = WINDOW_LOAD(values, reach), good = value + value * 0; /* NaN for a blank */
        count = is_good_pixel(value) ? count + 1 : count;
        before = value == -TF_INFINITY ? before + 1 : before;
        low = lesser_of(good, low);
        high = greater_of(good, high);
    }
    median_search search = begin_search(count, before, low, high);
    for (int pass = 0; tf_any(is_searching(search)); pass++) {
        search = narrowed(search, tally_window(values, job, reach, next_pivot(search, pass, guess)));
        guess = tf_splat(TF_NAN);
    }
    return count > 0 ? found_median(search) : tf_splat(TF_NAN);
}

TF_FUNCTION vreal median_of_three(vreal a, vreal b, vreal c)
{
    return greater_of(lesser_of(a, b), lesser_of(greater_of(a, b), c));
}

/* FILTER_ROWS medians of 3 x 3, from rows that are each sorted once. Returns 0 if a pixel is blank. */
TF_FUNCTION int medians_of_nine(TF_IN(real) values, tf_index at, tf_index row, vreal *medians)
{
    vreal rows[FILTER_ROWS + 2][3], total = tf_splat(0);
    TF_UNROLL
    for (int j = 0; j < FILTER_ROWS + 2; j++) {
        TF_UNROLL
        for (int i = 0; i < 3; i++) rows[j][i] = TF_LOAD(values, at + j * row + i);
        total += rows[j][0] + rows[j][1] + rows[j][2];
        put_in_order(rows[j], 0, 1);
        put_in_order(rows[j], 1, 2);
        put_in_order(rows[j], 0, 1);
    }
    TF_UNROLL
    for (int j = 0; j < FILTER_ROWS; j++)
        medians[j] = median_of_three(greater_of(greater_of(rows[j][0], rows[j + 1][0]), rows[j + 2][0]),
                                     median_of_three(rows[j][1], rows[j + 1][1], rows[j + 2][1]),
                                     lesser_of(lesser_of(rows[j][2], rows[j + 1][2]), rows[j + 2][2]));
    return !tf_any(tf_is_nan(total * 0));
}

/* The value of this rank among two sorted lists: the least, over the ways to take rank + 1 from their starts, of the
 * greatest that is taken. */
TF_FUNCTION vreal ranked_of_both(const vreal *a, int in_a, const vreal *b, int in_b, int rank)
{
    vreal least = tf_splat(TF_INFINITY);
    TF_UNROLL
    for (int i = 0; i <= 10; i++) {
        const int j = rank + 1 - i;
        if (i > in_a || j < 0 || j > in_b) continue;
        const vreal last = i == 0 ? b[j - 1] : j == 0 ? a[i - 1] : greater_of(a[i - 1], b[j - 1]);
        least = i == 0 || j == in_b ? last : lesser_of(last, least);
    }
    return least;
}

/* The same for 5 x 5. Two windows share four rows, of whose 20 values only the middle 6 can be a median. */
TF_FUNCTION int medians_of_25(TF_IN(real) values, tf_index at, tf_index row, vreal *medians)
{
    vreal rows[FILTER_ROWS + 4][5], pairs[FILTER_ROWS / 2 + 1][10], total = tf_splat(0);
    TF_UNROLL
    for (int j = 0; j < FILTER_ROWS + 4; j++) {
        TF_UNROLL
        for (int i = 0; i < 5; i++) rows[j][i] = TF_LOAD(values, at + j * row + i);
        total += (rows[j][0] + rows[j][1]) + (rows[j][2] + rows[j][3]) + rows[j][4];
        put_in_order(rows[j], 0, 3);
        put_in_order(rows[j], 1, 4);
        put_in_order(rows[j], 0, 2);
        put_in_order(rows[j], 1, 3);
        put_in_order(rows[j], 0, 1);
        put_in_order(rows[j], 2, 4);
        put_in_order(rows[j], 1, 2);
        put_in_order(rows[j], 3, 4);
        put_in_order(rows[j], 2, 3);
    }
    if (tf_any(tf_is_nan(total * 0))) return 0;
    TF_UNROLL
    for (int j = 0; j <= FILTER_ROWS / 2; j++) {
        TF_UNROLL
        for (int k = 0; k < 10; k++) pairs[j][k] = ranked_of_both(rows[2 * j + 1], 5, rows[2 * j + 2], 5, k);
    }
    TF_UNROLL
    for (int j = 0; j < FILTER_ROWS / 2; j++) {
        vreal middle[6];
        TF_UNROLL
        for (int k = 0; k < 6; k++) middle[k] = ranked_of_both(pairs[j], 10, pairs[j + 1], 10, 7 + k);
        medians[2 * j] = ranked_of_both(middle, 6, rows[2 * j], 5, 5);
        medians[2 * j + 1] = ranked_of_both(middle, 6, rows[2 * j + 5], 5, 5);
    }
    return 1;
}

TF_FUNCTION void store_filtered(TF_IN(real) own, TF_OUT(real) out, filter_job job, index3 at, vreal value)
{
    const tf_index room = job.size.x - at.x;
    if (job.keeps_blanks)
        value =
            is_good_pixel(TF_LOAD_FIRST(own, box_offset(job.own, at.x, at.y, at.z), room)) ? value : tf_splat(TF_NAN);
    TF_STORE_FIRST(out, box_offset(job.to, at.x, at.y, at.z), value, room);
}

/* Groups, here and below: spans of FILTER_ROWS rows. */
TF_KERNEL(filter_median, TF_IN(real) values, TF_OUT(real) out, filter_job job)
{
    const index3 corner = corner_of_group(TF_GROUP(0), job.size, FILTER_ROWS);
    const tf_index side = job.window.x, top = corner.y + job.start.y;
    const int is_small = (side == 3 || side == 5) && job.window.y == side && job.window.z == 1 && top >= 0 &&
                         top + FILTER_ROWS + side - 1 <= job.from_size.y && corner.y + FILTER_ROWS <= job.size.y;
    TF_ITEMS(item, vectors_in(job.size.x - corner.x, PIXEL_SPAN)) {
        index3 at = {corner.x + item * TF_LANES, corner.y, corner.z};
        const tf_index left = at.x + job.start.x;
        if (is_small && left >= 0 && left + TF_LANES + side - 1 <= job.from_size.x && at.x + TF_LANES <= job.size.x) {
            const tf_index from = box_offset(job.from, left, top, at.z + job.start.z);
            vreal medians[FILTER_ROWS];
            if (side == 3 ? medians_of_nine(values, from, job.from.row, medians)
                          : medians_of_25(values, from, job.from.row, medians)) {
                TF_UNROLL
                for (int j = 0; j < FILTER_ROWS; j++)
                    TF_STORE(out, box_offset(job.to, at.x, at.y + j, at.z), medians[j]);
                continue;
            }
        }
        vreal median = tf_splat(TF_NAN);
        for (; at.y < TF_MIN(corner.y + FILTER_ROWS, job.size.y); at.y++) {
            median = window_median(values, job, window_at(job, at.x, at.y, at.z), median);
            store_filtered(values, out, job, at, median);
        }
    }
}

/* It is launched for one axis of the window at a time. */
TF_KERNEL(filter_extreme, TF_IN(real) values, TF_IN(real) own, TF_OUT(real) out, filter_job job)
{
    const index3 corner = corner_of_group(TF_GROUP(0), job.size, FILTER_ROWS);
    const real sign = job.statistic == FILTER_MAXIMUM ? TF_R(1.0) : -TF_R(1.0);
    TF_ITEMS(item, vectors_in(job.size.x - corner.x, PIXEL_SPAN)) {
        index3 at = {corner.x + item * TF_LANES, corner.y, corner.z};
        for (; at.y < TF_MIN(corner.y + FILTER_ROWS, job.size.y); at.y++) {
            const window_reach reach = window_at(job, at.x, at.y, at.z);
            vreal most = tf_splat(-TF_INFINITY);
            WINDOW_PIXELS(reach)
            {
                const vreal value = WINDOW_LOAD(values, reach);
                most = greater_of(sign * value + value * 0, most);
            }
            store_filtered(own, out, job, at, is_good_pixel(most) ? sign * most : tf_splat(TF_NAN));
        }
    }
}

/* A median's error is sqrt(pi / 2) times the mean's, and an extreme's is that of its pixel. An output has its own flags
 * and those of its window's good pixels. */
TF_KERNEL(filter_companions, TF_IN(real) values, TF_IN(real) errors, TF_IN(tf_uint64) flags, TF_IN(real) filtered,
          TF_INOUT(real) out_errors, TF_INOUT(tf_uint64) out_flags, filter_job job)
{
    const index3 corner = corner_of_group(TF_GROUP(0), job.size, FILTER_ROWS);
    TF_ITEMS(item, vectors_in(job.size.x - corner.x, PIXEL_SPAN)) {
        const tf_index left = corner.x + item * TF_LANES, room = job.size.x - left;
        const int lanes = (int)TF_MIN(room, (tf_index)TF_LANES);
        for (tf_index row = corner.y; row < TF_MIN(corner.y + FILTER_ROWS, job.size.y); row++) {
            const window_reach reach = window_at(job, left, row, corner.z);
            const tf_index to = box_offset(job.to, left, row, corner.z);
            const vreal result = TF_LOAD_FIRST(filtered, to, room), zero = tf_splat(0);
            vreal count = zero, variance = zero;
            for (int lane = 0; lane < lanes && job.has_flags; lane++)
                out_flags[to + lane] = flags[box_offset(job.own, left + lane, row, corner.z)];
            WINDOW_PIXELS(reach)
            {
                const vreal value = WINDOW_LOAD(values, reach);
                if (job.has_errors) {
                    const vreal error = WINDOW_LOAD(errors, reach);
                    const vmask counts = job.statistic == FILTER_MEDIAN ? is_good_pixel(value) : value == result;
                    count += one_where(counts);
                    variance += counts ? error * error : zero;
                }
                const unsigned good = job.has_flags ? tf_bits_of(is_good_pixel(value)) : 0;
                for (int lane = 0; lane < lanes && good != 0; lane++)
                    if (good >> lane & 1) out_flags[to + lane] |= flags[box_offset(job.from, x + lane, y, z)];
            }
            if (!job.has_errors) continue;
            variance /= count;
            if (job.statistic == FILTER_MEDIAN) variance *= (count > 2 ? tf_splat(TF_PI / 2) : tf_splat(1)) / count;
            TF_STORE_FIRST(out_errors, to, is_good_pixel(result) ? tf_sqrt(variance) : tf_splat(TF_NAN), room);
        }
    }
}

#endif
