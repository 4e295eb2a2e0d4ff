#include "analysis/objects/proximity.h"

#include <string.h>

void proximity_free(struct proximity *proximity, ndlife_context *context) {
    memory_free(context, proximity->boxes.items);
    memory_free(context, proximity->stack.items);
    for (unsigned axis = 0; axis < OBJECT_MAX_DIMS; axis++) {
        memory_free(context, proximity->levels[axis].items);
        memory_free(context, proximity->coordinates[axis].items);
    }
}

/* ---- Boxes. Each is stretched upwards by the distance, so that near ones overlap. ---- */

enum { FEW_BOXES = 32 };

static int64_t add_saturating(int64_t a, int64_t b) {
    int64_t sum;
    return !__builtin_add_overflow(a, b, &sum) ? sum : b < 0 ? INT64_MIN : INT64_MAX;
}

static size_t box_length(const struct space *space) {
    return 1 + 2 * (size_t)space->dims;
}

ndlife_status add_box(struct proximity *proximity, const struct space *space, uint32_t id, bool is_active,
                      const int64_t *corner, const int32_t *low, const int32_t *high, int64_t distance) {
    size_t length = box_length(space), first = proximity->boxes.count;
    TRY(RESIZE(space->context, proximity->boxes, first + length));
    int64_t *box = proximity->boxes.items + first;
    box[0] = (int64_t)id * 2 + is_active;
    for (unsigned axis = 0; axis < space->dims; axis++) {
        box[1 + 2 * axis] = add_saturating(corner[axis], low[axis]);
        box[2 + 2 * axis] = add_saturating(corner[axis], high[axis] + distance);
    }
    // On a torus it starts within the first lap, and has a copy one lap back if it ends in the next.
    for (unsigned axis = 0; axis < space->dims && space->rule->grid.topology == TORUS; axis++) {
        int64_t side = space->rule->grid.sides[axis];
        for (size_t at = first, end = proximity->boxes.count; side && at < end; at += length) {
            int64_t *range = proximity->boxes.items + at + 1 + 2 * axis, span = range[1] - range[0];
            range[0] = (range[0] % side + side) % side;
            range[1] = range[0] + span;
            if (range[1] < side) continue;
            size_t copy = proximity->boxes.count;
            TRY(RESIZE(space->context, proximity->boxes, copy + length));
            box = memcpy(proximity->boxes.items + copy, proximity->boxes.items + at, length * sizeof *box);
            box[1 + 2 * axis] -= side;
            box[2 + 2 * axis] -= side;
        }
    }
    return NDLIFE_OK;
}

struct pairing {
    struct proximity *proximity;
    const struct space *space;
    uint32_t *parents;
};

static const int64_t *box_at(const struct pairing *pairing, size_t place) {
    return pairing->proximity->boxes.items + pairing->proximity->stack.items[place] * box_length(pairing->space);
}

static ndlife_status try_all_pairs(const struct pairing *pairing, size_t first, size_t end) {
    unsigned dims = pairing->space->dims;
    for (size_t i = first; i < end; i++) {
        const int64_t *a = box_at(pairing, i);
        if (!(a[0] & 1)) continue;
        TRY(watch_tick(pairing->space->watch, end - first));
        for (size_t j = first; j < end; j++) {
            const int64_t *b = box_at(pairing, j);
            bool overlaps = j > i || !(b[0] & 1);
            for (unsigned at = 1; at < 2 * dims; at += 2) overlaps &= (a[at] <= b[at + 1]) & (b[at] <= a[at + 1]);
            if (overlaps) sets_join(pairing->parents, (uint32_t)(a[0] / 2), (uint32_t)(b[0] / 2));
        }
    }
    return NDLIFE_OK;
}

/* Halves the span of the boxes' low ends where that is longest. False if no box is active, or all start together. */
static bool choose_plane(const struct pairing *pairing, size_t first, size_t end, unsigned *axis, int64_t *plane) {
    unsigned dims = pairing->space->dims;
    int64_t low[OBJECT_MAX_DIMS], high[OBJECT_MAX_DIMS], tags = 0;
    for (unsigned i = 0; i < dims; i++) low[i] = high[i] = box_at(pairing, first)[1 + 2 * i];
    for (size_t place = first; place < end; place++) {
        const int64_t *box = box_at(pairing, place);
        tags |= box[0];
        for (unsigned i = 0; i < dims; i++) {
            low[i] = MIN(low[i], box[1 + 2 * i]);
            high[i] = MAX(high[i], box[1 + 2 * i]);
        }
    }
    uint64_t longest = 0;
    for (unsigned i = 0; i < dims; i++) {
        uint64_t span = (uint64_t)high[i] - (uint64_t)low[i];
        if (span <= longest) continue;
        longest = span;
        *axis = i;
        *plane = low[i] + (int64_t)(span / 2);
    }
    return longest && tags & 1;
}

/* Pairs the boxes from `first` to the top of the stack, by cutting space in two. A box on the cut goes both ways. */
static ndlife_status find_pairs(const struct pairing *pairing, size_t first) {
    index_list *stack = &pairing->proximity->stack;
    size_t end = stack->count, count = end - first, crossing = 0;
    unsigned axis = 0;
    int64_t plane = 0;
    if (count <= FEW_BOXES || !choose_plane(pairing, first, end, &axis, &plane))
        return try_all_pairs(pairing, first, end);
    TRY(watch_tick(pairing->space->watch, count));
    TRY(RESERVE(pairing->space->context, *stack, end + count));
    size_t lower = first, upper = end;
    for (size_t place = first; place < end; place++) {
        const int64_t *range = box_at(pairing, place) + 1 + 2 * axis;
        stack->items[lower] = stack->items[upper] = stack->items[place];
        lower += range[0] <= plane;
        upper += range[1] > plane;
        crossing += (range[0] <= plane) & (range[1] > plane);
    }
    // Where most boxes cross the cut, more cuts would only multiply them.
    bool is_crowded = 2 * crossing > count;
    stack->count = upper;
    TRY(is_crowded || upper - end == count ? try_all_pairs(pairing, end, upper) : find_pairs(pairing, end));
    stack->count = lower;
    return is_crowded ? try_all_pairs(pairing, first, lower) : find_pairs(pairing, first);
}

ndlife_status join_near_boxes(struct proximity *proximity, const struct space *space, uint32_t *parents) {
    size_t count = proximity->boxes.count / box_length(space);
    proximity->boxes.count = 0;
    TRY(sets_reset(space->context, &proximity->stack, count));
    return find_pairs(&(struct pairing){proximity, space, parents}, 0);
}

/* ---- Cells. In output order they form a tree: layers of the last axis, and so on down to rows and then runs. ---- */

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

/* Node i of an axis has a coordinate, and its children are nodes levels[i] to levels[i + 1] - 1 of the axis before. The
 * nodes of x are runs of near cells. For those, `levels` has the first cell, and `coordinates` the first and last x. */
struct tree {
    const uint32_t *children[OBJECT_MAX_DIMS];
    const int64_t *coordinates[OBJECT_MAX_DIMS];
    uint64_t distance;
    uint32_t *parents;
};

static bool is_far_below(const struct tree *tree, int64_t a, int64_t b) {
    return (a < b) & ((uint64_t)b - (uint64_t)a > tree->distance);
}

static void join_runs(const struct tree *tree, uint32_t a, uint32_t a_end, uint32_t b, uint32_t b_end) {
    const int64_t *x = tree->coordinates[0];
    while (a < a_end && b < b_end) {
        int64_t a_last = x[2 * (size_t)a + 1], b_last = x[2 * (size_t)b + 1];
        if (!(is_far_below(tree, a_last, x[2 * (size_t)b]) | is_far_below(tree, b_last, x[2 * (size_t)a])))
            sets_join(tree->parents, tree->children[0][a], tree->children[0][b]);
        a += a_last <= b_last;
        b += a_last > b_last;
    }
}

/* Joins what is near under two ranges of nodes, which may be the same. */
static void join_nodes(const struct tree *tree, unsigned axis, uint32_t a, uint32_t a_end, uint32_t b, uint32_t b_end) {
    const int64_t *at = tree->coordinates[axis];
    const uint32_t *children = tree->children[axis];
    for (bool is_same = a == b; a < a_end; a++) {
        if (is_same) b = a + (axis == 1);
        while (b < b_end && is_far_below(tree, at[b], at[a])) b++;
        for (uint32_t other = b; other < b_end && !is_far_below(tree, at[a], at[other]); other++) {
            if (axis == 1)
                join_runs(tree, children[a], children[a + 1], children[other], children[other + 1]);
            else
                join_nodes(tree, axis - 1, children[a], children[a + 1], children[other], children[other + 1]);
        }
    }
}

static ndlife_status build_tree(struct proximity *proximity, const struct space *space, const int64_t *cells,
                                size_t count, struct tree *tree) {
    ndlife_context *context = space->context;
    unsigned dims = space->dims;
    index_list *levels = proximity->levels;
    for (unsigned axis = 0; axis < dims; axis++) levels[axis].count = proximity->coordinates[axis].count = 0;
    TRY(RESERVE(context, levels[0], count));
    TRY(RESERVE(context, proximity->coordinates[0], 2 * count));
    int64_t *x = proximity->coordinates[0].items;
    size_t runs = 0;
    for (uint32_t i = 0; i < count; i++) {
        const int64_t *cell = cells + (size_t)i * dims, *previous = i ? cell - dims : NULL;
        unsigned changed = dims - 1;
        while (previous && changed && cell[changed] == previous[changed]) changed--;
        for (unsigned axis = changed; axis; axis--) {
            TRY(APPEND(context, levels[axis], (uint32_t)(axis == 1 ? runs : levels[axis - 1].count)));
            TRY(APPEND(context, proximity->coordinates[axis], cell[axis]));
        }
        if (changed || !previous || is_far_below(tree, *previous, *cell)) {
            levels[0].items[runs] = i;
            x[2 * runs++] = *cell;
        }
        x[2 * runs - 1] = *cell;
        tree->parents[i] = levels[0].items[runs - 1];
    }
    levels[0].count = runs;
    for (unsigned axis = dims - 1; axis; axis--) TRY(APPEND(context, levels[axis], (uint32_t)levels[axis - 1].count));
    for (unsigned axis = 0; axis < dims; axis++) {
        tree->children[axis] = levels[axis].items;
        tree->coordinates[axis] = proximity->coordinates[axis].items;
    }
    return NDLIFE_OK;
}

static ndlife_status join_across_edges(struct proximity *proximity, const struct space *space, const int64_t *cells,
                                       size_t count, int64_t distance, uint32_t *parents) {
    static const int32_t zeros[OBJECT_MAX_DIMS];
    const int64_t *sides = space->rule->grid.sides;
    for (uint32_t i = 0; i < count; i++, cells += space->dims) {
        bool is_at_edge = false;
        for (unsigned axis = 0; axis < space->dims; axis++)
            is_at_edge |= sides[axis] && MAX(cells[axis], -cells[axis]) >= sides[axis] / 2 - distance;
        if (is_at_edge) TRY(add_box(proximity, space, i, true, cells, zeros, zeros, distance));
    }
    return join_near_boxes(proximity, space, parents);
}

ndlife_status join_near_cells(struct proximity *proximity, const struct space *space, const int64_t *cells,
                              size_t count, int64_t distance, uint32_t *parents) {
    struct tree tree = {.distance = (uint64_t)distance, .parents = parents};
    TRY(build_tree(proximity, space, cells, count, &tree));
    unsigned top = space->dims - 1;
    uint32_t layers = top ? (uint32_t)proximity->coordinates[top].count : 0;
    for (uint32_t layer = 0; layer < layers; layer++) {
        TRY(watch_tick(space->watch, count / layers));
        join_nodes(&tree, top, layer, layer + 1, layer, layers);
    }
    if (space->rule->grid.topology != TORUS) return NDLIFE_OK;
    return join_across_edges(proximity, space, cells, count, distance, parents);
}
