/* Reads the bits that mark a padded box's blanks. */
#ifndef TF_CONVOLVE_FLAGS_H
#define TF_CONVOLVE_FLAGS_H

#include "common.h"

/* The flags from element `at` on. */
TF_FUNCTION unsigned flags_from(TF_INOUT(unsigned) flags, tf_index at)
{
    const int shift = (int)(at & (FLAG_BITS - 1));
    const unsigned first = flags[at >> 5] >> shift;
    return TF_LANES == 1 ? first : first | flags[(at >> 5) + 1] << 1 << (FLAG_BITS - 1 - shift);
}

/* How far past `row` the first blank from `from` on lies, or `end` if none is before that. With `invert` all ones, the
 * first element that is not blank. `row` is the start of a word. */
TF_FUNCTION int next_flag(TF_INOUT(unsigned) flags, tf_index row, int from, int end, unsigned invert)
{
    while (from < end) {
        const unsigned bits = (flags[(row >> 5) + (from >> 5)] ^ invert) >> (from & (FLAG_BITS - 1));
        if (bits != 0) return TF_MIN(from + tf_lowest_bit(bits), end);
        from = (from | (FLAG_BITS - 1)) + 1;
    }
    return end;
}

#endif
