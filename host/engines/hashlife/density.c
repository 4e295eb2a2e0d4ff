/* Density grids, a level at a time. Along an axis on which a cube lies within one bin, its exact place does not matter,
 * so it moves to that bin's start. Equal cubes then meet and go down once, with a weight. A cube that meets at most two
 * bins on each axis goes no further: its counts in those are remembered, and serve every other that is cut alike. */
#include "base/memory.h"
#include "common/bins.h"
#include "engines/hashlife/operations.h"

struct binning {
    struct hashlife *tree;
    const struct density_grid *grid;
    uint64_t *counts;
    struct table next;  /* from a cube to its weight */
    struct table parts; /* from a cut node to the cells in each of its parts */
    size_t most_parts;  /* records, past which that table starts afresh */
    struct watch watch;
};

/* Keys are compared whole, so these have no padding. */
struct cube_key {
    coordinate corner[TREE_MOST_DIMS];
    u64 id, level;
};

/* A node is cut in two before this offset on each axis; 0 for no cut. Bit k of a part's index is set above the cut on
 * axis k. */
struct cut_key {
    u64 offsets[TREE_MOST_DIMS];
    u64 id, box_cuts;
};

/* Below this a cube is quicker to walk than to remember. */
enum { FEW_CELLS = 256 };

static u64 saturating_product(u64 a, u64 b) {
    u64 product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static void add_cells(u64 *count, u64 cells, u64 weight) {
    *count = saturating_sum(*count, saturating_product(cells, weight));
}

/* Adds a leaf's cells in the box to some bins. `origin` is the leaf's corner, counted from theirs. */
ALWAYS_INLINE void bin_leaf_in(unsigned dims, const struct binning *binning, const struct cube *cube, const u64 *origin,
                               const u64 *sides, const u64 *strides, u64 weight, u64 *counts) {
    const struct hashlife *tree = binning->tree;
    u64 mask[MOST_PLANE_WORDS];
    cube_mask(tree, cube, &binning->grid->box, mask);
    for (u32 index = 0; index < tree->planes.stride; index++) {
        for (u64 rest = occupied_cells(tree->planes, leaf_at(tree, cube->id) + index) & mask[index]; rest;) {
            struct bin bin = {0, rest};
            for (unsigned axis = 0; axis < dims; axis++)
                bin = narrow_bin(bin, leaf_field(dims, axis), 64 * index + LOWEST_BIT(rest), origin[axis], sides[axis],
                                 strides[axis]);
            add_cells(counts + bin.number, POPCOUNT(bin.bits), weight);
            rest ^= bin.bits;
        }
    }
}

static void bin_leaf(const struct binning *binning, const struct cube *cube, u64 weight) {
    const struct density_grid *grid = binning->grid;
    u64 origin[TREE_MOST_DIMS] = {0};
    for (unsigned axis = 0; axis < binning->tree->dims; axis++)
        origin[axis] = (u64)(cube->corner[axis] - grid->box.min[axis]);
    BY_DIMS(bin_leaf_in, binning->tree->dims, binning, cube, origin, grid->sides, grid->strides, weight,
            binning->counts);
}

/* The parts are bins as large as the leaf, which meet at the cuts. */
static void count_leaf_parts(const struct binning *binning, const struct cube *cube, const u64 *cuts, u64 *parts) {
    static const u64 strides[TREE_MOST_DIMS] = {1, 2, 4, 8};
    u64 side = UINT64_C(1) << cube->level, origin[TREE_MOST_DIMS], sides[TREE_MOST_DIMS];
    for (unsigned axis = 0; axis < TREE_MOST_DIMS; axis++) {
        sides[axis] = cuts[axis] ? side : 0;
        origin[axis] = side - cuts[axis];
    }
    BY_DIMS(bin_leaf_in, binning->tree->dims, binning, cube, origin, sides, strides, 1, parts);
}

/* Counts the cells in the box for each part of a cube, saturating. */
/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status count_parts(struct binning *binning, const struct cube *cube, struct cut_key key, u64 *parts) {
    struct hashlife *tree = binning->tree;
    size_t bytes = sizeof *parts << tree->dims;
    memset(parts, 0, bytes);
    int box_cuts = cube_cuts(tree, cube, &binning->grid->box);
    if (box_cuts == OUTSIDE_THE_BOX) return NDLIFE_OK;
    u32 population = node_population(tree, cube->id);
    if (!box_cuts && key_is_zero(key.offsets, TREE_MOST_DIMS) && population < UINT32_MAX) {
        *parts = population;
        return NDLIFE_OK;
    }
    if (cube->level <= tree->leaf_level) {
        count_leaf_parts(binning, cube, key.offsets, parts);
        return NDLIFE_OK;
    }
    key.id = cube->id;
    key.box_cuts = (u64)box_cuts;
    u32 index = table_find(&binning->parts, &key);
    if (index) {
        memcpy(parts, table_data(&binning->parts, index), bytes);
        return NDLIFE_OK;
    }
    TRY(watch_tick(&binning->watch, (size_t)32 << tree->dims));
    u64 half = UINT64_C(1) << (cube->level - 1);
    for (unsigned child = 0; child < 1U << tree->dims; child++) {
        struct cube inner = cube_child(tree, cube, child);
        if (!inner.id) continue;
        struct cut_key inner_key = {0};
        unsigned above = 0; /* the axes on which all of the child is above the cut */
        for (unsigned axis = 0; axis < tree->dims; axis++) {
            u64 start = child >> axis & 1 ? half : 0, cut = key.offsets[axis];
            if (cut && cut <= start) above |= 1U << axis;
            if (cut > start && cut - start < half) inner_key.offsets[axis] = cut - start;
        }
        u64 inner_parts[MOST_CHILDREN];
        TRY(count_parts(binning, &inner, inner_key, inner_parts));
        for (unsigned part = 0; part < 1U << tree->dims; part++)
            parts[part | above] = saturating_sum(parts[part | above], inner_parts[part]);
    }
    TRY(table_put(tree->context, &binning->parts, &key, &index));
    memcpy(table_data(&binning->parts, index), parts, bytes);
    return NDLIFE_OK;
}

/* Says whether a cube that meets the box meets at most two bins on each axis. If so, gives the lowest and the cuts. */
static bool find_cuts(const struct binning *binning, const struct cube *cube, size_t *bin, u64 *cuts) {
    const struct density_grid *grid = binning->grid;
    if (cube->level >= 64) return false;
    for (unsigned axis = 0; axis < binning->tree->dims; axis++) {
        coordinate min = grid->box.min[axis], side = grid->sides[axis];
        if (!side) continue;
        u64 index = (u64)(MAX(cube->corner[axis], min) - min) / grid->sides[axis];
        coordinate cut = min + index * side + side, last = MIN(cube_last(cube, axis), grid->box.max[axis]);
        if (cut + side <= last) return false;
        if (cut <= last) cuts[axis] = (u64)(cut - cube->corner[axis]);
        *bin += index * grid->strides[axis];
    }
    return true;
}

static ndlife_status bin_parts(struct binning *binning, const struct cube *cube, struct cut_key key, size_t first_bin,
                               u64 weight) {
    if (binning->parts.count > binning->most_parts) {
        struct record_shape shape = binning->parts.shape;
        table_free(binning->tree->context, &binning->parts);
        binning->parts = (struct table){.shape = shape};
    }
    u64 parts[MOST_CHILDREN];
    TRY(count_parts(binning, cube, key, parts));
    for (unsigned part = 0; part < 1U << binning->tree->dims; part++) {
        if (!parts[part]) continue;
        size_t bin = first_bin;
        for (unsigned axis = 0; axis < binning->tree->dims; axis++)
            bin += (part >> axis & 1) * binning->grid->strides[axis];
        add_cells(binning->counts + bin, parts[part], weight);
    }
    return NDLIFE_OK;
}

static void move_to_bins(const struct binning *binning, struct cube *cube) {
    const struct density_grid *grid = binning->grid;
    for (unsigned axis = 0; axis < binning->tree->dims; axis++) {
        int64_t min = grid->box.min[axis];
        u64 side = grid->sides[axis], offset = (u64)(cube->corner[axis] - min), within = side ? offset % side : offset;
        if (cube->corner[axis] >= min && cube_last(cube, axis) <= grid->box.max[axis] &&
            (!side || within + ((coordinate)1 << cube->level) <= side))
            cube->corner[axis] -= within;
    }
}

static ndlife_status bin_children(struct binning *binning, const struct cube *cube, u64 weight);

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status bin_cube(struct binning *binning, struct cube cube, u64 weight) {
    struct hashlife *tree = binning->tree;
    if (cube_cuts(tree, &cube, &binning->grid->box) == OUTSIDE_THE_BOX) return NDLIFE_OK;
    TRY(watch_tick(&binning->watch, 32));
    if (cube.level <= tree->leaf_level) {
        bin_leaf(binning, &cube, weight);
        return NDLIFE_OK;
    }
    struct cut_key cuts = {0};
    size_t first_bin = 0;
    if (find_cuts(binning, &cube, &first_bin, cuts.offsets)) return bin_parts(binning, &cube, cuts, first_bin, weight);
    if (node_population(tree, cube.id) < FEW_CELLS || cube.level == tree->leaf_level + 1)
        return bin_children(binning, &cube, weight);
    move_to_bins(binning, &cube);
    struct cube_key key = {.id = cube.id, .level = cube.level};
    memcpy(key.corner, cube.corner, sizeof key.corner);
    u32 index;
    TRY(table_put(tree->context, &binning->next, &key, &index));
    add_cells(table_data(&binning->next, index), 1, weight);
    return NDLIFE_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static ndlife_status bin_children(struct binning *binning, const struct cube *cube, u64 weight) {
    for (unsigned child = 0; child < 1U << binning->tree->dims; child++)
        TRY(bin_cube(binning, cube_child(binning->tree, cube, child), weight));
    return NDLIFE_OK;
}

/* Takes the waiting cubes down to the leaves. They go in batches, which bounds the memory. */
/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status bin_waiting(struct binning *binning) {
    enum { BATCH = 1 << 12 };
    struct table waiting = binning->next;
    binning->next = (struct table){.shape = waiting.shape};
    ndlife_status status = NDLIFE_OK;
    for (u32 index = 1; index < waiting.count && !status; index++) {
        struct cube_key key;
        memcpy(&key, table_key(&waiting, index), sizeof key);
        struct cube cube = {.id = (node_id)key.id, .level = (unsigned)key.level};
        memcpy(cube.corner, key.corner, sizeof key.corner);
        status = bin_children(binning, &cube, *table_data(&waiting, index));
        if (!status && binning->next.count > BATCH - MOST_CHILDREN) status = bin_waiting(binning);
    }
    table_free(binning->tree->context, &waiting);
    return status || !binning->next.count ? status : bin_waiting(binning);
}

ndlife_status hashlife_density(struct engine *engine, const struct density_grid *grid, uint64_t *counts) {
    struct record_shape parts = {(size_t)1 << engine->rule->dims, sizeof(struct cut_key) / sizeof(u64)};
    size_t affordable = memory_available(engine->context) / 8 / ((parts.data + parts.key) * sizeof(u64));
    struct binning binning = {.tree = tree_of(engine),
                              .grid = grid,
                              .counts = counts,
                              .next = {.shape = {1, sizeof(struct cube_key) / sizeof(u64)}},
                              .parts = {.shape = parts},
                              .most_parts = MIN(affordable, 1 << 17),
                              .watch = {.context = engine->context}};
    ndlife_status status = bin_cube(&binning, hashlife_root(binning.tree), 1);
    if (!status) status = bin_waiting(&binning);
    table_free(engine->context, &binning.next);
    table_free(engine->context, &binning.parts);
    return status;
}
