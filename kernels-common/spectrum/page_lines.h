/* Finds the lines of a packed list's page that lie in some cells, and turns their codes into strengths and widths. */
#ifndef TF_SPECTRUM_PAGE_LINES_H
#define TF_SPECTRUM_PAGE_LINES_H

#include "spectrum/line_physics.h"
#include "spectrum/lines.h"

enum {
    STRANDS = TF_PER_TARGET(1, CELL_STRANDS),
    STRAND_STEP = STRANDS * TF_LANES,
    STAGED_VECTORS = TF_PER_TARGET(32, 1),
    LOADS_AHEAD = TF_PER_TARGET(0, TF_PICK(1, 0)), /* float64 has no registers to spare */
    LINES_AHEAD = 192
};

/* What a vector of lines' strengths are made from. */
typedef struct {
    vint position, intensity, energy, species;
} strength_words;

/* The lines of one layer of a page, from `at` up to `end` or the first whose code is `end_code`, if that is sooner. */
typedef struct {
    int at, end, end_code;
    real end_place;        /* of that code in the cell */
    strength_words coming; /* those at `at`, which a GPU loads while it works on the ones before */
} line_run;

/* A stretch of a run. Each step below is a loop of its own: one long chain of arithmetic would leave a CPU idle. */
typedef struct {
    tf_index first_word;
    int vectors;
    vreal strength[STAGED_VECTORS], x[STAGED_VECTORS];
    vreal air[STAGED_VECTORS], self[STAGED_VECTORS]; /* widths for each atmosphere */
} staged_lines;

/* The buffers that hold the lines and the gas, as parameters and as arguments. */
#define GROWTH_INPUTS TF_IN(int) lines, TF_IN(int) widths, TF_IN(real) table, TF_IN(gas_state) gases
#define OF_GROWTH lines, widths, table, gases
#define SHAPE_INPUTS \
    TF_IN(int) widths, TF_IN(int) partner_widths, TF_IN(code_scale) partner_scales, TF_IN(real) table, \
        TF_IN(gas_state) gases
#define OF_SHAPE widths, partner_widths, partner_scales, table, gases
#define GATHER_INPUTS TF_IN(int) lines, SHAPE_INPUTS
#define GATHERED lines, OF_SHAPE

/* A constant on a GPU, which can then keep the stage in registers. */
TF_FUNCTION int vectors_of(const staged_lines *staged)
{
    return STAGED_VECTORS > 1 ? staged->vectors : 1;
}

TF_FUNCTION vreal decoded(code_scale scale, vint code)
{
    return scale.base + scale.step * tf_to_real(code);
}

TF_FUNCTION real total_of(vreal x)
{
    real total = 0;
    TF_SUM_EACH(&x, &total, 1);
    return total;
}

TF_FUNCTION strength_words words_at(TF_IN(int) lines, TF_IN(int) widths, const page_state *page, int line)
{
    const tf_index at = page->first_word + (LOADS_AHEAD ? TF_MIN(line, page->count - 1) : line), second = page->count,
                   third = 2 * second;
    TF_PREFETCH(lines, at + LINES_AHEAD);
    TF_PREFETCH(lines, at + second + LINES_AHEAD);
    TF_PREFETCH(lines, at + third + LINES_AHEAD);
    TF_PREFETCH(widths, at + third + LINES_AHEAD);
    const strength_words words = {TF_LOAD_INT(lines, at), TF_LOAD_INT(lines, at + second),
                                  TF_LOAD_INT(lines, at + third), TF_LOAD_INT(widths, at + third)};
    return words;
}

/* Stores the places of vector k of a run, and returns its strengths. */
TF_FUNCTION vreal stage_vector(staged_lines *staged, int k, strength_words words, TF_IN(real) table,
                               const page_state *page, code_scale net_absorption, const line_run *run)
{
    const vreal dimness = tf_to_real(words.intensity),
                place = run->end_place + tf_to_real(words.position - run->end_code) * page->cells_per_code;
    const vreal exponent = (page->log_strength.base + page->log_strength.step * dimness) +
                           page->per_energy * tf_to_real(words.energy) +
                           TF_LOOK_UP(table, SCALE_ROW, words.species & 0xFF, page->species);
    const vreal value = tf_normal_exp2(exponent) * (net_absorption.base + net_absorption.step * place);
    staged->x[k] = place;
    /* One comparison at a time keeps the masks in a CPU's mask registers. */
    return TF_MIN(dimness, exponent - TF_PICK(-125, -1021)) >= 0 ? value : tf_splat(0);
}

/* Takes at most `most` more vectors of a run, with their places and strengths, and returns the sum of those. */
TF_FUNCTION real stage_strengths(staged_lines *staged, TF_IN(int) lines, TF_IN(int) widths, TF_IN(real) table,
                                 const page_state *page, code_scale net_absorption, line_run *run, int most)
{
    vreal sum = tf_splat(0);
    staged->first_word = page->first_word + run->at;
    int whole = 0;
    for (; TF_LANES > 1 && whole + 1 < most && run->at + TF_LANES < run->end &&
           lines[page->first_word + run->at + TF_LANES] < run->end_code;
         whole++, run->at += TF_LANES)
        sum += staged->strength[whole] =
            stage_vector(staged, whole, words_at(lines, widths, page, run->at), table, page, net_absorption, run);
    staged->vectors = whole + 1;
    const strength_words words = LOADS_AHEAD ? run->coming : words_at(lines, widths, page, run->at);
    if (LOADS_AHEAD) run->coming = words_at(lines, widths, page, run->at + STRAND_STEP);
    /* Negative for the lines of the run. */
    const vreal past = TF_MAX(tf_to_real(words.position - run->end_code), tf_lane() - (real)(run->end - run->at));
    const vreal last = stage_vector(staged, whole, words, table, page, net_absorption, run);
    sum += staged->strength[whole] = past < 0 ? last : tf_splat(0);
    const int count = tf_count(past < 0);
    if (count < TF_LANES || whole + 1 < most) run->end = run->at + count;
    run->at += STRAND_STEP;
    return total_of(sum);
}

/* The place and the Lorentz width, in cells, of a vector of staged lines. A page's partners have three scales each. */
TF_FUNCTION line_shape staged_shape(const staged_lines *staged, int k, SHAPE_INPUTS, int plane, const page_state *page,
                                    gather_rule rule, bool has_partners)
{
    const tf_index at = staged->first_word + (tf_index)k * STRAND_STEP, second = page->count, third = 2 * second;
    const vint power = TF_LOAD_INT(widths, at + second);
    gas_state gas = gases[plane];
    gas.drift.slope *= rule.per_cm1;
    line_shape shape;
    shape.offset = d_plus(pressure_shift(decoded(page->shift, TF_LOAD_INT(widths, at + third) >> 8 & 0xFFFFFF), gas),
                          -rule.shift_cells);
    shape.lorentz = tf_dual_add(
        collision_width(gas.air_pressure, staged->air[k], decoded(page->air_exponent, power & 0xFFFF), gas),
        collision_width(gas.self_pressure, staged->self[k], decoded(page->self_exponent, power >> 16 & 0xFFFF), gas));
    for (tf_index partner = 0; has_partners && partner < gas.partners; partner++) {
        const tf_index word = partner * rule.partner_stride + at, scale = 3 * (page->number * gas.partners + partner);
        TF_UNROLL
        for (int column = 0; column < 3; column++) TF_PREFETCH(partner_widths, word + column * second + LINES_AHEAD);
        add_partner(&shape, partner_pressure(table, gas, partner),
                    decoded(partner_scales[scale], TF_LOAD_INT(partner_widths, word) & 0xFFFF),
                    decoded(partner_scales[scale + 1], TF_LOAD_INT(partner_widths, word + second) & 0xFFFF),
                    decoded(partner_scales[scale + 2], TF_LOAD_INT(partner_widths, word + third) >> 8 & 0xFFFFFF), gas);
    }
    return shape;
}

TF_FUNCTION void stage_widths(staged_lines *staged, TF_IN(int) widths, TF_IN(gas_state) gases, const page_state *page)
{
    const tf_index second = page->count;
    for (int k = 0; k < vectors_of(staged); k++) {
        const tf_index at = staged->first_word + (tf_index)k * STRAND_STEP;
        TF_PREFETCH(widths, at + LINES_AHEAD);
        TF_PREFETCH(widths, at + second + LINES_AHEAD);
        const vint hwhm = TF_LOAD_INT(widths, at), power = TF_LOAD_INT(widths, at + second);
        staged->air[k] = width_per_atm(decoded(page->air_hwhm, hwhm & 0xFFFF),
                                       decoded(page->air_exponent, power & 0xFFFF), gases[0], true);
        staged->self[k] = width_per_atm(decoded(page->self_hwhm, hwhm >> 16 & 0xFFFF),
                                        decoded(page->self_exponent, power >> 16 & 0xFFFF), gases[0], true);
    }
}

/* Their sigma / nu. */
TF_FUNCTION vreal staged_speed(const staged_lines *staged, int k, TF_IN(int) widths, TF_IN(real) table,
                               const page_state *page)
{
    const tf_index at = staged->first_word + (tf_index)k * STRAND_STEP + 2 * (tf_index)page->count;
    return TF_LOOK_UP(table, DOPPLER_ROW, TF_LOAD_INT(widths, at) & 0xFF, page->species);
}

TF_FUNCTION vreal staged_growth(const staged_lines *staged, int k, GROWTH_INPUTS, int plane, const page_state *page,
                                real of_emission)
{
    const tf_index at = staged->first_word + (tf_index)k * STRAND_STEP + 2 * (tf_index)page->count;
    return of_emission + TF_LN2 * equilibrium_strength(table, TF_LOAD_INT(widths, at) & 0xFF, tf_splat(0),
                                                       decoded(page->energy, TF_LOAD_INT(lines, at)), gases[plane])
                                      .slope;
}

/* Where a cell begins, in a page's fixed point. */
TF_FUNCTION tf_index edge_of(const page_state *page, tf_index cell)
{
    return page->edge + (cell - page->first_cell) * page->per_cell;
}

/* Finds each layer's first line of a cell that begins at `edge`, in fixed point. The searches take their steps
 * together, so that their loads wait together. */
TF_FUNCTION void find_starts(int *starts, TF_IN(int) lines, const page_state *page, tf_index cell, tf_index edge)
{
    int ends[MOST_LAYERS];
    TF_UNROLL
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
        starts[layer] = layer < page->layers ? page->count * layer / page->layers : 0;
        ends[layer] = layer < page->layers ? page->count * (layer + 1) / page->layers : 0;
    }
    for (int left = cell == page->first_cell ? 0 : page->count / page->layers + 1; left > 0; left /= 2) {
        TF_UNROLL
        for (int layer = 0; layer < MOST_LAYERS; layer++) {
            const int middle = (starts[layer] + ends[layer]) / 2;
            const int code = lines[page->first_word + TF_MIN(middle, page->count - 1)];
            const int below = (code * page->unit < edge) & (middle < ends[layer]);
            starts[layer] = below ? middle + 1 : starts[layer];
            ends[layer] = below ? ends[layer] : middle;
        }
    }
}

/* The lines of `cells` cells from one that begins at `edge`, in fixed point. Places are from that cell's centre. */
TF_FUNCTION line_run run_over(const page_state *page, tf_index edge, int cells)
{
    line_run run;
    run.end_code = (int)TF_MIN((edge + cells * page->per_cell + page->unit - 1) / page->unit, (tf_index)page->end_code);
    run.end_place = (real)(run.end_code * page->unit - edge) / (real)page->per_cell - TF_R(0.5);
    return run;
}

TF_FUNCTION int first_page_at(TF_IN(page_state) pages, gather_rule rule, tf_index cell)
{
    int first = 0;
    for (int end = rule.pages; first < end;) {
        const int middle = (first + end) / 2;
        if (pages[middle].cells_to < cell)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

#endif
