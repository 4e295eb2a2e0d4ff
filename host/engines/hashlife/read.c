/* Listing the cells in a box. The cursor halves slabs across the last axis, lowest first, until one is a leaf thick,
 * and reads that with a block cursor. So it holds little more than one cross-section of the box at a time. */
#include "base/memory.h"
#include "engines/block_cursor.h"
#include "engines/hashlife/operations.h"

#include <stdlib.h>

struct tree_cursor {
    const struct hashlife *tree;
    struct box box;
    struct cube *stack; /* of slabs; the cubes of each have one level, and one place on the last axis */
    size_t count, capacity;
    ndlife_cursor *slab; /* over the leaves that were last taken off the stack */
    struct strip_batch batch;
    struct watch watch;
};

static ndlife_status push(struct tree_cursor *self, struct cube cube) {
    if (cube_cuts(self->tree, &cube, &self->box) == OUTSIDE_THE_BOX) return NDLIFE_OK;
    if (self->count == self->capacity) {
        size_t capacity = 2 * self->capacity + 16;
        struct cube *stack = memory_resize(self->tree->context, self->stack, capacity, sizeof *stack);
        if (!stack) return NDLIFE_OUT_OF_MEMORY;
        self->stack = stack;
        self->capacity = capacity;
    }
    self->stack[self->count++] = cube;
    return NDLIFE_OK;
}

static size_t top_slab(const struct tree_cursor *self) {
    size_t first = self->count - 1, last_axis = self->tree->dims - 1;
    while (first && self->stack[first - 1].corner[last_axis] == self->stack[first].corner[last_axis]) first--;
    return first;
}

static ndlife_status push_halves(struct tree_cursor *self, size_t first, size_t end) {
    unsigned half = 1U << (self->tree->dims - 1);
    for (unsigned is_upper = 2; is_upper--;) {
        for (size_t i = first; i < end; i++) {
            TRY(watch_tick(&self->watch, 4 * (size_t)half));
            for (unsigned child = 0; child < half; child++)
                TRY(push(self, cube_child(self->tree, &self->stack[i], is_upper * half + child)));
        }
    }
    return NDLIFE_OK;
}

/* A failure changes nothing. */
static ndlife_status halve_slab(struct tree_cursor *self, size_t first) {
    size_t end = self->count;
    ndlife_status status = push_halves(self, first, end);
    if (!status) memmove(self->stack + first, self->stack + end, (self->count - end) * sizeof *self->stack);
    self->count = status ? end : first + self->count - end;
    return status;
}

static int compare_cubes(const void *first, const void *second) {
    const struct cube *a = first, *b = second;
    for (unsigned axis = TREE_MOST_DIMS; axis--;)
        if (a->corner[axis] != b->corner[axis]) return a->corner[axis] < b->corner[axis] ? -1 : 1;
    return 0;
}

static u64 leaf_origin(const void *state, size_t index, struct field field) {
    const struct tree_cursor *self = state;
    return (u64)self->stack[self->count + index].corner[field.axis];
}

static const u64 *leaf_cells(const void *state, size_t index) {
    const struct tree_cursor *self = state;
    return leaf_at(self->tree, self->stack[self->count + index].id);
}

static void free_nothing(void *state) {
    (void)state;
}

static ndlife_status open_slab(struct tree_cursor *self, size_t first) {
    const struct hashlife *tree = self->tree;
    struct block_list list = {.dims = tree->dims,
                              .planes = tree->planes,
                              .count = self->count - first,
                              .origin = leaf_origin,
                              .words = leaf_cells,
                              .free = free_nothing,
                              .state = self};
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        list.fields[axis] = leaf_field(tree->dims, axis);
        list.layers[axis] = 1U << tree->leaf_level;
    }
    if (tree->dims > 2) qsort(self->stack + first, list.count, sizeof *self->stack, compare_cubes);
    TRY(block_cursor_new(tree->context, &list, &self->box, &self->slab));
    self->count = first;
    return NDLIFE_OK;
}

/* Leaves the batch empty at the end. */
static ndlife_status next_batch(struct tree_cursor *self) {
    while (self->batch.next == self->batch.end && (self->slab || self->count)) {
        if (self->slab) {
            TRY(cursor_next_strips(self->slab, &self->batch));
            if (self->batch.next) break;
            ndlife_cursor_free(self->slab);
            self->slab = NULL;
        } else {
            size_t first = top_slab(self);
            TRY(self->stack[first].level == self->tree->leaf_level ? open_slab(self, first) : halve_slab(self, first));
        }
    }
    return NDLIFE_OK;
}

static ndlife_status next_strips(void *state, int64_t *strips, size_t capacity, size_t *count) {
    struct tree_cursor *self = state;
    struct strip_batch *batch = &self->batch;
    *count = 0;
    TRY(next_batch(self));
    if (batch->next == batch->end) return NDLIFE_OK;
    *count = MIN(capacity, (size_t)(batch->end - batch->next) / batch->width);
    memcpy(strips, batch->next, *count * batch->width * sizeof *strips);
    batch->next += *count * batch->width;
    return NDLIFE_OK;
}

static void free_cursor(void *state) {
    struct tree_cursor *self = state;
    ndlife_context *context = self->tree->context;
    ndlife_cursor_free(self->slab);
    memory_free(context, self->stack);
    memory_free(context, self);
}

ndlife_status hashlife_read(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    static const struct cursor_source live = {.gives_strips = true, .next = next_strips, .free = free_cursor};
    static const struct cursor_source with_states = {
        .gives_strips = true, .gives_states = true, .next = next_strips, .free = free_cursor};
    const struct hashlife *tree = tree_of(engine);
    struct tree_cursor *self = memory_new(tree->context, 1, sizeof *self);
    if (!self) return NDLIFE_OUT_OF_MEMORY;
    *self = (struct tree_cursor){.tree = tree, .box = *box, .watch = {.context = tree->context}};
    if (!push(self, hashlife_root(tree)))
        return cursor_new(tree->context, tree->dims, tree->planes.countdown_planes ? &with_states : &live, self,
                          cursor);
    free_cursor(self);
    return NDLIFE_OUT_OF_MEMORY;
}

struct visit {
    const struct hashlife *tree;
    const struct box *box;
    struct watch watch;
    struct strip_writer writer;
};

static ndlife_status put_rows(struct visit *visit, const struct cube *cube, u32 index, u64 cells) {
    const struct hashlife *tree = visit->tree;
    u32 side = 1U << tree->leaf_level;
    while (cells) {
        u32 first = LOWEST_BIT(cells) & ~(side - 1);
        u64 row = cells >> first & ((UINT64_C(1) << side) - 1);
        int64_t position[TREE_MOST_DIMS] = {0};
        for (unsigned axis = 0; axis < tree->dims; axis++)
            position[axis] =
                (int64_t)(cube->corner[axis] + offset_in(leaf_field(tree->dims, axis), 64 * index + first));
        TRY(strip_writer_put(&visit->writer, position, row));
        cells ^= row << first;
    }
    return NDLIFE_OK;
}

/* A state at a time, since a change of state ends a batch. */
static ndlife_status visit_leaf(struct visit *visit, const struct cube *cube) {
    struct state_planes planes = visit->tree->planes;
    const u64 *leaf = leaf_at(visit->tree, cube->id);
    u64 left[MOST_PLANE_WORDS];
    cube_mask(visit->tree, cube, visit->box, left);
    for (u32 index = 0; index < planes.stride; index++) left[index] &= occupied_cells(planes, leaf + index);
    for (u32 first = 0; first < planes.stride; first++) {
        while (left[first]) {
            u32 state = cells_like(planes, leaf + first, LOWEST_BIT(left[first])).state;
            TRY(strip_writer_set_decay(&visit->writer, state - 1));
            for (u32 index = first; index < planes.stride; index++) {
                u64 cells = left[index] & cells_in_state(planes, leaf + index, state);
                TRY(put_rows(visit, cube, index, cells));
                left[index] ^= cells;
            }
        }
    }
    return NDLIFE_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status visit_cube(struct visit *visit, struct cube cube) {
    if (cube_cuts(visit->tree, &cube, visit->box) == OUTSIDE_THE_BOX) return NDLIFE_OK;
    TRY(watch_tick(&visit->watch, 32));
    if (cube.level == visit->tree->leaf_level) return visit_leaf(visit, &cube);
    for (unsigned child = 0; child < 1U << visit->tree->dims; child++)
        TRY(visit_cube(visit, cube_child(visit->tree, &cube, child)));
    return NDLIFE_OK;
}

ndlife_status hashlife_visit(struct engine *engine, const struct box *box, strips_fn *take, void *user) {
    struct visit visit;
    visit.tree = tree_of(engine);
    visit.box = box;
    visit.watch = (struct watch){.context = engine->context};
    strip_writer_init(&visit.writer, visit.tree->dims, take, user);
    TRY(visit_cube(&visit, hashlife_root(visit.tree)));
    return strip_writer_flush(&visit.writer);
}
