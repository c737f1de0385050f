/* Combines frames pixel by pixel. Each pixel's values are sorted, with infinity for a blank, so that it comes last. */
#ifndef TF_REDUCTION_STACK_H
#define TF_REDUCTION_STACK_H

#include "reduction/pixels.h"

enum {
    STACK_BLOCK = TF_PER_TARGET(TF_LANES, WIDEST_STACK_BLOCK), /* pixels whose sorted values lie together */
    MOST_IN_REGISTERS = 32,
    MOST_IN_CACHE = TF_PER_TARGET(1024, 1), /* frames that a core sorts in its own memory */
    STACK_AHEAD = 32
};

/* Adds the flags of a frame's good pixels. */
TF_KERNEL(stack_flags, TF_IN(real) values, TF_IN(tf_uint64) flags, TF_INOUT(tf_uint64) all, tf_index count)
{
    const tf_index first = TF_GROUP(0) * PIXEL_SPAN;
    TF_ITEMS(item, (int)TF_MIN(count - first, (tf_index)PIXEL_SPAN)) {
        const tf_uint64 own = flags[first + item];
        if (own != 0 && tf_abs(values[first + item]) < TF_INFINITY) all[first + item] |= own;
    }
}

/* The values that a mean takes. */
typedef struct {
    vreal low, high;
} clip_bounds;

/* Each lane's value of this rank. */
TF_FUNCTION vreal ranked_value(TF_INOUT(real) sorted, tf_index at, vreal rank, int frames)
{
    const vreal place = clamped_to(rank, tf_splat(0), tf_splat((real)(frames - 1))) * (real)STACK_BLOCK;
    if (!tf_any(place != tf_first(place))) return TF_LOAD(sorted, at + (int)tf_first(place));
    return TF_GATHER(sorted, at, tf_to_int(place + tf_lane()));
}

/* Of the `count` values from rank `first` on. */
TF_FUNCTION vreal sorted_median(TF_INOUT(real) sorted, tf_index at, vreal first, vreal count, int frames)
{
    const vreal lower = rounded_down((count - 1) * TF_R(0.5));
    return TF_R(0.5) * ranked_value(sorted, at, first + lower, frames) +
           TF_R(0.5) * ranked_value(sorted, at, first + count - 1 - lower, frames);
}

/* The distance from the median that holds `held` of `count` values. They are neighbours in the sorted order. */
TF_FUNCTION vreal distance_holding(TF_INOUT(real) sorted, tf_index at, vreal median, int held, int count)
{
    vreal least = tf_splat(TF_INFINITY);
    for (int k = 0; k + held <= count; k++) {
        const vreal down = median - TF_LOAD(sorted, at + k * STACK_BLOCK);
        const vreal up = TF_LOAD(sorted, at + (k + held - 1) * STACK_BLOCK) - median;
        least = lesser_of(greater_of(down, up), least);
    }
    return least;
}

/* The standard deviation from the median absolute deviation. n / (n - 0.8) makes up for its bias in short stacks. */
TF_FUNCTION vreal robust_deviation(TF_INOUT(real) sorted, tf_index at, vreal median, vreal count)
{
    vreal twice = tf_splat(0), left = count;
    for (int n = (int)tf_lanes_max(left); n > 0; n = (int)tf_lanes_max(left)) { /* each count among the lanes */
        const vreal upper = distance_holding(sorted, at, median, n / 2 + 1, n);
        const vreal lower = n % 2 == 1 ? upper : distance_holding(sorted, at, median, n / 2, n);
        twice = left == (real)n ? lower + upper : twice;
        left = left == (real)n ? tf_splat(0) : left;
    }
    return TF_R(0.7413) * twice * count / (count - TF_R(0.8));
}

TF_FUNCTION clip_bounds bounds_about(vreal median, vreal deviation, stack_job job)
{
    const clip_bounds bounds = {median - job.below * deviation, median + job.above * deviation};
    return bounds;
}

TF_FUNCTION vmask is_within(vreal value, clip_bounds bounds)
{
    return (value >= bounds.low) & (value <= bounds.high);
}

TF_FUNCTION vreal standard_deviation(TF_INOUT(real) sorted, tf_index at, int frames, clip_bounds kept, vreal median,
                                     vreal count)
{
    vreal sum = tf_splat(0), squares = tf_splat(0);
    for (int k = 0; k < frames; k++) {
        const vreal value = TF_LOAD(sorted, at + k * STACK_BLOCK);
        const vreal apart = is_within(value, kept) ? value - median : tf_splat(0);
        sum += apart;
        squares += apart * apart;
    }
    const vreal mean = sum / count;
    return tf_sqrt(greater_of(squares / count - mean * mean, tf_splat(0)));
}

/* Clips about the median, round after round. Astropy's mean is of the values within the last bounds. Gnuastro's is of
 * those that were left before the last clip, and it drops a value that lies on a bound. */
TF_FUNCTION clip_bounds clip_in_rounds(TF_INOUT(real) sorted, tf_index at, vreal count, vreal median, stack_job job)
{
    const int is_strict = job.method == STACK_LIKE_GNUASTRO;
    vreal first = tf_splat(0), earlier = tf_splat(TF_INFINITY);
    clip_bounds kept = {ranked_value(sorted, at, first, job.frames), ranked_value(sorted, at, count - 1, job.frames)};
    clip_bounds result = kept;
    vmask goes_on = count > 0;
    for (int turn = 0; turn < job.rounds && tf_any(goes_on); turn++) {
        const vreal deviation = standard_deviation(sorted, at, job.frames, kept, median, count);
        const clip_bounds bounds = bounds_about(median, deviation, job);
        if (job.tolerance > 0) goes_on = goes_on & (earlier - deviation >= job.tolerance * deviation);
        result.low = goes_on ? (is_strict ? kept.low : bounds.low) : result.low;
        result.high = goes_on ? (is_strict ? kept.high : bounds.high) : result.high;
        vreal under = tf_splat(0), through = first + count;
        for (int k = 0; k < job.frames; k++) { /* only the ends need be looked at */
            const vreal value = TF_LOAD(sorted, at + k * STACK_BLOCK);
            const vmask is_out = is_strict ? value <= bounds.low : value < bounds.low;
            if (!tf_any(is_out)) break;
            under += one_where(is_out);
        }
        for (int k = (int)tf_lanes_max(through) - 1; k >= 0; k--) {
            const vreal value = TF_LOAD(sorted, at + k * STACK_BLOCK);
            const vmask is_out = goes_on & (is_strict ? value >= bounds.high : value > bounds.high);
            if (!tf_any(is_out)) break;
            through = is_out ? lesser_of(through, tf_splat((real)k)) : through;
        }
        under = greater_of(under, first);
        const vreal left = through - under;
        goes_on = goes_on & (deviation > 0) & (left < count);
        if (is_strict) result.low = (goes_on & (left <= 0)) ? tf_splat(TF_INFINITY) : result.low;
        goes_on = goes_on & (left > 0);
        if (!tf_any(goes_on)) break;
        first = goes_on ? under : first;
        count = goes_on ? left : count;
        earlier = deviation;
        kept.low = ranked_value(sorted, at, first, job.frames);
        kept.high = ranked_value(sorted, at, first + count - 1, job.frames);
        median = sorted_median(sorted, at, first, count, job.frames);
    }
    return result;
}

TF_FUNCTION vreal frame_error(TF_ALIASED(real) values, stack_frame frame, tf_index pixel, tf_index room)
{
    return TF_LOAD_FIRST(values, frame.errors + pixel, room) * tf_abs(frame.scale);
}

TF_FUNCTION vreal frame_value(TF_ALIASED(real) values, stack_frame frame, tf_index pixel, stack_job job)
{
    vreal value = TF_LOAD_FIRST(values, frame.values + pixel, job.end - pixel) * frame.scale + frame.offset;
    if (job.weighs_by_errors) value = frame_error(values, frame, pixel, job.end - pixel) > 0 ? value : tf_splat(TF_NAN);
    return is_good_pixel(value) ? value : tf_splat(TF_INFINITY);
}

/* Batcher's odd-even merge sort of up to 2^`bits` values. It unrolls to a network, which stays in registers. */
TF_FUNCTION void sort_in_registers(TF_INOUT(real) sorted, tf_index at, int frames, int bits)
{
    vreal held[MOST_IN_REGISTERS];
    const int size = 1 << bits;
    TF_UNROLL
    for (int k = 0; k < size; k++) held[k] = k < frames ? TF_LOAD(sorted, at + k * STACK_BLOCK) : tf_splat(TF_INFINITY);
    TF_UNROLL
    for (int merged = 0; merged < bits; merged++) {
        TF_UNROLL
        for (int step = 0; step < bits; step++) {
            const int run = 1 << merged, apart = run >> step;
            TF_UNROLL
            for (int k = 0; k < size; k++) {
                const int place = k & (2 * run - 1), is_lower = ((k & apart) != 0) == (step > 0);
                if (apart > 0 && is_lower && place + apart < 2 * run) put_in_order(held, k, k + apart);
            }
        }
    }
    TF_UNROLL
    for (int k = 0; k < size; k++)
        if (k < frames) TF_STORE(sorted, at + k * STACK_BLOCK, held[k]);
}

/* `pairs` is a sorting network for the frames. */
TF_FUNCTION void sort_frames(TF_INOUT(real) sorted, tf_index at, TF_IN(int) pairs, stack_job job)
{
    if (job.frames > MOST_IN_REGISTERS / 2 && job.frames <= MOST_IN_REGISTERS) {
        sort_in_registers(sorted, at, job.frames, 5);
        return;
    }
    for (int k = 0; k < job.pairs; k++) {
        const tf_index one = at + pairs[2 * k] * STACK_BLOCK, other = at + pairs[2 * k + 1] * STACK_BLOCK;
        const vreal a = TF_LOAD(sorted, one), b = TF_LOAD(sorted, other);
        TF_STORE(sorted, one, lesser_of(a, b));
        TF_STORE(sorted, other, greater_of(a, b));
    }
}

/* `frames` says where in `values` each one lies. `scratch` has room for every value, in whole blocks. */
TF_KERNEL(stack_combine, TF_ALIASED(real) values, TF_IN(stack_frame) frames, TF_IN(int) pairs, TF_INOUT(real) scratch,
          TF_OUT(real) out, TF_INOUT(real) out_errors, TF_INOUT(real) counts, stack_job job)
{
    TF_SHARED(real, cached, MOST_IN_CACHE * TF_LANES);
    const tf_index first = TF_GROUP(0) * STACK_SPAN;
    const int is_cached = TF_PER_TARGET(job.frames <= MOST_IN_CACHE, 0);
    TF_INOUT(real) sorted = TF_PER_TARGET(is_cached ? cached : scratch, scratch);
    (void)&cached;
    TF_ITEMS(item, vectors_in(job.end - job.first - first, STACK_SPAN)) {
        const tf_index place = first + item * TF_LANES, pixel = job.first + place;
        const tf_index at = is_cached ? 0 : place / STACK_BLOCK * STACK_BLOCK * job.frames + place % STACK_BLOCK;
        const vreal zero = tf_splat(0), blank = tf_splat(TF_NAN);
        vreal count = zero, centre = zero, deviation = zero;
        for (int k = 0; k < job.frames; k++) {
            const vreal value = frame_value(values, frames[k], pixel, job);
            TF_PREFETCH(values, frames[k].values + pixel + STACK_AHEAD);
            count += one_where(value < TF_INFINITY);
            centre += value < TF_INFINITY ? value : zero;
            TF_STORE(sorted, at + k * STACK_BLOCK, value);
        }
        centre /= count;
        if (job.method != STACK_MEAN) sort_frames(sorted, at, pairs, job);
        if (job.method != STACK_MEAN) centre = sorted_median(sorted, at, zero, count, job.frames);
        clip_bounds bounds = {tf_splat(-TF_INFINITY), tf_splat(TF_INFINITY)};
        if (job.method > STACK_BY_MAD) bounds = clip_in_rounds(sorted, at, count, centre, job);
        /* A median's scatter leaves out the outliers that the median itself ignores. */
        const int is_robust =
            job.method == STACK_BY_MAD || (job.method == STACK_MEDIAN && job.wants_spread && !job.has_errors);
        if (is_robust) {
            const vreal least = greater_of(job.signal_share * (centre - job.sky), tf_splat(job.least_deviation));
            deviation = greater_of(robust_deviation(sorted, at, centre, count), least);
        }

        vreal kept = zero, total = zero, sum = zero, squares = zero, variance = zero;
        if (is_robust) bounds = bounds_about(centre, deviation, job);
        bounds.high = lesser_of(bounds.high, tf_splat(TF_PICK_WORD(0x1.fffffep127f, 0x1.fffffffffffffp1023)));
        for (int k = 0; k < job.frames && job.is_plain; k++) {
            const vreal value = TF_LOAD(sorted, at + k * STACK_BLOCK);
            const vreal apart = is_within(value, bounds) ? value - centre : zero;
            kept += one_where(is_within(value, bounds));
            sum += apart;
            squares += apart * apart;
        }
        total = kept;
        for (int k = 0; k < job.frames && !job.is_plain; k++) {
            const vreal value = frame_value(values, frames[k], pixel, job);
            const vreal error = job.has_errors ? frame_error(values, frames[k], pixel, job.end - pixel) : zero;
            if (is_robust) bounds = bounds_about(centre, greater_of(error, deviation), job);
            const vmask is_kept = is_within(value, bounds) & (value < TF_INFINITY);
            const vreal own = job.weighs_by_errors ? 1 / (error * error) : tf_splat(frames[k].weight);
            const vreal weight = is_kept ? own : zero, apart = is_kept ? value - centre : zero;
            kept += one_where(is_kept);
            total += weight;
            sum += weight * apart;
            squares += weight * apart * apart;
            variance += is_kept ? (weight * error) * (weight * error) : zero;
        }
        const vreal shift = sum / total, mean = job.method == STACK_MEDIAN ? centre : centre + shift;
        TF_STORE_FIRST(out, pixel, total > 0 ? mean : blank, job.end - pixel);
        if (!job.wants_spread) continue;
        const vreal scatter = tf_sqrt(greater_of(squares / total - shift * shift, zero) / (kept - 1));
        vreal error = job.has_errors ? tf_sqrt(variance) / total : (kept > 1 ? scatter : blank);
        if (job.method == STACK_MEDIAN) error = kept > 2 ? error * TF_R(1.2533141373155) : error; /* sqrt(pi / 2) */
        TF_STORE_FIRST(out_errors, pixel, total > 0 ? error : blank, job.end - pixel);
        TF_STORE_FIRST(counts, pixel, job.method == STACK_MEDIAN ? count : kept, job.end - pixel);
    }
}

#endif
