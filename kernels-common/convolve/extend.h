/* Copies a box of the image and its margin, applying the boundary. Blanks are flagged and given a plain value. */
#ifndef TF_CONVOLVE_EXTEND_H
#define TF_CONVOLVE_EXTEND_H

#include "common.h"

/* Negative where the boundary leads to no pixel. */
TF_FUNCTION tf_index source_index(axis_map map, TF_IN(tf_index) beyond, tf_index in_box)
{
    tf_index at = map.start + in_box;
    if (at < 0 || at >= map.length) at = beyond[map.beyond + (at < 0 ? at : at - map.length)];
    return at < 0 ? at : map.origin + at;
}

/* Flags the blanks among one word's elements, and replaces them. */
TF_FUNCTION unsigned take_blanks(TF_INOUT(real) padded, tf_index first, real stand_in, int infinity_is_blank)
{
    vreal sum = TF_LOAD(padded, first);
    TF_UNROLL
    for (int k = TF_LANES; k < FLAG_BITS; k += TF_LANES) sum += TF_LOAD(padded, first + k);
    if (!tf_any(tf_is_nan(sum * 0))) return 0;
    unsigned word = 0;
    for (int k = 0; k < FLAG_BITS; k += TF_LANES) {
        const vreal value = TF_LOAD(padded, first + k);
        const vmask blank = tf_is_nan(infinity_is_blank ? value * 0 : value);
        TF_STORE(padded, first + k, blank ? tf_splat(stand_in) : value);
        word |= tf_bits_of(blank) << k;
    }
    return word;
}

/* Groups: spans of a row, runs of rows, planes. The source has no padding. */
TF_KERNEL(convolve_extend, TF_IN(real) source, TF_IN(unsigned char) mask, TF_IN(tf_index) beyond, TF_INOUT(real) padded,
          TF_OUT(unsigned) flags, extend_job job)
{
    const tf_index left = TF_GROUP(0) * EXTEND_SPAN, top = TF_GROUP(1) * EXTEND_ROWS;
    const int width = (int)TF_MIN(job.size.x - left, (tf_index)EXTEND_SPAN);
    const int height = (int)TF_MIN(job.size.y - top, (tf_index)EXTEND_ROWS);
    const tf_index plane = source_index(job.z, beyond, TF_GROUP(2));
    /* The columns from `inner` on are the image's own, and whole vectors of them are copied at once. */
    const tf_index start = job.x.start + left;
    const int inner = (int)TF_MIN(TF_MAX(-start, (tf_index)0), (tf_index)width);
    const int vectors = (int)TF_MAX(TF_MIN(job.x.length - start, (tf_index)width) - inner, (tf_index)0) / TF_LANES;
    for (int y = 0; y < height; y++) {
        const tf_index row = source_index(job.y, beyond, top + y);
        const tf_index from = box_offset(job.source, 0, row, plane),
                       to = box_offset(job.padded, left, top + y, TF_GROUP(2));
        const int exists = plane >= 0 && row >= 0, copied = exists ? vectors * TF_LANES : 0;
        const tf_index first = from + job.x.origin + start + inner;
        TF_ITEMS(item, copied / TF_LANES) {
            vreal value = TF_LOAD(source, first + item * TF_LANES);
            if (job.has_mask) value = TF_LOAD(mask, first + item * TF_LANES) > 0 ? tf_splat(TF_NAN) : value;
            TF_STORE(padded, to + inner + item * TF_LANES, value);
        }
        TF_ITEMS(item, width - copied) {
            const int x = item < inner ? item : item + copied;
            const tf_index column = exists ? source_index(job.x, beyond, left + x) : -1;
            real value = job.outside;
            if (column >= 0) value = job.has_mask && mask[from + column] != 0 ? TF_NAN : source[from + column];
            padded[to + x] = value;
        }
    }
    TF_BARRIER;
    for (int y = 0; y < height; y++) {
        const tf_index row = box_offset(job.padded, left, top + y, TF_GROUP(2));
        TF_ITEMS(word, (width + FLAG_BITS - 1) / FLAG_BITS) {
            flags[(row >> 5) + word] = take_blanks(padded, row + word * FLAG_BITS, job.stand_in, job.infinity_is_blank);
        }
    }
}

#endif
