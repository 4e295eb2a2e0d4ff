/* Appends to a global list: a group collects its values in local memory, then reserves space with one atomic
 * operation. */
#ifndef NDLIFE_TILE_BATCH_H
#define NDLIFE_TILE_BATCH_H

#include "tile/tiles.h"

enum { BATCH_VALUES = 1024 };
struct batch {
    u32 count, first;
    u32 values[BATCH_VALUES];
};

INLINE void batch_begin(LOCAL struct batch *batch) {
    if (ITEM == 0) batch->count = 0;
    BARRIER();
}

/* False if the batch is full. On a CPU the caller can then flush it. On a GPU that would need a barrier in divergent
 * code, so further values are appended one by one. */
INLINE bool batch_put(LOCAL struct batch *batch, u32 value) {
    u32 index = LOCAL_ADD(&batch->count, 1);
    if (index < BATCH_VALUES) batch->values[index] = value;
    return index < BATCH_VALUES;
}

/* Advances the length past the batch's values, leaves the old one in `first`, and gives their number. */
INLINE u32 batch_reserve(LOCAL struct batch *batch, GLOBAL u32 *length) {
    BARRIER();
    u32 count = batch->count < BATCH_VALUES ? batch->count : BATCH_VALUES;
    if (ITEM == 0 && count) batch->first = ATOMIC_ADD(length, count);
    BARRIER();
    if (!GPU_SHAPE) batch->count = 0;
    return count;
}

struct list {
    GLOBAL u32 *tiles, *length;
    LOCAL struct batch *batch;
};

INLINE struct list list_begin(GLOBAL u32 *tiles, GLOBAL u32 *length, LOCAL struct batch *batch) {
    batch_begin(batch);
    struct list list = {tiles, length, batch};
    return list;
}

INLINE void list_flush(struct list list) {
    u32 count = batch_reserve(list.batch, list.length);
    for (u32 i = ITEM; i < count; i += ITEMS) list.tiles[list.batch->first + i] = list.batch->values[i];
}

INLINE void list_add(struct list list, u32 tile) {
    if (batch_put(list.batch, tile)) return;
    list.tiles[ATOMIC_ADD(list.length, 1)] = tile;
    if (!GPU_SHAPE) list_flush(list);
}

#endif
