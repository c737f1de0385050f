/* The tree under a wing cut. It sums what the cut leaves, or takes what the cut removes from a tile's uncut values. */
#ifndef TF_SPECTRUM_WING_CUT_H
#define TF_SPECTRUM_WING_CUT_H

#include "spectrum/patch.h"

/* Of the tolerance times a tile's value: what a cut may spend there, and how much of that it does without asking. */
#define CUT_SHARE TF_R(0.1)
#define CUT_ALLOWANCE TF_R(0.08)

/* Of all of lines [first, end). */
TF_FUNCTION real all_pedestals(TF_IN(real) state, TF_IN(tree_node) nodes, line_layout layout, int plane, tf_index first,
                               tf_index end, sum_rule rule)
{
    const tf_index block = (tf_index)1 << layout.block_bits, limit = node_limit(layout, end);
    real sum = 0;
    for (tf_index at = first, size; at < end && rule.pedestal > 0; at += size) {
        tf_index node = node_from(layout, at, &size);
        while (size >= block && at + size > limit) size >>= 1, node <<= 1;
        if (size >= block) {
            sum += node_pedestal(nodes, NODE_AT(layout, plane, node), rule);
            continue;
        }
        size = 1;
        const real strength = state[LINE_AT(layout, STRENGTH_PLANE, at)];
        if (strength != 0) sum += strength * line_pedestal(state, layout, plane, at, rule);
    }
    return sum;
}

/* As add_lines, for a whole block of far lines that the cut runs through, and a patch far shorter than their
 * distance. Each is then a straight line. Pressure shifts mix them, but only those whose cut falls within the patch
 * are added one by one. */
TF_FUNCTION void add_crossed_block(point_patch *patch, TF_IN(float) position, TF_IN(real) state, line_layout layout,
                                   tf_index first, tf_index end, sum_rule rule, bool is_beyond)
{
    const real length = (patch->last_high - patch->first_high) + (patch->last_low - patch->first_low);
    const real per_length = 1 / (length + 1 / TF_HUGE), sign = is_beyond ? 1 : -1;
    vreal along[ITEM_VECTORS], sum[ITEM_VECTORS], whole[2] = {tf_splat(0), tf_splat(0)};
    TF_UNROLL
    for (int v = 0; v < ITEM_VECTORS; v++) {
        along[v] = (patch->high[v] - patch->first_high) + (patch->low[v] - patch->first_low);
        sum[v] = tf_splat(0);
    }
    for (tf_index at = first; at < end; at += TF_LANES) {
        const vreal x = (patch->first_high - TF_LOAD(position, at)) +
                        (patch->first_low - TF_LOAD(state, LINE_AT(layout, OFFSET_PLANE, at)));
        const vreal margin = sign * (tf_abs(x + length / 2) - rule.cut);
        const real room = length / 2 + rule.cut * CUT_MARGIN;
        if (!tf_any(margin >= -room)) continue;
        const vreal strength = TF_LOAD(state, LINE_AT(layout, STRENGTH_PLANE, at));
        const tf_dual sigma = tf_dual_constant(TF_LOAD(state, LINE_AT(layout, GAUSS_PLANE, at))),
                      gamma = tf_dual_constant(TF_LOAD(state, LINE_AT(layout, LORENTZ_PLANE, at)));
        const vreal wing = strength * voigt_wing(tf_dual_constant(x), sigma, gamma).value;
        const vreal start = wing - rule.pedestal * strength * gamma.value,
                    rise =
                        (strength * voigt_wing(tf_dual_constant(x + length), sigma, gamma).value - wing) * per_length;
        whole[0] += margin > room ? start : tf_splat(0);
        whole[1] += margin > room ? rise : tf_splat(0);
        for (unsigned crossing = tf_bits_of(tf_abs(margin) <= room); crossing != 0; crossing &= crossing - 1) {
            const int lane = tf_lowest_bit(crossing);
            const real centre = position[at + lane], offset = state[LINE_AT(layout, OFFSET_PLANE, at + lane)];
            TF_UNROLL
            for (int v = 0; v < ITEM_VECTORS; v++) {
                const vreal past = past_cut(patch, v, centre, offset, rule);
                sum[v] += (is_beyond ? past > 0 : past <= 0)
                              ? TF_LANE_OF(start, lane) + TF_LANE_OF(rise, lane) * along[v]
                              : tf_splat(0);
            }
        }
    }
    real totals[2] = {0, 0};
    TF_SUM_EACH(whole, totals, 2);
    TF_UNROLL
    for (int v = 0; v < ITEM_VECTORS; v++) patch->sum[v] += sum[v] + (totals[0] + totals[1] * along[v]);
}

/* As add_tree, for the parts of the profiles within the cut or beyond it. A node that the cut runs through is opened,
 * unless its whole wing fits the allowance or it is a lattice's leaf. It is then shared as if its lines were evenly
 * spread. Returns a bound on the error of that. */
TF_FUNCTION real add_cut_tree(point_patch *patch, TF_IN(float) position, TF_IN(real) state, TF_IN(tree_node) nodes,
                              line_layout layout, int plane, tf_index first, tf_index end, sum_rule rule,
                              bool is_beyond, real allowance)
{
    enum { IS_OPENED, IS_LEFT_OUT, IS_WHOLE, IS_SHARED, IS_CROSSED };
    const tf_index block = (tf_index)1 << layout.block_bits, limit = node_limit(layout, end);
    const real uncut = uncut_gap(patch, rule);
    real error = 0;
    for (tf_index at = first, size; at < end;) {
        int fate = IS_OPENED;
        tf_index node = node_from(layout, at, &size);
        for (; size >= block; size >>= 1, node <<= 1) {
            const real gap = gap_to_patch(patch, nodes[node].centre, 0) - rule.cell_width / 2;
            const real radius = nodes[node].radius, spread = nodes[node].spread * TF_R(1.0001);
            const bool is_outside = gap - spread > rule.cut * (1 + CUT_MARGIN), is_inside = gap + spread < uncut;
            if (is_beyond ? is_inside : is_outside) {
                fate = IS_LEFT_OUT;
            } else if (at + size <= limit && gap >= rule.opening * radius) {
                const real wing =
                    TF_ABS(nodes[node].moment[0]) * (radius / (gap - spread)) / (gap - spread) * (TF_R(1.2) / TF_PI);
                fate = is_inside || is_outside                     ? IS_WHOLE
                       : size == 1 || 2 * wing < allowance - error ? IS_SHARED
                                                                   : IS_OPENED;
                if (fate == IS_SHARED) error += wing;
                if (TF_LANES > 1 && fate == IS_OPENED && size == block && plane == 0 && rule.cell_width == 0 &&
                    10 * (rule.cut - uncut) * (rule.cut - uncut) < rule.tolerance * (gap - spread) * (gap - spread))
                    fate = IS_CROSSED;
            } else if (size == 1) {
                return TF_INFINITY;
            }
            if (fate != IS_OPENED) break;
        }
        if (fate == IS_OPENED) {
            const tf_index stop = TF_MIN((at | (block - 1)) + 1, end);
            add_lines(patch, position, state, layout, plane, at, stop, rule, is_beyond);
            at = stop;
            continue;
        }
        if (fate == IS_CROSSED) add_crossed_block(patch, position, state, layout, at, at + size, rule, is_beyond);
        at += size;
        if (fate == IS_LEFT_OUT || fate == IS_CROSSED) continue;
        const real per_width = (is_beyond ? 1 : -1) / (2 * nodes[node].spread + rule.cell_width + 1 / TF_HUGE);
        TF_UNROLL
        for (int v = 0; v < ITEM_VECTORS; v++) {
            const vreal past = tf_abs((patch->high[v] - nodes[node].centre) + patch->low[v]) - rule.cut;
            const vreal share = TF_MAX(TF_R(0.5) + past * per_width, tf_splat(0));
            const vreal wing = wing_at(patch, v, nodes, NODE_AT(layout, plane, node), rule) -
                               node_pedestal(nodes, NODE_AT(layout, plane, node), rule);
            patch->sum[v] += fate == IS_WHOLE ? wing : wing * TF_MIN(share, tf_splat(1));
        }
    }
    return error;
}

/* As tree_sum. The values' groups also store the doubts. */
TF_KERNEL(cut_tree_sum, TF_IN(float) position, TF_IN(real) state, TF_IN(tree_node) nodes, line_layout layout,
          TF_IN(real) grid_high, TF_IN(real) grid_low, TF_IN(index_span) spans, sum_rule rule, share_layout share,
          TF_OUT(real) values)
{
    const index_span span = spans[TF_GROUP(0)];
    TF_ITEMS(item, (int)(span.count + ITEM_POINTS - 1) / ITEM_POINTS) {
        point_patch patch;
        load_patch(&patch, grid_high, grid_low, span, item * ITEM_POINTS);
        const real error =
            add_cut_tree(&patch, position, state, nodes, layout, (int)TF_GROUP(1), 0, layout.lines, rule, false, 0);
        store_patch(&patch, values, TF_GROUP(1), share.stride, span, item * ITEM_POINTS);
        for (int v = 0; TF_GROUP(1) == 0 && v < ITEM_VECTORS; v++) {
            const tf_index point = item * ITEM_POINTS + v * TF_LANES;
            TF_STORE_FIRST(values, share.doubts + span.first + point,
                           error - CUT_SHARE * rule.tolerance * (patch.sum[v] + patch.lost[v]), span.count - point);
        }
    }
}

/* Follows matrix_sample, with one group a span. What is taken away had an error in proportion to its own size. */
TF_KERNEL(cut_tiles, TF_IN(float) position, TF_IN(real) state, TF_IN(tree_node) nodes, line_layout layout,
          TF_IN(matrix_tile) tiles, TF_IN(real) grid_high, TF_IN(real) grid_low, TF_IN(index_span) spans,
          TF_IN(tf_index) tile_of_span, sum_rule rule, share_layout share, TF_INOUT(real) values)
{
    const index_span span = spans[TF_GROUP(0)];
    const matrix_tile tile = tiles[tile_of_span[TF_GROUP(0)]];
    TF_ITEMS(item, (int)(span.count + ITEM_POINTS - 1) / ITEM_POINTS) {
        const tf_index first = span.first + (tf_index)item * ITEM_POINTS, count = span.first + span.count - first;
        vreal least = tf_splat(TF_HUGE);
        for (int v = 0; v < ITEM_VECTORS && v * TF_LANES < count; v++) {
            const vreal value = TF_LOAD_FIRST(values, first + v * TF_LANES, count - v * TF_LANES);
            const tf_index left = count - v * TF_LANES;
            least = tf_lane() < (real)left ? TF_MIN(least, value) : least;
        }
        for (int plane = 0; plane < layout.planes; plane++) {
            point_patch patch;
            load_patch(&patch, grid_high, grid_low, span, item * ITEM_POINTS);
            const real error = add_cut_tree(&patch, position, state, nodes, layout, plane, tile.first_near,
                                            TF_MIN(tile.end_near, layout.lines), rule, true,
                                            CUT_ALLOWANCE * rule.tolerance * tf_lanes_min(least));
            const real pedestals =
                all_pedestals(state, nodes, layout, plane, tile.first_near, TF_MIN(tile.end_near, layout.lines), rule);
            for (int v = 0; v < ITEM_VECTORS && v * TF_LANES < count; v++) {
                const tf_index at = first + (tf_index)v * TF_LANES, left = count - (tf_index)v * TF_LANES;
                const vreal beyond = patch.sum[v] + patch.lost[v] + pedestals;
                const vreal value = TF_LOAD_FIRST(values, plane * share.stride + at, left) - beyond;
                const vreal least_value = tf_splat(plane > 0 ? -TF_INFINITY : 0);
                TF_STORE_FIRST(values, plane * share.stride + at, value < least_value ? least_value : value, left);
                if (plane == 0)
                    TF_STORE_FIRST(values, share.doubts + at, error + rule.tolerance * (beyond - CUT_SHARE * value),
                                   left);
            }
        }
    }
}

#endif
