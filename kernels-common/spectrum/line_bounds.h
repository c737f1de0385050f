/* Bounds the widths of loose lines, page by page, as a packed list's index does. */
#ifndef TF_SPECTRUM_LINE_BOUNDS_H
#define TF_SPECTRUM_LINE_BOUNDS_H

#include "common.h"

/* A group takes a page. The three columns begin at `starts` in their buffers, and are padded with their last line. The
 * anchors are where log2(296 K / T) is `first_anchor`, and then less by `anchor_step` each. */
TF_KERNEL(line_bounds, TF_IN(float) hwhm, TF_IN(float) exponent, TF_IN(float) other, index3 starts, tf_index lines,
          tf_index page_lines, real first_anchor, real anchor_step, TF_OUT(column_bounds) bounds)
{
    enum { COLUMNS = BOUNDED_ANCHORS + 2 };
    vreal least[COLUMNS], greatest[COLUMNS];
    for (int k = 0; k < COLUMNS; k++) least[k] = tf_splat(TF_HUGE), greatest[k] = tf_splat(-TF_HUGE);
    for (tf_index at = TF_GROUP(0) * page_lines; at < TF_MIN((TF_GROUP(0) + 1) * page_lines, lines); at += TF_LANES) {
        const vreal power = TF_LOAD(exponent, starts.y + at), factor = tf_quick_exp2(-anchor_step * power);
        vreal width = TF_LOAD(hwhm, starts.x + at) * tf_quick_exp2(first_anchor * power);
        TF_UNROLL
        for (int k = 0; k < COLUMNS; k++, width *= factor) {
            const vreal value = k < BOUNDED_ANCHORS    ? width
                                : k == BOUNDED_ANCHORS ? power
                                                       : TF_LOAD(other, starts.z + at);
            least[k] = TF_MIN(least[k], value), greatest[k] = TF_MAX(greatest[k], value);
        }
    }
    for (int k = 0; k < COLUMNS; k++) {
        bounds[TF_GROUP(0)].least[k] = tf_lanes_min(least[k]);
        bounds[TF_GROUP(0)].greatest[k] = tf_lanes_max(greatest[k]);
    }
}

#endif
