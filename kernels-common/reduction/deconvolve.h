/* The steps of Richardson and Lucy's method between its two convolutions:
 *     u <- u * (p~ * (d / (p * u + b))) / (p~ * w)
 * u reaches past the image as far as the PSF does, where w is 0, so that light from beyond the edges has a source. */
#ifndef TF_REDUCTION_DECONVOLVE_H
#define TF_REDUCTION_DECONVOLVE_H

#include "reduction/pixels.h"

/* Sets a box within a larger, dense one, with NaN around it. Groups: spans of the larger one's rows. */
TF_KERNEL(deconvolve_inset, TF_IN(real) values, TF_OUT(real) out, inset_job job)
{
    const index3 corner = corner_of_group(TF_GROUP(0), job.size, 1);
    const tf_index y = corner.y - job.start.y, z = corner.z - job.start.z;
    const int is_inside = y >= 0 && y < job.box_size.y && z >= 0 && z < job.box_size.z;
    TF_ITEMS(item, (int)TF_MIN(job.size.x - corner.x, (tf_index)PIXEL_SPAN)) {
        const tf_index x = corner.x + item - job.start.x;
        out[(corner.z * job.size.y + corner.y) * job.size.x + corner.x + item] =
            is_inside && x >= 0 && x < job.box_size.x ? values[box_offset(job.box, x, y, z)] : TF_NAN;
    }
}

/* Stage 0 gives w. Stage 1 gives the first ratio, d - b, which is that of a flat u whatever its level. Later stages
 * turn p * u into the ratio. The background is `level`, or a map. */
TF_KERNEL(deconvolve_ratio, TF_IN(real) data, TF_IN(real) backgrounds, TF_INOUT(real) model, tf_index count, real level,
          int has_map, int stage)
{
    const tf_index first = TF_GROUP(0) * PIXEL_SPAN;
    TF_ITEMS(item, vectors_in(count - first, PIXEL_SPAN)) {
        const tf_index at = first + item * TF_LANES;
        const vreal value = TF_LOAD_FIRST(data, at, count - at), zero = tf_splat(0);
        const vreal background =
            has_map ? greater_of(TF_LOAD_FIRST(backgrounds, at, count - at), zero) : tf_splat(level);
        vreal ratio = one_where(is_good_pixel(value));
        if (stage == 1) ratio = value - background;
        if (stage > 1) ratio = value / (TF_LOAD_FIRST(model, at, count - at) + background);
        TF_STORE_FIRST(model, at, ((ratio > 0) & (ratio < TF_INFINITY)) ? ratio : zero, count - at);
    }
}

/* A pixel that sends almost none of its light to good ones is 0. */
TF_KERNEL(deconvolve_update, TF_IN(real) corrections, TF_IN(real) weights, TF_INOUT(real) estimate, tf_index count,
          int is_first)
{
    const tf_index first = TF_GROUP(0) * PIXEL_SPAN;
    TF_ITEMS(item, vectors_in(count - first, PIXEL_SPAN)) {
        const tf_index at = first + item * TF_LANES;
        const vreal weight = TF_LOAD_FIRST(weights, at, count - at);
        const vreal old = is_first ? tf_splat(1) : TF_LOAD_FIRST(estimate, at, count - at);
        const vreal next = old * (TF_LOAD_FIRST(corrections, at, count - at) / weight);
        TF_STORE_FIRST(estimate, at, weight > TF_R(1e-8) ? next : tf_splat(0), count - at);
    }
}

/* Takes a box out again. It is blank where `known` is or, if that is the weights, where they are under `least`. */
TF_KERNEL(deconvolve_crop, TF_IN(real) estimate, TF_IN(real) known, TF_OUT(real) out, inset_job job, real least)
{
    const index3 corner = corner_of_group(TF_GROUP(0), job.box_size, 1);
    TF_ITEMS(item, vectors_in(job.box_size.x - corner.x, PIXEL_SPAN)) {
        const tf_index x = corner.x + item * TF_LANES, room = job.box_size.x - x;
        const tf_index at =
            ((job.start.z + corner.z) * job.size.y + job.start.y + corner.y) * job.size.x + job.start.x + x;
        const vreal test = TF_LOAD_FIRST(known, at, room);
        const vreal value =
            (is_good_pixel(test) & (test > least)) ? TF_LOAD_FIRST(estimate, at, room) : tf_splat(TF_NAN);
        TF_STORE_FIRST(out, box_offset(job.box, x, corner.y, corner.z), value, room);
    }
}

#endif
