/* Transposes a batch of complex matrices. */
#ifndef TF_ARRAY_TRANSPOSE_H
#define TF_ARRAY_TRANSPOSE_H

#include "common.h"

/* Groups: the square blocks of each matrix in turn. Group memory keeps both reads and writes consecutive, and its
 * extra column spreads a column over the banks. */
TF_KERNEL(transpose_complex, TF_IN(complex_number) from, TF_OUT(complex_number) to, int rows, int columns)
{
    TF_SHARED(complex_number, block, TRANSPOSE_SIDE * (TRANSPOSE_SIDE + 1));
    const int across = (columns + TRANSPOSE_SIDE - 1) / TRANSPOSE_SIDE;
    const int blocks = across * ((rows + TRANSPOSE_SIDE - 1) / TRANSPOSE_SIDE);
    const tf_index matrix = TF_GROUP(0) / blocks * rows * columns;
    const int top = (int)(TF_GROUP(0) % blocks) / across * TRANSPOSE_SIDE;
    const int left = (int)(TF_GROUP(0) % blocks) % across * TRANSPOSE_SIDE;
    const int height = TF_MIN(rows - top, TRANSPOSE_SIDE), width = TF_MIN(columns - left, TRANSPOSE_SIDE);
    TF_ITEMS(item, height * TRANSPOSE_SIDE) {
        const int x = item % TRANSPOSE_SIDE, y = item / TRANSPOSE_SIDE;
        if (x < width) block[y * (TRANSPOSE_SIDE + 1) + x] = from[matrix + (tf_index)(top + y) * columns + left + x];
    }
    TF_BARRIER;
    TF_ITEMS(item, width * TRANSPOSE_SIDE) {
        const int x = item / TRANSPOSE_SIDE, y = item % TRANSPOSE_SIDE;
        if (y < height) to[matrix + (tf_index)(left + x) * rows + top + y] = block[y * (TRANSPOSE_SIDE + 1) + x];
    }
}

#endif
