/* How coordinates map to the bit fields of a key. */
#ifndef NDLIFE_ENGINES_KEYS_KEY_LAYOUT_H
#define NDLIFE_ENGINES_KEYS_KEY_LAYOUT_H

#include "engines/keys/key_set.h"

/* A place is a coordinate counted from INT64_MIN, so that it orders and subtracts as an unsigned number. */
static inline uint64_t place_of(int64_t coordinate) {
    return (uint64_t)coordinate ^ UINT64_C(1) << 63;
}

/* Where the cells lie on one axis. */
struct occupancy {
    uint64_t first, last; /* places */
    uint64_t *places;     /* each occupied one, ascending; null if the gaps were not looked for */
    size_t count;
};

/* An axis is a row of islands with shrunken gaps between them. Island i starts with a margin at the field value
 * `values[i]`, and its first cell was at `places[i]` when the keys were laid out. */
struct axis_layout {
    unsigned shift, bits;
    size_t islands;
    uint64_t *values, *places;
};

struct key_layout {
    unsigned dims, key_bits;
    size_t key_bytes;
    uint64_t generations, margin;
    struct axis_layout axes[ENGINE_MAX_DIMS];
    uint64_t tables[];
};

/* The bits of a key with the least margin that is worth a repacking, before gaps are looked for. */
unsigned key_layout_least_bits(const struct rule *rule, const struct occupancy *axes, uint64_t horizon);
/* One block from memory_new. */
ndlife_status key_layout_new(ndlife_context *context, const struct rule *rule, const struct occupancy *axes,
                             uint64_t horizon, struct key_layout **made);

/* Null if memory runs out. */
struct key_layout *key_layout_copy(ndlife_context *context, const struct key_layout *layout);

/* The cells must be among those that the layout was made for. */
void key_layout_pack(const struct key_layout *layout, const int64_t *cells, size_t count, void *keys);
/* A key in a margin that hangs over the edge of int64 wraps around. */
void key_layout_unpack(const struct key_layout *layout, const void *keys, size_t count, int64_t *cells);

#endif
