/* The tree's memory: how large its tables grow, and the collection of garbage once they may not. */
#include "engines/hashlife/nodes.h"

#include "base/memory.h"

enum { LEAST_CAPACITY = 64 };
/* Without a limit from the caller, tables pass this size only for nodes that survive a collection. */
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

static void mark_results(struct hashlife *tree, node_id id, bool follows_results);

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static void mark(struct hashlife *tree, node_id id, bool follows_results) {
    if (!id || *mark_of(tree, id)) return;
    *mark_of(tree, id) = 1;
    if (id & LEAF_BIT) return;
    for (unsigned child = 0; child < 1U << tree->dims; child++)
        mark(tree, branch_at(tree, id)->children[child], follows_results);
    if (follows_results) mark_results(tree, id, true);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void mark_results(struct hashlife *tree, node_id id, bool follows_results) {
    const struct branch *branch = branch_at(tree, id);
    if (branch->full_result) mark(tree, branch->full_result - 1, follows_results);
    if (branch->partial_result) mark(tree, branch->partial_result - 1, follows_results);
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

static void collect(struct hashlife *tree, node_id *spared, bool follows_results) {
    for (struct table *table = tree->tables; table < tree->tables + TABLES; table++)
        memset(table->slots, 0, table->count * sizeof *table->slots);
    mark(tree, tree->root, follows_results);
    mark(tree, *spared, follows_results);
    for (node_id id = 1; id < tree->tables[BRANCHES].count; id++) {
        if (!branch_at(tree, id)->is_kept) continue;
        mark(tree, id, follows_results);
        mark_results(tree, id, follows_results);
    }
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
    for (unsigned i = 0; i < TABLES; i++) table_rehash(&tree->tables[i]);
}

static void release_kept(struct hashlife *tree) {
    for (node_id id = 1; id < tree->tables[BRANCHES].count; id++) branch_at(tree, id)->is_kept = false;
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
    double most = most_bytes(tree), usual = tree->context->memory_is_capped ? most : MIN(most, USUAL_BYTES);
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

    collect(tree, spared, true);
    if (is_fuller_than(tree, 0.5) && most > usual) fit_to_counts(tree, 4, most);
    if (is_fuller_than(tree, 0.5)) collect(tree, spared, false);
    if (is_fuller_than(tree, 0.5)) fit_to_counts(tree, 4, most);
    release_kept(tree);
    if (!is_fuller_than(tree, 0.8)) return NDLIFE_OK;
    return FAIL(tree->context, NDLIFE_OUT_OF_MEMORY, "out of memory: hashlife's tree has outgrown the limit of %s",
                bytes_in_words(tree->context->memory_cap).text);
}

void hashlife_shrink(struct hashlife *tree) {
    release_kept(tree);
    collect(tree, &(node_id){0}, false);
    for (struct table *table = tree->tables; table < tree->tables + TABLES; table++)
        table_resize(tree->context, table, MIN(table->capacity, table->count + table->count / 4 + LEAST_CAPACITY));
}
