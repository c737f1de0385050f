/* Finds, loads and stores the elements of strided arrays of any real or integer type. */
#ifndef TF_ARRAY_WALK_H
#define TF_ARRAY_WALK_H

#include "maths.h"

#include "array/walk_types.h"

#define ELEMENT_REAL TF_PICK_WORD(ELEMENT_FLOAT32, ELEMENT_FLOAT64)

/* One array's part of a row. */
typedef struct {
    tf_index first, step;
    int type;
} strand;

TF_FUNCTION strand strand_of(TF_IN(tf_index) table, walk over, int array, tf_index row)
{
    const tf_index record = over.table + over.rank + array * (over.rank + 3);
    strand found = {table[record], table[record + 1], (int)table[record + 2]};
    tf_index axis = 0;
    for (; axis + 1 < over.rank; axis++) {
        const tf_index length = table[over.table + axis], rest = row / length;
        found.first += (row - rest * length) * table[record + 3 + axis];
        row = rest;
    }
    if (over.rank > 0) found.first += row * table[record + 3 + axis];
    return found;
}

/* The same, starting at the element that is `index` places into the whole walk. */
TF_FUNCTION strand strand_from(TF_IN(tf_index) table, walk over, int array, tf_index index)
{
    const tf_index row = over.rank > 0 ? index / over.width : 0;
    strand found = strand_of(table, over, array, row);
    found.first += (index - row * over.width) * found.step;
    return found;
}

/* What an item does: `lanes` elements of a row at each of begin, begin + stride... short of end. */
typedef struct {
    tf_index row, begin, end, stride;
} stint;

TF_FUNCTION stint stint_of(walk_job job, tf_index group, int item, int lanes)
{
    const tf_index band = job.over.rank > 0 ? group / job.spans : 0, left = (group - band * job.spans) * job.span;
    const tf_index row = band * job.height + item / job.workers, right = TF_MIN(left + job.span, job.over.width);
    const stint found = {TF_MIN(row, job.over.rows - 1), left + item % job.workers * lanes,
                         row < job.over.rows ? right : 0, (tf_index)job.workers * lanes};
    return found;
}

/* X(code, type, least, greatest) */
#define EACH_INTEGER(X) \
    X(ELEMENT_INT8, signed char, -128, 127) \
    X(ELEMENT_UINT8, unsigned char, 0, 255) \
    X(ELEMENT_INT16, short, -32768, 32767) \
    X(ELEMENT_UINT16, unsigned short, 0, 65535) \
    X(ELEMENT_INT32, int, -2147483647 - 1, 2147483647) \
    X(ELEMENT_UINT32, unsigned, 0, 4294967295U) \
    X(ELEMENT_INT64, tf_index, -9223372036854775807L - 1, 9223372036854775807L) \
    X(ELEMENT_UINT64, tf_uint64, 0, 18446744073709551615UL)

#define LOAD_LANES(code, type, least, greatest) \
    case code: \
        for (int k = 0; k < TF_LANES && k < count; k++) values[k] = (real)TF_AS_IN(type, bytes)[at + k * step]; \
        break;

/* Lanes from `count` on are NaN. Only the float64 build is given float64 arrays. */
TF_COLD_FUNCTION vreal load_scattered(TF_IN(unsigned char) bytes, int type, tf_index at, tf_index step, tf_index count)
{
    real values[TF_LANES];
    TF_STORE(values, 0, tf_splat(TF_NAN));
    switch (type) {
        EACH_INTEGER(LOAD_LANES)
        LOAD_LANES(ELEMENT_FLOAT32, float, 0, 0)
        LOAD_LANES(ELEMENT_FLOAT64, real, 0, 0)
    default:
        break;
    }
    return TF_LOAD(values, 0);
}

/* The vector at x, of which `count` elements exist. */
TF_FUNCTION vreal load_strand(TF_IN(unsigned char) bytes, strand from, tf_index x, tf_index count)
{
    if (from.type == ELEMENT_REAL && (from.step == 1 || TF_LANES == 1) && count >= TF_LANES)
        return TF_LOAD(TF_AS_IN(real, bytes), from.first + x * TF_PER_TARGET(1, from.step));
    return load_scattered(bytes, from.type, from.first + x * from.step, from.step, count);
}

/* Whether whole vectors of it can be loaded as they are, or it is one number repeated. */
TF_FUNCTION int is_plain(strand from)
{
    return from.type == ELEMENT_REAL && (from.step == 0 || from.step == 1);
}

/* `plain` is a constant, and promises that the strand is, and that the vector is whole. */
TF_FUNCTION vreal load_operand(TF_IN(unsigned char) bytes, strand from, tf_index x, tf_index count, int plain)
{
    if (from.step == 0 && (plain || from.type == ELEMENT_REAL)) return tf_splat(TF_AS_IN(real, bytes)[from.first]);
    return plain ? TF_LOAD(TF_AS_IN(real, bytes), from.first + x) : load_strand(bytes, from, x, count);
}

#define STORE_LANES(code, type, least, greatest) \
    case code: \
        for (int k = 0; k < TF_LANES && k < count; k++) { \
            const real x = values[k]; \
            TF_AS_OUT(type, bytes) \
            [at + k * step] = x >= (real)(greatest) ? (type)(greatest) \
                              : x > (real)(least)   ? (type)x \
                              : x <= (real)(least)  ? (type)(least) \
                                                    : (type)0; \
        } \
        break;

/* An integer takes the whole part, or the nearest that it holds, or 0 for NaN. */
TF_COLD_FUNCTION void store_scattered(TF_INOUT(unsigned char) bytes, int type, tf_index at, tf_index step,
                                      tf_index count, vreal value)
{
    real values[TF_LANES];
    TF_STORE(values, 0, value);
    switch (type) {
        EACH_INTEGER(STORE_LANES)
    case ELEMENT_FLOAT32:
        for (int k = 0; k < TF_LANES && k < count; k++) TF_AS_OUT(float, bytes)[at + k * step] = (float)values[k];
        break;
    default:
        for (int k = 0; k < TF_LANES && k < count; k++) TF_AS_OUT(real, bytes)[at + k * step] = values[k];
    }
}

TF_FUNCTION void store_strand(TF_INOUT(unsigned char) bytes, strand to, tf_index x, tf_index count, vreal value)
{
    if (to.type == ELEMENT_REAL && to.step == 1 && count >= TF_LANES)
        TF_STORE(TF_AS_OUT(real, bytes), to.first + x, value);
    else
        store_scattered(bytes, to.type, to.first + x * to.step, to.step, count, value);
}

/* The body of a kernel with the parameters `table`, `job` and `out`, which stores `value` in each element of the
 * walk's first array. `strands` declares, by INPUT, the arrays that `value` reads, by OPERAND. A CPU has a loop with no
 * calls in it for plain arrays. */
#define ELEMENTWISE(strands, value) \
    TF_ITEMS(item, (job.height) * (job.workers)) { \
        const stint mine = stint_of(job, TF_GROUP(0), item, TF_LANES); \
        STRAND(out, 0); \
        int all_plain = TF_PER_TARGET(out_strand.type == ELEMENT_REAL && out_strand.step == 1, 0); \
        strands; \
        const int streams = job.streams && TF_TO_CACHE_LINE(TF_AS_OUT(real, out), out_strand.first + mine.begin) == 0; \
        tf_index x = mine.begin; \
        for (const int plain = 1; all_plain && x + TF_LANES <= mine.end; x += mine.stride) { \
            const vreal result = value; \
            if (streams) \
                TF_STREAM(TF_AS_OUT(real, out), out_strand.first + x, result); \
            else \
                TF_STORE(TF_AS_OUT(real, out), out_strand.first + x, result); \
        } \
        for (const int plain = 0; x < mine.end; x += mine.stride) \
            store_strand(out, out_strand, x, mine.end - x, value); \
    } \
    if (job.streams) tf_finish_streams()
#define STRAND(buffer, array) const strand buffer##_strand = strand_of(table, job.over, array, mine.row)
#define INPUT(buffer, array) \
    STRAND(buffer, array); \
    all_plain &= is_plain(buffer##_strand)
#define OPERAND(buffer) load_operand(buffer, buffer##_strand, x, mine.end - x, plain)

#endif
