/* Cells out of a store: a brick at a time, or in output order. */
#include "base/memory.h"
#include "engines/block_cursor.h"
#include "engines/brick/store.h"

enum { RECORDS_A_CHECK = 1 << 14 };

/* Records in host memory, which include all that have cells in some box. */
struct brick_view {
    ndlife_context *context;
    unsigned dims;
    struct brick_layout layout;
    const u64 *records;
    size_t count;
    u64 *fetched; /* the same records, if they are a copy */
    u32 *listed;  /* if not null, the view has only the records with these indices */
};

static const u64 *record_in(const struct brick_view *view, size_t index) {
    return view->records + (view->listed ? view->listed[index] : index) * (1 + view->layout.key_words);
}

static ndlife_status fetch(struct brick_store *store, const struct box *box, struct brick_view *view) {
    bool is_whole = box_covers(box, view->dims, &store->bounds);
    if (!is_whole) TRY(brick_extract(store, box, &view->count));
    size_t bytes = view->count * record_bytes(view->layout.key_words);
    /* On a device that shares the host's memory, the copy takes the place of the next array. */
    if (is_whole && store->device->shares_host_memory && bytes > memory_available(store->context) / 64)
        brick_release_work(store);
    view->records = view->fetched = memory_new(store->context, bytes, 1);
    if (!view->fetched) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = store->backend->read(store, is_whole ? LIVE : NEXT, 0, bytes, view->fetched);
    if (!status) return NDLIFE_OK;
    memory_free(store->context, view->fetched);
    view->fetched = NULL;
    return status;
}

static ndlife_status open_view(struct brick_store *store, const struct box *box, struct brick_view *view) {
    *view = (struct brick_view){.context = store->context,
                                .dims = store->params.dims,
                                .layout = store->request.layout,
                                .records = store->buffers[LIVE].on_host,
                                .count = box_is_empty(box, store->params.dims) ? 0 : store->params.count};
    if (!view->count) return NDLIFE_OK;
    if (!view->records) return fetch(store, box, view);
    struct record_range near = records_near(&view->layout, view->dims, view->records,
                                            (struct record_range){0, store->params.count}, box->min, box->max);
    view->records = record_in(view, near.first);
    view->count = near.end - near.first;
    return NDLIFE_OK;
}

ALWAYS_INLINE ndlife_status write_rows(unsigned dims, const struct brick_view *view, const struct box *box,
                                       struct strip_writer *writer) {
    u32 row_length = 1U << brick_field(dims, 0).bits;
    u64 first_row = (UINT64_C(1) << row_length) - 1;
    for (size_t index = 0; index < view->count; index++) {
        if (index % RECORDS_A_CHECK == 0) TRY(context_check_cancel(view->context));
        const u64 *record = record_in(view, index);
        u64 rest = *record & (box ? brick_mask(&view->layout, dims, record + 1, box->min, box->max) : UINT64_MAX);
        u64 origin[MAX_AXES];
        for (unsigned axis = 0; rest && axis < dims; axis++)
            origin[axis] = brick_origin(&view->layout, record + 1, brick_field(dims, axis));
        while (rest) {
            u32 bit = LOWEST_BIT(rest) & -row_length;
            int64_t position[MAX_AXES] = {0};
            for (unsigned axis = 0; axis < dims; axis++)
                position[axis] = (int64_t)(origin[axis] + offset_in(brick_field(dims, axis), bit));
            TRY(strip_writer_put(writer, position, rest >> bit & first_row));
            rest &= ~(first_row << bit);
        }
    }
    return strip_writer_flush(writer);
}

ndlife_status brick_visit(struct brick_store *store, const struct box *box, strips_fn *take, void *user) {
    struct brick_view view;
    TRY(open_view(store, box, &view));
    struct strip_writer writer;
    strip_writer_init(&writer, view.dims, take, user);
    const struct box *clip = box_covers(box, view.dims, &store->bounds) ? NULL : box;
    ndlife_status status = BY_DIMS(write_rows, view.dims, &view, clip, &writer);
    memory_free(store->context, view.fetched);
    return status;
}

static u64 origin_of(const void *state, size_t index, struct field field) {
    const struct brick_view *view = state;
    return brick_origin(&view->layout, record_in(view, index) + 1, field);
}

static const u64 *words_of(const void *view, size_t index) {
    return record_in(view, index);
}

static void free_view(void *state) {
    struct brick_view *view = state;
    memory_free(view->context, view->fetched);
    memory_free(view->context, view->listed);
    memory_free(view->context, view);
}

ALWAYS_INLINE size_t list_records(unsigned dims, const struct brick_view *view, const struct box *box,
                                  struct record_range range, u32 *restrict listed) {
    size_t count = 0;
    for (u32 index = range.first; index < range.end; index++) {
        const u64 *record = record_at(view->records, index, (u32)view->layout.key_words);
        listed[count] = index;
        count += (*record & brick_mask(&view->layout, dims, record + 1, box->min, box->max)) != 0;
    }
    return count;
}

/* A cursor visits each brick once for each of its rows, so it pays to leave out those beside the box, if there is
 * memory to spare. */
static ndlife_status narrow_view(const struct brick_store *store, const struct box *box, struct brick_view *view) {
    if (view->fetched || !view->count || box_covers(box, view->dims - 1, &store->bounds) ||
        view->count * sizeof(u32) + 4096 > memory_available(store->context) / 4)
        return NDLIFE_OK;
    view->listed = memory_new(store->context, view->count, sizeof *view->listed);
    if (!view->listed) return NDLIFE_OUT_OF_MEMORY;
    u32 all = (u32)view->count;
    view->count = 0;
    for (struct record_range range = {0, 0}; range.end < all; range.first = range.end) {
        TRY(context_check_cancel(store->context));
        range.end = MIN(range.first + RECORDS_A_CHECK, all);
        view->count += BY_DIMS(list_records, view->dims, view, box, range, view->listed + view->count);
    }
    return NDLIFE_OK;
}

ndlife_status brick_read(struct brick_store *store, const struct box *box, ndlife_cursor **cursor) {
    struct brick_view *view = memory_new(store->context, 1, sizeof *view);
    if (!view) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = open_view(store, box, view);
    if (!status) status = narrow_view(store, box, view);
    if (status) {
        free_view(view);
        return status;
    }
    struct block_list list = {.dims = view->dims,
                              .count = view->count,
                              .origin = origin_of,
                              .words = words_of,
                              .free = free_view,
                              .state = view};
    for (unsigned axis = 0; axis < view->dims; axis++) {
        list.fields[axis] = brick_field(view->dims, axis);
        list.layers[axis] = 1U << list.fields[axis].bits;
    }
    return block_cursor_new(store->context, &list, box, cursor);
}

ndlife_status brick_copy(struct brick_store *store, struct brick_store *empty) {
    struct brick_view view;
    TRY(open_view(store, &whole_lattice, &view));
    brick_set_layout(&empty->request, view.dims, &view.layout);
    empty->params.key_words = store->params.key_words;
    ndlife_status status = view.count ? brick_add(empty, view.records, view.count, &store->bounds) : NDLIFE_OK;
    memory_free(store->context, view.fetched);
    return status;
}
