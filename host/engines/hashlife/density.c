/* Density grids, a level at a time. Along an axis on which a cube lies within one bin, its exact place does not matter,
 * so it moves to that bin's start. Equal cubes then meet and go down once, with a weight. */
#include "engines/hashlife/operations.h"

struct binning {
    struct hashlife *tree;
    const struct density_grid *grid;
    uint64_t *counts;
    struct table next; /* from a cube to its weight */
    struct watch watch;
};

/* Keys are compared whole, so this has no padding. */
struct cube_key {
    coordinate corner[TREE_MOST_DIMS];
    u64 id, level;
};

static u64 saturating_product(u64 a, u64 b) {
    u64 product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static void add_to_bin(struct binning *binning, size_t bin, u64 cells) {
    binning->counts[bin] = saturating_sum(binning->counts[bin], cells);
}

static void bin_leaf(struct binning *binning, const struct cube *cube, u64 weight) {
    const struct hashlife *tree = binning->tree;
    const struct density_grid *grid = binning->grid;
    u64 mask[MOST_PLANE_WORDS];
    cube_mask(tree, cube, &grid->box, mask);
    for (u32 index = 0; index < tree->planes.stride; index++) {
        for (u64 cells = occupied_cells(tree->planes, leaf_at(tree, cube->id) + index) & mask[index]; cells;
             cells &= cells - 1) {
            int64_t cell[TREE_MOST_DIMS];
            for (unsigned axis = 0; axis < tree->dims; axis++)
                cell[axis] = (int64_t)(cube->corner[axis] +
                                       offset_in(leaf_field(tree->dims, axis), 64 * index + LOWEST_BIT(cells)));
            add_to_bin(binning, density_bin(grid, tree->dims, cell), weight);
        }
    }
}

/* Says whether the cube is within one bin on every axis. */
static bool move_to_bins(const struct binning *binning, struct cube *cube) {
    const struct density_grid *grid = binning->grid;
    bool is_in_one = true;
    for (unsigned axis = 0; axis < binning->tree->dims; axis++) {
        int64_t min = grid->box.min[axis];
        u64 side = grid->sides[axis], offset = (u64)(cube->corner[axis] - min), within = side ? offset % side : offset;
        if (cube->corner[axis] < min || cube_last(cube, axis) > grid->box.max[axis] ||
            (side && within + ((coordinate)1 << cube->level) > side))
            is_in_one = false;
        else
            cube->corner[axis] -= within;
    }
    return is_in_one;
}

/* Below this a cube is quicker to walk than to remember. */
enum { FEW_CELLS = 256 };

static ndlife_status bin_children(struct binning *binning, const struct cube *cube, u64 weight);

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status bin_cube(struct binning *binning, struct cube cube, u64 weight) {
    struct hashlife *tree = binning->tree;
    if (cube_cuts(tree, &cube, &binning->grid->box) == OUTSIDE_THE_BOX) return NDLIFE_OK;
    TRY(watch_tick(&binning->watch, 32));
    u32 population = node_population(tree, cube.id), index;
    if (move_to_bins(binning, &cube) && population < UINT32_MAX) {
        int64_t cell[TREE_MOST_DIMS];
        for (unsigned axis = 0; axis < tree->dims; axis++) cell[axis] = (int64_t)cube.corner[axis];
        add_to_bin(binning, density_bin(binning->grid, tree->dims, cell), saturating_product(weight, population));
    } else if (cube.level == tree->leaf_level) {
        bin_leaf(binning, &cube, weight);
    } else if (population < FEW_CELLS || cube.level == tree->leaf_level + 1) {
        return bin_children(binning, &cube, weight);
    } else {
        struct cube_key key = {.id = cube.id, .level = cube.level};
        memcpy(key.corner, cube.corner, sizeof key.corner);
        TRY(table_put(tree->context, &binning->next, &key, &index));
        *table_data(&binning->next, index) = saturating_sum(*table_data(&binning->next, index), weight);
    }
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
    struct binning binning = {tree_of(engine),
                              grid,
                              counts,
                              {.shape = {1, sizeof(struct cube_key) / sizeof(u64)}},
                              {.context = engine->context}};
    ndlife_status status = bin_cube(&binning, hashlife_root(binning.tree), 1);
    if (!status) status = bin_waiting(&binning);
    table_free(engine->context, &binning.next);
    return status;
}
