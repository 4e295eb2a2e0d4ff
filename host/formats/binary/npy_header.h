/* The header of a NumPy .npy file: a Python dictionary that describes the array after it. */
#ifndef NDLIFE_FORMATS_BINARY_NPY_HEADER_H
#define NDLIFE_FORMATS_BINARY_NPY_HEADER_H

#include "io/source.h"
#include "io/stream.h"

#define NPY_MAGIC "\x93NUMPY"
/* ndlife ends a header with the first if the values are all 0 or 1, and could be a grid, and with the second if the
 * last column is not an axis. */
#define NPY_COORDINATES_COMMENT "# coordinates"
#define NPY_STATES_COMMENT "# coordinates, state"
/* This marks a grid, and is followed by the coordinates of its first element. */
#define NPY_GRID_COMMENT "# grid, origin="

struct npy_header {
    char kind; /* b, i, u or f: boolean, signed, unsigned or floating */
    unsigned item_bytes;
    bool is_big_endian, is_fortran_order;
    bool says_coordinates, says_states, says_grid;
    int64_t origin[NDLIFE_MAX_DIMS]; /* x first; 0 unless it says so */
    unsigned axes;
    uint64_t shape[NDLIFE_MAX_DIMS], items;
};

ndlife_status npy_header_read(struct npy_header *header, struct source *source);
/* Takes the type, the shape and what the comment says. The array is to be little-endian, in row-major order. */
void npy_header_write(const struct npy_header *header, struct stream *stream);

#endif
