/* The fused stages with FFTs for the sums. A box is one pair of tiles. For the transforms along x, TF_LANES rows at a
 * time are transposed into a line of points. */
#ifndef TF_CONVOLVE_FUSED_FOURIER_H
#define TF_CONVOLVE_FUSED_FOURIER_H

#include "convolve/fused.h"
#include "convolve/stars.h"

/* Packs an item's share of the rows, and measures their greatest magnitude and the sum of their magnitudes. */
TF_FUNCTION tile_level pack_rows(TF_INOUT(real) scratch, fourier_job job, tile_layout tile, int item)
{
    const index3 first = tile_corner(job, 0), second = tile_corner(job, 1);
    vreal peak = tf_splat(0), total = tf_splat(0);
    for (int row = item; row < tile.rows; row += TILE_ITEMS) {
        const index_span reals = tile_row(job, first, row), imaginaries = tile_row(job, second, row);
        tf_index to = tile.first + row * LANE_POINT;
        vreal row_total = tf_splat(0);
        for (int x = 0; x < 1 << job.x_bits; x += TF_LANES, to += tile.strip) {
            const vreal re = TF_LOAD_FIRST(scratch, reals.first + x, reals.count - x);
            const vreal im = TF_LOAD_FIRST(scratch, imaginaries.first + x, imaginaries.count - x);
            TF_STORE(scratch, to, re);
            TF_STORE(scratch, to + TF_LANES, im);
            const vreal size_re = tf_abs(re), size_im = tf_abs(im), greater = TF_MAX(size_re, size_im);
            peak = TF_MAX(peak, greater);
            row_total += size_re + size_im;
        }
        total += row_total;
    }
    tile_level level = {tf_lanes_max(peak), 0};
    TF_SUM_EACH(&total, &level.total, 1);
    return level;
}

/* Along y and z, for an item's share of the strips. After the inverse, it returns their greatest magnitude, or NaN. */
TF_FUNCTION real transform_strips(TF_INOUT(real) scratch, TF_IN(real) twiddles, int twiddle_bits, fourier_job job,
                                  tile_layout tile, int item, int inverse)
{
    vreal peak_re = tf_splat(0), peak_im = peak_re, poison = peak_re;
    for (int strip = item; strip < tile.strips; strip += TILE_ITEMS) {
        const tf_index first = tile.first + strip * tile.strip, plane = (tf_index)LANE_POINT << job.y_bits;
        for (int z = 0; z < 1 << job.z_bits && job.y_bits > 0; z++)
            lane_fft(scratch, first + z * plane, LANE_POINT, job.y_bits, twiddles, twiddle_bits, inverse);
        for (int y = 0; y < 1 << job.y_bits && job.z_bits > 0; y++)
            lane_fft(scratch, first + y * LANE_POINT, plane, job.z_bits, twiddles, twiddle_bits, inverse);
        for (int row = 0; row < tile.rows && inverse; row++) {
            const vreal re = TF_LOAD(scratch, first + row * LANE_POINT),
                        im = TF_LOAD(scratch, first + row * LANE_POINT + TF_LANES);
            peak_re = TF_MAX(peak_re, tf_abs(re));
            peak_im = TF_MAX(peak_im, tf_abs(im));
            poison += (re + im) * 0;
        }
    }
    return tf_any(tf_is_nan(poison)) ? TF_NAN : tf_lanes_max(TF_MAX(peak_re, peak_im));
}

/* Transposes TF_LANES points into as many others. */
TF_FUNCTION void transpose_points(TF_INOUT(real) scratch, tf_index from, tf_index to)
{
    for (int part = 0; part < LANE_POINT; part += TF_LANES) {
        vreal block[TF_LANES];
        TF_UNROLL
        for (int k = 0; k < TF_LANES; k++) block[k] = TF_LOAD(scratch, from + k * LANE_POINT + part);
        tf_transpose(block);
        TF_UNROLL
        for (int k = 0; k < TF_LANES; k++) TF_STORE(scratch, to + k * LANE_POINT + part, block[k]);
    }
}

/* Asks for half of the next box's pixels that would go where a block of points is. */
TF_FUNCTION void fetch_block(TF_IN(real) source, TF_IN(float) narrow_source, int narrow, box_layout upcoming, int row,
                             int strip)
{
    enum { ROW_LINES = TF_MAX((int)LANE_POINT / LINE_ELEMENTS, 1) };
    TF_UNROLL
    for (int k = 0; k < TF_LANES / 2 * ROW_LINES; k++) {
        const tf_index at =
            box_offset(upcoming, strip * LANE_POINT + k % ROW_LINES * LINE_ELEMENTS, row + k / ROW_LINES, 0);
        fetch_pixels(source, narrow_source, narrow, at);
    }
}

/* Transforms an item's share of the rows along x. Then it either keeps them as the response, or multiplies them by its
 * conjugate and transforms them back. Returns their spectrum's greatest magnitude. */
TF_FUNCTION real filter_rows(TF_INOUT(real) scratch, TF_IN(real) twiddles, TF_INOUT(real) response,
                             TF_IN(fused_job) jobs, tile_layout tile, tf_index line, int item, int learning,
                             TF_IN(real) source, TF_IN(float) narrow_source, box_layout upcoming)
{
    const int narrow = TF_DOUBLE && jobs[0].narrow;
    const int bits = jobs[0].transforms_x ? jobs[0].fourier.x_bits : 0, length = tile.strips * TF_LANES * LANE_POINT;
    vreal tone = tf_splat(0);
    for (int row = item * TF_LANES; row < tile.rows; row += TILE_ITEMS * TF_LANES) {
        const tf_index first = tile.first + row * LANE_POINT, kept = (tf_index)row / TF_LANES * length;
        for (int strip = 0; strip < tile.strips; strip++) {
            transpose_points(scratch, first + strip * tile.strip, line + strip * TF_LANES * LANE_POINT);
            fetch_block(source, narrow_source, narrow, upcoming, row, strip);
        }
        lane_fft(scratch, line, LANE_POINT, bits, twiddles, jobs[0].twiddle_bits, 0);
        if (learning) {
            for (int at = 0; at < length; at += TF_LANES) TF_STORE(response, kept + at, TF_LOAD(scratch, line + at));
            continue;
        }
        for (int at = 0; at < length; at += LANE_POINT) {
            const vreal re = TF_LOAD(scratch, line + at), im = TF_LOAD(scratch, line + at + TF_LANES);
            const vreal size_re = tf_abs(re), size_im = tf_abs(im), greater = TF_MAX(size_re, size_im);
            tone = TF_MAX(tone, greater);
            const vreal by_re = TF_LOAD(response, kept + at), by_im = TF_LOAD(response, kept + at + TF_LANES);
            TF_STORE(scratch, line + at, re * by_re + im * by_im);
            TF_STORE(scratch, line + at + TF_LANES, im * by_re - re * by_im);
        }
        lane_fft(scratch, line, LANE_POINT, bits, twiddles, jobs[0].twiddle_bits, 1);
        for (int strip = 0; strip < tile.strips; strip++) {
            transpose_points(scratch, line + strip * TF_LANES * LANE_POINT, first + strip * tile.strip);
            fetch_block(source, narrow_source, narrow, upcoming, row + TF_LANES / 2, strip);
        }
    }
    return tf_lanes_max(tone);
}

TF_FUNCTION tf_index line_of(TF_IN(fused_job) jobs, tf_index scratch, int item)
{
    return scratch + jobs[0].lines + ((tf_index)item * LANE_POINT << jobs[0].fourier.x_bits);
}

enum { PROBED_VECTORS = TF_PER_TARGET(4, 1), PROBED_WIDTH = PROBED_VECTORS * TF_LANES };

/* Whether the heaviest taps alone show that all of PROBED_WIDTH windows are bright enough. In noise about zero, nearly
 * every sum needs this, so neighbours share its loop. It gives up early, and leaves the hard cases to store_trusted. */
TF_FUNCTION int all_bright(TF_INOUT(real) padded, tf_index window, real needed, TF_IN(tf_index) probe_offsets,
                           TF_IN(real) probe_taps, int probes)
{
    vreal probed[PROBED_VECTORS];
    TF_UNROLL
    for (int v = 0; v < PROBED_VECTORS; v++) probed[v] = tf_splat(0);
    for (int first = 0; first < TF_MIN(probes, 12 * PROBES_AT_ONCE); first += PROBES_AT_ONCE) {
        for (int k = first; k < first + PROBES_AT_ONCE; k++) {
            TF_UNROLL
            for (int v = 0; v < PROBED_VECTORS; v++)
                probed[v] += probe_taps[k] * tf_abs(TF_LOAD(padded, window + probe_offsets[k] + v * TF_LANES));
        }
        vreal least = probed[0];
        TF_UNROLL
        for (int v = 1; v < PROBED_VECTORS; v++) least = TF_MIN(least, probed[v]);
        if (!tf_any(least < needed)) return 1;
    }
    return 0;
}

/* Returns the gaps in an item's share of the rows. */
TF_FUNCTION int unpack_rows(TF_INOUT(real) scratch, TF_INOUT(unsigned) flags, TF_IN(tf_index) probe_offsets,
                            TF_IN(real) probe_taps, fourier_job job, tile_layout tile, real needed, int item)
{
    int gaps = 0;
    for (int half_of_pair = 0; half_of_pair < 2; half_of_pair++) {
        const index3 corner = tile_corner(job, half_of_pair);
        const int width = (int)TF_MIN(job.step.x, job.size.x - corner.x);
        for (int row = item; row < tile.rows; row += TILE_ITEMS) {
            const index3 at = cell_position(job, row << job.x_bits);
            const tf_index y = corner.y + at.y, z = corner.z + at.z;
            if (at.y >= job.step.y || at.z >= job.step.z || y >= job.size.y || z >= job.size.z) continue;
            const tf_index window = box_offset(job.padded, corner.x, y, z), out = box_offset(job.to, corner.x, y, z);
            const tf_index from = tile.first + row * LANE_POINT + half_of_pair * TF_LANES;
            /* Most rows need no second look. A last vector may pass the tile: into the next one, which comes later, or
             * into the spare end of the row. */
            vreal least = tf_splat(TF_HUGE);
            for (int x = 0; x < width; x += TF_LANES) {
                const vreal sum = TF_LOAD(scratch, from + x / TF_LANES * tile.strip), size = tf_abs(sum);
                TF_STORE(scratch, out + x, sum);
                least = TF_MIN(least, size);
            }
            if (needed >= 0 && !tf_any(least < needed)) continue;
            for (int left = 0; left < width; left += PROBED_WIDTH) {
                const int start = TF_MIN(left, width - PROBED_WIDTH);
                if (needed >= 0 && start >= 0 && empty_windows(flags, job, window + start) == 0 &&
                    all_bright(scratch, window + start, needed, probe_offsets, probe_taps, job.probes))
                    continue;
                for (int x = left; x < TF_MIN(left + PROBED_WIDTH, width); x += TF_LANES)
                    gaps += store_trusted(TF_LOAD(scratch, from + x / TF_LANES * tile.strip), width - x, needed,
                                          scratch, flags, window + x, probe_offsets, probe_taps, scratch, out + x, job);
            }
        }
    }
    return gaps;
}

/* Whether any of a grid of outputs, so close that no block of empty windows could lie between, has a zero of its own.
 */
TF_FUNCTION int may_have_empty_windows(TF_INOUT(real) scratch, direct_job job)
{
    const tf_index centre = box_offset(job.from, job.taps.x / 2, job.taps.y / 2, job.taps.z / 2);
    for (tf_index z = 0; z < job.size.z; z++)
        for (tf_index y = 0; y < job.size.y; y += DIRECT_ROWS)
            for (tf_index x = 0; x < job.size.x; x += FLAG_BITS)
                if (scratch[centre + z * job.from.plane + y * job.from.row + x] == 0) return 1;
    return 0;
}

/* For an item's share of the rows. */
TF_FUNCTION void mark_bands(TF_INOUT(real) scratch, TF_INOUT(unsigned) flags, direct_job job, int item)
{
    const index3 size = padded_size_of(job);
    for (tf_index z = 0; z < size.z; z++)
        for (tf_index y = item * TAP_ROWS; y < size.y; y += (int)TILE_ITEMS * TAP_ROWS)
            for (tf_index x = 0; x < size.x; x += FLAG_BITS) mark_band(scratch, flags, job, x, y, z);
}

/* Returns whether an item's share of the rows has an empty window whose sum is wanted. */
TF_FUNCTION int mark_empty_windows(TF_INOUT(unsigned) flags, direct_job job, fourier_job tiles, int item)
{
    int any = 0;
    for (tf_index z = 0; z < job.size.z; z++)
        for (tf_index y = item * DIRECT_ROWS; y < job.size.y; y += (int)TILE_ITEMS * DIRECT_ROWS)
            for (int x = 0; x < job.size.x; x += FLAG_BITS)
                if (mark_empty(flags, job, x, y, z))
                    any |= !tiles.keeps_blanks ||
                           (flags_from(flags, box_offset(job.from, x, y, z) + tiles.centre) & 1) == 0;
    return any;
}

/* One group transforms the taps, which lie at the start of the scratch as `job` says. */
TF_KERNEL(fused_response, TF_INOUT(real) scratch, TF_IN(real) twiddles, TF_IN(float) unread, TF_INOUT(real) response,
          TF_IN(fused_job) jobs, fourier_job job)
{
    const tile_layout tile = tile_at(job, TF_GROUP(0) + jobs[0].work);
    TF_ITEMS(item, TILE_ITEMS) pack_rows(scratch, job, tile, item);
    TF_BARRIER;
    TF_ITEMS(item, TILE_ITEMS) transform_strips(scratch, twiddles, jobs[0].twiddle_bits, job, tile, item, 0);
    TF_BARRIER;
    TF_ITEMS(item, TILE_ITEMS)
        filter_rows(scratch, twiddles, response, jobs, tile, line_of(jobs, 0, item), item, 1, twiddles, unread, job.to);
}

/* Does the boxes that are waiting, but for those that would have too many gaps. `states` starts at boxes.first. The
 * second pass sums the gaps directly; the first sums all of a box whose peak is over `hopeless` times its mean. */
TF_KERNEL(fused_fourier, TF_IN(real) source, TF_IN(float) narrow_source, TF_IN(unsigned char) mask,
          TF_IN(tf_index) beyond, TF_IN(real) taps, TF_IN(real) stamps, TF_IN(real) exact, TF_INOUT(real) scratch,
          TF_INOUT(unsigned) flags, TF_INOUT(real) out, TF_INOUT(float) narrow_out, TF_IN(fused_job) jobs,
          index3 channel, index_span boxes, tf_index groups, int tapers, TF_IN(real) twiddles, TF_INOUT(real) response,
          TF_IN(tf_index) probe_offsets, TF_IN(real) probe_taps, TF_IN(real) halo, TF_INOUT(int) states, real hopeless)
{
    TF_SHARED(tile_level, levels, TILE_ITEMS);
    TF_SHARED(real, tones, TILE_ITEMS);
    TF_SHARED(real, sum_peaks, TILE_ITEMS);
    TF_SHARED(int, gap_counts, TILE_ITEMS);
    TF_SHARED(int, empties, TILE_ITEMS);
    TF_SHARED(int, has_zeros, 1);
    TF_SHARED(int, stars, 1);
    const tf_index end = boxes_before(TF_GROUP(0) + 1, groups, boxes.count, tapers);
    for (tf_index index = boxes_before(TF_GROUP(0), groups, boxes.count, tapers); index < end; index++) {
        if (states[index] != BOX_WAITING) continue;
        const fused_box box = box_at(jobs, boxes.first + index, TF_GROUP(0));
        fourier_job job = jobs[0].fourier;
        job.size = box.size, job.padded_size = box.padded_size;
        job.padded.first += box.scratch, job.to.first += box.scratch;
        const tile_layout tile = tile_at(job, box.scratch + jobs[0].work);
        extend_box(source, narrow_source, mask, beyond, scratch, flags, jobs, box, channel);
        TF_ITEMS(item, 1) has_zeros[0] = may_have_empty_windows(scratch, pass_of(jobs, 0, box));
        TF_BARRIER;
        if (!has_zeros[0]) job.maps = 0;
        TF_ITEMS(item, job.maps != 0 ? TILE_ITEMS : 0) mark_bands(scratch, flags, pass_of(jobs, 0, box), item);
        TF_BARRIER;
        TF_ITEMS(item, TILE_ITEMS) {
            empties[item] = job.maps != 0 && mark_empty_windows(flags, pass_of(jobs, 0, box), job, item);
            levels[item] = pack_rows(scratch, job, tile, item);
        }
        TF_BARRIER;
        star_rule lifting = jobs[0].stars;
        lifting.list += box.scratch;
        TF_ITEMS(item, 1) {
            tile_level level = {0, 0};
            for (int k = 0; k < TILE_ITEMS; k++)
                level.peak = TF_MAX(level.peak, levels[k].peak), level.total += levels[k].total;
            stars[0] = lift_stars(scratch, job, tile, lifting, hopeless, &level);
            levels[0] = level;
        }
        TF_BARRIER;
        const real peak = levels[0].peak, mean = levels[0].total / (real)job.cells;
        real tone = 0, sum_peak = 0;
        const box_layout upcoming = source_of(jobs, box_at(jobs, boxes.first + index + 1, 0), channel);
        /* Between empty windows and full ones lie faint ones, which only float64 can do. */
        int fades = 0;
        for (int k = 0; k < TILE_ITEMS && peak > 0 && jobs[0].most_gaps < 2 * job.cells; k++) fades |= empties[k];
        const int tries = !fades && !(hopeless > 0 && (peak > hopeless * mean || stars[0] == TOO_MANY_STARS));
        int gaps = tries ? 0 : 2 * job.cells;
        if (tries) {
            TF_ITEMS(item, TILE_ITEMS) transform_strips(scratch, twiddles, jobs[0].twiddle_bits, job, tile, item, 0);
            TF_BARRIER;
            TF_ITEMS(item, TILE_ITEMS)
                tones[item] = filter_rows(scratch, twiddles, response, jobs, tile, line_of(jobs, box.scratch, item),
                                          item, 0, source, narrow_source, upcoming);
            TF_BARRIER;
            TF_ITEMS(item, TILE_ITEMS)
                sum_peaks[item] = transform_strips(scratch, twiddles, jobs[0].twiddle_bits, job, tile, item, 1);
            TF_BARRIER;
            TF_ITEMS(item, stars[0] > 0 ? TILE_ITEMS : 0)
                add_stars(scratch, halo, job, tile, lifting, line_of(jobs, box.scratch, item), item);
            TF_BARRIER;
            for (int k = 0; k < TILE_ITEMS; k++) sum_peak = TF_MAX(sum_peaks[k], sum_peak) + 0 * sum_peaks[k];
            for (int k = 0; k < TILE_ITEMS; k++) tone = TF_MAX(tone, tones[k]);
            const trust_rule rule = jobs[0].trust;
            const real bound = rule.least + rule.by_peak * peak + rule.by_tone * tone + rule.by_sums * sum_peak;
            const real needed = peak == 0 ? 0 : bound * 0 == 0 ? bound : -1;
            TF_ITEMS(item, TILE_ITEMS)
                gap_counts[item] = unpack_rows(scratch, flags, probe_offsets, probe_taps, job, tile, needed, item);
            TF_BARRIER;
            for (int k = 0; k < TILE_ITEMS; k++) gaps += gap_counts[k];
        }
        if (gaps > jobs[0].most_gaps) continue;
        direct_job direct = pass_of(jobs, tries, box);
        direct.maps = job.maps;
        const int unmended = gaps <= jobs[0].most_mended ? 0 : tries ? BOX_WITH_GAPS : BOX_UNSUMMED;
        if (gaps > 0 && !unmended && direct.from.row == FUSED_ROW) {
            direct.from.row = FUSED_ROW; /* as a constant */
            sum_box(scratch, flags, taps, direct, source, upcoming);
        } else if (gaps > 0 && !unmended) {
            sum_box(scratch, flags, taps, direct, source, upcoming);
        }
        const int left = finish_box(scratch, flags, stamps, exact, out, narrow_out, jobs, box, channel, unmended);
        TF_ITEMS(item, 1) states[index] = (gaps > 0 ? BOX_MENDED : BOX_DONE) + left + unmended;
    }
    tf_finish_streams();
}

#endif
