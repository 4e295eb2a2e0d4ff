/* Adding and clearing cells. Each change is made on a copy, so that a failure leaves the engine as it was. */
#include "engines/fold/edit.h"

#include "base/memory.h"
#include "engines/fold/read.h"
#include "engines/fold/worker_pool.h"

#include <string.h>

unsigned axes_in_use(const struct box *box, unsigned dims) {
    while (dims > 1 && box->min[dims - 1] >= 0 && box->max[dims - 1] <= 0) dims--;
    return dims;
}

static unsigned own_axes_at_most(const struct fold *fold) {
    return MIN(fold->engine->rule->dims, MOST_OWN_AXES);
}

/* Whether the cells could be folded again with more own axes. */
static bool can_widen(const struct fold *fold) {
    return fold->is_flat || fold->engine->rule->dims <= MOST_OWN_AXES;
}

static ndlife_status refuse(const struct engine *engine, const char *change, const char *refusal) {
    return FAIL(engine->context, NDLIFE_BAD_INPUT, "fold cannot %s: %s%s", change, refusal,
                engine->rule->dims > ENGINE_MAX_DIMS ? ", and the other engines run only 1 to 12 dimensions" : "");
}

ndlife_status fold_add(struct engine *engine, const struct strips *strips) {
    struct fold *fold = engine->state;
    struct box bounds = empty_box;
    strips_extend_box(strips, &bounds);
    if (axes_in_use(&bounds, strips->dims) > (can_widen(fold) ? MOST_OWN_AXES : fold->map.own_axes))
        return refuse(engine, "hold these cells",
                      can_widen(fold) ? "it takes only cells that are 0 on every axis after the third"
                                      : "once it has stepped, it takes only cells that are 0 on every folded axis");
    box_unite(&fold->added_bounds, fold->added.dims, &bounds);
    return strip_log_add(&fold->added, strips);
}

/* The patch map being built, and a plane of new cells for each of its patches. */
struct edit {
    struct patch_map map;
    unsigned stride; /* coordinates in each incoming cell */
    uint64_t *planes;
    size_t plane_capacity;
    const struct box *cleared;
};

static ndlife_status set_cells(void *user, const int64_t *cells, size_t count) {
    struct edit *edit = user;
    struct patch_map *map = &edit->map;
    size_t number = 0;
    for (size_t i = 0; i < count; i++) {
        struct patch_coordinates coordinates;
        unsigned position = patch_locate(map->own_axes, cells + i * edit->stride, &coordinates);
        if (!i || memcmp(&coordinates, &map->patches[number].coordinates, sizeof coordinates) != 0)
            TRY(patch_map_insert(map, &coordinates, &number));
        if (map->capacity > edit->plane_capacity) {
            uint64_t *grown = memory_resize(map->context, edit->planes, map->capacity * PLANE_WORDS, sizeof *grown);
            if (!grown) return NDLIFE_OUT_OF_MEMORY;
            edit->planes = grown;
            edit->plane_capacity = map->capacity;
        }
        edit->planes[number * PLANE_WORDS + position / 64] |= UINT64_C(1) << position % 64;
    }
    return NDLIFE_OK;
}

static void edit_patch(void *job, size_t task, struct workspace *workspace, unsigned worker) {
    (void)worker;
    const struct edit *edit = job;
    const struct patch_map *map = &edit->map;
    struct patch *patch = &map->patches[task];
    uint64_t kept[PLANE_WORDS] = {0};
    const uint64_t *added = edit->planes ? edit->planes + task * PLANE_WORDS : NULL;
    if (edit->cleared) patch_mask(map->own_axes, &patch->coordinates, edit->cleared, kept);
    if (plane_is_empty(kept) && (!added || plane_is_empty(added))) return;
    for (unsigned i = 0; i < PLANE_WORDS; i++) kept[i] = ~kept[i];
    node_id root = diagram_thaw(workspace, patch->cells, kept);
    if (added) root = diagram_unite(workspace, root, diagram_of_flat(workspace, map->folded_axes, added));
    memory_free(map->context, patch->cells);
    patch->cells = diagram_freeze(workspace, root, map->own_axes);
}

static ndlife_status set_old_cells(const struct fold *fold, struct edit *edit) {
    ndlife_cursor *cursor;
    edit->stride = fold->engine->rule->dims;
    TRY(patch_map_read(&fold->map, &whole_lattice, false, &cursor));
    ndlife_status status = cursor_drain(cursor, set_cells, edit);
    ndlife_cursor_free(cursor);
    return status;
}

static ndlife_status make_edit(const struct fold *fold, struct edit *edit) {
    TRY(edit->map.own_axes == fold->map.own_axes ? patch_map_copy(&fold->map, &edit->map) : set_old_cells(fold, edit));
    edit->stride = fold->added.dims;
    TRY(strip_log_replay_cells(&fold->added, set_cells, edit));
    struct worker_pool workers = {.context = fold->engine->context};
    ndlife_status status = worker_pool_run(&workers, edit->map.count, edit->map.count, edit_patch, edit);
    worker_pool_free(&workers);
    return status;
}

/* Inserts the added cells, or clears a box on the own axes. */
static ndlife_status edit_cells(struct fold *fold, unsigned own_axes, const struct box *cleared) {
    ndlife_context *context = fold->engine->context;
    struct edit edit = {
        .map = {.context = context, .own_axes = own_axes, .folded_axes = fold->engine->rule->dims - own_axes},
        .cleared = cleared};
    ndlife_status status = make_edit(fold, &edit);
    memory_free(context, edit.planes);
    return fold_adopt(fold, &edit.map, status);
}

ndlife_status fold_prepare(struct engine *engine, uint64_t horizon) {
    (void)horizon;
    struct fold *fold = engine->state;
    if (!fold->added.population) return NDLIFE_OK;
    unsigned own_axes = axes_in_use(&fold->added_bounds, fold->added.dims);
    if (own_axes > fold->map.own_axes && !fold->is_flat) own_axes = own_axes_at_most(fold);
    TRY(edit_cells(fold, MAX(own_axes, fold->map.own_axes), NULL));
    strip_log_empty(&fold->added);
    fold->added_bounds = empty_box;
    return NDLIFE_OK;
}

static bool misses(const struct box *box, const struct box *bounds, unsigned dims) {
    struct box shared = *box;
    return !box_narrow(&shared, dims, bounds);
}

static bool spans_folded_axes(const struct fold *fold, const struct box *box, const struct box *bounds) {
    for (unsigned axis = fold->map.own_axes; axis < fold->engine->rule->dims; axis++)
        if (box->min[axis] > bounds->min[axis] || box->max[axis] < bounds->max[axis]) return false;
    return true;
}

ndlife_status fold_clear(struct engine *engine, const struct box *box) {
    struct fold *fold = engine->state;
    struct big_summary all;
    TRY(fold_summarise(engine, &whole_lattice, &all));
    if (misses(box, &all.bounds, engine->rule->dims)) return NDLIFE_OK;
    if (!spans_folded_axes(fold, box, &all.bounds)) {
        if (!can_widen(fold))
            return refuse(engine, "clear this box",
                          "it clears only a box that spans all the cells on every folded axis");
        TRY(edit_cells(fold, own_axes_at_most(fold), NULL));
    }
    return edit_cells(fold, fold->map.own_axes, box);
}
