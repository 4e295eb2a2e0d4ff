/* A cursor over blocks of bits, such as tiles or bricks. */
#ifndef NDLIFE_ENGINES_BLOCK_CURSOR_H
#define NDLIFE_ENGINES_BLOCK_CURSOR_H

#include "base/cursor.h"
#include "common/fields.h"
#include "common/states.h"

/* Blocks of one shape that do not overlap, sorted by last axis first. */
struct block_list {
    unsigned dims;
    struct field fields[MAX_AXES];
    unsigned layers[MAX_AXES];  /* the offsets in use on each axis but x, from 0 */
    struct state_planes planes; /* of a block's words; zeros will do for two states */
    size_t count;
    /* The coordinate of a block's offset 0, modulo 2^64. */
    u64 (*origin)(const void *state, size_t index, struct field field);
    const u64 *(*words)(const void *state, size_t index);
    void (*free)(void *state);
    void *state;
};

/* Reads the cells in the box. The cursor owns the list's state, which is freed at once on failure. */
ndlife_status block_cursor_new(ndlife_context *context, const struct block_list *list, const struct box *box,
                               ndlife_cursor **cursor);

#endif
