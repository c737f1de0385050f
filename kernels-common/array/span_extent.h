/* The least value, the greatest and the mean square of each of a list of spans. */
#ifndef TF_ARRAY_SPAN_EXTENT_H
#define TF_ARRAY_SPAN_EXTENT_H

#include "common.h"

enum { EXTENT_ITEMS = TF_PER_TARGET(1, 64) };

/* The vector at `at` within a span, with the span's first element standing in for lanes past its end. */
TF_FUNCTION vreal load_within(TF_IN(real) values, index_span span, tf_index at)
{
    return tf_lane() < (real)(span.count - at) ? TF_LOAD(values, span.first + at) : tf_splat(values[span.first]);
}

/* One group a span. No span is empty. */
TF_KERNEL(span_extent, TF_IN(real) values, TF_IN(index_span) spans, TF_OUT(value_extent) extents)
{
    TF_SHARED(real, leasts, EXTENT_ITEMS);
    TF_SHARED(real, greatests, EXTENT_ITEMS);
    TF_SHARED(real, mean_squares, EXTENT_ITEMS);
    const index_span span = spans[TF_GROUP(0)];
    const tf_index stride = (tf_index)EXTENT_ITEMS * TF_LANES;
    TF_ITEMS(item, EXTENT_ITEMS) {
        vreal least = tf_splat(values[span.first]), greatest = least;
        for (tf_index at = (tf_index)item * TF_LANES; at < span.count; at += stride) {
            const vreal value = load_within(values, span, at);
            least = TF_MIN(least, value);
            greatest = TF_MAX(greatest, value);
        }
        leasts[item] = tf_lanes_min(least);
        greatests[item] = tf_lanes_max(greatest);
    }
    TF_BARRIER;
    TF_ITEMS(item, EXTENT_ITEMS) {
        real magnitude = 1 / TF_HUGE;
        for (int k = 0; k < EXTENT_ITEMS; k++) magnitude = TF_MAX(magnitude, TF_MAX(-leasts[k], greatests[k]));
        vreal squares = tf_splat(0);
        for (tf_index at = (tf_index)item * TF_LANES; at < span.count; at += stride) {
            const vreal value = TF_LOAD(values, span.first + at) * (1 / magnitude);
            squares += tf_lane() < (real)(span.count - at) ? value * value : tf_splat(0);
        }
        real sum = 0;
        TF_SUM_EACH(&squares, &sum, 1);
        mean_squares[item] = sum / (real)span.count;
    }
    TF_BARRIER;
    TF_ITEMS(item, 1) {
        value_extent whole = {leasts[0], greatests[0], mean_squares[0]};
        for (int k = 1; k < EXTENT_ITEMS; k++) {
            whole.least = TF_MIN(whole.least, leasts[k]);
            whole.greatest = TF_MAX(whole.greatest, greatests[k]);
            whole.mean_square += mean_squares[k];
        }
        extents[TF_GROUP(0)] = whole;
    }
}

#endif
