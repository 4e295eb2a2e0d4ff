/* The tree's memory: how large its tables grow, and the collection of garbage once they may not. */
#include "engines/hashlife/nodes.h"

#include "base/memory.h"
#include "base/watch.h"

enum { LEAST_CAPACITY = 64 };
/* A jump that needs more is mostly working out the same results again. */
enum { MOST_COLLECTIONS = 4096 };
/* Without a limit from the caller, tables pass this size only for a jump that needs several collections. */
#define USUAL_BYTES 0x1p31

static double bytes_for(const struct table *table, double records) {
    return records * (double)((table->shape.data + table->shape.key) * sizeof(u64) + TABLE_MOST_SLOT_BYTES);
}

static double total_bytes(const struct hashlife *tree, const double *records) {
    return bytes_for(&tree->tables[BRANCHES], records[BRANCHES]) + bytes_for(&tree->tables[LEAVES], records[LEAVES]);
}

/* It leaves a share for queries, output and the rounding of large blocks. */
static double most_bytes(const struct hashlife *tree) {
    double bytes = (double)memory_available(tree->context);
    for (const struct table *table = tree->tables; table < tree->tables + TABLES; table++)
        bytes += bytes_for(table, table->capacity) - (double)TABLE_MOST_SLOT_BYTES * table->capacity +
                 (table->mask + 1.0) * sizeof *table->slots;
    return bytes - MAX(bytes / 8, MIN(bytes / 3, 0x1p24));
}

/* Long strides save rehashing, and records cost nothing until they are touched. */
static double next_capacity(const struct table *table) {
    return MIN((table->capacity < 1 << 22 ? 4.0 : 2.0) * table->capacity, TABLE_MOST_RECORDS);
}

ndlife_status hashlife_grow(struct hashlife *tree, struct table *table) {
    double spare = (double)memory_available(tree->context) / 2 / bytes_for(table, 1);
    double capacity = MIN(next_capacity(table), table->capacity + MAX(spare, table->capacity / 8.0));
    return table_resize(tree->context, table, (size_t)capacity);
}

/* Gives the tables these capacities, or the same share of each that fits. One that is refused stays as it is. */
static void resize_within(struct hashlife *tree, const double *capacities, double bytes) {
    double scale = MIN(bytes / total_bytes(tree, capacities), 1);
    for (unsigned grows = 0; grows < 2; grows++) {
        for (unsigned i = 0; i < TABLES; i++) {
            size_t capacity = (size_t)MAX(capacities[i] * scale, LEAST_CAPACITY);
            if ((capacity > tree->tables[i].capacity) == grows) table_resize(tree->context, &tree->tables[i], capacity);
        }
    }
}

/* During a collection the slots hold, for each record, whether it survives and then its new index. */
static u32 *mark_of(struct hashlife *tree, node_id id) {
    return &tree->tables[id & LEAF_BIT ? LEAVES : BRANCHES].slots[id & ~LEAF_BIT];
}

struct marking {
    struct hashlife *tree;
    unsigned least_uses; /* of the branches that are spared with their results */
    struct watch *watch;
};

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status mark(const struct marking *marking, node_id id) {
    struct hashlife *tree = marking->tree;
    if (!id || *mark_of(tree, id)) return NDLIFE_OK;
    *mark_of(tree, id) = 1;
    if (id & LEAF_BIT) return NDLIFE_OK;
    TRY(watch_tick(marking->watch, 1));
    const node_id *children = branch_at(tree, id)->children;
    for (unsigned child = 0; child < 1U << tree->dims; child++) {
        __builtin_prefetch(mark_of(tree, children[child]));
        if (!(children[child] & LEAF_BIT)) __builtin_prefetch(branch_at(tree, children[child]));
    }
    for (unsigned child = 0; child < 1U << tree->dims; child++) TRY(mark(marking, children[child]));
    return NDLIFE_OK;
}

static ndlife_status mark_results(const struct marking *marking, node_id id) {
    const struct branch *branch = branch_at(marking->tree, id);
    if (branch->full_result) TRY(mark(marking, branch->full_result - 1));
    return branch->partial_result ? mark(marking, branch->partial_result - 1) : NDLIFE_OK;
}

static ndlife_status mark_survivors(const struct marking *marking, node_id spared) {
    struct hashlife *tree = marking->tree;
    for (struct table *table = tree->tables; table < tree->tables + TABLES; table++)
        memset(table->slots, 0, table->count * sizeof *table->slots);
    TRY(mark(marking, tree->root));
    TRY(mark(marking, spared));
    for (node_id id = 1; id < tree->tables[BRANCHES].count; id++) {
        if (branch_at(tree, id)->uses < marking->least_uses) continue;
        TRY(mark(marking, id));
        TRY(mark_results(marking, id));
    }
    return NDLIFE_OK;
}

static void slide_survivors(struct table *table) {
    u32 count = 1;
    for (u32 index = 1; index < table->count; index++) {
        if (!table->slots[index]) continue;
        table->slots[index] = count;
        memmove(table_data(table, count++), table_data(table, index),
                (table->shape.data + table->shape.key) * sizeof(u64));
    }
    table->count = count;
}

static node_id renumbered(struct hashlife *tree, node_id id) {
    return *mark_of(tree, id) | (id & LEAF_BIT);
}

static u32 renumbered_result(struct hashlife *tree, u32 result) {
    return result <= 1 ? result : *mark_of(tree, result - 1) ? renumbered(tree, result - 1) + 1 : 0;
}

static void compact(struct hashlife *tree, node_id *spared) {
    for (unsigned i = 0; i < TABLES; i++) slide_survivors(&tree->tables[i]);
    for (node_id id = 1; id < tree->tables[BRANCHES].count; id++) {
        struct branch *branch = branch_at(tree, id);
        for (unsigned child = 0; child < 1U << tree->dims; child++)
            branch->children[child] = renumbered(tree, branch->children[child]);
        branch->full_result = renumbered_result(tree, branch->full_result);
        branch->partial_result = renumbered_result(tree, branch->partial_result);
    }
    tree->root = renumbered(tree, tree->root);
    *spared = renumbered(tree, *spared);
}

/* Only the marking, which takes most of the time, can be cancelled. A null watch never is. */
static ndlife_status collect(struct hashlife *tree, node_id *spared, unsigned least_uses, struct watch *watch) {
    ndlife_status status = mark_survivors(&(struct marking){tree, least_uses, watch}, *spared);
    if (!status) compact(tree, spared);
    for (unsigned i = 0; i < TABLES; i++) table_rehash(&tree->tables[i]);
    return status;
}

/* The fewest uses that no more than this share of the table has. */
static unsigned uses_of_share(const struct hashlife *tree, double share) {
    u32 counts[IS_KEPT + 1] = {0}, least = IS_KEPT, count = 0;
    for (node_id id = 1; id < tree->tables[BRANCHES].count; id++) counts[branch_at(tree, id)->uses]++;
    while (least > 1 && (count += counts[least - 1]) <= share * tree->tables[BRANCHES].capacity) least--;
    return least;
}

static void age_uses(struct hashlife *tree) {
    for (node_id id = 1; id < tree->tables[BRANCHES].count; id++) {
        u8 *uses = &branch_at(tree, id)->uses;
        *uses = *uses == IS_KEPT ? 0 : *uses / 2;
    }
}

static bool is_fuller_than(const struct hashlife *tree, double share) {
    for (const struct table *table = tree->tables; table < tree->tables + TABLES; table++)
        if (table->count > share * table->capacity) return true;
    return false;
}

static void fit_to_counts(struct hashlife *tree, double factor, double bytes) {
    resize_within(tree, (double[]){factor * tree->tables[BRANCHES].count, factor * tree->tables[LEAVES].count}, bytes);
}

ndlife_status hashlife_make_room(struct hashlife *tree, node_id *spared) {
    double most = most_bytes(tree);
    double usual = tree->context->memory_is_capped ? most : MIN(most, USUAL_BYTES * (1 + tree->collections));
    double grown[TABLES], filled[TABLES];
    for (unsigned i = 0; i < TABLES; i++) {
        const struct table *table = &tree->tables[i];
        grown[i] = table->count > table->capacity * 0.9 ? next_capacity(table) : table->capacity;
        filled[i] = table->count;
    }
    if (total_bytes(tree, grown) <= usual)
        resize_within(tree, grown, usual);
    else if (1.25 * total_bytes(tree, filled) <= usual)
        fit_to_counts(tree, 4, usual);
    if (!is_fuller_than(tree, 0.9)) return NDLIFE_OK;

    struct watch watch = {.context = tree->context};
    static const double spared_shares[] = {0.45, 0.05, 0};
    for (size_t i = 0; i < COUNT_OF(spared_shares) && is_fuller_than(tree, 0.7); i++) {
        TRY(collect(tree, spared, uses_of_share(tree, spared_shares[i]), &watch));
        if (is_fuller_than(tree, 0.7)) fit_to_counts(tree, 2.5, most);
    }
    tree->collections++;
    age_uses(tree);
    if (!is_fuller_than(tree, 0.8) && tree->collections <= MOST_COLLECTIONS) return NDLIFE_OK;
    return FAIL(tree->context, NDLIFE_OUT_OF_MEMORY, "out of memory: hashlife's tree has outgrown the limit of %s",
                bytes_in_words(tree->context->memory_cap).text);
}

void hashlife_shrink(struct hashlife *tree) {
    collect(tree, &(node_id){0}, IS_KEPT + 1, NULL);
    for (struct table *table = tree->tables; table < tree->tables + TABLES; table++)
        table_resize(tree->context, table, MIN(table->capacity, table->count + table->count / 4 + LEAST_CAPACITY));
}
