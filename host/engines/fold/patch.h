/* A patch is 256 positions of the input's own axes: 256 in 1D, 16 x 16 in 2D and 8 x 8 x 4 in 3D, with x fastest. A
 * plane holds a bit for each, and a count for each is some planes, lowest first. */
#ifndef NDLIFE_ENGINES_FOLD_PATCH_H
#define NDLIFE_ENGINES_FOLD_PATCH_H

#include "engines/fold/fold.h"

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
struct place {
    int64_t at[MOST_OWN_AXES];
};

/* Returns the cell's position in its patch. */
unsigned patch_locate(unsigned own_axes, const int64_t *cell, struct place *place);
bool patch_is_in_range(unsigned own_axes, const struct place *place);

static inline void patch_cell(unsigned own_axes, const struct place *place, unsigned position, int64_t *cell) {
    for (unsigned axis = 0; axis < own_axes; axis++) {
        unsigned bits = patch_side_bits(own_axes, axis);
        cell[axis] = place->at[axis] * (1 << bits) + (position >> patch_low_bit(own_axes, axis) & ((1U << bits) - 1));
    }
}

static inline bool plane_is_empty(const uint64_t *plane) {
    return !(plane[0] | plane[1] | plane[2] | plane[3]);
}

/* Sets one of so many equal strips of positions. Their number is a power of 2. */
void plane_of_strip(unsigned strip, unsigned strips, uint64_t *plane);
/* Sets the positions that lie in the box. */
void patch_mask(unsigned own_axes, const struct place *place, const struct box *box, uint64_t *plane);
/* Stores the own coordinates of each set position, and returns their number. */
size_t patch_cells(unsigned own_axes, const struct place *place, const uint64_t *plane, int64_t *cells);
/* Grows the box on the own axes to hold each set position. */
void patch_extend(unsigned own_axes, const struct place *place, const uint64_t *plane, struct box *box);

/* The patches around one, itself included, are numbered in base 3 with x lowest. */
static inline unsigned patches_around(unsigned own_axes) {
    return own_axes == 1 ? 3 : own_axes == 2 ? 9 : 27;
}

struct place place_around(unsigned own_axes, const struct place *place, unsigned which);
/* A bit for each patch around whose positions may have a neighbour in the plane. */
uint32_t patch_touches(unsigned own_axes, const uint64_t *plane);

/* How neighbours are counted. A count includes the cell itself, and stops at a ceiling that the rule treats as death.
 */
struct counting {
    const struct rule *rule;
    unsigned own_axes, planes;
    unsigned __int128 ceiling;
};

struct counting counting_of(const struct rule *rule, unsigned own_axes);

enum weight { NO_COUNT, HEAVY, LIGHT }; /* all 0; each 0 or at the ceiling; some in between */

/* Counts along the own axes, from a plane of each patch around; null for an empty one. Outside the mask
 * the counts are 0. */
enum weight count_around(const struct counting *counting, const uint64_t *const *around, const uint64_t *mask,
                         uint64_t *count);
/* Any of the terms may be null. */
enum weight count_sum(const struct counting *counting, const uint64_t *const terms[3], uint64_t *sum);
/* Two planes: where a dead cell with this count is born, and where a live one survives. False if both are empty. */
bool count_fate(const struct counting *counting, const uint64_t *count, uint64_t *fate);

#endif
