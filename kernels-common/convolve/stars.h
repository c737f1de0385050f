/* Stars are the few pixels far above a box's sky, whose rounding would spoil the FFT of all the rest. They are lifted
 * out of the tiles, and their taps are added to the transformed sums one star at a time.
 *
 * The list of them is in the scratch. It opens with the number of stars before each row of the two tiles, and their
 * total. Each star is then its column, its row and its value. */
#ifndef TF_CONVOLVE_STARS_H
#define TF_CONVOLVE_STARS_H

#include "convolve/tile.h"

enum {
    TOO_MANY_STARS = -1,
    PROBED_STAR_COST = 8 /* in stars on a bright sky: the probes take most of the time that could be spent on them */
};

typedef struct {
    real median;        /* of the magnitudes that are not 0, or 0 if hardly any is */
    int has_both_signs; /* as it does once the sky has been subtracted */
} sky_level;

/* From some scattered pixels, which are kept at `samples`. */
TF_FUNCTION sky_level sky_of(TF_INOUT(real) scratch, fourier_job job, tf_index samples)
{
    int count = 0, negative = 0;
    for (int k = 1; k <= SKY_SAMPLES; k++) {
        const tf_index x = k * 839 % 1024 * job.padded_size.x / 1024, y = k * 687 % 1024 * job.padded_size.y / 1024,
                       z = k * 563 % 1024 * job.padded_size.z / 1024;
        const real pixel = scratch[box_offset(job.padded, x, y, z)], size = tf_abs(pixel);
        negative += pixel < 0 ? 1 : 0;
        scratch[samples + k - 1] = size > 0 ? size : TF_INFINITY;
        count += size > 0 ? 1 : 0;
    }
    real median = 0;
    for (int k = 0; k < SKY_SAMPLES && count > 2; k++) {
        int fainter = 0;
        for (int at = 0; at < SKY_SAMPLES; at += TF_LANES)
            fainter += tf_count(TF_LOAD(scratch, samples + at) < scratch[samples + k]);
        if (2 * fainter <= count) median = TF_MAX(median, scratch[samples + k]);
    }
    const sky_level sky = {median, 8 * TF_MIN(negative, count - negative) > count};
    return sky;
}

TF_FUNCTION tf_index star_at(tile_layout tile, tf_index list, int star)
{
    return list + (2 * tile.rows + 1 + STAR_REALS * star);
}

/* Lists the pixels above `ceiling` and returns their number, unless it is over `most`. `rest` is the level of the
 * others. */
TF_FUNCTION int find_stars(TF_INOUT(real) scratch, fourier_job job, tile_layout tile, tf_index list, real ceiling,
                           int most, tile_level *rest)
{
    vreal peak = tf_splat(0), total = tf_splat(0);
    int count = 0;
    for (int half_of_pair = 0; half_of_pair < 2; half_of_pair++) {
        const index3 corner = tile_corner(job, half_of_pair);
        for (int row = 0; row < tile.rows; row++) {
            const index_span pixels = tile_row(job, corner, row);
            scratch[list + (half_of_pair * tile.rows + row)] = (real)count;
            for (int x = 0; x < TF_MIN(pixels.count, (tf_index)1 << job.x_bits); x += TF_LANES) {
                vreal size = tf_abs(TF_LOAD_FIRST(scratch, pixels.first + x, pixels.count - x));
                for (unsigned lanes = tf_bits_of(size > ceiling); lanes != 0; lanes &= lanes - 1) {
                    if (count == most) return TOO_MANY_STARS;
                    const int column = x + tf_lowest_bit(lanes);
                    const tf_index star = star_at(tile, list, count++);
                    scratch[star] = (real)column, scratch[star + 1] = (real)row;
                    scratch[star + 2] = scratch[pixels.first + column];
                    size = size > ceiling ? tf_splat(0) : size;
                }
                peak = TF_MAX(peak, size);
                total += size;
            }
        }
    }
    scratch[list + 2 * tile.rows] = (real)count;
    real sum = 0;
    TF_SUM_EACH(&total, &sum, 1);
    rest->peak = tf_lanes_max(peak), rest->total = sum;
    return count;
}

/* Takes the stars out of packed tiles of the given level, lowers that, and returns how many they were. It
 * returns TOO_MANY_STARS if it has to leave some that make another method the quicker. One that is `hopeless` times
 * the sky leaves no sum there to trust. */
TF_FUNCTION int lift_stars(TF_INOUT(real) scratch, fourier_job job, tile_layout tile, star_rule rule, real hopeless,
                           tile_level *level)
{
    const real mean = level->total / (real)(2 * job.cells);
    if (!(level->peak > rule.probed_contrast * mean && level->peak <= rule.brightest)) return 0;
    const sky_level sky = sky_of(scratch, job, rule.list);
    const int is_probed = rule.taps_cancel != 0 || sky.has_both_signs;
    const real ceiling = (is_probed ? rule.probed_contrast : rule.contrast) * sky.median;
    if (level->peak <= ceiling) return 0;
    const int count =
        find_stars(scratch, job, tile, rule.list, ceiling, (int)rule.most / (is_probed ? PROBED_STAR_COST : 1), level);
    const int is_spoilt = is_probed || (sky.median > 0 && level->peak > TF_R(0.7) * hopeless * sky.median);
    if (count == TOO_MANY_STARS && !is_spoilt) return 0;
    for (int k = 0; k < count; k++) {
        const tf_index star = star_at(tile, rule.list, k);
        const int x = (int)scratch[star], row = (int)scratch[star + 1];
        const int lane = x % TF_LANES + (k < (int)scratch[rule.list + tile.rows] ? 0 : TF_LANES);
        scratch[tile.first + x / TF_LANES * tile.strip + (row * LANE_POINT + lane)] = 0;
    }
    return count;
}

/* Adds the stars to an item's share of the rows of sums, with compensation, which is kept at `lost`. `halo` has each
 * row of the taps reversed, between margins of zeros. */
TF_FUNCTION void add_stars(TF_INOUT(real) scratch, TF_IN(real) halo, fourier_job job, tile_layout tile, star_rule rule,
                           tf_index lost, int item)
{
    const index3 taps = rule.taps;
    const tf_index list = rule.list;
    for (int both = item; both < 2 * tile.rows; both += TILE_ITEMS) {
        const int half_of_pair = both < tile.rows ? 0 : 1, row = both - half_of_pair * tile.rows;
        const index3 at = cell_position(job, row << job.x_bits);
        if (at.y >= job.step.y || at.z >= job.step.z) continue;
        const tf_index sums = tile.first + (row * LANE_POINT + half_of_pair * TF_LANES);
        for (int x = 0; x < job.step.x; x += TF_LANES) TF_STORE(scratch, lost + x, tf_splat(0));
        for (int z = 0; z < taps.z; z++) {
            const int below = z << job.y_bits, end = (int)scratch[list + both + below + taps.y];
            for (int k = (int)scratch[list + both + below]; k < end; k++) {
                const tf_index star = star_at(tile, list, k),
                               tap_row = z * taps.y + (int)scratch[star + 1] - row - below;
                const int right = (int)scratch[star], left = right + 1 - (int)taps.x;
                const tf_index first = tap_row * (taps.x + STAMP_MARGIN) + STAMP_MARGIN - left;
                const real value = scratch[star + 2];
                const int last = TF_MIN(right, (int)job.step.x - 1) / TF_LANES;
                for (int strip = TF_MAX(left, 0) / TF_LANES; strip <= last; strip++) {
                    const int x = strip * TF_LANES;
                    const vreal sum = TF_LOAD(scratch, sums + strip * tile.strip);
                    const vreal term = value * TF_LOAD(halo, first + x) - TF_LOAD(scratch, lost + x), next = sum + term;
                    TF_STORE(scratch, lost + x, (next - sum) - term);
                    TF_STORE(scratch, sums + strip * tile.strip, next);
                }
            }
        }
    }
}

#endif
