/* A small kernel's whole convolution in one pass, straight from the image to the output.
 *
 * Every window is first summed as if it were plain. A blank in it leaves the sum not finite, and only those sums and
 * the ones at the boundary are done again with care. Groups: blocks of outputs, along x, then y, then z. */
#ifndef TF_CONVOLVE_SMALL_H
#define TF_CONVOLVE_SMALL_H

#include "convolve/extend.h"

enum {
    SMALL_VECTORS = TF_PER_TARGET(4, 1),
    SMALL_WIDTH = SMALL_VECTORS * TF_LANES,
    SMALL_ROWS = 2,
    /* An item's share of each row. Loads that closely follow streamed stores to like addresses stall, so it stores
       last. */
    SMALL_SPAN = TF_PER_TARGET(8, 1) * SMALL_WIDTH
};

/* Over the pixels of a window that are not blank. */
typedef struct {
    vreal sum, weight;
    vmask none_blank;
} careful_sum;

TF_FUNCTION void add_carefully(careful_sum *window, vreal pixel, real tap, real blank_test)
{
    const vreal test = pixel * blank_test;
    const vmask present = test == test; /* NOLINT(misc-redundant-expression) */
    window->sum += tap * (present ? pixel : tf_splat(0));
    window->weight += present ? tf_splat(tap) : tf_splat(0);
    window->none_blank &= present;
}

/* Where a row of a channel's plane starts, or -1. `y` counts from the first row of the first window. */
TF_FUNCTION tf_index source_row(TF_IN(tf_index) beyond, small_job job, tf_index y, tf_index z)
{
    const tf_index row = source_index(job.image.y, beyond, y);
    return row < 0 ? row : box_offset(job.image.source, 0, row, job.image.z.origin + z);
}

/* The outputs of the vector at (x, y). The host sees to it that the weights cannot cancel or underflow. */
TF_FUNCTION vreal careful_outputs(TF_IN(real) source, TF_IN(tf_index) beyond, TF_IN(real) taps, small_job job,
                                  tf_index x, tf_index y, tf_index z)
{
    const axis_map across = job.image.x;
    const int inside = x + across.start >= 0 && x + across.start + job.taps_x + TF_LANES - 1 <= across.length;
    const vreal zero = tf_splat(0);
    careful_sum window = {zero, zero, zero == 0};
    vreal own = zero;
    for (int j = 0; j < job.taps_y; j++) {
        const tf_index row = source_row(beyond, job, y + j, z);
        const int centre = j == -job.image.y.start;
        careful_sum part = {zero, zero, window.none_blank};
        if (inside && row >= 0 && job.image.stand_in == 0) {
            const tf_index first = row + across.origin + across.start + x;
            TF_UNROLL
            for (int i = 0; i < SMALL_TAPS; i++)
                if (i < job.taps_x)
                    add_carefully(&part, TF_LOAD(source, first + i), taps[j * job.taps_x + i], job.blank_test);
            if (centre) own = TF_LOAD(source, first - across.start);
        } else {
            real pixels[TF_LANES + SMALL_TAPS - 1];
            TF_UNROLL
            for (int i = 0; i < TF_LANES + SMALL_TAPS - 1; i++) {
                const int wanted = row >= 0 && i < TF_LANES + job.taps_x - 1 && x + i < across.length + job.taps_x - 1;
                const tf_index column = wanted ? source_index(across, beyond, x + i) : -1;
                pixels[i] = column >= 0 ? (real)source[row + column] : job.image.outside;
            }
            TF_UNROLL
            for (int i = 0; i < SMALL_TAPS; i++) {
                if (i >= job.taps_x) continue;
                const vreal pixel = TF_LOAD(pixels, i),
                            filled = tf_is_nan(pixel * job.blank_test) ? tf_splat(job.image.stand_in) : pixel;
                add_carefully(&part, job.image.stand_in == 0 ? pixel : filled, taps[j * job.taps_x + i],
                              job.blank_test);
                if (centre && i == -across.start) own = pixel;
            }
        }
        window.sum += part.sum, window.weight += part.weight, window.none_blank = part.none_blank;
    }
    vreal value = window.sum;
    if (job.interpolates) value = window.weight == 0 ? tf_splat(TF_NAN) : value / window.weight * job.kernel_sum;
    if (job.spreads) value = window.none_blank ? value : tf_splat(TF_NAN);
    if (job.keeps_blanks) value = tf_is_nan(own * job.blank_test) ? tf_splat(TF_NAN) : value;
    return value;
}

/* Adds a row of pixels to the rows of sums from `top` to `bottom`. The first of those meets it with the taps at `tap`.
 */
TF_FUNCTION void add_row(vreal *sums, TF_IN(real) source, tf_index at, TF_IN(real) taps, int tap, tf_index tap_row,
                         int width, int top, int bottom)
{
    TF_UNROLL
    for (int i = 0; i < width; i++) {
        TF_UNROLL
        for (int v = 0; v < SMALL_VECTORS; v++) {
            const vreal pixel = tf_in_register(TF_LOAD(source, at + i + v * TF_LANES));
            TF_UNROLL
            for (int y = 0; y < SMALL_ROWS; y++)
                if (y >= top && y <= bottom) sums[y * SMALL_VECTORS + v] += taps[tap - (y - top) * tap_row + i] * pixel;
        }
    }
}

/* The plain sums of two rows of SMALL_VECTORS vectors. They share all their rows of pixels but the first and the last.
 */
TF_FUNCTION void plain_sums(vreal *sums, TF_IN(real) source, tf_index at, tf_index row, TF_IN(real) taps,
                            tf_index tap_row, int width, int height)
{
    TF_UNROLL
    for (int k = 0; k < SMALL_ROWS * SMALL_VECTORS; k++) sums[k] = tf_splat(0);
    add_row(sums, source, at, taps, 0, tap_row, width, 0, 0);
    for (int j = 1; j < height; j++) add_row(sums, source, at + j * row, taps, j * width, tap_row, width, 0, 1);
    add_row(sums, source, at + height * row, taps, (height - 1) * width, tap_row, width, 1, 1);
}

/* Each width gets its own loop, unrolled. */
TF_FUNCTION void any_plain_sums(vreal *sums, TF_IN(real) source, tf_index at, tf_index row, TF_IN(real) taps,
                                tf_index tap_row, int width, int height)
{
    switch (width) {
    case 1:
        plain_sums(sums, source, at, row, taps, tap_row, 1, height);
        break;
    case 2:
        plain_sums(sums, source, at, row, taps, tap_row, 2, height);
        break;
    case 3:
        plain_sums(sums, source, at, row, taps, tap_row, 3, height);
        break;
    case 4:
        plain_sums(sums, source, at, row, taps, tap_row, 4, height);
        break;
    default:
        plain_sums(sums, source, at, row, taps, tap_row, SMALL_TAPS, height);
    }
}

/* Fills `results` with the plain sums of `width` outputs from x on, in the rows from y on; a sum whose window passes
 * the boundary is NaN. Returns a bit for each stretch of SMALL_WIDTH that has any which is not finite. */
TF_FUNCTION unsigned plain_span(real *results, TF_IN(real) source, TF_IN(real) taps, small_job job, tf_index x,
                                int width, tf_index y, tf_index z)
{
    const axis_map across = job.image.x, down = job.image.y;
    const int first = (int)TF_MAX(-across.start - x, (tf_index)0);
    const int end = (int)TF_MIN(across.length - across.start - job.taps_x + 1 - x, (tf_index)width);
    const int inside = y + down.start >= 0 && y + down.start + job.taps_y + SMALL_ROWS - 1 <= down.length &&
                       end - first >= SMALL_WIDTH;
    unsigned unfinished = 0;
    for (int at = 0; at < TF_MIN(width, SMALL_SPAN); at += TF_LANES) {
        if (SMALL_SPAN > 1 && inside && at >= first) at = TF_MAX(at, end / TF_LANES * TF_LANES);
        if (at >= width) break;
        TF_UNROLL
        for (int r = 0; r < SMALL_ROWS; r++) TF_STORE(results, r * SMALL_SPAN + at, tf_splat(TF_NAN));
        unfinished |= 1U << at / SMALL_WIDTH;
    }
    const tf_index row = box_offset(job.image.source, across.origin + across.start + x, down.origin + down.start + y,
                                    job.image.z.origin + z);
    for (int next = first; next < end && inside; next += SMALL_WIDTH) {
        const int at = SMALL_SPAN > 1 ? TF_MIN(next, end - SMALL_WIDTH) : 0; /* the last overlaps the one before */
        vreal sums[SMALL_ROWS * SMALL_VECTORS], total = tf_splat(0);
        TF_UNROLL
        for (int k = 0; k < SMALL_ROWS * SMALL_WIDTH; k += LINE_ELEMENTS) /* the rows that no earlier item has read */
            TF_PREFETCH(source,
                        row + (job.taps_y - 1 + k / SMALL_WIDTH) * job.image.source.row + at + k % SMALL_WIDTH + 640);
        any_plain_sums(sums, source, row + at, job.image.source.row, taps, job.tap_row, job.taps_x, job.taps_y);
        TF_UNROLL
        for (int k = 0; k < SMALL_ROWS * SMALL_VECTORS; k++) {
            TF_STORE(results, k / SMALL_VECTORS * SMALL_SPAN + at + k % SMALL_VECTORS * TF_LANES, sums[k]);
            total = k == 0 ? sums[0] : total + sums[k];
        }
        const unsigned stretches = 1U << at / SMALL_WIDTH | 1U << (at + SMALL_WIDTH - 1) / SMALL_WIDTH;
        unfinished |= tf_any(tf_is_nan(total * 0)) ? stretches : 0;
    }
    return unfinished;
}

TF_KERNEL(convolve_small, TF_IN(real) source, TF_IN(tf_index) beyond, TF_IN(real) taps, TF_OUT(real) out, small_job job)
{
    const tf_index group = job.first_group + TF_GROUP(0), z = group / job.groups.x / job.groups.y;
    const tf_index left = group % job.groups.x * job.block_width,
                   top = group / job.groups.x % job.groups.y * job.block_height;
    const tf_index right = TF_MIN(left + job.block_width, job.image.x.length),
                   bottom = TF_MIN(top + job.block_height, job.image.y.length);
    /* Items start on the output's cache lines, so that they can stream. The first has what is left over. */
    const int lead = job.streams ? TF_TO_CACHE_LINE(out, box_offset(job.out, left, top, z)) : 0;
    const tf_index start = left + (lead > 0 ? lead - SMALL_SPAN / 2 : 0);
    for (tf_index y = top; y < bottom; y += SMALL_ROWS) {
        TF_ITEMS(item, (int)(right - start + SMALL_SPAN - 1) / SMALL_SPAN) {
            const tf_index x = TF_MAX(start + item * SMALL_SPAN, left);
            const int width = (int)(TF_MIN(start + (item + 1) * SMALL_SPAN, right) - x);
            real results[SMALL_ROWS * SMALL_SPAN + TF_LANES];
            const unsigned unfinished = plain_span(results, source, taps, job, x, width, y, z);
            for (unsigned rest = unfinished; rest != 0; rest &= rest - 1) {
                const int stretch = SMALL_SPAN > 1 ? tf_lowest_bit(rest) * SMALL_WIDTH : 0;
                unsigned redone = 0;
                TF_UNROLL
                for (int k = 0; k < SMALL_ROWS * SMALL_VECTORS; k++) {
                    const int r = k / SMALL_VECTORS, at = stretch + k % SMALL_VECTORS * TF_LANES;
                    const int wanted = (at < width) & (y + r < bottom);
                    redone |= (unsigned)(wanted & tf_any(tf_is_nan(TF_LOAD(results, r * SMALL_SPAN + at) * 0))) << k;
                }
                for (; redone != 0; redone &= redone - 1) {
                    const int k = tf_lowest_bit(redone), r = k / SMALL_VECTORS,
                              at = stretch + k % SMALL_VECTORS * TF_LANES;
                    const vreal value = careful_outputs(source, beyond, taps, job, x + at, y + r, z);
                    if (r == 0)
                        TF_STORE(results, at, value);
                    else
                        TF_STORE(results, SMALL_SPAN + at, value);
                }
            }
            TF_UNROLL
            for (int r = 0; r < SMALL_ROWS; r++) {
                if (y + r >= bottom) continue;
                const tf_index to = box_offset(job.out, x, y + r, z);
                const int head = job.streams && SMALL_SPAN > 1 ? TF_MIN(TF_TO_CACHE_LINE(out, to), width) : width;
                const int tail = head + (width - head) / LINE_ELEMENTS * LINE_ELEMENTS;
                for (int at = 0; at < TF_MIN(head, SMALL_SPAN); at += TF_LANES)
                    TF_STORE_FIRST(out, to + at, TF_LOAD(results, r * SMALL_SPAN + at), head - at);
                for (int at = head; at < tail && SMALL_SPAN > 1; at += TF_LANES)
                    TF_STREAM(out, to + at, TF_LOAD(results, r * SMALL_SPAN + at));
                for (int at = tail; at < width && SMALL_SPAN > 1; at += TF_LANES)
                    TF_STORE_FIRST(out, to + at, TF_LOAD(results, r * SMALL_SPAN + at), width - at);
            }
        }
    }
    tf_finish_streams();
}

#endif
