/* Turns the pages of a packed list straight into the moments of a lattice's cells, storing nothing for each line. */
#ifndef TF_SPECTRUM_LATTICE_GATHER_H
#define TF_SPECTRUM_LATTICE_GATHER_H

#include "spectrum/page_lines.h"

enum {
    STRAND_CELLS = TF_PER_TARGET(GATHER_SLOTS, 1), /* a CPU item walks on from one cell to the next */
    SLOT_STRIDE = GATHER_SLOTS + 1                 /* keeps a GPU's threads on different banks */
};

/* What all the lines of one cell share. Its strength and variance terms are linear in a line's place in it. */
typedef struct {
    cell_class widths;
    code_scale net_absorption, square; /* square: of the wavenumber, in cells */
    real variance;
    real wavenumber;
    bool is_alone; /* whether its class is the only one */
} cell_frame;

/* How far a vector of lines lies from its cell and class. */
typedef struct {
    vreal strength, x, y, variance;
} placed_lines;

/* Takes the strength from any of another class. */
TF_FUNCTION placed_lines place_staged(const staged_lines *staged, int k, SHAPE_INPUTS, const page_state *page,
                                      const cell_frame *frame, gather_rule rule, bool is_plain)
{
    const line_shape shape = staged_shape(staged, k, OF_SHAPE, 0, page, rule, !is_plain);
    const vreal gamma = shape.lorentz.value, shift = shape.offset.value, place = staged->x[k];
    const vreal speed = staged_speed(staged, k, widths, table, page), doppler = speed * speed;
    placed_lines placed = {staged->strength[k], place + (is_plain ? shift : shift - frame->widths.offset),
                           frame->widths.lorentz - gamma,
                           doppler * (frame->square.base + frame->square.step * place) - frame->variance};
    if (is_plain && frame->is_alone) return placed;
    const vmask belongs = (gamma >= frame->widths.lorentz_from) & (gamma < frame->widths.lorentz_to) &
                          (doppler >= frame->widths.doppler_from) & (doppler < frame->widths.doppler_to);
    const vreal strength = belongs ? placed.strength : tf_splat(0);
    const vmask is_in_range = (shift >= frame->widths.shift_from) & (shift < frame->widths.shift_to);
    placed.strength = is_plain ? strength : is_in_range ? strength : tf_splat(0);
    placed.y = belongs ? placed.y : tf_splat(0);
    return placed;
}

/* The sums of a cell in the planes from `lead` on, with what stimulated emission adds to each one's growth. */
typedef struct {
    vreal moments[FUSED_PLANES][MOMENT_PLANES];
    vreal kept; /* the strength that is in those, if the values are not */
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
                            const page_state *page, const cell_frame *frame, gather_rule rule, bool is_plain)
{
    for (int k = 0; k < vectors_of(staged); k++) {
        const placed_lines placed = place_staged(staged, k, OF_SHAPE, page, frame, rule, is_plain);
        if (sums->lead > 0) sums->kept += placed.strength;
        if (sums->lead + sums->count == 1) {
            add_moments(sums->moments[0], order, placed.strength, placed.x, placed.y, placed.variance);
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
            slopes[slot].variance = (placed.variance + frame->variance) * (2 * gases[plane].speed.slope);
        }
        /* These come last, so that a GPU can use each moment as it is found. */
        vreal own[MOMENT_PLANES];
        find_moments(own, order, placed.strength, placed.x, placed.y, placed.variance);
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
                              wavenumber,
                              lattice.classes == 1};
    return frame;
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
TF_FUNCTION void add_page(real *moments, int lead, int count, bool is_plain, GATHER_INPUTS, const page_state *page,
                          const cell_frame *frame, gather_rule rule, tf_index cell, int turn, int *resume,
                          bool can_resume)
{
    const tf_index edge = edge_of(page, cell);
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
    sums.kept = tf_splat(0);
    real earned = 0, spent = 0, faint = 0;
    for (int layer = 0; layer < page->layers; layer++) {
        run.at = turn + take_start(resume, layer);
        run.end = page->count * (layer + 1) / page->layers;
        if (LOADS_AHEAD) run.coming = words_at(lines, widths, page, run.at);
        while (run.at < run.end) {
            staged_lines staged;
            const real strength =
                stage_strengths(&staged, lines, widths, table, page, frame->net_absorption, &run, STAGED_VECTORS);
            const real room = (earned - spent) / 4; /* the rest is for fainter lines, where it saves more */
            if (strength * rule.faint_price <= 3 * room) {
                spent += strength * rule.faint_price;
                faint += strength;
                add_faint(&sums, &staged, OF_GROWTH, page);
                continue;
            }
            stage_widths(&staged, widths, gases, page);
            if (strength * rule.weak_price <= room) {
                spent += strength * rule.weak_price;
                add_staged(&sums, WEAK_ORDER, &staged, GATHERED, page, frame, rule, is_plain);
            } else if (strength * rule.middle_price <= room) {
                spent += strength * rule.middle_price;
                add_staged(&sums, MIDDLE_ORDER, &staged, GATHERED, page, frame, rule, is_plain);
            } else {
                add_staged(&sums, MATRIX_ORDER, &staged, GATHERED, page, frame, rule, is_plain);
                if (page->layers > 1) earned = total_of(lead > 0 ? sums.kept : sums.moments[0][0]);
            }
        }
        if (STRAND_CELLS > 1) resume[layer] = run.end;
    }
    for (int k = 0; k < count; k++) TF_SUM_EACH(sums.moments[k], moments + k * MOMENT_PLANES, MOMENT_PLANES);
    if (lead == 0) moments[0] += faint;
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
#define MOMENT_OF(lead, n, cell) \
    MOMENT_AT(lattice.cells, ((lead) + (n) / MOMENT_PLANES) * lattice.classes + TF_GROUP(1), (n) % MOMENT_PLANES, cell)
    EACH_FUSION(lead, rule.planes)
    {
        for (int n = 0; n < count * MOMENT_PLANES; n++) /* too many short streams for a CPU to foresee */
            for (int k = 0; k < cells + 15; k += 16) TF_PREFETCH(planes, MOMENT_OF(lead, n, to + k));
        TF_ITEMS(item, (cells + STRAND_CELLS - 1) / STRAND_CELLS * STRANDS) {
            if (is_plain)
                gather_item(slots, 0, 1, true, GATHERED, pages, lattice, own, rule, start, cells, item);
            else
                gather_item(slots, lead, count, false, GATHERED, pages, lattice, own, rule, start, cells, item);
        }
        TF_BARRIER;
        TF_ITEMS(n, count * MOMENT_PLANES) {
            for (int k = 0; k < cells; k++) {
                real sum = 0;
                for (int turn = 0; turn < STRANDS; turn++) sum += slots[n * SLOT_STRIDE + k * STRANDS + turn];
                planes[MOMENT_OF(lead, n, to + k)] += sum;
            }
        }
        TF_BARRIER;
    }
}

#endif
