/* A node's record is its level and lowest state, its population, and then its children or its planes of bits. */
#include "base/tree.h"

#include "base/memory.h"
#include "base/watch.h"

#include <string.h>

enum { TAG, POPULATION, CONTENTS, MOST_PLANES = 8, WIDEST_RECORD = CONTENTS + 1 + MOST_PLANES, STATE_SHIFT = 8 };

struct tree tree_start(ndlife_context *context, unsigned dims, unsigned states) {
    struct tree tree = {.dims = dims, .leaf_level = 6 / dims, .level = 6 / dims};
    while (1U << tree.planes < states - 1) tree.planes++;
    tree.nodes = (struct record_set){context, .width = CONTENTS + MAX(1 + tree.planes, tree_children(&tree) / 2)};
    return tree;
}

void tree_free(struct tree *tree) {
    record_set_free(&tree->nodes);
    tree->root = 0;
}

static uint64_t word_of(const struct tree *tree, uint32_t node, unsigned word) {
    return node ? record_set_at(&tree->nodes, node)[word] : 0;
}

unsigned tree_level_of(const struct tree *tree, uint32_t node) {
    return (uint8_t)word_of(tree, node, TAG);
}

unsigned tree_lowest_state(const struct tree *tree, uint32_t node) {
    return (unsigned)(word_of(tree, node, TAG) >> STATE_SHIFT);
}

uint64_t tree_population(const struct tree *tree, uint32_t node) {
    return word_of(tree, node, POPULATION);
}

uint32_t tree_child(const struct tree *tree, uint32_t branch, unsigned index) {
    return (uint32_t)(word_of(tree, branch, CONTENTS + index / 2) >> index % 2 * 32);
}

uint64_t tree_leaf_mask(const struct tree *tree, uint32_t leaf) {
    return word_of(tree, leaf, CONTENTS);
}

void tree_leaf_states(const struct tree *tree, uint32_t leaf, uint8_t *states) {
    memset(states, 0, tree_leaf_cells(tree));
    for (uint64_t rest = tree_leaf_mask(tree, leaf); rest; rest &= rest - 1) {
        unsigned cell = (unsigned)__builtin_ctzll(rest), decay = 0;
        for (unsigned plane = 0; plane < tree->planes; plane++)
            decay |= (unsigned)(word_of(tree, leaf, CONTENTS + 1 + plane) >> cell & 1) << plane;
        states[cell] = (uint8_t)(decay + 1);
    }
}

static uint64_t saturated_sum(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

static ndlife_status add_record(struct tree *tree, uint64_t *record, unsigned level, unsigned lowest, uint32_t *node) {
    *node = 0;
    record[TAG] = level | lowest << STATE_SHIFT;
    return record[POPULATION] ? record_set_add(&tree->nodes, record, node) : NDLIFE_OK;
}

ndlife_status tree_add_leaf(struct tree *tree, const uint8_t *states, uint32_t *node) {
    uint64_t record[WIDEST_RECORD] = {0};
    unsigned lowest = MOST_STATES;
    for (unsigned cell = 0; cell < tree_leaf_cells(tree); cell++) {
        if (!states[cell]) continue;
        lowest = MIN(lowest, states[cell]);
        record[POPULATION]++;
        record[CONTENTS] |= UINT64_C(1) << cell;
        for (unsigned plane = 0; plane < tree->planes; plane++)
            record[CONTENTS + 1 + plane] |= (uint64_t)((states[cell] - 1) >> plane & 1) << cell;
    }
    return add_record(tree, record, tree->leaf_level, lowest, node);
}

ndlife_status tree_add_branch(struct tree *tree, const uint32_t *children, uint32_t *node) {
    uint64_t record[WIDEST_RECORD] = {0};
    unsigned level = 0, lowest = MOST_STATES;
    for (unsigned i = 0; i < tree_children(tree); i++) {
        if (!children[i]) continue;
        level = tree_level_of(tree, children[i]) + 1;
        lowest = MIN(lowest, tree_lowest_state(tree, children[i]));
        record[POPULATION] = saturated_sum(record[POPULATION], tree_population(tree, children[i]));
        record[CONTENTS + i / 2] |= (uint64_t)children[i] << i % 2 * 32;
    }
    return add_record(tree, record, level, lowest, node);
}

/* ---- Queries ---- */

/* Each node's distance from one of its faces to its nearest cell. Returns the root's. */
static wide distance_from_face(const struct tree *tree, unsigned axis, bool is_upper, wide *distances) {
    const wide unknown = (wide)1 << 126;
    for (uint32_t node = 1; node <= tree->root; node++) {
        unsigned level = tree_level_of(tree, node);
        wide least = unknown, side = (wide)1 << level;
        for (uint64_t rest = level == tree->leaf_level ? tree_leaf_mask(tree, node) : 0; rest; rest &= rest - 1) {
            unsigned offset = tree_leaf_offset(tree, (unsigned)__builtin_ctzll(rest), axis);
            least = MIN(least, is_upper ? side - 1 - offset : offset);
        }
        for (unsigned i = 0; level > tree->leaf_level && i < tree_children(tree); i++) {
            uint32_t child = tree_child(tree, node, i);
            if (child) least = MIN(least, distances[child] + ((i >> axis & 1) == is_upper ? 0 : side / 2));
        }
        distances[node] = least;
    }
    return distances[tree->root];
}

ndlife_status tree_bounds(const struct tree *tree, struct box *bounds) {
    ndlife_context *context = tree->nodes.context;
    *bounds = empty_box;
    if (!tree->root) return NDLIFE_OK;
    wide *distances = memory_new(context, (size_t)tree->root + 1, sizeof *distances);
    if (!distances) return NDLIFE_OUT_OF_MEMORY;
    bool fits = true;
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        wide min = tree->corner[axis] + distance_from_face(tree, axis, false, distances);
        wide max = tree->corner[axis] + ((wide)1 << tree->level) - 1 - distance_from_face(tree, axis, true, distances);
        fits &= min >= INT64_MIN && max <= INT64_MAX;
        bounds->min[axis] = (int64_t)min;
        bounds->max[axis] = (int64_t)max;
    }
    memory_free(context, distances);
    if (fits) return NDLIFE_OK;
    return FAIL(context, NDLIFE_OUT_OF_RANGE, "a live cell lies beyond the signed 64-bit range of coordinates");
}

typedef uint64_t value_fn(const struct tree *tree, uint32_t node);

/* The sum of a value over the cubes of a level that hold cells. */
static ndlife_status sum_over_cubes(const struct tree *tree, unsigned level, value_fn *value, uint64_t *sum) {
    uint64_t *sums = memory_new(tree->nodes.context, (size_t)tree->root + 1, sizeof *sums);
    if (!sums) return NDLIFE_OUT_OF_MEMORY;
    for (uint32_t node = 1; node <= tree->root; node++) {
        if (tree_level_of(tree, node) <= level) {
            sums[node] = value(tree, node);
            continue;
        }
        for (unsigned i = 0; i < tree_children(tree); i++)
            sums[node] = saturated_sum(sums[node], sums[tree_child(tree, node, i)]);
    }
    *sum = sums[tree->root];
    memory_free(tree->nodes.context, sums);
    return NDLIFE_OK;
}

static uint64_t one(const struct tree *tree, uint32_t node) {
    (void)tree;
    (void)node;
    return 1;
}

ndlife_status tree_count_cubes(const struct tree *tree, unsigned level, uint64_t *count) {
    return sum_over_cubes(tree, level, one, count);
}

/* Those that are inside the leaf. */
static uint64_t ends_of_runs(const struct tree *tree, uint32_t leaf) {
    uint64_t mask = tree_leaf_mask(tree, leaf), row_starts = UINT64_MAX / ((1U << (1U << tree->leaf_level)) - 1);
    return (uint64_t)__builtin_popcountll((mask ^ mask << 1) & ~row_starts);
}

ndlife_status tree_count_runs(const struct tree *tree, uint64_t *count) {
    TRY(sum_over_cubes(tree, tree->leaf_level, ends_of_runs, count));
    *count /= 2;
    return NDLIFE_OK;
}

/* ---- Walks ---- */

struct walk {
    const struct tree *tree;
    tree_node_fn *take;
    void *user;
    uint32_t *places, finished;
    struct watch watch;
};

/* NOLINTNEXTLINE(misc-no-recursion): once a level */
static ndlife_status walk_from(struct walk *walk, uint32_t node) {
    const struct tree *tree = walk->tree;
    if (!node || walk->places[node]) return NDLIFE_OK;
    for (unsigned i = 0; tree_level_of(tree, node) > tree->leaf_level && i < tree_children(tree); i++)
        TRY(walk_from(walk, tree_child(tree, node, i)));
    walk->places[node] = ++walk->finished;
    TRY(watch_tick(&walk->watch, 1));
    return walk->take(walk->user, node, walk->places);
}

ndlife_status tree_walk(const struct tree *tree, tree_node_fn *take, void *user) {
    ndlife_context *context = tree->nodes.context;
    struct walk walk = {tree, take, user, .places = memory_new(context, (size_t)tree->root + 1, sizeof(uint32_t)),
                        .watch = {.context = context}};
    ndlife_status status = walk.places ? walk_from(&walk, tree->root) : NDLIFE_OUT_OF_MEMORY;
    memory_free(context, walk.places);
    return status;
}

struct descent {
    const struct tree *tree;
    unsigned level;
    tree_cube_fn *take;
    void *user;
    struct watch watch;
};

/* NOLINTNEXTLINE(misc-no-recursion): once a level */
static ndlife_status descend(struct descent *descent, uint32_t node, unsigned level, const wide *corner) {
    const struct tree *tree = descent->tree;
    TRY(watch_tick(&descent->watch, 1));
    if (level <= descent->level) return descent->take(descent->user, node, corner);
    wide half = (wide)1 << (level - 1), inner[TREE_AXES] = {0};
    for (unsigned i = 0; i < tree_children(tree); i++) {
        uint32_t child = tree_child(tree, node, i);
        if (!child) continue;
        for (unsigned axis = 0; axis < tree->dims; axis++) inner[axis] = corner[axis] + (i >> axis & 1 ? half : 0);
        TRY(descend(descent, child, level - 1, inner));
    }
    return NDLIFE_OK;
}

ndlife_status tree_visit_cubes(const struct tree *tree, unsigned level, tree_cube_fn *take, void *user) {
    struct descent descent = {tree, level, take, user, {.context = tree->nodes.context}};
    return tree->root ? descend(&descent, tree->root, tree->level, tree->corner) : NDLIFE_OK;
}

/* Lists the cells of one state at a time, since a change of state ends a batch. */
struct lister {
    const struct tree *tree;
    struct strip_writer writer;
};

static uint64_t mask_of_decay(const struct tree *tree, uint32_t leaf, unsigned decay) {
    uint64_t mask = tree_leaf_mask(tree, leaf);
    for (unsigned plane = 0; plane < tree->planes; plane++)
        mask &= word_of(tree, leaf, CONTENTS + 1 + plane) ^ (decay >> plane & 1 ? 0 : UINT64_MAX);
    return mask;
}

static ndlife_status list_leaf(void *user, uint32_t leaf, const wide *corner) {
    struct lister *lister = user;
    const struct tree *tree = lister->tree;
    unsigned side = 1U << tree->leaf_level;
    int64_t position[NDLIFE_MAX_DIMS];
    memset(position, 0, lister->writer.dims * sizeof *position);
    uint64_t mask = mask_of_decay(tree, leaf, lister->writer.decay);
    for (unsigned cell = 0; mask; cell += side, mask >>= side) {
        for (unsigned axis = 0; axis < tree->dims; axis++)
            position[axis] = (int64_t)(corner[axis] + tree_leaf_offset(tree, cell, axis));
        TRY(strip_writer_put(&lister->writer, position, mask & ((1U << side) - 1)));
    }
    return NDLIFE_OK;
}

static bool has_decay(const struct tree *tree, unsigned decay) {
    for (uint32_t node = 1; node <= tree->root; node++)
        if (tree_level_of(tree, node) == tree->leaf_level && mask_of_decay(tree, node, decay)) return true;
    return false;
}

ndlife_status tree_visit(const struct tree *tree, unsigned dims, strips_fn *take, void *user) {
    struct lister lister = {.tree = tree};
    strip_writer_init(&lister.writer, dims, take, user);
    for (unsigned decay = 0; decay < 1U << tree->planes; decay++) {
        if (!has_decay(tree, decay)) continue;
        TRY(strip_writer_set_decay(&lister.writer, decay));
        TRY(tree_visit_cubes(tree, tree->leaf_level, list_leaf, &lister));
    }
    return strip_writer_flush(&lister.writer);
}
