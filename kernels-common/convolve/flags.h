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

/* One past the last flag from `from` to `end`, or `from` if there is none. */
TF_FUNCTION int after_last_flag(TF_INOUT(unsigned) flags, tf_index row, int from, int end)
{
    for (; end > from; end = (end - 1) & ~(FLAG_BITS - 1)) {
        unsigned bits = flags[(row >> 5) + ((end - 1) >> 5)] << (-end & (FLAG_BITS - 1));
        if (bits == 0) continue;
        for (; bits >> (FLAG_BITS - 1) == 0; bits <<= 1) end--;
        break;
    }
    return TF_MAX(end, from);
}

/* How many words cover the next `span` of the elements that are left. */
TF_FUNCTION int words_in(tf_index left, int span)
{
    return ((int)TF_MIN(left, (tf_index)span) + FLAG_BITS - 1) / FLAG_BITS;
}

/* Whether two rows have the same flags in all the words that hold those from x to `end`. */
TF_FUNCTION int have_same_flags(TF_INOUT(unsigned) flags, tf_index row, tf_index other, int x, int end)
{
    for (int word = x >> 5; word <= (end - 1) >> 5; word++)
        if (flags[(row >> 5) + word] != flags[(other >> 5) + word]) return 0;
    return 1;
}

#endif
