/* Adds pages of one layer to a lattice on a CPU, through bins. */
#ifndef TF_SPECTRUM_PAGE_BINS_H
#define TF_SPECTRUM_PAGE_BINS_H

#include "spectrum/bins.h"
#include "spectrum/page_lines.h"

/* Drops staged lines, whose places are from the centre of the stage's first cell. */
TF_FUNCTION void bin_staged(line_bins *bins, staged_lines *staged, GATHER_INPUTS, const page_state *page,
                            cell_lattice lattice, gather_rule rule, int cells, bool is_plain, TF_INOUT(real) planes)
{
    const real centre = lattice.origin + (real)bins->first_cell * lattice.cell, wavenumber = centre - rule.shift;
    vreal net[STAGED_VECTORS];
    stage_widths(staged, widths, gases, page);
    for (int k = 0; k < staged->vectors; k++)
        net[k] = tf_one_minus_exp(gases[0].boltzmann.value * (wavenumber + staged->x[k] * lattice.cell));
    for (int k = 0; k < staged->vectors; k++) {
        const line_shape shape = staged_shape(staged, k, OF_SHAPE, 0, page, rule, !is_plain);
        const vreal along = staged->x[k], gamma = shape.lorentz.value,
                    speed = staged_speed(staged, k, widths, table, page);
        const vreal cell = TF_MIN(TF_MAX(tf_round(along), tf_splat(0)), tf_splat((real)(cells - 1)));
        const vreal sigma = speed * (wavenumber * rule.per_cm1 + along), reference = centre * rule.per_cm1 + cell;
        vreal lorentz, variance;
        choose_bins(bins, k, staged->strength[k] > 0 ? cell : tf_splat(-1), gamma * lattice.cell, speed, tf_splat(1),
                    &lorentz, &variance);
        set_coming(bins, k, 0, staged->strength[k] * net[k], (along - cell) + shape.offset.value,
                   lorentz * rule.per_cm1 - gamma, sigma * sigma - variance * reference * reference);
        for (int plane = 1; !is_plain && plane < bins->planes; plane++) {
            const line_shape sloped = staged_shape(staged, k, OF_SHAPE, plane, page, rule, true);
            const vreal emission = (1 - net[k]) / net[k] * (wavenumber + along * lattice.cell);
            set_coming(bins, k, plane,
                       staged_growth(staged, k, OF_GROWTH, plane, page, 0) + emission * gases[plane].boltzmann.slope,
                       sloped.offset.slope, -sloped.lorentz.slope, sigma * sigma * (2 * gases[plane].speed.slope));
        }
    }
    drop_lines(bins, staged->vectors, planes);
}

/* Asks for the moments that a stage will add to. They are too many short streams for a CPU to foresee. */
TF_FUNCTION void fetch_stage(const line_bins *bins, TF_INOUT(real) moments)
{
    for (int k = 0; k < bins->classes; k++)
        for (int cell = 0; cell < STAGE_BINS / bins->copies; cell += 64 / (int)sizeof(real)) {
            const tf_index at = MOMENT_AT(bins->sets.cells, bins->sets.first_set + k, 0, bins->first_cell + cell);
            TF_UNROLL
            for (int n = 0; n < MOMENT_PLANES; n++) TF_PREFETCH(moments, at + n * BLOCK_CELLS);
        }
}

/* Adds a page's lines from the cell `start` to `end`. */
TF_FUNCTION void bin_page(line_bins *bins, GATHER_INPUTS, const page_state *page, cell_lattice lattice,
                          gather_rule rule, tf_index start, tf_index end, bool is_plain, TF_INOUT(real) planes)
{
    const code_scale unchanged = {1, 0};
    const int step = size_stage(bins, page->count, page->last_cell - page->first_cell + 1);
    start = TF_MAX(start, page->first_cell), end = TF_MIN(end, page->last_cell + 1);
    int starts[MOST_LAYERS];
    find_starts(starts, lines, page, start, edge_of(page, start));
    for (tf_index cell = start / step * step; cell < end; cell += step) {
        bins->first_cell = cell;
        fetch_stage(bins, planes);
        const tf_index from = TF_MAX(cell, start);
        line_run run = run_over(page, edge_of(page, from), (int)(TF_MIN(cell + step, end) - from));
        run.end_place += (real)(from - cell);
        for (run.at = starts[0], run.end = page->count; run.at < run.end;) {
            staged_lines staged;
            stage_strengths(&staged, lines, widths, table, page, unchanged, &run, BINNED_VECTORS);
            bin_staged(bins, &staged, GATHERED, page, lattice, rule, step, is_plain, planes);
        }
        starts[0] = run.end;
        empty_bins(bins, planes);
    }
}

/* As lattice_gather, but a group takes BINNED_CLASSES classes, and its cells are whole stages. */
TF_KERNEL(lattice_bin_pages, TF_IN(int) lines, TF_IN(int) widths, TF_IN(int) partner_widths,
          TF_IN(code_scale) partner_scales, TF_IN(real) table, TF_IN(gas_state) gases, TF_IN(page_state) pages,
          cell_lattice lattice, TF_IN(width_class) classes, gather_rule rule, TF_INOUT(real) planes)
{
    const tf_index start = rule.first_cell + TF_GROUP(0) * rule.group_cells, first_class = TF_GROUP(1) * BINNED_CLASSES,
                   end = TF_MIN(start + rule.group_cells, rule.end_cell);
    line_bins bins;
    const moment_sets sets = {lattice.cells, lattice.classes, first_class};
    open_bins(&bins, (int)rule.planes, sets, classes + first_class, lattice.classes - first_class);
    for (int number = first_page_at(pages, rule, start); number < rule.pages && pages[number].cells_from < end;
         number++) {
        const page_state page = pages[number];
        if (page.first_cell >= end || page.last_cell < start) continue;
        if (rule.planes == 1 && gases[0].partners == 0)
            bin_page(&bins, GATHERED, &page, lattice, rule, start, end, true, planes);
        else
            bin_page(&bins, GATHERED, &page, lattice, rule, start, end, false, planes);
    }
}

#endif
