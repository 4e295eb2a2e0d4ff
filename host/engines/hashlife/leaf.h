/* Leaves, and the kernel that steps them. A leaf is 32 x 32, 8^3 or 4^4 cells, x fastest, in the planes of
 * common/states.h. So a branch of leaves is a window of 4,096 cells in every dimension. */
#ifndef NDLIFE_ENGINES_HASHLIFE_LEAF_H
#define NDLIFE_ENGINES_HASHLIFE_LEAF_H

#include "base/simd.h"
#include "common/fields.h"
#include "common/states.h"
#include "engines/tile/variants.h"

enum {
    WINDOW_BITS = 12, /* of a cell's index */
    WINDOW_WORDS = 64,
    MOST_PLANE_WORDS = WINDOW_WORDS / 4,
    MOST_LEAF_WORDS = MOST_PLANE_WORDS * (1 + MAX_COUNTDOWN_PLANES),
};

ALWAYS_INLINE unsigned leaf_level(unsigned dims) {
    return WINDOW_BITS / dims - 1;
}

/* In one plane. */
ALWAYS_INLINE u32 leaf_words(unsigned dims) {
    return (u32)WINDOW_WORDS >> dims;
}

ALWAYS_INLINE struct field leaf_field(unsigned dims, unsigned axis) {
    return (struct field){axis, axis * leaf_level(dims), leaf_level(dims)};
}

/* Adds cells in one state to a word of a leaf. A cell that is already there keeps the lower state. */
static inline void leaf_add(struct state_planes planes, u64 *at, u64 cells, unsigned state) {
    u64 added[1 + MAX_COUNTDOWN_PLANES];
    added[0] = state == 1 ? cells : 0;
    for (u32 plane = 0; plane < planes.countdown_planes; plane++)
        added[1 + plane] = state > 1 && (planes.states - state) >> plane & 1 ? cells : 0;
    merge_cells(planes, at, added, 1);
}

static inline u64 cells_in_state(struct state_planes planes, const u64 *at, unsigned state) {
    u64 cells = state == 1 ? *at : ~UINT64_C(0);
    for (u32 plane = 0; state > 1 && plane < planes.countdown_planes; plane++)
        cells &= at[(size_t)(plane + 1) * planes.stride] ^ ((u64)((planes.states - state) >> plane & 1) - 1);
    return cells;
}

struct leaf_rule {
    const struct tile_variant *variant;
    u32 *words; /* its circuit */
    struct state_planes planes;
};

/* Steps the window that 2^dims leaves make, by at most half a leaf's side, and stores the leaf at its centre. */
typedef void window_fn(const struct leaf_rule *rule, const u64 *const *leaves, unsigned generations, u64 *centre);
typedef window_fn *window_choice_fn(const struct leaf_rule *rule);
window_choice_fn hashlife_window_baseline, hashlife_window_avx2, hashlife_window_avx512;

#endif
