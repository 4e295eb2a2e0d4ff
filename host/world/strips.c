/* Cells in and out as strips, which an engine may take as they are. For the others they are packed and unpacked. */
#include "world/world.h"

#include <string.h>

struct packer {
    unsigned dims;
    ndlife_strip_fn *visit;
    void *user;
    size_t count;
    int64_t strips[BATCH_NUMBERS];
};

/* The cells come in output order, so those of a strip are together. */
static ndlife_status pack(void *user, const int64_t *cells, size_t count) {
    struct packer *packer = user;
    unsigned dims = packer->dims;
    for (const int64_t *cell = cells; cell < cells + count * dims; cell += dims) {
        int64_t *last = packer->count ? packer->strips + (packer->count - 1) * (dims + 1) : NULL;
        uint64_t offset = last ? (uint64_t)*cell - (uint64_t)*last : UINT64_MAX;
        if (offset < 64 && !memcmp(last + 1, cell + 1, (dims - 1) * sizeof *cell)) {
            last[dims] = (int64_t)((uint64_t)last[dims] | UINT64_C(1) << offset);
            continue;
        }
        if (packer->count == BATCH_NUMBERS / (dims + 1)) {
            TRY(packer->visit(packer->user, packer->strips, packer->count));
            packer->count = 0;
        }
        int64_t *strip = memcpy(packer->strips + packer->count++ * (dims + 1), cell, dims * sizeof *cell);
        strip[dims] = 1;
    }
    return NDLIFE_OK;
}

static ndlife_status visit_box(ndlife_world *world, const struct box *box, ndlife_strip_fn *visit, void *user) {
    if (world->engine->type->visit_strips) return world->engine->type->visit_strips(world->engine, box, visit, user);
    struct packer packer = {.dims = world->rule.dims, .visit = visit, .user = user};
    TRY(world_drain(world, box, pack, &packer));
    return packer.count ? visit(user, packer.strips, packer.count) : NDLIFE_OK;
}

ndlife_status ndlife_world_visit_strips(ndlife_world *world, const int64_t *min, const int64_t *max,
                                        ndlife_strip_fn *visit, void *user) {
    TRY(world_settle(world, 0));
    struct box box = box_between(world->rule.dims, min, max);
    world->open_cursors++;
    ndlife_status status = visit_box(world, &box, visit, user);
    world->open_cursors--;
    return status;
}

static ndlife_status unpack(ndlife_world *world, const int64_t *strips, size_t count) {
    unsigned dims = world->rule.dims;
    int64_t cells[BATCH_NUMBERS];
    size_t held = 0;
    for (const int64_t *strip = strips; strip < strips + count * (dims + 1); strip += dims + 1)
        for (uint64_t rest = (uint64_t)strip[dims]; rest; rest &= rest - 1) {
            int64_t *cell = memcpy(cells + held * dims, strip, dims * sizeof *strip);
            *cell = *strip + __builtin_ctzll(rest);
            if (++held < BATCH_NUMBERS / dims) continue;
            TRY(ndlife_world_add(world, cells, held));
            held = 0;
        }
    return ndlife_world_add(world, cells, held);
}

static ndlife_status extend_reach(ndlife_world *world, const int64_t *strips, size_t count) {
    unsigned dims = world->rule.dims;
    struct box *reach = &world->reach;
    for (const int64_t *strip = strips; strip < strips + count * (dims + 1); strip += dims + 1) {
        int64_t last;
        if (__builtin_add_overflow(*strip, 63 - __builtin_clzll((uint64_t)strip[dims] | 1), &last))
            return FAIL(world->context, NDLIFE_OUT_OF_RANGE, "a strip has a cell past the range of int64 coordinates");
        reach->max[0] = MAX(reach->max[0], last);
        for (unsigned axis = 0; axis < dims; axis++) {
            reach->min[axis] = MIN(reach->min[axis], strip[axis]);
            reach->max[axis] = MAX(reach->max[axis], strip[axis]);
        }
    }
    return NDLIFE_OK;
}

ndlife_status ndlife_world_add_strips(ndlife_world *world, const int64_t *strips, size_t count) {
    TRY(world_begin_change(world));
    TRY(extend_reach(world, strips, count));
    if (!world->engine || !world->engine->type->add_strips) return unpack(world, strips, count);
    world->engine_is_prepared = false;
    size_t used = world->context->memory_used;
    TRY(world->engine->type->add_strips(world->engine, strips, count));
    return world->context->memory_used > used ? world_check_tiles_fit(world) : NDLIFE_OK;
}
