/* Where the positions of a patch lie. */
#include "engines/fold/patch.h"

#include <string.h>

unsigned patch_locate(unsigned own_axes, const int64_t *cell, struct patch_coordinates *coordinates) {
    unsigned position = 0;
    *coordinates = (struct patch_coordinates){0};
    for (unsigned axis = 0; axis < own_axes; axis++) {
        unsigned bits = patch_side_bits(own_axes, axis);
        coordinates->at[axis] = cell[axis] >> bits;
        position |= (unsigned)(cell[axis] & ((1 << bits) - 1)) << patch_low_bit(own_axes, axis);
    }
    return position;
}

bool patch_is_in_range(unsigned own_axes, const struct patch_coordinates *coordinates) {
    for (unsigned axis = 0; axis < own_axes; axis++) {
        unsigned bits = patch_side_bits(own_axes, axis);
        if (coordinates->at[axis] < INT64_MIN >> bits || coordinates->at[axis] > INT64_MAX >> bits) return false;
    }
    return true;
}

void plane_of_band(unsigned band, unsigned bands, uint64_t *plane) {
    unsigned width = PATCH_CELLS / bands, first = band * width;
    for (unsigned word = 0; word < PLANE_WORDS; word++)
        plane[word] =
            word >= first / 64 && word * 64 < first + width ? UINT64_MAX >> (64 - MIN(width, 64)) << first % 64 : 0;
}

void patch_mask(unsigned own_axes, const struct patch_coordinates *coordinates, const struct box *box,
                uint64_t *plane) {
    int64_t first[MOST_OWN_AXES], last[MOST_OWN_AXES];
    patch_cell(own_axes, coordinates, 0, first);
    patch_cell(own_axes, coordinates, PATCH_CELLS - 1, last);
    bool is_inside = box_holds(box, own_axes, first) && box_holds(box, own_axes, last);
    memset(plane, is_inside ? 0xff : 0, PLANE_WORDS * sizeof *plane);
    for (unsigned axis = 0; axis < own_axes; axis++)
        if (last[axis] < box->min[axis] || first[axis] > box->max[axis]) return;
    for (unsigned position = 0; position < PATCH_CELLS && !is_inside; position++) {
        patch_cell(own_axes, coordinates, position, first);
        plane[position / 64] |= (uint64_t)box_holds(box, own_axes, first) << position % 64;
    }
}

size_t patch_cells(unsigned own_axes, const struct patch_coordinates *coordinates, const uint64_t *plane,
                   int64_t *cells) {
    size_t count = 0;
    for (unsigned word = 0; word < PLANE_WORDS; word++)
        for (uint64_t bits = plane[word]; bits; bits &= bits - 1)
            patch_cell(own_axes, coordinates, word * 64 + (unsigned)__builtin_ctzll(bits), cells + count++ * own_axes);
    return count;
}

struct patch_coordinates coordinates_around(unsigned own_axes, const struct patch_coordinates *coordinates,
                                            unsigned which) {
    struct patch_coordinates around = *coordinates;
    for (unsigned axis = 0; axis < own_axes; axis++, which /= 3) around.at[axis] += (int64_t)(which % 3) - 1;
    return around;
}

/* Whether the plane has a position on the lower or the upper face of an axis. */
static bool is_on_face(unsigned own_axes, const uint64_t *plane, unsigned axis, bool is_upper) {
    unsigned stride = 1U << patch_low_bit(own_axes, axis), span = 1U << patch_low_bit(own_axes, axis + 1);
    if (span == PATCH_CELLS) return is_upper ? plane[PLANE_WORDS - 1] >> (64 - stride) : plane[0] << (64 - stride);
    uint64_t face = (UINT64_MAX >> (64 - stride)) * (UINT64_MAX / (UINT64_MAX >> (64 - span)));
    return (plane[0] | plane[1] | plane[2] | plane[3]) & face << (is_upper ? span - stride : 0);
}

uint32_t patch_touches(unsigned own_axes, const uint64_t *plane) {
    uint32_t touches = 1;
    for (unsigned axis = 0, width = 1; axis < MIN(own_axes, MOST_OWN_AXES); axis++, width *= 3)
        touches = (is_on_face(own_axes, plane, axis, false) ? touches : 0) | touches << width |
                  (is_on_face(own_axes, plane, axis, true) ? touches << 2 * width : 0);
    return touches;
}

void patch_extend(unsigned own_axes, const struct patch_coordinates *coordinates, const uint64_t *plane,
                  struct box *box) {
    int64_t cells[PATCH_CELLS * MOST_OWN_AXES];
    patch_cell(own_axes, coordinates, 0, cells);
    patch_cell(own_axes, coordinates, PATCH_CELLS - 1, cells + own_axes);
    if (box_holds(box, own_axes, cells) && box_holds(box, own_axes, cells + own_axes)) return;
    box_extend(box, own_axes, cells, patch_cells(own_axes, coordinates, plane, cells));
}
