/* How the fused stages hold a pair of tiles: as strips of TF_LANES columns, each strip a run of points down y and then
 * z, so that the transforms along those are in place. */
#ifndef TF_CONVOLVE_TILE_H
#define TF_CONVOLVE_TILE_H

#include "array/lane_fft.h"
#include "convolve/fourier.h"

enum { TILE_ITEMS = TF_PER_TARGET(1, 16) };

typedef struct {
    tf_index first, strip; /* where it starts in the scratch, and from one strip to the next */
    int strips, rows;
} tile_layout;

typedef struct {
    real peak, total;
} tile_level;

/* The spare point after each strip keeps a row's points out of each other's cache sets. */
TF_FUNCTION tile_layout tile_at(fourier_job job, tf_index first)
{
    const int rows = job.cells >> job.x_bits;
    const tile_layout tile = {first, (tf_index)(rows + 1) * LANE_POINT, (1 << job.x_bits) / TF_LANES, rows};
    return tile;
}

/* Where a tile's row starts in the padded box, and how many of its pixels are there. */
TF_FUNCTION index_span tile_row(fourier_job job, index3 corner, int row)
{
    const index3 at = cell_position(job, row << job.x_bits);
    const int exists =
        corner.y + at.y < job.padded_size.y && corner.z + at.z < job.padded_size.z && corner.z < job.size.z;
    const index_span pixels = {box_offset(job.padded, corner.x, corner.y + at.y, corner.z + at.z),
                               exists ? job.padded_size.x - corner.x : 0};
    return pixels;
}

#endif
