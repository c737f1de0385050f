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

/* Summarises a block, and finishes its strengths: out of logarithms, and less stimulated emission. */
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
        const level_balance balance = balance_of(load_split(position, position_low, at), more, departures, gas, at);
        const vreal strength = net_strength(d_fixed(exponent), balance).value;
        TF_STORE(state, LINE_AT(layout, STRENGTH_PLANE, at), strength);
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
TF_FUNCTION real radius_of_block(TF_IN(float) position, TF_INOUT(real) state, line_layout layout, tf_index first,
                                 tf_index end, real centre)
{
    vreal radius = tf_splat(0);
    for (tf_index at = first; at < end; at += TF_LANES) {
        const vreal x = (TF_LOAD(position, at) - centre) + TF_LOAD(state, LINE_AT(layout, OFFSET_PLANE, at));
        const vreal gamma = TF_LOAD(state, LINE_AT(layout, LORENTZ_PLANE, at));
        const vreal sigma = TF_LOAD(state, LINE_AT(layout, GAUSS_PLANE, at));
        const vreal reach = TF_ABS(x) + gamma + TF_R(0.4) * VOIGT_CORE_RADIUS(sigma, gamma);
        radius = TF_MAX(radius, reach);
    }
    return tf_lanes_max(radius);
}

TF_FUNCTION tree_node leaf_of_block(bool sloped, TF_IN(float) position, TF_INOUT(real) state, line_layout layout,
                                    tf_index first, tf_index end)
{
    tree_node leaf;
    leaf.centre = ((real)position[first] + (real)position[end - 1]) / 2;
    leaf.radius = radius_of_block(position, state, layout, first, end, leaf.centre);
    const real scale = 1 / leaf.radius;
    vreal sums[2 * (TREE_ORDER + 1)], imaginary[TREE_ORDER];
    TF_UNROLL
    for (int n = 0; n <= TREE_ORDER; n++) sums[2 * n] = sums[2 * n + 1] = tf_splat(0);
    for (tf_index at = first; at < end; at += TF_LANES) {
        const dual x = d_plus(LOAD_LINES(state, layout, OFFSET_PLANE, at, sloped), TF_LOAD(position, at) - leaf.centre);
        add_dual_moments(sums, TREE_ORDER + 1, sloped, LOAD_LINES(state, layout, STRENGTH_PLANE, at, sloped),
                         d_times(x, scale), d_times(LOAD_LINES(state, layout, LORENTZ_PLANE, at, sloped), scale),
                         d_square(d_times(LOAD_LINES(state, layout, GAUSS_PLANE, at, sloped), scale)));
    }
    TF_UNROLL
    for (int n = 0; n < TREE_ORDER; n++) {
        imaginary[n] = sums[2 * n + 3];
        leaf.moment[n] = 0;
    }
    TF_SUM_EACH(imaginary, leaf.moment, TREE_ORDER);
    return leaf;
}

/* Of the values, a strength is left as its logarithm. */
TF_FUNCTION void store_lines(bool sloped, const line_record *line, level_balance balance, TF_IN(float) more,
                             TF_IN(real) table, gas_state gas, line_layout layout, tf_index at, TF_INOUT(real) state)
{
    const line_shape shape = shape_of(line, balance, more, table, gas, at);
    const int first = sloped ? (int)STATE_PLANES : 0;
    TF_STORE(state, LINE_AT(layout, first + STRENGTH_PLANE, at),
             sloped ? net_strength(shape.log_strength, balance).slope : shape.log_strength.value);
    TF_STORE(state, LINE_AT(layout, first + OFFSET_PLANE, at), d_part(shape.offset, sloped));
    TF_STORE(state, LINE_AT(layout, first + LORENTZ_PLANE, at), d_part(shape.lorentz, sloped));
    TF_STORE(state, LINE_AT(layout, first + GAUSS_PLANE, at), d_part(shape.gauss, sloped));
}

TF_FUNCTION void fetch_ahead(TF_IN(float) a, TF_IN(float) b, TF_IN(float) c, TF_IN(float) d, tf_index at)
{
    TF_PREFETCH(a, at + LINES_FETCHED_AHEAD);
    TF_PREFETCH(b, at + LINES_FETCHED_AHEAD);
    TF_PREFETCH(c, at + LINES_FETCHED_AHEAD);
    TF_PREFETCH(d, at + LINES_FETCHED_AHEAD);
}

/* A run for slopes follows one for the values, and replaces only its tree. A CPU takes a group's lines in small parts,
 * so that later ones arrive from memory while it works on the blocks. A GPU takes them at once. */
TF_KERNEL(line_state, TF_IN(float) position, TF_IN(float) position_low, TF_IN(float) log_intensity,
          TF_IN(float) log_intensity_low, TF_IN(float) lower_state_energy, TF_IN(float) lower_state_energy_low,
          TF_IN(float) air_shift, TF_IN(float) air_shift_low, TF_IN(float) air_hwhm, TF_IN(float) self_hwhm,
          TF_IN(float) air_exponent, TF_IN(float) self_exponent, TF_IN(unsigned char) species, TF_IN(float) more,
          TF_IN(real) table, TF_IN(real) departures, gas_state gas, line_layout layout, int group_lines,
          TF_INOUT(real) state, TF_OUT(block_summary) summaries, TF_OUT(tree_node) nodes)
{
    const tf_index begin = TF_GROUP(0) * group_lines;
    for (int part = 0; part < TF_PER_TARGET((int)TF_MIN(layout.lines - begin, (tf_index)group_lines), 1);
         part += PART_LINES) {
        const tf_index start = begin + part;
        const int count = (int)TF_MIN(layout.lines - start, (tf_index)TF_PER_TARGET(PART_LINES, group_lines));
        TF_ITEMS(item, count / TF_LANES) {
            const tf_index at = start + (tf_index)item * TF_LANES;
            fetch_ahead(position, position_low, log_intensity, lower_state_energy, at);
            fetch_ahead(air_hwhm, self_hwhm, air_exponent, self_exponent, at);
            if (TF_DOUBLE) fetch_ahead(air_shift, air_shift_low, log_intensity_low, lower_state_energy_low, at);
            TF_PREFETCH(air_shift, at + LINES_FETCHED_AHEAD);
            TF_PREFETCH(species, at + LINES_FETCHED_AHEAD);
            TF_UNROLL
            for (int plane = 0; plane < STATE_PLANES; plane++)
                TF_PREFETCH(state,
                            LINE_AT(layout, (layout.sloped ? (int)STATE_PLANES : 0) + plane, at + LINES_FETCHED_AHEAD));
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
            const level_balance balance = balance_of(load_split(position, position_low, at), more, departures, gas, at);
            if (layout.sloped)
                store_lines(true, &line, balance, more, table, gas, layout, at, state);
            else
                store_lines(false, &line, balance, more, table, gas, layout, at, state);
        }
        TF_BARRIER;
        TF_ITEMS(item, count >> layout.block_bits) {
            const tf_index block = (start >> layout.block_bits) + item;
            const tf_index first = block << layout.block_bits, end = (block + 1) << layout.block_bits;
            if (layout.sloped) {
                nodes[layout.leaves + block] = leaf_of_block(true, position, state, layout, first, end);
                continue;
            }
            summaries[block] =
                summarise_block(position, position_low, more, departures, state, gas, layout, first, end);
            nodes[layout.leaves + block] = leaf_of_block(false, position, state, layout, first, end);
        }
    }
}

#endif
