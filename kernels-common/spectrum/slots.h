/* How a CPU sums moments where a cell has only a few vectors of lines. Each line's moments are added, as whole vectors,
 * to a slot for its cell and class, which saves a sum across the lanes for every cell. After SCATTERED_CELLS slots for
 * each class comes one for the lines that belong to none. */
#ifndef TF_SPECTRUM_SLOTS_H
#define TF_SPECTRUM_SLOTS_H

#include "spectrum/lines.h"

enum {
    SCATTERED_LINES = 256, /* under twice this many are added to a cell one after another */
    SCATTERED_VECTORS = 8, /* of lines, whose moments are found before any are added */
    /* Neighbouring lines add to different copies, and need not wait for each other. */
    SLOT_COPIES = TF_LANES > 8   ? 4
                  : TF_LANES > 4 ? 2
                                 : 1,
    MOST_SLOTS = (SCATTERED_CLASSES * SCATTERED_CELLS + 1) * (int)SLOT_COPIES,
    MOST_VECTORS = ((int)MOST_PLANES * MOMENT_PLANES + TF_LANES - 1) / TF_LANES
};

/* How many hold one line's moments in these planes. */
TF_FUNCTION int moment_vectors(int planes)
{
    return (planes * MOMENT_PLANES + TF_LANES - 1) / TF_LANES;
}

TF_FUNCTION bool ends_in_half(int planes)
{
    return planes * MOMENT_PLANES % TF_LANES > 0;
}
TF_STATIC_ASSERT(moments_fill_half_vectors, 2 * MOMENT_PLANES % TF_LANES == 0);

TF_FUNCTION void clear_slots(vreal *slots, int planes, int classes)
{
    for (int k = 0; k < (classes * SCATTERED_CELLS + 1) * SLOT_COPIES * moment_vectors(planes); k++)
        slots[k] = tf_in_register(tf_splat(0)); /* or a compiler would call memset, which is slow to start */
}

/* Adds each lane of TF_LANES rows, or of half as many, to its own slot. With half, the later lanes add to the upper
 * halves of theirs. */
TF_FUNCTION void add_rows(vreal *slots, int vectors, const vint *places, const vreal *rows, bool is_half)
{
    const int middle = (TF_LANES + 1) / 2;
    vreal square[TF_LANES];
    TF_UNROLL
    for (int n = 0; n < TF_LANES; n++) square[n] = rows[is_half ? n % middle : n];
    is_half ? tf_transpose_halves(square) : tf_transpose(square);
    TF_UNROLL
    for (int lane = 0; lane < TF_LANES; lane++) {
        vreal *slot = slots + TF_LANE_OF(*places, lane) + lane % SLOT_COPIES * vectors;
        const vmask is_own = lane < middle ? tf_lane() < (real)middle : tf_lane() >= (real)middle;
        *slot += !is_half ? square[lane] : tf_in_register(is_own ? square[lane % middle] : tf_splat(0));
    }
}

/* `rows` has the moments of `staged` vectors of lines. `places` has their slots, in vectors. */
TF_FUNCTION void add_to_slots(vreal *slots, int planes, const vreal *rows, const vint *places, int staged)
{
    const int vectors = moment_vectors(planes);
    for (int k = 0; k < staged; k++) {
        const vreal *own = rows + k * planes * MOMENT_PLANES;
        for (int part = 0; part < planes * MOMENT_PLANES / TF_LANES; part++)
            add_rows(slots + part, vectors, places + k, own + part * TF_LANES, false);
        if (ends_in_half(planes))
            add_rows(slots + vectors - 1, vectors, places + k, own + planes * MOMENT_PLANES - TF_LANES / 2, true);
    }
}

/* Moves the slots of TF_LANES cells to a vector for each moment, and leaves zeros. */
TF_FUNCTION void take_slots(vreal *rows, vreal *slots, int planes)
{
    const int vectors = moment_vectors(planes);
    const vreal zero = tf_in_register(tf_splat(0));
    for (int part = 0; part < vectors; part++) {
        vreal square[TF_LANES];
        TF_UNROLL
        for (int cell = 0; cell < TF_LANES; cell++) {
            square[cell] = tf_splat(-TF_R(0.0));
            TF_UNROLL
            for (int copy = 0; copy < SLOT_COPIES; copy++) {
                square[cell] += slots[(cell * SLOT_COPIES + copy) * vectors + part];
                slots[(cell * SLOT_COPIES + copy) * vectors + part] = zero;
            }
        }
        tf_transpose(square);
        TF_UNROLL
        for (int n = 0; n < TF_LANES; n++) rows[part * TF_LANES + n] = square[n];
    }
    for (int n = planes * MOMENT_PLANES; n < vectors * TF_LANES; n++) rows[n - TF_LANES / 2] += rows[n];
}

#endif
