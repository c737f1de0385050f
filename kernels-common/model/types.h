/* Constants and structs shared by the kernels that turn absorption into a measurement, and their callers. A quantity
 * is held as planes: its values, then its slope along each variable. No include guard: the host reads it once per
 * precision. */

enum {
    TRANSFER_POINTS = 4096, /* a group's share of a plane */
    SLIT_POINTS = 16,       /* likewise, of the slit's output */
    SLIT_PLANES = 4,        /* that it takes together */
    SLIT_STRANDS = 16,      /* threads that share a point's taps on a GPU; the taps are a multiple of this */
    SLIT_NODES = 8          /* samples that a point between them is interpolated from */
};

typedef struct {
    tf_index points, planes;
    tf_index stride; /* between planes; at least a whole number of vectors */
} plane_layout;
TF_LAYOUT(plane_layout, 3, 0, 0);
