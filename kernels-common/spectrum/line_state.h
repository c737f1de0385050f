/* Each line's strength, centre and widths at one temperature and pressure, and the leaves of the tree over them. */
#ifndef TF_SPECTRUM_LINE_STATE_H
#define TF_SPECTRUM_LINE_STATE_H

#include "spectrum/line_physics.h"
#include "spectrum/lines.h"
#include "spectrum/voigt.h"

/* A column stored as a float and its remainder. Only double precision can use the remainder, or reads it. */
TF_FUNCTION vreal load_split(TF_IN(float) high, TF_IN(float) low, tf_index at)
{
    return TF_PICK(TF_LOAD(high, at), TF_LOAD(high, at) + TF_LOAD(low, at));
}

/* Takes the strengths of the lines from `at`, whose state is at `held`, out of logarithms, and takes off stimulated
 * emission. */
TF_FUNCTION vreal finish_strength(TF_IN(float) position, TF_IN(float) position_low, TF_IN(float) more,
                                  TF_IN(real) departures, gas_state gas, tf_index at, line_layout layout, tf_index held,
                                  TF_INOUT(real) state)
{
    const level_balance balance = balance_of(load_split(position, position_low, at), more, departures, gas, at);
    const vreal strength =
        tf_quick_exp2(TF_LOAD(state, LINE_AT(layout, STRENGTH_PLANE, held))) * tf_one_minus_exp(balance.gap.value);
    TF_STORE(state, LINE_AT(layout, STRENGTH_PLANE, held), strength);
    return strength;
}

/* Summarises a block, and finishes its strengths. */
TF_FUNCTION block_summary summarise_block(TF_IN(float) position, TF_IN(float) position_low, TF_IN(float) more,
                                          TF_IN(real) departures, TF_INOUT(real) state, gas_state gas,
                                          line_layout layout, tf_index first, tf_index end)
{
    vreal log_strength = tf_splat(-TF_HUGE), lorentz_max = log_strength, offset_max = log_strength;
    vreal lorentz_min = tf_splat(TF_HUGE), offset_min = lorentz_min, strongest = tf_splat(0);
    for (tf_index at = first; at < end; at += TF_LANES) {
        const vreal exponent = TF_LOAD(state, LINE_AT(layout, STRENGTH_PLANE, at));
        const vreal lorentz = TF_LOAD(state, LINE_AT(layout, LORENTZ_PLANE, at));
        const vreal offset = TF_LOAD(state, LINE_AT(layout, OFFSET_PLANE, at));
        const vreal strength = finish_strength(position, position_low, more, departures, gas, at, layout, at, state);
        strongest = TF_MAX(strongest, strength);
        log_strength = TF_MAX(log_strength, exponent);
        lorentz_min = TF_MIN(lorentz_min, lorentz);
        lorentz_max = TF_MAX(lorentz_max, lorentz);
        offset_min = TF_MIN(offset_min, offset);
        offset_max = TF_MAX(offset_max, offset);
    }
    const block_summary summary = {tf_lanes_max(strongest),   tf_lanes_max(log_strength), tf_lanes_min(lorentz_min),
                                   tf_lanes_max(lorentz_max), tf_lanes_min(offset_min),   tf_lanes_max(offset_max)};
    return summary;
}

/* A block's radius holds every line's centre, Lorentz width and 0.4 of its core, so that at the smallest opening, 2.5
 * radii, every line is in its wing. */
TF_FUNCTION tree_node empty_leaf(TF_IN(float) position, TF_INOUT(real) state, line_layout layout, tf_index first,
                                 tf_index end)
{
    tree_node leaf;
    leaf.centre = ((real)position[first] + (real)position[end - 1]) / 2;
    vreal radius = tf_splat(0), spread = tf_splat(0);
    for (tf_index at = first; at < end; at += TF_LANES) {
        const vreal x = (TF_LOAD(position, at) - leaf.centre) + TF_LOAD(state, LINE_AT(layout, OFFSET_PLANE, at));
        const vreal gamma = TF_LOAD(state, LINE_AT(layout, LORENTZ_PLANE, at));
        const vreal sigma = TF_LOAD(state, LINE_AT(layout, GAUSS_PLANE, at));
        const vreal reach = TF_ABS(x) + gamma + TF_R(0.4) * VOIGT_CORE_RADIUS(sigma, gamma);
        radius = TF_MAX(radius, reach);
        spread = TF_MAX(spread, TF_ABS(x));
    }
    leaf.radius = tf_lanes_max(radius);
    leaf.spread = tf_lanes_max(spread);
    leaf.dispersion = 0;
    return leaf;
}

/* A block's leaf in each plane's tree. Only the imaginary parts of the moments from the first on are kept. */
TF_FUNCTION void store_leaves(int planes, TF_IN(float) position, TF_INOUT(real) state, line_layout layout,
                              tf_index block, TF_OUT(tree_node) nodes)
{
    const tf_index first = block << layout.block_bits, end = (block + 1) << layout.block_bits;
    tree_node leaf = empty_leaf(position, state, layout, first, end);
    const real scale = 1 / leaf.radius;
    EACH_FUSION(lead, planes)
    {
        const int count = TF_PER_TARGET(planes, 1);
        vreal sums[FUSED_PLANES][TREE_ORDER];
        for (int k = 0; k < count; k++) clear_moments(sums[k], TREE_ORDER / 2);
        for (tf_index at = first; at < end; at += TF_LANES) {
            const vreal sigma = TF_LOAD(state, LINE_AT(layout, GAUSS_PLANE, at));
            vreal moments[2 * (TREE_ORDER + 1)], slopes[2 * (TREE_ORDER + 1)];
            find_moments(moments, TREE_ORDER + 1, TF_LOAD(state, LINE_AT(layout, STRENGTH_PLANE, at)),
                         ((TF_LOAD(position, at) - leaf.centre) + TF_LOAD(state, LINE_AT(layout, OFFSET_PLANE, at))) *
                             scale,
                         TF_LOAD(state, LINE_AT(layout, LORENTZ_PLANE, at)) * scale, (sigma * scale) * (sigma * scale));
            TF_UNROLL
            for (int n = 0; n < TREE_ORDER; n++)
                if (lead == 0) sums[0][n] += moments[2 * n + 3];
            for (int k = lead == 0; k < count; k++) {
                clear_moments(slopes, TREE_ORDER + 1);
                add_slopes(slopes, moments, TREE_ORDER + 1,
                           LOAD_SLOPES(state, layout, lead + k, at, sigma, scale, scale), true);
                TF_UNROLL
                for (int n = 0; n < TREE_ORDER; n++) sums[TF_PER_TARGET(k, 0)][n] += slopes[2 * n + 3];
            }
        }
        for (int k = 0; k < count; k++) {
            TF_UNROLL
            for (int n = 0; n < TREE_ORDER; n++) leaf.moment[n] = 0;
            TF_SUM_EACH(sums[k], leaf.moment, TREE_ORDER);
            nodes[NODE_AT(layout, lead + k, layout.leaves + block)] = leaf;
        }
    }
}

/* Of the values, a strength is left as its logarithm. */
TF_FUNCTION void store_lines(int plane, const line_record *line, vreal wavenumber, TF_IN(float) more, TF_IN(real) table,
                             TF_IN(real) departures, gas_state gas, tf_index at, line_layout layout, tf_index held,
                             TF_INOUT(real) state, bool sloped, bool is_plain)
{
    const level_balance balance = balance_of(wavenumber, more, departures, gas, at);
    const line_shape shape = shape_of(line, balance, more, table, gas, at, is_plain);
    TF_STORE(state, SLOPE_AT(layout, plane, STRENGTH_PLANE, held),
             sloped ? growth_of(shape.log_strength, balance.gap) : shape.log_strength.value);
    TF_STORE(state, SLOPE_AT(layout, plane, OFFSET_PLANE, held), sloped ? shape.offset.slope : shape.offset.value);
    TF_STORE(state, SLOPE_AT(layout, plane, LORENTZ_PLANE, held), sloped ? shape.lorentz.slope : shape.lorentz.value);
    if (!sloped) TF_STORE(state, LINE_AT(layout, GAUSS_PLANE, held), shape.gauss);
}

TF_FUNCTION void fetch_ahead(TF_IN(float) a, TF_IN(float) b, TF_IN(float) c, TF_IN(float) d, tf_index at)
{
    TF_PREFETCH(a, at + LINES_FETCHED_AHEAD);
    TF_PREFETCH(b, at + LINES_FETCHED_AHEAD);
    TF_PREFETCH(c, at + LINES_FETCHED_AHEAD);
    TF_PREFETCH(d, at + LINES_FETCHED_AHEAD);
}

/* A list's columns and the gas's tables, as parameters and as arguments. */
#define COLUMN_INPUTS \
    TF_IN(float) position, TF_IN(float) position_low, TF_IN(float) log_intensity, TF_IN(float) log_intensity_low, \
        TF_IN(float) lower_state_energy, TF_IN(float) lower_state_energy_low, TF_IN(float) air_shift, \
        TF_IN(float) air_shift_low, TF_IN(float) air_hwhm, TF_IN(float) self_hwhm, TF_IN(float) air_exponent, \
        TF_IN(float) self_exponent, TF_IN(unsigned char) species, TF_IN(float) more, TF_IN(real) table, \
        TF_IN(real) departures
#define OF_COLUMNS \
    position, position_low, log_intensity, log_intensity_low, lower_state_energy, lower_state_energy_low, air_shift, \
        air_shift_low, air_hwhm, self_hwhm, air_exponent, self_exponent, species, more, table, departures

/* Stores at `held`, in every plane, the state of a vector of lines from `at`. `gas` is the first of `gases`. */
TF_FUNCTION void store_state(COLUMN_INPUTS, gas_state gas, TF_IN(gas_state) gases, tf_index at, line_layout layout,
                             tf_index held, TF_INOUT(real) state, bool is_plain)
{
    fetch_ahead(position, position_low, log_intensity, lower_state_energy, at);
    fetch_ahead(air_hwhm, self_hwhm, air_exponent, self_exponent, at);
    if (TF_DOUBLE) fetch_ahead(air_shift, air_shift_low, log_intensity_low, lower_state_energy_low, at);
    TF_PREFETCH(air_shift, at + LINES_FETCHED_AHEAD);
    TF_PREFETCH(species, at + LINES_FETCHED_AHEAD);
    const line_record line = {TF_LOAD(position, at) + TF_LOAD(position_low, at),
                              TF_LOAD(position_low, at),
                              load_split(log_intensity, log_intensity_low, at),
                              load_split(lower_state_energy, lower_state_energy_low, at),
                              load_split(air_shift, air_shift_low, at),
                              TF_LOAD(air_hwhm, at),
                              TF_LOAD(self_hwhm, at),
                              TF_LOAD(air_exponent, at),
                              TF_LOAD(self_exponent, at),
                              TF_LOAD_INT(species, at)};
    const vreal wavenumber = load_split(position, position_low, at);
    store_lines(0, &line, wavenumber, more, table, departures, gas, at, layout, held, state, false, is_plain);
    for (int plane = 1; plane < layout.planes; plane++) {
        if (held % PART_LINES == 0) state[SLOPE_AT(layout, plane, GAUSS_PLANE, held)] = gases[plane].speed.slope;
        store_lines(plane, &line, wavenumber, more, table, departures, gases[plane], at, layout, held, state, true,
                    false);
    }
}

/* A CPU takes a group's lines in small parts,
 * so that later ones arrive from memory while it works on the blocks. A GPU takes them at once. */
TF_KERNEL(line_state, TF_IN(float) position, TF_IN(float) position_low, TF_IN(float) log_intensity,
          TF_IN(float) log_intensity_low, TF_IN(float) lower_state_energy, TF_IN(float) lower_state_energy_low,
          TF_IN(float) air_shift, TF_IN(float) air_shift_low, TF_IN(float) air_hwhm, TF_IN(float) self_hwhm,
          TF_IN(float) air_exponent, TF_IN(float) self_exponent, TF_IN(unsigned char) species, TF_IN(float) more,
          TF_IN(real) table, TF_IN(real) departures, TF_IN(gas_state) gases, line_layout layout, int group_lines,
          TF_INOUT(real) state, TF_OUT(block_summary) summaries, TF_OUT(tree_node) nodes)
{
    const gas_state gas = gases[0];
    const tf_index begin = TF_GROUP(0) * group_lines;
    for (int part = 0; part < TF_PER_TARGET((int)TF_MIN(layout.lines - begin, (tf_index)group_lines), 1);
         part += PART_LINES) {
        const tf_index start = begin + part;
        const int count = (int)TF_MIN(layout.lines - start, (tf_index)TF_PER_TARGET(PART_LINES, group_lines));
        TF_ITEMS(item, count / TF_LANES) {
            const tf_index at = start + (tf_index)item * TF_LANES;
            TF_UNROLL
            for (int plane = 0; plane < STATE_PLANES; plane++)
                TF_PREFETCH(state, LINE_AT(layout, plane, at + LINES_FETCHED_AHEAD));
            for (int plane = 1; plane < layout.planes; plane++) FETCH_SLOPES(state, layout, plane, at);
            store_state(OF_COLUMNS, gas, gases, at, layout, at, state, false);
        }
        TF_BARRIER;
        TF_ITEMS(item, count >> layout.block_bits) {
            const tf_index block = (start >> layout.block_bits) + item;
            summaries[block] = summarise_block(position, position_low, more, departures, state, gas, layout,
                                               block << layout.block_bits, (block + 1) << layout.block_bits);
            if (TF_LANES > 1 && layout.planes == 1)
                store_leaves(1, position, state, layout, block, nodes);
            else
                store_leaves((int)layout.planes, position, state, layout, block, nodes);
        }
    }
}

#endif
