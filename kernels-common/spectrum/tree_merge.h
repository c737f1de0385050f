/* Builds LEVELS_PER_MERGE levels of the tree over the lines from the level below them. */
#ifndef TF_SPECTRUM_TREE_MERGE_H
#define TF_SPECTRUM_TREE_MERGE_H

#include "common.h"

/* Re-expands a child's moments about its parent's centre and radius, and adds them to the parent's. */
TF_FUNCTION void add_child(tree_node *parent, tree_node child)
{
    const real shift = (child.centre - parent->centre) / parent->radius, ratio = child.radius / parent->radius;
    real power = 1;
    TF_UNROLL
    for (int n = 0; n < TREE_ORDER; n++) {
        power *= ratio;
        child.moment[n] *= power;
    }
    /* The binomial theorem, one row of Pascal's triangle at a time. */
    TF_UNROLL
    for (int row = 0; row < TREE_ORDER; row++) {
        TF_UNROLL
        for (int n = TREE_ORDER - 1; n > 0; n--)
            if (n >= row) child.moment[n] += shift * child.moment[n - 1];
    }
    parent->dispersion += child.dispersion;
    TF_UNROLL
    for (int n = 0; n < TREE_ORDER; n++) {
        child.dispersion *= shift;
        parent->moment[n] += child.moment[n] + child.dispersion;
    }
}

TF_FUNCTION tree_node parent_of(tree_node left, tree_node right, bool has_right)
{
    tree_node parent;
    parent.centre = (TF_MIN(left.centre - left.radius, right.centre - right.radius) +
                     TF_MAX(left.centre + left.radius, right.centre + right.radius)) /
                    2;
    /* They are measured from the rounded centre, so that they do hold both children. */
    const real to_left = TF_ABS(left.centre - parent.centre), to_right = TF_ABS(right.centre - parent.centre);
    parent.radius = TF_MAX(to_left + left.radius, to_right + right.radius);
    parent.spread = TF_MAX(to_left + left.spread, to_right + right.spread);
    parent.dispersion = 0;
    TF_UNROLL
    for (int n = 0; n < TREE_ORDER; n++) parent.moment[n] = 0;
    add_child(&parent, left);
    if (has_right) add_child(&parent, right);
    return parent;
}

/* The lowest level begins at node `first`, and the one below it has `children` nodes in use. Groups cover its nodes on
 * axis 0, and the planes, which are `stride` apart, on axis 1. */
TF_KERNEL(tree_merge, TF_INOUT(tree_node) nodes, tf_index stride, tf_index first, tf_index children)
{
    const tf_index root = TF_GROUP(1) * stride;
    for (int level = 0; level < LEVELS_PER_MERGE; level++) {
        TF_ITEMS(item, first >> level > 0 ? NODES_PER_GROUP >> level : 0) {
            const tf_index at = TF_GROUP(0) * (NODES_PER_GROUP >> level) + item, node = (first >> level) + at;
            const tf_index used = ((children - 1) >> level) + 1;
            if (2 * at >= used) continue;
            const bool has_right = 2 * at + 1 < used;
            nodes[root + node] =
                parent_of(nodes[root + 2 * node], nodes[root + 2 * node + (has_right ? 1 : 0)], has_right);
        }
        TF_BARRIER;
    }
}

#endif
