/* What a gas makes of each line that has a Hartmann-Tran profile, and the leaves of the tree over those lines. */
#ifndef TF_SPECTRUM_PROFILE_STATE_H
#define TF_SPECTRUM_PROFILE_STATE_H

#include "spectrum/hartmann_tran.h"
#include "spectrum/line_physics.h"
#include "spectrum/lines.h"

/* The parts of a line's state. A complex one takes two. The last two have no slopes. */
enum {
    STRENGTH_PART,
    OFFSET_PART,
    MIXING_PART,
    WIDTH_PART,
    RATE_PART,
    V_PART = RATE_PART + 2,
    W_PART = V_PART + 2,
    A_PART = W_PART + 2,
    B_PART = A_PART + 2,
    C_PART = B_PART + 2,
    E_PART = C_PART + 2,
    K_PART = E_PART + 2,
    RADIUS_PART,
    REACH_PART
};
TF_STATIC_ASSERT(profile_parts_are_counted, REACH_PART + 1 == (int)PROFILE_PARTS);

#define PART_AT(layout, plane, part, line) LINE_AT(layout, (int)PROFILE_PARTS *(plane) + (part), line)

/* Summed over the gases that a line's molecule meets. */
typedef struct {
    complex_dual c0, c2;
    tf_dual narrowing, correlation, mixing;
} line_collisions;

TF_FUNCTION tf_dual term_of(TF_IN(real) terms, line_layout layout, term_slope along, tf_index column, tf_index at)
{
    const real lane = column == along.column ? (real)(along.line - at) : -1;
    return tf_dual_of(TF_LOAD(terms, LINE_AT(layout, column, at)), tf_lane() == lane ? tf_splat(1) : tf_splat(0));
}

#define TERM(term) term_of(terms, layout, along, first + (term), at)

TF_FUNCTION tf_dual within(tf_dual a, real least, real greatest)
{
    return tf_dual_select(a.value < least, tf_dual_constant(least),
                          tf_dual_select(a.value > greatest, tf_dual_constant(greatest), a));
}

/* `first` is the gas's first column. The correlation is still to be divided by the total pressure. */
TF_FUNCTION void add_collisions(line_collisions *sum, TF_IN(real) terms, line_layout layout, term_slope along,
                                tf_index first, tf_index at, sloped_real of_gas, gas_state gas)
{
    const tf_dual pressure = d_uniform(of_gas), cooling = d_times(d_uniform(gas.log_temperature), TF_LN2);
    const tf_dual warming = d_times(d_plus(d_exp(tf_dual_negate(cooling)), -1), 296), width = TERM(WIDTH_TERM);
    const tf_dual speed_width = d_mul(width, within(TERM(SPEED_WIDTH_TERM), 0, MOST_SPEED_DEPENDENCE));
#define ADD_POWER(to, amount, exponent) \
    to = d_add_product(to, d_mul(pressure, amount), d_exp(d_mul(TERM(exponent), cooling)))
#define ADD_STRAIGHT(to, term, slope) to = d_add_product(to, pressure, d_add_product(TERM(term), TERM(slope), warming))
    ADD_POWER(sum->c0.re, width, WIDTH_EXPONENT_TERM);
    ADD_POWER(sum->c2.re, speed_width, SPEED_WIDTH_EXPONENT_TERM);
    ADD_POWER(sum->narrowing, within(TERM(NARROWING_TERM), 0, TF_HUGE), NARROWING_EXPONENT_TERM);
    ADD_POWER(sum->mixing, TERM(MIXING_TERM), MIXING_EXPONENT_TERM);
    ADD_STRAIGHT(sum->c0.im, SHIFT_TERM, SHIFT_SLOPE_TERM);
    ADD_STRAIGHT(sum->c2.im, SPEED_SHIFT_TERM, SPEED_SHIFT_SLOPE_TERM);
    sum->correlation = d_add_product(sum->correlation, pressure, within(TERM(CORRELATION_TERM), 0, 1));
}

TF_FUNCTION line_collisions collisions_of(TF_IN(real) terms, TF_IN(real) table, line_layout layout, term_slope along,
                                          tf_index at, gas_state gas)
{
    const tf_dual zero = tf_dual_constant(0);
    line_collisions sum = {{zero, zero}, {zero, zero}, zero, zero, zero};
    tf_dual total = zero;
    for (tf_index k = 0; k < 2 + gas.partners; k++) {
        sloped_real pressure = k == 0 ? gas.air_pressure : gas.self_pressure;
        if (k > 1) pressure = partner_pressure(table, gas, k - 2);
        if (pressure.value == 0 && pressure.slope == 0) continue;
        term_slope own = along;
        if (k < MOST_FOLLOWERS && (along.followers >> k & 1) != 0) own.column += k * COLLISION_TERMS;
        add_collisions(&sum, terms, layout, own, FIRST_GAS_COLUMN + k * COLLISION_TERMS, at, pressure, gas);
        total = tf_dual_add(total, d_uniform(pressure));
    }
    sum.correlation = tf_first(total.value) > 0 ? d_div(sum.correlation, total) : zero;
    const tf_dual most = d_times(sum.c0.re, MOST_SPEED_DEPENDENCE); /* or the slowest molecules' width is negative */
    sum.c2.re = tf_dual_select(sum.c2.re.value > most.value * TF_R(1.001), most, sum.c2.re);
    return sum;
}

typedef struct {
    tf_dual strength, offset, mixing;
    profile_wing wing;
    vreal reach, hwhm; /* from which the wing's formula holds; about the least that the line's half-width can be */
} profile_line;

#define STORE_PART(part, dual) \
    TF_STORE(parts, PART_AT(layout, plane, part, at), plane > 0 ? (dual).slope : (dual).value)
#define STORE_COMPLEX_PART(part, number) STORE_PART(part, (number).re), STORE_PART((part) + 1, (number).im)

/* The wing's formula errs by the fourth cumulant of the molecules' rates. */
TF_FUNCTION vreal reach_of(const line_collisions *of, vreal b2, vreal k2, real tolerance)
{
    const vreal width = of->c0.re.value + TF_R(1e-30), allowed = tf_splat(TF_R(0.1) * tolerance);
    const vreal scale = b2 + k2, fourth = (16 * b2 + k2) / scale * (b2 / scale) + k2 / scale * (10 * b2 + k2) / scale;
    const vreal even = tf_sqrt(scale * tf_sqrt(10 * (1 + of->narrowing.value / width) * fourth / allowed));
    const vreal odd = (of->c2.re.value / width) * tf_abs(of->c2.im.value) * (63 * b2 + 21 * k2) / allowed;
    const vreal odd_reach = tf_quick_exp(tf_log(odd + TF_R(1e-36)) * (TF_R(1.0) / 3));
    return TF_MAX(even, odd_reach);
}

/* Stores the parts of a vector of lines, in one plane. */
TF_FUNCTION profile_line store_profiles(TF_IN(real) state, TF_IN(real) terms, TF_IN(real) table, line_layout layout,
                                        int plane, term_slope along, tf_index at, gas_state gas, profile_rule rule,
                                        TF_OUT(real) parts)
{
    const line_collisions of = collisions_of(terms, table, layout, along, at, gas);
    const vreal strength = TF_LOAD(state, LINE_AT(layout, STRENGTH_PLANE, at));
    const vreal doppler = TF_R(1.41421356237309505) * TF_LOAD(state, LINE_AT(layout, GAUSS_PLANE, at));
    const vreal growth = plane > 0 ? TF_LOAD(state, SLOPE_AT(layout, plane, STRENGTH_PLANE, at)) : tf_splat(0);
    const tf_dual kept = d_plus(tf_dual_negate(of.correlation), 1);
    const complex_dual b = c_scaled(of.c2, kept), e = c_scaled(of.c2, of.correlation);
    const vreal b_size = tf_sqrt(c_norm(b)), least_k = TF_PICK(TF_R(3e-4), TF_R(1e-6)) * b_size;
    const tf_dual k = tf_dual_of(TF_MAX(doppler, least_k), doppler * gas.speed.slope), k2 = d_square(k);
    const complex_dual correlated = c_scaled(of.c0, of.correlation);

    profile_line line;
    line.strength = d_mul(tf_dual_of(strength, strength * growth), term_of(terms, layout, along, FACTOR_COLUMN, at));
    line.offset = tf_dual_add(tf_dual_add(of.c0.im, term_of(terms, layout, along, MOVE_COLUMN, at)),
                              tf_dual_of(TF_LOAD(state, LINE_AT(layout, OFFSET_PLANE, at)), tf_splat(gas.drift.slope)));
    line.mixing = d_times(of.mixing, rule.mixing);
    line.wing.width = of.c0.re;
    line.wing.rate = c_subtract(c_real(tf_dual_add(of.c0.re, of.narrowing)), correlated);
    line.wing.v = c_subtract(c_real(d_times(k2, TF_R(0.5))), c_times(c_mul(b, of.c2), TF_R(1.5)));
    const complex_dual third = c_subtract(c_times(c_mul(c_mul(b, b), of.c2), 3),
                                          c_scaled(c_add(c_times(b, TF_R(1.5)), c_times(e, TF_R(0.5))), k2));
    line.wing.w = c_of(tf_dual_negate(third.im), third.re);
    const complex_dual a = c_subtract(line.wing.rate, c_times(b, TF_R(1.5)));
    const complex_dual c = c_add(c_subtract(c_real(of.narrowing), correlated), c_times(e, TF_R(1.5)));

    /* A pole this far out is below the wing, however little the width that the wing follows. */
    const vreal farthest = of.c0.re.value > TF_R(0.03) * (k.value + 5 * b_size)
                               ? tf_splat(TF_PICK(TF_R(4.5), TF_R(5.5)))
                           : of.c0.re.value > TF_R(1e-10) * k.value ? tf_splat(TF_R(7.2))
                                                                    : tf_splat(28);
    const vreal radius = (b_size * farthest + k.value) * farthest;
    const vreal by_poles = radius + tf_abs(a.im.value),
                by_series = reach_of(&of, c_norm(of.c2), k2.value, rule.tolerance);
    line.reach = TF_MAX(by_poles, by_series);
    const vreal lorentz = of.c0.re.value - of.c2.re.value,
                gauss = k2.value / (k.value + TF_R(1.7) * of.narrowing.value);
    line.hwhm = TF_R(0.5346) * lorentz + tf_sqrt(TF_R(0.2166) * lorentz * lorentz + TF_LN2 * gauss * gauss);

    STORE_PART(STRENGTH_PART, line.strength);
    STORE_PART(OFFSET_PART, line.offset);
    STORE_PART(MIXING_PART, line.mixing);
    STORE_PART(WIDTH_PART, line.wing.width);
    STORE_COMPLEX_PART(RATE_PART, line.wing.rate);
    STORE_COMPLEX_PART(V_PART, line.wing.v);
    STORE_COMPLEX_PART(W_PART, line.wing.w);
    STORE_COMPLEX_PART(A_PART, a);
    STORE_COMPLEX_PART(B_PART, b);
    STORE_COMPLEX_PART(C_PART, c);
    STORE_COMPLEX_PART(E_PART, e);
    STORE_PART(K_PART, k);
    TF_STORE(parts, PART_AT(layout, plane, RADIUS_PART, at), is_broad(a, b, k.value) ? tf_splat(0) : radius);
    TF_STORE(parts, PART_AT(layout, plane, REACH_PART, at), line.reach);
    return line;
}

/* Groups cover the lines on axis 0, in blocks, and the planes on axis 1. `state` is line_state's, for the same lines
 * with no shifts. A summary's least Lorentz width is the block's least half-width. */
TF_KERNEL(profile_state, TF_IN(float) position, TF_IN(real) state, TF_IN(real) terms, TF_IN(real) table,
          TF_IN(gas_state) gases, TF_IN(term_slope) slopes, line_layout layout, profile_rule rule, TF_OUT(real) parts,
          TF_OUT(block_summary) summaries, TF_OUT(tree_node) nodes)
{
    const int plane = (int)TF_GROUP(1);
    const tf_index first_block = TF_GROUP(0) * PROFILE_BLOCKS;
    TF_ITEMS(item, (int)TF_MIN((layout.lines >> layout.block_bits) - first_block, (tf_index)PROFILE_BLOCKS)) {
        const tf_index block = first_block + item, first = block << layout.block_bits,
                       end = (block + 1) << layout.block_bits;
        const real centre = ((real)position[first] + (real)position[end - 1]) / 2;
        vreal radius = tf_splat(0), spread = radius, strongest = radius, narrowest = tf_splat(TF_HUGE);
        for (tf_index at = first; at < end; at += TF_LANES) {
            const profile_line line =
                store_profiles(state, terms, table, layout, plane, slopes[plane], at, gases[plane], rule, parts);
            const vreal distance = tf_abs((TF_LOAD(position, at) - centre) + line.offset.value);
            const vreal rate = tf_sqrt(c_norm(line.wing.rate));
            const vreal reach = distance + TF_MAX(rate, line.wing.width.value) + line.reach / rule.opening;
            radius = TF_MAX(radius, reach);
            spread = TF_MAX(spread, distance);
            strongest = TF_MAX(strongest, line.strength.value);
            narrowest = TF_MIN(narrowest, line.hwhm);
        }
        const tf_index node = NODE_AT(layout, plane, layout.leaves + block);
        nodes[node].centre = centre;
        nodes[node].radius = tf_lanes_max(radius);
        nodes[node].spread = tf_lanes_max(spread);
        const block_summary summary = {tf_lanes_max(strongest), 0, tf_lanes_min(narrowest), 0, 0, 0};
        if (plane == 0) summaries[block] = summary;
    }
}

#define LOAD_PART(part) \
    tf_dual_of(TF_LOAD(parts, PART_AT(layout, 0, part, at)), TF_LOAD(parts, PART_AT(layout, plane, part, at)))
#define LOAD_COMPLEX_PART(part) c_of(LOAD_PART(part), LOAD_PART((part) + 1))

/* Follows that, with the same groups. Each factor 1 / (x - pole) of the wing's formula is a recurrence on the
 * coefficients of the powers of 1 / x. */
TF_KERNEL(profile_leaves, TF_IN(float) position, TF_IN(real) parts, line_layout layout, TF_INOUT(tree_node) nodes)
{
    const int plane = (int)TF_GROUP(1);
    const tf_index first_block = TF_GROUP(0) * PROFILE_BLOCKS;
    TF_ITEMS(item, (int)TF_MIN((layout.lines >> layout.block_bits) - first_block, (tf_index)PROFILE_BLOCKS)) {
        const tf_index block = first_block + item, node = NODE_AT(layout, plane, layout.leaves + block);
        tree_node leaf = nodes[node];
        const real scale = 1 / leaf.radius;
        vreal sums[TREE_ORDER + 2];
        clear_moments(sums, TREE_ORDER / 2 + 1);
        for (tf_index at = block << layout.block_bits; at < (block + 1) << layout.block_bits; at += TF_LANES) {
            const tf_dual x = d_times(d_plus(LOAD_PART(OFFSET_PART), TF_LOAD(position, at) - leaf.centre), scale);
            const tf_dual strength = LOAD_PART(STRENGTH_PART), mixing = LOAD_PART(MIXING_PART);
            const complex_dual rate = c_times(LOAD_COMPLEX_PART(RATE_PART), scale);
            const complex_dual pole = c_of(x, d_times(LOAD_PART(WIDTH_PART), -scale));
            const complex_dual other = c_of(tf_dual_add(x, rate.im), tf_dual_negate(rate.re));
            complex_dual first = c_times(c_times(LOAD_COMPLEX_PART(W_PART), scale * scale), scale);
            complex_dual second = c_times(LOAD_COMPLEX_PART(V_PART), scale * scale);
            complex_dual third = c_real(tf_dual_constant(0)), whole = c_real(tf_dual_constant(1));
            TF_UNROLL
            for (int n = 0; n <= TREE_ORDER; n++) {
                const tf_dual moment = d_mul(strength, tf_dual_subtract(d_mul(mixing, whole.re), whole.im));
                sums[n] += plane > 0 ? moment.slope : moment.value;
                whole = c_add(third, c_mul(pole, whole));
                third = c_add(second, c_mul(pole, third));
                second = c_add(first, c_mul(other, second));
                first = c_mul(other, first);
            }
        }
        leaf.dispersion = 0;
        TF_UNROLL
        for (int n = 0; n < TREE_ORDER; n++) leaf.moment[n] = 0;
        TF_SUM_EACH(sums, &leaf.dispersion, 1);
        TF_SUM_EACH(sums + 1, leaf.moment, TREE_ORDER);
        nodes[node] = leaf;
    }
}

#endif
