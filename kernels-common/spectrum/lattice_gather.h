/* Turns the pages of a packed list straight into the moments of a lattice's cells, storing nothing for each line. */
#ifndef TF_SPECTRUM_LATTICE_GATHER_H
#define TF_SPECTRUM_LATTICE_GATHER_H

#include "spectrum/lines.h"

enum {
    STRANDS = TF_PER_TARGET(1, CELL_STRANDS),
    STRAND_CELLS = TF_PER_TARGET(GATHER_SLOTS, 1), /* a CPU item walks on from one cell to the next */
    STRAND_STEP = STRANDS * TF_LANES,
    SLOT_STRIDE = GATHER_SLOTS + 1, /* keeps a GPU's threads on different banks */
    STAGED_VECTORS = TF_PER_TARGET(32, 1),
    LINES_AHEAD = 192
};

/* What all the lines of one cell share. Its strength and variance terms are linear in a line's place in it. */
typedef struct {
    cell_class widths;
    code_scale net_absorption, square; /* square: of the wavenumber, in cells */
    real variance;
} cell_frame;

/* The lines of one layer of a page, from `at` up to `end` or the first whose code is `end_code`, if that is sooner. */
typedef struct {
    int at, end, end_code;
    real end_place; /* of that code in the cell */
} line_run;

/* A stretch of a run. Each step below is a loop of its own: one long chain of arithmetic would leave a CPU idle. */
typedef struct {
    tf_index first_word;
    int vectors;
    vreal strength[STAGED_VECTORS], x[STAGED_VECTORS], y[STAGED_VECTORS], variance[STAGED_VECTORS];
} staged_lines;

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

/* Takes the next lines of a run, with their places and strengths, and returns the sum of those. */
TF_FUNCTION real stage_strengths(staged_lines *staged, TF_IN(int) lines, TF_IN(int) widths, TF_IN(real) log_scale,
                                 const page_state *page, const cell_frame *frame, line_run *run)
{
    const tf_index second = page->count, third = 2 * second;
    vreal sum = tf_splat(0);
    staged->first_word = page->first_word + run->at;
    int count = TF_LANES;
    for (int k = 0; k < STAGED_VECTORS && count == TF_LANES; k++) {
        staged->vectors = k + 1;
        const tf_index at = page->first_word + run->at;
        TF_PREFETCH(lines, at + LINES_AHEAD);
        TF_PREFETCH(lines, at + second + LINES_AHEAD);
        TF_PREFETCH(lines, at + third + LINES_AHEAD);
        TF_PREFETCH(widths, at + third + LINES_AHEAD);
        const vreal to_end = tf_to_real(TF_LOAD_INT(lines, at) - run->end_code);
        const vreal dimness = tf_to_real(TF_LOAD_INT(lines, at + second));
        /* Negative for the lines of the run. One comparison at a time keeps the masks in a CPU's mask registers. */
        const vreal past = TF_MAX(to_end, tf_lane() - (real)(run->end - run->at));
        const vreal place = run->end_place + to_end * page->cells_per_code;
        const vreal exponent = (page->log_strength.base + page->log_strength.step * dimness) +
                               page->per_energy * tf_to_real(TF_LOAD_INT(lines, at + third)) +
                               TF_LOOK_UP(log_scale, 0, TF_LOAD_INT(widths, at + third) & 0xFF, page->species);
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

/* Finds how far those lines lie from their cell and class, and takes the strength from any of another class. */
TF_FUNCTION void stage_shapes(staged_lines *staged, TF_IN(int) widths, TF_IN(real) doppler, const page_state *page,
                              const cell_frame *frame)
{
    const tf_index second = page->count, third = 2 * second;
    for (int k = 0; k < vectors_of(staged); k++) {
        const tf_index at = staged->first_word + (tf_index)k * STRAND_STEP;
        TF_PREFETCH(widths, at + LINES_AHEAD);
        TF_PREFETCH(widths, at + second + LINES_AHEAD);
        const vint hwhm = TF_LOAD_INT(widths, at), power = TF_LOAD_INT(widths, at + second);
        staged->y[k] =
            decoded(page->air_hwhm, hwhm & 0xFFFF) * tf_normal_exp2(decoded(page->air_exponent, power & 0xFFFF)) +
            decoded(page->self_hwhm, hwhm >> 16 & 0xFFFF) *
                tf_normal_exp2(decoded(page->self_exponent, power >> 16 & 0xFFFF));
    }
    for (int k = 0; k < vectors_of(staged); k++) {
        const vint last = TF_LOAD_INT(widths, staged->first_word + (tf_index)k * STRAND_STEP + third);
        const vreal gamma = staged->y[k];
        const vreal speed = TF_LOOK_UP(doppler, 0, last & 0xFF, page->species), place = staged->x[k];
        const vmask belongs = (gamma >= frame->widths.lorentz_from) & (gamma < frame->widths.lorentz_to) &
                              (speed >= frame->widths.doppler_from) & (speed < frame->widths.doppler_to);
        staged->strength[k] = belongs ? staged->strength[k] : tf_splat(0);
        staged->x[k] = place + decoded(page->shift, last >> 8 & 0xFFFFFF);
        staged->y[k] = belongs ? frame->widths.lorentz - gamma : tf_splat(0);
        staged->variance[k] = speed * (frame->square.base + frame->square.step * place) - frame->variance;
    }
}

TF_FUNCTION void add_staged(vreal *sums, int order, const staged_lines *staged)
{
    for (int k = 0; k < vectors_of(staged); k++)
        add_moments(sums, order, staged->strength[k], staged->x[k], staged->y[k], staged->variance[k]);
}

TF_FUNCTION cell_frame frame_of(cell_lattice lattice, cell_class widths, gather_rule rule, tf_index cell)
{
    const real centre = lattice.origin + (real)cell * lattice.cell, wavenumber = centre - rule.shift;
    const real net = tf_first(tf_one_minus_exp(tf_splat(rule.boltzmann * wavenumber)));
    const real in_cells = wavenumber / lattice.cell, reference = centre / lattice.cell;
    const cell_frame frame = {widths,
                              {net, (1 - net) * rule.boltzmann * lattice.cell},
                              {in_cells * in_cells, 2 * in_cells},
                              widths.doppler * reference * reference};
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

/* Adds one page's lines to a cell. Its layers come strongest first, and each line whose moments are kept in full earns
 * room for error. Later lines that can pay from that room keep fewer moments, or their strength alone. `resume` holds
 * where each layer's next cell begins, if `can_resume`. */
TF_FUNCTION void add_page(real *moments, TF_IN(int) lines, TF_IN(int) widths, TF_IN(real) log_scale,
                          TF_IN(real) doppler, const page_state *page, const cell_frame *frame, gather_rule rule,
                          tf_index cell, int turn, int *resume, bool can_resume)
{
    const tf_index edge = page->edge + (cell - page->first_cell) * page->per_cell;
    line_run run;
    run.end_code = (int)TF_MIN((edge + page->per_cell + page->unit - 1) / page->unit, (tf_index)page->end_code);
    run.end_place = (real)(run.end_code * page->unit - edge) / (real)page->per_cell - TF_R(0.5);
    if (!can_resume) find_starts(resume, lines, page, cell, edge);
    vreal sums[MOMENT_PLANES];
    TF_UNROLL
    for (int k = 0; k < MOMENT_PLANES; k++) sums[k] = tf_splat(0);
    real earned = 0, spent = 0, faint = 0;
    for (int layer = 0; layer < page->layers; layer++) {
        run.at = turn + take_start(resume, layer);
        run.end = page->count * (layer + 1) / page->layers;
        while (run.at < run.end) {
            staged_lines staged;
            const real strength = stage_strengths(&staged, lines, widths, log_scale, page, frame, &run);
            const real room = (earned - spent) / 4; /* the rest is for fainter lines, where it saves more */
            if (strength * rule.faint_price <= 3 * room) {
                spent += strength * rule.faint_price;
                faint += strength;
                continue;
            }
            stage_shapes(&staged, widths, doppler, page, frame);
            if (strength * rule.weak_price <= room) {
                spent += strength * rule.weak_price;
                add_staged(sums, WEAK_ORDER, &staged);
                continue;
            }
            if (strength * rule.middle_price <= room) {
                spent += strength * rule.middle_price;
                add_staged(sums, MIDDLE_ORDER, &staged);
                continue;
            }
            add_staged(sums, MATRIX_ORDER, &staged);
            if (page->layers > 1) earned = total_of(sums[0]);
        }
        if (STRAND_CELLS > 1) resume[layer] = run.end;
    }
    TF_SUM_EACH(sums, moments, MOMENT_PLANES);
    moments[0] += faint;
}

/* Groups cover the cells on axis 0, and the classes on axis 1. Each cell has one owner, and adds to what `planes`
 * holds. Per species, log_scale is log2 of Q(296) / Q(T), and doppler is (sigma / nu)^2. */
TF_KERNEL(lattice_gather, TF_IN(int) lines, TF_IN(int) widths, TF_IN(page_state) pages, TF_IN(real) log_scale,
          TF_IN(real) doppler, cell_lattice lattice, TF_IN(cell_class) classes, gather_rule rule, TF_INOUT(real) planes)
{
    TF_SHARED(real, slots, (int)MOMENT_PLANES * SLOT_STRIDE);
    const tf_index start = rule.first_cell + TF_GROUP(0) * rule.group_cells;
    const int count = (int)TF_MIN(rule.end_cell - start, (tf_index)rule.group_cells);
    for (int n = 0; n < MOMENT_PLANES; n++) /* too many short streams for a CPU to foresee */
        for (int k = 0; k < count + 15; k += 16)
            TF_PREFETCH(planes, (TF_GROUP(1) * MOMENT_PLANES + n) * lattice.cells + start + k);
    TF_ITEMS(item, (count + STRAND_CELLS - 1) / STRAND_CELLS * STRANDS) {
        const int first = item / STRANDS * STRAND_CELLS, turn = item % STRANDS;
        int first_page = 0, resumed_page = -1, resume[MOST_LAYERS];
        for (int end = rule.pages; first_page < end;) {
            const int middle = (first_page + end) / 2;
            if (pages[middle].cells_to < start + first)
                first_page = middle + 1;
            else
                end = middle;
        }
        for (int k = first; k < TF_MIN(first + STRAND_CELLS, count); k++) {
            const tf_index cell = start + k;
            const cell_frame frame = frame_of(lattice, classes[TF_GROUP(1)], rule, cell);
            real moments[MOMENT_PLANES];
            TF_UNROLL
            for (int n = 0; n < MOMENT_PLANES; n++) moments[n] = 0;
            while (first_page < rule.pages && pages[first_page].cells_to < cell) first_page++;
            for (int number = first_page; number < rule.pages && pages[number].cells_from <= cell; number++) {
                const page_state page = pages[number];
                if (cell < page.first_cell || cell > page.last_cell) continue;
                add_page(moments, lines, widths, log_scale, doppler, &page, &frame, rule, cell, turn, resume,
                         STRAND_CELLS > 1 && resumed_page == number);
                resumed_page = number;
            }
            TF_UNROLL
            for (int n = 0; n < MOMENT_PLANES; n++) slots[n * SLOT_STRIDE + k * STRANDS + turn] = moments[n];
        }
    }
    TF_BARRIER;
    TF_ITEMS(n, MOMENT_PLANES) {
        for (int k = 0; k < count; k++) {
            real sum = 0;
            for (int turn = 0; turn < STRANDS; turn++) sum += slots[n * SLOT_STRIDE + k * STRANDS + turn];
            planes[(TF_GROUP(1) * MOMENT_PLANES + n) * lattice.cells + start + k] += sum;
        }
    }
}

#endif
