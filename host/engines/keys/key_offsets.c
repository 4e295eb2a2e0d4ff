/* A neighbourhood as the keys to add to a cell's. */
#include "base/memory.h"
#include "engines/keys/key.h"
#include "engines/keys/key_set.h"

static struct key step_along(const struct key_layout *layout, unsigned axis, int64_t distance) {
    size_t bytes = layout->key_bytes;
    uint64_t length = (uint64_t)(distance < 0 ? -distance : distance);
    struct key step = key_with_field(key_of(0), layout->axes[axis].shift, length, bytes);
    return distance < 0 ? key_add(key_invert(step, bytes), key_of(1), bytes) : step;
}

struct offset_list {
    const struct key_set *set;
    void *keys;
    size_t count;
    int64_t latest[ENGINE_MAX_DIMS];
    struct key sums[ENGINE_MAX_DIMS + 1]; /* of the latest offset's steps on each axis and those above it */
};

static ndlife_status append_offset(void *user, const int64_t *offset) {
    struct offset_list *list = user;
    const struct key_set *set = list->set;
    unsigned axes = set->rule->dims;
    while (axes && offset[axes - 1] == list->latest[axes - 1]) axes--;
    while (axes--) {
        list->latest[axes] = offset[axes];
        list->sums[axes] = key_add(list->sums[axes + 1], step_along(set->layout, axes, offset[axes]), set->key_bytes);
    }
    key_store(list->keys, list->count++, list->sums[0], set->key_bytes);
    return NDLIFE_OK;
}

const char *key_set_refusal(const struct rule *rule) {
    if (rule->dims > ENGINE_MAX_DIMS) return "it runs only 1 to 12 dimensions";
    if (rule_neighbours(rule) > RULE_MAX_NEIGHBOURS) return "it runs only neighbourhoods of fewer than 2^24 cells";
    return NULL;
}

ndlife_status key_set_offsets(const struct key_set *set, void **offsets, size_t *count) {
    struct offset_list list = {.set = set,
                               .keys = memory_new(set->context, rule_neighbours(set->rule) + 1, set->key_bytes)};
    ndlife_status status =
        list.keys ? rule_visit_offsets(set->context, set->rule, append_offset, &list) : NDLIFE_OUT_OF_MEMORY;
    if (status) memory_free(set->context, list.keys);
    *offsets = status ? NULL : list.keys;
    *count = list.count;
    return status;
}
