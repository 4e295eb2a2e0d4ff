/* A store's life cycle, and its arrays. */
#include "engines/brick/store.h"

#include "base/memory.h"
#include "engines/rule_circuit.h"

#include <string.h>

void brick_release(struct brick_store *store, enum brick_array array) {
    if (store->buffers[array].bytes) store->backend->release(store, &store->buffers[array]);
    store->buffers[array] = (struct brick_buffer){0};
}

void brick_release_work(struct brick_store *store) {
    for (enum brick_array array = ADDED; array <= TALLIES; array++) brick_release(store, array);
}

ndlife_status brick_fit(struct brick_store *store, enum brick_array array, size_t least, size_t wanted) {
    enum { SMALL_BYTES = 1 << 16, MOST_EXCESS = 4 };
    size_t held = store->buffers[array].bytes;
    wanted = MAX(MAX(MIN(wanted, store->backend->largest(store)), least), 1);
    if (held && least <= held && held <= MOST_EXCESS * wanted + SMALL_BYTES) return NDLIFE_OK;
    brick_release(store, array);
    TRY(store->backend->create(store, wanted, &store->buffers[array]));
    store->buffers[array].bytes = wanted;
    return NDLIFE_OK;
}

static ndlife_status put(struct brick_store *store, enum brick_array array, size_t bytes, const void *from) {
    TRY(brick_fit(store, array, bytes, bytes));
    return store->backend->write(store, array, bytes, from);
}

ndlife_status brick_store_init(struct brick_store *store, ndlife_context *context, const struct rule *rule,
                               const struct brick_backend *backend) {
    *store = (struct brick_store){.context = context,
                                  .backend = backend,
                                  .params = {.dims = rule->dims, .planes = rule_circuit_planes(rule), .key_words = 1},
                                  .bounds = empty_box};
    struct brick_layout layout = brick_layout_for(rule->dims, &empty_box);
    brick_set_layout(&store->request, rule->dims, &layout);
    store->params.key_words = (u32)layout.key_words;
    TRY(backend->open(store));
    /* A group's scratch takes about a thousand bytes for each record of a range. */
    size_t affordable = MIN(backend->largest(store), backend->available(store) / 8) / 1200;
    store->grain.range_records = (u32)MAX(MIN(store->grain.range_records, affordable), 8);
    if (context->limits.range_keys) store->grain.range_records = (u32)DIVIDE_UP(context->limits.range_keys, 16);
    store->sample_stride = store->grain.range_records;
    store->sent_request = store->request;
    TRY(put(store, REQUEST, sizeof store->request, &store->request));
    TRY(brick_fit(store, TOTALS, 2 * sizeof(struct tally), 0));
    TRY(brick_fit(store, RESULTS, 2 * (size_t)rule->dims * sizeof(u64), 0));
    size_t count;
    u32 *words = rule_circuit_words(context, rule, &count);
    ndlife_status status = words ? put(store, RULE, count * sizeof *words, words) : NDLIFE_OUT_OF_MEMORY;
    memory_free(context, words);
    return status;
}

void brick_store_free(struct brick_store *store) {
    for (enum brick_array array = 0; array < BRICK_ARRAYS; array++) brick_release(store, array);
}

ndlife_status brick_launch(struct brick_store *store, enum brick_kernel kernel, size_t groups, size_t records) {
    if (memcmp(&store->sent_request, &store->request, sizeof store->request) != 0) {
        TRY(store->backend->write(store, REQUEST, sizeof store->request, &store->request));
        store->sent_request = store->request;
    }
    return store->backend->launch(store, kernel, groups, records);
}

void brick_select(struct brick_store *store, const struct box *box, enum selection selection) {
    bool takes_all = selection == INSIDE_BOX && box_covers(box, store->params.dims, &store->bounds);
    store->params.selection = takes_all ? EVERYWHERE : selection;
    if (takes_all) return;
    memcpy(store->request.min, box->min, sizeof store->request.min);
    memcpy(store->request.max, box->max, sizeof store->request.max);
}
