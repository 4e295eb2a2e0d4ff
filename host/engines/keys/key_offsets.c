/* A neighbourhood as the keys to add to a cell's. */
#include "base/memory.h"
#include "engines/keys/key.h"
#include "engines/keys/key_layout.h"

static struct key step_along(const struct key_layout *layout, unsigned axis, int64_t distance) {
    size_t bytes = layout->key_bytes;
    uint64_t length = (uint64_t)(distance < 0 ? -distance : distance);
    struct key step = key_with_field(key_of(0), layout->axes[axis].shift, length, bytes);
    return distance < 0 ? key_add(key_invert(step, bytes), key_of(1), bytes) : step;
}

/* Appends each way to go on from `offset` along the first `axes` axes. The last axis goes first, so they ascend. */
static void list_offsets(const struct key_set *set, unsigned axes, int64_t reach, struct key offset, void *offsets,
                         size_t *count) {
    if (!axes) {
        key_store(offsets, (*count)++, offset, set->key_bytes);
        return;
    }
    for (int64_t distance = -reach; distance <= reach; distance++) {
        int64_t spent = set->rule->neighbourhood == MOORE ? 0 : MAX(distance, -distance);
        struct key moved = key_add(offset, step_along(set->layout, axes - 1, distance), set->key_bytes);
        list_offsets(set, axes - 1, reach - spent, moved, offsets, count);
    }
}

ndlife_status key_set_offsets(const struct key_set *set, void **offsets, size_t *count) {
    *count = 0;
    *offsets = memory_new(set->context, MIN(rule_neighbours(set->rule), SIZE_MAX - 1) + 1, set->key_bytes);
    if (!*offsets) return NDLIFE_OUT_OF_MEMORY;
    list_offsets(set, set->rule->dims, set->rule->range, key_of(0), *offsets, count);
    return NDLIFE_OK;
}
