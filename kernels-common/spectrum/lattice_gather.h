/* Turns the pages of a packed list straight into the moments of a lattice's cells, storing nothing for each line. */
#ifndef TF_SPECTRUM_LATTICE_GATHER_H
#define TF_SPECTRUM_LATTICE_GATHER_H

#include "spectrum/line_physics.h"
#include "spectrum/slots.h"

enum {
    STRANDS = TF_PER_TARGET(1, CELL_STRANDS),
    STRAND_CELLS = TF_PER_TARGET(GATHER_SLOTS, 1), /* a CPU item walks on from one cell to the next */
    STRAND_STEP = STRANDS * TF_LANES,
    SLOT_STRIDE = GATHER_SLOTS + 1, /* keeps a GPU's threads on different banks */
    STAGED_VECTORS = TF_PER_TARGET(32, 1),
    LOADS_AHEAD = TF_PER_TARGET(0, TF_PICK(1, 0)), /* float64 has no registers to spare */
    LINES_AHEAD = 192
};

/* What all the lines of one cell share. Its strength and variance terms are linear in a line's place in it. */
typedef struct {
    cell_class widths;
    code_scale net_absorption, square; /* square: of the wavenumber, in cells */
    real variance;
    real wavenumber;
} cell_frame;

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
    vreal strength[STAGED_VECTORS], x[STAGED_VECTORS], y[STAGED_VECTORS], variance[STAGED_VECTORS];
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

/* Takes the next lines of a run, with their places and strengths, and returns the sum of those. */
TF_FUNCTION real stage_strengths(staged_lines *staged, TF_IN(int) lines, TF_IN(int) widths, TF_IN(real) table,
                                 const page_state *page, const cell_frame *frame, line_run *run)
{
    vreal sum = tf_splat(0);
    staged->first_word = page->first_word + run->at;
    int count = TF_LANES;
    for (int k = 0; k < STAGED_VECTORS && count == TF_LANES; k++) {
        staged->vectors = k + 1;
        const strength_words words = LOADS_AHEAD ? run->coming : words_at(lines, widths, page, run->at);
        if (LOADS_AHEAD) run->coming = words_at(lines, widths, page, run->at + STRAND_STEP);
        const vreal to_end = tf_to_real(words.position - run->end_code), dimness = tf_to_real(words.intensity);
        /* Negative for the lines of the run. One comparison at a time keeps the masks in a CPU's mask registers. */
        const vreal past = TF_MAX(to_end, tf_lane() - (real)(run->end - run->at));
        const vreal place = run->end_place + to_end * page->cells_per_code;
        const vreal exponent = (page->log_strength.base + page->log_strength.step * dimness) +
                               page->per_energy * tf_to_real(words.energy) +
                               TF_LOOK_UP(table, SCALE_ROW, words.species & 0xFF, page->species);
        const vreal counted = dimness >= 0 ? exponent : tf_splat(-TF_HUGE);
        staged->strength[k] = past < 0 ? counted : tf_splat(-TF_HUGE);
        staged->x[k] = place;
        count = tf_count(past < 0);
        run->at += STRAND_STEP;
    }
    if (count < TF_LANES) run->end = run->at - STRAND_STEP + count;
    for (int k = 0; k < vectors_of(staged); k++) {
        const vreal exponent = staged->strength[k];
        const vreal value =
            tf_normal_exp2(exponent) * (frame->net_absorption.base + frame->net_absorption.step * staged->x[k]);
        staged->strength[k] = exponent > TF_PICK(-125, -1021) ? value : tf_splat(0);
        sum += staged->strength[k];
    }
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

/* Finds how far those lines lie from their cell and class, and takes the strength from any of another class. */
TF_FUNCTION void stage_shapes(staged_lines *staged, SHAPE_INPUTS, const page_state *page, const cell_frame *frame,
                              gather_rule rule, bool is_plain)
{
    const tf_index second = page->count, third = 2 * second;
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
    for (int k = 0; k < vectors_of(staged); k++) {
        const line_shape shape = staged_shape(staged, k, OF_SHAPE, 0, page, rule, !is_plain);
        const vint species = TF_LOAD_INT(widths, staged->first_word + (tf_index)k * STRAND_STEP + third) & 0xFF;
        const vreal gamma = shape.lorentz.value, shift = shape.offset.value, place = staged->x[k];
        const vreal speed = TF_LOOK_UP(table, DOPPLER_ROW, species, page->species), doppler = speed * speed;
        const vmask belongs = (gamma >= frame->widths.lorentz_from) & (gamma < frame->widths.lorentz_to) &
                              (doppler >= frame->widths.doppler_from) & (doppler < frame->widths.doppler_to);
        const vreal strength = belongs ? staged->strength[k] : tf_splat(0);
        const vmask is_in_range = (shift >= frame->widths.shift_from) & (shift < frame->widths.shift_to);
        staged->strength[k] = is_plain ? strength : is_in_range ? strength : tf_splat(0);
        staged->x[k] = place + (is_plain ? shift : shift - frame->widths.offset);
        staged->y[k] = belongs ? frame->widths.lorentz - gamma : tf_splat(0);
        staged->variance[k] = doppler * (frame->square.base + frame->square.step * place) - frame->variance;
    }
}

TF_FUNCTION vreal staged_growth(const staged_lines *staged, int k, GROWTH_INPUTS, int plane, const page_state *page,
                                real of_emission)
{
    const tf_index at = staged->first_word + (tf_index)k * STRAND_STEP + 2 * (tf_index)page->count;
    return of_emission + TF_LN2 * equilibrium_strength(table, TF_LOAD_INT(widths, at) & 0xFF, tf_splat(0),
                                                       decoded(page->energy, TF_LOAD_INT(lines, at)), gases[plane])
                                      .slope;
}

/* The sums of a cell in the planes from `lead` on, with what stimulated emission adds to each one's growth. */
typedef struct {
    vreal moments[FUSED_PLANES][MOMENT_PLANES];
    real of_emission[FUSED_PLANES];
    int lead, count;
} cell_sums;

TF_FUNCTION bool is_thermal(TF_IN(gas_state) gases, int plane)
{
    return gases[plane].boltzmann.slope != 0 || gases[plane].speed.slope != 0;
}

/* Of faint lines only the strengths count, and their slopes. */
TF_FUNCTION void add_faint(cell_sums *sums, const staged_lines *staged, GROWTH_INPUTS, const page_state *page)
{
    for (int plane = sums->lead == 0; plane < sums->count; plane++)
        for (int k = 0; is_thermal(gases, sums->lead + plane) && k < vectors_of(staged); k++)
            sums->moments[TF_PER_TARGET(plane, 0)][0] +=
                staged->strength[k] * staged_growth(staged, k, OF_GROWTH, sums->lead + plane, page,
                                                    sums->of_emission[TF_PER_TARGET(plane, 0)]);
}

TF_FUNCTION void add_staged(cell_sums *sums, int order, const staged_lines *staged, GATHER_INPUTS,
                            const page_state *page, const cell_frame *frame, gather_rule rule)
{
    for (int k = 0; k < vectors_of(staged); k++) {
        if (sums->lead + sums->count == 1) {
            add_moments(sums->moments[0], order, staged->strength[k], staged->x[k], staged->y[k], staged->variance[k]);
            continue;
        }
        line_slopes slopes[FUSED_PLANES];
        slopes[0] = slopes_of(tf_splat(0), tf_splat(0), tf_splat(0), tf_splat(0));
        for (int at = FUSED_PLANES > 1 && sums->lead == 0; at < sums->count; at++) {
            const int plane = sums->lead + at, slot = TF_PER_TARGET(at, 0);
            const line_shape shape = staged_shape(staged, k, OF_SHAPE, plane, page, rule, true);
            slopes[slot] = slopes_of(tf_splat(0), shape.offset.slope, -shape.lorentz.slope, tf_splat(0));
            if (TF_LANES > 1 && !is_thermal(gases, plane)) continue;
            slopes[slot].growth = staged_growth(staged, k, OF_GROWTH, plane, page, sums->of_emission[slot]);
            slopes[slot].variance = (staged->variance[k] + frame->variance) * (2 * gases[plane].speed.slope);
        }
        /* These come last, so that a GPU can use each moment as it is found. */
        vreal own[MOMENT_PLANES];
        find_moments(own, order, staged->strength[k], staged->x[k], staged->y[k], staged->variance[k]);
        TF_UNROLL
        for (int n = 0; n < MOMENT_PLANES; n++)
            if (FUSED_PLANES > 1 && n < 2 * order && sums->lead == 0) sums->moments[0][n] += own[n];
        for (int at = FUSED_PLANES > 1 && sums->lead == 0; at < sums->count; at++) {
            const int slot = TF_PER_TARGET(at, 0);
            if (TF_LANES > 1 && !is_thermal(gases, sums->lead + at))
                add_slopes(sums->moments[slot], own, order, slopes[slot], false);
            else
                add_slopes(sums->moments[slot], own, order, slopes[slot], true);
        }
    }
}

TF_FUNCTION cell_frame frame_of(cell_lattice lattice, cell_class widths, gather_rule rule, real boltzmann,
                                tf_index cell)
{
    const real centre = lattice.origin + (real)cell * lattice.cell, wavenumber = centre - rule.shift;
    const real net = tf_first(tf_one_minus_exp(tf_splat(boltzmann * wavenumber)));
    const real in_cells = wavenumber * rule.per_cm1, reference = centre * rule.per_cm1 + widths.offset;
    const cell_frame frame = {widths,
                              {net, (1 - net) * boltzmann * lattice.cell},
                              {in_cells * in_cells, 2 * in_cells},
                              widths.doppler * reference * reference,
                              wavenumber};
    return frame;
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

/* A GPU cannot index its registers, so there the later starts move up. */
TF_FUNCTION int take_start(int *starts, int layer)
{
    if (STRAND_CELLS > 1) return starts[layer];
    const int start = starts[0];
    TF_UNROLL
    for (int k = 1; k < MOST_LAYERS; k++) starts[k - 1] = starts[k];
    return start;
}

/* The lines of `cells` cells from one that begins at `edge`, in fixed point. Places are from that cell's centre. */
TF_FUNCTION line_run run_over(const page_state *page, tf_index edge, int cells)
{
    line_run run;
    run.end_code = (int)TF_MIN((edge + cells * page->per_cell + page->unit - 1) / page->unit, (tf_index)page->end_code);
    run.end_place = (real)(run.end_code * page->unit - edge) / (real)page->per_cell - TF_R(0.5);
    return run;
}

/* Adds one page's lines to a cell. Its layers come strongest first, and each line whose moments are kept in full earns
 * room for error. Later lines that can pay from that room keep fewer moments, or their strength alone. `resume` holds
 * where each layer's next cell begins, if `can_resume`. */
TF_FUNCTION void add_page(real *moments, int lead, int count, bool is_plain, GATHER_INPUTS, const page_state *page,
                          const cell_frame *frame, gather_rule rule, tf_index cell, int turn, int *resume,
                          bool can_resume)
{
    const tf_index edge = page->edge + (cell - page->first_cell) * page->per_cell;
    line_run run = run_over(page, edge, 1);
    if (!can_resume) find_starts(resume, lines, page, cell, edge);
    cell_sums sums;
    sums.lead = lead;
    sums.count = count;
    for (int k = 0; k < count; k++) {
        clear_moments(sums.moments[k], MATRIX_ORDER);
        const real net = frame->net_absorption.base;
        sums.of_emission[k] = lead + k > 0 ? (1 - net) / net * frame->wavenumber * gases[lead + k].boltzmann.slope : 0;
    }
    vreal kept = tf_splat(0); /* the strength that is in the moments */
    real earned = 0, spent = 0, faint = 0;
    for (int layer = 0; layer < page->layers; layer++) {
        run.at = turn + take_start(resume, layer);
        run.end = page->count * (layer + 1) / page->layers;
        if (LOADS_AHEAD) run.coming = words_at(lines, widths, page, run.at);
        while (run.at < run.end) {
            staged_lines staged;
            const real strength = stage_strengths(&staged, lines, widths, table, page, frame, &run);
            const real room = (earned - spent) / 4; /* the rest is for fainter lines, where it saves more */
            if (strength * rule.faint_price <= 3 * room) {
                spent += strength * rule.faint_price;
                faint += strength;
                add_faint(&sums, &staged, OF_GROWTH, page);
                continue;
            }
            stage_shapes(&staged, OF_SHAPE, page, frame, rule, is_plain);
            if (lead > 0)
                for (int k = 0; k < vectors_of(&staged); k++) kept += staged.strength[k];
            if (strength * rule.weak_price <= room) {
                spent += strength * rule.weak_price;
                add_staged(&sums, WEAK_ORDER, &staged, GATHERED, page, frame, rule);
            } else if (strength * rule.middle_price <= room) {
                spent += strength * rule.middle_price;
                add_staged(&sums, MIDDLE_ORDER, &staged, GATHERED, page, frame, rule);
            } else {
                add_staged(&sums, MATRIX_ORDER, &staged, GATHERED, page, frame, rule);
                if (page->layers > 1) earned = total_of(lead > 0 ? kept : sums.moments[0][0]);
            }
        }
        if (STRAND_CELLS > 1) resume[layer] = run.end;
    }
    for (int k = 0; k < count; k++) TF_SUM_EACH(sums.moments[k], moments + k * MOMENT_PLANES, MOMENT_PLANES);
    if (lead == 0) moments[0] += faint;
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

/* Fills the slots of an item's cells, which begin `first` into the group's `cells` from `start` on. */
TF_FUNCTION void gather_item(TF_LOCAL(real) slots, int lead, int count, bool is_plain, GATHER_INPUTS,
                             TF_IN(page_state) pages, cell_lattice lattice, cell_class own, gather_rule rule,
                             tf_index start, int cells, int item)
{
    const int first = item / STRANDS * STRAND_CELLS, turn = item % STRANDS;
    int first_page = first_page_at(pages, rule, start + first), resumed_page = -1, resume[MOST_LAYERS];
    for (int k = first; k < TF_MIN(first + STRAND_CELLS, cells); k++) {
        const tf_index cell = start + k;
        const cell_frame frame = frame_of(lattice, own, rule, gases[0].boltzmann.value, cell);
        const int slot = k * STRANDS + turn;
        bool is_set = false;
        while (first_page < rule.pages && pages[first_page].cells_to < cell) first_page++;
        for (int number = first_page; number < rule.pages && pages[number].cells_from <= cell; number++) {
            const page_state page = pages[number];
            if (cell < page.first_cell || cell > page.last_cell) continue;
            real moments[(int)FUSED_PLANES * MOMENT_PLANES];
            TF_UNROLL
            for (int n = 0; n < count * MOMENT_PLANES; n++) moments[n] = 0;
            add_page(moments, lead, count, is_plain, GATHERED, &page, &frame, rule, cell, turn, resume,
                     STRAND_CELLS > 1 && resumed_page == number);
            resumed_page = number;
            /* A GPU has too few registers to hold the earlier pages' sums as well. */
            if (is_set) {
                TF_UNROLL
                for (int n = 0; n < count * MOMENT_PLANES; n++) moments[n] += slots[n * SLOT_STRIDE + slot];
            }
            TF_UNROLL
            for (int n = 0; n < count * MOMENT_PLANES; n++) slots[n * SLOT_STRIDE + slot] = moments[n];
            is_set = true;
        }
        for (int n = 0; !is_set && n < count * MOMENT_PLANES; n++) slots[n * SLOT_STRIDE + slot] = 0;
    }
}

#if TF_PER_TARGET(1, 0)
/* Whether the pages have one layer from `start` to `end`, and never SCATTERED_LINES within a cell's width. */
TF_FUNCTION bool is_sparse(TF_IN(int) lines, TF_IN(page_state) pages, gather_rule rule, tf_index start, tf_index end)
{
    for (int number = first_page_at(pages, rule, start); number < rule.pages && pages[number].cells_from < end;
         number++) {
        const page_state page = pages[number];
        if (page.layers > 1) return false;
        for (tf_index at = page.first_word; at + SCATTERED_LINES < page.first_word + page.count; at += SCATTERED_LINES)
            if ((lines[at + SCATTERED_LINES] - lines[at]) * page.unit < page.per_cell) return false;
    }
    return true;
}

/* Adds a page's lines from `cell` to `end` to their slots, which begin at the cell `start`. A frame that changes
 * nothing leaves what differs from cell to cell to be done here. */
TF_FUNCTION void scatter_page(vreal *slots, GATHER_INPUTS, const page_state *page, cell_lattice lattice,
                              TF_IN(cell_class) classes, int count, gather_rule rule, tf_index start, tf_index cell,
                              tf_index end)
{
    const cell_frame frame = {{-TF_HUGE, TF_HUGE, -TF_HUGE, TF_HUGE, 0, 0, 0, 0, 0}, {1, 0}, {1, 0}, 0, 0};
    const tf_index edge = page->edge + (cell - page->first_cell) * page->per_cell;
    const real centre = lattice.origin + (real)cell * lattice.cell, wavenumber = centre - rule.shift;
    int starts[MOST_LAYERS];
    find_starts(starts, lines, page, cell, edge);
    line_run run = run_over(page, edge, (int)(end - cell));
    for (run.at = starts[0], run.end = page->count; run.at < run.end;) {
        staged_lines staged;
        vint places[STAGED_VECTORS];
        vreal along[STAGED_VECTORS];
        stage_strengths(&staged, lines, widths, table, page, &frame, &run);
        for (int k = 0; k < staged.vectors; k++) along[k] = staged.x[k];
        stage_shapes(&staged, OF_SHAPE, page, &frame, rule, true);
        for (int k = 0; k < staged.vectors; k++) {
            const vreal own = TF_MIN(TF_MAX(tf_round(along[k]), tf_splat(0)), tf_splat((real)(end - cell - 1)));
            const vreal gamma = -staged.y[k], doppler = staged.variance[k];
            const vreal in_cells = wavenumber * rule.per_cm1 + along[k], reference = centre * rule.per_cm1 + own;
            vreal slot = tf_splat((real)(count * SCATTERED_CELLS)), lorentz = gamma, class_doppler = doppler;
            for (int n = 0; n < count; n++) {
                const vmask belongs = (gamma >= classes[n].lorentz_from) & (gamma < classes[n].lorentz_to) &
                                      (doppler >= classes[n].doppler_from) & (doppler < classes[n].doppler_to);
                slot = belongs ? own + (real)(n * SCATTERED_CELLS + cell - start) : slot;
                lorentz = belongs ? tf_splat(classes[n].lorentz) : lorentz;
                class_doppler = belongs ? tf_splat(classes[n].doppler) : class_doppler;
            }
            places[k] = tf_to_int(slot * (real)(SLOT_COPIES * moment_vectors(1)));
            const vmask counts = staged.strength[k] > 0; /* the lanes past the run may hold anything */
            const vreal net = tf_one_minus_exp(gases[0].boltzmann.value * (wavenumber + along[k] * lattice.cell));
            staged.strength[k] = counts ? staged.strength[k] * net : tf_splat(0);
            staged.x[k] = counts ? staged.x[k] - own : tf_splat(0);
            staged.y[k] = counts ? lorentz - gamma : tf_splat(0);
            staged.variance[k] =
                counts ? doppler * in_cells * in_cells - class_doppler * reference * reference : tf_splat(0);
        }
        for (int first = 0; first < staged.vectors; first += SCATTERED_VECTORS) {
            const int some = TF_MAX(TF_MIN(staged.vectors - first, (int)SCATTERED_VECTORS), 1);
            vreal rows[(int)SCATTERED_VECTORS * MOMENT_PLANES];
            for (int k = first; k < first + some; k++)
                find_moments(rows + (k - first) * MOMENT_PLANES, MATRIX_ORDER, staged.strength[k], staged.x[k],
                             staged.y[k], staged.variance[k]);
            add_to_slots(slots, 1, rows, places + first, some);
        }
    }
}

/* Adds the lines from `start` to `end` to the planes of `count` classes. */
TF_COLD_FUNCTION void scatter_pages(GATHER_INPUTS, TF_IN(page_state) pages, cell_lattice lattice,
                                    TF_IN(cell_class) classes, int count, gather_rule rule, tf_index start,
                                    tf_index end, TF_INOUT(real) planes)
{
    vreal slots[(int)MOST_SLOTS * ((MOMENT_PLANES + TF_LANES - 1) / TF_LANES)];
    clear_slots(slots, 1, count);
    for (; start < end; start += SCATTERED_CELLS) {
        const tf_index stop = TF_MIN(start + SCATTERED_CELLS, end);
        for (int n = 0; n < count * MOMENT_PLANES; n++) /* too many short streams for a CPU to foresee */
            for (int k = 0; k < SCATTERED_CELLS + 15; k += 16) TF_PREFETCH(planes, n * lattice.cells + start + k);
        for (int number = first_page_at(pages, rule, start); number < rule.pages && pages[number].cells_from < stop;
             number++) {
            const page_state page = pages[number];
            if (page.first_cell < stop && page.last_cell >= start)
                scatter_page(slots, GATHERED, &page, lattice, classes, count, rule, start,
                             TF_MAX(start, page.first_cell), TF_MIN(stop, page.last_cell + 1));
        }
        for (int k = 0; k < count * SCATTERED_CELLS; k += TF_LANES) {
            vreal rows[MOST_VECTORS * TF_LANES];
            take_slots(rows, slots + k * SLOT_COPIES * moment_vectors(1), 1);
            const tf_index cell = start + k % SCATTERED_CELLS;
            for (int n = 0; n < MOMENT_PLANES; n++) {
                const tf_index at = (k / SCATTERED_CELLS * MOMENT_PLANES + n) * lattice.cells + cell;
                TF_STORE_FIRST(planes, at, TF_LOAD_FIRST(planes, at, stop - cell) + rows[n], stop - cell);
            }
        }
    }
}

#endif

/* Groups cover the cells on axis 0, and the classes on axis 1. Each cell has one owner, and adds to what `planes`
 * holds. The table's species are the list's slots. */
TF_KERNEL(lattice_gather, TF_IN(int) lines, TF_IN(int) widths, TF_IN(int) partner_widths,
          TF_IN(code_scale) partner_scales, TF_IN(real) table, TF_IN(gas_state) gases, TF_IN(page_state) pages,
          cell_lattice lattice, TF_IN(cell_class) classes, gather_rule rule, TF_INOUT(real) planes)
{
    TF_SHARED(real, slots, (int)FUSED_PLANES * (int)MOMENT_PLANES * SLOT_STRIDE);
    const cell_class own = classes[TF_GROUP(1)];
    const tf_index start = rule.first_cell + TF_GROUP(0) * rule.group_cells, to = start + (tf_index)own.offset;
    const int cells = (int)TF_MIN(rule.end_cell - start, (tf_index)rule.group_cells),
              count = TF_PER_TARGET((int)rule.planes, 1);
    /* Most work has no slopes, no partners and one range of shifts. */
    const bool is_plain =
        TF_LANES > 1 && count == 1 && gases[0].partners == 0 && own.shift_to - own.shift_from > TF_HUGE * TF_R(1.5);
#if TF_PER_TARGET(1, 0)
    if (is_plain && rule.may_scatter && is_sparse(lines, pages, rule, start, start + cells)) {
        if (TF_GROUP(1) % SCATTERED_CLASSES == 0)
            scatter_pages(GATHERED, pages, lattice, classes + TF_GROUP(1),
                          (int)TF_MIN(lattice.classes - TF_GROUP(1), (tf_index)SCATTERED_CLASSES), rule, start,
                          start + cells, planes + TF_GROUP(1) * MOMENT_PLANES * lattice.cells);
        return;
    }
#endif
#define MOMENT_ROW(lead, n) \
    ((((lead) + (n) / MOMENT_PLANES) * lattice.classes + TF_GROUP(1)) * MOMENT_PLANES + (n) % MOMENT_PLANES) * \
        lattice.cells
    EACH_FUSION(lead, rule.planes)
    {
        for (int n = 0; n < count * MOMENT_PLANES; n++) /* too many short streams for a CPU to foresee */
            for (int k = 0; k < cells + 15; k += 16) TF_PREFETCH(planes, MOMENT_ROW(lead, n) + to + k);
        TF_ITEMS(item, (cells + STRAND_CELLS - 1) / STRAND_CELLS * STRANDS) {
            if (is_plain)
                gather_item(slots, 0, 1, true, GATHERED, pages, lattice, own, rule, start, cells, item);
            else
                gather_item(slots, lead, count, false, GATHERED, pages, lattice, own, rule, start, cells, item);
        }
        TF_BARRIER;
        TF_ITEMS(n, count * MOMENT_PLANES) {
            const tf_index row = MOMENT_ROW(lead, n) + to;
            for (int k = 0; k < cells; k++) {
                real sum = 0;
                for (int turn = 0; turn < STRANDS; turn++) sum += slots[n * SLOT_STRIDE + k * STRANDS + turn];
                planes[row + k] += sum;
            }
        }
        TF_BARRIER;
    }
}

#endif
