/* Counts of the cells in a box. A side of the box passes through all cubes of one level at the same offset.
 * So the answer for a node depends only on which sides cut it, and is computed once for each such case. */
#include "engines/hashlife/operations.h"

/* A count is below 2^257. */
enum { COUNT_LIMBS = 5, MOST_ANSWER_WORDS = MOST_STATES };

/* The builtin is a call where the instruction cannot be assumed, and this form is vectorised. */
static u32 bits_in(const u64 *words, u32 count) {
    u64 sum = 0;
    for (u32 i = 0; i < count; i++) {
        u64 bits = words[i] - (words[i] >> 1 & 0x5555555555555555);
        bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
        sum += (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f;
    }
    sum = (sum & 0x00ff00ff00ff00ff) + (sum >> 8 & 0x00ff00ff00ff00ff);
    return (u32)(sum * 0x0001000100010001 >> 48);
}

static u32 leaf_population(const struct hashlife *tree, node_id id) {
    const u64 *words = leaf_at(tree, id);
    if (!tree->planes.countdown_planes) return bits_in(words, tree->planes.stride);
    u64 cells[MOST_PLANE_WORDS];
    for (u32 i = 0; i < tree->planes.stride; i++) cells[i] = occupied_cells(tree->planes, words + i);
    return bits_in(cells, tree->planes.stride);
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
u32 node_population(const struct hashlife *tree, node_id id) {
    if (!id) return 0;
    if (id & LEAF_BIT) return leaf_population(tree, id);
    struct branch *branch = branch_at(tree, id);
    if (branch->population) return branch->population;
    u64 sum = 0;
    for (unsigned child = 0; child < 1U << tree->dims; child++) sum += node_population(tree, branch->children[child]);
    return branch->population = (u32)MIN(sum, UINT32_MAX);
}

/* An answer is some words, which are zeros for no cells. */
struct query {
    struct hashlife *tree;
    const struct box *box;
    size_t words;
    /* May be null. Answers for a whole node without going down, if it can. */
    bool (*shortcut)(const struct query *query, node_id id, u64 *answer);
    /* Adds some cells of a leaf's word. */
    void (*add_cells)(const struct query *query, const u64 *leaf, u32 index, u64 cells, u64 *answer);
    void (*add_child)(const struct query *query, const u64 *of_part, u64 *answer);
    struct table answers;
    struct watch watch;
};

static void answer_for_leaf(const struct query *query, const struct cube *cube, u64 *answer) {
    const struct hashlife *tree = query->tree;
    const u64 *leaf = leaf_at(tree, cube->id);
    u64 mask[MOST_PLANE_WORDS];
    cube_mask(tree, cube, query->box, mask);
    for (u32 index = 0; index < tree->planes.stride; index++) {
        u64 cells = occupied_cells(tree->planes, leaf + index) & mask[index];
        if (cells) query->add_cells(query, leaf, index, cells, answer);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status answer_for(struct query *query, const struct cube *cube, u64 *answer) {
    struct hashlife *tree = query->tree;
    int cuts = cube_cuts(tree, cube, query->box);
    memset(answer, 0, query->words * sizeof *answer);
    if (cuts == OUTSIDE_THE_BOX || (!cuts && query->shortcut && query->shortcut(query, cube->id, answer)))
        return NDLIFE_OK;
    if (cube->level == tree->leaf_level) {
        answer_for_leaf(query, cube, answer);
        return NDLIFE_OK;
    }
    const u64 key[] = {cube->id, (u64)cuts};
    u32 index = table_find(&query->answers, key);
    if (index) {
        memcpy(answer, table_data(&query->answers, index), query->words * sizeof *answer);
        return NDLIFE_OK;
    }
    TRY(watch_tick(&query->watch, (size_t)4 << tree->dims));
    for (unsigned child = 0; child < 1U << tree->dims; child++) {
        u64 of_part[MOST_ANSWER_WORDS];
        struct cube part = cube_child(tree, cube, child);
        if (!part.id) continue;
        TRY(answer_for(query, &part, of_part));
        query->add_child(query, of_part, answer);
    }
    /* A branch of leaves is soon done again, and there are many. */
    if (cube->level == tree->leaf_level + 1) return NDLIFE_OK;
    TRY(table_put(tree->context, &query->answers, key, &index));
    memcpy(table_data(&query->answers, index), answer, query->words * sizeof *answer);
    return NDLIFE_OK;
}

static ndlife_status run_query(struct query *query, u64 *answer) {
    struct cube root = hashlife_root(query->tree);
    query->answers.shape = (struct record_shape){query->words, 2};
    query->watch.context = query->tree->context;
    ndlife_status status = answer_for(query, &root, answer);
    table_free(query->tree->context, &query->answers);
    return status;
}

static bool count_if_small(const struct query *query, node_id id, u64 *count) {
    u32 population = node_population(query->tree, id);
    if (population < UINT32_MAX) *count = population;
    return *count;
}

static void count_cells(const struct query *query, const u64 *leaf, u32 index, u64 cells, u64 *count) {
    (void)query, (void)leaf, (void)index;
    *count += POPCOUNT(cells);
}

static void count_child(const struct query *query, const u64 *of_part, u64 *count) {
    (void)query;
    limbs_add_product(count, of_part, COUNT_LIMBS, 1);
}

ndlife_status hashlife_count(struct engine *engine, const struct box *box, struct big *count) {
    *count = (struct big){0};
    return run_query(&(struct query){.tree = tree_of(engine),
                                     .box = box,
                                     .words = COUNT_LIMBS,
                                     .shortcut = count_if_small,
                                     .add_cells = count_cells,
                                     .add_child = count_child},
                     count->limbs);
}

static void count_cell_states(const struct query *query, const u64 *leaf, u32 index, u64 cells, u64 *counts) {
    while (cells) {
        struct state_set set = cells_like(query->tree->planes, leaf + index, LOWEST_BIT(cells));
        counts[set.state - 1] += POPCOUNT(set.cells & cells);
        cells &= ~set.cells;
    }
}

static void count_child_states(const struct query *query, const u64 *of_part, u64 *counts) {
    for (size_t i = 0; i < query->words; i++) counts[i] = saturating_sum(counts[i], of_part[i]);
}

ndlife_status hashlife_count_states(struct engine *engine, const struct box *box, uint64_t *counts) {
    struct hashlife *tree = tree_of(engine);
    return run_query(&(struct query){.tree = tree,
                                     .box = box,
                                     .words = tree->planes.states - 1,
                                     .add_cells = count_cell_states,
                                     .add_child = count_child_states},
                     counts);
}
