/* Spreads loose lines on a CPU, through bins: from their state into tiles, or from their columns straight into a
 * lattice. */
#ifndef TF_SPECTRUM_LOOSE_BINS_H
#define TF_SPECTRUM_LOOSE_BINS_H

#include "spectrum/bins.h"
#include "spectrum/line_state.h"

/* As find_line, for a line that is a few hundred from `at`, on either side. */
TF_FUNCTION tf_index walk_to_line(TF_IN(float) position, matrix_tile tile, tf_index at, real distance)
{
    enum { STRIDE = 64 };
    while (at + STRIDE < tile.end_line && position[at + STRIDE] - tile.origin < distance) at += STRIDE;
    while (at > tile.first_line && position[at - 1] - tile.origin >= distance)
        at = TF_MAX(at - STRIDE, tile.first_line);
    int passed = 0;
    TF_UNROLL
    for (int k = 0; k < STRIDE; k += TF_LANES) passed += tf_count(TF_LOAD(position, at + k) - tile.origin < distance);
    return TF_MIN(at + passed, tile.end_line);
}

/* A run of a tile's cells, the lines that may fall in its present stage, and the cells of a stage. */
typedef struct {
    tf_index end_cell, first, end;
    int step;
} cell_run;

TF_FUNCTION cell_run begin_run(line_bins *bins, TF_IN(float) position, matrix_tile tile, tf_index first_cell,
                               tf_index end_cell)
{
    const tf_index first =
        find_line(position, tile.first_line, tile.end_line, tile.origin, cell_start(tile, first_cell));
    const tf_index end = find_line(position, first, tile.end_line, tile.origin, cell_end(tile, end_cell - 1));
    const cell_run run = {end_cell, first, first, size_stage(bins, end - first, end_cell - first_cell)};
    return run;
}

/* Finds the lines of the stage that begins at `cell`, and clears its moments. */
TF_FUNCTION void next_stage(cell_run *run, line_bins *bins, TF_IN(float) position, matrix_tile tile, tf_index cell,
                            TF_INOUT(real) moments)
{
    bins->first_cell = cell;
    for (int plane = 0; plane < bins->planes && cell % STAGE_BINS == 0; plane++)
        for (int k = 0; k < bins->classes; k++) {
            const tf_index at =
                MOMENT_AT(bins->sets.cells, plane * bins->sets.sets + bins->sets.first_set + k, 0, cell);
            TF_UNROLL
            for (int n = 0; n < MOMENT_PLANES; n++) {
                TF_UNROLL
                for (int lane = 0; lane < STAGE_BINS; lane += TF_LANES)
                    TF_STORE(moments, at + n * BLOCK_CELLS + lane, tf_splat(0));
            }
        }
    run->first = walk_to_line(position, tile, run->end, cell_start(tile, cell));
    run->end = walk_to_line(position, tile, run->end, cell_end(tile, cell + run->step - 1));
}

/* Drops up to BINNED_LINES lines, whose state begins at `held`. In a lattice, a class's Gaussian width is over the
 * wavenumber. */
TF_FUNCTION void bin_lines(line_bins *bins, TF_IN(float) position, tf_index first, tf_index end, TF_IN(real) state,
                           line_layout layout, tf_index held, matrix_tile tile, bool is_lattice, TF_INOUT(real) moments)
{
    const int count = (int)TF_MIN(end - first, (tf_index)BINNED_LINES), vectors = (count + TF_LANES - 1) / TF_LANES;
    const real scale = 1 / tile.cell, first_cell = (real)bins->first_cell;
    for (int k = 0; k < vectors; k++) {
        const tf_index at = held + k * TF_LANES;
        TF_UNROLL
        for (int part = 0; part < STATE_PLANES && !is_lattice; part++)
            TF_PREFETCH(state, LINE_AT(layout, part, at + LINES_FETCHED_AHEAD));
        TF_PREFETCH(position, first + k * TF_LANES + 3 * LINES_FETCHED_AHEAD); /* the walk reads these first */
        const vreal high = TF_LOAD(position, first + k * TF_LANES), one = tf_splat(1);
        const vreal gamma = TF_LOAD(state, LINE_AT(layout, LORENTZ_PLANE, at)),
                    sigma = TF_LOAD(state, LINE_AT(layout, GAUSS_PLANE, at));
        const cell_place place = place_in(tile, high, TF_LOAD(state, LINE_AT(layout, OFFSET_PLANE, at)));
        const vreal unit = is_lattice ? tile.origin + place.cell * tile.cell : one;
        const int left = count - k * TF_LANES;
        vreal lorentz, variance;
        choose_bins(bins, k, tf_lane() < (real)left ? place.cell - first_cell : -one, gamma, sigma,
                    is_lattice ? high : one, &lorentz, &variance);
        set_coming(bins, k, 0, TF_LOAD(state, LINE_AT(layout, STRENGTH_PLANE, at)), place.x, (lorentz - gamma) * scale,
                   (sigma * sigma - variance * (unit * unit)) * (scale * scale));
    }
    for (int plane = 1; plane < bins->planes; plane++)
        for (int k = 0; k < vectors; k++) {
            const tf_index at = held + k * TF_LANES;
            if (!is_lattice) FETCH_SLOPES(state, layout, plane, at);
            const vreal sigma = TF_LOAD(state, LINE_AT(layout, GAUSS_PLANE, at));
            const line_slopes of = LOAD_SLOPES(state, layout, plane, at, sigma, scale, -scale);
            set_coming(bins, k, plane, of.growth, of.x, of.y, of.variance);
        }
    drop_lines(bins, vectors, moments);
}

/* As matrix_spread. The group of a tile's first class, and of every BINNED_CLASSES after it, takes that many. */
TF_KERNEL(matrix_bin, TF_IN(float) position, TF_IN(real) state, line_layout layout, TF_IN(matrix_tile) tiles,
          TF_IN(width_class) classes, tf_index class_count, TF_INOUT(real) planes)
{
    const matrix_tile tile = tiles[classes[TF_GROUP(1)].tile];
    const tf_index rank = TF_GROUP(1) - tile.first_class, start = TF_GROUP(0) * CELLS_PER_GROUP;
    if (rank % BINNED_CLASSES != 0) return;
    line_bins bins;
    const moment_sets sets = {TILE_CELLS, class_count, TF_GROUP(1)};
    open_bins(&bins, (int)layout.planes, sets, classes + TF_GROUP(1), tile.class_count - rank);
    cell_run run = begin_run(&bins, position, tile, start, start + CELLS_PER_GROUP);
    for (tf_index cell = start; cell < run.end_cell; cell += run.step) {
        next_stage(&run, &bins, position, tile, cell, planes);
        for (tf_index at = run.first; at < run.end; at += BINNED_LINES)
            bin_lines(&bins, position, at, run.end, state, layout, at, tile, false, planes);
        empty_bins(&bins, planes);
    }
}

/* Fills a lattice with lines in equilibrium, and stores nothing for each. `tile` has the lattice's cells and classes.
 * Groups cover `group_cells` cells on axis 0, and BINNED_CLASSES classes on axis 1. */
TF_KERNEL(lattice_bin_columns, TF_IN(float) position, TF_IN(float) position_low, TF_IN(float) log_intensity,
          TF_IN(float) log_intensity_low, TF_IN(float) lower_state_energy, TF_IN(float) lower_state_energy_low,
          TF_IN(float) air_shift, TF_IN(float) air_shift_low, TF_IN(float) air_hwhm, TF_IN(float) self_hwhm,
          TF_IN(float) air_exponent, TF_IN(float) self_exponent, TF_IN(unsigned char) species, TF_IN(float) more,
          TF_IN(real) table, TF_IN(real) departures, TF_IN(gas_state) gases, int plane_count, matrix_tile tile,
          tf_index cells, tf_index group_cells, TF_IN(width_class) classes, TF_INOUT(real) planes)
{
    TF_SHARED(real, state, (int)MOST_PLANES * STATE_PLANES * BINNED_LINES);
    const tf_index start = TF_GROUP(0) * group_cells, first_class = TF_GROUP(1) * BINNED_CLASSES;
    const line_layout layout = {BINNED_LINES, 0, BINNED_LINES, 0, plane_count};
    gas_state gas = gases[0];
    gas.process = IN_EQUILIBRIUM; /* as a constant */
    line_bins bins;
    const moment_sets sets = {cells, tile.class_count, first_class};
    open_bins(&bins, plane_count, sets, classes + first_class, tile.class_count - first_class);
    cell_run run = begin_run(&bins, position, tile, start, TF_MIN(start + group_cells, cells));
    for (tf_index cell = start; cell < run.end_cell; cell += run.step) {
        next_stage(&run, &bins, position, tile, cell, planes);
        for (tf_index first = run.first; first < run.end; first += BINNED_LINES) {
            const int count = (int)TF_MIN(run.end - first, (tf_index)BINNED_LINES);
            if (plane_count == 1 && gas.partners == 0) {
                const line_layout plain = {BINNED_LINES, 0, BINNED_LINES, 0, 1};
                for (int held = 0; held < count; held += TF_LANES)
                    store_state(OF_COLUMNS, gas, gases, first + held, plain, held, state, true);
            } else {
                for (int held = 0; held < count; held += TF_LANES)
                    store_state(OF_COLUMNS, gas, gases, first + held, layout, held, state, false);
            }
            for (int held = 0; held < count; held += TF_LANES)
                finish_strength(position, position_low, more, departures, gas, first + held, layout, held, state);
            bin_lines(&bins, position, first, run.end, state, layout, 0, tile, true, planes);
        }
        empty_bins(&bins, planes);
    }
}

#endif
