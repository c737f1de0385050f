/* Builds one level of the tree over the lines from the level below it. */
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
    TF_UNROLL
    for (int n = 0; n < TREE_ORDER; n++) parent->moment[n] += child.moment[n];
}

/* The level begins at node `first`, and the one below it has `children` nodes in use. */
TF_KERNEL(tree_merge, TF_INOUT(tree_node) nodes, tf_index first, tf_index children)
{
    TF_ITEMS(item, NODES_PER_GROUP) {
        const tf_index at = TF_GROUP(0) * NODES_PER_GROUP + item, left = 2 * (first + at);
        if (2 * at >= children) continue;
        const tf_index right = 2 * at + 1 < children ? left + 1 : left;
        const real low = TF_MIN(nodes[left].centre - nodes[left].radius, nodes[right].centre - nodes[right].radius);
        const real high = TF_MAX(nodes[left].centre + nodes[left].radius, nodes[right].centre + nodes[right].radius);
        tree_node parent;
        parent.centre = (low + high) / 2;
        parent.radius = 0; /* measured from the rounded centre, so that it does hold both children */
        for (tf_index child = left; child <= right; child++)
            parent.radius = TF_MAX(parent.radius, TF_ABS(nodes[child].centre - parent.centre) + nodes[child].radius);
        TF_UNROLL
        for (int n = 0; n < TREE_ORDER; n++) parent.moment[n] = 0;
        for (tf_index child = left; child <= right; child++) add_child(&parent, nodes[child]);
        nodes[first + at] = parent;
    }
}

#endif
