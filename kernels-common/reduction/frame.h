/* Blanks an image by its mask, weights and flags, and turns its uncertainties into standard deviations. */
#ifndef TF_REDUCTION_FRAME_H
#define TF_REDUCTION_FRAME_H

#include "reduction/pixels.h"

TF_KERNEL(frame_apply, TF_INOUT(real) values, TF_INOUT(real) plane, tf_index count, int role)
{
    const tf_index first = TF_GROUP(0) * PIXEL_SPAN;
    TF_ITEMS(item, vectors_in(count - first, PIXEL_SPAN)) {
        const tf_index at = first + item * TF_LANES;
        const vreal given = TF_LOAD_FIRST(plane, at, count - at), blank = tf_splat(TF_NAN);
        if (role == PLANE_MASK || role == PLANE_WEIGHT) {
            const vreal value = TF_LOAD_FIRST(values, at, count - at);
            const vreal kept = role == PLANE_MASK ? (given == 0 ? value : blank) : (given == 0 ? blank : value);
            TF_STORE_FIRST(values, at, kept, count - at);
        }
        if (role == PLANE_MASK) continue;
        const vreal root = role == PLANE_DEVIATION ? given : tf_sqrt(tf_abs(given));
        const vreal error = role == PLANE_WEIGHT ? 1 / root : root;
        TF_STORE_FIRST(plane, at, (given >= 0) & is_good_pixel(error) ? error : blank, count - at);
    }
}

/* Also adds the flags to `all`. */
TF_KERNEL(frame_apply_flags, TF_INOUT(real) values, TF_IN(tf_uint64) flags, TF_INOUT(tf_uint64) all, tf_index count,
          tf_uint64 bad_bits)
{
    const tf_index first = TF_GROUP(0) * PIXEL_SPAN;
    TF_ITEMS(item, (int)TF_MIN(count - first, (tf_index)PIXEL_SPAN)) {
        const tf_uint64 own = flags[first + item];
        if (own == 0) continue;
        all[first + item] |= own;
        if ((own & bad_bits) != 0) values[first + item] = TF_NAN;
    }
}

#endif
