/* Finds the pixels that are significant, as bits, and measures each run of them along a row. */
#ifndef TF_REDUCTION_DETECT_H
#define TF_REDUCTION_DETECT_H

#include "convolve/flags.h"
#include "reduction/pixels.h"

/* The two images that a matched filter sums: d / v and 1 / v, with 0 for a blank. d is the value less the sky, and v is
 * the square of the noise or of the pixel's own error, whichever is greater. The maps and outputs are dense. */
TF_KERNEL(detect_weigh, TF_IN(real) values, TF_IN(real) errors, TF_IN(real) sky, TF_IN(real) noise,
          TF_OUT(real) weighted, TF_OUT(real) weights, weigh_pixels_job job)
{
    const index3 corner = corner_of_group(TF_GROUP(0), job.size, 1);
    TF_ITEMS(item, vectors_in(job.size.x - corner.x, PIXEL_SPAN)) {
        const tf_index x = corner.x + item * TF_LANES, room = job.size.x - x;
        const tf_index from = box_offset(job.from, x, corner.y, corner.z);
        const tf_index to = (corner.z * job.size.y + corner.y) * job.size.x + x;
        const vreal level = job.has_sky ? TF_LOAD_FIRST(sky, to, room) : tf_splat(job.sky);
        vreal error = job.has_noise ? TF_LOAD_FIRST(noise, to, room) : tf_splat(job.noise);
        if (job.has_errors) error = greater_of(TF_LOAD_FIRST(errors, from, room), error);
        const vreal weight = 1 / (error * error), product = (TF_LOAD_FIRST(values, from, room) - level) * weight;
        TF_STORE_FIRST(weighted, to, is_good_pixel(product) ? product : tf_splat(0), room);
        TF_STORE_FIRST(weights, to, is_good_pixel(product) ? weight : tf_splat(0), room);
    }
}

TF_FUNCTION tf_index words_a_row(index3 size)
{
    return (size.x + WORD_PIXELS - 1) / WORD_PIXELS;
}

/* The significance is the filtered d / v over the root of the filtered 1 / v. Items, here and below: words. */
TF_KERNEL(detect_threshold, TF_IN(real) sums, TF_IN(real) weights, TF_OUT(unsigned) bits, TF_INOUT(real) significance,
          index3 size, real threshold, int wants_significance)
{
    const tf_index words = words_a_row(size), first = TF_GROUP(0) * ITEMS_A_GROUP;
    TF_ITEMS(item, (int)TF_MIN(words * size.y * size.z - first, (tf_index)ITEMS_A_GROUP)) {
        const tf_index row = (first + item) / words, left = (first + item) % words * WORD_PIXELS;
        unsigned word = 0;
        for (int x = 0; x < WORD_PIXELS && left + x < size.x; x += TF_LANES) {
            const tf_index at = row * size.x + left + x, room = size.x - left - x;
            const vreal weight = TF_LOAD_FIRST(weights, at, room);
            const vreal ratio = weight > 0 ? TF_LOAD_FIRST(sums, at, room) / tf_sqrt(weight) : tf_splat(TF_NAN);
            word |= tf_bits_of(ratio > threshold) << x;
            if (wants_significance) TF_STORE_FIRST(significance, at, ratio, room);
        }
        bits[first + item] = word;
    }
}

/* Erodes or dilates once. Neighbours differ along at most `connectivity` of the `axes`, and the outside is 0. */
TF_KERNEL(detect_morph, TF_IN(unsigned) bits, TF_OUT(unsigned) out, index3 size, int axes, int connectivity, int erodes)
{
    const tf_index words = words_a_row(size), first = TF_GROUP(0) * ITEMS_A_GROUP;
    TF_ITEMS(item, (int)TF_MIN(words * size.y * size.z - first, (tf_index)ITEMS_A_GROUP)) {
        const tf_index at = first + item, x = at % words, y = at / words % size.y, z = at / words / size.y;
        unsigned all = ~0U, any = 0;
        for (int dz = axes > 2 ? -1 : 0; dz <= (axes > 2 ? 1 : 0); dz++)
            for (int dy = axes > 1 ? -1 : 0; dy <= (axes > 1 ? 1 : 0); dy++) {
                const int steps = dz * dz + dy * dy;
                if (steps > connectivity) continue;
                if (y + dy < 0 || y + dy >= size.y || z + dz < 0 || z + dz >= size.z) {
                    all = 0;
                    continue;
                }
                const tf_index near = at + (dz * size.y + dy) * words;
                const unsigned word = bits[near];
                const unsigned before = word << 1 | (x > 0 ? bits[near - 1] >> (WORD_PIXELS - 1) : 0U);
                const unsigned after = word >> 1 | (x + 1 < words ? bits[near + 1] << (WORD_PIXELS - 1) : 0U);
                all &= steps < connectivity ? word & before & after : word;
                any |= steps < connectivity ? word | before | after : word;
            }
        const tf_index room = size.x - x * WORD_PIXELS;
        out[at] = (erodes ? all : any) & (room < WORD_PIXELS ? (1U << (int)room) - 1 : ~0U);
    }
}

TF_FUNCTION tf_index segments_a_row(segments_job job)
{
    return (job.size.x + SEGMENT_PIXELS - 1) / SEGMENT_PIXELS;
}

/* Where a segment begins: in x, and in which of the box's rows. Its length is in z. */
TF_FUNCTION index3 segment_at(segments_job job, tf_index segment)
{
    const tf_index row = segment / segments_a_row(job), left = segment % segments_a_row(job) * SEGMENT_PIXELS;
    const index3 place = {left, (job.start.z + row / job.own.y) * job.size.y + job.start.y + row % job.own.y,
                          TF_MIN(job.size.x - left, (tf_index)SEGMENT_PIXELS)};
    return place;
}

/* Items, here and below: segments. */
TF_KERNEL(detect_count_runs, TF_INOUT(unsigned) bits, TF_OUT(int) counts, segments_job job)
{
    const tf_index first = TF_GROUP(0) * ITEMS_A_GROUP, segments = segments_a_row(job) * job.own.y * job.own.z;
    TF_ITEMS(item, (int)TF_MIN(segments - first, (tf_index)ITEMS_A_GROUP)) {
        const index3 place = segment_at(job, first + item);
        const tf_index origin = place.y * words_a_row(job.size) * WORD_PIXELS + place.x;
        const int end = (int)place.z;
        int count = 0;
        for (int x = next_flag(bits, origin, 0, end, 0); x < end; count++)
            x = next_flag(bits, origin, next_flag(bits, origin, x, end, ~0U), end, 0);
        counts[first + item] = count;
    }
}

/* `firsts` has the number of each segment's first run. A centroid's weights are the values that are positive. */
TF_KERNEL(detect_measure_runs, TF_INOUT(unsigned) bits, TF_IN(int) firsts, TF_IN(real) weighted, TF_IN(real) weights,
          TF_IN(tf_uint64) flags, TF_OUT(tf_index) integers, TF_OUT(real) reals, segments_job job, int has_flags)
{
    const tf_index first = TF_GROUP(0) * ITEMS_A_GROUP, segments = segments_a_row(job) * job.own.y * job.own.z;
    TF_ITEMS(item, (int)TF_MIN(segments - first, (tf_index)ITEMS_A_GROUP)) {
        const index3 place = segment_at(job, first + item);
        const tf_index origin = place.y * words_a_row(job.size) * WORD_PIXELS + place.x;
        const int end = (int)place.z;
        tf_index run = firsts[first + item];
        for (int x = next_flag(bits, origin, 0, end, 0); x < end; run++) {
            const int length = next_flag(bits, origin, x, end, ~0U) - x;
            const tf_index at = place.y * job.size.x + place.x + x;
            real flux = 0, variance = 0, total = 0, moment = 0, peak = -TF_INFINITY;
            tf_index blanks = 0;
            tf_uint64 seen = 0;
            for (int k = 0; k < length; k++) {
                const real weight = weights[at + k], value = weighted[at + k] / weight;
                if (has_flags) seen |= flags[at + k];
                blanks += weight > 0 ? 0 : 1;
                if (!(weight > 0)) continue;
                flux += value;
                variance += 1 / weight;
                total += TF_MAX(value, (real)0);
                moment += TF_MAX(value, (real)0) * (real)k;
                peak = TF_MAX(value, peak);
            }
            integers[run * RUN_INTEGERS + RUN_START] = place.x + x;
            integers[run * RUN_INTEGERS + RUN_LENGTH] = length;
            integers[run * RUN_INTEGERS + RUN_BLANKS] = blanks;
            integers[run * RUN_INTEGERS + RUN_FLAGS] = (tf_index)seen;
            reals[run * RUN_REALS + RUN_FLUX] = flux;
            reals[run * RUN_REALS + RUN_VARIANCE] = variance;
            reals[run * RUN_REALS + RUN_WEIGHT] = total;
            reals[run * RUN_REALS + RUN_MOMENT] = moment;
            reals[run * RUN_REALS + RUN_PEAK] = peak;
            x = next_flag(bits, origin, x + length, end, 0);
        }
    }
}

/* Each run is its first pixel, its length and its label. */
TF_KERNEL(detect_paint, TF_IN(index3) runs, TF_INOUT(int) labels, tf_index count)
{
    const tf_index first = TF_GROUP(0) * ITEMS_A_GROUP;
    TF_ITEMS(item, (int)TF_MIN(count - first, (tf_index)ITEMS_A_GROUP)) {
        const index3 run = runs[first + item];
        for (tf_index k = 0; k < run.y; k++) labels[run.x + k] = (int)run.z;
    }
}

#endif
