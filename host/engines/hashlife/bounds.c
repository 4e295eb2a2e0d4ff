/* Bounds, a face at a time. The search goes first to the children nearest the face, and skips any cube that cannot
 * pass the best cell so far. It meets equal nodes at the same depth from the face only once. */
#include "engines/hashlife/operations.h"

/* The least coordinate of no cells. Its negative is the greatest. */
#define NO_EXTREME ((coordinate)1 << TREE_MOST_LEVEL)

struct search {
    const struct hashlife *tree;
    const struct box *box; /* null for everything, even beyond int64 */
    unsigned axis;
    bool is_upward;
    coordinate best; /* negated, in a search downward */
    struct table seen;
    struct watch watch;
};

static void search_leaf(struct search *search, const struct cube *cube) {
    const struct hashlife *tree = search->tree;
    u64 mask[MOST_PLANE_WORDS];
    if (search->box) cube_mask(tree, cube, search->box, mask);
    for (u32 index = 0; index < tree->planes.stride; index++) {
        u64 cells = occupied_cells(tree->planes, leaf_at(tree, cube->id) + index) & (search->box ? mask[index] : ~0UL);
        if (!cells) continue;
        coordinate at = cube->corner[search->axis] +
                        extreme_offset(leaf_field(tree->dims, search->axis), index, cells, search->is_upward);
        search->best = MAX(search->best, search->is_upward ? at : -at);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status search_cube(struct search *search, const struct cube *cube) {
    const struct hashlife *tree = search->tree;
    coordinate limit = search->is_upward ? cube_last(cube, search->axis) : -cube->corner[search->axis];
    if (!cube->id || limit <= search->best) return NDLIFE_OK;
    int cuts = search->box ? cube_cuts(tree, cube, search->box) : 0;
    if (cuts == OUTSIDE_THE_BOX) return NDLIFE_OK;
    if (cube->level == tree->leaf_level) {
        search_leaf(search, cube);
        return NDLIFE_OK;
    }
    u32 index, count = search->seen.count;
    TRY(table_put(tree->context, &search->seen, (u64[]){cube->id, (u64)cuts}, &index));
    coordinate seen_at;
    memcpy(&seen_at, table_data(&search->seen, index), sizeof seen_at);
    if (index < count && seen_at >= limit) return NDLIFE_OK;
    memcpy(table_data(&search->seen, index), &limit, sizeof limit);
    TRY(watch_tick(&search->watch, (size_t)4 << tree->dims));
    for (unsigned is_far = 0; is_far < 2; is_far++) {
        for (unsigned child = 0; child < 1U << tree->dims; child++) {
            if (((child >> search->axis & 1) != search->is_upward) != is_far) continue;
            struct cube part = cube_child(tree, cube, child);
            TRY(search_cube(search, &part));
        }
    }
    return NDLIFE_OK;
}

static ndlife_status find_extreme(const struct hashlife *tree, const struct cube *root, const struct box *box,
                                  unsigned axis, bool is_upward, coordinate *extreme) {
    struct search search = {tree, box, axis, is_upward, -NO_EXTREME, {.shape = {2, 2}}, {.context = tree->context}};
    ndlife_status status = search_cube(&search, root);
    table_free(tree->context, &search.seen);
    *extreme = is_upward ? search.best : -search.best;
    return status;
}

ndlife_status hashlife_bounds(struct engine *engine, const struct box *box, struct box *bounds) {
    const struct hashlife *tree = tree_of(engine);
    struct cube root = hashlife_root(tree);
    *bounds = empty_box;
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        coordinate min, max;
        TRY(find_extreme(tree, &root, box, axis, false, &min));
        if (min == NO_EXTREME) break;
        TRY(find_extreme(tree, &root, box, axis, true, &max));
        bounds->min[axis] = (int64_t)min;
        bounds->max[axis] = (int64_t)max;
    }
    return NDLIFE_OK;
}

ndlife_status hashlife_check_range(const struct hashlife *tree, const struct cube *root) {
    for (unsigned axis = 0; root->level >= 64 && axis < tree->dims; axis++) {
        coordinate min, max;
        TRY(find_extreme(tree, root, NULL, axis, false, &min));
        TRY(find_extreme(tree, root, NULL, axis, true, &max));
        if (min < INT64_MIN || max > INT64_MAX) return FAIL(tree->context, NDLIFE_OUT_OF_RANGE, ENGINE_PAST_THE_EDGE);
    }
    return NDLIFE_OK;
}
