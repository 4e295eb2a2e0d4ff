/* The own axes are the first few, on which cells are stored by position; the rest are folded. A patch is 256 positions
 * of the own axes: 256 in 1D, 16 x 16 in 2D and 8 x 8 x 4 in 3D, with x fastest. A plane holds a bit for each position.
 * Counts are bit-sliced: several planes, lowest first. */
#ifndef NDLIFE_ENGINES_FOLD_PATCH_H
#define NDLIFE_ENGINES_FOLD_PATCH_H

#include "engines/engine.h"

enum { MOST_OWN_AXES = COMPACT_MOST_OWN_AXES, MOST_AROUND = 27, PATCH_CELLS = 256, PLANE_WORDS = 4, MOST_PLANES = 65 };

/* The lowest bit of a position's number that belongs to the axis; 8 past the last own axis. */
static inline unsigned patch_low_bit(unsigned own_axes, unsigned axis) {
    static const uint8_t low_bits[][MOST_OWN_AXES + 1] = {{0}, {0, 8, 8, 8}, {0, 4, 8, 8}, {0, 3, 6, 8}};
    return low_bits[own_axes][axis];
}

static inline unsigned patch_side_bits(unsigned own_axes, unsigned axis) {
    return patch_low_bit(own_axes, axis + 1) - patch_low_bit(own_axes, axis);
}

/* Where a patch lies, counted in patches; 0 on an axis that is not own. */
struct patch_coordinates {
    int64_t at[MOST_OWN_AXES];
};

/* Returns the cell's position in its patch. */
unsigned patch_locate(unsigned own_axes, const int64_t *cell, struct patch_coordinates *coordinates);
bool patch_is_in_range(unsigned own_axes, const struct patch_coordinates *coordinates);

static inline void patch_cell(unsigned own_axes, const struct patch_coordinates *coordinates, unsigned position,
                              int64_t *cell) {
    for (unsigned axis = 0; axis < own_axes; axis++) {
        unsigned bits = patch_side_bits(own_axes, axis);
        cell[axis] =
            coordinates->at[axis] * (1 << bits) + (position >> patch_low_bit(own_axes, axis) & ((1U << bits) - 1));
    }
}

static inline bool plane_is_empty(const uint64_t *plane) {
    return !(plane[0] | plane[1] | plane[2] | plane[3]);
}

/* Cuts the positions into `bands` equal ranges, a power of 2, and sets those of one. */
void plane_of_band(unsigned band, unsigned bands, uint64_t *plane);
/* Sets the positions that lie in the box. */
void patch_mask(unsigned own_axes, const struct patch_coordinates *coordinates, const struct box *box, uint64_t *plane);
/* Stores the own coordinates of each set position, and returns their number. */
size_t patch_cells(unsigned own_axes, const struct patch_coordinates *coordinates, const uint64_t *plane,
                   int64_t *cells);
/* Grows the box on the own axes to hold each set position. */
void patch_extend(unsigned own_axes, const struct patch_coordinates *coordinates, const uint64_t *plane,
                  struct box *box);

/* The patches around one, itself included, are numbered in base 3 with x lowest. */
static inline unsigned patches_around(unsigned own_axes) {
    return own_axes == 1 ? 3 : own_axes == 2 ? 9 : 27;
}

struct patch_coordinates coordinates_around(unsigned own_axes, const struct patch_coordinates *coordinates,
                                            unsigned which);
/* A bit for each patch around whose positions may have a neighbour in the plane. */
uint32_t patch_touches(unsigned own_axes, const uint64_t *plane);

#endif
