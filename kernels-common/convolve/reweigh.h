/* Corrects the sums whose windows hold blanks, at a cost that grows with the runs of blanks and not with the pixels.
 *
 * A run along a row hides a stretch of each row of taps, whose weight is the difference of two running sums: the
 * "stamps". Each stamp has a whole part, on a grid so coarse that sums of them are exact, and a small rest. A few
 * lone blanks cannot lose many digits, so a third part has the plain taps for them. A run that is the same in several
 * rows, as beyond the image's edge, hides a rectangle of taps. Two more parts, summed over the rows too, give that. */
#ifndef TF_CONVOLVE_REWEIGH_H
#define TF_CONVOLVE_REWEIGH_H

#include "convolve/flags.h"

/* What an item corrects at once. It marks each row's vectors in one word. */
enum {
    PATCH_VECTORS = TF_PER_TARGET(16, 1),
    PATCH_WIDTH = PATCH_VECTORS * TF_LANES,
    PATCH_ROWS = TF_PER_TARGET(REWEIGH_ROWS, 1)
};

/* The weight that blanks hide from each of a patch's vectors. */
typedef struct {
    vreal whole[PATCH_VECTORS][PATCH_ROWS], rest[PATCH_VECTORS][PATCH_ROWS], lone[PATCH_VECTORS][PATCH_ROWS];
    unsigned wanted;             /* the columns that have an output which does not stay blank */
    unsigned has_runs, has_lone; /* the columns of those that have been cleared */
    unsigned marked[PATCH_ROWS]; /* the vectors that have lost any */
    int runs[PATCH_ROWS], lone_blanks[PATCH_ROWS];
} hidden_weights;

/* The mean over what a window has that is not blank, however little weight that is. `exact` holds each tap as
 * (high + low) * 2^exponent, and each lane scales by its own greatest exponent. */
TF_FUNCTION vreal careful_mean(TF_INOUT(real) padded, TF_INOUT(unsigned) flags, TF_IN(real) exact, reweigh_job job,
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
TF_FUNCTION int patch_has_blank(TF_INOUT(unsigned) flags, reweigh_job job, tf_index first_row, int x, int end,
                                int height)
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

TF_FUNCTION void clear_column(vreal *column)
{
    TF_UNROLL
    for (int y = 0; y < PATCH_ROWS; y++) column[y] = tf_splat(0);
}

/* It has no branch, and so it is vectorised. */
TF_FUNCTION void mark_rows(unsigned *marked, int *counts, unsigned reached, int top, int bottom)
{
    for (int y = 0; y < PATCH_ROWS; y++) marked[y] |= reached & (0U - (unsigned)((y >= top) & (y <= bottom)));
    for (int y = 0; y < PATCH_ROWS; y++) counts[y] += (y >= top) & (y <= bottom);
}

/* Adds the run of blanks from `start` to `stop` to rows `top` to `bottom` of a patch that is from x to `end` with its
 * margin. The run is in `depth` rows from `row` on, of the windows' plane `k`. */
TF_FUNCTION void stamp_run(hidden_weights *hidden, TF_IN(real) stamps, reweigh_job job, tf_index k, int row, int depth,
                           int x, int end, int start, int stop, int top, int bottom)
{
    const int width = (int)job.taps.x, length = width + 2 * STAMP_MARGIN, step = STAMP_PARTS * length;
    const int first = PATCH_VECTORS == 1 ? 0 : TF_MAX(start - width + 1 - x, 0) / TF_LANES;
    const int last = PATCH_VECTORS == 1 ? 0 : TF_MIN(stop - 1 - x, end - width - x) / TF_LANES;
    const unsigned reached = ((2U << last) - (1U << first)) & hidden->wanted;
    if (reached == 0) return;
    const tf_index plane = k * (job.taps.y + 1), tap_row = plane + row - top; /* which meets the run in the top row */
    /* Runs come in the order of their rows, so the top row has had the most. */
    if (depth == 1 && stop == start + 1 && (real)hidden->lone_blanks[top] < job.most_lone) {
        for (unsigned fresh = reached & ~hidden->has_lone; fresh != 0; fresh &= fresh - 1)
            clear_column(hidden->lone[PATCH_VECTORS == 1 ? 0 : tf_lowest_bit(fresh)]);
        hidden->has_lone |= reached;
        mark_rows(hidden->marked, hidden->lone_blanks, reached, top, bottom);
        for (unsigned left = reached; left != 0; left &= left - 1) {
            const int v = PATCH_VECTORS == 1 ? 0 : tf_lowest_bit(left);
            tf_index at = tap_row * step + 2 * length + stamp_offset(x + v * TF_LANES, stop, width);
            int y = top;
            for (; y + 3 <= bottom && PATCH_ROWS > 1; y += 4, at -= 4 * step) {
                TF_UNROLL
                for (int n = 0; n < TF_MIN(4, PATCH_ROWS); n++)
                    hidden->lone[v][y + n] += TF_LOAD(stamps, at - n * step);
            }
            for (; y <= bottom; y++, at -= step) hidden->lone[v][y] += TF_LOAD(stamps, at);
        }
        return;
    }
    for (unsigned fresh = reached & ~hidden->has_runs; fresh != 0; fresh &= fresh - 1) {
        clear_column(hidden->whole[PATCH_VECTORS == 1 ? 0 : tf_lowest_bit(fresh)]);
        clear_column(hidden->rest[PATCH_VECTORS == 1 ? 0 : tf_lowest_bit(fresh)]);
    }
    hidden->has_runs |= reached;
    mark_rows(hidden->marked, hidden->runs, reached, top, bottom);
    if (depth > 1) mark_rows(hidden->marked, hidden->runs, reached, top, bottom); /* it has the error of two */
    for (unsigned left = reached; left != 0 && depth > 1; left &= left - 1) {
        const int v = PATCH_VECTORS == 1 ? 0 : tf_lowest_bit(left);
        const int to = stamp_offset(x + v * TF_LANES, stop, width), from = stamp_offset(x + v * TF_LANES, start, width);
        for (int y = top; y <= bottom; y++) {
            const tf_index above = (plane + TF_MAX(row - y, 0)) * step + 3 * length,
                           below = (plane + TF_MIN(row + depth - y, (int)job.taps.y)) * step + 3 * length;
#define STRETCH(at) (TF_LOAD(stamps, (at) + to) - TF_LOAD(stamps, (at) + from))
            hidden->whole[v][y] += STRETCH(below) - STRETCH(above);
            hidden->rest[v][y] += STRETCH(below + length) - STRETCH(above + length);
        }
    }
    for (unsigned left = reached; left != 0 && depth == 1; left &= left - 1) {
        const int v = PATCH_VECTORS == 1 ? 0 : tf_lowest_bit(left);
        tf_index to = tap_row * step + stamp_offset(x + v * TF_LANES, stop, width);
        tf_index from = tap_row * step + stamp_offset(x + v * TF_LANES, start, width);
        for (int y = top; y <= bottom; y++, to -= step, from -= step) {
            hidden->whole[v][y] += TF_LOAD(stamps, to) - TF_LOAD(stamps, from);
            hidden->rest[v][y] += TF_LOAD(stamps, to + length) - TF_LOAD(stamps, from + length);
        }
    }
}

TF_FUNCTION void stamp_runs(hidden_weights *hidden, TF_INOUT(unsigned) flags, TF_IN(real) stamps, reweigh_job job,
                            tf_index first_row, int x, int end, int height)
{
    const int rows = (int)job.taps.y;
    hidden->has_runs = hidden->has_lone = 0;
    for (int y = 0; y < PATCH_ROWS; y++) hidden->marked[y] = hidden->runs[y] = hidden->lone_blanks[y] = 0;
    for (tf_index k = 0; k < job.taps.z; k++) {
        for (int j = 0, depth = 1; j < rows + height - 1; j += depth) {
            const tf_index row = first_row + k * job.padded.plane + j * job.padded.row;
            int start = next_flag(flags, row, x, end, 0);
            for (depth = 1; start < end && j + depth < rows + height - 1; depth++)
                if (!have_same_flags(flags, row, row + depth * job.padded.row, x, end)) break;
            const int top = PATCH_ROWS == 1 ? 0 : TF_MAX(j - rows + 1, 0),
                      bottom = PATCH_ROWS == 1 ? 0 : TF_MIN(j + depth - 1, height - 1);
            while (start < end) {
                const int stop = next_flag(flags, row, start, end, ~0U);
                stamp_run(hidden, stamps, job, k, j, depth, x, end, start, stop, top, bottom);
                start = next_flag(flags, row, stop, end, 0);
            }
        }
    }
}

/* The output for the vector at `x` of the windows from `row` on, whose plain sum is `value`. */
TF_FUNCTION vreal reweighed(vreal value, const hidden_weights *hidden, int v, int y, TF_INOUT(real) padded,
                            TF_INOUT(unsigned) flags, TF_IN(real) exact, reweigh_job job, tf_index row, int x)
{
    vreal weight = tf_splat(1);
    if (hidden->has_runs >> v & 1) weight = (1 - hidden->whole[v][y]) - hidden->rest[v][y];
    if (hidden->has_lone >> v & 1) weight -= hidden->lone[v][y];
    if (job.spreads) return weight < 1 ? tf_splat(TF_NAN) : value;
    const real lone_blanks = (real)hidden->lone_blanks[y];
    const vmask kept = tf_lanes_of(job.keeps_blanks ? flags_from(flags, row + x + job.centre) : 0U);
    const vreal size = kept ? tf_splat(TF_HUGE) : TF_ABS(weight);
    const vmask doubtful = size < job.doubt * (real)hidden->runs[y] + job.lone_doubt * lone_blanks * (lone_blanks + 2);
    value /= weight;
    if (tf_any(doubtful)) value = doubtful ? careful_mean(padded, flags, exact, job, row, x) * job.kernel_sum : value;
    return kept ? tf_splat(TF_NAN) : value;
}

/* Makes blank the columns of a patch that lie wholly in blanks which are kept, and returns the others. */
TF_FUNCTION unsigned wanted_columns(TF_INOUT(unsigned) flags, TF_INOUT(real) to, reweigh_job job, tf_index windows,
                                    tf_index outputs, int x, int height)
{
    const unsigned lanes = (2U << (TF_LANES - 1)) - 1;
    if (!job.keeps_blanks || job.spreads) return ~0U;
    unsigned wanted = 0;
    for (int v = 0; v < PATCH_VECTORS && x < job.size.x; v++, x += TF_LANES) {
        int y = 0;
        while (y < height && (flags_from(flags, windows + y * job.padded.row + x + job.centre) & lanes) == lanes) y++;
        if (y < height) wanted |= 1U << v;
        for (int row = 0; row < height && y == height; row++)
            TF_STORE_FIRST(to, outputs + row * job.to.row + x, tf_splat(TF_NAN), job.size.x - x);
    }
    return wanted;
}

/* REWEIGH_ROWS rows of `width` outputs, as far as the box goes. The output has no padding. */
TF_FUNCTION void reweigh_rows(TF_INOUT(real) padded, TF_INOUT(unsigned) flags, TF_IN(real) stamps, TF_IN(real) exact,
                              TF_INOUT(real) to, reweigh_job job, index3 corner, int width)
{
    const int columns = (int)job.size.x, height = (int)TF_MIN(job.size.y - corner.y, (tf_index)REWEIGH_ROWS);
    const int shift = (int)(job.padded.first & (FLAG_BITS - 1)); /* rows are addressed from the start of a word */
    const tf_index first_row = box_offset(job.padded, -shift, corner.y, corner.z);
    TF_ITEMS(item, (width + PATCH_WIDTH - 1) / PATCH_WIDTH) {
        const int x = (int)corner.x + item * PATCH_WIDTH, end = TF_MIN(x + PATCH_WIDTH, columns) + (int)job.taps.x - 1;
        if (!patch_has_blank(flags, job, first_row, x + shift, end + shift, height)) continue;
        for (int top = 0; top < height; top += PATCH_ROWS) {
            hidden_weights hidden;
            hidden.wanted =
                wanted_columns(flags, to, job, first_row + top * job.padded.row + shift,
                               box_offset(job.to, 0, corner.y + top, corner.z), x, TF_MIN(height - top, PATCH_ROWS));
            if (hidden.wanted == 0) continue;
            stamp_runs(&hidden, flags, stamps, job, first_row + top * job.padded.row, x + shift, end + shift,
                       TF_MIN(height - top, PATCH_ROWS));
            for (int y = 0; y < PATCH_ROWS; y++) {
                for (unsigned left = hidden.marked[y]; left != 0; left &= left - 1) {
                    const int v = PATCH_VECTORS == 1 ? 0 : tf_lowest_bit(left), at = x + v * TF_LANES;
                    const tf_index out = box_offset(job.to, at, corner.y + top + y, corner.z);
                    const vreal value = reweighed(TF_LOAD_FIRST(to, out, columns - at), &hidden, v, y, padded, flags,
                                                  exact, job, first_row + (top + y) * job.padded.row, at + shift);
                    TF_STORE_FIRST(to, out, value, columns - at);
                }
            }
        }
    }
}

/* Groups: spans of a row, runs of rows, planes. */
TF_KERNEL(convolve_reweigh, TF_INOUT(real) padded, TF_INOUT(unsigned) flags, TF_IN(real) stamps, TF_IN(real) exact,
          TF_INOUT(real) to, reweigh_job job)
{
    const index3 corner = {TF_GROUP(0) * REWEIGH_SPAN, TF_GROUP(1) * REWEIGH_ROWS, TF_GROUP(2)};
    reweigh_rows(padded, flags, stamps, exact, to, job, corner,
                 (int)TF_MIN(job.size.x - corner.x, (tf_index)REWEIGH_SPAN));
}

#endif
