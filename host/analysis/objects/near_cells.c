#include "analysis/objects/near_cells.h"

#include "base/pool.h"

struct cell_array {
    const int64_t *cells;
    unsigned dims;
};

static inline bool cell_precedes(const void *user, uint64_t first, uint64_t second) {
    const struct cell_array *array = user;
    const int64_t *a = array->cells + first * array->dims, *b = array->cells + second * array->dims;
    unsigned axis = array->dims - 1;
    while (axis && a[axis] == b[axis]) axis--;
    return a[axis] < b[axis];
}

ndlife_status find_output_order(ndlife_context *context, unsigned dims, const int64_t *cells, size_t count,
                                word_list *order) {
    struct cell_array array = {cells, dims};
    size_t ordered = 1;
    while (ordered < count && cell_precedes(&array, ordered - 1, ordered)) ordered++;
    order->count = 0;
    if (ordered >= count) return NDLIFE_OK;
    TRY(RESIZE(context, *order, count));
    for (size_t i = 0; i < count; i++) order->items[i] = i;
    sort_words(order->items, count, cell_precedes, &array);
    return NDLIFE_OK;
}

void cell_tree_free(struct cell_tree *tree, ndlife_context *context) {
    for (unsigned axis = 0; axis < OBJECT_MAX_DIMS; axis++) {
        memory_free(context, tree->children[axis].items);
        memory_free(context, tree->coordinates[axis].items);
    }
}

struct join {
    struct cell_tree *tree;
    uint64_t distance;
    uint32_t *parents;
};

static bool is_far_below(const struct join *join, int64_t a, int64_t b) {
    return (a < b) & ((uint64_t)b - (uint64_t)a > join->distance);
}

static void join_runs(const struct join *join, size_t a, size_t a_end, size_t b, size_t b_end) {
    const int64_t *x = join->tree->coordinates[0].items;
    const uint32_t *first_cell = join->tree->children[0].items;
    while (a < a_end && b < b_end) {
        int64_t a_last = x[2 * a + 1], b_last = x[2 * b + 1];
        if (!is_far_below(join, a_last, x[2 * b]) && !is_far_below(join, b_last, x[2 * a]))
            sets_join(join->parents, first_cell[a], first_cell[b]);
        a += a_last <= b_last;
        b += a_last > b_last;
    }
}

/* Joins what is near under two ranges of nodes, which may start at the same one. */
static void join_nodes(const struct join *join, unsigned axis, uint32_t a, uint32_t a_end, uint32_t b, uint32_t b_end) {
    const int64_t *at = join->tree->coordinates[axis].items;
    const uint32_t *children = join->tree->children[axis].items;
    for (bool is_same = a == b; a < a_end; a++) {
        if (is_same) b = a + (axis == 1);
        while (b < b_end && is_far_below(join, at[b], at[a])) b++;
        for (uint32_t other = b; other < b_end && !is_far_below(join, at[a], at[other]); other++) {
            if (axis == 1)
                join_runs(join, children[a], children[a + 1], children[other], children[other + 1]);
            else
                join_nodes(join, axis - 1, children[a], children[a + 1], children[other], children[other + 1]);
        }
    }
}

/* It joins the cells of each run. */
static ndlife_status build_tree(const struct join *join, const struct cell_sets *sets, uint32_t first, uint32_t end) {
    ndlife_context *context = sets->space->context;
    unsigned dims = sets->space->dims;
    struct cell_tree *tree = join->tree;
    index_list *children = tree->children;
    for (unsigned axis = 0; axis < dims; axis++) children[axis].count = tree->coordinates[axis].count = 0;
    TRY(RESERVE(context, children[0], end - first));
    TRY(RESERVE(context, tree->coordinates[0], 2 * (size_t)(end - first)));
    int64_t *x = tree->coordinates[0].items;
    for (uint32_t i = first; i < end; i++) {
        const int64_t *cell = sets->cells + (size_t)i * dims, *previous = i > first ? cell - dims : NULL;
        unsigned changed = dims - 1;
        while (previous && changed && cell[changed] == previous[changed]) changed--;
        for (unsigned axis = changed; axis; axis--) {
            TRY(APPEND(context, children[axis], (uint32_t)children[axis - 1].count));
            TRY(APPEND(context, tree->coordinates[axis], cell[axis]));
        }
        if (changed || !previous || is_far_below(join, *previous, *cell)) {
            x[2 * children[0].count] = *cell;
            children[0].items[children[0].count++] = i;
        } else {
            sets_join(join->parents, i - 1, i);
        }
        x[2 * children[0].count - 1] = *cell;
    }
    for (unsigned axis = dims - 1; axis; axis--)
        TRY(APPEND(context, children[axis], (uint32_t)children[axis - 1].count));
    return NDLIFE_OK;
}

static ndlife_status join_range(const struct cell_sets *sets, struct cell_tree *tree, size_t first, size_t end,
                                struct watch *watch) {
    struct join join = {tree, 2 * (uint64_t)sets->space->range, sets->parents};
    TRY(build_tree(&join, sets, (uint32_t)first, (uint32_t)end));
    unsigned top = sets->space->dims - 1;
    uint32_t layers = (uint32_t)tree->coordinates[top].count;
    for (uint32_t layer = 0; layer < layers; layer++) {
        TRY(watch_tick(watch, (end - first) / layers));
        join_nodes(&join, top, layer, layer + 1, layer, layers);
    }
    return NDLIFE_OK;
}

/* A long list is cut into slabs along the last axis. Their trees fit the cache, and their sets are apart until the
 * seams are joined, so threads can share them. */
enum { SLAB_CELLS = 1 << 16, SLAB_RANGES = 32 };

struct slabs {
    const struct cell_sets *sets;
    index_list starts; /* and then the end */
    struct cell_tree *trees;
    atomic_int status;
};

/* The first cell that is at least so far beyond a given one on the last axis. */
static uint32_t first_beyond(const struct cell_sets *sets, size_t cell, int64_t distance) {
    size_t dims = sets->space->dims, low = 0, high = sets->count;
    const int64_t *last = sets->cells + dims - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (last[middle * dims] < (__int128)last[cell * dims] + distance)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

static void join_slab(void *job, size_t slab, unsigned worker) {
    struct slabs *slabs = job;
    const uint32_t *starts = slabs->starts.items;
    struct watch watch = {slabs->sets->space->context, &slabs->status, worker, 0};
    if (!slabs->status)
        watch_report(&watch, join_range(slabs->sets, &slabs->trees[worker], starts[slab], starts[slab + 1], &watch));
}

static ndlife_status join_slabs(struct slabs *slabs) {
    const struct cell_sets *sets = slabs->sets;
    const struct space *space = sets->space;
    int64_t range = space->range;
    TRY(APPEND(space->context, slabs->starts, 0));
    for (uint32_t start = 0; start < sets->count;) {
        uint32_t thick = first_beyond(sets, start, SLAB_RANGES * range);
        uint32_t full = first_beyond(sets, MIN(start + SLAB_CELLS, sets->count - 1), 1);
        start = MAX(thick, full);
        TRY(APPEND(space->context, slabs->starts, start));
    }
    pool_run_watching(space->context, slabs->starts.count - 1, join_slab, slabs, &slabs->status);
    TRY((ndlife_status)slabs->status);
    for (size_t slab = 1; slab + 1 < slabs->starts.count; slab++) {
        size_t seam = slabs->starts.items[slab];
        TRY(join_range(sets, slabs->trees, first_beyond(sets, seam, -2 * range), first_beyond(sets, seam, 2 * range),
                       space->watch));
    }
    return NDLIFE_OK;
}

ndlife_status join_near_cells(const struct cell_sets *sets, struct cell_tree *tree, bool may_use_pool) {
    ndlife_context *context = sets->space->context;
    if (!may_use_pool || sets->count <= SLAB_CELLS) return join_range(sets, tree, 0, sets->count, sets->space->watch);
    struct slabs slabs = {.sets = sets, .trees = memory_new(context, context->threads, sizeof *tree)};
    if (!slabs.trees) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = join_slabs(&slabs);
    for (unsigned worker = 0; worker < context->threads; worker++) cell_tree_free(&slabs.trees[worker], context);
    memory_free(context, slabs.trees);
    memory_free(context, slabs.starts.items);
    return status;
}

ndlife_status join_across_edges(const struct cell_sets *sets, struct box_list *list) {
    static const int32_t zeros[OBJECT_MAX_DIMS];
    const struct space *space = sets->space;
    const int64_t *sides = space->rule->grid.sides, *cell = sets->cells;
    int64_t distance = 2 * (int64_t)space->range;
    for (uint32_t i = 0; i < sets->count; i++, cell += space->dims) {
        bool is_at_edge = false;
        for (unsigned axis = 0; axis < space->dims; axis++)
            is_at_edge |= sides[axis] && MAX(cell[axis], -cell[axis]) >= sides[axis] / 2 - distance;
        if (is_at_edge) TRY(add_box(list, space, i, true, cell, zeros, zeros, distance));
    }
    return join_near_boxes(list, space, sets->parents);
}
