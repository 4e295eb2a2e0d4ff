#include "engines/keys/key_set.h"

#include "base/memory.h"

#include <string.h>

struct cost key_set_cost(const struct job *job, double blocks) {
    (void)blocks;
    const double seconds_a_cell = 25e-9, seconds_a_neighbour = 2e-9, seconds_a_new_cell = 1e-7;
    double neighbours = (double)rule_neighbours(job->rule);
    return (struct cost){.setup_seconds = LEAST_SETUP_SECONDS + job->population * seconds_a_new_cell,
                         .generation_seconds = LEAST_GENERATION_SECONDS +
                                               job->population * (seconds_a_cell + neighbours * seconds_a_neighbour),
                         .bytes = job->population * sizeof(uint64_t)};
}

struct key_set key_set_empty(ndlife_context *context, const struct rule *rule) {
    return (struct key_set){
        .context = context, .rule = rule, .added = {.context = context, .dims = rule->dims}, .key_bytes = 4};
}

void key_set_free(struct key_set *set) {
    strip_log_empty(&set->added);
    memory_free(set->context, set->layout);
    memory_free(set->context, set->keys);
    struct key_set empty = key_set_empty(set->context, set->rule);
    empty.fetch = set->fetch;
    empty.holder = set->holder;
    *set = empty;
}

void key_set_adopt_layout(struct key_set *set, struct key_layout *layout) {
    memory_free(set->context, set->layout);
    set->layout = layout;
    set->key_bytes = layout->key_bytes;
    set->key_bits = layout->key_bits;
    set->generations_left = layout->generations;
}

void key_set_end_generation(struct key_set *set, size_t count) {
    enum { SMALL_TABLE_WORDS = 1 << 12, WORDS_PER_COORDINATE = 16 }; /* a new layout takes under 3 */
    set->count = count;
    set->generations_left--;
    if (set->layout->table_words > SMALL_TABLE_WORDS + WORDS_PER_COORDINATE * count * set->rule->dims)
        set->generations_left = 0;
}

static ndlife_status copy_keys(const struct key_set *set, void *keys) {
    if (!set->keys) return set->fetch(set->holder, keys);
    memcpy(keys, set->keys, set->count * set->key_bytes);
    return NDLIFE_OK;
}

ndlife_status key_engine_copy(struct engine *engine, struct engine *empty) {
    const struct key_set *set = engine->state;
    struct key_set *copy = empty->state;
    if (!set->count) return NDLIFE_OK;
    struct key_layout *layout = key_layout_copy(copy->context, set->layout);
    if (!layout) return NDLIFE_OUT_OF_MEMORY;
    key_set_adopt_layout(copy, layout);
    copy->generations_left = set->generations_left;
    copy->keys = memory_new(copy->context, set->count, set->key_bytes);
    if (!copy->keys) return NDLIFE_OUT_OF_MEMORY;
    TRY(copy_keys(set, copy->keys));
    copy->count = set->count;
    return NDLIFE_OK;
}
