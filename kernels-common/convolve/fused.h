/* Takes small boxes through every stage in turn, in scratch memory that stays in one core's cache. The image is then
 * read once and written once, and the next box is fetched while this one is summed. Groups: runs of boxes. */
#ifndef TF_CONVOLVE_FUSED_H
#define TF_CONVOLVE_FUSED_H

#include "convolve/direct.h"
#include "convolve/extend.h"
#include "convolve/reweigh.h"

/* A group's present box. */
typedef struct {
    index3 corner, size, padded_size;
    tf_index scratch;
} fused_box;

/* How many of `count` boxes come before a group's. Tapering shares let threads that take groups in turn end together.
 */
TF_FUNCTION tf_index boxes_before(tf_index group, tf_index groups, tf_index count, int tapers)
{
    return tapers ? count - count * (groups - group) * (groups - group) / (groups * groups) : count * group / groups;
}

TF_FUNCTION fused_box box_at(TF_IN(fused_job) jobs, tf_index index, tf_index group)
{
    const index3 boxes = jobs[0].boxes, most = jobs[0].box, lengths = jobs[0].lengths, padded = jobs[0].extend.size;
    const index3 at = {index % boxes.x * most.x, index / boxes.x % boxes.y * most.y,
                       index / boxes.x / boxes.y * most.z};
    const index3 size = {TF_MIN(most.x, lengths.x - at.x), TF_MIN(most.y, lengths.y - at.y),
                         TF_MIN(most.z, lengths.z - at.z)};
    const fused_box box = {at,
                           size,
                           {padded.x - most.x + size.x, padded.y - most.y + size.y, padded.z - most.z + size.z},
                           group * jobs[0].scratch};
    return box;
}

/* Where the last plane of a box's source would start, were there no boundary. */
TF_FUNCTION box_layout source_of(TF_IN(fused_job) jobs, fused_box box, index3 channel)
{
    const extend_job job = jobs[0].extend;
    box_layout source = job.source;
    source.first = box_offset(source, channel.x + box.corner.x + job.x.start, channel.y + box.corner.y + job.y.start,
                              channel.z + box.corner.z + job.z.start + box.padded_size.z - box.size.z);
    return source;
}

TF_FUNCTION void extend_box(TF_IN(real) source, TF_IN(float) narrow_source, TF_IN(unsigned char) mask,
                            TF_IN(tf_index) beyond, TF_INOUT(real) scratch, TF_INOUT(unsigned) flags,
                            TF_IN(fused_job) jobs, fused_box box, index3 channel)
{
    extend_job job = jobs[0].extend;
    job.x.start += box.corner.x, job.y.start += box.corner.y, job.z.start += box.corner.z;
    job.x.origin = channel.x, job.y.origin = channel.y, job.z.origin = channel.z;
    job.padded.first += box.scratch;
    const int narrow = TF_DOUBLE && jobs[0].narrow;
    for (index3 at = {0, 0, 0}; at.z < box.padded_size.z; at.z++)
        for (at.y = 0; at.y < box.padded_size.y; at.y += EXTEND_ROWS)
            extend_rows(source, narrow_source, narrow, mask, beyond, scratch, flags, job, at, (int)box.padded_size.x,
                        (int)TF_MIN(box.padded_size.y - at.y, (tf_index)EXTEND_ROWS));
    TF_BARRIER;
}

/* The first box's job, made this one's. */
TF_FUNCTION direct_job pass_of(TF_IN(fused_job) jobs, int pass, fused_box box)
{
    direct_job job = jobs[0].passes[pass];
    job.size.x -= jobs[0].box.x - box.size.x, job.size.y -= jobs[0].box.y - box.size.y,
        job.size.z -= jobs[0].box.z - box.size.z;
    job.from.first += box.scratch, job.to.first += box.scratch;
    return job;
}

/* One pass of direct sums. `upcoming` is fetched meanwhile. */
TF_FUNCTION void sum_box(TF_INOUT(real) scratch, TF_INOUT(unsigned) flags, TF_IN(real) taps, direct_job job,
                         TF_IN(real) source, box_layout upcoming)
{
    for (tf_index z = 0; z < job.size.z; z++) {
        for (tf_index top = 0; top < job.size.y; top += DIRECT_ROWS) {
            TF_ITEMS(item, ((int)job.size.x + TF_LANES - 1) / TF_LANES) {
                enum {
                    ITEMS_A_LINE = TF_MAX(LINE_ELEMENTS / TF_LANES, 1),
                    ROWS_AN_ITEM = (DIRECT_ROWS + ITEMS_A_LINE - 1) / ITEMS_A_LINE
                };
                const tf_index ahead =
                    box_offset(upcoming, item * TF_LANES, top + item % ITEMS_A_LINE * ROWS_AN_ITEM, z);
                TF_UNROLL
                for (int y = 0; y < ROWS_AN_ITEM; y++) TF_PREFETCH(source, ahead + y * upcoming.row);
                sum_block(scratch, flags, taps, scratch, job, item * TF_LANES, top, z);
            }
        }
    }
    TF_BARRIER;
}

/* Only whole cache lines are streamed. */
TF_FUNCTION void copy_row(TF_INOUT(real) scratch, tf_index from, TF_INOUT(real) out, tf_index to, int width,
                          int streams)
{
    const int head = streams ? TF_MIN(TF_TO_CACHE_LINE(out, to), width) : width;
    const int body = (width - head) / LINE_ELEMENTS * LINE_ELEMENTS, tail = head + body;
    TF_ITEMS(item, (head + TF_LANES - 1) / TF_LANES)
        TF_STORE_FIRST(out, to + item * TF_LANES, TF_LOAD(scratch, from + item * TF_LANES), head - item * TF_LANES);
    TF_ITEMS(item, body / TF_LANES)
        TF_STREAM(out, to + head + item * TF_LANES, TF_LOAD(scratch, from + head + item * TF_LANES));
    TF_ITEMS(item, (width - tail + TF_LANES - 1) / TF_LANES) {
        const int x = tail + item * TF_LANES;
        TF_STORE_FIRST(out, to + x, TF_LOAD(scratch, from + x), width - x);
    }
}

/* Whether a box has more runs of blanks than `most`. A row that is like the one above adds none. */
TF_FUNCTION int has_many_runs(TF_INOUT(unsigned) flags, box_layout padded, fused_box box, tf_index most)
{
    const int words = ((int)box.padded_size.x + FLAG_BITS - 1) / FLAG_BITS;
    for (tf_index z = 0; z < box.padded_size.z && most >= 0; z++) {
        for (tf_index y = 0; y < box.padded_size.y && most >= 0; y++) {
            const tf_index first = box_offset(padded, 0, y, z) + box.scratch, row = first / FLAG_BITS;
            if (y > 0 && have_same_flags(flags, first, first - padded.row, 0, (int)box.padded_size.x)) continue;
            for (int at = 0; at < words; at++)
                for (unsigned starts = flags[row + at] & ~(flags[row + at] << 1); starts != 0; starts &= starts - 1)
                    most--;
        }
    }
    return most < 0;
}

/* Reweighs the sums, and copies them out. Returns what to add to the box's state. */
TF_FUNCTION int finish_box(TF_INOUT(real) scratch, TF_INOUT(unsigned) flags, TF_IN(real) stamps, TF_IN(real) exact,
                           TF_INOUT(real) out, TF_INOUT(float) narrow_out, TF_IN(fused_job) jobs, fused_box box,
                           index3 channel, int has_gaps)
{
    reweigh_job job = jobs[0].reweigh;
    job.size = box.size;
    job.padded.first += box.scratch, job.to.first += box.scratch;
    const int width = (int)box.size.x;
    const int leaves_blanks =
        has_gaps || (jobs[0].most_runs > 0 && has_many_runs(flags, jobs[0].extend.padded, box, jobs[0].most_runs));
    box_layout target = jobs[0].out;
    target.first = box_offset(target, channel.x + box.corner.x, channel.y + box.corner.y, channel.z + box.corner.z);
    for (index3 at = {0, 0, 0}; at.z < box.size.z; at.z++) {
        for (at.y = 0; at.y < box.size.y; at.y += REWEIGH_ROWS) {
            reweigh_rows(scratch, flags, stamps, exact, scratch, job, at,
                         jobs[0].reweighs && !leaves_blanks ? width : 0);
            TF_BARRIER;
            for (tf_index y = at.y; y < TF_MIN(at.y + REWEIGH_ROWS, box.size.y); y++) {
                const tf_index from = box_offset(job.to, 0, y, at.z), to = box_offset(target, 0, y, at.z);
                const int narrow = TF_DOUBLE && jobs[0].narrow;
                copy_row(scratch, from, out, to, narrow ? 0 : width, jobs[0].streams);
                TF_ITEMS(item, narrow ? (width + TF_LANES - 1) / TF_LANES : 0) {
                    const int x = item * TF_LANES;
                    TF_STORE_FIRST(narrow_out, to + x, tf_for_float(TF_LOAD(scratch, from + x)), width - x);
                }
            }
        }
    }
    TF_BARRIER;
    return leaves_blanks ? BOX_WITH_BLANKS : 0;
}

/* The narrow buffers are not used. */
TF_KERNEL(fused_spatial, TF_IN(real) source, TF_IN(float) narrow_source, TF_IN(unsigned char) mask,
          TF_IN(tf_index) beyond, TF_IN(real) taps, TF_IN(real) stamps, TF_IN(real) exact, TF_INOUT(real) scratch,
          TF_INOUT(unsigned) flags, TF_INOUT(real) out, TF_INOUT(float) narrow_out, TF_IN(fused_job) jobs,
          index3 channel, index_span boxes, tf_index groups, int tapers, TF_INOUT(int) states)
{
    const tf_index end = boxes.first + boxes_before(TF_GROUP(0) + 1, groups, boxes.count, tapers);
    for (tf_index index = boxes.first + boxes_before(TF_GROUP(0), groups, boxes.count, tapers); index < end; index++) {
        const fused_box box = box_at(jobs, index, TF_GROUP(0));
        extend_box(source, narrow_source, mask, beyond, scratch, flags, jobs, box, channel);
        /* The rows of its margin above came with the boxes there. */
        box_layout upcoming = source_of(jobs, box_at(jobs, index + 1, 0), channel);
        upcoming.first += (box.padded_size.y - box.size.y) * upcoming.row;
        for (int pass = 0; pass < jobs[0].pass_count; pass++) {
            direct_job job = pass_of(jobs, pass, box);
            job.from.row = job.to.row = FUSED_ROW;
            job.maps = job.only_gaps = 0;
            sum_box(scratch, flags, taps, job, source, upcoming);
        }
        const int left = finish_box(scratch, flags, stamps, exact, out, narrow_out, jobs, box, channel, 0);
        TF_ITEMS(item, 1) states[index - boxes.first] = BOX_DONE + left;
    }
    tf_finish_streams();
}

#endif
