/* The naive method: every line's profile at every grid point. */
#ifndef TF_SPECTRUM_DIRECT_SUM_H
#define TF_SPECTRUM_DIRECT_SUM_H

#include "spectrum/patch.h"

/* One group a span of the grid. */
TF_KERNEL(direct_sum, TF_IN(float) position, TF_IN(real) state, line_layout layout, TF_IN(real) grid_high,
          TF_IN(real) grid_low, TF_IN(index_span) spans, sum_rule rule, TF_OUT(real) values)
{
    const index_span span = spans[TF_GROUP(0)];
    TF_ITEMS(item, (int)(span.count + ITEM_POINTS - 1) / ITEM_POINTS) {
        point_patch patch;
        load_patch(&patch, grid_high, grid_low, span, item * ITEM_POINTS);
        for (tf_index first = 0; first < layout.lines; first += LINES_PER_SUM)
            add_lines(&patch, position, state, layout, first, TF_MIN(first + LINES_PER_SUM, layout.lines), rule);
        store_patch(&patch, values, layout, span, item * ITEM_POINTS);
    }
}

#endif
