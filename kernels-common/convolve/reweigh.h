/* Corrects the sums whose windows hold blanks, at a cost that grows with the runs of blanks and not with the pixels.
 *
 * A run along a row hides a stretch of each row of taps, whose weight is the difference of two running sums: the
 * "stamps". Each stamp has a whole part, on a grid so coarse that sums of them are exact, and a small rest. */
#ifndef TF_CONVOLVE_REWEIGH_H
#define TF_CONVOLVE_REWEIGH_H

#include "convolve/flags.h"

/* An item's share of a group's rows. It marks its vectors in one word. */
enum { PATCH_VECTORS = TF_PER_TARGET(32, 1), PATCH_WIDTH = PATCH_VECTORS * TF_LANES };

/* The mean over what a window has that is not blank, however little weight that is. `exact` holds each tap as
 * (high + low) * 2^exponent, and each lane scales by its own greatest exponent. */
TF_FUNCTION vreal careful_mean(TF_IN(real) padded, TF_IN(unsigned) flags, TF_IN(real) exact, reweigh_job job,
                               tf_index first_row, int x)
{
    const int width = (int)job.taps.x, end = x + width + TF_LANES - 1;
    const vreal zero = tf_splat(0), none = tf_splat(-TF_HUGE);
    vreal top = none, sum = zero, sum_error = zero, weight = zero, weight_error = zero;
    for (int summing = 0; summing < 2 && (!summing || tf_any(top > none)); summing++) {
        for (tf_index k = 0; k < job.taps.z; k++) {
            for (tf_index j = 0; j < job.taps.y; j++) {
                const tf_index row = first_row + k * job.padded.plane + j * job.padded.row;
                if (next_flag(flags, row, x, end, ~0U) == end) continue;
                for (int i = 0; i < width; i++) {
                    const tf_index tap = 3 * ((k * job.taps.y + j) * width + i);
                    const vmask blank = tf_lanes_of(flags_from(flags, row + x + i));
                    const vreal exponent = blank ? none : tf_splat(exact[tap + 2]);
                    top = TF_MAX(top, exponent);
                    if (!summing) continue;
                    const vreal scale =
                        blank ? zero : tf_power_of_two(TF_MAX(exponent - top, tf_splat(TF_PICK(-120, -1000))));
                    tf_accumulate(&sum, &sum_error, exact[tap] * scale * TF_LOAD(padded, row + x + i));
                    tf_accumulate(&weight, &weight_error, exact[tap] * scale);
                    weight_error += exact[tap + 1] * scale;
                }
            }
        }
    }
    weight += weight_error;
    return weight == 0 ? tf_splat(TF_NAN) : tf_accumulated(sum, sum_error) / weight;
}

/* Whether the windows of `height` rows of a patch have a blank. */
TF_FUNCTION int patch_has_blank(TF_IN(unsigned) flags, reweigh_job job, tf_index first_row, int x, int end, int height)
{
    unsigned any = 0;
    for (tf_index k = 0; k < job.taps.z; k++) {
        for (tf_index j = 0; j < job.taps.y + height - 1 && any == 0; j++) {
            const tf_index words = (first_row + k * job.padded.plane + j * job.padded.row) >> 5;
            for (int word = x >> 5; word <= (end - 1) >> 5; word++) any |= flags[words + word];
        }
    }
    return any != 0;
}

/* Where the stamp for a run's end at `edge` starts, for the vector at x. */
TF_FUNCTION int stamp_offset(int x, int edge, int width)
{
    return TF_MIN(TF_MAX(x - edge + width, -STAMP_MARGIN), width) + STAMP_MARGIN;
}

/* Adds up the weight that blanks hide from one row of a patch. Returns the vectors that lost any, and counts the runs.
 */
TF_FUNCTION unsigned stamp_runs(vreal *whole, vreal *rest, int *runs, TF_IN(unsigned) flags, TF_IN(real) stamps,
                                reweigh_job job, tf_index first_row, int x, int end)
{
    const int width = (int)job.taps.x, stamp_length = width + 2 * STAMP_MARGIN;
    unsigned touched = 0;
    for (tf_index k = 0; k < job.taps.z; k++) {
        for (tf_index j = 0; j < job.taps.y; j++) {
            const tf_index row = first_row + k * job.padded.plane + j * job.padded.row;
            const tf_index stamp = 2 * (k * job.taps.y + j) * stamp_length;
            int start = next_flag(flags, row, x, end, 0);
            while (start < end) {
                const int stop = next_flag(flags, row, start, end, ~0U);
                const int first = PATCH_VECTORS == 1 ? 0 : TF_MAX(start - width + 1 - x, 0) / TF_LANES;
                const int last = PATCH_VECTORS == 1 ? 0 : TF_MIN(stop - 1 - x, end - width - x) / TF_LANES;
                for (int v = first; v <= last; v++) {
                    const tf_index to = stamp + stamp_offset(x + v * TF_LANES, stop, width);
                    const tf_index from = stamp + stamp_offset(x + v * TF_LANES, start, width);
                    whole[v] += TF_LOAD(stamps, to) - TF_LOAD(stamps, from);
                    rest[v] += TF_LOAD(stamps, to + stamp_length) - TF_LOAD(stamps, from + stamp_length);
                }
                touched |= (2U << last) - (1U << first);
                *runs += 1;
                start = next_flag(flags, row, stop, end, 0);
            }
        }
    }
    return touched;
}

/* Groups: spans of a row, runs of rows, planes. The output has no padding. */
TF_KERNEL(convolve_reweigh, TF_IN(real) padded, TF_IN(unsigned) flags, TF_IN(real) stamps, TF_IN(real) exact,
          TF_INOUT(real) to, reweigh_job job)
{
    const int left = (int)TF_GROUP(0) * REWEIGH_SPAN, columns = (int)job.size.x;
    const tf_index top = TF_GROUP(1) * REWEIGH_ROWS;
    const int height = (int)TF_MIN(job.size.y - top, (tf_index)REWEIGH_ROWS);
    const int shift = (int)(job.padded.first & (FLAG_BITS - 1)); /* rows are addressed from the start of a word */
    TF_ITEMS(item, (TF_MIN(columns - left, REWEIGH_SPAN) + PATCH_WIDTH - 1) / PATCH_WIDTH) {
        const int x = left + item * PATCH_WIDTH, end = TF_MIN(x + PATCH_WIDTH, columns) + (int)job.taps.x - 1;
        const tf_index first_row = box_offset(job.padded, -shift, top, TF_GROUP(2));
        if (!patch_has_blank(flags, job, first_row, x + shift, end + shift, height)) continue;
        vreal whole[PATCH_VECTORS], rest[PATCH_VECTORS];
        for (int v = 0; v < PATCH_VECTORS; v++) whole[v] = rest[v] = tf_splat(0);
        for (int y = 0; y < height; y++) {
            const tf_index row = first_row + y * job.padded.row;
            int runs = 0;
            unsigned touched = stamp_runs(whole, rest, &runs, flags, stamps, job, row, x + shift, end + shift);
            for (; touched != 0; touched &= touched - 1) {
                const int v = PATCH_VECTORS == 1 ? 0 : tf_lowest_bit(touched), at = x + v * TF_LANES;
                const tf_index out = box_offset(job.to, at, top + y, TF_GROUP(2));
                vreal value = TF_LOAD_FIRST(to, out, columns - at);
                if (job.spreads) {
                    value = whole[v] > 0 ? tf_splat(TF_NAN) : value;
                } else {
                    const vreal weight = (1 - whole[v]) - rest[v];
                    const vmask kept =
                        tf_lanes_of(job.keeps_blanks ? flags_from(flags, row + shift + at + job.centre) : 0U);
                    const vreal size = kept ? tf_splat(TF_HUGE) : TF_ABS(weight);
                    const vmask doubtful = size < job.doubt * (real)runs;
                    value /= weight;
                    if (tf_any(doubtful))
                        value = doubtful ? careful_mean(padded, flags, exact, job, row, at + shift) * job.kernel_sum
                                         : value;
                    value = kept ? tf_splat(TF_NAN) : value;
                }
                TF_STORE_FIRST(to, out, value, columns - at);
                whole[v] = rest[v] = tf_splat(0);
            }
        }
    }
}

#endif
