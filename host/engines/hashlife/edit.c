/* Adding and clearing cells. Both build a new root, so a failure changes nothing. */
#include "base/memory.h"
#include "engines/hashlife/operations.h"

/* An added leaf's key is its number along each axis, counted from this far below the centre. So no key is zero. */
#define KEY_ORIGIN ((coordinate)1 << 64)

static coordinate key_position(const struct hashlife *tree, unsigned axis, coordinate at) {
    return at - tree_centre(tree->dims, axis) + KEY_ORIGIN;
}

static u64 key_number(const struct hashlife *tree, unsigned axis, coordinate at) {
    return (u64)(key_position(tree, axis, at) >> tree->leaf_level);
}

static ndlife_status add_strip(struct hashlife *tree, const int64_t *strip, unsigned state) {
    unsigned dims = tree->dims, side = 1U << tree->leaf_level, row = 0;
    u64 key[TREE_MOST_DIMS] = {0};
    for (unsigned axis = 0; axis < dims; axis++) {
        key[axis] = key_number(tree, axis, strip[axis]);
        row |= ((unsigned)key_position(tree, axis, strip[axis]) & (side - 1)) << axis * tree->leaf_level;
    }
    unsigned __int128 cells = (unsigned __int128)strip_mask(strip, dims) << (row & (side - 1));
    for (row &= ~(side - 1); cells; cells >>= side, key[0]++) {
        u64 part = (u64)cells & ((UINT64_C(1) << side) - 1);
        u32 index;
        if (!part) continue;
        TRY(table_put(tree->context, &tree->added, key, &index));
        leaf_add(tree->planes, table_data(&tree->added, index) + row / 64, part << row % 64, state);
    }
    return NDLIFE_OK;
}

ndlife_status hashlife_add(struct engine *engine, const struct strips *strips) {
    struct hashlife *tree = tree_of(engine);
    FOR_EACH_STRIP (strip, strips) {
        if (!add_strip(tree, strip, strips->decay + 1)) continue;
        hashlife_shrink(tree);
        TRY(add_strip(tree, strip, strips->decay + 1));
    }
    return NDLIFE_OK;
}

struct edit {
    struct hashlife *tree;
    struct watch watch;
    const struct box *box; /* to clear */
    struct table cleared;  /* from a branch and the sides that cut it, to what is left */
};

/* Moves the added leaves that come before a number on an axis to the front, and counts them. */
static size_t partition(const struct hashlife *tree, u32 *indices, size_t count, unsigned axis, u64 number) {
    size_t lower = 0;
    for (size_t i = 0; i < count; i++) {
        u32 index = indices[i];
        indices[i] = indices[lower];
        indices[lower] = index;
        lower += table_key(&tree->added, index)[axis] < number;
    }
    return lower;
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status merge(struct edit *edit, const struct cube *cube, u32 *indices, size_t count, node_id *merged) {
    struct hashlife *tree = edit->tree;
    *merged = cube->id;
    if (!count) return NDLIFE_OK;
    TRY(watch_tick(&edit->watch, count));
    if (cube->level == tree->leaf_level) {
        u64 words[MOST_LEAF_WORDS];
        memcpy(words, leaf_at(tree, cube->id), leaf_bytes(tree));
        for (u32 i = 0; i < tree->planes.stride; i++)
            merge_cells(tree->planes, words + i, table_data(&tree->added, *indices) + i, tree->planes.stride);
        return hashlife_leaf(tree, words, merged);
    }
    unsigned children = 1U << tree->dims;
    size_t starts[MOST_CHILDREN + 1] = {0};
    starts[children] = count;
    for (unsigned axis = tree->dims; axis--;) {
        u64 middle = key_number(tree, axis, cube->corner[axis] + ((coordinate)1 << (cube->level - 1)));
        for (size_t *run = starts, half = 1U << axis; run < starts + children; run += 2 * half)
            run[half] = *run + partition(tree, indices + *run, run[2 * half] - *run, axis, middle);
    }
    node_id parts[MOST_CHILDREN];
    for (unsigned child = 0; child < children; child++) {
        struct cube part = cube_child(tree, cube, child);
        TRY(merge(edit, &part, indices + starts[child], starts[child + 1] - starts[child], &parts[child]));
    }
    return hashlife_branch(tree, parts, merged);
}

/* The least level of a root that holds every added leaf. */
static unsigned added_level(const struct hashlife *tree) {
    u64 centre = (u64)(KEY_ORIGIN >> tree->leaf_level), farthest = 0;
    for (u32 index = 1; index < tree->added.count; index++) {
        for (unsigned axis = 0; axis < tree->dims; axis++) {
            u64 number = table_key(&tree->added, index)[axis];
            farthest |= number < centre ? centre - 1 - number : number - centre;
        }
    }
    return tree->leaf_level + 1 + (farthest ? 64 - (unsigned)__builtin_clzll(farthest) : 0);
}

static ndlife_status merge_added(struct edit *edit) {
    struct hashlife *tree = edit->tree;
    struct cube root = hashlife_root(tree);
    TRY(hashlife_widen(tree, &root, added_level(tree)));
    u32 count = tree->added.count - 1, *indices = memory_new(tree->context, count, sizeof *indices);
    if (!indices) return NDLIFE_OUT_OF_MEMORY;
    for (u32 i = 0; i < count; i++) indices[i] = i + 1;
    node_id merged;
    ndlife_status status = merge(edit, &root, indices, count, &merged);
    memory_free(tree->context, indices);
    return status ? status : hashlife_set_root(tree, merged, root.level);
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status clear_cube(struct edit *edit, const struct cube *cube, node_id *left) {
    struct hashlife *tree = edit->tree;
    int cuts = cube_cuts(tree, cube, edit->box);
    *left = cuts ? cube->id : 0;
    if (cuts <= 0) return NDLIFE_OK;
    TRY(watch_tick(&edit->watch, MOST_CHILDREN));
    if (cube->level == tree->leaf_level) {
        u64 words[MOST_LEAF_WORDS], mask[MOST_PLANE_WORDS];
        cube_mask(tree, cube, edit->box, mask);
        for (size_t i = 0; i < leaf_bytes(tree) / sizeof *words; i++)
            words[i] = leaf_at(tree, cube->id)[i] & ~mask[i % tree->planes.stride];
        return hashlife_leaf(tree, words, left);
    }
    const u64 key[] = {cube->id, (u64)cuts};
    u32 index = table_find(&edit->cleared, key);
    if (!index) {
        node_id parts[MOST_CHILDREN];
        for (unsigned child = 0; child < 1U << tree->dims; child++) {
            struct cube part = cube_child(tree, cube, child);
            TRY(clear_cube(edit, &part, &parts[child]));
        }
        TRY(hashlife_branch(tree, parts, left));
        TRY(table_put(tree->context, &edit->cleared, key, &index));
        *table_data(&edit->cleared, index) = *left;
    }
    *left = (node_id)*table_data(&edit->cleared, index);
    return NDLIFE_OK;
}

static ndlife_status clear_root(struct edit *edit) {
    struct cube root = hashlife_root(edit->tree);
    node_id left;
    ndlife_status status = clear_cube(edit, &root, &left);
    table_free(edit->tree->context, &edit->cleared);
    return status ? status : hashlife_set_root(edit->tree, left, root.level);
}

/* An edit that runs out of memory has a second try without the garbage. */
static ndlife_status run_edit(struct hashlife *tree, const struct box *box, ndlife_status (*run)(struct edit *edit)) {
    struct edit edit = {tree, {.context = tree->context}, box, {.shape = {1, 2}}};
    ndlife_status status = run(&edit);
    if (status != NDLIFE_OUT_OF_MEMORY) return status;
    hashlife_shrink(tree);
    return run(&edit);
}

ndlife_status hashlife_prepare(struct engine *engine, uint64_t horizon) {
    (void)horizon;
    struct hashlife *tree = tree_of(engine);
    if (tree->added.count > 1) TRY(run_edit(tree, NULL, merge_added));
    table_free(tree->context, &tree->added);
    return NDLIFE_OK;
}

ndlife_status hashlife_clear(struct engine *engine, const struct box *box) {
    TRY(hashlife_prepare(engine, 0));
    return run_edit(tree_of(engine), box, clear_root);
}
