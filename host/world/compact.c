#include "world/compact.h"

#include "base/memory.h"
#include "world/edit.h"
#include "world/grid_fit.h"
#include "world/placement.h"
#include "world/trees.h"

#include <string.h>

ndlife_status world_fingerprint(ndlife_world *world, uint64_t *fingerprint) {
    TRY(world_ensure_engine(world, 0));
    if (world_is_compact(world)) return world->engine->type->compact->fingerprint(world->engine, fingerprint);
    ndlife_status status = ndlife_world_digest(world, fingerprint);
    return status == NDLIFE_OUT_OF_RANGE && world_is_tree(world) ? world_hash_tree(world, fingerprint) : status;
}

ndlife_status world_read_classes(ndlife_world *world, ndlife_cursor **cursor, unsigned *symmetric_axes) {
    *cursor = NULL;
    *symmetric_axes = 0;
    TRY(world_ensure_engine(world, 0));
    if (!world_is_compact(world)) return ndlife_world_read(world, NULL, NULL, cursor);
    TRY(world->engine->type->compact->read_classes(world->engine, cursor, symmetric_axes));
    cursor_count_in(*cursor, &world->open_cursors);
    return NDLIFE_OK;
}

ndlife_status world_compact_form(ndlife_world *world, const struct box *box, struct compact_form *form) {
    *form = (struct compact_form){.dims = world->rule.dims};
    TRY(world_ensure_engine(world, 0));
    if (world_is_compact(world) && box_covers(box, form->dims, &whole_lattice))
        *form = world->engine->type->compact->form(world->engine);
    return NDLIFE_OK;
}

ndlife_status world_clear_outside(ndlife_world *world, const struct box *box) {
    for (unsigned axis = 0; axis < world->rule.dims; axis++) {
        struct box below = whole_lattice, above = whole_lattice;
        if (box->min[axis] > INT64_MIN) {
            below.max[axis] = box->min[axis] - 1;
            TRY(ndlife_world_clear(world, below.min, below.max));
        }
        if (box->max[axis] < INT64_MAX) {
            above.min[axis] = box->max[axis] + 1;
            TRY(ndlife_world_clear(world, above.min, above.max));
        }
    }
    return NDLIFE_OK;
}

ndlife_status world_crop(ndlife_world *world, const struct box *box, ndlife_world **part) {
    TRY(ndlife_world_copy(world, part));
    ndlife_status status = world_clear_outside(*part, box);
    if (!status) return NDLIFE_OK;
    ndlife_world_free(*part);
    *part = NULL;
    return status;
}

ndlife_status world_save_compact(ndlife_world *world, number_put_fn *put, void *user) {
    return world->engine->type->compact->save(world->engine, put, user);
}

static ndlife_status add_padded(void *user, const struct strips *strips) {
    ndlife_world *world = user;
    struct strip_writer writer;
    strip_writer_init(&writer, world->rule.dims, world_add_strips, world);
    int64_t position[NDLIFE_MAX_DIMS] = {0};
    FOR_EACH_STRIP (strip, strips) {
        memcpy(position, strip, strips->dims * sizeof *strip);
        TRY(strip_writer_put(&writer, position, strip_mask(strip, strips->dims)));
    }
    return strip_writer_flush(&writer);
}

static ndlife_status unfold_into(ndlife_world *world, struct engine *engine) {
    struct box bounds;
    TRY(engine->type->bounds(engine, &whole_lattice, &bounds));
    for (unsigned axis = engine->rule->dims; axis < world->rule.dims; axis++) bounds.min[axis] = bounds.max[axis] = 0;
    TRY(grid_check_fit(world, &bounds, "the pattern"));
    return engine_visit(engine, &whole_lattice, add_padded, world);
}

static const struct engine_type *compact_engine(void) {
    unsigned i = 0;
    while (!engine_types[i]->compact) i++;
    return engine_types[i];
}

bool world_may_stay_compact(const ndlife_world *world, const struct compact_form *form) {
    engine_set allowed = world->placement.allowed, own = engine_set_of(compact_engine());
    return form->dims == world->rule.dims && (allowed == own || (allowed & own && !world->context->part_count));
}

ndlife_status world_load_compact(ndlife_world *world, const struct compact_form *form, number_take_fn *take, void *user,
                                 const char **flaw) {
    const struct engine_type *type = compact_engine();
    bool stays_compact = world_may_stay_compact(world, form);
    struct rule only_dims = {.dims = form->dims};
    struct engine *engine;
    *flaw = NULL;
    TRY(engine_new(type, world->context, stays_compact ? &world->rule : &only_dims, &engine));
    ndlife_status status = type->compact->load(engine, form, take, user, flaw);
    if (status || !stays_compact) {
        if (!status) status = unfold_into(world, engine);
        engine_free(engine);
        return status;
    }
    engine_free(world->engine);
    world->engine = engine;
    world->bounds = whole_lattice;
    return world_begin_change(world);
}

struct number_queue {
    ndlife_context *context;
    uint64_t *numbers;
    size_t count, capacity, taken;
};

static ndlife_status put_number(void *user, uint64_t number) {
    struct number_queue *queue = user;
    if (queue->count == queue->capacity) {
        size_t capacity = queue->capacity + queue->capacity / 2 + 1024;
        uint64_t *grown = memory_resize(queue->context, queue->numbers, capacity, sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        queue->numbers = grown;
        queue->capacity = capacity;
    }
    queue->numbers[queue->count++] = number;
    return NDLIFE_OK;
}

static ndlife_status take_number(void *user, uint64_t *number) {
    struct number_queue *queue = user;
    *number = queue->numbers[queue->taken++];
    return NDLIFE_OK;
}

ndlife_status world_copy_compact(ndlife_world *world, const struct compact_form *form, ndlife_world *empty) {
    struct number_queue queue = {.context = empty->context};
    const char *flaw;
    ndlife_status status = world_save_compact(world, put_number, &queue);
    if (!status) status = world_load_compact(empty, form, take_number, &queue, &flaw);
    memory_free(queue.context, queue.numbers);
    return status;
}
