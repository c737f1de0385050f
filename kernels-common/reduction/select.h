/* Finds a median exactly, and moves no value. Each pass counts the values up to a pivot, which narrows a bracket. */
#ifndef TF_REDUCTION_SELECT_H
#define TF_REDUCTION_SELECT_H

#include "reduction/pixels.h"

typedef struct {
    vreal rank, is_even;   /* of the lower middle value, from 0; and 1 if there are two */
    vreal low, high;       /* the least and the greatest value that it may be */
    vreal before, through; /* how many values lie under `low`, and up to `high` */
    vreal next;            /* the value after `high` */
} median_search;

/* What a pass finds: how many values are up to the pivot, the greatest of those, and the least of the others. */
typedef struct {
    vreal count, under, over;
} pivot_tally;

/* For `count` values from `low` to `high`. The passes may also see `before` lower ones, any higher ones, and NaNs. */
TF_FUNCTION median_search begin_search(vreal count, vreal before, vreal low, vreal high)
{
    const vreal middle = rounded_down((count - 1) * TF_R(0.5));
    const median_search search = {before + middle, count - 1 - 2 * middle, low, high, before, before + count, high};
    return search;
}

TF_FUNCTION vmask is_searching(median_search search)
{
    return (search.low < search.high) & (search.through > search.rank + 1);
}

/* It interpolates, but every fourth pass halves the bracket, which skewed values need. */
TF_FUNCTION vreal next_pivot(median_search search, int pass, vreal guess)
{
    const vreal skipped = search.rank - search.before;
    const vreal share =
        pass % 4 == 3 ? tf_splat(TF_R(0.5)) : (skipped + TF_R(0.25)) / (search.through - search.before - 1);
    const vreal between = search.low + (search.high * share - search.low * share);
    const vreal pivot = ((guess >= search.low) & (guess < search.high)) ? guess : between;
    return ((pivot > search.low) & (pivot < search.high) & (skipped > 0)) ? pivot : search.low;
}

TF_FUNCTION pivot_tally empty_tally(void)
{
    const pivot_tally seen = {tf_splat(0), tf_splat(-TF_INFINITY), tf_splat(TF_INFINITY)};
    return seen;
}

TF_FUNCTION pivot_tally tallied(pivot_tally seen, vreal value, vreal pivot)
{
    const vmask is_under = value <= pivot;
    seen.count = is_under ? seen.count + 1 : seen.count;
    seen.under = greater_of(is_under ? value : tf_splat(-TF_INFINITY), seen.under);
    seen.over = lesser_of(is_under ? tf_splat(TF_INFINITY) : value, seen.over);
    return seen;
}

TF_FUNCTION pivot_tally both_tallies(pivot_tally a, pivot_tally b)
{
    const pivot_tally seen = {a.count + b.count, greater_of(a.under, b.under), lesser_of(a.over, b.over)};
    return seen;
}

TF_FUNCTION median_search narrowed(median_search search, pivot_tally seen)
{
    const vmask is_open = is_searching(search);
    const vmask rises = is_open & (seen.count <= search.rank), falls = is_open & (seen.count > search.rank);
    search.low = rises ? seen.over : search.low;
    search.before = rises ? seen.count : search.before;
    search.high = falls ? seen.under : search.high;
    search.through = falls ? seen.count : search.through;
    search.next = falls ? seen.over : search.next;
    search.high = (rises & (search.before == search.rank) & (search.is_even == 0)) ? search.low : search.high;
    return search;
}

/* Of two middle values, their mean. */
TF_FUNCTION vreal found_median(median_search search)
{
    const vmask has_two = (search.is_even != 0) & (search.through == search.rank + 1);
    return has_two ? TF_R(0.5) * search.high + TF_R(0.5) * search.next : search.high;
}

#endif
