/* The tree method for lines that have Hartmann-Tran profiles or mix. */
#ifndef TF_SPECTRUM_PROFILE_SUM_H
#define TF_SPECTRUM_PROFILE_SUM_H

#include "spectrum/patch.h"
#include "spectrum/profile_state.h"

#define LINE_PART(part) \
    tf_dual_of(tf_splat(parts[PART_AT(layout, 0, part, line)]), \
               tf_splat(plane > 0 ? parts[PART_AT(layout, plane, part, line)] : 0))
#define LINE_COMPLEX_PART(part) c_of(LINE_PART(part), LINE_PART((part) + 1))

/* One line's share, x from its centre and `past` its cut. */
TF_FUNCTION tf_dual profile_at(TF_IN(real) parts, line_layout layout, int plane, tf_index line, tf_dual x, vreal past,
                               sum_rule rule, bool is_wing)
{
    complex_dual profile;
    if (!is_wing && tf_any(tf_abs(x.value) < parts[PART_AT(layout, 0, REACH_PART, line)])) {
        const profile_core core = {LINE_COMPLEX_PART(A_PART), LINE_COMPLEX_PART(B_PART),
                                   LINE_COMPLEX_PART(C_PART), LINE_COMPLEX_PART(E_PART),
                                   LINE_PART(K_PART),         parts[PART_AT(layout, 0, RADIUS_PART, line)]};
        profile = core_of_profile(&core, x);
    } else {
        const profile_wing wing = {LINE_PART(WIDTH_PART), LINE_COMPLEX_PART(RATE_PART), LINE_COMPLEX_PART(V_PART),
                                   LINE_COMPLEX_PART(W_PART)};
        profile = wing_of_profile(&wing, x);
    }
    const tf_dual mixed = d_times(d_add_product(profile.re, LINE_PART(MIXING_PART), profile.im), 1 / TF_PI);
    const tf_dual share =
        d_mul(LINE_PART(STRENGTH_PART), tf_dual_subtract(mixed, d_times(LINE_PART(WIDTH_PART), rule.pedestal)));
    return tf_dual_select(past <= 0, share, tf_dual_constant(0));
}

/* The patch gets the plane's own sum, and `values` that of the values. */
TF_FUNCTION void add_profiles(point_patch *patch, vreal *values, TF_IN(float) position, TF_IN(real) parts,
                              line_layout layout, int plane, tf_index first, tf_index end, sum_rule rule)
{
    const real uncut = uncut_gap(patch, rule);
    tf_dual sums[ITEM_VECTORS];
    for (int v = 0; v < ITEM_VECTORS; v++) sums[v] = tf_dual_constant(0);
    for (tf_index line = first; line < end; line++) {
        const real centre = position[line], offset = parts[PART_AT(layout, 0, OFFSET_PART, line)];
        const real gap = gap_to_patch(patch, centre, offset);
        if (parts[PART_AT(layout, 0, STRENGTH_PART, line)] == 0 || gap > cut_off_gap(rule)) continue;
#define ADD_PROFILE(is_wing) \
    sums[v] = tf_dual_add( \
        sums[v], \
        profile_at(parts, layout, plane, line, \
                   tf_dual_of((patch->high[v] - centre) + (patch->low[v] - offset), -LINE_PART(OFFSET_PART).slope), \
                   gap < uncut ? tf_splat(-1) : past_cut(patch, v, centre, offset, rule), rule, is_wing))
        if (TF_LANES > 1 && gap >= parts[PART_AT(layout, 0, REACH_PART, line)]) {
            TF_UNROLL
            for (int v = 0; v < ITEM_VECTORS; v++) ADD_PROFILE(true);
        } else {
            for (int v = 0; v < ITEM_VECTORS; v++) ADD_PROFILE(false);
        }
    }
    for (int v = 0; v < ITEM_VECTORS; v++) {
        tf_accumulate(&patch->sum[v], &patch->lost[v], plane > 0 ? sums[v].slope : sums[v].value);
        values[v] += sums[v].value;
    }
}

TF_FUNCTION vreal mixed_wing(TF_IN(tree_node) nodes, tf_index node, vreal x, sum_rule rule)
{
    return node_wing(nodes, node, x) + nodes[node].dispersion * (1 / TF_PI) / x - node_pedestal(nodes, node, rule);
}

/* Groups cover spans of the grid on axis 0, and the planes on axis 1. Where mixing makes the sum negative, it is zero
 * and has no slope. A node that a cut runs through is opened. */
TF_KERNEL(profile_sum, TF_IN(float) position, TF_IN(real) parts, TF_IN(tree_node) nodes, line_layout layout,
          TF_IN(real) grid_high, TF_IN(real) grid_low, TF_IN(index_span) spans, sum_rule rule, tf_index stride,
          TF_OUT(real) sums)
{
    const index_span span = spans[TF_GROUP(0)];
    const tf_index block = (tf_index)1 << layout.block_bits;
    const int plane = (int)TF_GROUP(1);
    TF_ITEMS(item, (int)(span.count + ITEM_POINTS - 1) / ITEM_POINTS) {
        point_patch patch;
        load_patch(&patch, grid_high, grid_low, span, item * ITEM_POINTS);
        vreal values[ITEM_VECTORS];
        for (int v = 0; v < ITEM_VECTORS; v++) values[v] = tf_splat(0);
        const real uncut = uncut_gap(&patch, rule);
        for (tf_index at = 0, size; at < layout.lines; at += TF_MAX(size, block)) {
            tf_index node = node_from(layout, at, &size);
            bool is_outside = false;
            for (; size >= block; size >>= 1, node <<= 1) {
                const real gap = gap_to_patch(&patch, nodes[node].centre, 0),
                           spread = nodes[node].spread * TF_R(1.0001);
                is_outside = gap - spread > cut_off_gap(rule);
                if (is_outside || (gap >= rule.opening * nodes[node].radius && gap + spread < uncut)) break;
            }
            if (size < block && plane == 0)
                add_profiles(&patch, values, position, parts, layout, 0, at, at + block, rule);
            else if (size < block)
                add_profiles(&patch, values, position, parts, layout, TF_MAX(plane, 1), at, at + block, rule);
            for (int v = 0; size >= block && !is_outside && v < ITEM_VECTORS; v++) {
                const vreal x = (patch.high[v] - nodes[node].centre) + patch.low[v];
                patch.sum[v] += mixed_wing(nodes, NODE_AT(layout, plane, node), x, rule);
                if (plane > 0) values[v] += mixed_wing(nodes, node, x, rule);
            }
        }
        for (int v = 0; plane > 0 && v < ITEM_VECTORS; v++)
            patch.sum[v] = values[v] < 0 ? -patch.lost[v] : patch.sum[v];
        store_patch(&patch, sums, plane, stride, span, item * ITEM_POINTS);
    }
}

#endif
