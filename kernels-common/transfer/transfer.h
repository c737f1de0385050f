/* Radiative transfer: sums the layers' optical depths, or carries light through them. */
#ifndef TF_TRANSFER_TRANSFER_H
#define TF_TRANSFER_TRANSFER_H

#include "spectrum/slopes.h"

#define TRANSFER_ITEMS(layout) \
    TF_ITEMS(item, vectors_in((layout).points - TF_GROUP(0) * TRANSFER_POINTS, TRANSFER_POINTS))
#define TRANSFER_PLACE (TF_GROUP(0) * TRANSFER_POINTS + (tf_index)item * TF_LANES)

/* A plane of a layer's optical depth. In equilibrium nothing amplifies. */
#define LAYER_DEPTH(plane, at) \
    (TF_LOAD(absorbed, PLANE_AT(layer, plane, at)) - \
     (is_in_equilibrium ? tf_splat(0) : TF_LOAD(amplified, PLANE_AT(layer, plane, at))))

TF_FUNCTION tf_dual transmitted(tf_dual depth)
{
    const vreal share = tf_exp(-depth.value);
    return tf_dual_of(share, -share * depth.slope);
}

/* (1 - exp(-depth)) / depth, for either sign: the share of a layer's own light that leaves it. */
TF_FUNCTION tf_dual escaping(tf_dual depth)
{
    const vreal x = depth.value, rest = tf_exp(-x);
    const vmask thin = tf_abs(x) < TF_LN2 / 2, very_thin = tf_abs(x) < TF_R(0.02);
    const vreal inverse = 1 / (very_thin ? tf_splat(1) : x);
    const vreal share = thin ? tf_exp_series(-x) : (1 - rest) * inverse;
    const vreal slope = very_thin ? (TF_R(1.0) / 3 - x / 8) * x - TF_R(0.5) : (rest - share) * inverse;
    return tf_dual_of(share, slope * depth.slope);
}

/* 1 / (exp(photon) - 1), for a positive one. */
TF_FUNCTION tf_dual occupation(tf_dual photon)
{
    return d_div(transmitted(photon), d_mul(photon, escaping(photon)));
}

/* Adds each plane of a layer's optical depth to the plane of the whole that its route names. */
TF_KERNEL(add_layer, TF_IN(real) absorbed, TF_IN(real) amplified, int is_in_equilibrium, plane_layout layer,
          TF_IN(plane_route) routes, plane_layout layout, TF_INOUT(real) depth)
{
    for (tf_index plane = 0; plane < layer.planes; plane++) {
        const plane_route route = routes[plane];
        TRANSFER_ITEMS(layout)
        {
            const tf_index at = TRANSFER_PLACE, to = PLANE_AT(layout, route.to, at);
            TF_STORE_FIRST(depth, to, LAYER_DEPTH(plane, at) + (route.keeps ? TF_LOAD(depth, to) : tf_splat(0)),
                           layout.points - at);
        }
    }
}

/* Turns optical depth into transmittance or, if `absorbed`, into one less that. */
TF_KERNEL(attenuate, plane_layout layout, int absorbed, TF_INOUT(real) planes)
{
    TRANSFER_ITEMS(layout)
    {
        const tf_index at = TRANSFER_PLACE;
        const tf_dual depth = tf_dual_variable(TF_LOAD(planes, PLANE_AT(layout, 0, at))), share = transmitted(depth);
        const tf_dual result = absorbed ? tf_dual_of(d_mul(depth, escaping(depth)).value, -share.slope) : share;
        TF_STORE_FIRST(planes, PLANE_AT(layout, 0, at), result.value, layout.points - at);
        for (tf_index plane = 1; plane < layout.planes; plane++)
            TF_STORE_FIRST(planes, PLANE_AT(layout, plane, at),
                           result.slope * TF_LOAD(planes, PLANE_AT(layout, plane, at)), layout.points - at);
    }
}

/* Replaces the light that enters a layer with what leaves it, in the planes that the layer has routes to. `emitted` is
 * the optical depth that would emit as much in equilibrium. A black body gives `scale` times the occupation at
 * boltzmann[0] = c2 / T, whose slopes follow it. What enters the first layer is one at `background`, unless that is
 * zero. Plane `open` gathers the transmittance since the last layer with slopes of its own, and plane `opened` starts
 * to. Zero stands for no such plane. */
TF_KERNEL(radiate, TF_IN(real) absorbed, TF_IN(real) amplified, TF_IN(real) emitted, int is_in_equilibrium,
          plane_layout layer, TF_IN(plane_route) routes, TF_IN(real) wavenumber, TF_IN(real) scale,
          TF_IN(real) boltzmann, real background, tf_index open, tf_index opened, plane_layout layout,
          TF_INOUT(real) radiance)
{
    TRANSFER_ITEMS(layout)
    {
        const tf_index at = TRANSFER_PLACE;
        const vreal energy = TF_LOAD(wavenumber, at), unit = TF_LOAD(scale, at);
        vreal entering = routes[0].keeps ? TF_LOAD(radiance, PLANE_AT(layout, 0, at)) : tf_splat(0);
        if (!routes[0].keeps && background > 0)
            entering = unit * occupation(tf_dual_constant(background * energy)).value;
        /* These three have their slopes along their own arguments. */
        const tf_dual own_depth = tf_dual_variable(LAYER_DEPTH(0, at));
        const tf_dual passed = transmitted(own_depth), escaped = escaping(own_depth);
        const tf_dual black = d_times(occupation(tf_dual_of(boltzmann[0] * energy, energy)), unit);
        for (tf_index plane = 0; plane < layer.planes; plane++) {
            const tf_index to = PLANE_AT(layout, routes[plane].to, at);
            const vreal deepening = LAYER_DEPTH(plane, at);
            const tf_dual behind = tf_dual_of(entering, routes[plane].keeps ? TF_LOAD(radiance, to) : tf_splat(0));
            const tf_dual own = d_mul(
                tf_dual_of(black.value, black.slope * boltzmann[plane]),
                tf_dual_of(TF_LOAD(emitted, PLANE_AT(layer, 0, at)), TF_LOAD(emitted, PLANE_AT(layer, plane, at))));
            const tf_dual leaving = d_add_product(d_mul(behind, tf_dual_of(passed.value, passed.slope * deepening)),
                                                  own, tf_dual_of(escaped.value, escaped.slope * deepening));
            TF_STORE_FIRST(radiance, to, plane > 0 ? leaving.slope : leaving.value, layout.points - at);
        }
        if (open > 0)
            TF_STORE_FIRST(radiance, PLANE_AT(layout, open, at),
                           passed.value * TF_LOAD(radiance, PLANE_AT(layout, open, at)), layout.points - at);
        if (opened > 0) TF_STORE_FIRST(radiance, PLANE_AT(layout, opened, at), tf_splat(1), layout.points - at);
    }
}

/* Dims the slopes of single layers by the layers in front. The routes run from the nearest layer back, and each comes
 * from the plane that gathered the transmittance up to the route before, or from none. */
TF_KERNEL(dim_slopes, TF_IN(plane_route) routes, int route_count, plane_layout layout, TF_INOUT(real) radiance)
{
    TRANSFER_ITEMS(layout)
    {
        const tf_index at = TRANSFER_PLACE;
        vreal passed = tf_splat(1);
        for (int k = 0; k < route_count; k++) {
            if (routes[k].from > 0) passed *= TF_LOAD(radiance, PLANE_AT(layout, routes[k].from, at));
            TF_STORE_FIRST(radiance, PLANE_AT(layout, routes[k].to, at),
                           passed * TF_LOAD(radiance, PLANE_AT(layout, routes[k].to, at)), layout.points - at);
        }
    }
}

#endif
