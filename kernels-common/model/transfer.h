/* Radiative transfer: sums the gases' optical depths, and carries light through a layer. */
#ifndef TF_MODEL_TRANSFER_H
#define TF_MODEL_TRANSFER_H

#include "spectrum/slopes.h"

#define LOAD_PLANE(buffer, layout, plane, at) \
    d_of(TF_LOAD(buffer, at), TF_LOAD(buffer, (plane) * (layout).stride + (at)))

TF_FUNCTION dual transmitted(dual depth)
{
    const vreal share = tf_exp(-depth.value);
    return d_of(share, -share * depth.slope);
}

/* (1 - exp(-depth)) / depth, for either sign: the share of a layer's own light that leaves it. */
TF_FUNCTION dual escaping(dual depth)
{
    const vreal x = depth.value, rest = tf_exp(-x);
    const vmask thin = tf_abs(x) < TF_LN2 / 2, very_thin = tf_abs(x) < TF_R(0.02);
    const vreal inverse = 1 / (very_thin ? tf_splat(1) : x);
    const vreal share = thin ? tf_exp_series(-x) : (1 - rest) * inverse;
    const vreal slope = very_thin ? (TF_R(1.0) / 3 - x / 8) * x - TF_R(0.5) : (rest - share) * inverse;
    return d_of(share, slope * depth.slope);
}

/* 1 / (exp(photon) - 1), for a positive one. */
TF_FUNCTION dual occupation(dual photon)
{
    return d_div(transmitted(photon), d_mul(photon, escaping(photon)));
}

/* Adds a gas's spectrum, times both factors, to one plane or, if `is_first`, stores it there. The spectrum is in
 * `narrow` if `is_narrow`, and else in `wide`. */
TF_KERNEL(add_absorber, TF_IN(real) wide, TF_IN(float) narrow, int is_narrow, real factor, real second_factor,
          plane_layout layout, tf_index plane, int is_first, TF_INOUT(real) sums)
{
    const tf_index first = TF_GROUP(0) * TRANSFER_POINTS;
    TF_ITEMS(item, vectors_in(layout.points - first, TRANSFER_POINTS)) {
        const tf_index at = first + (tf_index)item * TF_LANES, to = plane * layout.stride + at;
        const vreal part = (is_narrow ? TF_LOAD(narrow, at) : TF_LOAD(wide, at)) * factor * second_factor;
        TF_STORE(sums, to, is_first ? part : TF_LOAD(sums, to) + part);
    }
}

/* Turns optical depth into transmittance or, if `absorbed`, into one less that. */
TF_KERNEL(attenuate, plane_layout layout, int absorbed, TF_INOUT(real) planes)
{
    const tf_index first = TF_GROUP(0) * TRANSFER_POINTS;
    TF_ITEMS(item, vectors_in(layout.points - first, TRANSFER_POINTS)) {
        const tf_index at = first + (tf_index)item * TF_LANES;
        const dual depth = d_of(TF_LOAD(planes, at), tf_splat(1)), share = transmitted(depth);
        const dual result = absorbed ? d_of(d_mul(depth, escaping(depth)).value, -share.slope) : share;
        TF_STORE(planes, at, result.value);
        for (tf_index to = layout.stride + at; to < layout.planes * layout.stride; to += layout.stride)
            TF_STORE(planes, to, result.slope * TF_LOAD(planes, to));
    }
}

/* Replaces the light that enters a layer with what leaves it. `emission` is the optical depth that would emit as much
 * in equilibrium. A black body gives `scale` times the occupation at boltzmann[0] = c2 / T, whose slopes follow it.
 * What enters the first layer is one at `background`, if that is not zero. */
TF_KERNEL(radiate, TF_IN(real) depth, TF_IN(real) emission, TF_IN(real) wavenumber, TF_IN(real) scale,
          TF_IN(real) boltzmann, real background, int is_first, plane_layout layout, TF_INOUT(real) radiance)
{
    const tf_index first = TF_GROUP(0) * TRANSFER_POINTS;
    TF_ITEMS(item, vectors_in(layout.points - first, TRANSFER_POINTS)) {
        const tf_index at = first + (tf_index)item * TF_LANES;
        const vreal energy = TF_LOAD(wavenumber, at), unit = TF_LOAD(scale, at);
        vreal entering = is_first ? tf_splat(0) : TF_LOAD(radiance, at);
        if (is_first && background > 0) entering = unit * occupation(d_fixed(background * energy)).value;
        /* These three have their slopes along their own arguments. */
        const dual own_depth = d_of(TF_LOAD(depth, at), tf_splat(1));
        const dual passed = transmitted(own_depth), escaped = escaping(own_depth);
        const dual black = d_times(occupation(d_of(boltzmann[0] * energy, energy)), unit);
        for (tf_index plane = 0; plane < layout.planes; plane++) {
            const tf_index to = plane * layout.stride + at;
            const vreal deepening = TF_LOAD(depth, to);
            const dual behind = d_of(entering, is_first ? tf_splat(0) : TF_LOAD(radiance, to));
            const dual own =
                d_mul(d_of(black.value, black.slope * boltzmann[plane]), LOAD_PLANE(emission, layout, plane, at));
            const dual leaving = d_add_product(d_mul(behind, d_of(passed.value, passed.slope * deepening)), own,
                                               d_of(escaped.value, escaped.slope * deepening));
            TF_STORE(radiance, to, d_part(leaving, plane > 0));
        }
    }
}

#endif
