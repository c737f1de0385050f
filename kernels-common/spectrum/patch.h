/* Sums lines at a patch of neighbouring points: one at a time, or through the tree. */
#ifndef TF_SPECTRUM_PATCH_H
#define TF_SPECTRUM_PATCH_H

#include "spectrum/lines.h"
#include "spectrum/voigt.h"

enum {
    ITEM_VECTORS = TF_PER_TARGET(PATCH_POINTS / TF_LANES, 1), /* a CPU item takes a whole patch, a thread one point */
    ITEM_POINTS = ITEM_VECTORS * TF_LANES,
    LINES_PER_SUM = 256 /* added plainly before the compensated sum takes them */
};

/* An item's share of a patch. A wavenumber is high + low. All items of a patch have the same ends, and so walk the
 * tree in step. */
typedef struct {
    vreal high[ITEM_VECTORS], low[ITEM_VECTORS];
    vreal sum[ITEM_VECTORS], lost[ITEM_VECTORS]; /* lost: what rounding has dropped from the sum */
    real first_high, first_low, last_high, last_low;
} point_patch;

TF_FUNCTION void clear_patch(point_patch *patch)
{
    TF_UNROLL
    for (int v = 0; v < ITEM_VECTORS; v++) patch->sum[v] = patch->lost[v] = tf_splat(0);
}

/* Starts the item whose points begin `at` into a span of the grid. */
TF_FUNCTION void load_patch(point_patch *patch, TF_IN(real) grid_high, TF_IN(real) grid_low, index_span span, int at)
{
    const tf_index first = span.first + at - at % PATCH_POINTS;
    const tf_index last = TF_MIN(first + PATCH_POINTS, span.first + span.count) - 1;
    patch->first_high = grid_high[first];
    patch->first_low = grid_low[first];
    patch->last_high = grid_high[last];
    patch->last_low = grid_low[last];
    TF_UNROLL
    for (int v = 0; v < ITEM_VECTORS; v++) {
        const tf_index point = span.first + at + (tf_index)v * TF_LANES;
        const vmask exists = tf_lane() <= (real)(last - point);
        patch->high[v] = exists ? TF_LOAD(grid_high, point) : tf_splat(patch->last_high);
        patch->low[v] = exists ? TF_LOAD(grid_low, point) : tf_splat(patch->last_low);
    }
    clear_patch(patch);
}

/* Only slopes may be negative. */
TF_FUNCTION void store_patch(const point_patch *patch, TF_OUT(real) values, tf_index plane, tf_index stride,
                             index_span span, int at)
{
    const vreal least = tf_splat(plane > 0 ? -TF_INFINITY : 0);
    TF_UNROLL
    for (int v = 0; v < ITEM_VECTORS; v++) {
        const tf_index point = at + (tf_index)v * TF_LANES;
        const vreal value = patch->sum[v] + patch->lost[v];
        TF_STORE_FIRST(values, plane * stride + span.first + point, value < least ? least : value, span.count - point);
    }
}

/* The distance from high + low to the nearest point of the patch; not positive inside it. */
TF_FUNCTION real gap_to_patch(const point_patch *patch, real high, real low)
{
    const real before = (patch->first_high - high) + (patch->first_low - low);
    const real after = (high - patch->last_high) + (low - patch->last_low);
    return TF_MAX(before, after);
}

/* Of the cut: more than a gap's rounding. Lines nearer to it than this are judged by past_cut. */
#define CUT_MARGIN TF_R(1e-6)

/* Lines whose gap to the patch is at most this are cut nowhere in it. */
TF_FUNCTION real uncut_gap(const point_patch *patch, sum_rule rule)
{
    const real length = (patch->last_high - patch->first_high) + (patch->last_low - patch->first_low);
    return rule.cut * (1 - CUT_MARGIN) - length - rule.cell_width;
}

/* Lines whose gap is over this reach none of it. */
TF_FUNCTION real cut_off_gap(sum_rule rule)
{
    return rule.cut * (1 + CUT_MARGIN) + rule.cell_width / 2;
}

/* How far a vector of the patch lies beyond a line's cut. The large terms cancel before the small ones are added. */
TF_FUNCTION vreal past_cut(const point_patch *patch, int v, real centre, real offset, sum_rule rule)
{
    const vreal high = patch->high[v] - centre,
                low = (patch->low[v] - offset) + tf_sum_error(patch->high[v], tf_splat(-centre), high);
    const vreal sign = high + low < 0 ? tf_splat(-1) : tf_splat(1);
    return (sign * high - rule.cut) + (sign * low - rule.cut_low);
}

/* Where all of a patch is known to lie in a line. */
enum { IN_FAR_WING, IN_WING, ANYWHERE };

/* One line's profile, x from its centre, or else the slope of that and of its strength over the strength. */
TF_FUNCTION vreal line_at(TF_IN(real) state, line_layout layout, bool sloped, int plane, tf_index line, vreal x,
                          real sigma, real gamma, int where)
{
#define SLOPE_OF(part) (sloped ? state[SLOPE_AT(layout, plane, part, line)] : 0)
    const tf_dual along = tf_dual_of(x, tf_splat(-SLOPE_OF(OFFSET_PLANE)));
    const tf_dual gauss = tf_dual_of(tf_splat(sigma), tf_splat(sigma * SLOPE_OF(GAUSS_PLANE)));
    const tf_dual lorentz = tf_dual_of(tf_splat(gamma), tf_splat(SLOPE_OF(LORENTZ_PLANE)));
    const tf_dual profile = where == IN_FAR_WING ? voigt_far_wing(along, gauss, lorentz)
                            : where == IN_WING   ? voigt_wing(along, gauss, lorentz)
                                                 : voigt(along, gauss, lorentz);
    return sloped ? profile.slope + profile.value * SLOPE_OF(STRENGTH_PLANE) : profile.value;
}

/* A line's pedestal or its slope, over the line's strength. */
TF_FUNCTION real line_pedestal(TF_IN(real) state, line_layout layout, int plane, tf_index line, sum_rule rule)
{
    if (rule.pedestal == 0) return 0;
    const real gamma = state[LINE_AT(layout, LORENTZ_PLANE, line)];
    if (plane == 0) return rule.pedestal * gamma;
    return rule.pedestal * (gamma * state[SLOPE_AT(layout, plane, STRENGTH_PLANE, line)] +
                            state[SLOPE_AT(layout, plane, LORENTZ_PLANE, line)]);
}

/* Adds the profiles of at most LINES_PER_SUM lines: what the cut leaves of them or, if `is_beyond`, what it takes.
 * Slopes and pedestals are only of point samples. */
TF_FUNCTION void add_lines(point_patch *patch, TF_IN(float) position, TF_IN(real) state, line_layout layout, int plane,
                           tf_index first, tf_index end, sum_rule rule, bool is_beyond)
{
    const real uncut = uncut_gap(patch, rule);
    vreal sum[ITEM_VECTORS];
    TF_UNROLL
    for (int v = 0; v < ITEM_VECTORS; v++) sum[v] = tf_splat(0);
    for (tf_index line = first; line < end; line++) {
        const real strength = state[LINE_AT(layout, STRENGTH_PLANE, line)];
        if (strength == 0) continue;
        const real centre = position[line], offset = state[LINE_AT(layout, OFFSET_PLANE, line)];
        const real gamma = state[LINE_AT(layout, LORENTZ_PLANE, line)],
                   sigma = state[LINE_AT(layout, GAUSS_PLANE, line)];
        const real core = VOIGT_CORE_RADIUS(sigma, gamma), gap = gap_to_patch(patch, centre, offset);
        if (is_beyond ? gap < uncut : gap > cut_off_gap(rule)) continue;
        const real pedestal = strength * line_pedestal(state, layout, plane, line, rule);
        if (rule.cell_width == 0 && gap < uncut && (gamma >= core || gap >= core)) {
#define ADD_WING(sloped, where) \
    TF_UNROLL \
    for (int v = 0; v < ITEM_VECTORS; v++) \
    sum[v] += strength * line_at(state, layout, sloped, plane, line, \
                                 (patch->high[v] - centre) + (patch->low[v] - offset), sigma, gamma, where) - \
              pedestal
            const bool is_far = TF_MAX(gap, gamma) >= VOIGT_FAR_SIGMAS * sigma;
            if (plane == 0 && is_far) {
                ADD_WING(false, IN_FAR_WING);
            } else if (plane == 0) {
                ADD_WING(false, IN_WING);
            } else if (is_far) {
                ADD_WING(true, IN_FAR_WING);
            } else {
                ADD_WING(true, IN_WING);
            }
            continue;
        }
        vreal part[ITEM_VECTORS];
        TF_UNROLL
        for (int v = 0; v < ITEM_VECTORS; v++) part[v] = (patch->high[v] - centre) + (patch->low[v] - offset);
        for (int v = 0; v < ITEM_VECTORS; v++) {
            const vreal x = part[v], past = gap < uncut ? tf_splat(-TF_HUGE) : past_cut(patch, v, centre, offset, rule);
            if (rule.cell_width > 0) {
                part[v] = strength * voigt_mean(x, rule.cell_width, rule.cut, past, is_beyond, sigma, gamma);
                continue;
            }
            const vreal whole =
                strength * (plane > 0 ? line_at(state, layout, true, plane, line, x, sigma, gamma, ANYWHERE)
                                      : line_at(state, layout, false, 0, line, x, sigma, gamma, ANYWHERE)) -
                pedestal;
            part[v] = (is_beyond ? past > 0 : past <= 0) ? whole : tf_splat(0);
        }
        TF_UNROLL
        for (int v = 0; v < ITEM_VECTORS; v++) sum[v] += part[v];
    }
    TF_UNROLL
    for (int v = 0; v < ITEM_VECTORS; v++) {
        const vreal total = patch->sum[v] + sum[v];
        patch->lost[v] += tf_sum_error(patch->sum[v], sum[v], total);
        patch->sum[v] = total;
    }
}

/* The far wing of a node at distance x. */
TF_FUNCTION vreal node_wing(TF_IN(tree_node) nodes, tf_index node, vreal x)
{
    const vreal inverse = 1 / x, u = nodes[node].radius * inverse;
    vreal sum = tf_splat(nodes[node].moment[TREE_ORDER - 1]);
    TF_UNROLL
    for (int n = TREE_ORDER - 2; n >= 0; n--) sum = sum * u + nodes[node].moment[n];
    return sum * u * inverse * (1 / TF_PI);
}

/* That wing's mean over a cell: a divided difference of its integral, which does not cancel however narrow the cell is.
 */
TF_FUNCTION vreal node_wing_mean(TF_IN(tree_node) nodes, tf_index node, vreal x, real width)
{
    const vreal inverse = 1 / (x - width / 2);
    const vreal u = nodes[node].radius * inverse, w = nodes[node].radius / (x + width / 2);
    vreal integral = tf_splat(0), difference = tf_splat(0);
    TF_UNROLL
    for (int n = TREE_ORDER - 1; n >= 0; n--) {
        integral = integral * u + nodes[node].moment[n] * (TF_R(1.0) / (real)(n + 1));
        difference = difference * w + integral;
    }
    return difference * w * inverse * (1 / TF_PI);
}

TF_FUNCTION real node_pedestal(TF_IN(tree_node) nodes, tf_index node, sum_rule rule)
{
    return rule.pedestal == 0 ? 0 : rule.pedestal * nodes[node].moment[0] * nodes[node].radius;
}

/* The largest node whose lines begin at `at`, and their number, which is zero within a block. */
TF_FUNCTION tf_index node_from(line_layout layout, tf_index at, tf_index *size)
{
    const tf_index block = (tf_index)1 << layout.block_bits;
    tf_index node = layout.leaves + (at >> layout.block_bits);
    for (*size = (at & (block - 1)) == 0 ? block : 0; (node & 1) == 0; node >>= 1) *size <<= 1;
    return node;
}

/* The last nodes may overhang the lines. */
TF_FUNCTION tf_index node_limit(line_layout layout, tf_index end)
{
    return end == layout.lines ? layout.leaves << layout.block_bits : end;
}

TF_FUNCTION vreal wing_at(const point_patch *patch, int v, TF_IN(tree_node) nodes, tf_index node, sum_rule rule)
{
    const vreal x = (patch->high[v] - nodes[node].centre) + patch->low[v];
    return rule.cell_width > 0 ? node_wing_mean(nodes, node, x, rule.cell_width) : node_wing(nodes, node, x);
}

/* Adds the whole profiles of lines [first, end), each stretch of them through the largest node that is far enough from
 * the patch. */
TF_FUNCTION void add_tree(point_patch *patch, TF_IN(float) position, TF_IN(real) state, TF_IN(tree_node) nodes,
                          line_layout layout, int plane, tf_index first, tf_index end, sum_rule rule)
{
    const tf_index block = (tf_index)1 << layout.block_bits, limit = node_limit(layout, end);
    rule.cut = TF_INFINITY;
    rule.pedestal = 0;
    for (tf_index at = first, size; at < end;) {
        tf_index node = node_from(layout, at, &size);
        for (; size >= block; size >>= 1, node <<= 1)
            if (at + size <= limit &&
                gap_to_patch(patch, nodes[node].centre, 0) - rule.cell_width / 2 >= rule.opening * nodes[node].radius)
                break;
        if (size < block) {
            const tf_index stop = TF_MIN((at | (block - 1)) + 1, end);
            add_lines(patch, position, state, layout, plane, at, stop, rule, false);
            at = stop;
            continue;
        }
        at += size;
        TF_UNROLL
        for (int v = 0; v < ITEM_VECTORS; v++)
            patch->sum[v] += wing_at(patch, v, nodes, NODE_AT(layout, plane, node), rule);
    }
}

#endif
